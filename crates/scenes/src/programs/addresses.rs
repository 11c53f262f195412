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
/// `--exportable true`, the input's memory could be shared by file descriptor. With `--alias true`, a later buffer
/// shares the first half of the output's.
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
    if args.value("alias", false)? {
        let info = vk::BufferCreateInfo::builder().size(BYTES / 2).usage(usage);
        let handle = gpu.name(gpu.own(gpu.create_buffer(&info, None)?), "half")?;
        gpu.bind_buffer_memory(handle, output.memory, 0)?;
        gpu.address(&Buffer { handle, ..output });
    }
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

/// A node of `pointer_walk.comp`.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
struct Node {
    rows: [[f32; 4]; 4],
    next: u64,
    visits: u32,
    sum: u32,
}

/// A shader links a list through two buffers, and a second pass walks it. The host checks the pointers that were stored,
/// the sums of a column of row-major matrices, and the visits that were counted atomically.
pub fn pointer_walk(args: &Args) -> Result<()> {
    const NODES: u32 = 64;
    let needs = Needs::default().device_addresses();
    let gpu = Gpu::with(needs.core(|core| core.v1_0.shader_int64 = vk::TRUE))?;
    let pipeline = gpu.compute("pointer walk", shader!("programs/pointer_walk.comp"), &[])?;
    let usage = BufferUsage::SHADER_DEVICE_ADDRESS;
    let empty = [Node::default(); NODES as usize / 2];
    let lists = [
        gpu.host_buffer("even", usage, &empty)?,
        gpu.host_buffer("odd", usage, &empty)?,
    ];
    let starts = lists.map(|list| gpu.address(&list));
    let address = |node: u32| starts[node as usize % 2] + u64::from(node / 2) * size_of::<Node>() as u64;
    for frame in args.frames()? {
        let number = |node: u32, row: u32, column: u32| frame + 16 * node + 4 * row + column;
        for node in 0..NODES {
            let rows = [0, 1, 2, 3].map(|row| [0, 1, 2, 3].map(|column| number(node, row, column) as f32));
            let offset = node as usize / 2 * size_of::<Node>();
            gpu.write(
                &lists[node as usize % 2],
                offset,
                &[Node {
                    rows,
                    ..Node::default()
                }],
            )?;
        }
        gpu.frame(|commands| {
            commands.bind(&pipeline, &[]);
            for is_linked in [0, 1] {
                commands.push(&pipeline, &[starts[0], starts[1], is_linked]);
                commands.dispatch([1; 3]);
                commands.barrier();
            }
        })?;
        let read: [Vec<Node>; 2] = [gpu.read(&lists[0])?, gpu.read(&lists[1])?];
        let nodes = Vec::from_iter((0..NODES as usize).map(|node| read[node % 2][node / 2]));
        let is_right = |(node, it): (u32, &Node)| it.next == address(node + 1);
        check("links", (0..).zip(&nodes).all(is_right), true)?;
        let counts = Vec::from_iter(nodes.iter().map(|it| [it.visits, it.sum]));
        check_all("visits and sums", &counts, |node| {
            [node + 1, (node..NODES).map(|later| number(later, node % 4, 1)).sum()]
        })?;
    }
    Ok(())
}
