//! Programs whose fragments are hard to tell apart or to follow back.

use vulkanalia::vk::ExtMeshShaderExtensionDeviceCommands;

use super::support::*;

/// Draws the five triangles of `copies.glsl` by a geometry shader or, with `--stage mesh`, by a mesh shader. They add
/// up, and test and write depth.
pub unsafe fn unnumbered_primitives(args: &Args) -> Result<()> {
    let is_mesh = args.text("stage") == Some("mesh");
    let meshes = vk::PhysicalDeviceMeshShaderFeaturesEXT::builder().mesh_shader(true);
    let (needs, shaders) = match is_mesh {
        true => (
            Needs::default()
                .extension(vk::EXT_MESH_SHADER_EXTENSION)
                .features(meshes),
            vec![shader!("programs/copies.mesh"), COLOR_SHADER],
        ),
        false => (
            Needs::default().core(|core| core.v1_0.geometry_shader = vk::TRUE),
            vec![RECTANGLE_SHADER, shader!("programs/copies.geom"), COLOR_SHADER],
        ),
    };
    let gpu = Gpu::with(needs)?;
    let canvas = Canvas::new(&gpu)?;
    let depth = depth_image(&gpu, ImageUsage::empty())?;
    let spec = GraphicsSpec::new(&shaders)
        .color(CANVAS_FORMAT, Blend::Additive)
        .depth(depth.format);
    let pipeline = gpu.graphics("copies", &spec)?;
    args.frames()?.try_for_each(|_| {
        canvas.frame(&[Rectangle::whole([20, 20, 0, 255])], |commands| {
            commands.render(&canvas.pass().depth(&depth, Some(1.0)), || {
                commands.bind(&pipeline, &[]);
                commands.push(&pipeline, &Rectangle::whole(BLACK));
                match is_mesh {
                    true => gpu.cmd_draw_mesh_tasks_ext(commands.handle, 5, 1, 1),
                    false => commands.draw(3, 1),
                }
            });
        })
    })
}

fn depth_image(gpu: &Gpu, usage: ImageUsage) -> Result<Image> {
    gpu.image(
        "depth",
        ImageSpec::new(
            Format::D32_SFLOAT,
            [SIDE; 2],
            ImageUsage::DEPTH_STENCIL_ATTACHMENT | usage,
        ),
    )
}

/// Begins to render a square at the origin, with whatever else the info has.
pub unsafe fn begin_rendering(gpu: &Gpu, commands: Commands<'_>, info: vk::RenderingInfoBuilder<'_>, side: u32) {
    let area = vk::Rect2D::builder()
        .extent(vk::Extent2D {
            width: side,
            height: side,
        })
        .build();
    gpu.cmd_begin_rendering(commands.handle, &info.render_area(area).layer_count(1));
    commands.viewport(area);
}

/// In a pass without attachments, each fragment adds its pixel's number to that word of `numbers`.
pub unsafe fn no_attachments(args: &Args) -> Result<()> {
    let gpu = Gpu::with(Needs::default().core(|core| core.v1_0.fragment_stores_and_atomics = vk::TRUE))?;
    let usage = BufferUsage::STORAGE_BUFFER | BufferUsage::TRANSFER_DST;
    let numbers = gpu.buffer("numbers", u64::from(4 * SIDE * SIDE), usage, Memory::Host)?;
    let spec = GraphicsSpec::new(&[RECTANGLE_SHADER, shader!("programs/pixel_number.frag")]);
    let pipeline = gpu.graphics("numbering", &spec.bindings(&[DescriptorType::STORAGE_BUFFER]))?;
    let set = gpu.descriptor_set(&pipeline, &[numbers.storage()])?;
    args.frames()?.try_for_each(|_| {
        gpu.frame(|commands| {
            commands.fill(&numbers, 0);
            commands.barrier();
            begin_rendering(&gpu, commands, vk::RenderingInfo::builder(), SIDE);
            commands.bind(&pipeline, &[set]);
            Rectangle::whole(BLACK).draw(commands, &pipeline);
            gpu.cmd_end_rendering(commands.handle);
            commands.barrier();
        })?;
        check_all("numbers", &gpu.read(&numbers)?, |index| index)
    })
}

/// One indirect draw adds red 10 over the left half, green 20 over the top half, and nothing, as its third rectangle is
/// out of view. A second draw adds 600 instances to the bottom right quarter, of which the last adds blue 40.
/// `--views 6` draws to the layers 1 and 2.
pub unsafe fn sub_draws(args: &Args) -> Result<()> {
    let view_mask: u32 = args.value("views", 0)?;
    let gpu = Gpu::with(Needs::default().core(|core| {
        core.v1_0.multi_draw_indirect = vk::TRUE;
        core.v1_0.draw_indirect_first_instance = vk::TRUE;
        core.v1_1.multiview = vk::TRUE;
    }))?;
    let layers = gpu.image("layers", Canvas::spec().layers(3))?;
    let mut spec = GraphicsSpec {
        view_mask,
        ..instanced_spec()
    };
    spec.blends = GraphicsSpec::default().color(CANVAS_FORMAT, Blend::Additive).blends;
    let pipeline = gpu.graphics("adding", &spec)?;
    let mut rectangles = vec![
        Rectangle::new([0, 0, 32, 64], [10, 0, 0, 0]),
        Rectangle::new([0, 0, 64, 32], [0, 20, 0, 0]),
        Rectangle::new([100, 0, 8, 8], WHITE),
    ];
    rectangles.extend((1..=600).map(|count| Rectangle::new([32; 4], [0, 0, if count == 600 { 40 } else { 0 }, 0])));
    let rectangles = gpu.device_buffer("rectangles", BufferUsage::VERTEX_BUFFER, &rectangles)?;
    let draws = gpu.device_buffer(
        "draws",
        BufferUsage::INDIRECT_BUFFER,
        &[0u32, 1, 2].map(|first| [6, 1, 0, first]),
    )?;
    let pass = Pass::default()
        .color(&layers, Some(to_floats(BLACK)))
        .view_mask(view_mask);
    args.frames()?.try_for_each(|_| {
        gpu.frame(|commands| {
            commands.render(&pass, || {
                commands.bind(&pipeline, &[]);
                commands.bind_vertices(0, &rectangles);
                gpu.cmd_draw_indirect(commands.handle, draws.handle, 0, 3, 16);
                gpu.cmd_draw(commands.handle, 6, 600, 0, 3);
            });
        })
    })
}

