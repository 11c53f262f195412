//! The table through which [rewritten shaders](super::addresses) turn a capture's device addresses into this driver's.
//!
//! A look-up is four loads and no loop, as lavapipe ends a shader's loops after 65,535 rounds in all:
//!
//! | Load | Indexed by | Gives |
//! |---|---|---|
//! | a root | bits 32 to 47 of the address | the word at which the pages of these 4 GiB start |
//! | a page | bits 18 to 31 | its first cell, shifted left by 5, and how many of the remaining bits pick a cell |
//! | a cell | those bits | a leaf, and the low word from which on the next leaf is meant |
//! | a leaf | | a range's low word and size, and the two words of its address here |
//!
//! The table begins with zeros, so a 0 at any level leads to a leaf of no size.

use std::collections::HashMap;

pub(super) const PAGE_BITS: u32 = 18;
pub(super) const CELL_BITS_WIDTH: u32 = 5;
pub(super) const ROOT_MASK: u32 = 0xffff;
/// A range is cut at multiples of this, so that its size fits a word.
const PIECE: u64 = 1 << 30;
const PAGES: usize = 1 << (32 - PAGE_BITS);
/// Enough for the largest value that one instruction moves.
const HARMLESS_BYTES: u32 = 256 << 10;
const ROOTS_BYTES: u32 = 4 * (ROOT_MASK + 1);

/// Bytes that lie together both in the capture's address space and here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AddressRange {
    pub recorded: u64,
    pub real: u64,
    pub size: u64,
}

/// The part of a table that changes, which begins at byte [`AddressTable::BUFFER_ROOTS`]. All before it starts as zeros.
pub struct AddressTable {
    words: Vec<u32>,
}

/// A piece of a range, within 4 GiB.
#[derive(Clone, Copy)]
struct Leaf {
    first: u32,
    last: u32,
}

impl AddressTable {
    /// The bytes of the buffer that holds a table.
    pub const SIZE: u64 = 32 << 20;
    /// Where a load goes whose address is in no buffer.
    pub const ZEROS: u32 = 0;
    /// Where such a store goes.
    pub const SINK: u32 = Self::ZEROS + HARMLESS_BYTES;
    /// Two words of such an address, and then a word that is not 0 once there has been one.
    pub const REPORT: u32 = Self::SINK + HARMLESS_BYTES;
    pub const BUFFER_ROOTS: u32 = Self::REPORT + 256;
    pub const STRUCTURE_ROOTS: u32 = Self::BUFFER_ROOTS + ROOTS_BYTES;

    /// Each list is in the order of its addresses, and has no overlaps. `None` if they need more than [`Self::SIZE`].
    pub fn new(buffers: &[AddressRange], structures: &[AddressRange]) -> Option<Self> {
        let mut table = Self {
            words: vec![0; 2 * ROOTS_BYTES as usize / 4],
        };
        table.add_ranges(Self::BUFFER_ROOTS, buffers)?;
        table.add_ranges(Self::STRUCTURE_ROOTS, structures)?;
        Some(table)
    }

    /// From byte [`Self::BUFFER_ROOTS`] of the table on.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// Appends elements of `N` words, and gives the index that the first has in an array of them over the whole table.
    fn append<const N: usize>(&mut self, elements: impl IntoIterator<Item = [u32; N]>) -> Option<u32> {
        self.words.resize(self.words.len().next_multiple_of(N), 0);
        let first = (Self::BUFFER_ROOTS as usize / 4 + self.words.len()) / N;
        self.words.extend(elements.into_iter().flatten());
        (u64::from(Self::BUFFER_ROOTS) + 4 * self.words.len() as u64 <= Self::SIZE).then_some(first as u32)
    }

    fn word_mut(&mut self, index: u32) -> &mut u32 {
        &mut self.words[(index - Self::BUFFER_ROOTS / 4) as usize]
    }

    fn add_ranges(&mut self, roots: u32, ranges: &[AddressRange]) -> Option<()> {
        let mut pieces = Vec::new();
        for &AddressRange { recorded, real, size } in ranges {
            let mut done = 0;
            while let Some(start) = recorded.checked_add(done).filter(|_| done < size) {
                let size = (size - done).min(PIECE - start % PIECE);
                pieces.push(AddressRange {
                    recorded: start,
                    real: real.wrapping_add(done),
                    size,
                });
                done += size;
                (pieces.len() as u64 <= Self::SIZE / 16).then_some(())?;
            }
        }
        for region in pieces.chunk_by(|one, next| one.recorded >> 32 == next.recorded >> 32) {
            let pages = self.add_region(region)?;
            *self.word_mut(roots / 4 + ((region[0].recorded >> 32) as u32 & ROOT_MASK)) = pages;
        }
        Some(())
    }

