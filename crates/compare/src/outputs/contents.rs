//! Compares what two replays hold in a part.

use vkreel_analysis::Result;
use vkreel_analysis::values::Real;
use vkreel_pixels::Texels;
use vulkanalia::vk;

use super::side_replay::Contents;
use crate::frame::{Part, Slice};
use crate::pictures::distance;
use crate::{Comparison, Tolerance, compare_pictures};

impl Contents {
    pub fn texels(&self, slice: Slice) -> Result<Texels<'_>> {
        Ok(Texels::new(
            &self.bytes,
            vk::Format::from_raw(self.format),
            slice.aspect(),
            self.size[0],
            self.size[1],
        )?)
    }

    /// The same part, with other bytes.
    pub fn with_bytes(&self, bytes: Vec<u8>) -> Self {
        Self {
            bytes: bytes.into(),
            ..*self
        }
    }

    fn element_size(&self) -> usize {
        self.bytes
            .len()
            .div_ceil(self.size[0] as usize * self.size[1] as usize)
            .max(1)
    }
}

/// Makes the two sides agree wherever both still hold what they held in `earlier`.
pub(super) fn hide_unchanged([first, second]: &mut [Contents; 2], earlier: &[Contents; 2]) {
    let is_alike = |other: &Contents| (other.format, other.bytes.len()) == (first.format, first.bytes.len());
    if earlier.iter().chain([&*second]).all(is_alike) {
        let size = first.element_size();
        let mut bytes = std::mem::take(&mut second.bytes).into_vec();
        let earlier = earlier[0].bytes.chunks(size).zip(earlier[1].bytes.chunks(size));
        for ((first, second), earlier) in first.bytes.chunks(size).zip(bytes.chunks_mut(size)).zip(earlier) {
            if (first, &*second) == earlier {
                second.copy_from_slice(first);
            }
        }
        second.bytes = bytes.into();
    }
}

pub(super) fn compare(parts: [Part; 2], [first, second]: &[Contents; 2], tolerance: &Tolerance) -> Result<Comparison> {
    match parts {
        [Part::Texels(_), _] if first.size != second.size => Ok(Comparison {
            size: first.size,
            ..Comparison::default()
        }),
        [Part::Texels(before), Part::Texels(after)] => {
            compare_pictures(&first.texels(before)?, &second.texels(after)?, tolerance)
        }
        _ => Ok(compare_words([&first.bytes, &second.bytes], tolerance)),
    }
}

/// Nothing tells what a buffer's words mean. Two that look like floats get the tolerance of the first channel.
fn compare_words(bytes: [&[u8]; 2], tolerance: &Tolerance) -> Comparison {
    let count = bytes[0].len().min(bytes[1].len());
    let mut found = Comparison {
        size: [count.div_ceil(4) as u32, 1],
        ..Comparison::default()
    };
    let words = bytes[0][..count].chunks(4).zip(bytes[1][..count].chunks(4));
    for (index, (first, second)) in (0..).zip(words).filter(|(_, (first, second))| first != second) {
        let words = [first, second].map(|word| word.iter().rev().fold(0, |all, byte| all << 8 | u32::from(*byte)));
        let are_floats = words
            .map(f32::from_bits)
            .iter()
            .all(|float| float.is_normal() || *float == 0.0);
        let values = words.map(|word| {
            if are_floats {
                f32::from_bits(word).into()
            } else {
                f64::from(word)
            }
        });
        let difference = distance(values[0], values[1]);
        found.max_difference[0].0 = found.max_difference[0].0.max(difference);
        if !(are_floats && tolerance.channel.is_some() && tolerance.allows(0, difference)) {
            found.differing_pixels += 1;
            let [start, _] = *found.first_pixel.get_or_insert([index, 0]);
            found
                .first_values
                .get_or_insert(values.map(|value| [value, 0.0, 0.0, 0.0].map(Real)));
            found.region = Some([start, 0, index - start + 1, 1]);
        }
    }
    found.share = found.differing_pixels as f64 / f64::from(found.size[0].max(1));
    Comparison {
        is_within_tolerance: found.share <= tolerance.pixel_share.unwrap_or(0.0),
        ..found
    }
}
