//! The memory of sparse resources.
//!
//! Their blocks can change places, so they cannot be moved one resource at a time. Where this GPU refuses them the type
//! of an allocation's home, all of them share a stand-in for that allocation, with the same offsets.

use std::ops::Range;

use vkreel_codec::ids::MemoryId;
use vkreel_commands::{Resource, SparseBind};
use vkreel_state::{ByteRanges, Tracker};
use vulkanalia::prelude::v1_0::*;

use super::block::BlockKind;
use super::{Block, Memories, StandIn};
use crate::device::Device;
use crate::error::required;
use crate::{ReplayError, Result};

impl Memories {
    /// `bytes` are those that a buffer is given; an image has none that anything else may read.
    fn place_sparse(&mut self, memory: MemoryId, allowed: u32, bytes: Option<Range<u64>>) -> Result<vk::DeviceMemory> {
        let allocation = self.allocation(memory)?;
        let is_allowed = |block: &Block| allowed >> block.type_index & 1 != 0;
        if allocation.stand_in.is_none() {
            if allocation.home.is_none() && self.type_like(allocation.flags, allowed).is_ok() {
                return Ok(self.home_among(memory, allowed)?.handle);
            }
            if let Some(home) = allocation.home.as_deref().filter(|home| is_allowed(home)) {
                return Ok(home.handle);
            }
            self.notes
                .adapt("Sparse resources have memory of their own, as this GPU allows them only other types.");
            let kind = BlockKind {
                type_index: self.type_like(vk::MemoryPropertyFlags::DEVICE_LOCAL, allowed)?,
                is_mapped: false,
                is_tiled: false,
                has_address: allocation.has_address,
            };
            let stand_in = StandIn {
                block: Block::of_kind(&self.gpu, kind, allocation.size)?,
                of_buffers: ByteRanges::default(),
            };
            required(self.allocations.get_mut(&memory))?.stand_in = Some(stand_in);
        }
        if let Some(bytes) = bytes {
            let stand_in = &mut required(self.allocations.get_mut(&memory))?.stand_in;
            required(stand_in.as_mut())?.of_buffers.insert(bytes.clone());
            if self.has_contents_at_home(memory, bytes.clone())? {
                self.check_sparse_buffers(memory, bytes)?;
            }
        }
        let block = &required(self.allocation(memory)?.stand_in.as_ref())?.block;
        match is_allowed(block) {
            true => Ok(block.handle),
            false => Err(ReplayError::Unsupported(format!(
                "the sparse resources in memory {memory} have no type of memory in common on this GPU"
            ))),
        }
    }

    /// Whether a resource is there, or the bytes may be other than zeros.
    fn has_contents_at_home(&self, memory: MemoryId, range: Range<u64>) -> Result<bool> {
        let allocation = self.allocation(memory)?;
        let is_written = allocation.home.as_ref().is_some_and(|home| {
            let bytes = home.bytes(range.start, (range.end - range.start) as usize);
            bytes.is_none_or(|bytes| bytes.iter().any(|byte| *byte != 0))
        });
        Ok(is_written || allocation.overlapping(range).next().is_some())
    }

    /// Called when something other than a sparse buffer uses `range`, which it then cannot share with one in a stand-in.
    pub fn check_sparse_buffers(&self, memory: MemoryId, range: Range<u64>) -> Result<()> {
        let stand_in = self.allocation(memory)?.stand_in.as_ref();
        if stand_in.is_some_and(|stand_in| stand_in.of_buffers.overlaps(range)) {
            self.notes.limit(format!(
                "On this GPU a sparse buffer in memory {memory} cannot share its bytes with the host or another buffer."
            ));
        }
        Ok(())
    }
}

impl Device {
    /// The allocation of this driver that stands for the memory of `bind`.
    pub fn sparse_memory(&mut self, resource: Resource, bind: SparseBind, state: &Tracker) -> Result<vk::DeviceMemory> {
        let bytes = match bind {
            SparseBind::Bytes(bind) => Some(bind.memory_offset..bind.memory_offset.saturating_add(bind.size)),
            SparseBind::Texels(_) => None,
        };
        let (needs, bytes) = match resource {
            // SAFETY: The buffer is this device's.
            Resource::Buffer(buffer) => (
                unsafe { self.gpu.get_buffer_memory_requirements(self.handles.get(buffer)?) },
                bytes,
            ),
            Resource::Image(image) => {
                let needs = self.image_needs(self.handles.get(image)?, None)?;
                let recorded = state.image(image).and_then(|image| image.requirements);
                if bytes.is_some() && recorded.is_some_and(|recorded| recorded.size != needs.size) {
                    self.notes.limit(format!(
                        "Sparse image {image} is bound by bytes, and has another size on this GPU."
                    ));
                }
                (needs, None)
            }
        };
        if let SparseBind::Bytes(bind) = bind
            && !self.memories.is_same_gpu
            && !(bind.resource_offset | bind.memory_offset | bind.size).is_multiple_of(needs.alignment.max(1))
        {
            let (resource, block) = (resource.id(), needs.alignment);
            return Err(ReplayError::Unsupported(format!(
                "sparse resource {resource} is bound in smaller blocks than the {block} bytes that this GPU has"
            )));
        }
        self.memories.place_sparse(bind.memory(), needs.memory_type_bits, bytes)
    }
}
