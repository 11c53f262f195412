//! Texel formats and image files.
//!
//! ```
//! use vkreel_pixels::{Texel, Texels};
//! use vulkanalia::vk::{Format, ImageAspectFlags};
//!
//! let texels = Texels::new(&[0x00, 0xf8], Format::R5G6B5_UNORM_PACK16, ImageAspectFlags::COLOR, 1, 1)?;
//! assert_eq!(texels.texel(0, 0)?, Texel::Float([1.0, 0.0, 0.0, 1.0]));
//! # Ok::<(), vkreel_pixels::PixelError>(())
//! ```
#![forbid(unsafe_code)]

mod attribute;
mod blocks;
mod dds;
mod display;
mod error;
mod files;
mod layout;
mod region;
mod screenshot;
mod statistics;
mod storage;
mod texel;
mod texels;

pub use attribute::AttributeDecoder;
pub use dds::{DdsShape, encode_dds};
pub use display::{Channels, DisplayMapping};
pub use error::PixelError;
pub use files::{FileType, decode_image, load_image};
pub use region::Region;
pub use screenshot::screenshot_path;
pub use statistics::{ChannelStatistics, Statistics};
pub use texel::{Texel, TexelKind, linear_to_srgb, srgb_to_linear};
pub use texels::{Texels, slice_size};
