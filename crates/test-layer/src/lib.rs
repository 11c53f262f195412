//! Makes lavapipe behave like a real GPU, for the tests.
//!
//! Lavapipe has one queue and one memory type, so on it most mistakes about queues and memory go unnoticed. This
//! library wraps it and adds the [`quirks`] that [`QUIRKS_VARIABLE`] names. The loader sees it as a driver, not as a
//! layer: that way it lies beneath the capture layer and the validation layer however those are switched on.
//!
//! Each hook is an `unsafe fn` whose contract is that of the Vulkan command which it stands in for.
#![allow(unsafe_code, unsafe_op_in_unsafe_fn)]

mod addresses;
mod capabilities;
mod counters;
mod faults;
mod hooks;
mod lavapipe;
mod memory;
mod queues;
mod quirks;
mod rays;

use std::ffi::{CStr, c_char};
use std::mem::transmute;

use hooks::{Hook, array};
pub use lavapipe::finds_lavapipe;
use lavapipe::{export, instance_commands, load_commands};
pub use quirks::QUIRKS_VARIABLE;
use vulkanalia::vk;

/// What the loader gets for a command, given lavapipe's own entry point for it.
unsafe fn intercept(name: *const c_char, real: vk::PFN_vkVoidFunction) -> vk::PFN_vkVoidFunction {
    let name = CStr::from_ptr(name).to_str().ok()?;
    // A command that became core is hooked under its old name too.
    let core = name.strip_suffix("KHR").unwrap_or(name);
    let hook = match core {
        "vkCreateDevice" => Some(create_device as Hook),
        "vkGetDeviceProcAddr" => Some(get_device_proc_addr as Hook),
        _ => [
            queues::hook,
            memory::hook,
            capabilities::hook,
            faults::hook,
            counters::hook,
            addresses::hook,
            rays::hook,
        ]
        .into_iter()
        .find_map(|hook| hook(core)),
    };
    // The counters' commands are the only ones that lavapipe lacks.
    let real = real.map(|real| real as Hook).or_else(|| counters::hook(core))?;
    transmute(faults::with_crash(name, hook.unwrap_or(real)))
}

#[unsafe(export_name = "vk_icdNegotiateLoaderICDInterfaceVersion")]
unsafe extern "system" fn negotiate(version: *mut u32) -> vk::Result {
    // Later versions let the loader ask for these functions by name, which would hand it lavapipe's own.
    *version = (*version).min(5);
    let real = export::<unsafe extern "system" fn(*mut u32) -> vk::Result>("vk_icdNegotiateLoaderICDInterfaceVersion");
    real.map_or(vk::Result::ERROR_INCOMPATIBLE_DRIVER, |real| real(version))
}

#[unsafe(export_name = "vk_icdGetInstanceProcAddr")]
unsafe extern "system" fn get_instance_proc_addr(
    instance: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    let real = export::<vk::PFN_vkGetInstanceProcAddr>("vk_icdGetInstanceProcAddr")?;
    if instance != vk::Instance::default() {
        load_commands(real, instance);
    }
    intercept(name, real(instance, name))
}

unsafe extern "system" fn get_device_proc_addr(device: vk::Device, name: *const c_char) -> vk::PFN_vkVoidFunction {
    intercept(name, (instance_commands().get_device_proc_addr)(device, name))
}

unsafe extern "system" fn create_device(
    physical: vk::PhysicalDevice,
    info: *const vk::DeviceCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    device: *mut vk::Device,
) -> vk::Result {
    let priority = 1.0;
    let only_queue = vk::DeviceQueueCreateInfo {
        queue_count: 1,
        queue_priorities: &priority,
        ..Default::default()
    };
    let mut extensions = array((*info).enabled_extension_names, (*info).enabled_extension_count).to_vec();
    extensions.retain(|name| CStr::from_ptr(*name) != vk::KHR_PERFORMANCE_QUERY_EXTENSION.name.as_cstr());
    let info = vk::DeviceCreateInfo {
        queue_create_info_count: 1,
        queue_create_infos: &only_queue,
        enabled_extension_count: extensions.len() as u32,
        enabled_extension_names: extensions.as_ptr(),
        ..*info
    };
    counters::set_feature(info.next, vk::FALSE);
    let faked: Vec<_> = addresses::features(info.next)
        .map(|feature| (feature, feature.replace(vk::FALSE)))
        .collect();
    let result = (instance_commands().create_device)(physical, &info, allocator, device);
    faked.into_iter().for_each(|(feature, value)| *feature = value);
    counters::set_feature(info.next, vk::TRUE);
    result
}
