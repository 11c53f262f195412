//! A draw's vertices and rasterisation: which samples each rectangle covers, and what stops it before shading.

use super::events::{Drawn, Failure, Fragment, Ordinal};
use super::fragments::{Covered, Stage};
use super::rules::{Result, require};
use super::texels::Range;
use super::transfers::Recorder;
use crate::scene::*;

/// The standard sample locations.
const ONE_SAMPLE: &[[f64; 2]] = &[[0.5, 0.5]];
const FOUR_SAMPLES: &[[f64; 2]] = &[[0.375, 0.125], [0.875, 0.375], [0.125, 0.625], [0.625, 0.875]];
/// Clipping makes new vertices, which are snapped to a sixteenth of a pixel at worst.
const SNAPPING: f64 = 1.0 / 16.0;
/// The error that is allowed in an interpolated depth.
const SLOPE_ERROR: f64 = 1.0 / 1024.0;

/// One instance of a rectangle, in one view.
struct Primitive<'a> {
    rectangle: &'a Rectangle,
    /// That of its first triangle.
    id: u32,
    sub_draw: Ordinal,
    instance: Ordinal,
    view: u32,
}

pub fn run(recorder: &mut Recorder<'_>, pass: &Pass, subpass: usize, draw: &Draw) -> Result {
    write_from_vertices(recorder, draw);
    let mut stage = Stage::new(recorder.scene, pass, subpass, draw);
    let mut fragments = Vec::new();
    for primitive in primitives(pass, draw).iter().filter(|_| !draw.settings.discards_all) {
        for pixel in Area::default().pixels() {
            let covered = rasterize(recorder.scene, pass, draw, primitive, pixel);
            for covered in covered {
                fragments.push(stage.run(&mut recorder.state, covered)?);
            }
        }
    }
    require(
        stage.are_shown_counts_certain(),
        "a count depends on the order of fragments",
    )?;
    let drawn = Drawn {
        targets: std::array::from_fn(|slot| pass.written(subpass, slot).map(|it| it.image)),
        layers: pass.image_layers(),
        render_area: pass.area,
        discards_all: draw.settings.discards_all,
        sub_draws: draw.sub_draws.len() as u32,
        fragments,
    };
    recorder.end_event("vkCmdDraw", Some(drawn));
    Ok(())
}

fn write_from_vertices(recorder: &mut Recorder<'_>, draw: &Draw) {
    let mut recorded = 0;
    for (index, sub_draw) in draw.sub_draws.iter().enumerate() {
        for instance in sub_draw.instances() {
            for vertex in (0..sub_draw.vertices()).map(|it| it + draw.first_vertex_of(index)) {
                let (word, state) = (vertex as usize % REGION_WORDS, &mut recorder.state);
                match draw.pipeline.vertex_write {
                    VertexWrite::Store => {
                        state.change_word(draw.vertex_region, word, |old| Some(old? | 1 << (instance + 14)));
                    }
                    // Only whole triangles are recorded.
                    VertexWrite::Feedback if recorded < REGION_WORDS / 3 * 3 => {
                        state.change_word(draw.vertex_region, recorded, |_| Some(vertex + 256 * instance));
                        recorded += 1;
                    }
                    _ => {}
                }
            }
        }
    }
}

fn primitives<'a>(pass: &Pass, draw: &'a Draw) -> Vec<Primitive<'a>> {
    let views = if pass.view_mask == 0 {
        vec![0]
    } else {
        pass.rendered_layers()
    };
    let mut primitives = Vec::new();
    for (number, sub_draw) in (0..).zip(&draw.sub_draws) {
        let first_id = u32::from(draw.numbers_primitives_through) * draw.first_vertex_of(number as usize) / 3;
        for instance in sub_draw.instances() {
            for (index, rectangle) in (0..).zip(&sub_draw.rectangles) {
                primitives.extend(views.iter().map(|&view| Primitive {
                    rectangle,
                    id: first_id + index * 2,
                    sub_draw: Ordinal {
                        number,
                        is_one_of_several: draw.sub_draws.len() > 1,
                    },
                    instance: Ordinal {
                        number: instance,
                        is_one_of_several: sub_draw.more_instances > 0,
                    },
                    view,
                }));
            }
        }
    }
    primitives
}

fn rasterize<'a>(
    scene: &Scene,
    pass: &Pass,
    draw: &Draw,
    primitive: &Primitive<'a>,
    pixel: [u32; 2],
) -> Vec<Covered<'a>> {
    let (pipeline, settings, rectangle) = (&draw.pipeline, &draw.settings, primitive.rectangle);
    let (layer, viewport) = draw.route_of(rectangle);
    let viewport = settings.viewports()[viewport];
    let [left, top, right, bottom] = rectangle.edges();
    let is_front = rectangle.is_counter_clockwise != settings.is_front_clockwise;
    let locations = if scene.samples_of(pass) == 1 {
        ONE_SAMPLE
    } else {
        FOUR_SAMPLES
    };
    let mut covered = Vec::new();
    for (sample, location) in (0..).zip(locations).filter(|_| viewport.area.contains(pixel)) {
        let x = f64::from(pixel[0]) + location[0] - f64::from(primitive.view);
        let y = f64::from(pixel[1]) + location[1] - f64::from(primitive.instance.number);
        if !(left < x && x < right && top < y && y < bottom) {
            continue;
        }
        let (width, height) = (right - left, bottom - top);
        let past_diagonal = ((x - left) * height + (y - top) * width - width * height) / width.hypot(height);
        let depth = rectangle.depth_at([x, y]) + f64::from(primitive.instance.number) * INSTANCE_DEPTH_STEP;
        let is_in_rectangle = settings.discard_rectangles.iter().any(|it| it.contains(pixel));
        let stops = [
            (
                Failure::UserClipped,
                pipeline.has_distances
                    && (rectangle.has_negative_cull_distance || x < f64::from(rectangle.clip_column)),
            ),
            (
                Failure::DepthClipped,
                (!pipeline.clamps_depth || settings.clips_clamped_depth) && !(0.0..=1.0).contains(&depth),
            ),
            (
                Failure::BackfaceCulled,
                [Cull::Both, if is_front { Cull::Front } else { Cull::Back }].contains(&settings.cull),
            ),
            (
                Failure::DiscardRectangle,
                !settings.discard_rectangles.is_empty() && is_in_rectangle != settings.keeps_only_rectangles,
            ),
            (
                Failure::ScissorClipped,
                !viewport.scissor.intersection(pass.area).contains(pixel),
            ),
            (Failure::SampleMasked, settings.masked_samples >> sample & 1 == 1),
        ];
        let error = if rectangle.is_flat() { 0.0 } else { SLOPE_ERROR };
        let [near, far] = viewport.depth_range().map(f64::from);
        let mapped = Range::exactly(near + depth * (far - near)).widened(error);
        covered.push(Covered {
            rectangle,
            is_front,
            view: primitive.view,
            depth: mapped,
            depth_limits: pipeline.clamps_depth.then_some([near.min(far), near.max(far)]),
            fragment: Fragment {
                layer: pass.first_layer + layer + primitive.view,
                sample,
                pixel,
                sub_draw: primitive.sub_draw,
                instance: primitive.instance,
                primitives: [SNAPPING, -SNAPPING].map(|edge| primitive.id + u32::from(past_diagonal > edge)),
                failure: stops.into_iter().find_map(|(failure, holds)| holds.then_some(failure)),
                before: Default::default(),
                after: Default::default(),
                colors: None,
                shader_depth: None,
            },
        });
    }
    covered
}
