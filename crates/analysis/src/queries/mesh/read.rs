//! Reads a draw's vertices and indices from its buffers.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::EventId;
use vulkanalia::vk;

use super::columns::{AttributeRole, Column, MeshAttribute, guess_roles, rows};
use super::files::Geometry;
use super::primitives::{MISSING, RESTART, primitives};
use crate::model::{Action, ActionFlag, DrawArguments, Event, IndexBuffer};
use crate::queries::VertexInputs;
use crate::values::{Array, Named, ResourceRef, little_endian};
use crate::{GpuUse, Inspector, Query, QueryError, Result};

/// Above the vertices of any real draw.
const MAX_VERTICES: u32 = 100_000_000;

/// A draw's mesh, before the vertex shader, as arrays.
///
/// Which attributes are positions, normals and texture coordinates is a guess from their names and values.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetMesh {
    /// A draw.
    pub event_id: EventId,
    /// A buffer to read in place of the first vertex buffer.
    pub vertex_buffer: Option<ResourceRef>,
    /// A buffer to read in place of the index buffer.
    pub index_buffer: Option<ResourceRef>,
    /// The instance whose per-instance attributes are given, from 0.
    #[serde(default)]
    pub instance: u32,
    /// Which draw of an indirect draw or a multi-draw, from 0.
    #[serde(default)]
    pub sub_draw: u32,
}

/// The vertices and indices of one instance of a draw.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Mesh {
    pub event_id: EventId,
    pub topology: Named<vk::PrimitiveTopology>,
    /// The distinct vertices that the draw uses. Each array of attributes has a row for each.
    pub vertex_count: usize,
    pub triangle_count: usize,
    /// The number of each row's vertex in the vertex buffers.
    pub vertex_ids: Array,
    /// Rows, in the draw's order. 4294967295 restarts a strip, and 4294967294 is an index outside its buffer.
    pub indices: Array,
    /// How many lie past the end of the index buffer, or have none. Their primitives are left out.
    pub missing_indices: usize,
    /// Three rows for each triangle, with strips and fans unrolled. Empty for points and lines.
    pub triangles: Array,
    /// Null if the vertex shader makes them itself.
    pub positions: Option<Array>,
    /// Whether the positions are the vertex shader's output, in normalised device coordinates.
    pub is_projected: bool,
    pub normals: Option<Array>,
    pub uvs: Option<Array>,
    pub attributes: Vec<MeshAttribute>,
    pub output_path: Option<PathBuf>,
    /// What the draw reads outside its buffers.
    pub notes: Vec<String>,
}

impl Query for GetMesh {
    const NAME: &'static str = "get_mesh";
    const GPU: GpuUse = GpuUse::Always;
    type Output = Mesh;

    fn run(&self, frame: &Inspector) -> Result<Mesh> {
        Ok(self.read(frame)?.0)
    }
}

