//! Records commands that hold addresses.

use vkreel_codec::Call;
use vkreel_commands::{Class, class};
use vkreel_schema::Command;
use vulkanalia::vk;

use super::translation::Addresses;
use crate::Result;
use crate::device::Device;
use crate::portable::visit_addresses;
use crate::rays::ComputeState;

impl Device {
    /// # Safety
    /// The call has this device's handles and the capture's addresses, and is otherwise valid in `commands`.
    pub unsafe fn record_translated(
        &self,
        addresses: &Addresses,
        commands: vk::CommandBuffer,
        state: &mut ComputeState,
        call: Call,
    ) -> Result<()> {
        // SAFETY: The caller vouches for the call, and each address becomes the one that stands for it.
        unsafe {
            match (call.command(), class(call.command())) {
                (_, Class::Build) => self.record_builds(addresses, commands, state, call),
                (_, Class::TraceRays) => self.record_trace(addresses, commands, state, call),
                (Command::CmdSetRayTracingPipelineStackSizeKHR, _) => Ok(()),
                (Command::CmdCopyMemoryToAccelerationStructureKHR, _) => {
                    Err(self.lacks("the driver that serialised this acceleration structure"))
                }
                (Command::CmdCopyAccelerationStructureToMemoryKHR, _) => {
                    self.notes.limit(
                        "An acceleration structure is not serialised, as this driver may need more room for it.",
                    );
                    Ok(())
                }
                _ => {
                    self.translate_addresses(call)?;
                    self.record_with_tables(commands, state, call)
                }
            }
        }
    }

    /// For a call whose addresses are all those of buffers.
    pub fn translate_addresses(&self, call: Call) -> Result<()> {
        let Some(addresses) = &self.addresses else {
            return Ok(());
        };
        let mut outcome = Ok(());
        visit_addresses(call, |address| match addresses.space.real(*address) {
            Ok(real) => *address = real,
            Err(error) => outcome = Err(error),
        });
        outcome
    }
}
