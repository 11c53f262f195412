//! Makes lavapipe behave like a real GPU, for the tests.
//!
//! Lavapipe has one queue and one memory type, so on it most mistakes about queues and memory go unnoticed. This
//! library wraps it and adds the [`quirks`] that [`QUIRKS_VARIABLE`] names. The loader sees it as a driver, not as a
//! layer: that way it lies beneath the capture layer and the validation layer however those are switched on.
//!
//! Each hook is an `unsafe fn` whose contract is that of the Vulkan command which it stands in for.
#![allow(unsafe_code, unsafe_op_in_unsafe_fn)]

mod abilities;
mod addresses;
mod counters;
mod faults;
mod memory;
mod queues;
mod quirks;

use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute;
use std::sync::{LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};

pub use quirks::QUIRKS_VARIABLE;
use quirks::quirks;
use vulkanalia::loader::{LibloadingLoader, Loader};
use vulkanalia::vk;

/// An entry point of any type.
type Hook = *const ();

static LAVAPIPE: LazyLock<Option<LibloadingLoader>> =
    // SAFETY: this is the system's driver.
    LazyLock::new(|| unsafe { LibloadingLoader::new("libvulkan_lvp.so") }.ok());

/// Whether the driver that this library wraps is installed. Without it, the loader finds no device.
pub fn finds_lavapipe() -> bool {
    LAVAPIPE.is_some()
}

/// Lavapipe's entry points, which are the same for all of its instances and devices.
static INSTANCE: OnceLock<vk::InstanceCommands> = OnceLock::new();
static DEVICE: OnceLock<vk::DeviceCommands> = OnceLock::new();

fn instance_commands() -> &'static vk::InstanceCommands {
    INSTANCE.wait()
}

fn device_commands() -> &'static vk::DeviceCommands {
    DEVICE.wait()
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A Vulkan array, whose pointer may be null where it is empty.
unsafe fn array<'a, T>(pointer: *const T, count: u32) -> &'a [T] {
    if count == 0 {
        &[]
    } else {
        std::slice::from_raw_parts(pointer, count as usize)
    }
}

/// The struct of this type in a chain.
unsafe fn find<T>(mut link: *const c_void, s_type: vk::StructureType) -> Option<*mut T> {
    while let Some(base) = link.cast::<vk::BaseInStructure>().as_ref() {
        if base.s_type == s_type {
            return Some(link.cast_mut().cast());
        }
        link = base.next.cast();
    }
    None
}

/// Answers either half of a call that counts and then fills an array.
unsafe fn enumerate<T: Copy, Slot>(
    items: &[T],
    count: *mut u32,
    slots: *mut Slot,
    fill: fn(&mut Slot, T),
) -> vk::Result {
    *count = if slots.is_null() {
        items.len() as u32
    } else {
        (*count).min(items.len() as u32)
    };
    if !slots.is_null() {
        (0..*count as usize).for_each(|index| fill(&mut *slots.add(index), items[index]));
    }
    if (*count as usize) < items.len() {
        vk::Result::INCOMPLETE
    } else {
        vk::Result::SUCCESS
    }
}

unsafe fn export<T>(name: &str) -> Option<T> {
    Some(std::mem::transmute_copy(
        &LAVAPIPE.as_ref()?.load(name.as_bytes()).ok()?,
    ))
}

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
            abilities::hook,
            faults::hook,
            counters::hook,
            addresses::hook,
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
        INSTANCE.get_or_init(|| vk::InstanceCommands::load(|name| real(instance, name)));
        DEVICE.get_or_init(|| vk::DeviceCommands::load(|name| real(instance, name)));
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
