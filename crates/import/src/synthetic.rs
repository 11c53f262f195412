//! The arguments of calls that the other tools' files imply and do not hold.
#![allow(unsafe_code)]

use std::ffi::CString;
use std::ptr::null;

use vkreel_codec::{Arena, chain, encode_args};
use vkreel_format::Header;
use vkreel_schema::{Args, args};
use vulkanalia::vk::{self, Handle};

use crate::error::Result;
use crate::output::{ForeignCall, Output};

/// What a program told `vkCreateInstance`.
#[derive(Default)]
pub(crate) struct Application {
    pub name: CString,
    pub version: u32,
    pub engine: CString,
    pub engine_version: u32,
    pub api_version: u32,
    pub extensions: Vec<CString>,
}

#[derive(Clone, Copy)]
pub(crate) struct CommandBufferSource {
    pub device: u64,
    pub pool: vk::CommandPool,
    pub level: vk::CommandBufferLevel,
}

/// The descriptors of one write.
pub(crate) enum Descriptors {
    Images(Vec<vk::DescriptorImageInfo>),
    Buffers(Vec<vk::DescriptorBufferInfo>),
    TexelViews(Vec<vk::BufferView>),
    InlineBytes(Vec<u8>),
    AccelerationStructures(Vec<vk::AccelerationStructureKHR>),
}

pub(crate) struct DescriptorWrite {
    pub binding: u32,
    pub first_element: u32,
    pub descriptor_type: vk::DescriptorType,
    pub descriptors: Descriptors,
}

impl DescriptorWrite {
    /// The result points into `self` and into `arena`.
    fn to_vulkan(&self, set: u64, arena: &Arena) -> vk::WriteDescriptorSet {
        let mut write = vk::WriteDescriptorSet {
            dst_set: vk::DescriptorSet::from_raw(set),
            dst_binding: self.binding,
            dst_array_element: self.first_element,
            descriptor_type: self.descriptor_type,
            descriptor_count: self.count(),
            ..Default::default()
        };
        match &self.descriptors {
            Descriptors::Images(images) => write.image_info = images.as_ptr(),
            Descriptors::Buffers(buffers) => write.buffer_info = buffers.as_ptr(),
            Descriptors::TexelViews(views) => write.texel_buffer_view = views.as_ptr(),
            Descriptors::InlineBytes(bytes) => {
                let data_size = self.count();
                let data = bytes.as_ptr().cast();
                let block = vk::WriteDescriptorSetInlineUniformBlock {
                    data_size,
                    data,
                    ..Default::default()
                };
                chain::push(&mut write.next, block, arena);
            }
            Descriptors::AccelerationStructures(structures) => {
                let link = vk::WriteDescriptorSetAccelerationStructureKHR {
                    acceleration_structure_count: self.count(),
                    acceleration_structures: structures.as_ptr(),
                    ..Default::default()
                };
                chain::push(&mut write.next, link, arena);
            }
        }
        write
    }

    pub fn count(&self) -> u32 {
        (match &self.descriptors {
            Descriptors::Images(images) => images.len(),
            Descriptors::Buffers(buffers) => buffers.len(),
            Descriptors::TexelViews(views) => views.len(),
            Descriptors::InlineBytes(bytes) => bytes.len(),
            Descriptors::AccelerationStructures(structures) => structures.len(),
        }) as u32
    }

    /// Appends the write as an element of a list, in our encoding.
    pub fn encode(&self, set: u64, out: &mut Vec<u8>) {
        let arena = Arena::new();
        // SAFETY: The write points into `self` and the arena, with the counts of those arrays.
        unsafe { vkreel_codec::encode_struct(&self.to_vulkan(set, &arena), out) }
    }
}

/// The memory of one sparse buffer or image.
pub(crate) struct SparseBinds {
    pub resource: u64,
    pub is_image: bool,
    pub opaque: Vec<vk::SparseMemoryBind>,
    pub blocks: Vec<vk::SparseImageMemoryBind>,
}

fn device(id: u64) -> vk::Device {
    vk::Device::from_raw(id as usize)
}

