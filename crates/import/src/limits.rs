//! What a file may ask of the machine. Each limit is far above what real captures need.

use crate::error::{ImportError, Result};

/// The bytes of one call's arguments.
pub(crate) const MAX_CALL_SIZE: u64 = 128 << 20;
/// The bytes of one upload that has to be expanded whole.
pub(crate) const MAX_UPLOAD_SIZE: u64 = 4 << 30;
pub(crate) const MAX_CHAIN_LINKS: usize = 1024;
/// Structs within structs; chains do not count.
pub(crate) const MAX_DEPTH: u32 = 24;
/// Larger contents are written as several records.
pub(crate) const PIECE_SIZE: usize = 8 << 20;

/// The bytes of command buffers and object descriptions that are kept in memory at once.
const MAX_HELD: u64 = 384 << 20;
const FREE_EXPANSION: u64 = 1 << 30;
const MAX_EXPANSION_RATIO: u64 = 1000;
/// A block or a record takes about as long to handle as this many bytes of contents.
pub(crate) const ITEM_COST: u64 = 256;

/// Keeps the time and the memory of a conversion in proportion to the size of the file.
#[derive(Clone, Default)]
pub(crate) struct Budget {
    expansion_left: u64,
    held: u64,
}

impl Budget {
    pub fn new(file_size: u64) -> Self {
        let mut budget = Self {
            expansion_left: FREE_EXPANSION,
            held: 0,
        };
        budget.add_file(file_size);
        budget
    }

    pub fn add_file(&mut self, size: u64) {
        self.expansion_left = self
            .expansion_left
            .saturating_add(size.saturating_mul(MAX_EXPANSION_RATIO));
    }

    /// Counts bytes that are about to be expanded or written.
    #[inline]
    pub fn spend(&mut self, bytes: u64) -> Result<()> {
        self.expansion_left = self.expansion_left.checked_sub(bytes).ok_or_else(|| {
            let free = FREE_EXPANSION >> 30;
            ImportError::OverLimit(format!(
                "it expands to more than {free} GiB plus {MAX_EXPANSION_RATIO} times its size"
            ))
        })?;
        Ok(())
    }

    /// Counts bytes that stay in memory.
    #[inline]
    pub fn hold(&mut self, bytes: usize) -> Result<()> {
        self.held += bytes as u64;
        if self.held > MAX_HELD {
            let limit = MAX_HELD >> 20;
            return Err(ImportError::OverLimit(format!(
                "its command buffers and objects take more than {limit} MiB"
            )));
        }
        Ok(())
    }

    pub fn release(&mut self, bytes: usize) {
        self.held = self.held.saturating_sub(bytes as u64);
    }
}

#[inline]
pub(crate) fn check_size(size: u64, limit: u64, what: &str) -> Result<()> {
    if size > limit {
        let cause = format!("{what} of {size} bytes is above the limit of {} MiB", limit >> 20);
        return Err(ImportError::OverLimit(cause));
    }
    Ok(())
}

/// Makes `buffer` exactly `size` bytes long, unless that is above `limit` or more than the machine has.
pub(crate) fn resize(buffer: &mut Vec<u8>, size: u64, limit: u64, what: &str) -> Result<()> {
    check_size(size, limit, what)?;
    buffer
        .try_reserve_exact((size as usize).saturating_sub(buffer.len()))
        .map_err(|_| ImportError::OverLimit(format!("{what} of {size} bytes does not fit in memory")))?;
    buffer.resize(size as usize, 0);
    Ok(())
}
