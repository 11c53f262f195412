//! Objects by id, and how long each is kept.

use std::ops::Deref;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use vkreel_codec::Arena;
use vkreel_codec::ids::{
    AnyId, BufferId, CommandBufferId, CommandsLayoutId, DeviceId, FramebufferId, IdOf, ImageId, ImageViewId, ObjectId,
    QueryPoolId, RenderPassId, SwapchainId,
};
use vkreel_commands::{BufferInfo, BufferView, Framebuffer, ImageInfo, ImageView, MemoryInfo, Objects, PipelineLayout};
use vkreel_commands::{CommandsLayout, QueryPoolInfo, RenderPass, SetLayout, StructureInfo};
use vkreel_format::{ApiCall, Body, Record};
use vkreel_schema::args;
use vulkanalia::vk;

use crate::descriptors::DescriptorSet;
use crate::execution_sets::ExecutionSet;
use crate::queries::QueryPool;
use crate::recording::{CommandBuffer, Recorded};
use crate::resources::{Buffer, Device, Image, Memory, Pool, Queue, Swapchain};
use crate::sparse::SparseBinds;
use crate::structures::Structure;
use crate::synchronization::{Event, Fence, Semaphore};

/// A Vulkan object of any type.
#[derive(Clone)]
pub struct Object {
    pub id: ObjectId,
    pub object_type: vk::ObjectType,
    /// Its device, itself for a device, and 0 for what belongs to an instance.
    pub device: DeviceId,
    pub name: Option<String>,
    /// The call that first returned it.
    pub creation: Record,
    /// Its place among the handles that this call returned, null ones included.
    pub index: usize,
    /// The objects that this call named. They are kept, alive or not, for as long as this one is.
    pub dependencies: Arc<[ObjectId]>,
    pub is_alive: bool,
    pub details: Details,
    /// The number of the record that made it. Objects of one call share it.
    pub(crate) order: u64,
    /// Later calls that a keyframe repeats as they are, such as the one that named it.
    pub(crate) notes: Vec<Record>,
    pub(crate) dependants: usize,
}

impl Object {
    /// Where a binding of this set layout lies in a descriptor buffer, if the program has asked.
    pub fn binding_offset(&self, binding: u32) -> Option<u64> {
        let arena = Arena::new();
        self.notes.iter().find_map(|note| {
            let Body::ApiCall(call) = note.body() else { return None };
            let call = call.decode(&arena).ok()?;
            let args = call.try_args::<args::GetDescriptorSetLayoutBindingOffsetEXT>()?;
            Some(*args.get(|args| &args.offset).filter(|_| args.binding == binding)?)
        })
    }

    /// The call that first returned it.
    pub fn creation_call(&self) -> ApiCall<'_> {
        match self.creation.body() {
            Body::ApiCall(call) => call,
            _ => unreachable!("only a call makes an object"),
        }
    }

    /// `None` unless it is a buffer or an image.
    pub(crate) fn sparse_binds(&self) -> Option<&SparseBinds> {
        match &self.details {
            Details::Buffer(buffer) => Some(&buffer.sparse_binds),
            Details::Image(image) => Some(&image.sparse_binds),
            _ => None,
        }
    }
}

macro_rules! details {
    ($($variant:ident($type:ty) $id:ty, $get:ident $($get_mut:ident)?;)*) => {
        /// What is known about an object beyond the call that made it.
        #[derive(Clone, Default)]
        pub enum Details {
            #[default]
            None,
            $($variant(Box<$type>),)*
        }

        $(
            impl From<$type> for Details {
                fn from(details: $type) -> Self {
                    Self::$variant(Box::new(details))
                }
            }

            impl ObjectTable {
                /// `None` also for an object of another type.
                #[inline]
                pub fn $get(&self, id: $id) -> Option<&$type> {
                    match &self.object(id)?.details {
                        Details::$variant(details) => Some(details),
                        _ => None,
                    }
                }

                $(
                    #[inline]
                    pub(crate) fn $get_mut(&mut self, id: $id) -> Option<&mut $type> {
                        match &mut self.get_mut(id)?.details {
                            Details::$variant(details) => Some(details),
                            _ => None,
                        }
                    }
                )?
            }
        )*
    };
}

details! {
    Device(Device) impl IdOf<vk::Device>, device device_mut;
    Queue(Queue) impl IdOf<vk::Queue>, queue;
    Memory(Memory) impl IdOf<vk::DeviceMemory>, memory memory_mut;
    Buffer(Buffer) impl IdOf<vk::Buffer>, buffer buffer_mut;
    BufferView(BufferView) impl IdOf<vk::BufferView>, buffer_view;
    Image(Image) impl IdOf<vk::Image>, image image_mut;
    ImageView(ImageView) impl IdOf<vk::ImageView>, image_view;
    Swapchain(Swapchain) impl IdOf<vk::SwapchainKHR>, swapchain swapchain_mut;
    RenderPass(RenderPass) impl IdOf<vk::RenderPass>, render_pass;
    Framebuffer(Framebuffer) impl IdOf<vk::Framebuffer>, framebuffer;
    SetLayout(SetLayout) impl IdOf<vk::DescriptorSetLayout>, set_layout;
    PipelineLayout(PipelineLayout) impl IdOf<vk::PipelineLayout>, pipeline_layout;
    DescriptorSet(DescriptorSet) impl IdOf<vk::DescriptorSet>, descriptor_set descriptor_set_mut;
    Pool(Pool) impl AnyId, pool pool_mut;
    CommandBuffer(CommandBuffer) impl IdOf<vk::CommandBuffer>, command_buffer command_buffer_mut;
    Fence(Fence) impl IdOf<vk::Fence>, fence fence_mut;
    Semaphore(Semaphore) impl IdOf<vk::Semaphore>, semaphore semaphore_mut;
    Event(Event) impl IdOf<vk::Event>, event event_mut;
    QueryPool(QueryPool) impl IdOf<vk::QueryPool>, query_pool query_pool_mut;
    Structure(Structure) impl IdOf<vk::AccelerationStructureKHR>, structure structure_mut;
    CommandsLayout(CommandsLayout) impl IdOf<vk::IndirectCommandsLayoutEXT>, commands_layout;
    ExecutionSet(ExecutionSet) impl IdOf<vk::IndirectExecutionSetEXT>, execution_set execution_set_mut;
}

