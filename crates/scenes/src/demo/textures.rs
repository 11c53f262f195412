//! The textures of the demo: stone from the CPU and a sky from the GPU.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec3, vec3};

use crate::kit::vulkan::*;
use crate::kit::{Gpu, Image, ImageSpec, shader};

pub const HDR_FORMAT: Format = Format::R16G16B16A16_SFLOAT;
const SIDE: u32 = 256;
const PANORAMA_SIZE: [u32; 2] = [2048, 256];

#[derive(Clone, Copy)]
pub enum Surface {
    Marble,
    Tiles,
}

/// Smooth noise that repeats after the unit square, which it divides into `cells` each way.
fn noise(u: f32, v: f32, cells: u32) -> f32 {
    let x = u * cells as f32;
    let y = v * cells as f32;
    let corner = |right: u32, down: u32| {
        let cell = ((x as u32 + right) % cells + (y as u32 + down) % cells * 131 + cells).wrapping_mul(0x9e37_79b9);
        ((cell ^ (cell >> 15)).wrapping_mul(0x85eb_ca6b) >> 16) as f32 / 65535.0
    };
    let [across, along] = [x.fract(), y.fract()].map(|part| part * part * (3.0 - 2.0 * part));
    corner(0, 0)
        .lerp(corner(1, 0), across)
        .lerp(corner(0, 1).lerp(corner(1, 1), across), along)
}

/// 1 on a vein of marble, falling to 0 between veins.
fn vein(u: f32, v: f32) -> f32 {
    let turbulence = noise(u, v, 4) + noise(u, v, 11) * 0.4 + noise(u, v, 32) * 0.15;
    (1.0 - ((u + v + turbulence * 0.7) * TAU).sin().abs()).powi(4)
}

impl Surface {
    /// The colour, and how glossy it is.
    fn texel(self, u: f32, v: f32) -> (Vec3, f32) {
        let from_joint = |coordinate: f32| ((coordinate * 2.0).fract() - 0.5).abs();
        match self {
            Self::Marble => (vec3(0.93, 0.9, 0.85).lerp(vec3(0.66, 0.63, 0.62), vein(u, v)), 1.0),
            Self::Tiles if from_joint(u).max(from_joint(v)) > 0.488 => (Vec3::splat(0.12), 0.1),
            Self::Tiles if (u < 0.5) == (v < 0.5) => (vec3(0.13, 0.17, 0.2).lerp(Vec3::splat(0.36), vein(u, v)), 1.0),
            Self::Tiles => (vec3(0.68, 0.65, 0.62).lerp(Vec3::splat(0.42), vein(v, u)), 0.85),
        }
    }

    pub fn texture(self, gpu: &Gpu, name: &str) -> Result<Image> {
        let texels = (0..SIDE * SIDE).map(|index| {
            let [u, v] = [index % SIDE, index / SIDE].map(|texel| (texel as f32 + 0.5) / SIDE as f32);
            let (color, gloss) = self.texel(u, v);
            [color.x, color.y, color.z, gloss].map(|channel| (channel * 255.0) as u8)
        });
        let spec = ImageSpec::new(Format::R8G8B8A8_SRGB, [SIDE; 2], ImageUsage::SAMPLED).mips(SIDE.ilog2() + 1);
        gpu.texture(name, spec, &texels.collect::<Vec<_>>())
    }
}

/// The sky, with blurred mips for rough reflections.
pub fn panorama(gpu: &Gpu, sun_direction: Vec3) -> Result<Image> {
    let usage = ImageUsage::STORAGE | ImageUsage::SAMPLED | ImageUsage::TRANSFER_SRC | ImageUsage::TRANSFER_DST;
    let image = gpu.image("sky.panorama", ImageSpec::new(HDR_FORMAT, PANORAMA_SIZE, usage).mips(6))?;
    let pipeline = gpu.compute(
        "sky.paint",
        shader!("demo/panorama.comp"),
        &[DescriptorType::STORAGE_IMAGE],
    )?;
    let set = gpu.descriptor_set(&pipeline, &[image.storage()])?;
    gpu.run(|commands| {
        commands.label("Paint sky", || {
            commands.transition(&image, Layout::GENERAL);
            commands.bind(&pipeline, &[set]);
            commands.push(&pipeline, &sun_direction);
            commands.dispatch([PANORAMA_SIZE[0] / 8, PANORAMA_SIZE[1] / 8, 1]);
            commands.generate_mips(&image);
            commands.transition(&image, Layout::SHADER_READ_ONLY_OPTIMAL);
        });
    })?;
    Ok(image)
}
