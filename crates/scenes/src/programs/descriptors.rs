//! Programs that fill descriptor sets in the less usual ways.

use vulkanalia::vk::KhrPushDescriptorExtensionDeviceCommands;

use super::support::*;

const STORAGE: DescriptorType = DescriptorType::STORAGE_BUFFER;

/// `weighted_sum.comp`, whose set has arrays in bindings 0 and 3, an empty binding 1 and the output in binding 5.
struct WeightedSum<'a> {
    gpu: &'a Gpu,
    pipeline: Pipeline,
    set: vk::DescriptorSet,
    /// Each holds the pattern whose seed is its index.
    inputs: Vec<Buffer>,
    output: Buffer,
}

impl<'a> WeightedSum<'a> {
    fn set_layout(gpu: &Gpu) -> Result<vk::DescriptorSetLayout> {
        let bindings = [(0, 2), (1, 0), (3, 2), (5, 1)].map(|(number, count)| Gpu::binding(number, STORAGE, count));
        gpu.set_layout_with(&bindings, vk::DescriptorSetLayoutCreateFlags::empty())
    }

    fn new(gpu: &'a Gpu) -> Result<Self> {
        let pipeline = gpu.compute_with(
            "sum",
            shader!("programs/weighted_sum.comp"),
            Self::set_layout(gpu)?,
            |_| {},
        )?;
        let inputs = (0..4).map(|seed| gpu.host_buffer("", BufferUsage::STORAGE_BUFFER, &pattern_words(seed)));
        let set = gpu.allocate_set(pipeline.set_layout, &[(STORAGE, 5)])?;
        let output = word_buffer(gpu, "output", Memory::Host)?;
        Ok(Self {
            gpu,
            pipeline,
            set,
            inputs: inputs.collect::<Result<_>>()?,
            output,
        })
    }

    /// The five descriptors in order, for these inputs.
    fn infos(&self, seeds: [u32; 4]) -> Vec<vk::DescriptorBufferInfo> {
        seeds
            .iter()
            .map(|&seed| self.inputs[seed as usize].info())
            .chain([self.output.info()])
            .collect()
    }

    fn frame(&self, seeds: [u32; 4]) -> Result<()> {
        self.gpu.frame(|commands| {
            commands.bind(&self.pipeline, &[self.set]);
            commands.dispatch([WORDS / 64, 1, 1]);
        })?;
        check_all("sum", &self.gpu.read(&self.output)?, |index| {
            (1..).zip(seeds).fold(0u32, |sum, (weight, seed)| {
                sum.wrapping_add(pattern(seed, index).wrapping_mul(weight))
            })
        })
    }
}

fn rotated(frame: u32) -> [u32; 4] {
    [0, 1, 2, 3].map(|seed| (seed + frame) % 4)
}

/// A template of storage buffers. Each entry is a binding, a count, an offset and a stride.
unsafe fn template(
    gpu: &Gpu,
    layout: vk::DescriptorSetLayout,
    entries: &[(u32, u32, usize, usize)],
) -> Result<vk::DescriptorUpdateTemplate> {
    let entries = entries.iter().map(|&(binding, count, offset, stride)| {
        let entry = vk::DescriptorUpdateTemplateEntry::builder().descriptor_type(STORAGE);
        entry
            .dst_binding(binding)
            .descriptor_count(count)
            .offset(offset)
            .stride(stride)
    });
    let entries: Vec<_> = entries.collect();
    let info = vk::DescriptorUpdateTemplateCreateInfo::builder()
        .descriptor_update_entries(&entries)
        .descriptor_set_layout(layout)
        .pipeline_layout(vk::PipelineLayout::from_raw(junk::<u8>() as u64));
    Ok(gpu.own(gpu.create_descriptor_update_template(&info, None)?))
}

/// Fills a whole set with one write, which runs on past empty and unused binding numbers.
pub fn descriptor_overflow(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let sum = WeightedSum::new(&gpu)?;
    for seeds in args.frames()?.map(rotated) {
        let infos = sum.infos(seeds);
        let write = vk::WriteDescriptorSet::builder()
            .dst_set(sum.set)
            .descriptor_type(STORAGE);
        gpu.write_descriptors(&[write.buffer_info(&infos)]);
        sum.frame(seeds)?;
    }
    Ok(())
}

/// Updates a set through a template that was made with another, compatible layout, which nothing else uses.
pub unsafe fn template_layout(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let sum = WeightedSum::new(&gpu)?;
    let template = template(
        &gpu,
        WeightedSum::set_layout(&gpu)?,
        &[(0, 2, 0, 24), (3, 2, 48, 24), (5, 1, 96, 24)],
    )?;
    for seeds in args.frames()?.map(rotated) {
        gpu.update_descriptor_set_with_template(sum.set, template, sum.infos(seeds).as_ptr().cast());
        sum.frame(seeds)?;
    }
    Ok(())
}

