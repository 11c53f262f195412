//! The shadow map and the lit scene.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4, vec3, vec4};
use vk::{CullModeFlags, Filter, SamplerAddressMode, VertexInputRate};

use super::meshes::{Mesh, Shape, Vertex};
use super::textures::{self, HDR_FORMAT, Surface};
use super::world::{Lantern, MeshInstance, World, sun_direction};
use crate::kit::vulkan::*;
use crate::kit::{Blend, Buffer, Commands, Gpu, GraphicsSpec, Image, ImageSpec, Memory, Pass, Pipeline, shader};

const SHADOW_FORMAT: Format = Format::D16_UNORM;
const SHADOW_SIZE: [u32; 2] = [1024; 2];
const MIRROR_OFFSET: u32 = 64;
const MATERIAL_OFFSET: u32 = 80;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Camera {
    view_projection: Mat4,
    inverse_view_projection: Mat4,
    position: Vec3,
    time: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Lighting {
    world_to_shadow: Mat4,
    sun_direction: Vec4,
    sun_color: Vec4,
    lanterns: [Lantern; 3],
}

pub struct Scene {
    pub color: Image,
    pub depth: Image,
    pub camera: Buffer,
    lighting: Buffer,
    shadow_map: Image,
    meshes: Vec<Mesh>,
    shadow: Pipeline,
    lit: Pipeline,
    mirrored: Pipeline,
    floor: Pipeline,
    /// A set for each [`Surface`].
    surface_sets: Vec<vk::DescriptorSet>,
    sky: Pipeline,
    sky_set: vk::DescriptorSet,
}

fn world_to_shadow() -> Mat4 {
    let view = Mat4::look_to_rh(vec3(0.0, 2.0, 0.0), -sun_direction(), Vec3::Y);
    Mat4::orthographic_rh(-5.5, 5.5, -3.5, 4.0, -8.0, 50.0) * view
}

fn shadow_pipeline(gpu: &Gpu) -> Result<Pipeline> {
    let mut spec = GraphicsSpec::new(&[shader!("demo/shadow.vert")])
        .vertex_buffer::<Vertex>(VertexInputRate::VERTEX, &Vertex::ATTRIBUTES[..1])
        .depth(SHADOW_FORMAT);
    spec.rasterization.depth_bias_enable = vk::TRUE;
    spec.rasterization.depth_bias_constant_factor = 2.0;
    spec.rasterization.depth_bias_slope_factor = 2.0;
    gpu.graphics("shadow", &spec)
}

fn lit_spec(depth: Format, blend: Blend, cull: CullModeFlags) -> GraphicsSpec {
    let uniform = DescriptorType::UNIFORM_BUFFER;
    let texture = DescriptorType::COMBINED_IMAGE_SAMPLER;
    GraphicsSpec::new(&[shader!("demo/mesh.vert"), shader!("demo/lit.frag")])
        .bindings(&[uniform, uniform, texture, texture, texture])
        .vertex_buffer::<Vertex>(VertexInputRate::VERTEX, &Vertex::ATTRIBUTES)
        .color(HDR_FORMAT, blend)
        .depth(depth)
        .cull(cull)
}

impl Scene {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        let depth_formats = [Format::D32_SFLOAT, Format::X8_D24_UNORM_PACK32];
        let depth_format = gpu.supported_format(&depth_formats, vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT)?;
        let color_spec = ImageSpec::new(HDR_FORMAT, size, ImageUsage::COLOR_ATTACHMENT | ImageUsage::SAMPLED);
        let depth_usage = ImageUsage::DEPTH_STENCIL_ATTACHMENT;
        let shadow_spec = ImageSpec::new(SHADOW_FORMAT, SHADOW_SIZE, depth_usage | ImageUsage::SAMPLED);
        let shadow_map = gpu.image("shadow.map", shadow_spec)?;
        let panorama = textures::panorama(gpu, sun_direction())?;
        let uniforms = |name, size: usize| gpu.buffer(name, size as u64, BufferUsage::UNIFORM_BUFFER, Memory::Host);
        let camera = uniforms("camera", size_of::<Camera>())?;
        let lighting = uniforms("lighting", size_of::<Lighting>())?;

        let repeating = gpu.name(
            gpu.sampler(Filter::LINEAR, SamplerAddressMode::REPEAT)?,
            "sampler.repeat",
        )?;
        let sky_sampler = gpu.sampler_with(Filter::LINEAR, SamplerAddressMode::CLAMP_TO_EDGE, |info| {
            info.address_mode_u = SamplerAddressMode::REPEAT;
        })?;
        let comparing = gpu.sampler_with(Filter::LINEAR, SamplerAddressMode::CLAMP_TO_BORDER, |info| {
            info.border_color = vk::BorderColor::FLOAT_OPAQUE_WHITE;
            info.compare_enable = vk::TRUE;
            info.compare_op = vk::CompareOp::LESS_OR_EQUAL;
        })?;
        let sky_texture = panorama.sampled(gpu.name(sky_sampler, "sampler.sky")?);
        let shadows = shadow_map.sampled(gpu.name(comparing, "sampler.shadow")?);

        let lit = gpu.graphics("lit", &lit_spec(depth_format, Blend::Opaque, CullModeFlags::BACK))?;
        let surface_set = |surface: Surface, name| {
            let albedo = surface.texture(gpu, name)?.sampled(repeating);
            gpu.descriptor_set(
                &lit,
                &[camera.uniform(), lighting.uniform(), sky_texture, shadows, albedo],
            )
        };
        let sky_spec = GraphicsSpec::new(&[shader!("demo/fullscreen.vert"), shader!("demo/sky.frag")])
            .bindings(&[DescriptorType::UNIFORM_BUFFER, DescriptorType::COMBINED_IMAGE_SAMPLER])
            .color(HDR_FORMAT, Blend::Opaque)
            .read_only_depth(depth_format);
        let sky = gpu.graphics("sky", &sky_spec)?;
        Ok(Self {
            color: gpu.image("scene.color", color_spec)?,
            depth: gpu.image("scene.depth", ImageSpec::new(depth_format, size, depth_usage))?,
            meshes: Shape::ALL
                .into_iter()
                .map(|shape| Mesh::new(gpu, shape))
                .collect::<Result<_>>()?,
            shadow: shadow_pipeline(gpu)?,
            mirrored: gpu.graphics(
                "lit.mirrored",
                &lit_spec(depth_format, Blend::Opaque, CullModeFlags::FRONT),
            )?,
            floor: gpu.graphics("lit.floor", &lit_spec(depth_format, Blend::Alpha, CullModeFlags::BACK))?,
            surface_sets: vec![
                surface_set(Surface::Marble, "marble")?,
                surface_set(Surface::Tiles, "tiles")?,
            ],
            sky_set: gpu.descriptor_set(&sky, &[camera.uniform(), sky_texture])?,
            camera,
            lighting,
            shadow_map,
            lit,
            sky,
        })
    }

    /// Writes the frame's uniform blocks.
    pub fn update(&self, gpu: &Gpu, world: &World) -> Result<()> {
        let aspect = self.color.size[0] as f32 / self.color.size[1] as f32;
        let projection = Mat4::from_scale(vec3(1.0, -1.0, 1.0)) * Mat4::perspective_rh(0.74, aspect, 0.5, 100.0);
        let view_projection = projection * Mat4::look_at_rh(world.eye, vec3(-0.6, 1.75, 0.0), Vec3::Y);
        let inverse_view_projection = view_projection.inverse();
        let camera = Camera {
            view_projection,
            inverse_view_projection,
            position: world.eye,
            time: world.time,
        };
        let lighting = Lighting {
            world_to_shadow: world_to_shadow(),
            sun_direction: sun_direction().extend(0.0),
            sun_color: vec4(3.6, 1.5, 0.55, 0.0),
            lanterns: world.lanterns,
        };
        gpu.write(&self.camera, 0, &[camera])?;
        gpu.write(&self.lighting, 0, &[lighting])
    }

    pub fn draw_shadows(&self, commands: Commands<'_>, world: &World) {
        commands.render(&Pass::default().depth(&self.shadow_map, Some(1.0)), || {
            commands.bind(&self.shadow, &[]);
            for instance in world
                .groups
                .iter()
                .filter(|group| group.casts_shadows)
                .flat_map(|group| &group.instances)
            {
                commands.push(&self.shadow, &(world_to_shadow() * instance.model));
                self.meshes[instance.shape as usize].draw(commands);
            }
        });
        commands.transition(&self.shadow_map, Layout::SHADER_READ_ONLY_OPTIMAL);
    }

    /// The floor is a mirror because everything is also drawn upside down beneath it, before it is blended on.
    pub fn draw(&self, commands: Commands<'_>, world: &World) {
        let pass = Pass::default()
            .color(&self.color, Some([0.0, 0.0, 0.0, 1.0]))
            .depth(&self.depth, Some(1.0));
        commands.render(&pass, || {
            for group in &world.groups {
                commands.label(group.name, || {
                    self.draw_instances(commands, &self.lit, 1.0, &group.instances)
                });
            }
            commands.label("Reflections", || {
                self.draw_instances(
                    commands,
                    &self.mirrored,
                    -1.0,
                    world.groups.iter().flat_map(|group| &group.instances),
                );
            });
            commands.label("Sky", || {
                commands.bind(&self.sky, &[self.sky_set]);
                commands.push(&self.sky, &sun_direction());
                commands.draw(3, 1);
            });
            commands.label("Floor", || {
                self.draw_instances(commands, &self.floor, 1.0, [&world.floor])
            });
        });
    }

    fn draw_instances<'a>(
        &self,
        commands: Commands<'_>,
        pipeline: &Pipeline,
        mirror: f32,
        instances: impl IntoIterator<Item = &'a MeshInstance>,
    ) {
        commands.bind(pipeline, &[]);
        commands.push_at(pipeline, MIRROR_OFFSET, &mirror);
        for instance in instances {
            commands.bind_sets(pipeline, &[self.surface_sets[instance.surface as usize]]);
            commands.push(pipeline, &instance.model);
            commands.push_at(pipeline, MATERIAL_OFFSET, &instance.material);
            self.meshes[instance.shape as usize].draw(commands);
        }
    }
}
