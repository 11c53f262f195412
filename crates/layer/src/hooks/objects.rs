//! Objects that the layer keeps notes on: queues, command buffers and render passes.

use std::sync::Arc;

use vkreel_codec::{Arena, SubpassAttachments, slice};
use vkreel_commands::{RenderPass, SubpassDescription};
use vkreel_schema::{Command, args};

use crate::call::Call;
use crate::device::Device;
use crate::recording;
use crate::support::write;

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
        unsafe {
            let info = &*args.allocate_info;
            recording::allocate(device, info, slice(args.command_buffers, info.command_buffer_count));
        }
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
            let handles = slice(args.command_buffers, args.command_buffer_count);
            recording::free(device, args.command_pool, handles);
        } else {
            let pool = call.args::<args::DestroyCommandPool>().command_pool;
            recording::free(device, pool, &recording::in_pool(device, pool));
        }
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
    let handle = unsafe { *handle };
    write(&device.objects).render_passes.insert(handle, subpasses);
}

pub fn destroy_render_pass(call: &mut Call, device: &Device) {
    let args: args::DestroyRenderPass = call.args();
    write(&device.objects).render_passes.remove(&args.render_pass);
    call.pass();
}
