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

/// A zeroed buffer for the log, at a device address that is a multiple of 16.
#[derive(Clone, Copy, Debug)]
pub struct LogBuffer {
    pub address: u64,
    pub size: u64,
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