/// Updates a set through a template with an odd offset and stride, and a stride of zero, amid junk.
pub unsafe fn template_strides(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let sum = WeightedSum::new(&gpu)?;
    let template = template(
        &gpu,
        sum.pipeline.set_layout,
        &[(0, 2, 67, 37), (3, 2, 32, 0), (5, 1, 3, 1)],
    )?;
    for [first, second, third, _] in args.frames()?.map(rotated) {
        let seeds = [first, second, third, third];
        let mut data = [0xdd_u8; 128];
        for (offset, info) in [67, 104, 32, 32, 3].into_iter().zip(sum.infos(seeds)) {
            data.as_mut_ptr()
                .add(offset)
                .cast::<vk::DescriptorBufferInfo>()
                .write_unaligned(info);
        }
        gpu.update_descriptor_set_with_template(sum.set, template, data.as_ptr().cast());
        sum.frame(seeds)?;
    }
    Ok(())
}

/// Writes all of an inline uniform block once, then in each frame eight bytes in the middle of it.
pub fn inline_uniforms(args: &Args) -> Result<()> {
    let gpu = Gpu::with(Needs::default().core(|core| core.v1_3.inline_uniform_block = vk::TRUE))?;
    let inline = DescriptorType::INLINE_UNIFORM_BLOCK;
    let bindings = [Gpu::binding(0, inline, 32), Gpu::binding(1, STORAGE, 1)];
    let layout = gpu.set_layout_with(&bindings, vk::DescriptorSetLayoutCreateFlags::empty())?;
    let pipeline = gpu.compute_with("copy", shader!("programs/copy_uniforms.comp"), layout, |_| {})?;
    let set = gpu.allocate_set(layout, &[(inline, 32), (STORAGE, 1)])?;
    let output = gpu.buffer("output", 32, BufferUsage::STORAGE_BUFFER, Memory::Host)?;
    let write_words = |offset, words: &[u32]| {
        let mut block = vk::WriteDescriptorSetInlineUniformBlock::builder().data(bytemuck::cast_slice(words));
        let mut write = vk::WriteDescriptorSet::builder()
            .dst_set(set)
            .dst_array_element(offset)
            .descriptor_type(inline);
        write.descriptor_count = block.data_size;
        gpu.write_descriptors(&[write.push_next(&mut block)]);
    };
    gpu.write_descriptors(&[output.storage().write(set, 1)]);
    write_words(0, &[1, 2, 3, 4, 5, 6, 7, 8]);
    for frame in args.frames()? {
        write_words(12, &[100 + frame, 200 + frame]);
        gpu.frame(|commands| {
            commands.bind(&pipeline, &[set]);
            commands.dispatch([1, 1, 1]);
        })?;
        check(
            "block",
            gpu.read(&output)?,
            vec![1, 2, 3, 100 + frame, 200 + frame, 6, 7, 8],
        )?;
    }
    Ok(())
}

/// Goes on using a set that holds, in bindings that the shader does not read, a destroyed buffer and image.
pub fn dead_descriptors(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let mut transform = Transform::new(&gpu, args)?;
    let buffer = word_buffer(&gpu, "dead buffer", Memory::Host)?;
    let image = plain_texture(&gpu, "dead image", RED)?;
    let descriptors = [
        transform.input.storage(),
        transform.output.storage(),
        buffer.storage(),
        image.sampled(nearest_sampler(&gpu)?),
    ];
    let mut bindings = [0, 1, 2, 3].map(|number| Gpu::binding(number, descriptors[number as usize].kind(), 1));
    // Older lavapipe reads every descriptor that the stage can see, used or not.
    bindings[2..]
        .iter_mut()
        .for_each(|binding| binding.stage_flags = vk::ShaderStageFlags::FRAGMENT);
    let layout = gpu.set_layout_with(&bindings, vk::DescriptorSetLayoutCreateFlags::empty())?;
    transform.pipeline = gpu.compute_with("wide set", TRANSFORM_SHADER, layout, |_| {})?;
    transform.set = gpu.descriptor_set(&transform.pipeline, &descriptors)?;
    gpu.discard_buffer(buffer);
    gpu.discard_image(image);
    // This one is likely to get the dead buffer's handle value.
    word_buffer(&gpu, "newcomer", Memory::Host)?;
    args.frames()?.try_for_each(|frame| transform.fill_and_run(frame))
}

