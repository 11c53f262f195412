//! Programs that keep their descriptors in heaps.

use std::ptr::null;

use vulkanalia::vk::ExtDescriptorHeapExtensionDeviceCommands;

use super::support::*;

/// Where the pushed data has an index or an address, after a rectangle.
const PUSHED_PLACE: u32 = 40;
const SLOTS: u64 = 4;
const STORAGE: BufferUsage = BufferUsage::STORAGE_BUFFER.union(BufferUsage::SHADER_DEVICE_ADDRESS);
const INDEXING_SHADER: Shader = Shader {
    path: "indexed_heap.comp",
    spirv: include_bytes!("../../assembly/indexed_heap.comp.spv"),
};

/// A heap with a few slots, and after them the driver's own range.
struct Heap {
    buffer: Buffer,
    info: vk::BindHeapInfoEXT,
}

impl Heap {
    fn new(gpu: &Gpu, name: &str, [slot, alignment, reserved]: [u64; 3], kind: Memory) -> Result<Self> {
        let usage = BufferUsage::DESCRIPTOR_HEAP_EXT | BufferUsage::SHADER_DEVICE_ADDRESS | BufferUsage::TRANSFER_DST;
        let used = (SLOTS * slot).next_multiple_of(alignment);
        let buffer = gpu.buffer(name, used + reserved, usage, kind)?;
        let info = vk::BindHeapInfoEXT {
            heap_range: vk::DeviceAddressRangeEXT {
                address: gpu.address(&buffer),
                size: buffer.size,
            },
            reserved_range_offset: used,
            reserved_range_size: reserved,
            ..Default::default()
        };
        Ok(Self { buffer, info })
    }
}

/// The bytes of one slot, in mapped memory.
unsafe fn slot_of(buffer: &Buffer, index: u64, size: u64) -> vk::HostAddressRangeEXT {
    vk::HostAddressRangeEXT {
        address: buffer.mapped.add((index * size) as usize).cast(),
        size: size as usize,
    }
}

fn mapping(
    binding: u32,
    source: vk::DescriptorMappingSourceEXT,
    source_data: vk::DescriptorMappingSourceDataEXT,
) -> vk::DescriptorSetAndBindingMappingEXT {
    vk::DescriptorSetAndBindingMappingEXT {
        first_binding: binding,
        binding_count: 1,
        resource_mask: vk::SpirvResourceTypeFlagsEXT::ALL,
        source,
        source_data,
        ..Default::default()
    }
}

unsafe fn push_data<T: bytemuck::Pod>(commands: Commands<'_>, offset: u32, value: &T) {
    let data = vk::HostAddressRangeConstEXT {
        address: std::ptr::from_ref(value).cast(),
        size: size_of::<T>(),
    };
    (commands.gpu).cmd_push_data_ext(
        commands.handle,
        &vk::PushDataInfoEXT {
            offset,
            data,
            ..Default::default()
        },
    );
}

fn heap_needs() -> Needs {
    Needs::default()
        .device_addresses()
        .extension(vk::KHR_MAINTENANCE5_EXTENSION)
        .features(vk::PhysicalDeviceMaintenance5Features::builder().maintenance5(true))
        .extension(vk::EXT_DESCRIPTOR_HEAP_EXTENSION)
        .features(vk::PhysicalDeviceDescriptorHeapFeaturesEXT::builder().descriptor_heap(true))
}

/// A new storage buffer, whose descriptor goes to this place.
unsafe fn described_buffer(gpu: &Gpu, name: &str, place: vk::HostAddressRangeEXT) -> Result<Buffer> {
    let buffer = gpu.buffer(name, BYTES, STORAGE, Memory::Host)?;
    let address_range = &vk::DeviceAddressRangeEXT {
        address: gpu.address(&buffer),
        size: BYTES,
    };
    let info = vk::ResourceDescriptorInfoEXT::builder().type_(DescriptorType::STORAGE_BUFFER);
    gpu.write_resource_descriptors_ext(&[info.data(vk::ResourceDescriptorDataEXT { address_range })], &[place])?;
    Ok(buffer)
}

