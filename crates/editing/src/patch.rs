//! Writes a [`FixedState`] and other shaders into the create info of a pipeline or of a library.

use vkreel_codec::ids::PipelineId;
use vkreel_codec::{Arena, array_mut, chain};
use vkreel_device::Gpu;
use vkreel_frame::{Blend, FixedState, Rectangle, Result, Shader, StencilFace, Viewport};
use vkreel_replay::Replayer;
use vulkanalia::prelude::v1_0::*;

use crate::device::{Device, driver_error};

pub(crate) fn viewport(it: &Viewport) -> vk::Viewport {
    vk::Viewport {
        x: it.x.0 as f32,
        y: it.y.0 as f32,
        width: it.width.0 as f32,
        height: it.height.0 as f32,
        min_depth: it.min_depth.0 as f32,
        max_depth: it.max_depth.0 as f32,
    }
}

pub(crate) fn scissor(&Rectangle { x, y, width, height }: &Rectangle) -> vk::Rect2D {
    vk::Rect2D {
        offset: vk::Offset2D { x, y },
        extent: vk::Extent2D { width, height },
    }
}

pub(crate) fn front_face(fixed: &FixedState) -> vk::FrontFace {
    if fixed.rasterizer.front_ccw {
        vk::FrontFace::COUNTER_CLOCKWISE
    } else {
        vk::FrontFace::CLOCKWISE
    }
}

pub(crate) fn stencil_face(face: &StencilFace) -> vk::StencilOpState {
    vk::StencilOpState {
        fail_op: *face.fail_op,
        pass_op: *face.pass_op,
        depth_fail_op: *face.depth_fail_op,
        compare_op: *face.function,
        compare_mask: face.compare_mask,
        write_mask: face.write_mask,
        reference: face.reference,
    }
}

pub(crate) fn attachment(blend: &Blend) -> vk::PipelineColorBlendAttachmentState {
    vk::PipelineColorBlendAttachmentState {
        blend_enable: blend.enabled.into(),
        src_color_blend_factor: *blend.color.source,
        dst_color_blend_factor: *blend.color.destination,
        color_blend_op: *blend.color.operation,
        src_alpha_blend_factor: *blend.alpha.source,
        dst_alpha_blend_factor: *blend.alpha.destination,
        alpha_blend_op: *blend.alpha.operation,
        color_write_mask: *blend.write_mask,
    }
}

fn overwrite<T, U>(places: &mut [T], values: &[U], convert: impl Fn(&U) -> T) {
    places
        .iter_mut()
        .zip(values)
        .for_each(|(place, value)| *place = convert(value));
}

/// Changes the state structs that the info has. A capture holds only those that Vulkan reads.
///
/// # Safety
/// `info` is decoded into `arena`.
pub(crate) unsafe fn write_state(info: &mut vk::GraphicsPipelineCreateInfo, fixed: &FixedState, arena: &Arena) {
    // SAFETY: Each pointer is null or leads into the arena.
    unsafe {
        for state in array_mut(&mut info.input_assembly_state) {
            (state.topology, state.primitive_restart_enable) = (*fixed.topology, fixed.primitive_restart.into());
        }
        for state in array_mut(&mut info.viewport_state) {
            overwrite(array_mut(&mut state.viewports), &fixed.viewports, viewport);
            overwrite(array_mut(&mut state.scissors), &fixed.scissors, scissor);
        }
        if let Some(state) = chain::find_mut::<vk::PipelineDiscardRectangleStateCreateInfoEXT>(info.next) {
            overwrite(
                array_mut(&mut state.discard_rectangles),
                &fixed.discard_rectangles.rectangles,
                scissor,
            );
        }
        for state in array_mut(&mut info.rasterization_state) {
            let wanted = &fixed.rasterizer;
            state.polygon_mode = *wanted.fill_mode;
            state.cull_mode = *wanted.cull_mode;
            state.front_face = front_face(fixed);
            state.rasterizer_discard_enable = wanted.discard.into();
            state.depth_clamp_enable = wanted.depth_clamp.into();
            state.depth_bias_enable = wanted.depth_bias_enable.into();
            state.depth_bias_constant_factor = wanted.depth_bias.0 as f32;
            state.depth_bias_clamp = wanted.depth_bias_clamp.0 as f32;
            state.depth_bias_slope_factor = wanted.depth_bias_slope.0 as f32;
            state.line_width = wanted.line_width.0 as f32;
            if let Some(clip) = chain::find_mut::<vk::PipelineRasterizationDepthClipStateCreateInfoEXT>(state.next) {
                clip.depth_clip_enable = wanted.depth_clip.unwrap_or(!wanted.depth_clamp).into();
            }
        }
        for state in array_mut(&mut info.multisample_state) {
            let wanted = &fixed.multisample;
            [state.alpha_to_coverage_enable, state.sample_shading_enable] =
                [wanted.alpha_to_coverage, wanted.sample_shading].map(vk::Bool32::from);
            state.min_sample_shading = wanted.min_sample_shading.0 as f32;
            if wanted.sample_mask != u32::MAX || !state.sample_mask.is_null() {
                state.sample_mask = arena.slice(&[wanted.sample_mask, u32::MAX]).as_ptr();
            }
        }
        for state in array_mut(&mut info.depth_stencil_state) {
            let depth = &fixed.depth;
            let stencil = &fixed.stencil;
            state.depth_test_enable = depth.depth_enable.into();
            state.depth_write_enable = depth.depth_write_mask.into();
            state.depth_bounds_test_enable = depth.bounds_enable.into();
            state.stencil_test_enable = stencil.stencil_enable.into();
            state.depth_compare_op = *depth.depth_function;
            [state.min_depth_bounds, state.max_depth_bounds] = depth.bounds.map(|bound| bound.0 as f32);
            (state.front, state.back) = (stencil_face(&stencil.front), stencil_face(&stencil.back));
        }
        for state in array_mut(&mut info.color_blend_state) {
            let wanted = &fixed.color_blend;
            (state.logic_op_enable, state.logic_op) = (wanted.logic_op_enable.into(), *wanted.logic_op);
            state.blend_constants = wanted.blend_factor.map(|factor| factor.0 as f32);
            overwrite(array_mut(&mut state.attachments), &wanted.blends, attachment);
            if let Some(writes) = chain::find_mut::<vk::PipelineColorWriteCreateInfoEXT>(state.next) {
                let enables = array_mut(&mut writes.color_write_enables);
                overwrite(enables, &wanted.blends, |blend| (!blend.writes_disabled).into());
            }
        }
    }
}

