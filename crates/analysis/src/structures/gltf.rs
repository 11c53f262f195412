//! A structure as a glTF scene: a node for each instance, and a mesh for each bottom-level structure.

use glam::{DAffine3, DMat4, DVec3};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::geometry::Shapes;
use super::scene::Scene;
use crate::gltf::GltfData;
use crate::model::Objects;

/// Of the corners of a box, counter-clockwise from outside.
const BOX_TRIANGLES: [[usize; 3]; 12] = [
    [0, 2, 1],
    [1, 2, 3],
    [4, 5, 6],
    [5, 7, 6],
    [0, 1, 4],
    [1, 5, 4],
    [2, 6, 3],
    [3, 6, 7],
    [0, 4, 2],
    [2, 4, 6],
    [1, 3, 5],
    [3, 7, 5],
];

/// Whether glTF lets a node have the transform, which has to be a scale, a rotation and a translation.
fn suits_node(transform: &DAffine3) -> bool {
    let [x, y, z] = [0, 1, 2].map(|axis| transform.matrix3.col(axis).normalize());
    transform.is_finite() && [x.dot(y), y.dot(z), z.dot(x)].iter().all(|cosine| cosine.abs() < 1e-5)
}

/// The active primitives of a geometry, with each box as twelve triangles.
fn add_primitive(data: &mut GltfData, geometry: usize, shapes: &Shapes, moved: &DAffine3) -> Option<Value> {
    let mut points = Vec::from_iter(shapes.positions.iter().copied().map(super::geometry::point));
    let mut corners =
        Vec::from_iter((shapes.active_triangles()).flat_map(|(index, _)| shapes.triangles[index as usize]));
    for (_, bounds) in shapes.active_boxes() {
        corners.extend(BOX_TRIANGLES.as_flattened().iter().map(|it| (points.len() + it) as u32));
        points.extend(bounds.corners());
    }
    let place = |point: DVec3| moved.transform_point3(point).as_vec3().into();
    let positions: Vec<[f32; 3]> = points.into_iter().map(place).collect();
    (!corners.is_empty()).then(|| {
        json!({
            "attributes": {"POSITION": data.add_positions(&positions)},
            "indices": data.add_indices(&corners),
            "extras": {"geometry": geometry, "is_opaque": shapes.is_opaque, "has_boxes": !shapes.boxes.is_empty()},
        })
    })
}

/// `None` if it has no active primitive.
pub(super) fn document(scene: &Scene, objects: &Objects, data: &mut GltfData) -> Option<Value> {
    let mut meshes = Vec::new();
    let mut shared = FxHashMap::default();
    let mut nodes = Vec::new();
    for placed in &scene.instances {
        let Some(bottom_level) = scene.bottom_level(placed) else {
            continue;
        };
        let mut add_mesh = |moved: &DAffine3| {
            let geometries = bottom_level.geometries().iter().enumerate();
            let primitives = Vec::from_iter(geometries.filter_map(|(index, it)| add_primitive(data, index, it, moved)));
            (!primitives.is_empty()).then(|| {
                meshes.push(json!({"name": objects.name(bottom_level.id), "primitives": primitives}));
                meshes.len() - 1
            })
        };
        let (mesh, transform) = match suits_node(&placed.transform) {
            true => {
                let mesh = shared
                    .entry(bottom_level.id)
                    .or_insert_with(|| add_mesh(&DAffine3::IDENTITY));
                (*mesh, placed.transform)
            }
            false => (add_mesh(&placed.transform), DAffine3::IDENTITY),
        };
        let instance = &placed.instance;
        nodes.extend(mesh.map(|mesh| {
            json!({
                "name": format!("instance {}", placed.index),
                "mesh": mesh,
                "matrix": DMat4::from(transform).to_cols_array(),
                "extras": {
                    "instance": placed.index, "custom_index": instance.custom_index, "mask": instance.mask,
                    "record_offset": instance.record_offset, "flags": instance.flags.bits(),
                },
            })
        }));
    }
    let scenes = json!([{"name": objects.name(scene.id), "nodes": Vec::from_iter(0..nodes.len())}]);
    (!nodes.is_empty()).then(|| json!({"scenes": scenes, "nodes": nodes, "meshes": meshes}))
}
