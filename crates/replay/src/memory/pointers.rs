//! The pointers in the descriptors of a driver that runs on the CPU, which differ from process to process.
//!
//! A program may copy descriptors anywhere, so every aligned word that it writes is looked up. A pointer is too
//! unlikely a value to be met by chance.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rustc_hash::FxHashMap;
use vkreel_codec::ids::MemoryId;

pub(super) const WORD: u64 = 8;
/// Where a process can have its heap and its code.
pub(super) const POINTERS: Range<u64> = 1 << 22..1 << 47;

#[derive(Default)]
pub(crate) struct Pointers {
    pub(super) real: FxHashMap<u64, u64>,
    pub(super) recorded: FxHashMap<u64, u64>,
    /// The program's pointer at each memory and offset where another has been put in its place.
    pub(super) by_place: BTreeMap<(MemoryId, u64), u64>,
    /// The same, as pointer, memory and offset.
    pub(super) by_pointer: BTreeSet<(u64, MemoryId, u64)>,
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
    pub fn make_real(&mut self, place: Option<(MemoryId, u64)>, bytes: &mut [u8]) {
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

    pub(super) fn forget(&mut self, memory: MemoryId, range: Range<u64>) {
        for ((_, offset), pointer) in self
            .by_place
            .extract_if((memory, range.start)..(memory, range.end), |_, _| true)
        {
            self.by_pointer.remove(&(pointer, memory, offset));
        }
    }
}
