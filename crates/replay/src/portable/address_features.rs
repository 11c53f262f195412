//! Decides whether a device translates addresses, and switches on what that needs.

use vkreel_codec::Arena;
use vkreel_device::Vulkan;
use vkreel_device::patch::{Addresses, Patcher};
use vulkanalia::prelude::v1_1::*;

use super::features::{enable, is_enabled};

/// What translating addresses depends on.
#[derive(Clone, Copy)]
pub(crate) struct AddressFeatures {
    /// Shaders of every stage may store.
    pub can_store_anywhere: bool,
    pub has_structures: bool,
    /// `shaderGroupHandleAlignment`.
    pub group_alignment: u64,
    pub max_group_stride: u64,
}

/// `None` if the program has no addresses, or is to get its own again. `may_repeat` is false on another GPU.
///
/// # Safety
/// `info` has been through [`fit_device`](super::fit_device) and the patcher.
pub(crate) unsafe fn fit_addresses(
    vulkan: &Vulkan,
    physical: vk::PhysicalDevice,
    info: &mut vk::DeviceCreateInfo,
    patcher: &mut Patcher,
    may_repeat: bool,
    arena: &Arena,
) -> Option<AddressFeatures> {
    match patcher.addresses {
        Addresses::Unused => return None,
        Addresses::CaptureReplay | Addresses::HostPointers if may_repeat => return None,
        _ => (patcher.addresses, patcher.descriptor_data) = (Addresses::Unrepeatable, None),
    }
    let mut rays = vk::PhysicalDeviceRayTracingPipelinePropertiesKHR::default();
    // SAFETY: The info and its chain are in the arena, and the device is asked only for what it has.
    unsafe {
        if is_enabled(info, "rayTracingPipeline") {
            let mut all = vk::PhysicalDeviceProperties2::builder().push_next(&mut rays);
            vulkan.instance.get_physical_device_properties2(physical, &mut all);
        }
        let offered = vulkan.instance.get_physical_device_features(physical);
        let can_store_anywhere = offered.vertex_pipeline_stores_and_atomics & offered.fragment_stores_and_atomics != 0;
        if can_store_anywhere {
            enable::<vk::PhysicalDeviceFeatures2>(info, "vertexPipelineStoresAndAtomics", arena);
            enable::<vk::PhysicalDeviceFeatures2>(info, "fragmentStoresAndAtomics", arena);
        }
        Some(AddressFeatures {
            can_store_anywhere,
            has_structures: is_enabled(info, "accelerationStructure"),
            group_alignment: rays.shader_group_handle_alignment.max(4).into(),
            max_group_stride: rays.max_shader_group_stride.into(),
        })
    }
}
