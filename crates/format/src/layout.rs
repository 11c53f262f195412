//! The file's header and footer, and its limits.

/// The first bytes of every capture.
pub const MAGIC: [u8; 8] = *b"\x89REEL\r\n\x1a";
/// The one that is written. All earlier ones are read too.
pub const FORMAT_VERSION: u32 = 2;
/// The most that a block, and so a record, holds before compression.
pub const MAX_BLOCK_SIZE: usize = 1 << 30;

pub(crate) const FILE_HEADER_SIZE: u64 = 16;
/// The last word of the file's header can be changed in place, which works even on a full disk.
pub(crate) const STATUS_OFFSET: u64 = 12;
pub(crate) const STATUS_WRITE_ERROR: u32 = 1;
pub(crate) const FOOTER_MAGIC: [u8; 8] = *b"REEL-END";
pub(crate) const FOOTER_SIZE: u64 = 16;
