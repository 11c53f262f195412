//! Which objects a keyframe makes, and which of them it fills.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_codec::ids::{AnyId, CommandBufferId, MemoryId, ObjectId};
use vkreel_format::{FormatError, Record};
use vkreel_schema::Command;
use vulkanalia::vk::ObjectType;

use super::usage::Usage;
use crate::binding::bound_ranges;
use crate::byte_ranges::ByteRanges;
use crate::calls::is_call_of;
use crate::{Details, Object, Recorded, SparseBinds, Tracker};

/// A part of a tracker's state that stands alone.
pub struct Selection<'a> {
    pub(super) state: &'a Tracker,
    objects: FxHashSet<ObjectId>,
    /// Those of the objects that get their contents.
    filled: FxHashSet<ObjectId>,
    /// The command buffers that get their recordings.
    recorded: FxHashSet<CommandBufferId>,
    /// By allocation, unless every byte may be read.
    reached: Option<FxHashMap<MemoryId, ByteRanges>>,
}

impl<'a> Selection<'a> {
    /// All that any later call could use.
    pub fn everything(state: &'a Tracker) -> Self {
        let is_reusable = |id: &CommandBufferId| {
            let mut build_buffers = state.recording(*id).into_iter().flat_map(|it| &it.build_buffers);
            state.command_buffer(*id).is_some_and(|it| !it.is_spent) && build_buffers.all(|it| state.is_alive(*it))
        };
        let mut selection = Self::with_recordings(state, state.recorded.iter().copied().filter(is_reusable).collect());
        selection.fill(state.objects().map(|object| object.id).collect());
        selection.make([]);
        selection
    }

    /// What these records, which follow the state, may use.
    pub fn used_by(
        state: &'a Tracker,
        records: impl IntoIterator<Item = Result<Record, FormatError>>,
    ) -> Result<Self, FormatError> {
        let mut usage = Usage::new(state);
        for record in records {
            usage.add(&record?.body())?;
        }
        let mut selection = Self::with_recordings(state, usage.executed.into_iter().collect());
        selection.fill(usage.used.into_iter().chain(reached_through_memory(state)).collect());
        selection.reach_bytes(usage.ranges);
        selection.make(usage.mentioned);
        Ok(selection)
    }

    fn with_recordings(state: &'a Tracker, mut wanted: Vec<CommandBufferId>) -> Self {
        let mut seen = FxHashSet::default();
        let mut recordings = Vec::new();
        while let Some(command_buffer) = wanted.pop() {
            if let Some(recording) = state.recording(command_buffer).filter(|_| seen.insert(command_buffer)) {
                wanted.extend(&recording.secondaries);
                recordings.push((recording.order, command_buffer, recording));
            }
        }
        recordings.sort_unstable_by_key(|(order, ..)| *order);
        let (objects, filled, recorded) = Default::default();
        let mut selection = Self {
            state,
            objects,
            filled,
            recorded,
            reached: None,
        };
        for (_, command_buffer, recording) in recordings {
            // A secondary that was recorded again after its primary has not been looked at yet.
            let is_recorded = |secondary| selection.recorded.contains(secondary);
            let is_there = |id: &ObjectId| state.is_usable(*id) || is_outlived(state, *id);
            if recording.secondaries.iter().all(is_recorded) && recording.objects().iter().all(is_there) {
                selection.recorded.insert(command_buffer);
                selection.fill(recording.objects().iter().copied().collect());
                selection.objects.extend(recording.objects());
                selection.objects.insert(command_buffer.into());
            }
        }
        selection
    }

    /// Gives contents to objects, and to all that using them reaches.
    fn fill(&mut self, mut wanted: Vec<ObjectId>) {
        while let Some(id) = wanted.pop() {
            let Some(object) = self.state.object(id).filter(|object| can_be_made(self.state, object)) else {
                continue;
            };
            if !self.filled.insert(id) {
                continue;
            }
            wanted.extend(object.dependencies.iter().chain(&memory_of(object)));
            match &object.details {
                Details::DescriptorSet(set) => {
                    wanted.extend(set.iter().flat_map(|(.., descriptor)| descriptor.objects()))
                }
                Details::ExecutionSet(set) => wanted.extend(set.slots.values()),
                Details::Event(event) => wanted.extend(event.setter.iter().flat_map(|setter| setter.objects())),
                Details::Swapchain(swapchain) => {
                    let image = |index: &u32| swapchain.images.get(*index as usize);
                    wanted.extend(swapchain.acquired.iter().filter_map(image).map(|it| it.untyped()));
                }
                _ => {}
            }
        }
    }

    /// Notes the bytes that are reached: these ranges, and those of the resources that are filled. It also fills the
    /// resources that share them, as a new buffer starts with the bytes of the one that it replaces, and the host's
    /// writes are stored as changes to those.
    fn reach_bytes(&mut self, ranges: impl IntoIterator<Item = (MemoryId, Range<u64>)>) {
        let filled = self.filled.iter().filter_map(|id| self.state.object(*id));
        let reached = self.reached.insert(FxHashMap::default());
        for (memory, range) in filled.flat_map(bound_ranges).chain(ranges) {
            reached.entry(memory).or_default().insert(range);
        }
        let is_reached = |(memory, range)| self.reaches(memory, range);
        let aliases = self
            .state
            .objects()
            .filter(|it| bound_ranges(it).into_iter().any(is_reached));
        self.fill(aliases.map(|object| object.id).collect());
    }

