//! Compares two pictures, exactly or within a tolerance.

mod flip;

use std::io::Cursor;

use image::{ImageFormat, Rgb, RgbImage};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_analysis::values::Real;
use vkreel_analysis::{Blob, QueryError, Result};
use vkreel_pixels::{Texel, TexelKind, Texels};

/// Lets a tolerance of 2/255 hold for two steps of an eight-bit value, however those are rounded.
const ROUNDING: f64 = 1.0 + 1e-4;

/// How far two pictures may differ. With nothing given they must be equal; with `flip` alone, only that counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Tolerance {
    /// A pixel differs if its red, green, blue or alpha is further off than this. Normalised formats run from 0 to 1.
    pub channel: Option<[f64; 4]>,
    /// The share of the pixels that may differ, from 0 to 1.
    pub pixel_share: Option<f64>,
    /// The highest mean FLIP error, from 0 to 1.
    pub flip: Option<f64>,
}

/// How two pictures differ, and whether that is within the tolerance.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Comparison {
    pub is_within_tolerance: bool,
    pub size: [u32; 2],
    /// Those with a channel beyond its tolerance.
    pub differing_pixels: u64,
    pub share: f64,
    /// Of each channel, over all pixels.
    pub max_difference: [Real; 4],
    /// The first that differs, row by row.
    pub first_pixel: Option<[u32; 2]>,
    /// That pixel's stored values in each picture.
    pub first_values: Option<[[Real; 4]; 2]>,
    /// The x, y, width and height of the box around those that differ.
    pub region: Option<[u32; 4]>,
    /// The mean FLIP error, if the tolerance has one.
    pub flip: Option<f64>,
}

/// PNG files. In the last, what differs runs from blue for the least to yellow for the most, over a dim `before`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Illustration {
    pub before: Blob,
    pub after: Blob,
    pub difference: Blob,
}

impl Tolerance {
    /// Whether nothing is tolerated.
    pub fn is_exact(&self) -> bool {
        *self == Self::default()
    }

    /// Refuses numbers that are out of range.
    pub fn check(&self) -> Result<()> {
        let mut channels = self.channel.into_iter().flatten();
        if let Some(value) = channels.find(|value| value.is_nan() || *value < 0.0) {
            let valid = "give a number from 0 up";
            return Err(QueryError::bad_argument("the channel tolerance", value, valid));
        }
        for (name, value) in [("the pixel share", self.pixel_share), ("the FLIP tolerance", self.flip)] {
            if let Some(value) = value.filter(|value| !(0.0..=1.0).contains(value)) {
                return Err(QueryError::bad_argument(name, value, "the valid range is 0 to 1"));
            }
        }
        Ok(())
    }

    pub(crate) fn counts_pixels(&self) -> bool {
        self.flip.is_none() || self.channel.is_some() || self.pixel_share.is_some()
    }

    pub(crate) fn allows(&self, channel: usize, difference: f64) -> bool {
        difference <= self.channel.map_or(0.0, |limits| limits[channel] * ROUNDING)
    }
}

fn shared_size(before: &Texels, after: &Texels) -> Result<[u32; 2]> {
    let [size, other] = [before, after].map(|picture| [picture.width(), picture.height()]);
    let sizes = || format!("{} x {} and {} x {}", size[0], size[1], other[0], other[1]);
    (size == other)
        .then_some(size)
        .ok_or_else(|| QueryError::Usage(format!("the pictures have different sizes: {}", sizes())))
}

/// The FLIP error of each pixel, from 0 to 1, row by row. Stored values are clamped and taken as sRGB.
pub fn flip_errors(before: &Texels, after: &Texels) -> Result<Vec<f32>> {
    shared_size(before, after).map(|_| flip::errors(before, after))
}

