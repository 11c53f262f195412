//! The host's reads and writes, which follow moved resources and translate [pointers](super::pointers).

use std::borrow::Cow;
use std::ops::Range;

use vkreel_codec::ids::{Id, MemoryId};

use super::Memories;
use super::pointers::{POINTERS, WORD};
use crate::{ReplayError, Result};

impl Memories {
    fn host_range(&self, memory: MemoryId, offset: u64, size: u64) -> Result<Range<u64>> {
        let allocation = self.allocation(memory)?;
        let end = offset
            .checked_add(size)
            .filter(|end| *end <= allocation.size && allocation.is_host_visible());
        let end = end.ok_or_else(|| {
            ReplayError::Invalid(format!(
                "the host cannot reach {size} bytes at offset {offset} of memory {memory}"
            ))
        })?;
        if allocation.stand_in.is_some() {
            self.check_sparse_buffers(memory, offset..end)?;
        }
        Ok(offset..end)
    }

    pub fn write(&mut self, memory: MemoryId, offset: u64, data: &[u8]) -> Result<()> {
        match self.pointers.is_empty() {
            true => self.write_as_is(memory, offset, data),
            false => self.write_with_pointers(memory, offset, data),
        }
    }

    fn write_as_is(&mut self, memory: MemoryId, offset: u64, data: &[u8]) -> Result<()> {
        let range = self.host_range(memory, offset, data.len() as u64)?;
        self.home(memory)?.write(offset, data);
        let allocation = self.allocation(memory)?;
        if allocation.has_moved_any {
            let moved = allocation
                .overlapping(range)
                .filter_map(|(_, resident)| resident.moved.as_ref());
            moved.for_each(|moved| moved.write(offset, data));
        }
        Ok(())
    }

    /// What the program would find in its mapping. The caller has waited for whatever work writes these bytes.
    pub fn read(&self, memory: MemoryId, offset: u64, size: u64) -> Result<Cow<'_, [u8]>> {
        match self.pointers.is_empty() {
            true => self.read_as_is(memory, offset, size),
            false => self.read_with_pointers(memory, offset, size).map(Cow::Owned),
        }
    }

    fn read_as_is(&self, memory: MemoryId, offset: u64, size: u64) -> Result<Cow<'_, [u8]>> {
        let range = self.host_range(memory, offset, size)?;
        let allocation = self.allocation(memory)?;
        let at_home = allocation
            .home
            .as_ref()
            .and_then(|home| home.bytes(offset, size as usize));
        let mut bytes = at_home.map_or_else(|| Cow::Owned(vec![0; size as usize]), Cow::Borrowed);
        if allocation.has_moved_any {
            let written = allocation
                .overlapping(range)
                .filter(|(_, resident)| resident.is_written_by_gpu);
            written
                .filter_map(|(_, resident)| resident.moved.as_ref())
                .for_each(|moved| moved.read(offset, bytes.to_mut()));
        }
        Ok(bytes)
    }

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
                .range((recorded, Id::NULL, 0)..=(recorded, Id::new(u64::MAX), u64::MAX));
            for (_, memory, offset) in places.copied().collect::<Vec<_>>() {
                self.write_as_is(memory, offset, &real.to_le_bytes())?;
            }
        }
        Ok(is_explained)
    }

    /// The whole words around some bytes, as far as the allocation goes.
    fn words_around(&self, memory: MemoryId, offset: u64, size: u64) -> Result<Range<u64>> {
        let end = self.host_range(memory, offset, size)?.end;
        Ok(offset - offset % WORD..end.next_multiple_of(WORD).min(self.allocation(memory)?.size))
    }

    fn read_with_pointers(&self, memory: MemoryId, offset: u64, size: u64) -> Result<Vec<u8>> {
        let words = self.words_around(memory, offset, size)?;
        let mut bytes = self
            .read_as_is(memory, words.start, words.end - words.start)?
            .into_owned();
        let pointers = &self.pointers;
        let placed = pointers.by_place.range((memory, words.start)..(memory, words.end));
        let word_at = |offset: u64| (offset - words.start) as usize..(offset - words.start + WORD) as usize;
        let is_still_there = |((_, offset), pointer): &(&(MemoryId, u64), &u64)| {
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

    fn write_with_pointers(&mut self, memory: MemoryId, offset: u64, data: &[u8]) -> Result<()> {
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
