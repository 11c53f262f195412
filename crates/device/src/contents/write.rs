//! Contents into a device.

use vulkanalia::prelude::v1_0::*;

use super::parts::has_texels;
use super::{ImageInfo, ImagePart, STAGING_SIZE, Transfers, WRITE, unsupported};
use crate::{DeviceError, full_barrier};

impl Transfers {
    /// # Safety
    /// See the [module](super). The buffer has room for the bytes.
    pub unsafe fn write_buffer(&mut self, handle: vk::Buffer, offset: u64, bytes: &[u8]) -> Result<(), DeviceError> {
        for (chunk, dst_offset) in bytes.chunks(STAGING_SIZE as usize).zip((offset..).step_by(STAGING_SIZE as usize)) {
            // SAFETY: The caller vouches for the buffer, and the bytes have been staged.
            unsafe {
                let (staging, src_offset) = self.stage_bytes(chunk, 16)?;
                let region = vk::BufferCopy { src_offset, dst_offset, size: chunk.len() as u64 };
                self.step(move |gpu, buffer| {
                    gpu.cmd_copy_buffer(buffer, staging, handle, &[region]);
                    // Buffers may share memory.
                    full_barrier(gpu, buffer, &[]);
                });
            }
        }
        Ok(())
    }

    /// Writes whole depth slices. The first write discards all that the image held, and leaves it in a layout of
    /// vkreel's until [`Transfers::set_image_state`].
    ///
    /// # Safety
    /// See the [module](super).
    pub unsafe fn write_image(&mut self, image: &ImageInfo, part: &ImagePart, bytes: &[u8]) -> Result<(), DeviceError> {
        let slice_size = image.part_size(part, 1)?;
        let slices = u32::try_from(bytes.len() as u64 / slice_size.max(1)).unwrap_or(0);
        if image.part_size(part, slices)? != bytes.len() as u64 {
            return Err(unsupported(format!("{} bytes are not whole slices of {part:?}", bytes.len())));
        }
        // SAFETY: The caller vouches for the image, the part is inside it, and the bytes have been staged.
        unsafe {
            if self.written.insert(image.handle, false) != Some(false) {
                let family = self.family();
                self.change(image.handle, image.whole()?, (vk::ImageLayout::UNDEFINED, family), (WRITE, family))?;
            }
            if image.samples > 1 {
                return self.write_sample(image, part, bytes);
            }
            let (staging, offset) = self.stage_bytes(bytes, image.alignment(part)?)?;
            let (handle, region) = (image.handle, image.region(part, slices, offset));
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
        let was_written = self.written.get_mut(&image.handle).map(|has_state| *has_state = true).is_some();
        let now = if was_written { WRITE } else { vk::ImageLayout::UNDEFINED };
        // SAFETY: The caller vouches for the image, and the range is inside it.
        unsafe { self.change(image.handle, image.for_barrier(range)?, (now, self.family()), (layout, family)) }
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
