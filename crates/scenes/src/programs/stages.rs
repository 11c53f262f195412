//! Programs whose rays and meshes pass known values from shader to shader.

use vulkanalia::vk::{ExtMeshShaderExtensionDeviceCommands, KhrAccelerationStructureExtensionDeviceCommands};
use vulkanalia::vk::{KhrRayTracingPipelineExtensionDeviceCommands, RayTracingShaderGroupTypeKHR as GroupType};

use super::linking::Linking;
use super::rays::{ADDRESSED, ALIGNMENT, BUILD_INPUT, Structure, needs, unit_box, unit_square};
use super::support::*;

/// One indirect draw of mesh tasks, whose sub-draws have one and two workgroups of `tiles.task`. It takes a [`Linking`].
pub unsafe fn tiled_meshes(args: &Args) -> Result<()> {
    let features = vk::PhysicalDeviceMeshShaderFeaturesEXT::builder()
        .mesh_shader(true)
        .task_shader(true);
    let needs = Needs::default()
        .extension(vk::EXT_MESH_SHADER_EXTENSION)
        .features(features);
    let linking = Linking::of(args)?;
    let gpu = Gpu::with(linking.add_to(needs).core(|core| {
        core.v1_0.multi_draw_indirect = vk::TRUE;
        core.v1_1.shader_draw_parameters = vk::TRUE;
    }))?;
    let canvas = Canvas::new(&gpu)?;
    let spec = GraphicsSpec {
        shaders: vec![
            shader!("programs/tiles.task"),
            shader!("programs/tiles.mesh"),
            COLOR_SHADER,
        ],
        ..rectangle_spec()
    };
    let mut stages = vec![vk::ShaderStageFlags::VERTEX];
    stages.extend(spec.shaders.iter().map(Shader::stage));
    let pipeline = linking.link(&gpu, "tiles", spec)?;
    let draws = gpu.device_buffer("draws", BufferUsage::INDIRECT_BUFFER, &[[1u32, 1, 1], [2, 1, 1]])?;
    let tiles = [[0, 0], [0, 2], [0, 3], [1, 3]].map(|[x, y]| Rectangle::new([8 * x, 8 * y, 4, 4], GREEN));
    args.frames()?.try_for_each(|_| {
        canvas.frame(&tiles, |commands| {
            commands.render(&canvas.pass(), || {
                pipeline.bind(commands, &stages, canvas.image.area());
                gpu.cmd_draw_mesh_tasks_indirect_ext(commands.handle, draws.handle, 0, 2, 12);
            });
        })
    })
}

/// A unit square, a unit box and another square, two units apart along x. The box has the second hit record.
unsafe fn relay_scene(gpu: &Gpu) -> Result<Structure> {
    let (square, _) = unit_square(gpu, false)?;
    let info =
        vk::AccelerationStructureDeviceAddressInfoKHR::builder().acceleration_structure(unit_box(gpu, None)?.handle);
    let cube = gpu.get_acceleration_structure_device_address_khr(&info);
    let instances = gpu.host_buffer("instances", BUILD_INPUT, &[[0u8; 64]; 3])?;
    for (index, (structure, record)) in [(square, 0u64), (cube, 1), (square, 0)].into_iter().enumerate() {
        let moved = [
            [1.0, 0.0, 0.0, 2.0 * index as f32],
            [0.0, 1.0, 0.0, 0.0],
            [0.0, 0.0, 1.0, 0.0],
        ];
        gpu.write(&instances, 64 * index, &moved)?;
        gpu.write(&instances, 64 * index + 48, &[record << 32 | 0xff << 24, structure])?;
    }
    let device_address = gpu.address(&instances);
    let instances = vk::AccelerationStructureGeometryInstancesDataKHR::builder()
        .data(vk::DeviceOrHostAddressConstKHR { device_address });
    let geometry = vk::AccelerationStructureGeometryDataKHR {
        instances: instances.build(),
    };
    Structure::build(
        gpu,
        None,
        vk::GeometryTypeKHR::INSTANCES,
        geometry,
        3,
        Default::default(),
    )
}

