//! Keeps only the textures of a bindless array that the pixel depends on.
//!
//! A draw of a GPU-driven frame reads the textures of all its objects. Cut to the pixel, it shows those that matter.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_analysis::model::{Event, FrameModel, Rectangle};
use vkreel_codec::ids::ObjectId;
use vkreel_schema::{Numeric, format_info};
use vkreel_state::{Descriptor, DescriptorValue, Details, Tracker};
use vulkanalia::vk;

/// A pixel, and the size of its image.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub pixel: [u32; 2],
    pub size: [u32; 2],
}

impl Place {
    /// The same place in a draw's targets: the pixel alone, and with its neighbours.
    pub fn scissors(self, model: &FrameModel, draw: &Event) -> Option<[Rectangle; 2]> {
        let subpass = model.subpass_at(draw)?;
        let size = subpass.targets().next()?.size;
        let scaled = |axis: usize| {
            let centre = 2 * u64::from(self.pixel[axis]) + 1;
            (centre * u64::from(size[axis]) / (2 * u64::from(self.size[axis]))) as u32
        };
        let pixel = [0, 1].map(scaled);
        Some([Rectangle::of_pixel(pixel), subpass.render_area.around(pixel)])
    }
}

/// Whether other texels in an image's place cannot lead a shader astray, as indices and addresses could.
pub(super) fn holds_colors(format: vk::Format) -> bool {
    let components = format_info(format).map_or(&[][..], |it| it.components);
    !components.is_empty()
        && components
            .iter()
            .all(|it| !matches!(it.numeric, Numeric::Uint | Numeric::Sint))
}

/// Gives each element that holds a texture which is not `used` the descriptor of a similar one in its binding, so that
/// the keyframe need not make the first. A binding that uses none keeps one of each kind. The `rendered` images are
/// left alone, as one could be read while it is written.
pub(super) fn replace_unused(state: &mut Tracker, used: &FxHashSet<ObjectId>, rendered: &FxHashSet<ObjectId>) {
    let mut replacements = Vec::new();
    for object in state.objects() {
        let Details::DescriptorSet(set) = &object.details else {
            continue;
        };
        let textures = set.iter().filter_map(|(binding, element, descriptor)| {
            let (image, kind) = plain_texture(state, descriptor).filter(|(image, _)| !rendered.contains(image))?;
            Some((binding, element, *descriptor, kind, used.contains(&image)))
        });
        let mut textures = Vec::from_iter(textures);
        textures.sort_by_key(|(.., is_used)| !is_used);
        let mut stand_ins = FxHashMap::default();
        for (binding, element, descriptor, kind, is_used) in textures {
            let stand_in = *stand_ins.entry((binding, kind)).or_insert(descriptor);
            replacements.extend((!is_used).then_some((object.id.cast(), [binding, element], stand_in)));
        }
    }
    for (set, place, descriptor) in replacements {
        state.put_descriptor(set, place, descriptor);
    }
}

/// The image of a descriptor, with all that a stand-in must share. `None` unless it is one to sample through.
fn plain_texture(state: &Tracker, descriptor: &Descriptor) -> Option<(ObjectId, impl Eq + Hash + use<>)> {
    use vk::DescriptorType as Type;
    let DescriptorValue::Image { view, layout, .. } = descriptor.value else {
        return None;
    };
    let view = state.image_view(view)?;
    let is_sampled = matches!(
        descriptor.descriptor_type,
        Type::SAMPLED_IMAGE | Type::COMBINED_IMAGE_SAMPLER
    );
    let image = state.image(view.image).filter(|_| is_sampled)?;
    let format = format_info(view.format).filter(|it| it.planes.is_empty() && state.is_usable(view.image))?;
    let is_normalised = format
        .components
        .iter()
        .all(|it| matches!(it.numeric, Numeric::Unorm | Numeric::Srgb));
    let can_be_any = is_normalised && view.range.aspect_mask == vk::ImageAspectFlags::COLOR;
    let format = (!can_be_any).then_some(view.format);
    Some((
        view.image.into(),
        (
            descriptor.descriptor_type,
            layout,
            view.view_type,
            image.samples,
            format,
        ),
    ))
}
