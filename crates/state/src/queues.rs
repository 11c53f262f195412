//! What queues do with the work that they are given.

use std::sync::Arc;

use vkreel_codec::ids::{CommandBufferId, Id, ImageId, QueueId, SemaphoreId, SwapchainId, SyncEventId};
use vkreel_codec::{Arena, CodecError, Ref, id};
use vkreel_commands::{BarrierPart, Batch, presented_images};
use vkreel_format::{Body, Header, Record, Recording};
use vulkanalia::vk;

use crate::layouts::SubresourceState;
use crate::recording::{Effect, Recorded};
use crate::scan::RecordingScanner;
use crate::synchronization::Setter;
use crate::tracker::{Blocked, Tracker};

/// With this many batches blocked on a queue, the signal that the first one waits for is taken to have been missed.
const MAX_BLOCKED_BATCHES: usize = 4096;

impl Tracker {
    pub(crate) fn submit(&mut self, queue: QueueId, batches: Vec<Batch>, fence: vk::Fence) {
        for batch in batches {
            let recordings = Vec::from_iter(batch.command_buffers.iter().filter_map(|buffer| self.spend(*buffer)));
            for effect in recordings.iter().flat_map(|recording| &recording.effects) {
                self.apply_effect(queue, effect);
            }
            if !self.blocked.contains_key(&queue) && self.can_run(&batch) {
                self.pass_semaphores(&batch);
            } else {
                self.blocked.entry(queue).or_default().push_back((batch, recordings));
            }
            self.unblock();
        }
        self.set_fence(fence, true);
    }

    /// Follows a list of commands as though `queue` had run it, for whoever executes only part of a submit.
    pub fn apply_commands(&mut self, queue: QueueId, list: &[u8]) -> Result<(), CodecError> {
        let recording = Recording {
            command_buffer: Id::NULL,
            count: 0,
            list,
        };
        let record = Record::new(&Header::default(), &Body::Recording(recording));
        for effect in RecordingScanner::run(self, record, self.record_count, &mut Arena::new())?.effects {
            self.apply_effect(queue, &effect);
        }
        Ok(())
    }

