//! Tells the layer what to read for a keyframe, by the driver's handles.

use vkreel_codec::ids::{IdOf, ObjectId};
use vkreel_commands::{Barrier, BarrierPart};
use vkreel_journal::{OpenHandover, WantedPart, WantedPiece, WantedTexels};
use vkreel_state::Tracker;
use vkreel_state::keyframe::Piece;

/// Gives the driver's handle for an id.
pub(crate) type HandleOf<'a> = dyn Fn(ObjectId) -> Option<u64> + 'a;

pub(super) fn describe(state: &Tracker, index: u32, piece: &Piece, handle_of: &HandleOf) -> Option<WantedPiece> {
    let part = match *piece {
        Piece::Memory { offset, size, .. } => WantedPart::Memory { offset, size },
        Piece::Vacated { memory, offset, size } => {
            let memory = state.memory(memory)?;
            WantedPart::Vacated {
                offset,
                size,
                allocation_size: memory.size,
                type_index: memory.type_index,
                handle_types: memory.handle_types.bits(),
            }
        }
        Piece::Buffer { offset, size, .. } => WantedPart::Buffer { offset, size },
        Piece::Structure(_) => WantedPart::Structure,
        Piece::Queries {
            first,
            count,
            values_per_query,
            ..
        } => WantedPart::Queries {
            first,
            count,
            values_per_query,
        },
        Piece::Image(piece) => {
            let image = state.image(piece.image)?;
            WantedPart::Image(WantedTexels {
                image_type: image.image_type.as_raw(),
                mips: image.mips,
                aspect: piece.aspect.bits(),
                mip: piece.mip,
                layer: piece.layer,
                sample: piece.sample,
                first_slice: piece.first_slice,
                slices: piece.slices,
                state_aspects: piece.state_aspects.bits(),
                layout: piece.state.layout.as_raw(),
                queue_family: piece.state.queue_family,
            })
        }
    };
    of_object(state, piece.object(), index, part, handle_of)
}

/// The transfers of ownership that the layer has to see through before it reads.
pub(super) fn handovers(state: &Tracker, handle_of: &HandleOf) -> Vec<WantedPiece> {
    let wanted = |release: &Barrier| {
        let families = [release.source_family, release.destination_family];
        let handover = match release.part {
            BarrierPart::Buffer { offset, size } => OpenHandover::Buffer { offset, size, families },
            BarrierPart::Image {
                range,
                old_layout,
                new_layout,
            } => OpenHandover::Image {
                aspects: range.aspect_mask.bits(),
                mips: [range.base_mip_level, range.level_count],
                layers: [range.base_array_layer, range.layer_count],
                layouts: [old_layout.as_raw(), new_layout.as_raw()],
                families,
            },
        };
        of_object(
            state,
            release.resource,
            u32::MAX,
            WantedPart::Handover(handover),
            handle_of,
        )
    };
    state.open_handovers().filter_map(wanted).collect()
}

fn of_object(state: &Tracker, id: ObjectId, index: u32, part: WantedPart, handle_of: &HandleOf) -> Option<WantedPiece> {
    Some(WantedPiece {
        index,
        device: handle_of(state.object(id)?.device.into())?,
        handle: handle_of(id)?,
        part,
    })
}

/// Whether an image is the swapchain's image with this handle, or is bound to the memory of that.
pub(super) fn is_shown_by(
    state: &Tracker,
    image: impl IdOf<vulkanalia::vk::Image>,
    handle: u64,
    handle_of: &HandleOf,
) -> bool {
    let own = || {
        let (swapchain, index) = state.image(image)?.swapchain?;
        handle_of((*state.swapchain(swapchain)?.images.get(index as usize)?).into())
    };
    own() == Some(handle)
}
