//! A draw's vertices as they leave its shaders.

mod assembly;
mod logging;
mod meshes;
mod selection;
mod table;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::EventId;
use vkreel_shader::Stage;
use vulkanalia::vk;

use self::assembly::Assembled;
pub(super) use self::logging::{VertexLogger, instance_location, with_tags};
pub use self::meshes::Meshlets;
use self::meshes::assemble_meshes;
pub(super) use self::meshes::{log_meshes, mesh_selection};
pub(super) use self::selection::{drawn_vertices, vertex_selection};
use self::table::Table;
pub use self::table::{PostAttribute, VertexRows};
use crate::model::{Action, ActionFlag};
use crate::queries::primitives;
use crate::values::{Array, Named};
use crate::{GpuUse, Inspector, Query, QueryError, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MeshStage {
    #[default]
    Vertex,
    Vsin,
    Vsout,
    Gsout,
}

/// A draw's vertices after its vertex, tessellation, geometry or mesh shader, as the GPU computed them.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetPostVsData {
    /// A draw.
    pub event_id: EventId,
    /// `vertex`, the default, is `vsout`. `vsin` gives the attributes, and `gsout` what the last stage emits. A draw
    /// of mesh tasks has only what its mesh shader outputs.
    pub stage: Option<MeshStage>,
    /// The instance, from 0.
    #[serde(default)]
    pub instance: u32,
    /// Which draw of an indirect draw or a multi-draw, from 0.
    #[serde(default)]
    pub sub_draw: u32,
    /// The most vertices to give; by default all.
    pub limit: Option<usize>,
    /// A view of a multiview pass; by default its first.
    pub view: Option<u32>,
    /// For `gsout`: a stream of the geometry shader; by default the first that it emits to.
    pub stream: Option<u32>,
}

/// The vertices of a draw at one stage of the pipeline.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PostVertices {
    pub event_id: EventId,
    pub stage: MeshStage,
    /// Null outside a multiview pass.
    pub view: Option<u32>,
    /// The stream that is given, after a geometry shader.
    pub stream: Option<u32>,
    /// All that the geometry shader emits to.
    pub streams: Vec<u32>,
    /// Of the draw's input.
    pub topology: Named<vk::PrimitiveTopology>,
    /// Of this stage's vertices.
    pub output_topology: Named<vk::PrimitiveTopology>,
    /// The position first.
    pub attributes: Vec<PostAttribute>,
    /// The bytes of a vertex, at four a component, or eight for one of 64 bits.
    pub vertex_stride: usize,
    pub total_vertices: usize,
    pub returned_vertices: usize,
    /// A row for each vertex with all its components: in the draw's order, as a geometry shader emitted them, or
    /// each of a tessellated patch once. What was not shaded, or lies outside its buffer, is NaN. With 64-bit integers
    /// among the components, the rows are lists.
    pub vertices: VertexRows,
    /// In clip space. Empty for `vsin`.
    pub positions: Array,
    /// Three rows for each triangle.
    pub triangles: Array,
    /// Two rows for each line.
    pub lines: Array,
    /// After a mesh shader.
    pub meshlets: Option<Meshlets>,
    pub notes: Vec<String>,
}

impl Query for GetPostVsData {
    const NAME: &'static str = "get_post_vs_data";
    const GPU: GpuUse = GpuUse::Always;
    type Output = PostVertices;

