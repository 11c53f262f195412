//! What one side's acceleration structures were built from, in a form that does not depend on addresses.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use vkreel_analysis::{Blob, Result};
use vkreel_codec::ids::StructureId;
use vkreel_commands::{MissingInputs, StructureInputs};
use vkreel_replay::Replayer;
use vulkanalia::vk;

use crate::frame::{hash_of, mix};

/// One structure, with all that rays can meet in it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct StructureDigest {
    pub hash: u64,
    /// The structures in it whose inputs are not known, each with the cause.
    pub unknown: Vec<(StructureId, String)>,
    /// These two are empty unless bytes were asked for. The first is [`StructureInputs::encode`]'s.
    pub inputs: Blob,
    /// By the reference in an instance: its bottom level, and the hash of that.
    pub bottom_levels: Vec<(u64, StructureId, u64)>,
}

/// The hashes of bottom levels, which seldom change and may be large.
#[derive(Default)]
pub(super) struct GeometryHashes(FxHashMap<StructureId, (Arc<StructureInputs>, u64)>);

/// The structures that hold instances now, or whose inputs are not known.
pub(super) fn top_levels(replayer: &mut Replayer) -> Result<Vec<StructureId>> {
    let objects = replayer
        .state()
        .objects()
        .filter(|it| it.object_type == vk::ObjectType::ACCELERATION_STRUCTURE_KHR);
    let mut all = Vec::from_iter(
        objects
            .filter(|it| replayer.state().is_usable(it.id))
            .map(|it| it.id.cast()),
    );
    all.sort_unstable();
    let mut found = Vec::new();
    for id in all {
        let is_bottom = replayer
            .structure_inputs(id)?
            .is_ok_and(|it| it.level == vk::AccelerationStructureTypeKHR::BOTTOM_LEVEL);
        found.extend((!is_bottom).then_some(id));
    }
    Ok(found)
}

impl GeometryHashes {
    fn of(&mut self, id: StructureId, kept: &Result<Arc<StructureInputs>, MissingInputs>) -> u64 {
        let Ok(inputs) = kept else { return 0 };
        match self.0.get(&id) {
            Some((known, hash)) if Arc::ptr_eq(known, inputs) => *hash,
            _ => {
                self.0
                    .entry(id)
                    .insert_entry((inputs.clone(), hash_of(&inputs.geometries)))
                    .get()
                    .1
            }
        }
    }

    /// `None` for a structure that does not exist now.
    pub fn digest(
        &mut self,
        replayer: &mut Replayer,
        id: StructureId,
        wants_bytes: bool,
    ) -> Result<Option<StructureDigest>> {
        if !replayer.state().is_usable(id) {
            return Ok(None);
        }
        self.0.retain(|id, _| replayer.state().is_alive(*id));
        let contents = replayer.structure_contents(id)?;
        let bottoms = contents.bottom_levels.iter();
        let hashes =
            FxHashMap::from_iter(bottoms.map(|(reference, (id, kept))| (*reference, (*id, self.of(*id, kept)))));
        let instances = contents.inputs.iter().flat_map(|it| it.instances());
        let hash = instances.fold(0, |hash, it| {
            let own = (
                it.transform.map(|row| row.map(f32::to_bits)),
                it.custom_index,
                it.mask,
                it.record_offset,
                it.flags,
            );
            mix(hash, hash_of(&(own, hashes.get(&it.reference).map(|bottom| bottom.1))))
        });
        let levels = std::iter::once((id, &contents.inputs))
            .chain(contents.bottom_levels.values().map(|(id, kept)| (*id, kept)));
        let unknown = levels.filter_map(|(id, kept)| {
            let missing = kept.as_ref().err().filter(|it| **it != MissingInputs::NeverBuilt)?;
            Some((id, missing.to_string()))
        });
        let inputs = contents.inputs.as_ref().ok().filter(|_| wants_bytes);
        let bottom_levels = hashes.iter().map(|(reference, (id, hash))| (*reference, *id, *hash));
        Ok(Some(StructureDigest {
            hash,
            unknown: unknown.collect(),
            inputs: inputs.map(|it| it.encode()).unwrap_or_default().into(),
            bottom_levels: bottom_levels.filter(|_| wants_bytes).collect(),
        }))
    }
}
