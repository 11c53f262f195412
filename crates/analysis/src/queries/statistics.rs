//! Statistics over every pixel of an image or a region.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, ImageId};
use vkreel_pixels::{ChannelStatistics, Statistics, TexelKind};
use vulkanalia::vk;

use super::AnomalyKind;
use super::texels::rectangle;
use crate::contents::{Slice, TexturePart};
use crate::model::Rectangle;
use crate::values::{Named, Real, ResourceRef, Rgba};
use crate::{GpuUse, Inspector, Query, QueryError, Result};

const BRIGHTNESS_LIMIT: f64 = 10.0;
const LISTED_HOTSPOTS: usize = 20;
const MAX_BUCKETS: u32 = 1 << 16;

/// The least, greatest and mean value of each channel, and the number of odd texels.
///
/// It covers every texel of one mip level, in every sample unless one is given, and likewise in every layer of an image
/// that is named.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetTextureStats {
    /// An image; by default the first colour slot in use at the event, or at the last draw before it.
    pub resource_id: Option<ResourceRef>,
    /// By default the selected event, or else the last.
    pub event_id: Option<EventId>,
    #[serde(flatten)]
    pub part: TexturePart,
    /// Also give a histogram with this many buckets.
    pub buckets: Option<u32>,
    /// The ends of the histogram; by default the least and the greatest value.
    pub range: Option<[f64; 2]>,
}

/// Statistics of one mip level of an image, after an event.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TextureStats {
    pub event_id: EventId,
    pub resource_id: ImageId,
    pub name: String,
    /// Of the mip level.
    pub size: [u32; 2],
    pub format: Named<vk::Format>,
    pub mips: u32,
    pub array_size: u32,
    #[serde(flatten)]
    pub values: ValueStats,
    /// For each layer or depth slice, where several are covered.
    pub per_slice_stats: Vec<SliceStats>,
    pub histogram: Option<Histogram>,
    pub warnings: Vec<String>,
}

/// The values of some texels by channel, and how many texels have an odd one.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ValueStats {
    pub texel_count: u64,
    /// This, the greatest and the mean are of the finite values.
    pub min: Rgba,
    pub max: Rgba,
    pub mean: Rgba,
    pub has_negative: bool,
    pub has_inf: bool,
    pub has_nan: bool,
    pub negative_count: u64,
    pub inf_count: u64,
    pub nan_count: u64,
}

/// The statistics of one layer or depth slice.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SliceStats {
    pub slice: u32,
    #[serde(flatten)]
    pub values: ValueStats,
}

/// Each channel's values in equal buckets over `range`. Those outside it are left out.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Histogram {
    pub range: [Real; 2],
    /// For red, green, blue and alpha: the count in each bucket.
    pub counts: [Vec<u64>; 4],
}

impl From<&Statistics> for ValueStats {
    fn from(all: &Statistics) -> Self {
        let each = |pick: fn(ChannelStatistics) -> f64| all.channels.map(pick).into();
        Self {
            texel_count: all.texel_count,
            min: each(|channel| channel.min),
            max: each(|channel| channel.max),
            mean: each(|channel| channel.mean()),
            has_negative: all.negative_texels > 0,
            has_inf: all.infinite_texels > 0,
            has_nan: all.nan_texels > 0,
            negative_count: all.negative_texels,
            inf_count: all.infinite_texels,
            nan_count: all.nan_texels,
        }
    }
}

impl Query for GetTextureStats {
    const NAME: &'static str = "get_texture_stats";
    const GPU: GpuUse = GpuUse::Always;
    type Output = TextureStats;

    fn run(&self, frame: &Inspector) -> Result<TextureStats> {
        let first = frame.find_slice(self.event_id, self.resource_id.as_ref(), &self.part)?;
        if let Some(buckets) = self.buckets.filter(|buckets| !(1..=MAX_BUCKETS).contains(buckets)) {
            return Err(QueryError::bad_argument(
                "buckets",
                buckets,
                format!("the valid range is 1 to {MAX_BUCKETS}"),
            ));
        }
        let objects = frame.model()?.objects();
        let image = first.image_in(objects)?;
        let is_one_layer = self.part.layer.or(self.part.view).is_some() || self.resource_id.is_none();
        let layers = if is_one_layer {
            first.layer..first.layer + 1
        } else {
            0..Slice::layer_count(image, first.mip)
        };
        let samples = first.sample.map_or(0..image.samples, |sample| sample..sample + 1);
        let samples_of = |layer| {
            samples.clone().map(move |sample| {
                frame.read_texels(&Slice {
                    layer,
                    sample: Some(sample),
                    ..first
                })
            })
        };
        let mut all = Statistics::default();
        let mut per_slice_stats = Vec::new();
        let mut stored_channels = [true; 4];
        for layer in layers.clone() {
            let mut own = (layers.len() > 1).then(Statistics::default);
            for texels in samples_of(layer) {
                let texels = texels?;
                all.extend(
                    texels
                        .iter()
                        .inspect(|texel| own.iter_mut().for_each(|own| own.extend([*texel]))),
                );
                stored_channels = texels.channels();
            }
            per_slice_stats.extend(own.map(|own| SliceStats {
                slice: layer,
                values: (&own).into(),
            }));
        }
        let histogram = self.buckets.map(|buckets| {
            let range = self.range.or(all.range(stored_channels)).unwrap_or([0.0, 1.0]);
            let mut counts: [Vec<u64>; 4] = std::array::from_fn(|_| vec![0; buckets as usize]);
            for texels in layers.flat_map(samples_of) {
                let own = texels?.histogram(range, buckets as usize);
                counts
                    .iter_mut()
                    .flatten()
                    .zip(own.iter().flatten())
                    .for_each(|(sum, count)| *sum += count);
            }
            Ok::<_, QueryError>(Histogram {
                range: range.map(Real),
                counts,
            })
        });
        let odd = [
            (all.nan_texels, "NaN"),
            (all.infinite_texels, "infinite"),
            (all.negative_texels, "negative"),
        ];
        let warning =
            |(count, kind): (u64, &str)| format!("{count} of {} texels have a channel that is {kind}", all.texel_count);
        Ok(TextureStats {
            event_id: first.event.id,
            resource_id: first.image,
            name: objects.name(first.image),
            size: first.size,
            format: Named(first.format),
            mips: image.mips,
            array_size: image.layers,
            values: (&all).into(),
            per_slice_stats,
            histogram: histogram.transpose()?,
            warnings: odd.into_iter().filter(|(count, _)| *count > 0).map(warning).collect(),
        })
    }
}

