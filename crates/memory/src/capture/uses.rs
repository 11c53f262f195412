//! Which resources submitted work could have touched. Where in doubt, a resource counts as used.

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_codec::ids::ObjectId;
use vkreel_codec::{Arena, CodecError, Role, decode_call, id, visit_call_handles};
use vkreel_commands::{Access, AccessKind, Class, NoObjects, class, describe};
use vkreel_format::{ApiCall, Recording};
use vkreel_schema::{Command, args};
use vulkanalia::vk::{self, ObjectType};

use crate::history::MemoryUse;

/// An object that leads to resources: a view, a framebuffer, an acceleration structure, a set or a command buffer.
#[derive(Default)]
struct Container {
    /// Each with whether it is only written.
    holds: FxHashSet<(ObjectId, bool)>,
    last_visit: u64,
}

#[derive(Default)]
pub(super) struct Uses {
    resources: FxHashMap<ObjectId, MemoryUse>,
    holders: FxHashMap<ObjectId, Container>,
    /// Sets and command buffers, which can come to hold more after something has reached them.
    changeable: FxHashSet<ObjectId>,
    visits: u64,
}

fn leads_to_memory(object_type: ObjectType) -> bool {
    use ObjectType as Type;
    let views = [Type::BUFFER_VIEW, Type::IMAGE_VIEW, Type::ACCELERATION_STRUCTURE_KHR];
    let holders = [Type::FRAMEBUFFER, Type::DESCRIPTOR_SET, Type::COMMAND_BUFFER];
    matches!(object_type, Type::BUFFER | Type::IMAGE) || views.contains(&object_type) || holders.contains(&object_type)
}

/// Appends the objects that a call names, each with whether it is only written. Making mips does not use an image.
fn named_objects(command: Command, args: &[u8], named: &mut Vec<(ObjectId, bool)>) -> Result<(), CodecError> {
    let mut written = Vec::new();
    if class(command).is_transfer() {
        let arena = Arena::new();
        let accesses = describe(decode_call(command.into(), args, &arena)?, None, &NoObjects, &arena).accesses;
        // An acceleration structure is of use to shaders that reach it by its address.
        let is_plain_write = |it: &&Access| it.kind.mode().writes() && it.kind != AccessKind::StructureWrite;
        let writes = accesses.iter().filter(is_plain_write);
        written.extend(writes.filter_map(|access| access.part.resource()));
    }
    visit_call_handles(command, args, |handle, id| {
        if handle.role == Role::Input && leads_to_memory(handle.object_type) {
            named.push((id, written.contains(&id)));
        }
    })
}

impl Uses {
    pub fn add_resource(&mut self, id: ObjectId, is_shared: bool) {
        use MemoryUse::{Never, Unknown};
        self.resources.insert(id, if is_shared { Unknown } else { Never });
    }

    pub fn of(&self, id: ObjectId) -> MemoryUse {
        self.resources.get(&id).copied().unwrap_or(MemoryUse::Unknown)
    }

    pub fn follow_recording(&mut self, recording: &Recording) -> Result<(), CodecError> {
        let mut holder = Container::default();
        let mut named = Vec::new();
        for item in recording.commands() {
            let item = item?;
            let command = item.entry.command();
            if !class(command).is_synchronization() {
                named_objects(command, item.args, &mut named)?;
                holder.holds.extend(named.drain(..));
            }
        }
        self.holders.insert(recording.command_buffer.into(), holder);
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
            GetBufferDeviceAddress
            | GetAccelerationStructureDeviceAddressKHR
            | GetDescriptorEXT
            | WriteResourceDescriptorsEXT => {
                self.reach(named()?, MemoryUse::Unknown);
            }
            CreateImageView | CreateBufferView | CreateFramebuffer | CreateAccelerationStructureKHR => {
                let mut made = ObjectId::NULL;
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
        let mut hold = |set: vk::DescriptorSet, object: ObjectId| {
            self.holders
                .entry(id(set).into())
                .or_default()
                .holds
                .insert((object, false));
        };
        for write in args.list(|args| &args.descriptor_writes).refs() {
            let images = write
                .list(|it| &it.image_info)
                .refs()
                .map(|it| id(it.image_view).untyped());
            let buffers = write
                .list(|it| &it.buffer_info)
                .refs()
                .map(|it| id(it.buffer).untyped());
            let views = write
                .list(|it| &it.texel_buffer_view)
                .refs()
                .map(|it| id(*it).untyped());
            let chained = write.find::<vk::WriteDescriptorSetAccelerationStructureKHR>();
            let structures = chained
                .iter()
                .flat_map(|it| it.list(|it| &it.acceleration_structures).refs());
            for object in images
                .chain(buffers)
                .chain(views)
                .chain(structures.map(|it| id(*it).untyped()))
            {
                hold(write.dst_set, object);
            }
        }
        for copy in args.list(|args| &args.descriptor_copies).iter() {
            hold(copy.dst_set, id(copy.src_set).into());
        }
        Ok(())
    }

    /// Marks all that these objects lead to. A holder then forgets what cannot lead to anything new.
    fn reach(&mut self, mut pending: Vec<(ObjectId, bool)>, usage: MemoryUse) {
        self.visits += 1;
        while let Some((id, is_only_written)) = pending.pop() {
            if let Some(known) = self.resources.get_mut(&id) {
                *known = (*known).max(if is_only_written { MemoryUse::OnlyWritten } else { usage });
            } else if let Some(holder) = self.holders.get_mut(&id)
                && holder.last_visit != self.visits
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
