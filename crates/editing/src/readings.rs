//! Copies single texels and words out while a run goes on, so that one run gives the values at many events.

use vkreel_codec::ids::{DeviceId, ImageId};
use vkreel_device::contents::{ImageInfo, ImagePart, ImageUse, Source, twin_info};
use vkreel_device::{OwnedImage, barrier_aspects, full_barrier, transition};
use vkreel_frame::{Objects, Result};
use vkreel_schema::format_info;
use vulkanalia::prelude::v1_0::*;

use crate::Recorder;
use crate::device::driver_error;

/// A multiple of 4 and of the size of every texel that can be drawn to.
pub(crate) const READING_BYTES: u64 = 96;
const SHEET_WIDTH: u32 = 64;
const SHEET_LAYOUT: vk::ImageLayout = vk::ImageLayout::GENERAL;

/// One texel of an attachment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TexelPlace {
    pub image: ImageId,
    pub aspect: vk::ImageAspectFlags,
    pub mip: u32,
    /// A depth slice, in a 3D image.
    pub layer: u32,
    pub pixel: [u32; 2],
    pub sample: u32,
}

/// Where a run has put a value.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    pub(crate) device: DeviceId,
    /// Among the run's readings.
    pub(crate) index: u32,
    /// The [`SampleSheet`] that has it, if it has several samples.
    pub(crate) sheet: Option<usize>,
    pub(crate) format: vk::Format,
    pub(crate) aspect: vk::ImageAspectFlags,
}

/// A multisampled image with a texel for each reading of a run, since samples cannot be copied to a buffer.
pub(crate) struct SampleSheet {
    info: ImageInfo,
    aspect: vk::ImageAspectFlags,
    /// The one that is read when the run has finished.
    sample: u32,
    _image: OwnedImage,
}

impl SampleSheet {
    /// No pass is open.
    pub fn new(out: &Recorder, like: &ImageInfo, place: &TexelPlace, reading_count: usize) -> Result<Self> {
        let extent = vk::Extent3D {
            width: SHEET_WIDTH,
            height: (reading_count as u32).div_ceil(SHEET_WIDTH).next_power_of_two(),
            depth: 1,
        };
        let mut info = ImageInfo {
            extent,
            layers: 1,
            ..*like
        };
        // SAFETY: The device has an attachment of this format with these samples, and no pass is open.
        let image = unsafe {
            let image = OwnedImage::new(out.gpu(), &twin_info(&info, place.aspect)).map_err(driver_error)?;
            let whole = subresource(all_aspects(info.format), 0, 0);
            let first_layout = transition(image.handle(), whole, vk::ImageLayout::UNDEFINED, SHEET_LAYOUT);
            full_barrier(out.gpu(), out.handle(), &[first_layout]);
            image
        };
        info.handle = image.handle();
        Ok(Self {
            info,
            aspect: place.aspect,
            sample: place.sample,
            _image: image,
        })
    }

    pub fn suits(&self, image: &ImageInfo, place: &TexelPlace) -> bool {
        (self.info.format, self.info.samples, self.aspect, self.sample)
            == (image.format, image.samples, place.aspect, place.sample)
    }

    /// Its one sample of all readings, in their order.
    pub fn source(&self) -> Source {
        Source::Image {
            image: self.info,
            part: ImagePart {
                aspect: self.aspect,
                mip: 0,
                layer: 0,
                sample: self.sample,
                first_slice: 0,
            },
            slices: 1,
            state: ImageUse {
                aspects: all_aspects(self.info.format),
                layout: SHEET_LAYOUT,
                family: vk::QUEUE_FAMILY_IGNORED,
            },
        }
    }
}

fn all_aspects(format: vk::Format) -> vk::ImageAspectFlags {
    format_info(format).map_or(vk::ImageAspectFlags::COLOR, barrier_aspects)
}

fn subresource(aspect_mask: vk::ImageAspectFlags, mip: u32, layer: u32) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange {
        aspect_mask,
        base_mip_level: mip,
        level_count: 1,
        base_array_layer: layer,
        layer_count: 1,
    }
}

