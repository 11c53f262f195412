//! The values of pixels.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, ImageId};
use vkreel_pixels::{Region, Texel, TexelKind};
use vulkanalia::vk;

use crate::contents::TexturePart;
use crate::model::Rectangle;
use crate::values::{Array, Named, Real, ResourceRef, Rgba};
use crate::{GpuUse, Inspector, Query, Result};

/// The odd values that are listed with their places; all are counted.
const LISTED_ANOMALIES: usize = 20;

/// The value of one pixel after an event.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct PickPixel {
    /// From the left.
    pub x: u32,
    /// From the top of the image as stored.
    pub y: u32,
    /// By default the selected event, or else the last.
    pub event_id: Option<EventId>,
    /// An image; by default the first colour slot in use at the event, or at the last draw before it.
    pub resource_id: Option<ResourceRef>,
    #[serde(flatten)]
    pub part: TexturePart,
}

/// The value of one pixel after an event.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Pixel {
    pub event_id: EventId,
    pub resource_id: ImageId,
    pub format: Named<vk::Format>,
    pub x: u32,
    pub y: u32,
    /// As a shader reads it, so sRGB is made linear. Depth and stencil are in `r`.
    pub rgba: Rgba,
    /// The same as 32-bit words: integers as they are, and floats as their bits.
    pub rgba_uint: Rgba<u32>,
    /// The values as stored, if the format is sRGB.
    pub rgba_srgb: Option<Rgba>,
}

impl Query for PickPixel {
    const NAME: &'static str = "pick_pixel";
    const GPU: GpuUse = GpuUse::Always;
    type Output = Pixel;

    fn run(&self, frame: &Inspector) -> Result<Pixel> {
        let slice = frame.find_slice(self.event_id, self.resource_id.as_ref(), &self.part)?;
        slice.region(Some(self.x), Some(self.y), Some(1), Some(1))?;
        let texels = frame.read_texels(&slice)?;
        let texel = texels.texel(self.x, self.y)?;
        let is_srgb = Named(slice.format).to_string().contains("SRGB");
        Ok(Pixel {
            event_id: slice.event.id,
            resource_id: slice.image,
            format: Named(slice.format),
            x: self.x,
            y: self.y,
            rgba: texel.to_f64().into(),
            rgba_uint: texel.to_bits().into(),
            rgba_srgb: is_srgb
                .then(|| texels.without_srgb_decoding().texel(self.x, self.y))
                .transpose()?
                .map(|it| it.to_f64().into()),
        })
    }
}

/// The pixels of an image, or of a region of it, as an array.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ReadTexturePixels {
    /// An image; by default the first colour slot in use at the event, or at the last draw before it.
    pub resource_id: Option<ResourceRef>,
    /// The region's left edge; 0 by default.
    pub x: Option<u32>,
    /// The region's top edge; 0 by default.
    pub y: Option<u32>,
    /// The region's width; by default to the right edge.
    pub w: Option<u32>,
    /// The region's height; by default to the bottom.
    pub h: Option<u32>,
    /// By default the selected event, or else the last.
    pub event_id: Option<EventId>,
    #[serde(flatten)]
    pub part: TexturePart,
    /// Give sRGB values as they are stored instead of making them linear.
    #[serde(default)]
    pub keep_srgb: bool,
}

/// The values of a region of an image, after an event.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TexturePixels {
    pub event_id: EventId,
    pub resource_id: ImageId,
    pub format: Named<vk::Format>,
    pub region: Rectangle,
    pub mip_level: u32,
    pub array_slice: u32,
    /// Rows of red, green, blue and alpha, as a shader reads them: `float32`, or integers for an integer format.
    pub pixels: Array,
    /// The channels that are NaN, infinite or negative.
    pub anomaly_count: usize,
    /// The first 20 of them.
    pub anomalies: Vec<Anomaly>,
}

/// What is odd about a value, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AnomalyKind {
    Nan,
    Inf,
    Negative,
    ExtremeBright,
}

