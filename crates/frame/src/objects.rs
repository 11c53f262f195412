//! Every object that lived at some time in the frame. A time is the number of the frame's events before it.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{
    AnyId, BufferId, CommandsLayoutId, DescriptorSetId, DeviceId, ExecutionSetId, FramebufferId, IdOf, ImageId,
    ImageViewId, ObjectId, PipelineId, QueryPoolId, RenderPassId, StructureId, SwapchainId,
};
use vkreel_codec::{Arena, Role, id, match_call, visit_call_handles};
use vkreel_commands::{AddressMap, BufferInfo, BufferView, Class, Framebuffer, ImageInfo, ImageView, PipelineLayout};
use vkreel_commands::{CommandsLayout, QueryPoolInfo, RenderPass, SetLayout, Texels, class};
use vkreel_format::{ApiCall, Body, Record};
use vkreel_schema::{Command, args};
use vkreel_state::{
    Buffer, DescriptorSet, Details, ExecutionSet, Image, Layouts, Object, QueryPool, Swapchain, Tracker,
};
use vulkanalia::vk;

use crate::descriptor_memory::DescriptorMemory;
use crate::error::Result;

/// The handle of a shader group, in every driver's size.
pub type GroupHandle = [u8; 32];

/// A place that a command gives by its device address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct BufferPlace {
    pub resource_id: BufferId,
    pub byte_offset: u64,
}

/// Every object that lived at some time in the frame.
#[derive(Default)]
pub struct Objects {
    /// At the frame's end, once the model is built.
    pub(crate) tracker: Tracker,
    /// What the frame destroyed, as it was just before, and what that was made from; each with the time.
    destroyed: FxHashMap<ObjectId, (Object, u32)>,
    /// The time of each buffer and acceleration structure that is made after the frame's first event.
    made_at: FxHashMap<ObjectId, u32>,
    /// Of the images that there are when the frame begins.
    layouts_at_start: Option<FxHashMap<ImageId, Layouts>>,
    /// By set: its earlier contents, each with the time of the change.
    earlier_sets: FxHashMap<DescriptorSetId, Vec<(u32, DescriptorSet)>>,
    earlier_execution_sets: FxHashMap<ExecutionSetId, Vec<(u32, ExecutionSet)>>,
    /// The views and samplers that descriptors in heaps stand for.
    implied: FxHashMap<ObjectId, Object>,
    /// By device: of buffers, and of acceleration structures.
    addresses: OnceLock<FxHashMap<DeviceId, [AddressMap<ObjectId>; 2]>>,
    pub(crate) descriptor_memory: DescriptorMemory,
    /// By ray tracing pipeline and handle.
    group_handles: FxHashMap<(PipelineId, GroupHandle), u32>,
}

macro_rules! typed_look_ups {
    ($($name:ident: $type:ident of $handle:ident,)*) => {$(
        /// `None` also for an object of another type.
        pub fn $name(&self, id: impl IdOf<vk::$handle>) -> Option<&$type> {
            match &self.get(id)?.details {
                Details::$type(details) => Some(details),
                _ => None,
            }
        }
    )*};
}

impl vkreel_commands::Objects for Objects {
    fn buffer_info(&self, buffer: BufferId) -> Option<&BufferInfo> {
        Some(self.buffer(buffer)?)
    }

    fn image_info(&self, image: ImageId) -> Option<&ImageInfo> {
        Some(self.image(image)?)
    }

    fn image_view_info(&self, view: ImageViewId) -> Option<&ImageView> {
        self.image_view(view)
    }

    fn query_pool_info(&self, pool: QueryPoolId) -> Option<&QueryPoolInfo> {
        Some(self.query_pool(pool)?)
    }

    fn render_pass_info(&self, pass: RenderPassId) -> Option<&RenderPass> {
        self.render_pass(pass)
    }

    fn framebuffer_info(&self, framebuffer: FramebufferId) -> Option<&Framebuffer> {
        self.framebuffer(framebuffer)
    }

