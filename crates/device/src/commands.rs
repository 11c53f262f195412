//! Recording and submitting vkreel's own commands.

use std::time::Duration;

use vulkanalia::prelude::v1_0::*;

use crate::{DeviceError, Gpu};

/// Commands that are recorded later.
pub(crate) type Step = Box<dyn FnOnce(&Gpu, vk::CommandBuffer) + Send>;

/// One command buffer with its fence, which is recorded and submitted again and again.
pub struct Commands {
    gpu: Gpu,
    pool: vk::CommandPool,
    buffer: vk::CommandBuffer,
    fence: vk::Fence,
    is_pending: bool,
}

/// The binary semaphores that a submit waits for and signals. One may be in both lists.
#[derive(Clone, Copy, Default)]
pub struct Semaphores<'a> {
    pub wait: &'a [vk::Semaphore],
    pub signal: &'a [vk::Semaphore],
}

impl Commands {
    /// For submits to the queues of that family.
    pub fn new(gpu: &Gpu, queue_family: u32) -> Result<Self, DeviceError> {
        // SAFETY: The infos are complete, and dropping the result frees whatever has been made so far.
        unsafe {
            let info = vk::CommandPoolCreateInfo::builder().queue_family_index(queue_family);
            let pool = gpu.create_command_pool(&info, None)?;
            let (buffer, fence) = Default::default();
            let mut commands = Self {
                gpu: gpu.clone(),
                pool,
                buffer,
                fence,
                is_pending: false,
            };
            let info = vk::CommandBufferAllocateInfo::builder()
                .command_pool(pool)
                .command_buffer_count(1);
            commands.buffer = gpu.allocate_command_buffers(&info)?[0];
            gpu.adopt(commands.buffer);
            commands.fence = gpu.create_fence(&vk::FenceCreateInfo::default(), None)?;
            Ok(commands)
        }
    }

    /// Submits what `record` records. It runs after all earlier work on the queue, and before all later work and
    /// any read by the host that follows [`Commands::wait`].
    ///
    /// # Safety
    /// The last submit has finished. `queue` is of this family and no other thread uses it. What `record` records
    /// is valid, and what it uses lives until the work is done.
    pub unsafe fn submit(
        &mut self,
        queue: vk::Queue,
        semaphores: Semaphores,
        record: impl FnOnce(vk::CommandBuffer),
    ) -> Result<(), DeviceError> {
        let begin = vk::CommandBufferBeginInfo::builder().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        let buffers = [self.buffer];
        let stages = vec![vk::PipelineStageFlags::ALL_COMMANDS; semaphores.wait.len()];
        let submit = vk::SubmitInfo::builder()
            .wait_semaphores(semaphores.wait)
            .wait_dst_stage_mask(&stages)
            .command_buffers(&buffers)
            .signal_semaphores(semaphores.signal);
        // SAFETY: The buffer and the fence are idle, and the caller vouches for the rest.
        unsafe {
            self.gpu
                .reset_command_pool(self.pool, vk::CommandPoolResetFlags::empty())?;
            self.gpu.reset_fences(&[self.fence])?;
            self.gpu.begin_command_buffer(self.buffer, &begin)?;
            full_barrier(&self.gpu, self.buffer, &[]);
            record(self.buffer);
            full_barrier(&self.gpu, self.buffer, &[]);
            self.gpu.end_command_buffer(self.buffer)?;
            self.gpu.queue_submit(queue, &[submit], self.fence)?;
        }
        self.is_pending = true;
        Ok(())
    }

    /// Submits what `record` records, and waits for it.
    ///
    /// # Safety
    /// As for [`Commands::submit`].
    pub unsafe fn run(
        &mut self,
        queue: vk::Queue,
        limit: Duration,
        record: impl FnOnce(vk::CommandBuffer),
    ) -> Result<(), DeviceError> {
        // SAFETY: The caller vouches for it.
        unsafe { self.submit(queue, Semaphores::default(), record)? };
        self.wait(limit)
    }

    /// Waits for the last submit, if there is one.
    pub fn wait(&mut self, limit: Duration) -> Result<(), DeviceError> {
        if self.is_pending {
            let nanoseconds = u64::try_from(limit.as_nanos()).unwrap_or(u64::MAX);
            // SAFETY: The fence is ours and has been submitted.
            if unsafe { self.gpu.wait_for_fences(&[self.fence], true, nanoseconds)? } == vk::SuccessCode::TIMEOUT {
                return Err(DeviceError::Timeout(limit));
            }
            self.is_pending = false;
        }
        Ok(())
    }

    /// Whether the last submit has finished, without waiting. It is true if there was none.
    pub fn is_done(&mut self) -> Result<bool, DeviceError> {
        match self.wait(Duration::ZERO) {
            Err(DeviceError::Timeout(_)) => Ok(false),
            outcome => outcome.map(|()| true),
        }
    }
}

impl Drop for Commands {
    fn drop(&mut self) {
        // Work that never finishes keeps its objects: destroying them under it could crash the driver.
        if !matches!(self.is_done(), Ok(false)) {
            // SAFETY: The objects are ours and idle.
            unsafe {
                self.gpu.destroy_fence(self.fence, None);
                self.gpu.destroy_command_pool(self.pool, None);
            }
        }
    }
}

/// A change of layout for [`full_barrier`].
pub fn transition(
    image: vk::Image,
    range: vk::ImageSubresourceRange,
    from: vk::ImageLayout,
    to: vk::ImageLayout,
) -> vk::ImageMemoryBarrier {
    vk::ImageMemoryBarrier {
        src_access_mask: vk::AccessFlags::MEMORY_WRITE,
        dst_access_mask: vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE,
        old_layout: from,
        new_layout: to,
        src_queue_family_index: vk::QUEUE_FAMILY_IGNORED,
        dst_queue_family_index: vk::QUEUE_FAMILY_IGNORED,
        image,
        subresource_range: range,
        ..Default::default()
    }
}

/// Orders everything before it against everything after it, the host's reads included.
///
/// # Safety
/// The buffer is recording outside a render pass, and the transitions are valid.
pub unsafe fn full_barrier(device: &Device, buffer: vk::CommandBuffer, transitions: &[vk::ImageMemoryBarrier]) {
    use vk::{AccessFlags as Access, PipelineStageFlags as Stage};
    let memory = vk::MemoryBarrier::builder()
        .src_access_mask(Access::MEMORY_WRITE)
        .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE | Access::HOST_READ);
    let all = Stage::ALL_COMMANDS;
    let flags = vk::DependencyFlags::empty();
    let buffers: &[vk::BufferMemoryBarrier] = &[];
    // SAFETY: The caller vouches for it.
    unsafe { device.cmd_pipeline_barrier(buffer, all, all | Stage::HOST, flags, &[memory], buffers, transitions) }
}
