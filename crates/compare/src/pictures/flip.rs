//! FLIP, the difference that a viewer sees when flipping between two pictures (Andersson et al., "FLIP: A Difference
//! Evaluator for Alternating Images", 2020). This is the form for low dynamic range.

use std::f32::consts::{PI, SQRT_2};

use vkreel_pixels::{Texels, srgb_to_linear};

/// A 4K screen that is 0.7 m wide, seen from 0.7 m.
const PIXELS_PER_DEGREE: f32 = 3840.0 * PI / 180.0;
const WHITE: [f32; 3] = [0.950_428_5, 1.0, 1.088_900_4];
const RGB_TO_XYZ: [[f32; 3]; 3] = [
    [0.412_386_56, 0.357_591_5, 0.180_450_49],
    [0.212_636_82, 0.715_183, 0.072_180_2],
    [0.019_330_62, 0.119_197_16, 0.950_372_6],
];
const XYZ_TO_RGB: [[f32; 3]; 3] = [
    [3.241_003_3, -1.537_398_9, -0.498_615_86],
    [-0.969_224_33, 1.875_93, 0.041_554_224],
    [0.055_639_423, -0.204_011_2, 1.057_148_9],
];
/// The eye's contrast sensitivity for lightness, red-green and blue-yellow: each Gaussian's amplitude and scale.
const SENSITIVITIES: [&[(f32, f32)]; 3] = [&[(1.0, 0.0047)], &[(1.0, 0.0053)], &[(34.1, 0.04), (13.5, 0.025)]];
const WIDEST_SCALE: f32 = 0.04;
const COLOUR_EXPONENT: f32 = 0.7;
/// This share of the largest colour distance is spread over this share of the errors.
const KNEE: (f32, f32) = (0.4, 0.95);
/// The width of an edge, in degrees.
const FEATURE_WIDTH: f32 = 0.082;

/// What the eye makes of one pixel.
struct Seen {
    colour: [f32; 3],
    edge: f32,
    point: f32,
}

/// The pictures have one size.
pub(super) fn errors(before: &Texels, after: &Texels) -> Vec<f32> {
    let largest = distance(adapted_lab([0.0, 1.0, 0.0]), adapted_lab([0.0, 0.0, 1.0]));
    let knee = KNEE.0 * largest;
    let error = |(before, after): (Seen, Seen)| {
        let colour = match distance(before.colour, after.colour) {
            small if small < knee => small / knee * KNEE.1,
            large => KNEE.1 + (large - knee) / (largest - knee) * (1.0 - KNEE.1),
        };
        let feature = (before.edge - after.edge).abs().max((before.point - after.point).abs());
        colour.powf(1.0 - (feature / SQRT_2).sqrt())
    };
    see(before).into_iter().zip(see(after)).map(error).collect()
}

fn see(picture: &Texels) -> Vec<Seen> {
    let width = picture.width() as usize;
    let mut opponents: [Vec<f32>; 3] = Default::default();
    for texel in picture.without_srgb_decoding().iter() {
        let [red, green, blue, _] = texel
            .to_f64()
            .map(|value| if value > 0.0 { value.min(1.0) } else { 0.0 });
        let [x, y, z] = relative_xyz([red, green, blue].map(|value| srgb_to_linear(value) as f32));
        // The filters are linear and keep a flat field, so the usual scales and offset of YCxCz would cancel out.
        opponents
            .iter_mut()
            .zip([y, x - y, y - z])
            .for_each(|(plane, value)| plane.push(value));
    }
    let [luminance, red_green, blue_yellow] = [0, 1, 2].map(|at| blur(&opponents[at], width, SENSITIVITIES[at]));

    let deviation = 0.5 * FEATURE_WIDTH * PIXELS_PER_DEGREE;
    let bell = |x: f32| (-x * x / (2.0 * deviation * deviation)).exp();
    let detector = |shape: &dyn Fn(f32) -> f32| balanced(kernel(3.0 * deviation, |x| shape(x) * bell(x)));
    let smooth = detector(&|_| 1.0);
    let strength = |kernel: Vec<f32>| -> Vec<f32> {
        let across = convolve(&opponents[0], width, &kernel, &smooth);
        across
            .iter()
            .zip(convolve(&opponents[0], width, &smooth, &kernel))
            .map(|(x, y)| x.hypot(y))
            .collect()
    };
    let edges = strength(detector(&|x| -x));
    let points = strength(detector(&|x| (x / deviation).powi(2) - 1.0));

    let seen = |at: usize| {
        let relative = [
            luminance[at] + red_green[at],
            luminance[at],
            luminance[at] - blue_yellow[at],
        ];
        let rgb = transform(&XYZ_TO_RGB, [0, 1, 2].map(|axis| relative[axis] * WHITE[axis]));
        Seen {
            colour: adapted_lab(rgb.map(|value| value.clamp(0.0, 1.0))),
            edge: edges[at],
            point: points[at],
        }
    };
    (0..luminance.len()).map(seen).collect()
}

