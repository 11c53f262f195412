//! Rays that miss instances for every reason that there is.

use vulkanalia::vk::KhrRayTracingPipelineExtensionDeviceCommands;

use super::gallery_structures::{address_of, top_levels};
use super::rays::{ADDRESSED, ALIGNMENT, empty_group, needs};
use super::support::*;

const STRUCTURE: DescriptorType = DescriptorType::ACCELERATION_STRUCTURE_KHR;
const BINDINGS: [DescriptorType; 3] = [STRUCTURE, DescriptorType::STORAGE_BUFFER, STRUCTURE];
/// For each lane, one more than the instance that its ray hits, and 100 more in a shadow.
const RESULTS: [u32; 8] = [1, 12, 114, 0, 16, 19, 20, 0];

/// A pipeline with its ray generation, miss and hit tables. Hit record 0 is for triangles, and 1 for boxes.
unsafe fn ray_pipeline(gpu: &Gpu, closest_hit: Shader) -> Result<(Pipeline, [vk::StridedDeviceAddressRegionKHR; 3])> {
    use vk::RayTracingShaderGroupTypeKHR as GroupType;
    let shaders = [
        shader!("programs/gallery.rgen"),
        shader!("programs/gallery.rmiss"),
        closest_hit,
        shader!("programs/gallery.rahit"),
        shader!("programs/gallery.rint"),
    ];
    let stages = gpu.stages(&shaders)?;
    let group = empty_group();
    let hit = group.closest_hit_shader(2).any_hit_shader(3);
    let groups = [
        group.general_shader(0),
        group.general_shader(1),
        hit.type_(GroupType::TRIANGLES_HIT_GROUP),
        hit.type_(GroupType::PROCEDURAL_HIT_GROUP).intersection_shader(4),
    ];
    let set_layout = gpu.set_layout(&BINDINGS)?;
    let layout = gpu.pipeline_layout(&[set_layout])?;
    let info = vk::RayTracingPipelineCreateInfoKHR::builder()
        .stages(&stages)
        .groups(&groups);
    let infos = [info.layout(layout).max_pipeline_ray_recursion_depth(2)];
    let built = gpu.create_ray_tracing_pipelines_khr(Handle::null(), Handle::null(), &infos, None)?;
    let handle = gpu.name(gpu.own(built.0[0]), "gallery")?;
    let mut records = [[0u8; ALIGNMENT as usize]; 4];
    for (group, record) in (0..).zip(&mut records) {
        gpu.get_ray_tracing_shader_group_handles_khr(handle, group, 1, &mut record[..32])?;
    }
    let table = gpu.device_buffer(
        "binding table",
        BufferUsage::SHADER_BINDING_TABLE_KHR | ADDRESSED,
        &records,
    )?;
    let tables = [(0, 1), (1, 1), (2, 2)].map(|(first, count)| vk::StridedDeviceAddressRegionKHR {
        device_address: gpu.address(&table) + first * ALIGNMENT,
        stride: ALIGNMENT,
        size: count * ALIGNMENT,
    });
    let pipeline = Pipeline {
        handle,
        layout,
        set_layout,
        bind_point: vk::PipelineBindPoint::RAY_TRACING_KHR,
    };
    Ok((pipeline, tables))
}

