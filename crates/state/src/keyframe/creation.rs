//! The calls that make a keyframe's objects, bind them, and destroy those that only others were made from.

use std::collections::BTreeMap;

use vkreel_codec::{Arena, Call, Role, UNKNOWN_ID, chain, encode_args, map_call_handles, target_mut};
use vkreel_format::{ApiCall, Body, Header, MemoryWrite, Record};
use vkreel_schema::{Command, Type, args};
use vulkanalia::vk::{self, ObjectType};

use super::{Keyframe, KeyframeError, handle};
use crate::calls::is_call_of;
use crate::lifetimes::is_only_a_hint;
use crate::{Details, Object};

/// By id: the type of each object that has to go again, and its device or instance.
pub(super) type Dead = BTreeMap<u64, (ObjectType, u64)>;

impl Keyframe<'_> {
    pub(super) fn make_objects(&mut self) -> Result<Dead, KeyframeError> {
        // A resource is bound as soon as it and its memory exist, which is before any view of it is made.
        let mut binds: Vec<_> = self
            .objects
            .iter()
            .filter_map(|object| Some((self.bound_at(object)?, *object)))
            .collect();
        binds.sort_by_key(|(order, _)| *order);
        let mut binds = binds.into_iter().peekable();
        let mut dead = Dead::new();
        let objects = self.objects.clone();
        for siblings in objects.chunk_by(|one, other| one.order == other.order) {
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
        for object in objects {
            let is_bound = object.object_type != ObjectType::BUFFER || self.state.is_usable(object.id);
            self.repeat_notes(object, |note| {
                !is_call_of(note, Command::GetMemoryFdKHR)
                    && (is_bound || !is_call_of(note, Command::GetBufferDeviceAddress))
            })?;
        }
        for given in self.state.given_descriptors.usable(self.state) {
            if given.objects().all(|object| self.selection.has(object)) {
                self.writer.write(&Header::default(), &given.call.body())?;
            }
        }
        Ok(dead)
    }

    fn repeat_notes(&mut self, object: &Object, is_due: impl Fn(&Record) -> bool) -> Result<(), KeyframeError> {
        let mut due = object.notes.iter().filter(|note| is_due(note));
        Ok(due.try_for_each(|note| self.writer.write(&Header::default(), &note.body()))?)
    }

    /// Also makes whatever else that call made.
    fn repeat_creation(&mut self, object: &Object, dead: &mut Dead) -> Result<(), KeyframeError> {
        let call = object.creation_call();
        let is_instance = |id: &&u64| {
            self.state
                .object(**id)
                .is_some_and(|one| one.object_type == ObjectType::INSTANCE)
        };
        let parent = object
            .dependencies
            .iter()
            .find(is_instance)
            .copied()
            .unwrap_or(object.device);
        let mut bytes = call.args.to_vec();
        map_call_handles(call.command(), &mut bytes, |handle, id| {
            if handle.role == Role::Output && id != UNKNOWN_ID && !self.state.is_alive(id) {
                dead.insert(id, (handle.object_type, parent));
            }
            if handle.role == Role::Input && is_only_a_hint(object.object_type, handle.object_type) {
                0
            } else {
                id
            }
        })?;
        if matches!(
            object.details,
            Details::Fence(_) | Details::Semaphore(_) | Details::Event(_)
        ) {
            let arena = Arena::new();
            let decoded = call.decode(&arena)?;
            start_in_state(decoded, &object.details);
            bytes.clear();
            decoded.encode(&mut bytes);
        }
        let header = Header {
            event_id: None,
            ..object.creation.header()
        };
        Ok(self
            .writer
            .write(&header, &Body::ApiCall(ApiCall { args: &bytes, ..call }))?)
    }

    fn allocate_alone(&mut self, object: &Object) -> Result<(), KeyframeError> {
        let device = handle(object.device);
        match &object.details {
            Details::DescriptorSet(set) => {
                let layouts = [handle(set.layout)];
                let counts = set.variable_count.as_slice();
                let variable = vk::DescriptorSetVariableDescriptorCountAllocateInfo {
                    descriptor_set_count: 1,
                    descriptor_counts: counts.as_ptr(),
                    ..Default::default()
                };
                let info = vk::DescriptorSetAllocateInfo {
                    next: if counts.is_empty() {
                        std::ptr::null()
                    } else {
                        (&raw const variable).cast()
                    },
                    descriptor_pool: handle(set.pool),
                    descriptor_set_count: 1,
                    set_layouts: layouts.as_ptr(),
                    ..Default::default()
                };
                let descriptor_sets = &mut handle(object.id);
                // SAFETY: Each pointer is to one local value.
                unsafe {
                    self.call(args::AllocateDescriptorSets {
                        device,
                        allocate_info: &info,
                        descriptor_sets,
                    })
                }
            }
            Details::CommandBuffer(buffer) => {
                let info = vk::CommandBufferAllocateInfo {
                    command_pool: handle(buffer.pool),
                    level: vk::CommandBufferLevel::from_raw(buffer.is_secondary.into()),
                    command_buffer_count: 1,
                    ..Default::default()
                };
                let command_buffers = &mut handle(object.id);
                // SAFETY: Each pointer is to one local value.
                unsafe {
                    self.call(args::AllocateCommandBuffers {
                        device,
                        allocate_info: &info,
                        command_buffers,
                    })
                }
            }
            _ => Ok(()),
        }
    }

    /// The record after which a resource can be bound, if it is.
    fn bound_at(&self, object: &Object) -> Option<u64> {
        let needs: Vec<_> = match &object.details {
            Details::Buffer(buffer) => vec![buffer.binding?.memory],
            Details::Image(image) if object.creation_call().command() == Command::CreateImage => {
                let swapchain = image.swapchain.map(|(swapchain, _)| swapchain);
                image
                    .bindings
                    .iter()
                    .map(|binding| binding.memory)
                    .chain(swapchain)
                    .collect()
            }
            _ => return None,
        };
        let last = needs
            .iter()
            .filter_map(|id| self.state.object(*id))
            .map(|needed| needed.order)
            .max()?;
        self.state.is_usable(object.id).then_some(last.max(object.order))
    }

    fn bind(&mut self, object: &Object) -> Result<(), KeyframeError> {
        let device = handle(object.device);
        let image = handle(object.id);
        let arena = Arena::new();
        let mut infos = Vec::new();
        match &object.details {
            Details::Buffer(described) => {
                let Some(binding) = described.binding else {
                    return Ok(());
                };
                let buffer = handle(object.id);
                let memory = handle(binding.memory);
                let memory_offset = binding.offset;
                // SAFETY: There is no pointer.
                return unsafe {
                    self.call(args::BindBufferMemory {
                        device,
                        buffer,
                        memory,
                        memory_offset,
                    })
                };
            }
            Details::Image(described) => {
                for binding in &described.bindings {
                    let memory = handle(binding.memory);
                    let memory_offset = binding.offset;
                    if binding.plane.is_empty() {
                        // SAFETY: There is no pointer.
                        return unsafe {
                            self.call(args::BindImageMemory {
                                device,
                                image,
                                memory,
                                memory_offset,
                            })
                        };
                    }
                    let mut info = vk::BindImageMemoryInfo {
                        image,
                        memory,
                        memory_offset,
                        ..Default::default()
                    };
                    let plane = vk::BindImagePlaneMemoryInfo {
                        plane_aspect: binding.plane,
                        ..Default::default()
                    };
                    chain::push(&mut info.next, plane, &arena);
                    infos.push(info);
                }
                if let Some((swapchain, image_index)) = described.swapchain {
                    let mut info = vk::BindImageMemoryInfo {
                        image,
                        ..Default::default()
                    };
                    let swapchain = handle(swapchain);
                    chain::push(
                        &mut info.next,
                        vk::BindImageMemorySwapchainInfoKHR {
                            swapchain,
                            image_index,
                            ..Default::default()
                        },
                        &arena,
                    );
                    infos.push(info);
                }
            }
            _ => return Ok(()),
        }
        // SAFETY: The infos and their chains outlive the call.
        unsafe {
            self.call(args::BindImageMemory2 {
                device,
                bind_info_count: infos.len() as u32,
                bind_infos: infos.as_ptr(),
            })
        }
    }

    pub(super) fn map_memory(&mut self) -> Result<(), KeyframeError> {
        for object in self.objects.clone() {
            let Some(memory) = self.state.memory(object.id).filter(|_| object.is_alive) else {
                continue;
            };
            match &memory.mapping {
                // SAFETY: The one pointer is null.
                Some(range) => unsafe {
                    self.call(args::MapMemory {
                        device: handle(object.device),
                        memory: handle(object.id),
                        offset: range.start,
                        size: range.end - range.start,
                        flags: vk::MemoryMapFlags::empty(),
                        data: std::ptr::null_mut(),
                    })?;
                },
                // A keyframe that is cut from this one must know that the host has used it.
                None if memory.is_used_by_host => {
                    self.write(Body::MemoryWrite(MemoryWrite {
                        memory: object.id,
                        runs: &[],
                        data: &[],
                    }))?;
                }
                None => {}
            }
        }
        Ok(())
    }

    pub(super) fn destroy(&mut self, dead: Dead) -> Result<(), KeyframeError> {
        for (id, (object_type, parent)) in dead.into_iter().rev() {
            let destroys_it = |command: &&Command| match command.info().params.members {
                [_, member, _] => {
                    member.is_destroyed && matches!(member.ty, Type::Handle(raw) if raw == object_type.as_raw())
                }
                _ => false,
            };
            if let Some(command) = Command::all().iter().find(destroys_it) {
                // Every such command takes a parent, the object and an allocator.
                let like = args::DestroyFence {
                    device: handle(parent),
                    fence: handle(id),
                    allocator: std::ptr::null(),
                };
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
