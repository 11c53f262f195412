//! Sets of bytes.

use std::collections::BTreeMap;
use std::ops::Range;

/// A set of bytes. It keeps the end of each range by its start, and no two touch.
#[derive(Clone, Debug, Default)]
pub struct ByteRanges(BTreeMap<u64, u64>);

impl ByteRanges {
    /// Adds bytes.
    pub fn insert(&mut self, Range { mut start, mut end }: Range<u64>) {
        if start >= end {
            return;
        }
        while let Some((&first, &last)) = self.0.range(..=end).next_back().filter(|(_, last)| **last >= start) {
            self.0.remove(&first);
            (start, end) = (start.min(first), end.max(last));
        }
        self.0.insert(start, end);
    }

    /// Takes bytes away.
    pub fn remove(&mut self, range: Range<u64>) {
        while let Some((&start, &end)) = self.0.range(..range.end).next_back()
            && end > range.start
            && !range.is_empty()
        {
            self.0.remove(&start);
            let rests = [(start, range.start), (range.end, end)];
            self.0.extend(rests.into_iter().filter(|(start, end)| start < end));
        }
    }

    /// In order.
    pub fn iter(&self) -> impl Iterator<Item = Range<u64>> {
        self.0.iter().map(|(start, end)| *start..*end)
    }

    /// The parts of `whole` that are in the set, in order.
    pub fn within(&self, whole: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let before = self.0.range(..=whole.start).next_back();
        let first = before.map_or(whole.start, |(start, _)| *start);
        let near = self.0.range(first..whole.end.max(first));
        near.map(move |(start, end)| whole.start.max(*start)..whole.end.min(*end))
            .filter(|part| !part.is_empty())
    }

    /// Whether any byte of the range is in the set.
    pub fn overlaps(&self, range: Range<u64>) -> bool {
        self.within(range).next().is_some()
    }

    /// The parts of `whole` that are not in the set, in order.
    pub fn outside(&self, whole: Range<u64>) -> Vec<Range<u64>> {
        let mut gaps = Vec::new();
        let mut start = whole.start;
        for part in self.within(whole.clone()).chain(std::iter::once(whole.end..whole.end)) {
            gaps.extend((start < part.start).then_some(start..part.start));
            start = part.end;
        }
        gaps
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_that_touch_are_joined() {
        let mut ranges = ByteRanges::default();
        [10..20, 40..50, 20..25, 60..70, 45..65, 5..5]
            .into_iter()
            .for_each(|range| ranges.insert(range));
        assert_eq!(Vec::from_iter(ranges.iter()), [10..25, 40..70]);
        assert_eq!(Vec::from_iter(ranges.within(20..41)), [20..25, 40..41]);
        assert_eq!(ranges.outside(0..45), [0..10, 25..40]);
        assert!(!ranges.overlaps(25..40));
        ranges.remove(20..45);
        ranges.remove(50..60);
        assert_eq!(Vec::from_iter(ranges.iter()), [10..20, 45..50, 60..70]);
    }
}
