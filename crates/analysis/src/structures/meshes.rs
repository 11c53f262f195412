//! The queries that give the primitives of acceleration structures: as arrays, as a file, and under a line.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, StructureId};
use vkreel_files::Destination;

use super::choice::StructureChoice;
use super::contents::SceneInstance;
use super::geometry::Line;
use crate::gltf::GltfData;
use crate::values::{Array, Real};
use crate::{Effect, GpuUse, Inspector, Query, QueryError, Result};

const DEFAULT_PRIMITIVES: usize = 4_000_000;

/// The triangles and boxes of an acceleration structure as arrays, with those of all its instances.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetAccelerationGeometry {
    #[serde(flatten)]
    pub structure: StructureChoice,
    /// The most primitives to give, over all meshes; 4000000 by default. A geometry that would pass it is left out.
    pub limit: Option<usize>,
}

/// The meshes of a structure, and where they stand. A bottom-level structure has itself as its one instance.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct AccelerationGeometry {
    pub event_id: EventId,
    pub resource_id: StructureId,
    pub name: String,
    pub meshes: Vec<StructureMesh>,
    /// For each instance, its place in `meshes`, or -1 if it is inactive.
    pub instance_meshes: Array,
    /// For each instance, three rows of four numbers, from its mesh's space to the world's.
    pub instance_transforms: Array,
    pub notes: Vec<String>,
}

/// One bottom-level structure.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StructureMesh {
    pub resource_id: StructureId,
    pub name: String,
    pub geometries: Vec<GeometryArrays>,
}

/// The primitives of one geometry, in the order of their indices. Inactive ones have a NaN.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct GeometryArrays {
    pub geometry: usize,
    /// Three numbers for each vertex, with the geometry's own transform applied.
    pub positions: Array,
    /// Three rows of `positions` for each triangle.
    pub triangles: Array,
    /// The lowest and the highest corner of each box.
    pub boxes: Array,
}

impl Query for GetAccelerationGeometry {
    const NAME: &'static str = "get_acceleration_geometry";
    const GPU: GpuUse = GpuUse::Always;
    type Output = AccelerationGeometry;

    fn run(&self, frame: &Inspector) -> Result<AccelerationGeometry> {
        let ((event_id, scene), objects) = (self.structure.read(frame)?, frame.model()?.objects());
        let (mut room, mut left_out) = (self.limit.unwrap_or(DEFAULT_PRIMITIVES), 0);
        let mut meshes = Vec::new();
        for bottom_level in &scene.bottom_levels {
            let mut geometries = Vec::new();
            for (geometry, it) in bottom_level.geometries().iter().enumerate() {
                let Some(rest) = room.checked_sub(it.triangles.len() + it.boxes.len()) else {
                    left_out += 1;
                    continue;
                };
                room = rest;
                geometries.push(GeometryArrays {
                    geometry,
                    positions: Array::new(&[it.positions.len(), 3], it.positions.as_flattened()),
                    triangles: Array::new(&[it.triangles.len(), 3], it.triangles.as_flattened()),
                    boxes: Array::new(&[it.boxes.len(), 2, 3], it.boxes.as_flattened().as_flattened()),
                });
            }
            meshes.push(StructureMesh {
                resource_id: bottom_level.id,
                name: objects.name(bottom_level.id),
                geometries,
            });
        }
        let mut notes = scene.notes(objects);
        notes.extend(
            (left_out > 0).then(|| format!("{left_out} of the geometries are left out, to keep to the limit.")),
        );
        let instances = scene.instances.iter();
        let places = Vec::from_iter(
            instances
                .clone()
                .map(|it| it.bottom_level.map_or(-1, |place| place as i32)),
        );
        let transforms = Vec::from_iter(instances.flat_map(|it| it.instance.transform).flatten());
        Ok(AccelerationGeometry {
            event_id,
            resource_id: scene.id,
            name: objects.name(scene.id),
            meshes,
            instance_meshes: Array::new(&[places.len()], &places),
            instance_transforms: Array::new(&[places.len(), 3, 4], &transforms),
            notes,
        })
    }
}

/// Saves an acceleration structure as a glTF scene, with a node for each active instance.
///
/// A box becomes twelve triangles. An instance's index, mask and flags are among the `extras` of its node.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ExportAccelerationStructure {
    /// The file to write, which ends in `.gltf` or `.glb`. Its folder is made if need be.
    pub path: PathBuf,
    #[serde(flatten)]
    pub structure: StructureChoice,
}

