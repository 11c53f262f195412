//! A frame, and the calls behind its events.

use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_codec::ids::{CommandBufferId, DeviceId, EventId, Id, PipelineId, QueueId, ShaderObjectId, StructureId};
use vkreel_codec::{Arena, Call, CommandList, decode_call};
use vkreel_format::{Body, Record};

use crate::action::Action;
use crate::buffer_sets::BufferSets;
use crate::checkpoints::Checkpoints;
use crate::error::{QueryError, Result};
use crate::event::{Event, Execution, HostTransfer, StoredMessage, argument_bytes};
use crate::objects::{BufferPlace, Objects};
use crate::pipelines::{Pipeline, Pipelines};
use crate::sequences::GeneratedStream;
use crate::shaders::Shader;
use crate::targets::{Pass, Subpass};

/// One frame. State is worked out when it is asked for, which is quickest in the order of the events.
#[derive(Default)]
pub struct FrameModel {
    pub(crate) number: u64,
    pub(crate) events: Vec<Event>,
    pub(crate) executions: Vec<Execution>,
    /// In the order of their positions.
    pub(crate) host_transfers: Vec<HostTransfer>,
    pub(crate) messages: Vec<StoredMessage>,
    pub(crate) objects: Objects,
    pub(crate) actions: Vec<Action>,
    pub(crate) passes: Vec<Pass>,
    pub(crate) subpasses: Vec<Subpass>,
    pub(crate) pipelines: Pipelines,
    pub(crate) buffer_sets: BufferSets,
    pub(crate) void_discards: OnceLock<FxHashSet<(u32, usize)>>,
    pub(crate) needing_run: OnceLock<Result<Vec<Event>>>,
    pub(crate) stores_through_addresses: OnceLock<Result<bool>>,
    pub(crate) checkpoints: Mutex<Checkpoints>,
    /// By the positions of events.
    pub(crate) streams: Mutex<FxHashMap<u32, Arc<GeneratedStream>>>,
}

impl FrameModel {
    /// The program's own number for the frame.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Every object that lived at some time in the frame.
    pub fn objects(&self) -> &Objects {
        &self.objects
    }

    /// A pipeline, with its libraries linked in.
    pub fn pipeline(&self, id: PipelineId) -> Result<Arc<Pipeline>> {
        self.pipelines.get(id, &self.objects)
    }

    /// The shader of a `VkShaderEXT`.
    pub fn shader_object(&self, id: ShaderObjectId) -> Option<Arc<Shader>> {
        self.pipelines.shaders.of_object(id, &self.objects)
    }

    /// The buffer that holds a device address when an event runs.
    pub fn buffer_place(&self, event: &Event, address: u64) -> Option<BufferPlace> {
        self.objects.buffer_at(self.device(event), event.position, address)
    }

    /// As [`FrameModel::buffer_place`], with each of the buffers that share the address.
    pub fn buffer_places(&self, event: &Event, address: u64) -> Vec<BufferPlace> {
        self.objects.buffers_at(self.device(event), event.position, address)
    }

    /// The acceleration structure that has a device address when an event runs.
    pub fn structure_at(&self, event: &Event, address: u64) -> Option<StructureId> {
        self.objects.structure_at(self.device(event), event.position, address)
    }

    /// In order.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// An event by its id, or an error that gives the valid range.
    pub fn event(&self, id: EventId) -> Result<&Event> {
        let first = self.events.partition_point(|event| event.id < id);
        let mut sharing = self.events[first..].iter().take_while(|event| event.id == id);
        sharing
            .clone()
            .find(|event| event.has_given_id)
            .or(sharing.next())
            .ok_or_else(|| self.no_such_event(id.raw().into()))
    }

    /// The error for an id that no event has.
    pub fn no_such_event(&self, id: i64) -> QueryError {
        let valid = match self
            .events
            .first()
            .zip(self.events.last())
            .map(|(first, last)| (first.id.raw(), last.id.raw()))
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

    /// The device of an event's queue.
    pub fn device(&self, event: &Event) -> DeviceId {
        self.objects
            .get(self.queue(event))
            .map_or(Id::NULL, |queue| queue.device)
    }

    /// The queue that runs an event.
    pub fn queue(&self, event: &Event) -> QueueId {
        self.executions[event.execution as usize].queue
    }

    /// `None` for a queue call.
    pub fn command_buffer(&self, event: &Event) -> Option<CommandBufferId> {
        match self.record(event).body() {
            Body::Recording(recording) => Some(recording.command_buffer),
            _ => None,
        }
    }

    /// The encoded arguments.
    pub fn arguments(&self, event: &Event) -> &[u8] {
        &argument_bytes(self.record(event))[event.args_offset as usize..][..event.args_length as usize]
    }

    /// The call as the program made it.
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

    /// In the order in which they arose.
    pub fn messages(&self) -> &[StoredMessage] {
        &self.messages
    }
}
