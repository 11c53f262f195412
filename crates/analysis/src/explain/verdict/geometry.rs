//! Why a draw covers no sample at all.

use serde_json::json;
use vkreel_shader::Stage;
use vulkanalia::vk::PrimitiveTopology as Topology;

use super::causes::{DrawCause, Verdict, cause};
use super::subject::Subject;
use crate::explain::{GetPostVsData, MeshStage};
use crate::model::{ActionFlag, FixedState, Rectangle, Viewport};
use crate::values::{Array, Real};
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
    let is_shown = |&[x, y, z, w]: &[f64; 4]| {
        let is_in_area = |it: &Viewport| {
            let along = |part: f64, start: Real, length: Real, at: i32, size: u32| {
                (0.0..=f64::from(size)).contains(&(start.0 + (part / w + 1.0) / 2.0 * length.0 - f64::from(at)))
            };
            along(x, it.x, it.width, area.x, area.width) && along(y, it.y, it.height, area.y, area.height)
        };
        let is_in_view = x.abs() <= w && y.abs() <= w && (!clips_depth || (near * w..=w).contains(&z));
        is_in_view && fixed.viewports.iter().any(is_in_area)
    };
    let rows = numbers.as_chunks::<4>().0;
    let triangles = primitives::<3>(&vertices.triangles, rows);
    if !triangles.is_empty() && !triangles.iter().any(has_area) {
        return degenerate("Its triangles have no area.");
    }
    if !positions.iter().copied().any(is_shown) {
        return off_screen("Its primitives lie outside the view or the render area.".to_owned());
    }
    let lines = primitives::<2>(&vertices.lines, rows);
    let corners = triangles.iter().filter(|it| has_area(it)).flatten();
    match corners.chain(lines.iter().flatten()).all(is_shown) {
        true => degenerate("Its primitives are in view, but have no area or lie between samples."),
        false => {
            off_screen("It lies outside the view or the render area, but for parts that cover no sample.".to_owned())
        }
    }
}

/// The positions of those that have only finite ones.
fn primitives<const CORNERS: usize>(indices: &Array, positions: &[[f64; 4]]) -> Vec<[[f64; 4]; CORNERS]> {
    let position = |row: f64| positions.get(row as usize).copied().unwrap_or([f64::NAN; 4]);
    let indices = indices.numbers();
    let all = indices.as_chunks::<CORNERS>().0.iter().map(|rows| rows.map(position));
    all.filter(|it| it.as_flattened().iter().all(|it| it.is_finite()))
        .collect()
}

/// On the screen, where it is in proportion to the determinant of the corners' x, y and w.
fn has_area(&[[ax, ay, _, aw], [bx, by, _, bw], [cx, cy, _, cw]]: &[[f64; 4]; 3]) -> bool {
    let minor = |first: [f64; 2], second: [f64; 2]| first[0] * second[1] - first[1] * second[0];
    let (a, b, c) = ([ax, ay], [bx, by], [cx, cy]);
    aw * minor(b, c) + bw * minor(c, a) + cw * minor(a, b) != 0.0
}
