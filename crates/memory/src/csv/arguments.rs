//! The groups of columns that describe a resource, a request or a pool.

use super::fields::{Fields, Parsed};
use crate::history::{CreateParams, ImageParams, MAX_SIZE, NONE, Pool, Request, Requirements};

/// VMA keeps tables in proportion to these, whatever a pool comes to hold.
const MAX_POOL_BLOCK_SIZE: u64 = 64 << 30;
const MAX_RESERVED_BLOCKS: u64 = 4096;

impl Fields<'_> {
    pub fn buffer(&mut self) -> Parsed<CreateParams> {
        let flags = self.small("buffer flags")?;
        let size = self.at_most("size", MAX_SIZE)?;
        let usage = self.small("buffer usage")?;
        self.small("sharing mode")?;
        Ok(CreateParams::Buffer { flags, usage, size })
    }

    pub fn image(&mut self) -> Parsed<CreateParams> {
        Ok(CreateParams::Image(ImageParams {
            flags: self.small("image flags")?,
            image_type: self.at_most("image type", 2)? as u32,
            format: self.small("format")?,
            extent: [self.small("width")?, self.small("height")?, self.small("depth")?],
            mips: self.small("mip count")?,
            layers: self.small("layer count")?,
            samples: self.small("sample count")?,
            tiling: self.small("tiling")?,
            usage: self.small("image usage")?,
            initial_layout: self.small("sharing mode").and_then(|_| self.small("initial layout"))?,
        }))
    }

    pub fn requirements(&mut self) -> Parsed<Requirements> {
        Ok(Requirements::new(
            self.at_most("size", MAX_SIZE)?,
            self.number("alignment")?,
            self.small("memory type bits")?,
        ))
    }

    /// Also gives the pool's pointer.
    pub fn request(&mut self) -> Parsed<(Request, u64)> {
        let request = Request {
            flags: self.small("allocation flags")?,
            usage: self.at_most("memory usage", Request::USAGES.len() as u64 - 1)? as u32,
            required: self.small("required flags")?,
            preferred: self.small("preferred flags")?,
            type_bits: self.small("memory type bits")?,
            pool: NONE,
        };
        Ok((request, self.pointer("pool")?))
    }

    pub fn pool(&mut self) -> Parsed<Pool> {
        Ok(Pool {
            memory_type: self.small("memory type")?,
            flags: self.small("pool flags")?,
            block_size: self.at_most("block size", MAX_POOL_BLOCK_SIZE)?,
            min_blocks: self.at_most("least number of blocks", MAX_RESERVED_BLOCKS)?,
            max_blocks: self.limit("greatest number of blocks")?,
            frames_in_use: self.small("number of frames in use")?,
        })
    }

    /// A number that is often `VK_WHOLE_SIZE` or `SIZE_MAX`, which stays recognisable when a spreadsheet rounds it.
    pub fn limit(&mut self, what: &str) -> Parsed<u64> {
        let word = { *self }.optional_word();
        let is_whole = || {
            word.replace(',', ".")
                .parse()
                .is_ok_and(|rounded: f64| (1.84e19..1.85e19).contains(&rounded))
        };
        self.number(what)
            .or_else(|cause| if is_whole() { Ok(u64::MAX) } else { Err(cause) })
    }
}
