//! Which resources submitted work could have touched. Where in doubt, a resource counts as used.

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_codec::{Arena, CodecError, Role, decode_call, visit_call_handles};
use vkreel_commands::{Access, AccessKind, Class, NoObjects, class, describe};
use vkreel_format::{ApiCall, Recording};
use vkreel_schema::{Command, args};
use vulkanalia::vk::{self, Handle, ObjectType};

use crate::history::MemoryUse;

/// An object that leads to resources: a view, a framebuffer, an acceleration structure, a set or a command buffer.
#[derive(Default)]
struct Holder {
    /// Each with whether it is only written.
    holds: FxHashSet<(u64, bool)>,
    last_visit: u64,
}

#[derive(Default)]
pub(super) struct Uses {
    resources: FxHashMap<u64, MemoryUse>,
    holders: FxHashMap<u64, Holder>,
    /// Sets and command buffers, which can come to hold more after something has reached them.
    changeable: FxHashSet<u64>,
    visits: u64,
}

fn leads_to_memory(object_type: ObjectType) -> bool {
    matches!(
        object_type,
        ObjectType::BUFFER
            | ObjectType::IMAGE
            | ObjectType::BUFFER_VIEW
            | ObjectType::IMAGE_VIEW
            | ObjectType::FRAMEBUFFER
            | ObjectType::ACCELERATION_STRUCTURE_KHR
            | ObjectType::DESCRIPTOR_SET
            | ObjectType::COMMAND_BUFFER
    )
}

/// Appends the objects that a call names, each with whether it is only written. Making mips does not use an image.
fn named_objects(command: Command, args: &[u8], named: &mut Vec<(u64, bool)>) -> Result<(), CodecError> {
    let mut written = Vec::new();
    if class(command).is_transfer() {
        let arena = Arena::new();
        let accesses = describe(decode_call(command.into(), args, &arena)?, None, &NoObjects, &arena).accesses;
        // An acceleration structure is of use to shaders that reach it by its address.
        let is_plain_write = |it: &&Access| it.kind.mode().writes() && it.kind != AccessKind::StructureWrite;
        written.extend(
            accesses
                .iter()
                .filter(is_plain_write)
                .filter_map(|access| access.part.resource()),
        );
    }
    visit_call_handles(command, args, |handle, id| {
        if handle.role == Role::Input && leads_to_memory(handle.object_type) {
            named.push((id, written.contains(&id)));
        }
    })
}

impl Uses {
    pub fn add_resource(&mut self, id: u64, is_shared: bool) {
        self.resources.insert(
            id,
            if is_shared {
                MemoryUse::Unknown
            } else {
                MemoryUse::Never
            },
        );
    }

    pub fn of(&self, id: u64) -> MemoryUse {
        self.resources.get(&id).copied().unwrap_or(MemoryUse::Unknown)
    }

    pub fn follow_recording(&mut self, recording: &Recording) -> Result<(), CodecError> {
        let mut holder = Holder::default();
        let mut named = Vec::new();
        for item in recording.commands() {
            let item = item?;
            let command = item.entry.command();
            if !class(command).is_synchronization() {
                named_objects(command, item.args, &mut named)?;
                holder.holds.extend(named.drain(..));
            }
        }
        self.holders.insert(recording.command_buffer, holder);
        Ok(())
    }

    pub fn follow_call(&mut self, call: &ApiCall, arena: &Arena) -> Result<(), CodecError> {
        use Command::*;
        let named = || {
            let mut named = Vec::new();
            named_objects(call.command(), call.args, &mut named).map(|()| named)
        };
        match call.command() {
            TransitionImageLayout => {}
            command if matches!(class(command), Class::Submit | Class::HostTransfer) => {
                self.reach(named()?, MemoryUse::Used);
            }
            GetBufferDeviceAddress | GetAccelerationStructureDeviceAddressKHR | GetDescriptorEXT => {
                self.reach(named()?, MemoryUse::Unknown);
            }
            CreateImageView | CreateBufferView | CreateFramebuffer | CreateAccelerationStructureKHR => {
                let mut made = 0;
                visit_call_handles(call.command(), call.args, |_, id| made = id)?;
                self.holders.entry(made).or_default().holds.extend(named()?);
            }
            UpdateDescriptorSetWithTemplate => {
                if let [(set, _), written @ ..] = &named()?[..] {
                    self.holders.entry(*set).or_default().holds.extend(written);
                }
            }
            AllocateDescriptorSets | AllocateCommandBuffers => {
                visit_call_handles(call.command(), call.args, |handle, id| {
                    self.changeable.extend((handle.role == Role::Output).then_some(id));
                })?;
            }
            UpdateDescriptorSets => self.update_sets(call, arena)?,
            DestroyImageView | DestroyBufferView | DestroyFramebuffer | FreeCommandBuffers => {
                visit_call_handles(call.command(), call.args, |handle, id| {
                    if handle.role == Role::Destroyed {
                        self.holders.remove(&id);
                        self.changeable.remove(&id);
                    }
                })?;
            }
            _ => {}
        }
        Ok(())
    }

    fn update_sets(&mut self, call: &ApiCall, arena: &Arena) -> Result<(), CodecError> {
        let args = call.decode(arena)?.args::<args::UpdateDescriptorSets>();
        for write in args.list(|args| &args.descriptor_writes).refs() {
            let images = write
                .list(|write| &write.image_info)
                .refs()
                .map(|info| info.image_view.as_raw());
            let buffers = write
                .list(|write| &write.buffer_info)
                .refs()
                .map(|info| info.buffer.as_raw());
            let views = write
                .list(|write| &write.texel_buffer_view)
                .refs()
                .map(|view| view.as_raw());
            let structures = write
                .find::<vk::WriteDescriptorSetAccelerationStructureKHR>()
                .into_iter();
            let structures = structures.flat_map(|all| all.list(|all| &all.acceleration_structures).refs());
            let written = images
                .chain(buffers)
                .chain(views)
                .chain(structures.map(|structure| structure.as_raw()));
            self.holders
                .entry(write.dst_set.as_raw())
                .or_default()
                .holds
                .extend(written.map(|id| (id, false)));
        }
        for copy in args.list(|args| &args.descriptor_copies).iter() {
            self.holders
                .entry(copy.dst_set.as_raw())
                .or_default()
                .holds
                .insert((copy.src_set.as_raw(), false));
        }
        Ok(())
    }

    /// Marks all that these objects lead to. A holder then forgets what cannot lead to anything new.
    fn reach(&mut self, mut pending: Vec<(u64, bool)>, usage: MemoryUse) {
        self.visits += 1;
        while let Some((id, is_only_written)) = pending.pop() {
            if let Some(known) = self.resources.get_mut(&id) {
                *known = (*known).max(if is_only_written { MemoryUse::OnlyWritten } else { usage });
            } else if let Some(holder) = self
                .holders
                .get_mut(&id)
                .filter(|holder| holder.last_visit != self.visits)
            {
                holder.last_visit = self.visits;
                pending.extend(&holder.holds);
                if usage == MemoryUse::Used {
                    holder.holds.retain(|(id, _)| self.changeable.contains(id));
                    holder.holds.shrink_to_fit();
                }
            }
        }
    }
}
