//! The demo: a round temple at sunset, drawn offscreen. A frame depends only on its number.

mod embers;
mod meshes;
mod post;
mod scene;
mod textures;
mod world;

use crate::kit::vulkan::*;
use crate::kit::{Gpu, Image};
use embers::Embers;
use post::PostProcessing;
use scene::Scene;
use world::SECONDS_PER_FRAME;

/// The width and height of a frame.
pub const SIZE: [u32; 2] = [960, 540];

/// Draws that many frames.
pub fn run(frames: u32) -> Result<()> {
    draw(&Gpu::new()?, frames, SIZE).map(drop)
}

/// Draws that many frames of that size, and gives the image that holds the last.
pub fn draw(gpu: &Gpu, frames: u32, size: [u32; 2]) -> Result<Image> {
    let scene = Scene::new(gpu, size)?;
    let embers = Embers::new(gpu, &scene)?;
    let post = PostProcessing::new(gpu, &scene.color)?;
    for frame in 0..frames {
        let world = world::at(frame as f32 * SECONDS_PER_FRAME);
        scene.update(gpu, &world)?;
        gpu.frame(|commands| {
            commands.label("Simulate embers", || embers.simulate(commands, frame));
            commands.label("Shadow map", || scene.draw_shadows(commands, &world));
            commands.label("Scene", || scene.draw(commands, &world));
            commands.label("Embers", || embers.draw(commands, &scene));
            post.draw(commands, &scene.color);
        })?;
    }
    Ok(post.output)
}
