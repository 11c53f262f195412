//! The contents of a keyframe, in pieces of a size that is easy to move.

use std::iter::once;
use std::ops::Range;

use rustc_hash::FxHashMap;
use vkreel_codec::ids::{BufferId, ImageId, MemoryId, ObjectId, QueryPoolId, StructureId};
use vkreel_schema::format_info;
use vulkanalia::vk::{self, ExternalMemoryHandleTypeFlags as HandleTypes};

use super::error::MAX_PIECES;
use super::{KeyframeError, Selection};
use crate::binding::bound_ranges;
use crate::byte_ranges::ByteRanges;
use crate::{Buffer, Details, Image, Memory, QueryPool, QueryStatus, SubresourceState};

/// Only one depth slice of an image can be larger.
const PIECE_SIZE: u64 = 4 << 20;

type Result<T> = std::result::Result<T, KeyframeError>;

/// By allocation, the bytes that are stored as a resource's contents or that mean nothing to the host.
type Covered = FxHashMap<MemoryId, ByteRanges>;

/// Some contents that a keyframe stores. None has more than 4 MiB, but for one depth slice of an image, and
/// for a structure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    /// Bytes of host-visible memory that are in no buffer and no tiled image.
    Memory {
        memory: MemoryId,
        offset: u64,
        size: u64,
    },
    /// Bytes of any memory that a resource has left behind, and that only a buffer of vkreel's own can reach.
    Vacated {
        memory: MemoryId,
        offset: u64,
        size: u64,
    },
    Buffer {
        buffer: BufferId,
        offset: u64,
        size: u64,
    },
    Image(ImagePiece),
    /// The 64-bit values of each query, and then its availability.
    Queries {
        pool: QueryPoolId,
        first: u32,
        count: u32,
        values_per_query: u32,
    },
    /// The encoded inputs of an acceleration structure's last build. Only whoever keeps them knows their size.
    Structure(StructureId),
}

/// Packed texels of whole depth slices of one aspect and sample of a subresource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImagePiece {
    pub image: ImageId,
    pub aspect: vk::ImageAspectFlags,
    pub mip: u32,
    pub layer: u32,
    pub sample: u32,
    pub first_slice: u32,
    pub slices: u32,
    pub size: u64,
    pub state: SubresourceState,
    /// The aspects of the subresource that are in this state.
    pub state_aspects: vk::ImageAspectFlags,
    /// The image belongs to a swapchain and is not acquired, so a running program may not touch it.
    pub is_held_by_window: bool,
}

impl Piece {
    /// The allocation, buffer, image or query pool that it is a piece of.
    pub fn object(&self) -> ObjectId {
        match *self {
            Self::Memory { memory, .. } | Self::Vacated { memory, .. } => memory.into(),
            Self::Buffer { buffer, .. } => buffer.into(),
            Self::Queries { pool, .. } => pool.into(),
            Self::Image(piece) => piece.image.into(),
            Self::Structure(structure) => structure.into(),
        }
    }

    /// The bytes that [`Contents`](super::Contents) delivers for it; 0 for a structure.
    pub fn size(&self) -> u64 {
        match *self {
            Self::Memory { size, .. } | Self::Vacated { size, .. } | Self::Buffer { size, .. } => size,
            Self::Queries {
                count,
                values_per_query,
                ..
            } => u64::from(count) * (u64::from(values_per_query) + 1) * 8,
            Self::Image(piece) => piece.size,
            Self::Structure(_) => 0,
        }
    }
}

