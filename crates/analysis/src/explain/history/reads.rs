//! The texels that one invocation of a shader reads.

use vkreel_codec::Arena;
use vkreel_codec::ids::{EventId, ImageId, ImageViewId};
use vkreel_commands::ImageView;
use vkreel_schema::args;
use vkreel_shader::{DescriptorSlot, Detail, ImageRead, Stage};
use vulkanalia::vk::{self, ImageViewType as ViewType, SamplerAddressMode as AddressMode};

use super::kinds::ModificationKind as Kind;
use super::touches::{PixelEvent, PixelLocation};
use crate::contents::Slice;
use crate::explain::debug::{LoggedInvocation, log_invocation};
use crate::model::{Action, BindPoint, BoundDescriptor, EventState};
use crate::{Inspector, Result};

const READ_LOG_BYTES: u64 = 1 << 18;

/// One look-up in an image. Of the texels that a sampler blends, it is the one with the most weight.
#[derive(Clone, Debug)]
pub struct TexelRead {
    pub view: ImageViewId,
    pub image: ImageId,
    /// Of the image, as is the layer.
    pub mip: u32,
    pub layer: u32,
    pub sample: Option<u32>,
    pub pixel: [u32; 2],
    /// What a read without a sampler gave.
    pub value: Vec<f64>,
}

impl Inspector {
    /// Those of one invocation of a dispatch.
    pub fn texels_read_by_invocation(&self, event_id: EventId, global_id: [u32; 3]) -> Result<Vec<TexelRead>> {
        let subject = LoggedInvocation::invocation(global_id);
        texels_read(
            self,
            &self.at_sub_draw(self.model()?.action(event_id)?, 0)?,
            &subject,
            &mut Vec::new(),
        )
    }

    /// Those of the last fragment that passes at a pixel, of the draw that the slice is after.
    pub fn texels_read_at_pixel(&self, slice: Slice, pixel: [u32; 2]) -> Result<Vec<TexelRead>> {
        let is_own = |it: &PixelEvent| it.kind == Kind::Draw && it.event.position == slice.event.position;
        let outcomes = PixelLocation::new(self.model()?, slice, pixel)?.history_among(self, is_own, &mut Vec::new())?;
        let passed = outcomes.iter().rev().find_map(|it| {
            it.site
                .as_ref()
                .zip(it.fragments.iter().rfind(|it| it.failure.is_none()))
        });
        let Some((site, fragment)) = passed else {
            return Ok(Vec::new());
        };
        let subject = LoggedInvocation::Fragment(site, fragment);
        texels_read(
            self,
            &self.model()?.action(slice.event.id)?.at(&site.event),
            &subject,
            &mut Vec::new(),
        )
    }
}

/// Leaves out those that lie outside their images.
pub(super) fn texels_read(
    frame: &Inspector,
    action: &Action,
    subject: &LoggedInvocation,
    notes: &mut Vec<String>,
) -> Result<Vec<TexelRead>> {
    let detail = Detail::Reads {
        byte_limit: READ_LOG_BYTES,
    };
    let reads = log_invocation(frame, action, subject, detail, notes)?.invocation.reads;
    let state = frame.model()?.state(&action.event)?;
    Ok(reads
        .into_iter()
        .filter_map(|read| locate(&state, subject, read))
        .collect())
}

fn bound_at(state: &EventState, stage: Stage, slot: DescriptorSlot) -> Option<BoundDescriptor> {
    state.descriptor(BindPoint::of(stage), [slot.set, slot.binding, slot.element])
}

fn sampler_at(state: &EventState, stage: Stage, slot: DescriptorSlot) -> Option<vk::SamplerCreateInfo> {
    let object = state.model().objects().get(bound_at(state, stage, slot)?.sampler_id?)?;
    let arena = Arena::new();
    let call = object.creation_call().decode(&arena).ok()?;
    let info = *call.try_args::<args::CreateSampler>()?.get(|it| &it.create_info)?;
    Some(vk::SamplerCreateInfo {
        next: std::ptr::null(),
        ..info
    })
}

