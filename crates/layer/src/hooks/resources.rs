//! Buffers, images and their views, which are made so that vkreel can copy them in and out.

use vkreel_codec::{Arena, Facts};
use vkreel_commands::{Mode, NoObjects, describe, memory_bindings};
use vkreel_schema::{Command, args, format_info};
use vulkanalia::vk::{self, Handle, ImageUsageFlags as Usage};

use super::descriptor_buffers::{descriptor_data, keep_descriptors};
use crate::call::Call;
use crate::device::Device;
use crate::mapped::{Resource, Shape, Stores};
use crate::probes;
use crate::support::{lock, read, write};

pub fn create_buffer(call: &mut Call, device: &Device) {
    let (args, arena, mut facts): (args::CreateBuffer, _, _) = (call.args(), Arena::new(), Facts::default());
    // SAFETY: The call's arguments are valid, the patch changes a copy, and the queries are about the new buffer.
    unsafe {
        let mut info = *args.create_info;
        device.patcher.buffer(&mut info, None, &arena);
        keep_descriptors(device, &mut info, &arena);
        call.announce();
        call.forward_with(args::CreateBuffer {
            create_info: &raw const info,
            ..args
        });
        if call.has_succeeded() {
            let buffer = *args.buffer;
            let memory_requirements = facts.requirements.insert(Default::default());
            device.dispatch.call(args::GetBufferMemoryRequirements {
                device: device.handle,
                buffer,
                memory_requirements,
            });
            facts.descriptor_data = descriptor_data(device, &info, buffer.as_raw());
            if info
                .flags
                .contains(vk::BufferCreateFlags::DEVICE_ADDRESS_CAPTURE_REPLAY)
            {
                let info = vk::BufferDeviceAddressInfo {
                    buffer,
                    ..Default::default()
                };
                let query = args::GetBufferOpaqueCaptureAddress {
                    device: device.handle,
                    info: &raw const info,
                };
                facts.opaque_address = device.dispatch.call(query);
            }
            device.memory().create(
                Resource::Buffer(buffer),
                Shape {
                    size: info.size,
                    is_opaque: false,
                    writers: Stores::default(),
                    is_preinitialized: false,
                },
            );
        }
    }
    call.store_with(&facts);
}

pub fn create_image(call: &mut Call, device: &Device) {
    let (args, arena, mut facts): (args::CreateImage, _, _) = (call.args(), Arena::new(), Facts::default());
    // SAFETY: The call's arguments are valid, the patch changes a copy, and the queries are about the new image.
    unsafe {
        let mut info = *args.create_info;
        device.patcher.image(&mut info, &arena);
        keep_descriptors(device, &mut info, &arena);
        call.announce();
        call.forward_with(args::CreateImage {
            create_info: &raw const info,
            ..args
        });
        if call.has_succeeded() {
            let image = *args.image;
            let is_linear = info.tiling == vk::ImageTiling::LINEAR;
            // The planes of a disjoint image have requirements of their own.
            if !info.flags.contains(vk::ImageCreateFlags::DISJOINT) {
                let memory_requirements = facts.requirements.insert(Default::default());
                device.dispatch.call(args::GetImageMemoryRequirements {
                    device: device.handle,
                    image,
                    memory_requirements,
                });
            }
            facts.descriptor_data = descriptor_data(device, &info, image.as_raw());
            if is_linear {
                facts.linear_layouts = linear_layouts(device, image, &info);
            }
            let written = Usage::STORAGE | Usage::COLOR_ATTACHMENT | Usage::DEPTH_STENCIL_ATTACHMENT;
            let writers = Stores {
                when_rendering: info.usage.intersects(written),
                when_dispatching: info.usage.contains(Usage::STORAGE),
                ..Stores::default()
            };
            let size = facts.requirements.map_or(0, |requirements| requirements.size);
            device.memory().create(
                Resource::Image(image),
                Shape {
                    size,
                    is_opaque: !is_linear,
                    writers,
                    is_preinitialized: info.initial_layout == vk::ImageLayout::PREINITIALIZED,
                },
            );
            write(&device.objects).images.insert(image, (&info).into());
        }
    }
    call.store_with(&facts);
}

