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
