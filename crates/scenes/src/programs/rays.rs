//! Programs that trace a ray through each pixel of a canvas-sized grid, at one moving square.

use vk::{AccelerationStructureTypeKHR as Level, BuildAccelerationStructureFlagsKHR as BuildFlags};
use vulkanalia::vk::KhrRayTracingMaintenance1ExtensionDeviceCommands;
use vulkanalia::vk::{KhrAccelerationStructureExtensionDeviceCommands, KhrRayTracingPipelineExtensionDeviceCommands};

use super::support::*;

const CUSTOM_INDEX: u32 = 7;
pub(super) const BINDINGS: [DescriptorType; 2] = [
    DescriptorType::ACCELERATION_STRUCTURE_KHR,
    DescriptorType::STORAGE_BUFFER,
];
pub(super) const ADDRESSED: BufferUsage = BufferUsage::SHADER_DEVICE_ADDRESS;
pub(super) const BUILD_INPUT: BufferUsage =
    BufferUsage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR.union(ADDRESSED);

/// No driver needs more for a scratch buffer or a shader record.
pub(super) const ALIGNMENT: u64 = 256;

pub(super) fn needs() -> Needs {
    Needs::default()
        .device_addresses()
        .extension(vk::KHR_DEFERRED_HOST_OPERATIONS_EXTENSION)
        .extension(vk::KHR_ACCELERATION_STRUCTURE_EXTENSION)
        .features(vk::PhysicalDeviceAccelerationStructureFeaturesKHR::builder().acceleration_structure(true))
}

#[derive(Clone, Copy)]
pub(super) struct Structure {
    pub handle: vk::AccelerationStructureKHR,
    pub storage: Buffer,
}

impl Structure {
    pub unsafe fn new(gpu: &Gpu, name: &str, level: Level, size: u64) -> Result<Self> {
        let usage = BufferUsage::ACCELERATION_STRUCTURE_STORAGE_KHR | ADDRESSED;
        let storage = gpu.buffer(&format!("{name}.storage"), size, usage, Memory::Device)?;
        let info = vk::AccelerationStructureCreateInfoKHR::builder()
            .buffer(storage.handle)
            .size(size)
            .type_(level);
        Ok(Self {
            handle: gpu.name(gpu.own(gpu.create_acceleration_structure_khr(&info, None)?), name)?,
            storage,
        })
    }

    /// Builds a new structure from one geometry of `count` primitives, or updates an `earlier` one.
    pub unsafe fn build(
        gpu: &Gpu,
        earlier: Option<Self>,
        geometry_type: vk::GeometryTypeKHR,
        geometry: vk::AccelerationStructureGeometryDataKHR,
        count: u32,
        flags: BuildFlags,
    ) -> Result<Self> {
        let (name, level) = match geometry_type {
            vk::GeometryTypeKHR::INSTANCES => ("scene", Level::TOP_LEVEL),
            vk::GeometryTypeKHR::AABBS => ("box", Level::BOTTOM_LEVEL),
            _ => ("square", Level::BOTTOM_LEVEL),
        };
        let geometries = [vk::AccelerationStructureGeometryKHR {
            geometry_type,
            geometry,
            ..Default::default()
        }];
        let mut info = vk::AccelerationStructureBuildGeometryInfoKHR::builder()
            .type_(level)
            .flags(flags)
            .build();
        (info.geometry_count, info.geometries) = (1, geometries.as_ptr());
        let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
        gpu.get_acceleration_structure_build_sizes_khr(
            vk::AccelerationStructureBuildTypeKHR::DEVICE,
            &info,
            &[count],
            &mut sizes,
        );
        let structure = earlier.map_or_else(|| Self::new(gpu, name, level, sizes.acceleration_structure_size), Ok)?;
        if earlier.is_some() {
            (info.mode, info.src_acceleration_structure) =
                (vk::BuildAccelerationStructureModeKHR::UPDATE, structure.handle);
        }
        let scratch_size = sizes.build_scratch_size.max(sizes.update_scratch_size) + ALIGNMENT;
        let scratch = gpu.buffer(
            "scratch",
            scratch_size,
            BufferUsage::STORAGE_BUFFER | ADDRESSED,
            Memory::Device,
        )?;
        info.dst_acceleration_structure = structure.handle;
        info.scratch_data.device_address = gpu.address(&scratch).next_multiple_of(ALIGNMENT);
        let range = vk::AccelerationStructureBuildRangeInfoKHR::builder().primitive_count(count);
        gpu.run(|commands| gpu.cmd_build_acceleration_structures_khr(commands.handle, &[info], &[&[range]]))?;
        gpu.discard_buffer(scratch);
        Ok(structure)
    }

