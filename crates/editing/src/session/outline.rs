//! Reads a frame without running it, to learn where its events are and what it overwrites.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use vkreel_codec::ids::{CommandBufferId, EventId, Id};
use vkreel_codec::{Arena, Call, visit_call_handles};
use vkreel_commands::{AccessKind, Class, Mode, Part, Subpass, class, describe, executed_command_buffers};
use vkreel_format::{ApiCall, Body, Record};
use vkreel_replay::{Overwritten, Result};
use vkreel_schema::Command;
use vkreel_state::events::{EventCounter, EventError, is_event, walk_recording};
use vkreel_state::keyframe::Selection;
use vkreel_state::{Recorded, Tracker};
use vulkanalia::vk::ObjectType;

#[derive(Default)]
pub(super) struct Outline {
    /// The id of each queue call, with the index of its record.
    queue_calls: Vec<(EventId, usize)>,
    pub last_event: EventId,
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
                Body::ApiCall(call) if class(call.command()) == Class::UpdateDescriptors => {
                    visit_call_handles(call.command(), call.args, |handle, id| {
                        outline
                            .overwritten
                            .named
                            .extend((handle.object_type == ObjectType::DESCRIPTOR_SET).then_some(id));
                    })?;
                }
                Body::ApiCall(call) if class(call.command()) == Class::HostTransfer => {
                    let arena = Arena::new();
                    outline.add_changes(call.decode(&arena)?, &state, &arena);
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
    pub fn record_of(&self, event: EventId) -> Option<usize> {
        self.queue_calls[..self.queue_calls.partition_point(|(id, _)| *id <= event)]
            .last()
            .map(|(_, index)| *index)
    }

    fn read_submit(&mut self, call: &ApiCall, counter: &mut EventCounter, state: &Tracker) -> Result<()> {
        let list_of = |buffer| state.recording(buffer).map(|recording| recording.commands().rest());
        let mut arena = Arena::new();
        let mut subpass = None;
        for buffer in executed_command_buffers(call.decode(&arena)?) {
            walk_recording(counter, buffer, &list_of, &mut |event| {
                let class = class(event.item.entry.command());
                arena.reset();
                if matches!(class, Class::BeginPass | Class::NextSubpass) {
                    subpass = Subpass::begun_by(event.item.decode(&arena)?, subpass.as_ref(), &**state, &arena);
                    self.overwritten
                        .named
                        .extend(subpass.iter().flat_map(|it| it.images(&**state)).map(Id::untyped));
                } else if class.is_transfer()
                    || class.is_synchronization()
                    || matches!(class, Class::BindFeedbackBuffers | Class::EndFeedback)
                {
                    self.add_changes(event.item.decode(&arena)?, state, &arena);
                }
                Ok::<_, EventError>(())
            })?;
        }
        Ok(())
    }

    /// A barrier counts, as it may change a layout.
    fn add_changes(&mut self, call: Call, state: &Tracker, arena: &Arena) {
        for access in describe(call, None, &**state, arena).accesses {
            match access.part {
                Part::Queries(pool, _) if access.kind == AccessKind::QueryRead => {
                    _ = self.overwritten.copied_pools.insert(pool)
                }
                Part::Bytes(_) | Part::Texels(_) if access.kind.mode() != Mode::Read => {
                    self.overwritten.named.extend(access.part.resource())
                }
                _ => {}
            }
        }
    }
}

fn places_resource(command: Command) -> bool {
    matches!(class(command), Class::BindMemory | Class::BindSparse)
        || matches!(command, Command::CreateBuffer | Command::CreateImage)
}

/// The recordings of these command buffers and of all that they execute.
pub(super) fn recordings<'a>(
    buffers: impl Iterator<Item = &'a CommandBufferId>,
    state: &Tracker,
) -> FxHashMap<CommandBufferId, Arc<Recorded>> {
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
