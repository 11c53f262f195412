//! Values that are known to within some rounding, and how formats store them.

use std::fmt;
use std::ops::{Add, Mul, Sub};

use half::f16;

use crate::scene::{Aspect, Bytes, Channel, Format, Number, Swizzle, View};

/// The values that the specification allows, both ends included.
#[derive(Clone, Copy, PartialEq)]
pub struct Range {
    pub low: f64,
    pub high: f64,
}

/// Red, green, blue and alpha as a shader reads them, or depth and stencil.
pub type Texel = [Range; 4];

impl Range {
    pub const UNKNOWN: Self = Self {
        low: f64::NEG_INFINITY,
        high: f64::INFINITY,
    };

    pub const fn exactly(value: f64) -> Self {
        Self {
            low: value,
            high: value,
        }
    }

    pub fn exact(self) -> Option<f64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn is_known(self) -> bool {
        self.low.is_finite() && self.high.is_finite()
    }

    pub fn widened(self, margin: f64) -> Self {
        Self {
            low: self.low - margin,
            high: self.high + margin,
        }
    }

    pub fn magnitude(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    /// By a function that never falls.
    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        self.zip(self, |value, _| function(value))
    }

    /// By a function that falls with neither argument.
    pub fn zip(self, other: Self, function: impl Fn(f64, f64) -> f64) -> Self {
        if !(self.is_known() && other.is_known()) {
            return Self::UNKNOWN;
        }
        Self {
            low: function(self.low, other.low),
            high: function(self.high, other.high),
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
        }
    }

    /// With room for the rounding of the value itself. What is unknown may also be a NaN.
    pub fn allows(self, value: f64, tolerance: f64) -> bool {
        let room = self.widened(tolerance * self.magnitude().max(1.0));
        !self.is_known() || (room.low..=room.high).contains(&value)
    }
}

impl fmt::Debug for Range {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [low, high] = [self.low, self.high].map(|it| (it * 1e5).round() / 1e5);
        match low == high {
            true => write!(formatter, "{low}"),
            false => write!(formatter, "{low}..{high}"),
        }
    }
}

impl Add for Range {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.zip(other, |left, right| left + right)
    }
}

impl Sub for Range {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * Self::exactly(-1.0)
    }
}

impl Mul for Range {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        if !(self.is_known() && other.is_known()) {
            return Self::UNKNOWN;
        }
        let by = |end: f64| Self::exactly(end * other.low).union(Self::exactly(end * other.high));
        by(self.low).union(by(self.high))
    }
}

pub fn linear_to_srgb(linear: f64) -> f64 {
    match linear <= 0.003_130_8 {
        true => linear * 12.92,
        false => 1.055 * linear.powf(1.0 / 2.4) - 0.055,
    }
}

pub fn srgb_to_linear(stored: f64) -> f64 {
    match stored <= 0.040_45 {
        true => stored / 12.92,
        false => ((stored + 0.055) / 1.055).powf(2.4),
    }
}

fn largest_code(channel: Channel) -> f64 {
    ((1_u64 << channel.bits) - 1) as f64
}

/// The value of a channel's bits. A GPU may change a float that is not an ordinary number, so that is unknown.
pub fn decode(channel: Channel, code: u32) -> Range {
    let unused = 32 - channel.bits;
    Range::exactly(match channel.number {
        Number::Unorm => f64::from(code) / largest_code(channel),
        Number::Srgb => srgb_to_linear(f64::from(code) / largest_code(channel)),
        Number::Uint => f64::from(code),
        Number::Sint => f64::from((code << unused) as i32 >> unused),
        Number::Float if code == 0 => 0.0,
        Number::Float if channel.bits == 16 && f16::from_bits(code as u16).is_normal() => {
            f16::from_bits(code as u16).to_f64()
        }
        Number::Float if channel.bits == 32 && f32::from_bits(code).is_normal() => f64::from(f32::from_bits(code)),
        Number::Float => return Range::UNKNOWN,
    })
}

