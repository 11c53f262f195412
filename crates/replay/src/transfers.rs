//! Contents out: what a question or a new keyframe asks for.

use vkreel_device::contents::{ImageInfo, ImagePart, ImageUse, Source, Transfers};
use vkreel_device::{Queue, barrier_aspects, read_on_host};
use vkreel_format::TexelHash;
use vkreel_schema::{args, format_info};
use vkreel_state::{Target, Tracker};
use vulkanalia::prelude::v1_0::*;

use crate::device::Device;
use crate::error::succeeded;
use crate::{ImageData, ReplayError, Replayer, Result};

/// One two-dimensional part of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subresource {
    /// One of colour, depth, stencil and the planes.
    pub aspect: vk::ImageAspectFlags,
    pub mip: u32,
    /// The array layer or, in a 3D image, the depth slice.
    pub layer: u32,
    /// Without one, colour is resolved, and depth and stencil are those of sample 0.
    pub sample: Option<u32>,
}

impl Default for Subresource {
    fn default() -> Self {
        Self {
            aspect: vk::ImageAspectFlags::COLOR,
            mip: 0,
            layer: 0,
            sample: None,
        }
    }
}

impl Device {
    /// Waits for the device's work first, which transfers must not overlap.
    pub fn transfers(&mut self) -> Result<&mut Transfers> {
        self.queues.wait_idle()?;
        let transfers = match self.transfers.take() {
            Some(transfers) => transfers,
            None => {
                // SAFETY: The physical device is this instance's.
                let families = unsafe {
                    self.vulkan
                        .instance
                        .get_physical_device_queue_family_properties(self.physical)
                };
                let with_flags = |queue: Queue| (queue, families[queue.family as usize].queue_flags);
                let mut queues: Vec<_> = self.queues.all().map(with_flags).collect();
                queues.dedup_by_key(|(queue, _)| queue.family);
                Transfers::new(&self.gpu, &queues)?
            }
        };
        Ok(self.transfers.insert(transfers))
    }

    pub fn finish_transfers(&mut self) -> Result<()> {
        // SAFETY: Nothing has been destroyed since the transfers were asked for.
        self.transfers
            .as_mut()
            .map_or(Ok(()), |transfers| Ok(unsafe { transfers.finish() }?))
    }

    pub fn image_info(&self, image: u64, state: &Tracker) -> Result<ImageInfo> {
        let handle = self.handles.get(image)?;
        let bound = state
            .image(image)
            .filter(|_| state.is_usable(image))
            .zip(self.images.get(&image));
        let (described, made) = bound.ok_or_else(|| ReplayError::BadRequest(format!("image {image} has no memory")))?;
        let vkreel_state::Image {
            image_type,
            extent,
            mips,
            layers,
            ..
        } = *described;
        Ok(ImageInfo {
            handle,
            image_type,
            format: made.format,
            extent,
            mips,
            layers,
            samples: made.samples.bits(),
        })
    }

    /// Repeats a copy from an image to the host.
    pub fn read_on_host(&self, region: &TexelHash, state: &Tracker) -> Result<Vec<u8>> {
        let image = self.image_info(region.image, state)?;
        let region = TexelHash {
            layout: self.translation.layout(region.layout),
            ..*region
        };
        read_on_host(
            image.handle,
            image.format,
            &region,
            image.region_size(&region)?,
            |info| {
                let args = args::CopyImageToMemory {
                    device: self.gpu.handle(),
                    copy_image_to_memory_info: info,
                };
                // SAFETY: The image has the region, and its memory has room for it.
                succeeded(unsafe { self.call(args) }?).map(drop)
            },
        )
    }

