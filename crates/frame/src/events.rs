//! The events of a frame, and the calls behind them.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::{Arena, Call, CommandList, decode_call};
use vkreel_format::{ApiCall, Body, Message, Position, Reader, Record};
use vkreel_schema::{Command, EntryPoint};
use vkreel_state::events::{EventCounter, RecordedEvent, is_event, submitted_command_buffers, walk_recording};
use vulkanalia::vk::DebugUtilsMessageSeverityFlagsEXT as Severity;

use crate::{FrameModel, Objects};
use crate::{QueryError, Result};

/// A queue call, or one execution of a recorded command.
#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub id: u32,
    /// Its place in [`FrameModel::events`]. In an imported capture, ids may skip and repeat.
    pub position: u32,
    pub entry: EntryPoint,
    /// 0 for a queue call, 1 in a primary command buffer, and more in secondaries.
    pub depth: u8,
    /// Another tool gave it its id.
    has_given_id: bool,
    /// The command's place in its recording.
    pub index: u32,
    execution: u32,
    args_offset: u32,
    args_length: u32,
}

/// A queue call, or one run of a command buffer.
pub(crate) struct Execution {
    record: Record,
    queue: u64,
}

/// A validation or driver message that arose while the program was captured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StoredMessage {
    /// Null if it arose in a call that is not an event.
    pub event_id: Option<u32>,
    /// The call in which it arose.
    pub call: String,
    /// `error`, `warning`, `info` or `verbose`.
    pub severity: String,
    pub id: String,
    pub text: String,
}

impl StoredMessage {
    fn new(message: &Message) -> Self {
        let names = [
            (Severity::ERROR, "error"),
            (Severity::WARNING, "warning"),
            (Severity::INFO, "info"),
        ];
        let severity = names
            .iter()
            .find(|(bit, _)| message.severity & bit.bits() != 0)
            .map_or("verbose", |it| it.1);
        let [id, text] = [message.id, message.text].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        Self {
            event_id: None,
            call: String::new(),
            severity: severity.to_owned(),
            id,
            text,
        }
    }

    fn at(&self, event_id: Option<u32>, call: EntryPoint) -> Self {
        Self {
            event_id,
            call: call.name().to_owned(),
            ..self.clone()
        }
    }
}

impl Event {
    #[inline]
    pub fn command(&self) -> Command {
        self.entry.command()
    }
}

/// The bytes in which the arguments of a record's events lie.
fn argument_bytes(record: &Record) -> &[u8] {
    match record.body() {
        Body::ApiCall(call) => call.args,
        Body::Recording(recording) => recording.list,
        _ => &[],
    }
}

impl FrameModel {
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// An event by its id, or an error that gives the valid range.
    pub fn event(&self, id: u32) -> Result<&Event> {
        let first = self.events.partition_point(|event| event.id < id);
        let mut sharing = self.events[first..].iter().take_while(|event| event.id == id);
        sharing
            .clone()
            .find(|event| event.has_given_id)
            .or(sharing.next())
            .ok_or_else(|| self.no_such_event(id.into()))
    }

    pub fn no_such_event(&self, id: i64) -> QueryError {
        let valid = match self
            .events
            .first()
            .zip(self.events.last())
            .map(|(first, last)| (first.id, last.id))
        {
            Some((first, last)) if (first.into()..last.into()).contains(&id) => {
                format!("its events are {first} to {last}, but the imported capture skips that id")
            }
            Some((first, last)) => format!("its events are {first} to {last}"),
            None => "it has no events".to_owned(),
        };
        QueryError::NoSuchEvent {
            event_id: id.to_string(),
            frame: self.number,
            valid,
        }
    }

    /// The record of a queue call, or the recording that holds a command.
    pub fn record(&self, event: &Event) -> &Record {
        &self.executions[event.execution as usize].record
    }

    pub fn queue(&self, event: &Event) -> u64 {
        self.executions[event.execution as usize].queue
    }

    /// `None` for a queue call.
    pub fn command_buffer(&self, event: &Event) -> Option<u64> {
        match self.record(event).body() {
            Body::Recording(recording) => Some(recording.command_buffer),
            _ => None,
        }
    }

    /// The encoded arguments.
    pub fn arguments(&self, event: &Event) -> &[u8] {
        &argument_bytes(self.record(event))[event.args_offset as usize..][..event.args_length as usize]
    }