    /// Replaces the structure with a compacted copy.
    pub unsafe fn compact(self, gpu: &Gpu) -> Result<Self> {
        let kind = vk::QueryType::ACCELERATION_STRUCTURE_COMPACTED_SIZE_KHR;
        let pool = gpu.query_pool(kind, 1)?;
        let mut size = 0u64;
        gpu.run(|commands| {
            gpu.cmd_reset_query_pool(commands.handle, pool, 0, 1);
            gpu.cmd_write_acceleration_structures_properties_khr(commands.handle, &[self.handle], kind, pool, 0);
        })?;
        let flags = vk::QueryResultFlags::_64 | vk::QueryResultFlags::WAIT;
        gpu.get_query_pool_results(pool, 0, 1, bytemuck::bytes_of_mut(&mut size), 8, flags)?;
        let compacted = Self::new(gpu, "square.compacted", Level::BOTTOM_LEVEL, size)?;
        let copy = vk::CopyAccelerationStructureInfoKHR::builder()
            .src(self.handle)
            .dst(compacted.handle);
        let copy = copy.mode(vk::CopyAccelerationStructureModeKHR::COMPACT);
        gpu.run(|commands| gpu.cmd_copy_acceleration_structure_khr(commands.handle, &copy))?;
        gpu.destroy(self.handle);
        gpu.discard_buffer(self.storage);
        Ok(compacted)
    }
}

fn input<T: bytemuck::Pod>(gpu: &Gpu, data: &[T]) -> Result<vk::DeviceOrHostAddressConstKHR> {
    Ok(vk::DeviceOrHostAddressConstKHR {
        device_address: gpu.address(&gpu.device_buffer("", BUILD_INPUT, data)?),
    })
}

/// Builds a box from 0 to 1, or updates an `earlier` one.
pub(super) unsafe fn unit_box(gpu: &Gpu, earlier: Option<Structure>) -> Result<Structure> {
    let corners = input(gpu, &[[0f32; 3], [1.0; 3]])?;
    let aabbs = vk::AccelerationStructureGeometryAabbsDataKHR::builder()
        .data(corners)
        .stride(24)
        .build();
    let geometry = vk::AccelerationStructureGeometryDataKHR { aabbs };
    Structure::build(
        gpu,
        earlier,
        vk::GeometryTypeKHR::AABBS,
        geometry,
        1,
        BuildFlags::ALLOW_UPDATE,
    )
}

/// A unit square that has outlived the structure from which it was compacted: its address, and a way to refit it.
/// Unless it `is_refitted`, that does nothing and the square has outlived its vertices too.
pub(super) unsafe fn unit_square(gpu: &Gpu, is_refitted: bool) -> Result<(u64, impl Fn() -> Result<()>)> {
    bent_square(gpu, is_refitted, 0.0)
}

/// As [`unit_square`], with its last corner at this depth.
unsafe fn bent_square(gpu: &Gpu, is_refitted: bool, depth: f32) -> Result<(u64, impl Fn() -> Result<()>)> {
    let mut corners = [0u8, 1, 2, 2, 1, 3].map(|corner| [corner & 1, corner >> 1, 0].map(f32::from));
    corners[5][2] = depth;
    let vertices = gpu.device_buffer("square.vertices", BUILD_INPUT, &corners)?;
    let mut triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::builder()
        .vertex_format(Format::R32G32B32_SFLOAT)
        .vertex_data(vk::DeviceOrHostAddressConstKHR {
            device_address: gpu.address(&vertices),
        })
        .vertex_stride(12)
        .max_vertex(5)
        .index_type(vk::IndexType::NONE_KHR);
    if is_refitted {
        let identity = [[1f32, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]];
        triangles = triangles
            .index_type(vk::IndexType::UINT16)
            .index_data(input(gpu, &[0u16, 1, 2, 3, 4, 5])?);
        triangles = triangles.transform_data(input(gpu, &identity)?);
    }
    let geometry = vk::AccelerationStructureGeometryDataKHR {
        triangles: triangles.build(),
    };
    let mut flags = BuildFlags::ALLOW_COMPACTION;
    flags.set(BuildFlags::ALLOW_UPDATE, is_refitted);
    let build = move |earlier| Structure::build(gpu, earlier, vk::GeometryTypeKHR::TRIANGLES, geometry, 2, flags);
    let square = build(None)?.compact(gpu)?;
    if !is_refitted {
        gpu.discard_buffer(vertices);
    }
    let info = vk::AccelerationStructureDeviceAddressInfoKHR::builder().acceleration_structure(square.handle);
    let refit = move || {
        if is_refitted {
            build(Some(square)).map(drop)
        } else {
            Ok(())
        }
    };
    Ok((gpu.get_acceleration_structure_device_address_khr(&info), refit))
}

