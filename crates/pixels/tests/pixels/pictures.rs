use vkreel_pixels::{DisplayMapping, Region, Texels};
use vulkanalia::vk::Format;

use crate::colour_texels;

fn unusual_values() -> Texels<'static> {
    let colours = [
        [f32::NAN, 0.5, 0.0, 1.0],
        [f32::INFINITY, 1.0, 0.0, 1.0],
        [-1.0, 0.0, 0.0, 1.0],
        [4.0, 0.5, 0.25, 0.2],
    ];
    Texels::from_colours(&colours, 2, 2).unwrap()
}

#[test]
fn screenshots_keep_bytes_and_clamp_floats() {
    let stored = colour_texels(Format::B8G8R8A8_SRGB, &[1, 2, 3, 0, 200, 100, 50, 7], 2, 1);
    assert_eq!(stored.to_screenshot().into_raw(), [3, 2, 1, 50, 100, 200]);
    assert_eq!(
        colour_texels(Format::R8G8_SRGB, &[7, 130], 1, 1)
            .to_screenshot()
            .into_raw(),
        [7, 130, 0]
    );
    assert_eq!(
        unusual_values().to_screenshot().into_raw(),
        [0, 128, 0, 255, 255, 0, 0, 0, 0, 255, 128, 64]
    );
}

#[test]
fn statistics_count_invalid_values_and_leave_them_out_of_the_mean() {
    let statistics = unusual_values().statistics();
    let red = statistics.channels[0];
    assert_eq!(
        [red.min, red.max, red.mean(), statistics.channels[1].mean()],
        [-1.0, 4.0, 1.5, 0.5]
    );
    assert_eq!(
        [
            statistics.nan_texels,
            statistics.infinite_texels,
            statistics.negative_texels
        ],
        [1, 1, 1]
    );
    assert_eq!(statistics.range([false, true, true, false]), Some([0.0, 1.0]));
    assert_eq!(unusual_values().histogram([0.0, 1.0], 2)[1], [1, 3]);
    let bottom_row = Region {
        x: 0,
        y: 1,
        width: 2,
        height: 1,
    };
    assert_eq!(unusual_values().region_statistics(bottom_row).unwrap().nan_texels, 0);
    assert!(
        unusual_values()
            .region_statistics(Region {
                x: u32::MAX,
                ..bottom_row
            })
            .is_err()
    );
}

#[test]
fn display_maps_range_and_channels() {
    let last = |mapping: DisplayMapping| unusual_values().display(&mapping).get_pixel(1, 1).0;
    let plain = DisplayMapping::default();
    assert_eq!(last(plain), [255, 128, 64, 51]);
    assert_eq!(
        last(DisplayMapping {
            range: Some([0.0, 5.0]),
            channels: "rb".parse().unwrap(),
            ..plain
        }),
        [204, 0, 13, 255]
    );
    assert_eq!(
        last(DisplayMapping {
            channels: "A".parse().unwrap(),
            ..plain
        }),
        [51, 51, 51, 255]
    );
    assert_eq!(last(DisplayMapping { gamma: true, ..plain })[1], 188);
    assert_eq!(
        last(DisplayMapping {
            highlight_invalid: true,
            flip_y: true,
            ..plain
        }),
        [0, 255, 0, 255]
    );
}

#[test]
fn samples_are_averaged_in_linear_light() {
    let samples = [&[0u8; 4], &[255; 4]].map(|bytes| colour_texels(Format::R8G8B8A8_SRGB, bytes, 1, 1));
    assert_eq!(Texels::resolve(&samples).unwrap().stored_bytes(), [188, 188, 188, 128]);
}
