//! Programs whose commands the GPU reads from a buffer.

use bytemuck::{Pod, Zeroable};
use vulkanalia::vk::ExtShaderObjectExtensionDeviceCommands;
use vulkanalia::vk::{ExtDeviceGeneratedCommandsExtensionDeviceCommands, IndirectCommandsTokenTypeEXT as Token};

use super::support::*;

const STREAM_USAGE: BufferUsage = BufferUsage::INDIRECT_BUFFER.union(BufferUsage::SHADER_DEVICE_ADDRESS);
const DRAW_STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::VERTEX.union(vk::ShaderStageFlags::FRAGMENT);

fn generating_gpu(needs: Needs) -> Result<Gpu> {
    let features = vk::PhysicalDeviceDeviceGeneratedCommandsFeaturesEXT::builder().device_generated_commands(true);
    Gpu::with(
        needs
            .device_addresses()
            .extension(vk::KHR_MAINTENANCE5_EXTENSION)
            .features(vk::PhysicalDeviceMaintenance5Features::builder().maintenance5(true))
            .extension(vk::EXT_DEVICE_GENERATED_COMMANDS_EXTENSION)
            .features(features),
    )
}

fn token(type_: Token, offset: usize, data: vk::IndirectCommandsTokenDataEXT) -> vk::IndirectCommandsLayoutTokenEXT {
    vk::IndirectCommandsLayoutTokenEXT {
        type_,
        data,
        offset: offset as u32,
        ..Default::default()
    }
}

