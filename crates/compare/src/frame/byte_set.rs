//! A set of bytes, as ranges.

use std::collections::BTreeMap;
use std::ops::Range;

/// Ranges that do not overlap: the end of each, by its start.
#[derive(Clone, Default)]
pub(crate) struct ByteSet(BTreeMap<u64, u64>);

impl ByteSet {
    fn overlapping(&self, range: &Range<u64>) -> Vec<Range<u64>> {
        let before = self
            .0
            .range(..range.end)
            .rev()
            .take_while(|(_, end)| !range.is_empty() && **end > range.start);
        let mut found: Vec<_> = before.map(|(start, end)| *start..*end).collect();
        found.reverse();
        found
    }

    /// Whether one of the ranges that were inserted holds all of this one.
    pub fn covers(&self, range: &Range<u64>) -> bool {
        let before = self.0.range(..=range.start).next_back();
        before.is_some_and(|(_, end)| *end >= range.end)
    }

    pub fn within(&self, range: Range<u64>) -> Vec<Range<u64>> {
        self.overlapping(&range)
            .iter()
            .map(|it| it.start.max(range.start)..it.end.min(range.end))
            .collect()
    }

    pub fn remove(&mut self, range: Range<u64>) {
        for found in self.overlapping(&range) {
            self.0.remove(&found.start);
            let rest = [found.start..range.start, range.end..found.end];
            self.0
                .extend(rest.iter().filter(|it| !it.is_empty()).map(|it| (it.start, it.end)));
        }
    }

    pub fn insert(&mut self, range: Range<u64>) {
        self.remove(range.clone());
        self.0.extend((!range.is_empty()).then_some((range.start, range.end)));
    }
}
