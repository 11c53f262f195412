//! Command buffers that are recorded anew for one submit, as it copies [saved values](super::queries) of queries.

use std::collections::VecDeque;

use vkreel_codec::{Arena, Call};
use vkreel_device::Gpu;
use vkreel_schema::Command;
use vkreel_state::Tracker;
use vkreel_state::events::{EventCounter, EventError, submitted_command_buffers, walk_recording};
use vulkanalia::prelude::v1_0::*;

use super::QueryValues;
use crate::Result;
use crate::device::Device;
use crate::queues::{Action, Point};
use crate::recording::{Target, pool_family};

#[derive(Default)]
pub(crate) struct Substitutes {
    /// The pools of which the keyframe has saved values. Without any, no submit needs substitutes.
    pub saved_pools: Vec<u64>,
    pool: vk::CommandPool,
    /// Those that may not have reached the driver yet.
    recent: Vec<vk::CommandBuffer>,
    /// Those that have, each with a point by which they are done.
    running: VecDeque<(Point, Vec<vk::CommandBuffer>)>,
}

impl Substitutes {
    /// The device is idle.
    pub fn destroy(&mut self, gpu: &Gpu) {
        // SAFETY: No buffer of the pool is pending.
        unsafe { gpu.destroy_command_pool(std::mem::take(self).pool, None) };
    }
}

impl Device {
    /// Submits the program's command buffers, or their substitutes.
    pub fn submit_recorded(&mut self, call: Call, state: &Tracker) -> Result<()> {
        let copies_saved = |buffer: u64| state.copies_saved_queries(buffer);
        if self.substitutes.saved_pools.is_empty() || !submitted_command_buffers(call).into_iter().any(copies_saved) {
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
        let Substitutes {
            pool, recent, running, ..
        } = &mut self.substitutes;
        if !self.queues.holds_work() && !recent.is_empty() {
            running.push_back((self.queues.end_of(0), std::mem::take(recent)));
        }
        while let Some((_, buffers)) = running.pop_front_if(|(end, _)| self.queues.is_known_done(*end)) {
            // SAFETY: They are the pool's, and have finished.
            unsafe { self.gpu.free_command_buffers(*pool, &buffers) };
        }
    }

    /// A replay from a keyframe has only one queue.
    fn allocate_substitute(&mut self, level: vk::CommandBufferLevel) -> Result<vk::CommandBuffer> {
        let Substitutes { pool, recent, .. } = &mut self.substitutes;
        // SAFETY: The infos are complete.
        unsafe {
            if pool.is_null() {
                let info = vk::CommandPoolCreateInfo::builder().queue_family_index(self.queues.queue(0).family);
                *pool = self.gpu.create_command_pool(&info, None)?;
            }
            let info = vk::CommandBufferAllocateInfo::builder()
                .command_pool(*pool)
                .level(level)
                .command_buffer_count(1);
            Ok(*recent.push_mut(self.gpu.allocate_command_buffers(&info)?[0]))
        }
    }

    /// A second primary would make the first invalid if they shared a secondary, so those get substitutes too.
    fn record_substitute(
        &mut self,
        id: u64,
        level: vk::CommandBufferLevel,
        state: &Tracker,
    ) -> Result<vk::CommandBuffer> {
        let mut target = Target::new(self.allocate_substitute(level)?, pool_family(id, state).unwrap_or(0));
        self.compressed.begin(target.handle, 0);
        for item in state
            .recording(id)
            .into_iter()
            .flat_map(|recording| recording.commands())
        {
            let item = item?;
            if item.entry.command() != Command::CmdExecuteCommands {
                self.record_command(&mut target, &item)?;
                continue;
            }
            let named = submitted_command_buffers(item.decode(&Arena::new())?).into_iter();
            let secondaries = named.map(|id| self.record_substitute(id, vk::CommandBufferLevel::SECONDARY, state));
            let secondaries = secondaries.collect::<Result<Vec<_>>>()?;
            self.record_changed(&mut target, &item, |call, arena| {
                // SAFETY: Nothing else refers to the command, and the new list is as long and in its arena.
                let args = unsafe { call.args_mut::<vkreel_schema::args::CmdExecuteCommands>() };
                args.command_buffers = arena.slice(&secondaries).as_ptr();
                Ok(())
            })?;
        }
        Ok(target.handle)
    }
}
