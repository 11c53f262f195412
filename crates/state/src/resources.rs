//! Devices, memory, buffers, images and swapchains.

use std::collections::BTreeSet;
use std::ops::Range;

use vkreel_codec::{DeviceFacts, Ref};
use vulkanalia::vk;

use crate::ranges::Ranges;
use crate::{Layouts, SparseBinds, id};

#[derive(Clone, Default)]
pub struct Device {
    pub facts: DeviceFacts,
    /// The queues that the program has asked for.
    pub queues: Vec<u64>,
}

#[derive(Clone, Copy, Debug)]
pub struct Queue {
    pub family: u32,
    pub index: u32,
    pub flags: vk::QueueFlags,
}

/// A command pool or a descriptor pool.
#[derive(Clone, Default)]
pub struct Pool {
    pub members: BTreeSet<u64>,
}

#[derive(Clone, Debug)]
pub struct Memory {
    pub size: u64,
    pub type_index: u32,
    pub properties: vk::MemoryPropertyFlags,
    /// The bytes that the program has mapped now.
    pub mapping: Option<Range<u64>>,
    /// The program has mapped it or written to it at some time.
    pub is_used_by_host: bool,
    /// Holds every byte that the host has written or that a buffer has been bound to.
    pub(crate) touched: Range<u64>,
    /// Only one resource can ever be bound to it.
    pub(crate) is_dedicated: bool,
    /// The handles by which it is imported or can be exported, which a buffer in it has to declare.
    pub handle_types: vk::ExternalMemoryHandleTypeFlags,
    /// Holds every byte that a resource has left behind for another to take over.
    pub(crate) vacated: Ranges,
    /// Those of them that the keyframe lacks.
    pub(crate) unsaved: Ranges,
}

impl Memory {
    pub(crate) fn new(info: Ref<vk::MemoryAllocateInfo>, device: &DeviceFacts) -> Self {
        let memory_type = device.memory.memory_types.get(info.memory_type_index as usize);
        let dedicated = info.find::<vk::MemoryDedicatedAllocateInfo>();
        let pointer = info
            .find::<vk::ImportMemoryHostPointerInfoEXT>()
            .map(|import| import.handle_type);
        let descriptor = info
            .find::<vk::ImportMemoryFdInfoKHR>()
            .map(|import| import.handle_type);
        let export = info
            .find::<vk::ExportMemoryAllocateInfo>()
            .map(|export| export.handle_types);
        Self {
            size: info.allocation_size,
            type_index: info.memory_type_index,
            properties: memory_type
                .map(|memory_type| memory_type.property_flags)
                .unwrap_or_default(),
            mapping: None,
            is_used_by_host: pointer.is_some(),
            touched: 0..0,
            is_dedicated: dedicated.is_some_and(|only| id(only.image) != 0 || id(only.buffer) != 0),
            handle_types: [pointer, descriptor, export].into_iter().flatten().collect(),
            vacated: Ranges::default(),
            unsaved: Ranges::default(),
        }
    }

