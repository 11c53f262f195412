//! Gives acceleration structures the room that this driver needs for them.
//!
//! That is known only once a build is recorded, by when descriptors and other commands may name the structure. So it
//! then moves: it gets a new handle in storage of its own, and whatever named the old one is written or recorded anew.

use vkreel_codec::Arena;
use vkreel_codec::ids::{DescriptorSetId, StructureId};
use vkreel_commands::{Class, builds, class, executed_command_buffers};
use vkreel_format::Recording;
use vkreel_schema::{Command, args};
use vkreel_state::{DescriptorValue, Tracker, id};
use vulkanalia::prelude::v1_0::*;

use super::rooms::Storage;
use crate::device::Device;
use crate::{Result, required, succeeded};

impl Device {
    /// Precedes the recording of a command buffer. Gives whether it can be recorded now, which it cannot if one of its
    /// secondaries is outdated.
    pub fn make_room_for(&mut self, recording: &Recording, state: &Tracker) -> Result<bool> {
        if !self.has_own_structures() {
            return Ok(true);
        }
        let mut secondaries = Vec::new();
        let mut arena = Arena::new();
        for item in recording.commands() {
            let item = item?;
            arena.reset();
            let outcome = match (item.entry.command(), class(item.entry.command())) {
                (_, Class::Build) => builds(item.decode(&arena)?).iter().try_for_each(|build| {
                    let size = self.build_sizes(build)?.acceleration_structure_size;
                    self.make_room(id(build.info.dst_acceleration_structure), size, state)
                }),
                (Command::CmdCopyAccelerationStructureKHR, _) => {
                    let args = item.decode(&arena)?.args::<args::CmdCopyAccelerationStructureKHR>();
                    let info = required(args.get(|args| &args.info))?;
                    // Only the GPU knows the size of a compacted copy, which is at most that of its source.
                    let source = required(self.addresses.as_mut())?
                        .rooms
                        .entry(id(info.src))
                        .or_default();
                    source.copies.insert(id(info.dst));
                    let size = source.needed;
                    self.make_room(id(info.dst), size, state)
                }
                (_, Class::ExecuteCommands) => {
                    secondaries.extend(executed_command_buffers(item.decode(&arena)?));
                    Ok(())
                }
                _ => Ok(()),
            };
            // What is wrong with the command itself shows again when it is recorded, and counts once it is submitted.
            if let Err(error @ crate::ReplayError::Device(_)) = outcome {
                return Err(error);
            }
        }
        let addresses = required(self.addresses.as_mut())?;
        let is_current = !secondaries.into_iter().any(|it| addresses.is_outdated(it));
        match &mut addresses.current_recordings {
            Some(current) if is_current => current.insert(recording.command_buffer),
            Some(current) => current.remove(&recording.command_buffer),
            None => false,
        };
        Ok(is_current)
    }

    /// Afterwards the structure, and each that it is copied to, has `size` bytes. Their handles may have changed.
    pub fn make_room(&mut self, structure: StructureId, size: u64, state: &Tracker) -> Result<()> {
        let mut open = vec![structure];
        while let Some(structure) = open.pop() {
            let (Some(described), Ok(_)) = (
                state.structure(structure),
                self.handles.get::<vk::AccelerationStructureKHR>(structure),
            ) else {
                continue;
            };
            let room = required(self.addresses.as_mut())?.rooms.entry(structure).or_default();
            if room.needed < size {
                room.needed = size;
                open.extend(&room.copies);
            }
            let present = room.size();
            if present < size {
                self.move_structure(
                    structure,
                    size.max(2 * present).max(described.info.size),
                    present > 0,
                    state,
                )?;
            }
        }
        Ok(())
    }