/// Each frame moves the square by updating the scene, records `trace`, and expects `[miss, hit]` in the output.
/// With `--refit true` it first updates the square, which then has indices and a transform, and a box. `--ahead N` puts
/// it where it is N frames later. `--mask N` and `--bend DEPTH` change its instance and its last corner, and no hit.
unsafe fn trace_frames(
    gpu: &Gpu,
    args: &Args,
    pipeline: &Pipeline,
    expected: [u32; 2],
    trace: impl Fn(Commands<'_>, u32) -> Result<()>,
) -> Result<()> {
    let is_refitted = args.value("refit", false)?;
    let ((square, refit), mut unmet) = (bent_square(gpu, is_refitted, args.value("bend", 0.0)?)?, None);
    let instance = gpu.host_buffer("instance", BUILD_INPUT, &[0u8; 64])?;
    let output = word_buffer(gpu, "output", Memory::Host)?;
    let set = gpu.allocate_set(pipeline.set_layout, &BINDINGS.map(|kind| (kind, 1)))?;
    let data = vk::DeviceOrHostAddressConstKHR {
        device_address: gpu.address(&instance),
    };
    let instances = vk::AccelerationStructureGeometryInstancesDataKHR::builder()
        .data(data)
        .build();
    let mut scene = None;
    for frame in args.frames()? {
        let place = Rectangle::moving(frame + args.value("ahead", 0)?, WHITE);
        let [left, top, width, height] = place.bounds;
        gpu.write(
            &instance,
            0,
            &[[width, 0.0, 0.0, left], [0.0, height, 0.0, top], [0.0, 0.0, 1.0, 0.0]],
        )?;
        gpu.write(
            &instance,
            48,
            &[u64::from(args.value("mask", 0xffu32)? << 24 | CUSTOM_INDEX), square],
        )?;
        let geometry = vk::AccelerationStructureGeometryDataKHR { instances };
        refit()?;
        unmet = is_refitted.then(|| unit_box(gpu, unmet)).transpose()?;
        let built = Structure::build(
            gpu,
            scene,
            vk::GeometryTypeKHR::INSTANCES,
            geometry,
            1,
            BuildFlags::ALLOW_UPDATE,
        )?;
        if scene.replace(built).is_none() {
            let handles = [built.handle];
            let mut structures =
                vk::WriteDescriptorSetAccelerationStructureKHR::builder().acceleration_structures(&handles);
            let mut write = vk::WriteDescriptorSet::builder()
                .dst_set(set)
                .descriptor_type(BINDINGS[0]);
            write.descriptor_count = 1;
            gpu.write_descriptors(&[write.push_next(&mut structures), output.storage().write(set, 1)]);
        }
        let mut traced = Ok(());
        gpu.frame(|commands| {
            commands.bind(pipeline, &[set]);
            traced = trace(commands, frame);
        })?;
        traced?;
        check_all("hits", &gpu.read(&output)?, |index| {
            expected[usize::from(place.contains(index % SIDE, index / SIDE))]
        })?;
    }
    Ok(())
}

/// Traces from a compute shader.
pub unsafe fn ray_query(args: &Args) -> Result<()> {
    let features = vk::PhysicalDeviceRayQueryFeaturesKHR::builder().ray_query(true);
    let gpu = Gpu::with(needs().extension(vk::KHR_RAY_QUERY_EXTENSION).features(features))?;
    let pipeline = gpu.compute("ray query", shader!("programs/ray_query.comp"), &BINDINGS)?;
    trace_frames(&gpu, args, &pipeline, [0, CUSTOM_INDEX], |commands, _| {
        commands.dispatch([1, SIDE, 1]);
        Ok(())
    })
}

/// Traces with a ray pipeline, whose miss and hit shaders each read a value from the binding table. The table is in
/// device memory. A pipeline that is destroyed first uses up group handles, and a compute pipeline stays bound across
/// the trace. With `--indirect true`, the trace finds its size and its tables in a buffer. `--hit-value N` is the hit's value.
pub unsafe fn ray_pipeline(args: &Args) -> Result<()> {
    let record_values = [0, 5, args.value("hit-value", 1000u32)?];
    let features = vk::PhysicalDeviceRayTracingPipelineFeaturesKHR::builder().ray_tracing_pipeline(true);
    let mut needs = needs();
    let is_indirect = args.value("indirect", false)?;
    if is_indirect {
        let features = vk::PhysicalDeviceRayTracingMaintenance1FeaturesKHR::builder();
        let features = features.ray_tracing_pipeline_trace_rays_indirect2(true);
        needs = needs
            .extension(vk::KHR_RAY_TRACING_MAINTENANCE1_EXTENSION)
            .features(features);
    }
    let gpu = Gpu::with(
        needs
            .extension(vk::KHR_RAY_TRACING_PIPELINE_EXTENSION)
            .features(features),
    )?;
    let shaders = [
        shader!("programs/grid.rgen"),
        shader!("programs/grid.rmiss"),
        shader!("programs/grid.rchit"),
    ];
    let stages = gpu.stages(&shaders)?;
    let group = empty_group();
    let hit_group = group
        .type_(vk::RayTracingShaderGroupTypeKHR::TRIANGLES_HIT_GROUP)
        .closest_hit_shader(2);
    let groups = [group.general_shader(0), group.general_shader(1), hit_group];
    let set_layout = gpu.set_layout(&BINDINGS)?;
    let layout = gpu.pipeline_layout(&[set_layout])?;
    let info = vk::RayTracingPipelineCreateInfoKHR::builder()
        .stages(&stages)
        .groups(&groups)
        .layout(layout);
    let infos = [info.max_pipeline_ray_recursion_depth(1)];
    let build = || gpu.create_ray_tracing_pipelines_khr(Handle::null(), Handle::null(), &infos, None);
    gpu.destroy(build()?.0[0]);
    let handle = gpu.name(gpu.own(build()?.0[0]), "rays")?;
    let pipeline = Pipeline {
        handle,
        layout,
        set_layout,
        bind_point: vk::PipelineBindPoint::RAY_TRACING_KHR,
    };

    let handle_size = gpu
        .properties::<vk::PhysicalDeviceRayTracingPipelinePropertiesKHR>()
        .shader_group_handle_size as usize;
    let mut records = [[0u8; ALIGNMENT as usize]; 3];
    for ((group, record), value) in (0..).zip(&mut records).zip(record_values) {
        gpu.get_ray_tracing_shader_group_handles_khr(handle, group, 1, &mut record[..handle_size])?;
        record[handle_size..][..4].copy_from_slice(&value.to_le_bytes());
    }
    let table = gpu.device_buffer(
        "binding table",
        BufferUsage::SHADER_BINDING_TABLE_KHR | ADDRESSED,
        &records,
    )?;
    let [generation, miss, hit] = [0, 1, 2].map(|group| vk::StridedDeviceAddressRegionKHR {
        device_address: gpu.address(&table) + group * ALIGNMENT,
        stride: ALIGNMENT,
        size: ALIGNMENT,
    });
    let launch = is_indirect
        .then(|| indirect_launch(&gpu, [generation, miss, hit]))
        .transpose()?;
    let transform = Transform::new(&gpu, args)?;
    trace_frames(
        &gpu,
        args,
        &pipeline,
        [record_values[1], record_values[2] + CUSTOM_INDEX],
        |commands, frame| {
            commands.bind(&transform.pipeline, &[transform.set]);
            match launch {
                Some(address) => gpu.cmd_trace_rays_indirect2_khr(commands.handle, address),
                None => gpu.cmd_trace_rays_khr(
                    commands.handle,
                    &generation,
                    &miss,
                    &hit,
                    &Default::default(),
                    SIDE,
                    SIDE,
                    1,
                ),
            }
            commands.dispatch([WORDS / 64, 1, 1]);
            transform.fill(frame)
        },
    )?;
    transform.check(args.frames()?.end.saturating_sub(1))
}

/// The address of a command that traces the whole grid with these tables.
unsafe fn indirect_launch(gpu: &Gpu, [generation, miss, hit]: [vk::StridedDeviceAddressRegionKHR; 3]) -> Result<u64> {
    let command = vk::TraceRaysIndirectCommand2KHR {
        raygen_shader_record_address: generation.device_address,
        raygen_shader_record_size: generation.size,
        miss_shader_binding_table_address: miss.device_address,
        miss_shader_binding_table_size: miss.size,
        miss_shader_binding_table_stride: miss.stride,
        hit_shader_binding_table_address: hit.device_address,
        hit_shader_binding_table_size: hit.size,
        hit_shader_binding_table_stride: hit.stride,
        width: SIDE,
        height: SIDE,
        depth: 1,
        ..Default::default()
    };
    let size = std::mem::offset_of!(vk::TraceRaysIndirectCommand2KHR, depth) + size_of::<u32>();
    let bytes = std::slice::from_raw_parts((&raw const command).cast::<u8>(), size);
    Ok(gpu.address(&gpu.device_buffer("launch", BufferUsage::INDIRECT_BUFFER | ADDRESSED, bytes)?))
}

/// A general group with no shader.
pub(super) fn empty_group() -> vk::RayTracingShaderGroupCreateInfoKHRBuilder<'static> {
    let unused = vk::SHADER_UNUSED_KHR;
    vk::RayTracingShaderGroupCreateInfoKHR::builder()
        .general_shader(unused)
        .closest_hit_shader(unused)
        .any_hit_shader(unused)
        .intersection_shader(unused)
}
