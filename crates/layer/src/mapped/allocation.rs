//! One host-visible allocation: telling the program's writes from the GPU's.

use std::io;

use vkreel_codec::records::{Body, MemoryHash};
use vulkanalia::vk::{self, Handle};
use xxhash_rust::xxh3::xxh3_64;

use super::guards::Guards;
use super::pages::{Backing, CHUNK_SIZE, Pages, Run, chunks};
use super::progress::{Mark, Progress};
use super::ranges::{Ranges, Span};
use super::residents::Residents;
use crate::device::Device;

/// Beyond this many unfinished batches that write to one allocation, a new one is merged with the last.
const MAX_PENDING: usize = 64;
/// Changes this close together are cheaper to store as one run.
const MERGED_GAP: u64 = 64;

/// What an allocation needs to know of its device.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub device: &'a Device,
    pub progress: &'a Progress,
    pub stores_through_addresses: bool,
}

/// Bytes that the GPU writes.
#[derive(Default)]
pub struct Written {
    /// It writes all of these, and the program keeps off them until it has seen the work finish.
    pub alone: Ranges,
    /// It may write any of these, while the program uses the others.
    pub shared: Ranges,
}

impl Written {
    fn add(&mut self, other: &Self) {
        self.alone.add(&other.alone);
        self.shared.add(&other.shared);
    }

    fn all(&self) -> Ranges {
        self.alone.iter().chain(self.shared.iter()).collect()
    }
}

pub struct Allocation {
    handle: vk::DeviceMemory,
    size: u64,
    /// From the first mapping on. It is dropped before the backing, of which it may be a view.
    pages: Option<Pages>,
    backing: Backing,
    /// The pages that are mapped now.
    window: Option<Span>,
    /// Around the window, which is then exactly what the program mapped.
    guards: Option<Guards>,
    pub residents: Residents,
    pending: Vec<(Mark, Written)>,
    /// The pages that the GPU has been able to write. Changes in them are found by comparing with the baseline.
    guarded: Ranges,
    /// What the GPU may have written while it was not mapped.
    stale: Ranges,
    /// Bytes that a replay need not reproduce, such as timestamps.
    pub unrepeatable: Ranges,
}

