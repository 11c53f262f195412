//! Saves a draw's mesh as a file.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_files::Destination;

use super::files::MeshFileType;
use super::read::{GetMesh, Mesh};
use crate::queries::GetPostVsData;
use crate::values::Array;
use crate::{Effect, GpuUse, Inspector, Query, QueryError, Result};

/// A draw's mesh, as `get_mesh` gives it, and as an OBJ or glTF file if a path is given.
///
/// Where no vertex buffer holds the positions, they are taken from the vertex shader's output.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ExportMesh {
    #[serde(flatten)]
    pub mesh: GetMesh,
    /// The file to write. Its folder is made if need be.
    pub path: Option<PathBuf>,
    /// The type of file; by default the path's extension.
    pub fmt: Option<MeshFileType>,
    /// The view of a multiview pass in which the vertex shader gives the positions; by default its first.
    pub view: Option<u32>,
}

impl Query for ExportMesh {
    const NAME: &'static str = "export_mesh";
    const GPU: GpuUse = GpuUse::Always;
    const EFFECT: Effect = Effect::UsesFiles;
    type Output = Mesh;

    fn run(&self, frame: &Inspector) -> Result<Mesh> {
        let file_type = |path| self.fmt.map_or_else(|| MeshFileType::from_path(path), Ok);
        let claim = |path| Result::<_>::Ok((file_type(path)?, Destination::claim_with_folder(path)?));
        let file = self.path.as_deref().map(claim).transpose()?;
        let (mut mesh, mut geometry) = self.mesh.read(frame)?;
        if mesh.positions.is_none() && mesh.vertex_count > 0 && self.mesh.index_buffer.is_none() {
            match self.mesh.projected_positions(frame, &mesh, self.view) {
                Ok(positions) => {
                    mesh.positions = Some(Array::new(&[positions.len(), 3], positions.as_flattened()));
                    (mesh.is_projected, geometry.positions) = (true, positions);
                }
                Err(QueryError::Unavailable(_) | QueryError::Shader(_)) if file.is_none() => {}
                Err(error) => return Err(error),
            }
        }
        let Some((file_type, destination)) = file else {
            return Ok(mesh);
        };
        if geometry.positions.is_empty() || geometry.corners.is_empty() {
            let cause = if geometry.corners.is_empty() {
                "it makes no primitive"
            } else {
                "no vertex buffer holds its positions"
            };
            return Err(QueryError::Unavailable(format!(
                "the mesh of event {} cannot be saved: {cause}",
                mesh.event_id
            )));
        }
        destination.write(&geometry.encode(file_type))?;
        Ok(Mesh {
            output_path: self.path.clone(),
            ..mesh
        })
    }
}

impl GetMesh {
    /// For each of the mesh's rows, what the vertex shader gives, in normalised device coordinates.
    fn projected_positions(&self, frame: &Inspector, mesh: &Mesh, view: Option<u32>) -> Result<Vec<[f32; 3]>> {
        let shaded = GetPostVsData {
            event_id: self.event_id,
            instance: self.instance,
            sub_draw: self.sub_draw,
            view,
            ..Default::default()
        }
        .run(frame)?;
        let clip = shaded.positions.numbers();
        let mut positions = vec![[f32::NAN; 3]; mesh.vertex_count];
        for (row, [x, y, z, w]) in mesh.indices.numbers().into_iter().zip(clip.as_chunks().0) {
            if let Some(position) = positions.get_mut(row as usize) {
                *position = [x, y, z].map(|value| (value / w) as f32);
            }
        }
        Ok(positions)
    }
}
