//! Making and destroying objects, of any type, by what the tables say of a call's handles.

use std::sync::Arc;

use vkreel_codec::ids::{CommandBufferId, DeviceId, Id, ObjectId, QueueId};
use vkreel_codec::{Arena, Call, CodecError, Facts, Role, decode_call_with, id, match_call, visit_call_handles};
use vkreel_commands::{
    BufferView, CommandsLayout, Framebuffer, ImageView, PipelineLayout, RenderPass, SetLayout, newest_form,
};
use vkreel_format::ApiCall;
use vkreel_schema::{Command, args};
use vulkanalia::vk::{self, ObjectType};

use crate::calls::Keep;
use crate::descriptors::DescriptorSet;
use crate::execution_sets::ExecutionSet;
use crate::objects::{Details, Object};
use crate::queries::QueryPool;
use crate::recording::CommandBuffer;
use crate::resources::{Buffer, Device, Image, Memory, Pool, Queue, Swapchain};
use crate::structures::Structure;
use crate::synchronization::{Event, Fence, Semaphore};
use crate::tracker::Tracker;

/// Whether a new object can be made again without this one, so that it need not be kept.
pub(crate) fn is_only_a_hint(made: ObjectType, named: ObjectType) -> bool {
    matches!(
        named,
        ObjectType::PIPELINE_CACHE | ObjectType::DEFERRED_OPERATION_KHR | ObjectType::VALIDATION_CACHE_EXT
    ) || (made, named) == (ObjectType::SWAPCHAIN_KHR, ObjectType::SWAPCHAIN_KHR)
}

impl Tracker {
    pub(crate) fn create(&mut self, call: &ApiCall, keep: Keep, arena: &Arena) -> Result<(), CodecError> {
        let mut named = Vec::new();
        let mut made = Vec::new();
        let decoded = decode_call_with(call.entry, call.args, arena, |handle, id| match handle.role {
            Role::Output => made.push((handle.object_type, ObjectId::new(*id), std::ptr::from_mut(id).addr())),
            _ => named.push((handle.object_type, ObjectId::new(*id))),
        })?;
        let is_new = |tracker: &Self, id: ObjectId| id != ObjectId::UNKNOWN && tracker.object(id).is_none();
        let Some(&(made_type, ..)) = made.iter().find(|(_, id, _)| is_new(self, *id)) else {
            return Ok(());
        };
        let parent = named.first().and_then(|(_, parent)| self.object(*parent));
        let device = parent.map_or(Id::NULL, |parent| parent.device);
        named.retain(|(object_type, id)| !is_only_a_hint(made_type, *object_type) && self.object(*id).is_some());
        let mut dependencies: Vec<_> = named.into_iter().map(|(_, id)| id).collect();
        dependencies.sort_unstable();
        dependencies.dedup();

        let dependencies = Arc::<[ObjectId]>::from(dependencies);
        let creation = keep();
        let facts = call.decode_facts()?;
        let first_place = returned_array(decoded);
        let decoded = newest_form(decoded, arena);
        for (position, (object_type, id, place)) in made.into_iter().enumerate() {
            if !is_new(self, id) {
                continue;
            }
            let index = first_place.map_or(position, |first| place.saturating_sub(first) / size_of::<u64>());
            let details = self.describe(decoded, &facts, device, id, index).unwrap_or_default();
            // Each of these is made again by itself, so it needs nothing that only its siblings name.
            let dependencies = match &details {
                Details::DescriptorSet(set) if dependencies.len() > 3 => {
                    Arc::from([device.untyped(), set.pool.into(), set.layout.into()])
                }
                _ => dependencies.clone(),
            };
            self.objects.insert(Object {
                id,
                object_type,
                device: if object_type == ObjectType::DEVICE {
                    id.cast()
                } else {
                    device
                },
                name: None,
                creation: creation.clone(),
                index,
                dependencies,
                is_alive: true,
                details,
                order: self.record_count,
                notes: Vec::new(),
                dependants: 0,
            });
        }
        Ok(())
    }

