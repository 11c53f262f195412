//! Programs that leave junk in what Vulkan says is ignored, or nulls where it allows them.

use vk::GraphicsPipelineLibraryFlagsEXT as Part;

use super::support::*;

/// Begins primary command buffers with a junk pointer to inheritance info.
pub fn junk_inheritance(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let canvas = Canvas::new(&gpu)?;
    let begin = vk::CommandBufferBeginInfo {
        inheritance_info: junk(),
        ..Default::default()
    };
    for frame in args.frames()? {
        let square = [Rectangle::moving(frame, RED)];
        let buffer = gpu.record_with(
            gpu.command_buffer(gpu.pool, vk::CommandBufferLevel::PRIMARY)?,
            &begin,
            |commands| {
                canvas.paint(commands, &square);
                canvas.finish(commands);
            },
        )?;
        gpu.submit_and_wait(&[buffer])?;
        canvas.check(&square)?;
    }
    Ok(())
}

/// Gives an exclusive image and an exclusive buffer a nonsense list of queue families.
pub unsafe fn junk_queue_families(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let mut spec = Canvas::spec();
    spec.info.queue_family_index_count = 0x7fff_1234;
    let mut buffer = vk::BufferCreateInfo::builder()
        .size(64)
        .usage(BufferUsage::UNIFORM_BUFFER)
        .build();
    (buffer.queue_family_index_count, buffer.queue_family_indices) = (1000, junk());
    gpu.own(gpu.create_buffer(&buffer, None)?);
    Canvas::on(&gpu, gpu.image("canvas", spec)?)?.animate(args.frames()?, GREEN)
}

/// Leaves junk in the pipeline state, binding fields and descriptor arrays that its other choices make unused.
pub fn junk_unused_state(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let mut canvas = Canvas::new(&gpu)?;
    let mut viewport = vk::PipelineViewportStateCreateInfo::builder()
        .viewport_count(1)
        .scissor_count(1)
        .build();
    (viewport.viewports, viewport.scissors) = (junk(), junk());
    canvas.pipeline = gpu.graphics_with("junk state", &rectangle_spec(), |info| {
        info.viewport_state = &viewport;
        info.tessellation_state = junk();
        info.base_pipeline_handle = vk::Pipeline::from_raw(junk::<u8>() as u64);
    })?;

    let buffer = word_buffer(&gpu, "unused", Memory::Host)?.storage();
    let binding = vk::DescriptorSetLayoutBinding {
        immutable_samplers: junk(),
        ..Gpu::binding(0, buffer.kind(), 1)
    };
    let layout = gpu.set_layout_with(&[binding], vk::DescriptorSetLayoutCreateFlags::empty())?;
    let mut write = buffer.write(gpu.allocate_set(layout, &[(buffer.kind(), 1)])?, 0);
    let fields: &mut vk::WriteDescriptorSet = &mut write;
    (fields.image_info, fields.texel_buffer_view) = (junk(), junk());
    gpu.write_descriptors(&[write]);
    canvas.animate(args.frames()?, BLUE)
}

fn library_gpu() -> Result<Gpu> {
    let features = vk::PhysicalDeviceGraphicsPipelineLibraryFeaturesEXT::builder().graphics_pipeline_library(true);
    let needs = Needs::default()
        .extension(vk::KHR_PIPELINE_LIBRARY_EXTENSION)
        .extension(vk::EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION);
    Gpu::with(needs.features(features))
}

