//! One host-visible allocation: its mapping, and the unfinished work that writes to it.

use std::io;

use vulkanalia::vk;

use super::guards::Guards;
use super::pages::{Backing, Pages};
use super::progress::{Mark, Progress};
use super::ranges::{Ranges, Span};
use super::residents::{Resident, Residents, Resource};
use super::unrepeatable::Unrepeatable;
use crate::device::Device;

/// Beyond this many unfinished batches that write to one allocation, a new one is merged with the last.
const MAX_PENDING: usize = 64;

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
    /// Those among both that get data in the driver's own layout.
    pub opaque: Ranges,
}

impl Written {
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
    pub(super) handle: vk::DeviceMemory,
    size: u64,
    /// From the first mapping on. It is dropped before the backing, of which it may be a view.
    pub(super) pages: Option<Pages>,
    pub(super) backing: Backing,
    /// The pages that are mapped now.
    pub(super) window: Span,
    /// Around the window, which is then exactly what the program mapped.
    guards: Option<Guards>,
    pub residents: Residents,
    pub(super) pending: Vec<(Mark, Written)>,
    /// The pages that the GPU has been able to write. Changes in them are found by comparing with the baseline.
    pub(super) guarded: Ranges,
    /// The bytes that the GPU may have written, and the chunks in which it has changed something.
    pub(super) gpu_written: Ranges,
    pub(super) gpu_changed: Ranges,
    /// What the GPU may have written while it was not mapped.
    pub(super) stale: Ranges,
    /// Results that the program can read, and that unfinished work keeps from having a checksum.
    pub(super) unsettled: Ranges,
    pub unrepeatable: Unrepeatable,
    /// Some pages that both sides write could not be given a shadow.
    pub(super) is_mixed: bool,
}

