//! What the records after a keyframe need of it.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_codec::ids::{AnyId, CommandBufferId, MemoryId, ObjectId};
use vkreel_codec::{Arena, CodecError, HandleUse, Role, visit_call_handles};
use vkreel_commands::{Class, class, memory_bindings, newest};
use vkreel_format::{ApiCall, Body};
use vkreel_schema::Command;
use vulkanalia::vk;

use crate::Tracker;

/// It holds only objects of the keyframe, so its size does not follow the number of records.
pub(super) struct Usage<'a> {
    state: &'a Tracker,
    /// Objects whose contents may matter.
    pub used: FxHashSet<ObjectId>,
    /// Objects that only have to exist.
    pub mentioned: FxHashSet<ObjectId>,
    /// Command buffers that are executed before they are recorded again.
    pub executed: FxHashSet<CommandBufferId>,
    /// Bytes of memory that are hashed, or that a new resource takes over.
    pub ranges: FxHashSet<(MemoryId, Range<u64>)>,
    recorded: FxHashSet<CommandBufferId>,
    /// Of new buffers and images, until they are bound or destroyed.
    sizes: FxHashMap<ObjectId, u64>,
}

impl<'a> Usage<'a> {
    pub fn new(state: &'a Tracker) -> Self {
        let (used, mentioned, executed, recorded) = Default::default();
        Self {
            state,
            used,
            mentioned,
            executed,
            recorded,
            ranges: FxHashSet::default(),
            sizes: FxHashMap::default(),
        }
    }

    pub fn add(&mut self, body: &Body) -> Result<(), CodecError> {
        match body {
            Body::ApiCall(call) => self.add_call(call)?,
            Body::Recording(recording) => {
                for item in recording.commands() {
                    let item = item?;
                    visit_call_handles(item.entry.command(), item.args, |handle, id| {
                        self.execute_or_use(handle, id)
                    })?;
                }
                if self.state.object(recording.command_buffer).is_some() {
                    self.recorded.insert(recording.command_buffer);
                    self.mentioned.insert(recording.command_buffer.into());
                }
            }
            Body::MemoryWrite(write) => self.use_object(write.memory),
            Body::MemoryHash(hash) => self.use_range(hash.memory, hash.offset, hash.size),
            Body::TexelHash(hash) => self.use_object(hash.image),
            Body::AcquiredContents(contents) => self.use_object(contents.image),
            Body::QueryHash(hash) => self.use_object(hash.pool),
            Body::QueueDrained(drained) => self.use_object(drained.queue),
            Body::ImageProbe(probe) => self.use_object(probe.image),
            _ => {}
        }
        Ok(())
    }

    fn add_call(&mut self, call: &ApiCall) -> Result<(), CodecError> {
        let command = newest(call.command());
        let size = match command {
            Command::CreateBuffer | Command::CreateImage => call.decode_facts()?.requirements.map(|needs| needs.size),
            _ => None,
        };
        visit_call_handles(call.command(), call.args, |handle, id| match handle.role {
            Role::Input if class(command) == Class::Submit => self.execute_or_use(handle, id),
            Role::Input if command == Command::QueueBindSparse && self.state.memory(id).is_some() => {
                self.use_range(id.cast(), 0, u64::MAX);
            }
            Role::Input if command != Command::SetDebugUtilsObjectNameEXT => self.use_object(id),
            _ if self.state.object(id).is_some() => _ = self.mentioned.insert(id),
            Role::Output => self.sizes.extend(size.map(|size| (id, size))),
            Role::Destroyed => _ = self.sizes.remove(&id),
            Role::Input => {}
        })?;
        if class(command) == Class::BindMemory {
            let arena = Arena::new();
            for binding in memory_bindings(call.decode(&arena)?, &arena) {
                let size = self.sizes.remove(&binding.resource.id()).unwrap_or(u64::MAX);
                self.use_range(binding.memory, binding.offset, size);
            }
        }
        Ok(())
    }

    fn use_object(&mut self, id: impl AnyId) {
        let id = id.into();
        if !self.used.contains(&id) && self.state.object(id).is_some() {
            self.used.insert(id);
        }
    }

    fn use_range(&mut self, memory: MemoryId, offset: u64, size: u64) {
        if self.state.memory(memory).is_some() {
            self.used.insert(memory.into());
            self.ranges.insert((memory, offset..offset.saturating_add(size)));
        }
    }

    fn execute_or_use(&mut self, handle: HandleUse, id: ObjectId) {
        let is_command_buffer = handle.object_type == vk::ObjectType::COMMAND_BUFFER;
        if is_command_buffer && !self.recorded.contains(&id) && self.state.object(id).is_some() {
            self.executed.insert(id.cast());
        }
        self.use_object(id);
    }
}
