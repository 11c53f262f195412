//! Images, and the parts in which their contents travel.

use vkreel_codec::records::TexelHash;
use vkreel_schema::FormatInfo;
use vulkanalia::vk::{self, HasBuilder};

use crate::DeviceError;
use crate::error::unsupported;
use crate::formats::{barrier_aspects, known_format, mip_extent};

/// An image, as it was made on the device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageInfo {
    pub handle: vk::Image,
    pub image_type: vk::ImageType,
    pub format: vk::Format,
    pub extent: vk::Extent3D,
    pub mips: u32,
    pub layers: u32,
    pub samples: u32,
}

/// One aspect and sample of a subresource, from a depth slice on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImagePart {
    pub aspect: vk::ImageAspectFlags,
    pub mip: u32,
    pub layer: u32,
    pub sample: u32,
    pub first_slice: u32,
}

/// The state that a subresource is in, and is left in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageUse {
    /// The aspects that are in this state: depth and stencil together, unless their layouts differ.
    pub aspects: vk::ImageAspectFlags,
    pub layout: vk::ImageLayout,
    /// Its owner, or `QUEUE_FAMILY_IGNORED`.
    pub family: u32,
}

impl ImageInfo {
    pub(super) fn format_info(&self) -> Result<&'static FormatInfo, DeviceError> {
        known_format(self.format)
    }

    pub(super) fn whole(&self) -> Result<vk::ImageSubresourceRange, DeviceError> {
        Ok(vk::ImageSubresourceRange {
            aspect_mask: barrier_aspects(self.format_info()?),
            base_mip_level: 0,
            level_count: self.mips,
            base_array_layer: 0,
            layer_count: self.layers,
        })
    }

    /// The size of a mip of one aspect.
    pub(super) fn mip_extent(&self, aspect: vk::ImageAspectFlags, mip: u32) -> vk::Extent3D {
        mip_extent(self.format, self.extent, aspect, mip)
    }

    /// The bytes that a tightly packed region takes. It fails for what the image does not have.
    pub fn region_size(&self, region: &TexelHash) -> Result<u64, DeviceError> {
        let subresource = region.subresource;
        let offset = region.offset;
        let extent = region.extent;
        let aspect = subresource.aspect_mask;
        let format = self.format_info()?;
        let whole = self.mip_extent(aspect, subresource.mip_level);
        let spans = [
            (i64::from(offset.x), extent.width, whole.width),
            (i64::from(offset.y), extent.height, whole.height),
            (i64::from(offset.z), extent.depth, whole.depth),
            (
                i64::from(subresource.base_array_layer),
                subresource.layer_count,
                self.layers,
            ),
            (i64::from(subresource.mip_level), 1, self.mips),
        ];
        let fits = |(start, count, limit)| start >= 0 && count > 0 && start + i64::from(count) <= i64::from(limit);
        if !(format.aspects().contains(&aspect) && spans.into_iter().all(fits)) {
            return Err(unsupported(format!(
                "the image does not have {extent:?} at {offset:?} of {subresource:?}"
            )));
        }
        Ok(format.copy_size(aspect, extent, subresource.layer_count, [0, 0]))
    }

    /// The bytes that some depth slices of a part take. It fails for what the image does not have.
    pub fn part_size(&self, part: &ImagePart, slices: u32) -> Result<u64, DeviceError> {
        let format = self.format_info()?;
        let mut extent = self.mip_extent(part.aspect, part.mip);
        let is_inside = format.aspects().contains(&part.aspect)
            && part.mip < self.mips
            && part.layer < self.layers
            && part.sample < self.samples
            && slices > 0
            && u64::from(part.first_slice) + u64::from(slices) <= u64::from(extent.depth);
        if !is_inside {
            return Err(unsupported(format!(
                "the image does not have {slices} slices of {part:?}"
            )));
        }
        extent.depth = slices;
        Ok(format.copy_size(part.aspect, extent, 1, [0, 0]))
    }

    /// What the offset of a copy in a buffer must be a multiple of.
    pub(super) fn alignment(&self, part: &ImagePart) -> Result<u64, DeviceError> {
        Ok(4 * u64::from(self.format_info()?.aspect_block_size(part.aspect)))
    }

    pub(super) fn region(&self, part: &ImagePart, slices: u32, buffer_offset: u64) -> vk::BufferImageCopy {
        vk::BufferImageCopy {
            buffer_offset,
            image_subresource: part.layers(part.aspect),
            image_offset: vk::Offset3D::builder().z(part.first_slice.cast_signed()).build(),
            image_extent: vk::Extent3D {
                depth: slices,
                ..self.mip_extent(part.aspect, part.mip)
            },
            ..Default::default()
        }
    }

    /// How a barrier names these aspects: planes go by `COLOR`.
    pub(super) fn for_barrier(
        &self,
        range: vk::ImageSubresourceRange,
    ) -> Result<vk::ImageSubresourceRange, DeviceError> {
        let all = barrier_aspects(self.format_info()?);
        let aspect_mask = if all == vk::ImageAspectFlags::COLOR {
            all
        } else {
            all & range.aspect_mask
        };
        let level_count = range.level_count.min(self.mips.saturating_sub(range.base_mip_level));
        let layer_count = range
            .layer_count
            .min(self.layers.saturating_sub(range.base_array_layer));
        if aspect_mask.is_empty() || level_count == 0 || layer_count == 0 {
            return Err(unsupported(format!("the image has nothing in {range:?}")));
        }
        Ok(vk::ImageSubresourceRange {
            aspect_mask,
            level_count,
            layer_count,
            ..range
        })
    }
}

impl ImagePart {
    pub(super) fn layers(&self, aspect_mask: vk::ImageAspectFlags) -> vk::ImageSubresourceLayers {
        vk::ImageSubresourceLayers {
            aspect_mask,
            mip_level: self.mip,
            base_array_layer: self.layer,
            layer_count: 1,
        }
    }

    /// These aspects of its subresource.
    pub fn range(&self, aspect_mask: vk::ImageAspectFlags) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange {
            aspect_mask,
            base_mip_level: self.mip,
            level_count: 1,
            base_array_layer: self.layer,
            layer_count: 1,
        }
    }
}

/// An image that can hold a copy of another. A driver may allow several samples only in an attachment.
pub fn twin_info(image: &ImageInfo, aspects: vk::ImageAspectFlags) -> vk::ImageCreateInfo {
    use vk::ImageUsageFlags as Usage;
    let attachment = match image.samples {
        1 => Usage::empty(),
        _ if aspects == vk::ImageAspectFlags::COLOR => Usage::COLOR_ATTACHMENT,
        _ => Usage::DEPTH_STENCIL_ATTACHMENT,
    };
    vk::ImageCreateInfo {
        image_type: image.image_type,
        format: image.format,
        extent: image.extent,
        mip_levels: image.mips,
        array_layers: image.layers,
        samples: vk::SampleCountFlags::from_bits_truncate(image.samples),
        usage: Usage::TRANSFER_SRC | Usage::TRANSFER_DST | attachment,
        ..Default::default()
    }
}
