//! Programs for the queries that explain a frame.

use super::support::*;

const HDR_FORMAT: Format = Format::R16G16B16A16_SFLOAT;
const DRAWN_AND_READ: ImageUsage = ImageUsage::COLOR_ATTACHMENT.union(ImageUsage::SAMPLED);

/// The square of 8 pixels with this number, row by row.
fn cell(number: usize, color: Rgba) -> Rectangle {
    Rectangle::new([number as u32 % 8 * 8, number as u32 / 8 * 8, 8, 8], color)
}

/// Fourteen labelled draws of a green square, each of which vanishes in the way that its label names. With
/// `--faults false` all show, side by side from the top left.
pub unsafe fn vanishing_draws(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let is_faulty = args.value("faults", true)?;
    let format = gpu.supported_format(
        &[Format::D32_SFLOAT_S8_UINT, Format::D24_UNORM_S8_UINT],
        vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT,
    )?;
    let canvas = Canvas::new(&gpu)?;
    let depth = gpu.image(
        "depth",
        ImageSpec::new(format, [SIDE; 2], ImageUsage::DEPTH_STENCIL_ATTACHMENT),
    )?;
    let equal = vk::StencilOpState {
        compare_op: vk::CompareOp::EQUAL,
        compare_mask: 0xff,
        ..Default::default()
    };
    let plain =
        GraphicsSpec::new(&[RECTANGLE_SHADER, shader!("programs/cutout.frag")]).color(CANVAS_FORMAT, Blend::Alpha);
    let plain = plain.read_only_depth(format).stencil(format, equal);
    let labels = [
        "no_vertices",
        "rasterizer_discard",
        "off_screen",
        "degenerate",
        "culled",
        "scissor",
        "sample_mask",
        "discard",
        "stencil",
        "depth",
        "write_mask",
        "blending",
        "unchanged",
        "overdrawn",
    ];
    let mut draws = Vec::new();
    for (number, label) in labels.into_iter().enumerate() {
        let mut spec = plain.clone();
        let mut square = cell(number, GREEN);
        let mut vertices = 6;
        let mut area = canvas.image.area();
        let mut mask = [u32::MAX];
        match label {
            _ if !is_faulty => {}
            "no_vertices" => vertices = 2,
            "rasterizer_discard" => spec = spec.dynamic(vk::DynamicState::RASTERIZER_DISCARD_ENABLE),
            "off_screen" => square.bounds[0] = 100.0,
            "degenerate" => square.bounds[2] = 0.0,
            "culled" => spec.rasterization.cull_mode = vk::CullModeFlags::FRONT,
            "scissor" => area.extent.width = 4,
            "sample_mask" => mask = [0],
            "discard" => square.color[3] = 0.25,
            "stencil" => (spec.depth_stencil.front.reference, spec.depth_stencil.back.reference) = (1, 1),
            "depth" => square.depth = 0.875,
            "write_mask" => spec.blends[0].color_write_mask = vk::ColorComponentFlags::empty(),
            "blending" => {
                (
                    spec.blends[0].src_color_blend_factor,
                    spec.blends[0].dst_color_blend_factor,
                ) = (vk::BlendFactor::ZERO, vk::BlendFactor::ONE)
            }
            "unchanged" => (square.color, spec.blends[0].blend_enable) = (to_floats(BLACK), vk::FALSE),
            _ => {}
        }
        let multisample = vk::PipelineMultisampleStateCreateInfo {
            sample_mask: mask.as_ptr(),
            rasterization_samples: spec.samples,
            ..Default::default()
        };
        draws.push((
            label,
            gpu.graphics_with(label, &spec, |info| info.multisample_state = &multisample)?,
            square,
            vertices,
            area,
        ));
    }
    let cover = cell(labels.len() - usize::from(is_faulty), BLUE);
    draws.push(("cover", gpu.graphics("cover", &plain)?, cover, 6, canvas.image.area()));
    let shown: Vec<_> = draws
        .iter()
        .filter(|_| !is_faulty)
        .map(|draw| draw.2)
        .chain([cover])
        .collect();
    let pass = canvas
        .pass()
        .depth(&depth, Some(0.75))
        .stencil(&depth, Some(0))
        .transient_depth();
    args.frames()?.try_for_each(|_| {
        canvas.frame(&shown, |commands| {
            commands.render(&pass, || {
                for (label, pipeline, square, vertices, area) in &draws {
                    commands.bind(pipeline, &[]);
                    commands.push(pipeline, square);
                    gpu.cmd_set_scissor(commands.handle, 0, &[*area]);
                    if is_faulty && *label == "rasterizer_discard" {
                        gpu.cmd_set_rasterizer_discard_enable(commands.handle, true);
                    }
                    commands.label(label, || commands.draw(*vertices, 1));
                }
            });
        })
    })
}

