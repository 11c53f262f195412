//! Extensions, and which of them a captured program may see.

use crate::generated::extensions::EXTENSIONS;

/// An extension that the registry lists, whether or not it is captured.
#[derive(Debug)]
pub struct Extension {
    pub name: &'static str,
    pub is_device: bool,
    /// Its commands and structs have rows in the tables.
    pub in_tables: bool,
    pub platform: Option<&'static str>,
    pub promoted_to: Option<&'static str>,
    /// The registry's expression, in which `+` is "and" and `,` is "or".
    pub depends: &'static str,
    /// Indices for [`Struct::at`](crate::Struct::at).
    pub structs: &'static [u16],
    pub commands: &'static [&'static str],
}

const LINUX_PLATFORMS: [&str; 4] = ["xlib", "xlib_xrandr", "xcb", "wayland"];

/// What the tables describe but a replay could not repeat, by reason.
const HIDDEN: &[(&str, &[&str])] = &[
    (
        "it puts values in memory that the driver need not give again at replay",
        &[
            "VK_EXT_opacity_micromap",
            "VK_NVX_image_view_handle",
            "VK_NV_device_generated_commands",
            "VK_NV_ray_tracing",
            "VK_VALVE_descriptor_set_host_mapping",
        ],
    ),
    (
        "it builds pipelines from a driver's own data, which leaves no shader to replay",
        &[
            "VK_EXT_shader_module_identifier",
            "VK_KHR_pipeline_binary",
            "VK_NV_glsl_shader",
        ],
    ),
    (
        "it passes host data whose size Vulkan does not state",
        &[
            "VK_ARM_data_graph",
            "VK_ARM_tensors",
            "VK_NVX_binary_import",
            "VK_NV_cooperative_vector",
            "VK_NV_external_compute_queue",
            "VK_NV_low_latency",
            "VK_NV_optical_flow",
        ],
    ),
    (
        "it writes memory that vkreel cannot name as a buffer or an image",
        &[
            "VK_EXT_memory_decompression",
            "VK_KHR_copy_memory_indirect",
            "VK_NV_cluster_acceleration_structure",
            "VK_NV_copy_memory_indirect",
            "VK_NV_external_memory_rdma",
            "VK_NV_memory_decompression",
            "VK_NV_partitioned_acceleration_structure",
            "VK_QCOM_tile_memory_heap",
        ],
    ),
    (
        "vkreel must choose the address of a mapping to see writes to it",
        &["VK_EXT_map_memory_placed"],
    ),
    (
        "its successor in Vulkan 1.2 is captured",
        &["VK_EXT_buffer_device_address"],
    ),
    (
        "it shows images without presenting them, so frames have no end",
        &["VK_KHR_shared_presentable_image"],
    ),
    (
        "it measures one driver's own counters",
        &["VK_INTEL_performance_query", "VK_ARM_performance_counters_by_region"],
    ),
];

/// Besides those in a core version, the extensions whose commands and state are part of the answers about a frame.
const INSPECTED: &[&str] = &[
    "VK_EXT_color_write_enable",
    "VK_EXT_conditional_rendering",
    "VK_EXT_conservative_rasterization",
    "VK_EXT_debug_marker",
    "VK_EXT_debug_utils",
    "VK_EXT_depth_bias_control",
    "VK_EXT_depth_clip_control",
    "VK_EXT_depth_clip_enable",
    "VK_EXT_descriptor_buffer",
    "VK_EXT_descriptor_heap",
    "VK_EXT_device_generated_commands",
    "VK_EXT_extended_dynamic_state3",
    "VK_EXT_frame_boundary",
    "VK_EXT_graphics_pipeline_library",
    "VK_EXT_mesh_shader",
    "VK_EXT_multi_draw",
    "VK_EXT_mutable_descriptor_type",
    "VK_EXT_provoking_vertex",
    "VK_EXT_shader_object",
    "VK_EXT_transform_feedback",
    "VK_EXT_vertex_input_dynamic_state",
    "VK_KHR_acceleration_structure",
    "VK_KHR_pipeline_library",
    "VK_KHR_ray_query",
    "VK_KHR_ray_tracing_maintenance1",
    "VK_KHR_ray_tracing_pipeline",
    "VK_KHR_swapchain",
    "VK_NV_mesh_shader",
];

