//! Programs each of whose frames depends on what the frames before it left behind.

use super::support::*;

/// Frames 0, 2, 4 and so on end while their work still waits for the host, which then fills the input and signals.
/// With `--submit-first true` it makes an empty submit before that.
pub fn signal_after_frame(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let transform = Transform::new(&gpu, args)?;
    let start = gpu.timeline()?;
    let done = gpu.timeline()?;
    let work = transform.record_frame()?;
    for frame in args.frames()? {
        let value = u64::from(frame) + 1;
        let is_late = frame % 2 == 0;
        let release = || transform.fill(frame).and_then(|()| gpu.signal_timeline(start, value));
        if !is_late {
            release()?;
        }
        gpu.submit_between(gpu.queue, &[(start, value)], &[work], &[(done, value)])?;
        if is_late {
            if args.value("submit-first", false)? {
                gpu.submit_between(gpu.queue, &[], &[], &[])?;
            }
            release()?;
        }
        gpu.wait_timeline(done, value)?;
        transform.check(frame)?;
    }
    Ok(())
}

/// Each frame paints one more sample of a multisampled image, so the resolved red rises by 60 a frame up to 240. A
/// texture of noise named `idle` is filled before the first frame and never used.
pub fn growing_samples(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let samples = vk::SampleCountFlags::_4;
    let noise: Vec<_> = (0..512 * 512u32)
        .map(|index| xxhash_rust::xxh3::xxh3_64(&index.to_le_bytes()) as u32)
        .collect();
    gpu.texture(
        "idle",
        ImageSpec::new(CANVAS_FORMAT, [512; 2], ImageUsage::SAMPLED),
        &noise,
    )?;
    let spec = ImageSpec::new(CANVAS_FORMAT, [SIDE; 2], ImageUsage::COLOR_ATTACHMENT).samples(samples);
    let canvas = Canvas::new(&gpu)?;
    let multisampled = gpu.image("multisampled", spec)?;
    for frame in args.frames()? {
        let mask = [1 << (frame % 4)];
        let multisample = vk::PipelineMultisampleStateCreateInfo::builder()
            .rasterization_samples(samples)
            .sample_mask(&mask);
        let pipeline = gpu.graphics_with("", &rectangle_spec(), |info| info.multisample_state = &*multisample)?;
        let pass = Pass::default()
            .color(&multisampled, (frame == 0).then_some(to_floats(BLACK)))
            .resolve(&canvas.image);
        canvas.frame(
            &[Rectangle::whole([60 * (frame.min(3) as u8 + 1), 0, 0, 255])],
            |commands| {
                commands.render(&pass, || {
                    commands.bind(&pipeline, &[]);
                    Rectangle::whole([240, 0, 0, 255]).draw(commands, &pipeline);
                });
            },
        )?;
    }
    Ok(())
}

pub fn other_compute_queue(gpu: &Gpu) -> Result<Queue> {
    let is_other = |queue: &&Queue| queue.family != gpu.queue.family && queue.flags.contains(vk::QueueFlags::COMPUTE);
    Ok(*gpu
        .queues
        .iter()
        .find(is_other)
        .ok_or_else(|| Unsupported("a second queue family that can compute".to_owned()))?)
}

/// A queue of another family owns an image. In each frame it reads back the colour that the frame before left in it,
/// and clears it to the next.
pub fn image_on_other_queue(args: &Args) -> Result<()> {
    let gpu = Gpu::with(Needs::default().every_queue_family())?;
    let other = other_compute_queue(&gpu)?;
    let image = gpu.image(
        "owned",
        ImageSpec::new(
            CANVAS_FORMAT,
            [8, 8],
            ImageUsage::TRANSFER_SRC | ImageUsage::TRANSFER_DST,
        ),
    )?;
    let readback = gpu.buffer("readback", 8 * 8 * 4, BufferUsage::TRANSFER_DST, Memory::Host)?;
    let pool = gpu.command_pool(other.family)?;
    let done = gpu.timeline()?;
    let color = |frame: u32| [frame as u8, 9, 99, 255];
    for frame in args.frames()? {
        let work = gpu.record_from(pool, |commands| {
            if frame == 0 {
                commands.clear_image(&image, to_floats(color(0)));
            }
            commands.copy_from_image(&image, &readback);
            commands.clear_image(&image, to_floats(color(frame + 1)));
            commands.barrier();
            commands.end_frame();
        })?;
        gpu.submit_between(other, &[], &[work], &[(done, u64::from(frame) + 1)])?;
        gpu.wait_timeline(done, u64::from(frame) + 1)?;
        check_all("readback", &gpu.read(&readback)?, |_| color(frame))?;
    }
    Ok(())
}
