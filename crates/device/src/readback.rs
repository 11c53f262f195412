//! Reads one picture out of an image, with Vulkan 1.0 commands alone.

use std::time::Duration;

use vkreel_schema::FormatInfo;
use vulkanalia::prelude::v1_0::*;
use vulkanalia::vk::{ImageAspectFlags as Aspect, ImageLayout as Layout};

use crate::error::unsupported;
use crate::formats::{READ, WRITE, barrier_aspects, has_texels, known_format, mip_extent};
use crate::{Commands, DeviceError, Gpu, HostBuffer, OwnedImage, Semaphores, full_barrier, transition};

/// One two-dimensional part of an image that can be copied from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Picture {
    pub image: vk::Image,
    pub format: vk::Format,
    /// Of mip 0.
    pub extent: vk::Extent3D,
    /// Colour with several samples is resolved; depth and stencil must have one.
    pub samples: vk::SampleCountFlags,
    pub aspect: Aspect,
    pub mip: u32,
    /// The array layer or, in a 3D image, the depth slice.
    pub layer: u32,
    /// The layout that it is in and is left in. Without contents (undefined or preinitialised) it reads as zeros.
    pub layout: Layout,
}

impl Picture {
    /// The size of this mip and plane.
    pub fn size(&self) -> vk::Extent3D {
        let mut size = mip_extent(self.format, self.extent, self.aspect, self.mip);
        size.depth = 1;
        size
    }

    fn place(&self) -> (vk::ImageSubresourceLayers, vk::Offset3D) {
        let (base_array_layer, z) = if self.extent.depth > 1 {
            (0, self.layer as i32)
        } else {
            (self.layer, 0)
        };
        let layers = vk::ImageSubresourceLayers {
            aspect_mask: self.aspect,
            mip_level: self.mip,
            base_array_layer,
            layer_count: 1,
        };
        (layers, vk::Offset3D { x: 0, y: 0, z })
    }

    fn range(&self, format: &FormatInfo) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange {
            aspect_mask: barrier_aspects(format),
            base_mip_level: self.mip,
            level_count: 1,
            base_array_layer: self.place().0.base_array_layer,
            layer_count: 1,
        }
    }
}

/// Copies pictures to the host, one at a time, and keeps its staging memory between them.
pub struct Readback {
    gpu: Gpu,
    commands: Commands,
    staging: Option<HostBuffer>,
    resolved: Option<(vk::Format, vk::Extent3D, OwnedImage)>,
    size: usize,
}

impl Readback {
    /// For copies on the queues of that family.
    pub fn new(gpu: &Gpu, queue_family: u32) -> Result<Self, DeviceError> {
        let commands = Commands::new(gpu, queue_family)?;
        Ok(Self {
            gpu: gpu.clone(),
            commands,
            staging: None,
            resolved: None,
            size: 0,
        })
    }

    /// Submits the copy, to run after all earlier work on the queue.
    ///
    /// # Safety
    /// The last copy is done. `queue` is of this family, owns the image, and no other thread uses it. `picture`
    /// describes the image, which lives until the copy is done, as this does.
    pub unsafe fn start(
        &mut self,
        queue: vk::Queue,
        picture: &Picture,
        semaphores: Semaphores,
    ) -> Result<(), DeviceError> {
        let format = known_format(picture.format)?;
        let size = format.copy_size(picture.aspect, picture.size(), 1, [0, 0]);
        let resolved = (picture.samples != vk::SampleCountFlags::_1)
            .then(|| self.resolve_target(picture))
            .transpose()?;
        let staging = HostBuffer::reuse(&mut self.staging, &self.gpu, size)?;
        self.size = size as usize;
        let has_contents = has_texels(picture.layout);
        if !has_contents {
            staging.bytes_mut().fill(0);
        }
        // SAFETY: The caller vouches for the picture and the queue; the staging buffer and the target fit it.
        unsafe {
            self.commands.submit(queue, semaphores, |buffer| {
                if has_contents {
                    record_copy(&self.gpu, buffer, picture, format, resolved, staging.handle());
                }
            })
        }
    }

    /// Whether the last copy has finished, without waiting. It is true if there was none.
    pub fn is_done(&mut self) -> Result<bool, DeviceError> {
        self.commands.is_done()
    }

    /// The tightly packed texels of the last copy.
    pub fn wait(&mut self, limit: Duration) -> Result<&[u8], DeviceError> {
        self.commands.wait(limit)?;
        Ok(self
            .staging
            .as_ref()
            .map_or(&[], |staging| &staging.bytes()[..self.size]))
    }

    fn resolve_target(&mut self, picture: &Picture) -> Result<vk::Image, DeviceError> {
        if picture.aspect != Aspect::COLOR {
            return Err(unsupported("only colour can be resolved"));
        }
        let format = picture.format;
        let size = picture.size();
        if let Some((_, _, image)) = self.resolved.as_ref().filter(|kept| (kept.0, kept.1) == (format, size)) {
            return Ok(image.handle());
        }
        use vk::ImageUsageFlags as Usage;
        let info = vk::ImageCreateInfo::builder()
            .image_type(vk::ImageType::_2D)
            .format(format)
            .extent(size)
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::_1)
            .usage(Usage::TRANSFER_SRC | Usage::TRANSFER_DST | Usage::COLOR_ATTACHMENT);
        // SAFETY: A format that is drawn to with several samples can be with one.
        let image = unsafe { OwnedImage::new(&self.gpu, &info)? };
        Ok(self.resolved.insert((format, size, image)).2.handle())
    }
}

impl Drop for Readback {
    fn drop(&mut self) {
        // A copy that is still queued would write to freed memory.
        if matches!(self.is_done(), Ok(false)) {
            std::mem::forget((self.staging.take(), self.resolved.take()));
        }
    }
}

unsafe fn record_copy(
    gpu: &Gpu,
    buffer: vk::CommandBuffer,
    picture: &Picture,
    format: &FormatInfo,
    resolved: Option<vk::Image>,
    staging: vk::Buffer,
) {
    let range = picture.range(format);
    let extent = picture.size();
    let source = resolved.map_or(*picture, |image| Picture {
        image,
        mip: 0,
        layer: 0,
        ..*picture
    });
    let (subresource, offset) = source.place();
    // SAFETY: The caller vouches for the picture, and each image is put in the layout that its command names.
    unsafe {
        full_barrier(gpu, buffer, &[transition(picture.image, range, picture.layout, READ)]);
        if let Some(target) = resolved {
            let region = vk::ImageResolve::builder()
                .src_subresource(picture.place().0)
                .dst_subresource(subresource)
                .extent(extent);
            let target_range = source.range(format);
            full_barrier(
                gpu,
                buffer,
                &[transition(target, target_range, Layout::UNDEFINED, WRITE)],
            );
            gpu.cmd_resolve_image(buffer, picture.image, READ, target, WRITE, &[region]);
            full_barrier(gpu, buffer, &[transition(target, target_range, WRITE, READ)]);
        }
        let region = vk::BufferImageCopy::builder()
            .image_subresource(subresource)
            .image_offset(offset)
            .image_extent(extent);
        gpu.cmd_copy_image_to_buffer(buffer, source.image, READ, staging, &[region]);
        full_barrier(gpu, buffer, &[transition(picture.image, range, READ, picture.layout)]);
    }
}
