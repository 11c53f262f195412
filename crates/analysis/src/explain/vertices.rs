//! A draw's vertices as they leave its shaders.

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::EventId;
use vkreel_shader::{Detail, Instrumented, Invocation, LogBuffer, ScalarKind, Selection, Stage};
use vulkanalia::vk;

use super::debug::{LoggedInvocation, log_event};
use super::interface::scalar_of;
use crate::model::Action;
use crate::queries::{GetMesh, Mesh};
use crate::values::{Array, Named};
use crate::{GpuUse, Inspector, Query, QueryError, Result};

const MAX_LOG_BYTES: u64 = 1 << 30;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MeshStage {
    #[default]
    Vertex,
    Vsin,
    Vsout,
    Gsout,
}

/// A draw's vertices after the vertex shader, or after its geometry or tessellation shader, as the GPU computed them.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetPostVsData {
    /// A draw.
    pub event_id: EventId,
    /// `vertex`, the default, is `vsout`. `vsin` gives the attributes, and `gsout` what the last stage emits.
    pub stage: Option<MeshStage>,
    /// The instance, from 0.
    #[serde(default)]
    pub instance: u32,
    /// Which draw of an indirect draw or a multi-draw, from 0.
    #[serde(default)]
    pub sub_draw: u32,
    /// The most vertices to give; by default all.
    pub limit: Option<usize>,
}

/// The vertices of a draw at one stage of the pipeline.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PostVertices {
    pub event_id: EventId,
    pub stage: MeshStage,
    /// Of the draw's input.
    pub topology: Named<vk::PrimitiveTopology>,
    /// The position first.
    pub attributes: Vec<PostAttribute>,
    /// The bytes of a vertex, at four a component.
    pub vertex_stride: usize,
    pub total_vertices: usize,
    pub returned_vertices: usize,
    /// A row for each vertex, in the draw's order, with all its components. One that was not shaded is all NaN.
    pub vertices: Array,
    /// In clip space. Empty for `vsin`.
    pub positions: Array,
    /// Three rows for each triangle. Empty for points and lines, and for `gsout`.
    pub triangles: Array,
    pub notes: Vec<String>,
}

/// One input or output of those vertices, which takes `comp_count` columns.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PostAttribute {
    pub name: String,
    pub var_type: ScalarKind,
    pub comp_count: usize,
    /// Its first column in `vertices`.
    pub offset: usize,
    pub location: Option<u32>,
    /// SPIR-V's name for a built-in, such as `Position`.
    pub system_value: Option<String>,
    /// For `vsin`.
    pub format: Option<Named<vk::Format>>,
}

/// The draw's mesh, and the `gl_VertexIndex` of each vertex in the draw's order. A restart has none.
pub(super) fn drawn_vertices(
    frame: &Inspector,
    event_id: EventId,
    instance: u32,
    sub_draw: u32,
) -> Result<(Mesh, Vec<Option<u32>>)> {
    let mesh = GetMesh {
        event_id,
        instance,
        sub_draw,
        ..GetMesh::default()
    }
    .run(frame)?;
    let ids = words(&mesh.vertex_ids);
    let drawn = words(&mesh.indices)
        .into_iter()
        .map(|row| ids.get(row as usize).copied())
        .collect();
    Ok((mesh, drawn))
}

fn words(array: &Array) -> Vec<u32> {
    array.to_vec().unwrap_or_default()
}

/// Picks the vertices of one instance, in the first view. `sub_draw` is one that the draw has.
pub(super) fn vertex_selection(frame: &Inspector, action: &Action, instance: u32, sub_draw: u32) -> Result<Selection> {
    let draws = frame.draw_arguments(action)?;
    let subpass = frame.model()?.subpass_at(&action.event);
    Ok(Selection {
        instance_index: draws
            .get(sub_draw as usize)
            .map(|draw| draw.instance_offset.wrapping_add(instance)),
        draw_index: (draws.len() > 1).then_some(sub_draw),
        view: subpass
            .filter(|subpass| subpass.view_mask != 0)
            .map(|subpass| subpass.view_mask.trailing_zeros()),
        ..Selection::default()
    })
}