impl TexelPlace {
    /// `None` unless it is attached.
    pub(crate) fn layout_between_passes(&self, out: &Recorder, objects: &Objects) -> Option<vk::ImageLayout> {
        let pass = out.open_pass()?;
        let holds_it = |view| {
            objects.image_view(view).is_some_and(|view| {
                let layer = self.layer.checked_sub(view.range.base_array_layer);
                view.image == self.image
                    && view.range.base_mip_level == self.mip
                    && layer.is_some_and(|it| it < view.range.layer_count)
            })
        };
        let attached = match self.aspect {
            vk::ImageAspectFlags::DEPTH => &[pass.depth][..],
            vk::ImageAspectFlags::STENCIL => &[pass.stencil],
            _ => &pass.colors,
        };
        Some(attached.iter().flatten().find(|it| holds_it(it.view))?.layout)
    }
}

/// Where a reading is kept.
#[derive(Clone, Copy)]
pub(crate) enum Store<'a> {
    Buffer(vk::Buffer),
    Sheet(&'a SampleSheet),
}

/// A copy of one texel with all its samples, between an image and a reading. The image has `layout` before and after.
pub(crate) struct TexelCopy {
    pub image: ImageInfo,
    pub place: TexelPlace,
    pub layout: vk::ImageLayout,
    /// Depth and stencil can change their layouts apart.
    pub has_separate_layouts: bool,
}

impl TexelCopy {
    /// No pass is open.
    pub fn record(&self, out: &Recorder, store: Store, index: u32, is_into_image: bool) {
        let Self { image, place, .. } = *self;
        let is_volume = image.image_type == vk::ImageType::_3D;
        let (layer, slice) = if is_volume { (0, place.layer) } else { (place.layer, 0) };
        let [x, y, z] = [place.pixel[0], place.pixel[1], slice].map(u32::cast_signed);
        let is_alone = self.has_separate_layouts
            && place
                .aspect
                .intersects(vk::ImageAspectFlags::DEPTH | vk::ImageAspectFlags::STENCIL);
        let aspects = if is_alone {
            place.aspect
        } else {
            all_aspects(image.format)
        };
        let range = subresource(aspects, place.mip, layer);
        let layers = |mip_level, base_array_layer| vk::ImageSubresourceLayers {
            aspect_mask: place.aspect,
            mip_level,
            base_array_layer,
            layer_count: 1,
        };
        let (in_image, offset) = (layers(place.mip, layer), vk::Offset3D { x, y, z });
        let extent = vk::Extent3D::builder().width(1).height(1).depth(1);
        let in_buffer = vk::BufferImageCopy::builder().buffer_offset(u64::from(index) * READING_BYTES);
        let in_buffer = [in_buffer
            .image_subresource(in_image)
            .image_offset(offset)
            .image_extent(extent)];
        let [x, y] = [index % SHEET_WIDTH, index / SHEET_WIDTH].map(u32::cast_signed);
        let copying = match is_into_image {
            true => vk::ImageLayout::TRANSFER_DST_OPTIMAL,
            false => vk::ImageLayout::TRANSFER_SRC_OPTIMAL,
        };
        let (gpu, commands) = (out.gpu(), out.handle());
        // SAFETY: No pass is open, the texel lies in the image, the store has the reading, and the image gets its layout back.
        unsafe {
            full_barrier(gpu, commands, &[transition(image.handle, range, self.layout, copying)]);
            match store {
                Store::Buffer(buffer) if is_into_image => {
                    gpu.cmd_copy_buffer_to_image(commands, buffer, image.handle, copying, &in_buffer)
                }
                Store::Buffer(buffer) => {
                    gpu.cmd_copy_image_to_buffer(commands, image.handle, copying, buffer, &in_buffer)
                }
                Store::Sheet(sheet) => {
                    let mut ends = [
                        (image.handle, copying, in_image, offset),
                        (
                            sheet.info.handle,
                            SHEET_LAYOUT,
                            layers(0, 0),
                            vk::Offset3D { x, y, z: 0 },
                        ),
                    ];
                    ends.rotate_left(is_into_image.into());
                    let [from, to] = ends;
                    let region = vk::ImageCopy::builder().src_subresource(from.2).src_offset(from.3);
                    let region = region.dst_subresource(to.2).dst_offset(to.3).extent(extent);
                    gpu.cmd_copy_image(commands, from.0, from.1, to.0, to.1, &[region]);
                }
            }
            full_barrier(gpu, commands, &[transition(image.handle, range, copying, self.layout)]);
        }
    }
}
