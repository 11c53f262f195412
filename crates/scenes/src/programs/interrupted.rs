//! Programs whose passes change their results if a probe leaves them carelessly.

use vulkanalia::vk::{ExtConditionalRenderingExtensionDeviceCommands, ExtTransformFeedbackExtensionDeviceCommands};

use super::fragments::begin_rendering;
use super::support::*;

/// Draws a red square, and then a green one over it on the condition that an occlusion query has counted the first.
pub unsafe fn counted_condition(args: &Args) -> Result<()> {
    let conditions = vk::PhysicalDeviceConditionalRenderingFeaturesEXT::builder().conditional_rendering(true);
    let gpu = Gpu::with(
        Needs::default()
            .extension(vk::EXT_CONDITIONAL_RENDERING_EXTENSION)
            .features(conditions),
    )?;
    let canvas = Canvas::new(&gpu)?;
    let pool = gpu.query_pool(vk::QueryType::OCCLUSION, 1)?;
    let count = gpu.device_buffer("count", BufferUsage::CONDITIONAL_RENDERING_EXT, &[0u32])?;
    let [first, second] = [RED, GREEN].map(|color| Rectangle::new([8, 8, 16, 16], color));
    args.frames()?.try_for_each(|_| {
        canvas.frame(&[second], |commands| {
            gpu.cmd_reset_query_pool(commands.handle, pool, 0, 1);
            commands.render(&canvas.pass(), || {
                gpu.cmd_begin_query(commands.handle, pool, 0, vk::QueryControlFlags::empty());
                canvas.draw(commands, &[first]);
                gpu.cmd_end_query(commands.handle, pool, 0);
            });
            gpu.cmd_copy_query_pool_results(
                commands.handle,
                pool,
                0,
                1,
                count.handle,
                0,
                4,
                vk::QueryResultFlags::WAIT,
            );
            commands.barrier();
            commands.render(&Pass::default().color(&canvas.image, None), || {
                let condition = vk::ConditionalRenderingBeginInfoEXT::builder().buffer(count.handle);
                gpu.cmd_begin_conditional_rendering_ext(commands.handle, &condition);
                canvas.draw(commands, &[second]);
                gpu.cmd_end_conditional_rendering_ext(commands.handle);
            });
        })
    })
}

/// Subpass 0 clears the canvas to red. Subpass 1 reads it as an input and draws green to `samples`, which subpass 2
/// resolves into the canvas. Subpass 3 draws a blue square over that.
pub unsafe fn resolved_input(args: &Args) -> Result<()> {
    const GENERAL: Layout = Layout::GENERAL;
    let gpu = Gpu::new()?;
    let mut spec = Canvas::spec();
    spec.info.usage |= ImageUsage::INPUT_ATTACHMENT;
    let canvas = Canvas::on(&gpu, gpu.image("canvas", spec)?)?;
    let samples = gpu.image("samples", Canvas::spec().samples(vk::SampleCountFlags::_4))?;
    let attachments = [vk::SampleCountFlags::_1, vk::SampleCountFlags::_4].map(|count| {
        let described = vk::AttachmentDescription::builder()
            .format(CANVAS_FORMAT)
            .samples(count);
        described.load_op(vk::AttachmentLoadOp::CLEAR).final_layout(GENERAL)
    });
    let [single, several] = [0, 1].map(|index| [vk::AttachmentReference::builder().attachment(index).layout(GENERAL)]);
    let subpass = vk::SubpassDescription::builder();
    let subpasses = [
        subpass.color_attachments(&single),
        subpass.color_attachments(&several).input_attachments(&single),
        subpass.color_attachments(&several).resolve_attachments(&single),
        subpass.color_attachments(&single).preserve_attachments(&[1]),
    ];
    let access = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE;
    let dependencies = [0, 1, 2].map(|index| {
        let stages = vk::PipelineStageFlags::ALL_GRAPHICS;
        let order = vk::SubpassDependency::builder()
            .src_subpass(index)
            .dst_subpass(index + 1);
        order
            .src_stage_mask(stages)
            .dst_stage_mask(stages)
            .src_access_mask(access)
            .dst_access_mask(access)
    });
    let info = vk::RenderPassCreateInfo::builder()
        .attachments(&attachments)
        .subpasses(&subpasses);
    let pass = gpu.own(gpu.create_render_pass(&info.dependencies(&dependencies), None)?);
    let views = [canvas.image.view, samples.view];
    let info = vk::FramebufferCreateInfo::builder()
        .render_pass(pass)
        .attachments(&views);
    let framebuffer = gpu.own(gpu.create_framebuffer(&info.width(SIDE).height(SIDE).layers(1), None)?);
    let turning = GraphicsSpec {
        shaders: vec![RECTANGLE_SHADER, shader!("programs/turned_input.frag")],
        ..rectangle_spec()
    };
    let turning = turning
        .bindings(&[DescriptorType::INPUT_ATTACHMENT])
        .samples(vk::SampleCountFlags::_4);
    let turning = gpu.graphics("turning", &turning.subpass(pass, 1))?;
    let plain = gpu.graphics("plain", &rectangle_spec().subpass(pass, 3))?;
    let input = canvas
        .image
        .descriptor(DescriptorType::INPUT_ATTACHMENT, vk::Sampler::null(), GENERAL);
    let set = gpu.descriptor_set(&turning, &[input])?;
    let clears = [RED, BLACK].map(|color| vk::ClearValue {
        color: vk::ClearColorValue {
            float32: to_floats(color),
        },
    });
    let begin = vk::RenderPassBeginInfo::builder()
        .render_pass(pass)
        .framebuffer(framebuffer);
    let begin = begin.render_area(canvas.image.area()).clear_values(&clears);
    let square = Rectangle::new([8, 8, 16, 16], BLUE);
    args.frames()?.try_for_each(|_| {
        canvas.frame(&[Rectangle::whole(GREEN), square], |commands| {
            let next = || gpu.cmd_next_subpass(commands.handle, vk::SubpassContents::INLINE);
            gpu.cmd_begin_render_pass(commands.handle, &begin, vk::SubpassContents::INLINE);
            commands.viewport(canvas.image.area());
            next();
            commands.bind(&turning, &[set]);
            Rectangle::whole(BLACK).draw(commands, &turning);
            next();
            next();
            commands.bind(&plain, &[]);
            square.draw(commands, &plain);
            gpu.cmd_end_render_pass(commands.handle);
            canvas.image.layout.set(GENERAL);
        })
    })
}

