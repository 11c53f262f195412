//! Programs that draw indirectly, in subpasses, and under queries.

use super::support::*;

/// Draws five squares in a row: two with one indirect call, one indexed, and two of three that a count allows.
pub unsafe fn indirect_draws(args: &Args) -> Result<()> {
    let gpu = Gpu::with(Needs::default().core(|core| {
        core.v1_0.multi_draw_indirect = vk::TRUE;
        core.v1_0.draw_indirect_first_instance = vk::TRUE;
        core.v1_2.draw_indirect_count = vk::TRUE;
    }))?;
    let canvas = Canvas::new(&gpu)?;
    let pipeline = gpu.graphics("instanced", &instanced_spec())?;
    let instances = gpu.buffer("squares", 256, BufferUsage::VERTEX_BUFFER, Memory::Host)?;
    let indices = gpu.device_buffer("indices", BufferUsage::INDEX_BUFFER, &[0u16, 1, 2, 3, 4, 5])?;
    let indirect = |name, words: &[u32]| gpu.device_buffer(name, BufferUsage::INDIRECT_BUFFER, words);
    let plain = indirect(
        "draws",
        [0, 1, 3, 4, 5].map(|instance| [6, 1, 0, instance]).as_flattened(),
    )?;
    let indexed = indirect("indexed draw", &[6, 1, 0, 0, 2])?;
    let count = indirect("count", &[2])?;
    for frame in args.frames()? {
        let colors = (0..).zip([RED, GREEN, BLUE, WHITE, RED, GREEN]);
        let squares: Vec<_> = colors
            .map(|(index, color)| Rectangle::new([index * 10, frame % 32, 8, 8], color))
            .collect();
        gpu.write(&instances, 0, &squares)?;
        canvas.frame(&squares[..5], |commands| {
            commands.render(&canvas.pass(), || {
                commands.bind(&pipeline, &[]);
                commands.bind_vertices(0, &instances);
                commands.bind_indices(&indices, vk::IndexType::UINT16);
                gpu.cmd_draw_indirect(commands.handle, plain.handle, 0, 2, 16);
                gpu.cmd_draw_indexed_indirect(commands.handle, indexed.handle, 0, 1, 20);
                gpu.cmd_draw_indirect_count(commands.handle, plain.handle, 32, count.handle, 0, 3, 16);
            });
        })?;
    }
    Ok(())
}

/// The first subpass writes attachment 0, which is not stored, and the second reads it and writes attachment 1.
unsafe fn two_subpasses(gpu: &Gpu) -> Result<vk::RenderPass> {
    let color = Layout::COLOR_ATTACHMENT_OPTIMAL;
    let input = Layout::SHADER_READ_ONLY_OPTIMAL;
    let attachment = vk::AttachmentDescription::builder()
        .format(CANVAS_FORMAT)
        .samples(vk::SampleCountFlags::_1)
        .load_op(vk::AttachmentLoadOp::CLEAR)
        .stencil_load_op(vk::AttachmentLoadOp::DONT_CARE);
    let attachments = [
        attachment
            .store_op(vk::AttachmentStoreOp::DONT_CARE)
            .final_layout(input),
        attachment.final_layout(color),
    ];
    let [written, read, target] = [(0, color), (0, input), (1, color)]
        .map(|(attachment, layout)| [vk::AttachmentReference { attachment, layout }]);
    let subpass = vk::SubpassDescription::builder();
    let subpasses = [
        subpass.color_attachments(&written),
        subpass.input_attachments(&read).color_attachments(&target),
    ];
    let dependencies = [vk::SubpassDependency::builder()
        .dst_subpass(1)
        .src_stage_mask(vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT)
        .src_access_mask(vk::AccessFlags::COLOR_ATTACHMENT_WRITE)
        .dst_stage_mask(vk::PipelineStageFlags::ALL_GRAPHICS)
        .dst_access_mask(vk::AccessFlags::INPUT_ATTACHMENT_READ | vk::AccessFlags::COLOR_ATTACHMENT_WRITE)
        .dependency_flags(vk::DependencyFlags::BY_REGION)];
    let info = vk::RenderPassCreateInfo::builder()
        .attachments(&attachments)
        .subpasses(&subpasses);
    Ok(gpu.own(gpu.create_render_pass(&info.dependencies(&dependencies), None)?))
}

