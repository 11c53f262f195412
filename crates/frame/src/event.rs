//! The events of a frame.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, QueueId};
use vkreel_commands::{Class, DrawInput, class};
use vkreel_format::{Body, Message, Record};
use vkreel_schema::{Command, EntryPoint};
use vulkanalia::vk::DebugUtilsMessageSeverityFlagsEXT as Severity;

/// A queue call, or one execution of a recorded command.
#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub id: EventId,
    /// Its place in [`FrameModel::events`](crate::FrameModel::events). In an imported capture, ids may skip and repeat.
    pub position: u32,
    pub entry: EntryPoint,
    /// 0 for a queue call, 1 in a primary command buffer, and more in secondaries.
    pub depth: u8,
    /// Another tool gave it its id.
    pub(crate) has_given_id: bool,
    /// It is known once the frame's objects are.
    pub(crate) generated: Option<GeneratedWork>,
    /// It stands for this one sequence of its generated commands, which have been
    /// [read](crate::FrameModel::read_stream).
    pub sequence: Option<u32>,
    /// The command's place in its recording.
    pub index: u32,
    pub(crate) execution: u32,
    pub(crate) args_offset: u32,
    pub(crate) args_length: u32,
}

/// What an event's generated commands launch.
#[derive(Clone, Copy, Debug)]
pub(crate) enum GeneratedWork {
    Draw(DrawInput),
    Dispatch,
    TraceRays,
    Unknown,
}

impl GeneratedWork {
    pub fn of(class: Option<Class>) -> Self {
        match class {
            Some(Class::Draw(input)) => Self::Draw(input),
            Some(Class::Dispatch) => Self::Dispatch,
            Some(Class::TraceRays) => Self::TraceRays,
            _ => Self::Unknown,
        }
    }
}

/// A queue call, or one run of a command buffer.
pub(crate) struct Execution {
    pub(crate) record: Record,
    pub(crate) queue: QueueId,
}

/// A validation or driver message that arose while the program was captured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StoredMessage {
    /// Null if it arose in a call that is not an event.
    pub event_id: Option<EventId>,
    /// The call in which it arose.
    pub call: String,
    /// `error`, `warning`, `info` or `verbose`.
    pub severity: String,
    pub id: String,
    pub text: String,
}

impl StoredMessage {
    pub(crate) fn new(message: &Message) -> Self {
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

    pub(crate) fn at(&self, event_id: Option<EventId>, call: EntryPoint) -> Self {
        Self {
            event_id,
            call: call.name().to_owned(),
            ..self.clone()
        }
    }
}

impl Event {
    /// As the program called it, but for an extension's other name for it.
    #[inline]
    pub fn command(&self) -> Command {
        self.entry.command()
    }

    /// What kind of command it is. Generated commands count as the draws, dispatches or ray launches that they are.
    #[inline]
    pub fn class(&self) -> Class {
        match self.generated {
            None => class(self.command()),
            Some(GeneratedWork::Draw(input)) => Class::Draw(input),
            Some(GeneratedWork::Dispatch) => Class::Dispatch,
            Some(GeneratedWork::TraceRays) => Class::TraceRays,
            Some(GeneratedWork::Unknown) => Class::Unknown,
        }
    }

    /// Whether it runs commands that the GPU reads from a buffer.
    #[inline]
    pub fn is_generated(&self) -> bool {
        self.generated.is_some()
    }

    /// One sequence of its generated commands.
    pub fn in_sequence(&self, index: u32) -> Self {
        Self {
            sequence: Some(index),
            ..*self
        }
    }

    /// With all its sequences.
    pub fn whole(&self) -> Self {
        Self {
            sequence: None,
            ..*self
        }
    }

    /// Whether it stands for all of some generated commands, which have no one state.
    pub fn has_sequences(&self) -> bool {
        self.is_generated() && self.sequence.is_none()
    }
}

/// The bytes in which the arguments of a record's events lie.
pub(crate) fn argument_bytes(record: &Record) -> &[u8] {
    match record.body() {
        Body::ApiCall(call) => call.args,
        Body::Recording(recording) => recording.list,
        _ => &[],
    }
}

/// A copy of texels or a change of layout by the host, which is no event.
pub(crate) struct HostTransfer {
    pub record: Record,
    /// The event that it counts with: the next one, which is the first to see what it changes, or the one before if it
    /// only reads.
    pub position: u32,
}
