//! Where the channels of an uncompressed texel lie, and how their bits become numbers.

use vkreel_schema::Numeric;
use vulkanalia::vk;

use crate::texel::{Texel, TexelKind, srgb_to_linear};

/// One channel of a texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Field {
    /// 0 to 3 for red, green, blue and alpha.
    pub channel: usize,
    /// Counted from the lowest bit of the texel's first byte.
    pub bit_offset: u32,
    pub bits: u32,
    pub numeric: Numeric,
}

/// The channels of an uncompressed texel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub size: usize,
    pub fields: Vec<Field>,
    /// Under a view's swizzle: which of the channels that have no field are 1, and not 0.
    pub swizzled_ones: Option<[bool; 4]>,
}

impl Layout {
    /// The first `channel_count` channels in order, all alike.
    pub fn uniform(channel_count: usize, bits: u32, numeric: Numeric) -> Self {
        let field = |channel: usize| Field {
            channel,
            bit_offset: channel as u32 * bits,
            bits,
            numeric: if numeric == Numeric::Srgb && channel == 3 {
                Numeric::Unorm
            } else {
                numeric
            },
        };
        Self {
            size: channel_count * bits as usize / 8,
            fields: (0..channel_count).map(field).collect(),
            swizzled_ones: None,
        }
    }

    pub fn kind(&self) -> TexelKind {
        match self.fields.first().map(|field| field.numeric) {
            Some(Numeric::Uint | Numeric::Bool) => TexelKind::Uint,
            Some(Numeric::Sint) => TexelKind::Sint,
            _ => TexelKind::Float,
        }
    }

    pub fn is_srgb(&self) -> bool {
        self.fields.iter().any(|field| field.numeric == Numeric::Srgb)
    }

    fn ones(&self) -> [bool; 4] {
        self.swizzled_ones.unwrap_or([false, false, false, true])
    }

    /// The same bits, read through a view's swizzle.
    pub fn swizzled(&self, components: vk::ComponentMapping) -> Self {
        use vk::ComponentSwizzle as Swizzle;
        let swizzles = [components.r, components.g, components.b, components.a];
        let source = |channel: usize| match swizzles[channel] {
            Swizzle::IDENTITY => Some(channel),
            other => [Swizzle::R, Swizzle::G, Swizzle::B, Swizzle::A]
                .iter()
                .position(|it| *it == other),
        };
        if (0..4).all(|channel| source(channel) == Some(channel)) {
            return self.clone();
        }
        let field = |channel| {
            let field = self
                .fields
                .iter()
                .find(|field| Some(field.channel) == source(channel))?;
            Some(Field { channel, ..*field })
        };
        let is_one = |channel| source(channel).map_or(swizzles[channel] == Swizzle::ONE, |source| self.ones()[source]);
        Self {
            size: self.size,
            fields: (0..4).filter_map(field).collect(),
            swizzled_ones: Some(std::array::from_fn(is_one)),
        }
    }

    /// The same bits, read without undoing the sRGB curve.
    pub fn without_srgb(&self) -> Self {
        let mut layout = self.clone();
        for field in &mut layout.fields {
            if field.numeric == Numeric::Srgb {
                field.numeric = Numeric::Unorm;
            }
        }
        layout
    }

    /// The byte that holds each of red, green and blue, if all three are plain unsigned bytes.
    pub fn colour_bytes(&self) -> Option<[usize; 3]> {
        let byte_of = |channel| {
            let field = self.fields.iter().find(|field| field.channel == channel)?;
            let is_plain = matches!(
                field.numeric,
                Numeric::Unorm | Numeric::Srgb | Numeric::Uint | Numeric::Bool
            );
            (is_plain && field.bits == 8 && field.bit_offset % 8 == 0).then_some(field.bit_offset as usize / 8)
        };
        Some([byte_of(0)?, byte_of(1)?, byte_of(2)?])
    }

    /// Decodes the texel in the first `self.size` bytes.
    pub fn decode(&self, bytes: &[u8]) -> Texel {
        let ones = self.ones();
        match self.kind() {
            TexelKind::Float => Texel::Float(self.gather(ones.map(f64::from), |field| field.float(bytes))),
            TexelKind::Uint => Texel::Uint(self.gather(ones.map(u64::from), |field| field.unsigned(bytes))),
            TexelKind::Sint => Texel::Sint(self.gather(ones.map(i64::from), |field| field.signed(bytes))),
        }
    }

    fn gather<T>(&self, mut channels: [T; 4], read: impl Fn(&Field) -> T) -> [T; 4] {
        for field in &self.fields {
            channels[field.channel] = read(field);
        }
        channels
    }
}

impl Field {
    fn mask(&self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    fn unsigned(&self, bytes: &[u8]) -> u64 {
        let first = self.bit_offset as usize / 8;
        let mut position = (self.bit_offset + self.bits).div_ceil(8) as usize;
        let mut word = 0;
        while position > first {
            position -= 1;
            word = word << 8 | u64::from(bytes[position]);
        }
        word >> (self.bit_offset % 8) & self.mask()
    }

    fn signed(&self, bytes: &[u8]) -> i64 {
        let unused_bits = 64 - self.bits;
        ((self.unsigned(bytes) << unused_bits) as i64) >> unused_bits
    }

    fn float(&self, bytes: &[u8]) -> f64 {
        let raw = self.unsigned(bytes);
        // Normalised values are rounded to single precision, which is what a shader sees.
        let single = |value: f64| f64::from(value as f32);
        match self.numeric {
            Numeric::Unorm => single(raw as f64 / self.mask() as f64),
            Numeric::Srgb => single(srgb_to_linear(raw as f64 / self.mask() as f64)),
            Numeric::Snorm => single((self.signed(bytes) as f64 / (self.mask() >> 1) as f64).max(-1.0)),
            Numeric::Uscaled | Numeric::Uint | Numeric::Bool => raw as f64,
            Numeric::Sscaled | Numeric::Sint => self.signed(bytes) as f64,
            Numeric::Sfixed5 => self.signed(bytes) as f64 / 32.0,
            Numeric::Sfloat if self.bits == 16 => half::f16::from_bits(raw as u16).to_f64(),
            Numeric::Sfloat if self.bits == 32 => f64::from(f32::from_bits(raw as u32)),
            Numeric::Sfloat => f64::from_bits(raw),
            // Three such mantissas share the exponent in the texel's top five bits.
            Numeric::Ufloat if self.bits == 9 => raw as f64 * 2f64.powi(i32::from(bytes[3] >> 3) - 24),
            // The others have the exponent of a half and a shorter mantissa.
            Numeric::Ufloat => half::f16::from_bits((raw << (15 - self.bits)) as u16).to_f64(),
        }
    }
}