fn locate(state: &EventState, subject: &LoggedInvocation, read: ImageRead) -> Option<TexelRead> {
    let stage = subject.stage();
    let objects = state.model().objects();
    let view_id = bound_at(state, stage, read.image)?.view_id?;
    let view = objects.image_view(view_id)?;
    let image = objects.image(view.image)?;
    let size_of = |level: u32| {
        let extent = image.mip_extent(view.range.base_mip_level + level);
        [extent.width, extent.height, extent.depth].map(f64::from)
    };
    let described = state
        .descriptor_set(BindPoint::of(stage), read.image.set)
        .and_then(|it| it.described(read.image.binding));
    let is_input = described.is_some_and(|it| it.descriptor_type == vk::DescriptorType::INPUT_ATTACHMENT);
    let (level, texel, layer) = match (subject, read.sampler) {
        (LoggedInvocation::Fragment(site, _), _) if is_input => {
            (0, [site.pixel[0].into(), site.pixel[1].into(), 0.0], site.layer.into())
        }
        (_, Some(slot)) => sampled(&read, view, &sampler_at(state, stage, slot)?, size_of)?,
        (_, None) => {
            let (position, layer) = split_layer(&read.coordinate, view.view_type)?;
            let offset = |axis: usize| read.offset.get(axis).copied().unwrap_or(0.0);
            (
                read.named_lod.unwrap_or(0.0) as u32,
                std::array::from_fn(|axis| position[axis] + offset(axis)),
                layer,
            )
        }
    };
    let is_inside = level < view.range.level_count
        && (0..3).all(|axis| (0.0..size_of(level)[axis]).contains(&texel[axis]))
        && (0.0..f64::from(view.range.layer_count)).contains(&layer);
    is_inside.then(|| TexelRead {
        view: view_id.cast(),
        image: view.image,
        mip: view.range.base_mip_level + level,
        layer: view.range.base_array_layer + layer as u32 + texel[2] as u32,
        sample: read.sample,
        pixel: [texel[0] as u32, texel[1] as u32],
        value: read.texel,
    })
}

/// A coordinate along three axes, and the layer that follows those in use. Without a sampler, a cube's faces are layers.
fn split_layer(coordinate: &[f64], view_type: ViewType) -> Option<([f64; 3], f64)> {
    let (axes, has_layer) = match view_type {
        ViewType::_1D => (1, false),
        ViewType::_1D_ARRAY => (1, true),
        ViewType::_2D => (2, false),
        ViewType::_3D => (3, false),
        _ => (2, true),
    };
    let own = coordinate.get(..axes)?;
    let layer = if has_layer { *coordinate.get(axes)? } else { 0.0 };
    Some((std::array::from_fn(|axis| own.get(axis).copied().unwrap_or(0.0)), layer))
}

/// The face that a direction points at, and the place on it, by Vulkan's "Cube Map Face Selection".
fn cube_face([x, y, z]: [f64; 3]) -> (u32, [f64; 3]) {
    let (face, major, s, t) = match () {
        () if z.abs() >= x.abs().max(y.abs()) => (4, z, x * z.signum(), -y),
        () if y.abs() >= x.abs() => (2, y, x, z * y.signum()),
        () => (0, x, -z * x.signum(), -y),
    };
    (
        face + u32::from(major < 0.0),
        [0.5 * s / major.abs() + 0.5, 0.5 * t / major.abs() + 0.5, 0.0],
    )
}

