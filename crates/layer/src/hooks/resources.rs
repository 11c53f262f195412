//! Buffers, images, views, samplers and acceleration structures, which are made so that vkreel can copy them in and out,
//! and so that a replay can have their addresses and descriptors again.

use vkreel_codec::{Arena, Facts, id};
use vkreel_commands::{Mode, NoObjects, StructureInfo, describe, memory_bindings};
use vkreel_device::Describable;
use vkreel_schema::{Command, args, format_info};
use vulkanalia::prelude::v1_0::{DeviceV1_0, Handle, HasBuilder};
use vulkanalia::vk::{self, ImageUsageFlags as Usage};

use crate::call::Call;
use crate::creation::Creation;
use crate::device::Device;
use crate::effects::Resource;
use crate::mapped::{ResourceInfo, ShaderStores};
use crate::pictures;
use crate::support::{lock, write};

/// Asks the driver to be able to give an object's descriptors again, where it has that feature.
///
/// # Safety
/// The info is valid.
unsafe fn keep_descriptors(device: &Device, info: &mut impl Describable, arena: &Arena) {
    if let Some(data) = &device.patcher.descriptor_data {
        // SAFETY: The caller vouches for it.
        unsafe { data.patch(info, None, arena) };
    }
}

/// Makes an object that descriptors can name, from a patched copy of the program's info, and stores the call with the
/// facts that `describe` adds.
///
/// # Safety
/// `patch` leaves the info valid.
unsafe fn create_describable<A: Creation<Info: Describable, Handle: Handle<Repr = u64>>>(
    call: &mut Call,
    device: &Device,
    patch: impl FnOnce(&mut A::Info, &Arena),
    describe: impl FnOnce(A::Handle, &A::Info, &mut Facts),
) {
    let (mut info, arena, mut facts) = (call.create_info::<A>(), Arena::new(), Facts::default());
    patch(&mut info, &arena);
    // SAFETY: The caller vouches for the info, and the query is about the new object.
    unsafe {
        keep_descriptors(device, &mut info, &arena);
        if let Some(object) = call.create_from::<A>(&info) {
            let data = device.patcher.descriptor_data;
            facts.descriptor_data =
                data.and_then(|it| it.of::<A::Info>(&device.dispatch, device.handle, id(object).raw()));
            describe(object, &info, &mut facts);
        }
    }
    call.store_with(&facts);
}

pub fn create_buffer(call: &mut Call, device: &Device) {
    use vk::BufferCreateFlags as Flags;
    // SAFETY: The call's arguments are valid, the patch changes a copy, and the queries are about the new buffer.
    unsafe {
        let patch = |info: &mut _, arena: &_| device.patcher.buffer(info, None, arena);
        create_describable::<args::CreateBuffer>(call, device, patch, |buffer, info, facts| {
            facts.requirements = Some(device.gpu.get_buffer_memory_requirements(buffer));
            if info.flags.contains(Flags::DEVICE_ADDRESS_CAPTURE_REPLAY) {
                let info = vk::BufferDeviceAddressInfo::builder().buffer(buffer);
                let query = args::GetBufferOpaqueCaptureAddress::new(device.handle, &*info);
                facts.opaque_address = device.dispatch.call(query);
            }
            if let Some(keeper) = &device.structure_inputs {
                keeper.add_buffer(buffer, info.size);
            }
            let info = ResourceInfo {
                size: info.size,
                ..Default::default()
            };
            device.memory().create(Resource::Buffer(buffer), info);
        });
    }
}

pub fn create_image(call: &mut Call, device: &Device) {
    // SAFETY: The call's arguments are valid, the patch changes a copy, and the queries are about the new image.
    unsafe {
        let patch = |info: &mut _, arena: &_| device.patcher.image(info, arena);
        create_describable::<args::CreateImage>(call, device, patch, |image, info, facts| {
            let is_linear = info.tiling == vk::ImageTiling::LINEAR;
            // The planes of a disjoint image have requirements of their own.
            if !info.flags.contains(vk::ImageCreateFlags::DISJOINT) {
                facts.requirements = Some(device.gpu.get_image_memory_requirements(image));
            }
            if is_linear {
                facts.linear_layouts = linear_layouts(device, image, info);
            }
            let written = Usage::STORAGE | Usage::COLOR_ATTACHMENT | Usage::DEPTH_STENCIL_ATTACHMENT;
            let described = ResourceInfo {
                size: facts.requirements.map_or(0, |requirements| requirements.size),
                is_opaque: !is_linear,
                writers: ShaderStores {
                    when_rendering: info.usage.intersects(written),
                    when_dispatching: info.usage.contains(Usage::STORAGE),
                    through_addresses: false,
                },
                is_preinitialized: info.initial_layout == vk::ImageLayout::PREINITIALIZED,
            };
            device.memory().create(Resource::Image(image), described);
            write(&device.objects).images.insert(image, info.into());
        });
    }
}

