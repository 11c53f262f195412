//! Memory that the program shared between its own devices, by file descriptor.

use vkreel_codec::Call;
use vkreel_codec::ids::{DeviceId, MemoryId};
use vkreel_platform::memory::MemoryHandle;
use vkreel_schema::{Command, args};
use vkreel_state::id;
use vulkanalia::prelude::v1_0::*;

use super::SHARED;
use crate::device::Device;
use crate::error::succeeded;
use crate::{Replayer, Result};

impl Device {
    /// Both sides of a share must keep their resources at the program's offsets, which only its own GPU allows.
    pub fn shares(&self, handle_types: vk::ExternalMemoryHandleTypeFlags) -> bool {
        handle_types.contains(SHARED)
            && self.memories.is_same_gpu
            && self.function(Command::GetMemoryFdKHR.into()).is_some()
    }

    fn export(&mut self, memory: MemoryId) -> Result<MemoryHandle> {
        let info = vk::MemoryGetFdInfoKHR {
            memory: self.memories.home(memory)?.handle,
            handle_type: SHARED,
            ..Default::default()
        };
        let device = self.gpu.handle();
        let mut descriptor = -1;
        // SAFETY: The memory was made for export, and the descriptor is new.
        unsafe {
            succeeded(self.call(args::GetMemoryFdKHR {
                device,
                get_fd_info: &raw const info,
                fd: &raw mut descriptor,
            })?)?;
            Ok(MemoryHandle::from_exported(descriptor))
        }
    }
}

impl Replayer {
    /// Takes note of an export, or readies the descriptor for an import. `device` is about to execute the call.
    pub(crate) fn follow_sharing(&mut self, device: DeviceId, call: Call) -> Result<()> {
        if let Some(args) = call.try_args::<args::GetMemoryFdKHR>()
            && let (Some(info), Some(number)) = (args.get(|args| &args.get_fd_info), args.get(|args| &args.fd))
            && self.device_of(device)?.shares(info.handle_type)
        {
            self.exports
                .retain(|(_, memory)| self.state.is_alive(*memory) && *memory != id(info.memory));
            self.exports.push((*number, id(info.memory)));
        }
        let info = call
            .try_args::<args::AllocateMemory>()
            .and_then(|args| args.get(|args| &args.allocate_info));
        let import = info.and_then(|info| info.find::<vk::ImportMemoryFdInfoKHR>());
        let Some((info, import)) = info.zip(import.filter(|import| !import.handle_type.is_empty())) else {
            return Ok(());
        };
        let is_alike = |(_, memory): &&(i32, MemoryId)| {
            self.state.is_alive(*memory)
                && self
                    .state
                    .memory(*memory)
                    .is_some_and(|one| one.size == info.allocation_size)
        };
        // The program may have duplicated the descriptor, so its number is only the better clue.
        let source = self
            .exports
            .iter()
            .filter(is_alike)
            .max_by_key(|(number, _)| *number == import.fd);
        match source.filter(|_| {
            self.device_of(device)
                .is_ok_and(|device| device.shares(import.handle_type))
        }) {
            Some(&(_, memory)) => {
                let descriptor = self.with_device(memory, |exporter, _| exporter.export(memory))?;
                self.with_device(device, |importer, _| {
                    Ok(importer.memories.next_import.replace(descriptor))
                })?;
            }
            None => self.note_limitation("Memory that the program imported by file descriptor starts empty here."),
        }
        Ok(())
    }
}
