//! The bytes of a buffer or an allocation at each time, as far as the calls tell. A time is the number of the frame's
//! events that came before a write.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

const PAGE_SIZE: usize = 1024;
const PAGE: u64 = PAGE_SIZE as u64;

type Page = Arc<[u8; PAGE_SIZE]>;

/// Bytes that were never written read as zeros. Writes come in the order of their times.
#[derive(Clone, Default)]
pub(crate) struct Written {
    /// By page: what it held from each time on.
    pages: BTreeMap<u64, Vec<(u32, Page)>>,
    times: Vec<u32>,
    /// Some bytes have come from where they could not be followed.
    pub has_gaps: bool,
}

impl Written {
    /// The bytes that it keeps for one time.
    pub fn size(&self) -> u64 {
        self.pages.len() as u64 * PAGE
    }

    /// The time of the last write that the event at this position sees.
    pub fn time_for(&self, position: u32) -> u32 {
        let seen = &self.times[..self.times.partition_point(|time| *time <= position)];
        seen.last().copied().unwrap_or(0)
    }

    pub fn write(&mut self, mut offset: u64, mut bytes: &[u8], time: u32) {
        self.times.extend((self.times.last() != Some(&time)).then_some(time));
        while let Some(part) = bytes.split_off(..bytes.len().min((PAGE - offset % PAGE) as usize))
            && !part.is_empty()
        {
            let versions = self.pages.entry(offset / PAGE).or_default();
            let mut page = versions
                .last()
                .map_or_else(|| Arc::new([0; PAGE_SIZE]), |(_, page)| page.clone());
            versions.pop_if(|(since, _)| *since == time);
            Arc::make_mut(&mut page)[(offset % PAGE) as usize..][..part.len()].copy_from_slice(part);
            versions.push((time, page));
            offset = offset.saturating_add(part.len() as u64);
        }
    }

    /// Sets those of these bytes that lie in a written page.
    pub fn fill(&mut self, range: Range<u64>, byte: u8, time: u32) {
        for part in Vec::from_iter(self.parts(range)) {
            self.write(part.start, &[byte; PAGE_SIZE][..(part.end - part.start) as usize], time);
        }
    }

    /// The latest contents of the written parts of a range, each with its offset in the range.
    pub fn latest(&self, range: Range<u64>) -> Vec<(u64, Vec<u8>)> {
        let read = |part: Range<u64>| {
            let mut bytes = vec![0; (part.end - part.start) as usize];
            self.read(part.start, &mut bytes, u32::MAX);
            (part.start - range.start, bytes)
        };
        self.parts(range.clone()).map(read).collect()
    }

    pub fn read(&self, mut offset: u64, mut bytes: &mut [u8], time: u32) {
        while let Some(part) = bytes.split_off_mut(..bytes.len().min((PAGE - offset % PAGE) as usize))
            && !part.is_empty()
        {
            let version = self
                .pages
                .get(&(offset / PAGE))
                .and_then(|it| it.iter().rfind(|(since, _)| *since <= time));
            let page = version.map_or(&[0; PAGE_SIZE], |(_, page)| &**page);
            part.copy_from_slice(&page[(offset % PAGE) as usize..][..part.len()]);
            offset = offset.saturating_add(part.len() as u64);
        }
    }

    /// What each written page has of a range.
    fn parts(&self, range: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let pages = self.pages.range(range.start / PAGE..);
        let parts = pages
            .map(move |(page, _)| (page * PAGE).max(range.start)..(page * PAGE).saturating_add(PAGE).min(range.end));
        parts.take_while(|part| !part.is_empty())
    }

    /// Of `count` elements that lie `stride` bytes apart from `start` on, those that begin in a written page.
    pub fn elements(&self, start: u64, stride: u64, count: u64) -> impl Iterator<Item = u64> {
        let first_from = move |offset: u64| (offset - start).div_ceil(stride);
        let parts = self.parts(start..start.saturating_add(stride.saturating_mul(count)));
        parts.flat_map(move |part| first_from(part.start)..first_from(part.end))
    }

    /// Keeps only the latest bytes, as those of time 0.
    pub fn forget_the_past(&mut self) {
        self.times.clear();
        for versions in self.pages.values_mut() {
            *versions = Vec::from_iter(versions.pop().map(|(_, page)| (0, page)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_event_reads_the_bytes_of_its_time() {
        let mut written = Written::default();
        written.write(PAGE - 2, &[1, 2, 3, 4], 0);
        written.fill(PAGE - 1..PAGE + 1, 9, 5);
        let at = |position| {
            let mut bytes = [0; 4];
            written.read(PAGE - 2, &mut bytes, written.time_for(position));
            bytes
        };
        assert_eq!([at(4), at(5)], [[1, 2, 3, 4], [1, 9, 9, 4]]);
        assert_eq!(written.latest(PAGE - 1..PAGE + 2), [(0, vec![9]), (1, vec![9, 4])]);
        assert_eq!(Vec::from_iter(written.elements(24, 1000, u64::MAX)), [0, 1, 2]);
        assert_eq!(written.elements(24, 1000, 0).count(), 0);
    }
}
