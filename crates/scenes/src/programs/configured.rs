//! Programs whose results depend on how their shaders were compiled, or on the GPU.

use super::support::*;

/// Three squares of the colour (51, 102, 56), at x = 0, 16 and 32, whose fragment shader was compiled with macros and
/// an included file. The first two share a pipeline, and the third has another module with the same bytes.
///
/// The shader has an array of three uniform blocks, which hold 1 and 2, 3 and 4, and 5 and 6, an array of two
/// storage blocks that it does not read, and one that it does. Blue is 1 + 4 + 6 + 45.
pub unsafe fn configured_shaders(args: &Args) -> Result<()> {
    let gpu = Gpu::with(Needs::default().core(|core| core.v1_2.uniform_buffer_standard_layout = vk::TRUE))?;
    let canvas = Canvas::new(&gpu)?;
    let (uniform, storage) = (DescriptorType::UNIFORM_BUFFER, DescriptorType::STORAGE_BUFFER);
    let bindings = [
        Gpu::binding(0, uniform, 3),
        Gpu::binding(1, storage, 2),
        Gpu::binding(2, storage, 1),
    ];
    let set_layout = gpu.set_layout_with(&bindings, vk::DescriptorSetLayoutCreateFlags::empty())?;
    let layout = gpu.pipeline_layout(&[set_layout])?;
    let spec = GraphicsSpec {
        shaders: vec![RECTANGLE_SHADER, shader!("programs/configured.frag")],
        ..rectangle_spec()
    };
    let shared = gpu.graphics_with("shared", &spec, |info| info.layout = layout)?;
    let twin = gpu.graphics_with("twin", &spec, |info| info.layout = layout)?;

    let set = gpu.allocate_set(set_layout, &[(uniform, 3), (storage, 3)])?;
    for (element, first) in (0..).zip([1.0f32, 3.0, 5.0]) {
        let amounts = [first, first + 1.0, 0.0, 0.0];
        let part = gpu.host_buffer(&format!("part {element}"), BufferUsage::UNIFORM_BUFFER, &amounts)?;
        gpu.write_descriptors(&[part.uniform().write(set, 0).dst_array_element(element)]);
    }
    for element in 0..2 {
        let extra = gpu.host_buffer(&format!("extra {element}"), BufferUsage::STORAGE_BUFFER, &[0.0f32])?;
        gpu.write_descriptors(&[extra.storage().write(set, 1).dst_array_element(element)]);
    }
    let bonus = gpu.host_buffer("bonus", BufferUsage::STORAGE_BUFFER, &[0.0f32, 45.0, 90.0, 0.0])?;
    gpu.write_descriptors(&[bonus.storage().write(set, 2)]);
    let squares = [0, 16, 32].map(|x| Rectangle::new([x, 0, 8, 8], [51, 102, 56, 255]));
    args.frames()?.try_for_each(|_| {
        canvas.frame(&squares, |commands| {
            commands.render(&canvas.pass(), || {
                for (square, pipeline) in squares.iter().zip([&shared, &shared, &twin]) {
                    commands.bind(pipeline, &[set]);
                    square.draw(commands, pipeline);
                }
            });
        })
    })
}

/// Makes a pipeline that counts subgroups, and a texture of 32-bit floats with a sampler that filters and one that
/// does not. Each frame draws a red square from the texture. `--uses subgroups`, `filter` or `blit` makes it use more.
pub unsafe fn gpu_dependent(args: &Args) -> Result<()> {
    let uses = args.text("uses").unwrap_or_default();
    let gpu = Gpu::new()?;
    let canvas = Canvas::new(&gpu)?;
    let counter = shader!("programs/subgroup_count.comp");
    let counter = gpu.compute("count", counter, &[DescriptorType::STORAGE_BUFFER])?;
    let count = gpu.host_buffer("count", BufferUsage::STORAGE_BUFFER, &[0u32])?;
    let counted = gpu.descriptor_set(&counter, &[count.storage()])?;

    let format = gpu.supported_format(
        &[Format::R32_SFLOAT],
        vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR,
    )?;
    let usage = ImageUsage::SAMPLED | ImageUsage::TRANSFER_SRC | ImageUsage::TRANSFER_DST;
    let texture = gpu.texture("floats", ImageSpec::new(format, [4, 4], usage), &[1f32; 16])?;
    let mipmapped = gpu.image("mipmapped", ImageSpec::new(format, [4, 4], usage).mips(2))?;
    let textured = gpu.graphics("textured", &textured_spec())?;
    let set_with = |filter, mipmap_mode| {
        let info = vk::SamplerCreateInfo::builder()
            .mag_filter(filter)
            .mipmap_mode(mipmap_mode);
        let sampler = gpu.own(gpu.create_sampler(&info, None)?);
        gpu.descriptor_set(&textured, &[texture.sampled(sampler)])
    };
    let nearest = set_with(vk::Filter::NEAREST, vk::SamplerMipmapMode::NEAREST)?;
    let linear = set_with(vk::Filter::LINEAR, vk::SamplerMipmapMode::NEAREST)?;

    for frame in args.frames()? {
        canvas.frame(&[Rectangle::moving(frame, RED)], |commands| {
            if uses == "subgroups" {
                commands.bind(&counter, &[counted]);
                commands.dispatch([1, 1, 1]);
            } else if uses == "blit" {
                commands.clear_image(&mipmapped, [1.0; 4]);
                commands.generate_mips(&mipmapped);
            }
            commands.render(&canvas.pass(), || {
                commands.bind(&textured, &[if uses == "filter" { linear } else { nearest }]);
                Rectangle::moving(frame, WHITE).draw(commands, &textured);
            });
        })?;
    }
    Ok(())
}
