//! Turns VMA 2's values for the recorded device into VMA 3's for this one.

use std::ptr::null_mut;

use vulkanalia::vk::{self, HasBuilder};
use vulkanalia_vma::vma::{
    VmaAllocationCreateFlagBits as Flag, VmaAllocationCreateInfo, VmaMemoryUsage, VmaPoolCreateInfo,
};

use super::options::Strategy;
use crate::history::Function::ResizeAllocation;
use crate::history::{CreateParams, Gpu, History, ImageParams, NONE, Notes, Pool, Request, flags};

/// The usage and flags of Vulkan 1.0, without sparse ones. A replay's device has no extension for the others.
const BUFFER_USAGE: u32 = 0x1ff;
const IMAGE_USAGE: u32 = 0xff;
const IMAGE_FLAGS: u32 = 0x18;

pub(super) struct Translation {
    strategy: Strategy,
    /// This device's type for each recorded one; `None` where the two devices have the same types.
    types: Option<Vec<u32>>,
    /// For a recorded type that the file does not describe.
    mappable_type: u32,
    /// Neither device is known to have the types that the calls name.
    is_assumed: bool,
}

impl Translation {
    pub fn new(recorded: &Gpu, here: &Gpu, strategy: Strategy) -> Self {
        let is_same = recorded.types == here.types && !recorded.is_assumed;
        let closest = recorded.types.iter().map(|kind| here.closest_type(kind.flags));
        Self {
            strategy,
            types: (!is_same).then(|| closest.collect()),
            mappable_type: here.closest_type(7),
            is_assumed: recorded.is_assumed,
        }
    }

    /// 0 and all ones both allow every type.
    #[inline]
    pub fn type_bits(&self, bits: u32) -> u32 {
        match &self.types {
            Some(_) if self.is_assumed => u32::MAX,
            Some(types) if bits != 0 && bits != u32::MAX => {
                (0..types.len()).fold(0, |here, index| here | (bits >> index & 1) << types[index])
            }
            _ => bits,
        }
    }

    /// The caller adds the pool and the user data.
    #[inline]
    pub fn allocation(&self, request: &Request, has_pool: bool) -> VmaAllocationCreateInfo {
        use VmaMemoryUsage::*;
        const KEPT: u32 = flags::MAPPED | flags::DONT_BIND | flags::WITHIN_BUDGET;
        let has = |flag: u32| request.flags & flag != 0;
        let strategy = match self.strategy {
            Strategy::Recorded if has(flags::BEST_FIT) => Flag::STRATEGY_MIN_MEMORY_BIT as u32,
            Strategy::Recorded if has(flags::FIRST_FIT) => Flag::STRATEGY_MIN_TIME_BIT as u32,
            Strategy::Recorded | Strategy::Dedicated => 0,
            Strategy::MinMemory => Flag::STRATEGY_MIN_MEMORY_BIT as u32,
            Strategy::MinTime => Flag::STRATEGY_MIN_TIME_BIT as u32,
            Strategy::MinOffset => Flag::STRATEGY_MIN_OFFSET_BIT as u32,
        };
        let placement = match self.strategy {
            _ if has_pool => request.flags & (flags::NEVER_ALLOCATE | flags::UPPER_ADDRESS),
            Strategy::Dedicated => flags::DEDICATED,
            _ if has(flags::DEDICATED) => flags::DEDICATED,
            _ => request.flags & flags::NEVER_ALLOCATE,
        };
        // VMA does not check that a pool's type suits a resource, and another device's may not.
        let may_not_suit = has_pool && self.types.is_some();
        let binding = if may_not_suit { flags::DONT_BIND } else { 0 };
        // The numbers are those of `Request::USAGES`.
        let usage = match request.usage {
            0 => UNKNOWN,
            2 => CPU_ONLY,
            3 => CPU_TO_GPU,
            4 => GPU_TO_CPU,
            5 => CPU_COPY,
            6 if !has_pool && placement != flags::NEVER_ALLOCATE => GPU_LAZILY_ALLOCATED,
            _ => GPU_ONLY,
        };
        VmaAllocationCreateInfo {
            flags: request.flags & KEPT | strategy | placement | binding,
            usage,
            requiredFlags: vk::MemoryPropertyFlags::from_bits_truncate(request.required),
            preferredFlags: vk::MemoryPropertyFlags::from_bits_truncate(request.preferred),
            memoryTypeBits: self.type_bits(request.type_bits),
            pool: null_mut(),
            pUserData: null_mut(),
            priority: 0.5,
        }
    }

