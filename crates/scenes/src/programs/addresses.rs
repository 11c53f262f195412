//! Programs that hand the GPU addresses of buffers.

use super::support::*;

unsafe fn exportable(gpu: &Gpu, size: u64, kind: Memory) -> Result<Buffer> {
    let handle_types = vk::ExternalMemoryHandleTypeFlags::OPAQUE_FD;
    let mut external = vk::ExternalMemoryBufferCreateInfo::builder().handle_types(handle_types);
    let info = vk::BufferCreateInfo::builder()
        .size(size)
        .usage(BufferUsage::SHADER_DEVICE_ADDRESS);
    let handle = gpu.own(gpu.create_buffer(&info.push_next(&mut external), None)?);
    let requirements = gpu.get_buffer_memory_requirements(handle);
    let mut export = vk::ExportMemoryAllocateInfo::builder().handle_types(handle_types);
    let mut flags = vk::MemoryAllocateFlagsInfo::builder().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
    let info = vk::MemoryAllocateInfo::builder()
        .allocation_size(requirements.size)
        .memory_type_index(gpu.memory_type(requirements.memory_type_bits, kind)?);
    let memory = gpu.own(gpu.allocate_memory(&info.push_next(&mut export).push_next(&mut flags), None)?);
    gpu.bind_buffer_memory(handle, memory, 0)?;
    Ok(Buffer {
        handle,
        memory,
        size,
        kind,
        mapped: gpu.map(memory)?,
    })
}

/// Pushes one address at an offset and another as two separate halves, both before the pipeline is bound. The first
/// leads to a table in device memory, which holds the address of the middle of the input buffer. With
/// `--exportable true`, the input's memory could be shared by file descriptor.
pub unsafe fn device_addresses(args: &Args) -> Result<()> {
    let is_exportable = args.value("exportable", false)?;
    let needs = Needs::default().device_addresses();
    let gpu = Gpu::with(if is_exportable {
        needs.extension(vk::KHR_EXTERNAL_MEMORY_FD_EXTENSION)
    } else {
        needs
    })?;
    let usage = BufferUsage::SHADER_DEVICE_ADDRESS;
    let memory = args.value("memory", Memory::Host)?;
    let input = if is_exportable {
        exportable(&gpu, 2 * BYTES, memory)
    } else {
        gpu.buffer("input", 2 * BYTES, usage, memory)
    }?;
    let output = gpu.buffer("output", BYTES, usage, memory)?;
    let table = gpu.device_buffer("table", usage, &[gpu.address(&input) + BYTES])?;
    let pipeline = gpu.compute("follow pointers", shader!("programs/follow_pointers.comp"), &[])?;
    let output_address = gpu.address(&output);
    for frame in args.frames()? {
        gpu.write(&input, BYTES as usize, &pattern_words(frame))?;
        gpu.frame(|commands| {
            commands.push_at(&pipeline, 0, &[(output_address >> 32) as u32, 0]);
            commands.push_at(&pipeline, 8, &[output_address as u32, 0, 0, 0]);
            commands.push_at(&pipeline, 24, &gpu.address(&table));
            commands.bind(&pipeline, &[]);
            commands.dispatch([WORDS / 64, 1, 1]);
        })?;
        check_all("output", &gpu.read(&output)?, |index| {
            transformed(pattern(frame, index))
        })?;
    }
    Ok(())
}