/// Makes the layout and the room in which the driver prepares the commands. `info` has the stages, the stream, the
/// limits, and an execution set or a pipeline.
unsafe fn complete(
    gpu: &Gpu,
    layout: &vk::IndirectCommandsLayoutCreateInfoEXT,
    mut info: vk::GeneratedCommandsInfoEXT,
) -> Result<vk::GeneratedCommandsInfoEXT> {
    info.shader_stages = layout.shader_stages;
    info.indirect_commands_layout = gpu.own(gpu.create_indirect_commands_layout_ext(layout, None)?);
    let query = vk::GeneratedCommandsMemoryRequirementsInfoEXT {
        next: info.next,
        indirect_execution_set: info.indirect_execution_set,
        indirect_commands_layout: info.indirect_commands_layout,
        max_sequence_count: info.max_sequence_count,
        max_draw_count: info.max_draw_count,
        ..Default::default()
    };
    let mut needs = vk::MemoryRequirements2::default();
    gpu.get_generated_commands_memory_requirements_ext(&query, &mut needs);
    let needs = needs.memory_requirements;
    if needs.size > 0 {
        let usage = vk::BufferUsageFlags2::PREPROCESS_BUFFER_EXT | vk::BufferUsageFlags2::SHADER_DEVICE_ADDRESS;
        let mut usage = vk::BufferUsageFlags2CreateInfo::builder().usage(usage);
        let buffer = gpu.create_buffer(
            &vk::BufferCreateInfo::builder().size(needs.size).push_next(&mut usage),
            None,
        )?;
        gpu.name(gpu.own(buffer), "prepared")?;
        let mut own = gpu.get_buffer_memory_requirements(buffer);
        own.memory_type_bits &= needs.memory_type_bits;
        let memory = gpu.allocate_with(own, Memory::Device, vk::MemoryAllocateFlags::DEVICE_ADDRESS)?;
        gpu.bind_buffer_memory(buffer, memory, 0)?;
        info.preprocess_address = gpu.get_buffer_device_address(&vk::BufferDeviceAddressInfo::builder().buffer(buffer));
        info.preprocess_size = needs.size;
    }
    Ok(info)
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct DrawSequence {
    pipeline: u32,
    square: Rectangle,
    draw: [u32; 4],
}

/// Three of four sequences run, and each pushes a red square and chooses a pipeline. That in slot 0 leaves it red, that
/// in slot 1 makes it blue, and slot 2 has the one in odd frames and the other in even ones.
///
/// With `--prepare true`, a second command buffer prepares the commands.
pub unsafe fn generated_draws(args: &Args) -> Result<()> {
    let gpu = generating_gpu(Needs::default())?;
    let canvas = Canvas::new(&gpu)?;
    let is_prepared = args.value("prepare", false)?;
    let mut flags =
        vk::PipelineCreateFlags2CreateInfo::builder().flags(vk::PipelineCreateFlags2::INDIRECT_BINDABLE_EXT);
    let mut pipeline = |name, shader| {
        let spec = GraphicsSpec {
            shaders: vec![RECTANGLE_SHADER, shader],
            ..rectangle_spec()
        };
        gpu.graphics_with(name, &spec, |info| {
            flags.next = info.next;
            (info.next, info.layout) = ((&raw const *flags).cast(), canvas.pipeline.layout);
        })
    };
    let pipelines = [
        pipeline("plain", COLOR_SHADER)?,
        pipeline("rotated", shader!("programs/rotated.frag"))?,
    ];
    let first = vk::IndirectExecutionSetPipelineInfoEXT::builder()
        .initial_pipeline(pipelines[0].handle)
        .max_pipeline_count(3);
    let kind = vk::IndirectExecutionSetInfoTypeEXT::PIPELINES;
    let info = vk::IndirectExecutionSetCreateInfoEXT::builder()
        .type_(kind)
        .info(vk::IndirectExecutionSetInfoEXT { pipeline_info: &*first });
    let set = gpu.own(gpu.create_indirect_execution_set_ext(&info, None)?);
    let put = |index, pipeline: &Pipeline| {
        let write = vk::WriteIndirectExecutionSetPipelineEXT::builder()
            .index(index)
            .pipeline(pipeline.handle);
        gpu.update_indirect_execution_set_pipeline_ext(set, &[write]);
    };
    put(1, &pipelines[1]);

    let choice = vk::IndirectCommandsExecutionSetTokenEXT {
        type_: kind,
        shader_stages: DRAW_STAGES,
    };
    let update_range = *vk::PushConstantRange::builder()
        .stage_flags(vk::ShaderStageFlags::ALL)
        .size(size_of::<Rectangle>() as u32);
    let pushed = vk::IndirectCommandsPushConstantTokenEXT { update_range };
    let tokens = [
        token(
            Token::EXECUTION_SET,
            0,
            vk::IndirectCommandsTokenDataEXT { execution_set: &choice },
        ),
        token(
            Token::PUSH_CONSTANT,
            std::mem::offset_of!(DrawSequence, square),
            vk::IndirectCommandsTokenDataEXT { push_constant: &pushed },
        ),
        token(
            Token::DRAW,
            std::mem::offset_of!(DrawSequence, draw),
            Default::default(),
        ),
    ];
    let mut layout = vk::IndirectCommandsLayoutCreateInfoEXT::builder()
        .shader_stages(DRAW_STAGES)
        .indirect_stride(size_of::<DrawSequence>() as u32)
        .pipeline_layout(canvas.pipeline.layout)
        .tokens(&tokens);
    layout.flags.set(
        vk::IndirectCommandsLayoutUsageFlagsEXT::EXPLICIT_PREPROCESS,
        is_prepared,
    );
    let size = 4 * size_of::<DrawSequence>() as u64;
    let staging = gpu.buffer("staging", size, BufferUsage::TRANSFER_SRC, Memory::Host)?;
    let stream = gpu.buffer("stream", size, STREAM_USAGE | BufferUsage::TRANSFER_DST, Memory::Device)?;
    let count = gpu.host_buffer("count", STREAM_USAGE, &[3u32])?;
    let info = vk::GeneratedCommandsInfoEXT::builder()
        .indirect_execution_set(set)
        .indirect_address(gpu.address(&stream))
        .indirect_address_size(size)
        .max_sequence_count(4)
        .sequence_count_address(gpu.address(&count));
    let info = complete(&gpu, &layout, *info)?;
    let pool = gpu.command_pool(gpu.queue.family)?;

    for frame in args.frames()? {
        put(2, &pipelines[1 - frame as usize % 2]);
        let square = |index: u32, color| Rectangle::new([4 + 4 * frame % 32, 2 + 15 * index, 16, 12], color);
        let sequences = [0, 1, 2, 3].map(|index| DrawSequence {
            pipeline: index % 3,
            square: square(index, RED),
            draw: [6, 1 + index, 0, 0],
        });
        gpu.write(&staging, 0, &sequences)?;
        let ahead = gpu.command_buffer(pool, vk::CommandBufferLevel::PRIMARY)?;
        gpu.begin_command_buffer(ahead, &vk::CommandBufferBeginInfo::default())?;
        let early = Commands {
            gpu: &gpu,
            handle: ahead,
        };
        early.copy_buffer(&staging, &stream);
        early.barrier();
        let drawing = gpu.record(|commands| {
            commands.render(&canvas.pass(), || {
                commands.bind(&pipelines[0], &[]);
                if is_prepared {
                    gpu.cmd_preprocess_generated_commands_ext(ahead, &info, commands.handle);
                    early.barrier();
                }
                gpu.cmd_execute_generated_commands_ext(commands.handle, is_prepared, &info);
            });
            canvas.finish(commands);
        })?;
        gpu.end_command_buffer(ahead)?;
        gpu.submit_and_wait(&[ahead, drawing])?;
        canvas.check(&[
            square(0, RED),
            square(1, BLUE),
            square(2, [BLUE, RED][frame as usize % 2]),
        ])?;
    }
    Ok(())
}

/// Two sequences each bind a buffer of squares and count their draws: two of green squares, and one of a blue one.
pub unsafe fn generated_counts(args: &Args) -> Result<()> {
    let gpu = generating_gpu(Needs::default())?;
    let canvas = Canvas::new(&gpu)?;
    let spec = instanced_spec().dynamic(vk::DynamicState::VERTEX_INPUT_BINDING_STRIDE);
    let pipeline = gpu.graphics("instanced", &spec)?;
    let usage = BufferUsage::VERTEX_BUFFER | BufferUsage::SHADER_DEVICE_ADDRESS;
    let squares = gpu.host_buffer("squares", usage, &[Rectangle::zeroed(); 3])?;
    let draws = gpu.host_buffer("draws", STREAM_USAGE, &[[3u32, 1, 0, 0], [3, 1, 3, 0], [6, 2, 0, 0]])?;
    let stride = size_of::<Rectangle>() as u64;
    let sequence = |square: u64, draw: u64, count: u64| {
        [
            gpu.address(&squares) + square * stride,
            stride << 32 | ((3 - square) * stride),
            gpu.address(&draws) + 16 * draw,
            count << 32 | 16,
        ]
    };
    let stream = gpu.host_buffer("stream", STREAM_USAGE, &[sequence(0, 0, 2), sequence(1, 2, 1)])?;
    let binding = vk::IndirectCommandsVertexBufferTokenEXT::default();
    let tokens = [
        token(
            Token::VERTEX_BUFFER,
            0,
            vk::IndirectCommandsTokenDataEXT {
                vertex_buffer: &binding,
            },
        ),
        token(Token::DRAW_COUNT, 16, Default::default()),
    ];
    let layout = vk::IndirectCommandsLayoutCreateInfoEXT::builder()
        .shader_stages(DRAW_STAGES)
        .indirect_stride(32)
        .tokens(&tokens);
    let mut bound = vk::GeneratedCommandsPipelineInfoEXT::builder().pipeline(pipeline.handle);
    let info = vk::GeneratedCommandsInfoEXT::builder()
        .indirect_address(gpu.address(&stream))
        .indirect_address_size(stream.size)
        .max_sequence_count(2)
        .max_draw_count(2)
        .push_next(&mut bound);
    let info = complete(&gpu, &layout, *info)?;
    for frame in args.frames()? {
        let drawn = [
            Rectangle::moving(frame, GREEN),
            Rectangle::new([4, 40, 8, 8], BLUE),
            Rectangle::new([40, 40, 8, 8], BLUE),
        ];
        gpu.write(&squares, 0, &drawn)?;
        canvas.frame(&drawn, |commands| {
            commands.render(&canvas.pass(), || {
                commands.bind(&pipeline, &[]);
                gpu.cmd_bind_vertex_buffers2(commands.handle, 0, &[squares.handle], &[0], &[squares.size], &[stride]);
                gpu.cmd_execute_generated_commands_ext(commands.handle, false, &info);
            });
        })?;
    }
    Ok(())
}

/// Transforms a buffer with one generated dispatch.
pub unsafe fn generated_dispatch(args: &Args) -> Result<()> {
    let gpu = generating_gpu(Needs::default())?;
    let pipeline = gpu.compute("transform", TRANSFORM_SHADER, &[DescriptorType::STORAGE_BUFFER; 2])?;
    let input = gpu.buffer("input", BYTES, BufferUsage::STORAGE_BUFFER, Memory::Host)?;
    let output = gpu.buffer("output", BYTES, BufferUsage::STORAGE_BUFFER, Memory::Host)?;
    let set = gpu.descriptor_set(&pipeline, &[input.storage(), output.storage()])?;
    let stream = gpu.host_buffer("stream", STREAM_USAGE, &[WORDS / 64, 1, 1])?;
    let tokens = [token(Token::DISPATCH, 0, Default::default())];
    let layout = vk::IndirectCommandsLayoutCreateInfoEXT::builder()
        .shader_stages(vk::ShaderStageFlags::COMPUTE)
        .indirect_stride(12)
        .tokens(&tokens);
    let mut bound = vk::GeneratedCommandsPipelineInfoEXT::builder().pipeline(pipeline.handle);
    let info = vk::GeneratedCommandsInfoEXT::builder()
        .indirect_address(gpu.address(&stream))
        .indirect_address_size(stream.size)
        .max_sequence_count(1)
        .push_next(&mut bound);
    let info = complete(&gpu, &layout, *info)?;
    for frame in args.frames()? {
        gpu.write(&input, 0, &pattern_words(frame))?;
        gpu.frame(|commands| {
            commands.bind(&pipeline, &[set]);
            gpu.cmd_execute_generated_commands_ext(commands.handle, false, &info);
        })?;
        check_all("output", &gpu.read(&output)?, |index| {
            transformed(pattern(frame, index))
        })?;
    }
    Ok(())
}

/// Sequence N multiplies word N of `input`, which is 10 + N + the frame's number, into `output`. Even sequences choose a
/// shader object that doubles it, and odd ones one that triples it. Of the four, the third has no workgroups.
pub unsafe fn generated_shaders(args: &Args) -> Result<()> {
    const STAGE: vk::ShaderStageFlags = vk::ShaderStageFlags::COMPUTE;
    let objects = vk::PhysicalDeviceShaderObjectFeaturesEXT::builder().shader_object(true);
    let gpu = generating_gpu(
        Needs::default()
            .extension(vk::EXT_SHADER_OBJECT_EXTENSION)
            .features(objects),
    )?;
    let offered: vk::PhysicalDeviceDeviceGeneratedCommandsPropertiesEXT = gpu.properties();
    if !offered
        .supported_indirect_commands_shader_stages_shader_binding
        .contains(STAGE)
    {
        return Err(Unsupported("execution sets of compute shader objects".to_owned()).into());
    }
    let range = |offset, size| vk::PushConstantRange {
        stage_flags: STAGE,
        offset,
        size,
    };
    let ranges = [range(0, 20)];
    let layout = vk::PipelineLayoutCreateInfo::builder().push_constant_ranges(&ranges);
    let pipeline_layout = gpu.own(gpu.create_pipeline_layout(&layout, None)?);
    let code = shader!("programs/scaled_words.comp").words();
    let create = |name, factor: u32| -> Result<vk::ShaderEXT> {
        let (entries, factor) = ([vk::SpecializationMapEntry::builder().size(4)], factor.to_le_bytes());
        let specialization = vk::SpecializationInfo::builder().map_entries(&entries).data(&factor);
        let info = vk::ShaderCreateInfoEXT::builder()
            .flags(vk::ShaderCreateFlagsEXT::INDIRECT_BINDABLE)
            .stage(STAGE)
            .code_type(vk::ShaderCodeTypeEXT::SPIRV)
            .code(bytemuck::cast_slice(&code))
            .name(b"main\0")
            .push_constant_ranges(&ranges)
            .specialization_info(&specialization);
        let shader = gpu.own(gpu.create_shaders_ext(&[info], None)?.0[0]);
        gpu.name(shader, name)
    };
    let shaders = [create("doubles", 2)?, create("triples", 3)?];
    let set_layouts = [vk::IndirectExecutionSetShaderLayoutInfoEXT::default()];
    let first = vk::IndirectExecutionSetShaderInfoEXT::builder()
        .initial_shaders(&shaders[..1])
        .set_layout_infos(&set_layouts)
        .max_shader_count(2)
        .push_constant_ranges(&ranges);
    let kind = vk::IndirectExecutionSetInfoTypeEXT::SHADER_OBJECTS;
    let info = vk::IndirectExecutionSetCreateInfoEXT::builder()
        .type_(kind)
        .info(vk::IndirectExecutionSetInfoEXT { shader_info: &*first });
    let set = gpu.own(gpu.create_indirect_execution_set_ext(&info, None)?);
    let write = vk::WriteIndirectExecutionSetShaderEXT::builder()
        .index(1)
        .shader(shaders[1]);
    gpu.update_indirect_execution_set_shader_ext(set, &[write]);

    let input = gpu.host_buffer("input", BufferUsage::SHADER_DEVICE_ADDRESS, &[0u32; 4])?;
    let output = gpu.host_buffer("output", BufferUsage::SHADER_DEVICE_ADDRESS, &[0u32; 4])?;
    let sequences = [0u64, 1, 2, 3].map(|index| {
        [
            index % 2,
            gpu.address(&input),
            gpu.address(&output),
            u64::from(index != 2) << 32,
            1 << 32 | 1,
        ]
    });
    let stream = gpu.host_buffer("stream", STREAM_USAGE, &sequences)?;
    let choice = vk::IndirectCommandsExecutionSetTokenEXT {
        type_: kind,
        shader_stages: STAGE,
    };
    let [addresses, index] =
        [range(0, 16), range(16, 4)].map(|update_range| vk::IndirectCommandsPushConstantTokenEXT { update_range });
    let tokens = [
        token(
            Token::EXECUTION_SET,
            0,
            vk::IndirectCommandsTokenDataEXT { execution_set: &choice },
        ),
        token(
            Token::PUSH_CONSTANT,
            8,
            vk::IndirectCommandsTokenDataEXT {
                push_constant: &addresses,
            },
        ),
        token(
            Token::SEQUENCE_INDEX,
            24,
            vk::IndirectCommandsTokenDataEXT { push_constant: &index },
        ),
        token(Token::DISPATCH, 28, Default::default()),
    ];
    let layout = vk::IndirectCommandsLayoutCreateInfoEXT::builder()
        .shader_stages(STAGE)
        .indirect_stride(size_of_val(&sequences[0]) as u32)
        .pipeline_layout(pipeline_layout)
        .tokens(&tokens);
    let info = vk::GeneratedCommandsInfoEXT::builder()
        .indirect_execution_set(set)
        .indirect_address(gpu.address(&stream))
        .indirect_address_size(stream.size)
        .max_sequence_count(4);
    let info = complete(&gpu, &layout, *info)?;
    for frame in args.frames()? {
        gpu.write(&input, 0, &[10, 11, 12, 13].map(|word| word + frame))?;
        gpu.frame(|commands| {
            gpu.cmd_bind_shaders_ext(commands.handle, &[STAGE], &shaders[..1]);
            gpu.cmd_execute_generated_commands_ext(commands.handle, false, &info);
        })?;
        check_all("output", &gpu.read(&output)?, |index| {
            (10 + index + frame) * [2, 3, 0, 3][index as usize]
        })?;
    }
    Ok(())
}
