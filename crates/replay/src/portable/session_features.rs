//! Switches on what edits and probes need, beyond what the program asked for.

use vkreel_codec::{Arena, Ref, chain, target_mut};
use vkreel_device::Vulkan;
use vkreel_device::patch::{device_extensions, enable_extensions};
use vulkanalia::prelude::v1_0::*;

use super::features::{enable, is_enabled, offered_as};

/// Switches `VK_KHR_performance_query` on, if the GPU has it and the program does not use it. Says whether it did.
///
/// # Safety
/// `info` has been through [`fit_device`](super::fit_device).
pub(crate) unsafe fn enable_driver_counters(
    vulkan: &Vulkan,
    physical: vk::PhysicalDevice,
    info: &mut vk::DeviceCreateInfo,
    arena: &Arena,
) -> bool {
    type Counters = vk::PhysicalDevicePerformanceQueryFeaturesKHR;
    const NAME: &std::ffi::CStr = c"VK_KHR_performance_query";
    // SAFETY: The info and its chain are in the arena.
    unsafe {
        let can_count = vk::version_minor(vulkan.instance.get_physical_device_properties(physical).api_version) >= 2
            && device_extensions(&vulkan.dispatch, physical)
                .iter()
                .any(|it| it.extension_name.as_cstr() == NAME)
            && offered_as::<Counters>(vulkan, physical, arena).performance_counter_query_pools != vk::FALSE
            && !Ref::new(&*info)
                .texts(|info| &info.enabled_extension_names)
                .contains(&NAME.to_string_lossy());
        if can_count {
            enable_extensions(info, &[NAME], arena);
            enable::<Counters>(info, "performanceCounterQueryPools", arena);
            enable::<vk::PhysicalDeviceHostQueryResetFeatures>(info, "hostQueryReset", arena);
        }
        can_count
    }
}

/// What probes may use beyond the core features.
#[derive(Clone, Copy, Debug, Default)]
pub struct ProbeFeatures {
    /// `fragmentShaderPixelInterlock`.
    pub pixel_interlock: bool,
    /// `separateDepthStencilLayouts`.
    pub separate_layouts: bool,
    /// It is a software driver that can import the host's pages, whose addresses its shaders then use.
    pub imports_pages: bool,
    /// `multiviewGeometryShader`, for a program that tessellates in multiview passes or asks for this itself.
    pub multiview_geometry: bool,
    /// `shaderDrawParameters`.
    pub draw_parameters: bool,
}