/// Builds the rectangle pipeline from four libraries. `edit` sees the create info of each.
unsafe fn link_libraries(
    gpu: &Gpu,
    layout: vk::PipelineLayout,
    edit: impl Fn(Part, &mut vk::GraphicsPipelineCreateInfo),
) -> Result<Pipeline> {
    let mut libraries = Vec::new();
    for (part, spec) in [
        (Part::VERTEX_INPUT_INTERFACE, GraphicsSpec::new(&[])),
        (Part::PRE_RASTERIZATION_SHADERS, GraphicsSpec::new(&[RECTANGLE_SHADER])),
        (Part::FRAGMENT_SHADER, GraphicsSpec::new(&[COLOR_SHADER])),
        (
            Part::FRAGMENT_OUTPUT_INTERFACE,
            GraphicsSpec::new(&[]).color(CANVAS_FORMAT, Blend::Opaque),
        ),
    ] {
        let mut library = vk::GraphicsPipelineLibraryCreateInfoEXT::builder().flags(part).build();
        let pipeline = gpu.graphics_with("", &spec, |info| {
            // The library flags come last in the chain, after the structure whose meaning they decide.
            (*info.next.cast_mut().cast::<vk::PipelineRenderingCreateInfo>()).next = (&raw mut library).cast();
            (info.flags, info.layout) = (vk::PipelineCreateFlags::LIBRARY_KHR, layout);
            edit(part, info);
        })?;
        libraries.push(pipeline);
    }
    let handles: Vec<_> = libraries.iter().map(|library| library.handle).collect();
    let mut link = vk::PipelineLibraryCreateInfoKHR::builder().libraries(&handles);
    let info = vk::GraphicsPipelineCreateInfo::builder()
        .layout(layout)
        .push_next(&mut link);
    let (linked, _) = gpu.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None)?;
    Ok(Pipeline {
        handle: gpu.own(linked[0]),
        ..libraries[0]
    })
}

/// Chains rendering info with junk formats to the pipeline libraries that have no fragment output.
pub unsafe fn junk_library_formats(args: &Args) -> Result<()> {
    let gpu = library_gpu()?;
    let pipeline = link_libraries(&gpu, gpu.pipeline_layout(&[])?, |part, info| {
        if part == Part::PRE_RASTERIZATION_SHADERS || part == Part::VERTEX_INPUT_INTERFACE {
            let rendering = &mut *info.next.cast_mut().cast::<vk::PipelineRenderingCreateInfo>();
            (rendering.color_attachment_count, rendering.color_attachment_formats) = (0x0bad_f00d, junk());
        }
    })?;
    Canvas::new(&gpu)?.moving_square(args, &pipeline, &[], WHITE)
}

/// Chains shader code to stages that have no module, and makes a pipeline layout with a null set layout.
pub unsafe fn inline_shaders(args: &Args) -> Result<()> {
    let gpu = library_gpu()?;
    let set_layouts = [vk::DescriptorSetLayout::null(), gpu.set_layout(&[])?];
    let ranges = [vk::PushConstantRange::builder()
        .stage_flags(vk::ShaderStageFlags::ALL)
        .size(PUSH_CONSTANT_BYTES)];
    let with_null = vk::PipelineLayoutCreateInfo::builder()
        .flags(vk::PipelineLayoutCreateFlags::INDEPENDENT_SETS_EXT)
        .set_layouts(&set_layouts)
        .push_constant_ranges(&ranges);
    gpu.own(gpu.create_pipeline_layout(&with_null, None)?);

    let code = [RECTANGLE_SHADER, COLOR_SHADER].map(|shader| shader.words());
    let modules = code.each_ref().map(|words| {
        vk::ShaderModuleCreateInfo::builder()
            .code(words)
            .code_size(words.len() * 4)
    });
    let pipeline = link_libraries(&gpu, gpu.pipeline_layout(&[])?, |part, info| {
        if info.stage_count == 1 {
            let stage = &mut *info.stages.cast_mut();
            gpu.destroy(std::mem::take(&mut stage.module));
            stage.next = std::ptr::from_ref(&modules[usize::from(part == Part::FRAGMENT_SHADER)]).cast();
        }
    })?;
    Canvas::new(&gpu)?.moving_square(args, &pipeline, &[], WHITE)
}

/// Draws with a pipeline whose static state discards everything, but whose discard is dynamic.
pub unsafe fn dynamic_discard(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let mut canvas = Canvas::new(&gpu)?;
    let mut spec = rectangle_spec().dynamic(vk::DynamicState::RASTERIZER_DISCARD_ENABLE);
    spec.rasterization.rasterizer_discard_enable = vk::TRUE;
    canvas.pipeline = gpu.graphics("dynamic discard", &spec)?;
    for frame in args.frames()? {
        let square = [Rectangle::moving(frame, GREEN)];
        canvas.frame(&square, |commands| {
            commands.render(&canvas.pass(), || {
                gpu.cmd_set_rasterizer_discard_enable(commands.handle, false);
                canvas.draw(commands, &square);
                gpu.cmd_set_rasterizer_discard_enable(commands.handle, true);
                Rectangle::whole(RED).draw(commands, &canvas.pipeline);
            });
        })?;
    }
    Ok(())
}

