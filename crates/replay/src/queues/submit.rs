//! Turns the program's submits into work, and gives work to the driver once it can finish.

use vkreel_codec::ids::{FenceId, QueueId, SemaphoreId};
use vkreel_codec::{Arena, Call};
use vkreel_commands::{Batch, sparse_binds, submitted_batches};
use vkreel_format::{Body, Record};
use vkreel_schema::args;
use vkreel_state::{Tracker, id};
use vulkanalia::prelude::v1_0::*;

use super::{Action, Need, Work};
use crate::Result;
use crate::device::Device;
use crate::error::required;
use crate::handles::Decoded;

/// With more work than this held on a queue, the signal that it waits for is taken to be missing from the capture.
const MAX_HELD: usize = 4096;

fn queue_and_fence(call: Call) -> (QueueId, FenceId) {
    let first = call.try_args::<args::QueueSubmit>().map(|it| (it.queue, it.fence));
    let second = call.try_args::<args::QueueSubmit2>().map(|it| (it.queue, it.fence));
    let sparse = call.try_args::<args::QueueBindSparse>().map(|it| (it.queue, it.fence));
    let (queue, fence) = first.or(second).or(sparse).unwrap_or_default();
    (id(queue), id(fence))
}

impl Device {
    /// The program's own command buffers for a batch.
    pub fn recorded_buffers(&mut self, batch: &Batch, state: &Tracker) -> Result<Action> {
        let recorded = batch
            .command_buffers
            .iter()
            .filter(|buffer| state.recording(**buffer).is_some());
        let handles = recorded.map(|buffer| self.check_recording(*buffer).and_then(|()| self.handles.get(*buffer)));
        handles.collect::<Result<_>>().map(Action::Run)
    }

    /// `action` gives what each batch of the call does.
    pub fn submit(
        &mut self,
        call: Call,
        state: &Tracker,
        mut action: impl FnMut(&mut Self, &Batch, &Tracker) -> Result<Action>,
    ) -> Result<()> {
        self.memories.check_addresses()?;
        let (queue, fence) = queue_and_fence(call);
        let is_binary = |(id, _): &&mut (SemaphoreId, u64)| !state.semaphore(*id).is_some_and(|it| it.is_timeline);
        for mut batch in submitted_batches(call) {
            for (semaphore, value) in batch.waits.iter_mut().filter(is_binary) {
                *value = self.queues.latest(*semaphore);
            }
            for (semaphore, value) in batch.signals.iter_mut().filter(is_binary) {
                *value = self.queues.promise(*semaphore);
            }
            for buffer in &batch.command_buffers {
                self.check_silent_differences(*buffer, state)?;
            }
            let action = action(self, &batch, state)?;
            let untyped = |it: Vec<(SemaphoreId, u64)>| it.into_iter().map(|(id, value)| (id.into(), value)).collect();
            let (waits, signals) = (untyped(batch.waits), untyped(batch.signals));
            self.enqueue(queue, Work { waits, action, signals }, state)?;
        }
        if !fence.is_null() {
            let mut work = Work::of(Action::Run(Vec::new()));
            work.signals.push((fence.into(), self.queues.promise(fence)));
            self.enqueue(queue, work, state)?;
        }
        Ok(())
    }

    pub fn submit_sparse(&mut self, record: &Record, call: Call, state: &Tracker) -> Result<()> {
        let mut batches = 0..;
        self.submit(call, state, |_, _, _| {
            Ok(Action::BindSparse(record.detach(), batches.next().unwrap_or(0)))
        })
    }

    pub fn enqueue(&mut self, queue: QueueId, work: Work, state: &Tracker) -> Result<()> {
        if !self.queues.holds_work() && self.can_start(&work, state) {
            return self.start(queue, work, state);
        }
        let held = self.queues.schedule.held.entry(queue).or_default();
        held.push_back(work);
        if held.len() > MAX_HELD {
            self.start_first(queue, state)?;
        }
        self.release(state)
    }

