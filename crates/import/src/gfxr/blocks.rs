//! The header and the blocks of a `.gfxr` or a `.gfxa`.

use std::io::Read;
use std::sync::LazyLock;

use vkreel_codec::Cursor;
use vkreel_schema::EntryPoint;

use crate::error::{ImportError, Result};
use crate::input::Input;
use crate::limits::{self, Budget, ITEM_COST, MAX_CALL_SIZE, MAX_UPLOAD_SIZE};

pub(crate) const MAGIC: &[u8; 4] = b"GFXR";
pub(super) const VULKAN_FAMILY: u32 = 1;
const ARM_MAJOR_VERSION: u32 = 0x8000_0000;
const COMPRESSION_OPTION: u32 = 1;
const IS_COMPRESSED: u32 = 1 << 31;
const FIRST_CALL_NUMBER: u32 = 0x1000;

/// By number, from the first. The numbers are given out by hand, so `vk.xml` cannot tell them.
static CALLS: LazyLock<Vec<(&str, Option<EntryPoint>)>> = LazyLock::new(|| {
    include_str!("call_names.txt")
        .lines()
        .map(|name| (name, EntryPoint::from_name(name)))
        .collect()
});

/// The entry point of a Vulkan call's number or, if the tables lack it, the best name there is for it.
pub(super) fn entry_point(number: u32) -> Result<EntryPoint, String> {
    match CALLS.get(number.wrapping_sub(FIRST_CALL_NUMBER) as usize) {
        Some((_, Some(entry))) => Ok(*entry),
        Some((name, None)) if name.starts_with("vk") => Err((*name).to_owned()),
        _ => Err(format!("the unknown Vulkan call {number:#x}")),
    }
}

#[derive(Clone, Copy)]
enum Compression {
    None,
    Lz4,
    Zlib,
    Zstd,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BlockKind {
    FrameMarker,
    StateMarker,
    MetaCommand,
    Call,
    Annotation,
    MethodCall,
    Unknown(u32),
}

pub(super) struct Block<'a> {
    pub kind: BlockKind,
    pub fields: Cursor<'a>,
    compression: Compression,
    expander: &'a mut Expander,
}

#[derive(Default)]
struct Expander {
    expanded: Vec<u8>,
    zstd: Option<zstd::zstd_safe::DCtx<'static>>,
}

pub(super) struct Blocks {
    pub input: Input,
    pub version: String,
    pub offset: u64,
    compression: Compression,
    expander: Expander,
}

impl Blocks {
    pub fn open(mut input: Input) -> Result<Self> {
        let mut header = input.cursor(0, 16)?;
        if header.take(4)? != MAGIC {
            return Err(ImportError::UnknownFormat);
        }
        let major = header.u32()?;
        let minor = header.u32()?;
        let option_count = header.u32()?;
        let version = match (major, minor) {
            (0, 0 | 1) => format!("0.{minor}"),
            (ARM_MAJOR_VERSION, _) => format!("Arm {minor}"),
            _ => {
                return Err(ImportError::Unsupported(format!(
                    "version {major}.{minor} of GFXReconstruct's format"
                )));
            }
        };
        let mut options = input.cursor(16, u64::from(option_count) * 8)?;
        let mut compression = Compression::None;
        while !options.is_empty() {
            compression = match (options.u32()?, options.u32()?) {
                (COMPRESSION_OPTION, 0) => Compression::None,
                (COMPRESSION_OPTION, 1) => Compression::Lz4,
                (COMPRESSION_OPTION, 2) => Compression::Zlib,
                (COMPRESSION_OPTION, 3) => Compression::Zstd,
                (COMPRESSION_OPTION, other) => {
                    return Err(ImportError::Unsupported(format!("compression method {other}")));
                }
                _ => compression,
            };
        }
        Ok(Self {
            input,
            version,
            offset: 16 + u64::from(option_count) * 8,
            compression,
            expander: Expander::default(),
        })
    }

    #[inline]
    pub fn next(&mut self, budget: &mut Budget) -> Result<Option<Block<'_>>> {
        if self.offset == self.input.size() {
            return Ok(None);
        }
        let mut header = self.input.cursor(self.offset, 12)?;
        let size = header.u64()?;
        let kind = header.u32()?;
        let fields = self.input.cursor(self.offset + 12, size)?;
        budget.spend(ITEM_COST + size)?;
        self.offset += 12 + size;
        let compression = if kind & IS_COMPRESSED == 0 {
            Compression::None
        } else {
            self.compression
        };
        let kind = match kind & !IS_COMPRESSED {
            1 => BlockKind::FrameMarker,
            2 => BlockKind::StateMarker,
            3 => BlockKind::MetaCommand,
            4 => BlockKind::Call,
            5 => BlockKind::Annotation,
            6 => BlockKind::MethodCall,
            other => BlockKind::Unknown(other),
        };
        Ok(Some(Block {
            kind,
            fields,
            compression,
            expander: &mut self.expander,
        }))
    }
}

impl<'a> Block<'a> {
    /// A call's parameters, once its id and thread have been read.
    #[inline]
    pub fn parameters(mut self, budget: &mut Budget) -> Result<&'a [u8]> {
        let size = match self.compression {
            Compression::None => self.fields.rest().len() as u64,
            _ => self.fields.u64()?,
        };
        limits::check_size(size, MAX_CALL_SIZE, "a call")?;
        self.data(size, budget)
    }

    /// The `size` bytes that follow the fields.
    #[inline]
    pub fn data(mut self, size: u64, budget: &mut Budget) -> Result<&'a [u8]> {
        let (stored, Expander { expanded, zstd }) = (self.fields.rest(), self.expander);
        let best_ratio = match self.compression {
            Compression::None => return Ok(self.fields.take(usize::try_from(size).unwrap_or(usize::MAX))?),
            Compression::Lz4 => 256,
            Compression::Zlib => 1040,
            Compression::Zstd => 1 << 16,
        };
        let damaged = || ImportError::damaged("a block does not expand to the size that it states");
        if size / best_ratio > stored.len() as u64 {
            return Err(damaged());
        }
        budget.spend(size)?;
        limits::resize(expanded, size, MAX_UPLOAD_SIZE, "an upload")?;
        let length = match self.compression {
            Compression::Zlib => flate2::bufread::ZlibDecoder::new(stored)
                .read_exact(expanded)
                .ok()
                .map(|()| size as usize),
            Compression::Zstd => zstd
                .get_or_insert_default()
                .decompress(expanded.as_mut_slice(), stored)
                .ok(),
            _ => lz4_flex::block::decompress_into(stored, expanded).ok(),
        };
        if length == Some(expanded.len()) {
            Ok(expanded)
        } else {
            Err(damaged())
        }
    }
}
