//! Programs whose frames finish what an earlier frame began. Each frame leaves its result in a buffer named `output`.

use super::carried::other_compute_queue;
use super::support::*;

const COPIED: ImageUsage = ImageUsage::TRANSFER_SRC.union(ImageUsage::TRANSFER_DST);

fn check_pattern(gpu: &Gpu, output: &Buffer, seed: u32) -> Result<()> {
    check_all("output", &gpu.read(output)?, |index| pattern(seed, index))
}

fn pattern_source(gpu: &Gpu, seed: u32) -> Result<Buffer> {
    gpu.host_buffer("", BufferUsage::TRANSFER_SRC, &pattern_words(seed))
}

/// Three queries each count the samples of a rectangle 7 pixels high, and 10, 11 and 12 wide. Frame N counts one that
/// is N + 20 wide with query N mod 3. Secondaries that were recorded once copy all three: before that as 32 bits with
/// their availability, and after it as 64 bits. The output is the transform of the copies.
pub unsafe fn earlier_queries(args: &Args) -> Result<()> {
    let gpu = Gpu::with(Needs::default().core(|core| core.v1_0.occlusion_query_precise = vk::TRUE))?;
    let canvas = Canvas::new(&gpu)?;
    let pool = gpu.query_pool(vk::QueryType::OCCLUSION, 3)?;
    let copies = word_buffer(&gpu, "copies", Memory::Device)?;
    let transform = Transform::between(&gpu, copies, word_buffer(&gpu, "output", Memory::Host)?)?;
    let count = |commands: Commands<'_>, query: u32, width: u32| {
        gpu.cmd_reset_query_pool(commands.handle, pool, query, 1);
        commands.render(&canvas.pass(), || {
            gpu.cmd_begin_query(commands.handle, pool, query, vk::QueryControlFlags::PRECISE);
            canvas.draw(commands, &[Rectangle::new([2, 2, width, 7], WHITE)]);
            gpu.cmd_end_query(commands.handle, pool, query);
        });
    };
    let copy = |offset: u64, flags: vk::QueryResultFlags| {
        gpu.record_secondary(&[], |commands| {
            let flags = flags | vk::QueryResultFlags::WAIT;
            commands.barrier();
            gpu.cmd_copy_query_pool_results(commands.handle, pool, 0, 3, copies.handle, offset, 8, flags);
            commands.barrier();
        })
    };
    let before = copy(0, vk::QueryResultFlags::WITH_AVAILABILITY)?;
    let after = copy(24, vk::QueryResultFlags::_64)?;
    let mut widths = [10, 11, 12];
    gpu.run(|commands| {
        (0..)
            .zip(widths)
            .for_each(|(query, width)| count(commands, query, width))
    })?;
    for frame in args.frames()? {
        let mut expected = widths.map(|width| [width * 7, 1]).concat();
        widths[frame as usize % 3] = frame % 40 + 20;
        expected.extend(widths.map(|width| [width * 7, 0]).concat());
        gpu.frame(|commands| {
            commands.fill(&copies, 0);
            commands.execute(&[before]);
            count(commands, frame % 3, frame % 40 + 20);
            commands.execute(&[after]);
            transform.record(commands);
        })?;
        let word = |index: u32| transformed(expected.get(index as usize).copied().unwrap_or(0));
        check_all("output", &gpu.read(&transform.output)?, word)?;
    }
    Ok(())
}

