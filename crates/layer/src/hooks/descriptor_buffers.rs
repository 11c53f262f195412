//! Descriptors that the program keeps in its own memory.

use vkreel_codec::{Arena, Facts};
use vkreel_device::Describable;
use vkreel_schema::args;
use vulkanalia::vk::{self, DescriptorType, Handle};

use crate::call::Call;
use crate::device::Device;

/// Asks the driver to be able to give this object's descriptors again, where it has that feature.
///
/// # Safety
/// The info is valid.
pub unsafe fn keep_descriptors(device: &Device, info: &mut impl Describable, arena: &Arena) {
    if let Some(data) = &device.patcher.descriptor_data {
        // SAFETY: The caller vouches for it.
        unsafe { data.patch(info, None, arena) };
    }
}

/// # Safety
/// `object` was made from this info, after [`keep_descriptors`].
pub unsafe fn descriptor_data<I: Describable>(device: &Device, _info: &I, object: u64) -> Option<Vec<u8>> {
    // SAFETY: The caller vouches for it.
    unsafe {
        device
            .patcher
            .descriptor_data?
            .of::<I>(&device.dispatch, device.handle, object)
    }
}

pub fn create_sampler(call: &mut Call, device: &Device) {
    let (args, arena, mut facts): (args::CreateSampler, _, _) = (call.args(), Arena::new(), Facts::default());
    // SAFETY: The call's arguments are valid, the patch changes a copy, and the query is about the new sampler.
    unsafe {
        let mut info = *args.create_info;
        keep_descriptors(device, &mut info, &arena);
        call.announce();
        call.forward_with(args::CreateSampler {
            create_info: &raw const info,
            ..args
        });
        if call.has_succeeded() {
            facts.descriptor_data = descriptor_data(device, &info, (*args.sampler).as_raw());
        }
    }
    call.store_with(&facts);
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
