//! Programs that wait, poll and use several queues.

use std::time::Duration;

use super::support::*;

fn poll(mut ready: impl FnMut() -> VkResult<bool>) -> Result<()> {
    while !ready()? {
        std::thread::yield_now();
    }
    Ok(())
}

/// A second thread waits for work that has yet to be submitted, and then signals what later work waits for.
pub fn wait_before_submit(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let transform = Transform::new(&gpu, args)?;
    let timeline = gpu.timeline()?;
    let work = transform.record_frame()?;
    for frame in args.frames()? {
        let base = u64::from(frame) * 3;
        std::thread::scope(|scope| {
            let relay = scope.spawn(|| {
                gpu.wait_timeline(timeline, base + 1)?;
                transform.fill(frame)?;
                gpu.signal_timeline(timeline, base + 2)
            });
            // The relay should be inside its wait before the submit is made.
            std::thread::sleep(Duration::from_millis(20));
            gpu.submit_between(gpu.queue, &[], &[], &[(timeline, base + 1)])?;
            gpu.submit_between(gpu.queue, &[(timeline, base + 2)], &[work], &[(timeline, base + 3)])?;
            gpu.wait_timeline(timeline, base + 3)?;
            join(relay)
        })?;
        transform.check(frame)?;
    }
    Ok(())
}

/// Learns that its results are ready by polling: an event, a fence, then a timeline. It also polls a query, and an
/// event that nothing ever sets.
pub unsafe fn polling(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let transform = Transform::new(&gpu, args)?;
    let event = || {
        gpu.create_event(&vk::EventCreateInfo::default(), None)
            .map(|event| gpu.own(event))
    };
    let done = event()?;
    let never = event()?;
    let timeline = gpu.timeline()?;
    for frame in args.frames()? {
        let fence = gpu.fence()?;
        let timestamps = gpu.query_pool(vk::QueryType::TIMESTAMP, 1)?;
        gpu.run(|commands| gpu.cmd_reset_query_pool(commands.handle, timestamps, 0, 1))?;
        let work = gpu.record(|commands| {
            transform.record(commands);
            gpu.cmd_write_timestamp(commands.handle, vk::PipelineStageFlags::BOTTOM_OF_PIPE, timestamps, 0);
            gpu.cmd_set_event(commands.handle, done, vk::PipelineStageFlags::ALL_COMMANDS);
            commands.end_frame();
        })?;
        transform.fill(frame)?;
        let buffers = [work];
        let signals = [timeline];
        let values = [u64::from(frame) + 1];
        let mut with_values = vk::TimelineSemaphoreSubmitInfo::builder().signal_semaphore_values(&values);
        let submit = vk::SubmitInfo::builder()
            .command_buffers(&buffers)
            .signal_semaphores(&signals);
        gpu.queue_submit(gpu.queue.handle, &[submit.push_next(&mut with_values)], fence)?;
        check(
            "the event that nothing sets",
            gpu.get_event_status(never)?,
            vk::SuccessCode::EVENT_RESET,
        )?;
        poll(|| match frame % 3 {
            0 => Ok(gpu.get_event_status(done)? == vk::SuccessCode::EVENT_SET),
            1 => Ok(gpu.get_fence_status(fence)? == vk::SuccessCode::SUCCESS),
            _ => Ok(gpu.get_semaphore_counter_value(timeline)? == values[0]),
        })?;
        transform.check(frame)?;
        let flags = vk::QueryResultFlags::_64;
        let mut timestamp = [0u64];
        poll(|| {
            let status =
                gpu.get_query_pool_results(timestamps, 0, 1, bytemuck::cast_slice_mut(&mut timestamp), 8, flags)?;
            Ok(status == vk::SuccessCode::SUCCESS)
        })?;
        poll(|| Ok(gpu.wait_for_fences(&[fence], true, 0)? == vk::SuccessCode::SUCCESS))?;
        gpu.reset_event(done)?;
    }
    Ok(())
}

/// Polls a fence `--polls` times while the work that signals it is held back.
pub unsafe fn fence_polls(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let transform = Transform::new(&gpu, args)?;
    let start = gpu.timeline()?;
    let fence = gpu.fence()?;
    let polls = args.value("polls", 300_000)?;
    transform.fill(0)?;
    gpu.submit_between(gpu.queue, &[(start, 1)], &[], &[])?;
    gpu.submit(&[transform.record_frame()?], fence)?;
    let not_ready = (0..polls)
        .filter(|_| gpu.get_fence_status(fence) == Ok(vk::SuccessCode::NOT_READY))
        .count();
    gpu.signal_timeline(start, 1)?;
    gpu.wait(fence)?;
    check("polls that were not ready", not_ready, polls)?;
    transform.check(0)
}

