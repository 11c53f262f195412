//! The memory in which shaders note what they use: a header, the intervals of the address space, and a hash table.
//!
//! An entry of the table stands for one event, one site in a shader, and one key: an element of an array of descriptors,
//! or a piece of an interval. For a piece, it also has the lowest and the highest offset that the site reached.

use std::ops::Range;

/// The header, the intervals and the table are all made of rows of four words.
const ROW_BYTES: usize = 16;
/// The first row has the event's tag and a word that is set when the table is full. The second has the number of
/// intervals, the first row of the table, and its number of entries less one.
pub(super) const HEADER_ROWS: u32 = 2;
pub(super) const FULL_WORD: u32 = 1;
/// The first has a hash of the second, the complement of the lowest offset, and the end of the highest.
/// The second has the tag, the site and the key.
pub(super) const ENTRY_ROWS: u32 = 2;
/// An interval has at most this many pieces, so that a buffer which is used in a few places gives a range for each.
pub(super) const PIECES: u32 = 64;
const LEAST_PIECE_BYTES: u64 = 64;
/// Offsets in an interval, and the size of an access added to them, fit a word.
pub(super) const MAX_INTERVAL_BYTES: u64 = 1 << 31;
/// Above the addresses that any device gives a buffer.
const MAX_BUFFER_BYTES: u64 = 1 << 40;

/// The layout of that memory for one run.
#[derive(Clone, Debug)]
pub struct UseTable {
    /// The first address of each interval, from 0 on. None of them crosses the start or the end of a buffer.
    starts: Vec<u64>,
    entry_count: u32,
}

/// One entry of the table.
#[derive(Clone, Copy, Debug)]
pub struct UseEntry {
    pub tag: u32,
    pub site: u32,
    pub key: u32,
    offsets: [u32; 2],
}

impl UseTable {
    /// For buffers at these addresses, with room for at least this many entries.
    pub fn new(buffers: impl IntoIterator<Item = Range<u64>>, entry_count: u32) -> Self {
        let mut starts = vec![0];
        for Range { start, end } in buffers {
            let end = end.min(start.saturating_add(MAX_BUFFER_BYTES));
            starts.extend((start..end).step_by(MAX_INTERVAL_BYTES as usize).chain([end]));
        }
        starts.sort_unstable();
        starts.dedup();
        Self {
            starts,
            entry_count: entry_count.next_power_of_two(),
        }
    }

    fn first_entry_row(&self) -> usize {
        HEADER_ROWS as usize + self.starts.len()
    }

    /// Of the whole memory.
    pub fn byte_size(&self) -> u64 {
        ((self.first_entry_row() + (self.entry_count * ENTRY_ROWS) as usize) * ROW_BYTES) as u64
    }

    /// What the memory starts with, before the first shader runs. The rest is zero. The first word is the tag.
    pub fn first_words(&self) -> Vec<u32> {
        let sizes = [self.starts.len() as u32, self.first_entry_row() as u32];
        let mut words = vec![0, 0, 0, 0, sizes[0], sizes[1], self.entry_count - 1, 0];
        for (start, end) in self.starts.iter().zip(self.starts[1..].iter().chain([&u64::MAX])) {
            let size = (end - start).min(2 * MAX_INTERVAL_BYTES);
            let piece = size.div_ceil(PIECES.into()).max(LEAST_PIECE_BYTES).next_power_of_two();
            words.extend([*start as u32, (start >> 32) as u32, piece.ilog2(), 0]);
        }
        words
    }

    /// The entries in the memory after a run; `None` if the table had no room for some.
    pub fn entries(&self, memory: &[u8]) -> Option<Vec<UseEntry>> {
        let word = |bytes: &[u8], index: u32| u32::from_le_bytes(bytes.as_chunks().0[index as usize]);
        let table = memory.get(self.first_entry_row() * ROW_BYTES..)?;
        let filled = table.as_chunks::<{ ENTRY_ROWS as usize * ROW_BYTES }>().0.iter();
        let entries = filled.filter(|entry| word(*entry, 0) != 0).map(|entry| UseEntry {
            tag: word(entry, 4),
            site: word(entry, 5),
            key: word(entry, 6),
            offsets: [!word(entry, 1), word(entry, 2)],
        });
        (word(memory, FULL_WORD) == 0).then(|| entries.collect())
    }

    /// The addresses that the entry of an address site spans.
    pub fn addresses(&self, entry: &UseEntry) -> Option<Range<u64>> {
        let start = self.starts.get((entry.key / PIECES) as usize)?;
        let [first, end] = entry.offsets.map(|offset| start.saturating_add(offset.into()));
        Some(first..end)
    }
}
