//! Programs whose vertices are known after every stage. They all lie outside the view, so the canvas stays black.

use super::linking::Linking;
use super::support::*;

const NUMBERED: Shader = shader!("programs/numbered.vert");
const STRIPS: Shader = shader!("programs/strips.geom");
const TESSELLATION: [Shader; 2] = [shader!("programs/squares.tesc"), shader!("programs/squares.tese")];

/// A pipeline with one float for each vertex, which writes no colour.
fn spec(shaders: &[Shader]) -> GraphicsSpec {
    let mut spec = GraphicsSpec::new(shaders)
        .vertex_buffer::<f32>(vk::VertexInputRate::VERTEX, &[(Format::R32_SFLOAT, 0)])
        .color(CANVAS_FORMAT, Blend::Opaque);
    spec.blends[0].color_write_mask = vk::ColorComponentFlags::empty();
    spec
}

fn needs_for_numbered() -> Needs {
    Needs::default().core(|core| {
        core.v1_0.geometry_shader = vk::TRUE;
        core.v1_1.shader_draw_parameters = vk::TRUE;
        core.v1_1.multiview = vk::TRUE;
    })
}

/// The floats 2, 3, 4 and so on.
fn starts(gpu: &Gpu, count: u32) -> Result<Buffer> {
    let starts = Vec::from_iter((2..count + 2).map(|start| start as f32));
    gpu.device_buffer("starts", BufferUsage::VERTEX_BUFFER, &starts)
}

/// Four indirect draws, each of three vertices in one instance and then of six in two. The x of a vertex is 2 plus its
/// index, plus 10 for each instance and 100 for each sub-draw. Its y is its view: `--views 6` has the views 1 and 2.
///
/// The draws go through `strips.geom`; tessellation into a square for each three vertices; both of those; and
/// `unsized_points.geom`. `--patches N` leaves only the second draw, with N squares in its first sub-draw. It takes a
/// [`Linking`].
pub unsafe fn staged_vertices(args: &Args) -> Result<()> {
    let view_mask: u32 = args.value("views", 0)?;
    let linking = Linking::of(args)?;
    let gpu = Gpu::with(linking.add_to(needs_for_numbered()).core(|core| {
        core.v1_0.tessellation_shader = vk::TRUE;
        core.v1_0.multi_draw_indirect = vk::TRUE;
        core.v1_1.multiview_geometry_shader = (view_mask != 0).into();
        core.v1_1.multiview_tessellation_shader = (view_mask != 0).into();
    }))?;
    let canvas = Canvas::new(&gpu)?;
    let layers = gpu.image("layers", Canvas::spec().layers(3))?;
    let [control, evaluation] = TESSELLATION;
    let stages = [NUMBERED, control, evaluation, STRIPS, COLOR_SHADER].map(|it| it.stage());
    let pipeline = |name, shaders: &[Shader]| {
        let mut spec = GraphicsSpec {
            view_mask,
            ..spec(shaders)
        };
        if shaders.len() > 2 {
            spec.topology = vk::PrimitiveTopology::PATCH_LIST;
        }
        linking.link(&gpu, name, spec)
    };
    let pipelines = [
        pipeline("strips", &[NUMBERED, STRIPS])?,
        pipeline("squares", &[NUMBERED, control, evaluation])?,
        pipeline("strips of squares", &[NUMBERED, control, evaluation, STRIPS])?,
        pipeline("points", &[NUMBERED, shader!("programs/unsized_points.geom")])?,
    ];
    let patches: u32 = args.value("patches", 1)?;
    let pipelines = if patches > 1 { &pipelines[1..2] } else { &pipelines };
    let starts = starts(&gpu, 3 * patches.max(2))?;
    let draws = gpu.device_buffer(
        "draws",
        BufferUsage::INDIRECT_BUFFER,
        &[[3 * patches, 1, 0, 0], [6, 2, 0, 0]],
    )?;
    let pass = Pass::default().color(&layers, Some([0.0; 4])).view_mask(view_mask);
    args.frames()?.try_for_each(|_| {
        canvas.frame(&[], |commands| {
            commands.render(&pass, || {
                commands.bind_vertices(0, &starts);
                for pipeline in pipelines {
                    pipeline.bind(commands, &stages, layers.area());
                    gpu.cmd_draw_indirect(commands.handle, draws.handle, 0, 2, 16);
                }
            });
            canvas.paint(commands, &[]);
        })
    })
}

