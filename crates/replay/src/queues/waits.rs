//! The host's side of synchronisation. Where the program saw that work was done, the replay waits for that work;
//! where it saw "not ready", the replay goes on.

use std::time::{Duration, Instant};

use vkreel_codec::ids::{AnyId, ObjectId, QueueId};
use vkreel_device::DeviceError;
use vkreel_format::ApiCall;
use vkreel_schema::{Command, args};
use vkreel_state::{Tracker, id};
use vulkanalia::vk;

use super::Need;
use crate::Result;
use crate::device::Device;
use crate::error::required;
use crate::handles::Decoded;

const POLL_INTERVAL: Duration = Duration::from_micros(200);

impl Device {
    pub fn wait(&mut self, call: &ApiCall, decoded: &Decoded, state: &Tracker) -> Result<()> {
        macro_rules! info {
            ($command:ident . $member:ident) => {
                required(decoded.call.args::<args::$command>().get(|args| &args.$member))?
            };
        }
        match call.command() {
            Command::GetEventStatus if call.result() == vk::Result::EVENT_SET => {
                self.poll(decoded, vk::Result::EVENT_SET)
            }
            _ if call.result() != vk::Result::SUCCESS => Ok(()),
            Command::GetQueryPoolResults => {
                // SAFETY: The arguments are decoded, and get room of their own for the results.
                let args = unsafe { &mut *decoded.call.as_ptr().cast::<args::GetQueryPoolResults>() };
                if args.data.is_null() {
                    return self.queues.wait_idle();
                }
                args.flags -= vk::QueryResultFlags::WAIT;
                self.poll(decoded, vk::Result::SUCCESS)
            }
            Command::GetFenceStatus => {
                self.wait_for_fences(&[decoded.args::<args::GetFenceStatus>().fence], true, state)
            }
            Command::GetFenceFdKHR => self.wait_for_fences(&[info!(GetFenceFdKHR.get_fd_info).fence], false, state),
            Command::WaitForFences => {
                let args = decoded.call.args::<args::WaitForFences>();
                self.wait_for_fences(&args.list(|args| &args.fences), args.wait_all != vk::FALSE, state)
            }
            Command::WaitSemaphores => {
                let info = info!(WaitSemaphores.wait_info);
                let semaphores = info.list(|info| &info.semaphores);
                let values = info.list(|info| &info.values);
                let awaited: Vec<_> = semaphores.iter().copied().map(id).zip(values.iter().copied()).collect();
                self.wait_for_many(&awaited, !info.flags.contains(vk::SemaphoreWaitFlags::ANY), state)
            }
            Command::GetSemaphoreCounterValue => {
                let semaphore = decoded.args::<args::GetSemaphoreCounterValue>().semaphore;
                self.wait_for(id(semaphore), *info!(GetSemaphoreCounterValue.value), state)
            }
            // Whoever imports the signal finds it given.
            Command::GetSemaphoreFdKHR => self.queues.wait_idle(),
            Command::SignalSemaphore => {
                let info = info!(SignalSemaphore.signal_info);
                self.queues.reach(id(info.semaphore), info.value);
                self.release(state)
            }
            Command::QueueWaitIdle => self.drain(id(decoded.args::<args::QueueWaitIdle>().queue), state),
            Command::DeviceWaitIdle => self.force(None, state).and_then(|()| self.queues.wait_idle()),
            _ => self.queues.wait_idle(),
        }
    }

    /// Waits for all that the program has submitted to one of its queues.
    pub fn drain(&mut self, queue: QueueId, state: &Tracker) -> Result<()> {
        self.force(Some(queue), state)?;
        self.queues
            .wait(self.queues.end_of(self.queues.real(state.queue(queue))))
    }

    fn wait_for_fences(&mut self, fences: &[vk::Fence], needs_all: bool, state: &Tracker) -> Result<()> {
        let awaited: Vec<_> = fences
            .iter()
            .map(|fence| (id(*fence), self.queues.latest(id(*fence))))
            .collect();
        self.wait_for_many(&awaited, needs_all, state)
    }

    /// The capture does not say which of several ended a wait for any, so this waits for all that can come.
    fn wait_for_many(&mut self, awaited: &[(impl AnyId, u64)], needs_all: bool, state: &Tracker) -> Result<()> {
        for (object, value) in awaited {
            if needs_all || self.queues.need(*object, *value) != Need::NotIssued {
                self.wait_for(*object, *value, state)?;
            }
        }
        Ok(())
    }

    /// The program saw this value, so any work that gives it has run, whatever that was waiting for.
    pub fn wait_for(&mut self, object: impl AnyId, value: u64, state: &Tracker) -> Result<()> {
        loop {
            match self.queues.need(object, value) {
                Need::Nothing => return Ok(()),
                Need::Point(point) => return self.queues.wait(point),
                Need::NotIssued => {}
            }
            let is_it = |signal: &(ObjectId, u64)| signal.0 == object.into() && signal.1 >= value;
            let mut held = self.queues.schedule.held.iter();
            match held.find(|(_, works)| works.iter().flat_map(|work| &work.signals).any(is_it)) {
                Some((&queue, _)) => self.start_first(queue, state)?,
                // Something outside the capture gave it.
                None => self.queues.reach(object, value),
            }
            self.release(state)?;
        }
    }

    /// Asks the driver until it answers as it did the program, or has no work left that could change its answer.
    fn poll(&mut self, decoded: &Decoded, expected: vk::Result) -> Result<()> {
        if self.queues.goes_idle(Duration::ZERO)? {
            return Ok(());
        }
        self.prepare(decoded)?;
        let start = Instant::now();
        // SAFETY: The call is the program's, and does not block.
        while unsafe { self.invoke(decoded.call)? } as i32 != expected.as_raw() {
            if self.queues.goes_idle(POLL_INTERVAL)? {
                break;
            }
            if start.elapsed() > self.queues.wait_limit {
                return Err(DeviceError::Timeout(self.queues.wait_limit).into());
            }
        }
        Ok(())
    }
}
