//! Programs that draw and bind in the ways that newer engines do.

use vulkanalia::vk::{
    ExtConditionalRenderingExtensionDeviceCommands, ExtDescriptorBufferExtensionDeviceCommands,
    ExtMeshShaderExtensionDeviceCommands,
};

use super::support::*;

/// A task shader has a mesh shader draw a moving green square twice, one above the other.
pub unsafe fn mesh_shader(args: &Args) -> Result<()> {
    let features = vk::PhysicalDeviceMeshShaderFeaturesEXT::builder()
        .mesh_shader(true)
        .task_shader(true);
    let gpu = Gpu::with(
        Needs::default()
            .extension(vk::EXT_MESH_SHADER_EXTENSION)
            .features(features),
    )?;
    let canvas = Canvas::new(&gpu)?;
    let shaders = vec![
        shader!("programs/two_copies.task"),
        shader!("programs/rectangle.mesh"),
        COLOR_SHADER,
    ];
    let pipeline = gpu.graphics_with(
        "mesh",
        &GraphicsSpec {
            shaders,
            ..rectangle_spec()
        },
        |info| {
            (info.vertex_input_state, info.input_assembly_state) = (std::ptr::null(), std::ptr::null());
        },
    )?;
    for frame in args.frames()? {
        let [upper, mut lower] = [Rectangle::moving(frame, GREEN); 2];
        lower.bounds[1] += 32.0;
        canvas.frame(&[upper, lower], |commands| {
            commands.render(&canvas.pass(), || {
                commands.bind(&pipeline, &[]);
                commands.push(&pipeline, &upper);
                gpu.cmd_draw_mesh_tasks_ext(commands.handle, 1, 1, 1);
            });
        })?;
    }
    Ok(())
}

/// Sets all the state that a pipeline from [`rectangle_spec`] would hold.
pub unsafe fn set_rectangle_state(commands: Commands<'_>, area: vk::Rect2D) {
    use vk::ExtShaderObjectExtensionDeviceCommands as Extension;
    let device = &commands.gpu.device;
    let handle = commands.handle;
    let viewport = vk::Viewport::builder()
        .width(SIDE as f32)
        .height(SIDE as f32)
        .max_depth(1.0);
    device.cmd_set_viewport_with_count(handle, &[viewport]);
    device.cmd_set_scissor_with_count(handle, &[area]);
    device.cmd_set_primitive_topology(handle, vk::PrimitiveTopology::TRIANGLE_LIST);
    device.cmd_set_primitive_restart_enable(handle, false);
    device.cmd_set_rasterizer_discard_enable(handle, false);
    device.cmd_set_cull_mode(handle, vk::CullModeFlags::NONE);
    device.cmd_set_front_face(handle, vk::FrontFace::COUNTER_CLOCKWISE);
    device.cmd_set_depth_test_enable(handle, false);
    device.cmd_set_depth_write_enable(handle, false);
    device.cmd_set_depth_bias_enable(handle, false);
    device.cmd_set_stencil_test_enable(handle, false);
    let (bindings, attributes): (
        [vk::VertexInputBindingDescription2EXT; 0],
        [vk::VertexInputAttributeDescription2EXT; 0],
    ) = ([], []);
    Extension::cmd_set_vertex_input_ext(device, handle, &bindings, &attributes);
    Extension::cmd_set_polygon_mode_ext(device, handle, vk::PolygonMode::FILL);
    Extension::cmd_set_rasterization_samples_ext(device, handle, vk::SampleCountFlags::_1);
    Extension::cmd_set_sample_mask_ext(device, handle, vk::SampleCountFlags::_1, Some(&1));
    Extension::cmd_set_alpha_to_coverage_enable_ext(device, handle, false);
    Extension::cmd_set_color_blend_enable_ext(device, handle, 0, &[vk::FALSE]);
    Extension::cmd_set_color_write_mask_ext(device, handle, 0, &[vk::ColorComponentFlags::all()]);
}

/// Draws a moving blue square with shader objects and no pipeline.
pub unsafe fn shader_objects(args: &Args) -> Result<()> {
    use vk::ExtShaderObjectExtensionDeviceCommands;
    let features = vk::PhysicalDeviceShaderObjectFeaturesEXT::builder().shader_object(true);
    let gpu = Gpu::with(
        Needs::default()
            .extension(vk::EXT_SHADER_OBJECT_EXTENSION)
            .features(features),
    )?;
    let canvas = Canvas::new(&gpu)?;
    let ranges = [vk::PushConstantRange::builder()
        .stage_flags(vk::ShaderStageFlags::ALL)
        .size(PUSH_CONSTANT_BYTES)];
    let stages = [RECTANGLE_SHADER.stage(), COLOR_SHADER.stage()];
    let code = [RECTANGLE_SHADER.words(), COLOR_SHADER.words()];
    let infos = [(0, stages[1]), (1, vk::ShaderStageFlags::empty())].map(|(index, next_stage)| {
        vk::ShaderCreateInfoEXT::builder()
            .stage(stages[index])
            .next_stage(next_stage)
            .code_type(vk::ShaderCodeTypeEXT::SPIRV)
            .code(bytemuck::cast_slice(&code[index]))
            .name(b"main\0")
            .push_constant_ranges(&ranges)
    });
    let shaders: Vec<_> = gpu
        .create_shaders_ext(&infos, None)?
        .0
        .into_iter()
        .map(|shader| gpu.own(shader))
        .collect();
    for frame in args.frames()? {
        let square = Rectangle::moving(frame, BLUE);
        canvas.frame(&[square], |commands| {
            commands.render(&canvas.pass(), || {
                gpu.cmd_bind_shaders_ext(commands.handle, &stages, &shaders);
                set_rectangle_state(commands, canvas.image.area());
                square.draw(commands, &canvas.pipeline);
            });
        })?;
    }
    Ok(())
}

