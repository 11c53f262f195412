//! Texels against values worked out by hand, and files against the readers of other libraries.
#![allow(clippy::unwrap_used)]

mod compressed;
mod files;
mod pictures;
mod uncompressed;

use vkreel_pixels::Texels;
use vulkanalia::vk::{Format, ImageAspectFlags};

fn colour_texels(format: Format, bytes: &[u8], width: u32, height: u32) -> Texels<'_> {
    Texels::new(bytes, format, ImageAspectFlags::COLOR, width, height).unwrap()
}

#[track_caller]
fn assert_close(actual: [f64; 4], expected: [f64; 4]) {
    let is_close = actual
        .iter()
        .zip(expected)
        .all(|(actual, expected)| (actual - expected).abs() < 1e-5);
    assert!(is_close, "{actual:?} is not {expected:?}");
}
