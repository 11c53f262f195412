//! Programs whose images are filled once, before the first frame, and are hard to copy.

use super::support::*;

const HALVES: [[u32; 4]; 2] = [[0, 0, SIDE / 2, SIDE], [SIDE / 2, 0, SIDE / 2, SIDE]];

/// Marks some samples of each half of a depth or stencil image with a value. Each frame then colours just the samples
/// that hold their mark: red on the left and green on the right.
fn marked_samples(gpu: &Gpu, args: &Args, format: Format, samples: vk::SampleCountFlags) -> Result<()> {
    let spec = |format, usage| ImageSpec::new(format, [SIDE; 2], usage).samples(samples);
    let marks = gpu.image("marks", spec(format, ImageUsage::DEPTH_STENCIL_ATTACHMENT))?;
    let multisampled = gpu.image("multisampled", spec(CANVAS_FORMAT, ImageUsage::COLOR_ATTACHMENT))?;
    let canvas = Canvas::new(gpu)?;
    let has_depth = marks.aspect().contains(vk::ImageAspectFlags::DEPTH);
    let resolves = samples.bits() > 1;

    let pipeline = |half: usize, compare_op, mask: u32| {
        let test = vk::StencilOpState::builder()
            .compare_op(compare_op)
            .pass_op(vk::StencilOp::REPLACE);
        let test = test
            .reference(half as u32 + 5)
            .compare_mask(0xff)
            .write_mask(0xff)
            .build();
        let mut spec = rectangle_spec().stencil(format, test);
        if has_depth {
            spec = spec.depth(format);
            spec.depth_stencil.depth_compare_op = compare_op;
        }
        let mask = [if resolves { mask } else { 1 }];
        let multisample = vk::PipelineMultisampleStateCreateInfo::builder()
            .rasterization_samples(samples)
            .sample_mask(&mask);
        gpu.graphics_with("", &spec, |info| info.multisample_state = &*multisample)
    };
    let marking = [
        pipeline(0, vk::CompareOp::ALWAYS, 0b0110)?,
        pipeline(1, vk::CompareOp::ALWAYS, 0b1001)?,
    ];
    let testing = [
        pipeline(0, vk::CompareOp::EQUAL, 0b1111)?,
        pipeline(1, vk::CompareOp::EQUAL, 0b1111)?,
    ];
    let halves = |level| {
        let left = Rectangle::new(HALVES[0], [level, 0, 0, 255]).at_depth(0.25);
        [left, Rectangle::new(HALVES[1], [0, level, 0, 255]).at_depth(0.75)]
    };
    let draw = |commands: Commands<'_>, pipelines: &[Pipeline; 2], clear: bool| {
        let mut pass = canvas.pass();
        if resolves {
            pass = Pass::default()
                .color(&multisampled, Some(to_floats(BLACK)))
                .resolve(&canvas.image);
        }
        if has_depth {
            pass = pass.depth(&marks, clear.then_some(1.0));
        }
        commands.render(&pass.stencil(&marks, clear.then_some(0)), || {
            for (pipeline, half) in pipelines.iter().zip(halves(200)) {
                commands.bind(pipeline, &[]);
                half.draw(commands, pipeline);
            }
        });
    };
    gpu.run(|commands| draw(commands, &marking, true))?;
    let expected = halves(if resolves { 100 } else { 200 });
    args.frames()?
        .try_for_each(|_| canvas.frame(&expected, |commands| draw(commands, &testing, false)))
}

/// Depends on every sample of both aspects of a multisampled depth and stencil image.
pub fn multisampled_depth(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    marked_samples(&gpu, args, depth_stencil_format(&gpu)?, vk::SampleCountFlags::_4)
}

/// Depends on an image that has only stencil, with `--samples` 1 or 4.
pub fn stencil_only(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let format = gpu.supported_format(&[Format::S8_UINT], vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT)?;
    marked_samples(
        &gpu,
        args,
        format,
        vk::SampleCountFlags::from_bits_truncate(args.value("samples", 1)?),
    )
}

/// A BC7 block of one colour whose channels are all odd: mode 6, with both ends equal and both low bits set.
fn plain_bc7_block(color: Rgba) -> u128 {
    let ends = (0..8).map(|end| u128::from(color[end / 2] >> 1) << (7 + 7 * end));
    ends.fold(1 << 6 | 0b11 << 63, |block, end| block | end)
}

