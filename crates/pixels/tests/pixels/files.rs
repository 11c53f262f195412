use std::path::Path;

use ddsfile::{Dds, DxgiFormat};
use vkreel_pixels::{DdsShape, DisplayMapping, FileType, Texels, encode_dds, load_image, screenshot_path};
use vulkanalia::vk::Format;

use crate::colour_texels;

fn saved_and_loaded(texels: &Texels<'_>, name: &str) -> Texels<'static> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new folder").join(name);
    texels
        .save(&path, FileType::from_path(&path).unwrap(), &DisplayMapping::default())
        .unwrap();
    load_image(&path).unwrap()
}

#[test]
fn eight_bit_files_keep_the_stored_bytes() {
    let bytes = [10, 20, 30, 40, 250, 128, 0, 255];
    for name in ["a.png", "a.BMP", "a.tga"] {
        assert_eq!(
            saved_and_loaded(&colour_texels(Format::R8G8B8A8_SRGB, &bytes, 1, 2), name).stored_bytes(),
            bytes
        );
    }
    let jpeg = saved_and_loaded(&colour_texels(Format::R8G8B8_UNORM, &[100; 3], 1, 1), "a.jpeg");
    assert!(jpeg.stored_bytes()[0].abs_diff(100) <= 1);
}

#[test]
fn float_files_keep_the_range() {
    let texels = Texels::from_colours(&[[64.0, -2.0, 0.5, 0.25]], 1, 1).unwrap();
    assert_eq!(
        saved_and_loaded(&texels, "a.exr").texel(0, 0).unwrap().to_f32(),
        [64.0, -2.0, 0.5, 0.25]
    );
    assert_eq!(
        saved_and_loaded(&texels, "a.hdr").texel(0, 0).unwrap().to_f32(),
        [64.0, 0.0, 0.5, 1.0]
    );
}

#[test]
fn dds_keeps_blocks_and_widens_what_direct3d_lacks() {
    let blocks: Vec<u8> = (0..40).collect();
    let mips = [(&blocks[..32], 8), (&blocks[32..], 4)];
    let mips = mips.map(|(bytes, side)| colour_texels(Format::BC1_RGBA_SRGB_BLOCK, bytes, side, side));
    let dds = Dds::read(
        &encode_dds(
            &mips,
            DdsShape {
                mip_levels: 2,
                ..DdsShape::default()
            },
        )
        .unwrap()[..],
    )
    .unwrap();
    assert_eq!(
        (dds.get_dxgi_format(), dds.get_num_mipmap_levels()),
        (Some(DxgiFormat::BC1_UNorm_sRGB), 2)
    );
    assert_eq!(dds.data, blocks);

    let file = colour_texels(Format::B8G8R8_UINT, &[1, 2, 3], 1, 1).encode(FileType::Dds, &DisplayMapping::default());
    assert_eq!(
        Dds::read(&file.unwrap()[..]).unwrap().data,
        [3u32, 2, 1, 1].map(u32::to_le_bytes).concat()
    );
}

#[test]
fn a_screenshot_is_opaque_rgb_and_a_thumbnail_is_small() {
    let folder = tempfile::tempdir().unwrap();
    let bytes = [200, 100, 50, 0].repeat(64 * 32);
    let texels = colour_texels(Format::B8G8R8A8_UNORM, &bytes, 64, 32);
    texels.save_screenshot(&screenshot_path(folder.path(), 42)).unwrap();
    let screenshot = image::open(folder.path().join("frame-000042.png")).unwrap();
    assert_eq!(screenshot.as_rgb8().unwrap().get_pixel(63, 31).0, [50, 100, 200]);
    let thumbnail = image::load_from_memory(&texels.thumbnail_jpeg(16).unwrap())
        .unwrap()
        .into_rgb8();
    assert_eq!(thumbnail.dimensions(), (16, 8));
    assert!(thumbnail.get_pixel(8, 4)[2].abs_diff(200) < 4);
}

#[test]
fn bad_paths_are_named() {
    assert!(
        FileType::from_path(Path::new("a.gif"))
            .unwrap_err()
            .to_string()
            .contains("'gif'")
    );
    assert!(
        load_image(Path::new("missing.png"))
            .unwrap_err()
            .to_string()
            .contains("missing.png")
    );
}
