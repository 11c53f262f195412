//! Post-transform vertices, against a pixel's history, the GPU's counters and the debugger.

use vkreel_api::Query;
use vkreel_api::model::{Action, ActionFlag, Viewport};
use vkreel_api::queries::{
    Counter, DebugVertex, EventChoice, GetMetrics, GetPostVsData, MeshStage, Modification, PostVertices,
};
use vkreel_editing::Setup;
use vkreel_shader::{Stage, Value};
use vulkanalia::vk;

use crate::auditor::{Auditor, Result};
use crate::pixels::Place;
use crate::report::Check;

/// Of instances and sub-draws together. Each takes a replay.
const MAX_PARTS: usize = 4;
/// In pixels: more than a GPU's snapping of vertices can move an edge.
const MARGIN: f64 = 0.125;

/// In pixels. `None` if a corner is behind the eye, where clipping decides its shape.
type Triangle = Option<[[f64; 2]; 3]>;

fn on_screen(vertices: &PostVertices, viewport: &Viewport) -> Vec<Triangle> {
    let positions = vertices.positions.numbers();
    let corner = |row: f64| {
        let [x, y, _, w] = *positions.as_chunks::<4>().0.get(row as usize)?;
        let x = viewport.x.0 + (x / w + 1.0) / 2.0 * viewport.width.0;
        let y = viewport.y.0 + (y / w + 1.0) / 2.0 * viewport.height.0;
        (w > 0.0 && x.abs().max(y.abs()) < 1e6).then_some([x, y])
    };
    let rows = vertices.triangles.numbers();
    let triangle = |rows: &[f64; 3]| Some([corner(rows[0])?, corner(rows[1])?, corner(rows[2])?]);
    rows.as_chunks().0.iter().map(triangle).collect()
}

fn is_inside(corners: &[[f64; 2]; 3], [x, y]: [f64; 2]) -> bool {
    let sides = [0, 1, 2].map(|index| {
        let [from, to] = [corners[index], corners[(index + 1) % 3]];
        (to[0] - from[0]) * (y - from[1]) - (to[1] - from[1]) * (x - from[0])
    });
    sides.iter().all(|side| *side > 0.0) || sides.iter().all(|side| *side < 0.0)
}

/// The corners of a pixel, with a margin.
fn square(pixel: [u32; 2]) -> [[f64; 2]; 4] {
    let [[left, right], [top, bottom]] = pixel.map(|at| [f64::from(at) - MARGIN, f64::from(at) + 1.0 + MARGIN]);
    [[left, top], [right, top], [left, bottom], [right, bottom]]
}

fn may_touch(corners: &[[f64; 2]; 3], pixel: [u32; 2]) -> bool {
    let [low, _, _, high] = square(pixel);
    (0..2).all(|axis| corners.iter().any(|it| it[axis] >= low[axis]) && corners.iter().any(|it| it[axis] <= high[axis]))
}

fn viewport_corners(it: &Viewport) -> [[f64; 2]; 3] {
    [
        [it.x.0, it.y.0],
        [it.x.0 + it.width.0, it.y.0],
        [it.x.0, it.y.0 + it.height.0],
    ]
}

