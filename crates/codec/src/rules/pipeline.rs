//! The parts of a pipeline's create info that its libraries, stages and dynamic state make Vulkan ignore.

use vkreel_schema::Described;
use vulkanalia::vk::{self, DynamicState as Dynamic, GraphicsPipelineLibraryFlagsEXT as Part, Handle};

use super::Ignored;
use crate::view::slice;
use crate::{Context, SubpassAttachments, chain};

#[derive(Default)]
pub(super) struct PipelineScope {
    dynamic: Vec<Dynamic>,
    ignores_attachment_formats: bool,
}

/// # Safety
/// `base` points to the struct with this index, as a valid call passes it.
pub(super) unsafe fn ignored_members(
    index: u16,
    base: *const u8,
    scope: &mut PipelineScope,
    context: &dyn Context,
) -> Ignored {
    let is_dynamic = |state| scope.dynamic.contains(&state);
    // SAFETY: Each arm reads its own struct.
    unsafe {
        by_struct! { index, base, else Ignored::NONE;
            GraphicsPipelineCreateInfo(info) => graphics_pipeline(info, scope, context),
            ComputePipelineCreateInfo(info) => ignore!(This: [base_pipeline_handle] if !is_derivative(info.flags, info.next)),
            PipelineRenderingCreateInfo(_) =>
                ignore!(This: [color_attachment_count, color_attachment_formats] if scope.ignores_attachment_formats),
            AttachmentSampleCountInfoAMD(_) =>
                ignore!(This: [color_attachment_count, color_attachment_samples] if scope.ignores_attachment_formats),
            CustomResolveCreateInfoEXT(_) =>
                ignore!(This: [color_attachment_count, color_attachment_formats] if scope.ignores_attachment_formats),
            PipelineViewportStateCreateInfo(_) => ignore!(This:
                [viewports] if is_dynamic(Dynamic::VIEWPORT) || is_dynamic(Dynamic::VIEWPORT_WITH_COUNT),
                [scissors] if is_dynamic(Dynamic::SCISSOR) || is_dynamic(Dynamic::SCISSOR_WITH_COUNT)),
            PipelineMultisampleStateCreateInfo(_) => ignore!(This: [sample_mask] if is_dynamic(Dynamic::SAMPLE_MASK_EXT)),
            PipelineColorBlendStateCreateInfo(_) => ignore!(This:
                [attachments] if [Dynamic::COLOR_BLEND_ENABLE_EXT, Dynamic::COLOR_BLEND_EQUATION_EXT, Dynamic::COLOR_WRITE_MASK_EXT]
                    .into_iter()
                    .all(is_dynamic)),
            PipelineDiscardRectangleStateCreateInfoEXT(_) =>
                ignore!(This: [discard_rectangles] if is_dynamic(Dynamic::DISCARD_RECTANGLE_EXT)),
            PipelineViewportWScalingStateCreateInfoNV(info) => ignore!(This:
                [viewport_w_scalings] if is_dynamic(Dynamic::VIEWPORT_W_SCALING_NV) || info.viewport_w_scaling_enable == vk::FALSE),
            PipelineViewportExclusiveScissorStateCreateInfoNV(_) =>
                ignore!(This: [exclusive_scissors] if is_dynamic(Dynamic::EXCLUSIVE_SCISSOR_NV)),
            PipelineViewportShadingRateImageStateCreateInfoNV(_) =>
                ignore!(This: [shading_rate_palettes] if is_dynamic(Dynamic::VIEWPORT_SHADING_RATE_PALETTE_NV)),
            PipelineCoverageModulationStateCreateInfoNV(info) =>
                ignore!(This: [coverage_modulation_table] if info.coverage_modulation_table_enable == vk::FALSE),
        }
    }
}

/// A chained struct of wider flags replaces the create info's own.
unsafe fn create_flags(flags: vk::PipelineCreateFlags, next: *const std::ffi::c_void) -> vk::PipelineCreateFlags {
    // SAFETY: The chain is part of a valid call.
    let wider = unsafe { chain::find::<vk::PipelineCreateFlags2CreateInfo>(next) };
    wider.map_or(flags, |wider| {
        vk::PipelineCreateFlags::from_bits_truncate(wider.flags.bits() as u32)
    })
}