/// Filters with a sum of Gaussians, each of which is separable.
fn blur(plane: &[f32], width: usize, gaussians: &[(f32, f32)]) -> Vec<f32> {
    let radius = 3.0 * (WIDEST_SCALE / 2.0).sqrt() / PI * PIXELS_PER_DEGREE;
    let mut sum = vec![0.0; plane.len()];
    let mut total_weight = 0.0;
    for (amplitude, scale) in gaussians {
        let kernel = kernel(radius, |x| (-(PI * x / PIXELS_PER_DEGREE).powi(2) / scale).exp());
        let weight = amplitude * (PI / scale).sqrt();
        total_weight += weight * kernel.iter().sum::<f32>().powi(2);
        add_scaled(&mut sum, &convolve(plane, width, &kernel, &kernel), weight);
    }
    sum.into_iter().map(|value| value / total_weight).collect()
}

fn kernel(radius: f32, weight: impl Fn(f32) -> f32) -> Vec<f32> {
    let radius = radius.ceil() as i32;
    (-radius..=radius).map(|x| weight(x as f32)).collect()
}

/// Scales the positive weights to add up to 1, and the negative ones to -1.
fn balanced(kernel: Vec<f32>) -> Vec<f32> {
    let total = |like: f32| {
        kernel
            .iter()
            .filter(|weight| (**weight > 0.0) == (like > 0.0))
            .sum::<f32>()
            .abs()
    };
    kernel.iter().map(|weight| weight / total(*weight)).collect()
}

/// Pixels beyond the border repeat the nearest one.
fn convolve(plane: &[f32], width: usize, across: &[f32], down: &[f32]) -> Vec<f32> {
    let radius = across.len() / 2;
    let height = plane.len() / width;
    let mut filtered = vec![0.0; plane.len()];
    let mut padded = vec![0.0; width + 2 * radius];
    for (y, row) in filtered.chunks_mut(width).enumerate() {
        padded.fill(0.0);
        for (tap, weight) in down.iter().enumerate() {
            let source = (y + tap).saturating_sub(radius).min(height - 1);
            add_scaled(&mut padded[radius..], &plane[source * width..][..width], *weight);
        }
        let left = padded[radius];
        let right = padded[radius + width - 1];
        padded[..radius].fill(left);
        padded[radius + width..].fill(right);
        across
            .iter()
            .enumerate()
            .for_each(|(tap, weight)| add_scaled(row, &padded[tap..], *weight));
    }
    filtered
}

fn add_scaled(sums: &mut [f32], values: &[f32], weight: f32) {
    sums.iter_mut()
        .zip(values)
        .for_each(|(sum, value)| *sum += weight * value);
}

fn transform(matrix: &[[f32; 3]; 3], [x, y, z]: [f32; 3]) -> [f32; 3] {
    matrix.map(|row| row[0] * x + row[1] * y + row[2] * z)
}

fn relative_xyz(rgb: [f32; 3]) -> [f32; 3] {
    let xyz = transform(&RGB_TO_XYZ, rgb);
    [0, 1, 2].map(|axis| xyz[axis] / WHITE[axis])
}

/// L*a*b*, with hues fading in the dark as the Hunt effect has it.
fn adapted_lab(rgb: [f32; 3]) -> [f32; 3] {
    const DELTA: f32 = 6.0 / 29.0;
    let curve = |value: f32| {
        if value > DELTA.powi(3) {
            value.cbrt()
        } else {
            value / (3.0 * DELTA * DELTA) + 4.0 / 29.0
        }
    };
    let [x, y, z] = relative_xyz(rgb).map(curve);
    let lightness = 116.0 * y - 16.0;
    [lightness, 5.0 * lightness * (x - y), 2.0 * lightness * (y - z)]
}

fn distance(first: [f32; 3], second: [f32; 3]) -> f32 {
    ((first[0] - second[0]).abs() + (first[1] - second[1]).hypot(first[2] - second[2])).powf(COLOUR_EXPONENT)
}
