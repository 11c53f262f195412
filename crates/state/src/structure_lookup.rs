//! Which acceleration structure an instance names.

use rustc_hash::FxHashMap;
use vkreel_codec::ids::{DeviceId, StructureId};

use crate::tracker::Tracker;

impl Tracker {
    /// The live structures of a device, by the address that an instance names each with.
    pub fn structures_by_address(&self, device: DeviceId) -> FxHashMap<u64, StructureId> {
        let own = self.objects().filter(|it| it.device == device && it.is_alive);
        let mut known = Vec::from_iter(own.filter_map(|object| {
            let structure = self.structure(object.id)?;
            let address = structure.address_in(self.buffer(structure.info.buffer))?;
            Some((structure.build.is_some(), object.order, address, object.id.cast()))
        }));
        known.sort_unstable();
        known.into_iter().map(|(.., address, id)| (address, id)).collect()
    }

    /// Whether the structure has been built, or is from a keyframe, which may not say.
    pub fn may_be_built(&self, structure: StructureId) -> bool {
        let is_restored = self.object(structure).is_some_and(|it| it.order < self.keyframe_end);
        is_restored || self.structure(structure).is_some_and(|it| it.build.is_some())
    }
}