impl Extension {
    /// Whether it, or the extension that it became, is part of a version of Vulkan.
    pub fn is_in_core(&self) -> bool {
        let is_core = |name: &str| name.starts_with("VK_VERSION") || Self::named(name).is_some_and(Self::is_in_core);
        self.promoted_to.is_some_and(is_core)
    }

    /// Whether questions about a frame take it into account. The calls of any other captured extension are replayed,
    /// and shown with their arguments.
    pub fn is_inspected(&self) -> bool {
        (self.is_in_core() || INSPECTED.contains(&self.name)) && hidden_reason(self.name).is_none()
    }

    /// In order of name.
    pub fn all() -> &'static [Self] {
        EXTENSIONS
    }

    /// Takes a name such as `VK_KHR_swapchain`. `None` if the registry does not list it.
    pub fn named(name: &str) -> Option<&'static Self> {
        EXTENSIONS.get(EXTENSIONS.binary_search_by_key(&name, |it| it.name).ok()?)
    }
}

/// Why a captured program is not offered the extension `name`, or `None` if it is captured.
pub fn hidden_reason(name: &str) -> Option<String> {
    let Some(extension) = Extension::named(name) else {
        return Some("it is newer than this vkreel".to_owned());
    };
    if let Some((reason, _)) = HIDDEN.iter().find(|(_, names)| names.contains(&name)) {
        return Some((*reason).to_owned());
    }
    if !extension.in_tables {
        return Some(match name.contains("_video_") {
            true => "video coding is not captured".to_owned(),
            false => "provisional extensions are not captured".to_owned(),
        });
    }
    if let Some(platform) = extension.platform.filter(|it| !LINUX_PLATFORMS.contains(it)) {
        return Some(format!("it is for the {platform} platform"));
    }
    let needed = missing_dependency(extension.depends, &|name| hidden_reason(name).is_some());
    needed.map(|needed| format!("it needs {needed}, which is hidden"))
}

/// Whether `name` is one of `others`, or cannot be enabled without one of them.
pub fn needs_one_of(name: &str, others: &[String]) -> bool {
    let is_needed = |extension: &Extension| missing_dependency(extension.depends, &|name| needs_one_of(name, others));
    others.iter().any(|other| other.eq_ignore_ascii_case(name))
        || (!others.is_empty() && Extension::named(name).and_then(is_needed).is_some())
}

/// A missing extension without which the expression cannot hold.
fn missing_dependency(expression: &'static str, is_missing: &dyn Fn(&str) -> bool) -> Option<&'static str> {
    // The operators have equal precedence and bind from the left, so the last one outside brackets is the root.
    let mut depth = 0;
    let root = expression.char_indices().rev().find(|(_, character)| {
        depth += i32::from(*character == ')') - i32::from(*character == '(');
        depth == 0 && "+,".contains(*character)
    });
    let missing = |part| missing_dependency(part, is_missing);
    match root {
        Some((at, '+')) => missing(&expression[..at]).or(missing(&expression[at + 1..])),
        Some((at, _)) => missing(&expression[at + 1..]).and(missing(&expression[..at])),
        None => match expression.strip_prefix('(') {
            Some(inner) => missing(inner.strip_suffix(')')?),
            None => (Extension::named(expression).is_some() && is_missing(expression)).then_some(expression),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_list_names_real_extensions() {
        for name in HIDDEN.iter().flat_map(|(_, names)| *names).chain(INSPECTED) {
            assert!(Extension::named(name).is_some(), "{name}");
        }
    }

    #[test]
    fn an_extension_is_hidden_with_what_it_needs() {
        assert_eq!(hidden_reason("VK_KHR_swapchain"), None);
        assert_eq!(hidden_reason("VK_EXT_graphics_pipeline_library"), None);
        assert!(
            hidden_reason("VK_NV_device_generated_commands_compute")
                .unwrap()
                .contains("which is hidden")
        );
        assert!(needs_one_of(
            "VK_KHR_ray_query",
            &["vk_khr_deferred_host_operations".to_owned()]
        ));
        assert!(!needs_one_of("VK_KHR_swapchain", &["VK_KHR_ray_query".to_owned()]));
        assert!(hidden_reason("VK_KHR_win32_surface").unwrap().contains("win32"));
        assert!(hidden_reason("VK_XYZ_unheard_of").unwrap().contains("newer"));
    }
}
