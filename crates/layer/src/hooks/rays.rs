//! Acceleration structures and ray pipelines.

use vkreel_codec::{Arena, Facts};
use vkreel_schema::args;
use vulkanalia::vk::{self, Handle};

use super::descriptor_buffers::{descriptor_data, keep_descriptors};
use super::shaders::note_stores;
use crate::call::Call;
use crate::device::Device;
use crate::support::write;

pub fn create_structure(call: &mut Call, device: &Device) {
    let (args, arena): (args::CreateAccelerationStructureKHR, _) = (call.args(), Arena::new());
    let mut facts = Facts::default();
    device.check_addresses();
    // SAFETY: The call's arguments are valid, the patch changes a copy, and the query is about the new structure.
    unsafe {
        let mut info = *args.create_info;
        keep_descriptors(device, &mut info, &arena);
        call.announce();
        call.forward_with(args::CreateAccelerationStructureKHR {
            create_info: &raw const info,
            ..args
        });
        if call.has_succeeded() {
            let structure = *args.acceleration_structure;
            facts.descriptor_data = descriptor_data(device, &info, structure.as_raw());
            write(&device.objects).structures.insert(structure, (&info).into());
        }
    }
    call.store_with(&facts);
}

pub fn destroy_structure(call: &mut Call, device: &Device) {
    let args: args::DestroyAccelerationStructureKHR = call.args();
    write(&device.objects).structures.remove(&args.acceleration_structure);
    call.pass();
}

/// A deferred build would return its handles long after the call, so it is done at once, as a driver may choose to.
pub fn create_pipelines(call: &mut Call, device: &Device) {
    let args: args::CreateRayTracingPipelinesKHR = call.args();
    note_stores(call, device);
    call.announce();
    // SAFETY: The operation is optional.
    unsafe {
        call.forward_with(args::CreateRayTracingPipelinesKHR {
            deferred_operation: Handle::null(),
            ..args
        })
    };
    call.store();
    if call.has_succeeded() && !args.deferred_operation.is_null() {
        call.answer(vk::Result::OPERATION_NOT_DEFERRED_KHR);
    }
}

pub fn build_on_host(call: &mut Call, device: &Device) {
    device
        .session
        .limitation("the program builds acceleration structures on the host, which is not captured");
    call.pass();
}
