//! Programs whose two devices share memory and semaphores by file descriptor.

use vulkanalia::vk::{KhrExternalMemoryFdExtensionDeviceCommands, KhrExternalSemaphoreFdExtensionDeviceCommands};

use super::support::*;

const OPAQUE_MEMORY: vk::ExternalMemoryHandleTypeFlags = vk::ExternalMemoryHandleTypeFlags::OPAQUE_FD;

/// A storage buffer in memory that is imported from `descriptor` or, with none, can be exported.
unsafe fn shared_buffer(gpu: &Gpu, descriptor: Option<i32>) -> Result<Buffer> {
    let mut external = vk::ExternalMemoryBufferCreateInfo::builder().handle_types(OPAQUE_MEMORY);
    let info = vk::BufferCreateInfo::builder()
        .size(BYTES)
        .usage(BufferUsage::STORAGE_BUFFER)
        .push_next(&mut external);
    let handle = gpu.name(
        gpu.own(gpu.create_buffer(&info, None)?),
        if descriptor.is_some() { "imported" } else { "exported" },
    )?;
    let requirements = gpu.get_buffer_memory_requirements(handle);
    let info = vk::MemoryAllocateInfo::builder()
        .allocation_size(requirements.size)
        .memory_type_index(gpu.memory_type(requirements.memory_type_bits, Memory::Device)?);
    let mut export = vk::ExportMemoryAllocateInfo::builder().handle_types(OPAQUE_MEMORY);
    let mut import = vk::ImportMemoryFdInfoKHR::builder()
        .handle_type(OPAQUE_MEMORY)
        .fd(descriptor.unwrap_or(-1));
    let info = if descriptor.is_some() {
        info.push_next(&mut import)
    } else {
        info.push_next(&mut export)
    };
    let memory = gpu.own(gpu.allocate_memory(&info, None)?);
    gpu.bind_buffer_memory(handle, memory, 0)?;
    Ok(Buffer {
        handle,
        memory,
        size: BYTES,
        kind: Memory::Device,
        mapped: std::ptr::null_mut(),
    })
}

/// Records the release of a buffer to another device, or with `acquire` its acquisition from one.
unsafe fn hand_over(commands: Commands<'_>, buffer: &Buffer, acquire: bool) {
    let ours = commands.gpu.queue.family;
    let theirs = vk::QUEUE_FAMILY_EXTERNAL;
    let barriers = [vk::BufferMemoryBarrier2::builder()
        .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
        .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
        .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
        .dst_access_mask(vk::AccessFlags2::MEMORY_READ)
        .src_queue_family_index(if acquire { theirs } else { ours })
        .dst_queue_family_index(if acquire { ours } else { theirs })
        .buffer(buffer.handle)
        .size(vk::WHOLE_SIZE)];
    commands.gpu.cmd_pipeline_barrier2(
        commands.handle,
        &vk::DependencyInfo::builder().buffer_memory_barriers(&barriers),
    );
}

/// One device writes memory that a second has imported and reads. The host waits for the first before it submits to
/// the second.
pub unsafe fn shared_memory(args: &Args) -> Result<()> {
    let open = || Gpu::with(Needs::default().extension(vk::KHR_EXTERNAL_MEMORY_FD_EXTENSION));
    let first = open()?;
    let second = open()?;
    let exported = shared_buffer(&first, None)?;
    let export = vk::MemoryGetFdInfoKHR::builder()
        .memory(exported.memory)
        .handle_type(OPAQUE_MEMORY);
    let imported = shared_buffer(&second, Some(first.get_memory_fd_khr(&export)?))?;
    let producer = Transform::between(&first, word_buffer(&first, "input", Memory::Host)?, exported)?;
    let consumer = Transform::between(&second, imported, word_buffer(&second, "output", Memory::Host)?)?;
    for frame in args.frames()? {
        producer.fill(frame)?;
        first.run(|commands| {
            producer.record(commands);
            hand_over(commands, &exported, false);
        })?;
        second.frame(|commands| {
            hand_over(commands, &imported, true);
            consumer.record(commands);
        })?;
        check_all("output", &second.read(&consumer.output)?, |index| {
            transformed(transformed(pattern(frame, index)))
        })?;
    }
    Ok(())
}

/// In each frame one device exports the signal of a semaphore as a sync file, and a second waits for it.
pub unsafe fn shared_semaphore(args: &Args) -> Result<()> {
    let open = || Gpu::with(Needs::default().extension(vk::KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION));
    let first = open()?;
    let second = open()?;
    let kind = vk::ExternalSemaphoreHandleTypeFlags::SYNC_FD;
    let query = vk::PhysicalDeviceExternalSemaphoreInfo::builder().handle_type(kind);
    let mut support = Default::default();
    first
        .instance
        .get_physical_device_external_semaphore_properties(first.physical, &query, &mut support);
    Unsupported::unless(support.external_semaphore_features.is_all(), "sync files")?;

    let mut exportable = vk::ExportSemaphoreCreateInfo::builder().handle_types(kind);
    let signalled =
        first.own(first.create_semaphore(&vk::SemaphoreCreateInfo::builder().push_next(&mut exportable), None)?);
    let awaited = second.semaphore()?;
    let transform = Transform::new(&second, args)?;
    let work = transform.record_frame()?;
    for frame in args.frames()? {
        first.submit_between(first.queue, &[], &[], &[(signalled, 0)])?;
        let file = first.get_semaphore_fd_khr(
            &vk::SemaphoreGetFdInfoKHR::builder()
                .semaphore(signalled)
                .handle_type(kind),
        )?;
        let import = vk::ImportSemaphoreFdInfoKHR::builder()
            .semaphore(awaited)
            .handle_type(kind)
            .fd(file);
        second.import_semaphore_fd_khr(&import.flags(vk::SemaphoreImportFlags::TEMPORARY))?;
        transform.fill(frame)?;
        second.submit_between(second.queue, &[(awaited, 0)], &[work], &[])?;
        second.queue_wait_idle(second.queue.handle)?;
        transform.check(frame)?;
    }
    Ok(())
}
