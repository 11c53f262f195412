//! Command buffers of the replayer's own, which stand in for the program's.

use vkreel_device::Gpu;
use vulkanalia::prelude::v1_0::*;

use crate::Result;

/// The pool is made with its first buffer.
#[derive(Default)]
pub(crate) struct CommandPool {
    handle: vk::CommandPool,
    /// Those that have been allocated, and that nobody has taken to free.
    pub buffers: Vec<vk::CommandBuffer>,
}

impl CommandPool {
    /// `family` is the same each time.
    pub fn allocate(&mut self, gpu: &Gpu, family: u32, level: vk::CommandBufferLevel) -> Result<vk::CommandBuffer> {
        // SAFETY: The infos are complete.
        unsafe {
            if self.handle.is_null() {
                let info = vk::CommandPoolCreateInfo::builder().queue_family_index(family);
                self.handle = gpu.create_command_pool(&info, None)?;
            }
            let info = vk::CommandBufferAllocateInfo::builder()
                .command_pool(self.handle)
                .level(level)
                .command_buffer_count(1);
            Ok(*self.buffers.push_mut(gpu.allocate_command_buffers(&info)?[0]))
        }
    }

    /// The buffers have finished.
    pub fn free(&self, gpu: &Gpu, buffers: &[vk::CommandBuffer]) {
        if !buffers.is_empty() {
            // SAFETY: They are the pool's, and none is pending.
            unsafe { gpu.free_command_buffers(self.handle, buffers) };
        }
    }

    /// The device is idle.
    pub fn destroy(&mut self, gpu: &Gpu) {
        // SAFETY: No buffer of the pool is pending.
        unsafe { gpu.destroy_command_pool(std::mem::take(self).handle, None) };
    }
}
