use proptest::prelude::*;
use vkreel_pixels::{AttributeDecoder, Texel, Texels, slice_size};
use vkreel_schema::FormatInfo;
use vulkanalia::vk::{Format, ImageAspectFlags as Aspect};

use crate::{assert_close, colour_texels};

fn decode(format: Format, bytes: &[u8]) -> Texel {
    colour_texels(format, bytes, 1, 1).texel(0, 0).unwrap()
}

#[track_caller]
fn check(format: Format, bytes: &[u8], expected: [f64; 4]) {
    assert_close(decode(format, bytes).to_f64(), expected);
}

#[test]
fn normalised_and_scaled_channels() {
    check(Format::B8G8R8A8_UNORM, &[0, 51, 255, 102], [1.0, 0.2, 0.0, 0.4]);
    check(Format::R8G8B8_SNORM, &[0x80, 0x81, 0x7f], [-1.0, -1.0, 1.0, 1.0]);
    check(
        Format::R8G8B8A8_SRGB,
        &[188, 10, 255, 51],
        [0.502_886, 0.003_035, 1.0, 0.2],
    );
    check(Format::R16G16_SSCALED, &[0xfe, 0xff, 0, 1], [-2.0, 256.0, 0.0, 1.0]);
    check(Format::A8_UNORM, &[51], [0.0, 0.0, 0.0, 0.2]);
    check(Format::R16G16_SFIXED5_NV, &[48, 0, 0xf0, 0xff], [1.5, -0.5, 0.0, 1.0]);
}

#[test]
fn integers_keep_every_bit() {
    assert_eq!(decode(Format::R64_UINT, &[0xff; 8]), Texel::Uint([u64::MAX, 0, 0, 1]));
    assert_eq!(decode(Format::R8G8_SINT, &[0x80, 5]), Texel::Sint([-128, 5, 0, 1]));
    let packed = (2u32 << 30 | 0x3ff << 20 | 7 << 10 | 0x200).to_le_bytes();
    assert_eq!(
        decode(Format::A2B10G10R10_SINT_PACK32, &packed),
        Texel::Sint([-512, 7, -1, -2])
    );
    assert_eq!(
        decode(Format::A2R10G10B10_UINT_PACK32, &packed),
        Texel::Uint([1023, 7, 512, 2])
    );
}

#[test]
fn packed_channels_are_named_from_the_highest_bit() {
    check(Format::R4G4_UNORM_PACK8, &[0x3f], [0.2, 1.0, 0.0, 1.0]);
    check(
        Format::B4G4R4A4_UNORM_PACK16,
        &0x369fu16.to_le_bytes(),
        [0.6, 0.4, 0.2, 1.0],
    );
    check(
        Format::B5G6R5_UNORM_PACK16,
        &(21u16 << 5 | 31).to_le_bytes(),
        [1.0, 1.0 / 3.0, 0.0, 1.0],
    );
    check(
        Format::A1R5G5B5_UNORM_PACK16,
        &0x7c00u16.to_le_bytes(),
        [1.0, 0.0, 0.0, 0.0],
    );
    check(
        Format::R10X6G10X6_UNORM_2PACK16,
        &[0xc0, 0xff, 0x7f, 0x55],
        [1.0, 1.0 / 3.0, 0.0, 1.0],
    );
}

#[test]
fn floats_of_every_width() {
    check(Format::R16G16_SFLOAT, &[0x00, 0x3e, 0x00, 0xc0], [1.5, -2.0, 0.0, 1.0]);
    check(Format::R64_SFLOAT, &0.3f64.to_le_bytes(), [0.3, 0.0, 0.0, 1.0]);
    let red = 15u32 << 6 | 32;
    let green = 16 << 6;
    let blue = 14 << 5 | 8;
    check(
        Format::B10G11R11_UFLOAT_PACK32,
        &(blue << 22 | green << 11 | red).to_le_bytes(),
        [1.5, 2.0, 0.625, 1.0],
    );
    let shared = 17u32 << 27 | 64 << 18 | 384 << 9 | 256;
    check(
        Format::E5B9G9R9_UFLOAT_PACK32,
        &shared.to_le_bytes(),
        [2.0, 3.0, 0.5, 1.0],
    );
    assert_eq!(
        decode(Format::B10G11R11_UFLOAT_PACK32, &[0xc0, 0x07, 0, 0]).to_f64()[0],
        f64::INFINITY
    );
}

