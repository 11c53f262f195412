//! Bytes of memory that a resource has left behind, and that no other is bound to yet.

use vkreel_codec::ids::MemoryId;
use vkreel_device::contents::{MemoryInfo, RawBuffer, Source};
use vkreel_state::Tracker;
use vulkanalia::vk;

use crate::Result;
use crate::device::Device;
use crate::error::required;
use crate::memory::SHARED;

impl Device {
    /// `None` for memory that the host can reach.
    fn raw_buffer(&mut self, memory: MemoryId, offset: u64, size: u64, state: &Tracker) -> Result<Option<RawBuffer>> {
        let described = required(state.memory(memory))?;
        if described.properties.contains(vk::MemoryPropertyFlags::HOST_VISIBLE) {
            return Ok(None);
        }
        let handle_types = if self.shares(described.handle_types) {
            SHARED
        } else {
            Default::default()
        };
        self.memories
            .check_sparse_buffers(memory, offset..offset.saturating_add(size))?;
        let home = self.memories.home(memory)?;
        let info = MemoryInfo {
            handle: home.handle,
            size: home.size,
            type_index: home.type_index,
            handle_types,
        };
        // SAFETY: The home is this device's.
        Ok(Some(unsafe {
            RawBuffer::new(&self.gpu, &self.patcher, &info, offset..offset.saturating_add(size))?
        }))
    }

    pub fn read_vacated(&mut self, memory: MemoryId, offset: u64, size: u64, state: &Tracker) -> Result<Vec<u8>> {
        self.queues.wait_idle()?;
        match self.raw_buffer(memory, offset, size, state)? {
            Some(raw) => self.read_source(Source::Buffer {
                handle: raw.handle(),
                offset: raw.offset_of(offset),
                size,
            }),
            None => Ok(self.memories.read(memory, offset, size)?.into_owned()),
        }
    }

    pub fn write_vacated(&mut self, memory: MemoryId, offset: u64, data: &[u8], state: &Tracker) -> Result<()> {
        match self.raw_buffer(memory, offset, data.len() as u64, state)? {
            Some(raw) => {
                // SAFETY: The buffer has room, and outlives the transfer.
                let written = unsafe {
                    self.transfers()?
                        .write_buffer(raw.handle(), raw.offset_of(offset), data)
                };
                self.finish_transfers().and(Ok(written?))
            }
            None => self.memories.write(memory, offset, data),
        }
    }
}