    fn commands_layout_info(&self, layout: CommandsLayoutId) -> Option<&CommandsLayout> {
        self.commands_layout(layout)
    }

    fn swapchain_image(&self, swapchain: SwapchainId, index: u32) -> Option<ImageId> {
        self.swapchain(swapchain)?.images.get(index as usize).copied()
    }
}

impl Objects {
    typed_look_ups! {
        buffer: Buffer of Buffer,
        buffer_view: BufferView of BufferView,
        commands_layout: CommandsLayout of IndirectCommandsLayoutEXT,
        framebuffer: Framebuffer of Framebuffer,
        image: Image of Image,
        image_view: ImageView of ImageView,
        pipeline_layout: PipelineLayout of PipelineLayout,
        query_pool: QueryPool of QueryPool,
        render_pass: RenderPass of RenderPass,
        set_layout: SetLayout of DescriptorSetLayout,
        swapchain: Swapchain of SwapchainKHR,
    }

    /// An object of any type.
    pub fn get(&self, id: impl AnyId) -> Option<&Object> {
        self.destroyed
            .get(&id.into())
            .map(|(object, _)| object)
            .or_else(|| self.tracker.object(id))
            .or_else(|| self.implied.get(&id.into()))
    }

    /// The state at the frame's end.
    pub fn tracker(&self) -> &Tracker {
        &self.tracker
    }

    /// The objects that were alive at some time in the frame, by id.
    pub fn living(&self) -> Vec<&Object> {
        let survivors = self
            .tracker
            .objects()
            .filter(|object| !self.destroyed.contains_key(&object.id));
        let mut objects: Vec<_> = survivors
            .chain(self.destroyed.values().map(|(object, _)| object))
            .filter(|object| object.is_alive)
            .collect();
        objects.sort_unstable_by_key(|object| object.id);
        objects
    }

    /// What a set held when the event at this position was submitted.
    pub fn descriptor_set(&self, id: impl IdOf<vk::DescriptorSet>, position: u32) -> Option<&DescriptorSet> {
        let earlier = self.earlier_sets.get(&id.into()).map_or(&[][..], Vec::as_slice);
        let version = earlier.get(earlier.partition_point(|(events_before, _)| *events_before <= position));
        version.map(|(_, set)| set).or_else(|| match &self.get(id)?.details {
            Details::DescriptorSet(set) => Some(&**set),
            _ => None,
        })
    }

    /// What an execution set held when the event at this position was submitted.
    pub fn execution_set(&self, id: ExecutionSetId, position: u32) -> Option<&ExecutionSet> {
        let mut earlier = self.earlier_execution_sets.get(&id).into_iter().flatten();
        let version = earlier.find(|(events_before, _)| *events_before > position);
        version.map(|(_, set)| set).or_else(|| match &self.get(id)?.details {
            Details::ExecutionSet(set) => Some(&**set),
            _ => None,
        })
    }

    /// The image or buffer behind a view; any other id is itself.
    pub fn viewed(&self, id: impl AnyId) -> ObjectId {
        match self.get(id).map(|object| &object.details) {
            Some(Details::ImageView(view)) => view.image.into(),
            Some(Details::BufferView(view)) => view.buffer.into(),
            _ => id.into(),
        }
    }

    /// The group for which the driver gave the program this handle.
    pub fn shader_group(&self, pipeline: PipelineId, handle: &GroupHandle) -> Option<u32> {
        self.group_handles.get(&(pipeline, *handle)).copied()
    }

    pub(crate) fn buffer_at(&self, device: DeviceId, position: u32, address: u64) -> Option<BufferPlace> {
        let (resource_id, byte_offset) = self.addresses().get(&device)?[0].find_at(position, address)?;
        Some(BufferPlace {
            resource_id: resource_id.cast(),
            byte_offset,
        })
    }