unsafe fn linear_layouts(
    device: &Device,
    image: vk::Image,
    info: &vk::ImageCreateInfo,
) -> Vec<(vk::ImageSubresource, vk::SubresourceLayout)> {
    let mut layouts = Vec::new();
    for aspect_mask in format_info(info.format)
        .map(|format| format.aspects())
        .unwrap_or_default()
    {
        for (mip_level, array_layer) in
            (0..info.mip_levels).flat_map(|mip| (0..info.array_layers).map(move |layer| (mip, layer)))
        {
            let subresource = vk::ImageSubresource {
                aspect_mask,
                mip_level,
                array_layer,
            };
            let mut layout = Default::default();
            let query = args::GetImageSubresourceLayout {
                device: device.handle,
                image,
                subresource: &raw const subresource,
                layout: &raw mut layout,
            };
            // SAFETY: The image is linear and has this subresource.
            unsafe { device.dispatch.call(query) };
            layouts.push((subresource, layout));
        }
    }
    layouts
}

pub fn create_buffer_view(call: &mut Call, device: &Device) {
    let args: args::CreateBufferView = call.args();
    call.pass();
    if call.has_succeeded() {
        // SAFETY: The call's arguments are valid.
        unsafe { device.memory().create_view(*args.view, &*args.create_info) };
    }
}

pub fn create_image_view(call: &mut Call, device: &Device) {
    let (args, arena, mut facts): (args::CreateImageView, _, _) = (call.args(), Arena::new(), Facts::default());
    // SAFETY: The call's arguments are valid, and the patch changes a copy.
    unsafe {
        let mut info = *args.create_info;
        if let Some(usage) = read(&device.objects).images.get(&info.image).map(|image| image.usage) {
            device.patcher.image_view(&mut info, usage, &arena);
        }
        keep_descriptors(device, &mut info, &arena);
        call.announce();
        call.forward_with(args::CreateImageView {
            create_info: &raw const info,
            ..args
        });
        if call.has_succeeded() {
            facts.descriptor_data = descriptor_data(device, &info, (*args.view).as_raw());
        }
    }
    call.store_with(&facts);
}

pub fn create_framebuffer(call: &mut Call, device: &Device) {
    let (args, arena): (args::CreateFramebuffer, _) = (call.args(), Arena::new());
    // SAFETY: The call's arguments are valid, and the patch changes a copy.
    unsafe {
        let mut info = *args.create_info;
        device.patcher.framebuffer(&mut info, &arena);
        call.announce();
        call.forward_with(args::CreateFramebuffer {
            create_info: &raw const info,
            ..args
        });
    }
    call.store();
}

pub fn destroy(call: &mut Call, device: &Device) {
    match call.command() {
        Command::DestroyBuffer => device
            .memory()
            .destroy(device, Resource::Buffer(call.args::<args::DestroyBuffer>().buffer)),
        Command::DestroyBufferView => device
            .memory()
            .destroy_view(call.args::<args::DestroyBufferView>().buffer_view),
        _ => {
            let image = call.args::<args::DestroyImage>().image;
            let mut probes = lock(&device.probes);
            probes.release(device, &[image]);
            device.memory().destroy(device, Resource::Image(image));
            write(&device.objects).images.remove(&image);
        }
    }
    call.pass();
}

pub fn bind(call: &mut Call, device: &Device) {
    call.pass();
    let arena = Arena::new();
    for binding in call
        .decode(&arena)
        .filter(|_| call.has_succeeded())
        .iter()
        .flat_map(|call| memory_bindings(*call, &arena))
    {
        let resource = match binding.resource {
            vkreel_commands::Resource::Buffer(buffer) => Resource::Buffer(Handle::from_raw(buffer)),
            vkreel_commands::Resource::Image(image) => Resource::Image(Handle::from_raw(image)),
        };
        device
            .memory()
            .bind(device, resource, Handle::from_raw(binding.memory), binding.offset);
    }
}