/// Counts the pixels of a region that are NaN, infinite, negative or brighter than 10.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct SamplePixelRegion {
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
    /// An image; by default the first colour slot in use at the event, or at the last draw before it.
    pub resource_id: Option<ResourceRef>,
    #[serde(flatten)]
    pub part: TexturePart,
}

/// The odd pixels and the statistics of a region of an image, after an event.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RegionSample {
    pub event_id: EventId,
    pub resource_id: ImageId,
    /// The image's name.
    pub render_target: String,
    pub region: Rectangle,
    /// Every pixel of the region.
    pub total_samples: u64,
    pub anomalies: AnomalyCounts,
    /// The first 20 odd pixels, with NaN before the other kinds.
    pub hotspots: Vec<Hotspot>,
    /// Of the finite values.
    pub statistics: Rgba<ChannelSummary>,
    pub diagnosis_hint: Option<String>,
}

/// A pixel counts under each kind that one of its channels has, and once in the total.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct AnomalyCounts {
    pub nan_count: u64,
    pub inf_count: u64,
    pub negative_count: u64,
    pub extreme_bright_count: u64,
    pub anomaly_total: u64,
    /// From 0 to 1.
    pub anomaly_rate: f64,
}

/// An odd pixel, under the worst kind that it has.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Hotspot {
    pub pixel: [u32; 2],
    pub value: [Real; 4],
    #[serde(rename = "type")]
    pub kind: AnomalyKind,
}

/// The least, greatest and mean of one channel's finite values.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ChannelSummary {
    pub min: Real,
    pub max: Real,
    pub mean: Real,
}

impl Query for SamplePixelRegion {
    const NAME: &'static str = "sample_pixel_region";
    const GPU: GpuUse = GpuUse::Always;
    type Output = RegionSample;

    fn run(&self, frame: &Inspector) -> Result<RegionSample> {
        let slice = frame.find_slice(self.event_id, self.resource_id.as_ref(), &self.part)?;
        let region = slice.region(self.x, self.y, self.w, self.h)?;
        let texels = frame.read_texels(&slice)?;
        let all = texels.region_statistics(region)?;
        let mut by_kind = <[Vec<Hotspot>; 4]>::default();
        let mut extreme_bright_count = 0;
        let mut anomaly_total = 0;
        for (x, y, texel) in texels.region(region)? {
            let values = texel.to_f64();
            let is_bright = texels.kind() == TexelKind::Float
                && values[..3].iter().any(|it| it.is_finite() && *it > BRIGHTNESS_LIMIT);
            extreme_bright_count += u64::from(is_bright);
            if let Some(kind) = values
                .into_iter()
                .filter_map(AnomalyKind::of)
                .min()
                .or(is_bright.then_some(AnomalyKind::ExtremeBright))
            {
                anomaly_total += 1;
                if by_kind[kind as usize].len() < LISTED_HOTSPOTS {
                    by_kind[kind as usize].push(Hotspot {
                        pixel: [x, y],
                        value: values.map(Real),
                        kind,
                    });
                }
            }
        }
        let hotspots: Vec<_> = by_kind.into_iter().flatten().take(LISTED_HOTSPOTS).collect();
        let diagnosis_hint = hotspots.first().map(|worst| match worst.kind {
            AnomalyKind::Nan => {
                "NaN often comes from normalising a zero vector, 0/0, or a root or power of a negative value."
            }
            AnomalyKind::Inf => {
                "Infinity often comes from dividing by zero, or from a value too large for a 16-bit float."
            }
            AnomalyKind::Negative => {
                "Negative colours often come from an unclamped dot product or a sharpening filter."
            }
            AnomalyKind::ExtremeBright => {
                "Very bright values are normal before tone mapping, but single ones flicker under bloom."
            }
        });
        Ok(RegionSample {
            event_id: slice.event.id,
            resource_id: slice.image,
            render_target: frame.model()?.objects().name(slice.image),
            region: rectangle(region),
            total_samples: all.texel_count,
            anomalies: AnomalyCounts {
                nan_count: all.nan_texels,
                inf_count: all.infinite_texels,
                negative_count: all.negative_texels,
                extreme_bright_count,
                anomaly_total,
                anomaly_rate: anomaly_total as f64 / all.texel_count as f64,
            },
            hotspots,
            statistics: all
                .channels
                .map(|it| ChannelSummary {
                    min: Real(it.min),
                    max: Real(it.max),
                    mean: Real(it.mean()),
                })
                .into(),
            diagnosis_hint: diagnosis_hint.map(str::to_owned),
        })
    }
}
