//! Command buffers, submits and waits.

use super::vulkan::*;
use super::{Commands, Gpu, Queue};

/// A wait this long means that the work will never finish.
const WAIT_LIMIT_NANOSECONDS: u64 = 120_000_000_000;

impl Gpu {
    /// A pool whose buffers can be recorded again. Each thread that records needs its own.
    pub fn command_pool(&self, family: u32) -> Result<vk::CommandPool> {
        let flags = vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER;
        let info = vk::CommandPoolCreateInfo::builder()
            .queue_family_index(family)
            .flags(flags);
        // SAFETY: the create info holds no pointer.
        Ok(self.own(unsafe { self.create_command_pool(&info, None) }?))
    }

    /// A new command buffer that has not been begun. It is freed with its pool.
    pub fn command_buffer(&self, pool: vk::CommandPool, level: vk::CommandBufferLevel) -> Result<vk::CommandBuffer> {
        let info = vk::CommandBufferAllocateInfo::builder()
            .command_pool(pool)
            .level(level)
            .command_buffer_count(1);
        // SAFETY: the info holds no pointer.
        Ok(unsafe { self.allocate_command_buffers(&info) }?[0])
    }

    /// Begins a command buffer with `begin`, records `body` and ends it.
    pub fn record_with(
        &self,
        handle: vk::CommandBuffer,
        begin: &vk::CommandBufferBeginInfo,
        body: impl FnOnce(Commands<'_>),
    ) -> Result<vk::CommandBuffer> {
        // SAFETY: the program is not executing the buffer.
        unsafe { self.begin_command_buffer(handle, begin) }?;
        body(Commands { gpu: self, handle });
        // SAFETY: the buffer is being recorded.
        unsafe { self.end_command_buffer(handle) }?;
        Ok(handle)
    }

    /// Records a new primary command buffer from `pool`.
    pub fn record_from(&self, pool: vk::CommandPool, body: impl FnOnce(Commands<'_>)) -> Result<vk::CommandBuffer> {
        let handle = self.command_buffer(pool, vk::CommandBufferLevel::PRIMARY)?;
        self.record_with(handle, &vk::CommandBufferBeginInfo::default(), body)
    }

    /// Records a new primary command buffer for the main queue.
    pub fn record(&self, body: impl FnOnce(Commands<'_>)) -> Result<vk::CommandBuffer> {
        self.record_from(self.pool, body)
    }

    /// Records a new secondary command buffer. With formats, it continues dynamic rendering to colour attachments of
    /// those formats; with none, it runs outside any pass.
    pub fn record_secondary(&self, formats: &[Format], body: impl FnOnce(Commands<'_>)) -> Result<vk::CommandBuffer> {
        let mut rendering = vk::CommandBufferInheritanceRenderingInfo::builder()
            .color_attachment_formats(formats)
            .rasterization_samples(vk::SampleCountFlags::_1);
        let mut inheritance = vk::CommandBufferInheritanceInfo::builder();
        let mut flags = vk::CommandBufferUsageFlags::empty();
        if !formats.is_empty() {
            inheritance = inheritance.push_next(&mut rendering);
            flags = vk::CommandBufferUsageFlags::RENDER_PASS_CONTINUE;
        }
        let begin = vk::CommandBufferBeginInfo::builder()
            .flags(flags)
            .inheritance_info(&inheritance);
        self.record_with(
            self.command_buffer(self.pool, vk::CommandBufferLevel::SECONDARY)?,
            &begin,
            body,
        )
    }

    /// Submits to the main queue. The fence may be null.
    pub fn submit(&self, buffers: &[vk::CommandBuffer], fence: vk::Fence) -> Result<()> {
        let submit = vk::SubmitInfo::builder().command_buffers(buffers);
        // SAFETY: all that the info points to outlives the call.
        Ok(unsafe { self.queue_submit(self.queue.handle, &[submit], fence) }?)
    }

    /// Submits with `vkQueueSubmit2`, between semaphores that each come with a value.
    pub fn submit_between(
        &self,
        queue: Queue,
        waits: &[(vk::Semaphore, u64)],
        buffers: &[vk::CommandBuffer],
        signals: &[(vk::Semaphore, u64)],
    ) -> Result<()> {
        let [waits, signals] = [waits, signals].map(|semaphores| {
            let info = vk::SemaphoreSubmitInfo::builder().stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS);
            semaphores
                .iter()
                .map(|&(semaphore, value)| info.semaphore(semaphore).value(value))
                .collect::<Vec<_>>()
        });
        let buffers: Vec<_> = buffers
            .iter()
            .map(|&buffer| vk::CommandBufferSubmitInfo::builder().command_buffer(buffer))
            .collect();
        let submit = vk::SubmitInfo2::builder()
            .wait_semaphore_infos(&waits)
            .command_buffer_infos(&buffers)
            .signal_semaphore_infos(&signals);
        // SAFETY: all that the info points to outlives the call.
        Ok(unsafe { self.queue_submit2(queue.handle, &[submit], vk::Fence::null()) }?)
    }

    /// Submits to the main queue, and waits on a fence of its own. It adds no barrier.
    pub fn submit_and_wait(&self, buffers: &[vk::CommandBuffer]) -> Result<()> {
        let fence = self.fence()?;
        self.submit(buffers, fence)?;
        self.wait(fence)?;
        self.destroy(fence);
        Ok(())
    }

    /// Records, submits and waits. The results are then visible to the host and to later work.
    pub fn run(&self, body: impl FnOnce(Commands<'_>)) -> Result<()> {
        let buffers = [self.record(|commands| {
            body(commands);
            commands.barrier();
        })?];
        self.submit_and_wait(&buffers)?;
        // SAFETY: the buffer has finished.
        unsafe { self.free_command_buffers(self.pool, &buffers) };
        Ok(())
    }

    /// As [`Gpu::run`], and ends a frame.
    pub fn frame(&self, body: impl FnOnce(Commands<'_>)) -> Result<()> {
        self.run(|commands| {
            body(commands);
            commands.end_frame();
        })
    }

    /// A fence that is not signalled.
    pub fn fence(&self) -> Result<vk::Fence> {
        // SAFETY: the create info holds no pointer.
        Ok(self.own(unsafe { self.create_fence(&vk::FenceCreateInfo::default(), None) }?))
    }

    /// Waits for a fence, and resets it.
    pub fn wait(&self, fence: vk::Fence) -> Result<()> {
        // SAFETY: the fence is this device's.
        let status = unsafe { self.wait_for_fences(&[fence], true, WAIT_LIMIT_NANOSECONDS) }?;
        ensure!(status == vk::SuccessCode::SUCCESS, "the GPU did not finish");
        // SAFETY: the work that signals the fence has finished.
        Ok(unsafe { self.reset_fences(&[fence]) }?)
    }

    /// A binary semaphore.
    pub fn semaphore(&self) -> Result<vk::Semaphore> {
        // SAFETY: the create info holds no pointer.
        Ok(self.own(unsafe { self.create_semaphore(&vk::SemaphoreCreateInfo::default(), None) }?))
    }

    /// A timeline semaphore at 0.
    pub fn timeline(&self) -> Result<vk::Semaphore> {
        let mut kind = vk::SemaphoreTypeCreateInfo::builder().semaphore_type(vk::SemaphoreType::TIMELINE);
        let info = vk::SemaphoreCreateInfo::builder().push_next(&mut kind);
        // SAFETY: all that the create info points to outlives the call.
        Ok(self.own(unsafe { self.create_semaphore(&info, None) }?))
    }

    /// Signals a timeline semaphore from the host.
    pub fn signal_timeline(&self, timeline: vk::Semaphore, value: u64) -> Result<()> {
        // SAFETY: the info holds no pointer.
        Ok(unsafe { self.signal_semaphore(&vk::SemaphoreSignalInfo::builder().semaphore(timeline).value(value)) }?)
    }

    /// Waits on the host for a timeline semaphore to reach a value. It fails after two minutes.
    pub fn wait_timeline(&self, timeline: vk::Semaphore, value: u64) -> Result<()> {
        let semaphores = [timeline];
        let values = [value];
        let info = vk::SemaphoreWaitInfo::builder().semaphores(&semaphores).values(&values);
        // SAFETY: all that the info points to outlives the call.
        let status = unsafe { self.wait_semaphores(&info, WAIT_LIMIT_NANOSECONDS) }?;
        ensure!(status == vk::SuccessCode::SUCCESS, "the timeline did not reach {value}");
        Ok(())
    }

    /// A pool of `count` queries, which have yet to be reset.
    pub fn query_pool(&self, kind: vk::QueryType, count: u32) -> Result<vk::QueryPool> {
        let info = vk::QueryPoolCreateInfo::builder().query_type(kind).query_count(count);
        // SAFETY: the create info holds no pointer.
        Ok(self.own(unsafe { self.create_query_pool(&info, None) }?))
    }
}
