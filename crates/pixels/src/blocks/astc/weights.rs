//! The grid of interpolation weights that a block stretches over its texels.

use super::integers::{Range, bits};

pub(super) struct WeightGrid {
    size: [u32; 2],
    pub dual_plane: bool,
    /// How much of the block the weights take.
    pub bit_count: u32,
    /// 0 to 64, row by row, with the planes interleaved.
    weights: Vec<i32>,
}

impl WeightGrid {
    /// Reads the block mode and the weights; `None` if they are illegal.
    pub fn parse(block: u128, extent: [u32; 2]) -> Option<Self> {
        let field = |offset, count| bits(block, offset, count);
        let low = field(5, 2);
        let high = field(7, 2);
        let mut precise = field(9, 1);
        let mut dual_plane = field(10, 1);
        let (range_bits, size) = match (field(0, 2), field(2, 2)) {
            (0, 0) => return None,
            (0, range_bits) => match (high, low) {
                (0, _) => (range_bits, [12, low + 2]),
                (1, _) => (range_bits, [low + 2, 12]),
                (2, _) => {
                    (precise, dual_plane) = (0, 0);
                    (range_bits, [low + 6, field(9, 2) + 6])
                }
                (_, 0) => (range_bits, [6, 10]),
                (_, 1) => (range_bits, [10, 6]),
                _ => return None,
            },
            (range_bits, 0) => (range_bits, [high + 4, low + 2]),
            (range_bits, 1) => (range_bits, [high + 8, low + 2]),
            (range_bits, 2) => (range_bits, [low + 2, high + 8]),
            (range_bits, _) if high < 2 => (range_bits, [low + 2, high + 6]),
            (range_bits, _) => (range_bits, [high, low + 2]),
        };
        let range = Range::by_index(((range_bits << 1 | field(4, 1)) - 2 + 6 * precise) as usize);
        let count = size[0] * size[1] * (dual_plane + 1);
        let bit_count = range.bit_count(count);
        if count > 64 || !(24..=96).contains(&bit_count) || size[0] > extent[0] || size[1] > extent[1] {
            return None;
        }
        let weights = range
            .read(block.reverse_bits(), count)
            .into_iter()
            .map(|value| range.weight(value))
            .collect();
        Some(Self {
            size,
            dual_plane: dual_plane == 1,
            bit_count,
            weights,
        })
    }

    /// The weight of each plane at a texel, filtered from the four nearest points of the grid.
    pub fn at(&self, texel: [u32; 2], extent: [u32; 2]) -> [i32; 2] {
        let [across, down] = [0, 1].map(|axis| {
            let step = (1024 + extent[axis] / 2) / (extent[axis] - 1);
            (step * texel[axis] * (self.size[axis] - 1) + 32) >> 6
        });
        let right = (across & 15) as i32;
        let below = (down & 15) as i32;
        let diagonal = (right * below + 8) >> 4;
        let row = self.size[0] as usize;
        let first = (down >> 4) as usize * row + (across >> 4) as usize;
        let taps = [
            (0, 16 - right - below + diagonal),
            (1, right - diagonal),
            (row, below - diagonal),
            (row + 1, diagonal),
        ];
        let plane_count = 1 + usize::from(self.dual_plane);
        [0, plane_count - 1].map(|plane| {
            // A tap outside the grid has a share of zero.
            let weight = |offset: usize| {
                self.weights
                    .get((first + offset) * plane_count + plane)
                    .copied()
                    .unwrap_or(0)
            };
            (taps.iter().map(|&(offset, share)| weight(offset) * share).sum::<i32>() + 8) >> 4
        })
    }
}