/// The bits of a value that the channel can hold.
pub fn encode(channel: Channel, value: f64) -> u32 {
    match channel.number {
        Number::Unorm => (value * largest_code(channel)).round() as u32,
        Number::Srgb => (linear_to_srgb(value) * largest_code(channel)).round() as u32,
        Number::Uint => value as u32,
        Number::Sint => value as i32 as u32 & largest_code(channel) as u32,
        Number::Float if channel.bits == 16 => f16::from_f64(value).to_bits().into(),
        Number::Float => (value as f32).to_bits(),
    }
}

/// What a channel may hold after the value was written to it.
pub fn rounded(channel: Channel, value: Range) -> Range {
    if !value.is_known() {
        return Range::UNKNOWN;
    }
    let largest = largest_code(channel);
    let to_codes = |fractions: Range, slack: f64| {
        let codes = fractions.map(|it| it * largest).widened(slack);
        let end = |code: f64| decode(channel, code.clamp(0.0, largest) as u32);
        end(codes.low.ceil()).union(end(codes.high.floor()))
    };
    let clamped = value.map(|it| it.clamp(0.0, 1.0));
    match channel.number {
        Number::Uint | Number::Sint => value,
        Number::Unorm | Number::Srgb if matches!(clamped.exact(), Some(0.0 | 1.0)) => clamped,
        // Either neighbour may be taken, so a whole number is the only one that stays.
        Number::Unorm if channel.bits < 24 => to_codes(clamped, 0.99),
        // A float has no more bits than this.
        Number::Unorm => to_codes(clamped, 2.0),
        Number::Srgb => to_codes(clamped.map(linear_to_srgb), 1.2),
        Number::Float if value.magnitude() > 60_000.0 && (channel.bits == 16 || value.magnitude() > 1e37) => {
            Range::UNKNOWN
        }
        Number::Float
            if value
                .exact()
                .is_some_and(|it| decode(channel, encode(channel, it)) == value) =>
        {
            value
        }
        Number::Float if channel.bits == 16 => value.widened((value.magnitude() / 1024.0).max(6.2e-5)),
        Number::Float => value.widened(value.magnitude() * 2e-7 + 1e-30),
    }
}

/// A texel from the channels that the format has.
pub fn texel_of(format: Format, value: impl Fn(usize, Channel) -> Range) -> Texel {
    let channels = format.channels();
    std::array::from_fn(|at| channels[at].map_or(Range::exactly(f64::from(at == 3)), |it| value(at, it)))
}

pub fn stored(format: Format, texel: Texel) -> Texel {
    texel_of(format, |at, channel| rounded(channel, texel[at]))
}

/// What a GPU may read from a texel: its tables for sRGB are good to about half a unit.
pub fn as_sampled(format: Format, texel: Texel) -> Texel {
    texel_of(format, |at, channel| match channel.number {
        Number::Srgb => texel[at].map(linear_to_srgb).widened(0.6 / 255.0).map(srgb_to_linear),
        // Some GPUs first make sixteen bits of fewer.
        Number::Unorm if 16 % channel.bits != 0 && channel.bits < 16 => texel[at].widened(2e-5),
        Number::Unorm => texel[at].widened(1e-6),
        _ => texel[at],
    })
}

/// What a clear writes.
pub fn cleared(format: Format, bytes: Bytes) -> Texel {
    let value = |at: usize, number| match number {
        Number::Uint => f64::from(bytes[at]),
        Number::Sint => f64::from(bytes[at]) - 128.0,
        _ if format.has(Aspect::Depth) => f64::from(bytes[at].min(64)) / 64.0,
        _ => f64::from(f32::from(bytes[at]) / 255.0),
    };
    texel_of(format, |at, channel| {
        rounded(channel, Range::exactly(value(at, channel.number)))
    })
}

