//! Follows work from its submit until the program knows that it has finished.

use rustc_hash::FxHashMap;
use vulkanalia::vk;

use super::allocation::{Allocation, GpuWrites};
use super::memory::{MappedMemory, each};
use super::progress::SyncPoint;
use crate::effects::{Effects, Write};
use crate::session::Session;

/// One element of a submit. Semaphores come with values, which binary ones ignore.
#[derive(Default)]
pub struct Batch {
    pub waits: Vec<(vk::Semaphore, u64)>,
    pub effects: Effects,
    pub signals: Vec<(vk::Semaphore, u64)>,
    /// Its `VkFrameBoundaryEXT` ends a frame.
    pub has_frame_boundary: bool,
}

impl MappedMemory {
    /// Stores the program's writes, and notes what the batches will write. It precedes the driver's call.
    pub fn submit(&mut self, session: &Session, queue: usize, batches: &[Batch], fence: vk::Fence) {
        let has_stores = batches.iter().any(|batch| self.has_stores(&batch.effects));
        let targets: Vec<_> = batches.iter().map(|batch| self.targets(&batch.effects)).collect();
        let written: Vec<_> = targets.iter().map(|targets| self.resolve(targets)).collect();
        let mut by_all: FxHashMap<_, GpuWrites> = FxHashMap::default();
        for (memory, written) in written.iter().flatten().filter(|it| self.mapped.contains(it.0)) {
            by_all.entry(*memory).or_default().add(written);
        }
        // Each import has a stand-in of its own, in a replay too, so the GPU does not see through one what it wrote
        // through another.
        let is_written = |memory| by_all.contains_key(memory) || (has_stores && self.exposed.contains(memory));
        if self.overlapping.iter().flatten().any(is_written) {
            session.limitation(
                "the GPU writes to host memory that the program has imported twice, which is captured as two",
            );
        }
        each(&mut self.allocations, &self.mapped, |it| {
            it.prepare(&self.progress, by_all.get(&it.handle), has_stores)
        });
        for ((batch, targets), written) in batches.iter().zip(targets).zip(written) {
            let batch_id = self.progress.begin_batch(queue, &batch.waits);
            if self.has_stores(&batch.effects) {
                self.progress.note_stores(batch_id);
            }
            if batch.effects.waits_for_host {
                self.progress.note_wait_for_event(batch_id);
            }
            self.follow_unrepeatable(&targets);
            let is_gated = !written.is_empty() && self.progress.is_waiting_for_host();
            for (memory, written) in written {
                if let Some(allocation) = self.allocations.get_mut(&memory) {
                    allocation.add_pending(&self.progress, batch_id, written, is_gated);
                }
                self.busy.insert(memory);
            }
            self.progress.end_batch(batch_id, &batch.signals);
        }
        self.progress.attach_fence(queue, fence);
    }

    /// The driver has written an image on the calling thread.
    pub fn written_by_host(&mut self, image: vk::Image) {
        let targets = self.targets(&Effects {
            writes: vec![Write::of_image(image)],
            ..Effects::default()
        });
        self.follow_unrepeatable(&targets);
        for (memory, mut written) in self.resolve(&targets) {
            written.alone = std::mem::take(&mut written.shared);
            each(&mut self.allocations, [&memory], |it| {
                it.take_in(&self.progress, &written)
            });
        }
    }

    /// The program has seen these points reached. It follows the storing of that call.
    pub fn reach(&mut self, points: Vec<SyncPoint>) {
        let have_stores_finished = self.progress.reach(points);
        let exposed = self.exposed.difference(&self.busy).filter(|_| have_stores_finished);
        each(&mut self.allocations, self.busy.iter().chain(exposed), |it| {
            it.finish(&self.progress, have_stores_finished)
        });
        self.busy
            .retain(|memory| self.allocations.get(memory).is_some_and(Allocation::has_pending));
    }

    /// The program has seen a sign of progress that names no batch, such as an event or a query's result.
    pub fn peek(&mut self) {
        let are_stores_pending = self.progress.are_stores_pending();
        let exposed = self.exposed.difference(&self.busy).filter(|_| are_stores_pending);
        each(&mut self.allocations, self.busy.iter().chain(exposed), |it| {
            it.peek(&self.progress)
        });
    }

    /// Whether a shadow may hide from the program what unfinished work writes.
    pub fn hides_unfinished(&mut self) -> bool {
        let mut hides = false;
        let written = self.busy.iter().chain(&self.exposed);
        let written = written.filter(|memory| self.mapped.contains(memory));
        each(&mut self.allocations, written, |it| {
            hides = hides || !it.hidden(&self.progress).is_empty()
        });
        hides
    }

    /// True once, when the first shadow hides something.
    pub fn needs_refresher(&mut self) -> bool {
        let is_needed = !self.has_refresher && self.hides_unfinished();
        self.has_refresher |= is_needed;
        is_needed
    }

    pub fn show_unfinished(&mut self) {
        each(&mut self.allocations, &self.mapped, |it| {
            it.show_unfinished(&self.progress, 0..u64::MAX)
        });
    }

    pub fn has_unsettled(&self) -> bool {
        let mut mapped = self.mapped.iter().filter_map(|memory| self.allocations.get(memory));
        mapped.any(Allocation::has_unsettled)
    }

    pub fn give_up_unsettled(&mut self) {
        each(&mut self.allocations, &self.mapped, Allocation::give_up_unsettled);
    }

    pub fn is_waiting_for_host(&self) -> bool {
        self.progress.is_waiting_for_host()
    }
}
