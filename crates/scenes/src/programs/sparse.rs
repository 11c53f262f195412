//! Programs whose resources are bound to memory by the queue.

use super::support::*;

fn sparse_gpu() -> Result<Gpu> {
    let gpu = Gpu::with(Needs::default().core(|core| core.v1_0.sparse_binding = vk::TRUE))?;
    Unsupported::unless(
        gpu.queue.flags.contains(vk::QueueFlags::SPARSE_BINDING),
        "sparse binding on its main queue",
    )?;
    Ok(gpu)
}

unsafe fn bind_and_wait(gpu: &Gpu, info: vk::BindSparseInfoBuilder<'_>) -> Result<()> {
    let fence = gpu.fence()?;
    gpu.queue_bind_sparse(gpu.queue.handle, &[info], fence)?;
    gpu.wait(fence)
}

/// Fills each of two blocks of memory once through a sparse buffer. Each frame reads one, and then binds the other.
pub unsafe fn sparse_buffer(args: &Args) -> Result<()> {
    let gpu = sparse_gpu()?;
    let usage = BufferUsage::STORAGE_BUFFER | BufferUsage::TRANSFER_DST;
    let info = vk::BufferCreateInfo::builder()
        .flags(vk::BufferCreateFlags::SPARSE_BINDING)
        .size(BYTES)
        .usage(usage);
    let handle = gpu.name(gpu.own(gpu.create_buffer(&info, None)?), "sparse")?;
    let requirements = gpu.get_buffer_memory_requirements(handle);
    let size = requirements.size.next_multiple_of(requirements.alignment);
    let memory = gpu.allocate(
        vk::MemoryRequirements {
            size: 2 * size,
            ..requirements
        },
        Memory::Device,
    )?;
    let bind_block = |block: u32| {
        let bind = vk::SparseMemoryBind::builder().size(requirements.size).memory(memory);
        let binds = [bind.memory_offset(u64::from(block) * size)];
        let buffers = [vk::SparseBufferMemoryBindInfo::builder().buffer(handle).binds(&binds)];
        bind_and_wait(&gpu, vk::BindSparseInfo::builder().buffer_binds(&buffers))
    };
    let sparse = Buffer {
        handle,
        memory,
        size: BYTES,
        kind: Memory::Device,
        mapped: std::ptr::null_mut(),
    };
    for block in 0..2 {
        bind_block(block)?;
        let staging = gpu.host_buffer("", BufferUsage::TRANSFER_SRC, &pattern_words(block))?;
        gpu.run(|commands| commands.copy_buffer(&staging, &sparse))?;
        gpu.discard_buffer(staging);
    }
    let transform = Transform::between(&gpu, sparse, word_buffer(&gpu, "output", Memory::Host)?)?;
    bind_block(0)?;
    args.frames()?.try_for_each(|frame| {
        gpu.run(|commands| transform.record(commands))?;
        transform.check(frame % 2)?;
        bind_block((frame + 1) % 2)?;
        gpu.frame(|_| {})
    })
}

/// Samples a blue texture that is a sparse image, filled before the first frame.
pub unsafe fn sparse_image(args: &Args) -> Result<()> {
    let gpu = sparse_gpu()?;
    let mut spec = ImageSpec::new(
        CANVAS_FORMAT,
        [256, 256],
        ImageUsage::SAMPLED | ImageUsage::TRANSFER_DST,
    );
    spec.info.flags = vk::ImageCreateFlags::SPARSE_BINDING;
    let handle = gpu.unbound_image("sparse", spec)?;
    let requirements = gpu.get_image_memory_requirements(handle);
    let binds = [vk::SparseMemoryBind::builder()
        .size(requirements.size)
        .memory(gpu.allocate(requirements, Memory::Device)?)];
    let images = [vk::SparseImageOpaqueMemoryBindInfo::builder()
        .image(handle)
        .binds(&binds)];
    bind_and_wait(&gpu, vk::BindSparseInfo::builder().image_opaque_binds(&images))?;
    let texture = gpu.wrap_image(handle, spec)?;
    gpu.run(|commands| {
        commands.clear_image(&texture, to_floats(BLUE));
        commands.transition(&texture, Layout::SHADER_READ_ONLY_OPTIMAL);
    })?;
    let pipeline = gpu.graphics("textured", &textured_spec())?;
    let set = gpu.descriptor_set(&pipeline, &[texture.sampled(nearest_sampler(&gpu)?)])?;
    Canvas::new(&gpu)?.moving_square(args, &pipeline, &[set], BLUE)
}