/// Its groups are ray generation, two misses and a callable, and then a library's two for hits. The size of its stack is
/// dynamic.
unsafe fn relay_pipeline(gpu: &Gpu, layout: vk::PipelineLayout) -> Result<vk::Pipeline> {
    let unused = vk::SHADER_UNUSED_KHR;
    let group = vk::RayTracingShaderGroupCreateInfoKHR::builder()
        .general_shader(unused)
        .intersection_shader(unused);
    let interface = vk::RayTracingPipelineInterfaceCreateInfoKHR::builder()
        .max_pipeline_ray_payload_size(8)
        .max_pipeline_ray_hit_attribute_size(8);
    let shared = vk::RayTracingPipelineCreateInfoKHR::builder()
        .layout(layout)
        .library_interface(&interface)
        .max_pipeline_ray_recursion_depth(2);
    let build = |info: vk::RayTracingPipelineCreateInfoKHR| -> Result<vk::Pipeline> {
        Ok(gpu.own(
            gpu.create_ray_tracing_pipelines_khr(Handle::null(), Handle::null(), &[info], None)?
                .0[0],
        ))
    };
    let hit_stages = gpu.stages(&[
        shader!("programs/relay.rchit"),
        shader!("programs/relay.rahit"),
        shader!("programs/relay.rint"),
    ])?;
    let hit = group.closest_hit_shader(0).any_hit_shader(1);
    let hits = [
        hit.type_(GroupType::TRIANGLES_HIT_GROUP),
        hit.type_(GroupType::PROCEDURAL_HIT_GROUP).intersection_shader(2),
    ];
    let libraries = [build(
        shared
            .flags(vk::PipelineCreateFlags::LIBRARY_KHR)
            .stages(&hit_stages)
            .groups(&hits)
            .build(),
    )?];
    let links = vk::PipelineLibraryCreateInfoKHR::builder().libraries(&libraries);
    let own_stages = gpu.stages(&[
        shader!("programs/relay.rgen"),
        shader!("programs/relay.rmiss"),
        shader!("programs/grid.rmiss"),
        shader!("programs/relay.rcall"),
        // No group has these two.
        shader!("programs/relay.rcall"),
        shader!("programs/relay.rcall"),
    ])?;
    let groups = [0, 1, 2, 3].map(|index| {
        group
            .general_shader(index)
            .closest_hit_shader(unused)
            .any_hit_shader(unused)
    });
    let dynamic = vk::PipelineDynamicStateCreateInfo::builder()
        .dynamic_states(&[vk::DynamicState::RAY_TRACING_PIPELINE_STACK_SIZE_KHR]);
    let info = shared
        .stages(&own_stages)
        .groups(&groups)
        .library_info(&links)
        .dynamic_state(&dynamic);
    gpu.name(build(info.build())?, "relay")
}

/// Each frame launches four rays twice, through shaders of every ray stage. The rays meet a square, a box, a square
/// that lets them through, and nothing.
pub unsafe fn ray_relay(args: &Args) -> Result<()> {
    const BINDINGS: [DescriptorType; 2] = [
        DescriptorType::ACCELERATION_STRUCTURE_KHR,
        DescriptorType::STORAGE_BUFFER,
    ];
    const RECORD_VALUES: [u32; 6] = [0, 5, 7, 3, 100, 200];
    /// Far more than these shaders need.
    const STACK_BYTES: u32 = 4096;
    let gpu = Gpu::with(
        needs()
            .extension(vk::KHR_RAY_TRACING_PIPELINE_EXTENSION)
            .extension(vk::KHR_PIPELINE_LIBRARY_EXTENSION)
            .extension(vk::KHR_SHADER_NON_SEMANTIC_INFO_EXTENSION)
            .features(vk::PhysicalDeviceRayTracingPipelineFeaturesKHR::builder().ray_tracing_pipeline(true)),
    )?;
    let set_layout = gpu.set_layout(&BINDINGS)?;
    let layout = gpu.pipeline_layout(&[set_layout])?;
    let pipeline = Pipeline {
        handle: relay_pipeline(&gpu, layout)?,
        layout,
        set_layout,
        bind_point: vk::PipelineBindPoint::RAY_TRACING_KHR,
    };
    let mut records = [[0u8; ALIGNMENT as usize]; RECORD_VALUES.len()];
    for ((group, record), value) in (0..).zip(&mut records).zip(RECORD_VALUES) {
        let (handle, data) = record.split_at_mut(32);
        gpu.get_ray_tracing_shader_group_handles_khr(pipeline.handle, group, 1, handle)?;
        data[..4].copy_from_slice(&value.to_le_bytes());
    }
    let table = gpu.device_buffer(
        "binding table",
        BufferUsage::SHADER_BINDING_TABLE_KHR | ADDRESSED,
        &records,
    )?;
    let [generation, miss, callable, hit] = [0..1, 1..3, 3..4, 4..6].map(|groups| vk::StridedDeviceAddressRegionKHR {
        device_address: gpu.address(&table) + groups.start * ALIGNMENT,
        stride: ALIGNMENT,
        size: (groups.end - groups.start) * ALIGNMENT,
    });
    let output = gpu.buffer("output", 16, BufferUsage::STORAGE_BUFFER, Memory::Host)?;
    let set = gpu.allocate_set(set_layout, &BINDINGS.map(|kind| (kind, 1)))?;
    let handles = [relay_scene(&gpu)?.handle];
    let mut structures = vk::WriteDescriptorSetAccelerationStructureKHR::builder().acceleration_structures(&handles);
    let mut write = vk::WriteDescriptorSet::builder()
        .dst_set(set)
        .descriptor_type(BINDINGS[0]);
    write.descriptor_count = 1;
    gpu.write_descriptors(&[write.push_next(&mut structures), output.storage().write(set, 1)]);
    args.frames()?.try_for_each(|_| {
        gpu.frame(|commands| {
            commands.bind(&pipeline, &[set]);
            gpu.cmd_set_ray_tracing_pipeline_stack_size_khr(commands.handle, STACK_BYTES);
            for _ in 0..2 {
                gpu.cmd_trace_rays_khr(commands.handle, &generation, &miss, &hit, &callable, 4, 1, 1);
                commands.barrier();
            }
        })?;
        check_all("payloads", &gpu.read(&output)?, |ray| {
            [1 + 3 * 102 + 7, 1 + 3 * 203 + 7, 1 + 5, 5u32][ray as usize]
        })
    })
}