impl Allocation {
    pub fn new(handle: vk::DeviceMemory, size: u64, backing: Backing) -> Self {
        let (residents, pending, guarded, stale, unrepeatable) = Default::default();
        Self {
            handle,
            size,
            pages: None,
            backing,
            window: None,
            guards: None,
            residents,
            pending,
            guarded,
            stale,
            unrepeatable,
        }
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    pub fn is_imported(&self) -> bool {
        matches!(self.backing, Backing::Imported(_))
    }

    pub fn host_bytes(&self, offset: u64, size: u64) -> Option<&[u8]> {
        let pages = self.pages.as_ref().filter(|_| offset.checked_add(size).is_some_and(|end| end <= self.size))?;
        if self.guards.is_some() {
            return Some(pages.baseline(&(offset..offset + size)));
        }
        // SAFETY: The program's view spans the allocation. What another thread writes meanwhile is stored again later.
        Some(unsafe { std::slice::from_raw_parts(pages.program.add(offset as usize), size as usize) })
    }

    pub fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Gives the program's pointer to the start of the allocation. [`Allocation::catch_up`] follows it.
    pub fn map(&mut self, device: &Device, span: Span) -> io::Result<*mut u8> {
        let pages = match self.pages.take() {
            Some(pages) => self.pages.insert(pages),
            None => self.pages.insert(Pages::new(device, self.handle, self.size, &self.backing)?),
        };
        if device.session.settings.guards_mappings && !pages.is_shared_with_gpu() {
            let span = span.start.min(self.size)..span.end.min(self.size);
            self.window = Some(span.clone());
            // SAFETY: Such a shadow has the room, and the guards are removed before it is.
            self.guards = Some(unsafe { Guards::new(self.handle, pages.program, span) });
            return Ok(pages.program);
        }
        self.window =
            Some(pages.around(if matches!(self.backing, Backing::Imported(_)) { 0..self.size } else { span }));
        Ok(pages.program)
    }

    /// Takes in what the GPU did to the window while it was not mapped.
    pub fn catch_up(&mut self, scene: Scene) {
        let (Some(window), pending) = (self.window.clone(), self.unfinished(scene).all()) else { return };
        let stale: Ranges = self.stale.within(window.clone()).collect();
        self.stale.remove(&window);
        self.guard(&pending);
        self.guard(&stale);
        self.absorb(scene, &stale, true);
        self.hash(scene, &stale);
    }

    pub fn unmap(&mut self, scene: Scene) {
        self.collect(scene, &Ranges::default(), &Ranges::default());
        self.remove_guards(scene.device);
        self.window = None;
    }

    pub fn remove_guards(&mut self, device: &Device) {
        self.guards.take().into_iter().for_each(|guards| guards.remove(device));
    }

    /// Stores the program's writes, before work that may read them and that writes `written`.
    pub fn prepare(&mut self, scene: Scene, written: Option<&Written>, has_stores: bool) {
        self.guards.iter_mut().for_each(|guards| guards.check(scene.device));
        let mut fresh = written.map_or_else(Ranges::default, |written| self.guard(&written.all()));
        if has_stores {
            let exposed = self.residents.exposed(scene.stores_through_addresses).clone();
            fresh.add(&self.guard(&exposed));
        }
        self.collect(scene, &fresh, &Ranges::default());
    }

    pub fn add_pending(&mut self, mark: Mark, mut written: Written) {
        let last_of_queue = self.pending.iter().rposition(|pending| pending.0.queue == mark.queue);
        if let Some(index) = last_of_queue.filter(|_| self.pending.len() >= MAX_PENDING) {
            let (_, mut earlier) = self.pending.remove(index);
            // The program may come to know that the earlier batch has finished, and use its bytes again.
            earlier.shared.add(&std::mem::take(&mut earlier.alone));
            earlier.add(&written);
            written = earlier;
        }
        self.pending.push((mark, written));
    }

    /// Takes in the writes of the work that the program now knows to be finished.
    pub fn finish(&mut self, scene: Scene, have_stores_finished: bool) {
        let mut written = Written::default();
        self.pending
            .extract_if(.., |pending| scene.progress.is_finished(pending.0))
            .for_each(|done| written.add(&done.1));
        if have_stores_finished {
            written.shared.add(self.residents.exposed(scene.stores_through_addresses));
        }
        self.take_in(scene, written);
    }

    /// Takes in writes that are complete.
    pub fn take_in(&mut self, scene: Scene, written: Written) {
        let (all, window) = (written.all(), self.window.clone().unwrap_or_default());
        all.iter()
            .flat_map(|span| [span.start..span.end.min(window.start), span.start.max(window.end)..span.end])
            .for_each(|span| self.stale.insert(span));
        let Some(pages) = self.pages.as_ref().filter(|_| all.overlaps(&window)) else { return };
        let (is_watched, shared) = (pages.is_watched(), written.shared.minus(&written.alone));
        // The program's writes among the GPU's would vanish into the baseline.
        let is_mixed = pages.is_shared_with_gpu() && !shared.is_empty();
        let fresh = self.guard(&all);
        if is_mixed || !fresh.is_empty() {
            self.collect(scene, &fresh, &written.alone);
        }
        self.absorb(scene, &written.alone, true);
        if is_watched || !is_mixed {
            self.absorb(scene, &shared, false);
        }
        if is_watched && is_mixed {
            // So would those that another thread made just now.
            self.collect(scene, &shared, &Ranges::default());
        }
        self.hash(scene, &all);
    }

    /// The program has a reason to think that some work has finished, and it is not known which.
    pub fn peek(&mut self, scene: Scene) {
        self.pending.iter_mut().for_each(|(_, written)| written.shared.add(&std::mem::take(&mut written.alone)));
        self.show_unfinished(scene, 0..self.size);
    }

    /// Brings a shadow up to date with what unfinished work has written so far.
    pub fn show_unfinished(&mut self, scene: Scene, span: Span) {
        if self.pages.as_ref().is_some_and(|pages| !pages.is_shared_with_gpu()) {
            let unfinished = self.unfinished(scene).all().within(span).collect();
            self.absorb(scene, &unfinished, false);
        }
    }

    fn unfinished(&mut self, scene: Scene) -> Written {
        let mut written = Written::default();
        self.pending.iter().for_each(|pending| written.add(&pending.1));
        if scene.progress.are_stores_pending() {
            written.shared.add(self.residents.exposed(scene.stores_through_addresses));
        }
        written
    }

    fn in_window(&self, ranges: &Ranges) -> Ranges {
        ranges.within(self.window.clone().unwrap_or_default()).collect()
    }

    /// Starts to keep a baseline for the mapped pages around these bytes, and gives those for which it is new. It may
    /// hold writes that have not been stored yet.
    fn guard(&mut self, ranges: &Ranges) -> Ranges {
        let Some(pages) = self.pages.as_ref().filter(|_| !ranges.is_empty()) else { return Ranges::default() };
        let fresh =
            Ranges::from_iter(self.in_window(ranges).iter().map(|span| pages.around(span))).minus(&self.guarded);
        self.guarded.add(&fresh);
        if !pages.is_watched() {
            return Ranges::default();
        }
        fresh.iter().for_each(|span| pages.snapshot(span));
        fresh
    }

    fn absorb(&self, scene: Scene, ranges: &Ranges, is_gpus_alone: bool) {
        if let Some(pages) = &self.pages {
            self.in_window(ranges).iter().for_each(|span| pages.absorb(scene.device, span, is_gpus_alone));
        }
    }

    /// Stores what the program has written. In `unsure` the baseline cannot tell, so a written page is stored whole.
    /// Changes in `finished` are the GPU's.
    pub fn collect(&mut self, scene: Scene, unsure: &Ranges, finished: &Ranges) {
        let written = self
            .pages
            .as_ref()
            .zip(self.window.clone())
            .map(|(pages, window)| pages.take_written(scene.device, window));
        let Some(written) = written.filter(|written| !written.is_empty()) else { return };
        let unfinished = self.unfinished(scene);
        let Some(pages) = &self.pages else { return };
        let (busy, mut gpus_own, mut runs) = (unfinished.all(), Ranges::default(), Vec::new());
        if pages.is_shared_with_gpu() {
            gpus_own = unfinished.alone;
            gpus_own.add(finished);
        }
        let (opaque, guarded) = (self.residents.opaque(), &self.guarded);
        let whole = |span: Span, runs: &mut Vec<Run>| {
            pages.snapshot(span.clone());
            runs.push(Run { span, is_in_baseline: true });
        };
        let compare = |span: Span, runs: &mut Vec<Run>| {
            for chunk in chunks(span, CHUNK_SIZE).filter(|chunk| pages.has_changed(chunk)) {
                self.unrepeatable
                    .within(chunk.clone())
                    .filter(|part| pages.has_changed(part))
                    .for_each(|part| whole(part, runs));
                // Storing a byte that has not changed is harmless unless the GPU has written it or may yet.
                let (grain, gap) =
                    (if busy.overlaps(&chunk) { 1 } else { 4 }, if guarded.overlaps(&chunk) { 0 } else { MERGED_GAP });
                pages.take_changes(chunk, grain, gap, runs);
            }
        };
        for span in written.into_iter().flat_map(|span| opaque.outside(span)).flat_map(|span| gpus_own.outside(span)) {
            if !pages.is_watched() {
                compare(span, &mut runs);
                continue;
            }
            runs.extend(guarded.outside(span.clone()).map(|span| Run { span, is_in_baseline: false }));
            for span in guarded.within(span) {
                unsure.within(span.clone()).for_each(|span| whole(span, &mut runs));
                unsure.outside(span).for_each(|span| compare(span, &mut runs));
            }
        }
        pages.publish(scene.device, &runs);
    }

    fn hash(&mut self, scene: Scene, ranges: &Ranges) {
        if !scene.device.session.wants_checksums() || ranges.is_empty() {
            return;
        }
        let settled = self
            .in_window(ranges)
            .minus(&self.unfinished(scene).all())
            .minus(&self.unrepeatable)
            .minus(self.residents.opaque());
        let Some(pages) = &self.pages else { return };
        for span in settled.iter() {
            let (offset, size, hash) = (span.start, span.end - span.start, xxh3_64(pages.baseline(&span)));
            scene.device.send(&Body::MemoryHash(MemoryHash { memory: self.handle.as_raw(), offset, size, hash }));
        }
    }
}
