//! Meshes as OBJ and glTF files.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{QueryError, Result};

const GLTF_FLOAT: u32 = 5126;
const GLTF_UNSIGNED_INT: u32 = 5125;
const GLTF_VERTEX_BUFFER: u32 = 34962;
const GLTF_INDEX_BUFFER: u32 = 34963;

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

/// Neither format can hold NaN or an infinity.
fn finite<const WIDTH: usize>(row: &[f32; WIDTH]) -> [f32; WIDTH] {
    row.map(|value| if value.is_finite() { value } else { 0.0 })
}

impl Geometry {
    pub fn encode(&self, file_type: MeshFileType) -> Vec<u8> {
        if file_type == MeshFileType::Obj {
            return self.to_obj().into_bytes();
        }
        let (mut document, buffer) = self.to_gltf();
        if file_type == MeshFileType::Gltf {
            let data = BASE64_STANDARD.encode(buffer);
            document["buffers"][0]["uri"] = format!("data:application/octet-stream;base64,{data}").into();
            return document.to_string().into_bytes();
        }
        let mut text = document.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let [version, total, text_size, buffer_size] =
            [2, 28 + text.len() + buffer.len(), text.len(), buffer.len()].map(|number| (number as u32).to_le_bytes());
        let header = [*b"glTF", version, total, text_size, *b"JSON"].concat();
        [header, text, [buffer_size, *b"BIN\0"].concat(), buffer].concat()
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

    fn to_gltf(&self) -> (Value, Vec<u8>) {
        let mut buffer = Vec::new();
        let mut views = Vec::new();
        let mut accessors = Vec::new();
        let mut add = |bytes: &[u8], count: usize, shape: &str, component: u32, target: u32| {
            accessors
                .push(json!({"bufferView": views.len(), "componentType": component, "count": count, "type": shape}));
            views.push(json!({"buffer": 0, "byteOffset": buffer.len(), "byteLength": bytes.len(), "target": target}));
            buffer.extend_from_slice(bytes);
            accessors.len() - 1
        };
        let positions: Vec<_> = self.positions.iter().map(finite).collect();
        let unit = |normal: [f32; 3]| match normal.iter().map(|value| value * value).sum::<f32>().sqrt() {
            length if length.is_normal() => normal.map(|value| value / length),
            _ => [0.0, 0.0, 1.0],
        };
        let normals: Vec<_> = self.normals.iter().map(finite).map(unit).collect();
        let uvs: Vec<_> = self.uvs.iter().map(finite).collect();
        let columns = [
            ("POSITION", "VEC3", positions.as_flattened()),
            ("NORMAL", "VEC3", normals.as_flattened()),
            ("TEXCOORD_0", "VEC2", uvs.as_flattened()),
        ];
        let mut attributes = Map::new();
        for (name, shape, values) in columns.into_iter().filter(|column| !column.2.is_empty()) {
            let bytes = bytemuck::cast_slice(values);
            let accessor = add(bytes, positions.len(), shape, GLTF_FLOAT, GLTF_VERTEX_BUFFER);
            attributes.insert(name.to_owned(), accessor.into());
        }
        let indices = add(
            bytemuck::cast_slice(&self.corners),
            self.corners.len(),
            "SCALAR",
            GLTF_UNSIGNED_INT,
            GLTF_INDEX_BUFFER,
        );
        let bound =
            |pick: fn(f32, f32) -> f32| json!([0, 1, 2].map(|axis| positions.iter().map(|it| it[axis]).reduce(pick)));
        (accessors[0]["min"], accessors[0]["max"]) = (bound(f32::min), bound(f32::max));
        let mode = [0, 1, 4][self.corners_per_primitive - 1];
        let document = json!({
            "asset": {"version": "2.0", "generator": "vkreel"},
            "scene": 0,
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": attributes, "indices": indices, "mode": mode}]}],
            "accessors": accessors,
            "bufferViews": views,
            "buffers": [{"byteLength": buffer.len()}],
        });
        (document, buffer)
    }
}