/// Before the first frame, the host fills a linear, preinitialised image named `image N` for each frame. That frame is
/// the first to name its layer 0, which it copies out and then clears. A second layer, where the driver allows one,
/// leaves the preinitialised layout at once.
pub unsafe fn preinitialized_images(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let kind = vk::ImageType::_2D;
    let tiling = vk::ImageTiling::LINEAR;
    let flags = vk::ImageCreateFlags::empty();
    let limits = gpu.instance.get_physical_device_image_format_properties(
        gpu.physical,
        CANVAS_FORMAT,
        kind,
        tiling,
        COPIED,
        flags,
    )?;
    let mut spec = ImageSpec::new(CANVAS_FORMAT, [SIDE; 2], COPIED).layers(limits.max_array_layers.min(2));
    (spec.info.tiling, spec.info.initial_layout) = (tiling, Layout::PREINITIALIZED);
    let layer = |image: &Image, base_array_layer| vk::ImageSubresourceRange {
        base_array_layer,
        layer_count: 1,
        ..image.range()
    };
    let make = |frame: u32| {
        let handle = gpu.unbound_image(&format!("image {frame}"), spec)?;
        let memory = gpu.allocate(gpu.get_image_memory_requirements(handle), Memory::Host)?;
        gpu.bind_image_memory(handle, memory, 0)?;
        let first = vk::ImageSubresource::builder().aspect_mask(vk::ImageAspectFlags::COLOR);
        let layout = gpu.get_image_subresource_layout(handle, &first);
        let start = gpu.map(memory)?;
        for (row, words) in (0..).zip(pattern_words(frame).chunks(SIDE as usize)) {
            let place = start.add((layout.offset + row * layout.row_pitch) as usize);
            place.copy_from_nonoverlapping(words.as_ptr().cast(), size_of_val(words));
        }
        gpu.unmap_memory(memory);
        let image = gpu.wrap_image(handle, spec)?;
        if image.layers > 1 {
            gpu.run(|commands| {
                commands.transition_range(&image, layer(&image, 1), Layout::PREINITIALIZED, Layout::GENERAL)
            })?;
        }
        Ok(image)
    };
    let images = args.frames()?.map(make).collect::<Result<Vec<_>>>()?;
    let output = word_buffer(&gpu, "output", Memory::Host)?;
    for (frame, image) in (0..).zip(&images) {
        let mut region = image.buffer_copy(0);
        region.image_subresource.layer_count = 1;
        gpu.frame(|commands| {
            let from = Layout::TRANSFER_SRC_OPTIMAL;
            let to = Layout::TRANSFER_DST_OPTIMAL;
            commands.transition_range(image, layer(image, 0), Layout::PREINITIALIZED, from);
            gpu.cmd_copy_image_to_buffer(commands.handle, image.handle, from, output.handle, &[region]);
            commands.transition_range(image, layer(image, 0), from, to);
            gpu.cmd_clear_color_image(
                commands.handle,
                image.handle,
                to,
                &Default::default(),
                &[layer(image, 0)],
            );
        })?;
        check_pattern(&gpu, &output, frame)?;
    }
    Ok(())
}

/// Takes an image that has been copied to into the layout for copying from it.
fn copy_barrier(image: &Image) -> vk::ImageMemoryBarrier2Builder<'static> {
    vk::ImageMemoryBarrier2::builder()
        .src_stage_mask(vk::PipelineStageFlags2::COPY)
        .src_access_mask(vk::AccessFlags2::TRANSFER_WRITE)
        .dst_stage_mask(vk::PipelineStageFlags2::COPY)
        .dst_access_mask(vk::AccessFlags2::TRANSFER_READ)
        .old_layout(Layout::TRANSFER_DST_OPTIMAL)
        .new_layout(Layout::TRANSFER_SRC_OPTIMAL)
        .image(image.handle)
        .subresource_range(image.range())
}

/// Each frame fills an image for the next, and sets two events that the next waits for: one that only the device can
/// use, with a barrier that changes the image's layout, and one in the first version's way.
pub unsafe fn split_barriers(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let image = gpu.image("image", ImageSpec::new(CANVAS_FORMAT, [SIDE; 2], COPIED))?;
    let output = word_buffer(&gpu, "output", Memory::Host)?;
    let stage = vk::PipelineStageFlags::TRANSFER;
    let event = |flags| {
        gpu.create_event(&vk::EventCreateInfo::builder().flags(flags), None)
            .map(|event| gpu.own(event))
    };
    let first = event(vk::EventCreateFlags::empty())?;
    let second = event(vk::EventCreateFlags::DEVICE_ONLY)?;
    let barriers = [copy_barrier(&image)];
    let dependency = vk::DependencyInfo::builder().image_memory_barriers(&barriers);
    let begin = |commands: Commands<'_>, source: &Buffer| {
        commands.copy_to_image(source, &image);
        gpu.cmd_set_event(commands.handle, first, stage);
        gpu.cmd_set_event2(commands.handle, second, &dependency);
    };
    let source = pattern_source(&gpu, 0)?;
    gpu.run(|commands| begin(commands, &source))?;
    for frame in args.frames()? {
        let source = pattern_source(&gpu, frame + 1)?;
        gpu.frame(|commands| {
            let none: (
                &[vk::MemoryBarrier],
                &[vk::BufferMemoryBarrier],
                &[vk::ImageMemoryBarrier],
            ) = (&[], &[], &[]);
            gpu.cmd_wait_events(commands.handle, &[first], stage, stage, none.0, none.1, none.2);
            gpu.cmd_wait_events2(commands.handle, &[second], &[dependency]);
            image.layout.set(Layout::TRANSFER_SRC_OPTIMAL);
            commands.copy_from_image(&image, &output);
            gpu.cmd_reset_event(commands.handle, first, vk::PipelineStageFlags::ALL_COMMANDS);
            gpu.cmd_reset_event2(commands.handle, second, vk::PipelineStageFlags2::ALL_COMMANDS);
            commands.barrier();
            begin(commands, &source);
        })?;
        check_pattern(&gpu, &output, frame)?;
    }
    Ok(())
}

