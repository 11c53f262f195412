//! The queries that describe acceleration structures.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{BufferId, EventId, StructureId};
use vkreel_commands::{GeometryInputs, StructureInputs};
use vkreel_replay::Kept;
use vulkanalia::vk;

use super::choice::{StructureChoice, live_structures};
use super::geometry::{Bounds, Shapes};
use super::scene::{PlacedInstance, Scene, is_top_level, missing_note};
use crate::model::{GeometryShape, Objects, StructureInstance, build_flag_names, instance_flag_names, level_name};
use crate::values::Real;
use crate::{GpuUse, Inspector, Query, Result};

const DEFAULT_LIMIT: usize = 1024;

/// The acceleration structures that exist at an event, whenever they were built.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListAccelerationStructures {
    /// By default the selected event, or else the last.
    pub event_id: Option<EventId>,
}

/// The acceleration structures at an event, oldest first.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct AccelerationStructures {
    pub event_id: EventId,
    pub structures: Vec<StructureSummary>,
}

/// One acceleration structure. Its counts are 0 if its contents are not known.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StructureSummary {
    pub resource_id: StructureId,
    pub name: String,
    /// `TOP_LEVEL` or `BOTTOM_LEVEL`; null if no build of it is known.
    pub level: Option<String>,
    /// Those of its last build.
    pub flags: Vec<String>,
    /// The buffer that holds it.
    pub buffer_id: BufferId,
    pub byte_offset: u64,
    pub byte_size: u64,
    pub instance_count: u64,
    pub triangle_count: u64,
    pub box_count: u64,
    /// Why its contents are not known.
    pub note: Option<String>,
}

impl StructureSummary {
    fn new(objects: &Objects, state: &vkreel_state::Tracker, id: StructureId, kept: &Kept) -> Result<Self> {
        let structure = vkreel_replay::required(state.structure(id))?;
        let count = |kind| {
            let geometries = kept.iter().flat_map(|it| &it.geometries).filter(|it| it.kind() == kind);
            geometries.map(|it| u64::from(it.shape().primitives)).sum()
        };
        Ok(Self {
            resource_id: id,
            name: objects.name(id),
            level: structure.level().map(level_name),
            flags: kept.iter().flat_map(|it| build_flag_names(it.flags)).collect(),
            buffer_id: structure.info.buffer,
            byte_offset: structure.info.offset,
            byte_size: structure.info.size,
            instance_count: count(vk::GeometryTypeKHR::INSTANCES),
            triangle_count: count(vk::GeometryTypeKHR::TRIANGLES),
            box_count: count(vk::GeometryTypeKHR::AABBS),
            note: kept.as_ref().err().map(|missing| missing_note(objects, id, *missing)),
        })
    }
}

impl Query for ListAccelerationStructures {
    const NAME: &'static str = "list_acceleration_structures";
    const GPU: GpuUse = GpuUse::Sometimes;
    type Output = AccelerationStructures;

    fn run(&self, frame: &Inspector) -> Result<AccelerationStructures> {
        let (event, objects) = (frame.event(self.event_id)?, frame.model()?.objects());
        let is_structure = |it: &&vkreel_state::Object| it.object_type == vk::ObjectType::ACCELERATION_STRUCTURE_KHR;
        let mut structures = Vec::new();
        if objects.living().iter().any(is_structure) {
            frame.run_to(event, |session| {
                for id in live_structures(session.state()) {
                    let kept = session.replayer().structure_inputs(id)?;
                    structures.push(StructureSummary::new(objects, session.state(), id, &kept)?);
                }
                Ok(())
            })?;
        }
        Ok(AccelerationStructures {
            event_id: event.id,
            structures,
        })
    }
}

/// The instances or the geometries of an acceleration structure, as its last build, update or copy has left it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetAccelerationStructure {
    #[serde(flatten)]
    pub structure: StructureChoice,
    /// The first instance or geometry to give, from 0.
    pub start: Option<usize>,
    /// The most instances or geometries to give; 1024 by default.
    pub limit: Option<usize>,
}