/// Compares the stored values, so sRGB is not made linear. The formats may differ. NaN equals NaN.
pub fn compare_pictures(before: &Texels, after: &Texels, tolerance: &Tolerance) -> Result<Comparison> {
    tolerance.check()?;
    let size = shared_size(before, after)?;
    let mut found = Comparison {
        size,
        ..Comparison::default()
    };
    let mut corners = [u32::MAX, u32::MAX, 0, 0];
    let mut is_equal = true;
    for_each_unequal(before, after, |[x, y], values, differences| {
        is_equal = false;
        for (most, difference) in found.max_difference.iter_mut().zip(differences) {
            most.0 = most.0.max(difference);
        }
        if !(0..4).all(|channel| tolerance.allows(channel, differences[channel])) {
            found.differing_pixels += 1;
            found.first_pixel.get_or_insert([x, y]);
            found
                .first_values
                .get_or_insert(values.map(|texel| texel.to_f64().map(Real)));
            let [left, top, right, bottom] = corners;
            corners = [left.min(x), top.min(y), right.max(x), bottom.max(y)];
        }
    })?;
    let (pixels, [left, top, right, bottom]) = (f64::from(size[0]) * f64::from(size[1]), corners);
    found.region = found
        .first_pixel
        .map(|_| [left, top, right - left + 1, bottom - top + 1]);
    found.share = found.differing_pixels as f64 / pixels;
    // FLIP says nothing about integers, so their pixels are counted.
    let is_seen = before.kind() == TexelKind::Float;
    let mean_flip = || flip::errors(before, after).into_iter().map(f64::from).sum::<f64>() / pixels;
    found.flip = tolerance
        .flip
        .filter(|_| is_seen)
        .map(|_| if is_equal { 0.0 } else { mean_flip() });
    let has_too_many = (tolerance.counts_pixels() || !is_seen) && found.share > tolerance.pixel_share.unwrap_or(0.0);
    found.is_within_tolerance = !has_too_many && found.flip <= tolerance.flip;
    Ok(found)
}

/// Shows `visit` the place, the two values and their distance for each pixel that is not the same.
fn for_each_unequal(
    before: &Texels,
    after: &Texels,
    mut visit: impl FnMut([u32; 2], [Texel; 2], [f64; 4]),
) -> Result<()> {
    let before = before.without_srgb_decoding();
    let after = after.without_srgb_decoding();
    let width = before.width();
    let height = before.height();
    let texel_size = before.texel_bytes().len() / (width as usize * height as usize);
    let has_same_bytes = |first: usize, count: u32| {
        let bytes = first * texel_size..(first + count as usize) * texel_size;
        before.format() == after.format() && before.texel_bytes()[bytes.clone()] == after.texel_bytes()[bytes]
    };
    for y in 0..height {
        let row = y as usize * width as usize;
        if has_same_bytes(row, width) {
            continue;
        }
        for x in (0..width).filter(|x| !has_same_bytes(row + *x as usize, 1)) {
            let values = [before.texel(x, y)?, after.texel(x, y)?];
            let [first, second] = values.map(Texel::to_f64);
            let differences = [0, 1, 2, 3].map(|channel| distance(first[channel], second[channel]));
            if differences != [0.0; 4] {
                visit([x, y], values, differences);
            }
        }
    }
    Ok(())
}

pub(crate) fn distance(first: f64, second: f64) -> f64 {
    match (first - second).abs() {
        _ if first == second || (first.is_nan() && second.is_nan()) => 0.0,
        difference if difference.is_nan() => f64::INFINITY,
        difference => difference,
    }
}

/// Pictures of a comparison's two sides and of their difference.
pub fn illustrate(before: &Texels, after: &Texels, comparison: &Comparison) -> Result<Illustration> {
    shared_size(before, after)?;
    let shown = before.to_screenshot();
    let mut difference = shown.clone();
    difference
        .pixels_mut()
        .for_each(|pixel| *pixel = Rgb([(pixel.0.map(u32::from).iter().sum::<u32>() / 12) as u8; 3]));
    let most = comparison
        .max_difference
        .iter()
        .map(|it| it.0)
        .filter(|it| it.is_finite())
        .fold(f64::MIN_POSITIVE, f64::max);
    for_each_unequal(before, after, |[x, y], _, differences| {
        let heat = (differences.into_iter().fold(0.0, f64::max) / most).min(1.0);
        let colour = [2.0 * heat, (2.0 * heat - 1.0).max(0.4 - heat), 1.0 - heat];
        difference.put_pixel(x, y, Rgb(colour.map(|value| (value * 255.0) as u8)));
    })?;
    Ok(Illustration {
        before: png(&shown)?,
        after: png(&after.to_screenshot())?,
        difference: png(&difference)?,
    })
}

fn png(picture: &RgbImage) -> Result<Blob> {
    let mut file = Cursor::new(Vec::new());
    picture
        .write_to(&mut file, ImageFormat::Png)
        .map_err(|error| QueryError::Unavailable(error.to_string()))?;
    Ok(file.into_inner().into())
}