impl Allocation {
    pub fn new(handle: vk::DeviceMemory, size: u64, backing: Backing) -> Self {
        let [guarded, gpu_written, gpu_changed, stale, unsettled] = Default::default();
        Self {
            handle,
            size,
            pages: None,
            backing,
            window: 0..0,
            guards: None,
            residents: Residents::default(),
            pending: Vec::new(),
            guarded,
            gpu_written,
            gpu_changed,
            stale,
            unsettled,
            unrepeatable: Unrepeatable::default(),
            is_mixed: false,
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
        Some(if self.guards.is_some() || self.stale.overlaps(&span) {
            pages.drivers(&span)
        } else {
            pages.programs(&span)
        })
    }

    pub fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Gives the program's pointer to the start of the allocation. [`Allocation::catch_up`] follows it.
    pub fn map(&mut self, device: &Device, span: Span) -> io::Result<*mut u8> {
        let is_imported = self.is_imported();
        let pages = match self.pages.take() {
            Some(pages) => self.pages.insert(pages),
            None => self
                .pages
                .insert(Pages::new(device, self.handle, self.size, &self.backing)?),
        };
        if device.session.settings.guards_mappings && !is_imported {
            self.window = span.start.min(self.size)..span.end.min(self.size);
            // SAFETY: Such a shadow has the room, and the guards are removed before it is.
            self.guards = Some(unsafe { Guards::new(self.handle, pages.program, self.window.clone()) });
        } else {
            self.window = pages.around(if is_imported { 0..self.size } else { span });
        }
        Ok(pages.program)
    }

    pub fn unmap(&mut self, scene: Scene) {
        self.collect(scene, &Ranges::default(), &Written::default());
        self.remove_guards(scene.device);
        self.window = 0..0;
    }

    pub fn remove_guards(&mut self, device: &Device) {
        self.guards.take().into_iter().for_each(|guards| guards.remove(device));
    }

    pub fn add_resident(&mut self, scene: Scene, resource: Resource, resident: Resident) {
        let is_alias = !resident.is_opaque && self.residents.tiled().overlaps(&resident.span);
        let taken = is_alias.then(|| {
            self.residents
                .opaque()
                .within(resident.span.clone())
                .collect::<Ranges>()
        });
        self.residents.insert(resource, resident);
        if let Some(taken) = taken {
            taken.iter().for_each(|span| self.unrepeatable.add_opaque(span));
            self.take_in_leftovers(scene, taken);
        }
    }

    pub fn remove_resident(&mut self, scene: Scene, resource: Resource) {
        let Some(resident) = self.residents.get(resource) else {
            return;
        };
        let span = resident.span.clone();
        let is_opaque = resident.is_opaque;
        let is_compared = |pages: &Pages| !pages.is_watched() || self.guarded.overlaps(&span);
        let needs_baseline = is_opaque && self.pages.as_ref().is_some_and(is_compared);
        let was_opaque = needs_baseline.then(|| self.residents.opaque().within(span.clone()).collect::<Ranges>());
        self.residents.remove(resource);
        if is_opaque && self.pages.is_none() {
            self.stale.insert(span.clone());
        }
        self.unrepeatable.abandon(span, is_opaque);
        if let Some(was_opaque) = was_opaque {
            let freed = was_opaque.minus(self.residents.opaque());
            self.take_in_leftovers(scene, freed);
        }
    }

    /// Stores the program's writes, before work that may read them and that writes `written`.
    pub fn prepare(&mut self, scene: Scene, written: Option<&Written>, has_stores: bool) {
        self.guards.iter_mut().for_each(|guards| guards.check(scene.device));
        let mut fresh = written.map_or_else(Ranges::default, |written| self.guard(&written.all()));
        let mut shared = written.map_or_else(Ranges::default, |written| written.shared.clone());
        if has_stores || scene.progress.are_stores_pending() {
            let exposed = self.residents.exposed(scene.stores_through_addresses).clone();
            fresh.add(&self.guard(&exposed));
            shared.add(&exposed);
        }
        self.collect(scene, &fresh, &Written::default());
        self.replace_leftovers(scene, &fresh);
        self.separate(scene, &shared, &Written::default());
    }

    /// A shadow does not show what a tiled image left in pages that had no baseline, so a write of the value that it
    /// does show would go unseen. Such bytes are undefined, and get that value now.
    fn replace_leftovers(&mut self, scene: Scene, fresh: &Ranges) {
        let Some(pages) = self.pages.as_ref().filter(|_| !fresh.is_empty()) else {
            return;
        };
        let hidden = fresh.common(&self.unrepeatable.opaque).common(pages.shadowed());
        let idle = hidden.minus(&self.unfinished(scene).all());
        self.store_changes(scene, &idle, &idle, &Written::default());
    }

    /// Until the program lets work that `is_gated` start, it may still write where the work will.
    pub fn add_pending(&mut self, scene: Scene, mark: Mark, mut written: Written, is_gated: bool) {
        if is_gated {
            self.separate(scene, &written.alone, &Written::default());
            written.share_all();
        }
        let last_of_queue = self.pending.iter().rposition(|pending| pending.0.queue == mark.queue);
        if let Some(index) = last_of_queue.filter(|_| self.pending.len() >= MAX_PENDING) {
            // The program may come to know that the earlier batch has finished, and use its bytes again.
            self.share_pending(scene, index);
            written.add(&self.pending.remove(index).1);
        }
        self.pending.push((mark, written));
    }

    /// From now on the program may use the bytes that this unfinished batch writes.
    pub(super) fn share_pending(&mut self, scene: Scene, index: usize) {
        self.separate(scene, &self.pending[index].1.alone.clone(), &Written::default());
        self.pending[index].1.share_all();
    }

    pub(super) fn unfinished(&mut self, scene: Scene) -> Written {
        let mut written = Written::default();
        self.pending.iter().for_each(|pending| written.add(&pending.1));
        if scene.progress.are_stores_pending() {
            written
                .shared
                .add(self.residents.exposed(scene.stores_through_addresses));
        }
        written
    }

    pub(super) fn in_window(&self, ranges: &Ranges) -> Ranges {
        ranges.within(self.window.clone()).collect()
    }

    /// Starts to keep a baseline for the mapped pages around these bytes, and gives those for which it is new. It may
    /// hold writes that have not been stored yet.
    pub(super) fn guard(&mut self, ranges: &Ranges) -> Ranges {
        let Some(pages) = self.pages.as_ref().filter(|_| !ranges.is_empty()) else {
            return Ranges::default();
        };
        let fresh =
            Ranges::from_iter(self.in_window(ranges).iter().map(|span| pages.around(span))).minus(&self.guarded);
        self.guarded.add(&fresh);
        if !pages.is_watched() {
            return Ranges::default();
        }
        fresh.iter().for_each(|span| pages.snapshot(span));
        fresh
    }

    /// Gives the program a shadow of the mapped pages around bytes that both sides may write, so that a change in its
    /// view is always its own. The GPU has written nothing there yet but what it writes alone.
    pub(super) fn separate(&mut self, scene: Scene, ranges: &Ranges, finished: &Written) {
        let Some(pages) = self.pages.as_ref().filter(|_| !ranges.is_empty() && !self.is_mixed) else {
            return;
        };
        let pieces = pages.to_separate(ranges, &self.window);
        if pieces.is_empty() {
            return;
        }
        let fresh = self.guard(&pieces);
        self.collect(scene, &fresh, finished);
        let mut gpus_own = self.unfinished(scene).alone;
        gpus_own.add(&finished.alone);
        gpus_own.add(self.residents.opaque());
        let Some(pages) = &mut self.pages else { return };
        if let Err(error) = pieces
            .iter()
            .try_for_each(|piece| pages.separate(scene.device, &self.backing, piece))
        {
            self.is_mixed = true;
            scene.device.session.limitation(format!(
                "what the program writes to memory while shaders can write there too is not captured: {error}"
            ));
        }
        gpus_own.common(&pieces).iter().for_each(|span| pages.snapshot(span));
        // The kernel has forgotten which of these pages another thread wrote just now.
        self.store_changes(scene, &pieces, &Ranges::default(), finished);
    }
}