pub fn get_address(call: &mut Call, device: &Device) {
    device.check_addresses();
    // SAFETY: The call's arguments are valid.
    let buffer = unsafe { (*call.args::<args::GetBufferDeviceAddress>().info).buffer };
    call.pass();
    device.memory().give_address(buffer, call.returned());
}

/// Questions about a resource that has not been made get the answer for the one that would be.
pub fn buffer_requirements(call: &mut Call, device: &Device) {
    let (args, arena): (args::GetDeviceBufferMemoryRequirements, _) = (call.args(), Arena::new());
    // SAFETY: The call's arguments are valid, and the patch changes a copy.
    unsafe {
        let create_info = arena.value(*(*args.info).create_info);
        device.patcher.buffer(create_info, None, &arena);
        keep_descriptors(device, create_info, &arena);
        let info = arena.value(vk::DeviceBufferMemoryRequirements {
            create_info,
            ..*args.info
        });
        call.forward_with(args::GetDeviceBufferMemoryRequirements { info, ..args });
    }
    call.store();
}

unsafe fn patched_image(
    device: &Device,
    info: *const vk::ImageCreateInfo,
    arena: &Arena,
) -> *const vk::ImageCreateInfo {
    // SAFETY: The caller passes a valid info, and the patch changes a copy.
    unsafe {
        let copy = arena.value(*info);
        device.patcher.image(copy, arena);
        keep_descriptors(device, copy, arena);
        copy
    }
}

pub fn image_requirements(call: &mut Call, device: &Device) {
    let arena = Arena::new();
    // SAFETY: The call's arguments are valid.
    unsafe {
        let patched = |info: *const vk::DeviceImageMemoryRequirements| {
            arena.value(vk::DeviceImageMemoryRequirements {
                create_info: patched_image(device, (*info).create_info, &arena),
                ..*info
            })
        };
        if call.command() == Command::GetDeviceImageMemoryRequirements {
            let args: args::GetDeviceImageMemoryRequirements = call.args();
            call.forward_with(args::GetDeviceImageMemoryRequirements {
                info: patched(args.info),
                ..args
            });
        } else {
            let args: args::GetDeviceImageSparseMemoryRequirements = call.args();
            call.forward_with(args::GetDeviceImageSparseMemoryRequirements {
                info: patched(args.info),
                ..args
            });
        }
    }
    call.store();
}

pub fn image_layout(call: &mut Call, device: &Device) {
    let (args, arena): (args::GetDeviceImageSubresourceLayout, _) = (call.args(), Arena::new());
    // SAFETY: The call's arguments are valid.
    unsafe {
        let create_info = patched_image(device, (*args.info).create_info, &arena);
        let info = arena.value(vk::DeviceImageSubresourceInfo {
            create_info,
            ..*args.info
        });
        call.forward_with(args::GetDeviceImageSubresourceLayout { info, ..args });
    }
    call.store();
}

/// A linear image may be read or written both through a mapping and by such a copy.
pub fn copy_on_host(call: &mut Call, device: &Device) {
    let arena = Arena::new();
    let accesses = call
        .decode(&arena)
        .map(|call| describe(call, None, &NoObjects, &arena).accesses)
        .unwrap_or_default();
    let [source, target] = [Mode::Read, Mode::Write].map(|mode| {
        accesses
            .iter()
            .find(|access| access.kind.mode() == mode)?
            .part
            .resource()
            .map(vk::Image::from_raw)
    });
    source
        .into_iter()
        .chain(target)
        .for_each(|image| device.memory().flush_image(device, image));
    call.pass();
    target
        .into_iter()
        .for_each(|image| device.memory().written_by_host(device, image));
    if call.command() == Command::CopyImageToMemory && call.has_succeeded() && device.session.wants_checksums() {
        // SAFETY: The call's arguments are valid, and it has just been made.
        unsafe {
            probes::hash_host_read(
                device,
                &*call.args::<args::CopyImageToMemory>().copy_image_to_memory_info,
            )
        }
    }
}