/// Casts a ray in each of eight lanes, from (32 * lane + 0.5, 0.25, 0) along z, between t = 1 and t = 10, with the mask
/// 1. Back faces are culled, but in lane 5. The first frame builds the structures.
///
/// `--by` is `pipeline`; `compute` or `draw`, which need only ray queries; or `both`, whose closest-hit shader has a
/// query. With `--pointers true`, the instances are built from an array of pointers. With `--by-buffer true`, they
/// have the addresses of their structures' buffers, which is the same on most drivers.
///
/// | Lane | Instances, each with the t at which the ray meets it |
/// |---|---|
/// | 0 | 0 is hit at 4; 1 at 6; 2 at 0.5; 3 at 12; 4 at 2 has the mask 2; 5 at 3 has flipped faces; 6 at 2.5 is transparent; 7 is null; 8 stands beside the ray; 9 is hollow; the ray passes the disc in the box of 10 |
/// | 1 | the disc of 11 is hit at 5; 12 at 7.5 |
/// | 2 | 13 is hit at 4, and casts a shadow ray back, which hits 14 at 7 |
/// | 3 | the ray is cast into a structure without instances |
/// | 4 | 15 is hit at 3.5, and ends the search |
/// | 5 | what is not opaque is culled: 16 at 3.5, and 17 at 4 by its flags; 18 is hit at 5.5 by its flags |
/// | 6 | 19 is mirrored and scaled, and is hit at 5; 20 at 3 is turned away |
/// | 7 | the box of 21 starts at 13 |
pub unsafe fn gallery(args: &Args) -> Result<()> {
    let by = args.text("by").unwrap_or("pipeline");
    let mut needs = needs();
    if by != "pipeline" {
        let features = vk::PhysicalDeviceRayQueryFeaturesKHR::builder().ray_query(true);
        needs = needs.extension(vk::KHR_RAY_QUERY_EXTENSION).features(features);
    }
    if matches!(by, "pipeline" | "both") {
        let features = vk::PhysicalDeviceRayTracingPipelineFeaturesKHR::builder().ray_tracing_pipeline(true);
        needs = needs
            .extension(vk::KHR_RAY_TRACING_PIPELINE_EXTENSION)
            .features(features);
    }
    let gpu = Gpu::with(needs)?;
    let structures = top_levels(&gpu, args)?;
    let draw_shaders = [shader!("programs/gallery.vert"), shader!("programs/gallery.frag")];
    let draw = GraphicsSpec::new(&draw_shaders)
        .bindings(&BINDINGS)
        .color(CANVAS_FORMAT, Blend::Opaque);
    let (pipeline, [generation, miss, hit]) = match by {
        "pipeline" => ray_pipeline(&gpu, shader!("programs/gallery.rchit"))?,
        "both" => ray_pipeline(&gpu, shader!("programs/gallery_query.rchit"))?,
        "compute" => (
            gpu.compute("gallery", shader!("programs/gallery.comp"), &BINDINGS)?,
            Default::default(),
        ),
        "draw" => (gpu.graphics("gallery", &draw)?, Default::default()),
        _ => anyhow::bail!("--by {by}: it must be pipeline, compute, draw or both"),
    };
    let output = gpu.host_buffer("output", BufferUsage::STORAGE_BUFFER, &[0u32; RESULTS.len()])?;
    let set = gpu.allocate_set(pipeline.set_layout, &BINDINGS.map(|kind| (kind, 1)))?;
    gpu.write_descriptors(&[output.storage().write(set, 1)]);
    for (binding, structure) in [0, 2].into_iter().zip(structures) {
        let handles = [structure];
        let mut chained = vk::WriteDescriptorSetAccelerationStructureKHR::builder().acceleration_structures(&handles);
        let mut write = vk::WriteDescriptorSet::builder().dst_set(set).dst_binding(binding);
        write.descriptor_count = 1;
        gpu.write_descriptors(&[write.descriptor_type(STRUCTURE).push_next(&mut chained)]);
    }
    let lanes = RESULTS.len() as u32;
    let canvas = (by == "draw").then(|| Canvas::new(&gpu)).transpose()?;
    for _ in args.frames()? {
        if let Some(canvas) = &canvas {
            gpu.run(|commands| {
                commands.render(&canvas.pass(), || {
                    commands.bind(&pipeline, &[set]);
                    commands.draw(3, 1);
                });
                canvas.finish(commands);
            })?;
            let expected = |index| [RESULTS[(index % lanes) as usize] as u8, RESULTS[0] as u8, 0, 255];
            check_all("pixels", &gpu.read::<Rgba>(&canvas.readback)?, expected)?;
            continue;
        }
        gpu.write(&output, 0, &[u32::MAX; RESULTS.len()])?;
        gpu.frame(|commands| {
            commands.bind(&pipeline, &[set]);
            commands.push(&pipeline, &address_of(&gpu, structures[0]));
            match by {
                "compute" => commands.dispatch([lanes / 4, 1, 1]),
                _ => gpu.cmd_trace_rays_khr(
                    commands.handle,
                    &generation,
                    &miss,
                    &hit,
                    &Default::default(),
                    lanes,
                    1,
                    1,
                ),
            }
        })?;
        check("results", gpu.read::<u32>(&output)?, RESULTS.to_vec())?;
    }
    Ok(())
}