/// Runs frames that each draw one triangle with these shaders.
fn one_triangle(gpu: &Gpu, args: &Args, shaders: &[Shader]) -> Result<()> {
    let canvas = Canvas::new(gpu)?;
    let pipeline = gpu.graphics("triangle", &spec(shaders))?;
    let starts = starts(gpu, 3)?;
    args.frames()?.try_for_each(|_| {
        canvas.frame(&[], |commands| {
            commands.render(&canvas.pass(), || {
                commands.bind(&pipeline, &[]);
                commands.bind_vertices(0, &starts);
                commands.draw(3, 1);
            });
        })
    })
}

/// One triangle, which `streams.geom` turns into points in three streams.
pub fn geometry_streams(args: &Args) -> Result<()> {
    let streams = vk::PhysicalDeviceTransformFeedbackFeaturesEXT::builder()
        .transform_feedback(true)
        .geometry_streams(true);
    let needs = needs_for_numbered().extension(vk::EXT_TRANSFORM_FEEDBACK_EXTENSION);
    let gpu = Gpu::with(needs.features(streams))?;
    one_triangle(&gpu, args, &[NUMBERED, shader!("programs/streams.geom")])
}

/// One triangle, whose vertex shader is `wide_numbers.vert`.
pub fn wide_vertices(args: &Args) -> Result<()> {
    let gpu = Gpu::with(Needs::default().core(|core| {
        core.v1_0.shader_float64 = vk::TRUE;
        core.v1_0.shader_int64 = vk::TRUE;
        // For edits.
        core.v1_0.shader_int16 = vk::TRUE;
        core.v1_2.shader_int8 = vk::TRUE;
        core.v1_2.shader_float16 = vk::TRUE;
    }))?;
    one_triangle(&gpu, args, &[shader!("programs/wide_numbers.vert")])
}

/// An indirect draw of nine indices from a buffer of six: 0, 1, 2, 1, 2 and 9. The first attribute has a buffer with
/// 0, 3 and 4 in it, and the second has a null buffer.
pub unsafe fn short_buffers(args: &Args) -> Result<()> {
    let robustness = vk::PhysicalDeviceRobustness2FeaturesKHR::builder()
        .robust_buffer_access2(true)
        .null_descriptor(true);
    let needs = Needs::default().core(|core| core.v1_0.robust_buffer_access = vk::TRUE);
    let gpu = Gpu::with(needs.extension(vk::EXT_ROBUSTNESS2_EXTENSION).features(robustness))?;
    let canvas = Canvas::new(&gpu)?;
    let spec = spec(&[shader!("programs/two_inputs.vert")])
        .vertex_buffer::<u32>(vk::VertexInputRate::VERTEX, &[(Format::R32_UINT, 0)]);
    let pipeline = gpu.graphics("two inputs", &spec)?;
    let starts = gpu.device_buffer("starts", BufferUsage::VERTEX_BUFFER, &[0f32, 3.0, 4.0])?;
    let indices = gpu.device_buffer("indices", BufferUsage::INDEX_BUFFER, &[0u32, 1, 2, 1, 2, 9])?;
    let draw = gpu.device_buffer("draw", BufferUsage::INDIRECT_BUFFER, &[9u32, 1, 0, 0, 0])?;
    args.frames()?.try_for_each(|_| {
        canvas.frame(&[], |commands| {
            commands.render(&canvas.pass(), || {
                commands.bind(&pipeline, &[]);
                gpu.cmd_bind_vertex_buffers(commands.handle, 0, &[starts.handle, vk::Buffer::null()], &[0, 0]);
                commands.bind_indices(&indices, vk::IndexType::UINT32);
                gpu.cmd_draw_indexed_indirect(commands.handle, draw.handle, 0, 1, 20);
            });
        })
    })
}
