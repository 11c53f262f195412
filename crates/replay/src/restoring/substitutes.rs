//! Command buffers that are recorded anew for one submit, as it copies [saved values](super::saved_queries) of queries,
//! or names an acceleration structure that has moved since.

use vkreel_codec::ids::{CommandBufferId, Id};
use vkreel_codec::{Arena, Call};
use vkreel_commands::executed_command_buffers;
use vkreel_schema::Command;
use vkreel_state::Tracker;
use vkreel_state::events::{EventCounter, EventError, walk_recording};
use vulkanalia::prelude::v1_0::*;

use super::{QueryValues, Substitutes};
use crate::Result;
use crate::device::Device;
use crate::queues::Action;
use crate::recording::{OpenCommandBuffer, pool_family};

impl Device {
    /// Whether a command buffer may have to be recorded again, long after the program did.
    pub fn may_substitute(&self) -> bool {
        !self.substitutes.saved_pools.is_empty() || self.has_own_structures()
    }

    /// Submits the program's command buffers, or their substitutes.
    pub fn submit_recorded(&mut self, call: Call, state: &Tracker) -> Result<()> {
        let is_unfit = |buffer: CommandBufferId| {
            state.copies_saved_queries(buffer) || self.addresses.as_ref().is_some_and(|it| it.is_outdated(buffer))
        };
        if !self.may_substitute() || !executed_command_buffers(call).into_iter().any(is_unfit) {
            return self.submit(call, state, Self::recorded_buffers);
        }
        self.free_finished_substitutes();
        self.query_values = QueryValues::of(state, self.substitutes.saved_pools.iter().copied());
        let outcome = self.submit(call, state, |device, batch, state| {
            let recorded = batch
                .command_buffers
                .iter()
                .filter(|buffer| state.recording(**buffer).is_some());
            let substitutes = recorded.map(|buffer| {
                // This bounds the nesting, and the number of commands.
                let list_of = |buffer| state.recording(buffer).map(|recording| recording.commands().rest());
                walk_recording(&mut EventCounter::default(), *buffer, &list_of, &mut |_| {
                    Ok::<_, EventError>(())
                })?;
                device.record_substitute(*buffer, vk::CommandBufferLevel::PRIMARY, state)
            });
            substitutes.collect::<Result<_>>().map(Action::Run)
        });
        self.query_values = QueryValues::default();
        outcome
    }

    fn free_finished_substitutes(&mut self) {
        let Substitutes { pool, running, .. } = &mut self.substitutes;
        if !self.queues.holds_work() && !pool.buffers.is_empty() {
            running.push_back((self.queues.end_of(0), std::mem::take(&mut pool.buffers)));
        }
        while let Some((_, buffers)) = running.pop_front_if(|(end, _)| self.queues.is_known_done(*end)) {
            buffers.iter().for_each(|it| self.structures.forget_recording(*it));
            pool.free(&self.gpu, &buffers);
        }
    }

    /// A second primary would make the first invalid if they shared a secondary, so those get substitutes too.
    fn record_substitute(
        &mut self,
        id: CommandBufferId,
        level: vk::CommandBufferLevel,
        state: &Tracker,
    ) -> Result<vk::CommandBuffer> {
        // A replay from a keyframe, or with structures of its own, has only one queue.
        let family = self.queues.queue(0).family;
        let handle = self.substitutes.pool.allocate(&self.gpu, family, level)?;
        let mut open = OpenCommandBuffer::new(handle, pool_family(id, state).unwrap_or(0));
        self.compressed.begin(open.handle, Id::NULL);
        for item in state.recording(id).iter().flat_map(|it| it.commands()) {
            let item = item?;
            if item.entry.command() != Command::CmdExecuteCommands {
                self.record_command(&mut open, &item)?;
                continue;
            }
            let named = executed_command_buffers(item.decode(&Arena::new())?).into_iter();
            let secondaries = named.map(|id| self.record_substitute(id, vk::CommandBufferLevel::SECONDARY, state));
            let secondaries = secondaries.collect::<Result<Vec<_>>>()?;
            self.record_changed(&mut open, &item, |call, arena| {
                // SAFETY: Nothing else refers to the command, and the new list is as long and in its arena.
                let args = unsafe { call.args_mut::<vkreel_schema::args::CmdExecuteCommands>() };
                args.command_buffers = arena.slice(&secondaries).as_ptr();
                Ok(())
            })?;
        }
        Ok(open.handle)
    }
}
