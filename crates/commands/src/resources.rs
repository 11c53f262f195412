//! What create infos say about resources and their views.

use vkreel_codec::ids::{BufferId, ImageId};
use vkreel_codec::records::Unverifiable;
use vkreel_codec::{Ref, id};
use vkreel_schema::{format_info, values_per_query};
use vulkanalia::vk;

/// Above what any device allows. They bound the memory that a damaged file can take.
const MAX_MIPS: u32 = 20;
const MAX_LAYERS: u32 = 1 << 14;

const PREPROCESSING: vk::BufferUsageFlags2 =
    vk::BufferUsageFlags2::PREPROCESS_BUFFER_EXT.union(vk::BufferUsageFlags2::SHADER_DEVICE_ADDRESS);

/// A buffer as the program described it.
#[derive(Clone, Copy, Debug)]
pub struct BufferInfo {
    pub size: u64,
    pub flags: vk::BufferCreateFlags,
    pub usage: vk::BufferUsageFlags,
    /// It serves only to prepare generated commands. A replay does that anew at each run, so its contents never matter.
    pub is_for_preprocessing: bool,
}

impl From<Ref<'_, vk::BufferCreateInfo>> for BufferInfo {
    fn from(info: Ref<vk::BufferCreateInfo>) -> Self {
        let wide = info.find::<vk::BufferUsageFlags2CreateInfo>();
        let usage = wide.map_or(info.usage, |wide| {
            vk::BufferUsageFlags::from_bits_truncate(wide.usage.bits() as u32)
        });
        Self {
            size: info.size,
            flags: info.flags,
            usage,
            is_for_preprocessing: wide.is_some_and(|wide| wide.usage == PREPROCESSING),
        }
    }
}

/// Part of a buffer, as texels.
#[derive(Clone, Copy, Debug)]
pub struct BufferView {
    pub buffer: BufferId,
    pub format: vk::Format,
    pub offset: u64,
    /// Never `WHOLE_SIZE`.
    pub range: u64,
}

impl BufferView {
    /// `buffer` is the one that the info names.
    pub fn new(info: &vk::BufferViewCreateInfo, buffer: &BufferInfo) -> Self {
        let range = info.range.min(buffer.size.saturating_sub(info.offset));
        Self {
            buffer: id(info.buffer),
            format: info.format,
            offset: info.offset,
            range,
        }
    }
}

/// An image as its create info describes it.
#[derive(Clone, Copy, Debug)]
pub struct ImageInfo {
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
    pub initial_layout: vk::ImageLayout,
}

impl From<&vk::ImageCreateInfo> for ImageInfo {
    fn from(info: &vk::ImageCreateInfo) -> Self {
        Self {
            image_type: info.image_type,
            format: info.format,
            extent: info.extent,
            mips: info.mip_levels.clamp(1, MAX_MIPS),
            layers: info.array_layers.clamp(1, MAX_LAYERS),
            samples: info.samples.bits().clamp(1, 64),
            tiling: info.tiling,
            usage: info.usage,
            flags: info.flags,
            is_concurrent: info.sharing_mode == vk::SharingMode::CONCURRENT,
            initial_layout: info.initial_layout,
        }
    }
}

/// Each image of the swapchain.
impl From<&vk::SwapchainCreateInfoKHR> for ImageInfo {
    fn from(info: &vk::SwapchainCreateInfoKHR) -> Self {
        let mut flags = vk::ImageCreateFlags::empty();
        let is_mutable = info.flags.contains(vk::SwapchainCreateFlagsKHR::MUTABLE_FORMAT);
        flags.set(vk::ImageCreateFlags::MUTABLE_FORMAT, is_mutable);
        let vk::Extent2D { width, height } = info.image_extent;
        Self::from(&vk::ImageCreateInfo {
            flags,
            image_type: vk::ImageType::_2D,
            format: info.image_format,
            extent: vk::Extent3D {
                width,
                height,
                depth: 1,
            },
            array_layers: info.image_array_layers,
            usage: info.image_usage,
            sharing_mode: info.image_sharing_mode,
            ..Default::default()
        })
    }
}

impl ImageInfo {
    /// Whether it has depth slices, and not layers.
    pub fn is_volume(&self) -> bool {
        self.image_type == vk::ImageType::_3D
    }

    /// At least one texel each way, even past the last mip.
    pub fn mip_extent(&self, mip: u32) -> vk::Extent3D {
        let shrink = |size: u32| size.unbounded_shr(mip).max(1);
        vk::Extent3D {
            width: shrink(self.extent.width),
            height: shrink(self.extent.height),
            depth: shrink(self.extent.depth),
        }
    }

