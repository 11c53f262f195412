//! The pointers in the descriptors of a driver that runs on the CPU, which differ from process to process.
//!
//! A program may copy descriptors anywhere, so every aligned word that it writes is looked up. A pointer is too
//! unlikely a value to be met by chance.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Memories;
use crate::Result;

const WORD: u64 = 8;
/// Where a process can have its heap and its code.
const POINTERS: Range<u64> = 1 << 22..1 << 47;

#[derive(Default)]
pub(crate) struct Pointers {
    real: FxHashMap<u64, u64>,
    recorded: FxHashMap<u64, u64>,
    /// The program's pointer at each memory and offset where another has been put in its place.
    by_place: BTreeMap<(u64, u64), u64>,
    /// The same, as pointer, memory and offset.
    by_pointer: BTreeSet<(u64, u64, u64)>,
}

/// Replaces the words that `partners` has, in bytes that begin at `offset`, and tells where each was.
fn replace(partners: &FxHashMap<u64, u64>, offset: u64, bytes: &mut [u8], mut replaced: impl FnMut(u64, u64)) {
    let skipped = offset.wrapping_neg() % WORD;
    let words = bytes
        .get_mut(skipped as usize..)
        .filter(|_| !partners.is_empty())
        .unwrap_or_default();
    for (index, word) in (0..).zip(words.as_chunks_mut().0) {
        let value = u64::from_le_bytes(*word);
        if let Some(partner) = POINTERS.contains(&value).then(|| partners.get(&value)).flatten() {
            *word = partner.to_le_bytes();
            replaced(offset + skipped + index * WORD, value);
        }
    }
}

impl Pointers {
    pub fn is_empty(&self) -> bool {
        self.real.is_empty()
    }

    /// `place` is the memory and the offset to which the bytes go, if the host can reach it.
    pub fn make_real(&mut self, place: Option<(u64, u64)>, bytes: &mut [u8]) {
        let Some((memory, offset)) = place else {
            return self.make_real_anywhere(bytes);
        };
        self.forget(memory, offset..offset.saturating_add(bytes.len() as u64));
        replace(&self.real, offset, bytes, |offset, pointer| {
            self.by_place.insert((memory, offset), pointer);
            self.by_pointer.insert((pointer, memory, offset));
        });
    }

    pub fn make_real_anywhere(&self, bytes: &mut [u8]) {
        replace(&self.real, 0, bytes, |_, _| {});
    }

    pub fn to_recorded(&self, offset: u64, bytes: &mut [u8]) {
        replace(&self.recorded, offset, bytes, |_, _| {});
    }

    pub(super) fn forget(&mut self, memory: u64, range: Range<u64>) {
        for ((_, offset), pointer) in self
            .by_place
            .extract_if((memory, range.start)..(memory, range.end), |_, _| true)
        {
            self.by_pointer.remove(&(pointer, memory, offset));
        }
    }
}

impl Memories {
    /// Learns from the same descriptor in two processes. Returns whether they differ only in pointers.
    pub fn learn_pointers(&mut self, recorded: &[u8], real: &[u8]) -> Result<bool> {
        let ((recorded, recorded_rest), (real, real_rest)) = (recorded.as_chunks(), real.as_chunks());
        let mut is_explained = recorded_rest == real_rest;
        for (recorded, real) in recorded
            .iter()
            .zip(real)
            .map(|(a, b)| (u64::from_le_bytes(*a), u64::from_le_bytes(*b)))
        {
            if self.pointers.real.get(&recorded).copied().unwrap_or(recorded) == real {
                continue;
            }
            if !POINTERS.contains(&recorded) {
                is_explained = false;
                continue;
            }
            self.pointers.real.insert(recorded, real);
            self.pointers.recorded.insert(real, recorded);
            // A new object may have the pointer of an old one, and writing the same bytes again is no change to store.
            let places = self
                .pointers
                .by_pointer
                .range((recorded, 0, 0)..=(recorded, u64::MAX, u64::MAX));
            for (_, memory, offset) in places.copied().collect::<Vec<_>>() {
                self.write_as_is(memory, offset, &real.to_le_bytes())?;
            }
        }
        Ok(is_explained)
    }

    /// The whole words around some bytes, as far as the allocation goes.
    fn words_around(&self, memory: u64, offset: u64, size: u64) -> Result<Range<u64>> {
        let end = self.host_range(memory, offset, size)?.end;
        Ok(offset - offset % WORD..end.next_multiple_of(WORD).min(self.allocation(memory)?.size))
    }

    pub(super) fn read_with_pointers(&self, memory: u64, offset: u64, size: u64) -> Result<Vec<u8>> {
        let words = self.words_around(memory, offset, size)?;
        let mut bytes = self
            .read_as_is(memory, words.start, words.end - words.start)?
            .into_owned();
        let pointers = &self.pointers;
        let placed = pointers.by_place.range((memory, words.start)..(memory, words.end));
        let word_at = |offset: u64| (offset - words.start) as usize..(offset - words.start + WORD) as usize;
        let is_still_there = |((_, offset), pointer): &(&(u64, u64), &u64)| {
            pointers
                .real
                .get(pointer)
                .is_some_and(|real| bytes[word_at(*offset)] == real.to_le_bytes())
        };
        let placed: Vec<_> = placed.filter(is_still_there).collect();
        pointers.to_recorded(words.start, &mut bytes);
        for ((_, offset), pointer) in placed {
            bytes[word_at(*offset)].copy_from_slice(&pointer.to_le_bytes());
        }
        Ok(bytes[(offset - words.start) as usize..][..size as usize].to_vec())
    }

    pub(super) fn write_with_pointers(&mut self, memory: u64, offset: u64, data: &[u8]) -> Result<()> {
        let words = self.words_around(memory, offset, data.len() as u64)?;
        let end = offset + data.len() as u64;
        let head = self.read_with_pointers(memory, words.start, offset - words.start)?;
        let mut bytes = [&head, data, &self.read_with_pointers(memory, end, words.end - end)?].concat();
        self.pointers.make_real(Some((memory, words.start)), &mut bytes);
        // The GPU may be writing the bytes beside these, so they are left alone unless a pointer reaches into them.
        let is_kept = |start: u64, bytes: &[u8]| {
            self.read_as_is(memory, start, bytes.len() as u64)
                .is_ok_and(|present| *present == *bytes)
        };
        let (head, tail) = (head.len(), head.len() + data.len());
        let first = if is_kept(words.start, &bytes[..head]) { head } else { 0 };
        let last = if is_kept(end, &bytes[tail..]) {
            tail
        } else {
            bytes.len()
        };
        self.write_as_is(memory, words.start + first as u64, &bytes[first..last])
    }
}