/// What was saved of an acceleration structure.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ExportedStructure {
    pub event_id: EventId,
    pub resource_id: StructureId,
    pub output_path: PathBuf,
    pub node_count: usize,
    pub mesh_count: usize,
    pub notes: Vec<String>,
}

impl Query for ExportAccelerationStructure {
    const NAME: &'static str = "export_acceleration_structure";
    const GPU: GpuUse = GpuUse::Always;
    const EFFECT: Effect = Effect::UsesFiles;
    type Output = ExportedStructure;

    fn run(&self, frame: &Inspector) -> Result<ExportedStructure> {
        let extension = self.path.extension().unwrap_or_default().to_ascii_lowercase();
        if extension != "gltf" && extension != "glb" {
            let valid = "it must end in .gltf or .glb";
            return Err(QueryError::bad_argument("path", self.path.display(), valid));
        }
        let destination = Destination::claim_with_folder(&self.path)?;
        let ((event_id, scene), objects) = (self.structure.read(frame)?, frame.model()?.objects());
        scene.known_inputs(objects)?;
        let mut data = GltfData::default();
        let empty = || {
            QueryError::Unavailable(format!(
                "'{}' has no active primitive that is known",
                objects.name(scene.id)
            ))
        };
        let document = super::gltf::document(&scene, objects, &mut data).ok_or_else(empty)?;
        let [node_count, mesh_count] = ["nodes", "meshes"].map(|key| document[key].as_array().map_or(0, Vec::len));
        destination.write(&data.into_file(document, extension == "glb"))?;
        Ok(ExportedStructure {
            event_id,
            resource_id: scene.id,
            output_path: self.path.clone(),
            node_count,
            mesh_count,
            notes: scene.notes(objects),
        })
    }
}

/// The first triangle or box of an acceleration structure that a line from a point meets, whatever its mask and flags.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct PickAccelerationStructure {
    /// Where the line starts: x, y and z.
    pub origin: Vec<f64>,
    /// Where it goes: x, y and z.
    pub direction: Vec<f64>,
    #[serde(flatten)]
    pub structure: StructureChoice,
}

/// What a line meets first in an acceleration structure.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StructurePick {
    pub event_id: EventId,
    pub resource_id: StructureId,
    /// Null if it meets nothing.
    pub picked: Option<PickedPrimitive>,
    pub notes: Vec<String>,
}

/// A triangle or a box, with its instance.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PickedPrimitive {
    #[serde(flatten)]
    pub instance: SceneInstance,
    pub geometry: u32,
    pub primitive: u32,
    /// The distance from the origin, in lengths of the direction.
    pub t: Real,
    pub position: [Real; 3],
}

impl Query for PickAccelerationStructure {
    const NAME: &'static str = "pick_acceleration_structure";
    const GPU: GpuUse = GpuUse::Always;
    type Output = StructurePick;

    fn run(&self, frame: &Inspector) -> Result<StructurePick> {
        let vector = |name, given: &[f64]| {
            let wrong = |_| QueryError::bad_argument(name, format!("{given:?}"), "give three numbers");
            <[f64; 3]>::try_from(given).map(Into::into).map_err(wrong)
        };
        let line = Line {
            origin: vector("origin", &self.origin)?,
            direction: vector("direction", &self.direction)?,
        };
        let ((event_id, scene), objects) = (self.structure.read(frame)?, frame.model()?.objects());
        let instances = scene.instances.iter();
        let crossings =
            instances.flat_map(|placed| scene.crossings(placed, &line).into_iter().map(move |it| (placed, it)));
        let ahead = crossings.filter(|(_, it)| it.t[0] > 0.0);
        let first = ahead.min_by(|(_, one), (_, other)| one.t[0].total_cmp(&other.t[0]));
        Ok(StructurePick {
            event_id,
            resource_id: scene.id,
            picked: first.map(|(placed, crossing)| PickedPrimitive {
                instance: SceneInstance::new(&scene, placed, objects),
                geometry: crossing.geometry,
                primitive: crossing.primitive,
                t: Real(crossing.t[0]),
                position: line.at(crossing.t[0]).to_array().map(Real),
            }),
            notes: scene.notes(objects),
        })
    }
}
