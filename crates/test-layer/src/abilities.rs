//! A GPU that can do less than lavapipe.

use vulkanalia::vk::{self, Format};

use crate::{Hook, instance_commands, quirks};

pub fn hook(name: &str) -> Option<Hook> {
    let (formats, either) = (quirks().few_formats, quirks().few_formats || quirks().tight_limits);
    Some(match name {
        "vkGetPhysicalDeviceProperties" if either => get_properties as Hook,
        "vkGetPhysicalDeviceProperties2" if either => get_properties2 as Hook,
        "vkGetPhysicalDeviceFeatures2" if formats => get_features2 as Hook,
        "vkGetPhysicalDeviceFormatProperties" if formats => get_format_properties as Hook,
        "vkGetPhysicalDeviceFormatProperties2" if formats => get_format_properties2 as Hook,
        _ => return None,
    })
}

fn is_hidden(format: Format) -> bool {
    matches!(format, Format::D24_UNORM_S8_UINT | Format::X8_D24_UNORM_PACK32)
        || (Format::BC1_RGB_UNORM_BLOCK..=Format::BC7_SRGB_BLOCK).contains(&format)
}

unsafe extern "system" fn get_properties(physical: vk::PhysicalDevice, properties: *mut vk::PhysicalDeviceProperties) {
    (instance_commands().get_physical_device_properties)(physical, properties);
    let properties = &mut *properties;
    properties.device_id += 1;
    if quirks().tight_limits {
        properties.limits.min_uniform_buffer_offset_alignment = 1024;
        properties.limits.max_push_constants_size = 4;
    }
}

unsafe extern "system" fn get_properties2(physical: vk::PhysicalDevice, all: *mut vk::PhysicalDeviceProperties2) {
    (instance_commands().get_physical_device_properties2)(physical, all);
    get_properties(physical, &raw mut (*all).properties);
}

unsafe extern "system" fn get_features2(physical: vk::PhysicalDevice, all: *mut vk::PhysicalDeviceFeatures2) {
    (instance_commands().get_physical_device_features2)(physical, all);
    (*all).features.texture_compression_bc = vk::FALSE;
}

unsafe extern "system" fn get_format_properties(
    physical: vk::PhysicalDevice,
    format: Format,
    properties: *mut vk::FormatProperties,
) {
    let format = if is_hidden(format) { Format::UNDEFINED } else { format };
    (instance_commands().get_physical_device_format_properties)(physical, format, properties);
}

unsafe extern "system" fn get_format_properties2(
    physical: vk::PhysicalDevice,
    format: Format,
    properties: *mut vk::FormatProperties2,
) {
    let format = if is_hidden(format) { Format::UNDEFINED } else { format };
    (instance_commands().get_physical_device_format_properties2)(physical, format, properties);
}