/// Valid calls with faults that the diagnostics find, each under a label that is the finding's code. With
/// `--faults false` the same work has none. The canvas ends up white.
pub unsafe fn diagnosed_faults(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let is_faulty = args.value("faults", true)?;
    let canvas = Canvas::new(&gpu)?;
    let image = |name, format, usage| gpu.image(name, ImageSpec::new(format, [SIDE; 2], usage));
    let hdr = [
        image("nan", HDR_FORMAT, DRAWN_AND_READ)?,
        image("infinite", HDR_FORMAT, DRAWN_AND_READ)?,
        image("negative", HDR_FORMAT, DRAWN_AND_READ)?,
    ];
    let stored = image("stored", HDR_FORMAT, ImageUsage::STORAGE | ImageUsage::TRANSFER_DST)?;
    let depth = image("depth", Format::D32_SFLOAT, ImageUsage::DEPTH_STENCIL_ATTACHMENT)?;
    let roots = gpu.graphics(
        "roots",
        &GraphicsSpec::new(&[RECTANGLE_SHADER, shader!("programs/roots.frag")]).color(HDR_FORMAT, Blend::Opaque),
    )?;
    let store = gpu.compute(
        "store",
        shader!("programs/store_root.comp"),
        &[DescriptorType::STORAGE_IMAGE],
    )?;
    let store_set = gpu.descriptor_set(&store, &[stored.storage()])?;

    let mut spec = textured_spec().depth(Format::D32_SFLOAT);
    spec.shaders[1] = if is_faulty {
        shader!("programs/coarse_texture.frag")
    } else {
        spec.shaders[1]
    };
    let textured = gpu.graphics("textured", &spec)?;
    let white = gpu.texture(
        "white",
        ImageSpec::new(CANVAS_FORMAT, [1, 1], ImageUsage::SAMPLED),
        &[WHITE],
    )?;
    let texture_set = gpu.descriptor_set(
        &textured,
        &[white.sampled(gpu.sampler(vk::Filter::NEAREST, vk::SamplerAddressMode::REPEAT)?)],
    )?;
    spec.shaders[1] = shader!("programs/tinted.frag");
    let tinted = gpu.graphics("tinted", &spec.bindings(&[DescriptorType::UNIFORM_BUFFER]))?;
    let tints = gpu.host_buffer("tints", BufferUsage::UNIFORM_BUFFER, &[1.0f32; 8])?;
    let range = vk::DescriptorBufferInfo {
        range: if is_faulty { 16 } else { 32 },
        ..tints.info()
    };
    let tint_set = gpu.descriptor_set(&tinted, &[Descriptor::Buffer(DescriptorType::UNIFORM_BUFFER, range)])?;

    let whole = Rectangle::whole(WHITE);
    args.frames()?.try_for_each(|_| {
        canvas.frame(&[whole], |commands| {
            let faults = [
                ("nan_output", [-1.0, 1.0, 1.0, 1.0]),
                ("infinite_output", [1.0, 0.0, 1.0, 1.0]),
                ("negative_output", [1.0, 1.0, -1.0, 1.0]),
            ];
            for (target, (label, color)) in hdr.iter().zip(faults) {
                commands.render(&Pass::default().color(target, Some([0.0; 4])), || {
                    commands.bind(&roots, &[]);
                    cell(0, WHITE).draw(commands, &roots);
                    commands.label(label, || {
                        Rectangle {
                            color: if is_faulty { color } else { [1.0; 4] },
                            ..cell(1, WHITE)
                        }
                        .draw(commands, &roots)
                    });
                });
            }
            commands.clear_image(&stored, [0.0; 4]);
            commands.bind(&store, &[store_set]);
            for (label, square) in [("sound", 4.0f32), ("nan_output", if is_faulty { -4.0 } else { 4.0 })] {
                commands.transition(&stored, Layout::GENERAL);
                commands.push(&store, &square);
                commands.label(label, || commands.dispatch([1, 1, 1]));
            }
            let pass = Pass::default()
                .color(&canvas.image, (!is_faulty).then_some([0.0; 4]))
                .depth(&depth, Some(1.0));
            commands.label("needless_store", || {
                commands.render(
                    &if is_faulty {
                        pass.clone()
                    } else {
                        pass.clone().transient_depth()
                    },
                    || {
                        let all = vk::ClearRect {
                            rect: canvas.image.area(),
                            base_array_layer: 0,
                            layer_count: 1,
                        };
                        let color = vk::ClearAttachment {
                            aspect_mask: vk::ImageAspectFlags::COLOR,
                            ..Default::default()
                        };
                        commands.label("late_clear", || {
                            gpu.cmd_clear_attachments(commands.handle, &[color], &[all])
                        });
                        commands.bind(&textured, &[texture_set]);
                        commands.label("half_coordinates", || whole.draw(commands, &textured));
                        commands.bind(&tinted, &[tint_set]);
                        commands.label("buffer_too_small", || whole.draw(commands, &tinted));
                        commands.push(&tinted, &whole);
                        commands.label("overdraw", || commands.draw(6, if is_faulty { 6 } else { 1 }));
                    },
                );
            });
        })
    })
}

