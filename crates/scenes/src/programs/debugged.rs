//! A program whose shaders have known values at every step.

use super::support::*;

const VERTEX_SHADER: Shader = shader!("programs/debugged.vert");

/// Each frame has a dispatch and two indexed draws of a square over the whole canvas, with `--samples` 1 or 4.
///
/// The first draw has two instances, of which the second is hidden behind the first. It discards the left eight
/// columns, loops for long in the right four, and meets a NaN in the bottom sixteen rows. The second draw goes through
/// a geometry shader and is culled.
pub unsafe fn debugged_shaders(args: &Args) -> Result<()> {
    let gpu = Gpu::with(Needs::default().core(|core| {
        core.v1_0.geometry_shader = vk::TRUE;
        core.v1_0.shader_float64 = vk::TRUE;
        core.v1_0.shader_int64 = vk::TRUE;
    }))?;
    let samples = vk::SampleCountFlags::from_bits_truncate(args.value("samples", 1)?);
    let canvas = Canvas::new(&gpu)?;
    let target = |name, format, usage| gpu.image(name, ImageSpec::new(format, [SIDE; 2], usage).samples(samples));
    let multisampled = target("multisampled", CANVAS_FORMAT, ImageUsage::COLOR_ATTACHMENT)?;
    let depth = target("depth", Format::D32_SFLOAT, ImageUsage::DEPTH_STENCIL_ATTACHMENT)?;
    let pass = match samples {
        vk::SampleCountFlags::_1 => canvas.pass(),
        _ => Pass::default()
            .color(&multisampled, Some(to_floats(BLACK)))
            .resolve(&canvas.image),
    };
    let pass = pass.depth(&depth, Some(1.0));

    let mut spec = GraphicsSpec::new(&[VERTEX_SHADER, shader!("programs/debugged.frag")])
        .vertex_buffer::<[f32; 2]>(vk::VertexInputRate::VERTEX, &[(Format::R32G32_SFLOAT, 0)])
        .color(CANVAS_FORMAT, Blend::Opaque)
        .depth(Format::D32_SFLOAT)
        .samples(samples);
    let shaded = gpu.graphics("shaded", &spec)?;
    spec.shaders[1] = shader!("programs/debugged.geom");
    spec.rasterization.cull_mode = vk::CullModeFlags::FRONT_AND_BACK;
    let shrunk = gpu.graphics("shrunk", &spec)?;
    // The draws skip the first index and add 1 to the others.
    let corners = [[9.0f32, 9.0], [-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]];
    let corners = gpu.device_buffer("corners", BufferUsage::VERTEX_BUFFER, &corners)?;
    let indices = gpu.device_buffer("indices", BufferUsage::INDEX_BUFFER, &[9u16, 0, 1, 2, 2, 1, 3, 9])?;

    let mixed = gpu.compute(
        "mixed",
        shader!("programs/debugged.comp"),
        &[DescriptorType::STORAGE_BUFFER],
    )?;
    let results = gpu.buffer("results", 32, BufferUsage::STORAGE_BUFFER, Memory::Host)?;
    let set = gpu.descriptor_set(&mixed, &[results.storage()])?;

    for _ in args.frames()? {
        gpu.run(|commands| {
            commands.bind(&mixed, &[set]);
            commands.dispatch([2, 1, 1]);
            commands.render(&pass, || {
                commands.bind_vertices(0, &corners);
                commands.bind_indices(&indices, vk::IndexType::UINT16);
                commands.push(&shaded, &[0.5f32, 0.2, 0.1]);
                for (pipeline, instances) in [(&shaded, 2), (&shrunk, 1)] {
                    commands.bind(pipeline, &[]);
                    gpu.cmd_draw_indexed(commands.handle, 6, instances, 1, 1, 0);
                }
            });
            canvas.finish(commands);
        })?;
        check_all("results", &gpu.read(&results)?, |index| {
            -5 * (index as i32 ^ 1) + index as i32 / 3 + 6
        })?;
        check_all("canvas", &gpu.read(&canvas.readback)?, |index| {
            match (index % SIDE, index / SIDE) {
                (..8, _) => BLACK,
                (_, y) => [102, 51, if y < 48 { 0 } else { 255 }, 255],
            }
        })?;
    }
    Ok(())
}