    fn can_start(&self, work: &Work, state: &Tracker) -> bool {
        work.waits.iter().all(|(semaphore, value)| {
            self.queues.need(*semaphore, *value) != Need::NotIssued
                || state
                    .semaphore(*semaphore)
                    .is_none_or(|semaphore| semaphore.is_external)
        })
    }

    /// Starts the held work whose signals have now been issued.
    pub fn release(&mut self, state: &Tracker) -> Result<()> {
        loop {
            let mut held = self.queues.schedule.held.iter();
            let ready = held.find(|(_, works)| works.front().is_some_and(|work| self.can_start(work, state)));
            let Some((&queue, _)) = ready else { return Ok(()) };
            self.start_first(queue, state)?;
        }
    }

    /// Starts the work held on `queue`, or on every queue, though what it waits for has not come.
    pub fn force(&mut self, queue: Option<QueueId>, state: &Tracker) -> Result<()> {
        let is_meant = |held: &&QueueId| queue.is_none_or(|queue| queue == **held);
        while let Some(&held) = self.queues.schedule.held.keys().find(is_meant) {
            self.start_first(held, state)?;
            self.release(state)?;
        }
        Ok(())
    }

    pub(super) fn start_first(&mut self, queue: QueueId, state: &Tracker) -> Result<()> {
        let Some(mut held) = self.queues.schedule.held.remove(&queue) else {
            return Ok(());
        };
        let first = held.pop_front();
        if !held.is_empty() {
            self.queues.schedule.held.insert(queue, held);
        }
        first.map_or(Ok(()), |work| self.start(queue, work, state))
    }

    fn start(&mut self, queue: QueueId, work: Work, state: &Tracker) -> Result<()> {
        let real = self.queues.real(state.queue(queue));
        let end = match work.action {
            Action::Run(buffers) => {
                let point = |&(semaphore, value): &_| match self.queues.need(semaphore, value) {
                    Need::Point(point) => Some(point),
                    _ => None,
                };
                let points: Vec<_> = work.waits.iter().filter_map(point).collect();
                self.update_address_table()?;
                let decoded = self.decode_uploads(&buffers, state)?;
                let has_instance_pointers = self.structures.submit(&buffers);
                // SAFETY: The program submitted these buffers to the queue that this one stands for.
                let end = unsafe { self.queues.run(real, &points, &buffers)? };
                self.check_uploads(decoded, state)?;
                if has_instance_pointers {
                    self.follow_instance_pointers()?;
                }
                end
            }
            Action::BindSparse(record, batch) => {
                self.queues.wait_idle()?;
                self.bind_sparse(real, &record, batch, state)?;
                self.queues.end_of(real)
            }
            Action::Read(request) => {
                self.read_picture(real, request)?;
                self.queues.end_of(real)
            }
        };
        work.signals
            .into_iter()
            .for_each(|(signalled, value)| self.queues.issue(signalled, value, end));
        Ok(())
    }

    /// The device is idle before and after.
    fn bind_sparse(&mut self, real: usize, record: &Record, batch: usize, state: &Tracker) -> Result<()> {
        let (Body::ApiCall(call), arena) = (record.body(), Arena::new()) else {
            return Ok(());
        };
        let decoded = Decoded::new(call.entry, call.args, &arena)?;
        for (resource, bind) in sparse_binds(decoded.call.args()) {
            if !bind.memory().is_null() {
                let real = self.sparse_memory(resource, bind, state)?.as_raw();
                required(self.handles.entry_mut(bind.memory()))?.handle = real;
            }
        }
        self.prepare(&decoded)?;
        let args = decoded.call.args::<args::QueueBindSparse>();
        let queue = self.queues.queue(real).handle;
        // SAFETY: The binds are the program's, and with the device idle they need no semaphores.
        unsafe {
            let mut info = *required(args.list(|args| &args.bind_info).at(batch))?;
            info.next = std::ptr::null();
            (info.wait_semaphore_count, info.signal_semaphore_count) = (0, 0);
            self.gpu.queue_bind_sparse(queue, &[info], vk::Fence::null())?;
            self.gpu.queue_wait_idle(queue)?;
        }
        Ok(())
    }
}
