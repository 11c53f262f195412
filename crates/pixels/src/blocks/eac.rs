//! One 11-bit EAC channel, at its full precision.

/// The four negative modifiers of each table. The positive ones are their bitwise complements.
const MODIFIERS: [[i32; 4]; 16] = [
    [-3, -6, -9, -15],
    [-3, -7, -10, -13],
    [-2, -5, -8, -13],
    [-2, -4, -6, -13],
    [-3, -6, -8, -12],
    [-3, -7, -9, -11],
    [-4, -7, -8, -11],
    [-3, -5, -8, -11],
    [-2, -6, -8, -10],
    [-2, -5, -8, -10],
    [-2, -4, -8, -10],
    [-2, -5, -7, -10],
    [-3, -4, -7, -10],
    [-1, -2, -3, -10],
    [-4, -6, -8, -9],
    [-3, -5, -7, -9],
];

/// Decodes eight bytes into sixteen values, row by row.
pub(super) fn decode(block: &[u8], signed: bool) -> [f32; 16] {
    let indices = block[2..8].iter().fold(0u64, |bits, &byte| bits << 8 | u64::from(byte));
    let multiplier = (i32::from(block[1] >> 4) * 8).max(1);
    let table = MODIFIERS[usize::from(block[1] & 15)];
    let (base, lowest, highest) = if signed {
        (i32::from((block[0] as i8).max(-127)) * 8, -1023, 1023)
    } else {
        (i32::from(block[0]) * 8 + 4, 0, 2047)
    };
    std::array::from_fn(|texel| {
        // The indices run down the columns, from the highest bits.
        let position = texel % 4 * 4 + texel / 4;
        let index = (indices >> (45 - 3 * position) & 7) as usize;
        let modifier = if index < 4 { table[index] } else { !table[index - 4] };
        (base + modifier * multiplier).clamp(lowest, highest) as f32 / highest as f32
    })
}