/// # Safety
/// The image is linear, and was made from this info.
unsafe fn linear_layouts(
    device: &Device,
    image: vk::Image,
    info: &vk::ImageCreateInfo,
) -> Vec<(vk::ImageSubresource, vk::SubresourceLayout)> {
    let mut layouts = Vec::new();
    let places = (0..info.mip_levels).flat_map(|mip| (0..info.array_layers).map(move |layer| (mip, layer)));
    for aspect_mask in format_info(info.format).iter().flat_map(|format| format.aspects()) {
        for (mip_level, array_layer) in places.clone() {
            let subresource = vk::ImageSubresource {
                aspect_mask,
                mip_level,
                array_layer,
            };
            // A driver need not write the pitches that the image has no use for.
            let mut layout = Default::default();
            let query = args::GetImageSubresourceLayout::new(device.handle, image, &subresource, &mut layout);
            // SAFETY: The image has this subresource.
            unsafe { device.dispatch.call(query) };
            layouts.push((subresource, layout));
        }
    }
    layouts
}

pub fn create_buffer_view(call: &mut Call, device: &Device) {
    if let Some((view, info)) = call.pass_creation::<args::CreateBufferView>() {
        device.memory().create_view(view, &info);
    }
}

pub fn create_image_view(call: &mut Call, device: &Device) {
    // SAFETY: The call's arguments are valid, and the patch changes a copy.
    unsafe {
        let patch = |info: &mut vk::ImageViewCreateInfo, arena: &_| {
            if let Some(image) = device.image(info.image) {
                device.patcher.image_view(info, image.usage, arena);
            }
        };
        create_describable::<args::CreateImageView>(call, device, patch, |_, _, _| {});
    }
}

pub fn create_sampler(call: &mut Call, device: &Device) {
    // SAFETY: There is no patch.
    unsafe { create_describable::<args::CreateSampler>(call, device, |_, _| {}, |_, _, _| {}) };
}

pub fn create_structure(call: &mut Call, device: &Device) {
    let note = |structure, info: &_, _: &mut _| {
        _ = write(&device.objects)
            .structures
            .insert(structure, StructureInfo::from(info))
    };
    // SAFETY: There is no patch.
    unsafe { create_describable::<args::CreateAccelerationStructureKHR>(call, device, |_, _| {}, note) };
}

pub fn destroy_structure(call: &mut Call, device: &Device) {
    let args: args::DestroyAccelerationStructureKHR = call.args();
    write(&device.objects).structures.remove(&args.acceleration_structure);
    if let Some(keeper) = &device.structure_inputs {
        keeper.remove_structure(args.acceleration_structure);
    }
    call.pass();
}

pub fn build_on_host(call: &mut Call, device: &Device) {
    device.limitation("the program builds acceleration structures on the host, which is not captured");
    call.pass();
}

pub fn create_framebuffer(call: &mut Call, device: &Device) {
    let (mut info, arena) = (call.create_info::<args::CreateFramebuffer>(), Arena::new());
    // SAFETY: The call's arguments are valid, and the patch changes a copy.
    unsafe {
        device.patcher.framebuffer(&mut info, &arena);
        call.create_from::<args::CreateFramebuffer>(&info);
    }
    call.store();
}

