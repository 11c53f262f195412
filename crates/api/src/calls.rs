//! The call log: one entry a call, with what belongs to that call gathered from the records around it.

use std::collections::{HashMap, VecDeque};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde_json::{Map, Value};
use vkreel_analysis::stacks::{StackFrame, Symbols};
use vkreel_codec::CommandList;
use vkreel_codec::ids::{CommandBufferId, EventId, Id, MemoryId};
use vkreel_format::{Body, FrameRange, MemoryWrite, Message, Position, Reader, Record, Records, json};
use vkreel_schema::EntryPoint;

use crate::Result;
use crate::info::first_frame;

/// A call's result and messages follow it in the file, behind other threads' calls. This many bytes are read ahead.
const LOOK_AHEAD: usize = 4 << 20;

/// Which calls [`calls`] lists, and with how much.
#[derive(Clone, Debug, Default)]
pub struct CallLogOptions {
    pub frames: Option<FrameRange>,
    /// Only calls whose name holds one of these, in any letter case. All calls if empty.
    pub names: Vec<String>,
    /// Also the calls of the keyframe that the file starts with.
    pub keyframe: bool,
    /// Also the bytes that were written to mapped memory.
    pub data: bool,
}

/// A call or a recorded command, with ids in place of handles.
#[derive(Clone, Debug, Serialize)]
pub struct LoggedCall {
    /// Calls after the last frame's end count as that frame's. A recorded command is where its recording ended.
    pub frame: u64,
    pub thread: u32,
    /// RenderDoc's, in a capture that was converted from an `.rdc`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event_id: Option<EventId>,
    pub name: &'static str,
    pub args: Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Value>,
    /// The process died inside this call.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unfinished: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub keyframe: bool,
    /// What the program had written to mapped memory by this call.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub memory_writes: Vec<LoggedWrite>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<LoggedMessage>,
    /// Where the program made the call, innermost first, if call stacks were captured.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stack: Vec<StackFrame>,
}

/// Bytes that the program wrote to one allocation.
#[derive(Clone, Debug, Serialize)]
pub struct LoggedWrite {
    pub memory: MemoryId,
    pub size: u64,
    pub runs: Vec<LoggedRun>,
}

/// Consecutive bytes of a [`LoggedWrite`].
#[derive(Clone, Debug, Serialize)]
pub struct LoggedRun {
    pub offset: u64,
    pub size: u64,
    /// Base64.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<String>,
}

/// What the validation layer or vkreel said about a call.
#[derive(Clone, Debug, Serialize)]
pub struct LoggedMessage {
    /// `error`, `warning`, `info` or `verbose`.
    pub severity: &'static str,
    pub id: String,
    pub text: String,
}

/// A call, or a recording whose commands are being listed.
struct PendingCall {
    record: Record,
    frame: u64,
    outcome: Option<u64>,
    writes: Vec<LoggedWrite>,
    /// By the index of the command in the recording; at 0 for a call.
    messages: HashMap<u32, Vec<LoggedMessage>>,
    next_command: u32,
    list_offset: usize,
    /// What this entry counts towards [`LOOK_AHEAD`].
    size: usize,
}

/// Reads the file as it goes, so its memory does not grow with the capture. It ends after an error.
pub struct CallLog {
    options: CallLogOptions,
    is_wanted: Vec<bool>,
    symbols: Symbols,
    records: Option<Records>,
    /// Reported once the calls before it have been.
    error: Option<crate::Error>,
    frame: u64,
    last_frame: u64,
    pending: VecDeque<PendingCall>,
    pending_size: usize,
    /// How many entries have left `pending`, which with a place in it makes a lasting number.
    released: usize,
    last_call_of_thread: HashMap<u32, usize>,
    writes: Vec<LoggedWrite>,
    writes_size: usize,
    /// By command buffer, then by command. Those that found no call of their own wait under null for the next call.
    messages: HashMap<CommandBufferId, HashMap<u32, Vec<LoggedMessage>>>,
}

/// Lists a capture's calls in order. It fails at once for frames that the capture lacks.
pub fn calls(capture: &Reader, options: CallLogOptions) -> Result<CallLog> {
    let mut start = 0;
    if let Some(range) = options.frames {
        start = capture.frame_index(range.first)?;
        capture.frame_index(range.last)?;
    }
    let records = match start.checked_sub(1) {
        Some(previous) => capture.records_from(capture.frames()[previous].end),
        None if options.keyframe => capture.records(),
        None => capture.records_from(Position::default()),
    };
    let names: Vec<_> = options.names.iter().map(|name| name.to_lowercase()).collect();
    let is_wanted =
        |entry: EntryPoint| names.is_empty() || names.iter().any(|name| entry.name().to_lowercase().contains(name));
    let frame = options.frames.map_or(first_frame(capture), |range| range.first);
    Ok(CallLog {
        options,
        is_wanted: EntryPoint::all().map(is_wanted).collect(),
        symbols: Symbols::of(capture)?,
        records: Some(records),
        error: None,
        frame,
        last_frame: capture.frames().last().map_or(frame, |last| last.number),
        pending: VecDeque::new(),
        pending_size: 0,
        released: 0,
        last_call_of_thread: HashMap::new(),
        writes: Vec::new(),
        writes_size: 0,
        messages: HashMap::new(),
    })
}

impl CallLog {
    fn read_ahead(&mut self) {
        let front_size = self.pending.front().map_or(0, |front| front.size);
        while self.pending_size < front_size + LOOK_AHEAD {
            match self.records.as_mut().and_then(Iterator::next) {
                Some(Ok(record)) => self.take(record),
                Some(Err(error)) => self.error = Some(error.into()),
                None => return,
            }
        }
    }