/// Draws a red square to a transient attachment, which a second subpass turns blue. With `--imageless true` the
/// framebuffer names the usage of its images in place of the images.
pub unsafe fn subpasses(args: &Args) -> Result<()> {
    let imageless: bool = args.value("imageless", false)?;
    let gpu = Gpu::with(Needs::default().core(|core| core.v1_2.imageless_framebuffer = imageless.into()))?;
    let canvas = Canvas::new(&gpu)?;
    let usage = ImageUsage::COLOR_ATTACHMENT | ImageUsage::INPUT_ATTACHMENT | ImageUsage::TRANSIENT_ATTACHMENT;
    let transient = gpu.image("transient", ImageSpec::new(CANVAS_FORMAT, [SIDE; 2], usage))?;
    let render_pass = two_subpasses(&gpu)?;
    let views = [transient.view, canvas.image.view];

    let image = vk::FramebufferAttachmentImageInfo::builder()
        .width(SIDE)
        .height(SIDE)
        .layer_count(1);
    let images = [usage, Canvas::spec().info.usage].map(|usage| image.usage(usage).view_formats(&[CANVAS_FORMAT]));
    let mut described = vk::FramebufferAttachmentsCreateInfo::builder().attachment_image_infos(&images);
    let mut info = vk::FramebufferCreateInfo::builder()
        .render_pass(render_pass)
        .attachments(&views);
    let mut given = vk::RenderPassAttachmentBeginInfo::builder().attachments(&views);
    let clears = [vk::ClearValue {
        color: vk::ClearColorValue {
            float32: to_floats(BLACK),
        },
    }; 2];
    let mut begin = vk::RenderPassBeginInfo::builder()
        .render_pass(render_pass)
        .clear_values(&clears);
    if imageless {
        info = info
            .flags(vk::FramebufferCreateFlags::IMAGELESS)
            .push_next(&mut described);
        begin = begin.push_next(&mut given);
    }
    let framebuffer = gpu.own(gpu.create_framebuffer(&info.width(SIDE).height(SIDE).layers(1), None)?);
    let begin = begin.framebuffer(framebuffer).render_area(canvas.image.area());

    let first = gpu.graphics("first subpass", &rectangle_spec().subpass(render_pass, 0))?;
    let second = GraphicsSpec {
        shaders: vec![RECTANGLE_SHADER, shader!("programs/swap_channels.frag")],
        ..rectangle_spec()
    };
    let input = transient.descriptor(
        DescriptorType::INPUT_ATTACHMENT,
        vk::Sampler::null(),
        Layout::SHADER_READ_ONLY_OPTIMAL,
    );
    let second = gpu.graphics(
        "second subpass",
        &second.bindings(&[input.kind()]).subpass(render_pass, 1),
    )?;
    let set = gpu.descriptor_set(&second, &[input])?;
    args.frames()?.try_for_each(|frame| {
        canvas.frame(&[Rectangle::moving(frame, BLUE)], |commands| {
            gpu.cmd_begin_render_pass(commands.handle, &begin, vk::SubpassContents::INLINE);
            commands.viewport(canvas.image.area());
            commands.bind(&first, &[]);
            Rectangle::moving(frame, RED).draw(commands, &first);
            gpu.cmd_next_subpass(commands.handle, vk::SubpassContents::INLINE);
            commands.bind(&second, &[set]);
            Rectangle::whole(WHITE).draw(commands, &second);
            gpu.cmd_end_render_pass(commands.handle);
            canvas.image.layout.set(Layout::COLOR_ATTACHMENT_OPTIMAL);
        })
    })
}

/// Counts the samples of a draw between two timestamps. It gets the count from the pool, and copies it and the
/// timestamps, which differ on every run, into one mapped buffer.
pub unsafe fn queries(args: &Args) -> Result<()> {
    let gpu = Gpu::with(Needs::default().core(|core| core.v1_0.occlusion_query_precise = vk::TRUE))?;
    let canvas = Canvas::new(&gpu)?;
    let occlusion = gpu.query_pool(vk::QueryType::OCCLUSION, 1)?;
    let timestamps = gpu.query_pool(vk::QueryType::TIMESTAMP, 2)?;
    let results = gpu.buffer("results", 24, BufferUsage::TRANSFER_DST, Memory::Host)?;
    let flags = vk::QueryResultFlags::_64 | vk::QueryResultFlags::WAIT;
    for frame in args.frames()? {
        let width = 10 + frame % 50;
        let rectangle = [Rectangle::new([2, 2, width, 7], WHITE)];
        canvas.frame(&rectangle, |commands| {
            let handle = commands.handle;
            gpu.cmd_reset_query_pool(handle, occlusion, 0, 1);
            gpu.cmd_reset_query_pool(handle, timestamps, 0, 2);
            gpu.cmd_write_timestamp2(handle, vk::PipelineStageFlags2::TOP_OF_PIPE, timestamps, 0);
            commands.render(&canvas.pass(), || {
                gpu.cmd_begin_query(handle, occlusion, 0, vk::QueryControlFlags::PRECISE);
                canvas.draw(commands, &rectangle);
                gpu.cmd_end_query(handle, occlusion, 0);
            });
            gpu.cmd_write_timestamp2(handle, vk::PipelineStageFlags2::BOTTOM_OF_PIPE, timestamps, 1);
            gpu.cmd_copy_query_pool_results(handle, occlusion, 0, 1, results.handle, 0, 8, flags);
            gpu.cmd_copy_query_pool_results(handle, timestamps, 0, 2, results.handle, 8, 8, flags);
        })?;
        let mut samples = 0u64;
        gpu.get_query_pool_results(occlusion, 0, 1, bytemuck::bytes_of_mut(&mut samples), 8, flags)?;
        let copied: Vec<u64> = gpu.read(&results)?;
        check("samples", [samples, copied[0]], [u64::from(width) * 7; 2])?;
        check("timestamps are in order", copied[1] <= copied[2], true)?;
    }
    Ok(())
}
