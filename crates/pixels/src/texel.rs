//! The value of one texel or vertex attribute.

/// Red, green, blue and alpha as a shader reads them: sRGB is made linear, absent colours are 0 and absent alpha
/// is 1. Depth and stencil are in red.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Texel {
    Float([f64; 4]),
    Uint([u64; 4]),
    Sint([i64; 4]),
}

impl Texel {
    /// The four channels as numbers, whatever their type.
    pub fn to_f64(self) -> [f64; 4] {
        match self {
            Self::Float(channels) => channels,
            Self::Uint(channels) => channels.map(|channel| channel as f64),
            Self::Sint(channels) => channels.map(|channel| channel as f64),
        }
    }

    /// The four channels in single precision.
    pub fn to_f32(self) -> [f32; 4] {
        self.to_f64().map(|channel| channel as f32)
    }

    /// The bits that a shader's 32-bit registers would hold.
    pub fn to_bits(self) -> [u32; 4] {
        match self {
            Self::Float(_) => self.to_f32().map(f32::to_bits),
            Self::Uint(channels) => channels.map(|channel| channel as u32),
            Self::Sint(channels) => channels.map(|channel| channel as u32),
        }
    }
}

/// The type of a format's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TexelKind {
    Float,
    Uint,
    Sint,
}

/// Decodes an sRGB value in 0 to 1.
pub fn srgb_to_linear(encoded: f64) -> f64 {
    if encoded <= 0.04045 {
        encoded / 12.92
    } else {
        ((encoded + 0.055) / 1.055).powf(2.4)
    }
}

/// Encodes a linear value in 0 to 1 as sRGB.
pub fn linear_to_srgb(linear: f64) -> f64 {
    if linear <= 0.003_130_8 {
        linear * 12.92
    } else {
        1.055 * linear.powf(1.0 / 2.4) - 0.055
    }
}

/// Clamps to 0 to 1 and rounds to eight bits. NaN becomes 0.
pub(crate) fn unit_to_byte(value: f64) -> u8 {
    (value * 255.0 + 0.5) as u8
}
