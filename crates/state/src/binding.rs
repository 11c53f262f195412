//! Binds resources to memory, where they may take over bytes that an earlier resource has left behind.

use std::ops::Range;

use vkreel_codec::ids::{MemoryId, ObjectId};
use vkreel_commands::{MemoryBinding, Resource, SparseBind};
use vkreel_format::MemoryContents;
use vulkanalia::vk;

use crate::objects::{Details, Object};
use crate::sparse::SparseBinds;
use crate::tracker::Tracker;

/// The bytes of each allocation that a resource takes now. An image of unknown size takes its first.
pub(crate) fn bound_ranges(object: &Object) -> Vec<(MemoryId, Range<u64>)> {
    let (bindings, size) = match &object.details {
        Details::Buffer(buffer) => (buffer.binding.as_slice(), buffer.size),
        Details::Image(image) => (&image.bindings[..], image.requirements.map_or(1, |needs| needs.size)),
        _ => return Vec::new(),
    };
    let whole = bindings
        .iter()
        .map(|it| (it.memory, it.offset..it.offset.saturating_add(size)));
    let parts = object.sparse_binds().into_iter().flat_map(SparseBinds::resident);
    whole.chain(parts.map(|it| (it.memory, it.memory_bytes()))).collect()
}

/// Vulkan gives the bytes of a tiled image a meaning in no other resource, but for a twin that is made to alias it.
fn shares_contents(object: &Object) -> bool {
    match &object.details {
        Details::Image(image) => {
            image.tiling == vk::ImageTiling::LINEAR || image.flags.contains(vk::ImageCreateFlags::ALIAS)
        }
        details => matches!(details, Details::Buffer(_)),
    }
}

impl Tracker {
    pub(crate) fn bind(&mut self, binding: MemoryBinding) -> Option<()> {
        match binding.resource {
            Resource::Buffer(buffer) => {
                let buffer = self.buffer_mut(buffer)?;
                let size = buffer.size;
                buffer.binding = Some(binding);
                self.memory_mut(binding.memory)?.touch(binding.offset, size);
            }
            Resource::Image(image) if binding.swapchain.is_some() => {
                self.image_mut(image)?.swapchain = binding.swapchain
            }
            Resource::Image(image) => {
                let bindings = &mut self.image_mut(image)?.bindings;
                bindings.retain(|other| other.plane != binding.plane);
                bindings.push(binding);
            }
        }
        for (memory, range) in self.shared_ranges(binding.resource.id()) {
            self.take_over_bytes(memory, range);
        }
        Some(())
    }

    pub(crate) fn bind_sparse(&mut self, resource: ObjectId, bind: SparseBind) {
        let (binds, block_size) = match self.objects.get_mut(resource).map(|object| &mut object.details) {
            Some(Details::Buffer(buffer)) => (&mut buffer.sparse_binds, None),
            Some(Details::Image(image)) => (&mut image.sparse_binds, image.requirements.map(|needs| needs.alignment)),
            _ => return,
        };
        let replaced_at = binds.push(bind, self.record_count);
        self.has_bound_unsaved_bytes |= replaced_at.is_some_and(|record| record < self.keyframe_end);
        let (memory, offset) = bind.block();
        let size = match bind {
            SparseBind::Bytes(bind) => bind.size,
            // A capture does not hold the shape of a block, so this allows for blocks of a single texel.
            SparseBind::Texels(vk::SparseImageMemoryBind { extent, .. }) => {
                let sides = [extent.width, extent.height, extent.depth].into_iter().map(u64::from);
                sides.fold(block_size.unwrap_or(u64::MAX), u64::saturating_mul)
            }
        };
        self.take_over_bytes(memory, offset..offset.saturating_add(size));
        self.vacate_bytes(memory, offset..offset.saturating_add(size));
    }

    fn shared_ranges(&self, resource: ObjectId) -> Vec<(MemoryId, Range<u64>)> {
        let sharing = self.object(resource).filter(|object| shares_contents(object));
        sharing.map(bound_ranges).unwrap_or_default()
    }

    /// Precedes the destruction of any object.
    pub(crate) fn vacate(&mut self, resource: ObjectId) {
        for (memory, range) in self.shared_ranges(resource) {
            self.vacate_bytes(memory, range);
        }
    }

    fn vacate_bytes(&mut self, memory: MemoryId, range: Range<u64>) {
        if let Some(memory) = self.memory_mut(memory).filter(|memory| !memory.is_dedicated) {
            memory.vacated.insert(range.start..range.end.min(memory.size));
        }
    }

    fn take_over_bytes(&mut self, memory: MemoryId, range: Range<u64>) {
        self.has_bound_unsaved_bytes |= self.memory(memory).is_some_and(|memory| memory.unsaved.overlaps(range));
    }

    pub(crate) fn restore_vacated(&mut self, contents: &MemoryContents) {
        let range = contents.offset..contents.offset.saturating_add(contents.size);
        self.vacate_bytes(contents.memory, range.clone());
        if let Some(memory) = self.memory_mut(contents.memory).filter(|_| contents.data.is_empty()) {
            memory.unsaved.insert(range);
        }
    }
}
