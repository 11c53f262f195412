//! Devices, memory, buffers, images and swapchains.

use std::collections::BTreeSet;
use std::ops::Range;

use vkreel_codec::{DeviceFacts, Ref};
use vulkanalia::vk;

use crate::{Layouts, id};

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
}

impl Memory {
    pub(crate) fn touch(&mut self, offset: u64, size: u64) {
        let (start, end) = (offset.min(self.size), offset.saturating_add(size).min(self.size));
        let before = if self.touched.is_empty() { start..end } else { self.touched.clone() };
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

/// One bind of a sparse resource. Later ones override earlier ones.
#[derive(Clone, Copy, Debug)]
pub enum SparseBind {
    Bytes(vk::SparseMemoryBind),
    Texels(vk::SparseImageMemoryBind),
}

impl SparseBind {
    /// 0 for a bind that takes memory away.
    pub fn memory(&self) -> u64 {
        match self {
            Self::Bytes(bind) => id(bind.memory),
            Self::Texels(bind) => id(bind.memory),
        }
    }

    /// The memory and the offset in it.
    fn block(&self) -> (u64, u64) {
        match self {
            Self::Bytes(bind) => (id(bind.memory), bind.memory_offset),
            Self::Texels(bind) => (id(bind.memory), bind.memory_offset),
        }
    }

    /// Equal for binds of the same part of a resource.
    pub(crate) fn place(&self) -> [u64; 9] {
        match self {
            Self::Bytes(bind) => [bind.resource_offset, bind.size, bind.flags.bits().into(), 0, 0, 0, 0, 0, 0],
            Self::Texels(vk::SparseImageMemoryBind { subresource, offset, extent, .. }) => {
                let [x, y, z] = [offset.x, offset.y, offset.z].map(i32::cast_unsigned);
                let (aspect, mip, layer) = (subresource.aspect_mask, subresource.mip_level, subresource.array_layer);
                [aspect.bits(), mip, layer, x, y, z, extent.width, extent.height, extent.depth].map(u64::from)
            }
        }
    }
}

/// The last bind of each part of a sparse resource.
#[derive(Clone, Debug, Default)]
pub struct SparseBinds {
    by_place: std::collections::BTreeMap<[u64; 9], (u64, SparseBind)>,
    /// By block of memory, the binds that later ones have replaced, each with the number of the record that did.
    replaced: std::collections::BTreeMap<(u64, u64), (u64, SparseBind)>,
    count: u64,
}

impl SparseBinds {
    /// If the bind brings back one that was replaced, this gives the number of the record that did that.
    pub(crate) fn push(&mut self, bind: SparseBind, record: u64) -> Option<u64> {
        self.count += 1;
        let earlier = self.replaced.remove(&bind.block()).filter(|(_, earlier)| earlier.place() == bind.place());
        if let Some((_, replaced)) = self.by_place.insert(bind.place(), (self.count, bind))
            && replaced.memory() != 0
            && replaced.block() != bind.block()
        {
            self.replaced.insert(replaced.block(), (record, replaced));
        }
        earlier.map(|(record, _)| record)
    }

    /// The memory of these still holds what the resource had in it.
    pub(crate) fn replaced(&self) -> impl Iterator<Item = SparseBind> {
        self.replaced.values().map(|(_, bind)| *bind)
    }

    /// In the order in which they were made.
    pub fn in_order(&self) -> Vec<SparseBind> {
        let mut binds: Vec<_> = self.by_place.values().collect();
        binds.sort_unstable_by_key(|(order, _)| *order);
        binds.into_iter().map(|(_, bind)| *bind).collect()
    }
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
        let wide_usage = info.find::<vk::BufferUsageFlags2CreateInfo>().map(|wide| wide.usage.bits() as u32);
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
        vk::Extent3D { width: shrink(width), height: shrink(height), depth: shrink(depth) }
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
        let layers = if is_sliced { image.mip_extent(range.base_mip_level).depth } else { image.layers };
        range.level_count = range.level_count.min(image.mips.saturating_sub(range.base_mip_level));
        range.layer_count = range.layer_count.min(layers.saturating_sub(range.base_array_layer));
        let vk::ImageViewCreateInfo { view_type, format, components, .. } = *info;
        Self { image: id(info.image), view_type, format, components, range }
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
            extent: vk::Extent3D { width: info.image_extent.width, height: info.image_extent.height, depth: 1 },
            mip_levels: 1,
            array_layers: info.image_array_layers,
            usage: info.image_usage,
            sharing_mode: info.image_sharing_mode,
            ..Default::default()
        };
        Self { images: Vec::new(), acquired: Vec::new(), image: Image::new(&image, None) }
    }
}