/// Attributes, and rows of their components.
type Table = (Vec<PostAttribute>, Vec<Option<Vec<f64>>>);

impl Query for GetPostVsData {
    const NAME: &'static str = "get_post_vs_data";
    const GPU: GpuUse = GpuUse::Always;
    type Output = PostVertices;

    fn run(&self, frame: &Inspector) -> Result<PostVertices> {
        let (mesh, ids) = drawn_vertices(frame, self.event_id, self.instance, self.sub_draw)?;
        let stage = self.stage.unwrap_or_default();
        let mut notes = Vec::new();
        let (mut attributes, mut rows) = match stage {
            MeshStage::Vsin => inputs(&mesh),
            _ => self.outputs(frame, &ids, stage == MeshStage::Gsout, &mut notes)?,
        };
        let width = attributes.iter_mut().fold(0, |offset, attribute| {
            attribute.offset = offset;
            offset + attribute.comp_count
        });
        let total_vertices = rows.len();
        rows.truncate(self.limit.unwrap_or(usize::MAX));
        let cell = |row: &Option<Vec<f64>>, column: usize| {
            row.as_ref()
                .and_then(|row| row.get(column))
                .copied()
                .unwrap_or(f64::NAN)
        };
        let vertices: Vec<_> = rows
            .iter()
            .flat_map(|row| (0..width).map(move |column| cell(row, column)))
            .collect();
        let has_position = attributes
            .first()
            .is_some_and(|first| first.system_value.as_deref() == Some("Position"));
        let positions: Vec<_> = rows
            .iter()
            .filter(|_| has_position)
            .map(|row| [0, 1, 2, 3].map(|column| cell(row, column) as f32))
            .collect();

        // The mesh's triangles name distinct vertices, each of which is here at its first place in the draw.
        let mut places = vec![u32::MAX; mesh.vertex_count];
        for (place, row) in words(&mesh.indices).into_iter().enumerate().rev() {
            if let Some(first) = places.get_mut(row as usize) {
                *first = place as u32;
            }
        }
        let mut triangles: Vec<_> = words(&mesh.triangles)
            .as_chunks::<3>()
            .0
            .iter()
            .map(|corners| corners.map(|row| places[row as usize]))
            .collect();
        triangles
            .retain(|corners| stage != MeshStage::Gsout && corners.iter().all(|place| (*place as usize) < rows.len()));
        Ok(PostVertices {
            event_id: self.event_id,
            stage,
            topology: mesh.topology,
            attributes,
            vertex_stride: 4 * width,
            total_vertices,
            returned_vertices: rows.len(),
            vertices: Array::new(&[rows.len(), width], &vertices),
            positions: Array::new(&[positions.len(), 4], positions.as_flattened()),
            triangles: Array::new(&[triangles.len(), 3], triangles.as_flattened()),
            notes,
        })
    }
}

fn inputs(mesh: &Mesh) -> Table {
    let columns: Vec<_> = mesh
        .attributes
        .iter()
        .map(|it| (it.values.numbers(), it.values.shape.get(1).copied().unwrap_or(1)))
        .collect();
    let attributes = mesh
        .attributes
        .iter()
        .zip(&columns)
        .map(|(it, (_, comp_count))| PostAttribute {
            name: it.name.clone(),
            var_type: scalar_of(*it.format),
            comp_count: *comp_count,
            offset: 0,
            location: Some(it.location),
            system_value: None,
            format: Some(it.format),
        });
    let row = |row: u32| {
        let parts = columns
            .iter()
            .map(|(numbers, width)| numbers.chunks((*width).max(1)).nth(row as usize));
        parts.collect::<Option<Vec<_>>>().map(|parts| parts.concat())
    };
    (
        attributes.collect(),
        words(&mesh.indices).into_iter().map(row).collect(),
    )
}

