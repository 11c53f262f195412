//! Commands that the GPU reads from a buffer.
//!
//! A program may have them prepared ahead, from the state of a second command buffer that it is still recording. A
//! replay records one command buffer at a time, so it lets the driver prepare them when they run.

use vkreel_codec::ids::{DeviceId, ExecutionSetId};
use vkreel_codec::{Arena, Call, chain, target_mut};
use vkreel_commands::CommandsLayout;
use vkreel_schema::args;
use vkreel_state::{ExecutionSet, Tracker};
use vulkanalia::vk;

use crate::Result;
use crate::device::Device;
use crate::error::required;
use crate::handles::Decoded;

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

    /// For a call that runs generated commands, with this device's handles.
    pub fn prepare_generated(&self, call: Call) -> Result<()> {
        let mut needs = vk::MemoryRequirements2::default();
        let arena = Arena::new();
        // SAFETY: The call is decoded, and the query has its objects and writes into a local.
        let info = unsafe {
            let execute = call.args_mut::<args::CmdExecuteGeneratedCommandsEXT>();
            execute.is_preprocessed = vk::FALSE;
            let info = *required(target_mut(&mut execute.generated_commands_info))?;
            let query = vk::GeneratedCommandsMemoryRequirementsInfoEXT {
                next: chain::copy(info.next, &arena),
                indirect_execution_set: info.indirect_execution_set,
                indirect_commands_layout: info.indirect_commands_layout,
                max_sequence_count: info.max_sequence_count,
                max_draw_count: info.max_draw_count,
                ..Default::default()
            };
            let device = vk::DeviceV1_0::handle(&*self.gpu);
            self.call(args::GetGeneratedCommandsMemoryRequirementsEXT::new(
                device, &query, &mut needs,
            ))?;
            info
        };
        let needed = needs.memory_requirements.size;
        if needed > info.preprocess_size {
            let given = info.preprocess_size;
            return Err(self.lacks(format!(
                "room to prepare generated commands: it needs {needed} bytes, and the program gave its own driver {given}"
            )));
        }
        if info.shader_stages.contains(vk::ShaderStageFlags::RAYGEN_KHR) && self.binding_tables.are_swapped() {
            return Err(self.lacks("the program's shader group handles, which generated ray launches need"));
        }
        Ok(())
    }

    /// Gives an execution set the slots that it has in `state`.
    pub fn rewrite_execution_set(
        &self,
        device: DeviceId,
        id: ExecutionSetId,
        set: &ExecutionSet,
        state: &Tracker,
    ) -> Result<()> {
        let is_usable = |object| state.is_alive(object) && self.handles.entry(object).is_some();
        for (command, args) in set.updates(device, id, is_usable) {
            self.pass_on(&Decoded::new(command.into(), &args, &Arena::new())?)?;
        }
        Ok(())
    }
}