/// A mapped descriptor buffer for one set, and a function that binds it with a pipeline.
unsafe fn with_descriptor_buffer(
    gpu: &Gpu,
    layout: vk::DescriptorSetLayout,
    usage: BufferUsage,
) -> Result<(Buffer, impl Fn(Commands<'_>, &Pipeline))> {
    let size = gpu.get_descriptor_set_layout_size_ext(layout);
    let buffer = gpu.buffer(
        "descriptors",
        size,
        usage | BufferUsage::SHADER_DEVICE_ADDRESS,
        Memory::Host,
    )?;
    let binding = vk::DescriptorBufferBindingInfoEXT::builder()
        .address(gpu.address(&buffer))
        .usage(usage)
        .build();
    Ok((buffer, move |commands: Commands<'_>, pipeline: &Pipeline| {
        commands.bind(pipeline, &[]);
        commands
            .gpu
            .cmd_bind_descriptor_buffers_ext(commands.handle, &[binding]);
        commands.gpu.cmd_set_descriptor_buffer_offsets_ext(
            commands.handle,
            pipeline.bind_point,
            pipeline.layout,
            0,
            &[0],
            &[0],
        );
    }))
}

#[expect(deprecated, reason = "engines in use today bind this way")]
fn descriptor_buffer_gpu() -> Result<(Gpu, vk::PhysicalDeviceDescriptorBufferPropertiesEXT)> {
    let features = vk::PhysicalDeviceDescriptorBufferFeaturesEXT::builder().descriptor_buffer(true);
    let gpu = Gpu::with(
        Needs::default()
            .device_addresses()
            .extension(vk::EXT_DESCRIPTOR_BUFFER_EXTENSION)
            .features(features),
    )?;
    let sizes = gpu.properties();
    Ok((gpu, sizes))
}

/// Transforms a buffer through storage descriptors in a descriptor buffer, which it gets on the side and copies in.
pub unsafe fn descriptor_buffer(args: &Args) -> Result<()> {
    let (gpu, sizes) = descriptor_buffer_gpu()?;
    let bindings = [0, 1].map(|number| Gpu::binding(number, DescriptorType::STORAGE_BUFFER, 1));
    let layout = gpu.set_layout_with(&bindings, vk::DescriptorSetLayoutCreateFlags::DESCRIPTOR_BUFFER_EXT)?;
    let flags = vk::PipelineCreateFlags::DESCRIPTOR_BUFFER_EXT;
    let pipeline = gpu.compute_with("transform", TRANSFORM_SHADER, layout, |info| info.flags = flags)?;
    let (descriptors, bind) = with_descriptor_buffer(&gpu, layout, BufferUsage::RESOURCE_DESCRIPTOR_BUFFER_EXT)?;
    let usage = BufferUsage::STORAGE_BUFFER | BufferUsage::SHADER_DEVICE_ADDRESS;
    let input = gpu.buffer("input", BYTES, usage, Memory::Host)?;
    let output = gpu.buffer("output", BYTES, usage, Memory::Host)?;
    for (binding, buffer) in (0..).zip([input, output]) {
        let range = vk::DescriptorAddressInfoEXT::builder()
            .address(gpu.address(&buffer))
            .range(BYTES);
        let info = vk::DescriptorGetInfoEXT::builder().type_(DescriptorType::STORAGE_BUFFER);
        let mut descriptor = vec![0; sizes.storage_buffer_descriptor_size];
        gpu.get_descriptor_ext(
            &info.data(vk::DescriptorDataEXT {
                storage_buffer: &*range,
            }),
            &mut descriptor,
        );
        gpu.write(
            &descriptors,
            gpu.get_descriptor_set_layout_binding_offset_ext(layout, binding) as usize,
            &descriptor,
        )?;
    }
    for frame in args.frames()? {
        gpu.write(&input, 0, &pattern_words(frame))?;
        gpu.frame(|commands| {
            bind(commands, &pipeline);
            commands.dispatch([WORDS / 64, 1, 1]);
        })?;
        check_all("output", &gpu.read(&output)?, |index| {
            transformed(pattern(frame, index))
        })?;
    }
    Ok(())
}