    pub fn decode<'a>(&self, event: &Event, arena: &'a Arena) -> Result<Call<'a>> {
        Ok(decode_call(event.entry, self.arguments(event), arena)?)
    }

    /// Return addresses in the captured program, innermost first and little-endian; none unless they were captured.
    pub fn stack(&self, event: &Event) -> &[u8] {
        let record = self.record(event);
        match record.body() {
            Body::Recording(recording) => CommandList::new(recording.list)
                .flatten()
                .nth(event.index as usize)
                .map_or(&[][..], |item| item.stack),
            _ => record.header().stack,
        }
    }

    pub fn messages(&self) -> &[StoredMessage] {
        &self.messages
    }
}

#[derive(Default)]
pub(crate) struct Collected {
    pub events: Vec<Event>,
    pub executions: Vec<Execution>,
    pub messages: Vec<StoredMessage>,
    pub objects: Objects,
}

/// Messages by the index of their command in a recording.
type CommandMessages = FxHashMap<u32, Vec<StoredMessage>>;

#[derive(Default)]
pub(crate) struct Collector {
    pub all: Collected,
    counter: EventCounter,
    arena: Arena,
    /// By command buffer: for the recording that has yet to end, and for the one that it holds.
    messages_of_next_recording: FxHashMap<u64, CommandMessages>,
    messages_of_recording: FxHashMap<u64, Arc<CommandMessages>>,
    /// By thread: its last call in the frame, with the event's id if that is one.
    last_calls: FxHashMap<u32, (Option<u32>, EntryPoint)>,
}

pub(crate) fn collect(reader: &Reader, number: u64) -> Result<Collected> {
    let index = reader.frame_index(number)?;
    let start = index
        .checked_sub(1)
        .map_or_else(Position::default, |previous| reader.frames()[previous].end);
    let mut collector = Collector::default();
    for record in reader.records_to_reach(number) {
        let record = record?;
        collector.follow(&record, !record.is_in_keyframe() && record.end() > start)?;
        if !record.is_in_keyframe() && record.end() >= reader.frames()[index].end {
            break;
        }
    }
    Ok(collector.all)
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
                self.all
                    .objects
                    .keep_what_changes(&call, self.all.events.len() as u32, &self.arena)?;
            }
            Body::Recording(recording) => {
                self.messages_of_recording.remove(&recording.command_buffer);
                let messages = self.messages_of_next_recording.remove_entry(&recording.command_buffer);
                self.messages_of_recording
                    .extend(messages.map(|(buffer, messages)| (buffer, Arc::new(messages))));
            }
            Body::Message(message) if message.command_buffer != 0 => {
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
                self.all
                    .messages
                    .push(last_call.map(|(id, call)| stored.at(*id, *call)).unwrap_or(stored));
            }
            _ => {}
        }
        let objects = &mut self.all.objects;
        let time = self.all.events.len() as u32;
        if let Body::ApiCall(call) = record.body()
            && call.command() == Command::GetRayTracingShaderGroupHandlesKHR
        {
            objects.keep_group_handles(call.decode(&self.arena)?);
        }
        objects.tracker.apply(record)?;
        objects
            .descriptor_memory
            .follow(record, &objects.tracker, time, &mut self.arena)
    }

    fn add_queue_call(&mut self, record: &Record, call: &ApiCall) -> Result<u32> {
        let Collected {
            events,
            executions,
            messages,
            objects,
        } = &mut self.all;
        let given_id = record.header().event_id;
        let queue = vkreel_codec::Cursor::new(call.args).u64()?;
        let id = self.counter.next(given_id);
        events.push(Event {
            id,
            position: events.len() as u32,
            entry: call.entry,
            depth: 0,
            has_given_id: given_id.is_some(),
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
                index,
                execution,
                args_offset: (item.args.as_ptr().addr() - list_address) as u32,
                args_length: item.args.len() as u32,
            });
            Ok::<_, QueryError>(())
        };
        let list_of = |command_buffer| recording_of(command_buffer).map(argument_bytes);
        for command_buffer in submitted_command_buffers(call.decode(&self.arena)?) {
            walk_recording(&mut self.counter, command_buffer, &list_of, &mut add_command)?;
        }
        Ok(id)
    }
}
