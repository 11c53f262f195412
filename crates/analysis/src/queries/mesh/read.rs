//! Reads a draw's vertices and indices from its buffers.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::EventId;
use vkreel_pixels::{AttributeDecoder, Texel, TexelKind};
use vulkanalia::vk;

use super::files::Geometry;
use super::primitives::{RESTART, primitives};
use crate::model::{Action, ActionFlag, DrawArguments, Event, IndexBuffer, VertexBuffer};
use crate::queries::texels::{is_wide, texel_array};
use crate::queries::{VertexInput, VertexInputs};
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
    /// Rows, in the draw's order. 4294967295 restarts a strip.
    pub indices: Array,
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
}

/// What a vertex attribute is guessed to be, from its name and its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AttributeRole {
    Position,
    Normal,
    Uv,
}

/// One vertex attribute, with a row of values for each distinct vertex.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MeshAttribute {
    pub name: String,
    pub location: u32,
    pub format: Named<vk::Format>,
    pub per_instance: bool,
    /// What it was taken for.
    pub role: Option<AttributeRole>,
    /// Zeros where a vertex lies outside its buffer.
    pub values: Array,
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

        let drawn = match inputs
            .index_buffer
            .as_ref()
            .filter(|_| action.flags.has(ActionFlag::Indexed))
        {
            Some(buffer) => read_indices(frame, &action.event, buffer, &draw, fixed.primitive_restart)?,
            None => (0..draw.num_indices)
                .map(|index| draw.vertex_offset.wrapping_add(index))
                .collect(),
        };
        let mut vertex_ids: Vec<_> = drawn.iter().copied().filter(|id| *id != RESTART).collect();
        vertex_ids.sort_unstable();
        vertex_ids.dedup();
        let indices: Vec<_> = drawn
            .iter()
            .map(|id| vertex_ids.binary_search(id).map_or(RESTART, |row| row as u32))
            .collect();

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

/// The numbers of the vertices in the draw's order, with the base vertex added.
fn read_indices(
    frame: &Inspector,
    event: &Event,
    buffer: &IndexBuffer,
    draw: &DrawArguments,
    restarts: bool,
) -> Result<Vec<u32>> {
    let stride = u64::from(buffer.byte_stride);
    let start = u64::from(draw.index_offset) * stride;
    let size = (u64::from(draw.num_indices) * stride).min(buffer.byte_size.saturating_sub(start));
    let offset = buffer.byte_offset.saturating_add(start);
    let bytes = frame.read_buffer_as_far_as_it_goes(event, buffer.resource_id, offset, size)?;
    let indices =
        bytes
            .chunks_exact(stride as usize)
            .map(|bytes| match restarts && bytes.iter().all(|byte| *byte == u8::MAX) {
                true => RESTART,
                false => (little_endian(bytes) as u32).wrapping_add_signed(draw.base_vertex),
            });
    Ok(indices.collect())
}

/// One attribute of every vertex.
struct Column<'a> {
    input: &'a VertexInput,
    decoder: AttributeDecoder,
    values: Vec<Texel>,
    role: Option<AttributeRole>,
}

impl<'a> Column<'a> {
    /// `ids` are sorted.
    fn read(
        frame: &Inspector,
        event: &Event,
        input: &'a VertexInput,
        buffer: Option<&VertexBuffer>,
        ids: &[u32],
    ) -> Result<Self> {
        let decoder = AttributeDecoder::new(*input.format)?;
        let place = |id: &u32| {
            u64::from(*id) * buffer.map_or(0, |buffer| u64::from(buffer.byte_stride)) + u64::from(input.byte_offset)
        };
        let start = ids.first().map_or(0, place);
        let end = ids
            .last()
            .map_or(0, |last| place(last).saturating_add(decoder.size() as u64));
        let bytes = match buffer {
            Some(
                bound @ &VertexBuffer {
                    resource_id: Some(id), ..
                },
            ) => {
                let size = end.min(bound.byte_size).saturating_sub(start);
                frame.read_buffer_as_far_as_it_goes(event, id, bound.byte_offset.saturating_add(start), size)?
            }
            _ => Vec::new(),
        };
        let value = |id| {
            decoder
                .decode(&bytes, (place(id) - start) as usize)
                .unwrap_or(Texel::Float([0.0; 4]))
        };
        Ok(Self {
            input,
            values: ids.iter().map(value).collect(),
            decoder,
            role: None,
        })
    }

    fn into_attribute(self) -> MeshAttribute {
        let format = self.input.format;
        let shape = [self.values.len(), self.decoder.component_count()];
        MeshAttribute {
            name: self.input.name.clone(),
            location: self.input.location,
            format,
            per_instance: self.input.per_instance,
            role: self.role,
            values: texel_array(self.decoder.kind(), is_wide(*format), &shape, self.values.into_iter()),
        }
    }

    fn holds_unit_vectors(&self) -> bool {
        let is_unit = |value: &Texel| (value.to_f64()[..3].iter().map(|it| it * it).sum::<f64>() - 1.0).abs() < 0.05;
        self.decoder.component_count() >= 3 && self.values.iter().all(is_unit)
    }
}

/// Names decide first. Then the first attribute is the position, unit vectors are normals, and a pair is a coordinate.
fn guess_roles(columns: &mut [Column]) {
    use AttributeRole::{Normal, Position, Uv};
    fn is_named(column: &Column, words: &[&str]) -> bool {
        words.iter().any(|word| column.input.name.to_lowercase().contains(word))
    }
    type Fits = fn(&Column) -> bool;
    let rules: [(_, Fits); 6] = [
        (Position, |it| is_named(it, &["pos"])),
        (Normal, |it| {
            is_named(it, &["norm"]) && it.decoder.component_count() >= 3
        }),
        (Uv, |it| is_named(it, &["uv", "tex"]) && !is_named(it, &["vertex"])),
        (Position, |_| true),
        (Normal, |it| {
            it.holds_unit_vectors() && !is_named(it, &["col", "tan"]) && !it.input.format.to_string().contains("UNORM")
        }),
        (Uv, |it| {
            it.decoder.component_count() == 2 && it.decoder.kind() == TexelKind::Float
        }),
    ];
    for (role, fits) in rules {
        if columns.iter().all(|column| column.role != Some(role)) {
            let mut free = columns
                .iter_mut()
                .filter(|it| it.role.is_none() && !it.input.per_instance && it.decoder.component_count() >= 2);
            free.find(|column| fits(column))
                .into_iter()
                .for_each(|column| column.role = Some(role));
        }
    }
}

fn rows<const WIDTH: usize>(columns: &[Column], role: AttributeRole) -> Vec<[f32; WIDTH]> {
    let values = columns
        .iter()
        .filter(|column| column.role == Some(role))
        .flat_map(|column| &column.values);
    values
        .map(|value| std::array::from_fn(|index| value.to_f32()[index]))
        .collect()
}