unsafe fn is_derivative(flags: vk::PipelineCreateFlags, next: *const std::ffi::c_void) -> bool {
    // SAFETY: The chain is part of a valid call.
    unsafe { create_flags(flags, next) }.contains(vk::PipelineCreateFlags::DERIVATIVE)
}

/// The parts that the create info itself describes.
unsafe fn own_parts(info: &vk::GraphicsPipelineCreateInfo) -> Part {
    // SAFETY: The chain is part of a valid call.
    unsafe {
        if let Some(library) = chain::find::<vk::GraphicsPipelineLibraryCreateInfoEXT>(info.next) {
            return library.flags;
        }
        let links =
            chain::find::<vk::PipelineLibraryCreateInfoKHR>(info.next).is_some_and(|list| list.library_count > 0);
        let is_library = create_flags(info.flags, info.next).contains(vk::PipelineCreateFlags::LIBRARY_KHR);
        if links || is_library {
            Part::empty()
        } else {
            Part::all()
        }
    }
}

unsafe fn graphics_pipeline(
    info: &vk::GraphicsPipelineCreateInfo,
    scope: &mut PipelineScope,
    context: &dyn Context,
) -> Ignored {
    // SAFETY: Each pointer is read only once the members before it have shown that Vulkan reads it too.
    unsafe {
        let dynamic = info.dynamic_state.as_ref();
        scope.dynamic = dynamic.map_or_else(Vec::new, |it| slice(it.dynamic_states, it.dynamic_state_count).to_vec());
        let is_dynamic = |state| scope.dynamic.contains(&state);

        let parts = own_parts(info);
        let pre_raster = parts.contains(Part::PRE_RASTERIZATION_SHADERS);
        let has_stages = pre_raster || parts.contains(Part::FRAGMENT_SHADER);
        let stages = slice(info.stages, if has_stages { info.stage_count } else { 0 });
        let has_stage = |wanted: vk::ShaderStageFlags| stages.iter().any(|stage| stage.stage.intersects(wanted));
        let vertex_input = parts.contains(Part::VERTEX_INPUT_INTERFACE) && !has_stage(vk::ShaderStageFlags::MESH_EXT);
        let discards = pre_raster
            && !is_dynamic(Dynamic::RASTERIZER_DISCARD_ENABLE)
            && info
                .rasterization_state
                .as_ref()
                .is_some_and(|state| state.rasterizer_discard_enable != vk::FALSE);
        let fragment = parts.contains(Part::FRAGMENT_SHADER) && !discards;
        let output = parts.contains(Part::FRAGMENT_OUTPUT_INTERFACE) && !discards;

        let uses_render_pass = has_stages || parts.contains(Part::FRAGMENT_OUTPUT_INTERFACE);
        let rendering = chain::find::<vk::PipelineRenderingCreateInfo>(info.next);
        let attachments = if uses_render_pass && !info.render_pass.is_null() {
            context.subpass_attachments(info.render_pass, info.subpass)
        } else {
            let has_depth_or_stencil = |formats: &vk::PipelineRenderingCreateInfo| {
                [formats.depth_attachment_format, formats.stencil_attachment_format] != [vk::Format::UNDEFINED; 2]
            };
            SubpassAttachments {
                color: rendering.is_some_and(|formats| formats.color_attachment_count > 0),
                // A fragment shader library does not know its attachments yet.
                depth_stencil: !output || rendering.is_some_and(has_depth_or_stencil),
            }
        };

        let ignored = ignore!(vk::GraphicsPipelineCreateInfo:
            [stage_count, stages] if !has_stages,
            [vertex_input_state] if !vertex_input || is_dynamic(Dynamic::VERTEX_INPUT_EXT),
            [input_assembly_state] if !vertex_input,
            [tessellation_state] if !has_stage(vk::ShaderStageFlags::TESSELLATION_CONTROL | vk::ShaderStageFlags::TESSELLATION_EVALUATION),
            [viewport_state] if !pre_raster || discards,
            [rasterization_state] if !pre_raster,
            [multisample_state] if !fragment && !output,
            [depth_stencil_state] if !fragment || !attachments.depth_stencil,
            [color_blend_state] if !output || !attachments.color,
            [base_pipeline_handle] if !is_derivative(info.flags, info.next),
        );
        scope.ignores_attachment_formats =
            !parts.contains(Part::FRAGMENT_OUTPUT_INTERFACE) || !info.render_pass.is_null();
        ignored
    }
}
