//! Random areas and values that make tests go both ways.

use crate::random::Random;
use crate::scene::{Area, Aspect, Bytes, Format};

/// Mostly a large one.
pub fn area_in(random: &Random, Area(x, y, width, height): Area) -> Area {
    let part = |size: u32| {
        let length = 1 + random.below(size).max(random.below(size));
        (random.below(size - length + 1) as i32, length)
    };
    let ((left, width), (top, height)) = (part(width), part(height));
    Area(x + left, y + top, width, height)
}

pub fn stencil(random: &Random) -> u8 {
    random.pick(&[0, 0, 1, 1, 2, 3, 128, 254, 255])
}

/// A depth is at an end, or else an odd number of 64ths, which no rectangle has.
pub fn clear_value(random: &Random, format: Format) -> Bytes {
    match format.has(Aspect::Color) {
        true => random.bytes(),
        false => [random.pick(&[0, 15, 23, 31, 39, 47, 64, 64]), stencil(random), 0, 0],
    }
}
