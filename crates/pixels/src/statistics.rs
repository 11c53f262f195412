//! Statistics over every texel of an image or a region.

use crate::{PixelError, Region, Texel, Texels};

/// One channel's statistics. The minimum, maximum and mean cover the finite values, and are NaN if there is none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChannelStatistics {
    pub min: f64,
    pub max: f64,
    /// Of the finite values, scaled down so that no sum overflows.
    sum: f64,
    finite_count: u64,
    pub nan_count: u64,
    pub infinite_count: u64,
    pub negative_count: u64,
}

/// A power of two, so that scaling loses nothing.
const SUM_SCALE: f64 = 1.0 / (1u64 << 48) as f64;

impl Default for ChannelStatistics {
    fn default() -> Self {
        Self {
            min: f64::NAN,
            max: f64::NAN,
            sum: 0.0,
            finite_count: 0,
            nan_count: 0,
            infinite_count: 0,
            negative_count: 0,
        }
    }
}

impl ChannelStatistics {
    /// Of the finite values; NaN if there is none.
    pub fn mean(&self) -> f64 {
        (self.sum / self.finite_count as f64 / SUM_SCALE).clamp(f64::MIN, f64::MAX)
    }
}

/// Statistics that grow texel by texel, so that they can cover several layers or samples.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Statistics {
    pub texel_count: u64,
    /// Red, green, blue and alpha.
    pub channels: [ChannelStatistics; 4],
    /// Texels with a NaN in any channel.
    pub nan_texels: u64,
    pub infinite_texels: u64,
    pub negative_texels: u64,
}

impl Extend<Texel> for Statistics {
    fn extend<I: IntoIterator<Item = Texel>>(&mut self, texels: I) {
        for texel in texels {
            self.add(texel.to_f64());
        }
    }
}

impl Statistics {
    fn add(&mut self, values: [f64; 4]) {
        self.texel_count += 1;
        let mut any_nan = false;
        let mut any_infinite = false;
        let mut any_negative = false;
        for (channel, value) in self.channels.iter_mut().zip(values) {
            if value < 0.0 {
                channel.negative_count += 1;
                any_negative = true;
            }
            if value.is_nan() {
                channel.nan_count += 1;
                any_nan = true;
            } else if value.is_infinite() {
                channel.infinite_count += 1;
                any_infinite = true;
            } else {
                channel.finite_count += 1;
                channel.min = channel.min.min(value);
                channel.max = channel.max.max(value);
                channel.sum += value * SUM_SCALE;
            }
        }
        self.nan_texels += u64::from(any_nan);
        self.infinite_texels += u64::from(any_infinite);
        self.negative_texels += u64::from(any_negative);
    }

    /// The least and greatest finite value of the chosen channels: the range that shows them all.
    pub fn range(&self, channels: [bool; 4]) -> Option<[f64; 2]> {
        let chosen = || {
            self.channels
                .iter()
                .zip(channels)
                .filter_map(|(channel, chosen)| chosen.then_some(channel))
        };
        let min = chosen().map(|channel| channel.min).fold(f64::NAN, f64::min);
        let max = chosen().map(|channel| channel.max).fold(f64::NAN, f64::max);
        (min <= max).then_some([min, max])
    }
}

impl Texels<'_> {
    /// Over every texel.
    pub fn statistics(&self) -> Statistics {
        let mut statistics = Statistics::default();
        statistics.extend(self.iter());
        statistics
    }

    /// Fails if the region is empty or reaches outside the image.
    pub fn region_statistics(&self, region: Region) -> Result<Statistics, PixelError> {
        let mut statistics = Statistics::default();
        statistics.extend(self.region(region)?.map(|(_, _, texel)| texel));
        Ok(statistics)
    }

    /// Counts each channel's values in equal buckets over a range, both ends included. Other values are left out.
    pub fn histogram(&self, [low, high]: [f64; 2], bucket_count: usize) -> [Vec<u64>; 4] {
        let mut counts: [Vec<u64>; 4] = std::array::from_fn(|_| vec![0; bucket_count]);
        let Some(last_bucket) = bucket_count.checked_sub(1) else {
            return counts;
        };
        for texel in self.iter() {
            for (buckets, value) in counts.iter_mut().zip(texel.to_f64()) {
                if (low..=high).contains(&value) {
                    let bucket = ((value - low) / (high - low) * bucket_count as f64) as usize;
                    buckets[bucket.min(last_bucket)] += 1;
                }
            }
        }
        counts
    }
}