impl Selection<'_> {
    /// The contents, in the order in which they are restored: where resources share memory, an image wins over a
    /// buffer, and the image whose layout changed last wins over others. The pieces of a smaller selection of the same
    /// state are among those of a larger one, in the same order.
    pub fn pieces(&self) -> Result<Vec<Piece>> {
        let mut pieces = Vec::new();
        add(&mut pieces, self.structure_pieces())?;
        let mut buffers = Vec::new();
        let mut images = Vec::new();
        let covered = self.covered_ranges();
        for object in self.in_order() {
            let id = object.id;
            match &object.details {
                _ if !self.is_filled(id) || !self.state.is_usable(id) => {}
                Details::Memory(memory) => self.add_memory(id.cast(), memory, &covered, &mut pieces)?,
                Details::QueryPool(pool) => add(&mut pieces, query_pieces(id.cast(), pool))?,
                Details::Buffer(described) if described.is_for_preprocessing => {}
                Details::Buffer(described) => {
                    let piece = |(offset, size)| Piece::Buffer {
                        buffer: id.cast(),
                        offset,
                        size,
                    };
                    add(&mut buffers, split(self.resident_ranges(described)).map(piece))?;
                }
                Details::Image(image) => images.push((id.cast(), image)),
                _ => {}
            }
        }
        add(&mut pieces, buffers)?;
        images.sort_by_key(|(_, image)| image.changed_at);
        for (id, image) in images {
            self.add_image(id, image, &mut pieces)?;
        }
        Ok(pieces)
    }

    /// Those that have been built, with the bottom levels first.
    pub(super) fn structure_pieces(&self) -> Vec<Piece> {
        let filled = self.in_order().into_iter().filter(|it| self.is_filled(it.id));
        let mut built = Vec::from_iter(filled.filter_map(|it| Some((self.state.structure(it.id)?.level()?, it.id))));
        built.sort_by_key(|(level, _)| *level == vk::AccelerationStructureTypeKHR::TOP_LEVEL);
        built.into_iter().map(|(_, id)| Piece::Structure(id.cast())).collect()
    }

    /// As allocation, offset and size, the selected bytes that resources have left behind, mapped or not.
    pub fn vacated_bytes(&self) -> Result<Vec<(MemoryId, u64, u64)>> {
        let covered = self.covered_ranges();
        let mut bytes = Vec::new();
        for object in self.in_order().into_iter().filter(|object| object.is_alive) {
            let vacated = self
                .state
                .memory(object.id)
                .into_iter()
                .flat_map(|it| it.vacated.iter());
            let parts = self.uncovered(object.id.cast(), vacated, &covered)?.into_iter();
            add(&mut bytes, parts.map(|(offset, size)| (object.id.cast(), offset, size)))?;
        }
        Ok(bytes)
    }

    fn covered_ranges(&self) -> Covered {
        let mut covered = Covered::default();
        for object in self.state.objects().filter(|object| object.is_alive) {
            let image = self.state.image(object.id);
            if image.is_none_or(|image| image.tiling != vk::ImageTiling::LINEAR) {
                for (memory, range) in bound_ranges(object) {
                    covered.entry(memory).or_default().insert(range);
                }
            }
        }
        covered
    }

    /// The offsets and sizes of those pieces of the ranges that are reached, and not covered.
    fn uncovered(
        &self,
        id: MemoryId,
        bytes: impl Iterator<Item = Range<u64>>,
        covered: &Covered,
    ) -> Result<Vec<(u64, u64)>> {
        let gaps = bytes.flat_map(|range| covered.get(&id).unwrap_or(&ByteRanges::default()).outside(range));
        let mut parts = Vec::new();
        add(&mut parts, split(gaps))?;
        parts.retain(|(offset, size)| self.reaches(id, *offset..offset + size));
        Ok(parts)
    }

    fn add_memory(&self, memory: MemoryId, state: &Memory, covered: &Covered, pieces: &mut Vec<Piece>) -> Result<()> {
        if state.is_used_by_host {
            let parts = self.uncovered(memory, once(state.touched.clone()), covered)?;
            let piece = |(offset, size)| Piece::Memory { memory, offset, size };
            add(pieces, parts.into_iter().map(piece))?;
        }
        // What the GPU wrote may not have come to the host yet, where the program has no mapping.
        let mut seen = ByteRanges::default();
        let mapping = match state.handle_types.contains(HandleTypes::HOST_ALLOCATION_EXT) {
            true => 0..state.size,
            false => state.mapping.clone().unwrap_or_default(),
        };
        seen.insert(mapping.start.max(state.touched.start)..mapping.end.min(state.touched.end));
        let unseen = state.vacated.iter().flat_map(|range| seen.outside(range));
        let piece = |(offset, size)| Piece::Vacated { memory, offset, size };
        add(pieces, self.uncovered(memory, unseen, covered)?.into_iter().map(piece))
    }

    fn resident_ranges(&self, buffer: &Buffer) -> Vec<Range<u64>> {
        let mut ranges = ByteRanges::default();
        buffer.binding.iter().for_each(|_| ranges.insert(0..buffer.size));
        let parts = buffer.sparse_binds.resident().into_iter();
        for part in parts.filter(|part| self.state.is_alive(part.memory)) {
            ranges.insert(part.bytes.start..part.bytes.end.min(buffer.size));
        }
        ranges.iter().collect()
    }

    fn add_image(&self, id: ImageId, image: &Image, pieces: &mut Vec<Piece>) -> Result<()> {
        let Some(format) = format_info(image.format) else {
            return Ok(());
        };
        let is_acquired = |(swapchain, index)| Some(self.state.swapchain(swapchain)?.acquired.contains(&index));
        let is_held_by_window = image.swapchain.and_then(is_acquired) == Some(false);
        let aspects = image.layouts.aspects();
        let subresources = (0..image.mips).flat_map(|mip| (0..image.layers).map(move |layer| (mip, layer)));
        for ((mip, layer), aspect) in subresources.flat_map(|place| aspects.iter().map(move |aspect| (place, *aspect)))
        {
            let state_of = |aspect| image.layouts.get(aspect, mip, layer);
            let Some(state) = state_of(aspect).filter(|state| has_texels(state.layout)) else {
                continue;
            };
            let is_alike = |other: &_| state_of(*other) == Some(state);
            let state_aspects = aspects.iter().copied().filter(is_alike).collect();
            let mut extent = image.mip_extent(mip);
            if let Some(plane) = format.plane(aspect) {
                extent.width /= plane.width_divisor;
                extent.height /= plane.height_divisor;
            }
            let slice = vk::Extent3D { depth: 1, ..extent };
            let slice_size = format.copy_size(aspect, slice, 1, [0, 0]).max(1);
            let step = (PIECE_SIZE / slice_size).max(1) as u32;
            for sample in 0..image.samples {
                let slabs = (0..extent.depth).step_by(step as usize).map(|first_slice| {
                    let slices = step.min(extent.depth - first_slice);
                    Piece::Image(ImagePiece {
                        image: id,
                        aspect,
                        mip,
                        layer,
                        sample,
                        first_slice,
                        slices,
                        size: slice_size * u64::from(slices),
                        state,
                        state_aspects,
                        is_held_by_window,
                    })
                });
                add(pieces, slabs)?;
            }
        }
        Ok(())
    }
}

