//! Descriptors, their templates, and the layouts that recordings outlive.

use vkreel_codec::records::{ApiCall, Body};
use vkreel_codec::{encode_args, slice};
use vkreel_schema::{Args, Command, args};
use vulkanalia::vk::{self, DescriptorType};

use crate::call::Call;
use crate::device::Device;
use crate::storage_descriptors::{expose, expose_template};
use crate::support::{lock, write};

pub fn update(call: &mut Call, device: &Device) {
    // SAFETY: The call's arguments are valid.
    unsafe {
        if call.command() == Command::UpdateDescriptorSets {
            let args: args::UpdateDescriptorSets = call.args();
            expose(device, slice(args.descriptor_writes, args.descriptor_write_count));
        } else {
            let args: args::UpdateDescriptorSetWithTemplate = call.args();
            expose_template(device, args.descriptor_update_template, args.data);
        }
    }
    call.pass();
}

pub fn get_descriptor(call: &mut Call, device: &Device) {
    // SAFETY: The call's arguments are valid, and the type tells which member of the union is live.
    let storage: Option<&vk::DescriptorAddressInfoEXT> = unsafe {
        let info = &*call.args::<args::GetDescriptorEXT>().descriptor_info;
        match info.type_ {
            DescriptorType::STORAGE_BUFFER => info.data.storage_buffer.as_ref(),
            DescriptorType::STORAGE_TEXEL_BUFFER => info.data.storage_texel_buffer.as_ref(),
            _ => None,
        }
    };
    if let Some(storage) = storage {
        device.memory().expose_address(storage.address, storage.range);
    }
    call.pass();
}

pub fn create_template(call: &mut Call, device: &Device) {
    if let Some((template, info)) = call.pass_creation::<args::CreateDescriptorUpdateTemplate>() {
        // SAFETY: The call's arguments are valid.
        let entries = unsafe { slice(info.descriptor_update_entries, info.descriptor_update_entry_count) };
        write(&device.objects).templates.insert(template, entries.to_vec());
    }
}

pub fn destroy_template(call: &mut Call, device: &Device) {
    let args: args::DestroyDescriptorUpdateTemplate = call.args();
    let template = args.descriptor_update_template;
    write(&device.objects).templates.remove(&template);
    let args_with = move |device, allocator| args::DestroyDescriptorUpdateTemplate::new(device, template, allocator);
    destroy_after_recordings(call, device, args.allocator, args_with);
}

pub fn destroy_pipeline_layout(call: &mut Call, device: &Device) {
    let args: args::DestroyPipelineLayout = call.args();
    let args_with = move |device, allocator| args::DestroyPipelineLayout::new(device, args.pipeline_layout, allocator);
    destroy_after_recordings(call, device, args.allocator, args_with);
}

/// See [`OpenRecordings`](crate::recording::OpenRecordings).
fn destroy_after_recordings<A: Args>(
    call: &mut Call,
    device: &Device,
    allocator: *const vk::AllocationCallbacks,
    args_with: impl FnOnce(vk::Device, *const vk::AllocationCallbacks) -> A + Send + 'static,
) {
    let mut recordings = lock(&device.open_recordings);
    if recordings.is_empty() {
        drop(recordings);
        return call.pass();
    }
    let entry = call.entry();
    // SAFETY: The call's arguments are valid.
    let allocator = unsafe { allocator.as_ref() }.copied();
    recordings.postpone(Box::new(move |link, dispatch| {
        let allocator = allocator.as_ref().map_or(std::ptr::null(), std::ptr::from_ref);
        let args = args_with(link.handle, allocator);
        // SAFETY: The object still exists, and the device outlives its recordings.
        unsafe {
            link.send(&Body::ApiCall(ApiCall::new(entry, &encode_args(&args))));
            dispatch.call(args);
        }
    }));
    call.answer(vk::Result::SUCCESS);
}