    pub(crate) fn buffers_at(&self, device: DeviceId, position: u32, address: u64) -> Vec<BufferPlace> {
        let maps = self.addresses().get(&device).into_iter();
        let place = |(id, byte_offset): (ObjectId, u64)| BufferPlace {
            resource_id: id.cast(),
            byte_offset,
        };
        maps.flat_map(|it| it[0].all_at(position, address)).map(place).collect()
    }

    pub(crate) fn structure_at(&self, device: DeviceId, position: u32, address: u64) -> Option<StructureId> {
        Some(self.addresses().get(&device)?[1].find_at(position, address)?.0.cast())
    }

    /// It must not be asked for before the model is built.
    fn addresses(&self) -> &FxHashMap<DeviceId, [AddressMap<ObjectId>; 2]> {
        self.addresses.get_or_init(|| {
            let mut maps = FxHashMap::<DeviceId, [AddressMap<ObjectId>; 2]>::default();
            for object in self.living() {
                let (kind, address, size) = match &object.details {
                    Details::Buffer(buffer) => (0, buffer.address, buffer.size),
                    Details::Structure(structure) => (1, structure.address_in(self.buffer(structure.info.buffer)), 1),
                    _ => continue,
                };
                let start = self.made_at.get(&object.id).copied().unwrap_or(0);
                let end = self.destroyed.get(&object.id).map_or(u32::MAX, |(_, time)| *time);
                if let Some(address) = address {
                    maps.entry(object.device).or_default()[kind].insert_for(start..end, object.id, address, size);
                }
            }
            maps
        })
    }

    /// The parts of an image that have a layout when the frame begins, or when it is made.
    pub(crate) fn defined_at_start(&self, image: ImageId) -> Vec<Texels> {
        let Some(info) = self.image(image).map(|image| &image.info) else {
            return Vec::new();
        };
        let known = self.layouts_at_start.as_ref().and_then(|all| all.get(&image));
        let ranges = known
            .map_or_else(|| Layouts::new(info).ranges(), Layouts::ranges)
            .into_iter();
        let defined = ranges.filter(|(_, state)| state.layout != vk::ImageLayout::UNDEFINED);
        defined
            .map(|(range, _)| Texels::of_range(image, Some(info), &range))
            .collect()
    }

    /// As the next frame finds them.
    pub(crate) fn for_next_frame(&self) -> Self {
        let mut implied = self.implied.clone();
        implied.retain(|_, object| object.dependencies.iter().all(|it| self.tracker.is_alive(*it)));
        Self {
            implied,
            tracker: self.tracker.clone(),
            descriptor_memory: self.descriptor_memory.at_frame_end(),
            group_handles: self.group_handles.clone(),
            ..Self::default()
        }
    }

    pub(crate) fn follow(&mut self, record: &Record, time: u32, arena: &mut Arena) -> Result<()> {
        match record.body() {
            Body::ApiCall(call) if call.command() == Command::GetRayTracingShaderGroupHandlesKHR => {
                let it = call.decode(arena)?.args::<args::GetRayTracingShaderGroupHandlesKHR>();
                let handles = it
                    .bytes(|it| &it.data)
                    .as_chunks()
                    .0
                    .iter()
                    .take(it.group_count as usize);
                for (handle, group) in handles.zip(it.first_group..=u32::MAX) {
                    self.group_handles.entry((id(it.pipeline), *handle)).or_insert(group);
                }
            }
            Body::ApiCall(call)
                if matches!(
                    call.command(),
                    Command::WriteResourceDescriptorsEXT | Command::WriteSamplerDescriptorsEXT
                ) =>
            {
                arena.reset();
                let implied = self.tracker.implied_objects(call.decode(arena)?);
                self.implied
                    .extend(implied.into_iter().map(|object| (object.id, object)));
            }
            Body::ApiCall(call)
                if time > 0
                    && matches!(
                        call.command(),
                        Command::CreateBuffer | Command::CreateAccelerationStructureKHR
                    ) =>
            {
                visit_call_handles(call.command(), call.args, |handle, id| {
                    self.made_at.extend((handle.role == Role::Output).then_some((id, time)));
                })?;
            }
            _ => {}
        }
        self.tracker.apply(record)?;
        self.descriptor_memory.follow(record, &self.tracker, time, arena)
    }

