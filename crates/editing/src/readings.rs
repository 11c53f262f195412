//! Copies single texels and words out while a run goes on, so that one run gives the values at many events.

use vkreel_codec::ids::{DeviceId, ImageId};
use vkreel_device::contents::ImageInfo;
use vkreel_device::{barrier_aspects, full_barrier, transition};
use vkreel_frame::Objects;
use vkreel_schema::format_info;
use vulkanalia::prelude::v1_0::*;

use crate::Recorder;

/// A multiple of 4 and of the size of every texel that can be drawn to.
pub(crate) const READING_BYTES: u64 = 96;

/// One texel of an attachment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TexelPlace {
    pub image: ImageId,
    pub aspect: vk::ImageAspectFlags,
    pub mip: u32,
    /// A depth slice, in a 3D image.
    pub layer: u32,
    pub pixel: [u32; 2],
}

/// Where a run has put a value.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    pub(crate) device: DeviceId,
    pub(crate) offset: u64,
    pub(crate) format: vk::Format,
    pub(crate) aspect: vk::ImageAspectFlags,
}

impl TexelPlace {
    /// `None` unless it is attached, with one layout for all its aspects.
    pub(crate) fn layout_between_passes(&self, out: &Recorder, objects: &Objects) -> Option<vk::ImageLayout> {
        let pass = out.open_pass()?;
        let holds_it = |view| {
            objects
                .image_view(view)
                .is_some_and(|view| view.image == self.image && view.range.base_mip_level == self.mip)
        };
        let attached = pass.colors.iter().chain([&pass.depth, &pass.stencil]).flatten();
        let mut layouts = attached.filter(|it| holds_it(it.view)).map(|it| it.layout);
        let layout = layouts.next()?;
        let has_both_aspects = objects.image(self.image)?.layouts.aspects().len() > 1;
        let is_whole =
            !has_both_aspects || (pass.depth.is_some() && pass.stencil.is_some() && !is_for_one_aspect(layout));
        (is_whole && layouts.all(|other| other == layout)).then_some(layout)
    }
}

fn is_for_one_aspect(layout: vk::ImageLayout) -> bool {
    use vk::ImageLayout as Layout;
    matches!(
        layout,
        Layout::DEPTH_ATTACHMENT_OPTIMAL
            | Layout::DEPTH_READ_ONLY_OPTIMAL
            | Layout::STENCIL_ATTACHMENT_OPTIMAL
            | Layout::STENCIL_READ_ONLY_OPTIMAL
    )
}

/// A copy of one texel to `offset` in a buffer, from an image that has `layout` before and after.
pub(crate) struct TexelCopy {
    pub image: ImageInfo,
    pub place: TexelPlace,
    pub layout: vk::ImageLayout,
    pub offset: u64,
}

impl TexelCopy {
    pub fn record(&self, out: &Recorder, buffer: vk::Buffer) {
        const READ: vk::ImageLayout = vk::ImageLayout::TRANSFER_SRC_OPTIMAL;
        let Self { image, place, .. } = *self;
        let is_volume = image.image_type == vk::ImageType::_3D;
        let (layer, slice) = if is_volume { (0, place.layer) } else { (place.layer, 0) };
        let [x, y, z] = [place.pixel[0], place.pixel[1], slice].map(u32::cast_signed);
        let range = vk::ImageSubresourceRange {
            aspect_mask: format_info(image.format).map_or(place.aspect, barrier_aspects),
            base_mip_level: place.mip,
            level_count: 1,
            base_array_layer: layer,
            layer_count: 1,
        };
        let region = vk::BufferImageCopy::builder()
            .buffer_offset(self.offset)
            .image_subresource(vk::ImageSubresourceLayers {
                aspect_mask: place.aspect,
                mip_level: place.mip,
                base_array_layer: layer,
                layer_count: 1,
            })
            .image_offset(vk::Offset3D { x, y, z })
            .image_extent(vk::Extent3D::builder().width(1).height(1).depth(1));
        let gpu = out.gpu();
        // SAFETY: No pass is open, the texel lies in the image, and the image gets its layout back.
        unsafe {
            full_barrier(gpu, out.handle(), &[transition(image.handle, range, self.layout, READ)]);
            gpu.cmd_copy_image_to_buffer(out.handle(), image.handle, READ, buffer, &[region]);
            full_barrier(gpu, out.handle(), &[transition(image.handle, range, READ, self.layout)]);
        }
    }
}
