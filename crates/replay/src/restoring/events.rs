//! Events. A wait has to name the stages or the barriers with which its event was set, so it is set in the same way.

use vkreel_codec::ListItem;
use vkreel_codec::ids::SyncEventId;
use vkreel_device::full_barrier;
use vkreel_format::EventSignal;
use vkreel_state::{Event, Tracker};
use vulkanalia::prelude::v1_0::*;

use crate::Result;
use crate::device::Device;
use crate::recording::OpenCommandBuffer;

const ANY_STAGE: vk::PipelineStageFlags = vk::PipelineStageFlags::ALL_COMMANDS;

impl Device {
    pub(super) fn signal_event(&mut self, signal: &EventSignal) -> Result<()> {
        let item = ListItem {
            entry: signal.command().into(),
            args: signal.args,
            stack: &[],
            event_id: None,
        };
        // SAFETY: The command is the program's.
        unsafe {
            self.run_alone(|device, commands| device.record_command(&mut OpenCommandBuffer::new(commands, 0), &item))
        }
    }

    /// Gives an event the state that it has in `state`.
    pub fn put_back_event(&mut self, id: SyncEventId, event: &Event, state: &Tracker) -> Result<()> {
        let handle = self.handles.get(id)?;
        let setter = event
            .setter
            .as_ref()
            .filter(|setter| setter.objects().into_iter().all(|id| state.is_usable(id)));
        // SAFETY: The event is this device's and not in use, and one that the host had set allows that.
        unsafe {
            self.run_alone(|device, commands| {
                device.gpu.cmd_reset_event(commands, handle, ANY_STAGE);
                // No wait can repeat barriers whose resources have gone.
                if event.setter.is_some() && setter.is_none() {
                    full_barrier(&device.gpu, commands, &[]);
                    device.gpu.cmd_set_event(commands, handle, ANY_STAGE);
                }
                Ok(())
            })?;
            if event.is_set && event.setter.is_none() {
                self.gpu.set_event(handle)?;
            }
        }
        setter.map_or(Ok(()), |setter| self.signal_event(&setter.to_record(id)))
    }
}
