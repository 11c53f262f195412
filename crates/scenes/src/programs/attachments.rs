//! Programs whose passes reach only some layers, subpasses or colour slots.

use vulkanalia::vk::KhrDynamicRenderingLocalReadExtensionDeviceCommands;

use super::support::*;

/// Gives location 1 the rectangle's colour, and location 0 its channels times 1, 2, 3 and 4 as integers.
const TWO_OUTPUTS: [Shader; 2] = [RECTANGLE_SHADER, shader!("programs/two_outputs.frag")];

fn clear_value(color: Rgba) -> vk::ClearValue {
    let float32 = to_floats(color);
    vk::ClearValue {
        color: vk::ClearColorValue { float32 },
    }
}

/// Records `body` in a pass that loads every layer of an image, which is in the last of `slots` colour slots.
unsafe fn render_layers(commands: Commands<'_>, image: &Image, slots: usize, body: impl FnOnce()) {
    commands.transition(image, Layout::COLOR_ATTACHMENT_OPTIMAL);
    let mut colors = vec![vk::RenderingAttachmentInfo::default(); slots];
    colors[slots - 1].image_view = image.view;
    colors[slots - 1].image_layout = image.layout.get();
    let info = vk::RenderingInfo::builder()
        .render_area(image.area())
        .layer_count(image.layers)
        .color_attachments(&colors);
    commands.gpu.cmd_begin_rendering(commands.handle, &info);
    commands.viewport(image.area());
    body();
    commands.gpu.cmd_end_rendering(commands.handle);
}

fn clearable_canvas(gpu: &Gpu, layers: u32) -> Result<Canvas<'_>> {
    let mut spec = Canvas::spec().layers(layers);
    spec.info.usage |= ImageUsage::TRANSFER_DST;
    Canvas::on(gpu, gpu.image("canvas", spec)?)
}

/// Clears both layers of the canvas to white and then to red, each time from the undefined layout. Layer 0 alone is
/// then cleared to black and drawn green by a pass of one layer, and drawn white and cleared to blue in a pass of two.
pub unsafe fn first_layer(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let canvas = clearable_canvas(&gpu, 2)?;
    let blue = vk::ClearAttachment::builder()
        .aspect_mask(vk::ImageAspectFlags::COLOR)
        .clear_value(clear_value(BLUE));
    let first_layer = vk::ClearRect::builder().rect(canvas.image.area()).layer_count(1);
    for _ in args.frames()? {
        gpu.run(|commands| {
            for color in [WHITE, RED] {
                canvas.image.layout.set(Layout::UNDEFINED);
                commands.clear_image(&canvas.image, to_floats(color));
            }
            canvas.paint(commands, &[Rectangle::whole(GREEN)]);
            render_layers(commands, &canvas.image, 1, || {
                canvas.draw(commands, &[Rectangle::whole(WHITE)]);
                gpu.cmd_clear_attachments(commands.handle, &[blue], &[first_layer]);
            });
            canvas.finish(commands);
        })?;
        let expected = |index| if index < SIDE * SIDE { BLUE } else { RED };
        check_all("layers", &gpu.read(&canvas.readback)?, expected)?;
    }
    Ok(())
}

