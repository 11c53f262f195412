//! Joins the vertices of each stage into primitives.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use vkreel_editing::Setup;
use vkreel_shader::{Module, Stage};
use vulkanalia::vk::PrimitiveTopology as Topology;

use super::logging::VertexLogger;
use super::selection::words;
use super::table::Table;
use crate::model::Shader;
use crate::queries::{Mesh, RESTART};
use crate::{QueryError, Result};

/// A stage's vertices, and how they are joined.
pub(super) struct Assembled {
    pub table: Table,
    pub topology: Topology,
    /// Rows of the table, as an index buffer for that topology would give them.
    pub indices: Vec<u32>,
}

impl Assembled {
    /// `table` has a row for each place in the draw. A vertex is joined at the first of its places.
    pub fn like_mesh(mesh: &Mesh, table: Table) -> Self {
        let mut first_places = vec![None; mesh.vertex_count];
        let first_place = |(place, row): (u32, u32)| match first_places.get_mut(row as usize) {
            Some(first) => *first.get_or_insert(place),
            None => row,
        };
        Self {
            table,
            topology: *mesh.topology,
            indices: (0..).zip(words(&mesh.indices)).map(first_place).collect(),
        }
    }
}

impl VertexLogger<'_> {
    /// `ids` has the `gl_VertexIndex` at each place in the draw.
    pub(super) fn after_vertex_shader(
        &self,
        setup: &Setup,
        ids: &[Option<u32>],
        notes: &mut Vec<String>,
    ) -> Result<Table> {
        let (layout, log) = self.log(setup, Stage::Vertex, notes)?;
        note_left_out(&layout.left_out, notes);
        let rows = ids.iter().map(|id| log.vertex((*id)?).map(<[_]>::to_vec));
        Ok(Table::of_outputs(&layout.outputs, rows.collect()))
    }

    pub(super) fn after_geometry_shader(&self, setup: &Setup, notes: &mut Vec<String>) -> Result<Assembled> {
        let (layout, log) = self.log(setup, Stage::Geometry, notes)?;
        note_left_out(&layout.left_out, notes);
        let (mut rows, mut indices) = (Vec::new(), Vec::new());
        for emitted in log
            .runs
            .into_iter()
            .flat_map(|run| run.emitted.into_iter().chain([None]))
        {
            indices.push(emitted.as_ref().map_or(RESTART, |_| rows.len() as u32));
            rows.extend(emitted.map(Some));
        }
        let topology = if has_mode(setup, &[Stage::Geometry], "OutputTriangleStrip")? {
            Topology::TRIANGLE_STRIP
        } else if has_mode(setup, &[Stage::Geometry], "OutputLineStrip")? {
            Topology::LINE_STRIP
        } else {
            Topology::POINT_LIST
        };
        Ok(Assembled {
            table: Table::of_outputs(&layout.outputs, rows),
            topology,
            indices,
        })
    }

    /// Each patch has its distinct vertices. How the tessellator joins them is up to the GPU, so a geometry shader is
    /// added to see it.
    pub(super) fn after_tessellation(&self, setup: &Setup, notes: &mut Vec<String>) -> Result<Assembled> {
        let (layout, log) = self.log(setup, Stage::TessellationEvaluation, notes)?;
        note_left_out(&layout.left_out, notes);
        let stages = [Stage::TessellationControl, Stage::TessellationEvaluation];
        let topology = if has_mode(setup, &stages, "PointMode")? {
            Topology::POINT_LIST
        } else if has_mode(setup, &stages, "Isolines")? {
            Topology::LINE_LIST
        } else {
            Topology::TRIANGLE_LIST
        };
        let mut indices = Vec::new();
        if topology != Topology::POINT_LIST {
            let watcher = Module::empty_geometry_shader(topology == Topology::TRIANGLE_LIST)?;
            let watcher = Arc::new(Shader::from_words(Stage::Geometry, &watcher.to_words()));
            let watched = setup.clone().without_shading()?.without_writes().with_shader(watcher);
            let rows = FxHashMap::from_iter(log.vertices.keys().zip(0..));
            match self.log(&watched, Stage::Geometry, notes) {
                Ok((_, joined)) => {
                    let corners = joined.runs.iter().flat_map(|run| &run.corners);
                    indices.extend(corners.map(|key| rows.get(key).copied().unwrap_or(RESTART)));
                }
                Err(QueryError::Unavailable(cause)) => {
                    notes.push(format!("How the vertices are joined is not known, since {cause}."));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(Assembled {
            table: Table::of_outputs(&layout.outputs, log.vertices.into_values().map(Some).collect()),
            topology,
            indices,
        })
    }
}

fn has_mode(setup: &Setup, stages: &[Stage], mode: &str) -> Result<bool> {
    for shader in stages.iter().filter_map(|stage| setup.shader(*stage)) {
        if shader.reflection()?.execution_modes.iter().any(|it| it == mode) {
            return Ok(true);
        }
    }
    Ok(false)
}

pub(super) fn note_left_out(names: &[String], notes: &mut Vec<String>) {
    let note = |name| format!("'{name}' is left out: the module cannot compute with its 16-bit numbers.");
    notes.extend(names.iter().map(note));
}