    /// The program's storage is never used, as other resources may share it, so only a second move has anything to copy.
    fn move_structure(&mut self, structure: StructureId, size: u64, has_moved: bool, state: &Tracker) -> Result<()> {
        self.notes
            .adapt("Acceleration structures have storage and scratch memory of this driver's sizes.");
        let arena = Arena::new();
        let creation = required(state.object(structure))?.creation_call().decode(&arena)?;
        let given = creation.try_args::<args::CreateAccelerationStructureKHR>();
        let level = required(given.and_then(|args| args.get(|args| &args.create_info)))?.type_;
        let (buffer, _) = self.addressed_buffer(size, vk::BufferUsageFlags::ACCELERATION_STRUCTURE_STORAGE_KHR)?;
        // Lavapipe 26 follows what the memory held before, in a structure with inactive instances.
        if self.patcher.is_cpu {
            // SAFETY: The buffer is new, and outlives the work.
            unsafe {
                self.run_alone(|device, commands| {
                    (device.gpu).cmd_fill_buffer(commands, buffer.handle(), 0, vk::WHOLE_SIZE, 0);
                    Ok(())
                })?;
            }
        }
        let info = vk::AccelerationStructureCreateInfoKHR::builder();
        let create_info = &info.buffer(buffer.handle()).size(size).type_(level).build();
        let (replaced, mut handle) = (self.handles.get(structure)?, Handle::null());
        // SAFETY: The buffer has room for the structure, and is kept for as long as that.
        succeeded(unsafe {
            self.call(args::CreateAccelerationStructureKHR {
                device: self.gpu.handle(),
                create_info,
                allocator: std::ptr::null(),
                acceleration_structure: &raw mut handle,
            })?
        })?;
        let is_of_run = self.run_start.is_some();
        let room = required(self.addresses.as_mut())?.rooms.entry(structure).or_default();
        room.storages.push(Storage {
            buffer,
            replaced,
            is_of_run,
        });
        self.rename_structure(structure, handle, level, state)?;
        if has_moved && state.may_be_built(structure) {
            let info = &vk::CopyAccelerationStructureInfoKHR::builder()
                .src(replaced)
                .dst(handle)
                .build();
            // SAFETY: The source has been built, and the destination is larger.
            unsafe {
                self.run_alone(|device, command_buffer| {
                    device.call(args::CmdCopyAccelerationStructureKHR { command_buffer, info })
                })?;
            }
        }
        Ok(())
    }

    /// Makes another handle the structure's, wherever it is named.
    fn rename_structure(
        &mut self,
        structure: StructureId,
        handle: vk::AccelerationStructureKHR,
        level: vk::AccelerationStructureTypeKHR,
        state: &Tracker,
    ) -> Result<()> {
        let entry = required(self.handles.entry_mut(structure))?;
        let replaced = Handle::from_raw(std::mem::replace(&mut entry.handle, handle.as_raw()));
        if self.structures.keeper().is_some() {
            self.queues.wait_idle()?;
            self.structures.rename(replaced, handle);
        }
        let addresses = required(self.addresses.as_mut())?;
        addresses.outdate_recordings();
        let described = state.structure(structure);
        let implied = || described.and_then(|it| it.address_in(state.buffer(it.info.buffer)));
        if let Some(recorded) = addresses.space.recorded_address(structure).or_else(implied) {
            self.place_structure(structure, recorded)?;
        }
        if level == vk::AccelerationStructureTypeKHR::BOTTOM_LEVEL {
            return Ok(());
        }
        let value = DescriptorValue::AccelerationStructure(structure);
        let holds_it = |set: &DescriptorSetId| {
            (state.descriptor_set(*set)).is_some_and(|set| set.iter().any(|(.., it)| it.value == value))
        };
        for set in state.objects().map(|object| object.id.cast()).filter(holds_it) {
            if let Ok(handle) = self.handles.get(set) {
                self.queues.wait_idle()?;
                self.rewrite_set(set, handle, state)?;
            }
        }
        Ok(())
    }

    /// Takes back the moves of a session's run, whose own structures are gone. `start` is the state before it.
    pub fn undo_moves(&mut self, start: &Tracker) -> Result<()> {
        let rooms = self.addresses.iter_mut().flat_map(|it| &mut it.rooms);
        let undone = rooms.flat_map(|(id, room)| {
            let first = room.storages.partition_point(|it| !it.is_of_run);
            room.storages.drain(first..).rev().map(|storage| (*id, storage))
        });
        for (structure, storage) in undone.collect::<Vec<_>>() {
            let handle = self.handles.get(structure)?;
            self.rename_structure(
                structure,
                storage.replaced,
                vk::AccelerationStructureTypeKHR::GENERIC,
                start,
            )?;
            self.destroy_structure(handle);
        }
        Ok(())
    }

    /// The buffers that hold structures, with their sizes.
    pub fn structure_storages(&self) -> Vec<(vk::Buffer, u64)> {
        let rooms = self.addresses.iter().flat_map(|it| it.rooms.values());
        let storages = rooms.filter_map(|room| room.storages.last());
        storages.map(|it| (it.buffer.handle(), it.buffer.size())).collect()
    }

    /// No work uses it.
    pub(super) fn destroy_structure(&self, acceleration_structure: vk::AccelerationStructureKHR) {
        let destroy = args::DestroyAccelerationStructureKHR {
            device: self.gpu.handle(),
            acceleration_structure,
            allocator: std::ptr::null(),
        };
        // SAFETY: The structure is this device's, which therefore has the command.
        unsafe { self.call(destroy) }.ok();
    }
}
