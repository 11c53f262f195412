//! Waits for work that the program has not waited for, where its results must be final.

use std::time::{Duration, Instant};

use vkreel_codec::records::{Body, QueueDrained};
use vkreel_device::DeviceError;
use vulkanalia::prelude::v1_0::*;

use crate::device::{Device, Queue};
use crate::mapped::Point;
use crate::support::try_lock;

/// The work may be several frames on a software driver.
const PATIENCE: Duration = Duration::from_secs(60);

/// Gives a checksum to the results that the program can read now, and that unfinished work can write too.
pub fn settle_checksums(device: &Device) {
    if device.session.wants_checksums() && device.memory().has_unsettled() {
        drain(device);
        device.memory().give_up_unsettled(device);
    }
}

/// Waits for all submitted work and takes in its results, unless it waits for the program. Returns whether it did.
/// The caller holds no lock.
pub fn drain(device: &Device) -> bool {
    let is_hopeless = || {
        let memory = device.memory();
        memory.has_stalled || memory.is_waiting_for_host()
    };
    let mut queues = device.queues();
    let began = Instant::now();
    queues.retain(|queue| !device.memory().progress.is_idle(queue.index));
    let mut turns = Vec::new();
    while let Some(queue) = queues.get(turns.len()) {
        // The thread that has the queue may be waiting for something that only this one will do.
        match try_lock(&queue.turn) {
            Some(turn) => turns.push(turn),
            None if is_hopeless() || began.elapsed() > PATIENCE => return false,
            None => std::thread::sleep(Duration::from_micros(100)),
        }
    }
    if is_hopeless() {
        return false;
    }
    let mut points = Vec::new();
    for queue in &queues {
        // SAFETY: The queue is ours for now.
        if unsafe { wait_for(device, queue) }.is_err() {
            device.memory().has_stalled = true;
            return false;
        }
        device.send(&Body::QueueDrained(QueueDrained {
            queue: queue.handle.as_raw() as u64,
        }));
        points.push(Point::Batch(device.memory().progress.last_mark(queue.index)));
    }
    device.memory().reach(device, points);
    true
}

/// Unlike an idle wait, this has a time limit.
///
/// # Safety
/// No other thread uses the queue.
unsafe fn wait_for(device: &Device, queue: &Queue) -> Result<(), DeviceError> {
    // SAFETY: The fence is ours. One that is never signalled is not destroyed, as the driver still has it.
    unsafe {
        let fence = device.gpu.create_fence(&vk::FenceCreateInfo::default(), None)?;
        let nothing: &[vk::SubmitInfo] = &[];
        let outcome = device
            .gpu
            .queue_submit(queue.handle, nothing, fence)
            .and_then(|()| device.gpu.wait_for_fences(&[fence], true, PATIENCE.as_nanos() as u64));
        if outcome == Ok(vk::SuccessCode::TIMEOUT) {
            return Err(DeviceError::Timeout(PATIENCE));
        }
        device.gpu.destroy_fence(fence, None);
        Ok(outcome.map(drop)?)
    }
}
