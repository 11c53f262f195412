//! Copies single texels and words out while a run goes on, so that one run gives the values at many events.

use vkreel_device::{barrier_aspects, full_barrier, transition};
use vkreel_pixels::{Texel, Texels};
use vkreel_replay::Recorder;
use vkreel_schema::format_info;
use vulkanalia::prelude::v1_0::*;

use super::{Measured, Step};
use crate::{QueryError, Result};

/// A multiple of 4 and of the size of every texel that can be drawn to.
pub(super) const READING_BYTES: u64 = 96;

/// One texel of an attachment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TexelPlace {
    pub image: u64,
    pub aspect: vk::ImageAspectFlags,
    pub mip: u32,
    /// A depth slice, in a 3D image.
    pub layer: u32,
    pub pixel: [u32; 2],
}

/// Where a run has put a value.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    device: u64,
    offset: u64,
    format: vk::Format,
    aspect: vk::ImageAspectFlags,
}

impl Measured {
    fn bytes(&self, reading: Reading) -> &[u8] {
        &self.devices[&reading.device].readings[reading.offset as usize..]
    }

    pub fn texel(&self, reading: Reading) -> Result<Texel> {
        Ok(Texels::new(self.bytes(reading), reading.format, reading.aspect, 1, 1)?.texel(0, 0)?)
    }

    /// The scratch memory of the device that a reading was made on.
    pub fn scratch_of(&self, reading: Reading) -> &[u8] {
        self.scratch(reading.device)
    }

    pub fn word(&self, reading: Reading) -> u32 {
        self.bytes(reading).first_chunk().copied().map_or(0, u32::from_le_bytes)
    }
}

impl Step<'_, '_, '_> {
    fn next_reading(&mut self, format: vk::Format, aspect: vk::ImageAspectFlags) -> Result<(vk::Buffer, Reading)> {
        let buffer = self
            .instruments()
            .readings
            .as_ref()
            .filter(|_| self.run.reading_count < self.run.plan.readings);
        let buffer = buffer
            .ok_or_else(|| QueryError::Replay("a run reads more values than it planned".to_owned()))?
            .handle();
        let offset = self.run.reading_count as u64 * READING_BYTES;
        self.run.reading_count += 1;
        Ok((
            buffer,
            Reading {
                device: self.device_id(),
                offset,
                format,
                aspect,
            },
        ))
    }

    /// Reads texels of the open pass's attachments, and the first word of the scratch memory. A texel that cannot be
    /// copied here, such as one with several samples, has no reading.
    pub fn read<const COUNT: usize>(
        &mut self,
        places: [Option<TexelPlace>; COUNT],
    ) -> Result<([Option<Reading>; COUNT], Reading)> {
        let mut readings = [None; COUNT];
        let mut copies = Vec::new();
        for (reading, place) in readings.iter_mut().zip(places) {
            let Some((place, layout)) = place.and_then(|place| Some((place, self.layout_between_passes(&place)?)))
            else {
                continue;
            };
            let image = self.out.replayer().image_info(place.image)?;
            if image.samples == 1 {
                let (buffer, own) = self.next_reading(image.format, place.aspect)?;
                copies.push(TexelCopy {
                    image,
                    place,
                    layout,
                    buffer,
                    offset: own.offset,
                });
                *reading = Some(own);
            }
        }
        let (buffer, word) = self.next_reading(vk::Format::R32_UINT, vk::ImageAspectFlags::COLOR)?;
        let scratch = self
            .instruments()
            .scratch
            .as_ref()
            .filter(|_| self.run.plan.scratch_bytes > 0)
            .map(|(scratch, _)| scratch.handle());
        self.out.outside_pass(|out| {
            copies.iter().for_each(|copy| copy.record(out));
            if let Some(scratch) = scratch {
                let region = vk::BufferCopy {
                    src_offset: 0,
                    dst_offset: word.offset,
                    size: 4,
                };
                // SAFETY: No pass is open, and both buffers have these bytes.
                unsafe { out.gpu().cmd_copy_buffer(out.handle(), scratch, buffer, &[region]) };
            }
            Ok(())
        })?;
        Ok((readings, word))
    }

    /// `None` unless it is attached, with one layout for all its aspects.
    fn layout_between_passes(&self, place: &TexelPlace) -> Option<vk::ImageLayout> {
        let pass = self.out.open_pass()?;
        let objects = self.model().objects();
        let attached = pass
            .colors
            .iter()
            .chain([&pass.depth, &pass.stencil])
            .flatten()
            .filter(|attached| {
                objects
                    .image_view(attached.view)
                    .is_some_and(|view| view.image == place.image && view.range.base_mip_level == place.mip)
            });
        let mut layouts = attached.map(|attached| attached.layout);
        let layout = layouts.next()?;
        let has_both_aspects = objects.image(place.image)?.layouts.aspects().len() > 1;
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

struct TexelCopy {
    image: vkreel_device::contents::ImageInfo,
    place: TexelPlace,
    layout: vk::ImageLayout,
    buffer: vk::Buffer,
    offset: u64,
}

impl TexelCopy {
    fn record(&self, out: &Recorder) {
        const READ: vk::ImageLayout = vk::ImageLayout::TRANSFER_SRC_OPTIMAL;
        let Self {
            image,
            place:
                TexelPlace {
                    aspect,
                    mip,
                    layer,
                    pixel: [x, y],
                    ..
                },
            layout,
            buffer,
            offset,
        } = *self;
        let (base_array_layer, z) = if image.image_type == vk::ImageType::_3D {
            (0, layer)
        } else {
            (layer, 0)
        };
        let aspect_mask = format_info(image.format).map_or(aspect, barrier_aspects);
        let range = vk::ImageSubresourceRange {
            aspect_mask,
            base_mip_level: mip,
            level_count: 1,
            base_array_layer,
            layer_count: 1,
        };
        let region = vk::BufferImageCopy::builder()
            .buffer_offset(offset)
            .image_subresource(vk::ImageSubresourceLayers {
                aspect_mask: aspect,
                mip_level: mip,
                base_array_layer,
                layer_count: 1,
            })
            .image_offset(vk::Offset3D {
                x: x as i32,
                y: y as i32,
                z: z as i32,
            })
            .image_extent(vk::Extent3D {
                width: 1,
                height: 1,
                depth: 1,
            });
        // SAFETY: No pass is open, the texel lies in the image, and the image gets its layout back.
        unsafe {
            full_barrier(
                out.gpu(),
                out.handle(),
                &[transition(image.handle, range, layout, READ)],
            );
            out.gpu()
                .cmd_copy_image_to_buffer(out.handle(), image.handle, READ, buffer, &[region]);
            full_barrier(
                out.gpu(),
                out.handle(),
                &[transition(image.handle, range, READ, layout)],
            );
        }
    }
}