/// Samples a red and a green texture in turn, whose descriptors the driver writes straight into a descriptor buffer.
pub unsafe fn descriptor_buffer_textures(args: &Args) -> Result<()> {
    let (gpu, sizes) = descriptor_buffer_gpu()?;
    let canvas = Canvas::new(&gpu)?;
    let kind = DescriptorType::COMBINED_IMAGE_SAMPLER;
    let set_layout = gpu.set_layout_with(
        &[Gpu::binding(0, kind, 1)],
        vk::DescriptorSetLayoutCreateFlags::DESCRIPTOR_BUFFER_EXT,
    )?;
    let layout = gpu.pipeline_layout(&[set_layout])?;
    let flags = vk::PipelineCreateFlags::DESCRIPTOR_BUFFER_EXT;
    let pipeline = gpu.graphics_with("textured", &textured_spec(), |info| {
        (info.layout, info.flags) = (layout, flags)
    })?;
    let usage = BufferUsage::RESOURCE_DESCRIPTOR_BUFFER_EXT | BufferUsage::SAMPLER_DESCRIPTOR_BUFFER_EXT;
    let (descriptors, bind) = with_descriptor_buffer(&gpu, set_layout, usage)?;
    let place = descriptors
        .mapped
        .add(gpu.get_descriptor_set_layout_binding_offset_ext(set_layout, 0) as usize);
    let sampler = nearest_sampler(&gpu)?;
    let image_layout = Layout::SHADER_READ_ONLY_OPTIMAL;
    let textures = [
        (plain_texture(&gpu, "red", RED)?, RED),
        (plain_texture(&gpu, "green", GREEN)?, GREEN),
    ];
    for (frame, (texture, color)) in args.frames()?.zip(textures.iter().cycle()) {
        let image = vk::DescriptorImageInfo {
            sampler,
            image_view: texture.view,
            image_layout,
        };
        let info = vk::DescriptorGetInfoEXT::builder()
            .type_(kind)
            .data(vk::DescriptorDataEXT {
                combined_image_sampler: &image,
            });
        gpu.get_descriptor_ext(
            &info,
            std::slice::from_raw_parts_mut(place, sizes.combined_image_sampler_descriptor_size),
        );
        canvas.frame(&[Rectangle::moving(frame, *color)], |commands| {
            commands.render(&canvas.pass(), || {
                bind(commands, &pipeline);
                Rectangle::moving(frame, WHITE).draw(commands, &pipeline);
            });
        })?;
    }
    Ok(())
}

/// Records a red and a green square under opposite conditions. Green is drawn in even frames and red in odd ones.
pub unsafe fn conditional_rendering(args: &Args) -> Result<()> {
    let features = vk::PhysicalDeviceConditionalRenderingFeaturesEXT::builder().conditional_rendering(true);
    let gpu = Gpu::with(
        Needs::default()
            .extension(vk::EXT_CONDITIONAL_RENDERING_EXTENSION)
            .features(features),
    )?;
    let canvas = Canvas::new(&gpu)?;
    let predicate = gpu.host_buffer("predicate", BufferUsage::CONDITIONAL_RENDERING_EXT, &[0u32])?;
    let if_set = vk::ConditionalRenderingBeginInfoEXT::builder().buffer(predicate.handle);
    let conditions = [if_set.flags(vk::ConditionalRenderingFlagsEXT::INVERTED), if_set];
    let squares = [
        Rectangle::new([8, 8, 32, 32], GREEN),
        Rectangle::new([24, 24, 32, 32], RED),
    ];
    for frame in args.frames()? {
        gpu.write(&predicate, 0, &[frame % 2])?;
        canvas.frame(&[squares[frame as usize % 2]], |commands| {
            commands.render(&canvas.pass(), || {
                for (condition, square) in conditions.iter().zip(squares) {
                    gpu.cmd_begin_conditional_rendering_ext(commands.handle, condition);
                    canvas.draw(commands, &[square]);
                    gpu.cmd_end_conditional_rendering_ext(commands.handle);
                }
            });
        })?;
    }
    Ok(())
}

/// One draw makes a square that is red in the first layer of the canvas and blue in the second.
pub fn multiview(args: &Args) -> Result<()> {
    let gpu = Gpu::with(Needs::default().core(|core| core.v1_1.multiview = vk::TRUE))?;
    let mut canvas = Canvas::on(&gpu, gpu.image("canvas", Canvas::spec().layers(2))?)?;
    let shaders = vec![RECTANGLE_SHADER, shader!("programs/per_view.frag")];
    canvas.pipeline = gpu.graphics(
        "two views",
        &GraphicsSpec {
            shaders,
            view_mask: 0b11,
            ..rectangle_spec()
        },
    )?;
    for frame in args.frames()? {
        let views = [RED, BLUE].map(|color| [Rectangle::moving(frame, color)]);
        gpu.run(|commands| {
            commands.render(&canvas.pass().view_mask(0b11), || canvas.draw(commands, &views[0]));
            canvas.finish(commands);
        })?;
        let layer = SIDE * SIDE;
        check_all("views", &gpu.read(&canvas.readback)?, |index| {
            painted(&views[(index / layer) as usize], index % layer)
        })?;
    }
    Ok(())
}