    /// The details of the object `made`, which it also lists with its owner.
    fn describe(
        &mut self,
        call: Call,
        facts: &Facts,
        device: DeviceId,
        made: ObjectId,
        index: usize,
    ) -> Option<Details> {
        macro_rules! info {
            ($command:ident) => {
                info!($command.create_info)
            };
            ($command:ident . $member:ident) => {
                call.args::<args::$command>().get(|args| &args.$member)?
            };
        }
        Some(match call.command() {
            Command::CreateDevice => Device {
                facts: facts.device.as_deref().cloned().unwrap_or_default(),
                ..Device::default()
            }
            .into(),
            Command::GetDeviceQueue2 => {
                let info = info!(GetDeviceQueue2.queue_info);
                self.add_queue(device, made.cast(), info.queue_family_index, info.queue_index)?
                    .into()
            }
            Command::AllocateMemory => {
                Memory::new(info!(AllocateMemory.allocate_info).into(), &self.device(device)?.facts).into()
            }
            Command::CreateBuffer => Buffer::new(info!(CreateBuffer).into(), facts.requirements).into(),
            Command::CreateBufferView => {
                let info = info!(CreateBufferView);
                BufferView::new(&info, self.buffer(id(info.buffer))?).into()
            }
            Command::CreateImage => Image::new(info!(CreateImage).value().into(), facts.requirements).into(),
            Command::CreateImageView => {
                let info = info!(CreateImageView);
                ImageView::new(&info, self.image(id(info.image))?).into()
            }
            Command::CreateSwapchainKHR => Swapchain::new(&*info!(CreateSwapchainKHR)).into(),
            Command::CreateSharedSwapchainsKHR => {
                let args = call.args::<args::CreateSharedSwapchainsKHR>();
                Swapchain::new(args.list(|args| &args.create_infos).get(index)?).into()
            }
            Command::GetSwapchainImagesKHR => {
                let owner = id(call.args::<args::GetSwapchainImagesKHR>().swapchain);
                let swapchain = self.swapchain_mut(owner)?;
                swapchain.images.push(made.cast());
                let mut image = Image::new(swapchain.image_info, None);
                image.swapchain = Some((owner, index as u32));
                image.into()
            }
            Command::CreateRenderPass2 => RenderPass::from(info!(CreateRenderPass2)).into(),
            Command::CreateFramebuffer => Framebuffer::from(info!(CreateFramebuffer)).into(),
            Command::CreateDescriptorSetLayout => SetLayout::from(info!(CreateDescriptorSetLayout)).into(),
            Command::CreatePipelineLayout => {
                PipelineLayout::new(info!(CreatePipelineLayout), |it| self.set_layout(it)).into()
            }
            Command::CreateDescriptorPool | Command::CreateCommandPool => Pool::default().into(),
            Command::AllocateDescriptorSets => {
                let info = info!(AllocateDescriptorSets.allocate_info);
                let pool = id(info.descriptor_pool);
                let layout = id(*info.list(|info| &info.set_layouts).get(index)?);
                let counts = info.find::<vk::DescriptorSetVariableDescriptorCountAllocateInfo>();
                let count = counts.and_then(|counts| counts.list(|all| &all.descriptor_counts).get(index).copied());
                self.pool_mut(pool)?.members.insert(made);
                DescriptorSet::new(pool, layout, self.set_layout(layout)?, count).into()
            }
            Command::AllocateCommandBuffers => {
                let info = info!(AllocateCommandBuffers.allocate_info);
                let pool = id(info.command_pool);
                let is_secondary = info.level == vk::CommandBufferLevel::SECONDARY;
                self.pool_mut(pool)?.members.insert(made);
                Details::from(CommandBuffer {
                    pool,
                    is_secondary,
                    ..Default::default()
                })
            }
            Command::CreateFence => {
                let is_signalled = info!(CreateFence).flags.contains(vk::FenceCreateFlags::SIGNALED);
                Fence { is_signalled }.into()
            }
            Command::CreateSemaphore => Semaphore::new(info!(CreateSemaphore)).into(),
            Command::CreateEvent => Event::default().into(),
            Command::CreateAccelerationStructureKHR => Details::from(Structure {
                info: info!(CreateAccelerationStructureKHR).value().into(),
                address: None,
                build: None,
            }),
            Command::CreateIndirectCommandsLayoutEXT => {
                CommandsLayout::from(info!(CreateIndirectCommandsLayoutEXT)).into()
            }
            Command::CreateIndirectExecutionSetEXT => {
                ExecutionSet::from(info!(CreateIndirectExecutionSetEXT).data()?).into()
            }
            Command::CreateQueryPool => QueryPool::new(info!(CreateQueryPool).value().into()).into(),
            _ => return None,
        })
    }

