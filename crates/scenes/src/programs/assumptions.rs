//! Programs that rely on what they learnt of the driver in an earlier run.

use std::ffi::CString;

use vulkanalia::vk::ExtShaderObjectExtensionDeviceCommands;

use super::results::COUNT_SHADER;
use super::support::*;

/// Adds 6 × 7 with a shader object, whose binary it keeps in the file `--cache` after the UUID. It offers the driver a
/// cache with another UUID too, if `--trusting true`.
pub unsafe fn shader_cache(args: &Args) -> Result<()> {
    let features = vk::PhysicalDeviceShaderObjectFeaturesEXT::builder().shader_object(true);
    let gpu = Gpu::with(
        Needs::default()
            .extension(vk::EXT_SHADER_OBJECT_EXTENSION)
            .features(features),
    )?;
    let uuid = *gpu
        .properties::<vk::PhysicalDeviceShaderObjectPropertiesEXT>()
        .shader_binary_uuid;
    let set_layouts = [gpu.set_layout(&[DescriptorType::STORAGE_BUFFER])?];
    let ranges = [vk::PushConstantRange::builder()
        .stage_flags(vk::ShaderStageFlags::ALL)
        .size(PUSH_CONSTANT_BYTES)];
    let entries = [vk::SpecializationMapEntry {
        constant_id: 0,
        offset: 0,
        size: 4,
    }];
    let factor = 7u32.to_ne_bytes();
    let specialization = vk::SpecializationInfo::builder().map_entries(&entries).data(&factor);
    let create = |code_type, code: &[u8]| -> Result<Option<vk::ShaderEXT>> {
        let aligned: Vec<u128> = bytemuck::pod_collect_to_vec(code);
        let info = vk::ShaderCreateInfoEXT::builder()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .code_type(code_type)
            .code(&bytemuck::cast_slice(&aligned)[..code.len()])
            .name(b"main\0")
            .set_layouts(&set_layouts)
            .push_constant_ranges(&ranges)
            .specialization_info(&specialization);
        let (shaders, status) = gpu.create_shaders_ext(&[info], None)?;
        Ok((status == vk::SuccessCode::SUCCESS).then(|| gpu.own(shaders[0])))
    };

    let path = args.text("cache");
    let is_trusting = args.value("trusting", false)?;
    let cache = path.and_then(|path| std::fs::read(path).ok()).unwrap_or_default();
    let binary = cache
        .split_at_checked(uuid.len())
        .filter(|(cached, _)| is_trusting || *cached == uuid);
    let cached = binary
        .map(|(_, binary)| create(vk::ShaderCodeTypeEXT::BINARY, binary))
        .transpose()?
        .flatten();
    println!("{}", if cached.is_some() { "from the cache" } else { "compiled" });
    let shader = match cached {
        Some(shader) => shader,
        None => create(
            vk::ShaderCodeTypeEXT::SPIRV,
            bytemuck::cast_slice(&COUNT_SHADER.words()),
        )?
        .context("no shader")?,
    };
    if let Some(path) = path {
        std::fs::write(path, [&uuid[..], &gpu.get_shader_binary_data_ext(shader)?].concat())?;
    }

    let counter = gpu.host_buffer("counter", BufferUsage::STORAGE_BUFFER, &[0u32])?;
    // The pipeline is never bound. Its layout is the shader's.
    let pipeline = gpu.compute("layout", COUNT_SHADER, &[DescriptorType::STORAGE_BUFFER])?;
    let set = gpu.descriptor_set(&pipeline, &[counter.storage()])?;
    gpu.frame(|commands| {
        gpu.cmd_bind_shaders_ext(commands.handle, &[vk::ShaderStageFlags::COMPUTE], &[shader]);
        commands.bind_sets(&pipeline, &[set]);
        commands.push(&pipeline, &6u32);
        commands.dispatch([1, 1, 1]);
    })?;
    check("count", gpu.read::<u32>(&counter)?[0], 42)
}

/// Makes a second device with `--extension`, without asking whether the driver has that.
pub unsafe fn assumed_extension(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let name = CString::new(args.text("extension").unwrap_or("VK_KHR_push_descriptor"))?;
    let names = [name.as_ptr()];
    let queues = [vk::DeviceQueueCreateInfo::builder().queue_priorities(&[1.0])];
    let info = vk::DeviceCreateInfo::builder()
        .queue_create_infos(&queues)
        .enabled_extension_names(&names);
    let device = gpu.instance.create_device(gpu.physical, &info, None);
    Unsupported::unless(
        device.as_ref().err() != Some(&vk::ErrorCode::EXTENSION_NOT_PRESENT),
        "that extension",
    )?;
    device?.destroy_device(None);
    Transform::new(&gpu, args)?.fill_and_run(0)
}
