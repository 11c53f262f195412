//! Finds the events of a frame among records.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use vkreel_codec::Arena;
use vkreel_codec::ids::{CommandBufferId, EventId, QueueId};
use vkreel_commands::{Class, Mode, NoObjects, class, describe, executed_command_buffers};
use vkreel_format::{ApiCall, Body, Record};
use vkreel_schema::EntryPoint;
use vkreel_state::events::{EventCounter, RecordedEvent, is_event, walk_recording};

use crate::error::{QueryError, Result};
use crate::event::{Event, Execution, HostTransfer, StoredMessage, argument_bytes};
use crate::model::FrameModel;

/// Messages by the index of their command in a recording.
type CommandMessages = FxHashMap<u32, Vec<StoredMessage>>;

#[derive(Default)]
pub(crate) struct Collector {
    pub model: FrameModel,
    counter: EventCounter,
    arena: Arena,
    /// By command buffer: for the recording that has yet to end, and for the one that it holds.
    messages_of_next_recording: FxHashMap<CommandBufferId, CommandMessages>,
    messages_of_recording: FxHashMap<CommandBufferId, Arc<CommandMessages>>,
    /// By thread: its last call in the frame, with the event's id if that is one.
    last_calls: FxHashMap<u32, (Option<EventId>, EntryPoint)>,
}

impl Collector {
    pub fn follow(&mut self, record: &Record, is_in_frame: bool) -> Result<()> {
        match record.body() {
            Body::ApiCall(call) if is_in_frame => {
                self.arena.reset();
                let event_id = is_event(call.command())
                    .then(|| self.add_queue_call(record, &call))
                    .transpose()?;
                self.last_calls.insert(record.header().thread, (event_id, call.entry));
                let events_before = self.model.events.len() as u32;
                self.model
                    .objects
                    .keep_what_changes(&call, events_before, &self.arena)?;
                if class(call.command()) == Class::HostTransfer {
                    let accesses = describe(call.decode(&self.arena)?, None, &NoObjects, &self.arena).accesses;
                    let only_reads = accesses.iter().all(|access| access.kind.mode() == Mode::Read);
                    let position = events_before.saturating_sub(only_reads.into());
                    let place = self
                        .model
                        .host_transfers
                        .partition_point(|other| other.position <= position);
                    self.model.host_transfers.insert(
                        place,
                        HostTransfer {
                            record: record.detach(),
                            position,
                        },
                    );
                }
            }
            Body::Recording(recording) => {
                self.messages_of_recording.remove(&recording.command_buffer);
                let messages = self.messages_of_next_recording.remove_entry(&recording.command_buffer);
                self.messages_of_recording
                    .extend(messages.map(|(buffer, messages)| (buffer, Arc::new(messages))));
            }
            Body::Message(message) if !message.command_buffer.is_null() => {
                let messages = self
                    .messages_of_next_recording
                    .entry(message.command_buffer)
                    .or_default();
                messages
                    .entry(message.command_index)
                    .or_default()
                    .push(StoredMessage::new(&message));
            }
            Body::Message(message) if is_in_frame => {
                let stored = StoredMessage::new(&message);
                let last_call = self.last_calls.get(&record.header().thread);
                self.model
                    .messages
                    .push(last_call.map(|(id, call)| stored.at(*id, *call)).unwrap_or(stored));
            }
            _ => {}
        }
        self.model
            .objects
            .follow(record, self.model.events.len() as u32, &mut self.arena)
    }

    fn add_queue_call(&mut self, record: &Record, call: &ApiCall) -> Result<EventId> {
        let FrameModel {
            events,
            executions,
            messages,
            objects,
            ..
        } = &mut self.model;
        let given_id = record.header().event_id;
        let queue = QueueId::new(vkreel_codec::Cursor::new(call.args).u64()?);
        let id = self.counter.next(given_id);
        events.push(Event {
            id,
            position: events.len() as u32,
            entry: call.entry,
            depth: 0,
            has_given_id: given_id.is_some(),
            generated: None,
            sequence: None,
            index: 0,
            execution: executions.len() as u32,
            args_offset: 0,
            args_length: call.args.len() as u32,
        });
        executions.push(Execution {
            record: record.detach(),
            queue,
        });

        let recording_of = |command_buffer| objects.tracker.recording(command_buffer).map(|it| &it.record);
        // For each depth: the execution, where its list lies in memory, and its messages.
        let mut running = Vec::new();
        let mut add_command = |RecordedEvent {
                                   id,
                                   command_buffer,
                                   index,
                                   depth,
                                   item,
                               }: RecordedEvent| {
            if let Some(record) = (index == 0).then(|| recording_of(command_buffer)).flatten() {
                running.truncate(depth as usize);
                let messages = self.messages_of_recording.get(&command_buffer);
                running.push((
                    executions.len() as u32,
                    argument_bytes(record).as_ptr().addr(),
                    messages,
                ));
                executions.push(Execution {
                    record: record.clone(),
                    queue,
                });
            }
            let (execution, list_address, stored) = running[depth as usize];
            if let Some(stored) = stored.and_then(|stored| stored.get(&index)) {
                messages.extend(stored.iter().map(|message| message.at(Some(id), item.entry)));
            }
            events.push(Event {
                id,
                position: events.len() as u32,
                entry: item.entry,
                depth: depth as u8 + 1,
                has_given_id: item.event_id.is_some(),
                generated: None,
                sequence: None,
                index,
                execution,
                args_offset: (item.args.as_ptr().addr() - list_address) as u32,
                args_length: item.args.len() as u32,
            });
            Ok::<_, QueryError>(())
        };
        let list_of = |command_buffer| recording_of(command_buffer).map(argument_bytes);
        for command_buffer in executed_command_buffers(call.decode(&self.arena)?) {
            walk_recording(&mut self.counter, command_buffer, &list_of, &mut add_command)?;
        }
        Ok(id)
    }
}