    fn add_queue(&mut self, device: DeviceId, queue: QueueId, family: u32, index: u32) -> Option<Queue> {
        let device = self.device_mut(device)?;
        device.queues.push(queue);
        let described = device.facts.queue_families.get(family as usize);
        let flags = described.map(|it| it.queue_flags).unwrap_or_default();
        Some(Queue { family, index, flags })
    }

    pub(crate) fn destroy_named(&mut self, call: &ApiCall) -> Result<(), CodecError> {
        visit_call_handles(call.command(), call.args, |handle, id| {
            if handle.role == Role::Destroyed {
                self.destroy(id);
            }
        })
    }

    pub(crate) fn destroy(&mut self, id: ObjectId) {
        let Some(object) = self.object(id).filter(|object| object.is_alive) else {
            return;
        };
        let living = |belongs: &dyn Fn(&Object) -> bool| -> Vec<ObjectId> {
            let others = self.objects().filter(|other| other.is_alive && other.id != id);
            others.filter(|other| belongs(other)).map(|other| other.id).collect()
        };
        let members = match (&object.details, object.object_type) {
            (Details::Pool(pool), _) => pool.members.iter().copied().collect(),
            (Details::Swapchain(swapchain), _) => swapchain.images.iter().map(|image| image.untyped()).collect(),
            (_, ObjectType::DEVICE) => living(&|other| other.device == id),
            (_, ObjectType::INSTANCE) => living(&|other| other.device.is_null() && other.dependencies.contains(&id)),
            _ => Vec::new(),
        };
        members.into_iter().for_each(|member| self.retire(member));
        self.hold_for_recordings(id);
        self.vacate(id);
        self.retire(id);
    }

    fn retire(&mut self, id: ObjectId) {
        let pool = match self.object(id).map(|object| &object.details) {
            Some(Details::DescriptorSet(set)) => set.pool.untyped(),
            Some(Details::CommandBuffer(command_buffer)) => command_buffer.pool.untyped(),
            _ => Id::NULL,
        };
        if let Some(pool) = self.pool_mut(pool) {
            pool.members.remove(&id);
        }
        self.reset_command_buffer(id.cast());
        self.blocked.remove(&id);
        self.awaited_events.remove(&id);
        self.handovers.forget(id);
        let owner = self.object(id).map_or(Id::NULL, |object| object.device);
        if let Some(device) = self.device_mut(owner) {
            device.buffer_addresses.remove(id.cast());
            device.structure_addresses.remove(id.cast());
        }
        self.objects.kill(id);
    }

    /// A recording outlives the layouts and templates that it names, and a keyframe needs them to record it again.
    fn hold_for_recordings(&mut self, id: ObjectId) {
        use ObjectType as Type;
        let is_outlived =
            |it: &&Object| matches!(it.object_type, Type::PIPELINE_LAYOUT | Type::DESCRIPTOR_UPDATE_TEMPLATE);
        let Some(made_at) = self.object(id).filter(is_outlived).map(|object| object.order) else {
            return;
        };
        let names_it = |user: &CommandBufferId| {
            let unspent = self.command_buffer(*user).filter(|user| !user.is_spent);
            let recording = unspent.and_then(|user| user.recording.as_ref());
            recording.is_some_and(|recording| recording.order > made_at && recording.objects().contains(&id))
        };
        for user in self.recorded.iter().copied().filter(names_it).collect::<Vec<_>>() {
            self.objects.hold(id);
            if let Some(user) = self.command_buffer_mut(user) {
                user.held.push(id);
            }
        }
    }

    pub(crate) fn reset_command_buffer(&mut self, id: CommandBufferId) {
        let Some(command_buffer) = self.command_buffer_mut(id) else {
            return;
        };
        (command_buffer.recording, command_buffer.is_spent) = (None, false);
        for held in std::mem::take(&mut command_buffer.held) {
            self.objects.release(held);
        }
        self.recorded.remove(&id);
    }
}

/// The address of the array of handles that a call returns, where some of them may be null.
fn returned_array(call: Call) -> Option<usize> {
    match_call! { call;
        CreateGraphicsPipelines | CreateComputePipelines | CreateRayTracingPipelinesKHR (it) => Some(it.pipelines.addr()),
        CreateShadersEXT(it) => Some(it.shaders.addr()),
        _ => None,
    }
}