/// # Safety
/// `info` has been through [`fit_device`](super::fit_device).
pub(crate) unsafe fn enable_probe_features(
    vulkan: &Vulkan,
    physical: vk::PhysicalDevice,
    info: &mut vk::DeviceCreateInfo,
    arena: &Arena,
) -> ProbeFeatures {
    type Interlock = vk::PhysicalDeviceFragmentShaderInterlockFeaturesEXT;
    type Layouts = vk::PhysicalDeviceSeparateDepthStencilLayoutsFeatures;
    const HOST_MEMORY: &std::ffi::CStr = c"VK_EXT_external_memory_host";
    const NON_SEMANTIC: &std::ffi::CStr = c"VK_KHR_shader_non_semantic_info";
    const INTERLOCK: &std::ffi::CStr = c"VK_EXT_fragment_shader_interlock";
    // SAFETY: The info and its chain are in the arena.
    unsafe {
        let properties = vulkan.instance.get_physical_device_properties(physical);
        if vk::version_minor(properties.api_version) < 2 {
            return ProbeFeatures::default();
        }
        let extensions = device_extensions(&vulkan.dispatch, physical);
        let offers = |name| extensions.iter().any(|it| it.extension_name.as_cstr() == name);
        let imports_pages = properties.device_type == vk::PhysicalDeviceType::CPU && offers(HOST_MEMORY);
        if imports_pages {
            enable_extensions(info, &[HOST_MEMORY], arena);
        }
        // An edit may print.
        if offers(NON_SEMANTIC) {
            enable_extensions(info, &[NON_SEMANTIC], arena);
        }
        let pixel_interlock = offers(INTERLOCK)
            && offered_as::<Interlock>(vulkan, physical, arena).fragment_shader_pixel_interlock != vk::FALSE;
        if pixel_interlock {
            enable_extensions(info, &[INTERLOCK], arena);
            enable::<Interlock>(info, "fragmentShaderPixelInterlock", arena);
        }
        let layouts = offered_as::<Layouts>(vulkan, physical, arena);
        let separate_layouts = layouts.separate_depth_stencil_layouts != vk::FALSE;
        if separate_layouts {
            enable::<Layouts>(info, "separateDepthStencilLayouts", arena);
        }
        type Views = vk::PhysicalDeviceMultiviewFeatures;
        let is_on = |name| is_enabled(info, name);
        let multiview_geometry = (is_on("multiviewTessellationShader") || is_on("multiviewGeometryShader"))
            && offered_as::<Views>(vulkan, physical, arena).multiview_geometry_shader != vk::FALSE;
        if multiview_geometry {
            enable::<Views>(info, "multiviewGeometryShader", arena);
        }
        type Parameters = vk::PhysicalDeviceShaderDrawParametersFeatures;
        let parameters = offered_as::<Parameters>(vulkan, physical, arena);
        let draw_parameters = parameters.shader_draw_parameters != vk::FALSE;
        if draw_parameters {
            enable::<Parameters>(info, "shaderDrawParameters", arena);
        }
        ProbeFeatures {
            draw_parameters,
            multiview_geometry,
            pixel_interlock,
            separate_layouts,
            imports_pages,
        }
    }
}

/// Edits need features that the program may not have asked for. Gives the core features that are then on.
///
/// # Safety
/// `info` has been through [`fit_device`](super::fit_device).
pub(crate) unsafe fn enable_session_features(
    vulkan: &Vulkan,
    physical: vk::PhysicalDevice,
    info: &mut vk::DeviceCreateInfo,
    arena: &Arena,
) -> vk::PhysicalDeviceFeatures {
    type Addresses = vk::PhysicalDeviceBufferDeviceAddressFeatures;
    // SAFETY: The info and its chain are in the arena.
    unsafe {
        let names = Ref::new(&*info).texts(|info| &info.enabled_extension_names);
        let [has_shader_objects, has_older] =
            ["VK_EXT_shader_object", "VK_EXT_buffer_device_address"].map(|name| names.contains(&name.into()));
        let mut all = vulkan.instance.get_physical_device_features(physical);
        let in_chain = chain::find_mut::<vk::PhysicalDeviceFeatures2>(info.next).map(|both| &mut both.features);
        let features = in_chain.or_else(|| target_mut(&mut info.enabled_features));
        let own = features.as_deref().copied().unwrap_or_default();
        // Robustness changes what a faulty shader reads, and how fast any runs.
        all.robust_buffer_access = own.robust_buffer_access;
        // With it, a geometry or tessellation shader that makes points has to give them a size.
        all.shader_tessellation_and_geometry_point_size = own.shader_tessellation_and_geometry_point_size;
        if has_shader_objects {
            // Each of these makes a draw need a command that the program may never have recorded.
            (all.depth_clamp, all.depth_bounds) = (own.depth_clamp, own.depth_bounds);
            (all.alpha_to_one, all.logic_op) = (own.alpha_to_one, own.logic_op);
            (all.geometry_shader, all.tessellation_shader) = (own.geometry_shader, own.tessellation_shader);
        }
        match features {
            Some(features) => *features = all,
            None => info.enabled_features = arena.value(all),
        }
        let is_core = vk::version_minor(vulkan.instance.get_physical_device_properties(physical).api_version) >= 2;
        let addresses = offered_as::<Addresses>(vulkan, physical, arena);
        if is_core && !has_older && addresses.buffer_device_address != vk::FALSE {
            enable::<Addresses>(info, "bufferDeviceAddress", arena);
        }
        all
    }
}
