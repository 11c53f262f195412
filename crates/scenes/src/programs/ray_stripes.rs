//! A ray pipeline that leans on all that differs between drivers: sizes, addresses, strides and the stack.

use vk::{AccelerationStructureTypeKHR as Level, RayTracingShaderGroupTypeKHR as GroupType};
use vulkanalia::vk::{KhrAccelerationStructureExtensionDeviceCommands, KhrRayTracingPipelineExtensionDeviceCommands};

use super::rays::{ADDRESSED, ALIGNMENT, BINDINGS, BUILD_INPUT, Structure, empty_group, needs, unit_square};
use super::support::*;

const MISS: u32 = 5;
const HITS: [u32; 2] = [1000, 2000];

/// The stripes in the scene that a frame finds.
fn stripe_count(frame: u32) -> u32 {
    (1 + 21 * frame).min(SIDE)
}

unsafe fn stripes_pipeline(gpu: &Gpu) -> Result<Pipeline> {
    let shaders = [
        shader!("programs/stripes.rgen"),
        shader!("programs/grid.rmiss"),
        shader!("programs/stripes.rchit"),
    ];
    let stages = gpu.stages(&shaders)?;
    let group = empty_group();
    let hit_group = group.type_(GroupType::TRIANGLES_HIT_GROUP).closest_hit_shader(2);
    let groups = [group.general_shader(0), group.general_shader(1), hit_group];
    let set_layout = gpu.set_layout(&BINDINGS)?;
    let layout = gpu.pipeline_layout(&[set_layout])?;
    let states = [vk::DynamicState::RAY_TRACING_PIPELINE_STACK_SIZE_KHR];
    let dynamic = vk::PipelineDynamicStateCreateInfo::builder().dynamic_states(&states);
    let info = vk::RayTracingPipelineCreateInfoKHR::builder()
        .stages(&stages)
        .groups(&groups)
        .dynamic_state(&dynamic)
        .max_pipeline_ray_recursion_depth(1)
        .layout(layout);
    let built = gpu.create_ray_tracing_pipelines_khr(Handle::null(), Handle::null(), &[info], None)?;
    Ok(Pipeline {
        handle: gpu.name(gpu.own(built.0[0]), "stripes")?,
        layout,
        set_layout,
        bind_point: vk::PipelineBindPoint::RAY_TRACING_KHR,
    })
}

/// They lie as close together as the driver allows. Each hit record points to one of [`HITS`].
unsafe fn binding_tables(gpu: &Gpu, pipeline: &Pipeline) -> Result<[vk::StridedDeviceAddressRegionKHR; 3]> {
    let limits = gpu.properties::<vk::PhysicalDeviceRayTracingPipelinePropertiesKHR>();
    let handle_size = limits.shader_group_handle_size as usize;
    let stride = (handle_size as u64 + 8).next_multiple_of(limits.shader_group_handle_alignment.into());
    let values = gpu.address(&gpu.device_buffer("values", ADDRESSED, &HITS)?);
    let usage = BufferUsage::SHADER_BINDING_TABLE_KHR | ADDRESSED;
    let table = gpu.buffer("binding table", 4 * ALIGNMENT, usage, Memory::Host)?;
    let start = gpu.address(&table);
    let mut next = start;
    let mut regions = [vk::StridedDeviceAddressRegionKHR::default(); 3];
    let records: [&[u64]; 3] = [&[0], &[MISS.into()], &[values, values + 4]];
    for ((group, region), records) in (0..).zip(&mut regions).zip(records) {
        next = next.next_multiple_of(limits.shader_group_base_alignment.into());
        (region.device_address, region.stride, region.size) = (next, stride, stride * records.len() as u64);
        for data in records {
            let mut record = vec![0; handle_size];
            gpu.get_ray_tracing_shader_group_handles_khr(pipeline.handle, group, 1, &mut record)?;
            record.extend(data.to_le_bytes());
            gpu.write(&table, (next - start) as usize, &record)?;
            next += stride;
        }
    }
    Ok(regions)
}

/// The address of an array of pointers to instances, each of which covers one column of the grid.
unsafe fn stripes(gpu: &Gpu) -> Result<u64> {
    let (square, _) = unit_square(gpu, false)?;
    let instance = |column: u32| {
        let transform = [
            1.0,
            0.0,
            0.0,
            column as f32,
            0.0,
            SIDE as f32,
            0.0,
            0.0,
            0.0,
            0.0,
            1.0,
            0.0,
        ];
        let rest = [0xff << 24 | column, column % 2, square as u32, (square >> 32) as u32];
        transform.map(f32::to_bits).into_iter().chain(rest)
    };
    let backwards = Vec::from_iter((0..SIDE).rev().flat_map(instance));
    let start = gpu.address(&gpu.device_buffer("instances", BUILD_INPUT, &backwards)?);
    let pointers = Vec::from_iter((0..u64::from(SIDE)).rev().map(|index| start + 64 * index));
    Ok(gpu.address(&gpu.device_buffer("instance pointers", BUILD_INPUT, &pointers)?))
}