/// The first subpass draws a red square on `scratch`, which is not stored, and the second a green one on the canvas.
pub unsafe fn unstored_subpass(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let canvas = Canvas::new(&gpu)?;
    let scratch = gpu.image("scratch", Canvas::spec())?;
    let layout = Layout::COLOR_ATTACHMENT_OPTIMAL;
    let stored = vk::AttachmentDescription::builder()
        .format(CANVAS_FORMAT)
        .samples(vk::SampleCountFlags::_1)
        .load_op(vk::AttachmentLoadOp::CLEAR)
        .final_layout(layout);
    let attachments = [stored.store_op(vk::AttachmentStoreOp::DONT_CARE), stored];
    let colors = [0, 1].map(|attachment| [vk::AttachmentReference { attachment, layout }]);
    let subpasses = [0, 1].map(|index| vk::SubpassDescription::builder().color_attachments(&colors[index]));
    let info = vk::RenderPassCreateInfo::builder().attachments(&attachments);
    let render_pass = gpu.own(gpu.create_render_pass(&info.subpasses(&subpasses), None)?);
    let views = [scratch.view, canvas.image.view];
    let info = vk::FramebufferCreateInfo::builder()
        .render_pass(render_pass)
        .attachments(&views);
    let clears = [clear_value(BLACK); 2];
    let begin = vk::RenderPassBeginInfo::builder()
        .render_pass(render_pass)
        .framebuffer(gpu.own(gpu.create_framebuffer(&info.width(SIDE).height(SIDE).layers(1), None)?))
        .render_area(canvas.image.area())
        .clear_values(&clears);
    let first = gpu.graphics("first subpass", &rectangle_spec().subpass(render_pass, 0))?;
    let second = gpu.graphics("second subpass", &rectangle_spec().subpass(render_pass, 1))?;
    args.frames()?.try_for_each(|frame| {
        canvas.frame(&[Rectangle::moving(frame, GREEN)], |commands| {
            gpu.cmd_begin_render_pass(commands.handle, &begin, vk::SubpassContents::INLINE);
            commands.viewport(canvas.image.area());
            commands.bind(&first, &[]);
            Rectangle::moving(frame, RED).draw(commands, &first);
            gpu.cmd_next_subpass(commands.handle, vk::SubpassContents::INLINE);
            commands.bind(&second, &[]);
            Rectangle::moving(frame, GREEN).draw(commands, &second);
            gpu.cmd_end_render_pass(commands.handle);
            canvas.image.layout.set(layout);
        })
    })
}

/// Draws a red square and then a blue one over it, with location 1 mapped to the canvas in slot 0, and location 0 to
/// the integers of `numbers` in slot 1.
pub unsafe fn swapped_locations(args: &Args) -> Result<()> {
    let features = vk::PhysicalDeviceDynamicRenderingLocalReadFeatures::builder().dynamic_rendering_local_read(true);
    let needs = Needs::default().extension(vk::KHR_DYNAMIC_RENDERING_LOCAL_READ_EXTENSION);
    let gpu = Gpu::with(needs.features(features))?;
    let canvas = Canvas::new(&gpu)?;
    let mut spec = Canvas::spec();
    spec.info.format = Format::R8G8B8A8_UINT;
    let numbers = gpu.image("numbers", spec)?;
    let locations = vk::RenderingAttachmentLocationInfo::builder().color_attachment_locations(&[1, 0]);
    let mut chained = locations.build();
    let spec = GraphicsSpec::new(&TWO_OUTPUTS)
        .color(CANVAS_FORMAT, Blend::Opaque)
        .color(numbers.format, Blend::Opaque);
    let pipeline = gpu.graphics_with("swapped", &spec, |info| {
        chained.next = info.next;
        info.next = (&raw const chained).cast();
    })?;
    let squares = [RED, BLUE].map(|color| Rectangle::moving(0, color));
    for _ in args.frames()? {
        canvas.frame(&squares, |commands| {
            commands.render(&canvas.pass().color(&numbers, Some([0.0; 4])), || {
                gpu.cmd_set_rendering_attachment_locations_khr(commands.handle, &locations);
                commands.bind(&pipeline, &[]);
                squares.iter().for_each(|square| square.draw(commands, &pipeline));
            });
        })?;
    }
    let is_covered = |index| squares[1].contains(index % SIDE, index / SIDE);
    let expected = |index| if is_covered(index) { [0u8, 0, 3, 4] } else { [0; 4] };
    check_all("numbers", &gpu.read_image(&numbers)?, expected)
}

/// Paints `earlier` red, and then draws a green square on the canvas, which is in slot 1 of a pass with no slot 0.
pub unsafe fn unused_slot(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let canvas = clearable_canvas(&gpu, 1)?;
    let earlier = Canvas::on(&gpu, gpu.image("earlier", Canvas::spec())?)?;
    let spec = GraphicsSpec::new(&TWO_OUTPUTS)
        .color(Format::UNDEFINED, Blend::Opaque)
        .color(CANVAS_FORMAT, Blend::Opaque);
    let pipeline = gpu.graphics("second slot", &spec)?;
    args.frames()?.try_for_each(|frame| {
        let square = Rectangle::moving(frame, GREEN);
        canvas.frame(&[square], |commands| {
            earlier.paint(commands, &[Rectangle::whole(RED)]);
            commands.clear_image(&canvas.image, to_floats(BLACK));
            render_layers(commands, &canvas.image, 2, || {
                commands.bind(&pipeline, &[]);
                square.draw(commands, &pipeline);
            });
        })
    })
}