/// Transforms a buffer with a shader that indexes the heap itself.
pub unsafe fn descriptor_heap_indexed(args: &Args) -> Result<()> {
    let untyped = vk::PhysicalDeviceShaderUntypedPointersFeaturesKHR::builder().shader_untyped_pointers(true);
    let gpu = Gpu::with(
        heap_needs()
            .extension(vk::KHR_SHADER_UNTYPED_POINTERS_EXTENSION)
            .features(untyped),
    )?;
    let limits: vk::PhysicalDeviceDescriptorHeapPropertiesEXT = gpu.properties();
    let slot = limits.buffer_descriptor_size;
    let heap = Heap::new(
        &gpu,
        "resources",
        [
            slot,
            limits.resource_heap_alignment,
            limits.min_resource_heap_reserved_range,
        ],
        Memory::Host,
    )?;
    let input = described_buffer(&gpu, "input", slot_of(&heap.buffer, 0, slot))?;
    let output = described_buffer(&gpu, "output", slot_of(&heap.buffer, 3, slot))?;
    let flags = *vk::PipelineCreateFlags2CreateInfo::builder().flags(vk::PipelineCreateFlags2::DESCRIPTOR_HEAP_EXT);
    let pipeline = gpu.compute_with("transform", INDEXING_SHADER, gpu.set_layout(&[])?, |info| {
        (info.next, info.layout) = ((&raw const flags).cast(), vk::PipelineLayout::null());
    })?;
    for frame in args.frames()? {
        gpu.write(&input, 0, &pattern_words(frame))?;
        gpu.frame(|commands| {
            gpu.cmd_bind_resource_heap_ext(commands.handle, &heap.info);
            commands.bind(&pipeline, &[]);
            commands.dispatch([WORDS / 64, 1, 1]);
        })?;
        check_all("output", &gpu.read(&output)?, |index| {
            transformed(pattern(frame, index))
        })?;
    }
    Ok(())
}

