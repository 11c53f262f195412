//! Blocks: checked, and compressed where that helps.

use std::fs::File;
use std::io::ErrorKind;

use vkreel_codec::Cursor;
use vkreel_platform::file::read_exact_at;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{FormatError, MAX_BLOCK_SIZE};

/// The fastest level that still codes entropy; above it, time grows faster than files shrink.
pub(crate) const ZSTD_LEVEL: i32 = 1;
const HEADER_SIZE: usize = 20;
const MUST_UNDERSTAND: u8 = 1;
const STORED: u8 = 0;
const ZSTD: u8 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kind(pub u16);

impl Kind {
    pub const NAMES: Self = Self(1);
    pub const RECORDS: Self = Self(2);
    pub const KEYFRAME: Self = Self(3);
    pub const SHARED: Self = Self(4);
    pub const INDEX: Self = Self(5);
    pub const DESCRIPTION: Self = Self(6);
    pub const SUMMARY: Self = Self(7);

    pub fn has_records(self) -> bool {
        self == Self::RECORDS || self == Self::KEYFRAME
    }

    pub fn is_known(self) -> bool {
        (Self::NAMES.0..=Attachment::Origin as u16).contains(&self.0)
    }

    fn is_essential(self) -> bool {
        self.0 <= Self::SHARED.0
    }
}

/// A block that describes the capture and that replay can do without. Where a file has several of a kind, the
/// last one counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attachment {
    /// JSON: the program's loaded modules, for symbolising call stacks.
    Modules = 8,
    /// A JPEG picture.
    Thumbnail = 9,
    /// UTF-8 text.
    Title = 10,
    /// UTF-8 text.
    Comments = 11,
    /// JSON: the other tool's file from which this one was imported.
    Origin = 12,
}

impl Attachment {
    /// Every kind, in order of number.
    pub const ALL: [Self; 5] = [
        Self::Modules,
        Self::Thumbnail,
        Self::Title,
        Self::Comments,
        Self::Origin,
    ];
}

impl From<Attachment> for Kind {
    fn from(attachment: Attachment) -> Self {
        Self(attachment as u16)
    }
}

fn checksum(fields: &[u8], stored: &[u8]) -> u64 {
    xxh3_64_with_seed(stored, xxh3_64(fields))
}

/// The block's bytes in the file.
pub(crate) fn seal(kind: Kind, contents: &[u8], compressor: &mut zstd::bulk::Compressor) -> std::io::Result<Vec<u8>> {
    let compressed = compressor.compress(contents)?;
    let (method, stored) = if compressed.len() < contents.len() {
        (ZSTD, &compressed[..])
    } else {
        (STORED, contents)
    };
    let mut block = Vec::with_capacity(HEADER_SIZE + stored.len());
    block.extend_from_slice(&kind.0.to_le_bytes());
    block.extend_from_slice(&[if kind.is_essential() { MUST_UNDERSTAND } else { 0 }, method]);
    block.extend_from_slice(&(stored.len() as u32).to_le_bytes());
    block.extend_from_slice(&(contents.len() as u32).to_le_bytes());
    block.extend_from_slice(&checksum(&block, stored).to_le_bytes());
    block.extend_from_slice(stored);
    Ok(block)
}

pub(crate) struct BlockHeader {
    kind: Kind,
    flags: u8,
    method: u8,
    stored_size: usize,
    size: usize,
}

pub(crate) struct Block {
    pub kind: Kind,
    /// Empty if the kind is unknown.
    pub contents: Vec<u8>,
    /// The offset of the next block.
    pub end: u64,
}

pub(crate) fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> Result<(), FormatError> {
    read_exact_at(file, buffer, offset).map_err(|error| match error.kind() {
        ErrorKind::UnexpectedEof => FormatError::CutOff(offset),
        _ => FormatError::Read(error),
    })
}

/// The header of a block, which holds its checksum, and where it lies.
#[derive(PartialEq, Eq)]
pub(crate) struct Fingerprint(u64, [u8; HEADER_SIZE]);

impl Fingerprint {
    pub fn at(file: &File, offset: u64) -> Option<Self> {
        let mut header = [0; HEADER_SIZE];
        read_at(file, &mut header, offset).ok().map(|()| Self(offset, header))
    }

    pub fn is_in(&self, file: &File) -> bool {
        Self::at(file, self.0).as_ref() == Some(self)
    }
}

fn damaged(offset: u64, cause: &str) -> FormatError {
    let cause = cause.to_owned();
    FormatError::DamagedBlock { offset, cause }
}

/// Reads the block at `offset` of a file of `file_size` bytes, and compares it with its checksum. Gives its header,
/// and its bytes as they are stored.
pub(crate) fn read_stored(file: &File, file_size: u64, offset: u64) -> Result<(BlockHeader, Vec<u8>), FormatError> {
    if offset >= file_size {
        return Err(FormatError::CutOff(file_size));
    }
    let mut bytes = [0; HEADER_SIZE];
    read_at(file, &mut bytes, offset)?;
    let mut fields = Cursor::new(&bytes);
    let header = BlockHeader {
        kind: Kind(fields.u16()?),
        flags: fields.u8()?,
        method: fields.u8()?,
        stored_size: fields.u32()? as usize,
        size: fields.u32()? as usize,
    };
    if header.stored_size.max(header.size) > MAX_BLOCK_SIZE {
        return Err(damaged(offset, "a block is larger than the format allows"));
    }
    if offset + (HEADER_SIZE + header.stored_size) as u64 > file_size {
        return Err(FormatError::CutOff(file_size));
    }
    let mut stored = vec![0; header.stored_size];
    read_at(file, &mut stored, offset + HEADER_SIZE as u64)?;
    if checksum(&bytes[..12], &stored) != fields.u64()? {
        return Err(damaged(offset, "a block does not match its checksum"));
    }
    Ok((header, stored))
}

/// As [`read_stored`], and decompresses it.
pub(crate) fn read(file: &File, file_size: u64, offset: u64) -> Result<Block, FormatError> {
    let (header, stored) = read_stored(file, file_size, offset)?;
    let kind = header.kind;
    let end = offset + (HEADER_SIZE + stored.len()) as u64;
    let mut contents = Vec::new();
    match header.method {
        _ if !kind.is_known() && header.flags & MUST_UNDERSTAND == 0 => return Ok(Block { kind, contents, end }),
        _ if !kind.is_known() => return Err(FormatError::TooNew(format!("a block of type {}", kind.0))),
        STORED => contents = stored,
        ZSTD => {
            let reserved = contents.try_reserve_exact(header.size);
            reserved.map_err(|_| damaged(offset, "a block does not fit in memory"))?;
            let decompressed = zstd::zstd_safe::decompress(&mut contents, &stored);
            decompressed.map_err(|_| damaged(offset, "a block does not decompress"))?;
        }
        method => return Err(FormatError::TooNew(format!("a block with compression method {method}"))),
    }
    if contents.len() != header.size {
        return Err(damaged(offset, "a block has the wrong size"));
    }
    Ok(Block { kind, contents, end })
}
