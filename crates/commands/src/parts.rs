//! The pieces of resources that commands reach.

use std::ops::Range;

use vkreel_codec::ids::{BufferId, ImageId, ObjectId, QueryPoolId, StructureId, SyncEventId};
use vkreel_schema::format_info;
use vulkanalia::vk;

use crate::resources::ImageInfo;

/// What an access reaches.
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Bytes(Bytes),
    /// Bytes from a device address on. An [`AddressMap`](crate::AddressMap) has their buffer.
    Address(u64, Rows),
    Texels(Texels),
    Structure(StructureId),
    Queries(QueryPoolId, Range<u32>),
    /// A `VkEvent`.
    Event(SyncEventId),
    /// The call and its objects do not tell.
    Unknown,
}

impl Part {
    /// The buffer, the image, the acceleration structure or the event.
    pub fn resource(&self) -> Option<ObjectId> {
        match self {
            Self::Bytes(bytes) => Some(bytes.buffer.untyped()),
            Self::Texels(texels) => Some(texels.image.untyped()),
            Self::Structure(structure) => Some(structure.untyped()),
            Self::Event(event) => Some(event.untyped()),
            Self::Address(..) | Self::Queries(..) | Self::Unknown => None,
        }
    }
}

/// Bytes of a buffer. They reach past its end only where its size is not known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bytes {
    pub buffer: BufferId,
    pub offset: u64,
    pub rows: Rows,
}

impl Bytes {
    /// From the first byte to the last.
    pub fn span(&self) -> Range<u64> {
        self.offset..self.offset.saturating_add(self.rows.size())
    }
}

/// The shape of some bytes: slices, each of evenly spaced rows. A row may be texels, a query's result or a draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rows {
    pub row_size: u64,
    pub row_count: u32,
    pub row_pitch: u64,
    pub slice_count: u32,
    pub slice_pitch: u64,
}

impl Rows {
    /// Bytes that lie together.
    pub fn one(size: u64) -> Self {
        Self::strided(size, 1, 0)
    }

    /// One slice.
    pub fn strided(row_size: u64, row_count: u32, row_pitch: u64) -> Self {
        Self {
            row_size,
            row_count,
            row_pitch,
            slice_count: 1,
            slice_pitch: 0,
        }
    }

    /// How a region of an image lies in a buffer or in host memory. `pitch` is the row length and the image height.
    pub(crate) fn of_region(
        image: &ImageInfo,
        at: &vk::ImageSubresourceLayers,
        extent: vk::Extent3D,
        pitch: [u32; 2],
    ) -> Option<Self> {
        let format = format_info(image.format)?;
        let blocks = |texels: u32, axis: usize| texels.div_ceil(format.block_extent[axis]);
        let bytes = |texels: u32| u64::from(blocks(texels, 0)) * u64::from(format.aspect_block_size(at.aspect_mask));
        let row_pitch = bytes(extent.width.max(pitch[0]));
        Some(Self {
            row_size: bytes(extent.width),
            row_count: blocks(extent.height, 1),
            row_pitch,
            slice_count: blocks(extent.depth, 2).saturating_mul(image.layer_count(at)),
            slice_pitch: row_pitch.saturating_mul(blocks(extent.height.max(pitch[1]), 1).into()),
        })
    }

    /// The bytes from the first of a slice to its last.
    pub fn slice_size(&self) -> u64 {
        spanned(self.row_size, self.row_count, self.row_pitch)
    }

    /// The bytes from the first to the last.
    pub fn size(&self) -> u64 {
        spanned(self.slice_size(), self.slice_count, self.slice_pitch)
    }

    /// Whether no bytes lie between the rows.
    pub fn is_dense(&self) -> bool {
        (self.row_count <= 1 || self.row_pitch <= self.row_size)
            && (self.slice_count <= 1 || self.slice_pitch <= self.slice_size())
    }

    /// The bytes, counted from the first, in one range if they are dense and otherwise in one for each row.
    pub fn ranges(&self) -> impl Iterator<Item = Range<u64>> + use<> {
        let rows = if self.is_dense() { Self::one(self.size()) } else { *self };
        let starts = |count: u32, pitch: u64| (0..count).map(move |index| pitch.saturating_mul(index.into()));
        starts(rows.slice_count, rows.slice_pitch)
            .flat_map(move |slice| starts(rows.row_count, rows.row_pitch).map(move |row| slice.saturating_add(row)))
            .map(move |start| start..start.saturating_add(rows.row_size))
    }
}

fn spanned(size: u64, count: u32, pitch: u64) -> u64 {
    let last = count.checked_sub(1).filter(|_| size > 0);
    last.map_or(0, |last| pitch.saturating_mul(last.into()).saturating_add(size))
}

