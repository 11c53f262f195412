//! Bytes of memory that outlive the resource which wrote them, and that a later resource can take over.

use std::ops::Range;

use vkreel_format::MemoryContents;
use vulkanalia::vk;

use crate::{Details, Object, Tracker};

/// The bytes of each allocation that a resource takes now. An image of unknown size takes its first.
pub(crate) fn bound_ranges(object: &Object) -> Vec<(u64, Range<u64>)> {
    let (bindings, size, sparse) = match &object.details {
        Details::Buffer(buffer) => (buffer.binding.as_slice(), buffer.size, &buffer.sparse_binds),
        Details::Image(image) => (
            &image.bindings[..],
            image.requirements.map_or(1, |needs| needs.size),
            &image.sparse_binds,
        ),
        _ => return Vec::new(),
    };
    let whole = bindings
        .iter()
        .map(|binding| (binding.memory, binding.offset..binding.offset.saturating_add(size)));
    whole
        .chain(
            sparse
                .resident()
                .into_iter()
                .map(|part| (part.memory, part.memory_bytes())),
        )
        .collect()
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
    fn shared_ranges(&self, resource: u64) -> Vec<(u64, Range<u64>)> {
        self.object(resource)
            .filter(|object| shares_contents(object))
            .map(bound_ranges)
            .unwrap_or_default()
    }

    /// Precedes the destruction of any object.
    pub(crate) fn vacate(&mut self, resource: u64) {
        self.shared_ranges(resource)
            .into_iter()
            .for_each(|(memory, range)| self.vacate_bytes(memory, range));
    }

    pub(crate) fn vacate_bytes(&mut self, memory: u64, range: Range<u64>) {
        if let Some(memory) = self.memory_mut(memory).filter(|memory| !memory.is_dedicated) {
            memory.vacated.insert(range.start..range.end.min(memory.size));
        }
    }

    /// Follows the binding of a buffer or an image.
    pub(crate) fn take_over(&mut self, resource: u64) {
        self.shared_ranges(resource)
            .into_iter()
            .for_each(|(memory, range)| self.take_over_bytes(memory, range));
    }

    pub(crate) fn take_over_bytes(&mut self, memory: u64, range: Range<u64>) {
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
