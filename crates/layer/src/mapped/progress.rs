//! Which submitted work the program knows to be finished.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use vulkanalia::vk;

/// Bounds each list for a program that never waits. Forgetting the oldest entry only delays knowledge.
const MAX_ENTRIES: usize = 1024;

/// A batch: the index of its queue, and its number there from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BatchId {
    pub queue: usize,
    pub serial: u64,
}

/// Something that the program can see to have been reached.
#[derive(Clone, Copy, Debug)]
pub enum SyncPoint {
    /// The end of this batch and of all before it on its queue.
    Batch(BatchId),
    Timeline(vk::Semaphore, u64),
}

#[derive(Default)]
pub struct Progress {
    queues: Vec<QueueProgress>,
    fences: FxHashMap<vk::Fence, BatchId>,
    binaries: FxHashMap<vk::Semaphore, BatchId>,
    timelines: FxHashMap<vk::Semaphore, Timeline>,
}

#[derive(Default)]
struct QueueProgress {
    submitted: u64,
    finished: u64,
    /// What unfinished batches wait for.
    waits: VecDeque<(u64, SyncPoint)>,
    /// The unfinished batches whose shaders may store.
    storing: VecDeque<u64>,
    /// The last batch that waits for the host to set an event.
    waiting_for_event: u64,
}

#[derive(Default)]
struct Timeline {
    /// The highest value known to be reached, and the highest that has been signalled or submitted.
    reached: u64,
    promised: u64,
    /// Sorted by value.
    signals: VecDeque<(u64, BatchId)>,
}

fn push<T>(list: &mut VecDeque<T>, entry: T) {
    if list.len() == MAX_ENTRIES {
        list.pop_front();
    }
    list.push_back(entry);
}

impl Progress {
    pub fn add_timeline(&mut self, semaphore: vk::Semaphore, value: u64) {
        self.timelines.insert(semaphore, Timeline::default());
        self.signal_from_host(semaphore, value);
    }

    pub fn forget_semaphore(&mut self, semaphore: vk::Semaphore) {
        self.binaries.remove(&semaphore);
        self.timelines.remove(&semaphore);
    }

    pub fn forget_fence(&mut self, fence: vk::Fence) {
        self.fences.remove(&fence);
    }

    pub fn signal_from_host(&mut self, semaphore: vk::Semaphore, value: u64) {
        if let Some(timeline) = self.timelines.get_mut(&semaphore) {
            (timeline.reached, timeline.promised) = (timeline.reached.max(value), timeline.promised.max(value));
        }
    }

    /// Semaphores come with values, which binary ones ignore.
    pub fn begin_batch(&mut self, queue: usize, waits: &[(vk::Semaphore, u64)]) -> BatchId {
        if self.queues.len() <= queue {
            self.queues.resize_with(queue + 1, QueueProgress::default);
        }
        let progress = &mut self.queues[queue];
        progress.submitted += 1;
        for &(semaphore, value) in waits {
            let is_timeline = self.timelines.contains_key(&semaphore);
            let timeline = is_timeline.then_some(SyncPoint::Timeline(semaphore, value));
            if let Some(point) = timeline.or_else(|| self.binaries.remove(&semaphore).map(SyncPoint::Batch)) {
                push(&mut progress.waits, (progress.submitted, point));
            }
        }
        self.last_batch(queue)
    }

    pub fn note_stores(&mut self, batch: BatchId) {
        push(&mut self.queues[batch.queue].storing, batch.serial);
    }

    pub fn note_wait_for_event(&mut self, batch: BatchId) {
        self.queues[batch.queue].waiting_for_event = batch.serial;
    }

    pub fn end_batch(&mut self, batch: BatchId, signals: &[(vk::Semaphore, u64)]) {
        for &(semaphore, value) in signals {
            let Some(timeline) = self.timelines.get_mut(&semaphore) else {
                self.binaries.insert(semaphore, batch);
                continue;
            };
            timeline.promised = timeline.promised.max(value);
            let place = timeline.signals.partition_point(|signal| signal.0 <= value);
            timeline.signals.insert(place, (value, batch));
            if timeline.signals.len() > MAX_ENTRIES {
                timeline.signals.pop_front();
            }
        }
    }

    pub fn attach_fence(&mut self, queue: usize, fence: vk::Fence) {
        self.fences.insert(fence, self.last_batch(queue));
    }

    pub fn fence_point(&self, fence: vk::Fence) -> Option<SyncPoint> {
        self.fences.get(&fence).copied().map(SyncPoint::Batch)
    }

    /// The end of all that has been submitted to a queue.
    pub fn end_of(&self, queue: usize) -> SyncPoint {
        SyncPoint::Batch(self.last_batch(queue))
    }

    fn last_batch(&self, queue: usize) -> BatchId {
        let serial = self.queues.get(queue).map_or(0, |progress| progress.submitted);
        BatchId { queue, serial }
    }

    /// Takes in these points and all that they imply. Returns whether shaders that may store have finished.
    pub fn reach(&mut self, mut points: Vec<SyncPoint>) -> bool {
        let mut have_stores_finished = false;
        while let Some(point) = points.pop() {
            match point {
                SyncPoint::Batch(BatchId { queue, serial }) => {
                    let Some(progress) = self.queues.get_mut(queue) else {
                        continue;
                    };
                    progress.finished = progress.finished.max(serial);
                    let done = progress.waits.partition_point(|wait| wait.0 <= serial);
                    points.extend(progress.waits.drain(..done).map(|wait| wait.1));
                    let done = progress.storing.partition_point(|storing| *storing <= serial);
                    have_stores_finished |= progress.storing.drain(..done).len() > 0;
                }
                SyncPoint::Timeline(semaphore, value) => {
                    let Some(timeline) = self.timelines.get_mut(&semaphore) else {
                        continue;
                    };
                    // Unless the host got it there, the counter passed the value with the first signal that is as high.
                    while let Some(&(signalled, batch)) = timeline.signals.front()
                        && (signalled <= value || timeline.reached < value)
                    {
                        timeline.signals.pop_front();
                        timeline.reached = timeline.reached.max(signalled);
                        points.push(SyncPoint::Batch(batch));
                    }
                    (timeline.reached, timeline.promised) = (timeline.reached.max(value), timeline.promised.max(value));
                }
            }
        }
        have_stores_finished
    }

    pub fn is_finished(&self, batch: BatchId) -> bool {
        self.queues[batch.queue].finished >= batch.serial
    }

    pub fn is_idle(&self, queue: usize) -> bool {
        self.queues.get(queue).is_none_or(|it| it.finished >= it.submitted)
    }

    /// On all queues so far.
    pub fn batch_count(&self) -> u64 {
        self.queues.iter().map(|progress| progress.submitted).sum()
    }

    pub fn are_stores_pending(&self) -> bool {
        self.queues.iter().any(|progress| !progress.storing.is_empty())
    }

    /// Whether some work cannot finish until the program does more.
    pub fn is_waiting_for_host(&self) -> bool {
        let is_unpromised = |wait: &(u64, SyncPoint)| match wait.1 {
            SyncPoint::Timeline(semaphore, value) => {
                self.timelines.get(&semaphore).is_some_and(|line| line.promised < value)
            }
            SyncPoint::Batch(_) => false,
        };
        self.queues
            .iter()
            .any(|queue| queue.waiting_for_event > queue.finished || queue.waits.iter().any(is_unpromised))
    }
}
