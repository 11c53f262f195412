//! How the log lies in memory.
//!
//! It is a header of four words and then entries of four words. A record is whole entries: the number of its site in the
//! shader, the number of its invocation, its sequence number in that invocation, and its values.

use std::ops::Range;

pub(super) const ENTRY_WORDS: usize = 4;
/// The site, the invocation and the sequence number, which is 0 in the place of a record whose code has not run.
pub(super) const HEADER_WORDS: usize = 3;
pub(super) const ENTRY_BYTES: u64 = 16;
/// The words of the header that count the entries asked for and the invocations that log steps.
pub(super) const ENTRY_COUNTER: u32 = 0;
pub(super) const INVOCATION_COUNTER: u32 = 1;

/// The word that counts the rays which the selected invocation of a ray generation shader has cast.
pub(super) const RAY_COUNTER: u32 = 2;
/// The bits of a site's number that tell the sites of one shader apart. The rest is the number of the shader.
const SITE_BITS: u32 = 18;
/// The most shaders that can share a log.
pub const MAX_LOGGING_SHADERS: usize = 1 << (32 - SITE_BITS);

/// No site has the number 0, which is what the unused part of a log holds.
pub(super) fn site_number(shader_number: u32, index: usize) -> u32 {
    shader_number << SITE_BITS | (index as u32 + 1)
}

/// The inverse of [`site_number`].
pub(super) fn split_site_number(number: u32) -> Option<(u32, usize)> {
    let own = number & ((1 << SITE_BITS) - 1);
    Some((number >> SITE_BITS, own.checked_sub(1)? as usize))
}

/// A zeroed buffer for the log, at a device address that is a multiple of 16.
#[derive(Clone, Copy, Debug)]
pub struct LogBuffer {
    pub address: u64,
    pub size: u64,
}

impl LogBuffer {
    /// The size of buffer that would have held all that the shaders tried to log in this one.
    pub fn needed_bytes(contents: &[u8]) -> u64 {
        (u64::from(contents.first_chunk().copied().map_or(0, u32::from_le_bytes)) + 1) * ENTRY_BYTES
    }
}

/// The entries that fit in a log of that many bytes.
pub(super) fn entry_capacity(size: u64) -> u32 {
    (size / ENTRY_BYTES).saturating_sub(1).min(u64::from(u32::MAX / 2)) as u32
}

/// Entries of one of the private arrays in which a shader puts records together.
#[derive(Clone)]
pub(super) struct EntryRange {
    pub array: usize,
    pub entries: Range<u32>,
}
