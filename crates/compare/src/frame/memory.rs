//! The bytes of one allocation, as far as they follow from the calls alone.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use vkreel_state::ByteRanges;

const PAGE: u64 = 1 << 14;
static ZEROS: [u8; PAGE as usize] = [0; PAGE as usize];

/// Clones share their pages until one writes.
#[derive(Clone, Default)]
pub(super) struct Memory {
    /// By number, each with the time of its last change. Others hold zeros.
    pages: BTreeMap<u64, (u64, Arc<[u8; PAGE as usize]>)>,
    /// What the GPU has made. It reads as zeros.
    made: ByteRanges,
    /// Results that no other run need repeat, such as timestamps, and copies of them.
    pub unrepeatable: ByteRanges,
}

/// The page and the bytes in it for each piece of a range.
fn pieces(range: Range<u64>) -> impl Iterator<Item = (u64, Range<usize>)> {
    (range.start / PAGE..range.end.div_ceil(PAGE)).map(move |page| within(page, &range))
}

fn within(page: u64, range: &Range<u64>) -> (u64, Range<usize>) {
    let start = page * PAGE;
    (
        page,
        range.start.saturating_sub(start) as usize..(range.end - start).min(PAGE) as usize,
    )
}

impl Memory {
    pub fn write(&mut self, offset: u64, mut bytes: &[u8], time: u64) {
        let range = offset..offset.saturating_add(bytes.len() as u64);
        self.made.remove(range.clone());
        self.unrepeatable.remove(range.clone());
        for (page, piece) in pieces(range) {
            let (changed, page) = self.pages.entry(page).or_insert_with(|| (time, Arc::new(ZEROS)));
            let (head, rest) = bytes.split_at(piece.len());
            Arc::make_mut(page)[piece].copy_from_slice(head);
            (*changed, bytes) = (time, rest);
        }
    }

    /// Notes that the GPU has written a range. Says whether that is news.
    pub fn forget(&mut self, range: Range<u64>, time: u64) -> bool {
        if range.is_empty() || self.made.within(range.clone()).next() == Some(range.clone()) {
            return false;
        }
        self.made.insert(range.clone());
        for (page, (changed, bytes)) in self.pages.range_mut(range.start / PAGE..range.end.div_ceil(PAGE)) {
            Arc::make_mut(bytes)[within(*page, &range).1].fill(0);
            *changed = time;
        }
        true
    }

    /// What the GPU has made of a range, counted from its start.
    pub fn made_in(&self, range: Range<u64>) -> Vec<Range<u64>> {
        let made = self.made.within(range.clone());
        made.map(|it| it.start - range.start..it.end - range.start).collect()
    }

    pub fn chunks(&self, range: Range<u64>) -> impl Iterator<Item = &[u8]> {
        pieces(range).map(|(page, piece)| &self.pages.get(&page).map_or(&ZEROS, |(_, bytes)| bytes)[piece])
    }

    pub fn last_change(&self, range: Range<u64>) -> u64 {
        self.pages
            .range(range.start / PAGE..range.end.div_ceil(PAGE))
            .map(|(_, (time, _))| *time)
            .max()
            .unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::{Memory, PAGE};

    #[test]
    fn the_host_takes_back_part_of_what_the_gpu_made_and_a_clone_keeps_its_bytes() {
        let mut memory = Memory::default();
        let around = PAGE - 3..PAGE + 3;
        memory.write(PAGE - 3, &[1, 2, 3, 4, 5, 6], 1);
        let earlier = memory.clone();
        assert!(memory.forget(PAGE - 2..PAGE + 2, 2) && !memory.forget(PAGE - 1..PAGE, 3));
        memory.write(PAGE, &[9], 4);
        assert_eq!(
            memory.chunks(around.clone()).collect::<Vec<_>>().concat(),
            [1, 0, 0, 9, 0, 6]
        );
        assert_eq!(memory.made_in(around.clone()), [1..3, 4..5]);
        assert_eq!(
            (memory.last_change(0..PAGE), memory.last_change(around.clone())),
            (2, 4)
        );
        assert_eq!(earlier.chunks(around).collect::<Vec<_>>().concat(), [1, 2, 3, 4, 5, 6]);
    }
}
