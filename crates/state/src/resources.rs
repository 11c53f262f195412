//! Devices, memory, buffers, images and swapchains.

use std::collections::BTreeSet;
use std::ops::Range;

use vkreel_codec::DeviceFacts;
use vkreel_codec::ids::{BufferId, ImageId, ObjectId, QueueId, StructureId, SwapchainId};
use vkreel_commands::{AddressMap, BufferInfo, ImageInfo, MemoryBinding, MemoryInfo};
use vulkanalia::vk;

use crate::byte_ranges::ByteRanges;
use crate::layouts::Layouts;
use crate::sparse::SparseBinds;

/// A logical device.
#[derive(Clone, Default)]
pub struct Device {
    pub facts: DeviceFacts,
    /// The queues that the program has asked for.
    pub queues: Vec<QueueId>,
    /// Of the live buffers and acceleration structures whose addresses the program has asked for.
    pub(crate) buffer_addresses: AddressMap<BufferId>,
    pub(crate) structure_addresses: AddressMap<StructureId>,
}

/// A queue, with its family's abilities.
#[derive(Clone, Copy, Debug)]
pub struct Queue {
    pub family: u32,
    pub index: u32,
    pub flags: vk::QueueFlags,
}

/// A command pool or a descriptor pool.
#[derive(Clone, Default)]
pub struct Pool {
    pub members: BTreeSet<ObjectId>,
}

/// An allocation.
#[derive(Clone, Debug)]
pub struct Memory {
    pub info: MemoryInfo,
    pub properties: vk::MemoryPropertyFlags,
    /// The bytes that the program has mapped now.
    pub mapping: Option<Range<u64>>,
    /// The program has mapped it or written to it at some time.
    pub is_used_by_host: bool,
    /// Holds every byte that the host has written or that a buffer has been bound to.
    pub(crate) touched: Range<u64>,
    /// Holds every byte that a resource has left behind for another to take over.
    pub(crate) vacated: ByteRanges,
    /// Those of them that the keyframe lacks.
    pub(crate) unsaved: ByteRanges,
}

impl Memory {
    pub(crate) fn new(info: MemoryInfo, device: &DeviceFacts) -> Self {
        let memory_type = device.memory.memory_types.get(info.type_index as usize);
        Self {
            info,
            properties: memory_type.map(|it| it.property_flags).unwrap_or_default(),
            mapping: None,
            is_used_by_host: info.is_host_import,
            touched: 0..0,
            vacated: ByteRanges::default(),
            unsaved: ByteRanges::default(),
        }
    }

    pub(crate) fn touch(&mut self, offset: u64, size: u64) {
        let start = offset.min(self.size);
        let end = offset.saturating_add(size).min(self.size);
        self.touched = match self.touched.is_empty() {
            true => start..end,
            false => self.touched.start.min(start)..self.touched.end.max(end),
        };
    }
}

/// A buffer, and where it lies.
#[derive(Clone, Debug)]
pub struct Buffer {
    pub info: BufferInfo,
    pub requirements: Option<vk::MemoryRequirements>,
    pub binding: Option<MemoryBinding>,
    pub sparse_binds: SparseBinds,
    /// Its device address, once the program has asked for it.
    pub address: Option<u64>,
}

impl Buffer {
    pub(crate) fn new(info: BufferInfo, requirements: Option<vk::MemoryRequirements>) -> Self {
        Self {
            info,
            requirements,
            binding: None,
            sparse_binds: SparseBinds::default(),
            address: None,
        }
    }
}

/// An image, where it lies, and its layouts.
#[derive(Clone, Debug)]
pub struct Image {
    /// Without the usage that vkreel adds.
    pub info: ImageInfo,
    pub requirements: Option<vk::MemoryRequirements>,
    /// The swapchain and the index there, for one of its images or an image bound to the memory of one.
    pub swapchain: Option<(SwapchainId, u32)>,
    /// One for each plane of a disjoint image.
    pub bindings: Vec<MemoryBinding>,
    pub sparse_binds: SparseBinds,
    pub layouts: Layouts,
    /// The number of the record that last changed a layout. Of images that share memory, the latest one is valid.
    pub changed_at: u64,
}

impl Image {
    pub(crate) fn new(info: ImageInfo, requirements: Option<vk::MemoryRequirements>) -> Self {
        Self {
            info,
            requirements,
            swapchain: None,
            bindings: Vec::new(),
            sparse_binds: SparseBinds::default(),
            layouts: Layouts::new(&info),
            changed_at: 0,
        }
    }
}

/// A swapchain.
#[derive(Clone, Debug)]
pub struct Swapchain {
    pub images: Vec<ImageId>,
    /// The indices of the images that the program holds, oldest first.
    pub acquired: Vec<u32>,
    pub(crate) image_info: ImageInfo,
}

impl Swapchain {
    pub(crate) fn new(info: &vk::SwapchainCreateInfoKHR) -> Self {
        Self {
            images: Vec::new(),
            acquired: Vec::new(),
            image_info: info.into(),
        }
    }
}