    /// The buffer, if it has these bytes.
    pub fn buffer_with(&self, buffer: u64, offset: u64, size: u64, state: &Tracker) -> Result<vk::Buffer> {
        let handle = self.handles.get(buffer)?;
        let problem = match state.buffer(buffer).filter(|_| state.is_usable(buffer)) {
            Some(described) if offset.checked_add(size).is_some_and(|end| end <= described.size) => return Ok(handle),
            Some(described) => format!("has {} bytes, not {size} from offset {offset}", described.size),
            None => "has no memory".to_owned(),
        };
        Err(ReplayError::BadRequest(format!("buffer {buffer} {problem}")))
    }

    pub fn read_source(&mut self, source: Source) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        // SAFETY: The source has been compared with what the tracker knows of it.
        unsafe { self.transfers()?.read(&[source], |_, read| bytes = read.to_vec())? };
        Ok(bytes)
    }

    pub fn read_buffer(&mut self, buffer: u64, offset: u64, size: u64, state: &Tracker) -> Result<Vec<u8>> {
        let handle = self.buffer_with(buffer, offset, size, state)?;
        let mut bytes = self.read_source(Source::Buffer { handle, offset, size })?;
        self.memories.pointers.to_recorded(offset, &mut bytes);
        Ok(bytes)
    }

    /// The layout and the owner of a subresource, as this device has them.
    pub fn image_use(&self, image: u64, part: &ImagePart, state: &Tracker) -> Option<ImageUse> {
        let described = state.image(image)?;
        let layouts = &described.layouts;
        let all = barrier_aspects(format_info(described.format)?);
        let own = layouts.get(part.aspect, part.mip, part.layer)?;
        let is_shared = layouts
            .aspects()
            .iter()
            .all(|aspect| layouts.get(*aspect, part.mip, part.layer) == Some(own));
        Some(ImageUse {
            aspects: if is_shared || all == vk::ImageAspectFlags::COLOR {
                all
            } else {
                part.aspect
            },
            layout: self.translation.layout(own.layout),
            family: self.translation.family(own.queue_family),
        })
    }

    pub fn read_image(&mut self, id: u64, wanted: Subresource, state: &Tracker) -> Result<ImageData> {
        let (image, Subresource { aspect, mip, .. }) = (self.image_info(id, state)?, wanted);
        let (layer, first_slice) = if image.image_type == vk::ImageType::_3D {
            (0, wanted.layer)
        } else {
            (wanted.layer, 0)
        };
        let part = ImagePart {
            aspect,
            mip,
            layer,
            sample: wanted.sample.unwrap_or(0),
            first_slice,
        };
        let in_use = self
            .image_use(id, &part, state)
            .filter(|_| image.part_size(&part, 1).is_ok());
        let in_use = in_use.ok_or_else(|| ReplayError::BadRequest(format!("image {id} has no {wanted:?}")))?;
        let target = Target {
            image: id,
            mip,
            layer: wanted.layer,
            layout: in_use.layout,
            queue: 0,
        };
        let source = vkreel_device::Picture {
            aspect,
            ..self.colour_source(&target)?
        };
        if image.samples > 1 && wanted.sample.is_none() && aspect == vk::ImageAspectFlags::COLOR {
            return self.read_colour(0, &source);
        }
        let vk::Extent3D { width, height, .. } = source.size();
        let bytes = self.read_source(Source::Image {
            image,
            part,
            slices: 1,
            state: in_use,
        })?;
        Ok(ImageData {
            format: image.format,
            aspect,
            width,
            height,
            bytes,
        })
    }
}

impl Replayer {
    /// Bytes of any memory, with or without a resource that is bound to them.
    pub fn read_vacated(&mut self, memory: u64, offset: u64, size: u64) -> Result<Vec<u8>> {
        self.with_device(memory, |device, state| device.read_vacated(memory, offset, size, state))
    }

    /// The 64-bit values of each query as the program would find them, and then its availability.
    pub fn read_queries(&mut self, pool: u64, queries: std::ops::Range<u32>) -> Result<Vec<u8>> {
        self.with_device(pool, |device, state| device.read_queries(pool, queries, state))
    }
}