    fn run(&self, frame: &Inspector) -> Result<PostVertices> {
        let action = &frame.sub_draw(self.event_id, self.sub_draw)?;
        if action.flags.has(ActionFlag::MeshDispatch) {
            return self.after_mesh_shader(frame, action);
        }
        let (mut mesh, ids) = drawn_vertices(frame, self.event_id, self.instance, self.sub_draw)?;
        let setup = frame.setup(&action.event)?;
        let stage = self.stage.unwrap_or_default();
        let geometry_shader = setup.shader(Stage::Geometry).filter(|_| stage == MeshStage::Gsout);
        let streams = match geometry_shader {
            Some(shader) => shader
                .module()?
                .entry_point(&shader.entry_point, shader.stage)?
                .streams(),
            None => Vec::new(),
        };
        let logger = VertexLogger {
            frame,
            event: action.event,
            selection: vertex_selection(frame, action, self.instance, self.sub_draw, self.view)?,
            stream: self.chosen_stream(&streams)?,
            vertex_count: ids.len() as u64,
        };
        let mut notes = std::mem::take(&mut mesh.notes);
        let assembled = match stage {
            MeshStage::Vsin => Assembled::like_mesh(&mesh, Table::of_inputs(&mesh)),
            MeshStage::Vertex | MeshStage::Vsout => {
                Assembled::like_mesh(&mesh, logger.after_vertex_shader(&setup, &ids, &mut notes)?)
            }
            MeshStage::Gsout if geometry_shader.is_some() => logger.after_geometry_shader(&setup, &mut notes)?,
            MeshStage::Gsout if setup.shader(Stage::TessellationEvaluation).is_some() => {
                logger.after_tessellation(&setup, &mut notes)?
            }
            MeshStage::Gsout => {
                let valid = "the draw has no geometry or tessellation shader";
                return Err(QueryError::bad_argument("stage", "gsout", valid));
            }
        };
        Ok(PostVertices {
            view: logger.selection.view,
            stream: geometry_shader.map(|_| logger.stream),
            streams,
            topology: mesh.topology,
            ..self.answer(assembled, setup.fixed.patch_control_points, notes)
        })
    }
}

impl GetPostVsData {
    fn after_mesh_shader(&self, frame: &Inspector, action: &Action) -> Result<PostVertices> {
        if self.stage == Some(MeshStage::Vsin) {
            return Err(QueryError::bad_argument(
                "stage",
                "vsin",
                "a mesh shader takes no vertices",
            ));
        }
        QueryError::check_index("instance", self.instance, 1)?;
        self.chosen_stream(&[])?;
        let (selection, _) = mesh_selection(frame, action, self.sub_draw, self.view)?;
        let mut notes = Vec::new();
        let (layout, logged) = log_meshes(frame, &action.event, &selection, &mut notes)?;
        let limit = self.limit.unwrap_or(usize::MAX);
        let (assembled, meshlets) = assemble_meshes(&layout, logged, selection.has_task_tags, limit);
        Ok(PostVertices {
            view: selection.view,
            meshlets: Some(meshlets),
            ..self.answer(assembled, 0, notes)
        })
    }

    fn answer(&self, assembled: Assembled, patch_size: u32, notes: Vec<String>) -> PostVertices {
        let Assembled {
            mut table,
            topology,
            indices,
        } = assembled;
        let total_vertices = table.rows.len();
        table.rows.truncate(self.limit.unwrap_or(usize::MAX));
        let returned_vertices = table.rows.len();
        let (corner_count, corners) = primitives(topology, patch_size, &indices);
        let with_corners = |count: usize| {
            let all = corners.chunks(corner_count).filter(|_| corner_count == count);
            let returned = Vec::from_iter(all.filter(|it| it.iter().all(|row| (*row as usize) < returned_vertices)));
            Array::new(&[returned.len(), count], &returned.concat())
        };
        let positions = table.positions();
        let (attributes, vertices) = table.into_parts();
        PostVertices {
            event_id: self.event_id,
            stage: self.stage.unwrap_or_default(),
            view: None,
            stream: None,
            streams: Vec::new(),
            topology: Named(topology),
            output_topology: Named(topology),
            vertex_stride: attributes.iter().map(|it| it.comp_count * it.bits as usize / 8).sum(),
            attributes,
            total_vertices,
            returned_vertices,
            vertices,
            positions,
            triangles: with_corners(3),
            lines: with_corners(2),
            meshlets: None,
            notes,
        }
    }

    fn chosen_stream(&self, streams: &[u32]) -> Result<u32> {
        let usual = streams.first().copied().unwrap_or(0);
        match self.stream {
            Some(stream) if stream != usual && !streams.contains(&stream) => {
                let known = Vec::from_iter(streams.iter().map(u32::to_string)).join(", ");
                let valid = match streams {
                    [] => "only the output of a geometry shader has streams".to_owned(),
                    _ => format!("the geometry shader emits to the streams {known}"),
                };
                Err(QueryError::bad_argument("stream", stream, valid))
            }
            given => Ok(given.unwrap_or(usual)),
        }
    }
}