    fn take(&mut self, record: Record) {
        let thread = record.header().thread;
        match record.body() {
            Body::ApiCall(_) => {
                self.last_call_of_thread
                    .insert(thread, self.released + self.pending.len());
                self.hold(record, Id::NULL);
            }
            Body::Recording(recording) => self.hold(record.clone(), recording.command_buffer),
            Body::MemoryWrite(write) => {
                self.writes.push(logged_write(write, self.options.data));
                self.writes_size += record.size();
            }
            Body::FrameEnd(end) if end.frame < self.last_frame => {
                self.frame = end.frame + 1;
                if self.options.frames.is_some_and(|range| end.frame >= range.last) {
                    self.records = None;
                }
            }
            Body::Outcome(outcome) => {
                if let Some(call) = self.last_call(thread) {
                    call.outcome = Some(outcome.returned);
                }
            }
            Body::Message(message) => {
                let is_recorded = !message.command_buffer.is_null();
                let messages = match self.last_call(thread).filter(|_| !is_recorded) {
                    Some(call) => &mut call.messages,
                    None => self.messages.entry(message.command_buffer).or_default(),
                };
                messages
                    .entry(if is_recorded { message.command_index } else { 0 })
                    .or_default()
                    .push(message.into());
            }
            _ => {}
        }
    }

    fn last_call(&mut self, thread: u32) -> Option<&mut PendingCall> {
        self.pending
            .get_mut(self.last_call_of_thread.get(&thread)?.checked_sub(self.released)?)
    }

    fn hold(&mut self, record: Record, command_buffer: CommandBufferId) {
        let size = size_of::<PendingCall>() + record.size() + std::mem::take(&mut self.writes_size);
        self.pending_size += size;
        self.pending.push_back(PendingCall {
            record,
            frame: self.frame,
            outcome: None,
            writes: std::mem::take(&mut self.writes),
            messages: self.messages.remove(&command_buffer).unwrap_or_default(),
            next_command: 0,
            list_offset: 0,
            size,
        });
    }

    fn read(&mut self) -> Result<Option<LoggedCall>> {
        loop {
            self.read_ahead();
            let Some(front) = self.pending.front_mut() else {
                return self.error.take().map_or(Ok(None), Err);
            };
            if let Some(call) = front.next_call(&self.is_wanted, &mut self.symbols)? {
                return Ok(Some(call));
            }
            self.pending_size -= front.size;
            self.pending.pop_front();
            self.released += 1;
        }
    }
}

impl Iterator for CallLog {
    type Item = Result<LoggedCall>;

    fn next(&mut self) -> Option<Self::Item> {
        let call = self.read();
        if call.is_err() {
            self.records = None;
            self.pending.clear();
        }
        call.transpose()
    }
}

impl PendingCall {
    fn next_call(&mut self, is_wanted: &[bool], symbols: &mut Symbols) -> Result<Option<LoggedCall>> {
        let header = self.record.header();
        let body = self.record.body();
        loop {
            let index = self.next_command;
            self.next_command += 1;
            let mut args = Map::new();
            let mut stack = header.stack;
            let mut event_id = header.event_id;
            let (entry, encoded, returned) = match body {
                Body::ApiCall(call) if index == 0 => (
                    call.entry,
                    call.args,
                    (!call.is_unfinished).then(|| self.outcome.unwrap_or(call.returned)),
                ),
                Body::Recording(recording) => {
                    let mut commands = CommandList::new(&recording.list[self.list_offset..]);
                    let Some(command) = commands.next().transpose()? else {
                        return Ok(None);
                    };
                    self.list_offset = recording.list.len() - commands.rest().len();
                    args.insert("commandBuffer".to_owned(), recording.command_buffer.raw().into());
                    (stack, event_id) = (command.stack, command.event_id);
                    (command.entry, command.args, Some(0))
                }
                _ => return Ok(None),
            };
            if !is_wanted[usize::from(entry.index())] {
                continue;
            }
            args.extend(json::args(entry.command(), encoded)?);
            return Ok(Some(LoggedCall {
                frame: self.frame,
                thread: header.thread,
                event_id: event_id.map(EventId::new),
                name: entry.name(),
                args,
                result: returned.and_then(|bits| json::returned(entry.command(), bits)),
                unfinished: returned.is_none(),
                keyframe: self.record.is_in_keyframe(),
                memory_writes: std::mem::take(&mut self.writes),
                messages: self.messages.remove(&index).unwrap_or_default(),
                stack: symbols.resolve(stack),
            }));
        }
    }
}

fn logged_write(write: MemoryWrite, with_data: bool) -> LoggedWrite {
    let run = |(offset, bytes): (u64, &[u8])| LoggedRun {
        offset,
        size: bytes.len() as u64,
        data: with_data.then(|| BASE64_STANDARD.encode(bytes)),
    };
    LoggedWrite {
        memory: write.memory,
        size: write.data.len() as u64,
        runs: write.iter().map(run).collect(),
    }
}

impl From<Message<'_>> for LoggedMessage {
    fn from(message: Message) -> Self {
        Self {
            severity: match message.severity {
                0x1000.. => "error",
                0x100.. => "warning",
                0x10.. => "info",
                _ => "verbose",
            },
            id: String::from_utf8_lossy(message.id).into_owned(),
            text: String::from_utf8_lossy(message.text).into_owned(),
        }
    }
}