#[test]
fn depth_stencil_and_planes_are_read_one_aspect_at_a_time() {
    let second = |format, aspect, bytes: &[u8]| Texels::new(bytes, format, aspect, 2, 1).unwrap().texel(1, 0).unwrap();
    let depth = second(
        Format::D24_UNORM_S8_UINT,
        Aspect::DEPTH,
        &[0, 0, 0, 0, 0x33, 0x33, 0x33, 0xab],
    );
    assert_close(depth.to_f64(), [0.2, 0.0, 0.0, 1.0]);
    assert_eq!(
        second(Format::D16_UNORM_S8_UINT, Aspect::DEPTH, &[0, 0, 255, 255]).to_f64()[0],
        1.0
    );
    assert_eq!(
        second(Format::D32_SFLOAT_S8_UINT, Aspect::DEPTH, &[0, 0, 0, 0, 0, 0, 0, 0x3f]).to_f64()[0],
        0.5
    );
    assert_eq!(
        second(Format::D32_SFLOAT_S8_UINT, Aspect::STENCIL, &[1, 9]),
        Texel::Uint([9, 0, 0, 1])
    );
    let chroma = second(Format::G8_B8R8_2PLANE_420_UNORM, Aspect::PLANE_1, &[0, 0, 51, 255]);
    assert_close(chroma.to_f64(), [0.2, 1.0, 0.0, 1.0]);
    assert_close(
        second(Format::G8B8G8R8_422_UNORM, Aspect::COLOR, &[0, 51, 102, 255]).to_f64(),
        [1.0, 0.4, 0.2, 1.0],
    );
}

#[test]
fn attributes_are_read_at_any_offset_but_not_past_the_end() {
    let decoder = AttributeDecoder::new(Format::R16G16_UINT).unwrap();
    assert_eq!((decoder.size(), decoder.component_count()), (4, 2));
    assert_eq!(decoder.decode(&[9, 1, 0, 0, 1], 1), Some(Texel::Uint([1, 256, 0, 1])));
    assert_eq!(decoder.decode(&[9, 1, 0, 0, 1], 2), None);
}

#[test]
fn errors_name_the_cause() {
    let message = |format, aspect| Texels::new(&[0; 7], format, aspect, 2, 1).unwrap_err().to_string();
    assert!(message(Format::R32_UINT, Aspect::COLOR).ends_with("take 8 bytes, but there are 7"));
    assert!(message(Format::D16_UNORM, Aspect::STENCIL).contains("D16_UNORM has no aspect STENCIL"));
    assert!(message(Format::PVRTC1_4BPP_UNORM_BLOCK_IMG, Aspect::COLOR).contains("cannot be decoded"));
    let outside = colour_texels(Format::R8_UINT, &[0; 6], 3, 2).texel(3, 0).unwrap_err();
    assert_eq!(
        outside.to_string(),
        "pixel (3, 0) is outside the image: x is 0 to 2, y is 0 to 1"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn every_format_decodes_any_bytes(bytes in prop::collection::vec(any::<u8>(), 1600), width in 1..8u32, height in 1..8u32) {
        for info in FormatInfo::all() {
            let has_no_decoder = info.block_extent[2] > 1 || info.name.contains("PVRTC") || info.name.contains("FPENCODING");
            for aspect in info.aspects().into_iter().filter(|_| !has_no_decoder) {
                let texels = Texels::new(&bytes, info.format, aspect, width, height).unwrap();
                prop_assert_eq!(texels.stored_bytes().len() as u64, slice_size(info.format, aspect, width, height).unwrap());
                prop_assert_eq!(texels.statistics().texel_count, u64::from(width * height));
                prop_assert_eq!(texels.to_screenshot().dimensions(), (width, height));
            }
        }
    }
}
