//! A driver whose acceleration structures are larger than lavapipe's, and whose shader group handles are others.

use vulkanalia::vk::{self, Handle};

use crate::hooks::Hook;
use crate::lavapipe::{device_commands, instance_commands};
use crate::quirks::quirks;

const GROWTH: u64 = 4;

pub fn hook(name: &str) -> Option<Hook> {
    Some(match name {
        _ if !quirks().other_addresses => return None,
        "vkGetAccelerationStructureBuildSizes" => get_build_sizes as Hook,
        "vkCreateRayTracingPipelines" => create_pipelines as Hook,
        _ => return None,
    })
}

/// Lavapipe's own function for a command of an extension.
unsafe fn real<F: Copy>(device: vk::Device, name: &std::ffi::CStr) -> F {
    let function = (instance_commands().get_device_proc_addr)(device, name.as_ptr());
    std::mem::transmute_copy(&function.expect("the device has the extension"))
}

unsafe extern "system" fn get_build_sizes(
    device: vk::Device,
    build_type: vk::AccelerationStructureBuildTypeKHR,
    info: *const vk::AccelerationStructureBuildGeometryInfoKHR,
    counts: *const u32,
    sizes: *mut vk::AccelerationStructureBuildSizesInfoKHR,
) {
    let name = c"vkGetAccelerationStructureBuildSizesKHR";
    real::<vk::PFN_vkGetAccelerationStructureBuildSizesKHR>(device, name)(device, build_type, info, counts, sizes);
    (*sizes).acceleration_structure_size *= GROWTH;
    (*sizes).build_scratch_size *= GROWTH;
    (*sizes).update_scratch_size *= GROWTH;
}

/// Lavapipe numbers groups as it makes them, so making each pipeline twice gives other handles.
unsafe extern "system" fn create_pipelines(
    device: vk::Device,
    operation: vk::DeferredOperationKHR,
    cache: vk::PipelineCache,
    count: u32,
    infos: *const vk::RayTracingPipelineCreateInfoKHR,
    allocator: *const vk::AllocationCallbacks,
    pipelines: *mut vk::Pipeline,
) -> vk::Result {
    let create = real::<vk::PFN_vkCreateRayTracingPipelinesKHR>(device, c"vkCreateRayTracingPipelinesKHR");
    let _ = create(device, Handle::null(), cache, count, infos, allocator, pipelines);
    (0..count as usize).for_each(|at| (device_commands().destroy_pipeline)(device, *pipelines.add(at), allocator));
    create(device, operation, cache, count, infos, allocator, pipelines)
}
