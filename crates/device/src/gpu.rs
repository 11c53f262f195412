//! A device as vkreel's own work sees it.

use std::ops::Deref;
use std::sync::Arc;

use vulkanalia::prelude::v1_0::*;

use crate::DeviceError;

type CommandBufferHook = Box<dyn Fn(vk::CommandBuffer) + Send + Sync>;

/// A device that someone else owns. Whatever is made from it must be dropped before the device is destroyed.
#[derive(Clone)]
pub struct Gpu(Arc<SharedDevice>);

struct SharedDevice {
    device: Device,
    memory: vk::PhysicalDeviceMemoryProperties,
    on_command_buffer: CommandBufferHook,
}

/// A queue, with the index of its family.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Queue {
    pub handle: vk::Queue,
    pub family: u32,
}

impl Gpu {
    /// `on_command_buffer` sees each command buffer that vkreel allocates: a layer must give it the loader's table.
    ///
    /// # Safety
    /// The device outlives everything that is made from the result, and `memory` describes it.
    pub unsafe fn new(
        device: Device,
        memory: vk::PhysicalDeviceMemoryProperties,
        on_command_buffer: impl Fn(vk::CommandBuffer) + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(SharedDevice {
            device,
            memory,
            on_command_buffer: Box::new(on_command_buffer),
        }))
    }

    /// Those that the device has, by index.
    pub fn memory_types(&self) -> &[vk::MemoryType] {
        &self.0.memory.memory_types[..self.0.memory.memory_type_count as usize]
    }

    /// The first type among `allowed` that is all of `required` and `preferred`, or else just `required`.
    pub fn memory_type(
        &self,
        allowed: u32,
        required: vk::MemoryPropertyFlags,
        preferred: vk::MemoryPropertyFlags,
    ) -> Result<u32, DeviceError> {
        let find = |flags| {
            let mut types = (0..).zip(self.memory_types());
            types.find(|(index, found)| allowed >> index & 1 != 0 && found.property_flags.contains(flags))
        };
        let found = find(required | preferred).or_else(|| find(required));
        found.map(|(index, _)| index).ok_or(DeviceError::NoMemoryType(required))
    }

    pub(crate) fn adopt(&self, command_buffer: vk::CommandBuffer) {
        (self.0.on_command_buffer)(command_buffer);
    }
}

impl Deref for Gpu {
    type Target = Device;

    fn deref(&self) -> &Device {
        &self.0.device
    }
}