/// One texel of an image, in any aspect.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Texel {
    pub mip: u32,
    /// The array layer, or the depth slice of a 3D image.
    pub layer: u32,
    pub pixel: [u32; 2],
}

/// A box of texels, in some mips of an image.
#[derive(Clone, Debug, PartialEq)]
pub struct Texels {
    pub image: ImageId,
    pub aspects: vk::ImageAspectFlags,
    pub mips: Range<u32>,
    /// Two opposite corners, as x, y and the array layer or depth slice. A blit that mirrors has the greater first.
    pub corners: [[i64; 3]; 2],
}

impl Texels {
    /// Whole subresources. In a 3D image, they have every depth slice.
    pub fn of_range(image: ImageId, info: Option<&ImageInfo>, range: &vk::ImageSubresourceRange) -> Self {
        let end =
            |first: u32, count: u32, limit: Option<u32>| first.saturating_add(count).min(limit.unwrap_or(u32::MAX));
        let extent = info.map(|info| info.mip_extent(range.base_mip_level));
        let [width, height] = extent.map_or([u32::MAX; 2], |extent| [extent.width, extent.height]);
        let [first_layer, layer_end] = match extent.filter(|_| info.is_some_and(ImageInfo::is_volume)) {
            Some(extent) => [0, extent.depth],
            None => [
                range.base_array_layer,
                end(range.base_array_layer, range.layer_count, info.map(|info| info.layers)),
            ],
        };
        Self {
            image,
            aspects: range.aspect_mask,
            mips: range.base_mip_level..end(range.base_mip_level, range.level_count, info.map(|info| info.mips)),
            corners: [[0, 0, first_layer], [width, height, layer_end.max(first_layer)]]
                .map(|corner| corner.map(i64::from)),
        }
    }

    /// The region of a copy or a blit.
    pub(crate) fn between(
        image: ImageId,
        info: Option<&ImageInfo>,
        at: &vk::ImageSubresourceLayers,
        offsets: [vk::Offset3D; 2],
    ) -> Self {
        let mut corners = offsets.map(|offset| [offset.x, offset.y, offset.z].map(i64::from));
        if !info.is_some_and(ImageInfo::is_volume) {
            let count = info.map_or(at.layer_count, |info| info.layer_count(at));
            corners[0][2] = at.base_array_layer.into();
            corners[1][2] = corners[0][2] + i64::from(count);
        }
        Self {
            image,
            aspects: at.aspect_mask,
            mips: at.mip_level..at.mip_level.saturating_add(1),
            corners,
        }
    }

    /// The columns for axis 0, the rows for 1, and the layers or depth slices for 2.
    pub fn along(&self, axis: usize) -> Range<u32> {
        let [one, other] = self.corners.map(|corner| corner[axis].clamp(0, u32::MAX.into()) as u32);
        one.min(other)..one.max(other)
    }

    /// The array layers, or the depth slices of a 3D image.
    pub fn layers(&self) -> Range<u32> {
        self.along(2)
    }

    /// Whether it has this texel in this aspect. The colour aspect of a format with planes has them all.
    pub fn contains(&self, aspect: vk::ImageAspectFlags, texel: Texel) -> bool {
        let place = [texel.pixel[0], texel.pixel[1], texel.layer];
        let is_plane = !aspect.intersects(vk::ImageAspectFlags::DEPTH | vk::ImageAspectFlags::STENCIL);
        (self.aspects.contains(aspect) || (is_plane && self.aspects == vk::ImageAspectFlags::COLOR))
            && self.mips.contains(&texel.mip)
            && (0..3).all(|axis| self.along(axis).contains(&place[axis]))
    }

    /// Whether they share a subresource or a depth slice, if they are of one image.
    pub fn shares_subresource(&self, other: &Self) -> bool {
        let meet = |one: Range<u32>, other: Range<u32>| one.start < other.end && other.start < one.end;
        let has_planes = [self, other].iter().any(|it| it.aspects == vk::ImageAspectFlags::COLOR);
        (has_planes || self.aspects.intersects(other.aspects))
            && meet(self.mips.clone(), other.mips.clone())
            && meet(self.layers(), other.layers())
    }

    /// The texel of `source` under the centre of one of this box's, when the one box is laid over the other.
    pub fn texel_in(&self, source: &Self, texel: Texel) -> Texel {
        let along = |axis: usize, place: u32| {
            let [start, end] = self.corners.map(|corner| corner[axis] as f64);
            let [source_start, source_end] = source.corners.map(|corner| corner[axis] as f64);
            (source_start + (f64::from(place) + 0.5 - start) / (end - start) * (source_end - source_start)) as u32
        };
        Texel {
            mip: source.mips.start,
            layer: along(2, texel.layer),
            pixel: [0, 1].map(|axis| along(axis, texel.pixel[axis])),
        }
    }
}
