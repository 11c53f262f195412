//! The submits whose end a program never saw, among which is the one that lost its device.

use std::collections::{BTreeMap, VecDeque};

use vkreel_codec::ids::{CommandBufferId, FenceId, Id, QueueId, SemaphoreId};
use vkreel_codec::{Arena, Call, CodecError, match_call};
use vkreel_commands::submitted_batches;
use vkreel_format::{Body, Record, is_submit};
use vkreel_schema::Command;
use vulkanalia::vk;

use crate::synchronization::reached_values;
use crate::{Tracker, id};

/// A program that never waits for a queue would otherwise have all its submits listed.
const MAX_PER_QUEUE: usize = 64;

/// A submit that the program has not seen finish.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnfinishedSubmit {
    pub frame: u64,
    /// Its place among the frame's submits, from 0.
    pub index: u32,
    pub queue: QueueId,
    /// With their names at the time.
    pub command_buffers: Vec<(CommandBufferId, Option<String>)>,
    fence: FenceId,
    signals: Vec<(SemaphoreId, u64)>,
}

/// Follows the same records as a [`Tracker`].
#[derive(Default)]
pub struct UnfinishedSubmits {
    by_queue: BTreeMap<QueueId, VecDeque<UnfinishedSubmit>>,
    frame: u64,
    submits_in_frame: u32,
    is_lost: bool,
}

impl UnfinishedSubmits {
    /// `state` gives the names of command buffers, and the queues of devices.
    pub fn apply(&mut self, state: &Tracker, record: &Record) -> Result<(), CodecError> {
        let is_loss = |returned: u64| returned as i32 == vk::Result::ERROR_DEVICE_LOST.as_raw();
        match record.body() {
            // A lost device may say that anything has ended.
            _ if self.is_lost => {}
            Body::KeyframeBegin(begin) => self.frame = begin.frame,
            Body::FrameEnd(end) => (self.frame, self.submits_in_frame) = (end.frame.saturating_add(1), 0),
            Body::Outcome(outcome) => self.is_lost = is_loss(outcome.returned),
            Body::ApiCall(call) if call.result() == vk::Result::ERROR_DEVICE_LOST => self.is_lost = true,
            Body::ApiCall(call) if record.is_in_keyframe() || call.is_unfinished => {}
            Body::ApiCall(call) if is_submit(call.command()) => self.submit(state, call.decode(&Arena::new())?),
            Body::ApiCall(call) if call.result() == vk::Result::SUCCESS && may_see_an_end(call.command()) => {
                self.observe(state, call.decode(&Arena::new())?);
            }
            _ => {}
        }
        Ok(())
    }

    /// In the order in which they were made.
    pub fn into_list(self) -> Vec<UnfinishedSubmit> {
        let mut submits: Vec<_> = self.by_queue.into_values().flatten().collect();
        submits.sort_by_key(|submit| (submit.frame, submit.index));
        submits
    }

    fn submit(&mut self, state: &Tracker, call: Call) {
        let (queue, fence) = match_call! { call;
            QueueSubmit | QueueSubmit2 (args) => (args.queue, args.fence),
            _ => return,
        };
        let batches = submitted_batches(call);
        let submits = self.by_queue.entry(id(queue)).or_default();
        // Seeing a fence tells nothing of a submit that used it before its reset.
        for earlier in submits.iter_mut().filter(|earlier| earlier.fence == id(fence)) {
            earlier.fence = Id::NULL;
        }
        let command_buffers = batches.iter().flat_map(|batch| &batch.command_buffers);
        let named = |buffer: &CommandBufferId| (*buffer, state.object(*buffer).and_then(|object| object.name.clone()));
        submits.push_back(UnfinishedSubmit {
            frame: self.frame,
            index: self.submits_in_frame,
            queue: id(queue),
            command_buffers: command_buffers.map(named).collect(),
            fence: id(fence),
            signals: batches.last().map(|batch| batch.signals.clone()).unwrap_or_default(),
        });
        submits.drain(..submits.len().saturating_sub(MAX_PER_QUEUE));
        self.submits_in_frame = self.submits_in_frame.saturating_add(1);
    }

    fn observe(&mut self, state: &Tracker, call: Call) -> Option<()> {
        match_call! { call;
            QueueWaitIdle(args) => _ = self.by_queue.remove(&id(args.queue)),
            DeviceWaitIdle(args) => {
                let queues = &state.device(id(args.device))?.queues;
                self.by_queue.retain(|queue, _| !queues.contains(queue));
            },
            GetFenceStatus(args) => self.see_fence(args.fence),
            WaitForFences(args) => if args.wait_all != 0 || args.fence_count == 1 {
                args.list(|args| &args.fences).iter().for_each(|fence| self.see_fence(*fence));
            },
            GetSemaphoreCounterValue(args) => self.see_value(args.semaphore, *args.get(|args| &args.value)?),
            WaitSemaphores(args) => reached_values(args)?.for_each(|(semaphore, value)| self.see_value(semaphore, value)),
            _ => {},
        }
        Some(())
    }

    fn see_fence(&mut self, fence: vk::Fence) {
        self.finish(|submit| submit.fence == id(fence));
    }

    fn see_value(&mut self, semaphore: vk::Semaphore, value: u64) {
        let is_reached = |signal: &(SemaphoreId, u64)| signal.0 == id(semaphore) && signal.1 <= value;
        self.finish(|submit| submit.signals.iter().any(is_reached));
    }

    /// A signal also tells that all earlier work on its queue has ended.
    fn finish(&mut self, has_ended: impl Fn(&UnfinishedSubmit) -> bool) {
        for submits in self.by_queue.values_mut() {
            submits.drain(..submits.iter().rposition(&has_ended).map_or(0, |last| last + 1));
        }
    }
}

fn may_see_an_end(command: Command) -> bool {
    use Command::*;
    matches!(
        command,
        QueueWaitIdle | DeviceWaitIdle | GetFenceStatus | WaitForFences | GetSemaphoreCounterValue | WaitSemaphores
    )
}
