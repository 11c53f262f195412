//! A structure with all that rays can meet in it, as the replay has it now.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DAffine3;
use vkreel_codec::ids::StructureId;
use vkreel_commands::{Instance, MissingInputs, StructureInputs};
use vkreel_editing::Session;
use vkreel_replay::Kept;
use vulkanalia::vk;

use super::geometry::{Bounds, Crossing, Line, Shapes, transform};
use crate::Result;
use crate::model::Objects;

pub(crate) struct BottomLevel {
    pub id: StructureId,
    pub shapes: Result<Vec<Shapes>, MissingInputs>,
    pub bounds: Option<Bounds>,
}

pub(crate) struct PlacedInstance {
    pub index: u32,
    pub instance: Instance,
    /// Its place in [`Scene::bottom_levels`]; `None` if it names no live structure.
    pub bottom_level: Option<usize>,
    pub transform: DAffine3,
    /// In the world.
    pub bounds: Option<Bounds>,
}

/// A bottom-level structure is a scene with one instance, which leaves it as it is.
pub(crate) struct Scene {
    pub id: StructureId,
    pub inputs: Kept,
    pub instances: Vec<PlacedInstance>,
    pub bottom_levels: Vec<BottomLevel>,
}

pub(crate) fn is_top_level(inputs: &StructureInputs) -> bool {
    inputs.level == vk::AccelerationStructureTypeKHR::TOP_LEVEL
}

/// The sentence that says why the contents of a structure are not known.
pub(crate) fn missing_note(objects: &Objects, id: StructureId, missing: MissingInputs) -> String {
    format!("The contents of '{}' are not known: {missing}.", objects.name(id))
}

impl BottomLevel {
    fn new(id: StructureId, kept: &Kept) -> Self {
        let shapes = kept.as_deref().map(Shapes::of_structure).map_err(|missing| *missing);
        let each = shapes.iter().flatten().filter_map(|it| it.bounds);
        Self {
            id,
            bounds: each.reduce(Bounds::union),
            shapes,
        }
    }

    /// None if they are not known.
    pub fn geometries(&self) -> &[Shapes] {
        self.shapes.as_deref().unwrap_or_default()
    }
}

impl Scene {
    pub fn read(session: &mut Session, id: StructureId) -> Result<Self> {
        let mut contents = session.replayer().structure_contents(id)?;
        let mut instances = Vec::from_iter(contents.inputs.iter().flat_map(|it| it.instances()));
        if contents.inputs.as_deref().is_ok_and(|it| !is_top_level(it)) {
            contents.bottom_levels.insert(1, (id, contents.inputs.clone()));
            instances.push(Instance {
                transform: [0, 1, 2].map(|row| [0, 1, 2, 3].map(|column| f32::from(row == column))),
                custom_index: 0,
                mask: u8::MAX,
                record_offset: 0,
                flags: vk::GeometryInstanceFlagsKHR::empty(),
                reference: 1,
            });
        }
        let mut named = Vec::from_iter(&contents.bottom_levels);
        named.sort_by_key(|(_, (id, _))| *id);
        let places = BTreeMap::from_iter(named.iter().map(|(reference, _)| **reference).zip(0usize..));
        let bottom_levels = Vec::from_iter(named.iter().map(|(_, (id, kept))| BottomLevel::new(*id, kept)));
        let place = |(index, instance): (u32, Instance)| {
            let (bottom_level, transform) = (places.get(&instance.reference).copied(), transform(instance.transform));
            PlacedInstance {
                index,
                instance,
                bottom_level,
                transform,
                bounds: bottom_level.and_then(|place| bottom_levels[place].bounds?.transformed(&transform)),
            }
        };
        Ok(Self {
            id,
            instances: (0..).zip(instances).map(place).collect(),
            inputs: contents.inputs,
            bottom_levels,
        })
    }

    /// Fails with the reason if its own contents are not known.
    pub fn known_inputs(&self, objects: &Objects) -> Result<&Arc<StructureInputs>> {
        let unknown = |missing| format!("the contents of '{}' are not known: {missing}", objects.name(self.id));
        self.inputs
            .as_ref()
            .map_err(|missing| crate::QueryError::Unavailable(unknown(missing)))
    }

    pub fn bottom_level(&self, placed: &PlacedInstance) -> Option<&BottomLevel> {
        self.bottom_levels.get(placed.bottom_level?)
    }

    pub fn bounds(&self) -> Option<Bounds> {
        self.instances.iter().filter_map(|it| it.bounds).reduce(Bounds::union)
    }

    /// Where a line in the world meets the primitives of an instance.
    pub fn crossings(&self, placed: &PlacedInstance, line: &Line) -> Vec<Crossing> {
        let local = line.transformed(&placed.transform.inverse());
        let geometries = (0..).zip(self.bottom_level(placed).into_iter().flat_map(BottomLevel::geometries));
        let mut all = Vec::from_iter(geometries.flat_map(|(index, shapes)| shapes.crossings(index, &local)));
        let is_flipped = (placed.instance.flags).contains(vk::GeometryInstanceFlagsKHR::TRIANGLE_FLIP_FACING);
        for face in all.iter_mut().filter_map(|it| it.face.as_mut()) {
            face.is_front ^= is_flipped;
        }
        all
    }

    /// What is not known of it, and what is wrong with it, as sentences.
    pub fn notes(&self, objects: &Objects) -> Vec<String> {
        let own = self.inputs.as_ref().err().map(|missing| (self.id, *missing));
        let below = (self.bottom_levels.iter()).filter_map(|it| Some((it.id, *it.shapes.as_ref().err()?)));
        let mut missing = Vec::from_iter(own.into_iter().chain(below));
        missing.sort_by_key(|(_, cause)| *cause as u8);
        let note = |alike: &[(StructureId, MissingInputs)]| {
            let others = (alike.len() > 1).then(|| format!(" The same holds for {} more.", alike.len() - 1));
            missing_note(objects, alike[0].0, alike[0].1) + &others.unwrap_or_default()
        };
        let mut notes = Vec::from_iter(missing.chunk_by(|one, next| one.1 == next.1).map(note));
        let mut dangling = (self.instances.iter()).filter(|it| it.instance.reference != 0 && it.bottom_level.is_none());
        notes.extend(dangling.next().map(|first| {
            let (index, name, address) = (first.index, objects.name(self.id), first.instance.reference);
            let others = Some(dangling.count()).filter(|count| *count > 0);
            let others = others.map(|count| format!(" The same holds for {count} more."));
            format!("Instance {index} of '{name}' has the address {address:#x}, where no structure lives.")
                + &others.unwrap_or_default()
        }));
        notes
    }
}