impl Auditor<'_> {
    /// The sub-draw and the instance of some parts of a draw, and whether those are all.
    fn parts_of_draw(&mut self, action: &Action) -> Result<(Vec<[u32; 2]>, bool)> {
        if action.flags.has(ActionFlag::MeshDispatch) {
            return Ok((Vec::new(), false));
        }
        let draws = self.frame.draw_arguments(action)?;
        let drawn = (0..).zip(&draws).filter(|(_, draw)| draw.num_indices > 0);
        let parts =
            drawn.flat_map(|(sub_draw, draw)| (0..draw.num_instances).map(move |instance| [sub_draw, instance]));
        let parts = Vec::from_iter(parts.take(256));
        let are_all = parts.len() <= MAX_PARTS;
        Ok((self.some_of(parts, MAX_PARTS), are_all))
    }

    /// As they reach the rasteriser.
    fn last_vertices(&self, action: &Action, setup: &Setup, [sub_draw, instance]: [u32; 2]) -> Result<PostVertices> {
        let later_stage = setup
            .shader(Stage::Geometry)
            .or(setup.shader(Stage::TessellationEvaluation));
        let query = GetPostVsData {
            event_id: action.event.id,
            stage: later_stage.map(|_| MeshStage::Gsout),
            instance,
            sub_draw,
            ..GetPostVsData::default()
        };
        query.run(self.frame)
    }

    /// `None` if the draw has no triangle in its render area, or its vertices cannot be had.
    pub fn pixel_in_a_triangle(&mut self, action: &Action) -> Option<[u32; 2]> {
        let setup = self.frame.setup(&action.event).ok()?;
        let area = self.model.subpass_at(&action.event)?.render_area;
        let part = *self.parts_of_draw(action).ok()?.0.first()?;
        let viewport = self.random.choice(&setup.fixed.viewports)?;
        let triangles = on_screen(&self.last_vertices(action, &setup, part).ok()?, viewport);
        (0..64).find_map(|_| {
            let corners = (*self.random.choice(&triangles)?)?;
            let weights = [(); 3].map(|()| self.random.f64() + 0.1);
            let along = |axis: usize| {
                (0..3).map(|at| corners[at][axis] * weights[at]).sum::<f64>() / weights.iter().sum::<f64>()
            };
            let within = |at: f64, start: i32, length: u32| (0.0..f64::from(length)).contains(&(at - f64::from(start)));
            (within(along(0), area.x, area.width) && within(along(1), area.y, area.height))
                .then(|| [along(0) as u32, along(1) as u32])
        })
    }

    /// A pixel well inside a triangle has the draw in its history, and one far from all triangles has not.
    pub fn check_coverage(&mut self, action: &Action, place: &Place, own: &[Modification]) -> Result<()> {
        let setup = self.frame.setup(&action.event)?;
        let state = self.model.state(&action.event)?;
        let is_layered = state
            .subpass()
            .is_some_and(|it| it.targets().any(|it| it.layer_count > 1));
        let rasterizer = setup.fixed.rasterizer;
        let is_filled = setup.draws_polygons() && *rasterizer.fill_mode == vk::PolygonMode::FILL && !rasterizer.discard;
        let [viewport] = &setup.fixed.viewports[..] else {
            return Ok(());
        };
        if is_layered || !is_filled || state.condition().is_some() {
            return Ok(());
        }
        let (parts, are_all) = self.parts_of_draw(action)?;
        let mut triangles = Vec::new();
        for part in parts {
            triangles.extend(on_screen(&self.last_vertices(action, &setup, part)?, viewport));
        }
        let pixel_corners = square(place.pixel);
        let [origin, across, down] = viewport_corners(viewport);
        let is_between =
            |at: f64, one: f64, other: f64| (one.min(other) - MARGIN..=one.max(other) + MARGIN).contains(&at);
        let is_in_viewport = pixel_corners
            .iter()
            .all(|[x, y]| is_between(*x, origin[0], across[0]) && is_between(*y, origin[1], down[1]));
        let covers = |corners: &[[f64; 2]; 3]| pixel_corners.iter().all(|point| is_inside(corners, *point));
        if is_in_viewport && triangles.iter().flatten().any(covers) {
            self.expect(Check::Vertices, place, !own.is_empty(), || {
                format!(
                    "Pixel {place} lies inside one of the draw's triangles, but its history does not have the draw."
                )
            });
        } else if are_all && !own.is_empty() {
            let is_near = triangles
                .iter()
                .any(|it| it.is_none_or(|corners| may_touch(&corners, place.pixel)));
            self.expect(Check::Vertices, place, is_near, || {
                format!(
                    "The draw has a fragment at pixel {place}, but none of its {} triangles is near.",
                    triangles.len()
                )
            });
        }
        Ok(())
    }

    pub fn check_vertices(&mut self, action: &Action) -> Result<()> {
        let setup = self.frame.setup(&action.event)?;
        let (parts, are_all) = self.parts_of_draw(action)?;
        let state = self.model.state(&action.event)?;
        let has_views = state.subpass().is_some_and(|it| it.view_mask != 0);
        if state.condition().is_some() {
            return Ok(());
        }
        if let Some(part) = parts.first() {
            self.check_debugged_vertex(action, *part)?;
        }
        let has_streams = |shader: &std::sync::Arc<vkreel_api::model::Shader>| {
            shader
                .reflection()
                .is_ok_and(|it| it.capabilities.iter().any(|it| it == "GeometryStreams"))
        };
        if are_all
            && !has_views
            && setup.draws_polygons()
            && setup.shader(Stage::Geometry).is_some_and(|it| !has_streams(it))
        {
            let mut listed = 0;
            for part in parts {
                listed += self.last_vertices(action, &setup, part)?.triangles.shape[0] as u64;
            }
            let query = GetMetrics {
                runs: Some(0),
                counters: Some(vec![Counter::GeometryPrimitives]),
                events: EventChoice {
                    event_ids: Some(vec![action.event.id]),
                    ..EventChoice::default()
                },
                ..GetMetrics::default()
            };
            let entries = query.run(self.frame)?.entries;
            let counted: u64 = entries.iter().flat_map(|entry| entry.counters.values()).sum();
            self.expect(Check::Vertices, &action.event, listed == counted, || {
                format!(
                    "The instances list {listed} triangles after the geometry shader, but the GPU counts {counted}."
                )
            });
        }
        Ok(())
    }

    fn check_debugged_vertex(&mut self, action: &Action, [sub_draw, instance]: [u32; 2]) -> Result<()> {
        let event_id = action.event.id;
        let query = GetPostVsData {
            event_id,
            instance,
            sub_draw,
            limit: Some(4096),
            ..GetPostVsData::default()
        };
        let table = query.run(self.frame)?;
        let numbers = table.vertices.numbers();
        let rows = (0..).zip(numbers.chunks(table.vertices.shape[1].max(1)));
        let Some((vertex, row)) = self.random.choice(Vec::from_iter(
            rows.filter(|(_, row)| !row.iter().all(|it| it.is_nan())),
        )) else {
            return Ok(());
        };
        let query = DebugVertex {
            event_id,
            vertex,
            instance,
            sub_draw,
            limit: Some(0),
            ..DebugVertex::default()
        };
        for output in query.run(self.frame)?.outputs {
            let mut attributes = table.attributes.iter();
            let Some(attribute) = attributes.find(|it| it.name == output.name && it.location == output.location) else {
                continue;
            };
            let cells = &row[attribute.offset..][..attribute.comp_count];
            let scalars = match &output.value {
                Value::List(scalars) => &scalars[..],
                scalar => std::slice::from_ref(scalar),
            };
            let exact = table
                .vertices
                .exact()
                .map(|rows| &rows[vertex as usize][attribute.offset..]);
            let is_exact = |at: usize| exact.is_some_and(|exact| exact.get(at) == scalars.get(at));
            let holds = (0..)
                .zip(scalars)
                .zip(cells)
                .all(|((at, scalar), cell)| is_exact(at) || is_same(scalar, *cell));
            self.expect(Check::Vertices, &action.event, holds, || {
                format!(
                    "Vertex {vertex} has {cells:?} in '{}' by its row, and {} in the debugger.",
                    output.name, output.value
                )
            });
        }
        Ok(())
    }
}

fn is_same(scalar: &Value, cell: f64) -> bool {
    match *scalar {
        Value::Int(value) => i128::from(value) == cell as i128,
        Value::Uint(value) => i128::from(value) == cell as i128,
        Value::Float(value) => !value.is_finite() || (value - cell).abs() <= 1e-3 * value.abs().max(1.0),
        _ => true,
    }
}
