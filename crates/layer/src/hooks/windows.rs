//! Swapchains.

use vkreel_codec::records::Boundary;
use vkreel_device::patch::patched_usage;
use vkreel_schema::{Command, args};
use vulkanalia::vk;

use crate::call::Call;
use crate::device::Device;
use crate::objects::Swapchain;
use crate::options::{hud, vsync};
use crate::support::{lock, read, slice, write};
use crate::{frames, keyframes, probes};

pub fn create_swapchain(call: &mut Call, device: &Device) {
    let args: args::CreateSwapchainKHR = call.args();
    // SAFETY: The call's arguments are valid, and the surface has the new mode.
    unsafe {
        let Some(present_mode) = vsync::replacement(device, &*args.create_info) else {
            return create(call, device);
        };
        let info = vk::SwapchainCreateInfoKHR {
            present_mode,
            ..*args.create_info
        };
        call.with_args(
            args::CreateSwapchainKHR {
                create_info: &raw const info,
                ..args
            },
            |call| create(call, device),
        );
    }
}

fn create(call: &mut Call, device: &Device) {
    let args: args::CreateSwapchainKHR = call.args();
    // SAFETY: The call's arguments are valid, and the usage gains only what the surface allows.
    unsafe {
        let mut info = *args.create_info;
        let mut capabilities = vk::SurfaceCapabilitiesKHR::default();
        device
            .instance
            .dispatch
            .call(args::GetPhysicalDeviceSurfaceCapabilitiesKHR {
                physical_device: device.physical_device,
                surface: info.surface,
                surface_capabilities: &raw mut capabilities,
            });
        info.image_usage |= patched_usage(info.image_usage) & capabilities.supported_usage_flags;
        call.announce();
        call.forward_with(args::CreateSwapchainKHR {
            create_info: &raw const info,
            ..args
        });
        call.store();
        if call.has_succeeded() {
            let info = (&info).into();
            write(&device.objects).swapchains.insert(
                *args.swapchain,
                Swapchain {
                    info,
                    images: Vec::new(),
                    acquired: 0,
                },
            );
            device.session.frames.note_swapchain();
        }
    }
}

pub fn destroy_swapchain(call: &mut Call, device: &Device) {
    let mut probes = lock(&device.probes);
    let swapchain = write(&device.objects)
        .swapchains
        .remove(&call.args::<args::DestroySwapchainKHR>().swapchain);
    let mut images = swapchain.map(|swapchain| swapchain.images).unwrap_or_default();
    probes.release(device, &images);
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
    if let Some(swapchain) = objects
        .swapchains
        .get_mut(&args.swapchain)
        .filter(|_| call.result().as_raw() >= 0)
    {
        // SAFETY: The driver has written this many handles, unless the pointer is null.
        let images = unsafe { slice(args.swapchain_images, *args.swapchain_image_count) };
        if images.len() > swapchain.images.len() {
            swapchain.images = images.to_vec();
            objects
                .images
                .extend(images.iter().map(|image| (*image, swapchain.info)));
        }
    }
}

fn count_acquired(device: &Device, swapchain: vk::SwapchainKHR, change: i32) {
    if let Some(swapchain) = write(&device.objects).swapchains.get_mut(&swapchain) {
        swapchain.acquired = swapchain.acquired.saturating_add_signed(change);
    }
}

pub fn acquire(call: &mut Call, device: &Device) {
    let (swapchain, semaphore, fence, index) = if call.command() == Command::AcquireNextImageKHR {
        let args::AcquireNextImageKHR {
            swapchain,
            semaphore,
            fence,
            image_index,
            ..
        } = call.args();
        (swapchain, semaphore, fence, image_index)
    } else {
        let args::AcquireNextImage2KHR {
            acquire_info,
            image_index,
            ..
        } = call.args();
        // SAFETY: The call's arguments are valid.
        let info = unsafe { &*acquire_info };
        (info.swapchain, info.semaphore, info.fence, image_index)
    };
    call.pass();
    if matches!(call.result(), vk::Result::SUCCESS | vk::Result::SUBOPTIMAL_KHR) {
        count_acquired(device, swapchain, 1);
        // SAFETY: The driver has written it.
        let index = unsafe { *index } as usize;
        let image = read(&device.objects)
            .swapchains
            .get(&swapchain)
            .and_then(|it| it.images.get(index).copied());
        // A keyframe that another thread is taking may have missed this acquire. Like a submit, this waits for it.
        let _pass = device.session.gate.enter(Command::QueueSubmit);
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
    let turn = lock(&queue.turn);
    call.store_ahead();
    // SAFETY: The call's arguments are valid, and semaphores that a probe has waited for need no second wait.
    unsafe {
        let mut info = *args.present_info;
        let shown = slice(info.swapchains, info.swapchain_count)
            .iter()
            .zip(slice(info.image_indices, info.swapchain_count));
        let image = |(swapchain, index): (_, &u32)| {
            read(&device.objects)
                .swapchains
                .get(swapchain)?
                .images
                .get(*index as usize)
                .copied()
        };
        if ends_frame && probes::are_wanted(device) {
            let images: Vec<_> = shown.clone().filter_map(image).collect();
            if probes::read_presented(
                device,
                &queue,
                &images,
                slice(info.wait_semaphores, info.wait_semaphore_count),
            ) {
                info.wait_semaphore_count = 0;
            }
        }
        hud::draw(
            device,
            &queue,
            shown.clone().filter_map(image),
            slice(info.wait_semaphores, info.wait_semaphore_count),
        );
        shown.for_each(|(swapchain, _)| count_acquired(device, *swapchain, -1));
        call.forward_with(args::QueuePresentKHR {
            present_info: &raw const info,
            ..args
        });
    }
    call.store_outcome();
    drop(turn);
    if ends_frame {
        frames::end_frame(device.session, Boundary::Present);
    }
}
