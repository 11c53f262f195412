//! The sixteen ways in which a partition stores the two colours that it interpolates.

/// Two colours. A channel has eight bits, or twelve logarithmic ones if it has high dynamic range.
pub(super) struct Endpoints {
    pub low: [i32; 4],
    pub high: [i32; 4],
    pub is_hdr: [bool; 4],
}

type Pair = [[i32; 4]; 2];

const HDR_ONE: i32 = 0x780;

impl Endpoints {
    pub fn decode(mode: u32, values: [i32; 8]) -> Self {
        let grey = |[low, high]: [i32; 2]| [[low; 3], [high; 3]];
        let colours = match mode {
            2 => grey(hdr_wide_luminance(values)),
            3 => grey(hdr_narrow_luminance(values)),
            7 => hdr_base_and_scale(values),
            11 | 14 | 15 => hdr_direct(values),
            _ => {
                let [low, high] = low_range(mode, values).map(|colour| colour.map(|value| value.clamp(0, 255)));
                return Self {
                    low,
                    high,
                    is_hdr: [false; 4],
                };
            }
        };
        let alphas = match mode {
            14 => [values[6], values[7]],
            15 => hdr_alpha(values[6], values[7]),
            _ => [HDR_ONE; 2],
        };
        let [low, high] = [0, 1].map(|end| {
            let [red, green, blue] = colours[end];
            [red, green, blue, alphas[end]].map(|value| value.clamp(0, 0xfff))
        });
        Self {
            low,
            high,
            is_hdr: [true, true, true, mode != 14],
        }
    }
}

fn low_range(mode: u32, values: [i32; 8]) -> Pair {
    let grey = |luminance, alpha| [luminance, luminance, luminance, alpha];
    let [first, second, third, fourth, fifth, sixth, ..] = values;
    let scaled = |alpha| {
        [
            (first * fourth) >> 8,
            (second * fourth) >> 8,
            (third * fourth) >> 8,
            alpha,
        ]
    };
    let direct = |channel: usize| [values[2 * channel], values[2 * channel + 1]];
    let offset = |channel: usize| base_and_sum(direct(channel));
    match mode {
        0 => [grey(first, 255), grey(second, 255)],
        1 => {
            let luminance = first >> 2 | second & 0xc0;
            [grey(luminance, 255), grey(luminance + (second & 0x3f), 255)]
        }
        4 => [grey(first, third), grey(second, fourth)],
        5 => [0, 1].map(|end| grey(offset(0)[end], offset(1)[end])),
        6 => [scaled(255), [first, second, third, 255]],
        10 => [scaled(fifth), [first, second, third, sixth]],
        8 => ordered([direct(0), direct(1), direct(2), [255; 2]]),
        9 => ordered([offset(0), offset(1), offset(2), [255; 2]]),
        12 => ordered([0, 1, 2, 3].map(direct)),
        _ => ordered([0, 1, 2, 3].map(offset)),
    }
}

/// The second value lends its top bit to the first, and the rest of it is a signed offset.
fn base_and_sum([first, second]: [i32; 2]) -> [i32; 2] {
    let base = first >> 1 | second & 0x80;
    [base, base + sign_extend(second >> 1, 6)]
}

/// Storing the brighter colour first signals that red and green are relative to blue.
fn ordered(channels: [[i32; 2]; 4]) -> Pair {
    let [low, high] = [0, 1].map(|end| channels.map(|pair| pair[end]));
    let brightness = |colour: [i32; 4]| colour[0] + colour[1] + colour[2];
    if brightness(high) >= brightness(low) {
        return [low, high];
    }
    [high, low].map(|[red, green, blue, alpha]| [(red + blue) >> 1, (green + blue) >> 1, blue, alpha])
}

fn sign_extend(value: i32, bits: u32) -> i32 {
    value << (32 - bits) >> (32 - bits)
}

fn hdr_wide_luminance([first, second, ..]: [i32; 8]) -> [i32; 2] {
    if second >= first {
        [first << 4, second << 4]
    } else {
        [(second << 4) + 8, (first << 4) - 8]
    }
}

fn hdr_narrow_luminance([first, second, ..]: [i32; 8]) -> [i32; 2] {
    let (base, offset) = if first & 0x80 != 0 {
        ((second & 0xe0) << 4 | (first & 0x7f) << 2, (second & 0x1f) << 2)
    } else {
        ((second & 0xf0) << 4 | (first & 0x7f) << 1, (second & 0x0f) << 1)
    };
    [base, base + offset]
}

/// Gives spare bits to fields. A rule is: the submodes it holds in, as a mask; the field; the spare bit; its place.
fn distribute(fields: &mut [i32], submode: usize, spare_bits: &[i32], rules: &[(u8, usize, usize, u32)]) {
    for &(submodes, field, spare, place) in rules {
        if submodes >> submode & 1 == 1 {
            fields[field] |= (spare_bits[spare] & 1) << place;
        }
    }
}