    /// Keeps what the tracker would lose by following this call, which comes after `events_before` events.
    pub(crate) fn keep_what_changes(&mut self, call: &ApiCall, events_before: u32, arena: &Arena) -> Result<()> {
        self.layouts_at_start.get_or_insert_with(|| {
            let layouts = |object: &Object| Some((object.id.cast(), self.tracker.image(object.id)?.layouts.clone()));
            self.tracker
                .objects()
                .filter(|object| object.object_type == vk::ObjectType::IMAGE)
                .filter_map(layouts)
                .collect()
        });
        let mut destroyed = Vec::new();
        if class(call.command()) == Class::Destroy {
            visit_call_handles(call.command(), call.args, |handle, id| {
                destroyed.extend((handle.role == Role::Destroyed).then_some(id));
            })?;
        } else if events_before > 0
            && (class(call.command()) == Class::UpdateDescriptors
                || matches!(
                    call.command(),
                    Command::ResetDescriptorPool
                        | Command::UpdateIndirectExecutionSetPipelineEXT
                        | Command::UpdateIndirectExecutionSetShaderEXT
                ))
        {
            let call = call.decode(arena)?;
            match_call! { call;
                UpdateDescriptorSets(args) => {
                    let written = args.list(|args| &args.descriptor_writes).refs().map(|write| write.dst_set);
                    let copied = args.list(|args| &args.descriptor_copies).refs().map(|copy| copy.dst_set);
                    written.chain(copied).for_each(|set| self.keep_contents(id(set), events_before));
                },
                UpdateDescriptorSetWithTemplate(args) => self.keep_contents(id(args.descriptor_set), events_before),
                UpdateIndirectExecutionSetPipelineEXT | UpdateIndirectExecutionSetShaderEXT (args) => {
                    let set = id(args.indirect_execution_set);
                    let earlier = self.earlier_execution_sets.entry(set).or_default();
                    if earlier.last().is_none_or(|(kept_after, _)| *kept_after < events_before) {
                        earlier.extend(self.tracker.execution_set(set).map(|it| (events_before, it.clone())));
                    }
                },
                ResetDescriptorPool(args) =>
                    destroyed.extend(self.tracker.pool(id(args.descriptor_pool)).iter().flat_map(|pool| &pool.members)),
                _ => {},
            }
        }
        self.keep_objects(destroyed, events_before);
        Ok(())
    }

    fn keep_contents(&mut self, id: DescriptorSetId, events_before: u32) {
        let Some(set) = self.tracker.descriptor_set(id) else {
            return;
        };
        let earlier = self.earlier_sets.entry(id).or_default();
        if earlier.last().is_none_or(|(kept_after, _)| *kept_after < events_before) {
            earlier.push((events_before, set.clone()));
        }
    }

    fn keep_objects(&mut self, destroyed: Vec<ObjectId>, events_before: u32) {
        let mut wanted = destroyed.clone();
        for object in destroyed.into_iter().filter_map(|id| self.tracker.object(id)) {
            match &object.details {
                Details::Pool(pool) => wanted.extend(&pool.members),
                Details::Swapchain(swapchain) => wanted.extend(swapchain.images.iter().map(|image| image.untyped())),
                Details::Device(_) => {
                    wanted.extend(
                        self.tracker
                            .objects()
                            .filter(|other| other.device == object.id)
                            .map(|other| other.id),
                    );
                }
                _ => {}
            }
        }
        while let Some(id) = wanted.pop() {
            let Some(object) = self.tracker.object(id).filter(|_| !self.destroyed.contains_key(&id)) else {
                continue;
            };
            // A living dependency is kept when its own time comes.
            wanted.extend(
                object
                    .dependencies
                    .iter()
                    .filter(|dependency| !self.tracker.is_alive(**dependency)),
            );
            self.destroyed.insert(id, (object.clone(), events_before));
        }
    }
}
