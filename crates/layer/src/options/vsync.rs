//! Swapchains that do not wait for the display.

use std::sync::atomic::Ordering::Relaxed;

use vkreel_codec::{chain, slice};
use vkreel_schema::args;
use vulkanalia::vk::{self, PresentModeKHR as Mode};

use crate::device::Device;

/// The mode to use in place of the program's, if vsync is not allowed and the surface has a way round it.
///
/// # Safety
/// The info is valid.
pub unsafe fn replacement(device: &Device, info: &vk::SwapchainCreateInfoKHR) -> Option<Mode> {
    let waits = matches!(info.present_mode, Mode::FIFO | Mode::FIFO_RELAXED);
    if !waits || !device.session.switches().options.forbids_vsync.load(Relaxed) {
        return None;
    }
    let mut offered = [Mode::FIFO; 16];
    let mut count = 16;
    let (gpu, modes) = (device.physical_device, offered.as_mut_ptr());
    let query = args::GetPhysicalDeviceSurfacePresentModesKHR::new(gpu, info.surface, &mut count, modes);
    // SAFETY: The surface is live, and the query writes into locals that have room.
    let listed = unsafe {
        device.instance.dispatch.call(query);
        // A program that switches between modes has listed the only ones that its swapchain may have.
        chain::find::<vk::SwapchainPresentModesCreateInfoKHR>(info.next)
            .map(|list| slice(list.present_modes, list.present_mode_count))
    };
    [Mode::IMMEDIATE, Mode::MAILBOX]
        .into_iter()
        .find(|mode| listed.unwrap_or(&offered).contains(mode))
}