fn with_major_first(mut colours: [[i32; 3]; 2], major_channel: i32) -> [[i32; 3]; 2] {
    colours
        .iter_mut()
        .for_each(|colour| colour.swap(0, major_channel as usize));
    colours
}

fn hdr_base_and_scale([first, second, third, fourth, ..]: [i32; 8]) -> [[i32; 3]; 2] {
    #[rustfmt::skip]
    const RULES: [(u8, usize, usize, u32); 17] = [
        (0x30, 1, 0, 6), (0x3a, 1, 1, 5), (0x30, 2, 2, 6), (0x3a, 2, 3, 5), (0x3d, 3, 6, 5), (0x2d, 3, 5, 6),
        (0x04, 3, 4, 7), (0x3b, 0, 4, 6), (0x04, 0, 3, 6), (0x10, 0, 5, 7), (0x0f, 0, 2, 7), (0x05, 0, 1, 8),
        (0x0a, 0, 0, 8), (0x05, 0, 0, 9), (0x02, 0, 6, 9), (0x01, 0, 3, 10), (0x02, 0, 5, 10),
    ];
    let selector = first >> 6 | second >> 7 << 2 | third >> 7 << 3;
    let (major_channel, submode) = match selector {
        15 => (0, 5),
        12.. => (selector & 3, 4),
        _ => (selector >> 2, selector as usize & 3),
    };
    let mut fields = [first & 0x3f, second & 0x1f, third & 0x1f, fourth & 0x1f];
    let spare_bits = [
        second >> 6,
        second >> 5,
        third >> 6,
        third >> 5,
        fourth >> 7,
        fourth >> 6,
        fourth >> 5,
    ];
    distribute(&mut fields, submode, &spare_bits, &RULES);
    let [major, next, last, scale] = fields.map(|field| field << [1, 1, 2, 3, 4, 5][submode]);
    let high = if submode == 5 {
        [major, next, last]
    } else {
        [major, major - next, major - last]
    };
    with_major_first([high.map(|value| value - scale), high], major_channel)
}

fn hdr_direct([first, second, third, fourth, fifth, sixth, ..]: [i32; 8]) -> [[i32; 3]; 2] {
    #[rustfmt::skip]
    const RULES: [(u8, usize, usize, u32); 17] = [
        (0xa4, 0, 0, 9), (0x08, 0, 2, 9), (0x50, 0, 4, 9), (0x50, 0, 5, 10), (0xa0, 0, 1, 10), (0xc0, 0, 2, 11),
        (0x04, 1, 1, 6), (0xe8, 1, 3, 6), (0x20, 1, 2, 7), (0x5b, 2, 0, 6), (0x5b, 3, 1, 6), (0x12, 2, 2, 7),
        (0x12, 3, 3, 7), (0xaf, 4, 4, 5), (0xaf, 5, 5, 5), (0x05, 4, 2, 6), (0x05, 5, 3, 6),
    ];
    let major_channel = fifth >> 7 | sixth >> 7 << 1;
    if major_channel == 3 {
        return [
            [first << 4, third << 4, (fifth & 0x7f) << 5],
            [second << 4, fourth << 4, (sixth & 0x7f) << 5],
        ];
    }
    let submode = (second >> 7 | third >> 7 << 1 | fourth >> 7 << 2) as usize;
    let mut fields = [
        first | (second & 0x40) << 2,
        second & 0x3f,
        third & 0x3f,
        fourth & 0x3f,
        fifth & 0x1f,
        sixth & 0x1f,
    ];
    let spare_bits = [third >> 6, fourth >> 6, fifth >> 6, sixth >> 6, fifth >> 5, sixth >> 5];
    distribute(&mut fields, submode, &spare_bits, &RULES);
    for correction in &mut fields[4..] {
        *correction = sign_extend(*correction, [7, 6, 7, 6, 5, 6, 5, 6][submode]);
    }
    let [major, spread, next, last, next_correction, last_correction] = fields.map(|field| field << (submode >> 1 ^ 3));
    let low = [
        major - spread,
        major - next - spread - next_correction,
        major - last - spread - last_correction,
    ];
    with_major_first([low, [major, major - next, major - last]], major_channel)
}

fn hdr_alpha(first: i32, second: i32) -> [i32; 2] {
    let submode = (first >> 7 | second >> 7 << 1) as u32;
    let first = first & 0x7f;
    let second = second & 0x7f;
    if submode == 3 {
        return [first << 5, second << 5];
    }
    let base = (first | second << (submode + 1) & 0x780) << (4 - submode);
    [base, base + (sign_extend(second, 6 - submode) << (4 - submode))]
}
