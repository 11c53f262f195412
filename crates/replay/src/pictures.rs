//! Reads pictures in their turn on a queue, for checksums, screenshots and the window.

use vkreel_pixels::Texels;
use vkreel_state::{Target, Tracker};
use vulkanalia::vk;
use xxhash_rust::xxh3::xxh3_64;

use crate::Result;
use crate::device::Device;
use crate::error::required;
use crate::queues::{Action, Work};

/// Tightly packed texels of one aspect.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImageData {
    /// The image's format on this GPU, which may stand in for the program's.
    pub format: vk::Format,
    pub aspect: vk::ImageAspectFlags,
    pub width: u32,
    pub height: u32,
    pub bytes: Vec<u8>,
}

impl ImageData {
    pub fn texels(&self) -> Result<Texels<'_>> {
        Ok(Texels::new(
            &self.bytes,
            self.format,
            self.aspect,
            self.width,
            self.height,
        )?)
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Checksum { serial: u64 },
    Show { frame: u64 },
}

#[derive(Clone, Copy)]
pub(crate) struct Request {
    source: vkreel_device::Picture,
    purpose: Purpose,
}

pub(crate) enum Picture {
    Hashed { serial: u64, hash: u64 },
    Shown { frame: u64, image: ImageData },
}

impl Device {
    /// The colour of `target`, resolved.
    pub fn colour_source(&self, target: &Target) -> Result<vkreel_device::Picture> {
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
    pub fn request_picture(&mut self, target: &Target, purpose: Purpose, state: &Tracker) -> Result<()> {
        let action = Action::Read(Request {
            source: self.colour_source(target)?,
            purpose,
        });
        self.enqueue(
            target.queue,
            Work {
                waits: Vec::new(),
                action,
                signals: Vec::new(),
            },
            state,
        )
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

    pub fn read_colour(&mut self, real: usize, source: &vkreel_device::Picture) -> Result<ImageData> {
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
