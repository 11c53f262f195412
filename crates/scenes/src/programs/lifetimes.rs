//! Programs whose objects die early, or share handle values.

use std::sync::Mutex;

use super::support::*;

/// Destroys a shader module and a set layout as soon as the pipeline and the set that come from them exist.
pub fn early_destruction(args: &Args) -> Result<()> {
    let gpu = Gpu::with(Needs::default().core(|core| core.v1_3.maintenance4 = vk::TRUE))?;
    let mut transform = Transform::new(&gpu, args)?;
    let set_layout = gpu.set_layout(&TRANSFORM_BINDINGS)?;
    let mut module = vk::ShaderModule::null();
    transform.pipeline = gpu.compute_with("orphan", TRANSFORM_SHADER, set_layout, |info| {
        module = info.stage.module
    })?;
    transform.set = gpu.descriptor_set(
        &transform.pipeline,
        &[transform.input.storage(), transform.output.storage()],
    )?;
    gpu.destroy(module);
    gpu.destroy(set_layout);
    args.frames()?.try_for_each(|frame| transform.fill_and_run(frame))
}

/// Threads make, use and destroy buffers as fast as they can, so that handle values pass from one to another.
pub fn handle_churn(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let threads = args.value("threads", 4)?;
    let rounds = args.value("rounds", 40)?;
    let queue = Mutex::new(());
    let churn = |thread: u32| -> Result<u32> {
        let pool = gpu.command_pool(gpu.queue.family)?;
        let fence = gpu.fence()?;
        let buffer = gpu.command_buffer(pool, vk::CommandBufferLevel::PRIMARY)?;
        let mut right = 0;
        for word in (0..rounds).map(|round| pattern(thread, round)) {
            for _ in 0..8 {
                gpu.destroy(gpu.unbound_buffer("", 16, BufferUsage::UNIFORM_BUFFER)?);
            }
            let source = gpu.host_buffer("", BufferUsage::TRANSFER_SRC, &[word; 16])?;
            let target = gpu.buffer("", source.size, BufferUsage::TRANSFER_DST, Memory::Host)?;
            gpu.record_with(buffer, &vk::CommandBufferBeginInfo::default(), |commands| {
                commands.copy_buffer(&source, &target);
                commands.barrier();
            })?;
            let turn = queue.lock();
            gpu.submit(&[buffer], fence)?;
            drop(turn);
            gpu.wait(fence)?;
            right += u32::from(gpu.read::<u32>(&target)? == [word; 16]);
            gpu.discard_buffer(source);
            gpu.discard_buffer(target);
        }
        gpu.destroy(pool);
        gpu.destroy(fence);
        Ok(right)
    };
    for _ in args.frames()? {
        let right = std::thread::scope(|scope| {
            let workers: Vec<_> = (0..threads).map(|thread| scope.spawn(move || churn(thread))).collect();
            workers.into_iter().map(join).sum::<Result<u32>>()
        })?;
        check("right copies", right, threads * rounds)?;
        gpu.frame(|_| {})?;
    }
    Ok(())
}

/// Makes two equal samplers, to which a driver may give one handle value, destroys the first and uses the second.
pub fn twin_samplers(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let first = nearest_sampler(&gpu)?;
    let second = nearest_sampler(&gpu)?;
    eprintln!("the samplers share a handle: {}", first == second);
    let pipeline = gpu.graphics("textured", &textured_spec())?;
    let set = gpu.descriptor_set(&pipeline, &[plain_texture(&gpu, "green", GREEN)?.sampled(second)])?;
    gpu.destroy(first);
    Canvas::new(&gpu)?.moving_square(args, &pipeline, &[set], GREEN)
}

/// Asks for three pipelines in one call, the middle one only if it needs no compiling, and uses each that it gets.
pub unsafe fn compile_required(args: &Args) -> Result<()> {
    let gpu = Gpu::with(Needs::default().core(|core| core.v1_3.pipeline_creation_cache_control = vk::TRUE))?;
    let mut transform = Transform::new(&gpu, args)?;
    let stage = gpu.stage(TRANSFORM_SHADER)?;
    let info = vk::ComputePipelineCreateInfo::builder()
        .stage(stage)
        .layout(transform.pipeline.layout);
    let infos = [
        info,
        info.flags(vk::PipelineCreateFlags::FAIL_ON_PIPELINE_COMPILE_REQUIRED),
        info,
    ];
    let (handles, status) = gpu.create_compute_pipelines(vk::PipelineCache::null(), &infos, None)?;
    eprintln!("creation returned {status:?}");
    let fallback = transform.pipeline.handle;
    for (frame, handle) in (0..).zip(handles) {
        transform.pipeline.handle = if handle.is_null() { fallback } else { gpu.own(handle) };
        transform.fill_and_run(frame)?;
    }
    Ok(())
}
