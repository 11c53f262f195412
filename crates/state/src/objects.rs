//! Objects by id, and how long each is kept.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use vkreel_format::{ApiCall, Body, Record};
use vulkanalia::vk;

use crate::{
    Buffer, BufferView, CommandBuffer, DescriptorSet, Device, Event, Fence, Framebuffer, Image, ImageView, Memory,
    Pool, QueryPool, Queue, RenderPass, Semaphore, SetLayout, Structure, Swapchain, Tracker,
};

/// The id in a handle of a decoded call.
#[inline]
pub fn id<H: vk::Handle<Repr: TryInto<u64>>>(handle: H) -> u64 {
    handle.as_raw().try_into().unwrap_or(0)
}

#[derive(Clone)]
pub struct Object {
    pub id: u64,
    pub object_type: vk::ObjectType,
    /// Its device, itself for a device, and 0 for what belongs to an instance.
    pub device: u64,
    pub name: Option<String>,
    /// The call that first returned it.
    pub creation: Record,
    /// Its place among the handles that this call returned, null ones included.
    pub index: usize,
    /// The objects that this call named. They are kept, alive or not, for as long as this one is.
    pub dependencies: Arc<[u64]>,
    pub is_alive: bool,
    pub details: Details,
    /// The number of the record that made it. Objects of one call share it.
    pub(crate) order: u64,
    /// Later calls that a keyframe repeats as they are, such as the one that named it.
    pub(crate) notes: Vec<Record>,
    pub(crate) dependants: usize,
}

impl Object {
    pub fn creation_call(&self) -> ApiCall<'_> {
        match self.creation.body() {
            Body::ApiCall(call) => call,
            _ => unreachable!("only a call makes an object"),
        }
    }
}

macro_rules! details {
    ($($variant:ident($type:ty) $get:ident $($get_mut:ident)?;)*) => {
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

            impl Tracker {
                #[inline]
                pub fn $get(&self, id: u64) -> Option<&$type> {
                    match &self.objects.get(id)?.details {
                        Details::$variant(details) => Some(details),
                        _ => None,
                    }
                }

                $(
                    #[inline]
                    pub(crate) fn $get_mut(&mut self, id: u64) -> Option<&mut $type> {
                        match &mut self.objects.get_mut(id)?.details {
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
    Device(Device) device device_mut;
    Queue(Queue) queue;
    Memory(Memory) memory memory_mut;
    Buffer(Buffer) buffer buffer_mut;
    BufferView(BufferView) buffer_view;
    Image(Image) image image_mut;
    ImageView(ImageView) image_view;
    Swapchain(Swapchain) swapchain swapchain_mut;
    RenderPass(RenderPass) render_pass;
    Framebuffer(Framebuffer) framebuffer;
    SetLayout(SetLayout) set_layout;
    DescriptorSet(DescriptorSet) descriptor_set descriptor_set_mut;
    Pool(Pool) pool pool_mut;
    CommandBuffer(CommandBuffer) command_buffer command_buffer_mut;
    Fence(Fence) fence fence_mut;
    Semaphore(Semaphore) semaphore semaphore_mut;
    Event(Event) event event_mut;
    QueryPool(QueryPool) query_pool query_pool_mut;
    Structure(Structure) structure structure_mut;
}

/// The live objects, and the dead ones that they were made from.
#[derive(Clone, Default)]
pub(crate) struct Objects(FxHashMap<u64, Object>);

impl Objects {
    #[inline]
    pub fn get(&self, id: u64) -> Option<&Object> {
        self.0.get(&id)
    }

    #[inline]
    pub fn get_mut(&mut self, id: u64) -> Option<&mut Object> {
        self.0.get_mut(&id)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Object> {
        self.0.values()
    }

    pub fn insert(&mut self, object: Object) {
        object.dependencies.iter().for_each(|dependency| self.hold(*dependency));
        self.0.insert(object.id, object);
    }

    /// Keeps an object until a matching [`Objects::release`].
    pub fn hold(&mut self, id: u64) {
        if let Some(object) = self.0.get_mut(&id) {
            object.dependants += 1;
        }
    }

    pub fn release(&mut self, id: u64) {
        if self.count_down(id) {
            self.forget(id);
        }
    }

    pub fn kill(&mut self, id: u64) {
        let Some(object) = self.0.get_mut(&id) else { return };
        object.is_alive = false;
        if object.dependants == 0 {
            self.forget(id);
        }
    }

    /// Returns whether nothing needs the object any more.
    fn count_down(&mut self, id: u64) -> bool {
        self.0.get_mut(&id).is_some_and(|object| {
            object.dependants = object.dependants.saturating_sub(1);
            object.dependants == 0 && !object.is_alive
        })
    }

    /// A chain of dependencies can be as long as the file, so this does not recurse.
    fn forget(&mut self, id: u64) {
        let mut next = Some(id);
        let mut unneeded = Vec::new();
        while let Some(id) = next {
            if let Some(object) = self.0.remove(&id) {
                unneeded.extend(
                    object
                        .dependencies
                        .iter()
                        .filter(|dependency| self.count_down(**dependency)),
                );
            }
            next = unneeded.pop();
        }
    }
}