/// Draws a red square and a green one over it, with four samples that only the pass has.
pub unsafe fn hidden_samples(args: &Args) -> Result<()> {
    let feature = vk::PhysicalDeviceMultisampledRenderToSingleSampledFeaturesEXT::builder()
        .multisampled_render_to_single_sampled(true);
    let gpu = Gpu::with(
        Needs::default()
            .extension(vk::EXT_MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_EXTENSION)
            .features(feature),
    )?;
    let mut spec = Canvas::spec();
    spec.info.flags = vk::ImageCreateFlags::MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_EXT;
    let canvas = Canvas::on(&gpu, gpu.image("canvas", spec)?)?;
    let pipeline = gpu.graphics("sampled", &rectangle_spec().samples(vk::SampleCountFlags::_4))?;
    let squares = [RED, GREEN].map(|color| Rectangle::new([8, 8, 16, 16], color));
    let color = vk::ClearColorValue {
        float32: to_floats(BLACK),
    };
    let attachment = vk::RenderingAttachmentInfo::builder()
        .image_view(canvas.image.view)
        .image_layout(Layout::COLOR_ATTACHMENT_OPTIMAL);
    let colors = [attachment
        .resolve_mode(vk::ResolveModeFlags::AVERAGE)
        .resolve_image_layout(Layout::COLOR_ATTACHMENT_OPTIMAL)
        .load_op(vk::AttachmentLoadOp::CLEAR)
        .clear_value(vk::ClearValue { color })];
    args.frames()?.try_for_each(|_| {
        canvas.frame(&squares, |commands| {
            let hidden = vk::MultisampledRenderToSingleSampledInfoEXT::builder()
                .multisampled_render_to_single_sampled_enable(true);
            let mut hidden = hidden.rasterization_samples(vk::SampleCountFlags::_4);
            commands.transition(&canvas.image, Layout::COLOR_ATTACHMENT_OPTIMAL);
            begin_rendering(
                &gpu,
                commands,
                vk::RenderingInfo::builder()
                    .color_attachments(&colors)
                    .push_next(&mut hidden),
                SIDE,
            );
            commands.bind(&pipeline, &[]);
            squares.iter().for_each(|square| square.draw(commands, &pipeline));
            gpu.cmd_end_rendering(commands.handle);
        })
    })
}

/// Draws a red square and a green one over it, which both write transform feedback. A second pass draws the rectangle
/// that the green one's first vertex has fed back.
pub unsafe fn transform_feedback(args: &Args) -> Result<()> {
    let feedback = vk::PhysicalDeviceTransformFeedbackFeaturesEXT::builder().transform_feedback(true);
    let gpu = Gpu::with(
        Needs::default()
            .extension(vk::EXT_TRANSFORM_FEEDBACK_EXTENSION)
            .features(feedback),
    )?;
    let canvas = Canvas::new(&gpu)?;
    let spec = GraphicsSpec {
        shaders: vec![shader!("programs/fed_back.vert"), COLOR_SHADER],
        ..rectangle_spec()
    };
    let (feeding, instanced) = (
        gpu.graphics("feeding", &spec)?,
        gpu.graphics("instanced", &instanced_spec())?,
    );
    let usage = BufferUsage::TRANSFORM_FEEDBACK_BUFFER_EXT | BufferUsage::VERTEX_BUFFER;
    let rectangles = gpu.device_buffer("rectangles", usage, &[Rectangle::new([0; 4], BLACK); 64])?;
    let counter = gpu.device_buffer("counter", BufferUsage::TRANSFORM_FEEDBACK_COUNTER_BUFFER_EXT, &[0u32])?;
    let squares = [RED, GREEN].map(|color| Rectangle::new([8, 8, 16, 16], color));
    args.frames()?.try_for_each(|_| {
        canvas.frame(&[squares[1], Rectangle::new([8, 40, 16, 16], GREEN)], |commands| {
            commands.fill(&counter, 0);
            commands.barrier();
            commands.render(&canvas.pass(), || {
                commands.bind(&feeding, &[]);
                gpu.cmd_bind_transform_feedback_buffers_ext(
                    commands.handle,
                    0,
                    &[rectangles.handle],
                    &[0],
                    &[vk::WHOLE_SIZE],
                );
                gpu.cmd_begin_transform_feedback_ext(commands.handle, 0, &[counter.handle], &[0]);
                squares.iter().for_each(|square| square.draw(commands, &feeding));
                gpu.cmd_end_transform_feedback_ext(commands.handle, 0, &[counter.handle], &[0]);
            });
            commands.barrier();
            commands.render(&Pass::default().color(&canvas.image, None), || {
                commands.bind(&instanced, &[]);
                commands.bind_vertices(0, &rectangles);
                gpu.cmd_draw(commands.handle, 6, 1, 0, 6);
            });
        })
    })
}