    /// The number of layers that a copy names, which may be `REMAINING_ARRAY_LAYERS`.
    pub fn layer_count(&self, subresource: &vk::ImageSubresourceLayers) -> u32 {
        subresource
            .layer_count
            .min(self.layers.saturating_sub(subresource.base_array_layer))
    }

    /// The bytes from the first to the last that a region takes in a buffer or in host memory. `pitch` is the row
    /// length and the image height.
    pub fn copy_size(&self, at: &vk::ImageSubresourceLayers, extent: vk::Extent3D, pitch: [u32; 2]) -> Option<u64> {
        Some(format_info(self.format)?.copy_size(at.aspect_mask, extent, self.layer_count(at), pitch))
    }
}

/// Part of an image, in a format and a shape.
#[derive(Clone, Copy, Debug)]
pub struct ImageView {
    pub image: ImageId,
    pub view_type: vk::ImageViewType,
    pub format: vk::Format,
    pub components: vk::ComponentMapping,
    /// With counts in place of `REMAINING_*`. The layers of a 2D view of a 3D image are its slices.
    pub range: vk::ImageSubresourceRange,
}

impl ImageView {
    /// `image` is the one that the info names.
    pub fn new(info: &vk::ImageViewCreateInfo, image: &ImageInfo) -> Self {
        let mut range = info.subresource_range;
        let is_sliced = image.is_volume() && info.view_type != vk::ImageViewType::_3D;
        let layers = if is_sliced {
            image.mip_extent(range.base_mip_level).depth
        } else {
            image.layers
        };
        range.level_count = range.level_count.min(image.mips.saturating_sub(range.base_mip_level));
        range.layer_count = range.layer_count.min(layers.saturating_sub(range.base_array_layer));
        Self {
            image: id(info.image),
            view_type: info.view_type,
            format: info.format,
            components: info.components,
            range,
        }
    }
}

/// The bytes in which an acceleration structure lies.
#[derive(Clone, Copy, Debug)]
pub struct StructureInfo {
    pub buffer: BufferId,
    pub offset: u64,
    pub size: u64,
}

impl From<&vk::AccelerationStructureCreateInfoKHR> for StructureInfo {
    fn from(info: &vk::AccelerationStructureCreateInfoKHR) -> Self {
        Self {
            buffer: id(info.buffer),
            offset: info.offset,
            size: info.size,
        }
    }
}

/// What the queries of a pool are like.
#[derive(Clone, Copy, Debug)]
pub struct QueryPoolInfo {
    pub query_type: vk::QueryType,
    pub count: u32,
    /// `None` if a result is not a list of integers.
    pub values_per_query: Option<u32>,
}

impl From<&vk::QueryPoolCreateInfo> for QueryPoolInfo {
    fn from(info: &vk::QueryPoolCreateInfo) -> Self {
        let values_per_query = values_per_query(info.query_type, info.pipeline_statistics);
        Self {
            query_type: info.query_type,
            count: info.query_count,
            values_per_query,
        }
    }
}

impl QueryPoolInfo {
    /// Why another run of the same commands may get other results. A driver that runs on the CPU counts, and builds
    /// structures, alike every time.
    pub fn why_unrepeatable(&self, is_cpu_driver: bool) -> Option<Unverifiable> {
        use vk::QueryType as Type;
        match self.query_type {
            Type::OCCLUSION | Type::TRANSFORM_FEEDBACK_STREAM_EXT => None,
            Type::PRIMITIVES_GENERATED_EXT | Type::MESH_PRIMITIVES_GENERATED_EXT => None,
            Type::TIMESTAMP => Some(Unverifiable::Timestamps),
            Type::PERFORMANCE_QUERY_KHR => Some(Unverifiable::Statistics),
            _ if is_cpu_driver => None,
            Type::PIPELINE_STATISTICS => Some(Unverifiable::Statistics),
            _ => Some(Unverifiable::DriverData),
        }
    }

    /// The bytes of one query's result, where its values are integers.
    pub fn result_size(&self, flags: vk::QueryResultFlags) -> Option<u64> {
        let values =
            u64::from(self.values_per_query?) + u64::from(flags.contains(vk::QueryResultFlags::WITH_AVAILABILITY));
        Some(
            values
                * if flags.contains(vk::QueryResultFlags::_64) {
                    8
                } else {
                    4
                },
        )
    }
}
