//! Allocations, and the calls that put resources into them.

use vkreel_codec::ids::{BufferId, ImageId, MemoryId, ObjectId, SwapchainId};
use vkreel_codec::{Arena, Call, Ref, id, match_call};
use vkreel_schema::args;
use vulkanalia::vk::{self, Handle};

use crate::forms::newest_form;

/// An allocation as the program described it.
#[derive(Clone, Copy, Debug)]
pub struct MemoryInfo {
    pub size: u64,
    pub type_index: u32,
    /// Only one resource can ever be bound to it.
    pub is_dedicated: bool,
    /// It is memory of the program's own, imported by pointer.
    pub is_host_import: bool,
    /// The handles by which it is imported or can be exported, which a buffer in it has to declare.
    pub handle_types: vk::ExternalMemoryHandleTypeFlags,
}

impl From<Ref<'_, vk::MemoryAllocateInfo>> for MemoryInfo {
    fn from(info: Ref<vk::MemoryAllocateInfo>) -> Self {
        let dedicated = info.find::<vk::MemoryDedicatedAllocateInfo>();
        let pointer = info
            .find::<vk::ImportMemoryHostPointerInfoEXT>()
            .map(|it| it.handle_type);
        let descriptor = info.find::<vk::ImportMemoryFdInfoKHR>().map(|it| it.handle_type);
        let export = info.find::<vk::ExportMemoryAllocateInfo>().map(|it| it.handle_types);
        Self {
            size: info.allocation_size,
            type_index: info.memory_type_index,
            is_dedicated: dedicated.is_some_and(|to| !to.image.is_null() || !to.buffer.is_null()),
            is_host_import: pointer.is_some(),
            handle_types: [pointer, descriptor, export].into_iter().flatten().collect(),
        }
    }
}

/// Something that is bound to memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Resource {
    Buffer(BufferId),
    Image(ImageId),
}

impl Resource {
    /// Whichever kind it is.
    pub fn id(self) -> ObjectId {
        match self {
            Self::Buffer(buffer) => buffer.into(),
            Self::Image(image) => image.into(),
        }
    }
}

/// Where a resource, or one plane of it, lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryBinding {
    pub resource: Resource,
    pub memory: MemoryId,
    pub offset: u64,
    /// The plane of a disjoint image; otherwise empty.
    pub plane: vk::ImageAspectFlags,
    /// The swapchain and the index of its image whose memory this takes, in place of an allocation.
    pub swapchain: Option<(SwapchainId, u32)>,
}

/// The bindings that a call of [`Class::BindMemory`](crate::Class::BindMemory) makes, in order.
pub fn memory_bindings(call: Call, arena: &Arena) -> Vec<MemoryBinding> {
    let of_buffer = |info: &vk::BindBufferMemoryInfo| MemoryBinding {
        resource: Resource::Buffer(id(info.buffer)),
        memory: id(info.memory),
        offset: info.memory_offset,
        plane: vk::ImageAspectFlags::empty(),
        swapchain: None,
    };
    let of_image = |info: Ref<vk::BindImageMemoryInfo>| {
        let swapchain = info
            .find::<vk::BindImageMemorySwapchainInfoKHR>()
            .filter(|it| !it.swapchain.is_null());
        MemoryBinding {
            resource: Resource::Image(id(info.image)),
            memory: id(info.memory),
            offset: info.memory_offset,
            plane: info
                .find::<vk::BindImagePlaneMemoryInfo>()
                .map(|it| it.plane_aspect)
                .unwrap_or_default(),
            swapchain: swapchain.map(|it| (id(it.swapchain), it.image_index)),
        }
    };
    match_call! { newest_form(call, arena);
        BindBufferMemory2(it) => it.list(|it| &it.bind_infos).iter().map(of_buffer).collect(),
        BindImageMemory2(it) => it.list(|it| &it.bind_infos).refs().map(of_image).collect(),
        _ => Vec::new(),
    }
}

/// One bind of part of a sparse resource. Later ones override earlier ones.
#[derive(Clone, Copy, Debug)]
pub enum SparseBind {
    Bytes(vk::SparseMemoryBind),
    Texels(vk::SparseImageMemoryBind),
}

impl SparseBind {
    /// Null for a bind that takes memory away.
    pub fn memory(&self) -> MemoryId {
        self.block().0
    }

    /// The memory and the offset in it.
    pub fn block(&self) -> (MemoryId, u64) {
        match self {
            Self::Bytes(bind) => (id(bind.memory), bind.memory_offset),
            Self::Texels(bind) => (id(bind.memory), bind.memory_offset),
        }
    }
}

/// The binds of a `vkQueueBindSparse`, in order.
pub fn sparse_binds(call: Ref<args::QueueBindSparse>) -> Vec<(Resource, SparseBind)> {
    let mut all = Vec::new();
    for info in call.list(|it| &it.bind_info).refs() {
        for binds in info.list(|it| &it.buffer_binds).refs() {
            let buffer = Resource::Buffer(id(binds.buffer));
            all.extend(
                binds
                    .list(|it| &it.binds)
                    .iter()
                    .map(|it| (buffer, SparseBind::Bytes(*it))),
            );
        }
        for binds in info.list(|it| &it.image_opaque_binds).refs() {
            let image = Resource::Image(id(binds.image));
            all.extend(
                binds
                    .list(|it| &it.binds)
                    .iter()
                    .map(|it| (image, SparseBind::Bytes(*it))),
            );
        }
        for binds in info.list(|it| &it.image_binds).refs() {
            let image = Resource::Image(id(binds.image));
            all.extend(
                binds
                    .list(|it| &it.binds)
                    .iter()
                    .map(|it| (image, SparseBind::Texels(*it))),
            );
        }
    }
    all
}
