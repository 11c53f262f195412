//! The arguments of calls that the other tools' files imply and do not hold.
#![allow(unsafe_code)]

use std::ffi::CString;
use std::ptr::null;

use vkreel_codec::{Arena, Facts, encode_args};
use vkreel_format::{ApiCall, Header};
use vkreel_schema::{Args, args};
use vulkanalia::vk::{self, Handle, HasBuilder};

use crate::descriptors::DescriptorWrite;
use crate::error::Result;
use crate::output::Output;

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

#[derive(Clone, Copy, Default)]
pub(crate) struct CommandBufferSource {
    pub device: u64,
    pub pool: vk::CommandPool,
    pub level: vk::CommandBufferLevel,
}

/// The memory of one sparse buffer or image.
#[derive(Default)]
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
        let bytes = unsafe { encode_args(&args) };
        self.call(&Header::default(), ApiCall::new(A::COMMAND, &bytes), Facts::default())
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
        let create_info = &vk::InstanceCreateInfo::builder()
            .application_info(application_info)
            .enabled_extension_names(&extensions)
            .build();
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
        let mut devices = Vec::from_iter(ids.iter().map(|id| vk::PhysicalDevice::from_raw(*id as usize)));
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
        let allocate_info = &vk::CommandBufferAllocateInfo {
            command_pool: source.pool,
            level: source.level,
            command_buffer_count: 1,
            ..Default::default()
        };
        let command_buffers = &mut vk::CommandBuffer::from_raw(id as usize);
        // SAFETY: Each pointer leads to one value.
        unsafe {
            self.own_call(args::AllocateCommandBuffers {
                device: device(source.device),
                allocate_info,
                command_buffers,
            })
        }
    }

    pub fn name_object(&mut self, owner: u64, object_type: vk::ObjectType, id: u64, name: String) -> Result<()> {
        let name = CString::new(name).unwrap_or_default();
        let name_info = &vk::DebugUtilsObjectNameInfoEXT {
            object_type,
            object_handle: id,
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
        let semaphore = vk::Semaphore::from_raw(semaphore);
        let signal_info = &vk::SemaphoreSignalInfo::builder()
            .semaphore(semaphore)
            .value(value)
            .build();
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
        let image = vk::Image::from_raw(sparse.resource);
        let of_buffer = vk::SparseBufferMemoryBindInfo::builder().buffer(Handle::from_raw(sparse.resource));
        let of_image = vk::SparseImageOpaqueMemoryBindInfo::builder().image(image);
        let of_blocks = vk::SparseImageMemoryBindInfo::builder().image(image);
        let has_opaque = !sparse.opaque.is_empty();
        let bind_info = &vk::BindSparseInfo {
            buffer_bind_count: (has_opaque && !sparse.is_image).into(),
            buffer_binds: &of_buffer.binds(&sparse.opaque).build(),
            image_opaque_bind_count: (has_opaque && sparse.is_image).into(),
            image_opaque_binds: &of_image.binds(&sparse.opaque).build(),
            image_bind_count: (!sparse.blocks.is_empty() && sparse.is_image).into(),
            image_binds: &of_blocks.binds(&sparse.blocks).build(),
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
        let submits = &vk::SubmitInfo::builder().signal_semaphores(&semaphores).build();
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
