//! Contents out of a device.

use std::ops::Range;

use vulkanalia::prelude::v1_0::*;

use super::{ImageInfo, ImagePart, ImageUse, Transfers};
use crate::DeviceError;
use crate::formats::{READ, has_texels};

/// What [`Transfers::read`] reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Buffer {
        handle: vk::Buffer,
        offset: u64,
        size: u64,
    },
    /// A subresource that is undefined or preinitialised reads as zeros.
    Image {
        image: ImageInfo,
        part: ImagePart,
        slices: u32,
        state: ImageUse,
    },
}

impl Transfers {
    /// Shows `each` the bytes of every source with its index, in order, once the work submitted so far has run.
    ///
    /// # Safety
    /// See the [module](super). A buffer has the bytes that are asked of it.
    pub unsafe fn read(&mut self, sources: &[Source], mut each: impl FnMut(usize, &[u8])) -> Result<(), DeviceError> {
        let mut batch = Vec::new();
        // SAFETY: The caller vouches for the sources, and each copy goes into room that was staged for it.
        unsafe {
            self.finish()?;
            for (index, source) in sources.iter().enumerate() {
                let (size, alignment) = match source {
                    Source::Buffer { size, .. } => (*size, 16),
                    Source::Image {
                        image, part, slices, ..
                    } => (image.part_size(part, *slices)?, image.alignment(part)?),
                };
                if let Some(bytes) = self.read_unstaged(source, size)? {
                    self.deliver(&mut batch, &mut each)?;
                    each(index, &bytes);
                    continue;
                }
                let (staging, offset) = loop {
                    match self.stage(size, alignment)? {
                        Some(room) => break room,
                        None => self.deliver(&mut batch, &mut each)?,
                    }
                };
                self.copy_out(source, staging, offset)?;
                batch.push((index, offset as usize..(offset + size) as usize));
            }
            self.deliver(&mut batch, &mut each)
        }
    }

    /// The bytes of a source that no plain copy can read.
    unsafe fn read_unstaged(&mut self, source: &Source, size: u64) -> Result<Option<Vec<u8>>, DeviceError> {
        Ok(match source {
            Source::Buffer { size: 0, .. } => Some(Vec::new()),
            Source::Image { state, .. } if !has_texels(state.layout) => Some(vec![0; size as usize]),
            // SAFETY: The caller vouches for the source.
            Source::Image { image, part, state, .. } if image.samples > 1 => unsafe {
                Some(self.read_sample(image, part, state)?)
            },
            _ => None,
        })
    }

    unsafe fn deliver(
        &mut self,
        batch: &mut Vec<(usize, Range<usize>)>,
        each: &mut impl FnMut(usize, &[u8]),
    ) -> Result<(), DeviceError> {
        // SAFETY: The caller vouches for it.
        unsafe { self.finish()? };
        let bytes = self.staging.as_ref().map_or(&[][..], |staging| staging.bytes());
        batch.drain(..).for_each(|(index, range)| each(index, &bytes[range]));
        Ok(())
    }

    unsafe fn copy_out(&mut self, source: &Source, staging: vk::Buffer, dst_offset: u64) -> Result<(), DeviceError> {
        // SAFETY: The caller vouches for the source and the room, and the image is put in the layout that is named.
        unsafe {
            match *source {
                Source::Buffer { handle, offset, size } => {
                    let region = vk::BufferCopy {
                        src_offset: offset,
                        dst_offset,
                        size,
                    };
                    self.step(move |gpu, buffer| gpu.cmd_copy_buffer(buffer, handle, staging, &[region]));
                    Ok(())
                }
                Source::Image {
                    image,
                    part,
                    slices,
                    state,
                } => {
                    let region = image.region(&part, slices, dst_offset);
                    let range = part.range(state.aspects);
                    self.while_readable(&image, range, (state.layout, state.family), |transfers| {
                        transfers.step(move |gpu, buffer| {
                            gpu.cmd_copy_image_to_buffer(buffer, image.handle, READ, staging, &[region])
                        });
                    })
                }
            }
        }
    }

    /// Adds steps during which the subresources belong to the first queue and are in the layout [`READ`].
    pub(super) unsafe fn while_readable(
        &mut self,
        image: &ImageInfo,
        range: vk::ImageSubresourceRange,
        state: (vk::ImageLayout, u32),
        add_steps: impl FnOnce(&mut Self),
    ) -> Result<(), DeviceError> {
        let range = image.for_barrier(range)?;
        let readable = (READ, self.family());
        // SAFETY: The caller vouches for the image and its state.
        unsafe {
            self.change(image.handle, range, state, readable)?;
            add_steps(self);
            self.change(image.handle, range, readable, state)
        }
    }
}
