//! Bloom, tone mapping and anti-aliasing.

use bytemuck::Pod;
use glam::Vec2;

use super::textures::HDR_FORMAT;
use crate::kit::vulkan::*;
use crate::kit::{Blend, Commands, Gpu, GraphicsSpec, Image, ImageSpec, Pass, Pipeline, Shader, shader};

const BLOOM_THRESHOLD: f32 = 1.3;
const BLOOM_STRENGTH: f32 = 0.55;
const EXPOSURE: f32 = 1.35;
const VIGNETTE: f32 = 1.0;

/// A fragment shader that is run over a whole target.
struct Filter {
    pipeline: Pipeline,
    set: vk::DescriptorSet,
}

impl Filter {
    fn apply<T: Pod>(&self, commands: Commands<'_>, target: &Image, constants: T) {
        commands.render(&Pass::default().color(target, Some([0.0; 4])), || {
            commands.bind(&self.pipeline, &[self.set]);
            if size_of::<T>() > 0 {
                commands.push(&self.pipeline, &constants);
            }
            commands.draw(3, 1);
        });
        commands.transition(target, Layout::SHADER_READ_ONLY_OPTIMAL);
    }
}

pub struct PostProcessing {
    bright: Image,
    half_blurred: Image,
    bloom: Image,
    tone_mapped: Image,
    pub output: Image,
    extract: Filter,
    blur_across: Filter,
    blur_down: Filter,
    tone_map: Filter,
    antialias: Filter,
}

impl PostProcessing {
    pub fn new(gpu: &Gpu, scene: &Image) -> Result<Self> {
        let usage = ImageUsage::COLOR_ATTACHMENT | ImageUsage::SAMPLED;
        let small = ImageSpec::new(HDR_FORMAT, scene.size.map(|side| side.div_ceil(4)), usage);
        let display = ImageSpec::new(Format::R8G8B8A8_UNORM, scene.size, usage | ImageUsage::TRANSFER_SRC);
        let bright = gpu.image("bloom.bright", small)?;
        let half_blurred = gpu.image("bloom.horizontal", small)?;
        let bloom = gpu.image("bloom.blurred", small)?;
        let tone_mapped = gpu.image("tonemapped", display)?;
        let output = gpu.image("final", display)?;

        let sampler = gpu.name(
            gpu.sampler(vk::Filter::LINEAR, vk::SamplerAddressMode::CLAMP_TO_EDGE)?,
            "sampler.clamp",
        )?;
        let filter = |name, shader: Shader, inputs: &[&Image], target: &Image| -> Result<Filter> {
            let spec = GraphicsSpec::new(&[shader!("demo/fullscreen.vert"), shader])
                .bindings(&vec![DescriptorType::COMBINED_IMAGE_SAMPLER; inputs.len()])
                .color(target.format, Blend::Opaque);
            let pipeline = gpu.graphics(name, &spec)?;
            let inputs: Vec<_> = inputs.iter().map(|input| input.sampled(sampler)).collect();
            Ok(Filter {
                pipeline,
                set: gpu.descriptor_set(&pipeline, &inputs)?,
            })
        };
        let blur_across = filter("bloom.blur", shader!("demo/blur.frag"), &[&bright], &half_blurred)?;
        let second_set = gpu.descriptor_set(&blur_across.pipeline, &[half_blurred.sampled(sampler)])?;
        Ok(Self {
            extract: filter("bloom.extract", shader!("demo/bright.frag"), &[scene], &bright)?,
            blur_down: Filter {
                set: second_set,
                ..blur_across
            },
            blur_across,
            tone_map: filter("tonemap", shader!("demo/tonemap.frag"), &[scene, &bloom], &tone_mapped)?,
            antialias: filter("antialias", shader!("demo/antialias.frag"), &[&tone_mapped], &output)?,
            bright,
            half_blurred,
            bloom,
            tone_mapped,
            output,
        })
    }

    pub fn draw(&self, commands: Commands<'_>, scene: &Image) {
        commands.label("Bloom", || {
            commands.transition(scene, Layout::SHADER_READ_ONLY_OPTIMAL);
            commands.label("Extract highlights", || {
                self.extract.apply(commands, &self.bright, [BLOOM_THRESHOLD])
            });
            commands.label("Blur across", || {
                self.blur_across.apply(commands, &self.half_blurred, Vec2::X)
            });
            commands.label("Blur down", || self.blur_down.apply(commands, &self.bloom, Vec2::Y));
        });
        let grading = [EXPOSURE, BLOOM_STRENGTH, VIGNETTE];
        commands.label("Tone map", || self.tone_map.apply(commands, &self.tone_mapped, grading));
        commands.label("Anti-alias", || self.antialias.apply(commands, &self.output, ()));
    }
}
