//! Puts a black and white picture on the corner of an image that is ready to be presented, and takes it off again.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use vkreel_schema::{Numeric, format_info};
use vulkanalia::prelude::v1_0::*;
use vulkanalia::vk::ImageLayout as Layout;

use crate::formats::{READ, WRITE};
use crate::{Commands, DeviceError, Gpu, HostBuffer, OwnedBuffer, Queue, Semaphores, full_barrier, transition};

/// With more pictures than this on their way, the next is left out.
const MAX_IN_FLIGHT: usize = 16;
const PRESENT: Layout = Layout::PRESENT_SRC_KHR;
const PATIENCE: Duration = Duration::from_secs(60);

/// Keeps its command buffers and staging memory between pictures.
#[derive(Default)]
pub struct Overlays {
    slots: Vec<Slot>,
    corners: HashMap<vk::Image, Corner>,
}

struct Slot {
    family: u32,
    commands: Commands,
    staging: Option<HostBuffer>,
    /// The buffer of a corner, which has to outlive the commands.
    saved: Option<Arc<OwnedBuffer>>,
}

impl Slot {
    /// With no semaphore to signal, this waits for the commands.
    fn after_submit(&mut self, saved: Arc<OwnedBuffer>, semaphores: Semaphores) -> Result<(), DeviceError> {
        self.saved = Some(saved);
        let waits = semaphores.signal.is_empty();
        if waits { self.commands.wait(PATIENCE) } else { Ok(()) }
    }
}

/// What an image had where the last picture went.
struct Corner {
    saved: Arc<OwnedBuffer>,
    region: vk::BufferImageCopy,
    covered_on: Option<Queue>,
}

fn white(format: vk::Format) -> Option<Vec<u8>> {
    let info = format_info(format).filter(|info| info.block_extent == [1; 3] && info.planes.is_empty())?;
    let first = info.components.first()?;
    match (first.numeric, first.bits) {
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
    /// layout for presenting and can be copied from and to.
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
        let size = (is_lit.len() * white.len()) as u64;
        let Some(slot) = idle_slot(&mut self.slots, gpu, queue.family, MAX_IN_FLIGHT)? else {
            return Ok(());
        };
        let staging = HostBuffer::reuse(&mut slot.staging, gpu, size.next_power_of_two())?;
        for (texel, is_lit) in staging.bytes_mut().chunks_exact_mut(white.len()).zip(is_lit) {
            if *is_lit {
                texel.copy_from_slice(&white)
            } else {
                texel.fill(0)
            }
        }
        let saved = match self.corners.remove(&image).filter(|corner| corner.saved.size() >= size) {
            Some(corner) => corner.saved,
            None => Arc::new(OwnedBuffer::new(gpu, size.next_power_of_two(), Default::default())?),
        };
        let (aspect_mask, width, height) = (vk::ImageAspectFlags::COLOR, width as u32, (is_lit.len() / width) as u32);
        let region = vk::BufferImageCopy {
            buffer_row_length: width,
            image_subresource: vk::ImageSubresourceLayers {
                aspect_mask,
                layer_count: 1,
                ..Default::default()
            },
            image_extent: vk::Extent3D {
                width: width.min(extent.width),
                height: height.min(extent.height),
                depth: 1,
            },
            ..Default::default()
        };
        // SAFETY: The slot is idle, the region lies in the image and the buffers, and the caller vouches for the rest.
        unsafe {
            slot.commands.submit(queue.handle, semaphores, |buffer| {
                change_layout(gpu, buffer, image, PRESENT, READ);
                gpu.cmd_copy_image_to_buffer(buffer, image, READ, saved.handle(), &[region]);
                paste(gpu, buffer, staging.handle(), image, READ, region);
            })?;
        }
        let corner = Corner {
            saved: saved.clone(),
            region,
            covered_on: Some(queue),
        };
        self.corners.insert(image, corner);
        slot.after_submit(saved, semaphores)
    }

    /// The queue that drew on an image, if the picture is still there.
    pub fn covered_on(&self, image: vk::Image) -> Option<Queue> {
        self.corners.get(&image)?.covered_on
    }

    /// Puts back what the picture covers. With no semaphore to signal, this waits until it is there.
    ///
    /// # Safety
    /// No other thread uses the queue that drew. The image is acquired once the semaphores have signalled.
    pub unsafe fn uncover(&mut self, gpu: &Gpu, image: vk::Image, semaphores: Semaphores) -> Result<(), DeviceError> {
        let Some(corner) = self.corners.get_mut(&image) else {
            return Ok(());
        };
        let Some(queue) = corner.covered_on.take() else {
            return Ok(());
        };
        // Each of these follows a picture, so their number is bounded too.
        let Some(slot) = idle_slot(&mut self.slots, gpu, queue.family, usize::MAX)? else {
            return Ok(());
        };
        // SAFETY: The slot is idle, the region is that of the drawing, and the caller vouches for the rest.
        unsafe {
            slot.commands.submit(queue.handle, semaphores, |buffer| {
                paste(gpu, buffer, corner.saved.handle(), image, PRESENT, corner.region);
            })?;
        }
        slot.after_submit(corner.saved.clone(), semaphores)
    }

    /// Waits for the pictures that are on their way, so that their semaphores and these images can be destroyed.
    pub fn release(&mut self, images: &[vk::Image]) {
        for mut slot in self.slots.drain(..) {
            if slot.commands.wait(PATIENCE).is_err() {
                std::mem::forget(slot);
            }
        }
        self.corners.retain(|image, _| !images.contains(image));
    }

    /// Precedes the destruction of the device.
    pub fn finish(&mut self) {
        self.release(&[]);
        self.corners.clear();
    }
}

/// `None` if there are `limit` slots and all are busy.
fn idle_slot<'a>(
    slots: &'a mut Vec<Slot>,
    gpu: &Gpu,
    family: u32,
    limit: usize,
) -> Result<Option<&'a mut Slot>, DeviceError> {
    let is_idle = |slot: &mut Slot| slot.family == family && matches!(slot.commands.is_done(), Ok(true));
    Ok(match slots.iter_mut().position(is_idle) {
        Some(index) => slots.get_mut(index),
        None if slots.len() >= limit => None,
        None => Some(slots.push_mut(Slot {
            family,
            commands: Commands::new(gpu, family)?,
            staging: None,
            saved: None,
        })),
    })
}

unsafe fn change_layout(gpu: &Gpu, commands: vk::CommandBuffer, image: vk::Image, from: Layout, to: Layout) {
    let aspect_mask = vk::ImageAspectFlags::COLOR;
    let range = vk::ImageSubresourceRange {
        aspect_mask,
        level_count: 1,
        layer_count: 1,
        ..Default::default()
    };
    // SAFETY: The caller vouches for the image and its layout.
    unsafe { full_barrier(gpu, commands, &[transition(image, range, from, to)]) }
}

/// Copies to an image in `layout`, and leaves it ready to be presented.
unsafe fn paste(
    gpu: &Gpu,
    commands: vk::CommandBuffer,
    source: vk::Buffer,
    image: vk::Image,
    layout: Layout,
    region: vk::BufferImageCopy,
) {
    // SAFETY: The caller vouches for the image and the region.
    unsafe {
        change_layout(gpu, commands, image, layout, WRITE);
        gpu.cmd_copy_buffer_to_image(commands, source, image, WRITE, &[region]);
        change_layout(gpu, commands, image, WRITE, PRESENT);
    }
}
