//! Screenshots and thumbnails: opaque RGB with the stored values.

use std::path::{Path, PathBuf};

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{Rgb, RgbImage};

use crate::files::write_file;
use crate::texel::{Texel, unit_to_byte};
use crate::{PixelError, Texels};

const THUMBNAIL_QUALITY: u8 = 80;

/// Where the screenshot of a frame goes: `DIRECTORY/frame-000042.png`.
pub fn screenshot_path(directory: &Path, frame: u64) -> PathBuf {
    directory.join(format!("frame-{frame:06}.png"))
}

impl Texels<'_> {
    /// The picture without alpha. Eight-bit formats keep their exact values; others are clamped and rounded.
    pub fn to_screenshot(&self) -> RgbImage {
        let mut picture = RgbImage::new(self.width(), self.height());
        let (output, input): (&mut [u8], &[u8]) = (&mut picture, &self.bytes);
        if let Some([red, green, blue]) = self.layout.colour_bytes() {
            // Indexing keeps this loop quick in unoptimised builds too.
            let mut to = 0;
            let mut from = 0;
            while to < output.len() {
                output[to] = input[from + red];
                output[to + 1] = input[from + green];
                output[to + 2] = input[from + blue];
                to += 3;
                from += self.layout.size;
            }
        } else {
            let stored = self.without_srgb_decoding();
            for (pixel, texel) in output.chunks_exact_mut(3).zip(stored.iter()) {
                pixel.copy_from_slice(&self.screenshot_colour(texel));
            }
        }
        picture
    }

    fn screenshot_colour(&self, texel: Texel) -> [u8; 3] {
        let [red, green, blue, _] = match texel {
            Texel::Float(channels) => channels.map(unit_to_byte),
            integers => integers.to_f64().map(|channel| channel as u8),
        };
        if self.is_depth_or_stencil() {
            [red; 3]
        } else {
            [red, green, blue]
        }
    }

    /// Writes [`Self::to_screenshot`] as a PNG, making its folder if needed.
    pub fn save_screenshot(&self, path: &Path) -> Result<(), PixelError> {
        let mut png = Vec::new();
        let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Up);
        self.to_screenshot()
            .write_with_encoder(encoder)
            .map_err(|error| PixelError::Encode(error.to_string()))?;
        write_file(path, &png)
    }

    /// A JPEG of the picture whose longer side is at most `longest_side`.
    pub fn thumbnail_jpeg(&self, longest_side: u32) -> Result<Vec<u8>, PixelError> {
        let scale = (f64::from(longest_side) / f64::from(self.width().max(self.height()))).min(1.0);
        let [width, height] = [self.width(), self.height()].map(|side| ((f64::from(side) * scale) as u32).max(1));
        let stored = self.without_srgb_decoding();
        let plain = self.layout.colour_bytes();
        let colour_at = |x: u32, y: u32| match plain {
            Some(places) => {
                let start = (y as usize * self.width() as usize + x as usize) * self.layout.size;
                places.map(|place| self.bytes[start + place])
            }
            None => self.screenshot_colour(stored.texel_inside(x, y)),
        };
        // Four taps a pixel smooth the picture at a cost that does not grow with the image.
        let thumbnail = RgbImage::from_fn(width, height, |x, y| {
            let mut sum = [2u32; 3];
            for (across, down) in [(0.25, 0.25), (0.75, 0.25), (0.25, 0.75), (0.75, 0.75)] {
                let source_x = (((f64::from(x) + across) / scale) as u32).min(self.width() - 1);
                let source_y = (((f64::from(y) + down) / scale) as u32).min(self.height() - 1);
                let colour = colour_at(source_x, source_y);
                sum = std::array::from_fn(|channel| sum[channel] + u32::from(colour[channel]));
            }
            Rgb(sum.map(|total| (total / 4) as u8))
        });
        let mut jpeg = Vec::new();
        let encoder = JpegEncoder::new_with_quality(&mut jpeg, THUMBNAIL_QUALITY);
        thumbnail
            .write_with_encoder(encoder)
            .map_err(|error| PixelError::Encode(error.to_string()))?;
        Ok(jpeg)
    }
}
