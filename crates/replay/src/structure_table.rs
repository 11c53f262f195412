//! What a device knows of its acceleration structures.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_codec::ids::{BufferId, StructureId};
use vkreel_device::{InputKeeper, StructureChange};
use vkreel_state::ByteRanges;
use vulkanalia::vk::{self, ObjectType};

use crate::handles::from_bits;

#[derive(Default)]
pub(crate) struct StructureTable {
    /// `None` unless the replay keeps inputs.
    pub keeper: Option<InputKeeper>,
    pub is_paused: bool,
    /// Of the command buffers that build or copy structures.
    pub changes: RefCell<FxHashMap<vk::CommandBuffer, Vec<StructureChange>>>,
    /// Those that have been built from the inputs in a keyframe.
    pub rebuilt: FxHashSet<StructureId>,
    /// Where the program had them.
    pub rebuilt_bytes: FxHashMap<BufferId, ByteRanges>,
}

impl StructureTable {
    pub fn keeper(&self) -> Option<&InputKeeper> {
        self.keeper.as_ref()
    }

    /// The structure has got another handle.
    pub fn rename(&self, old: vk::AccelerationStructureKHR, new: vk::AccelerationStructureKHR) {
        if let Some((keeper, inputs)) = self.keeper().and_then(|keeper| Some((keeper, keeper.inputs(old)?))) {
            keeper.remove_structure(old);
            keeper.set_inputs(new, inputs);
        }
    }

    /// The command buffer is not running, and loses its recording.
    pub fn forget_recording(&self, commands: vk::CommandBuffer) {
        self.changes.borrow_mut().remove(&commands);
    }

    /// The object is being destroyed.
    pub fn forget(&self, object_type: ObjectType, handle: u64) {
        let Some(keeper) = &self.keeper else { return };
        match object_type {
            ObjectType::BUFFER => keeper.remove_buffer(from_bits(handle)),
            ObjectType::ACCELERATION_STRUCTURE_KHR => keeper.remove_structure(from_bits(handle)),
            ObjectType::COMMAND_BUFFER => self.forget_recording(from_bits(handle)),
            _ => {}
        }
    }

    /// As [`InputKeeper::submit`], for these command buffers.
    pub fn submit(&self, buffers: &[vk::CommandBuffer]) -> bool {
        let recorded = self.changes.borrow();
        let changes = buffers.iter().filter_map(|buffer| recorded.get(buffer)).flatten();
        self.keeper().is_some_and(|keeper| keeper.submit(changes))
    }
}
