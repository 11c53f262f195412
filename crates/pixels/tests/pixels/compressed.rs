use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};
use vulkanalia::vk::Format;

use crate::{assert_close, colour_texels};

const MAGENTA: [f64; 4] = [1.0, 0.0, 1.0, 1.0];

#[track_caller]
fn check(format: Format, block: &[u8], [x, y]: [u32; 2], expected: [f64; 4]) {
    assert_close(
        colour_texels(format, block, 4, 4).texel(x, y).unwrap().to_f64(),
        expected,
    );
}

#[test]
fn bc1_to_bc3() {
    // Red to blue, with the indices 0, 1, 2 and 3 along the first row.
    let colour = [0x00, 0xf8, 0x1f, 0x00, 0b1110_0100, 0, 0, 0];
    check(
        Format::BC1_RGB_UNORM_BLOCK,
        &colour,
        [2, 0],
        [2.0 / 3.0, 0.0, 1.0 / 3.0, 1.0],
    );
    let with_hole = [0x1f, 0x00, 0x00, 0xf8, 0b1110_0100, 0, 0, 0];
    check(Format::BC1_RGBA_UNORM_BLOCK, &with_hole, [3, 0], [0.0; 4]);
    check(Format::BC1_RGB_UNORM_BLOCK, &with_hole, [3, 0], [0.0, 0.0, 0.0, 1.0]);
    check(
        Format::BC2_UNORM_BLOCK,
        &[[0x30, 0, 0, 0, 0, 0, 0, 0], colour].concat(),
        [1, 0],
        [0.0, 0.0, 1.0, 0.2],
    );
    check(
        Format::BC3_UNORM_BLOCK,
        &[[255, 102, 8, 0, 0, 0, 0, 0], colour].concat(),
        [1, 0],
        [0.0, 0.0, 1.0, 0.4],
    );
}

#[test]
fn bc4_and_bc5() {
    let first_third_step = [255, 0, 2, 0, 0, 0, 0, 0];
    check(
        Format::BC4_UNORM_BLOCK,
        &first_third_step,
        [0, 0],
        [6.0 / 7.0, 0.0, 0.0, 1.0],
    );
    let signed = [[127, 0x81, 2, 0, 0, 0, 0, 0], [0x80, 0, 0, 0, 0, 0, 0, 0]].concat();
    check(Format::BC5_SNORM_BLOCK, &signed, [0, 0], [5.0 / 7.0, -1.0, 0.0, 1.0]);
}

#[test]
fn bc6h_and_bc7() {
    // One region with 10-bit endpoints: 495 becomes (495 * 64 + 32) * 31 / 64 = 0x3c00, and 1023 the largest half.
    let bc6h = 0b00011u128 | 495 << 5 | 1023 << 15;
    check(
        Format::BC6H_UFLOAT_BLOCK,
        &bc6h.to_le_bytes(),
        [0, 0],
        [1.0, 65504.0, 0.0, 1.0],
    );
    // Mode 6: seven bits a channel, and a shared low bit of 1.
    let bc7 = 1u128 << 6 | 127 << 7 | 25 << 21 | 76 << 35 | 127 << 49 | 1 << 63;
    check(
        Format::BC7_UNORM_BLOCK,
        &bc7.to_le_bytes(),
        [0, 0],
        [1.0, 0.2, 0.6, 1.0],
    );
}

#[test]
fn etc2_and_eac() {
    // Individual mode: the left half is 0x88, 0x44, 0x22 and the right half 0x11; index 0 of table 0 adds 2.
    let colour = [0x81, 0x41, 0x21, 0, 0, 0, 0, 0];
    let bytes = |channels: [u8; 4]| channels.map(|channel| f64::from(channel) / 255.0);
    check(
        Format::ETC2_R8G8B8_UNORM_BLOCK,
        &colour,
        [0, 0],
        bytes([0x8a, 0x46, 0x24, 255]),
    );
    check(
        Format::ETC2_R8G8B8_UNORM_BLOCK,
        &colour,
        [3, 0],
        bytes([0x13, 0x13, 0x13, 255]),
    );
    // Base 100, multiplier 2, table 0. The second index, which is of the texel below the first, is 7 and adds 14.
    let channel = [100, 0x20, 0b0001_1100, 0, 0, 0, 0, 0];
    check(
        Format::ETC2_R8G8B8A8_UNORM_BLOCK,
        &[channel, colour].concat(),
        [0, 1],
        bytes([0x8a, 0x46, 0x24, 128]),
    );
    check(
        Format::EAC_R11_UNORM_BLOCK,
        &channel,
        [0, 1],
        [(804.0 + 224.0) / 2047.0, 0.0, 0.0, 1.0],
    );
    let negative = [0x9c, 0x00, 0, 0, 0, 0, 0, 0];
    let expected = [(800.0 - 48.0) / 1023.0, -803.0 / 1023.0, 0.0, 1.0];
    check(
        Format::EAC_R11G11_SNORM_BLOCK,
        &[channel, negative].concat(),
        [1, 0],
        expected,
    );
    check(
        Format::ETC2_R8G8B8A1_UNORM_BLOCK,
        &[0x80, 0x80, 0x80, 0, 0, 1, 0, 0],
        [0, 0],
        [0.0; 4],
    );
}

