//! How many resources lie on each byte of a block.

use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Default)]
pub(super) struct Coverage {
    /// The count from each offset up to the next.
    counts: BTreeMap<u64, u32>,
    /// The bytes that more than one resource holds.
    pub shared: u64,
}

impl Coverage {
    /// Returns the number of bytes that were free.
    pub fn add(&mut self, range: Range<u64>) -> u64 {
        let [covered, shared] = self.change(range, true);
        self.shared += shared;
        covered
    }

    /// Returns the number of bytes that become free.
    pub fn remove(&mut self, range: Range<u64>) -> u64 {
        let [uncovered, unshared] = self.change(range, false);
        self.shared -= unshared;
        uncovered
    }

    /// Returns the bytes whose count went between 0 and 1, and between 1 and 2.
    fn change(&mut self, range: Range<u64>, is_added: bool) -> [u64; 2] {
        for offset in [range.start, range.end] {
            let count = self.count_before(offset);
            self.counts.entry(offset).or_insert(count);
        }
        let mut crossed = [0; 2];
        let mut end = range.end;
        for (start, count) in self.counts.range_mut(range.clone()).rev() {
            let lower = if is_added { *count } else { *count - 1 };
            if let Some(bytes) = crossed.get_mut(lower as usize) {
                *bytes += end - start;
            }
            (*count, end) = (lower + u32::from(is_added), *start);
        }
        for offset in [range.start, range.end] {
            if self.counts.get(&offset) == Some(&self.count_before(offset)) {
                self.counts.remove(&offset);
            }
        }
        crossed
    }

    fn count_before(&self, offset: u64) -> u32 {
        self.counts.range(..offset).next_back().map_or(0, |(_, count)| *count)
    }
}

#[cfg(test)]
mod tests {
    use super::Coverage;

    #[test]
    fn a_byte_counts_once_however_many_resources_hold_it() {
        let mut coverage = Coverage::default();
        assert_eq!(
            [0..100, 50..150, 60..70, 9..9].map(|range| coverage.add(range)),
            [100, 50, 0, 0]
        );
        assert_eq!(coverage.shared, 50);
        assert_eq!((coverage.remove(0..100), coverage.shared), (50, 10));
        assert_eq!([50..150, 60..70, 9..9].map(|range| coverage.remove(range)), [90, 10, 0]);
        assert!(coverage.counts.is_empty());
    }
}