/// The mip level within the view, the texel and the layer.
fn sampled(
    read: &ImageRead,
    view: &ImageView,
    sampler: &vk::SamplerCreateInfo,
    size_of: impl Fn(u32) -> [f64; 3],
) -> Option<(u32, [f64; 3], f64)> {
    let is_cube = matches!(view.view_type, ViewType::CUBE | ViewType::CUBE_ARRAY);
    let layer_count = f64::from(view.range.layer_count);
    let mut gradient_scale = 1.0;
    let (position, layer) = if is_cube {
        let direction = *read.coordinate.first_chunk::<3>()?;
        gradient_scale = 0.5 / direction.into_iter().map(f64::abs).fold(0.0, f64::max);
        let (face, position) = cube_face(direction);
        let cube = read
            .coordinate
            .get(3)
            .filter(|_| view.view_type == ViewType::CUBE_ARRAY);
        let cube = cube.map_or(0.0, |cube| cube.round_ties_even().min(layer_count / 6.0 - 1.0).max(0.0));
        (position, 6.0 * cube + f64::from(face))
    } else {
        let (position, layer) = split_layer(&read.coordinate, view.view_type)?;
        (position, layer.round_ties_even().min(layer_count - 1.0).max(0.0))
    };

    let texels_along = |axis: usize| gradient_scale * size_of(0)[if is_cube { 0 } else { axis }];
    let length = |gradient: &Vec<f64>| {
        (0..)
            .zip(gradient)
            .take(3)
            .map(|(axis, it)| (it * texels_along(axis)).powi(2))
            .sum::<f64>()
            .sqrt()
    };
    let of_gradients =
        (!read.gradients[0].is_empty()).then(|| read.gradients.iter().map(length).fold(0.0, f64::max).log2());
    let biased = read
        .named_lod
        .or(of_gradients)
        .map(|lod| lod + f64::from(sampler.mip_lod_bias));
    // A gather has none.
    let lod = read
        .computed_lod
        .or(biased)
        .map_or(0.0, |lod| lod.min(sampler.max_lod.into()).max(sampler.min_lod.into()));
    let level = ((lod - 0.5).ceil() as u32).min(view.range.level_count.saturating_sub(1));

    let modes = [sampler.address_mode_u, sampler.address_mode_v, sampler.address_mode_w];
    let texel = std::array::from_fn(|axis| {
        let size = size_of(level)[axis];
        let scale = if sampler.unnormalized_coordinates == vk::FALSE {
            size
        } else {
            1.0
        };
        let at = (position[axis] * scale).floor() + read.offset.get(axis).copied().unwrap_or(0.0);
        let mirrored = |at: f64| if at < 0.0 { -1.0 - at } else { at };
        match if is_cube {
            AddressMode::CLAMP_TO_EDGE
        } else {
            modes[axis]
        } {
            AddressMode::REPEAT => at.rem_euclid(size),
            AddressMode::MIRRORED_REPEAT => size - 1.0 - mirrored(at.rem_euclid(2.0 * size) - size),
            AddressMode::MIRROR_CLAMP_TO_EDGE => mirrored(at).min(size - 1.0),
            AddressMode::CLAMP_TO_BORDER => at,
            _ => at.min(size - 1.0).max(0.0),
        }
    });
    Some((level, texel, layer))
}

#[cfg(test)]
mod tests {
    use super::cube_face;

    /// From the table of Vulkan's "Cube Map Face Selection".
    #[test]
    fn a_direction_picks_its_face_and_its_place() {
        let expected = [
            ([2.0, 1.0, -0.5], 0, [0.625, 0.25]),
            ([-2.0, 1.0, -0.5], 1, [0.375, 0.25]),
            ([1.0, 2.0, -0.5], 2, [0.75, 0.375]),
            ([1.0, -2.0, -0.5], 3, [0.75, 0.625]),
            ([1.0, -0.5, 2.0], 4, [0.75, 0.625]),
            ([1.0, -0.5, -2.0], 5, [0.25, 0.625]),
        ];
        for (direction, face, [s, t]) in expected {
            assert_eq!(cube_face(direction), (face, [s, t, 0.0]));
        }
    }
}
