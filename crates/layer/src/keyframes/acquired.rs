//! A keyframe cannot read the swapchain images that a window holds. Each is read when the program next acquires it,
//! as a frame may draw over what it showed before.

use std::sync::atomic::Ordering::SeqCst;

use vkreel_device::{Commands, DeviceError};
use vkreel_journal::{Answer, Question};
use vulkanalia::prelude::v1_0::*;

use super::contents;
use crate::device::Device;
use crate::link::wait_and_signal;
use crate::support::{GPU_TIMEOUT, lock};

/// Follows the storing of an acquire that signals `semaphore`, `fence` or both. The caller holds no lock.
pub fn after_acquire(device: &Device, image: vk::Image, semaphore: vk::Semaphore, fence: vk::Fence) {
    if !device.session.switches().awaits_acquires.load(SeqCst) {
        return;
    }
    let answer = device.session.ask(&Question::ImageAcquired { image: image.as_raw() });
    let Some(Answer::ReadContents(pieces)) = answer else {
        return;
    };
    // Reading would wait behind work that only the program can release.
    if !device.memory().is_waiting_for_host() && wait_for_image(device, semaphore, fence).is_ok() {
        contents::send(device, &pieces);
    }
}

/// Leaves both signalled for the program.
pub fn wait_for_image(device: &Device, semaphore: vk::Semaphore, fence: vk::Fence) -> Result<(), DeviceError> {
    if !fence.is_null() {
        let timeout = GPU_TIMEOUT.as_nanos() as u64;
        // SAFETY: The fence is the acquire's, which has not returned to the program.
        return match unsafe { device.gpu.wait_for_fences(&[fence], true, timeout)? } {
            vk::SuccessCode::TIMEOUT => Err(DeviceError::Timeout(GPU_TIMEOUT)),
            _ => Ok(()),
        };
    }
    let Some(queue) = device.working_queues().into_iter().next() else {
        return Ok(());
    };
    let _access = lock(&queue.access);
    let mut commands = Commands::new(&device.gpu, queue.family)?;
    // SAFETY: The queue and the acquire's semaphore are ours for now, and nothing is recorded.
    unsafe { commands.submit(queue.handle, wait_and_signal(&[semaphore]), |_| {})? };
    commands.wait(GPU_TIMEOUT)
}
