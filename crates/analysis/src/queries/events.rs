//! Events, with their arguments, messages and call stacks.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use vkreel_codec::ids::{CommandBufferId, EventId, QueueId};

use super::page;
use crate::lookups::NameFilter;
use crate::model::{Event, FrameModel, StoredMessage};
use crate::stacks::{StackFrame, Symbols};
use crate::{GpuUse, Inspector, Query, Result};

fn name_of(model: &FrameModel, event: &Event) -> String {
    model
        .action_at(event)
        .map_or_else(|| event.entry.name().to_owned(), |action| action.name())
}

/// Selects the event that later queries of this frame use when they are given none.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct SetEvent {
    /// Any event.
    pub event_id: EventId,
}

/// The event that later queries use when they are given none.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SelectedEvent {
    pub status: String,
    pub event_id: EventId,
    pub name: String,
}

impl Query for SetEvent {
    const NAME: &'static str = "set_event";
    const GPU: GpuUse = GpuUse::Never;
    type Output = SelectedEvent;

    fn run(&self, frame: &Inspector) -> Result<SelectedEvent> {
        let event = frame.event(Some(self.event_id))?;
        frame.select_event(Some(event.id));
        Ok(SelectedEvent {
            status: "ok".to_owned(),
            event_id: event.id,
            name: name_of(frame.model()?, event),
        })
    }
}

/// Every queue call and recorded command, in the order of submission.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListEvents {
    /// Only commands whose name holds this text, in any letter case.
    pub filter: Option<String>,
    /// Leave out the events before this one.
    pub first_event_id: Option<EventId>,
    /// The most to give.
    pub limit: Option<usize>,
}

/// The events that pass the filter, in the order of submission.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct EventList {
    /// All events of the frame, whatever the filter.
    pub total: usize,
    pub events: Vec<EventEntry>,
}

/// An event in brief, under the name of its call.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct EventEntry {
    pub event_id: EventId,
    pub name: String,
    /// Null for a queue call.
    pub command_buffer: Option<CommandBufferId>,
    pub is_action: bool,
}

impl EventEntry {
    fn new(model: &FrameModel, event: &Event) -> Self {
        Self {
            event_id: event.id,
            name: event.entry.name().to_owned(),
            command_buffer: model.command_buffer(event),
            is_action: model.action_at(event).is_some(),
        }
    }
}

impl Query for ListEvents {
    const NAME: &'static str = "list_events";
    const GPU: GpuUse = GpuUse::Never;
    type Output = EventList;

    fn run(&self, frame: &Inspector) -> Result<EventList> {
        let model = frame.model()?;
        let filter = NameFilter::new(&self.filter);
        let first = model
            .events()
            .partition_point(|event| Some(event.id) < self.first_event_id);
        let matches = |event: &&Event| filter.matches(event.entry.name());
        let events = page(model.events()[first..].iter().filter(matches), None, self.limit);
        Ok(EventList {
            total: model.events().len(),
            events: events.map(|event| EventEntry::new(model, event)).collect(),
        })
    }
}

/// An event's call, with its decoded arguments, its stored messages and its call stack.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetEvent {
    /// By default the selected event, or else the last.
    pub event_id: Option<EventId>,
}

/// One event, with its call's arguments and where the call came from.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct EventDetails {
    #[serde(flatten)]
    pub event: EventEntry,
    pub queue: QueueId,
    /// The program's threads count from 1.
    pub thread: u32,
    /// By Vulkan's own names, as `vkreel calls` gives them.
    pub args: Map<String, Value>,
    pub messages: Vec<StoredMessage>,
    /// Innermost first. Empty unless the capture was made with call stacks.
    pub call_stack: Vec<StackFrame>,
}

impl Query for GetEvent {
    const NAME: &'static str = "get_event";
    const GPU: GpuUse = GpuUse::Never;
    type Output = EventDetails;

    fn run(&self, frame: &Inspector) -> Result<EventDetails> {
        let model = frame.model()?;
        let event = frame.event(self.event_id)?;
        Ok(EventDetails {
            event: EventEntry::new(model, event),
            queue: model.queue(event),
            thread: model.record(event).header().thread,
            args: vkreel_format::json::args(event.command(), model.arguments(event))?,
            messages: ListMessages {
                event_id: Some(event.id),
            }
            .run(frame)?
            .messages,
            call_stack: Symbols::of(frame.reader())?.resolve(model.stack(event)),
        })
    }
}

/// The validation and driver messages that were stored while the frame was captured.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListMessages {
    /// Only those of this event.
    pub event_id: Option<EventId>,
}

/// The messages that were stored during the capture, for the frame or for one event.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MessageList {
    pub count: usize,
    pub messages: Vec<StoredMessage>,
}

impl Query for ListMessages {
    const NAME: &'static str = "list_messages";
    const GPU: GpuUse = GpuUse::Never;
    type Output = MessageList;

    fn run(&self, frame: &Inspector) -> Result<MessageList> {
        let model = frame.model()?;
        self.event_id.map(|id| model.event(id)).transpose()?;
        let is_wanted = |message: &&StoredMessage| self.event_id.is_none() || message.event_id == self.event_id;
        let messages: Vec<_> = model.messages().iter().filter(is_wanted).cloned().collect();
        Ok(MessageList {
            count: messages.len(),
            messages,
        })
    }
}
