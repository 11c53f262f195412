//! Contents into a device.

use vulkanalia::prelude::v1_0::*;

use super::transfers::STAGING_SIZE;
use super::{ImageInfo, ImagePart, Transfers};
use crate::error::unsupported;
use crate::formats::{WRITE, has_texels};
use crate::{DeviceError, full_barrier};

impl Transfers {
    /// # Safety
    /// See the [module](super). The buffer has room for the bytes.
    pub unsafe fn write_buffer(&mut self, handle: vk::Buffer, offset: u64, bytes: &[u8]) -> Result<(), DeviceError> {
        let step = STAGING_SIZE as usize;
        for (chunk, offset) in bytes.chunks(step).zip((offset..).step_by(step)) {
            // SAFETY: The caller vouches for the buffer, and the bytes have been staged.
            unsafe {
                let staged = self.stage_bytes(chunk, 16)?;
                self.copy_buffer(staged, (handle, offset), chunk.len() as u64);
            }
        }
        Ok(())
    }

    /// Writes whole depth slices. The first write discards all that the subresource held, and leaves it in a layout of
    /// vkreel's until [`Transfers::set_image_state`].
    ///
    /// # Safety
    /// See the [module](super).
    pub unsafe fn write_image(&mut self, image: &ImageInfo, part: &ImagePart, bytes: &[u8]) -> Result<(), DeviceError> {
        let slice_size = image.part_size(part, 1)?;
        let slices = u32::try_from(bytes.len() as u64 / slice_size.max(1)).unwrap_or(0);
        if image.part_size(part, slices)? != bytes.len() as u64 {
            return Err(unsupported(format!(
                "{} bytes are not whole slices of {part:?}",
                bytes.len()
            )));
        }
        // SAFETY: The caller vouches for the image, the part is inside it, and the bytes have been staged.
        unsafe {
            if self.written.insert((image.handle, part.mip, part.layer), false) != Some(false) {
                let range = part.range(image.whole()?.aspect_mask);
                self.change_layout(image.handle, range, vk::ImageLayout::UNDEFINED, WRITE)?;
            }
            if image.samples > 1 {
                return self.write_sample(image, part, bytes);
            }
            let (staging, offset) = self.stage_bytes(bytes, image.alignment(part)?)?;
            let handle = image.handle;
            let region = image.region(part, slices, offset);
            self.step(move |gpu, buffer| {
                gpu.cmd_copy_buffer_to_image(buffer, staging, handle, WRITE, &[region]);
                // Depth and stencil may share words.
                full_barrier(gpu, buffer, &[]);
            });
        }
        Ok(())
    }

    /// Gives subresources their layout and their owner (or `QUEUE_FAMILY_IGNORED`), once each. They keep what
    /// [`Transfers::write_image`] wrote, and nothing else.
    ///
    /// # Safety
    /// See the [module](super). The layout suits the image.
    pub unsafe fn set_image_state(
        &mut self,
        image: &ImageInfo,
        range: vk::ImageSubresourceRange,
        layout: vk::ImageLayout,
        family: u32,
    ) -> Result<(), DeviceError> {
        if !has_texels(layout) {
            return Ok(());
        }
        let range = image.for_barrier(range)?;
        for base_mip_level in (range.base_mip_level..).take(range.level_count as usize) {
            let layers = (range.base_array_layer..).take(range.layer_count as usize);
            let layers = layers.map(|layer| {
                let written = self.written.get_mut(&(image.handle, base_mip_level, layer));
                let is_written = written.map(|has_state| *has_state = true).is_some();
                (layer, if is_written { WRITE } else { vk::ImageLayout::UNDEFINED })
            });
            for run in layers.collect::<Vec<_>>().chunk_by(|one, next| one.1 == next.1) {
                let ((base_array_layer, now), layer_count) = (run[0], run.len() as u32);
                let range = vk::ImageSubresourceRange {
                    base_mip_level,
                    level_count: 1,
                    base_array_layer,
                    layer_count,
                    ..range
                };
                // SAFETY: The caller vouches for the image, and the range is inside it.
                unsafe { self.change(image.handle, range, (now, self.family()), (layout, family))? };
            }
        }
        Ok(())
    }

    /// Takes a new image from the preinitialised layout, in which nothing can copy it, to the general one. The host
    /// finds its bytes in the same places in both.
    ///
    /// # Safety
    /// See the [module](super).
    pub unsafe fn leave_preinitialized(&mut self, image: &ImageInfo) -> Result<(), DeviceError> {
        let from = vk::ImageLayout::PREINITIALIZED;
        let to = vk::ImageLayout::GENERAL;
        // SAFETY: The caller vouches for the image.
        unsafe { self.change_layout(image.handle, image.whole()?, from, to) }
    }

    unsafe fn stage_bytes(&mut self, bytes: &[u8], alignment: u64) -> Result<(vk::Buffer, u64), DeviceError> {
        loop {
            match (self.stage(bytes.len() as u64, alignment)?, &mut self.staging) {
                (Some((handle, offset)), Some(staging)) => {
                    staging.bytes_mut()[offset as usize..][..bytes.len()].copy_from_slice(bytes);
                    return Ok((handle, offset));
                }
                // SAFETY: The caller vouches for it.
                _ => unsafe { self.finish()? },
            }
        }
    }
}
