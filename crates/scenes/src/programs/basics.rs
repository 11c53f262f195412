//! The plainest programs that draw and that compute.

use super::support::*;

/// Each frame clears the canvas, then draws a red rectangle and a moving green square over it.
pub fn rectangles(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let canvas = Canvas::new(&gpu)?;
    for frame in args.frames()? {
        let rectangles = [Rectangle::new([8, 16, 48, 32], RED), Rectangle::moving(frame, GREEN)];
        canvas.frame(&rectangles, |commands| canvas.paint(commands, &rectangles))?;
    }
    Ok(())
}

/// Each frame writes a mapped buffer, transforms it with one dispatch and reads the result through another mapping.
pub fn compute(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let transform = Transform::new(&gpu, args)?;
    args.frames()?.try_for_each(|frame| transform.fill_and_run(frame))
}

/// The demo scene, `--width` pixels wide. `--out` saves its last frame as a PPM file.
pub fn demo(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let width = args.value("width", crate::demo::SIZE[0])?;
    let image = crate::demo::draw(&gpu, args.frames()?.end, [width, width * 9 / 16])?;
    // Reading back is a submit after the last frame, which would be a frame of its own in every capture of the demo.
    if let Some(path) = args.text("out") {
        let pixels = gpu.read_image(&image)?;
        println!("last frame: {}", hash(&pixels));
        save_ppm(path, image.size, &pixels)?;
    }
    Ok(())
}

/// Uploads 4 MiB that cannot be compressed in each frame, and copies the end of it back.
pub fn noise(args: &Args) -> Result<()> {
    const SIZE: u64 = 4 << 20;
    let gpu = Gpu::new()?;
    let source = gpu.buffer("noise", SIZE, BufferUsage::TRANSFER_SRC, Memory::Host)?;
    let end = gpu.buffer("end", 8, BufferUsage::TRANSFER_DST, Memory::Host)?;
    let mut state = 1u64;
    for _ in args.frames()? {
        let mut next = |_| {
            state ^= state << 13;
            state ^= state >> 7;
            state ^= state << 17;
            state
        };
        gpu.write(&source, 0, &(0..SIZE / 8).map(&mut next).collect::<Vec<_>>())?;
        let region = vk::BufferCopy {
            src_offset: SIZE - 8,
            dst_offset: 0,
            size: 8,
        };
        // SAFETY: the region lies in both buffers.
        gpu.frame(|commands| unsafe { gpu.cmd_copy_buffer(commands.handle, source.handle, end.handle, &[region]) })?;
        check("last word", gpu.read::<u64>(&end)?[0], state)?;
    }
    Ok(())
}