/// A module that takes the place of a stage's code.
pub(crate) struct NewStage<'a> {
    pub stage: vk::ShaderStageFlags,
    pub module: vk::ShaderModule,
    pub entry_point: &'a str,
}

pub(crate) fn stage_flags(shader: &Shader) -> vk::ShaderStageFlags {
    vk::ShaderStageFlags::from_bits_truncate(shader.stage.vulkan_bit())
}

pub(crate) struct OwnedModule(Gpu, vk::ShaderModule);

impl OwnedModule {
    pub fn new(device: &Device, replayer: &Replayer, pipeline: PipelineId, shader: &Shader) -> Result<Self> {
        let words = replayer.fit_shader(replayer.device_id(pipeline)?, shader.code()?)?;
        let info = vk::ShaderModuleCreateInfo::builder()
            .code(&words)
            .code_size(4 * words.len());
        // SAFETY: The code has been parsed, and outlives the call.
        let module = unsafe { device.gpu.create_shader_module(&info, None) }.map_err(driver_error)?;
        Ok(Self(device.gpu.clone(), module))
    }

    /// `shader` is the one that the module was made of.
    pub fn stage<'a>(&self, shader: &'a Shader) -> NewStage<'a> {
        NewStage {
            stage: stage_flags(shader),
            module: self.1,
            entry_point: &shader.entry_point,
        }
    }
}

impl Drop for OwnedModule {
    fn drop(&mut self) {
        // SAFETY: The module is ours, and no pipeline is being built from it.
        unsafe { self.0.destroy_shader_module(self.1, None) };
    }
}

/// # Safety
/// `info` is decoded into `arena`.
pub(crate) unsafe fn write_stage(info: &mut vk::PipelineShaderStageCreateInfo, stages: &[NewStage], arena: &Arena) {
    use vk::StructureType as Type;
    if let Some(new) = stages.iter().find(|new| new.stage == info.stage) {
        (info.module, info.name) = (new.module, arena.text(new.entry_point.as_bytes()));
        let gives_code = |s_type| {
            matches!(
                s_type,
                Type::SHADER_MODULE_CREATE_INFO | Type::PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT
            )
        };
        // SAFETY: The chain is decoded.
        unsafe { chain::remove(&mut info.next, gives_code) };
    }
}

/// Also adds a new fragment or geometry shader to the pipeline, or the library, that has a place for one.
///
/// # Safety
/// `info` is decoded into `arena`.
pub(crate) unsafe fn write_stages(info: &mut vk::GraphicsPipelineCreateInfo, stages: &[NewStage], arena: &Arena) {
    const FRAGMENT: vk::ShaderStageFlags = vk::ShaderStageFlags::FRAGMENT;
    const GEOMETRY: vk::ShaderStageFlags = vk::ShaderStageFlags::GEOMETRY;
    // SAFETY: The stages and the chain are decoded.
    unsafe {
        let mut all = array_mut(&mut info.stages).to_vec();
        let has_place = match chain::find::<vk::GraphicsPipelineLibraryCreateInfoEXT>(info.next) {
            Some(library) => library
                .flags
                .contains(vk::GraphicsPipelineLibraryFlagsEXT::FRAGMENT_SHADER),
            None => !all.is_empty(),
        };
        if has_place && stages.iter().any(|new| new.stage == FRAGMENT) && all.iter().all(|own| own.stage != FRAGMENT) {
            all.push(vk::PipelineShaderStageCreateInfo {
                stage: FRAGMENT,
                ..Default::default()
            });
        }
        let has = |stage| all.iter().any(|own| own.stage == stage);
        if has(vk::ShaderStageFlags::VERTEX) && !has(GEOMETRY) && stages.iter().any(|new| new.stage == GEOMETRY) {
            all.push(vk::PipelineShaderStageCreateInfo {
                stage: GEOMETRY,
                ..Default::default()
            });
        }
        all.iter_mut().for_each(|stage| write_stage(stage, stages, arena));
        if !all.is_empty() {
            (info.stages, info.stage_count) = (arena.slice(&all).as_ptr(), all.len() as u32);
        }
    }
}
