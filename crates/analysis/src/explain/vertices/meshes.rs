//! What a draw's mesh shader outputs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_shader::{LogBuffer, MeshLayout, Meshlet, Selection, Stage, Value};
use vulkanalia::vk::PrimitiveTopology as Topology;

use super::assembly::{Assembled, note_left_out};
use super::logging::{rewritten, run_until_it_fits, with_tags};
use super::selection::chosen_view;
use super::table::{PostAttribute, Table, VertexRows};
use crate::model::{Action, Event};
use crate::queries::RESTART;
use crate::values::Array;
use crate::{Inspector, QueryError, Result};

/// What a mesh shader outputs besides its vertices.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Meshlets {
    /// A row for each workgroup that has set its counts, in the order in which they are drawn: its `gl_WorkGroupID`.
    pub workgroups: Array,
    /// The same for the workgroup of the task shader that launched each. Null without a task shader.
    pub task_workgroups: Option<Array>,
    /// A row for each workgroup: its first vertex, its vertices, its first primitive and its primitives.
    pub ranges: Array,
    /// The indices first, which count from their workgroup's first vertex.
    pub primitive_attributes: Vec<PostAttribute>,
    /// A row for each primitive, culled or not.
    pub primitives: VertexRows,
}

/// Picks one sub-draw in one view, and gives its workgroups.
pub(in crate::explain) fn mesh_selection(
    frame: &Inspector,
    action: &Action,
    sub_draw: u32,
    view: Option<u32>,
) -> Result<(Selection, [u32; 3])> {
    let draws = frame.group_counts(action)?;
    let counts = draws[QueryError::check_index("sub_draw", sub_draw, draws.len() as u64)? as usize];
    let selection = Selection {
        draw_index: frame.draw_index(&action.event, sub_draw, draws.len())?,
        view: chosen_view(frame, action, view)?,
        has_task_tags: frame.setup(&action.event)?.shader(Stage::Task).is_some(),
        ..Selection::default()
    };
    Ok((selection, counts))
}

pub(in crate::explain) fn log_meshes(
    frame: &Inspector,
    event: &Event,
    selection: &Selection,
    notes: &mut Vec<String>,
) -> Result<(MeshLayout, Vec<Meshlet>)> {
    let tagged = with_tags(frame.setup(event)?, Stage::Mesh, selection, 0)?;
    let with_log = |buffer| {
        rewritten(tagged.needed_shader(Stage::Mesh)?, |entry| {
            entry.with_mesh_log(selection, buffer)
        })
    };
    let (_, layout) = with_log(LogBuffer { address: 0, size: 0 })?;
    let log = run_until_it_fits(frame, event, 0, notes, |step, buffer| {
        step.check_vertex_logging(selection)?;
        Ok(tagged.clone().with_shader(with_log(buffer)?.0))
    })?;
    note_left_out(&layout.left_out, notes);
    let meshlets = layout.decode(&log);
    Ok((layout, meshlets))
}

/// Only the workgroups that begin within the first `vertex_limit` vertices are in the [`Meshlets`].
pub(super) fn assemble_meshes(
    layout: &MeshLayout,
    meshlets: Vec<Meshlet>,
    has_tasks: bool,
    vertex_limit: usize,
) -> (Assembled, Meshlets) {
    let index_output = layout.primitive_outputs.first().filter(|it| it.is_indices());
    let corner_count = index_output.map_or(0, |it| it.scalar_count());
    let (mut vertices, mut primitives, mut indices) = (Vec::new(), Vec::new(), Vec::new());
    let (mut workgroups, mut task_workgroups, mut ranges) = (Vec::new(), Vec::new(), Vec::new());
    for meshlet in meshlets {
        let (first, count) = (vertices.len(), meshlet.vertices.len());
        vertices.extend(meshlet.vertices.into_iter().map(Some));
        if first >= vertex_limit {
            continue;
        }
        let row_of = |index: &Value| {
            match index {
                Value::Uint(index) => Some(*index),
                Value::Int(index) => u64::try_from(*index).ok(),
                _ => None,
            }
            .filter(|index| *index < count as u64)
            .map(|index| first as u32 + index as u32)
        };
        for primitive in &meshlet.primitives {
            let corners = primitive[..corner_count].iter().map(row_of).collect::<Option<Vec<_>>>();
            indices.extend(corners.unwrap_or_else(|| vec![RESTART; corner_count]));
        }
        workgroups.push(meshlet.workgroup);
        task_workgroups.push(meshlet.task_workgroup);
        ranges.push([first, count, primitives.len(), meshlet.primitives.len()].map(|it| it as u32));
        primitives.extend(meshlet.primitives.into_iter().map(Some));
    }
    let (primitive_attributes, primitives) = Table::of_outputs(&layout.primitive_outputs, primitives).into_parts();
    let assembled = Assembled {
        table: Table::of_outputs(&layout.vertex_outputs, vertices),
        topology: match corner_count {
            3 => Topology::TRIANGLE_LIST,
            2 => Topology::LINE_LIST,
            _ => Topology::POINT_LIST,
        },
        indices,
    };
    let meshlets = Meshlets {
        workgroups: Array::new(&[ranges.len(), 3], workgroups.as_flattened()),
        task_workgroups: has_tasks.then(|| Array::new(&[ranges.len(), 3], task_workgroups.as_flattened())),
        ranges: Array::new(&[ranges.len(), 4], ranges.as_flattened()),
        primitive_attributes,
        primitives,
    };
    (assembled, meshlets)
}