    /// Whether any of these bytes of an allocation may be read.
    pub(super) fn reaches(&self, memory: MemoryId, range: Range<u64>) -> bool {
        self.reached
            .as_ref()
            .is_none_or(|reached| reached.get(&memory).is_some_and(|ranges| ranges.overlaps(range)))
    }

    /// Those of these bytes that may be read.
    pub(super) fn reached_parts(&self, memory: MemoryId, range: Range<u64>) -> Vec<Range<u64>> {
        match self.reached.as_ref().map(|reached| reached.get(&memory)) {
            Some(Some(ranges)) => ranges.within(range).collect(),
            Some(None) => Vec::new(),
            None => vec![range],
        }
    }

    /// Adds these objects, those that are filled, and all that they are made from.
    fn make(&mut self, mentioned: impl IntoIterator<Item = ObjectId>) {
        let state = self.state;
        let is_makeable = |id: &ObjectId| state.object(*id).is_some_and(|object| can_be_made(state, object));
        let mut wanted: Vec<_> = mentioned.into_iter().filter(is_makeable).collect();
        wanted.extend(self.objects.drain().chain(self.filled.iter().copied()));
        while let Some(id) = wanted.pop() {
            let Some(object) = state.object(id).filter(|_| self.objects.insert(id)) else {
                continue;
            };
            wanted.extend(object.dependencies.iter().copied());
            let is_bound = |memory: &ObjectId| object.is_alive && state.is_alive(*memory);
            wanted.extend(memory_of(object).into_iter().filter(is_bound));
            match &object.details {
                Details::Device(device) => wanted.extend(device.queues.iter().map(|queue| queue.untyped())),
                Details::Swapchain(swapchain) => wanted.extend(swapchain.images.iter().map(|image| image.untyped())),
                _ => {}
            }
        }
    }

    pub(super) fn has(&self, id: impl AnyId) -> bool {
        self.objects.contains(&id.into())
    }

    pub(super) fn is_filled(&self, id: impl AnyId) -> bool {
        self.filled.contains(&id.into())
    }

    /// The objects, in the order in which they were made.
    pub(super) fn in_order(&self) -> Vec<&'a Object> {
        let mut objects: Vec<_> = self.objects.iter().filter_map(|id| self.state.object(*id)).collect();
        objects.sort_unstable_by_key(|object| (object.order, object.index));
        objects
    }

    /// With secondaries before their primaries.
    pub(super) fn recordings(&self) -> Vec<&'a Recorded> {
        let mut recordings = Vec::from_iter(
            self.recorded
                .iter()
                .filter_map(|id| Some(&**self.state.recording(*id)?)),
        );
        recordings.sort_unstable_by_key(|recording| recording.order);
        recordings
    }
}

/// A view or a framebuffer cannot be made once what it shows has gone. Nor can it be used.
fn can_be_made(state: &Tracker, object: &Object) -> bool {
    match object.object_type {
        ObjectType::IMAGE_VIEW | ObjectType::BUFFER_VIEW | ObjectType::FRAMEBUFFER => state.is_usable(object.id),
        ObjectType::ACCELERATION_STRUCTURE_KHR => {
            object.is_alive && object.dependencies.iter().all(|it| state.is_usable(*it))
        }
        _ => object.is_alive,
    }
}

/// Whether a recording stays valid after this object is destroyed.
fn is_outlived(state: &Tracker, id: impl AnyId) -> bool {
    use ObjectType as Type;
    let outlived = [
        Type::PIPELINE_LAYOUT,
        Type::DESCRIPTOR_UPDATE_TEMPLATE,
        Type::RENDER_PASS,
    ];
    state.object(id).is_some_and(|it| outlived.contains(&it.object_type))
}

/// Objects that no call needs to name, as they are found through addresses, descriptors in memory or a file.
fn reached_through_memory(state: &Tracker) -> impl Iterator<Item = ObjectId> {
    let traces_rays = |object: &Object| object.creation_call().command() == Command::CreateRayTracingPipelinesKHR;
    let is_reached = move |object: &&Object| match object.object_type {
        ObjectType::BUFFER => state.buffer(object.id).is_some_and(|buffer| buffer.address.is_some()),
        ObjectType::ACCELERATION_STRUCTURE_KHR => true,
        // A binding table may hold the handles that a library gave.
        ObjectType::PIPELINE => traces_rays(object),
        ObjectType::DEVICE_MEMORY => object.notes.iter().any(|it| is_call_of(it, Command::GetMemoryFdKHR)),
        _ => false,
    };
    let given = state.given_descriptors.usable(state).into_iter();
    let reached = state.objects().filter(is_reached).map(|object| object.id);
    reached.chain(given.flat_map(|given| given.objects()))
}

/// The allocations behind a resource, or the swapchain.
fn memory_of(object: &Object) -> Vec<ObjectId> {
    let mut memory = Vec::from_iter(bound_ranges(object).into_iter().map(|(memory, _)| memory.untyped()));
    let sparse = object.sparse_binds().into_iter().flat_map(SparseBinds::in_order);
    memory.extend(sparse.map(|bind| bind.memory().untyped()));
    if let Details::Image(image) = &object.details {
        memory.extend(image.swapchain.map(|(swapchain, _)| swapchain.untyped()));
    }
    memory
}
