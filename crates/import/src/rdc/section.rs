//! Expands a section a block at a time, since one may hold many gigabytes.

use vkreel_codec::CodecError;

use super::container::SectionEntry;
use crate::error::{ImportError, Result};
use crate::input::Input;
use crate::limits::Budget;

const STORED_AS_TEXT: u32 = 1;
const LZ4: u32 = 2;
const ZSTD: u32 = 4;
/// RenderDoc's blocks expand to 64 KiB, 128 KiB or this, and nothing says which.
const MAX_BLOCK_SIZE: usize = 1 << 20;
/// An LZ4 block may refer to this much of the output before it.
const DICTIONARY_SIZE: usize = 64 << 10;
/// Chunks and byte buffers start at multiples of this in the expanded section.
pub(super) const ALIGNMENT: u64 = 64;
/// What a clone copies is less than this.
pub(super) const CLONE_COST: u64 = 4 * MAX_BLOCK_SIZE as u64;

/// A clone reads on from the same place by itself.
#[derive(Clone)]
pub(super) struct Section {
    input: Input,
    entry: SectionEntry,
    /// Of the next block in the file.
    offset: u64,
    block: Vec<u8>,
    block_length: usize,
    /// The bytes of the block that have been read.
    used: usize,
    dictionary: Vec<u8>,
    position: u64,
    /// While a chunk is being read, nothing after it can be.
    chunk_end: Option<u64>,
}

impl Section {
    pub fn open(input: Input, entry: SectionEntry, budget: &mut Budget) -> Result<Self> {
        if entry.flags & !(STORED_AS_TEXT | LZ4 | ZSTD) != 0 {
            return Err(ImportError::Unsupported(format!(
                "a section with the flags {:#x}",
                entry.flags
            )));
        }
        budget.spend(entry.size)?;
        let block = vec![0; entry.size.min(MAX_BLOCK_SIZE as u64) as usize];
        Ok(Self {
            input,
            entry,
            offset: entry.start,
            block,
            block_length: 0,
            used: 0,
            dictionary: Vec::new(),
            position: 0,
            chunk_end: None,
        })
    }

    /// The expanded bytes read so far.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// In the chunk or, between chunks, in the section.
    #[inline]
    pub fn left(&self) -> u64 {
        self.chunk_end.unwrap_or(self.entry.size) - self.position
    }

    /// The section has this many bytes [left](Self::left).
    #[inline]
    pub fn enter_chunk(&mut self, length: u64) {
        self.chunk_end = Some(self.position + length);
    }

    #[inline]
    pub fn leave_chunk(&mut self) -> Result<()> {
        self.chunk_end.take().map_or(Ok(()), |end| self.skip_to(end))
    }

    /// Shows `take` the next `length` bytes, in pieces.
    #[inline]
    fn consume(&mut self, mut length: u64, mut take: impl FnMut(&[u8])) -> Result<()> {
        if length > self.left() {
            return Err(match self.chunk_end {
                Some(_) => CodecError::CutShort.into(),
                None => ImportError::damaged("a length reaches past the end of the section"),
            });
        }
        while length > 0 {
            if self.used == self.block_length {
                self.expand_block()?;
            }
            let count = (self.block_length - self.used).min(length as usize);
            take(&self.block[self.used..][..count]);
            (self.used, self.position, length) =
                (self.used + count, self.position + count as u64, length - count as u64);
        }
        Ok(())
    }

    /// Replaces the contents of `out`, which grows only as fast as bytes really come.
    #[inline]
    pub fn read(&mut self, length: u64, out: &mut Vec<u8>) -> Result<()> {
        out.clear();
        let mut fits = true;
        self.consume(length, |bytes| {
            fits = fits && out.try_reserve(bytes.len()).is_ok();
            out.extend_from_slice(if fits { bytes } else { &[] });
        })?;
        fits.then_some(())
            .ok_or_else(|| ImportError::OverLimit(format!("contents of {length} bytes do not fit in memory")))
    }

    #[inline]
    pub fn skip(&mut self, length: u64) -> Result<()> {
        self.consume(length, |_| {})
    }

    #[inline]
    pub fn skip_to(&mut self, position: u64) -> Result<()> {
        self.skip(position.checked_sub(self.position).ok_or(CodecError::CutShort)?)
    }

    /// A little-endian number of `size` bytes.
    #[inline]
    pub fn number(&mut self, size: u64) -> Result<u64> {
        let mut value = [0; 8];
        let mut length = 0;
        self.consume(size, |bytes| {
            value[length..][..bytes.len()].copy_from_slice(bytes);
            length += bytes.len();
        })?;
        Ok(u64::from_le_bytes(value))
    }

    /// Reads up to the first byte of a buffer, and returns its size.
    pub fn begin_buffer(&mut self) -> Result<u64> {
        let size = self.number(8)?;
        self.skip_to(self.position.next_multiple_of(ALIGNMENT))?;
        Ok(size)
    }

    fn expand_block(&mut self) -> Result<()> {
        let start = self.offset;
        let end = self.entry.start + self.entry.stored_size;
        let damaged = || ImportError::damaged(format!("the block at byte {start} does not expand"));
        let length = if self.entry.flags & (LZ4 | ZSTD) == 0 {
            let length = (end - start).min(self.block.len() as u64);
            self.block[..length as usize].copy_from_slice(self.input.bytes(start, length)?);
            self.offset += length;
            Some(length as usize)
        } else {
            let stored_size = u64::from(self.input.cursor(start, 4)?.u32()?);
            if start + 4 + stored_size > end || stored_size > 2 * MAX_BLOCK_SIZE as u64 {
                return Err(damaged());
            }
            let stored = self.input.bytes(start + 4, stored_size)?;
            self.offset += 4 + stored_size;
            if self.entry.flags & LZ4 == 0 {
                zstd::zstd_safe::decompress(self.block.as_mut_slice(), stored).ok()
            } else {
                self.dictionary.clear();
                self.dictionary.extend_from_slice(
                    &self.block[self.block_length.saturating_sub(DICTIONARY_SIZE)..self.block_length],
                );
                lz4_flex::block::decompress_into_with_dict(stored, &mut self.block, &self.dictionary).ok()
            }
        };
        (self.block_length, self.used) = (length.filter(|length| *length > 0).ok_or_else(damaged)?, 0);
        Ok(())
    }
}