/// Carries a signalled fence, an unsignalled fence, a signalled semaphore, a timeline value and a set event from each
/// frame into the next, which depends on all of them.
pub unsafe fn carried_signals(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let transform = Transform::new(&gpu, args)?;
    let signalled = vk::FenceCreateInfo::builder().flags(vk::FenceCreateFlags::SIGNALED);
    let mut fences = [gpu.own(gpu.create_fence(&signalled, None)?), gpu.fence()?];
    let binary = gpu.semaphore()?;
    let timeline = gpu.timeline()?;
    let event = gpu.own(gpu.create_event(&vk::EventCreateInfo::default(), None)?);
    let work = gpu.record(|commands| {
        let host = vk::PipelineStageFlags::HOST;
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        let none: (
            &[vk::MemoryBarrier],
            &[vk::BufferMemoryBarrier],
            &[vk::ImageMemoryBarrier],
        ) = (&[], &[], &[]);
        gpu.cmd_wait_events(commands.handle, &[event], host, all, none.0, none.1, none.2);
        transform.record(commands);
    })?;
    let end_frame = gpu.record(|commands| commands.end_frame())?;
    gpu.set_event(event)?;
    gpu.submit_between(gpu.queue, &[], &[], &[(binary, 0)])?;
    for frame in args.frames()? {
        gpu.wait(fences[0])?;
        transform.fill(frame)?;
        let value = u64::from(frame);
        gpu.submit_between(
            gpu.queue,
            &[(binary, 0), (timeline, value)],
            &[work],
            &[(binary, 0), (timeline, value + 1)],
        )?;
        gpu.submit(&[end_frame], fences[1])?;
        gpu.queue_wait_idle(gpu.queue.handle)?;
        transform.check(frame)?;
        fences.reverse();
    }
    Ok(())
}

/// A queue of another family produces a buffer and hands it over to the main queue.
pub unsafe fn queue_handover(args: &Args) -> Result<()> {
    let gpu = Gpu::with(Needs::default().every_queue_family())?;
    let other = gpu
        .queues
        .iter()
        .find(|queue| queue.family != gpu.queue.family && queue.flags.contains(vk::QueueFlags::COMPUTE));
    let other = *other.ok_or_else(|| Unsupported("a second queue family that can compute".to_owned()))?;
    let shared = word_buffer(&gpu, "shared", Memory::Device)?;
    let producer = Transform::between(&gpu, word_buffer(&gpu, "input", Memory::Host)?, shared)?;
    let consumer = Transform::between(&gpu, shared, word_buffer(&gpu, "output", Memory::Host)?)?;
    let handover = [vk::BufferMemoryBarrier2::builder()
        .src_stage_mask(vk::PipelineStageFlags2::COMPUTE_SHADER)
        .src_access_mask(vk::AccessFlags2::SHADER_WRITE)
        .dst_stage_mask(vk::PipelineStageFlags2::COMPUTE_SHADER)
        .dst_access_mask(vk::AccessFlags2::SHADER_READ)
        .src_queue_family_index(other.family)
        .dst_queue_family_index(gpu.queue.family)
        .buffer(shared.handle)
        .size(vk::WHOLE_SIZE)];
    let handover = vk::DependencyInfo::builder().buffer_memory_barriers(&handover);
    let produce = gpu.record_from(gpu.command_pool(other.family)?, |commands| {
        producer.record(commands);
        gpu.cmd_pipeline_barrier2(commands.handle, &handover);
    })?;
    let acquire = gpu.record(|commands| gpu.cmd_pipeline_barrier2(commands.handle, &handover))?;
    let consume = gpu.record(|commands| consumer.record(commands))?;
    let end_frame = gpu.record(|commands| commands.end_frame())?;
    let produced = gpu.timeline()?;
    let consumed = gpu.timeline()?;
    for frame in args.frames()? {
        let value = u64::from(frame) + 1;
        producer.fill(frame)?;
        gpu.submit_between(other, &[], &[produce], &[(produced, value)])?;
        gpu.submit_between(
            gpu.queue,
            &[(produced, value)],
            &[acquire, consume, end_frame],
            &[(consumed, value)],
        )?;
        gpu.wait_timeline(consumed, value)?;
        gpu.queue_wait_idle(other.handle)?;
        check_all("output", &gpu.read(&consumer.output)?, |index| {
            transformed(transformed(pattern(frame, index)))
        })?;
    }
    Ok(())
}

/// Submits work to one queue before the work on a second queue of the same family that it waits for.
pub fn queues_out_of_order(args: &Args) -> Result<()> {
    let gpu = Gpu::with(Needs::default().every_queue_family())?;
    let second = gpu.queues[1..].iter().find(|queue| queue.family == gpu.queue.family);
    let second = *second.ok_or_else(|| Unsupported("a second graphics queue".to_owned()))?;
    let producer = Transform::between(
        &gpu,
        word_buffer(&gpu, "input", Memory::Host)?,
        word_buffer(&gpu, "shared", Memory::Device)?,
    )?;
    let consumer = Transform::between(&gpu, producer.output, word_buffer(&gpu, "output", Memory::Host)?)?;
    let timeline = gpu.timeline()?;
    let consume = gpu.record(|commands| consumer.record(commands))?;
    for frame in args.frames()? {
        let base = u64::from(frame) * 2;
        gpu.submit_between(gpu.queue, &[(timeline, base + 1)], &[consume], &[(timeline, base + 2)])?;
        producer.fill(frame)?;
        gpu.submit_between(
            second,
            &[],
            &[gpu.record(|commands| producer.record(commands))?],
            &[(timeline, base + 1)],
        )?;
        gpu.wait_timeline(timeline, base + 2)?;
        check_all("output", &gpu.read(&consumer.output)?, |index| {
            transformed(transformed(pattern(frame, index)))
        })?;
        gpu.frame(|_| {})?;
    }
    Ok(())
}
