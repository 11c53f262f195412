//! Waits for work that the program has not waited for, where its results must be final.

use std::time::{Duration, Instant};

use vkreel_codec::id;
use vkreel_codec::records::{Body, QueueDrained};
use vkreel_device::DeviceError;
use vulkanalia::prelude::v1_0::*;

use crate::device::Device;
use crate::link::Queue;
use crate::support::{GPU_TIMEOUT, try_lock};

/// Gives a checksum to the results that the program can read now, and that unfinished work can write too.
pub fn settle_checksums(device: &Device) {
    if device.session.wants_checksums() && device.memory().has_unsettled() {
        drain(device);
        device.memory().give_up_unsettled();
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
    let mut accesses = Vec::new();
    while let Some(queue) = queues.get(accesses.len()) {
        // The thread that has the queue may be waiting for something that only this one will do.
        match try_lock(&queue.access) {
            Some(access) => accesses.push(access),
            None if is_hopeless() || began.elapsed() > GPU_TIMEOUT => return false,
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
            queue: id(queue.handle),
        }));
        points.push(device.memory().progress.end_of(queue.index));
    }
    device.memory().reach(points);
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
        let timeout = GPU_TIMEOUT.as_nanos() as u64;
        let submitted = device.gpu.queue_submit(queue.handle, nothing, fence);
        let outcome = submitted.and_then(|()| device.gpu.wait_for_fences(&[fence], true, timeout));
        if outcome == Ok(vk::SuccessCode::TIMEOUT) {
            return Err(DeviceError::Timeout(GPU_TIMEOUT));
        }
        device.gpu.destroy_fence(fence, None);
        Ok(outcome.map(drop)?)
    }
}
