//! Reads a frame without running it, to learn where its events are and what it overwrites.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use vkreel_codec::{Arena, visit_call_handles};
use vkreel_format::{ApiCall, Body, Record};
use vkreel_replay::{Overwritten, Result};
use vkreel_schema::Command;
use vkreel_state::events::{EventCounter, EventError, is_event, submitted_command_buffers, walk_recording};
use vkreel_state::keyframe::Selection;
use vkreel_state::{Recorded, Tracker, is_draw};
use vulkanalia::vk::ObjectType;

#[derive(Default)]
pub(super) struct Outline {
    /// The id of each queue call, with the index of its record.
    queue_calls: Vec<(u32, usize)>,
    pub last_event: u32,
    pub overwritten: Overwritten,
}

impl Outline {
    /// `state` is that at the frame's start.
    pub fn new(records: &[Record], mut state: Tracker) -> Result<Self> {
        let mut outline = Self::default();
        let mut counter = EventCounter::default();
        let binds = records
            .iter()
            .filter(|record| matches!(record.body(), Body::ApiCall(call) if places_resource(call.command())));
        outline.overwritten.taken_over = Selection::used_by(&state, binds.cloned().map(Ok))?.vacated_bytes()?;
        for (index, record) in records.iter().enumerate() {
            match record.body() {
                Body::ApiCall(call) if is_event(call.command()) => {
                    outline
                        .queue_calls
                        .push((counter.next(record.header().event_id), index));
                    outline.read_submit(&call, &mut counter, &state)?;
                }
                Body::ApiCall(call) if changes_from_host(call.command()) => {
                    outline.name(call.command(), call.args, &state)?
                }
                Body::MemoryWrite(write) => {
                    outline.overwritten.host_writes.extend(
                        write
                            .iter()
                            .map(|(offset, data)| (write.memory, offset, data.len() as u64)),
                    );
                }
                _ => {}
            }
            state.apply(record)?;
        }
        outline.last_event = counter.last();
        Ok(outline)
    }

    /// The index of the record that holds an event, or else the last event before it.
    pub fn record_of(&self, event: u32) -> Option<usize> {
        self.queue_calls[..self.queue_calls.partition_point(|(id, _)| *id <= event)]
            .last()
            .map(|(_, index)| *index)
    }

    fn read_submit(&mut self, call: &ApiCall, counter: &mut EventCounter, state: &Tracker) -> Result<()> {
        let list_of = |buffer| state.recording(buffer).map(|recording| recording.commands().rest());
        for buffer in submitted_command_buffers(call.decode(&Arena::new())?) {
            walk_recording(
                counter,
                buffer,
                &list_of,
                &mut |event| match event.item.entry.command() {
                    command if changes_what_it_names(command) => self.name(command, event.item.args, state),
                    _ => Ok(()),
                },
            )?;
        }
        Ok(())
    }

    fn name(&mut self, command: Command, args: &[u8], state: &Tracker) -> Result<(), EventError> {
        let image_of = |view: &u64| state.image_view(*view).map(|view| view.image);
        let is_update = matches!(
            command,
            Command::UpdateDescriptorSets | Command::UpdateDescriptorSetWithTemplate
        );
        Ok(visit_call_handles(command, args, |handle, id| {
            match handle.object_type {
                ObjectType::DESCRIPTOR_SET => _ = self.overwritten.named.insert(id),
                _ if is_update => {}
                ObjectType::BUFFER | ObjectType::IMAGE => _ = self.overwritten.named.insert(id),
                ObjectType::QUERY_POOL if command == Command::CmdCopyQueryPoolResults => {
                    _ = self.overwritten.copied_pools.insert(id)
                }
                ObjectType::IMAGE_VIEW => self.overwritten.named.extend(image_of(&id)),
                ObjectType::FRAMEBUFFER => {
                    self.overwritten.named.extend(
                        state
                            .framebuffer(id)
                            .iter()
                            .flat_map(|one| &one.attachments)
                            .filter_map(image_of),
                    );
                }
                _ => {}
            }
        })?)
    }
}

fn places_resource(command: Command) -> bool {
    use Command::*;
    let binds = matches!(
        command,
        BindBufferMemory | BindBufferMemory2 | BindImageMemory | BindImageMemory2
    );
    binds || matches!(command, CreateBuffer | CreateImage | QueueBindSparse)
}

fn changes_from_host(command: Command) -> bool {
    use Command::*;
    matches!(
        command,
        UpdateDescriptorSets
            | UpdateDescriptorSetWithTemplate
            | CopyMemoryToImage
            | CopyImageToImage
            | TransitionImageLayout
    )
}

#[inline]
fn changes_what_it_names(command: Command) -> bool {
    use Command::*;
    let is_barrier = matches!(
        command,
        CmdPipelineBarrier | CmdPipelineBarrier2 | CmdWaitEvents | CmdWaitEvents2
    );
    is_barrier || (command.info().is_action && !is_draw(command))
}

/// The recordings of these command buffers and of all that they execute.
pub(super) fn recordings<'a>(buffers: impl Iterator<Item = &'a u64>, state: &Tracker) -> FxHashMap<u64, Arc<Recorded>> {
    let mut found = FxHashMap::default();
    let mut unread = Vec::from_iter(buffers.copied());
    while let Some(buffer) = unread.pop() {
        if let Some(recording) = state.recording(buffer)
            && found.insert(buffer, recording.clone()).is_none()
        {
            unread.extend(&recording.secondaries);
        }
    }
    found
}
