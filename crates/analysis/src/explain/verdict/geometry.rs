//! Why a draw covers no sample at all.

use serde_json::json;
use vkreel_shader::Stage;
use vulkanalia::vk::PrimitiveTopology as Topology;

use super::causes::{DrawCause, Verdict, cause};
use super::subject::Subject;
use crate::explain::{GetPostVsData, MeshStage};
use crate::model::{ActionFlag, FixedState, Rectangle, Viewport};
use crate::values::Real;
use crate::{Inspector, Query, Result};

const TRANSFORM_FIX: &str = "Check its vertex buffers and matrices, with get_post_vs_data and debug_vertex.";

pub(super) fn vertices_of_a_primitive(fixed: &FixedState) -> u32 {
    match *fixed.topology {
        Topology::POINT_LIST => 1,
        Topology::LINE_LIST | Topology::LINE_STRIP => 2,
        Topology::LINE_LIST_WITH_ADJACENCY | Topology::LINE_STRIP_WITH_ADJACENCY => 4,
        Topology::TRIANGLE_LIST_WITH_ADJACENCY | Topology::TRIANGLE_STRIP_WITH_ADJACENCY => 6,
        Topology::PATCH_LIST => fixed.patch_control_points,
        _ => 3,
    }
}

fn overlaps(viewport: &Viewport, area: &Rectangle) -> bool {
    let along = |start: Real, length: Real, at: i32, size: u32| {
        let low = start.0.min(start.0 + length.0);
        let high = start.0.max(start.0 + length.0);
        low.max(at.into()) < high.min(f64::from(at) + f64::from(size))
    };
    along(viewport.x, viewport.width, area.x, area.width) && along(viewport.y, viewport.height, area.y, area.height)
}

pub(super) fn why_nothing_is_covered(frame: &Inspector, subject: &Subject) -> Result<DrawCause> {
    let (action, setup, area) = (subject.action, &subject.setup, subject.subpass.render_area);
    let fixed = &setup.fixed;
    let views = json!({"viewports": fixed.viewports, "render_area": area});
    let off_screen = |summary, fix| Ok(cause(Verdict::OffScreen, summary, views, fix));
    if !fixed.viewports.iter().any(|viewport| overlaps(viewport, &area)) {
        let summary = "The viewport is empty or lies outside the render area.";
        return off_screen(summary, "Set the viewport before the draw.");
    }
    if action.flags.has(ActionFlag::MeshDispatch) {
        let summary = "The mesh shader emits nothing that covers a sample.";
        return off_screen(summary, "Check its counts and its positions.");
    }
    let has_later_stage = setup
        .shader(Stage::Geometry)
        .or(setup.shader(Stage::TessellationEvaluation))
        .is_some();
    let sub_draw = frame
        .draw_arguments(action)?
        .iter()
        .position(|it| it.num_indices > 0 && it.num_instances > 0)
        .unwrap_or(0) as u32;
    let stage = has_later_stage.then_some(MeshStage::Gsout);
    let vertices = GetPostVsData {
        event_id: action.event.id,
        stage,
        sub_draw: subject.sub_draw.unwrap_or(sub_draw),
        view: subject.view,
        ..GetPostVsData::default()
    }
    .run(frame)?;
    if vertices.total_vertices == 0 {
        return Ok(cause(
            Verdict::NoVertices,
            "No vertex leaves its last shader before the rasteriser.",
            json!({}),
            "Check its tessellation levels, or what its geometry shader emits.",
        ));
    }
    let numbers = vertices.positions.numbers();
    let positions: Vec<_> = numbers
        .as_chunks::<4>()
        .0
        .iter()
        .filter(|position| position.iter().all(|it| it.is_finite()))
        .collect();
    let state = json!({"viewports": fixed.viewports, "first_position": Vec::from_iter(numbers.iter().take(4).copied().map(Real))});
    let degenerate = |summary| Ok(cause(Verdict::Degenerate, summary, state.clone(), TRANSFORM_FIX));
    match positions[..] {
        [] => return degenerate("Its positions are NaN or infinite, or its shader writes none."),
        [first, ref rest @ ..] if !rest.is_empty() && rest.iter().all(|other| *other == first) => {
            return degenerate("All its vertices have one position.");
        }
        _ => {}
    }
    let clips_depth = fixed.rasterizer.depth_clip.unwrap_or(!fixed.rasterizer.depth_clamp);
    let near = if fixed.rasterizer.depth_negative_one_to_one {
        -1.0
    } else {
        0.0
    };
    let sides = [
        "behind the camera, with w <= 0",
        "left of the view",
        "right of the view",
        "outside the view, at y < -w",
        "outside the view, at y > w",
        "before the near plane",
        "beyond the far plane",
    ];
    let outside = |&[x, y, z, w]: &[f64; 4]| {
        [
            w <= 0.0,
            x <= -w,
            x >= w,
            y <= -w,
            y >= w,
            clips_depth && z < near * w,
            clips_depth && z > w,
        ]
    };
    let off_screen = |summary: String| Ok(cause(Verdict::OffScreen, summary, state.clone(), TRANSFORM_FIX));
    if let Some(side) = (0..sides.len()).find(|side| positions.iter().all(|position| outside(position)[*side])) {
        return off_screen(format!("Its vertices lie {}.", sides[side]));
    }
    let is_on_target = |&&[x, y, _, w]: &&[f64; 4]| {
        let pixel = |it: &Viewport| {
            [
                it.x.0 + (x / w + 1.0) / 2.0 * it.width.0,
                it.y.0 + (y / w + 1.0) / 2.0 * it.height.0,
            ]
        };
        fixed
            .viewports
            .iter()
            .map(pixel)
            .any(|[x, y]| x >= 0.0 && y >= 0.0 && area.holds([x as u32, y as u32]))
    };
    match positions
        .iter()
        .any(|position| !outside(position).contains(&true) && is_on_target(position))
    {
        true => degenerate("Its primitives are in view, but have no area or lie between samples."),
        false => off_screen("Its primitives lie outside the view or the render area.".to_owned()),
    }
}
