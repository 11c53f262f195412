//! Contents out: what a question or a new keyframe asks for, and pictures in their turn on a queue.

use vkreel_codec::ids::{BufferId, Id, ImageId};
use vkreel_device::contents::{ImageInfo, ImagePart, ImageUse, Source, Transfers};
use vkreel_device::{Queue, barrier_aspects, read_on_host};
use vkreel_format::TexelHash;
use vkreel_schema::{args, format_info};
use vkreel_state::{DefaultTarget, Tracker};
use vulkanalia::prelude::v1_0::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::device::Device;
use crate::error::{required, succeeded};
use crate::pictures::{Picture, Purpose, Request};
use crate::queues::{Action, Work};
use crate::{ImageData, ReplayError, Result, Subresource};

impl Device {
    /// Waits for the device's work first, which transfers must not overlap.
    pub fn transfers(&mut self) -> Result<&mut Transfers> {
        self.queues.wait_idle()?;
        let transfers = match self.transfers.take() {
            Some(transfers) => transfers,
            None => {
                let instance = &self.vulkan.instance;
                // SAFETY: The physical device is this instance's.
                let families = unsafe { instance.get_physical_device_queue_family_properties(self.physical) };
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

    pub fn image_info(&self, image: ImageId, state: &Tracker) -> Result<ImageInfo> {
        let handle = self.handles.get(image)?;
        let bound = state
            .image(image)
            .filter(|_| state.is_usable(image))
            .zip(self.images.get(&image));
        let (described, made) = bound.ok_or_else(|| ReplayError::BadRequest(format!("image {image} has no memory")))?;
        Ok(made.info(handle, described))
    }

    /// Repeats a copy from an image to the host.
    pub fn read_on_host(&self, region: &TexelHash, state: &Tracker) -> Result<Vec<u8>> {
        let image = self.image_info(region.image, state)?;
        let region = TexelHash {
            layout: self.translation.layout(region.layout),
            ..*region
        };
        let size = image.region_size(&region)?;
        read_on_host(image.handle, image.format, &region, size, |info| {
            let args = args::CopyImageToMemory {
                device: self.gpu.handle(),
                copy_image_to_memory_info: info,
            };
            // SAFETY: The image has the region, and its memory has room for it.
            succeeded(unsafe { self.call(args) }?).map(drop)
        })
    }

    /// The buffer, if it has these bytes.
    pub fn buffer_with(&self, buffer: BufferId, offset: u64, size: u64, state: &Tracker) -> Result<vk::Buffer> {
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

    pub fn read_buffer(&mut self, buffer: BufferId, offset: u64, size: u64, state: &Tracker) -> Result<Vec<u8>> {
        let handle = self.buffer_with(buffer, offset, size, state)?;
        let mut bytes = self.read_source(Source::Buffer { handle, offset, size })?;
        self.memories.pointers.to_recorded(offset, &mut bytes);
        Ok(bytes)
    }

    /// The layout and the owner of a subresource, as this device has them.
    pub fn image_use(&self, image: ImageId, part: &ImagePart, state: &Tracker) -> Option<ImageUse> {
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

    pub fn read_image(&mut self, id: ImageId, wanted: Subresource, state: &Tracker) -> Result<ImageData> {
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
        let target = DefaultTarget {
            image: id,
            mip,
            layer: wanted.layer,
            layout: in_use.layout,
            queue: Id::NULL,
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

    /// The colour of `target`, resolved.
    pub fn colour_source(&self, target: &DefaultTarget) -> Result<vkreel_device::Picture> {
        let image = self.handles.get(target.image)?;
        let made = required(self.images.get(&target.image))?;
        Ok(vkreel_device::Picture {
            image,
            format: made.format,
            extent: made.extent,
            samples: made.samples,
            aspect: vk::ImageAspectFlags::COLOR,
            mip: target.mip,
            layer: target.layer,
            layout: self.translation.layout(target.layout),
        })
    }

    /// The picture comes to [`Queues::pictures`](crate::queues::Queues::pictures) once the target's queue gets to it.
    pub fn request_picture(&mut self, target: &DefaultTarget, purpose: Purpose, state: &Tracker) -> Result<()> {
        let source = self.colour_source(target)?;
        self.enqueue(target.queue, Work::of(Action::Read(Request { source, purpose })), state)
    }

    pub fn read_picture(&mut self, real: usize, request: Request) -> Result<()> {
        let source = &request.source;
        let picture = match request.purpose {
            Purpose::Checksum { serial } => Picture::Hashed {
                serial,
                hash: xxh3_64(self.read_now(real, source)?),
            },
            Purpose::Show { frame } => Picture::Shown {
                frame,
                image: self.read_colour(real, source)?,
            },
        };
        self.queues.pictures.push(picture);
        Ok(())
    }

    fn read_colour(&mut self, real: usize, source: &vkreel_device::Picture) -> Result<ImageData> {
        let (vk::Extent3D { width, height, .. }, bytes) = (source.size(), self.read_now(real, source)?.to_vec());
        Ok(ImageData {
            format: source.format,
            aspect: source.aspect,
            width,
            height,
            bytes,
        })
    }

    fn read_now(&mut self, real: usize, source: &vkreel_device::Picture) -> Result<&[u8]> {
        self.queues.wait_idle()?;
        let queue = self.queues.queue(real).handle;
        let limit = self.queues.wait_limit;
        let readback = self.queues.readback(real)?;
        // SAFETY: The device is idle, and the program used the image on this queue last.
        unsafe { readback.start(queue, source, Default::default())? };
        Ok(readback.wait(limit)?)
    }
}
