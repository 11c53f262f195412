//! Fits a capture to a GPU other than the one that it was made on.

mod address_features;
mod compressed;
mod decompress;
mod differences;
mod features;
mod formats;
mod limits;
mod needs;
mod session_features;
mod shaders;
mod silent;
mod translate;
mod uploads;
mod walk;

use vkreel_codec::{Arena, DeviceFacts, array_mut};
use vulkanalia::vk;

pub(crate) use self::address_features::{AddressFeatures, fit_addresses};
pub(crate) use self::differences::SilentDifferences;
pub(crate) use self::features::fit_device;
pub use self::session_features::ProbeFeatures;
pub(crate) use self::session_features::{enable_driver_counters, enable_probe_features, enable_session_features};
pub(crate) use self::translate::Translation;
pub(crate) use self::uploads::Compressed;
pub(crate) use self::walk::visit_addresses;
pub use self::walk::visit_structs;
use crate::options::Notes;
use crate::{ReplayError, Result};

pub(crate) fn is_same_gpu(
    recorded: &DeviceFacts,
    properties: &vk::PhysicalDeviceProperties,
    memory: &vk::PhysicalDeviceMemoryProperties,
) -> bool {
    let identity = |gpu: &vk::PhysicalDeviceProperties| (gpu.vendor_id, gpu.device_id, gpu.driver_version);
    identity(&recorded.properties) == identity(properties)
        && memory_type_flags(&recorded.memory) == memory_type_flags(memory)
}

pub(crate) fn memory_type_flags(memory: &vk::PhysicalDeviceMemoryProperties) -> Vec<vk::MemoryPropertyFlags> {
    let types = memory.memory_types.iter().take(memory.memory_type_count as usize);
    types.map(|one| one.property_flags).collect()
}

/// Whether descriptors of buffers need offsets here that they did not need on the capture's GPU.
pub(crate) fn has_coarser_offsets(recorded: Option<&DeviceFacts>, limits: &vk::PhysicalDeviceLimits) -> bool {
    recorded
        .map(|recorded| &recorded.properties.limits)
        .is_none_or(|recorded| {
            recorded.min_uniform_buffer_offset_alignment < limits.min_uniform_buffer_offset_alignment
                || recorded.min_storage_buffer_offset_alignment < limits.min_storage_buffer_offset_alignment
        })
}

/// Keeps the program's queues if this GPU has them all. Otherwise, or if `is_single`, it asks for one queue that can
/// do everything, and returns its family if that is not the only one that the program knew.
///
/// # Safety
/// `info` is decoded.
pub(crate) unsafe fn fit_queues(
    info: &mut vk::DeviceCreateInfo,
    recorded: Option<&DeviceFacts>,
    families: &[vk::QueueFamilyProperties],
    is_single: bool,
    arena: &Arena,
    notes: &Notes,
) -> Result<Option<u32>> {
    // SAFETY: The info is decoded.
    let wanted = unsafe { array_mut(&mut info.queue_create_infos) };
    let is_here = |queues: &vk::DeviceQueueCreateInfo| {
        let family = queues.queue_family_index as usize;
        let both = recorded
            .and_then(|recorded| recorded.queue_families.get(family))
            .zip(families.get(family));
        queues.flags.is_empty()
            && both.is_some_and(|(was, is)| is.queue_flags == was.queue_flags && is.queue_count >= queues.queue_count)
    };
    let has_them_all = wanted.iter().all(is_here);
    let count: u32 = wanted
        .iter()
        .fold(0, |count, queues| count.saturating_add(queues.queue_count));
    if has_them_all && !is_single && count > 0 {
        // A high priority needs privileges.
        wanted.iter_mut().for_each(|queues| queues.next = std::ptr::null());
        return Ok(None);
    }
    let with = |flags| families.iter().position(|family| family.queue_flags.contains(flags));
    let family = with(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE).or_else(|| with(vk::QueueFlags::COMPUTE));
    let family = family.ok_or_else(|| ReplayError::Unsupported("the GPU cannot draw or compute".to_owned()))? as u32;
    if !has_them_all && count > 1 {
        notes.adapt(format!("The work of {count} queues runs on one."));
    }
    let is_unchanged = matches!(wanted, [only] if only.queue_family_index == family);
    let queue = vk::DeviceQueueCreateInfo {
        queue_family_index: family,
        queue_count: 1,
        queue_priorities: arena.value(1.0),
        ..Default::default()
    };
    (info.queue_create_infos, info.queue_create_info_count) = (arena.value(queue), 1);
    Ok((!is_unchanged).then_some(family))
}
