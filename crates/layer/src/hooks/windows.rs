//! Swapchains.

use vkreel_codec::records::Boundary;
use vkreel_codec::slice;
use vkreel_device::patch::patched_usage;
use vkreel_schema::{Command, args};
use vulkanalia::vk;

use crate::call::Call;
use crate::creation::Creation;
use crate::device::Device;
use crate::objects::Swapchain;
use crate::options::{hud, vsync};
use crate::support::{lock, read, write};
use crate::{frames, keyframes, pictures};

pub fn create_swapchain(call: &mut Call, device: &Device) {
    let mut info = call.create_info::<args::CreateSwapchainKHR>();
    // SAFETY: The call's arguments are valid, and the surface has the new mode.
    unsafe {
        let Some(present_mode) = vsync::replacement(device, &info) else {
            return create(call, device);
        };
        info.present_mode = present_mode;
        let args = call.args::<args::CreateSwapchainKHR>().with_info(&info);
        call.with_args(args, |call| create(call, device));
    }
}

fn create(call: &mut Call, device: &Device) {
    let mut info = call.create_info::<args::CreateSwapchainKHR>();
    let mut allowed = vk::SurfaceCapabilitiesKHR::default();
    let query = args::GetPhysicalDeviceSurfaceCapabilitiesKHR::new(device.physical_device, info.surface, &mut allowed);
    // SAFETY: The call's arguments are valid, and the usage gains only what the surface allows.
    let handle = unsafe {
        device.instance.dispatch.call(query);
        info.image_usage |= patched_usage(info.image_usage) & allowed.supported_usage_flags;
        call.create_from::<args::CreateSwapchainKHR>(&info)
    };
    call.store();
    if let Some(handle) = handle {
        let swapchain = Swapchain {
            info: (&info).into(),
            images: Vec::new(),
            acquired: 0,
        };
        write(&device.objects).swapchains.insert(handle, swapchain);
        let mut frames = device.session.frames.lock();
        (frames.has_had_swapchain, frames.is_presenting) = (true, true);
    }
}

pub fn destroy_swapchain(call: &mut Call, device: &Device) {
    let args: args::DestroySwapchainKHR = call.args();
    let mut probes = lock(&device.probes);
    let swapchain = write(&device.objects).swapchains.remove(&args.swapchain);
    let mut images = swapchain.map(|swapchain| swapchain.images).unwrap_or_default();
    probes.release(&images);
    let mut objects = write(&device.objects);
    // A retired swapchain may have given its handles to a newer one.
    images.retain(|image| objects.swapchains.values().all(|other| !other.images.contains(image)));
    images.iter().for_each(|image| _ = objects.images.remove(image));
    drop((objects, probes));
    lock(&device.hud).overlays.release(&images);
    call.pass();
}

pub fn get_images(call: &mut Call, device: &Device) {
    let args: args::GetSwapchainImagesKHR = call.args();
    call.pass();
    let objects = &mut *write(&device.objects);
    if call.result().as_raw() >= 0
        && let Some(swapchain) = objects.swapchains.get_mut(&args.swapchain)
    {
        // SAFETY: The driver has written this many handles, unless the pointer is null.
        let images = unsafe { slice(args.swapchain_images, *args.swapchain_image_count) };
        if images.len() > swapchain.images.len() {
            swapchain.images = images.to_vec();
            objects.images.extend(images.iter().map(|it| (*it, swapchain.info)));
        }
    }
}

fn count_acquired(device: &Device, swapchain: vk::SwapchainKHR, change: i32) {
    if let Some(swapchain) = write(&device.objects).swapchains.get_mut(&swapchain) {
        swapchain.acquired = swapchain.acquired.saturating_add_signed(change);
    }
}

fn image_of(device: &Device, swapchain: vk::SwapchainKHR, index: u32) -> Option<vk::Image> {
    let objects = read(&device.objects);
    objects.swapchains.get(&swapchain)?.images.get(index as usize).copied()
}

pub fn acquire(call: &mut Call, device: &Device) {
    let (swapchain, semaphore, fence, index) = if call.command() == Command::AcquireNextImageKHR {
        let args: args::AcquireNextImageKHR = call.args();
        (args.swapchain, args.semaphore, args.fence, args.image_index)
    } else {
        let args: args::AcquireNextImage2KHR = call.args();
        // SAFETY: The call's arguments are valid.
        let info = unsafe { &*args.acquire_info };
        (info.swapchain, info.semaphore, info.fence, args.image_index)
    };
    call.pass();
    if matches!(call.result(), vk::Result::SUCCESS | vk::Result::SUBOPTIMAL_KHR) {
        count_acquired(device, swapchain, 1);
        // SAFETY: The driver has written it.
        let image = image_of(device, swapchain, unsafe { *index });
        // A keyframe that another thread is taking may have missed this acquire. Like a submit, this waits for it.
        let _open_call = device.session.gate.enter(Command::QueueSubmit);
        if let Some(image) = image {
            hud::uncover(device, image, semaphore, fence);
            keyframes::after_acquire(device, image, semaphore, fence);
        }
    }
}

pub fn release(call: &mut Call, device: &Device) {
    // SAFETY: The call's arguments are valid.
    let info = unsafe { &*call.args::<args::ReleaseSwapchainImagesKHR>().release_info };
    count_acquired(device, info.swapchain, -(info.image_index_count as i32));
    call.pass();
}

pub fn present(call: &mut Call, device: &Device) {
    frames::before_work(device.session);
    let args: args::QueuePresentKHR = call.args();
    let Some(queue) = device.queue(args.queue) else {
        return call.pass();
    };
    // Where every submit ends a frame, the one that drew this picture has already done so.
    let ends_frame = !device.session.settings.frame_per_submit;
    let access = lock(&queue.access);
    call.store_ahead();
    // SAFETY: The call's arguments are valid, and semaphores that a probe has waited for need no second wait.
    unsafe {
        let mut info = *args.present_info;
        let indices = slice(info.image_indices, info.swapchain_count);
        let shown = slice(info.swapchains, info.swapchain_count).iter().zip(indices);
        let images = shown
            .clone()
            .filter_map(|(swapchain, index)| image_of(device, *swapchain, *index));
        let waits = |info: &vk::PresentInfoKHR| slice(info.wait_semaphores, info.wait_semaphore_count);
        if ends_frame
            && pictures::are_wanted(device)
            && pictures::read_presented(device, &queue, &Vec::from_iter(images.clone()), waits(&info))
        {
            info.wait_semaphore_count = 0;
        }
        hud::draw(device, &queue, images, waits(&info));
        shown.for_each(|(swapchain, _)| count_acquired(device, *swapchain, -1));
        call.forward_with(args::QueuePresentKHR::new(args.queue, &info));
    }
    call.store_outcome();
    drop(access);
    if ends_frame {
        frames::end_frame(device.session, Boundary::Present);
    }
}