    pub fn pool(&self, pool: &Pool) -> VmaPoolCreateInfo {
        VmaPoolCreateInfo {
            memoryTypeIndex: match self.types.as_ref().map(|types| types.get(pool.memory_type as usize)) {
                None => pool.memory_type,
                Some(Some(here)) if !self.is_assumed => *here,
                Some(_) => self.mappable_type,
            },
            flags: pool.flags & (flags::POOL_IGNORE_GRANULARITY | flags::POOL_LINEAR),
            blockSize: pool.block_size,
            minBlockCount: pool.min_blocks as usize,
            maxBlockCount: pool.max_blocks as usize,
            priority: 0.5,
            minAllocationAlignment: 0,
            pMemoryAllocateNext: null_mut(),
        }
    }
}

#[inline]
pub(super) fn buffer_info(size: u64, usage: u32) -> vk::BufferCreateInfo {
    let usage = match usage & BUFFER_USAGE {
        0 => vk::BufferUsageFlags::STORAGE_BUFFER,
        usage => vk::BufferUsageFlags::from_bits_truncate(usage),
    };
    vk::BufferCreateInfo::builder().size(size.max(1)).usage(usage).build()
}

#[inline]
pub(super) fn image_info(image: &ImageParams) -> vk::ImageCreateInfo {
    let [width, height, depth] = image.extent.map(|size| size.max(1));
    let usage = Some(image.usage & IMAGE_USAGE).filter(|usage| *usage != 0);
    vk::ImageCreateInfo {
        flags: vk::ImageCreateFlags::from_bits_truncate(image.flags & IMAGE_FLAGS),
        image_type: vk::ImageType::from_raw(image.image_type.min(2) as i32),
        format: vk::Format::from_raw(image.format as i32),
        extent: vk::Extent3D { width, height, depth },
        mip_levels: image.mips.max(1),
        array_layers: image.layers.max(1),
        samples: vk::SampleCountFlags::from_bits_truncate(image.samples),
        tiling: match image.tiling {
            1 => vk::ImageTiling::LINEAR,
            _ => vk::ImageTiling::OPTIMAL,
        },
        usage: usage.map_or(vk::ImageUsageFlags::SAMPLED, vk::ImageUsageFlags::from_bits_truncate),
        initial_layout: match vk::ImageLayout::from_raw(image.initial_layout as i32) {
            vk::ImageLayout::PREINITIALIZED => vk::ImageLayout::PREINITIALIZED,
            _ => vk::ImageLayout::UNDEFINED,
        },
        ..Default::default()
    }
}

/// Says what is played otherwise than it was recorded.
pub(super) fn note_mappings(history: &History, is_simulated: bool, notes: &mut Notes) {
    let mut requested = 0;
    let mut has_extensions = false;
    for resource in &history.resources {
        requested |= resource.request.flags;
        has_extensions |= match resource.params {
            CreateParams::Memory => false,
            CreateParams::Buffer { flags, usage, .. } => flags != 0 || usage & !BUFFER_USAGE != 0,
            CreateParams::Image(image) => {
                image.flags & !IMAGE_FLAGS != 0 || image.usage & !IMAGE_USAGE != 0 || image.tiling > 1
            }
        };
    }
    if requested & (flags::CAN_BECOME_LOST | flags::CAN_MAKE_OTHER_LOST) != 0 {
        notes.add("VMA 3 has no lost allocations: one in a custom pool is freed where VMA 2 could have taken it, the stalest first");
    }
    if requested & flags::WORST_FIT != 0 {
        notes.add("VMA 3 has no worst-fit strategy: its default is used");
    }
    if history.pools.iter().any(|pool| pool.flags & flags::POOL_BUDDY != 0) {
        notes.add("VMA 3 has no buddy pools: they use its default algorithm");
    }
    if history.calls.iter().any(|it| it.function == Some(ResizeAllocation)) {
        notes.add("VMA 3 cannot resize an allocation: it is freed and allocated again");
    }
    if has_extensions && !is_simulated {
        notes.add("usage and flags beyond Vulkan 1.0, and sparse flags, are left off resources");
    }
    if history.layout.blocks.iter().any(|block| block.most_aliased != NONE) {
        notes.add("resources that shared memory in the program each get their own");
    }
}
