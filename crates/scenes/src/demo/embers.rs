//! Particles that a compute shader moves and an instanced draw blends onto the scene.

use super::scene::Scene;
use super::textures::HDR_FORMAT;
use super::world::SECONDS_PER_FRAME;
use crate::kit::vulkan::*;
use crate::kit::{Blend, Buffer, Commands, Gpu, GraphicsSpec, Pass, Pipeline, shader};

const COUNT: u32 = 1536;

/// The first frame runs this many steps, so that the air is already full.
const FIRST_STEPS: u32 = 240;

/// The `Ember` of `embers.comp`. One that is all zeros has burnt out.
type Ember = [u32; 8];

pub struct Embers {
    buffer: Buffer,
    simulation: Pipeline,
    simulation_set: vk::DescriptorSet,
    sprites: Pipeline,
    sprite_set: vk::DescriptorSet,
}

impl Embers {
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        let usage = BufferUsage::STORAGE_BUFFER | BufferUsage::VERTEX_BUFFER;
        let buffer = gpu.device_buffer("embers", usage, &vec![Ember::default(); COUNT as usize])?;
        let simulation = gpu.compute(
            "embers.simulate",
            shader!("demo/embers.comp"),
            &[DescriptorType::STORAGE_BUFFER],
        )?;
        let attributes = [(Format::R32G32B32_SFLOAT, 0), (Format::R32_SFLOAT, 12)];
        let spec = GraphicsSpec::new(&[shader!("demo/ember.vert"), shader!("demo/ember.frag")])
            .bindings(&[DescriptorType::UNIFORM_BUFFER])
            .vertex_buffer::<Ember>(vk::VertexInputRate::INSTANCE, &attributes)
            .color(HDR_FORMAT, Blend::Additive)
            .read_only_depth(scene.depth.format);
        let sprites = gpu.graphics("embers.draw", &spec)?;
        let simulation_set = gpu.descriptor_set(&simulation, &[buffer.storage()])?;
        let sprite_set = gpu.descriptor_set(&sprites, &[scene.camera.uniform()])?;
        Ok(Self {
            buffer,
            simulation,
            simulation_set,
            sprites,
            sprite_set,
        })
    }

    pub fn simulate(&self, commands: Commands<'_>, frame: u32) {
        let steps = if frame == 0 { FIRST_STEPS } else { 1 };
        commands.bind(&self.simulation, &[self.simulation_set]);
        commands.push(&self.simulation, &[SECONDS_PER_FRAME.to_bits(), steps]);
        commands.dispatch([COUNT / 64, 1, 1]);
        commands.barrier();
    }

    pub fn draw(&self, commands: Commands<'_>, scene: &Scene) {
        commands.render(
            &Pass::default().color(&scene.color, None).depth(&scene.depth, None),
            || {
                commands.bind(&self.sprites, &[self.sprite_set]);
                commands.bind_vertices(0, &self.buffer);
                commands.draw(6, COUNT);
            },
        );
    }
}
