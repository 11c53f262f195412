//! The storage that acceleration structures have here in place of the program's.

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_codec::ids::StructureId;
use vkreel_device::OwnedBuffer;
use vulkanalia::vk;

/// One structure's.
#[derive(Default)]
pub(crate) struct Room {
    /// The most bytes that a build or a copy into it has needed.
    pub needed: u64,
    /// It is in the last. Top-level structures may still point into the others.
    pub storages: Vec<Storage>,
    /// Those that it is copied to, which need as much.
    pub copies: FxHashSet<StructureId>,
}

pub(crate) struct Storage {
    pub buffer: OwnedBuffer,
    /// The structure's handle until it moved here.
    pub replaced: vk::AccelerationStructureKHR,
    /// A session's run has made it.
    pub is_of_run: bool,
}

pub(crate) type Rooms = FxHashMap<StructureId, Room>;

impl Room {
    pub fn size(&self) -> u64 {
        self.storages.last().map_or(0, |storage| storage.buffer.size())
    }
}