impl Output {
    /// # Safety
    /// Each pointer in `args` is null or valid for its count.
    unsafe fn own_call<A: Args>(&mut self, args: A) -> Result<()> {
        // SAFETY: The caller vouches for the pointers.
        self.call(
            &Header::default(),
            ForeignCall::new(A::COMMAND, &unsafe { encode_args(&args) }),
        )
    }

    pub fn create_instance(&mut self, application: &Application, id: u64) -> Result<()> {
        let extensions: Vec<_> = application.extensions.iter().map(|name| name.as_ptr()).collect();
        let application_info = &vk::ApplicationInfo {
            application_name: application.name.as_ptr(),
            application_version: application.version,
            engine_name: application.engine.as_ptr(),
            engine_version: application.engine_version,
            api_version: application.api_version,
            ..Default::default()
        };
        let create_info = &vk::InstanceCreateInfo {
            application_info,
            enabled_extension_count: extensions.len() as u32,
            enabled_extension_names: extensions.as_ptr(),
            ..Default::default()
        };
        let instance = &mut vk::Instance::from_raw(id as usize);
        // SAFETY: The pointers lead to the values above.
        unsafe {
            self.own_call(args::CreateInstance {
                create_info,
                allocator: null(),
                instance,
            })
        }
    }

    pub fn enumerate_physical_devices(&mut self, instance: u64, ids: &[u64]) -> Result<()> {
        let mut devices: Vec<_> = ids
            .iter()
            .map(|id| vk::PhysicalDevice::from_raw(*id as usize))
            .collect();
        // SAFETY: The count is that of the array.
        unsafe {
            self.own_call(args::EnumeratePhysicalDevices {
                instance: vk::Instance::from_raw(instance as usize),
                physical_device_count: &mut (devices.len() as u32),
                physical_devices: devices.as_mut_ptr(),
            })
        }
    }

    pub fn get_swapchain_images(&mut self, owner: u64, swapchain: u64, ids: &[u64]) -> Result<()> {
        let mut images: Vec<_> = ids.iter().copied().map(vk::Image::from_raw).collect();
        // SAFETY: The count is that of the array.
        unsafe {
            self.own_call(args::GetSwapchainImagesKHR {
                device: device(owner),
                swapchain: vk::SwapchainKHR::from_raw(swapchain),
                swapchain_image_count: &mut (images.len() as u32),
                swapchain_images: images.as_mut_ptr(),
            })
        }
    }

    /// Makes the program hold a swapchain's image, and signals nothing.
    pub fn acquire_image(&mut self, owner: u64, swapchain: u64, mut index: u32) -> Result<()> {
        // SAFETY: The one pointer leads to the index.
        unsafe {
            self.own_call(args::AcquireNextImageKHR {
                device: device(owner),
                swapchain: vk::SwapchainKHR::from_raw(swapchain),
                timeout: u64::MAX,
                semaphore: vk::Semaphore::null(),
                fence: vk::Fence::null(),
                image_index: &mut index,
            })
        }
    }

    pub fn allocate_command_buffer(&mut self, source: CommandBufferSource, id: u64) -> Result<()> {
        let CommandBufferSource {
            device: owner,
            pool: command_pool,
            level,
        } = source;
        let allocate_info = &vk::CommandBufferAllocateInfo {
            command_pool,
            level,
            command_buffer_count: 1,
            ..Default::default()
        };
        let command_buffers = &mut vk::CommandBuffer::from_raw(id as usize);
        // SAFETY: Each pointer leads to one value.
        unsafe {
            self.own_call(args::AllocateCommandBuffers {
                device: device(owner),
                allocate_info,
                command_buffers,
            })
        }
    }

    pub fn name_object(
        &mut self,
        owner: u64,
        object_type: vk::ObjectType,
        object_handle: u64,
        name: String,
    ) -> Result<()> {
        let name = CString::new(name).unwrap_or_default();
        let name_info = &vk::DebugUtilsObjectNameInfoEXT {
            object_type,
            object_handle,
            object_name: name.as_ptr(),
            ..Default::default()
        };
        // SAFETY: The pointers lead to the values above.
        unsafe {
            self.own_call(args::SetDebugUtilsObjectNameEXT {
                device: device(owner),
                name_info,
            })
        }
    }

