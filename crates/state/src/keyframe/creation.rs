//! The calls that make a keyframe's objects, bind them, and destroy those that only others were made from.

use std::collections::BTreeMap;
use std::ops::Range;
use std::ptr::{null, null_mut};

use vkreel_codec::ids::{Id, ObjectId};
use vkreel_codec::{Arena, Call, Role, chain, encode_args, map_call_handles, target_mut};
use vkreel_format::{ApiCall, Body, MemoryWrite, Record};
use vkreel_schema::{Command, Type, args};
use vulkanalia::vk::{self, HasBuilder, ObjectType};

use super::{Keyframe, KeyframeError};
use crate::calls::is_call_of;
use crate::lifetimes::is_only_a_hint;
use crate::{Details, Object};

/// By id: the type of each object that has to go again, and its device or instance.
pub(super) type DestroyedObjects = BTreeMap<ObjectId, (ObjectType, ObjectId)>;

impl Keyframe<'_> {
    pub(super) fn make_objects(&mut self) -> Result<DestroyedObjects, KeyframeError> {
        // A resource is bound as soon as it and its memory exist, which is before any view of it is made.
        let mut binds = Vec::from_iter(self.objects.iter().filter_map(|it| Some((self.bound_at(it)?, *it))));
        binds.sort_by_key(|(order, _)| *order);
        let mut binds = binds.into_iter().peekable();
        let mut dead = DestroyedObjects::new();
        for siblings in self.objects.chunk_by(|one, other| one.order == other.order) {
            match siblings[0].object_type {
                ObjectType::DESCRIPTOR_SET | ObjectType::COMMAND_BUFFER => {
                    siblings.iter().try_for_each(|object| self.allocate_alone(object))?;
                }
                _ => self.repeat_creation(siblings[0], &mut dead)?,
            }
            // An import needs the export before it.
            self.repeat_notes(siblings[0], |note| is_call_of(note, Command::GetMemoryFdKHR))?;
            while let Some((_, resource)) = binds.next_if(|(order, _)| *order <= siblings[0].order) {
                self.bind(resource)?;
            }
        }
        for object in self.objects {
            let is_bound = object.object_type != ObjectType::BUFFER || self.state.is_usable(object.id);
            self.repeat_notes(object, |note| {
                !is_call_of(note, Command::GetMemoryFdKHR)
                    && (is_bound || !is_call_of(note, Command::GetBufferDeviceAddress))
            })?;
        }
        for given in self.state.given_descriptors.usable(self.state) {
            if given.objects().all(|object| self.selection.has(object)) {
                self.write(given.call.body())?;
            }
        }
        Ok(dead)
    }

    fn repeat_notes(&mut self, object: &Object, is_due: impl Fn(&Record) -> bool) -> Result<(), KeyframeError> {
        let mut due = object.notes.iter().filter(|note| is_due(note));
        due.try_for_each(|note| self.write(note.body()))
    }

    /// Also makes whatever else that call made.
    fn repeat_creation(&mut self, object: &Object, dead: &mut DestroyedObjects) -> Result<(), KeyframeError> {
        let call = object.creation_call();
        let mut named = object.dependencies.iter().filter_map(|id| self.state.object(*id));
        let instance = named.find(|it| it.object_type == ObjectType::INSTANCE);
        let parent = instance.map_or(object.device.into(), |instance| instance.id);
        let mut bytes = call.args.to_vec();
        map_call_handles(call.command(), &mut bytes, |handle, id| {
            let object_id = ObjectId::new(id);
            if handle.role == Role::Output && object_id != ObjectId::UNKNOWN && !self.state.is_alive(object_id) {
                dead.insert(object_id, (handle.object_type, parent));
            }
            let is_hint = handle.role == Role::Input && is_only_a_hint(object.object_type, handle.object_type);
            if is_hint { 0 } else { id }
        })?;
        if let Details::Fence(_) | Details::Semaphore(_) | Details::Event(_) = object.details {
            let arena = Arena::new();
            let decoded = call.decode(&arena)?;
            start_in_state(decoded, &object.details);
            bytes.clear();
            decoded.encode(&mut bytes);
        }
        let mut header = object.creation.header();
        header.event_id = None;
        let body = Body::ApiCall(ApiCall { args: &bytes, ..call });
        Ok(self.writer.write(&header, &body)?)
    }

    fn allocate_alone(&mut self, object: &Object) -> Result<(), KeyframeError> {
        let device = object.device.handle();
        match &object.details {
            Details::DescriptorSet(set) => {
                let layouts = [set.layout.handle()];
                let mut variable = vk::DescriptorSetVariableDescriptorCountAllocateInfo::builder()
                    .descriptor_counts(set.variable_count.as_slice());
                let mut info = vk::DescriptorSetAllocateInfo::builder()
                    .descriptor_pool(set.pool.handle())
                    .set_layouts(&layouts);
                if set.variable_count.is_some() {
                    info = info.push_next(&mut variable);
                }
                let made = &mut object.id.cast().handle();
                // SAFETY: The builders borrow what they point to.
                unsafe { self.call(args::AllocateDescriptorSets::new(device, &*info, made)) }
            }
            Details::CommandBuffer(buffer) => {
                let info = vk::CommandBufferAllocateInfo::builder()
                    .command_pool(buffer.pool.handle())
                    .level(vk::CommandBufferLevel::from_raw(buffer.is_secondary.into()))
                    .command_buffer_count(1);
                let made = &mut object.id.cast().handle();
                // SAFETY: Each pointer is to one local value.
                unsafe { self.call(args::AllocateCommandBuffers::new(device, &*info, made)) }
            }
            _ => Ok(()),
        }
    }

    /// The record after which a resource can be bound, if it is.
    fn bound_at(&self, object: &Object) -> Option<u64> {
        let needs: Vec<_> = match &object.details {
            Details::Buffer(buffer) => vec![buffer.binding?.memory.untyped()],
            Details::Image(image) if object.creation_call().command() == Command::CreateImage => {
                let swapchain = image.swapchain.map(|(swapchain, _)| swapchain);
                image
                    .bindings
                    .iter()
                    .map(|it| it.memory.untyped())
                    .chain(swapchain.map(Id::untyped))
                    .collect()
            }
            _ => return None,
        };
        let last = needs
            .iter()
            .filter_map(|id| Some(self.state.object(*id)?.order))
            .max()?;
        self.state.is_usable(object.id).then_some(last.max(object.order))
    }

    fn bind(&mut self, object: &Object) -> Result<(), KeyframeError> {
        let device = object.device.handle();
        if let Some(binding) = self.state.buffer(object.id).and_then(|buffer| buffer.binding) {
            let bind = args::BindBufferMemory::new(
                device,
                object.id.cast().handle(),
                binding.memory.handle(),
                binding.offset,
            );
            // SAFETY: There is no pointer.
            return unsafe { self.call(bind) };
        }
        let Some(described) = self.state.image(object.id) else {
            return Ok(());
        };
        let image = object.id.cast().handle();
        let arena = Arena::new();
        let mut infos = Vec::new();
        for binding in &described.bindings {
            let memory = binding.memory.handle();
            if binding.plane.is_empty() {
                // SAFETY: There is no pointer.
                return unsafe { self.call(args::BindImageMemory::new(device, image, memory, binding.offset)) };
            }
            let info = vk::BindImageMemoryInfo::builder().image(image).memory(memory);
            let info = infos.push_mut(*info.memory_offset(binding.offset));
            let plane = vk::BindImagePlaneMemoryInfo::builder().plane_aspect(binding.plane);
            chain::push(&mut info.next, *plane, &arena);
        }
        if let Some((swapchain, index)) = described.swapchain {
            let info = infos.push_mut(*vk::BindImageMemoryInfo::builder().image(image));
            let shared = vk::BindImageMemorySwapchainInfoKHR::builder().swapchain(swapchain.handle());
            chain::push(&mut info.next, *shared.image_index(index), &arena);
        }
        // SAFETY: The infos and their chains outlive the call.
        unsafe { self.call(args::BindImageMemory2::new(device, infos.len() as u32, infos.as_ptr())) }
    }

    pub(super) fn map_memory(&mut self) -> Result<(), KeyframeError> {
        for object in self.objects {
            let Some(memory) = self.state.memory(object.id).filter(|_| object.is_alive) else {
                continue;
            };
            if let Some(Range { start, end }) = memory.mapping {
                let (device, memory, flags) = (
                    object.device.handle(),
                    object.id.cast().handle(),
                    vk::MemoryMapFlags::empty(),
                );
                let map = args::MapMemory::new(device, memory, start, end - start, flags, null_mut());
                // SAFETY: The one pointer is null.
                unsafe { self.call(map)? };
            } else if memory.is_used_by_host {
                // A keyframe that is cut from this one must know that the host has used it.
                self.write(Body::MemoryWrite(MemoryWrite {
                    memory: object.id.cast(),
                    runs: &[],
                    data: &[],
                }))?;
            }
        }
        Ok(())
    }

    pub(super) fn destroy(&mut self, dead: DestroyedObjects) -> Result<(), KeyframeError> {
        for (id, (object_type, parent)) in dead.into_iter().rev() {
            let destroys_it = |command: &&Command| match command.info().params.members {
                [_, member, _] => member.is_destroyed && member.ty == Type::Handle(object_type.as_raw()),
                _ => false,
            };
            if let Some(command) = Command::all().iter().find(destroys_it) {
                // Every such command takes a parent, the object and an allocator.
                let like = args::DestroyFence::new(parent.cast().handle(), id.cast().handle(), null());
                // SAFETY: The one pointer is null.
                self.write(Body::ApiCall(ApiCall::new(*command, &unsafe { encode_args(&like) })))?;
            }
        }
        Ok(())
    }
}

/// Changes the call that made a fence, a semaphore or an event so that it gives, or allows, the present state.
fn start_in_state(call: Call, details: &Details) -> Option<()> {
    // SAFETY: The infos lie in the call's arena, and nothing else refers to them.
    unsafe {
        match details {
            Details::Fence(fence) => {
                let info = target_mut(&mut call.args_mut::<args::CreateFence>().create_info)?;
                info.flags.set(vk::FenceCreateFlags::SIGNALED, fence.is_signalled);
            }
            Details::Semaphore(semaphore) if semaphore.is_timeline => {
                let info = target_mut(&mut call.args_mut::<args::CreateSemaphore>().create_info)?;
                chain::find_mut::<vk::SemaphoreTypeCreateInfo>(info.next)?.initial_value = semaphore.value;
            }
            Details::Event(event) if event.is_set => {
                let info = target_mut(&mut call.args_mut::<args::CreateEvent>().create_info)?;
                info.flags.remove(vk::EventCreateFlags::DEVICE_ONLY);
            }
            _ => {}
        }
    }
    Some(())
}