/// The bytes of a colour texel, where they are known.
pub fn to_bytes(format: Format, texel: Texel) -> Vec<Option<u8>> {
    let (mut bits, mut unknown) = (0_u128, 0_u128);
    for (channel, value) in format.channels().into_iter().zip(texel) {
        let Some(channel) = channel else { continue };
        match value.exact() {
            // A zero that was worked out may be negative.
            Some(value) if value != 0.0 || channel.number != Number::Float => {
                bits |= u128::from(encode(channel, value)) << channel.first_bit;
            }
            _ => unknown |= ((1 << channel.bits) - 1) << channel.first_bit,
        }
    }
    let bytes = bits.to_le_bytes().into_iter().zip(unknown.to_le_bytes());
    let known = bytes.map(|(byte, unknown)| (unknown == 0).then_some(byte));
    known.take(format.bytes()).collect()
}

pub fn from_bytes(format: Format, bytes: &[Option<u8>]) -> Texel {
    texel_of(format, |_, channel| {
        let own = &bytes[channel.first_bit as usize / 8..(channel.first_bit + channel.bits).div_ceil(8) as usize];
        let bits = own
            .iter()
            .rev()
            .try_fold(0_u64, |bits, byte| Some(bits << 8 | u64::from((*byte)?)));
        bits.map_or(Range::UNKNOWN, |bits| {
            decode(
                channel,
                (bits >> (channel.first_bit % 8) & ((1 << channel.bits) - 1)) as u32,
            )
        })
    })
}

/// The same bits in another format.
pub fn reinterpreted(texel: Texel, from: Format, to: Format) -> Texel {
    if from == to {
        return texel;
    }
    let by_bytes = from_bytes(to, &to_bytes(from, texel));
    let rises_with_bits = |channel: Channel| matches!(channel.number, Number::Unorm | Number::Srgb | Number::Uint);
    texel_of(to, |at, new| {
        let same_bits = from.channels().into_iter().zip(texel).find_map(|(old, value)| {
            let old = old.filter(|old| (old.first_bit, old.bits) == (new.first_bit, new.bits))?;
            let end = |value| decode(new, encode(old, value));
            (rises_with_bits(old) && rises_with_bits(new) && value.is_known())
                .then(|| end(value.low).union(end(value.high)))
        });
        same_bits.unwrap_or(by_bytes[at])
    })
}

/// What a shader reads through a view of an image of that format.
pub fn seen_through(view: &View, format: Format, texel: Texel) -> Texel {
    let texel = reinterpreted(texel, format, view.format);
    std::array::from_fn(|at| match view.swizzle[at] {
        Swizzle::Identity => texel[at],
        Swizzle::Zero => Range::exactly(0.0),
        Swizzle::One => Range::exactly(1.0),
        Swizzle::R => texel[0],
        Swizzle::G => texel[1],
        Swizzle::B => texel[2],
        Swizzle::A => texel[3],
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_channels_come_from_their_own_bits() {
        let bytes = (1023_u32 | 1 << 10 | 2 << 30).to_le_bytes().map(Some);
        let texel = from_bytes(Format::Rgb10A2Unorm, &bytes);
        assert_eq!(texel, [1.0, 1.0 / 1023.0, 0.0, 2.0 / 3.0].map(Range::exactly));
        assert_eq!(to_bytes(Format::Rgb10A2Unorm, texel), bytes);
    }

    #[test]
    fn a_view_swaps_and_decodes_the_same_bytes() {
        let texel = cleared(Format::Rgba8Unorm, [255, 128, 0, 51]);
        let seen = reinterpreted(texel, Format::Rgba8Unorm, Format::Bgra8Srgb);
        for (range, value) in seen.into_iter().zip([0.0, 0.215_86, 1.0, 0.2]) {
            assert!(range.exact().is_some() && range.allows(value, 1e-5), "{seen:?}");
        }
    }

    #[test]
    fn a_value_between_two_codes_may_become_either() {
        let texel = stored(Format::Rg8Unorm, [Range::exactly(0.5); 4]);
        assert_eq!((texel[0].low, texel[0].high), (127.0 / 255.0, 128.0 / 255.0));
        assert_eq!(to_bytes(Format::Rg8Unorm, texel), [None, None]);
    }
}