pub(super) fn has_texels(layout: vk::ImageLayout) -> bool {
    !matches!(layout, vk::ImageLayout::UNDEFINED | vk::ImageLayout::PREINITIALIZED)
}

/// The queries that are available.
fn query_pieces(id: QueryPoolId, pool: &QueryPool) -> Vec<Piece> {
    const QUERIES_PER_PIECE: u32 = 1 << 14;
    let Some(values_per_query) = pool.values_per_query else {
        return Vec::new();
    };
    let available = pool.runs().filter(|(_, status)| *status != QueryStatus::Reset);
    let pieces = available.flat_map(|(Range { start, end }, _)| {
        (start..end)
            .step_by(QUERIES_PER_PIECE as usize)
            .map(move |first| Piece::Queries {
                pool: id,
                first,
                count: QUERIES_PER_PIECE.min(end - first),
                values_per_query,
            })
    });
    pieces.collect()
}

fn add<T>(pieces: &mut Vec<T>, more: impl IntoIterator<Item = T>) -> Result<()> {
    let mut more = more.into_iter();
    pieces.extend(more.by_ref().take(MAX_PIECES - pieces.len()));
    more.next().map_or(Ok(()), |_| Err(KeyframeError::TooLarge))
}

/// Offsets and sizes.
fn split(ranges: impl IntoIterator<Item = Range<u64>>) -> impl Iterator<Item = (u64, u64)> {
    ranges.into_iter().flat_map(|Range { start, end }| {
        (start..end)
            .step_by(PIECE_SIZE as usize)
            .map(move |offset| (offset, PIECE_SIZE.min(end - offset)))
    })
}