#[test]
fn astc_constant_high_range_and_illegal_blocks() {
    let constant = |is_hdr: u128, colour: u128| (0xffff_ffff_ffff_fdfc | is_hdr << 9 | colour << 64).to_le_bytes();
    check(
        Format::ASTC_6X6_UNORM_BLOCK,
        &constant(0, 0xffff_0000_6666_3333),
        [3, 3],
        [0.2, 0.4, 0.0, 1.0],
    );
    check(
        Format::ASTC_4X4_SFLOAT_BLOCK,
        &constant(1, 0x3c00_0000_3800_4900),
        [0, 0],
        [10.0, 0.5, 0.0, 1.0],
    );
    check(Format::ASTC_4X4_UNORM_BLOCK, &[0; 16], [0, 0], MAGENTA);
    // A 4x4 grid of 2-bit weights over luminances with the exponents 15 and 18. The first weight is at its highest.
    let luminance = (0x42u128 | 2 << 13 | 0x78 << 17 | 0x90 << 25 | 3 << 126).to_le_bytes();
    check(Format::ASTC_4X4_SFLOAT_BLOCK, &luminance, [0, 0], [8.0, 8.0, 8.0, 1.0]);
    check(Format::ASTC_4X4_SFLOAT_BLOCK, &luminance, [1, 0], [1.0; 4]);
    check(Format::ASTC_4X4_UNORM_BLOCK, &luminance, [0, 0], MAGENTA);
}

/// Compares random blocks with another decoder, which clips to eight bits. It panics on illegal blocks, so it sees
/// only those that ours accepts.
fn compare_astc(format: Format, [width, height]: [u32; 2], shape_block: impl Fn(u128) -> u128) {
    let mut random = TestRng::deterministic_rng(RngAlgorithm::XorShift);
    let mut compared = 0;
    while compared < 300 {
        let block = shape_block(random.random()).to_le_bytes();
        let ours = colour_texels(format, &block, width, height);
        if ours.texel(0, 0).unwrap().to_f64() == MAGENTA || block[0] == 0xfc {
            continue;
        }
        let mut theirs = [0; 144];
        texture2ddecoder::decode_astc_block(&block, width as usize, height as usize, &mut theirs);
        for (texel, colour) in ours.iter().zip(theirs) {
            let [blue, green, red, alpha] = colour.to_le_bytes();
            for (value, byte) in texel.to_f64().into_iter().zip([red, green, blue, alpha]) {
                let is_close = (value.min(1.0) * 255.0 - f64::from(byte)).abs() < 1.5;
                assert!(
                    is_close,
                    "{format:?} {block:02x?}: {texel:?} against {:?}",
                    [red, green, blue, alpha]
                );
            }
        }
        compared += 1;
    }
}

#[test]
fn astc_agrees_with_another_decoder_on_random_blocks() {
    compare_astc(Format::ASTC_4X4_UNORM_BLOCK, [4, 4], |block| block);
    compare_astc(Format::ASTC_8X5_UNORM_BLOCK, [8, 5], |block| block);
    compare_astc(Format::ASTC_12X12_UNORM_BLOCK, [12, 12], |block| block);
}

#[test]
fn high_range_astc_agrees_with_another_decoder() {
    // One partition and a 4x4 grid of 2-bit weights, which leaves a whole byte for each endpoint value.
    let with_mode = |block: u128, mode: u128| block >> 17 << 17 | mode << 13 | 0x42;
    // The other decoder does not sign-extend the corrections in the fifth and sixth values, so those stay positive.
    let signs = 0x70 << 49 | 0x70 << 57;
    for (mode, cleared) in [(2, 0), (3, 0), (7, 0), (11, signs), (14, signs), (15, signs)] {
        compare_astc(Format::ASTC_4X4_SFLOAT_BLOCK, [4, 4], |block| {
            with_mode(block, mode) & !cleared
        });
    }
}

#[test]
fn blocks_at_the_edges_are_cropped() {
    let solid = |colour: u16| [&colour.to_le_bytes()[..], &[0; 6]].concat();
    let blocks = [solid(0xf800), solid(0x07e0), solid(0x001f), solid(0xffff)].concat();
    let picture = colour_texels(Format::BC1_RGB_SRGB_BLOCK, &blocks, 5, 6).to_screenshot();
    let corners = [(3, 3), (4, 0), (0, 5), (4, 5)].map(|(x, y)| picture.get_pixel(x, y).0);
    assert_eq!(corners, [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255; 3]]);
}
