//! Maps texel values to eight-bit colours for a screen or a file.

use std::str::FromStr;

use image::RgbaImage;

use crate::texel::{TexelKind, unit_to_byte};
use crate::{PixelError, Texels, linear_to_srgb};

/// Which of red, green, blue and alpha to show. One alone is shown in grey; without alpha the picture is opaque.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Channels(pub [bool; 4]);

impl Default for Channels {
    fn default() -> Self {
        Self([true; 4])
    }
}

impl FromStr for Channels {
    type Err = PixelError;

    /// Parses letters of `rgba`.
    fn from_str(letters: &str) -> Result<Self, PixelError> {
        let lower_case = letters.to_ascii_lowercase();
        if lower_case.is_empty() || !lower_case.chars().all(|letter| "rgba".contains(letter)) {
            return Err(PixelError::UnknownChannels(letters.to_owned()));
        }
        Ok(Self(['r', 'g', 'b', 'a'].map(|letter| lower_case.contains(letter))))
    }
}

/// How values become colours. The default keeps the stored values of eight-bit formats.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DisplayMapping {
    /// The values shown as black and as white; by default 0 and 1, or 0 and 255 for integers.
    pub range: Option<[f64; 2]>,
    pub channels: Channels,
    /// Takes the values as linear light and applies the sRGB curve. sRGB formats have it already.
    pub gamma: bool,
    /// Shows NaN in red, infinities in green and negative values in blue, over a grey picture.
    pub highlight_invalid: bool,
    /// Puts the last stored row on top, as OpenGL's render targets need.
    pub flip_y: bool,
}

impl Texels<'_> {
    /// The picture under a mapping.
    pub fn display(&self, mapping: &DisplayMapping) -> RgbaImage {
        let full_range = [0.0, if self.kind() == TexelKind::Float { 1.0 } else { 255.0 }];
        let [black, white] = mapping.range.unwrap_or(full_range);
        let apply_gamma = mapping.gamma && !self.layout.is_srgb();
        let shown = if self.is_depth_or_stencil() {
            [true, false, false, false]
        } else {
            mapping.channels.0
        };
        let only_channel = match shown.iter().filter(|&&shown| shown).count() {
            1 => shown.iter().position(|&shown| shown),
            _ => None,
        };
        let show_alpha = shown[3] && self.channels()[3];
        let to_byte = |value: f64| {
            let unit = (value - black) / (white - black);
            unit_to_byte(if apply_gamma { linear_to_srgb(unit) } else { unit })
        };

        let mut picture = RgbaImage::new(self.width(), self.height());
        for (pixel, texel) in picture.pixels_mut().zip(self.without_srgb_decoding().iter()) {
            let stored = texel.to_f64();
            let colour = match only_channel {
                Some(channel) => [stored[channel]; 3],
                None => [0, 1, 2].map(|channel| if shown[channel] { stored[channel] } else { black }),
            };
            let [red, green, blue] = colour.map(to_byte);
            pixel.0 = if mapping.highlight_invalid {
                let grey = ((u32::from(red) + u32::from(green) + u32::from(blue)) / 3) as u8;
                invalid_colour(stored, shown).unwrap_or([grey, grey, grey, 255])
            } else if show_alpha && only_channel.is_none() {
                [red, green, blue, unit_to_byte(stored[3] / full_range[1])]
            } else {
                [red, green, blue, 255]
            };
        }
        if mapping.flip_y {
            image::imageops::flip_vertical_in_place(&mut picture);
        }
        picture
    }
}

fn invalid_colour(values: [f64; 4], shown: [bool; 4]) -> Option<[u8; 4]> {
    let any = |test: fn(f64) -> bool| (0..4).any(|channel| shown[channel] && test(values[channel]));
    if any(f64::is_nan) {
        Some([255, 0, 0, 255])
    } else if any(f64::is_infinite) {
        Some([0, 255, 0, 255])
    } else {
        any(|value| value < 0.0).then_some([0, 0, 255, 255])
    }
}