pub fn destroy(call: &mut Call, device: &Device) {
    match call.command() {
        Command::DestroyBuffer => {
            let args: args::DestroyBuffer = call.args();
            device.memory().destroy(Resource::Buffer(args.buffer));
            if let Some(keeper) = &device.structure_inputs {
                keeper.remove_buffer(args.buffer);
            }
        }
        Command::DestroyBufferView => {
            let args: args::DestroyBufferView = call.args();
            device.memory().destroy_view(args.buffer_view);
        }
        _ => {
            let image = call.args::<args::DestroyImage>().image;
            let mut probes = lock(&device.probes);
            probes.release(&[image]);
            device.memory().destroy(Resource::Image(image));
            write(&device.objects).images.remove(&image);
        }
    }
    call.pass();
}

pub fn bind(call: &mut Call, device: &Device) {
    call.pass();
    let arena = Arena::new();
    let decoded = call.decode(&arena).filter(|_| call.has_succeeded());
    for binding in decoded.iter().flat_map(|call| memory_bindings(*call, &arena)) {
        let resource = match binding.resource {
            vkreel_commands::Resource::Buffer(buffer) => Resource::Buffer(buffer.handle()),
            vkreel_commands::Resource::Image(image) => Resource::Image(image.handle()),
        };
        let memory = binding.memory.handle();
        device.memory().bind(resource, memory, binding.offset);
    }
}

pub fn get_address(call: &mut Call, device: &Device) {
    // SAFETY: The call's arguments are valid.
    let buffer = unsafe { (*call.args::<args::GetBufferDeviceAddress>().info).buffer };
    call.pass();
    device.memory().give_address(buffer, call.returned());
    if let Some(keeper) = &device.structure_inputs {
        keeper.add_address(buffer, call.returned());
    }
}

/// Questions about a resource that has not been made get the answer for the one that would be.
pub fn buffer_requirements(call: &mut Call, device: &Device) {
    let (args, arena): (args::GetDeviceBufferMemoryRequirements, _) = (call.args(), Arena::new());
    // SAFETY: The call's arguments are valid, and the patch changes a copy.
    unsafe {
        let info = arena.value(*args.info);
        let create_info = arena.value(*info.create_info);
        device.patcher.buffer(create_info, None, &arena);
        keep_descriptors(device, create_info, &arena);
        info.create_info = create_info;
        call.forward_with(args::GetDeviceBufferMemoryRequirements { info, ..args });
    }
    call.store();
}

/// As [`buffer_requirements`], for an image's requirements and for the layout of its subresources.
pub fn image_requirements(call: &mut Call, device: &Device) {
    let arena = Arena::new();
    // SAFETY: The call's arguments are valid, and the patch changes a copy.
    unsafe {
        macro_rules! forward_patched {
            ($command:ident) => {{
                let args: args::$command = call.args();
                let info = arena.value(*args.info);
                let create_info = arena.value(*info.create_info);
                device.patcher.image(create_info, &arena);
                keep_descriptors(device, create_info, &arena);
                info.create_info = create_info;
                call.forward_with(args::$command { info, ..args })
            }};
        }
        match call.command() {
            Command::GetDeviceImageMemoryRequirements => forward_patched!(GetDeviceImageMemoryRequirements),
            Command::GetDeviceImageSparseMemoryRequirements => forward_patched!(GetDeviceImageSparseMemoryRequirements),
            _ => forward_patched!(GetDeviceImageSubresourceLayout),
        }
    }
    call.store();
}

/// A linear image may be read or written both through a mapping and by such a copy.
pub fn copy_on_host(call: &mut Call, device: &Device) {
    let arena = Arena::new();
    let described = call.decode(&arena).map(|call| describe(call, None, &NoObjects, &arena));
    let [source, target] = [Mode::Read, Mode::Write].map(|mode| {
        let access = described.as_ref()?.accesses.iter().find(|it| it.kind.mode() == mode)?;
        access.part.resource().map(|image| image.cast::<vk::Image>().handle())
    });
    for image in source.into_iter().chain(target) {
        device.memory().flush_image(image);
    }
    call.pass();
    if let Some(image) = target {
        device.memory().written_by_host(image);
    }
    if call.command() == Command::CopyImageToMemory && call.has_succeeded() && device.session.wants_checksums() {
        let args: args::CopyImageToMemory = call.args();
        // SAFETY: The call's arguments are valid, and it has just been made.
        unsafe { pictures::hash_host_read(device, &*args.copy_image_to_memory_info) }
    }
}
