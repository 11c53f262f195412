//! The driver beneath.

use std::sync::{LazyLock, OnceLock};

use vulkanalia::loader::{LibloadingLoader, Loader};
use vulkanalia::vk;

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

pub fn instance_commands() -> &'static vk::InstanceCommands {
    INSTANCE.wait()
}

pub fn device_commands() -> &'static vk::DeviceCommands {
    DEVICE.wait()
}

pub unsafe fn export<T>(name: &str) -> Option<T> {
    Some(std::mem::transmute_copy(
        &LAVAPIPE.as_ref()?.load(name.as_bytes()).ok()?,
    ))
}

/// Only the first call has an effect.
pub unsafe fn load_commands(get_proc_addr: vk::PFN_vkGetInstanceProcAddr, instance: vk::Instance) {
    INSTANCE.get_or_init(|| vk::InstanceCommands::load(|name| get_proc_addr(instance, name)));
    DEVICE.get_or_init(|| vk::DeviceCommands::load(|name| get_proc_addr(instance, name)));
}