    pub(crate) fn touch(&mut self, offset: u64, size: u64) {
        let start = offset.min(self.size);
        let end = offset.saturating_add(size).min(self.size);
        let before = if self.touched.is_empty() {
            start..end
        } else {
            self.touched.clone()
        };
        self.touched = before.start.min(start)..before.end.max(end);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    pub memory: u64,
    pub offset: u64,
    /// The plane of a disjoint image; otherwise empty.
    pub plane: vk::ImageAspectFlags,
}

#[derive(Clone, Debug)]
pub struct Buffer {
    pub size: u64,
    pub flags: vk::BufferCreateFlags,
    pub usage: vk::BufferUsageFlags,
    pub requirements: Option<vk::MemoryRequirements>,
    pub binding: Option<Binding>,
    pub sparse_binds: SparseBinds,
    /// Its device address, once the program has asked for it.
    pub address: Option<u64>,
}

impl Buffer {
    pub(crate) fn new(info: Ref<vk::BufferCreateInfo>, requirements: Option<vk::MemoryRequirements>) -> Self {
        let wide_usage = info
            .find::<vk::BufferUsageFlags2CreateInfo>()
            .map(|wide| wide.usage.bits() as u32);
        Self {
            size: info.size,
            flags: info.flags,
            usage: wide_usage.map_or(info.usage, vk::BufferUsageFlags::from_bits_truncate),
            requirements,
            binding: None,
            sparse_binds: SparseBinds::default(),
            address: None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct BufferView {
    pub buffer: u64,
    pub format: vk::Format,
    pub offset: u64,
    /// Never `WHOLE_SIZE`.
    pub range: u64,
}

/// An image as the program described it, without the usage that vkreel adds.
#[derive(Clone, Debug)]
pub struct Image {
    pub image_type: vk::ImageType,
    pub format: vk::Format,
    pub extent: vk::Extent3D,
    pub mips: u32,
    pub layers: u32,
    pub samples: u32,
    pub tiling: vk::ImageTiling,
    pub usage: vk::ImageUsageFlags,
    pub flags: vk::ImageCreateFlags,
    pub is_concurrent: bool,
    pub requirements: Option<vk::MemoryRequirements>,
    /// The swapchain and the index there, for one of its images or an image bound to the memory of one.
    pub swapchain: Option<(u64, u32)>,
    /// One for each plane of a disjoint image.
    pub bindings: Vec<Binding>,
    pub sparse_binds: SparseBinds,
    pub layouts: Layouts,
    /// The number of the record that last changed a layout. Of images that share memory, the latest one is valid.
    pub changed_at: u64,
}

impl Image {
    pub(crate) fn new(info: &vk::ImageCreateInfo, requirements: Option<vk::MemoryRequirements>) -> Self {
        let layouts = Layouts::new(info);
        Self {
            image_type: info.image_type,
            format: info.format,
            extent: info.extent,
            mips: layouts.mips,
            layers: layouts.layers,
            samples: info.samples.bits().clamp(1, 64),
            tiling: info.tiling,
            usage: info.usage,
            flags: info.flags,
            is_concurrent: info.sharing_mode == vk::SharingMode::CONCURRENT,
            requirements,
            swapchain: None,
            bindings: Vec::new(),
            sparse_binds: SparseBinds::default(),
            layouts,
            changed_at: 0,
        }
    }

    pub fn mip_extent(&self, mip: u32) -> vk::Extent3D {
        let shrink = |size: u32| size.checked_shr(mip).unwrap_or(0).max(1);
        let vk::Extent3D { width, height, depth } = self.extent;
        vk::Extent3D {
            width: shrink(width),
            height: shrink(height),
            depth: shrink(depth),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ImageView {
    pub image: u64,
    pub view_type: vk::ImageViewType,
    pub format: vk::Format,
    pub components: vk::ComponentMapping,
    /// With counts in place of `REMAINING_*`. The layers of a 2D view of a 3D image are its slices.
    pub range: vk::ImageSubresourceRange,
}

impl ImageView {
    pub(crate) fn new(info: &vk::ImageViewCreateInfo, image: &Image) -> Self {
        let mut range = info.subresource_range;
        let is_sliced = image.image_type == vk::ImageType::_3D && info.view_type != vk::ImageViewType::_3D;
        let layers = if is_sliced {
            image.mip_extent(range.base_mip_level).depth
        } else {
            image.layers
        };
        range.level_count = range.level_count.min(image.mips.saturating_sub(range.base_mip_level));
        range.layer_count = range.layer_count.min(layers.saturating_sub(range.base_array_layer));
        let vk::ImageViewCreateInfo {
            view_type,
            format,
            components,
            ..
        } = *info;
        Self {
            image: id(info.image),
            view_type,
            format,
            components,
            range,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Swapchain {
    pub images: Vec<u64>,
    /// The indices of the images that the program holds, oldest first.
    pub acquired: Vec<u32>,
    /// What each of its images is like.
    pub(crate) image: Image,
}

impl Swapchain {
    pub(crate) fn new(info: &vk::SwapchainCreateInfoKHR) -> Self {
        let mut flags = vk::ImageCreateFlags::empty();
        flags.set(
            vk::ImageCreateFlags::MUTABLE_FORMAT,
            info.flags.contains(vk::SwapchainCreateFlagsKHR::MUTABLE_FORMAT),
        );
        let image = vk::ImageCreateInfo {
            flags,
            image_type: vk::ImageType::_2D,
            format: info.image_format,
            extent: vk::Extent3D {
                width: info.image_extent.width,
                height: info.image_extent.height,
                depth: 1,
            },
            mip_levels: 1,
            array_layers: info.image_array_layers,
            usage: info.image_usage,
            sharing_mode: info.image_sharing_mode,
            ..Default::default()
        };
        Self {
            images: Vec::new(),
            acquired: Vec::new(),
            image: Image::new(&image, None),
        }
    }
}