/// Three draws fill the second mip level of a cube's face 3, the third mip level of `tiles`, and `depth`. A fourth reads
/// those as `look_ups.frag` says, and a texture of integers through a view that has another format and a swizzle.
pub unsafe fn look_ups(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let canvas = Canvas::new(&gpu)?;
    let target = ImageSpec::new(
        CANVAS_FORMAT,
        [SIDE; 2],
        ImageUsage::COLOR_ATTACHMENT | ImageUsage::SAMPLED | ImageUsage::TRANSFER_DST,
    )
    .mips(3);
    let mut cube = target.layers(6);
    cube.info.flags = vk::ImageCreateFlags::CUBE_COMPATIBLE;
    let (mut sky, tiles) = (gpu.image("sky", cube)?, gpu.image("tiles", target)?);
    sky.view = gpu.view(&sky, vk::ImageViewType::CUBE, sky.range())?;
    let depth = depth_image(&gpu, ImageUsage::SAMPLED)?;
    let mut words = ImageSpec::new(Format::R32_UINT, [2, 2], ImageUsage::SAMPLED);
    words.info.flags = vk::ImageCreateFlags::MUTABLE_FORMAT;
    let mut words = gpu.texture("words", words, &[[51u8, 102, 153, 204]; 4])?;
    let [r, g, b, a] = [
        vk::ComponentSwizzle::B,
        vk::ComponentSwizzle::ONE,
        vk::ComponentSwizzle::ZERO,
        vk::ComponentSwizzle::R,
    ];
    let view = vk::ImageViewCreateInfo::builder()
        .image(words.handle)
        .view_type(vk::ImageViewType::_2D)
        .format(CANVAS_FORMAT);
    let view = view
        .components(vk::ComponentMapping { r, g, b, a })
        .subresource_range(words.range());
    words.view = gpu.name(gpu.own(gpu.create_image_view(&view, None)?), "swapped words")?;

    let part = |image: &Image, base_mip_level, base_array_layer| {
        let range = vk::ImageSubresourceRange {
            base_mip_level,
            level_count: 1,
            base_array_layer,
            layer_count: 1,
            ..image.range()
        };
        gpu.view(image, vk::ImageViewType::_2D, range)
    };
    let drawn = [
        (&sky, part(&sky, 1, 3)?, SIDE / 2, RED),
        (&tiles, part(&tiles, 2, 0)?, SIDE / 4, GREEN),
    ];
    let depth_only = gpu.graphics(
        "depth only",
        &GraphicsSpec::new(&[RECTANGLE_SHADER]).depth(depth.format),
    )?;
    let reading = GraphicsSpec {
        shaders: vec![RECTANGLE_SHADER, shader!("programs/look_ups.frag")],
        ..rectangle_spec()
    };
    let reading = gpu.graphics(
        "reading",
        &reading.bindings(&[DescriptorType::COMBINED_IMAGE_SAMPLER; 4]),
    )?;
    let sampler = gpu.sampler(vk::Filter::NEAREST, vk::SamplerAddressMode::REPEAT)?;
    let set = gpu.descriptor_set(
        &reading,
        &[&sky, &tiles, &depth, &words].map(|image| image.sampled(sampler)),
    )?;
    args.frames()?.try_for_each(|_| {
        canvas.frame(&[Rectangle::new([0, 0, 32, 32], [255, 255, 102, 51])], |commands| {
            for (image, view, side, color) in drawn {
                commands.clear_image(image, [0.0; 4]);
                commands.transition(image, Layout::COLOR_ATTACHMENT_OPTIMAL);
                let colors = [vk::RenderingAttachmentInfo::builder()
                    .image_view(view)
                    .image_layout(Layout::COLOR_ATTACHMENT_OPTIMAL)];
                begin_rendering(
                    &gpu,
                    commands,
                    vk::RenderingInfo::builder().color_attachments(&colors),
                    side,
                );
                canvas.draw(commands, &[Rectangle::whole(color)]);
                gpu.cmd_end_rendering(commands.handle);
            }
            commands.render(&Pass::default().depth(&depth, Some(1.0)), || {
                commands.bind(&depth_only, &[]);
                Rectangle::whole(BLACK).at_depth(0.4).draw(commands, &depth_only);
            });
            for image in [&sky, &tiles, &depth] {
                commands.transition(image, Layout::SHADER_READ_ONLY_OPTIMAL);
            }
            commands.render(&canvas.pass(), || {
                commands.bind(&reading, &[set]);
                gpu.cmd_set_scissor(
                    commands.handle,
                    0,
                    &[vk::Rect2D::builder().extent(vk::Extent2D { width: 32, height: 32 })],
                );
                Rectangle::whole(BLACK).draw(commands, &reading);
            });
        })
    })
}