/// The lowest and the highest corner of a box.
pub type Corners = [[Real; 3]; 2];

/// An acceleration structure with its instances or its geometries.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct AccelerationStructure {
    pub event_id: EventId,
    #[serde(flatten)]
    pub summary: StructureSummary,
    /// Of all that is active in it.
    pub bounds: Option<Corners>,
    /// Of a top-level structure.
    pub instances: Vec<SceneInstance>,
    /// Of a bottom-level structure.
    pub geometries: Vec<SceneGeometry>,
    pub notes: Vec<String>,
}

/// One instance of a top-level structure.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SceneInstance {
    /// Its index, which shaders see as `gl_InstanceID`.
    pub instance: u32,
    #[serde(flatten)]
    pub stored: StructureInstance,
    /// Its `flags` by name.
    pub flag_names: Vec<String>,
    /// In the world; null if nothing in it is active.
    pub bounds: Option<Corners>,
}

/// One geometry of a bottom-level structure.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SceneGeometry {
    /// Its index, which shaders see as `gl_GeometryIndexEXT`.
    pub geometry: usize,
    #[serde(flatten)]
    pub shape: GeometryShape,
    pub primitive_count: u32,
    /// The primitives that no ray can meet, because a coordinate is NaN.
    pub inactive_count: usize,
    /// Three rows, from its vertices to the structure's space.
    pub transform: Option<[[Real; 4]; 3]>,
    pub bounds: Option<Corners>,
}

fn corners(bounds: Bounds) -> Corners {
    [bounds.min, bounds.max].map(|corner| corner.to_array().map(Real))
}

impl SceneInstance {
    pub(super) fn new(scene: &Scene, placed: &PlacedInstance, objects: &Objects) -> Self {
        Self {
            instance: placed.index,
            stored: StructureInstance::new(&placed.instance, scene.bottom_level(placed).map(|it| it.id), objects),
            flag_names: instance_flag_names(placed.instance.flags),
            bounds: placed.bounds.map(corners),
        }
    }
}

fn describe_geometry((geometry, (inputs, shapes)): (usize, (&GeometryInputs, &Shapes))) -> SceneGeometry {
    SceneGeometry {
        geometry,
        shape: GeometryShape::new(inputs.shape()),
        primitive_count: inputs.shape().primitives,
        inactive_count: shapes.inactive_count,
        transform: inputs.transform().map(|rows| rows.map(|row| row.map(Real::from))),
        bounds: shapes.bounds.map(corners),
    }
}

impl Query for GetAccelerationStructure {
    const NAME: &'static str = "get_acceleration_structure";
    const GPU: GpuUse = GpuUse::Always;
    type Output = AccelerationStructure;

    fn run(&self, frame: &Inspector) -> Result<AccelerationStructure> {
        let ((event_id, scene), objects) = (self.structure.read(frame)?, frame.model()?.objects());
        let (start, limit) = (self.start.unwrap_or(0), self.limit.unwrap_or(DEFAULT_LIMIT));
        let own: Option<&StructureInputs> = scene.inputs.as_deref().ok().filter(|it| !is_top_level(it));
        let instances = scene.instances.iter().filter(|_| own.is_none()).skip(start).take(limit);
        let shapes = scene.bottom_levels.iter().flat_map(|it| it.geometries());
        let geometries = own.into_iter().flat_map(|it| &it.geometries).zip(shapes).enumerate();
        let summarise = |session: &mut _| {
            StructureSummary::new(
                objects,
                vkreel_editing::Session::state(session),
                scene.id,
                &scene.inputs,
            )
        };
        Ok(AccelerationStructure {
            event_id,
            summary: frame.run_to(frame.event(Some(event_id))?, summarise)?,
            bounds: scene.bounds().map(corners),
            instances: instances.map(|it| SceneInstance::new(&scene, it, objects)).collect(),
            geometries: geometries.skip(start).take(limit).map(describe_geometry).collect(),
            notes: scene.notes(objects),
        })
    }
}
