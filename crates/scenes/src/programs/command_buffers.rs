//! Programs that spread a frame over command buffers.

use super::support::*;

/// A red, a green and a blue square, each covering part of the one before.
fn staircase(frame: u32) -> [Rectangle; 3] {
    [(0, RED), (8, GREEN), (16, BLUE)].map(|(step, color)| Rectangle::new([step + frame % 16, step, 24, 24], color))
}

/// Draws red in the primary, green in a secondary that continues a pass, and blue in one that holds a whole pass.
/// The primary is recorded last, and binds a pipeline that the secondaries do not use.
pub fn secondaries(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let canvas = Canvas::new(&gpu)?;
    let blended = GraphicsSpec::new(&[RECTANGLE_SHADER, COLOR_SHADER]).color(CANVAS_FORMAT, Blend::Additive);
    let blended = gpu.graphics("primary only", &blended)?;
    let load = Pass::default().color(&canvas.image, None);
    for frame in args.frames()? {
        let [red, green, blue] = staircase(frame);
        let continuing = gpu.record_secondary(&[CANVAS_FORMAT], |commands| {
            commands.viewport(canvas.image.area());
            canvas.draw(commands, &[green]);
        })?;
        let whole_pass = gpu.record_secondary(&[], |commands| {
            commands.render_in_place(&load, || canvas.draw(commands, &[blue]));
        })?;
        canvas.frame(&[red, green, blue], |commands| {
            commands.render(&canvas.pass(), || {
                commands.bind(&blended, &[]);
                red.draw(commands, &blended);
            });
            let for_secondaries = load
                .clone()
                .flags(vk::RenderingFlags::CONTENTS_SECONDARY_COMMAND_BUFFERS);
            commands.render(&for_secondaries, || commands.execute(&[continuing]));
            commands.barrier();
            commands.execute(&[whole_pass]);
        })?;
    }
    Ok(())
}

/// One pass is suspended and resumed across three command buffers, which draw a square each.
pub fn suspended_rendering(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let canvas = Canvas::new(&gpu)?;
    let suspend = vk::RenderingFlags::SUSPENDING;
    let resume = vk::RenderingFlags::RESUMING;
    for frame in args.frames()? {
        let squares = staircase(frame);
        let mut buffers =
            vec![gpu.record(|commands| commands.transition(&canvas.image, Layout::COLOR_ATTACHMENT_OPTIMAL))?];
        for (square, flags) in squares.into_iter().zip([suspend, suspend | resume, resume]) {
            let pass = canvas.pass().flags(flags);
            buffers.push(gpu.record(|commands| commands.render_in_place(&pass, || canvas.draw(commands, &[square])))?);
        }
        buffers.push(gpu.record(|commands| canvas.finish(commands))?);
        gpu.submit_and_wait(&buffers)?;
        canvas.check(&squares)?;
    }
    Ok(())
}

/// Resets, records and submits one command buffer three times in a frame, each time in another way.
pub unsafe fn rerecorded_buffer(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let canvas = Canvas::new(&gpu)?;
    let pool = gpu.command_pool(gpu.queue.family)?;
    let buffer = gpu.command_buffer(pool, vk::CommandBufferLevel::PRIMARY)?;
    for frame in args.frames()? {
        let squares = staircase(frame);
        for (step, square) in squares.into_iter().enumerate() {
            match step {
                0 => gpu.reset_command_pool(pool, vk::CommandPoolResetFlags::empty())?,
                1 => gpu.reset_command_buffer(buffer, vk::CommandBufferResetFlags::empty())?,
                _ => {}
            }
            let pass = Pass::default().color(&canvas.image, (step == 0).then(|| to_floats(BLACK)));
            gpu.record_with(buffer, &vk::CommandBufferBeginInfo::default(), |commands| {
                commands.render(&pass, || canvas.draw(commands, &[square]));
            })?;
            gpu.submit_and_wait(&[buffer])?;
        }
        canvas.frame(&squares, |_| {})?;
    }
    Ok(())
}

/// Each frame gives up a long recording that would wipe the input, dispatches in its place, and then draws a long one.
pub unsafe fn abandoned_recording(args: &Args) -> Result<()> {
    const DRAWS: usize = 1000;
    let gpu = Gpu::new()?;
    let canvas = Canvas::new(&gpu)?;
    let transform = Transform::new(&gpu, args)?;
    let handle = gpu.command_buffer(gpu.pool, vk::CommandBufferLevel::PRIMARY)?;
    for frame in args.frames()? {
        gpu.begin_command_buffer(handle, &Default::default())?;
        (0..DRAWS).for_each(|_| gpu.cmd_fill_buffer(handle, transform.input.handle, 0, BYTES, 0));
        gpu.reset_command_buffer(handle, Default::default())?;
        transform.fill(frame)?;
        gpu.submit_and_wait(&[gpu.record_with(handle, &Default::default(), |commands| transform.record(commands))?])?;
        transform.check(frame)?;
        let squares = [Rectangle::moving(frame, GREEN); DRAWS];
        canvas.frame(&squares[..1], |commands| {
            commands.render(&canvas.pass(), || canvas.draw(commands, &squares))
        })?;
    }
    Ok(())
}
