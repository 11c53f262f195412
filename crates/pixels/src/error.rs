//! What can go wrong with texels and image files.

use std::path::PathBuf;

use vulkanalia::vk;

/// A failure to decode texels, or to read or write an image file.
#[derive(Debug, thiserror::Error)]
pub enum PixelError {
    #[error("texels of format {0:?} cannot be decoded")]
    UnsupportedFormat(vk::Format),
    #[error("format {format:?} has no aspect {aspect:?}")]
    MissingAspect {
        format: vk::Format,
        aspect: vk::ImageAspectFlags,
    },
    #[error("{width}x{height} texels of format {format:?} take {expected} bytes, but there are {actual}")]
    TooFewBytes {
        format: vk::Format,
        width: u32,
        height: u32,
        expected: u64,
        actual: usize,
    },
    #[error("an image of {width}x{height} texels is empty")]
    Empty { width: u32, height: u32 },
    #[error("pixel ({x}, {y}) is outside the image: x is 0 to {}, y is 0 to {}", width - 1, height - 1)]
    PixelOutside { x: u32, y: u32, width: u32, height: u32 },
    #[error(
        "the region of {}x{} at ({}, {}) is empty or reaches outside the image of {width}x{height}",
        region.width, region.height, region.x, region.y
    )]
    RegionOutside {
        region: crate::Region,
        width: u32,
        height: u32,
    },
    #[error("the samples to resolve are missing or differ in size")]
    UnequalSamples,
    #[error("unknown image file type '{0}': use png, jpg, bmp, tga, hdr, exr or dds")]
    UnknownFileType(String),
    #[error("unknown channels '{0}': use letters of 'rgba'")]
    UnknownChannels(String),
    #[error(transparent)]
    Write(#[from] vkreel_files::WriteError),
    #[error("cannot read the image {}: {cause}", path.display())]
    Read { path: PathBuf, cause: image::ImageError },
    #[error("cannot encode the image: {0}")]
    Encode(String),
}
