//! Copies of resources that stay on the GPU.

use vulkanalia::prelude::v1_0::*;

use super::parts::twin_info;
use super::{ImageInfo, Transfers};
use crate::formats::{READ, WRITE, has_texels};
use crate::{DeviceError, OwnedBuffer, OwnedImage, full_barrier};

/// Subresources with their layout and their owner.
type States = Vec<(vk::ImageSubresourceRange, vk::ImageLayout, u32)>;

/// What a buffer or an image held. It is kept until the transfers that use it are finished.
pub struct Snapshot(SavedCopy);

enum SavedCopy {
    Buffer(vk::Buffer, OwnedBuffer),
    /// There is no copy of an image that held nothing.
    Image(ImageInfo, States, Option<OwnedImage>),
}

impl Transfers {
    /// # Safety
    /// See the [module](super). The buffer has this size.
    pub unsafe fn snapshot_buffer(&mut self, handle: vk::Buffer, size: u64) -> Result<Snapshot, DeviceError> {
        let copy = OwnedBuffer::new(&self.gpu, size, vk::BufferUsageFlags::empty())?;
        // SAFETY: The caller vouches for the buffer, and the copy is as large.
        unsafe { self.copy_buffer((handle, 0), (copy.handle(), 0), size) };
        Ok(Snapshot(SavedCopy::Buffer(handle, copy)))
    }

    /// `states` has the layout and the owner of each subresource, once.
    ///
    /// # Safety
    /// See the [module](super).
    pub unsafe fn snapshot_image(
        &mut self,
        image: &ImageInfo,
        states: &[(vk::ImageSubresourceRange, vk::ImageLayout, u32)],
    ) -> Result<Snapshot, DeviceError> {
        let mut states = states.to_vec();
        states.retain(|(_, layout, _)| has_texels(*layout));
        if states.is_empty() {
            return Ok(Snapshot(SavedCopy::Image(*image, states, None)));
        }
        let whole = image.whole()?;
        // SAFETY: The copy is like the image, for which the caller vouches, and each is in the layout that is named.
        unsafe {
            let copy = OwnedImage::new(&self.gpu, &twin_info(image, whole.aspect_mask))?;
            let target = copy.handle();
            self.change_layout(target, whole, vk::ImageLayout::UNDEFINED, WRITE)?;
            for (range, layout, owner) in &states {
                let regions = regions(image, range)?;
                self.while_readable(image, *range, (*layout, *owner), |transfers| {
                    transfers.copy_image(image.handle, target, regions);
                })?;
            }
            self.change_layout(target, whole, WRITE, READ)?;
            Ok(Snapshot(SavedCopy::Image(*image, states, Some(copy))))
        }
    }

    /// Gives a resource the contents, the layouts and the owners that it had.
    ///
    /// # Safety
    /// See the [module](super).
    pub unsafe fn put_back(&mut self, snapshot: &Snapshot) -> Result<(), DeviceError> {
        let family = self.family();
        // SAFETY: The copy is like the resource, for which the caller vouches.
        unsafe {
            match &snapshot.0 {
                SavedCopy::Buffer(handle, copy) => self.copy_buffer((copy.handle(), 0), (*handle, 0), copy.size()),
                SavedCopy::Image(_, _, None) => {}
                SavedCopy::Image(image, states, Some(copy)) => {
                    self.change_layout(image.handle, image.whole()?, vk::ImageLayout::UNDEFINED, WRITE)?;
                    for (range, ..) in states {
                        self.copy_image(copy.handle(), image.handle, regions(image, range)?);
                    }
                    for (range, layout, owner) in states {
                        let range = image.for_barrier(*range)?;
                        self.change(image.handle, range, (WRITE, family), (*layout, *owner))?;
                    }
                }
            }
        }
        Ok(())
    }

    /// From the layout [`READ`] to the layout [`WRITE`].
    pub(super) unsafe fn copy_image(&mut self, source: vk::Image, target: vk::Image, regions: Vec<vk::ImageCopy>) {
        // SAFETY: The caller vouches for the images and the regions.
        self.step(move |gpu, buffer| unsafe {
            gpu.cmd_copy_image(buffer, source, READ, target, WRITE, &regions);
            full_barrier(gpu, buffer, &[]);
        });
    }
}

fn regions(image: &ImageInfo, range: &vk::ImageSubresourceRange) -> Result<Vec<vk::ImageCopy>, DeviceError> {
    let format = image.format_info()?;
    let range = image.for_barrier(*range)?;
    let aspects = if format.planes.is_empty() {
        vec![range.aspect_mask]
    } else {
        format.aspects()
    };
    let region = |aspect_mask, mip_level| {
        let layers = vk::ImageSubresourceLayers {
            aspect_mask,
            mip_level,
            base_array_layer: range.base_array_layer,
            layer_count: range.layer_count,
        };
        let extent = image.mip_extent(aspect_mask, mip_level);
        vk::ImageCopy {
            src_subresource: layers,
            dst_subresource: layers,
            extent,
            ..Default::default()
        }
    };
    let mips = range.base_mip_level..range.base_mip_level + range.level_count;
    Ok(mips
        .flat_map(|mip| aspects.iter().map(move |aspect| region(*aspect, mip)))
        .collect())
}
