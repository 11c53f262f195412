//! Programs with several devices, or with no graphics queue.

use super::support::*;

/// Computes on one device and draws on another in each frame. Each has its own instance.
pub fn two_devices(args: &Args) -> Result<()> {
    let drawing = Gpu::new()?;
    let computing = Gpu::new()?;
    let canvas = Canvas::new(&drawing)?;
    let transform = Transform::new(&computing, args)?;
    for frame in args.frames()? {
        transform.fill(frame)?;
        computing.run(|commands| transform.record(commands))?;
        transform.check(frame)?;
        canvas.animate(frame..frame + 1, RED)?;
    }
    Ok(())
}

/// Draws on one device throughout. A second is made and used in frame 1, and destroyed in frame 2.
pub fn short_lived_device(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let canvas = Canvas::new(&gpu)?;
    canvas.animate(0..1, GREEN)?;
    let visitor = Gpu::new()?;
    let transform = Transform::new(&visitor, args)?;
    transform.fill(0)?;
    visitor.run(|commands| transform.record(commands))?;
    transform.check(0)?;
    canvas.animate(1..2, GREEN)?;
    drop(visitor);
    canvas.animate(2..4, GREEN)
}

/// Has only a queue that cannot draw.
pub fn compute_queue(args: &Args) -> Result<()> {
    let gpu = Gpu::with(Needs::default().compute_only())?;
    let transform = Transform::new(&gpu, args)?;
    args.frames()?.try_for_each(|frame| transform.fill_and_run(frame))
}

/// Submits three times and never ends a frame.
pub fn no_frames(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let transform = Transform::new(&gpu, args)?;
    (0..3).try_for_each(|seed| {
        transform.fill(seed)?;
        gpu.run(|commands| transform.record(commands))?;
        transform.check(seed)
    })
}