/// Each frame runs a trace that was recorded once, and then builds the scene again with more stripes, in a structure
/// that had room for them all from the start. A ray gives its stripe's record plus its column, or [`MISS`].
pub unsafe fn ray_stripes(args: &Args) -> Result<()> {
    let features = vk::PhysicalDeviceRayTracingPipelineFeaturesKHR::builder().ray_tracing_pipeline(true);
    let gpu = Gpu::with(
        needs()
            .extension(vk::KHR_RAY_TRACING_PIPELINE_EXTENSION)
            .features(features),
    )?;
    let pipeline = stripes_pipeline(&gpu)?;
    let [generation, miss, hit] = binding_tables(&gpu, &pipeline)?;
    let data = vk::DeviceOrHostAddressConstKHR {
        device_address: stripes(&gpu)?,
    };
    let instances = vk::AccelerationStructureGeometryInstancesDataKHR::builder();
    let geometries = [vk::AccelerationStructureGeometryKHR {
        geometry_type: vk::GeometryTypeKHR::INSTANCES,
        geometry: vk::AccelerationStructureGeometryDataKHR {
            instances: instances.array_of_pointers(true).data(data).build(),
        },
        ..Default::default()
    }];
    let mut info = vk::AccelerationStructureBuildGeometryInfoKHR::default();
    (info.type_, info.geometry_count, info.geometries) = (Level::TOP_LEVEL, 1, geometries.as_ptr());
    let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
    gpu.get_acceleration_structure_build_sizes_khr(
        vk::AccelerationStructureBuildTypeKHR::DEVICE,
        &info,
        &[SIDE],
        &mut sizes,
    );
    let scene = [Structure::new(&gpu, "scene", Level::TOP_LEVEL, sizes.acceleration_structure_size)?.handle];
    let usage = BufferUsage::STORAGE_BUFFER | ADDRESSED;
    let scratch = gpu.buffer("scratch", sizes.build_scratch_size + ALIGNMENT, usage, Memory::Device)?;
    info.dst_acceleration_structure = scene[0];
    info.scratch_data.device_address = gpu.address(&scratch).next_multiple_of(ALIGNMENT);
    let build = |commands: Commands<'_>, frame| {
        let range = vk::AccelerationStructureBuildRangeInfoKHR::builder().primitive_count(stripe_count(frame));
        gpu.cmd_build_acceleration_structures_khr(commands.handle, &[info], &[&[range]]);
        commands.barrier();
    };

    let output = word_buffer(&gpu, "output", Memory::Host)?;
    let set = gpu.allocate_set(pipeline.set_layout, &BINDINGS.map(|kind| (kind, 1)))?;
    let mut structures = vk::WriteDescriptorSetAccelerationStructureKHR::builder().acceleration_structures(&scene);
    let mut write = vk::WriteDescriptorSet::builder()
        .dst_set(set)
        .descriptor_type(BINDINGS[0]);
    write.descriptor_count = 1;
    gpu.write_descriptors(&[write.push_next(&mut structures), output.storage().write(set, 1)]);
    let asked = vk::AccelerationStructureDeviceAddressInfoKHR::builder().acceleration_structure(scene[0]);
    let address = gpu.get_acceleration_structure_device_address_khr(&asked);
    let stack = |group, shader| gpu.get_ray_tracing_shader_group_stack_size_khr(pipeline.handle, group, shader) as u32;
    let [general, closest_hit] = [vk::ShaderGroupShaderKHR::GENERAL, vk::ShaderGroupShaderKHR::CLOSEST_HIT];
    let stack_size = stack(0, general) + stack(1, general).max(stack(2, closest_hit));
    let trace = gpu.record(|commands| {
        commands.bind(&pipeline, &[set]);
        commands.push(&pipeline, &address);
        gpu.cmd_set_ray_tracing_pipeline_stack_size_khr(commands.handle, stack_size);
        gpu.cmd_trace_rays_khr(
            commands.handle,
            &generation,
            &miss,
            &hit,
            &Default::default(),
            SIDE,
            SIDE,
            1,
        );
        commands.barrier();
    })?;

    gpu.run(|commands| build(commands, 0))?;
    for frame in args.frames()? {
        let rebuild = gpu.record(|commands| {
            build(commands, frame + 1);
            commands.end_frame();
        })?;
        gpu.submit_and_wait(&[trace, rebuild])?;
        check_all("hits", &gpu.read(&output)?, |index| match index % SIDE {
            column if column < stripe_count(frame) => HITS[column as usize % 2] + column,
            _ => MISS,
        })?;
    }
    Ok(())
}
