//! Which bytes of memory the work of a submit may read.

use std::ops::Range;

use rustc_hash::FxHashSet;
use vkreel_codec::ids::{BufferId, CommandBufferId, MemoryId, ObjectId};
use vkreel_codec::{Arena, CodecError, ListItem, visit_call_handles};
use vkreel_commands::{Access, Class, MemoryBinding, Part, Source, class, describe};
use vkreel_schema::{Command, Member, Scalar, Struct, Type};
use vkreel_state::{Details, SparseBinds, Tracker};
use vulkanalia::vk;

use super::work::Uses;

/// Bytes of an allocation, by its id.
pub(super) type Bytes = (MemoryId, Range<u64>);

/// What some commands name.
#[derive(Clone, Default)]
pub(super) struct Needs {
    /// All of each may be read.
    pub objects: FxHashSet<ObjectId>,
    /// Buffers, with the bytes that are copied from them. The rest of a staging buffer was meant for other resources.
    copied: Vec<(BufferId, Range<u64>)>,
    /// Sets and vertex buffers, which may have been bound for work that has gone.
    bound: FxHashSet<ObjectId>,
    /// What passes name. They stay even if they are left empty.
    attached: FxHashSet<ObjectId>,
    has_shaders: bool,
    /// It binds descriptor buffers or heaps, whose descriptors no command names.
    has_descriptors_in_memory: bool,
    /// It reaches buffers that no command names.
    pub follows_addresses: bool,
}

impl Needs {
    pub fn add_command_buffers(
        &mut self,
        state: &Tracker,
        mut waiting: Vec<CommandBufferId>,
    ) -> Result<(), CodecError> {
        let mut seen = FxHashSet::default();
        while let Some(command_buffer) = waiting.pop() {
            if let Some(recording) = state.recording(command_buffer).filter(|_| seen.insert(command_buffer)) {
                waiting.extend(&recording.secondaries);
                recording
                    .commands()
                    .try_for_each(|item| self.add_command(state, &item?))?;
            }
        }
        Ok(())
    }

    fn add_command(&mut self, state: &Tracker, item: &ListItem) -> Result<(), CodecError> {
        let command = item.entry.command();
        let class = class(command);
        self.has_shaders |= class == Class::BindShaders;
        let takes_address = has_address(command.info().params.members);
        self.has_descriptors_in_memory |= takes_address && class == Class::BindDescriptors;
        self.follows_addresses |= takes_address && class != Class::BindDescriptors;
        let named = match class {
            _ if class.is_synchronization() => return Ok(()),
            _ if class.is_transfer() => {
                let arena = Arena::new();
                let accesses = describe(item.decode(&arena)?, None, &**state, &arena).accesses;
                accesses.iter().for_each(|access| self.add_transferred(access));
                return Ok(());
            }
            // A descriptor buffer is named by no descriptor.
            _ if command == Command::CmdBindDescriptorBuffersEXT => &mut self.objects,
            Class::BindInputs | Class::BindDescriptors | Class::PushDescriptors => &mut self.bound,
            Class::BeginPass => &mut self.attached,
            _ => &mut self.objects,
        };
        visit_call_handles(command, item.args, |_, id| _ = named.insert(id))
    }

    /// What a buffer held before a write is not read, and an image is either uploaded to or used whole.
    fn add_transferred(&mut self, access: &Access) {
        match (&access.part, &access.source) {
            (Part::Bytes(bytes), _) => self
                .copied
                .extend(access.kind.mode().reads().then(|| (bytes.buffer, bytes.span()))),
            (Part::Texels(_), Source::Bytes(_)) => {}
            (part, _) => self.objects.extend(part.resource()),
        }
    }

