//! What all glTF files share: one buffer with its accessors, in either container.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;

/// Neither glTF nor OBJ can hold NaN or an infinity.
pub(crate) fn finite<const WIDTH: usize>(row: &[f32; WIDTH]) -> [f32; WIDTH] {
    row.map(|value| if value.is_finite() { value } else { 0.0 })
}

/// Each method that adds data gives the index of its accessor.
#[derive(Default)]
pub(crate) struct GltfData {
    buffer: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl GltfData {
    fn add(&mut self, bytes: &[u8], count: usize, shape: &str, component: u32, target: u32) -> usize {
        let index = self.views.len();
        let (offset, length) = (self.buffer.len(), bytes.len());
        (self.accessors).push(json!({"bufferView": index, "componentType": component, "count": count, "type": shape}));
        (self.views).push(json!({"buffer": 0, "byteOffset": offset, "byteLength": length, "target": target}));
        self.buffer.extend_from_slice(bytes);
        index
    }

    pub fn add_attribute<const WIDTH: usize>(&mut self, rows: &[[f32; WIDTH]]) -> usize {
        let values = Vec::from_iter(rows.iter().flat_map(finite));
        let shape = format!("VEC{WIDTH}");
        self.add(bytemuck::cast_slice(&values), rows.len(), &shape, FLOAT, VERTEX_BUFFER)
    }

    pub fn add_positions(&mut self, rows: &[[f32; 3]]) -> usize {
        let index = self.add_attribute(rows);
        let bound = |pick: fn(f32, f32) -> f32| {
            json!([0, 1, 2].map(|axis| rows.iter().map(|it| finite(it)[axis]).reduce(pick)))
        };
        (self.accessors[index]["min"], self.accessors[index]["max"]) = (bound(f32::min), bound(f32::max));
        index
    }

    pub fn add_indices(&mut self, indices: &[u32]) -> usize {
        self.add(
            bytemuck::cast_slice(indices),
            indices.len(),
            "SCALAR",
            UNSIGNED_INT,
            INDEX_BUFFER,
        )
    }

    /// The file of a `document` that has one scene, with its nodes and meshes.
    pub fn into_file(self, mut document: Value, is_binary: bool) -> Vec<u8> {
        let buffer = self.buffer;
        document["asset"] = json!({"version": "2.0", "generator": "vkreel"});
        document["scene"] = 0.into();
        document["accessors"] = self.accessors.into();
        document["bufferViews"] = self.views.into();
        document["buffers"] = json!([{"byteLength": buffer.len()}]);
        if !is_binary {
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
}
