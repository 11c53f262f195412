//! Commands that the GPU reads from a buffer.
//!
//! A program may have them prepared ahead, from the state of a second command buffer that it is still recording. A
//! replay records one command buffer at a time, so it lets the driver prepare them when they run.

use vkreel_codec::ids::{DeviceId, ExecutionSetId};
use vkreel_codec::{Arena, Call, target_mut};
use vkreel_commands::CommandsLayout;
use vkreel_device::OwnedBuffer;
use vkreel_schema::args;
use vkreel_state::{ExecutionSet, Tracker};
use vulkanalia::vk;

use crate::Result;
use crate::device::Device;
use crate::error::required;
use crate::handles::Decoded;

/// For the call that makes an execution set. The validation layer of SDK 1.4 keeps the pointer to the struct about its
/// shader objects, and reads the counts there at each update, so those few bytes are never freed.
pub(crate) fn keep_shader_info(decoded: &Decoded) -> Result<()> {
    // SAFETY: The info is decoded, nothing else refers to it, and its type says which member the union has.
    unsafe {
        let info = decoded.info_mut(|args: &mut args::CreateIndirectExecutionSetEXT| &mut args.create_info)?;
        if info.type_ == vk::IndirectExecutionSetInfoTypeEXT::SHADER_OBJECTS {
            let shaders = *required(target_mut(&mut info.info.shader_info))?;
            info.info.shader_info = Box::leak(Box::new(shaders));
        }
    }
    Ok(())
}

impl Device {
    /// For the call that makes a layout of generated commands.
    pub fn prepare_commands_layout(&self, decoded: &Decoded) -> Result<()> {
        let info = decoded.info(|args: &args::CreateIndirectCommandsLayoutEXT| &args.create_info)?;
        if self.addresses.is_some() && CommandsLayout::from(info).has_addresses() {
            return Err(self.lacks(
                "the capture's device addresses, which its generated commands hold; \
                 capture with --hide-extension VK_EXT_device_generated_commands to replay on another GPU or driver",
            ));
        }
        // SAFETY: The info is decoded, and nothing else refers to it.
        let info =
            unsafe { decoded.info_mut(|args: &mut args::CreateIndirectCommandsLayoutEXT| &mut args.create_info)? };
        info.flags -= vk::IndirectCommandsLayoutUsageFlagsEXT::EXPLICIT_PREPROCESS;
        Ok(())
    }

    /// # Safety
    /// The call runs generated commands. It has this device's handles and the capture's addresses, and is otherwise
    /// valid in its command buffer.
    pub unsafe fn record_generated(&self, call: Call) -> Result<()> {
        // SAFETY: The caller vouches for the call, and the driver gets as much room as it asks for.
        unsafe {
            let execute = call.args_mut::<args::CmdExecuteGeneratedCommandsEXT>();
            execute.is_preprocessed = vk::FALSE;
            let info = &raw mut *required(target_mut(&mut execute.generated_commands_info))?;
            if (*info).shader_stages.contains(vk::ShaderStageFlags::RAYGEN_KHR) && self.binding_tables.are_swapped() {
                return Err(self.lacks("the program's shader group handles, which generated ray launches need"));
            }
            let room = self.preprocess_room(&*info)?;
            (*info).preprocess_address = 0;
            self.translate_addresses(call)?;
            ((*info).preprocess_address, (*info).preprocess_size) = room;
            self.invoke(call).map(drop)
        }
    }

    /// The address and the size of the memory in which the driver prepares some commands. On another GPU, each place
    /// of the program's has a buffer of its own, so that the program's barriers serve for it.
    ///
    /// # Safety
    /// The info has this device's handles.
    unsafe fn preprocess_room(&self, info: &vk::GeneratedCommandsInfoEXT) -> Result<(u64, u64)> {
        let query = vk::GeneratedCommandsMemoryRequirementsInfoEXT {
            next: info.next,
            indirect_execution_set: info.indirect_execution_set,
            indirect_commands_layout: info.indirect_commands_layout,
            max_sequence_count: info.max_sequence_count,
            max_draw_count: info.max_draw_count,
            ..Default::default()
        };
        let (device, mut needs) = (vk::DeviceV1_0::handle(&*self.gpu), vk::MemoryRequirements2::default());
        // SAFETY: The two structs take the same chain, and the query writes into a local.
        unsafe {
            self.call(args::GetGeneratedCommandsMemoryRequirementsEXT::new(
                device, &query, &mut needs,
            ))?
        };
        let (needs, given) = (needs.memory_requirements, info.preprocess_size);
        match &self.addresses {
            None if needs.size <= given => Ok((info.preprocess_address, given)),
            Some(_) if needs.size == 0 => Ok((0, 0)),
            Some(addresses) if given > 0 => {
                let mut all = addresses.preprocess_buffers.borrow_mut();
                let buffers = all.entry(info.preprocess_address).or_default();
                let size = needs.size.saturating_add(needs.alignment);
                if buffers.last().is_none_or(|last| last.size() < size) {
                    // SAFETY: The driver has just asked for this.
                    buffers.push(unsafe {
                        OwnedBuffer::for_preprocessing(&self.gpu, vk::MemoryRequirements { size, ..needs })?
                    });
                }
                let start = self.buffer_address(required(buffers.last())?.handle())?;
                Ok((start.next_multiple_of(needs.alignment.max(1)), needs.size))
            }
            _ => Err(self.lacks(format!(
                "room to prepare generated commands: it needs {} bytes, and the program gave its own driver {given}",
                needs.size
            ))),
        }
    }

    /// Gives an execution set the slots that it has in `state`.
    pub fn rewrite_execution_set(
        &self,
        device: DeviceId,
        id: ExecutionSetId,
        set: &ExecutionSet,
        state: &Tracker,
    ) -> Result<()> {
        let is_usable =
            |object| state.is_alive(object) && [object, id.into()].iter().all(|it| self.handles.entry(*it).is_some());
        for (command, args) in set.updates(device, id, is_usable) {
            self.pass_on(&Decoded::new(command.into(), &args, &Arena::new())?)?;
        }
        Ok(())
    }
}
