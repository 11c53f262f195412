//! Objects that the layer keeps notes on: queues, command buffers, render passes and templates.

use std::sync::Arc;

use vkreel_codec::records::{ApiCall, Body};
use vkreel_codec::{Arena, SubpassAttachments, encode_args};
use vkreel_commands::{RenderPass, SubpassDescription};
use vkreel_schema::{Args, Command, args};
use vulkanalia::vk;

use crate::call::Call;
use crate::device::Device;
use crate::support::{lock, slice, write};
use crate::{effects, recording};

pub fn get_queue(call: &mut Call, device: &Device) {
    call.pass();
    // SAFETY: The call's arguments are valid, and the driver has written the queue.
    unsafe {
        if call.command() == Command::GetDeviceQueue {
            let args: args::GetDeviceQueue = call.args();
            device.add_queue(*args.queue, args.queue_family_index);
        } else {
            let args: args::GetDeviceQueue2 = call.args();
            device.add_queue(*args.queue, (*args.queue_info).queue_family_index);
        }
    }
}

pub fn allocate_command_buffers(call: &mut Call, device: &Arc<Device>) {
    let args: args::AllocateCommandBuffers = call.args();
    call.pass();
    if call.has_succeeded() {
        // SAFETY: The call's arguments are valid, and the driver has written the handles.
        let (info, handles) = unsafe {
            (
                &*args.allocate_info,
                slice(args.command_buffers, (*args.allocate_info).command_buffer_count),
            )
        };
        recording::allocate(device, info, handles);
    }
}

pub fn reset_command_buffers(call: &mut Call, device: &Device) {
    let handles = match call.command() {
        Command::ResetCommandBuffer => vec![call.args::<args::ResetCommandBuffer>().command_buffer],
        _ => recording::in_pool(device, call.args::<args::ResetCommandPool>().command_pool),
    };
    call.pass();
    // SAFETY: The program is resetting them.
    unsafe { recording::reset(&handles) };
}

pub fn free_command_buffers(call: &mut Call, device: &Device) {
    // SAFETY: The call's arguments are valid, and the program is freeing these command buffers.
    unsafe {
        if call.command() == Command::FreeCommandBuffers {
            let args: args::FreeCommandBuffers = call.args();
            recording::free(
                device,
                args.command_pool,
                slice(args.command_buffers, args.command_buffer_count),
            );
        } else {
            let pool = call.args::<args::DestroyCommandPool>().command_pool;
            recording::free(device, pool, &recording::in_pool(device, pool));
        }
    }
    call.pass();
}

pub fn destroy_device(call: &mut Call, device: &Device) {
    lock(&device.probes).close(device);
    device.memory().close();
    lock(&device.hud).overlays.finish();
    for pool in recording::pools(device) {
        // SAFETY: The program has leaked these command buffers, and cannot use them again.
        unsafe { recording::free(device, pool, &recording::in_pool(device, pool)) };
    }
    call.pass();
}

pub fn create_render_pass(call: &mut Call, device: &Device) {
    call.pass();
    let arena = Arena::new();
    let decoded = call.decode(&arena).filter(|_| call.has_succeeded());
    let Some(info) = decoded.and_then(|call| call.args::<args::CreateRenderPass2>().get(|it| &it.create_info)) else {
        return;
    };
    let attachments = |subpass: &SubpassDescription| SubpassAttachments {
        color: subpass.colors.iter().any(Option::is_some),
        depth_stencil: subpass.depth_stencil.is_some(),
    };
    let handle = match call.command() {
        Command::CreateRenderPass => call.args::<args::CreateRenderPass>().render_pass,
        _ => call.args::<args::CreateRenderPass2>().render_pass,
    };
    let subpasses = RenderPass::from(info).subpasses.iter().map(attachments).collect();
    // SAFETY: The driver has written the handle.
    write(&device.objects)
        .render_passes
        .insert(unsafe { *handle }, subpasses);
}

pub fn destroy_render_pass(call: &mut Call, device: &Device) {
    write(&device.objects)
        .render_passes
        .remove(&call.args::<args::DestroyRenderPass>().render_pass);
    call.pass();
}

pub fn create_template(call: &mut Call, device: &Device) {
    let args: args::CreateDescriptorUpdateTemplate = call.args();
    call.pass();
    if call.has_succeeded() {
        // SAFETY: The call's arguments are valid, and the driver has written the handle.
        unsafe {
            let entries = slice(
                (*args.create_info).descriptor_update_entries,
                (*args.create_info).descriptor_update_entry_count,
            );
            write(&device.objects)
                .templates
                .insert(*args.descriptor_update_template, entries.to_vec());
        }
    }
}

pub fn destroy_template(call: &mut Call, device: &Device) {
    let args: args::DestroyDescriptorUpdateTemplate = call.args();
    write(&device.objects)
        .templates
        .remove(&args.descriptor_update_template);
    let handle = args.device;
    let descriptor_update_template = args.descriptor_update_template;
    destroy_after_recordings(call, device, args.allocator, move |allocator| {
        args::DestroyDescriptorUpdateTemplate {
            device: handle,
            descriptor_update_template,
            allocator,
        }
    });
}

pub fn destroy_pipeline_layout(call: &mut Call, device: &Device) {
    let args::DestroyPipelineLayout {
        device: handle,
        pipeline_layout,
        allocator,
    } = call.args();
    destroy_after_recordings(call, device, allocator, move |allocator| args::DestroyPipelineLayout {
        device: handle,
        pipeline_layout,
        allocator,
    });
}

/// See [`recording::OpenRecordings`].
fn destroy_after_recordings<A: Args>(
    call: &mut Call,
    device: &Device,
    allocator: *const vk::AllocationCallbacks,
    args_with: impl FnOnce(*const vk::AllocationCallbacks) -> A + Send + 'static,
) {
    let mut recordings = lock(&device.open_recordings);
    if recordings.is_empty() {
        drop(recordings);
        return call.pass();
    }
    // SAFETY: The call's arguments are valid.
    let entry = call.entry();
    let allocator = unsafe { allocator.as_ref() }.copied();
    recordings.postpone(Box::new(move |device| {
        let args = args_with(allocator.as_ref().map_or(std::ptr::null(), std::ptr::from_ref));
        // SAFETY: The object still exists, and the device outlives its recordings.
        unsafe {
            device.send(&Body::ApiCall(ApiCall::new(entry, &encode_args(&args))));
            device.dispatch.call(args);
        }
    }));
    call.answer(vk::Result::SUCCESS);
}

pub fn update_descriptors(call: &mut Call, device: &Device) {
    // SAFETY: The call's arguments are valid.
    unsafe {
        if call.command() == Command::UpdateDescriptorSets {
            let args: args::UpdateDescriptorSets = call.args();
            effects::expose(device, slice(args.descriptor_writes, args.descriptor_write_count));
        } else {
            let args: args::UpdateDescriptorSetWithTemplate = call.args();
            effects::expose_template(device, args.descriptor_update_template, args.data);
        }
    }
    call.pass();
}