/// Pushes its descriptors, with junk for the set that a push ignores.
pub unsafe fn push_descriptors(args: &Args) -> Result<()> {
    let gpu = Gpu::with(Needs::default().extension(vk::KHR_PUSH_DESCRIPTOR_EXTENSION))?;
    let transform = Transform::new(&gpu, args)?;
    let bindings = [0, 1].map(|number| Gpu::binding(number, STORAGE, 1));
    let layout = gpu.set_layout_with(&bindings, vk::DescriptorSetLayoutCreateFlags::PUSH_DESCRIPTOR)?;
    let pipeline = gpu.compute_with("pushed", TRANSFORM_SHADER, layout, |_| {})?;
    let input = transform.input.storage();
    let output = transform.output.storage();
    let ignored = vk::DescriptorSet::from_raw(junk::<u8>() as u64);
    for frame in args.frames()? {
        transform.fill(frame)?;
        gpu.frame(|commands| {
            commands.bind(&pipeline, &[]);
            let writes = [input.write(ignored, 0), output.write(ignored, 1)];
            gpu.cmd_push_descriptor_set_khr(commands.handle, pipeline.bind_point, pipeline.layout, 0, &writes);
            commands.dispatch([WORDS / 64, 1, 1]);
        })?;
        transform.check(frame)?;
    }
    Ok(())
}

/// Each frame clears the images, and makes two dispatches of `bindless.comp`, with a `first` of 0 and of 1. Each resource is named after its array and element.
pub unsafe fn bindless_compute(args: &Args) -> Result<()> {
    let gpu = Gpu::with(Needs::default().core(|core| {
        core.v1_0.shader_sampled_image_array_dynamic_indexing = vk::TRUE;
        core.v1_0.shader_storage_buffer_array_dynamic_indexing = vk::TRUE;
        core.v1_0.shader_storage_image_array_dynamic_indexing = vk::TRUE;
        core.v1_2.runtime_descriptor_array = vk::TRUE;
    }))?;
    let count = |index: u32| gpu.host_buffer(&format!("count {index}"), BufferUsage::STORAGE_BUFFER, &[index + 1]);
    let counts = (0..4).map(count).collect::<Result<Vec<_>>>()?;
    let texture = |index: u8| plain_texture(&gpu, &format!("texture {index}"), [1 << index, 0, 0, 0]);
    let textures = (0..8).map(texture).collect::<Result<Vec<_>>>()?;
    let spec = ImageSpec::new(CANVAS_FORMAT, [1, 1], ImageUsage::STORAGE | ImageUsage::TRANSFER_DST);
    let images = (0..4).map(|index| gpu.image(&format!("image {index}"), spec));
    let images = images.collect::<Result<Vec<_>>>()?;
    let sampler = |index| {
        let sampler = gpu.name(nearest_sampler(&gpu)?, &format!("sampler {index}"))?;
        Ok(Descriptor::Image(
            DescriptorType::SAMPLER,
            vk::DescriptorImageInfo {
                sampler,
                ..Default::default()
            },
        ))
    };
    let sampled = |it: &Image| {
        it.descriptor(
            DescriptorType::SAMPLED_IMAGE,
            Handle::null(),
            Layout::SHADER_READ_ONLY_OPTIMAL,
        )
    };
    let arrays: [Vec<Descriptor>; 4] = [
        counts.iter().map(Buffer::storage).collect(),
        textures.iter().map(sampled).collect(),
        (0..2).map(sampler).collect::<Result<_>>()?,
        images.iter().map(Image::storage).collect(),
    ];
    let sizes = arrays.each_ref().map(|it| (it[0].kind(), it.len() as u32));
    let bindings = Vec::from_iter(
        (0..)
            .zip(sizes)
            .map(|(number, (kind, count))| Gpu::binding(number, kind, count)),
    );
    let set_layout = gpu.set_layout_with(&bindings, Default::default())?;
    let set = gpu.allocate_set(set_layout, &sizes)?;
    for (binding, array) in (0..).zip(&arrays) {
        let writes = (0..)
            .zip(array)
            .map(|(element, it)| it.write(set, binding).dst_array_element(element));
        gpu.write_descriptors(&Vec::from_iter(writes));
    }
    let pipeline = gpu.compute_with("bindless", shader!("programs/bindless.comp"), set_layout, |_| {})?;
    for _ in args.frames()? {
        gpu.frame(|commands| {
            for (texture, index) in textures.iter().zip(0..) {
                commands.clear_image(texture, to_floats([1 << index, 0, 0, 0]));
                commands.transition(texture, Layout::SHADER_READ_ONLY_OPTIMAL);
            }
            for image in &images {
                commands.clear_image(image, [0.0; 4]);
                commands.transition(image, Layout::GENERAL);
            }
            commands.bind(&pipeline, &[set]);
            for first in 0..2u32 {
                commands.push(&pipeline, &[first, 0]);
                commands.dispatch([1; 3]);
                commands.barrier();
            }
        })?;
    }
    let frames = args.frames()?.end;
    check("count 1", gpu.read::<u32>(&counts[1])?[0], 2 + 2 * frames)
}
