//! Programs whose copies are made by the host, carry the results of queries, or span submits.

use vulkanalia::vk::{ExtDebugUtilsExtensionInstanceCommands, ExtHostImageCopyExtensionDeviceCommands};

use super::support::*;

/// Twice a frame, the host copies a texel to `texture` and a submit shows it: red, and then green or, with
/// `--blue true`, blue.
pub unsafe fn host_uploads(args: &Args) -> Result<()> {
    let features = vk::PhysicalDeviceHostImageCopyFeatures::builder().host_image_copy(true);
    let needs = Needs::default().extension(vk::EXT_HOST_IMAGE_COPY_EXTENSION);
    let gpu = Gpu::with(needs.features(features))?;
    let usage = ImageUsage::SAMPLED | ImageUsage::HOST_TRANSFER;
    let image = gpu.image("texture", ImageSpec::new(CANVAS_FORMAT, [1, 1], usage))?;
    let transition = vk::HostImageLayoutTransitionInfo::builder()
        .image(image.handle)
        .subresource_range(image.range());
    gpu.transition_image_layout_ext(&[transition.new_layout(Layout::GENERAL)])?;
    let canvas = Canvas {
        pipeline: gpu.graphics("textured", &textured_spec())?,
        ..Canvas::new(&gpu)?
    };
    let sampler = nearest_sampler(&gpu)?;
    let texture = image.descriptor(DescriptorType::COMBINED_IMAGE_SAMPLER, sampler, Layout::GENERAL);
    let set = gpu.descriptor_set(&canvas.pipeline, &[texture])?;
    let upload = |texel: Rgba| {
        let regions = [vk::MemoryToImageCopy {
            host_pointer: texel.as_ptr().cast(),
            image_subresource: image.mip(0),
            image_extent: image.extent(0),
            ..Default::default()
        }];
        let copy = vk::CopyMemoryToImageInfo::builder().dst_image(image.handle);
        gpu.copy_memory_to_image_ext(&copy.dst_image_layout(Layout::GENERAL).regions(&regions))
    };
    let show = |commands: Commands<'_>| {
        commands.bind_sets(&canvas.pipeline, &[set]);
        canvas.paint(commands, &[Rectangle::whole(WHITE)]);
    };
    let second = if args.value("blue", false)? { BLUE } else { GREEN };
    for _ in args.frames()? {
        upload(RED)?;
        gpu.run(show)?;
        upload(second)?;
        canvas.frame(&[Rectangle::whole(second)], show)?;
    }
    Ok(())
}

/// The host writes two words of `--stale` and one of `--word`. A timestamp, copied with a stride of 0, replaces the
/// first two, and all three go on through `relay` to `results`.
pub unsafe fn relayed_timestamp(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let [stale, word]: [u32; 2] = [args.value("stale", 1)?, args.value("word", 2)?];
    let usage = BufferUsage::TRANSFER_SRC | BufferUsage::TRANSFER_DST;
    let source = gpu.buffer("source", 12, usage, Memory::Host)?;
    let relay = gpu.buffer("relay", 12, usage, Memory::Device)?;
    let results = gpu.buffer("results", 12, usage, Memory::Host)?;
    let pool = gpu.query_pool(vk::QueryType::TIMESTAMP, 1)?;
    let flags = vk::QueryResultFlags::_64 | vk::QueryResultFlags::WAIT;
    for _ in args.frames()? {
        gpu.write(&source, 0, &[stale, stale, word])?;
        gpu.frame(|commands| {
            gpu.cmd_reset_query_pool(commands.handle, pool, 0, 1);
            gpu.cmd_write_timestamp2(commands.handle, vk::PipelineStageFlags2::ALL_COMMANDS, pool, 0);
            gpu.cmd_copy_query_pool_results(commands.handle, pool, 0, 1, source.handle, 0, 0, flags);
            for (from, to) in [(&source, &relay), (&relay, &results)] {
                commands.barrier();
                commands.copy_buffer(from, to);
            }
        })?;
        let words: Vec<u32> = gpu.read(&results)?;
        check("the timestamp arrived", words[..2] != [stale; 2], true)?;
        check("word", words[2], word)?;
    }
    Ok(())
}

/// Fills a buffer in each of two submits, with a label on the queue between them, and then draws a square of 256 pixels.
pub unsafe fn labelled_queue(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let canvas = Canvas::new(&gpu)?;
    let buffer = gpu.buffer("filled", 4, BufferUsage::TRANSFER_DST, Memory::Device)?;
    let label = vk::DebugUtilsLabelEXT::builder().label_name(b"between\0");
    args.frames()?.try_for_each(|frame| {
        gpu.run(|commands| commands.fill(&buffer, 1))?;
        gpu.instance
            .queue_insert_debug_utils_label_ext(gpu.queue.handle, &label);
        let square = [Rectangle::moving(frame, GREEN)];
        canvas.frame(&square, |commands| {
            commands.fill(&buffer, 2);
            canvas.paint(commands, &square);
        })
    })
}
