//! Sets of bytes.

use std::ops::Range;

pub type Span = Range<u64>;

/// Sorted spans that are not empty and do not touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ranges(Vec<Span>);

impl Ranges {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = Span> {
        self.0.iter().cloned()
    }

    pub fn insert(&mut self, span: Span) {
        if !span.is_empty() {
            let first = self.0.partition_point(|other| other.end < span.start);
            let end = self.0.partition_point(|other| other.start <= span.end);
            let hull = |hull: Span, other: &Span| hull.start.min(other.start)..hull.end.max(other.end);
            let merged = self.0[first..end].iter().fold(span, hull);
            self.0.splice(first..end, [merged]);
        }
    }

    pub fn remove(&mut self, span: &Span) {
        let overlapping = self.overlapping(span);
        if !overlapping.is_empty() {
            let before = self.0[overlapping.start].start..span.start;
            let after = span.end..self.0[overlapping.end - 1].end;
            let rests = [before, after].into_iter().filter(|rest| !rest.is_empty());
            self.0.splice(overlapping, rests);
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.extend(other.iter());
    }

    pub fn overlaps(&self, span: &Span) -> bool {
        !self.overlapping(span).is_empty()
    }

    /// The parts of `span` that are in the set.
    pub fn within(&self, span: Span) -> impl Iterator<Item = Span> {
        self.0[self.overlapping(&span)]
            .iter()
            .map(move |other| other.start.max(span.start)..other.end.min(span.end))
    }

    /// The parts of `span` that are not.
    pub fn outside(&self, span: Span) -> impl Iterator<Item = Span> {
        let mut start = span.start;
        let end = span.end;
        let gaps = self.within(span).chain(std::iter::once(end..end));
        gaps.map(move |next| std::mem::replace(&mut start, next.end)..next.start)
            .filter(|gap| !gap.is_empty())
    }

    pub fn minus(&self, other: &Self) -> Self {
        Self(self.iter().flat_map(|span| other.outside(span)).collect())
    }

    pub fn common(&self, other: &Self) -> Self {
        let is_fewer = self.0.len() <= other.0.len();
        let (few, many) = if is_fewer { (self, other) } else { (other, self) };
        Self(few.iter().flat_map(|span| many.within(span)).collect())
    }

    /// From the first byte to the last.
    pub fn hull(&self) -> Option<Span> {
        Some(self.0.first()?.start..self.0.last()?.end)
    }

    /// The indices of the spans that share a byte with `span`.
    fn overlapping(&self, span: &Span) -> Range<usize> {
        let first = self.0.partition_point(|other| other.end <= span.start);
        match span.is_empty() {
            true => first..first,
            false => first..self.0.partition_point(|other| other.start < span.end),
        }
    }
}

impl From<Span> for Ranges {
    fn from(span: Span) -> Self {
        Self::from_iter([span])
    }
}

impl Extend<Span> for Ranges {
    fn extend<I: IntoIterator<Item = Span>>(&mut self, spans: I) {
        spans.into_iter().for_each(|span| self.insert(span));
    }
}

impl FromIterator<Span> for Ranges {
    fn from_iter<I: IntoIterator<Item = Span>>(spans: I) -> Self {
        let mut sorted = Vec::from_iter(spans);
        let mut ranges = Self::default();
        sorted.sort_unstable_by_key(|span| span.start);
        ranges.extend(sorted);
        ranges
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bits(spans: impl IntoIterator<Item = Span>) -> u8 {
        spans.into_iter().flatten().fold(0, |bits, byte| bits | 1 << byte)
    }

    #[test]
    fn every_set_of_eight_bytes_agrees_with_its_bits() {
        for set in 0..=u8::MAX {
            let ranges: Ranges = (0..8)
                .filter(|byte| set >> byte & 1 != 0)
                .map(|byte| byte..byte + 1)
                .collect();
            for span in (0..=8).flat_map(|start| (start..=8).map(move |end| start..end)) {
                let mask = bits([span.clone()]);
                let mut more = ranges.clone();
                let mut less = ranges.clone();
                more.insert(span.clone());
                less.remove(&span);
                assert_eq!((bits(more.iter()), bits(less.iter())), (set | mask, set & !mask));
                assert!(more.0.is_sorted_by(|left, right| left.end < right.start));
                assert_eq!(bits(ranges.within(span.clone())), set & mask);
                assert_eq!(bits(ranges.outside(span.clone())), !set & mask);
                assert_eq!(bits(ranges.common(&span.clone().into()).iter()), set & mask);
                assert_eq!(ranges.overlaps(&span), set & mask != 0);
            }
        }
    }
}
