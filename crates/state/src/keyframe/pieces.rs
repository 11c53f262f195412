//! The contents of a keyframe, in pieces of a size that is easy to move.

use std::ops::Range;

use rustc_hash::FxHashMap;
use vkreel_schema::format_info;
use vulkanalia::vk;

use super::Selection;
use super::selection::{bound_ranges, merge};
use crate::{Buffer, Details, Image, SparseBind, SubresourceState};

/// Only one depth slice of an image can be larger.
const PIECE_SIZE: u64 = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    /// Bytes of host-visible memory that are in no buffer and no tiled image.
    Memory {
        memory: u64,
        offset: u64,
        size: u64,
    },
    Buffer {
        buffer: u64,
        offset: u64,
        size: u64,
    },
    Image(ImagePiece),
}

/// Packed texels of whole depth slices of one aspect and sample of a subresource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImagePiece {
    pub image: u64,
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
    /// The allocation, buffer or image that it is a piece of.
    pub fn object(&self) -> u64 {
        match *self {
            Self::Memory { memory: id, .. } | Self::Buffer { buffer: id, .. } => id,
            Self::Image(piece) => piece.image,
        }
    }

    pub fn size(&self) -> u64 {
        match *self {
            Self::Memory { size, .. } | Self::Buffer { size, .. } => size,
            Self::Image(piece) => piece.size,
        }
    }
}

impl Selection<'_> {
    /// The contents, in the order in which they are restored: where resources share memory, an image wins over a
    /// buffer, and the image whose layout changed last wins over others. The pieces of a smaller selection of the same
    /// state are among those of a larger one, in the same order.
    pub fn pieces(&self) -> Vec<Piece> {
        let (mut pieces, mut buffers, mut images) = (Vec::new(), Vec::new(), Vec::new());
        let covered = self.covered_ranges();
        for object in self.in_order() {
            let id = object.id;
            match &object.details {
                _ if !self.is_filled(id) || !self.state.is_usable(id) => {}
                Details::Memory(memory) if memory.is_used_by_host => {
                    let gaps = gaps(memory.touched.clone(), covered.get(&id).map_or(&[], Vec::as_slice));
                    let parts = split(gaps).filter(|(offset, size)| self.reaches(id, *offset..offset + size));
                    pieces.extend(parts.map(|(offset, size)| Piece::Memory { memory: id, offset, size }));
                }
                Details::Buffer(buffer) => {
                    let parts = split(self.resident_ranges(buffer));
                    buffers.extend(parts.map(|(offset, size)| Piece::Buffer { buffer: id, offset, size }));
                }
                Details::Image(image) => images.push((id, image)),
                _ => {}
            }
        }
        pieces.append(&mut buffers);
        images.sort_by_key(|(_, image)| image.changed_at);
        images.into_iter().for_each(|(id, image)| self.add_image(id, image, &mut pieces));
        pieces
    }

    /// By allocation, the bytes that are stored as a resource's contents or that mean nothing to the host.
    fn covered_ranges(&self) -> FxHashMap<u64, Vec<Range<u64>>> {
        let mut covered = FxHashMap::<u64, Vec<_>>::default();
        for object in self.state.objects().filter(|object| object.is_alive) {
            if self.state.image(object.id).is_none_or(|image| image.tiling != vk::ImageTiling::LINEAR) {
                bound_ranges(object)
                    .into_iter()
                    .for_each(|(memory, range)| covered.entry(memory).or_default().push(range));
            }
        }
        covered.values_mut().for_each(merge);
        covered
    }

    fn resident_ranges(&self, buffer: &Buffer) -> Vec<Range<u64>> {
        let mut ranges = Vec::from_iter(buffer.binding.map(|_| 0..buffer.size));
        for bind in buffer.sparse_binds.in_order().into_iter().filter(|bind| self.state.is_alive(bind.memory())) {
            if let SparseBind::Bytes(bind) = bind {
                ranges.push(bind.resource_offset..bind.resource_offset.saturating_add(bind.size).min(buffer.size));
            }
        }
        merge(&mut ranges);
        ranges
    }

    fn add_image(&self, id: u64, image: &Image, pieces: &mut Vec<Piece>) {
        let Some(format) = format_info(image.format) else { return };
        let window = image.swapchain.and_then(|(swapchain, index)| Some((self.state.swapchain(swapchain)?, index)));
        let is_held_by_window = window.is_some_and(|(swapchain, index)| !swapchain.acquired.contains(&index));
        let aspects = image.layouts.aspects();
        let subresources = (0..image.mips).flat_map(|mip| (0..image.layers).map(move |layer| (mip, layer)));
        for ((mip, layer), aspect) in subresources.flat_map(|place| aspects.iter().map(move |aspect| (place, *aspect)))
        {
            let state_of = |aspect| image.layouts.get(aspect, mip, layer);
            let Some(state) = state_of(aspect).filter(|state| has_texels(state.layout)) else { continue };
            let state_aspects = aspects.iter().copied().filter(|other| state_of(*other) == Some(state)).collect();
            let mut extent = image.mip_extent(mip);
            if let Some(plane) = format.plane(aspect) {
                (extent.width, extent.height) =
                    (extent.width / plane.width_divisor, extent.height / plane.height_divisor);
            }
            let slice_size = format.copy_size(aspect, vk::Extent3D { depth: 1, ..extent }, 1, [0, 0]).max(1);
            let step = (PIECE_SIZE / slice_size).max(1) as u32;
            for sample in 0..image.samples {
                pieces.extend((0..extent.depth).step_by(step as usize).map(|first_slice| {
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
                }));
            }
        }
    }
}

pub(super) fn has_texels(layout: vk::ImageLayout) -> bool {
    !matches!(layout, vk::ImageLayout::UNDEFINED | vk::ImageLayout::PREINITIALIZED)
}

/// The parts of `whole` outside the sorted ranges.
fn gaps(whole: Range<u64>, covered: &[Range<u64>]) -> Vec<Range<u64>> {
    let starts = std::iter::once(0).chain(covered.iter().map(|range| range.end));
    let ends = covered.iter().map(|range| range.start).chain([u64::MAX]);
    starts.zip(ends).map(|(start, end)| start.max(whole.start)..end.min(whole.end)).collect()
}

/// Offsets and sizes.
fn split(ranges: Vec<Range<u64>>) -> impl Iterator<Item = (u64, u64)> {
    ranges.into_iter().flat_map(|Range { start, end }| {
        (start..end).step_by(PIECE_SIZE as usize).map(move |offset| (offset, PIECE_SIZE.min(end - offset)))
    })
}
