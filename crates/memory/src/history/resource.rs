//! Buffers, images and bare allocations.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_schema::format_info;
use vulkanalia::vk;

use super::{Lifetime, MAX_SIZE, NONE, Name, Request, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MemoryKind {
    /// A `VkDeviceMemory`, or a VMA allocation that came with no buffer or image.
    Memory,
    Buffer,
    Image,
}

/// How far submitted work touched a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MemoryUse {
    /// Nothing but barriers named it.
    Never,
    /// It was cleared or copied to, and nothing could have read it.
    OnlyWritten,
    /// It can be reached by address or from another process, or the file is a VMA recording.
    Unknown,
    Used,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ImageParams {
    pub flags: u32,
    pub image_type: u32,
    pub format: u32,
    pub extent: [u32; 3],
    pub mips: u32,
    pub layers: u32,
    pub samples: u32,
    pub tiling: u32,
    pub usage: u32,
    pub initial_layout: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CreateParams {
    Memory,
    Buffer { flags: u32, usage: u32, size: u64 },
    Image(ImageParams),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Requirements {
    pub size: u64,
    /// A power of two.
    pub alignment: u32,
    pub type_bits: u32,
}

impl Requirements {
    pub fn new(size: u64, alignment: u64, type_bits: u32) -> Self {
        Self {
            size: size.min(MAX_SIZE),
            alignment: alignment.min(1 << 30).next_power_of_two() as u32,
            type_bits,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Resource {
    /// A capture's object id. A recording's allocations count from 1.
    pub id: u64,
    pub params: CreateParams,
    pub requirements: Requirements,
    pub request: Request,
    pub life: Lifetime,
    pub name: Name,
    /// The last one that it had.
    pub binding: u32,
    pub stack: u32,
    pub usage: MemoryUse,
    /// The file does not hold its requirements.
    pub is_estimate: bool,
    /// Another process or API may use it.
    pub is_shared: bool,
}

impl Resource {
    pub fn new(id: u64, params: CreateParams, known: Option<Requirements>, start: Step) -> Self {
        Self {
            id,
            params,
            requirements: known.unwrap_or_else(|| params.estimate()),
            request: Request::PLAIN,
            life: Lifetime::starting_at(start),
            name: Name::default(),
            binding: NONE,
            stack: NONE,
            usage: MemoryUse::Unknown,
            is_shared: false,
            is_estimate: known.is_none(),
        }
    }
}

impl ImageParams {
    /// The bytes of all mips, layers and samples with no padding. A texel of an unknown format counts as four bytes.
    pub fn packed_size(&self) -> u64 {
        let known = format_info(vk::Format::from_raw(self.format as i32));
        let Some(format) = known.or_else(|| format_info(vk::Format::R8G8B8A8_UNORM)) else {
            return 0;
        };
        let size_of = |mip: u32, divisors: [u32; 3], block_size: u32| {
            let blocks = (0..3).map(|axis| u64::from((self.extent[axis] >> mip).max(1).div_ceil(divisors[axis])));
            blocks.fold(block_size.into(), u64::saturating_mul)
        };
        let mip_size = |mip: u32| match format.planes {
            [] => size_of(mip, format.block_extent, format.block_size),
            planes => planes.iter().fold(0, |size: u64, plane| {
                let texel_size = format_info(plane.compatible).map_or(1, |format| format.block_size);
                size.saturating_add(size_of(mip, [plane.width_divisor, plane.height_divisor, 1], texel_size))
            }),
        };
        let layer_size = (0..self.mips.clamp(1, 32)).map(mip_size).fold(0, u64::saturating_add);
        layer_size.saturating_mul(u64::from(self.layers.max(1)) * u64::from(self.samples.max(1)))
    }
}

impl CreateParams {
    pub fn kind(&self) -> MemoryKind {
        match self {
            Self::Memory => MemoryKind::Memory,
            Self::Buffer { .. } => MemoryKind::Buffer,
            Self::Image(_) => MemoryKind::Image,
        }
    }

    pub fn image(&self) -> Option<&ImageParams> {
        match self {
            Self::Image(image) => Some(image),
            _ => None,
        }
    }

    pub fn usage(&self) -> u32 {
        match self {
            Self::Memory => 0,
            Self::Buffer { usage, .. } | Self::Image(ImageParams { usage, .. }) => *usage,
        }
    }

    pub fn is_sparse(&self) -> bool {
        matches!(self, Self::Buffer { flags, .. } | Self::Image(ImageParams { flags, .. }) if flags & 1 != 0)
    }

    /// The least that a driver could ask for, at a common alignment.
    fn estimate(&self) -> Requirements {
        match self {
            Self::Memory => Requirements::new(0, 1, u32::MAX),
            Self::Buffer { size, .. } => Requirements::new(*size, 256, u32::MAX),
            Self::Image(image) => Requirements::new(image.packed_size(), 1024, u32::MAX),
        }
    }

    /// The number of classes of usage.
    pub const CLASS_COUNT: usize = 9;

    /// The number and the name of the first class that its usage matches.
    pub fn class(&self) -> (usize, &'static str) {
        use vk::{BufferUsageFlags as Buffer, ImageUsageFlags as Image};
        let has = |mask: u32| self.usage() & mask != 0;
        let geometry = Buffer::INDIRECT_BUFFER | Buffer::VERTEX_BUFFER | Buffer::INDEX_BUFFER;
        let attachment = Image::COLOR_ATTACHMENT | Image::INPUT_ATTACHMENT | Image::TRANSIENT_ATTACHMENT;
        match self.kind() {
            MemoryKind::Memory => (0, "memory"),
            MemoryKind::Buffer if has(geometry.bits()) => (1, "geometry"),
            MemoryKind::Buffer if has((Buffer::STORAGE_BUFFER | Buffer::STORAGE_TEXEL_BUFFER).bits()) => (2, "storage"),
            MemoryKind::Buffer if has((Buffer::UNIFORM_BUFFER | Buffer::UNIFORM_TEXEL_BUFFER).bits()) => (3, "uniform"),
            MemoryKind::Buffer => (4, "other"),
            MemoryKind::Image if has(Image::DEPTH_STENCIL_ATTACHMENT.bits()) => (5, "depth_stencil"),
            MemoryKind::Image if has(attachment.bits()) => (6, "attachment"),
            MemoryKind::Image if has(Image::SAMPLED.bits()) => (7, "sampled"),
            MemoryKind::Image => (8, "other"),
        }
    }
}