macro_rules! deref_to_info {
    ($($object:ident: $info:ident),*) => {$(
        impl Deref for $object {
            type Target = $info;

            fn deref(&self) -> &$info {
                &self.info
            }
        }
    )*};
}

deref_to_info!(Buffer: BufferInfo, Image: ImageInfo, Memory: MemoryInfo, QueryPool: QueryPoolInfo, Structure: StructureInfo);

/// The live objects, and the dead ones that they were made from. Its look-ups find both.
#[derive(Clone, Default)]
pub struct ObjectTable(FxHashMap<ObjectId, Object>);

impl Objects for ObjectTable {
    fn buffer_info(&self, buffer: BufferId) -> Option<&BufferInfo> {
        Some(&self.buffer(buffer)?.info)
    }

    fn image_info(&self, image: ImageId) -> Option<&ImageInfo> {
        Some(&self.image(image)?.info)
    }

    fn image_view_info(&self, view: ImageViewId) -> Option<&ImageView> {
        self.image_view(view)
    }

    fn query_pool_info(&self, pool: QueryPoolId) -> Option<&QueryPoolInfo> {
        Some(&self.query_pool(pool)?.info)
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

impl ObjectTable {
    /// An object of any type.
    #[inline]
    pub fn object(&self, id: impl AnyId) -> Option<&Object> {
        self.0.get(&id.into())
    }

    /// In no particular order.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.0.values()
    }

    /// Whether it has been made and not destroyed.
    pub fn is_alive(&self, id: impl AnyId) -> bool {
        self.object(id).is_some_and(|object| object.is_alive)
    }

    /// What a command buffer holds.
    pub fn recording(&self, command_buffer: CommandBufferId) -> Option<&Arc<Recorded>> {
        self.command_buffer(command_buffer)?.recording.as_ref()
    }

    /// Whether an object is alive, and so is the memory or the resource that using it would reach.
    pub fn is_usable(&self, id: impl AnyId) -> bool {
        let Some(object) = self.object(id).filter(|object| object.is_alive) else {
            return false;
        };
        match &object.details {
            Details::Buffer(buffer) => {
                buffer.flags.contains(vk::BufferCreateFlags::SPARSE_BINDING)
                    || buffer.binding.is_some_and(|binding| self.is_alive(binding.memory))
            }
            Details::Image(image) => match image.swapchain {
                Some((swapchain, _)) => self.is_alive(swapchain),
                None if image.bindings.is_empty() => image.flags.contains(vk::ImageCreateFlags::SPARSE_BINDING),
                None => image.bindings.iter().all(|binding| self.is_alive(binding.memory)),
            },
            Details::BufferView(view) => self.is_usable(view.buffer),
            Details::ImageView(view) => self.is_usable(view.image),
            Details::Framebuffer(framebuffer) => framebuffer
                .attachments
                .iter()
                .all(|view| self.image_view(*view).is_some() && self.is_usable(*view)),
            _ => true,
        }
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, id: impl AnyId) -> Option<&mut Object> {
        self.0.get_mut(&id.into())
    }

    pub(crate) fn insert(&mut self, object: Object) {
        object.dependencies.iter().for_each(|dependency| self.hold(*dependency));
        self.0.insert(object.id, object);
    }

    /// Keeps an object until a matching [`ObjectTable::release`].
    pub(crate) fn hold(&mut self, id: ObjectId) {
        if let Some(object) = self.0.get_mut(&id) {
            object.dependants += 1;
        }
    }

    pub(crate) fn release(&mut self, id: impl AnyId) {
        let id = id.into();
        if self.count_down(id) {
            self.forget(id);
        }
    }

    pub(crate) fn kill(&mut self, id: ObjectId) {
        let Some(object) = self.0.get_mut(&id) else { return };
        object.is_alive = false;
        if object.dependants == 0 {
            self.forget(id);
        }
    }

    /// Returns whether nothing needs the object any more.
    fn count_down(&mut self, id: ObjectId) -> bool {
        self.0.get_mut(&id).is_some_and(|object| {
            object.dependants = object.dependants.saturating_sub(1);
            object.dependants == 0 && !object.is_alive
        })
    }

    /// A chain of dependencies can be as long as the file, so this does not recurse.
    fn forget(&mut self, id: ObjectId) {
        let mut next = Some(id);
        let mut unneeded = Vec::new();
        while let Some(id) = next {
            if let Some(object) = self.0.remove(&id) {
                unneeded.extend(object.dependencies.iter().filter(|it| self.count_down(**it)));
            }
            next = unneeded.pop();
        }
    }
}
