//! Pieces of buffers and images.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use vkreel_analysis::contents::slice_size;
use vkreel_analysis::model::{Objects, RenderTarget};
use vkreel_codec::ids::{BufferId, ImageId, ImageViewId, MemoryId, ObjectId};
use vkreel_commands::Texels;
use vulkanalia::vk::ImageAspectFlags as Aspect;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Span {
    pub buffer: BufferId,
    pub offset: u64,
    pub size: u64,
}

/// Two dimensions of one aspect of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Slice {
    pub image: ImageId,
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
    pub fn new(objects: &Objects, buffer: BufferId, offset: u64, size: u64) -> Self {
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
    pub fn place(self, objects: &Objects) -> Option<(MemoryId, Range<u64>)> {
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
    fn all(objects: &Objects, id: ImageId, aspects: Aspect, mips: [u32; 2], layers: [u32; 2]) -> Vec<Self> {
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

    pub fn of_texels(objects: &Objects, texels: &Texels) -> Vec<Self> {
        let counted = |range: Range<u32>| [range.start, range.len() as u32];
        Self::all(
            objects,
            texels.image,
            texels.aspects,
            counted(texels.mips.clone()),
            counted(texels.layers()),
        )
    }

    /// A view of a 3D image has every depth slice.
    pub fn of_view(objects: &Objects, view: ImageViewId) -> Vec<Self> {
        let texels = objects
            .image_view(view)
            .map(|view| Texels::of_range(view.image, objects.image(view.image).map(|it| &it.info), &view.range));
        texels.map_or_else(Vec::new, |texels| Self::of_texels(objects, &texels))
    }

    pub fn of_target(objects: &Objects, target: &RenderTarget, aspects: Aspect) -> Vec<Self> {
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

impl Part {
    pub fn resource(self) -> ObjectId {
        match self {
            Self::Bytes(span) => span.buffer.into(),
            Self::Texels(slice) => slice.image.into(),
        }
    }
}
