//! Turns VMA 2's values for the recorded device into VMA 3's for this one.

use std::ptr::null_mut;

use vulkanalia::vk;
use vulkanalia_vma::vma::{
    VmaAllocationCreateFlagBits as Flag, VmaAllocationCreateInfo, VmaMemoryUsage, VmaPoolCreateInfo,
};

use super::options::Strategy;
use crate::history::{Function, Gpu, History, ImageShape, Notes, Pool, Request, Shape, flags};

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
        let types = (!is_same).then(|| {
            recorded
                .types
                .iter()
                .map(|kind| here.closest_type(kind.flags))
                .collect()
        });
        Self {
            strategy,
            types,
            mappable_type: here.closest_type(7),
            is_assumed: recorded.is_assumed,
        }
    }

    pub fn has_same_types(&self) -> bool {
        self.types.is_none()
    }

    /// 0 and all ones both allow every type.
    #[inline]
    pub fn type_bits(&self, bits: u32) -> u32 {
        match &self.types {
            Some(_) if self.is_assumed => u32::MAX,
            Some(types) if bits != 0 && bits != u32::MAX => types
                .iter()
                .enumerate()
                .filter(|(index, _)| bits >> index & 1 != 0)
                .fold(0, |bits, (_, kind)| bits | 1 << kind),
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
        let binding = if has_pool && !self.has_same_types() {
            flags::DONT_BIND
        } else {
            0
        };
        let usage = [
            UNKNOWN,
            GPU_ONLY,
            CPU_ONLY,
            CPU_TO_GPU,
            GPU_TO_CPU,
            CPU_COPY,
            GPU_LAZILY_ALLOCATED,
        ][request.usage as usize];
        let is_in_block = has_pool || placement == flags::NEVER_ALLOCATE;
        VmaAllocationCreateInfo {
            flags: request.flags & KEPT | strategy | placement | binding,
            usage: if is_in_block && usage == GPU_LAZILY_ALLOCATED {
                GPU_ONLY
            } else {
                usage
            },
            requiredFlags: vk::MemoryPropertyFlags::from_bits_truncate(request.required),
            preferredFlags: vk::MemoryPropertyFlags::from_bits_truncate(request.preferred),
            memoryTypeBits: self.type_bits(request.type_bits),
            pool: null_mut(),
            pUserData: null_mut(),
            priority: 0.5,
        }
    }

    pub fn pool(&self, pool: &Pool) -> VmaPoolCreateInfo {
        let mapped = |types: &Vec<u32>| {
            types
                .get(pool.memory_type as usize)
                .copied()
                .filter(|_| !self.is_assumed)
        };
        VmaPoolCreateInfo {
            memoryTypeIndex: self
                .types
                .as_ref()
                .map_or(pool.memory_type, |types| mapped(types).unwrap_or(self.mappable_type)),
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
    let usage = Some(usage & BUFFER_USAGE).filter(|usage| *usage != 0);
    let usage = usage.map_or(
        vk::BufferUsageFlags::STORAGE_BUFFER,
        vk::BufferUsageFlags::from_bits_truncate,
    );
    vk::BufferCreateInfo {
        size: size.max(1),
        usage,
        ..Default::default()
    }
}

#[inline]
pub(super) fn image_info(image: &ImageShape) -> vk::ImageCreateInfo {
    let [width, height, depth] = image.extent;
    let usage = Some(image.usage & IMAGE_USAGE).filter(|usage| *usage != 0);
    let is_preinitialized = image.initial_layout == vk::ImageLayout::PREINITIALIZED.as_raw() as u32;
    vk::ImageCreateInfo {
        flags: vk::ImageCreateFlags::from_bits_truncate(image.flags & IMAGE_FLAGS),
        image_type: vk::ImageType::from_raw(image.image_type.min(2) as i32),
        format: vk::Format::from_raw(image.format as i32),
        extent: vk::Extent3D {
            width: width.max(1),
            height: height.max(1),
            depth: depth.max(1),
        },
        mip_levels: image.mips.max(1),
        array_layers: image.layers.max(1),
        samples: vk::SampleCountFlags::from_bits_truncate(image.samples),
        tiling: if image.tiling == 1 {
            vk::ImageTiling::LINEAR
        } else {
            vk::ImageTiling::OPTIMAL
        },
        usage: usage.map_or(vk::ImageUsageFlags::SAMPLED, vk::ImageUsageFlags::from_bits_truncate),
        initial_layout: if is_preinitialized {
            vk::ImageLayout::PREINITIALIZED
        } else {
            vk::ImageLayout::UNDEFINED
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
        has_extensions |= match resource.shape {
            Shape::Memory => false,
            Shape::Buffer { flags, usage, .. } => flags != 0 || usage & !BUFFER_USAGE != 0,
            Shape::Image(image) => {
                image.flags & !IMAGE_FLAGS != 0 || image.usage & !IMAGE_USAGE != 0 || image.tiling > 1
            }
        };
    }
    let mappings = [
        (
            requested & (flags::CAN_BECOME_LOST | flags::CAN_MAKE_OTHER_LOST) != 0,
            "VMA 3 has no lost allocations: one in a custom pool is freed where VMA 2 could have taken it, the stalest first",
        ),
        (
            requested & flags::WORST_FIT != 0,
            "VMA 3 has no worst-fit strategy: its default is used",
        ),
        (
            history.pools.iter().any(|pool| pool.flags & flags::POOL_BUDDY != 0),
            "VMA 3 has no buddy pools: they use its default algorithm",
        ),
        (
            history
                .calls
                .iter()
                .any(|call| call.function == Some(Function::ResizeAllocation)),
            "VMA 3 cannot resize an allocation: it is freed and allocated again",
        ),
        (
            has_extensions && !is_simulated,
            "usage and flags beyond Vulkan 1.0, and sparse flags, are left off resources",
        ),
        (
            history
                .layout
                .blocks
                .iter()
                .any(|block| block.most_aliased != crate::history::NONE),
            "resources that shared memory in the program each get their own",
        ),
    ];
    mappings
        .into_iter()
        .filter(|(applies, _)| *applies)
        .for_each(|(_, note)| notes.add(note));
}
