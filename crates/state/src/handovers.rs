//! Transfers of ownership between queue families, of which only the first half has run.

use std::collections::BTreeMap;

use vkreel_codec::ids::ObjectId;
use vkreel_commands::{Barrier, BarrierPart};

/// Bounds what is kept of a program that releases parts of a resource and never acquires them.
const MAX_OPEN: usize = 4096;

/// By resource, the barriers that have released a part which has not been acquired.
#[derive(Clone, Default)]
pub(crate) struct Handovers(BTreeMap<ObjectId, Vec<Barrier>>);

impl Handovers {
    pub fn iter(&self) -> impl Iterator<Item = &Barrier> {
        self.0.values().flatten()
    }

    /// A queue of `family` has run one half.
    pub fn follow(&mut self, barrier: &Barrier, family: u32) {
        self.close(barrier.resource, &barrier.part);
        if family == barrier.source_family {
            let open = self.0.entry(barrier.resource).or_default();
            open.extend((open.len() < MAX_OPEN).then_some(*barrier));
        }
    }

    /// Any later barrier ends a handover, as a family that does not want the contents need not acquire them.
    pub fn close(&mut self, resource: ObjectId, part: &BarrierPart) {
        if let Some(open) = self.0.get_mut(&resource) {
            open.retain(|release| !release.part.overlaps(part));
        }
    }

    pub fn forget(&mut self, resource: ObjectId) {
        self.0.remove(&resource);
    }
}
