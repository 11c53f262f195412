//! The hash that assigns a block's texels to its partitions.

/// The partition of a texel under one of the 1,024 patterns.
pub(super) fn select(pattern: u32, partition_count: u32, texel: [u32; 2], is_small_block: bool) -> usize {
    if partition_count == 1 {
        return 0;
    }
    let [x, y] = texel.map(|coordinate| coordinate << u32::from(is_small_block));
    let seed = pattern + (partition_count - 1) * 1024;
    let random = hash(seed);
    let mut shifts = [
        if seed & 2 != 0 { 4 } else { 5 },
        if partition_count == 3 { 6 } else { 5 },
    ];
    if seed & 1 == 0 {
        shifts.reverse();
    }
    let score = |partition: u32| {
        let slope = |axis: u32| (random >> (8 * partition + 4 * axis) & 15).pow(2) >> shifts[axis as usize];
        (slope(0) * x + slope(1) * y + (random >> (14 - 4 * partition))) & 63
    };
    // The lowest partition wins a tie.
    (0..partition_count)
        .rev()
        .max_by_key(|&partition| score(partition))
        .unwrap_or(0) as usize
}

fn hash(mut value: u32) -> u32 {
    value ^= value >> 15;
    value = value.wrapping_mul(0xeede_0891);
    value ^= value >> 5;
    value = value.wrapping_add(value << 16);
    value ^= value >> 7;
    value ^= value >> 3;
    value ^= value << 6;
    value ^ value >> 17
}
