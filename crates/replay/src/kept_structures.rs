//! What each acceleration structure was built from, in a replay that [keeps](crate::Options::keeps_structures) that.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use vkreel_codec::ids::StructureId;
use vkreel_codec::{Call, id};
use vkreel_commands::{Class, INSTANCE_SIZE, MissingInputs, class, executed_command_buffers};
use vkreel_device::Kept;
use vkreel_device::contents::Source;
use vkreel_format::ApiCall;
use vkreel_schema::args;
use vkreel_state::Tracker;
use vulkanalia::vk;

use crate::device::Device;
use crate::handles::Decoded;
use crate::{Replayer, Result, required};

/// A structure, with all that rays can meet in it.
#[derive(Clone, Debug)]
pub struct StructureContents {
    pub inputs: Kept,
    /// By the `reference` of its instances. One that is no live structure's address is left out.
    pub bottom_levels: BTreeMap<u64, (StructureId, Kept)>,
}

impl Device {
    /// `decoded` asks for an address, and still has ids.
    pub fn note_input_address(&self, call: &ApiCall, decoded: &Decoded, state: &Tracker) -> Option<()> {
        let asked = decoded.call.try_args::<args::GetBufferDeviceAddress>()?;
        let buffer = id(asked.get(|args| &args.info)?.buffer);
        let (keeper, handle) = (self.structures.keeper()?, self.handles.get(buffer).ok()?);
        keeper.add_buffer(handle, state.buffer(buffer)?.size);
        keeper.add_address(handle, call.returned);
        Some(())
    }

    /// Precedes the driver's recording of a command.
    ///
    /// # Safety
    /// The call has this device's handles and the program's addresses, and is valid in `commands`.
    pub unsafe fn keep_structure_inputs(&self, commands: vk::CommandBuffer, call: Call) {
        let Some(keeper) = self.structures.keeper() else { return };
        let mut recorded = self.structures.changes.borrow_mut();
        let changes = match class(call.command()) {
            // SAFETY: The caller vouches for it.
            Class::Build | Class::Copy if !self.structures.is_paused => unsafe { keeper.record(commands, call) },
            Class::ExecuteCommands => {
                let secondaries = executed_command_buffers(call).into_iter();
                let changes = secondaries.filter_map(|it| recorded.get(&it.handle()));
                changes.flatten().cloned().collect()
            }
            _ => return,
        };
        if !changes.is_empty() {
            recorded.entry(commands).or_default().extend(changes);
        }
    }

    /// Reads the instances that the builds which have just been submitted have behind pointers.
    pub fn follow_instance_pointers(&mut self) -> Result<()> {
        let keeper = required(self.structures.keeper.take())?;
        let outcome = self.transfers().map(|transfers| {
            keeper.follow_pointers(|places| {
                let size = INSTANCE_SIZE as u64;
                let sources =
                    Vec::from_iter((places.iter()).map(|&(handle, offset)| Source::Buffer { handle, offset, size }));
                let mut instances = vec![[0; INSTANCE_SIZE]; places.len()];
                // SAFETY: Each place has an instance's bytes in a live buffer.
                unsafe { transfers.read(&sources, |index, bytes| instances[index].copy_from_slice(bytes)) }.ok()?;
                Some(instances.into_flattened())
            })
        });
        self.structures.keeper = Some(keeper);
        outcome
    }

    fn structure_inputs(&self, structure: StructureId, state: &Tracker) -> Result<Kept> {
        let kept = required(self.structures.keeper())?.inputs(self.handles.get(structure)?);
        Ok(kept.unwrap_or(Err(match state.may_be_built(structure) {
            true => MissingInputs::NotInKeyframe,
            false => MissingInputs::NeverBuilt,
        })))
    }
}

impl Replayer {
    /// What a structure was last built from, once the device's work is done.
    pub fn structure_inputs(&mut self, structure: StructureId) -> Result<Kept> {
        self.with_device(structure, |device, state| {
            device.queues.wait_idle()?;
            device.structure_inputs(structure, state)
        })
    }

    /// As [`Replayer::structure_inputs`], with those of the structures that its instances name.
    pub fn structure_contents(&mut self, structure: StructureId) -> Result<StructureContents> {
        let inputs = self.structure_inputs(structure)?;
        let by_address = self.state.structures_by_address(self.device_id(structure)?);
        let device = self.device_of(structure)?;
        let references = FxHashSet::from_iter(inputs.iter().flat_map(|it| it.instances()).map(|it| it.reference));
        let mut bottom_levels = BTreeMap::new();
        for (reference, id) in references.iter().filter_map(|it| by_address.get_key_value(it)) {
            bottom_levels.insert(*reference, (*id, device.structure_inputs(*id, &self.state)?));
        }
        Ok(StructureContents { inputs, bottom_levels })
    }

    /// While it is paused, builds are recorded with nothing added, and so can be timed. The inputs that are then known
    /// are those from before, until a snapshot is put back.
    pub fn pause_keeping_structures(&mut self, is_paused: bool) {
        (self.devices.values_mut()).for_each(|device| device.structures.is_paused = is_paused);
    }
}
