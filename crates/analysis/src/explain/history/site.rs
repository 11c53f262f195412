//! Where in a pass fragments are looked for, and what its attachments hold there.

use vkreel_editing::{Measurements, Reading, TexelPlace};

use crate::Result;
use crate::contents::Slice;
use crate::model::Event;

/// What is known of the attachments at a pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::explain) struct Stored {
    pub color: Option<[f64; 4]>,
    pub depth: Option<f64>,
    pub stencil: Option<u32>,
}

impl Stored {
    /// From the texels of colour, depth and stencil.
    pub fn new([color, depth, stencil]: [Option<[f64; 4]>; 3]) -> Self {
        Self {
            color,
            depth: depth.map(|it| it[0]),
            stencil: stencil.map(|it| it[0] as u32),
        }
    }

    /// For comparing, where NaN equals NaN.
    pub fn bits(&self) -> (Option<[u64; 4]>, Option<u64>, Option<u32>) {
        (
            self.color.map(|it| it.map(f64::to_bits)),
            self.depth.map(f64::to_bits),
            self.stencil,
        )
    }
}

/// One sample of one pixel of the pass that an event lies in.
#[derive(Clone, Copy, Debug)]
pub(in crate::explain) struct Site {
    pub event: Event,
    pub pixel: [u32; 2],
    /// `None` where the attachments have one sample.
    pub sample: Option<u32>,
    /// Among the layers that the pass renders. In a multiview pass it is the view.
    pub layer: u32,
    /// The colour attachment that is followed, and the pass's depth and stencil.
    pub slices: [Option<Slice>; 3],
    /// That of the colour attachment.
    pub color_slot: Option<u32>,
}

impl Site {
    pub fn places(&self) -> [Option<TexelPlace>; 3] {
        let place = |it: Slice| TexelPlace {
            image: it.image,
            aspect: it.aspect.flags(),
            mip: it.mip,
            layer: it.layer,
            pixel: self.pixel,
            sample: it.sample.unwrap_or(0),
        };
        self.slices.map(|slice| slice.map(place))
    }

    /// The values of readings of [`Site::places`].
    pub fn stored(&self, measured: &Measurements, readings: [Option<Reading>; 3]) -> Result<Stored> {
        let mut texels = [None; 3];
        for (index, (slice, reading)) in self.slices.into_iter().zip(readings).enumerate() {
            if let Some((slice, reading)) = slice.zip(reading) {
                texels[index] = Some(slice.decode(&measured.texel(reading)?)?.texel(0, 0)?.to_f64());
            }
        }
        Ok(Stored::new(texels))
    }

    /// The bits of a sample mask that stand for the sample.
    pub fn sample_bits(&self, rasterized_samples: u32) -> u32 {
        let all = !u32::MAX.unbounded_shl(rasterized_samples);
        self.sample.map_or(all, |sample| 1u32.unbounded_shl(sample))
    }
}