/// One channel of a pixel that is NaN, infinite or negative.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Anomaly {
    pub x: u32,
    pub y: u32,
    /// `r`, `g`, `b` or `a`.
    pub channel: String,
    #[serde(rename = "type")]
    pub kind: AnomalyKind,
    pub value: Real,
}

impl AnomalyKind {
    pub(super) fn of(value: f64) -> Option<Self> {
        match value {
            _ if value.is_nan() => Some(Self::Nan),
            _ if value.is_infinite() => Some(Self::Inf),
            _ => (value < 0.0).then_some(Self::Negative),
        }
    }
}

pub(super) fn rectangle(region: Region) -> Rectangle {
    Rectangle {
        x: region.x.cast_signed(),
        y: region.y.cast_signed(),
        width: region.width,
        height: region.height,
    }
}

/// Texels as an array whose last index picks one of the first `channels`.
pub(super) fn texel_array(
    kind: TexelKind,
    is_wide: bool,
    shape: &[usize],
    texels: impl Iterator<Item = Texel>,
) -> Array {
    let channels = shape.last().copied().unwrap_or(4);
    fn flat<T>(texels: impl Iterator<Item = [T; 4]>, channels: usize) -> Vec<T> {
        texels.flat_map(|texel| texel.into_iter().take(channels)).collect()
    }
    let wide = |texel| match texel {
        Texel::Uint(values) => values,
        Texel::Sint(values) => values.map(i64::cast_unsigned),
        Texel::Float(values) => values.map(f64::to_bits),
    };
    use crate::values::ElementType::{Float32, Float64, Int32, Int64, Uint32, Uint64};
    let (array, types) = match is_wide {
        true => (
            Array::new(shape, &flat(texels.map(wide), channels)),
            [Float64, Uint64, Int64],
        ),
        false => (
            Array::new(shape, &flat(texels.map(Texel::to_bits), channels)),
            [Float32, Uint32, Int32],
        ),
    };
    Array {
        dtype: types[kind as usize],
        ..array
    }
}

/// Whether a format has 64-bit components.
pub(super) fn is_wide(format: vk::Format) -> bool {
    vkreel_schema::format_info(format).is_some_and(|info| info.components.iter().any(|component| component.bits == 64))
}

impl Query for ReadTexturePixels {
    const NAME: &'static str = "read_texture_pixels";
    const GPU: GpuUse = GpuUse::Always;
    type Output = TexturePixels;

    fn run(&self, frame: &Inspector) -> Result<TexturePixels> {
        let slice = frame.find_slice(self.event_id, self.resource_id.as_ref(), &self.part)?;
        let region = slice.region(self.x, self.y, self.w, self.h)?;
        let decoded = frame.read_texels(&slice)?;
        let stored = decoded.without_srgb_decoding();
        let texels = if self.keep_srgb { &stored } else { &decoded };
        let mut anomalies = Vec::new();
        let mut anomaly_count = 0;
        let checked = texels.region(region)?.map(|(x, y, texel)| {
            let Texel::Float(values) = texel else { return texel };
            for (channel, value) in values
                .into_iter()
                .enumerate()
                .filter(|(_, value)| !(0.0..f64::INFINITY).contains(value))
            {
                anomaly_count += 1;
                let kind = AnomalyKind::of(value).filter(|_| anomaly_count <= LISTED_ANOMALIES);
                anomalies.extend(kind.map(|kind| Anomaly {
                    x,
                    y,
                    channel: "rgba"[channel..=channel].to_owned(),
                    kind,
                    value: Real(value),
                }));
            }
            texel
        });
        let shape = [region.height as usize, region.width as usize, 4];
        Ok(TexturePixels {
            event_id: slice.event.id,
            resource_id: slice.image,
            format: Named(slice.format),
            region: rectangle(region),
            mip_level: slice.mip,
            array_slice: slice.layer,
            pixels: texel_array(texels.kind(), is_wide(slice.format), &shape, checked),
            anomaly_count,
            anomalies,
        })
    }
}
