//! Records a capture's commands into command buffers.

use vkreel_codec::ids::{CommandBufferId, Id, ObjectId};
use vkreel_codec::{Arena, Call, ListItem, decode_call_with};
use vkreel_commands::{Class, class, newest, newest_form};
use vkreel_device::{full_barrier, split_barriers};
use vkreel_format::Recording;
use vkreel_schema::{Command, args};
use vkreel_state::{Tracker, query_range};
use vulkanalia::prelude::v1_0::*;

use crate::device::Device;
use crate::flat::{ArgumentBuffer, PLANS};
use crate::rays::ComputeState;
use crate::{ReplayError, Result};

/// A command buffer that is being recorded.
pub struct OpenCommandBuffer {
    pub handle: vk::CommandBuffer,
    /// The queue family for which the program recorded it.
    family: u32,
    arena: Arena,
    arguments: ArgumentBuffer,
    pub(crate) compute_state: ComputeState,
}

impl OpenCommandBuffer {
    pub(crate) fn new(handle: vk::CommandBuffer, family: u32) -> Self {
        Self {
            handle,
            family,
            arena: Arena::new(),
            arguments: ArgumentBuffer::default(),
            compute_state: ComputeState::default(),
        }
    }
}

impl Device {
    pub fn record(&mut self, recording: &Recording, state: &Tracker) -> Result<()> {
        self.check_commands(recording, state)?;
        let is_current = self.make_room_for(recording, state)?;
        // A session records each command buffer when it is submitted.
        if self.run_start.is_some() || !is_current {
            return Ok(());
        }
        let buffer = recording.command_buffer;
        let family = self.translation.merged_family.and_then(|_| pool_family(buffer, state));
        let mut open = OpenCommandBuffer::new(self.handles.get(buffer)?, family.unwrap_or(0));
        self.broken_recordings.remove(&buffer);
        self.compressed.begin(open.handle, buffer);
        self.structures.forget_recording(open.handle);
        for item in recording.commands() {
            match self.record_command(&mut open, &item?) {
                Ok(()) => {}
                Err(error @ ReplayError::Format(_)) => return Err(error),
                Err(error) => {
                    self.broken_recordings.insert(buffer, error.to_string());
                    break;
                }
            }
        }
        Ok(())
    }

    pub fn check_recording(&self, buffer: CommandBufferId) -> Result<()> {
        self.broken_recordings
            .get(&buffer)
            .map_or(Ok(()), |why| Err(ReplayError::Unsupported(why.clone())))
    }

    #[inline]
    pub fn record_command(&self, open: &mut OpenCommandBuffer, item: &ListItem) -> Result<()> {
        if let Some(plan) = &PLANS[usize::from(item.entry.index())]
            && !matches!(
                plan.command,
                Command::CmdResetQueryPool | Command::CmdCopyQueryPoolResults
            )
            && !self.compressed.concerns(plan.command)
            && !self.may_swap_handles()
            && (plan.command != Command::CmdUpdateBuffer || self.memories.pointers.is_empty())
            && let Some(function) = self.function(item.entry)
            && let Some(args) = plan.decode(
                item.args,
                open.handle.as_raw() as u64,
                &self.handles,
                &mut open.arguments,
            )
        {
            // SAFETY: The arguments are the program's, with this device's handles.
            unsafe { plan.command.invoke(args, function) };
            return Ok(());
        }
        self.record_changed(open, item, |_, _| Ok(()))
    }

    /// `change` sees the command with this device's handles, before the driver does.
    #[inline(never)]
    pub fn record_changed(
        &self,
        open: &mut OpenCommandBuffer,
        item: &ListItem,
        change: impl FnOnce(Call, &Arena) -> Result<()>,
    ) -> Result<()> {
        open.arena.reset();
        let command = item.entry.command();
        if class(command).is_annotation() && self.function(item.entry).is_none() {
            return Ok(());
        }
        if class(command) == Class::PrepareGenerated {
            // The program's barriers lead from the writers of the commands to here, and on to where they run.
            // SAFETY: The command stands outside any render pass.
            unsafe { full_barrier(&self.gpu, open.handle, &[]) };
            return Ok(());
        }
        let mut outcome = Ok(());
        let mut template = Id::NULL;
        let mut pool = Id::NULL;
        let call = decode_call_with(item.entry, item.args, &open.arena, |usage, place| {
            let id = ObjectId::new(*place);
            let checked = match usage.object_type {
                vk::ObjectType::COMMAND_BUFFER => self.check_recording(id.cast()),
                vk::ObjectType::DESCRIPTOR_UPDATE_TEMPLATE => {
                    template = id;
                    Ok(())
                }
                vk::ObjectType::QUERY_POOL => {
                    pool = id.cast();
                    Ok(())
                }
                _ => Ok(()),
            };
            match checked.and_then(|()| self.handles.resolve(usage, id)) {
                Ok(handle) => *place = handle,
                Err(error) => outcome = Err(error),
            }
        })?;
        let recorded = outcome.and_then(|()| {
            // SAFETY: Every recorded command takes its command buffer first.
            unsafe { call.as_ptr().cast::<vk::CommandBuffer>().write(open.handle) };
            // SAFETY: The command is about to be recorded, and its addresses have not been translated.
            unsafe { self.keep_structure_inputs(open.handle, call) };
            self.translation.apply(call, Some(open.family));
            if self.compressed.concerns(command) && self.redirect_copy(open.handle, item, call, &open.arena)? {
                return Ok(());
            }
            self.translate_update(call);
            if class(command) == Class::PushDescriptors {
                self.check_writes(call)?;
            }
            change(call, &open.arena)?;
            // SAFETY: The arguments are the program's, with this device's handles.
            unsafe {
                match newest(command) {
                    Command::CmdPushDescriptorSetWithTemplate2 => {
                        self.push_with_template(newest_form(call, &open.arena), template)
                    }
                    Command::CmdResetQueryPool => {
                        let reset = call.args::<args::CmdResetQueryPool>();
                        self.query_values
                            .forget(pool, query_range(reset.first_query, reset.query_count));
                        self.invoke(call).map(drop)
                    }
                    Command::CmdExecuteGeneratedCommandsEXT => self.record_generated(call),
                    Command::CmdCopyQueryPoolResults => self.copy_queries(pool, *call.args()),
                    Command::CmdSetEvent2 => split_barriers::set_event(*call.args(), |set| self.call(set)),
                    Command::CmdWaitEvents2 => {
                        split_barriers::wait_for_events(*call.args(), |wait| self.call(wait), |it| self.call(it))
                    }
                    _ => match &self.addresses {
                        Some(addresses) => {
                            self.record_translated(addresses, open.handle, &mut open.compute_state, call)
                        }
                        None => self.record_with_tables(open.handle, &mut open.compute_state, call),
                    },
                }
            }
        });
        recorded.map_err(|error| error.in_call(item.entry.name()))
    }
}

pub(crate) fn pool_family(command_buffer: CommandBufferId, state: &Tracker) -> Option<u32> {
    let pool = state.object(state.command_buffer(command_buffer)?.pool)?;
    let arena = Arena::new();
    let call = pool.creation_call().decode(&arena).ok()?;
    let args = call.try_args::<args::CreateCommandPool>()?;
    Some(args.get(|args| &args.create_info)?.queue_family_index)
}
