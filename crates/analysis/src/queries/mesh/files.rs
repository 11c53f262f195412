//! Meshes as OBJ and glTF files.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::gltf::{GltfData, finite};
use crate::{QueryError, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MeshFileType {
    Obj,
    Gltf,
    Glb,
}

impl MeshFileType {
    pub(super) fn from_path(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        serde_json::from_value(extension.into()).map_err(|_| {
            QueryError::bad_argument(
                "path",
                path.display(),
                "it must end in .obj, .gltf or .glb, unless fmt is given",
            )
        })
    }
}

/// Normals and coordinates are empty, or one for each position.
pub(super) struct Geometry {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub uvs: Vec<[f32; 2]>,
    pub corners_per_primitive: usize,
    pub corners: Vec<u32>,
}

impl Geometry {
    pub fn encode(&self, file_type: MeshFileType) -> Vec<u8> {
        match file_type {
            MeshFileType::Obj => self.to_obj().into_bytes(),
            other => self.to_gltf(other == MeshFileType::Glb),
        }
    }

    fn to_obj(&self) -> String {
        let mut text = String::new();
        for [x, y, z] in self.positions.iter().map(finite) {
            text += &format!("v {x} {y} {z}\n");
        }
        // OBJ counts v from the bottom of a texture.
        for [u, v] in self.uvs.iter().map(finite) {
            text += &format!("vt {u} {}\n", 1.0 - v);
        }
        for [x, y, z] in self.normals.iter().map(finite) {
            text += &format!("vn {x} {y} {z}\n");
        }
        let is_face = self.corners_per_primitive == 3;
        let corner = |row: &u32| match (
            row + 1,
            is_face && !self.uvs.is_empty(),
            is_face && !self.normals.is_empty(),
        ) {
            (number, true, true) => format!(" {number}/{number}/{number}"),
            (number, true, false) => format!(" {number}/{number}"),
            (number, false, true) => format!(" {number}//{number}"),
            (number, false, false) => format!(" {number}"),
        };
        let keyword = ["p", "l", "f"][self.corners_per_primitive - 1];
        let primitives = self.corners.chunks(self.corners_per_primitive);
        text.extend(primitives.map(|corners| format!("{keyword}{}\n", corners.iter().map(corner).collect::<String>())));
        text
    }

    fn to_gltf(&self, is_binary: bool) -> Vec<u8> {
        let unit = |normal: [f32; 3]| match normal.iter().map(|value| value * value).sum::<f32>().sqrt() {
            length if length.is_normal() => normal.map(|value| value / length),
            _ => [0.0, 0.0, 1.0],
        };
        let normals: Vec<_> = self.normals.iter().map(finite).map(unit).collect();
        let mut data = GltfData::default();
        let mut attributes = json!({"POSITION": data.add_positions(&self.positions)});
        if !normals.is_empty() {
            attributes["NORMAL"] = data.add_attribute(&normals).into();
        }
        if !self.uvs.is_empty() {
            attributes["TEXCOORD_0"] = data.add_attribute(&self.uvs).into();
        }
        let mode = [0, 1, 4][self.corners_per_primitive - 1];
        let primitive = json!({"attributes": attributes, "indices": data.add_indices(&self.corners), "mode": mode});
        let document = json!({
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [primitive]}],
        });
        data.into_file(document, is_binary)
    }
}