impl GetMesh {
    pub(super) fn read(&self, frame: &Inspector) -> Result<(Mesh, Geometry)> {
        let model = frame.model()?;
        let has_vertices = |action: &Action| action.is_draw() && !action.flags.has(ActionFlag::MeshDispatch);
        let action = model.action_where(self.event_id, "a draw with vertices", has_vertices)?;
        let action = &frame.at_sub_draw(action, self.sub_draw)?;
        let state = model.state(&action.event)?;
        let fixed = state.fixed()?;
        let mut inputs = VertexInputs::at(&state)?;
        let find = |given: &Option<ResourceRef>| given.as_ref().map(|it| model.objects().find_typed(it)).transpose();
        if let (Some(id), Some(bound)) = (find(&self.vertex_buffer)?, inputs.vertex_buffers.first_mut()) {
            (bound.resource_id, bound.byte_size) = (Some(id), u64::MAX);
        }
        if let (Some(id), Some(bound)) = (find(&self.index_buffer)?, &mut inputs.index_buffer) {
            (bound.resource_id, bound.byte_size) = (id, u64::MAX);
        }
        let draws = frame.draw_arguments(action)?;
        let draw = draws[QueryError::check_index("sub_draw", self.sub_draw, draws.len() as u64)? as usize];
        QueryError::check_index("instance", self.instance, draw.num_instances.max(1).into())?;
        if draw.num_indices > MAX_VERTICES {
            return Err(QueryError::Unavailable(format!(
                "the draw has {} vertices, and the limit is {MAX_VERTICES}",
                draw.num_indices
            )));
        }

        let drawn = match (action.flags.has(ActionFlag::Indexed), &inputs.index_buffer) {
            (true, Some(buffer)) => read_indices(frame, &action.event, buffer, &draw, fixed.primitive_restart)?,
            (true, None) => Vec::new(),
            (false, _) => (0..draw.num_indices)
                .map(|index| Some(draw.vertex_offset.wrapping_add(index)))
                .collect(),
        };
        let mut vertex_ids: Vec<_> = drawn.iter().flatten().copied().collect();
        vertex_ids.sort_unstable();
        vertex_ids.dedup();
        let row_of = |id: &Option<u32>| id.map_or(RESTART, |id| vertex_ids.partition_point(|it| *it < id) as u32);
        let mut indices: Vec<_> = drawn.iter().map(row_of).collect();
        indices.resize(draw.num_indices as usize, MISSING);
        let missing_indices = indices.len() - drawn.len();
        let index_note = (missing_indices > 0).then(|| match &inputs.index_buffer {
            Some(buffer) => format!(
                "{missing_indices} of the draw's {} indices lie past the end of '{}'.",
                indices.len(),
                model.objects().name(buffer.resource_id)
            ),
            None => "The draw has no indices, since no index buffer is bound.".to_owned(),
        });

        let mut columns = Vec::new();
        for input in &inputs.vertex_attributes {
            let instance = draw
                .instance_offset
                .wrapping_add(self.instance.checked_div(input.instance_rate).unwrap_or(0));
            let ids = if input.per_instance {
                &vec![instance; vertex_ids.len()]
            } else {
                &vertex_ids
            };
            let buffer = inputs
                .vertex_buffers
                .iter()
                .find(|buffer| buffer.slot == input.vertex_buffer);
            columns.push(Column::read(frame, &action.event, input, buffer, ids)?);
        }
        guess_roles(&mut columns);
        let (corners_per_primitive, corners) = primitives(*fixed.topology, fixed.patch_control_points, &indices);
        let geometry = Geometry {
            positions: rows(&columns, AttributeRole::Position),
            normals: rows(&columns, AttributeRole::Normal),
            uvs: rows(&columns, AttributeRole::Uv),
            corners_per_primitive,
            corners,
        };
        let table = |values: &[f32], width: usize| {
            (!values.is_empty()).then(|| Array::new(&[values.len() / width, width], values))
        };
        let triangles = if corners_per_primitive == 3 {
            &geometry.corners[..]
        } else {
            &[]
        };
        let mesh = Mesh {
            event_id: action.event.id,
            topology: fixed.topology,
            vertex_count: vertex_ids.len(),
            triangle_count: triangles.len() / 3,
            vertex_ids: Array::new(&[vertex_ids.len()], &vertex_ids),
            indices: Array::new(&[indices.len()], &indices),
            missing_indices,
            notes: Vec::from_iter(
                index_note
                    .into_iter()
                    .chain(columns.iter().filter_map(|it| it.note(model.objects()))),
            ),
            triangles: Array::new(&[triangles.len() / 3, 3], triangles),
            positions: table(geometry.positions.as_flattened(), 3),
            normals: table(geometry.normals.as_flattened(), 3),
            uvs: table(geometry.uvs.as_flattened(), 2),
            attributes: columns.into_iter().map(Column::into_attribute).collect(),
            is_projected: false,
            output_path: None,
        };
        Ok((mesh, geometry))
    }
}

/// The numbers of the vertices in the draw's order, with the base vertex added, as far as the buffer goes. A restart
/// has none.
fn read_indices(
    frame: &Inspector,
    event: &Event,
    buffer: &IndexBuffer,
    draw: &DrawArguments,
    restarts: bool,
) -> Result<Vec<Option<u32>>> {
    let stride = u64::from(buffer.byte_stride);
    let start = u64::from(draw.index_offset) * stride;
    let size = (u64::from(draw.num_indices) * stride).min(buffer.byte_size.saturating_sub(start));
    let offset = buffer.byte_offset.saturating_add(start);
    let bytes = frame.read_buffer_as_far_as_it_goes(event, buffer.resource_id, offset, size)?;
    let vertex = |bytes: &[u8]| {
        let is_restart = restarts && bytes.iter().all(|byte| *byte == u8::MAX);
        (!is_restart).then(|| (little_endian(bytes) as u32).wrapping_add_signed(draw.base_vertex))
    };
    Ok(bytes.chunks_exact(stride as usize).map(vertex).collect())
}
