//! Puts a black and white picture on the corner of an image that is ready to be presented.

use std::time::Duration;

use vkreel_schema::{Numeric, format_info};
use vulkanalia::prelude::v1_0::*;
use vulkanalia::vk::ImageLayout as Layout;

use crate::{Commands, DeviceError, Gpu, HostBuffer, Queue, Semaphores, full_barrier, transition};

/// With more pictures than this on their way, the next is left out.
const MAX_IN_FLIGHT: usize = 16;
const PATIENCE: Duration = Duration::from_secs(60);

/// Keeps its command buffers and staging memory between pictures.
#[derive(Default)]
pub struct Overlays(Vec<Slot>);

struct Slot {
    family: u32,
    commands: Commands,
    staging: HostBuffer,
}

fn white(format: vk::Format) -> Option<Vec<u8>> {
    let info = format_info(format).filter(|info| info.block_extent == [1; 3] && info.planes.is_empty())?;
    match info.components.first().map(|component| (component.numeric, component.bits))? {
        (Numeric::Unorm | Numeric::Srgb, _) => Some(vec![0xff; info.block_size as usize]),
        (Numeric::Sfloat, 16) => Some(0x3c00u16.to_ne_bytes().repeat(info.components.len())),
        (Numeric::Sfloat, 32) => Some(1f32.to_ne_bytes().repeat(info.components.len())),
        _ => None,
    }
}

impl Overlays {
    /// `is_lit` has rows of `width` pixels. With no semaphore to signal, this waits until the picture is there.
    ///
    /// # Safety
    /// No other thread uses the queue. Once the semaphores have signalled, the queue owns the image, which is in the
    /// layout for presenting and can be copied to.
    pub unsafe fn draw(
        &mut self,
        gpu: &Gpu,
        queue: Queue,
        semaphores: Semaphores,
        (image, format, extent): (vk::Image, vk::Format, vk::Extent3D),
        width: usize,
        is_lit: &[bool],
    ) -> Result<(), DeviceError> {
        let white = white(format).ok_or_else(|| DeviceError::Unsupported(format!("cannot draw on {format:?}")))?;
        let Some(slot) = self.idle_slot(gpu, queue.family, (is_lit.len() * white.len()) as u64)? else { return Ok(()) };
        for (texel, is_lit) in slot.staging.bytes_mut().chunks_exact_mut(white.len()).zip(is_lit) {
            if *is_lit { texel.copy_from_slice(&white) } else { texel.fill(0) }
        }
        let (aspect_mask, width, height) = (vk::ImageAspectFlags::COLOR, width as u32, (is_lit.len() / width) as u32);
        let range = vk::ImageSubresourceRange { aspect_mask, level_count: 1, layer_count: 1, ..Default::default() };
        let region = vk::BufferImageCopy {
            buffer_row_length: width,
            image_subresource: vk::ImageSubresourceLayers { aspect_mask, layer_count: 1, ..Default::default() },
            image_extent: vk::Extent3D { width: width.min(extent.width), height: height.min(extent.height), depth: 1 },
            ..Default::default()
        };
        let (presented, copied) = (Layout::PRESENT_SRC_KHR, Layout::TRANSFER_DST_OPTIMAL);
        // SAFETY: The slot is idle, the region lies in the image and the buffer, and the caller vouches for the rest.
        unsafe {
            slot.commands.submit(queue.handle, semaphores, |buffer| {
                full_barrier(gpu, buffer, &[transition(image, range, presented, copied)]);
                gpu.cmd_copy_buffer_to_image(buffer, slot.staging.handle(), image, copied, &[region]);
                full_barrier(gpu, buffer, &[transition(image, range, copied, presented)]);
            })?;
        }
        if semaphores.signal.is_empty() { slot.commands.wait(PATIENCE) } else { Ok(()) }
    }

    fn idle_slot(&mut self, gpu: &Gpu, family: u32, size: u64) -> Result<Option<&mut Slot>, DeviceError> {
        let is_idle = |slot: &mut Slot| slot.family == family && matches!(slot.commands.is_done(), Ok(true));
        let staging = || HostBuffer::new(gpu, size.next_power_of_two(), vk::BufferUsageFlags::empty());
        let slot = match self.0.iter_mut().position(is_idle) {
            Some(index) => &mut self.0[index],
            None if self.0.len() == MAX_IN_FLIGHT => return Ok(None),
            None => self.0.push_mut(Slot { family, commands: Commands::new(gpu, family)?, staging: staging()? }),
        };
        if slot.staging.size() < size {
            slot.staging = staging()?;
        }
        Ok(Some(slot))
    }

    /// Waits for the pictures that are on their way, so that their images and semaphores can be destroyed.
    pub fn finish(&mut self) {
        for mut slot in self.0.drain(..) {
            if slot.commands.wait(PATIENCE).is_err() {
                std::mem::forget(slot);
            }
        }
    }
}
