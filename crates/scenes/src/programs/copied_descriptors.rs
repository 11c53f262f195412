//! A program that copies descriptors to a descriptor buffer.

use vulkanalia::vk::ExtDescriptorBufferExtensionDeviceCommands;

use super::support::*;

/// Transforms `input` into `middle`, and that into `output`, through one array of mutable descriptors in device memory.
/// Before each dispatch it copies two descriptors there. It never asks for the offset of its one binding.
///
/// With `--by-shader true`, a shader copies them through addresses. With `--storage true`, they lie in a storage buffer.
#[expect(deprecated, reason = "engines in use today bind this way")]
pub unsafe fn descriptor_buffer_copied(args: &Args) -> Result<()> {
    let gpu = Gpu::with(
        Needs::default()
            .device_addresses()
            .extension(vk::EXT_DESCRIPTOR_BUFFER_EXTENSION)
            .features(vk::PhysicalDeviceDescriptorBufferFeaturesEXT::builder().descriptor_buffer(true))
            .extension(vk::EXT_MUTABLE_DESCRIPTOR_TYPE_EXTENSION)
            .features(vk::PhysicalDeviceMutableDescriptorTypeFeaturesEXT::builder().mutable_descriptor_type(true)),
    )?;
    let sizes: vk::PhysicalDeviceDescriptorBufferPropertiesEXT = gpu.properties();
    let slot = sizes
        .storage_buffer_descriptor_size
        .max(sizes.sampled_image_descriptor_size) as u64;
    let lists = [vk::MutableDescriptorTypeListEXT::builder()
        .descriptor_types(&[DescriptorType::STORAGE_BUFFER, DescriptorType::SAMPLED_IMAGE])];
    let mut mutable = vk::MutableDescriptorTypeCreateInfoEXT::builder().mutable_descriptor_type_lists(&lists);
    let bindings = [Gpu::binding(0, DescriptorType::MUTABLE_EXT, 3)];
    let info = vk::DescriptorSetLayoutCreateInfo::builder()
        .flags(vk::DescriptorSetLayoutCreateFlags::DESCRIPTOR_BUFFER_EXT)
        .bindings(&bindings)
        .push_next(&mut mutable);
    let layout = gpu.own(gpu.create_descriptor_set_layout(&info, None)?);
    let flags = vk::PipelineCreateFlags::DESCRIPTOR_BUFFER_EXT;
    let pipeline = gpu.compute_with("transform", shader!("programs/transform_array.comp"), layout, |info| {
        info.flags = flags
    })?;
    let copier = args
        .value("by-shader", false)?
        .then(|| gpu.compute("copy", shader!("programs/scaled_words.comp"), &[]));
    let copier = copier.transpose()?;
    let mut usage =
        BufferUsage::RESOURCE_DESCRIPTOR_BUFFER_EXT | BufferUsage::SHADER_DEVICE_ADDRESS | BufferUsage::TRANSFER_DST;
    usage.set(BufferUsage::STORAGE_BUFFER, args.value("storage", false)?);
    let descriptors = gpu.buffer(
        "descriptors",
        gpu.get_descriptor_set_layout_size_ext(layout),
        usage,
        Memory::Device,
    )?;
    let bound = vk::DescriptorBufferBindingInfoEXT::builder()
        .address(gpu.address(&descriptors))
        .usage(usage);
    let staging = gpu.buffer(
        "staging",
        3 * slot,
        BufferUsage::TRANSFER_SRC | BufferUsage::SHADER_DEVICE_ADDRESS,
        Memory::Host,
    )?;
    let mut buffers = Vec::new();
    for (index, name) in (0..).zip(["input", "middle", "output"]) {
        let buffer = gpu.buffer(
            name,
            BYTES,
            BufferUsage::STORAGE_BUFFER | BufferUsage::SHADER_DEVICE_ADDRESS,
            Memory::Host,
        )?;
        let storage_buffer = &*vk::DescriptorAddressInfoEXT::builder()
            .address(gpu.address(&buffer))
            .range(BYTES);
        let info = vk::DescriptorGetInfoEXT::builder().type_(DescriptorType::STORAGE_BUFFER);
        let mut descriptor = vec![0; sizes.storage_buffer_descriptor_size];
        gpu.get_descriptor_ext(&info.data(vk::DescriptorDataEXT { storage_buffer }), &mut descriptor);
        gpu.write(&staging, (index * slot) as usize, &descriptor)?;
        buffers.push(buffer);
    }
    for frame in args.frames()? {
        gpu.write(&buffers[0], 0, &pattern_words(frame))?;
        gpu.frame(|commands| {
            commands.bind(&pipeline, &[]);
            gpu.cmd_bind_descriptor_buffers_ext(commands.handle, &[bound]);
            gpu.cmd_set_descriptor_buffer_offsets_ext(
                commands.handle,
                pipeline.bind_point,
                pipeline.layout,
                0,
                &[0],
                &[0],
            );
            for first in 0..2 {
                let region = vk::BufferCopy {
                    src_offset: first * slot,
                    dst_offset: slot,
                    size: 2 * slot,
                };
                if let Some(copier) = &copier {
                    let ends = [
                        gpu.address(&staging) + region.src_offset,
                        gpu.address(&descriptors) + slot,
                        0,
                    ];
                    commands.push_at(copier, 0, &ends);
                    commands.bind(copier, &[]);
                    commands.dispatch([region.size as u32 / 4, 1, 1]);
                    commands.bind(&pipeline, &[]);
                } else {
                    gpu.cmd_copy_buffer(commands.handle, staging.handle, descriptors.handle, &[region]);
                }
                commands.barrier();
                commands.dispatch([WORDS / 64, 1, 1]);
                commands.barrier();
            }
        })?;
        check_all("output", &gpu.read(&buffers[2])?, |index| {
            transformed(transformed(pattern(frame, index)))
        })?;
    }
    Ok(())
}
