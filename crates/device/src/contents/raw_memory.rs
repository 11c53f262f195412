//! Reaches bytes of an allocation that no resource is bound to.

use std::ops::Range;

use vkreel_codec::{Arena, chain};
use vulkanalia::prelude::v1_0::*;

use crate::error::unsupported;
use crate::patch::Patcher;
use crate::{DeviceError, Gpu};

/// An allocation that is dedicated to no resource, as it was made on the device.
#[derive(Clone, Copy, Debug)]
pub struct MemoryInfo {
    pub handle: vk::DeviceMemory,
    pub size: u64,
    pub type_index: u32,
    /// Those by which it is shared, but for the host memory that the patches import.
    pub handle_types: vk::ExternalMemoryHandleTypeFlags,
}

/// A buffer of vkreel's own in another's allocation. Whoever gives it to the GPU keeps it until that work is done.
pub struct RawBuffer {
    gpu: Gpu,
    handle: vk::Buffer,
    start: u64,
}

impl RawBuffer {
    /// A buffer that has these bytes of the allocation. It fails for memory that cannot hold a buffer there.
    ///
    /// # Safety
    /// The allocation belongs to the device, and is as described.
    pub unsafe fn new(
        gpu: &Gpu,
        patcher: &Patcher,
        memory: &MemoryInfo,
        bytes: Range<u64>,
    ) -> Result<Self, DeviceError> {
        let arena = Arena::new();
        let outside = || unsupported(format!("no buffer can be bound to {bytes:?} of its memory"));
        if bytes.is_empty() || bytes.end > memory.size {
            return Err(outside());
        }
        // SAFETY: The info is complete, and the buffer is bound only to a place that meets its requirements.
        unsafe {
            let make = |start: u64| {
                let mut info = vk::BufferCreateInfo::builder().size(bytes.end - start).build();
                if !memory.handle_types.is_empty() {
                    let shared = vk::ExternalMemoryBufferCreateInfo::builder().handle_types(memory.handle_types);
                    chain::push(&mut info.next, shared.build(), &arena);
                }
                patcher.buffer(&mut info, None, &arena);
                let buffer = Self {
                    gpu: gpu.clone(),
                    handle: gpu.create_buffer(&info, None)?,
                    start,
                };
                Ok::<_, DeviceError>((gpu.get_buffer_memory_requirements(buffer.handle), buffer))
            };
            let alignment = make(bytes.start)?.0.alignment.max(1);
            let (needs, buffer) = make(bytes.start - bytes.start % alignment)?;
            let has_type = needs
                .memory_type_bits
                .checked_shr(memory.type_index)
                .is_some_and(|bits| bits & 1 != 0);
            if !has_type || needs.size > memory.size - buffer.start {
                return Err(outside());
            }
            gpu.bind_buffer_memory(buffer.handle, memory.handle, buffer.start)?;
            Ok(buffer)
        }
    }

    /// The buffer may start before the bytes that it was made for: see [`Self::offset_of`].
    pub fn handle(&self) -> vk::Buffer {
        self.handle
    }

    /// Where the buffer has one of the bytes that it was made for.
    pub fn offset_of(&self, memory_offset: u64) -> u64 {
        memory_offset - self.start
    }
}

impl Drop for RawBuffer {
    fn drop(&mut self) {
        // SAFETY: The buffer is ours, and no work uses it any more.
        unsafe { self.gpu.destroy_buffer(self.handle, None) };
    }
}
