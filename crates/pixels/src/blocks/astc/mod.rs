//! Two-dimensional ASTC blocks, with low and high dynamic range. An illegal block decodes to magenta, as on a GPU.

mod endpoints;
mod integers;
mod partition;
mod weights;

use half::f16;

use self::endpoints::Endpoints;
use self::integers::{Range, bits};
use self::weights::WeightGrid;

/// What a block decodes to: 16-bit normalised values, sRGB bytes, or half floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Profile {
    Linear,
    Srgb,
    Hdr,
}

const VOID_EXTENT_MODE: u32 = 0x1fc;
const MAX_COLOUR_VALUES: usize = 18;

/// Decodes sixteen bytes into the texels of a block, row by row.
pub(super) fn decode(block: &[u8], extent: [u32; 2], profile: Profile, output: &mut [u8]) {
    let block = block
        .iter()
        .rev()
        .fold(0u128, |word, &byte| word << 8 | u128::from(byte));
    let texels = if bits(block, 0, 9) == VOID_EXTENT_MODE {
        constant_colour(block, profile).map(|colour| vec![colour])
    } else {
        interpolated_colours(block, extent, profile)
    };
    let magenta = [u16::MAX, 0, u16::MAX, u16::MAX].map(|value| from_normalised(value, profile));
    let texels = texels.unwrap_or_else(|| vec![magenta]);
    let channels = texels.iter().flatten().cycle();
    if profile == Profile::Srgb {
        output
            .iter_mut()
            .zip(channels)
            .for_each(|(byte, value)| *byte = (value >> 8) as u8);
    } else {
        output
            .chunks_exact_mut(2)
            .zip(channels)
            .for_each(|(bytes, value)| bytes.copy_from_slice(&value.to_le_bytes()));
    }
}

fn from_normalised(value: u16, profile: Profile) -> u16 {
    if profile == Profile::Hdr {
        f16::from_f32(f32::from(value) / 65535.0).to_bits()
    } else {
        value
    }
}

/// Turns an interpolated, roughly logarithmic value into a half float.
fn from_logarithmic(value: u16) -> u16 {
    const LARGEST_HALF: u16 = 0x7bff;
    let mantissa = match value & 0x7ff {
        low @ ..512 => 3 * low,
        middle @ 512..1536 => 4 * middle - 512,
        high => 5 * high - 2048,
    };
    ((value >> 11 << 10) + (mantissa >> 3)).min(LARGEST_HALF)
}

fn constant_colour(block: u128, profile: Profile) -> Option<[u16; 4]> {
    let colour = [64, 80, 96, 112].map(|offset| bits(block, offset, 16) as u16);
    match bits(block, 9, 1) {
        0 => Some(colour.map(|value| from_normalised(value, profile))),
        _ => (profile == Profile::Hdr).then_some(colour),
    }
}

fn interpolated_colours(block: u128, [width, height]: [u32; 2], profile: Profile) -> Option<Vec<[u16; 4]>> {
    let grid = WeightGrid::parse(block, [width, height])?;
    let partition_count = bits(block, 11, 2) + 1;
    if partition_count == 4 && grid.dual_plane {
        return None;
    }
    // Fields whose presence varies are stacked below the weights, which fill the block from the top.
    let mut end = 128 - grid.bit_count;
    let modes = endpoint_modes(block, partition_count, &mut end);
    let second_plane_channel = grid.dual_plane.then(|| {
        end -= 2;
        bits(block, end, 2) as usize
    });
    let start = if partition_count == 1 { 17 } else { 29 };
    let endpoints = read_endpoints(block, start, end.checked_sub(start)?, &modes)?;
    if profile != Profile::Hdr && endpoints.iter().any(|pair| pair.is_hdr.contains(&true)) {
        return None;
    }

    let texel = |index: u32| {
        let x = index % width;
        let y = index / width;
        let pair = &endpoints[partition::select(bits(block, 13, 10), partition_count, [x, y], width * height < 31)];
        let weights = grid.at([x, y], [width, height]);
        std::array::from_fn(|channel| {
            let weight = weights[usize::from(second_plane_channel == Some(channel))];
            let widen = |value: i32| match (pair.is_hdr[channel], profile) {
                (true, _) => value << 4,
                (false, Profile::Srgb) => value << 8 | 0x80,
                (false, _) => value * 257,
            };
            let value =
                ((widen(pair.low[channel]) * (64 - weight) + widen(pair.high[channel]) * weight + 32) / 64) as u16;
            if pair.is_hdr[channel] {
                from_logarithmic(value)
            } else {
                from_normalised(value, profile)
            }
        })
    };
    Some((0..width * height).map(texel).collect())
}

/// Each partition's colour endpoint mode. Lowers `end` by the bits that are kept below the weights.
fn endpoint_modes(block: u128, partition_count: u32, end: &mut u32) -> Vec<u32> {
    if partition_count == 1 {
        return vec![bits(block, 13, 4)];
    }
    let Some(base_class) = bits(block, 23, 2).checked_sub(1) else {
        return vec![bits(block, 25, 4); partition_count as usize];
    };
    let extra_bits = 3 * partition_count - 4;
    *end -= extra_bits;
    let field = bits(block, 25, 4) | bits(block, *end, extra_bits) << 4;
    let mode = |index: u32| (base_class + (field >> index & 1)) << 2 | field >> (partition_count + 2 * index) & 3;
    (0..partition_count).map(mode).collect()
}

fn read_endpoints(block: u128, start: u32, available_bits: u32, modes: &[u32]) -> Option<Vec<Endpoints>> {
    let values_of = |mode: u32| (mode as usize / 4 + 1) * 2;
    let count: usize = modes.iter().map(|&mode| values_of(mode)).sum();
    if count > MAX_COLOUR_VALUES {
        return None;
    }
    let range = Range::finest_for_colours(count as u32, available_bits)?;
    let mut values = range
        .read(block >> start, count as u32)
        .into_iter()
        .map(|value| range.colour(value));
    let decode = |&mode: &u32| {
        let mut own = [0; 8];
        own[..values_of(mode)].fill_with(|| values.next().unwrap_or(0));
        Endpoints::decode(mode, own)
    };
    Some(modes.iter().map(decode).collect())
}