/// A block of one colour near `color`, and that colour.
fn plain_block(format: Format, color: Rgba) -> (u128, Rgba) {
    let [red, green, blue, alpha] = color;
    match format {
        // A block with no extent, whose channels have 16 bits.
        Format::ASTC_4X4_UNORM_BLOCK => {
            let channels = u64::from_le_bytes([red, red, green, green, blue, blue, alpha, alpha]);
            (u128::from(channels) << 64 | 0xffff_ffff_ffff_fdfc, color)
        }
        // Each half has the high four bits of the channels, to which every texel adds 2.
        Format::ETC2_R8G8B8A8_UNORM_BLOCK => {
            let [red, green, blue] = [red, green, blue].map(|channel| (channel >> 4) * 0x11);
            let block = u128::from(alpha) | u128::from(u32::from_le_bytes([red, green, blue, 0])) << 64;
            (block, [red + 2, green + 2, blue + 2, alpha])
        }
        _ => (plain_bc7_block(color), color),
    }
}

/// Shows the last texel of each mip of an image whose `--format` is `bc7`, `etc2` or `astc`, and none of whose mips is
/// a whole number of blocks.
pub unsafe fn compressed_mips(args: &Args) -> Result<()> {
    const MIPS: u32 = 5;
    let (format, needs) = match args.text("format") {
        Some("etc2") => (
            Format::ETC2_R8G8B8A8_UNORM_BLOCK,
            Needs::default().core(|core| core.v1_0.texture_compression_etc2 = vk::TRUE),
        ),
        Some("astc") => (
            Format::ASTC_4X4_UNORM_BLOCK,
            Needs::default().core(|core| core.v1_0.texture_compression_astc_ldr = vk::TRUE),
        ),
        _ => (
            Format::BC7_UNORM_BLOCK,
            Needs::default().core(|core| core.v1_0.texture_compression_bc = vk::TRUE),
        ),
    };
    let gpu = Gpu::with(needs)?;
    let usage = ImageUsage::SAMPLED | ImageUsage::TRANSFER_DST;
    let image = gpu.image(
        args.text("format").unwrap_or("bc7"),
        ImageSpec::new(format, [22, 10], usage).mips(MIPS),
    )?;
    let block = |mip: u32, index: u32| plain_block(format, [41 + 40 * mip as u8, 1 + 10 * index as u8, 201, 255]);
    let mut blocks = Vec::new();
    let mut copies = Vec::new();
    let mut shown = Vec::new();
    let mut expected = Vec::new();
    for mip in 0..MIPS {
        let count = image.extent(mip).width.div_ceil(4) * image.extent(mip).height.div_ceil(4);
        copies.push(vk::BufferImageCopy {
            buffer_offset: blocks.len() as u64 * 16,
            ..image.buffer_copy(mip)
        });
        blocks.extend((0..count).map(|index| block(mip, index).0));
        shown.push(Rectangle::new([mip * 12, 0, 12, SIDE], [mip as u8, 0, 0, 0]));
        expected.push(Rectangle::new([mip * 12, 0, 12, SIDE], block(mip, count - 1).1));
    }
    let staging = gpu.host_buffer("", BufferUsage::TRANSFER_SRC, &blocks)?;
    gpu.run(|commands| {
        commands.transition(&image, Layout::TRANSFER_DST_OPTIMAL);
        gpu.cmd_copy_buffer_to_image(
            commands.handle,
            staging.handle,
            image.handle,
            image.layout.get(),
            &copies,
        );
        commands.transition(&image, Layout::SHADER_READ_ONLY_OPTIMAL);
    })?;
    gpu.discard_buffer(staging);

    let spec = GraphicsSpec {
        shaders: vec![RECTANGLE_SHADER, shader!("programs/mip.frag")],
        ..textured_spec()
    };
    let canvas = Canvas {
        pipeline: gpu.graphics("show mip", &spec)?,
        ..Canvas::new(&gpu)?
    };
    let set = gpu.descriptor_set(&canvas.pipeline, &[image.sampled(nearest_sampler(&gpu)?)])?;
    args.frames()?.try_for_each(|_| {
        canvas.frame(&expected, |commands| {
            commands.bind_sets(&canvas.pipeline, &[set]);
            canvas.paint(commands, &shown);
        })
    })
}
