//! Descriptors, their templates, and the layouts that recordings outlive.

use vkreel_codec::records::{ApiCall, Body};
use vkreel_codec::{chain, encode_args, slice};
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

/// Each descriptor gets a call of its own, so that a keyframe can repeat those whose objects live. That call has just
/// the bytes that the driver writes, as the program may offer more.
pub fn write_for_heap(call: &mut Call, device: &Device) {
    macro_rules! one_by_one {
        ($command:ident . $infos:ident [$count:ident], $type_of:expr) => {{
            let args: args::$command = call.args();
            call.answer(vk::Result::SUCCESS);
            for (info, place) in slice(args.$infos, args.$count)
                .iter()
                .zip(slice(args.descriptors, args.$count))
            {
                let size = $type_of(info)
                    .map(|kind| args::GetPhysicalDeviceDescriptorSizeEXT::new(device.physical_device, kind))
                    .and_then(|query| device.instance.dispatch.call(query))
                    .filter(|size| *size != 0)
                    .map_or(place.size, |size| place.size.min(size as usize));
                let place = vk::HostAddressRangeEXT { size, ..*place };
                call.with_args(args::$command::new(args.device, 1, info, &place), Call::pass);
                if !call.has_succeeded() {
                    break;
                }
            }
        }};
    }
    // SAFETY: The call's arguments are valid, and so is each part of them.
    unsafe {
        match call.command() {
            Command::WriteSamplerDescriptorsEXT => one_by_one!(
                WriteSamplerDescriptorsEXT.samplers[sampler_count],
                |_| Some(DescriptorType::SAMPLER)
            ),
            _ => one_by_one!(WriteResourceDescriptorsEXT.resources[resource_count], |info| {
                single_type(info)
            }),
        }
    }
}

/// `None` for a view with a Y′CbCr conversion, which takes several descriptors.
///
/// # Safety
/// The info is valid.
unsafe fn single_type(info: &vk::ResourceDescriptorInfoEXT) -> Option<DescriptorType> {
    // SAFETY: The type tells which member of the union is live.
    unsafe {
        let view = match info.type_ {
            DescriptorType::SAMPLED_IMAGE => info.data.image.as_ref().and_then(|it| it.view.as_ref()),
            _ => None,
        };
        let conversion = view.and_then(|it| chain::find::<vk::SamplerYcbcrConversionInfo>(it.next));
        conversion.is_none().then_some(info.type_)
    }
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