    /// Gives the word at which its pages start.
    fn add_region(&mut self, pieces: &[AddressRange]) -> Option<u32> {
        let words = |it: &AddressRange| [it.recorded, it.size, it.real, it.real >> 32].map(|word| word as u32);
        // A cell may name the leaf before the first, or the one after the last.
        let padded = [[0; 4]].into_iter().chain(pieces.iter().map(words)).chain([[0; 4]]);
        let before_first = self.append(padded)?;
        let pages = self.append([[0]; PAGES])?;
        let leaf = |it: &AddressRange| Leaf {
            first: it.recorded as u32,
            last: (it.recorded + (it.size - 1)) as u32,
        };
        let leaves: Vec<_> = pieces.iter().map(leaf).collect();
        let mut whole_pages = HashMap::new();
        let mut used: Vec<_> = (leaves.iter())
            .flat_map(|it| it.first >> PAGE_BITS..=it.last >> PAGE_BITS)
            .collect();
        used.dedup();
        for page in used {
            let start = page << PAGE_BITS;
            let first = leaves.partition_point(|it| it.last < start);
            let count = leaves[first..].partition_point(|it| it.first >> PAGE_BITS <= page);
            let before = before_first + first as u32;
            let entry = match whole_pages.get(&first) {
                Some(entry) if count == 1 => *entry,
                _ => self.add_page(start, &leaves[first..first + count], before)?,
            };
            if count == 1 {
                whole_pages.insert(first, entry);
            }
            *self.word_mut(pages + page) = entry;
        }
        Some(pages)
    }

    /// Gives the entry of a page. `before` is the index of the leaf that comes before these.
    fn add_page(&mut self, start: u32, leaves: &[Leaf], before: u32) -> Option<u32> {
        // No cell may meet three leaves.
        let needed = |three: &[Leaf]| (three[0].last ^ three[2].first).leading_zeros() + 1;
        let bits = leaves.windows(3).map(needed).max().unwrap_or(0);
        let bits = bits.saturating_sub(32 - PAGE_BITS).min(PAGE_BITS);
        let cell = |index: u32| {
            let cell_start = start + (index << (PAGE_BITS - bits));
            let leaf = leaves.partition_point(|it| it.last < cell_start).min(leaves.len() - 1);
            match leaves.get(leaf + 1) {
                Some(next) => [before + 1 + leaf as u32, next.first],
                None => [before + leaf as u32, 0],
            }
        };
        Some(self.append((0..1 << bits).map(cell))? << CELL_BITS_WIDTH | bits)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// What a shader does.
    fn look_up(table: &AddressTable, address: u64) -> Option<u64> {
        let word = |index: u32| {
            let own = index.checked_sub(AddressTable::BUFFER_ROOTS / 4);
            own.map_or(0, |own| table.words[own as usize])
        };
        let (low, high) = (address as u32, (address >> 32) as u32);
        let page = word(word(AddressTable::BUFFER_ROOTS / 4 + (high & ROOT_MASK)) + (low >> PAGE_BITS));
        let in_page = (low % (1 << PAGE_BITS)) >> (PAGE_BITS - page % (1 << CELL_BITS_WIDTH));
        let cell = 2 * ((page >> CELL_BITS_WIDTH) + in_page);
        let leaf = 4 * (word(cell) + u32::from(low >= word(cell + 1)));
        let offset = low.wrapping_sub(word(leaf));
        (offset < word(leaf + 1))
            .then(|| (u64::from(word(leaf + 3)) << 32 | u64::from(word(leaf + 2))) + u64::from(offset))
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn each_edge_of_each_range_is_found_and_no_byte_beside_it(
            start in prop::sample::select(vec![0x1000u64, 0xffff_0000, 0x7f12_3456_7890, 0xffff_8000_0000_0000]),
            shapes in prop::collection::vec((0..24u32, 0..33u32, 0..1000u64), 1..40),
        ) {
            let mut end = start;
            let range = |(gap_bits, size_bits, odd): (u32, u32, u64)| {
                let (recorded, size) = (end + (1 << gap_bits) - 1, (1 << size_bits) + odd % (1 << size_bits));
                end = recorded + size;
                AddressRange { recorded, real: 0x1234_ffff_ff00 + (odd << 8), size }
            };
            let ranges: Vec<_> = shapes.into_iter().map(range).collect();
            let table = AddressTable::new(&ranges, &[]).unwrap();
            for it in &ranges {
                for address in [0, 1, it.size / 2, it.size, it.size + 1].map(|offset| it.recorded + offset - 1) {
                    let holder = ranges.iter().find(|it| address.wrapping_sub(it.recorded) < it.size);
                    prop_assert_eq!(look_up(&table, address), holder.map(|it| it.real + (address - it.recorded)));
                }
            }
            prop_assert_eq!(look_up(&table, 0), None);
        }
    }
}
