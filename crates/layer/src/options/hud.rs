//! Draws the head-up display on images that are about to be presented, after their checksums have been read. It is
//! taken off when they are acquired again, as a frame may draw over what an image showed before.

use std::sync::atomic::Ordering::Relaxed;

use vkreel_control::hud::ENABLED;
use vulkanalia::vk::{self, Handle};

use crate::device::{Device, HeadUpDisplay};
use crate::keyframes;
use crate::link::{Queue, wait_and_signal};
use crate::support::lock;

/// `waits` are the semaphores that the present will wait for. The caller holds the queue's `access`.
pub fn draw(
    device: &Device,
    queue: &Queue,
    images: impl Iterator<Item = vk::Image>,
    waits: &[vk::Semaphore],
) -> Option<()> {
    use vk::QueueFlags as Flags;
    let session = device.session;
    let options = &device.session.switches().options;
    let overlay = Some(options.overlay.load(Relaxed)).filter(|overlay| overlay & ENABLED != 0)?;
    // A queue without either can copy only whole blocks of an image.
    queue.flags.intersects(Flags::GRAPHICS | Flags::COMPUTE).then_some(())?;
    let state = match (
        session.switches().is_capturing.load(Relaxed),
        session.settings.is_standby,
    ) {
        _ if !session.is_connected() => "not recording".to_owned(),
        (true, _) => "capturing".to_owned(),
        (false, true) => format!("standby, {} captured", options.captures.load(Relaxed)),
        (false, false) => "recording".to_owned(),
    };
    let HeadUpDisplay { text, overlays } = &mut *lock(&device.hud);
    let panel = text.draw(overlay, session.frames.current(), &state)?;
    for image in images {
        let info = device.image(image);
        let copied = vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST;
        let info = info.filter(|info| info.usage.contains(copied))?;
        let target = (image, info.format, info.extent);
        let (gpu, semaphores) = (&device.gpu, wait_and_signal(waits));
        // SAFETY: The queue is ours for now, and the image is ready to be presented once the semaphores have signalled.
        unsafe { overlays.draw(gpu, queue.lend(), semaphores, target, panel.width, &panel.is_lit) }.ok()?;
    }
    Some(())
}

/// Follows an acquire that signals `semaphore`, `fence` or both. The caller holds no lock.
pub fn uncover(device: &Device, image: vk::Image, semaphore: vk::Semaphore, fence: vk::Fence) -> Option<()> {
    let queue = lock(&device.hud).overlays.covered_on(image)?;
    let queue = device.queue(queue.handle)?;
    // No queue can hold a fence back, so then the work has to be done before the program gets it.
    let waits = if fence.is_null() { &[semaphore][..] } else { &[] };
    if !fence.is_null() {
        if device.memory().is_waiting_for_host() {
            device.limitation("the HUD stayed in a swapchain's image, as submitted work waited for the host");
            return None;
        }
        keyframes::wait_for_image(device, semaphore, fence).ok()?;
    }
    let _access = lock(&queue.access);
    let overlays = &mut lock(&device.hud).overlays;
    // SAFETY: The queue is ours for now, and so is the acquire's semaphore.
    unsafe { overlays.uncover(&device.gpu, image, wait_and_signal(waits)) }.ok()
}
