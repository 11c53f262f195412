//! A scene that builds its draws on the GPU, and reaches its data through pointers and a bindless array.

use bytemuck::{Pod, Zeroable};

use super::support::*;

const TEXTURES: u32 = 1000;
const OBJECTS: u32 = 32;
/// The object that `--change` changes, and one that is culled.
const CHANGED: usize = 10;
const CULLED: usize = 11;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Material {
    tint: [f32; 4],
    texture: u32,
    padding: [u32; 3],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Object {
    bounds: [u32; 4],
    material: u64,
    padding: u64,
}

/// What the host knows of the scene.
struct Scene {
    bounds: Vec<[u32; 4]>,
    /// By object, the index of its material.
    material_indices: Vec<usize>,
    materials: Vec<Material>,
    /// By element of the array, the number of its texture.
    elements: Vec<u32>,
}

fn texture_color(number: u32) -> Rgba {
    [number as u8, 40 + 50 * (number >> 8) as u8, 200, 255]
}

impl Scene {
    fn new(change: Option<&str>) -> Result<Self> {
        let material = |object: u32| Material {
            tint: [1.0; 4],
            texture: 7 + 31 * object,
            padding: [0; 3],
        };
        let bounds = |object: u32| [object / 2 % 4 * 16 + object % 2 * 100, object / 8 * 16, 16, 16];
        let mut scene = Self {
            bounds: (0..OBJECTS).map(bounds).collect(),
            material_indices: (0..OBJECTS as usize).collect(),
            materials: (0..OBJECTS).map(material).collect(),
            elements: (0..TEXTURES).collect(),
        };
        let element = |object: usize| material(object as u32).texture as usize;
        match change {
            None => {}
            Some("tint") => scene.materials[CHANGED].tint[2] = 0.0,
            Some("index") => scene.materials[CHANGED].texture = 900,
            Some("descriptor") => scene.elements[element(CHANGED)] = 900,
            Some("pointer") => scene.material_indices[CHANGED] = CULLED,
            Some("bounds") => scene.bounds[CHANGED][0] = 80,
            Some("unread") => (scene.materials[CULLED].tint[2], scene.elements[element(CULLED)]) = (0.0, 900),
            Some(other) => bail!("there is no change '{other}'"),
        }
        Ok(scene)
    }

    fn picture(&self) -> Vec<Rectangle> {
        let rectangle = |(bounds, index): (&[u32; 4], &usize)| {
            let Material { tint, texture, .. } = self.materials[*index];
            let color = texture_color(self.elements[texture as usize]);
            Rectangle::new(*bounds, std::array::from_fn(|at| color[at] * tint[at] as u8))
        };
        self.bounds.iter().zip(&self.material_indices).map(rectangle).collect()
    }

    /// Gives the buffer of the objects.
    fn upload(&self, gpu: &Gpu) -> Result<Buffer> {
        let usage = BufferUsage::SHADER_DEVICE_ADDRESS;
        gpu.device_buffer("spare materials", usage, &self.materials[..2])?;
        let materials = gpu.address(&gpu.device_buffer("materials", usage, &self.materials)?);
        let object = |(bounds, index): (&[u32; 4], &usize)| Object {
            bounds: bounds.map(|value| (value as f32).to_bits()),
            material: materials + (index * size_of::<Material>()) as u64,
            padding: 0,
        };
        let objects = Vec::from_iter(self.bounds.iter().zip(&self.material_indices).map(object));
        gpu.host_buffer("objects", usage, &objects)
    }

    fn write_textures(&self, gpu: &Gpu, set: vk::DescriptorSet) -> Result<()> {
        // As in an engine that renders its mip levels.
        let usage = ImageUsage::SAMPLED | ImageUsage::TRANSFER_DST | ImageUsage::COLOR_ATTACHMENT;
        let spec = ImageSpec::new(CANVAS_FORMAT, [4, 4], usage);
        let images = (0..TEXTURES).map(|number| gpu.image(&format!("texture {number}"), spec));
        let images = images.collect::<Result<Vec<_>>>()?;
        let texels = Vec::from_iter((0..TEXTURES).flat_map(|number| [texture_color(number); 16]));
        let staging = gpu.host_buffer("texels", BufferUsage::TRANSFER_SRC, &texels)?;
        gpu.run(|commands| {
            for (image, buffer_offset) in images.iter().zip((0..).step_by(64)) {
                let region = vk::BufferImageCopy {
                    buffer_offset,
                    ..image.buffer_copy(0)
                };
                let layout = Layout::TRANSFER_DST_OPTIMAL;
                commands.transition(image, layout);
                // SAFETY: The buffer is being recorded, and the region lies in both resources.
                unsafe {
                    gpu.cmd_copy_buffer_to_image(commands.handle, staging.handle, image.handle, layout, &[region])
                };
                commands.transition(image, Layout::SHADER_READ_ONLY_OPTIMAL);
            }
        })?;
        gpu.discard_buffer(staging);
        let sampler = nearest_sampler(gpu)?;
        let descriptors = Vec::from_iter(self.elements.iter().map(|it| images[*it as usize].sampled(sampler)));
        let writes = (0..).zip(&descriptors);
        gpu.write_descriptors(&Vec::from_iter(
            writes.map(|(element, it)| it.write(set, 0).dst_array_element(element)),
        ));
        Ok(())
    }
}

/// A dispatch culls 32 objects, and writes a draw for each even one. Those tile the canvas in squares of 16, row by row.
/// Object `n` points at material `n`, which names element `7 + 31 n` of an array of 1,000 textures. Both structs take 32
/// bytes, and nothing reaches the buffer 'spare materials'.
///
/// `--change` changes object 10, at (16, 16): its material's `tint` or texture `index`, that texture's `descriptor`, its
/// `pointer`, or its `bounds`, so that it is culled. `unread` changes the material and the descriptor of object 11.
/// `--shift-addresses true` first makes another buffer. `--direct N` makes N draws of its own, of one object after another. With `--composite true` the objects are drawn to
/// 'scene', and a second pass samples that. `--full-layout true` gives the pipeline as many sets as the device allows.
/// `--overlay true` ends the pass with a white square at (0, 0), from a set that is bound before the objects are drawn.
pub unsafe fn gpu_driven(args: &Args) -> Result<()> {
    let gpu = Gpu::with(Needs::default().device_addresses().core(|core| {
        core.v1_0.draw_indirect_first_instance = vk::TRUE;
        core.v1_0.multi_draw_indirect = vk::TRUE;
        core.v1_2.draw_indirect_count = vk::TRUE;
        core.v1_2.runtime_descriptor_array = vk::TRUE;
        core.v1_2.shader_sampled_image_array_non_uniform_indexing = vk::TRUE;
    }))?;
    let scene = Scene::new(args.text("change"))?;
    let canvas = Canvas::new(&gpu)?;
    if args.value("shift-addresses", false)? {
        gpu.address(&gpu.buffer("shift", 1 << 22, BufferUsage::SHADER_DEVICE_ADDRESS, Memory::Device)?);
    }
    let objects = scene.upload(&gpu)?;
    let usage = BufferUsage::SHADER_DEVICE_ADDRESS | BufferUsage::INDIRECT_BUFFER;
    let draws = gpu.device_buffer("draws", usage, &[[0u32; 4]; OBJECTS as usize])?;
    let count = gpu.device_buffer("draw count", usage, &[0u32])?;
    let pointers = [&objects, &draws, &count].map(|buffer| gpu.address(buffer));

    let kind = DescriptorType::COMBINED_IMAGE_SAMPLER;
    let set_layout = gpu.set_layout_with(&[Gpu::binding(0, kind, TEXTURES)], Default::default())?;
    let mut set_layouts = vec![set_layout];
    if args.value("full-layout", false)? {
        let limits = gpu.instance.get_physical_device_properties(gpu.physical).limits;
        set_layouts.resize(limits.max_bound_descriptor_sets as usize, gpu.set_layout(&[])?);
    }
    let layout = gpu.pipeline_layout(&set_layouts)?;
    let set = gpu.allocate_set(set_layout, &[(kind, TEXTURES)])?;
    scene.write_textures(&gpu, set)?;
    let cull = gpu.compute("cull", shader!("programs/gpu_driven.comp"), &[])?;
    let spec = GraphicsSpec::new(&[shader!("programs/gpu_driven.vert"), shader!("programs/gpu_driven.frag")]);
    let spec = spec.color(CANVAS_FORMAT, Blend::Opaque);
    let shade = Pipeline {
        layout,
        set_layout,
        ..gpu.graphics_with("shade", &spec, |info| info.layout = layout)?
    };
    let composite = args
        .value("composite", false)?
        .then(|| Composite::new(&gpu))
        .transpose()?;
    let target = composite.as_ref().map_or(&canvas.image, |it| &it.scene);
    let overlay = args
        .value("overlay", false)?
        .then(|| overlay(&gpu, set_layout))
        .transpose()?;
    let square = Rectangle::new([0, 0, 4, 4], WHITE);
    let picture = Vec::from_iter(scene.picture().into_iter().chain(overlay.map(|_| square)));
    let direct_draws = args.value("direct", 0)?;

    for _ in args.frames()? {
        canvas.frame(&picture, |commands| {
            commands.label("Cull", || {
                commands.bind(&cull, &[]);
                commands.push(&cull, &pointers);
                commands.dispatch([1; 3]);
            });
            commands.barrier();
            commands.render(&Pass::default().color(target, Some(to_floats(BLACK))), || {
                overlay
                    .iter()
                    .for_each(|(pipeline, own)| commands.bind_sets(pipeline, &[set, *own]));
                commands.bind(&shade, &[set]);
                commands.push(&shade, &pointers);
                (0..direct_draws).for_each(|draw| gpu.cmd_draw(commands.handle, 6, 1, 0, draw % OBJECTS));
                if direct_draws == 0 {
                    gpu.cmd_draw_indirect_count(commands.handle, draws.handle, 0, count.handle, 0, OBJECTS, 16);
                }
                if let Some((pipeline, _)) = &overlay {
                    commands.bind(pipeline, &[]);
                    square.draw(commands, pipeline);
                }
            });
            composite.iter().for_each(|it| it.record(commands, &canvas));
        })?;
    }
    Ok(())
}

/// A pipeline that draws the white texture in its second set, and that set.
fn overlay(gpu: &Gpu, first_set: vk::DescriptorSetLayout) -> Result<(Pipeline, vk::DescriptorSet)> {
    let set_layout = gpu.set_layout(&[DescriptorType::COMBINED_IMAGE_SAMPLER])?;
    let layout = gpu.pipeline_layout(&[first_set, set_layout])?;
    let spec =
        GraphicsSpec::new(&[RECTANGLE_SHADER, shader!("programs/second_set.frag")]).color(CANVAS_FORMAT, Blend::Opaque);
    let pipeline = Pipeline {
        layout,
        set_layout,
        ..gpu.graphics_with("overlay", &spec, |info| info.layout = layout)?
    };
    let white = plain_texture(gpu, "white", WHITE)?.sampled(nearest_sampler(gpu)?);
    Ok((pipeline, gpu.descriptor_set(&pipeline, &[white])?))
}

/// A pass that draws an image to the canvas.
struct Composite {
    scene: Image,
    pipeline: Pipeline,
    set: vk::DescriptorSet,
}

impl Composite {
    fn new(gpu: &Gpu) -> Result<Self> {
        let usage = ImageUsage::COLOR_ATTACHMENT | ImageUsage::SAMPLED;
        let scene = gpu.image("scene", ImageSpec::new(CANVAS_FORMAT, [SIDE; 2], usage))?;
        let pipeline = gpu.graphics("composite", &textured_spec())?;
        let set = gpu.descriptor_set(&pipeline, &[scene.sampled(nearest_sampler(gpu)?)])?;
        Ok(Self { scene, pipeline, set })
    }

    fn record(&self, commands: Commands<'_>, canvas: &Canvas) {
        commands.transition(&self.scene, Layout::SHADER_READ_ONLY_OPTIMAL);
        commands.render(&canvas.pass(), || {
            commands.bind(&self.pipeline, &[self.set]);
            Rectangle::whole(WHITE).draw(commands, &self.pipeline);
        });
    }
}
