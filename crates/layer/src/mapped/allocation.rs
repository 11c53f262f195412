//! One host-visible allocation: its mapping, and the unfinished work that writes to it.

use std::io;

use vulkanalia::vk;

use super::guards::Guards;
use super::pages::{Backing, Pages};
use super::progress::{BatchId, Progress};
use super::ranges::{Ranges, Span};
use super::resources::{BoundResource, BoundResources};
use super::unrepeatable::Unrepeatable;
use crate::effects::Resource;
use crate::link::DeviceLink;

/// Beyond this many unfinished batches that write to one allocation, a new one is merged with the last.
const MAX_PENDING: usize = 64;

/// Bytes that the GPU writes.
#[derive(Default)]
pub struct GpuWrites {
    /// It writes all of these, and the program keeps off them until it has seen the work finish.
    pub alone: Ranges,
    /// It may write any of these, while the program uses the others.
    pub shared: Ranges,
    /// Those among both that get data in the driver's own layout.
    pub opaque: Ranges,
}

impl GpuWrites {
    /// Bytes that the GPU alone has left in the driver's own layout.
    pub fn of_driver(ranges: Ranges) -> Self {
        Self {
            alone: ranges.clone(),
            shared: Ranges::default(),
            opaque: ranges,
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.alone.add(&other.alone);
        self.shared.add(&other.shared);
        self.opaque.add(&other.opaque);
    }

    pub fn all(&self) -> Ranges {
        self.alone.iter().chain(self.shared.iter()).collect()
    }

    fn share_all(&mut self) {
        self.shared.add(&std::mem::take(&mut self.alone));
    }
}

pub struct Allocation {
    pub(super) link: DeviceLink,
    pub(super) handle: vk::DeviceMemory,
    size: u64,
    /// From the first mapping on. It is dropped before the backing, of which it may be a view.
    pub(super) pages: Option<Pages>,
    pub(super) backing: Backing,
    /// The pages that are mapped now.
    pub(super) window: Span,
    /// Around the window, which is then exactly what the program mapped.
    guards: Option<Guards>,
    pub resources: BoundResources,
    pub(super) pending: Vec<(BatchId, GpuWrites)>,
    /// The pages that the GPU has been able to write. Changes in them are found by comparing with the baseline.
    pub(super) baselined: Ranges,
    /// The bytes that the GPU may have written, and the chunks in which it has changed something.
    pub(super) gpu_written: Ranges,
    pub(super) gpu_changed: Ranges,
    /// What the GPU may have written while it was not mapped.
    pub(super) stale: Ranges,
    /// Results that the program can read, and that unfinished work keeps from having a checksum.
    pub(super) unsettled: Ranges,
    pub unrepeatable: Unrepeatable,
    /// Some pages that both sides write could not be given a shadow.
    pub(super) lacks_shadows: bool,
}

impl Allocation {
    pub fn new(link: DeviceLink, handle: vk::DeviceMemory, size: u64, backing: Backing) -> Self {
        let [baselined, gpu_written, gpu_changed, stale, unsettled] = Default::default();
        Self {
            link,
            handle,
            size,
            pages: None,
            backing,
            window: 0..0,
            guards: None,
            resources: BoundResources::default(),
            pending: Vec::new(),
            baselined,
            gpu_written,
            gpu_changed,
            stale,
            unsettled,
            unrepeatable: Unrepeatable::default(),
            lacks_shadows: false,
        }
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    pub fn is_imported(&self) -> bool {
        self.imported_addresses().is_some()
    }

    /// Where the program has the memory, if that is its own.
    pub fn imported_addresses(&self) -> Option<Span> {
        let Backing::Imported { start, .. } = self.backing else {
            return None;
        };
        Some(start as u64..start as u64 + self.size)
    }

    pub fn host_bytes(&self, offset: u64, size: u64) -> Option<&[u8]> {
        let span = offset..offset.checked_add(size).filter(|end| *end <= self.size)?;
        let pages = self.pages.as_ref()?;
        // The driver's memory may be slow to read.
        Some(match self.guards.is_some() || self.stale.overlaps(&span) {
            true => pages.drivers(&span),
            false => pages.programs(&span),
        })
    }

    pub fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Gives the program's pointer to the start of the allocation. [`Allocation::catch_up`] follows it.
    pub fn map(&mut self, span: Span) -> io::Result<*mut u8> {
        let is_imported = self.is_imported();
        let pages = match &mut self.pages {
            Some(pages) => pages,
            none => none.insert(Pages::new(&self.link, self.handle, self.size, &self.backing)?),
        };
        if self.link.session.settings.guards_mappings && !is_imported {
            self.window = span.start.min(self.size)..span.end.min(self.size);
            // SAFETY: Such a shadow has the room, and the guards are removed before it is.
            self.guards = Some(unsafe { Guards::new(self.handle, pages.program, self.window.clone()) });
        } else {
            self.window = pages.around(if is_imported { 0..self.size } else { span });
        }
        Ok(pages.program)
    }

    pub fn unmap(&mut self, progress: &Progress) {
        self.collect(progress, &Ranges::default(), &GpuWrites::default());
        self.remove_guards();
        self.window = 0..0;
    }

    pub fn remove_guards(&mut self) {
        self.guards.take().into_iter().for_each(|it| it.remove(&self.link));
    }

    pub fn add_resource(&mut self, progress: &Progress, resource: Resource, bound: BoundResource) {
        let is_alias = !bound.is_opaque && self.resources.tiled().overlaps(&bound.span);
        let taken = is_alias.then(|| Ranges::from_iter(self.resources.opaque().within(bound.span.clone())));
        self.resources.insert(resource, bound);
        if let Some(taken) = taken {
            taken.iter().for_each(|span| self.unrepeatable.add_opaque(span));
            self.take_in_leftovers(progress, taken);
        }
    }

    pub fn remove_resource(&mut self, progress: &Progress, resource: Resource) {
        let Some(bound) = self.resources.get(resource) else {
            return;
        };
        let span = bound.span.clone();
        let is_opaque = bound.is_opaque;
        let is_compared = |pages: &Pages| !pages.is_watched() || self.baselined.overlaps(&span);
        let needs_baseline = is_opaque && self.pages.as_ref().is_some_and(is_compared);
        let was_opaque = needs_baseline.then(|| self.resources.opaque().within(span.clone()).collect::<Ranges>());
        self.resources.remove(resource);
        if is_opaque && self.pages.is_none() {
            self.stale.insert(span.clone());
        }
        self.unrepeatable.abandon(span, is_opaque);
        if let Some(was_opaque) = was_opaque {
            let freed = was_opaque.minus(self.resources.opaque());
            self.take_in_leftovers(progress, freed);
        }
    }

    /// Stores the program's writes.
    pub fn flush(&mut self, progress: &Progress) {
        self.prepare(progress, None, false);
    }

    /// Stores the program's writes, before work that may read them and that writes `written`.
    pub fn prepare(&mut self, progress: &Progress, written: Option<&GpuWrites>, has_stores: bool) {
        self.guards.iter_mut().for_each(|guards| guards.check(&self.link));
        let mut fresh = written.map_or_else(Ranges::default, |written| self.keep_baseline(&written.all()));
        let mut shared = written.map_or_else(Ranges::default, |written| written.shared.clone());
        if has_stores || progress.are_stores_pending() {
            let exposed = self.resources.exposed().clone();
            fresh.add(&self.keep_baseline(&exposed));
            shared.add(&exposed);
        }
        self.collect(progress, &fresh, &GpuWrites::default());
        self.replace_leftovers(progress, &fresh);
        self.separate(progress, &shared, &GpuWrites::default());
    }

    /// A shadow does not show what a tiled image left in pages that had no baseline, so a write of the value that it
    /// does show would go unseen. Such bytes are undefined, and get that value now.
    fn replace_leftovers(&mut self, progress: &Progress, fresh: &Ranges) {
        let Some(pages) = self.pages.as_ref().filter(|_| !fresh.is_empty()) else {
            return;
        };
        let hidden = fresh.common(&self.unrepeatable.opaque).common(pages.shadowed());
        let idle = hidden.minus(&self.unfinished(progress).all());
        self.store_changes(progress, &idle, &idle, &GpuWrites::default());
    }

    /// Until the program lets work that `is_gated` start, it may still write where the work will.
    pub fn add_pending(&mut self, progress: &Progress, batch: BatchId, mut written: GpuWrites, is_gated: bool) {
        if is_gated {
            self.separate(progress, &written.alone, &GpuWrites::default());
            written.share_all();
        }
        let last_of_queue = self.pending.iter().rposition(|pending| pending.0.queue == batch.queue);
        if let Some(index) = last_of_queue.filter(|_| self.pending.len() >= MAX_PENDING) {
            // The program may come to know that the earlier batch has finished, and use its bytes again.
            self.share_pending(progress, index);
            written.add(&self.pending.remove(index).1);
        }
        self.pending.push((batch, written));
    }

    /// From now on the program may use the bytes that this unfinished batch writes.
    pub(super) fn share_pending(&mut self, progress: &Progress, index: usize) {
        self.separate(progress, &self.pending[index].1.alone.clone(), &GpuWrites::default());
        self.pending[index].1.share_all();
    }

    pub(super) fn unfinished(&mut self, progress: &Progress) -> GpuWrites {
        let mut written = GpuWrites::default();
        self.pending.iter().for_each(|pending| written.add(&pending.1));
        if progress.are_stores_pending() {
            written.shared.add(self.resources.exposed());
        }
        written
    }

    pub(super) fn in_window(&self, ranges: &Ranges) -> Ranges {
        ranges.within(self.window.clone()).collect()
    }

    /// Starts to keep a baseline for the mapped pages around these bytes, and gives those for which it is new. It may
    /// hold writes that have not been stored yet.
    pub(super) fn keep_baseline(&mut self, ranges: &Ranges) -> Ranges {
        let Some(pages) = self.pages.as_ref().filter(|_| !ranges.is_empty()) else {
            return Ranges::default();
        };
        let fresh =
            Ranges::from_iter(self.in_window(ranges).iter().map(|span| pages.around(span))).minus(&self.baselined);
        self.baselined.add(&fresh);
        if !pages.is_watched() {
            return Ranges::default();
        }
        fresh.iter().for_each(|span| pages.snapshot(span));
        fresh
    }

    /// Gives the program a shadow of the mapped pages around bytes that both sides may write, so that a change in its
    /// view is always its own. The GPU has written nothing there yet but what it writes alone.
    pub(super) fn separate(&mut self, progress: &Progress, ranges: &Ranges, finished: &GpuWrites) {
        let Some(pages) = self
            .pages
            .as_ref()
            .filter(|_| !ranges.is_empty() && !self.lacks_shadows)
        else {
            return;
        };
        let pieces = pages.to_separate(ranges, &self.window);
        if pieces.is_empty() {
            return;
        }
        let fresh = self.keep_baseline(&pieces);
        self.collect(progress, &fresh, finished);
        let mut gpus_own = self.unfinished(progress).alone;
        gpus_own.add(&finished.alone);
        gpus_own.add(self.resources.opaque());
        let Some(pages) = &mut self.pages else { return };
        if let Err(error) = pieces.iter().try_for_each(|it| pages.separate(&self.backing, it)) {
            self.lacks_shadows = true;
            self.link.limitation(format!(
                "what the program writes to memory while shaders can write there too is not captured: {error}"
            ));
        }
        gpus_own.common(&pieces).iter().for_each(|span| pages.snapshot(span));
        // The kernel has forgotten which of these pages another thread wrote just now.
        self.store_changes(progress, &pieces, &Ranges::default(), finished);
    }
}
