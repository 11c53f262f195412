//! What the layer does around the calls that need more than to be stored.

mod descriptors;
mod devices;
mod extensions;
mod instances;
mod memory;
mod objects;
mod queries;
mod resources;
mod shaders;
mod submits;
mod waits;
mod windows;

use std::ffi::CString;
use std::sync::Arc;

use vkreel_commands::newest;
use vkreel_schema::{Command, EntryPoint, Level, Returned, Returns};
use vulkanalia::vk;

use crate::call::Call;
use crate::device::{DEVICES, Device, RegisteredDevice};
use crate::instance::{INSTANCES, Instance};
use crate::shader_binary;
use crate::support::DispatchKey;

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
            instances::create(&*args.cast())
        } else {
            let key = DispatchKey::of(*args.cast());
            match info.level {
                Level::Instance => INSTANCES.find(key).and_then(|it| on_instance(&it, key, entry, args)),
                _ => DEVICES.find(key).and_then(|it| on_device(&it, key, entry, args)),
            }
        }
    };
    returned.unwrap_or(match info.returns {
        Returns::Result => vk::Result::ERROR_INITIALIZATION_FAILED.to_bits(),
        _ => 0,
    })
}

/// # Safety
/// `args` points to valid arguments for `entry`, on this instance.
unsafe fn on_instance(instance: &Arc<Instance>, key: DispatchKey, entry: EntryPoint, args: *const u8) -> Option<u64> {
    let hook = |call: &mut Call| match call.command() {
        Command::EnumerateDeviceExtensionProperties => extensions::enumerate(call, instance),
        Command::GetPhysicalDeviceFeatures2 => extensions::features(call, instance),
        Command::GetPhysicalDeviceProperties2 => shader_binary::report_uuid(call),
        Command::CreateDebugUtilsMessengerEXT => instances::create_messenger(call),
        Command::CreateDebugReportCallbackEXT => instances::create_report_callback(call),
        Command::DestroyInstance => instances::destroy(call, instance),
        _ => call.pass(),
    };
    // SAFETY: The caller vouches for the arguments, and `next` is the function for them.
    unsafe {
        match entry.command() {
            Command::CreateDevice => return devices::create(instance, &*args.cast()),
            Command::DestroyInstance => INSTANCES.remove(key),
            _ => {}
        }
        let next = instance.dispatch.get(entry)?;
        Some(match instance.session {
            Some(session) => Call::new(entry, args, next, session).run(hook),
            None => entry.command().invoke(args, next),
        })
    }
}

/// # Safety
/// `args` points to valid arguments for `entry`, on this device.
unsafe fn on_device(
    registered: &RegisteredDevice,
    key: DispatchKey,
    entry: EntryPoint,
    args: *const u8,
) -> Option<u64> {
    let captured = registered.captured.as_ref();
    // A forked child may have inherited a closed gate.
    let connected = captured.filter(|device| device.session.is_connected());
    let _open_call = connected.and_then(|device| device.session.gate.enter(entry.command()));
    let is_destroyed = entry.command() == Command::DestroyDevice;
    if is_destroyed {
        DEVICES.remove(key);
    }
    // SAFETY: The caller vouches for the arguments, and each function is looked up by the command's name.
    unsafe {
        let Some(device) = captured else {
            let next = match is_destroyed {
                true => registered.next_destroy?,
                false => (registered.next_lookup)(*args.cast(), CString::new(entry.name()).ok()?.as_ptr())?,
            };
            return Some(entry.command().invoke(args, next));
        };
        let call = Call::new(entry, args, device.dispatch.get(entry)?, device.session);
        let call = call.on_device(device.scope(), &**device);
        Some(call.run(|call| run_device_hook(call, device)))
    }
}

fn run_device_hook(call: &mut Call, device: &Arc<Device>) {
    use Command::*;
    let hook: fn(&mut Call, &Device) = match newest(call.command()) {
        AllocateMemory => memory::allocate,
        FreeMemory => memory::free,
        MapMemory2 => memory::map,
        UnmapMemory2 => memory::unmap,
        FlushMappedMemoryRanges => memory::flush,
        InvalidateMappedMemoryRanges => memory::invalidate,
        GetMemoryFdKHR => memory::export,

        CreateBuffer => resources::create_buffer,
        CreateImage => resources::create_image,
        CreateBufferView => resources::create_buffer_view,
        CreateImageView => resources::create_image_view,
        CreateFramebuffer => resources::create_framebuffer,
        DestroyBuffer | DestroyImage | DestroyBufferView => resources::destroy,
        BindBufferMemory2 | BindImageMemory2 => resources::bind,
        GetBufferDeviceAddress => resources::get_address,
        GetDeviceBufferMemoryRequirements => resources::buffer_requirements,
        GetDeviceImageMemoryRequirements | GetDeviceImageSparseMemoryRequirements => resources::image_requirements,
        GetDeviceImageSubresourceLayout => resources::image_requirements,
        CopyMemoryToImage | CopyImageToImage | CopyImageToMemory => resources::copy_on_host,

        AllocateCommandBuffers => return objects::allocate_command_buffers(call, device),
        ResetCommandBuffer | ResetCommandPool => objects::reset_command_buffers,
        FreeCommandBuffers | DestroyCommandPool => objects::free_command_buffers,
        GetDeviceQueue2 => objects::get_queue,
        CreateRenderPass2 => objects::create_render_pass,
        DestroyRenderPass => objects::destroy_render_pass,
        CreateDescriptorUpdateTemplate => descriptors::create_template,
        DestroyDescriptorUpdateTemplate => descriptors::destroy_template,
        DestroyPipelineLayout => descriptors::destroy_pipeline_layout,
        UpdateDescriptorSets | UpdateDescriptorSetWithTemplate => descriptors::update,
        DestroyDevice => devices::destroy,

        CreateShaderModule | CreateGraphicsPipelines | CreateComputePipelines => shaders::create,
        CreateShadersEXT => shaders::create_objects,
        DestroyShaderEXT => shaders::destroy_object,
        GetShaderBinaryDataEXT => shaders::get_binary,

        CreateQueryPool => queries::create_pool,
        DestroyQueryPool => queries::destroy_pool,
        GetQueryPoolResults => queries::get_results,

        CreateAccelerationStructureKHR => resources::create_structure,
        DestroyAccelerationStructureKHR => resources::destroy_structure,
        CreateRayTracingPipelinesKHR => shaders::create_ray_pipelines,
        BuildAccelerationStructuresKHR | CopyMemoryToAccelerationStructureKHR => resources::build_on_host,
        CreateSampler => resources::create_sampler,
        GetDescriptorEXT => descriptors::get_descriptor,
        WriteResourceDescriptorsEXT | WriteSamplerDescriptorsEXT => descriptors::write_for_heap,

        QueueSubmit | QueueSubmit2 | QueueBindSparse => submits::submit,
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
        AcquireNextImage2KHR => windows::acquire,
        ReleaseSwapchainImagesKHR => windows::release,
        QueuePresentKHR => windows::present,
        _ => return call.pass(),
    };
    hook(call, device);
}