    pub fn update_descriptor_set(&mut self, owner: u64, set: u64, writes: &[DescriptorWrite]) -> Result<()> {
        let arena = Arena::new();
        let writes: Vec<_> = writes.iter().map(|write| write.to_vulkan(set, &arena)).collect();
        // SAFETY: The writes point into their sources and the arena, with the counts of those arrays.
        unsafe {
            self.own_call(args::UpdateDescriptorSets {
                device: device(owner),
                descriptor_write_count: writes.len() as u32,
                descriptor_writes: writes.as_ptr(),
                descriptor_copy_count: 0,
                descriptor_copies: null(),
            })
        }
    }

    pub fn signal_timeline(&mut self, owner: u64, semaphore: u64, value: u64) -> Result<()> {
        let signal_info = &vk::SemaphoreSignalInfo {
            semaphore: vk::Semaphore::from_raw(semaphore),
            value,
            ..Default::default()
        };
        // SAFETY: The one pointer leads to the value above.
        unsafe {
            self.own_call(args::SignalSemaphore {
                device: device(owner),
                signal_info,
            })
        }
    }

    pub fn set_event(&mut self, owner: u64, event: u64) -> Result<()> {
        // SAFETY: There is no pointer.
        unsafe {
            self.own_call(args::SetEvent {
                device: device(owner),
                event: vk::Event::from_raw(event),
            })
        }
    }

    pub fn reset_fence(&mut self, owner: u64, fence: u64) -> Result<()> {
        // SAFETY: The one pointer leads to one fence.
        unsafe {
            self.own_call(args::ResetFences {
                device: device(owner),
                fence_count: 1,
                fences: &vk::Fence::from_raw(fence),
            })
        }
    }

    pub fn bind_sparse(&mut self, queue: u64, sparse: &SparseBinds) -> Result<()> {
        let buffer = vk::Buffer::from_raw(sparse.resource);
        let image = vk::Image::from_raw(sparse.resource);
        let bind_count = sparse.opaque.len() as u32;
        let binds = sparse.opaque.as_ptr();
        let blocks = &sparse.blocks;
        let bind_info = &vk::BindSparseInfo {
            buffer_bind_count: (bind_count > 0 && !sparse.is_image).into(),
            buffer_binds: &vk::SparseBufferMemoryBindInfo {
                buffer,
                bind_count,
                binds,
            },
            image_opaque_bind_count: (bind_count > 0 && sparse.is_image).into(),
            image_opaque_binds: &vk::SparseImageOpaqueMemoryBindInfo {
                image,
                bind_count,
                binds,
            },
            image_bind_count: (!blocks.is_empty() && sparse.is_image).into(),
            image_binds: &vk::SparseImageMemoryBindInfo {
                image,
                bind_count: blocks.len() as u32,
                binds: blocks.as_ptr(),
            },
            ..Default::default()
        };
        let queue = vk::Queue::from_raw(queue as usize);
        let fence = vk::Fence::null();
        // SAFETY: The pointers lead to the values above, and to the arrays whose counts go with them.
        unsafe {
            self.own_call(args::QueueBindSparse {
                queue,
                bind_info_count: 1,
                bind_info,
                fence,
            })
        }
    }

    /// A submit that does nothing but signal binary semaphores and a fence, which may be 0.
    pub fn signal_on_queue(&mut self, queue: u64, semaphores: &[u64], fence: u64) -> Result<()> {
        let semaphores: Vec<_> = semaphores.iter().copied().map(vk::Semaphore::from_raw).collect();
        let submits = &vk::SubmitInfo {
            signal_semaphore_count: semaphores.len() as u32,
            signal_semaphores: semaphores.as_ptr(),
            ..Default::default()
        };
        let queue = vk::Queue::from_raw(queue as usize);
        let fence = vk::Fence::from_raw(fence);
        // SAFETY: The count is that of the array.
        unsafe {
            self.own_call(args::QueueSubmit {
                queue,
                submit_count: 1,
                submits,
                fence,
            })
        }
    }
}