/// Sets all of the blend state with commands, as Zink does, which makes Vulkan ignore the pipeline's own.
pub unsafe fn dynamic_blending(args: &Args) -> Result<()> {
    use vk::DynamicState as Dynamic;
    use vulkanalia::vk::ExtExtendedDynamicState3ExtensionDeviceCommands;
    let features = vk::PhysicalDeviceExtendedDynamicState3FeaturesEXT::builder()
        .extended_dynamic_state3_color_blend_enable(true)
        .extended_dynamic_state3_color_blend_equation(true)
        .extended_dynamic_state3_color_write_mask(true);
    let gpu = Gpu::with(
        Needs::default()
            .extension(vk::EXT_EXTENDED_DYNAMIC_STATE3_EXTENSION)
            .features(features),
    )?;
    let mut canvas = Canvas::new(&gpu)?;
    let states = [
        Dynamic::COLOR_BLEND_ENABLE_EXT,
        Dynamic::COLOR_BLEND_EQUATION_EXT,
        Dynamic::COLOR_WRITE_MASK_EXT,
    ];
    canvas.pipeline = gpu.graphics(
        "dynamic blending",
        &states.into_iter().fold(rectangle_spec(), GraphicsSpec::dynamic),
    )?;
    args.frames()?.try_for_each(|frame| {
        canvas.frame(&[Rectangle::moving(frame, GREEN)], |commands| {
            gpu.cmd_set_color_blend_enable_ext(commands.handle, 0, &[vk::FALSE]);
            gpu.cmd_set_color_blend_equation_ext(commands.handle, 0, &[vk::ColorBlendEquationEXT::default()]);
            gpu.cmd_set_color_write_mask_ext(commands.handle, 0, &[vk::ColorComponentFlags::G]);
            canvas.paint(commands, &[Rectangle::moving(frame, WHITE)]);
        })
    })
}

/// Writes a junk sampler to a binding whose sampler is immutable.
pub fn immutable_sampler(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let kind = DescriptorType::COMBINED_IMAGE_SAMPLER;
    let sampler = nearest_sampler(&gpu)?;
    let binding = vk::DescriptorSetLayoutBinding {
        immutable_samplers: &sampler,
        ..Gpu::binding(0, kind, 1)
    };
    let set_layout = gpu.set_layout_with(&[binding], vk::DescriptorSetLayoutCreateFlags::empty())?;
    let layout = gpu.pipeline_layout(&[set_layout])?;
    let pipeline = Pipeline {
        set_layout,
        ..gpu.graphics_with("textured", &textured_spec(), |info| info.layout = layout)?
    };
    let texture = plain_texture(&gpu, "blue", BLUE)?;
    let set = gpu.descriptor_set(
        &pipeline,
        &[texture.sampled(vk::Sampler::from_raw(junk::<u8>() as u64))],
    )?;
    Canvas::new(&gpu)?.moving_square(args, &pipeline, &[set], BLUE)
}

/// Renders to the depth of a depth and stencil image, with a null stencil attachment. The near square is drawn first.
pub fn depth_without_stencil(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let format = depth_stencil_format(&gpu)?;
    let depth = gpu.image(
        "depth",
        ImageSpec::new(format, [SIDE; 2], ImageUsage::DEPTH_STENCIL_ATTACHMENT),
    )?;
    let canvas = Canvas {
        pipeline: gpu.graphics("depth test", &rectangle_spec().depth(format))?,
        ..Canvas::new(&gpu)?
    };
    for frame in args.frames()? {
        let near = Rectangle::moving(frame, GREEN).at_depth(0.25);
        let far = Rectangle::whole(RED).at_depth(0.75);
        canvas.frame(&[far, near], |commands| {
            commands.render(&canvas.pass().depth(&depth, Some(1.0)), || {
                canvas.draw(commands, &[near, far])
            });
        })?;
    }
    Ok(())
}
