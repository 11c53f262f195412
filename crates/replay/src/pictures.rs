//! Pictures that are read from a GPU: on request, for checksums, for screenshots and for the window.

use vkreel_pixels::Texels;
use vulkanalia::vk;

use crate::Result;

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
    /// Fails for a format that vkreel cannot decode.
    pub fn texels(&self) -> Result<Texels<'_>> {
        let Self { format, aspect, .. } = *self;
        Ok(Texels::new(&self.bytes, format, aspect, self.width, self.height)?)
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Checksum { serial: u64 },
    Show { frame: u64 },
}

#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub source: vkreel_device::Picture,
    pub purpose: Purpose,
}

pub(crate) enum Picture {
    Hashed { serial: u64, hash: u64 },
    Shown { frame: u64, image: ImageData },
}
