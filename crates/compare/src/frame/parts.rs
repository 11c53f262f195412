//! Pieces of buffers and images.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use vkreel_analysis::contents::slice_size;
use vkreel_analysis::model::{Objects, Target};
use vulkanalia::vk::{self, ImageAspectFlags as Aspect};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Span {
    pub buffer: u64,
    pub offset: u64,
    pub size: u64,
}

/// Two dimensions of one aspect of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Slice {
    pub image: u64,
    pub aspect: u32,
    pub mip: u32,
    /// The array layer, or the depth slice of a 3D image.
    pub layer: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Part {
    Bytes(Span),
    Texels(Slice),
}

impl Span {
    /// It ends where the buffer does, if that comes first.
    pub fn new(objects: &Objects, buffer: u64, offset: u64, size: u64) -> Self {
        let room = objects
            .buffer(buffer)
            .map_or(0, |buffer| buffer.size.saturating_sub(offset));
        Self {
            buffer,
            offset,
            size: size.min(room),
        }
    }

    pub fn narrowed(self, skipped: u64, size: u64) -> Self {
        let skipped = skipped.min(self.size);
        Self {
            offset: self.offset + skipped,
            size: size.min(self.size - skipped),
            ..self
        }
    }

    /// The allocation behind it and its bytes there. A sparse buffer has none.
    pub fn place(self, objects: &Objects) -> Option<(u64, Range<u64>)> {
        let binding = objects.buffer(self.buffer)?.binding?;
        let start = binding.offset.checked_add(self.offset)?;
        Some((binding.memory, start..start.checked_add(self.size)?))
    }
}

impl Slice {
    pub fn aspect(self) -> Aspect {
        Aspect::from_bits_truncate(self.aspect)
    }

    /// Those of a range that the image has.
    fn all(objects: &Objects, id: u64, aspects: Aspect, mips: [u32; 2], layers: [u32; 2]) -> Vec<Self> {
        let Some(image) = objects.image(id) else {
            return Vec::new();
        };
        let within = |[first, count]: [u32; 2], limit: u32| first..first.saturating_add(count).min(limit);
        let is_meant = |aspect: &&Aspect| aspects == Aspect::COLOR || aspects.intersects(**aspect);
        let mut slices = Vec::new();
        for aspect in image.layouts.aspects().iter().filter(is_meant) {
            for mip in within(mips, image.mips) {
                let layers = within(layers, image.layers.max(image.mip_extent(mip).depth.min(MAX_DEPTH)));
                slices.extend(layers.map(|layer| Self {
                    image: id,
                    aspect: aspect.bits(),
                    mip,
                    layer,
                }));
            }
        }
        slices
    }

    /// In a 3D image, a range has every depth slice.
    pub fn of_range(objects: &Objects, image: u64, range: &vk::ImageSubresourceRange) -> Vec<Self> {
        let layers = if is_volume(objects, image) {
            [0, u32::MAX]
        } else {
            [range.base_array_layer, range.layer_count]
        };
        let mips = [range.base_mip_level, range.level_count];
        Self::all(objects, image, range.aspect_mask, mips, layers)
    }

    pub fn of_view(objects: &Objects, view: u64) -> Vec<Self> {
        objects
            .image_view(view)
            .map_or_else(Vec::new, |view| Self::of_range(objects, view.image, &view.range))
    }

    /// `depths` are the first depth slice and their number.
    pub fn of_layers(objects: &Objects, image: u64, at: &vk::ImageSubresourceLayers, depths: [u32; 2]) -> Vec<Self> {
        let layers = if is_volume(objects, image) {
            depths
        } else {
            [at.base_array_layer, at.layer_count]
        };
        Self::all(objects, image, at.aspect_mask, [at.mip_level, 1], layers)
    }

    pub fn of_target(objects: &Objects, target: &Target, aspects: Aspect) -> Vec<Self> {
        let layers = [target.layer, target.layer_count];
        Self::all(objects, target.resource_id, aspects, [target.mip, 1], layers)
    }

    pub fn size(self, objects: &Objects) -> Option<[u32; 2]> {
        let image = objects.image(self.image)?;
        vkreel_schema::format_info(image.format).map(|_| slice_size(image, self.mip, self.aspect()))
    }
}

/// Above the depth that any device allows an image.
const MAX_DEPTH: u32 = 1 << 16;

fn is_volume(objects: &Objects, image: u64) -> bool {
    objects
        .image(image)
        .is_some_and(|image| image.image_type == vk::ImageType::_3D)
}

impl Part {
    pub fn resource(self) -> u64 {
        match self {
            Self::Bytes(span) => span.buffer,
            Self::Texels(slice) => slice.image,
        }
    }
}