/// `--quads N` draws, 4 by default, each add 16 to the red of a square of 16 pixels at (8, 8) in `scene`. One more
/// draw has three instances at (32, 8) that add 10, 20 and 40 to its green. A full-screen pass mirrors `scene` from
/// left to right into `mirrored`, and a blit turns that upside down on the canvas.
pub unsafe fn stacked_quads(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let count = args.value("quads", 4u8)?;
    let usage = DRAWN_AND_READ | ImageUsage::TRANSFER_SRC | ImageUsage::TRANSFER_DST;
    let image = |name| gpu.image(name, ImageSpec::new(CANVAS_FORMAT, [SIDE; 2], usage));
    let canvas = Canvas::on(&gpu, image("canvas")?)?;
    let scene = image("scene")?;
    let mirrored = image("mirrored")?;
    let blends = GraphicsSpec::new(&[]).color(CANVAS_FORMAT, Blend::Additive).blends;
    let adding = gpu.graphics(
        "adding",
        &GraphicsSpec {
            blends: blends.clone(),
            ..rectangle_spec()
        },
    )?;
    let instanced = gpu.graphics(
        "instanced",
        &GraphicsSpec {
            blends,
            ..instanced_spec()
        },
    )?;
    let instances = [10, 20, 40].map(|green| Rectangle::new([32, 8, 16, 16], [0, green, 0, 0]));
    let instances = gpu.device_buffer("instances", BufferUsage::VERTEX_BUFFER, &instances)?;
    let mirror = gpu.graphics("mirror", &textured_spec())?;
    let set = gpu.descriptor_set(
        &mirror,
        &[scene.sampled(gpu.sampler(vk::Filter::NEAREST, vk::SamplerAddressMode::CLAMP_TO_EDGE)?)],
    )?;
    let corners = |top, bottom| {
        [
            vk::Offset3D { x: 0, y: top, z: 0 },
            vk::Offset3D { x: 64, y: bottom, z: 1 },
        ]
    };
    let flip = vk::ImageBlit {
        src_subresource: mirrored.mip(0),
        src_offsets: corners(0, 64),
        dst_subresource: mirrored.mip(0),
        dst_offsets: corners(64, 0),
    };
    let expected = [
        Rectangle::new([40, 40, 16, 16], [count.saturating_mul(16), 0, 0, 255]),
        Rectangle::new([16, 40, 16, 16], [0, 70, 0, 255]),
    ];
    args.frames()?.try_for_each(|_| {
        canvas.frame(&expected, |commands| {
            commands.render(&Pass::default().color(&scene, Some(to_floats(BLACK))), || {
                commands.bind(&adding, &[]);
                (0..count).for_each(|_| Rectangle::new([8, 8, 16, 16], [16, 0, 0, 0]).draw(commands, &adding));
                commands.bind(&instanced, &[]);
                commands.bind_vertices(0, &instances);
                commands.draw(6, 3);
            });
            commands.transition(&scene, Layout::SHADER_READ_ONLY_OPTIMAL);
            commands.render(&Pass::default().color(&mirrored, Some([0.0; 4])), || {
                commands.bind(&mirror, &[set]);
                Rectangle {
                    bounds: [64.0, 0.0, -64.0, 64.0],
                    ..Rectangle::whole(WHITE)
                }
                .draw(commands, &mirror);
            });
            commands.transition(&mirrored, Layout::TRANSFER_SRC_OPTIMAL);
            commands.transition(&canvas.image, Layout::TRANSFER_DST_OPTIMAL);
            let from = &mirrored;
            let to = &canvas.image;
            gpu.cmd_blit_image(
                commands.handle,
                from.handle,
                from.layout.get(),
                to.handle,
                to.layout.get(),
                &[flip],
                vk::Filter::NEAREST,
            );
        })
    })
}
