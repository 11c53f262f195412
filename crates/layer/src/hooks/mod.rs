//! What the layer does around the calls that need more than to be stored.

mod descriptor_buffers;
mod memory;
mod objects;
mod queries;
mod rays;
mod resources;
mod shaders;
mod submits;
mod waits;
mod windows;

use std::sync::Arc;

use vkreel_schema::{Command, EntryPoint, Level, Returned, Returns};
use vulkanalia::vk;

use crate::call::Call;
use crate::device::{DEVICES, Device};
use crate::instance::{self, INSTANCES};
use crate::support::Key;

/// Handles a call that is not recorded into a command buffer, and gives the bits to return.
///
/// # Safety
/// `args` points to valid arguments for `entry`.
#[inline(never)]
pub unsafe fn intercept(entry: EntryPoint, args: *const u8) -> u64 {
    let info = entry.command().info();
    // SAFETY: The only global command that gets here makes an instance. Any other has a dispatchable handle first.
    let returned = unsafe {
        if info.level == Level::Global {
            instance::create(&*args.cast())
        } else {
            let key = Key::of(*args.cast());
            match info.level {
                Level::Instance => INSTANCES
                    .find(key)
                    .and_then(|instance| instance.intercept(key, entry, args)),
                _ => DEVICES.find(key).and_then(|device| device.intercept(key, entry, args)),
            }
        }
    };
    let failure = if info.returns == Returns::Result {
        vk::Result::ERROR_INITIALIZATION_FAILED.to_bits()
    } else {
        0
    };
    returned.unwrap_or(failure)
}

pub fn on_device(call: &mut Call, device: &Arc<Device>) {
    use Command::*;
    let hook: fn(&mut Call, &Device) = match call.command() {
        AllocateMemory => memory::allocate,
        FreeMemory => memory::free,
        MapMemory | MapMemory2 => memory::map,
        UnmapMemory | UnmapMemory2 => memory::unmap,
        FlushMappedMemoryRanges => memory::flush,
        InvalidateMappedMemoryRanges => memory::invalidate,
        GetMemoryFdKHR => memory::export,

        CreateBuffer => resources::create_buffer,
        CreateImage => resources::create_image,
        CreateBufferView => resources::create_buffer_view,
        CreateImageView => resources::create_image_view,
        CreateFramebuffer => resources::create_framebuffer,
        DestroyBuffer | DestroyImage | DestroyBufferView => resources::destroy,
        BindBufferMemory | BindBufferMemory2 | BindImageMemory | BindImageMemory2 => resources::bind,
        GetBufferDeviceAddress => resources::get_address,
        GetDeviceBufferMemoryRequirements => resources::buffer_requirements,
        GetDeviceImageMemoryRequirements | GetDeviceImageSparseMemoryRequirements => resources::image_requirements,
        GetDeviceImageSubresourceLayout => resources::image_layout,
        CopyMemoryToImage | CopyImageToImage | CopyImageToMemory => resources::copy_on_host,

        AllocateCommandBuffers => return objects::allocate_command_buffers(call, device),
        ResetCommandBuffer | ResetCommandPool => objects::reset_command_buffers,
        FreeCommandBuffers | DestroyCommandPool => objects::free_command_buffers,
        GetDeviceQueue | GetDeviceQueue2 => objects::get_queue,
        CreateRenderPass | CreateRenderPass2 => objects::create_render_pass,
        DestroyRenderPass => objects::destroy_render_pass,
        CreateDescriptorUpdateTemplate => objects::create_template,
        DestroyDescriptorUpdateTemplate => objects::destroy_template,
        DestroyPipelineLayout => objects::destroy_pipeline_layout,
        UpdateDescriptorSets | UpdateDescriptorSetWithTemplate => objects::update_descriptors,
        DestroyDevice => objects::destroy_device,

        CreateShaderModule | CreateGraphicsPipelines | CreateComputePipelines => shaders::create,
        CreateShadersEXT => shaders::create_objects,
        DestroyShaderEXT => shaders::destroy_object,
        GetShaderBinaryDataEXT => shaders::get_binary,

        CreateQueryPool => queries::create_pool,
        DestroyQueryPool => queries::destroy_pool,
        GetQueryPoolResults => queries::get_results,

        CreateAccelerationStructureKHR => rays::create_structure,
        DestroyAccelerationStructureKHR => rays::destroy_structure,
        CreateRayTracingPipelinesKHR => rays::create_pipelines,
        BuildAccelerationStructuresKHR | CopyMemoryToAccelerationStructureKHR => rays::build_on_host,
        CreateSampler => descriptor_buffers::create_sampler,
        GetDescriptorEXT => descriptor_buffers::get_descriptor,

        QueueSubmit | QueueSubmit2 | QueueBindSparse => return submits::submit(call, device),
        QueueInsertDebugUtilsLabelEXT => submits::insert_label,
        SignalSemaphore | SetEvent => submits::signal,

        CreateSemaphore => waits::create_semaphore,
        DestroySemaphore | DestroyFence | ResetFences => waits::forget,
        WaitForFences | GetFenceStatus => waits::fences,
        WaitSemaphores | GetSemaphoreCounterValue => waits::semaphores,
        QueueWaitIdle | DeviceWaitIdle => waits::idle,
        GetEventStatus | WaitForPresentKHR | WaitForPresent2KHR => waits::poll,
        GetFenceFdKHR | GetSemaphoreFdKHR => waits::export,

        CreateSwapchainKHR => windows::create_swapchain,
        DestroySwapchainKHR => windows::destroy_swapchain,
        GetSwapchainImagesKHR => windows::get_images,
        AcquireNextImageKHR | AcquireNextImage2KHR => windows::acquire,
        ReleaseSwapchainImagesKHR => windows::release,
        QueuePresentKHR => windows::present,
        _ => return call.pass(),
    };
    hook(call, device);
}