impl GetPostVsData {
    fn outputs(
        &self,
        frame: &Inspector,
        ids: &[Option<u32>],
        is_last_stage: bool,
        notes: &mut Vec<String>,
    ) -> Result<Table> {
        let action = frame.model()?.draw(self.event_id)?;
        let setup = frame.setup(&action.event)?;
        let selection = vertex_selection(frame, action, self.instance, self.sub_draw)?;
        let stages: &[_] = if is_last_stage {
            &[Stage::Geometry, Stage::TessellationEvaluation]
        } else {
            &[Stage::Vertex]
        };
        let shader = stages.iter().find_map(|stage| setup.shader(*stage));
        let shader = shader.ok_or_else(|| {
            QueryError::bad_argument("stage", "gsout", "the draw has no geometry or tessellation shader")
        })?;
        let unplaced = LogBuffer { address: 0, size: 0 };
        let layout = shader
            .module()?
            .entry_point(&shader.entry_point, shader.stage)?
            .instrument(&selection, Detail::Outputs, unplaced)?;
        // Sizes come in steps, since each size is another shader to compile.
        let subject = LoggedInvocation::Other(shader.stage, selection);
        let mut needed = layout.bytes_for_outputs(ids.len() as u64);
        let mut invocations = loop {
            if needed > MAX_LOG_BYTES {
                return Err(QueryError::Unavailable(format!(
                    "the draw's vertices take {needed} bytes, and the limit is {MAX_LOG_BYTES}"
                )));
            }
            let size = needed.next_power_of_two().max(1 << 20);
            let log = log_event(frame, action, &subject, (Detail::Outputs, size), notes)?.log;
            if log.needed_bytes <= size {
                break log.invocations;
            }
            needed = log.needed_bytes;
        };
        let (attributes, order) = attributes(&layout);
        let row = |invocation: &Invocation| {
            Vec::from_iter(order.iter().flat_map(|index| invocation.outputs[*index].numbers()))
        };
        if is_last_stage {
            let draws = frame.draw_arguments(action)?;
            if draws.iter().map(|draw| u64::from(draw.num_instances)).sum::<u64>() > 1 {
                notes.push("After the vertex shader instances cannot be told apart, so all are given.".to_owned());
            }
            invocations.sort_by_key(|Invocation { identity, .. }| {
                let coordinates = identity.tess_coord.map(|at| at.map(f32::to_bits));
                (identity.primitive, identity.invocation_id, coordinates)
            });
            return Ok((attributes, invocations.iter().map(row).map(Some).collect()));
        }
        let by_id: FxHashMap<_, _> = invocations.iter().map(|it| (it.identity.vertex_index, it)).collect();
        let rows = ids.iter().map(|id| by_id.get(id).copied().map(row));
        Ok((attributes, rows.collect()))
    }
}

/// With the indices of their outputs.
fn attributes(layout: &Instrumented) -> (Vec<PostAttribute>, Vec<usize>) {
    let mut outputs: Vec<_> = layout.outputs.iter().enumerate().collect();
    outputs.sort_by_key(|(_, output)| output.built_in.as_deref() != Some("Position"));
    let describe = |(index, output): (usize, &vkreel_shader::SignatureElement)| {
        let attribute = PostAttribute {
            name: output.name.clone(),
            var_type: output
                .data_type
                .innermost_numeric()
                .map_or(ScalarKind::Float, |numeric| numeric.scalar),
            comp_count: component_count(&output.data_type),
            offset: 0,
            location: output.location,
            system_value: output.built_in.clone(),
            format: None,
        };
        (attribute, index)
    };
    outputs.into_iter().map(describe).unzip()
}

fn component_count(data_type: &vkreel_shader::DataType) -> usize {
    use vkreel_shader::Shape;
    match &data_type.shape {
        Shape::Numeric(numeric) => (numeric.rows * numeric.columns) as usize,
        Shape::Array { element, length, .. } => component_count(element) * length.unwrap_or(0) as usize,
        Shape::Struct { members } => members.iter().map(|member| component_count(&member.data_type)).sum(),
        Shape::Opaque => 0,
    }
}
