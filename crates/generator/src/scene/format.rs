//! The formats of a scene's images.

use super::choices;

choices! {
    /// A few formats of each kind.
    pub enum Format {
        Rgba8Unorm, Rgba8Srgb, Bgra8Unorm, Bgra8Srgb, Rgb10A2Unorm, Rg8Unorm,
        Rg16Float, Rgba16Float, R32Float, Rgba32Float,
        Rgba8Uint, Rg16Uint, R32Uint, Rgba8Sint,
        D16, D32, D24S8, D32S8, S8,
    }
}

/// What the bits of a channel mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Unorm,
    Srgb,
    Float,
    Uint,
    Sint,
}

/// Where a channel lies in a texel, and what it means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Channel {
    pub number: Number,
    pub first_bit: u32,
    pub bits: u32,
}

/// A part of a texel that commands treat by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aspect {
    #[default]
    Color,
    Depth,
    Stencil,
}

impl Aspect {
    /// The channels that hold it. A depth and stencil format has depth in the first, and stencil in the second.
    pub fn channels(self) -> std::ops::Range<usize> {
        match self {
            Self::Color => 0..4,
            Self::Depth => 0..1,
            Self::Stencil => 1..2,
        }
    }
}

impl Format {
    /// Red, green, blue and alpha, or depth and stencil.
    pub fn channels(self) -> [Option<Channel>; 4] {
        use Number::{Float, Sint, Srgb, Uint, Unorm};
        let (numbers, widths) = match self {
            Self::Rgba8Unorm | Self::Bgra8Unorm => ([Unorm; 4], [8; 4]),
            Self::Rgba8Srgb | Self::Bgra8Srgb => ([Srgb, Srgb, Srgb, Unorm], [8; 4]),
            Self::Rgb10A2Unorm => ([Unorm; 4], [10, 10, 10, 2]),
            Self::Rg8Unorm => ([Unorm; 4], [8, 8, 0, 0]),
            Self::Rg16Float => ([Float; 4], [16, 16, 0, 0]),
            Self::Rgba16Float => ([Float; 4], [16; 4]),
            Self::R32Float | Self::D32 => ([Float; 4], [32, 0, 0, 0]),
            Self::Rgba32Float => ([Float; 4], [32; 4]),
            Self::Rgba8Uint => ([Uint; 4], [8; 4]),
            Self::Rg16Uint => ([Uint; 4], [16, 16, 0, 0]),
            Self::R32Uint => ([Uint; 4], [32, 0, 0, 0]),
            Self::Rgba8Sint => ([Sint; 4], [8; 4]),
            Self::D16 => ([Unorm; 4], [16, 0, 0, 0]),
            Self::D24S8 => ([Unorm, Uint, Uint, Uint], [24, 8, 0, 0]),
            Self::D32S8 => ([Float, Uint, Uint, Uint], [32, 8, 0, 0]),
            Self::S8 => ([Uint; 4], [0, 8, 0, 0]),
        };
        let mut channels = std::array::from_fn(|at| {
            (widths[at] > 0).then(|| Channel {
                number: numbers[at],
                first_bit: widths[..at].iter().sum(),
                bits: widths[at],
            })
        });
        if matches!(self, Self::Bgra8Unorm | Self::Bgra8Srgb) {
            channels.swap(0, 2);
        }
        channels
    }

    /// The size of a colour texel.
    pub fn bytes(self) -> usize {
        self.channels()
            .iter()
            .flatten()
            .map(|it| it.bits as usize)
            .sum::<usize>()
            / 8
    }

    pub fn aspects(self) -> &'static [Aspect] {
        match self {
            Self::D16 | Self::D32 => &[Aspect::Depth],
            Self::D24S8 | Self::D32S8 => &[Aspect::Depth, Aspect::Stencil],
            Self::S8 => &[Aspect::Stencil],
            _ => &[Aspect::Color],
        }
    }

    pub fn aspects_without(self, depth: bool, stencil: bool) -> Vec<Aspect> {
        let is_left_out =
            |aspect: &Aspect| (*aspect == Aspect::Depth && depth) || (*aspect == Aspect::Stencil && stencil);
        self.aspects().iter().copied().filter(|it| !is_left_out(it)).collect()
    }

    pub fn has(self, aspect: Aspect) -> bool {
        self.aspects().contains(&aspect)
    }

    /// That of the first channel.
    pub fn number(self) -> Number {
        self.channels()
            .iter()
            .flatten()
            .next()
            .map_or(Number::Uint, |it| it.number)
    }

    pub fn is_integer(self) -> bool {
        matches!(self.number(), Number::Uint | Number::Sint)
    }

    /// Whether a view or a copy may take the one for the other.
    pub fn is_compatible_with(self, other: Self) -> bool {
        self == other || (self.has(Aspect::Color) && other.has(Aspect::Color) && self.bytes() == other.bytes())
    }

    /// Whether the fragment shaders' output at this location has the format's type.
    pub fn fits_slot(self, slot: usize) -> bool {
        self.has(Aspect::Color)
            && match self.number() {
                Number::Uint => slot == 2,
                Number::Sint => slot == 3,
                _ => slot < 2,
            }
    }
}
