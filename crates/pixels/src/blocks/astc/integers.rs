//! ASTC's integer sequences, in which each value is some low bits under an optional base-3 or base-5 digit.

/// `count` bits from `offset` up.
pub(super) fn bits(word: u128, offset: u32, count: u32) -> u32 {
    (word >> offset) as u32 & ((1 << count) - 1)
}

/// The values 0 to `base << low_bits`, with a base of 1, 3 or 5.
#[derive(Clone, Copy)]
pub(super) struct Range {
    base: u32,
    low_bits: u32,
}

/// The number of values in each range, in the order that block modes count them.
const LEVELS: [u32; 21] = [
    2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 40, 48, 64, 80, 96, 128, 160, 192, 256,
];
const COARSEST_COLOUR_RANGE: usize = 4;

impl Range {
    pub fn by_index(index: usize) -> Self {
        let low_bits = LEVELS[index].trailing_zeros();
        Self {
            base: LEVELS[index] >> low_bits,
            low_bits,
        }
    }

    pub fn finest_for_colours(count: u32, available_bits: u32) -> Option<Self> {
        let mut ranges = (COARSEST_COLOUR_RANGE..LEVELS.len()).rev().map(Self::by_index);
        ranges.find(|range| range.bit_count(count) <= available_bits)
    }

    pub fn bit_count(self, count: u32) -> u32 {
        count * self.low_bits
            + match self.base {
                3 => (8 * count).div_ceil(5),
                5 => (7 * count).div_ceil(3),
                _ => 0,
            }
    }

    /// Reads `count` values from the low end of `stream`.
    pub fn read(self, stream: u128, count: u32) -> Vec<u32> {
        let mut stream = stream & ((1 << self.bit_count(count)) - 1);
        let mut take = |count: u32| {
            let value = bits(stream, 0, count);
            stream >>= count;
            value
        };
        // The digits of a group are packed together, and their bits are spread between the values' low bits.
        let spread: &[u32] = match self.base {
            3 => &[2, 2, 1, 2, 1],
            5 => &[3, 2, 2],
            _ => &[0],
        };
        let mut values = Vec::new();
        while values.len() < count as usize {
            let first = values.len();
            let mut packed = 0;
            let mut packed_bits = 0;
            for &digit_bits in spread {
                values.push(take(self.low_bits));
                packed |= take(digit_bits) << packed_bits;
                packed_bits += digit_bits;
            }
            let digits = if self.base == 5 {
                unpack_quints(packed)
            } else {
                unpack_trits(packed)
            };
            values[first..]
                .iter_mut()
                .zip(digits)
                .for_each(|(value, digit)| *value |= digit << self.low_bits);
        }
        values.truncate(count as usize);
        values
    }

    /// Scales a value to 0 to 255.
    pub fn colour(self, value: u32) -> i32 {
        let upper = (value & ((1 << self.low_bits) - 1)) >> 1;
        let (spread, step) = match (self.base, self.low_bits) {
            (1, _) => return replicate(value, self.low_bits, 8),
            (3, 1) => (0, 204),
            (3, 2) => (upper * 0b1_0001_0110, 93),
            (3, 3) => (upper << 7 | upper << 2 | upper, 44),
            (3, 4) => (upper << 6 | upper, 22),
            (3, 5) => (upper << 5 | upper >> 2, 11),
            (3, _) => (upper << 4 | upper >> 4, 5),
            (_, 1) => (0, 113),
            (_, 2) => (upper * 0b1_0000_1100, 54),
            (_, 3) => (upper << 7 | upper << 1 | upper >> 1, 26),
            (_, 4) => (upper << 6 | upper >> 1, 13),
            (_, _) => (upper << 5 | upper >> 3, 6),
        };
        self.scale(value, spread, step, 9)
    }

    /// Scales a value to 0 to 64.
    pub fn weight(self, value: u32) -> i32 {
        let upper = (value & ((1 << self.low_bits) - 1)) >> 1;
        let six_bits = match (self.base, self.low_bits) {
            (1, _) => replicate(value, self.low_bits, 6),
            (base, 0) => return (value * 64 / (base - 1)) as i32,
            (3, 1) => self.scale(value, 0, 50, 7),
            (3, 2) => self.scale(value, upper * 0b100_0101, 23, 7),
            (3, _) => self.scale(value, upper << 5 | upper, 11, 7),
            (_, 1) => self.scale(value, 0, 28, 7),
            (_, _) => self.scale(value, upper * 0b100_0010, 13, 7),
        };
        six_bits + i32::from(six_bits > 32)
    }

    /// The lowest bit of a value mirrors it about the middle of the range.
    fn scale(self, value: u32, spread: u32, step: u32, width: u32) -> i32 {
        let mirror = (value & 1) * ((1 << width) - 1);
        let scaled = ((value >> self.low_bits) * step + spread) ^ mirror;
        (mirror & 1 << (width - 2) | scaled >> 2) as i32
    }
}

fn replicate(value: u32, from_bits: u32, to_bits: u32) -> i32 {
    let copies = to_bits.div_ceil(from_bits);
    ((0..copies).fold(0, |wide, _| wide << from_bits | value) >> (copies * from_bits - to_bits)) as i32
}

fn unpack_trits(packed: u32) -> [u32; 5] {
    let field = |offset, count| bits(packed.into(), offset, count);
    let (rest, fourth, fifth) = match (field(2, 3), field(5, 2)) {
        (7, _) => (field(5, 3) << 2 | field(0, 2), 2, 2),
        (_, 3) => (field(0, 5), field(7, 1), 2),
        (_, fourth) => (field(0, 5), fourth, field(7, 1)),
    };
    let at_most_two = |pair: u32| pair.min(2);
    match (rest & 3, rest >> 2 & 3) {
        (3, middle) => [at_most_two(middle), rest >> 4, 2, fourth, fifth],
        (low, 3) => [low, 2, 2, fourth, fifth],
        (low, middle) => [low, middle, rest >> 4, fourth, fifth],
    }
}

fn unpack_quints(packed: u32) -> [u32; 5] {
    let field = |offset, count| bits(packed.into(), offset, count);
    let (rest, third) = match (field(1, 2), field(5, 2)) {
        (3, 0) => return [4, 4, if field(0, 1) == 1 { 4 } else { field(3, 2) }, 0, 0],
        (3, high) => (field(3, 2) << 3 | (!high & 3) << 1 | field(0, 1), 4),
        (_, high) => (field(0, 5), high),
    };
    if rest & 7 == 5 {
        [rest >> 3, 4, third, 0, 0]
    } else {
        [rest & 7, rest >> 3, third, 0, 0]
    }
}