    fn spend(&mut self, command_buffer: CommandBufferId) -> Option<Arc<Recorded>> {
        let command_buffer = self.command_buffer_mut(command_buffer)?;
        let recording = command_buffer.recording.clone()?;
        command_buffer.is_spent = recording.usage.contains(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        Some(recording)
    }

    /// A binary semaphore's signal is always submitted before its wait, so it holds nothing up that is not held up.
    fn can_run(&self, batch: &Batch) -> bool {
        batch.waits.iter().all(|(id, value)| match self.semaphore(*id) {
            Some(semaphore) if semaphore.is_timeline => semaphore.is_external || semaphore.value >= *value,
            _ => !self.blocked.values().flatten().any(|(other, _)| {
                !std::ptr::eq(other, batch)
                    && other.signals.iter().any(|signal| signal.0 == *id)
                    && self.semaphore(*id).is_some_and(|semaphore| semaphore.value == 0)
            }),
        })
    }

    fn pass_semaphores(&mut self, batch: &Batch) {
        for (semaphore, _) in &batch.waits {
            if let Some(semaphore) = self.semaphore_mut(*semaphore).filter(|it| !it.is_timeline) {
                semaphore.value = 0;
            }
        }
        for (semaphore, value) in &batch.signals {
            self.signal(*semaphore, *value);
        }
    }

    pub(crate) fn signal(&mut self, semaphore: SemaphoreId, value: u64) {
        if let Some(semaphore) = self.semaphore_mut(semaphore) {
            semaphore.signal(value);
        }
    }

    pub(crate) fn set_fence(&mut self, fence: vk::Fence, is_signalled: bool) {
        if let Some(fence) = self.fence_mut(id(fence)) {
            fence.is_signalled = is_signalled;
        }
    }

    /// Runs the blocked batches whose signals have now been given.
    pub(crate) fn unblock(&mut self) {
        let is_ready = |tracker: &Self, batches: &Blocked| {
            batches.len() > MAX_BLOCKED_BATCHES || batches.front().is_some_and(|(batch, _)| tracker.can_run(batch))
        };
        while let Some((&queue, _)) = self.blocked.iter().find(|(_, batches)| is_ready(self, batches)) {
            self.run_first_blocked(queue);
        }
    }

    /// The program saw the queue go idle, so whatever it waited for has come.
    pub(crate) fn drain(&mut self, queue: QueueId) {
        while self.blocked.contains_key(&queue) {
            self.run_first_blocked(queue);
        }
        self.unblock();
    }

    fn run_first_blocked(&mut self, queue: QueueId) {
        let mut batches = self.blocked.remove(&queue).unwrap_or_default();
        let Some((batch, recordings)) = batches.pop_front() else {
            return;
        };
        // Work that was submitted later on another queue has run before this, so these layouts are the later ones.
        let effects = recordings.iter().flat_map(|recording| &recording.effects);
        for effect in effects.filter(|effect| matches!(effect, Effect::Transition(..) | Effect::HandOver(_))) {
            self.apply_effect(queue, effect);
        }
        self.pass_semaphores(&batch);
        if !batches.is_empty() {
            self.blocked.insert(queue, batches);
        }
    }

    fn apply_effect(&mut self, queue: QueueId, effect: &Effect) -> Option<()> {
        match effect {
            &Effect::Transition(image, range, mut state) => {
                if state.queue_family == vk::QUEUE_FAMILY_IGNORED {
                    state.queue_family = self.queue(queue)?.family;
                }
                self.transition(image, &range, state);
                let part = BarrierPart::Image {
                    range,
                    old_layout: state.layout,
                    new_layout: state.layout,
                };
                self.handovers.close(image.into(), &part);
            }
            Effect::HandOver(barrier) => {
                let family = self.queue(queue).filter(|_| self.is_alive(barrier.resource))?.family;
                self.handovers.follow(barrier, family);
            }
            Effect::Build(structure, build) => self.structure_mut(*structure)?.build = build.clone(),
            Effect::CopyStructure { source, destination } => {
                self.structure_mut(*destination)?.build = self.structure(*source)?.build.clone();
            }
            Effect::Draw(target) => self.last_draw = Some((*target, queue)),
            Effect::BeginDepth { texels, is_loaded } => {
                let depth = &mut self.restored_depth;
                depth.begin(texels.image, texels.mips.clone(), texels.layers(), *is_loaded);
            }
            Effect::SetEvent(event, setter) => self.set_event(*event, setter.is_some(), setter.clone()),
            Effect::WaitForHostEvent(event) => {
                if !self.event(*event)?.is_set {
                    self.awaited_events.insert(*event);
                }
            }
            Effect::SetQueries(pool, queries, status) => self.query_pool_mut(*pool)?.set(queries.clone(), *status),
            Effect::CopyQueries(pool, queries) => {
                let pool = self.objects.query_pool(*pool)?;
                self.has_copied_unsaved_query |=
                    pool.query_type != vk::QueryType::TIMESTAMP && pool.lacks_values(queries);
            }
        }
        Some(())
    }

    /// Whether executing a command buffer may copy the value of a query that a keyframe has saved.
    pub fn copies_saved_queries(&self, command_buffer: CommandBufferId) -> bool {
        let recording = self.recording(command_buffer);
        recording.iter().flat_map(|it| &it.effects).any(|effect| {
            matches!(effect, Effect::CopyQueries(pool, queries)
                if self.query_pool(*pool).is_some_and(|pool| pool.saved.among(queries.clone()).next().is_some()))
        })
    }

    /// Setting an event that is set has no effect, not even on what a wait for it has to say.
    pub(crate) fn set_event(&mut self, id: SyncEventId, is_set: bool, setter: Option<Arc<Setter>>) {
        if let Some(event) = self.event_mut(id).filter(|event| event.is_set != is_set) {
            (event.is_set, event.setter) = (is_set, setter);
        }
        if is_set {
            self.awaited_events.remove(&id);
        }
    }

    pub(crate) fn transition(&mut self, image: ImageId, range: &vk::ImageSubresourceRange, state: SubresourceState) {
        if let Some(image) = self.objects.image_mut(image) {
            let unowned = image.is_concurrent.then(|| SubresourceState::unowned(state.layout));
            image.layouts.set(range, unowned.unwrap_or(state));
            image.changed_at = self.record_count;
        }
    }

    pub(crate) fn acquire(&mut self, info: &vk::AcquireNextImageInfoKHR, index: u32) {
        self.give_back(id(info.swapchain), index);
        if let Some(swapchain) = self.swapchain_mut(id(info.swapchain)) {
            swapchain.acquired.push(index);
        }
        self.signal(id(info.semaphore), 0);
        self.set_fence(info.fence, true);
    }

    pub(crate) fn give_back(&mut self, swapchain: SwapchainId, index: u32) {
        if let Some(swapchain) = self.swapchain_mut(swapchain) {
            swapchain.acquired.retain(|acquired| *acquired != index);
        }
    }

    pub(crate) fn present(&mut self, info: Ref<vk::PresentInfoKHR>) {
        presented_images(info).for_each(|(swapchain, index)| self.give_back(swapchain, index));
        if let Some(fences) = info.find::<vk::SwapchainPresentFenceInfoKHR>() {
            for fence in fences.list(|fences| &fences.fences).iter() {
                self.set_fence(*fence, true);
            }
        }
    }
}