/// A dispatch transforms a buffer whose address is pushed into one whose descriptor is in slot 3. Two draws then push
/// the index of their texture: slot 1 is green, and slot 2 is red in even frames and blue in odd ones.
///
/// With `--staged true` the resource heap is in device memory, and each frame copies the descriptors there.
pub unsafe fn descriptor_heap(args: &Args) -> Result<()> {
    use vk::DescriptorMappingSourceEXT as Source;
    let gpu = Gpu::with(heap_needs())?;
    let canvas = Canvas::new(&gpu)?;
    let limits: vk::PhysicalDeviceDescriptorHeapPropertiesEXT = gpu.properties();
    let slot = limits.image_descriptor_size.max(limits.buffer_descriptor_size);
    let sampler_slot = limits.sampler_descriptor_size;
    let is_staged = args.value("staged", false)?;
    let kind = if is_staged { Memory::Device } else { Memory::Host };
    let resources = Heap::new(
        &gpu,
        "resources",
        [
            slot,
            limits.resource_heap_alignment,
            limits.min_resource_heap_reserved_range,
        ],
        kind,
    )?;
    let samplers = Heap::new(
        &gpu,
        "samplers",
        [
            sampler_slot,
            limits.sampler_heap_alignment,
            limits.min_sampler_heap_reserved_range,
        ],
        Memory::Host,
    )?;
    let staging = gpu.buffer("staging", SLOTS * slot, BufferUsage::TRANSFER_SRC, Memory::Host)?;
    let written = if is_staged { &staging } else { &resources.buffer };

    let mut flags = *vk::PipelineCreateFlags2CreateInfo::builder().flags(vk::PipelineCreateFlags2::DESCRIPTOR_HEAP_EXT);
    let constant_offset = vk::DescriptorMappingSourceConstantOffsetEXT {
        heap_offset: 3 * slot as u32,
        ..Default::default()
    };
    let buffers = [
        mapping(
            0,
            Source::PUSH_ADDRESS,
            vk::DescriptorMappingSourceDataEXT {
                push_address_offset: PUSHED_PLACE,
            },
        ),
        mapping(
            1,
            Source::HEAP_WITH_CONSTANT_OFFSET,
            vk::DescriptorMappingSourceDataEXT { constant_offset },
        ),
    ];
    let mapped = *vk::ShaderDescriptorSetAndBindingMappingInfoEXT::builder().mappings(&buffers);
    let transform = gpu.compute_with("transform", TRANSFORM_SHADER, gpu.set_layout(&[])?, |info| {
        (info.next, info.layout) = ((&raw const flags).cast(), vk::PipelineLayout::null());
        info.stage.next = (&raw const mapped).cast();
    })?;
    let push_index = vk::DescriptorMappingSourcePushIndexEXT {
        heap_offset: slot as u32,
        push_offset: PUSHED_PLACE,
        heap_index_stride: slot as u32,
        embedded_sampler: null(),
        sampler_heap_offset: sampler_slot as u32,
        sampler_push_offset: PUSHED_PLACE,
        ..Default::default()
    };
    let images = [mapping(
        0,
        Source::HEAP_WITH_PUSH_INDEX,
        vk::DescriptorMappingSourceDataEXT { push_index },
    )];
    let mapped = *vk::ShaderDescriptorSetAndBindingMappingInfoEXT::builder().mappings(&images);
    let mut stages = Vec::new();
    let textured = gpu.graphics_with("textured", &textured_spec(), |info| {
        stages.extend_from_slice(std::slice::from_raw_parts(info.stages, 2));
        (stages[1].next, flags.next) = ((&raw const mapped).cast(), info.next);
        (info.next, info.layout, info.stages) =
            ((&raw const flags).cast(), vk::PipelineLayout::null(), stages.as_ptr());
    })?;

    let filters = [vk::Filter::LINEAR, vk::Filter::NEAREST].map(|it| vk::SamplerCreateInfo::builder().mag_filter(it));
    gpu.write_sampler_descriptors_ext(&filters, &[0, 1].map(|at| slot_of(&samplers.buffer, at, sampler_slot)))?;
    let input = gpu.buffer("input", BYTES, STORAGE, Memory::Host)?;
    let output = described_buffer(&gpu, "output", slot_of(written, 3, slot))?;
    let write_texture = |index, texture: &Image| {
        let view = vk::ImageViewCreateInfo::builder()
            .image(texture.handle)
            .view_type(vk::ImageViewType::_2D)
            .format(texture.format)
            .subresource_range(texture.range());
        let image = &*vk::ImageDescriptorInfoEXT::builder()
            .view(&view)
            .layout(Layout::SHADER_READ_ONLY_OPTIMAL);
        let info = vk::ResourceDescriptorInfoEXT::builder().type_(DescriptorType::SAMPLED_IMAGE);
        gpu.write_resource_descriptors_ext(
            &[info.data(vk::ResourceDescriptorDataEXT { image })],
            &[slot_of(written, index, slot)],
        )
    };
    write_texture(1, &plain_texture(&gpu, "green", GREEN)?)?;
    let textures = [
        (plain_texture(&gpu, "red", RED)?, RED),
        (plain_texture(&gpu, "blue", BLUE)?, BLUE),
    ];

    for (frame, (texture, color)) in args.frames()?.zip(textures.iter().cycle()) {
        write_texture(2, texture)?;
        gpu.write(&input, 0, &pattern_words(frame))?;
        let square = |index: u32, color| Rectangle::new([4 + 4 * frame % 32, 8 + 24 * index, 16, 16], color);
        canvas.frame(&[square(0, GREEN), square(1, *color)], |commands| {
            if is_staged {
                commands.copy_buffer(&staging, &resources.buffer);
                commands.barrier();
            }
            gpu.cmd_bind_resource_heap_ext(commands.handle, &resources.info);
            gpu.cmd_bind_sampler_heap_ext(commands.handle, &samplers.info);
            commands.bind(&transform, &[]);
            push_data(commands, PUSHED_PLACE, &gpu.address(&input));
            commands.dispatch([WORDS / 64, 1, 1]);
            commands.render(&canvas.pass(), || {
                commands.bind(&textured, &[]);
                for index in 0..2u32 {
                    push_data(commands, 0, &square(index, WHITE));
                    push_data(commands, PUSHED_PLACE, &index);
                    commands.draw(6, 1);
                }
            });
        })?;
        check_all("output", &gpu.read(&output)?, |index| {
            transformed(pattern(frame, index))
        })?;
    }
    Ok(())
}
