//! Random draws.

use super::values;
use crate::program::Abilities;
use crate::random::Random;
use crate::scene::*;

pub fn settings(random: &Random, abilities: &Abilities, pass: &Pass, pipeline: &Pipeline) -> Settings {
    let with = |feature, chance| abilities.features.contains(&feature) && random.percent(chance);
    let has_more_viewports = with(
        Feature::MultiViewport,
        if pipeline.routing == Routing::None { 5 } else { 75 },
    );
    let has_rectangles = with(Feature::DiscardRectangles, 20);
    let some = |has_any: bool| 0..if has_any { 1 + random.below(2) } else { 0 };
    let dynamic = random.pick(Dynamic::ALL);
    Settings {
        dynamic,
        // The validation layer does not read the formats of a pipeline that never rasterises, and then misses them.
        discards_all: (pass.is_render_pass || dynamic == Dynamic::Extended) && random.percent(4),
        cull: random.sometimes(35, || {
            random.pick(&[Cull::Front, Cull::Back, Cull::Front, Cull::Back, Cull::Both])
        }),
        is_front_clockwise: random.percent(50),
        clips_clamped_depth: pipeline.clamps_depth && with(Feature::DepthClipEnable, 25),
        viewport: viewport(random),
        more_viewports: some(has_more_viewports).map(|_| viewport(random)).collect(),
        discard_rectangles: some(has_rectangles)
            .map(|_| values::area_in(random, Area::default()))
            .collect(),
        keeps_only_rectangles: has_rectangles && random.percent(50),
        masked_samples: random.sometimes(if pipeline.shading == Shading::Store { 0 } else { 12 }, || {
            random.below(16) as u8
        }),
        stencil_references: random.sometimes(if pipeline.stencil.is_some() { 100 } else { 0 }, || {
            [values::stencil(random), values::stencil(random)]
        }),
        blend_constants: random.sometimes(if pipeline.blends.is_empty() { 0 } else { 100 }, || random.bytes()),
    }
}

fn viewport(random: &Random) -> Viewport {
    let side = || random.pick(&[(0, 8), (0, 8), (2, 4), (4, 4), (-3, 16), (1, 8)]);
    Viewport {
        area: random.sometimes(25, || {
            let ((x, width), (y, height)) = (side(), side());
            Area(x, y, width, height)
        }),
        is_flipped: random.percent(25),
        depth_range: random.sometimes(20, || Some(random.pick(&[[1, 3], [4, 0], [3, 1]]))),
        scissor: random.sometimes(35, || values::area_in(random, Area::default())),
    }
}

/// Gives a draw that has its state something to draw.
pub fn add_rectangles(random: &Random, abilities: &Abilities, pass: &Pass, draw: &mut Draw) {
    let with = |feature, chance| abilities.features.contains(&feature) && random.percent(chance);
    // Only where one fragment counts at each pixel is the count that it finds certain.
    let shows_count = draw.pipeline.shading == Shading::Store && pass.view_mask == 0 && random.percent(40);
    draw.is_indexed = random.percent(35);
    draw.launch = match () {
        () if with(Feature::MultiDraw, 12) => Launch::Multi,
        () if !with(Feature::MultiDrawIndirect, 30) => Launch::Direct,
        () if with(Feature::DrawIndirectCount, 35) => Launch::IndirectCount,
        () => Launch::Indirect,
    };
    let up_to = |most: u32| if shows_count { 1 } else { 1 + random.below(most) };
    let instances = || {
        (
            random.sometimes(20, || 1 + random.below(2)),
            random.sometimes(30, || up_to(3) - 1),
        )
    };
    let shared = instances();
    for _ in 0..if draw.launch == Launch::Direct { 1 } else { up_to(3) } {
        let (first_instance, more_instances) = if draw.launch == Launch::Multi {
            shared
        } else {
            instances()
        };
        let count = if random.percent(3) {
            0
        } else {
            up_to(if draw.launch == Launch::Direct { 4 } else { 2 })
        };
        let rectangles = (0..count).map(|_| Rectangle {
            shows_count,
            ..rectangle(random, pass, draw)
        });
        let rectangles = rectangles.collect();
        draw.sub_draws.push(SubDraw {
            first_instance,
            more_instances,
            rectangles,
        });
    }
}

fn rectangle(random: &Random, pass: &Pass, Draw { pipeline, settings, .. }: &Draw) -> Rectangle {
    let when = |holds: bool, chance| if holds { chance } else { 0 };
    let is_routed = pipeline.routing != Routing::None;
    let mut color = random.bytes();
    if pipeline.has_alpha_to_coverage {
        color[3] = random.pick(&[0, 255, 255]);
    }
    Rectangle {
        insets: std::array::from_fn(|_| random.pick(&[-4, 0, 0, 0, 1, 3, 4, 5, 7, 8, 9, 11, 12, 15])),
        is_counter_clockwise: random.percent(50),
        layer: random.sometimes(when(is_routed, 100), || random.below(pass.more_layers + 1)),
        viewport: random.sometimes(when(is_routed, 100), || random.index(settings.viewports().len())),
        depth: if random.percent(10) {
            random.pick(&[-8, 40])
        } else {
            random.within(1..=27)
        },
        slopes: random.sometimes(30, || random.pick(&[[1, 0], [-1, 0], [0, 1], [0, -1], [1, -1]])),
        clip_column: random.sometimes(when(pipeline.has_distances, 50), || 1 + random.below(6)),
        has_negative_cull_distance: random.percent(when(pipeline.has_distances, 20)),
        color,
        discarded_pixels: random.sometimes(when(pipeline.shading >= Shading::Discard, 45), || {
            random.below(16) as u8
        }),
        masked_samples: random.sometimes(
            when(matches!(pipeline.shading, Shading::Mask | Shading::PerSample), 60),
            || random.below(16) as u8,
        ),
        shader_depth: random.sometimes(when(pipeline.tests == Tests::OnShaderDepth, 100), || {
            random.below(33) as u8
        }),
        shows_count: false,
    }
}
