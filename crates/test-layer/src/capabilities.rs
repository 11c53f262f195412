//! A GPU with other extensions, formats and limits than lavapipe.

use std::ffi::c_char;
use std::ptr::null_mut;

use vulkanalia::vk::{self, Format};

use crate::hooks::{Hook, enumerate, find};
use crate::lavapipe::instance_commands;
use crate::quirks::quirks;

pub fn hook(name: &str) -> Option<Hook> {
    let formats = quirks().few_formats || quirks().no_float_filter || quirks().no_blending;
    let either = is_another_gpu() || quirks().wide_subgroups;
    Some(match name {
        "vkEnumerateDeviceExtensionProperties" => enumerate_extensions as Hook,
        "vkGetPhysicalDeviceProperties" if either => get_properties as Hook,
        "vkGetPhysicalDeviceProperties2" if either => get_properties2 as Hook,
        "vkGetPhysicalDeviceFeatures2" if quirks().few_formats => get_features2 as Hook,
        "vkGetPhysicalDeviceFormatProperties" if formats => get_format_properties as Hook,
        "vkGetPhysicalDeviceFormatProperties2" if formats => get_format_properties2 as Hook,
        _ => return None,
    })
}

unsafe extern "system" fn enumerate_extensions(
    physical: vk::PhysicalDevice,
    layer: *const c_char,
    count: *mut u32,
    properties: *mut vk::ExtensionProperties,
) -> vk::Result {
    let real = instance_commands().enumerate_device_extension_properties;
    let mut real_count = 0;
    let _ = real(physical, layer, &mut real_count, null_mut());
    let mut extensions = vec![vk::ExtensionProperties::default(); real_count as usize];
    let _ = real(physical, layer, &mut real_count, extensions.as_mut_ptr());
    extensions
        .retain(|it| !quirks().no_host_import || it.extension_name != vk::EXT_EXTERNAL_MEMORY_HOST_EXTENSION.name);
    let counters = vk::ExtensionProperties {
        extension_name: vk::KHR_PERFORMANCE_QUERY_EXTENSION.name,
        spec_version: 1,
    };
    extensions.extend(quirks().driver_counters.then_some(counters));
    enumerate(&extensions, count, properties, |slot, extension| *slot = extension)
}

fn is_another_gpu() -> bool {
    let it = quirks();
    it.few_formats || it.tight_limits || it.coarse_offsets || it.no_float_filter || it.no_blending || it.other_addresses
}

fn is_hidden(format: Format) -> bool {
    let is_rare = matches!(format, Format::D24_UNORM_S8_UINT | Format::X8_D24_UNORM_PACK32)
        || (Format::BC1_RGB_UNORM_BLOCK..=Format::BC7_SRGB_BLOCK).contains(&format);
    quirks().few_formats && is_rare
}

fn hide_features(format: Format, properties: &mut vk::FormatProperties) {
    if quirks().no_float_filter && format == Format::R32_SFLOAT {
        properties.optimal_tiling_features -= vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR;
    }
    if quirks().no_blending {
        properties.optimal_tiling_features -= vk::FormatFeatureFlags::COLOR_ATTACHMENT_BLEND;
    }
}

unsafe extern "system" fn get_properties(physical: vk::PhysicalDevice, properties: *mut vk::PhysicalDeviceProperties) {
    (instance_commands().get_physical_device_properties)(physical, properties);
    let properties = &mut *properties;
    properties.device_id += u32::from(is_another_gpu());
    if quirks().coarse_offsets {
        properties.limits.min_uniform_buffer_offset_alignment = 1024;
    }
    if quirks().tight_limits {
        properties.limits.max_push_constants_size = 4;
    }
}

unsafe extern "system" fn get_properties2(physical: vk::PhysicalDevice, all: *mut vk::PhysicalDeviceProperties2) {
    (instance_commands().get_physical_device_properties2)(physical, all);
    get_properties(physical, &raw mut (*all).properties);
    let s_type = vk::StructureType::PHYSICAL_DEVICE_SUBGROUP_PROPERTIES;
    if let Some(subgroups) = find::<vk::PhysicalDeviceSubgroupProperties>((*all).next, s_type) {
        (*subgroups).subgroup_size <<= u32::from(quirks().wide_subgroups);
    }
    let s_type = vk::StructureType::PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR;
    let rays = find::<vk::PhysicalDeviceRayTracingPipelinePropertiesKHR>((*all).next, s_type);
    if let Some(rays) = rays.filter(|_| quirks().other_addresses) {
        (
            (*rays).shader_group_base_alignment,
            (*rays).shader_group_handle_alignment,
        ) = (64, 32);
    }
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
    hide_features(format, &mut *properties);
}

unsafe extern "system" fn get_format_properties2(
    physical: vk::PhysicalDevice,
    format: Format,
    properties: *mut vk::FormatProperties2,
) {
    let format = if is_hidden(format) { Format::UNDEFINED } else { format };
    (instance_commands().get_physical_device_format_properties2)(physical, format, properties);
    hide_features(format, &mut (*properties).format_properties);
}