    /// Adds the resources that the named objects lead to now. `described` are the objects that descriptors in memory
    /// may stand for.
    pub fn complete(&mut self, state: &Tracker, uses: &Uses, described: &FxHashSet<ObjectId>) {
        use vk::ImageUsageFlags as Usage;
        let is_used = |id: &ObjectId| uses.is_incomplete || uses.resources.contains(id);
        let is_structure = |id: &ObjectId| {
            state
                .object(*id)
                .is_some_and(|it| it.object_type == vk::ObjectType::ACCELERATION_STRUCTURE_KHR)
        };
        let is_target = |id: &ObjectId| {
            state.image(*id).is_some_and(|it| {
                it.usage
                    .intersects(Usage::COLOR_ATTACHMENT | Usage::DEPTH_STENCIL_ATTACHMENT)
            })
        };
        self.objects.extend(
            reached_from(state, &self.bound)
                .into_iter()
                .filter(|id| is_used(id) || is_structure(id)),
        );
        if self.has_descriptors_in_memory {
            self.follows_addresses |= uses.is_incomplete;
            self.objects.extend(&uses.resources);
        }
        self.follows_addresses |= (self.has_shaders && uses.follows_addresses) || self.objects.iter().any(is_structure);
        self.objects.extend(uses.addressed.iter().filter(|_| self.has_shaders));
        if self.follows_addresses {
            let has_address =
                |id: &ObjectId| is_structure(id) || state.buffer(*id).is_some_and(|it| it.address.is_some());
            self.objects.extend(
                state
                    .objects()
                    .map(|object| object.id)
                    .filter(has_address)
                    .chain(described.iter().copied()),
            );
        }
        self.objects = reached_from(state, &self.objects);
        let images = reached_from(state, &self.attached)
            .into_iter()
            .filter(|id| state.image(*id).is_some());
        self.objects.extend(images.filter(|id| is_used(id) || !is_target(id)));
    }

    pub fn bytes(&self, state: &Tracker) -> Vec<Bytes> {
        let whole = self.objects.iter().map(|id| (*id, 0..u64::MAX));
        whole
            .chain(
                self.copied
                    .iter()
                    .map(|(buffer, range)| (buffer.untyped(), range.clone())),
            )
            .flat_map(|(id, range)| bytes_of(state, id, range))
            .collect()
    }
}

/// These objects, and those that they lead to, such as a view's image and a set's descriptors.
fn reached_from(state: &Tracker, objects: &FxHashSet<ObjectId>) -> FxHashSet<ObjectId> {
    let mut reached = objects.clone();
    let mut waiting = Vec::from_iter(objects.iter().copied());
    while let Some(id) = waiting.pop() {
        let Some(object) = state.object(id) else { continue };
        let descriptors = state.descriptor_set(id).into_iter().flat_map(|set| set.iter());
        let next = object
            .dependencies
            .iter()
            .copied()
            .chain(descriptors.flat_map(|(.., it)| it.objects()));
        waiting.extend(next.filter(|id| reached.insert(*id)));
    }
    reached
}

/// Where a part of a buffer lies, or the whole of an image. A sparse resource may be anywhere in its allocations.
pub(super) fn bytes_of(state: &Tracker, resource: ObjectId, part: Range<u64>) -> Vec<Bytes> {
    let lay_out = |bindings: &[MemoryBinding], sparse: &SparseBinds, Range { start, end }: Range<u64>| {
        let bound = bindings.iter().map(|it| {
            (
                it.memory,
                it.offset.saturating_add(start)..it.offset.saturating_add(end),
            )
        });
        bound
            .chain(sparse.in_order().iter().map(|bind| (bind.memory(), 0..u64::MAX)))
            .collect()
    };
    match state.object(resource).map(|object| &object.details) {
        Some(Details::Buffer(buffer)) => lay_out(
            buffer.binding.as_slice(),
            &buffer.sparse_binds,
            part.start..part.end.min(buffer.size),
        ),
        Some(Details::Image(image)) => {
            // Without its size, only an image that the host can write needs more than a place.
            let unknown = if image.tiling == vk::ImageTiling::OPTIMAL {
                1
            } else {
                u64::MAX
            };
            lay_out(
                &image.bindings,
                &image.sparse_binds,
                0..image.requirements.map_or(unknown, |needs| needs.size),
            )
        }
        _ => Vec::new(),
    }
}

fn has_address(members: &[Member]) -> bool {
    members.iter().any(|member| match member.ty {
        Type::Nested(index) => has_address(Struct::at(index).members),
        ty => ty == Type::Scalar(Scalar::Address),
    })
}