/// A queue of another family ends each frame by filling an image and a buffer, and releasing them. In the next, the
/// main queue acquires both, and copies half of the output from each. With `--from-main true` the queues change roles.
pub unsafe fn late_acquires(args: &Args) -> Result<()> {
    let gpu = Gpu::with(Needs::default().every_queue_family())?;
    let other = other_compute_queue(&gpu)?;
    let [giver, taker] = if args.value("from-main", false)? {
        [gpu.queue, other]
    } else {
        [other, gpu.queue]
    };
    let image = gpu.image("image", ImageSpec::new(CANVAS_FORMAT, [SIDE; 2], COPIED))?;
    let buffer = word_buffer(&gpu, "buffer", Memory::Device)?;
    let output = word_buffer(&gpu, "output", Memory::Host)?;
    let images = [copy_barrier(&image)
        .src_queue_family_index(giver.family)
        .dst_queue_family_index(taker.family)];
    let buffers = [vk::BufferMemoryBarrier2::builder()
        .src_stage_mask(vk::PipelineStageFlags2::COPY)
        .src_access_mask(vk::AccessFlags2::TRANSFER_WRITE)
        .dst_stage_mask(vk::PipelineStageFlags2::COPY)
        .dst_access_mask(vk::AccessFlags2::TRANSFER_READ)
        .src_queue_family_index(giver.family)
        .dst_queue_family_index(taker.family)
        .buffer(buffer.handle)
        .size(vk::WHOLE_SIZE)];
    let handover = vk::DependencyInfo::builder()
        .image_memory_barriers(&images)
        .buffer_memory_barriers(&buffers);
    let pools = [gpu.command_pool(giver.family)?, gpu.command_pool(taker.family)?];
    let done = gpu.timeline()?;
    let give = |seed: u32| {
        let source = pattern_source(&gpu, seed)?;
        let value = 2 * u64::from(seed);
        let work = gpu.record_from(pools[0], |commands| {
            image.layout.set(Layout::UNDEFINED);
            commands.copy_to_image(&source, &image);
            commands.copy_buffer(&source, &buffer);
            gpu.cmd_pipeline_barrier2(commands.handle, &handover);
            if seed > 0 {
                commands.end_frame();
            }
        })?;
        gpu.submit_between(giver, &[(done, value)], &[work], &[(done, value + 1)])
    };
    let take = gpu.record_from(pools[1], |commands| {
        gpu.cmd_pipeline_barrier2(commands.handle, &handover);
        image.layout.set(Layout::TRANSFER_SRC_OPTIMAL);
        commands.copy_from_image(&image, &output);
        commands.barrier();
        commands.copy_buffer(
            &Buffer {
                size: BYTES / 2,
                ..buffer
            },
            &output,
        );
        commands.barrier();
    })?;
    give(0)?;
    for frame in args.frames()? {
        let value = 2 * u64::from(frame) + 1;
        gpu.submit_between(taker, &[(done, value)], &[take], &[(done, value + 1)])?;
        gpu.wait_timeline(done, value + 1)?;
        check_pattern(&gpu, &output, frame)?;
        give(frame + 1)?;
    }
    Ok(())
}

/// Frames take turns with the two halves of an allocation. Each binds a new buffer to its half, copies out what an
/// earlier buffer left there, and leaves a new pattern. The memory is the device's; any that `--memory` names has been
/// mapped once.
pub unsafe fn inherited_memory(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let output = word_buffer(&gpu, "output", Memory::Host)?;
    let kind = args.value("memory", Memory::Device)?;
    let make = || gpu.unbound_buffer("", BYTES, BufferUsage::TRANSFER_SRC | BufferUsage::TRANSFER_DST);
    let requirements = gpu.get_buffer_memory_requirements(make()?);
    let half = requirements.size.next_multiple_of(requirements.alignment);
    let memory = gpu.allocate(
        vk::MemoryRequirements {
            size: 2 * half,
            ..requirements
        },
        kind,
    )?;
    if kind != Memory::Device {
        gpu.map(memory)?;
        gpu.unmap_memory(memory);
    }
    for seed in 0..args.frames()?.end + 2 {
        let buffer = Buffer {
            handle: make()?,
            memory,
            size: BYTES,
            kind,
            mapped: std::ptr::null_mut(),
        };
        gpu.bind_buffer_memory(buffer.handle, memory, u64::from(seed % 2) * half)?;
        let source = pattern_source(&gpu, seed)?;
        let frame = seed.checked_sub(2);
        gpu.run(|commands| {
            if frame.is_some() {
                commands.copy_buffer(&buffer, &output);
                commands.barrier();
                commands.end_frame();
            }
            commands.copy_buffer(&source, &buffer);
        })?;
        gpu.destroy(buffer.handle);
        frame.map_or(Ok(()), |frame| check_pattern(&gpu, &output, frame))?;
    }
    Ok(())
}
