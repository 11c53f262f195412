//! Sets dynamic state from a [`FixedState`].

use vkreel_frame::{Blend, FixedState, Result};
use vkreel_schema::args;
use vulkanalia::vk::{self, DynamicState as Dynamic};

use crate::device::Device;
use crate::patch::{attachment, front_face, scissor, stencil_face, viewport};

/// Each row gives what a state depends on, and the commands that set it.
macro_rules! dynamic_states {
    ($it:ident, $set:ident; $($state:ident: $value:expr => $commands:expr;)*) => {
        /// Shader objects leave every state dynamic.
        pub(crate) const OF_SHADER_OBJECTS: &[Dynamic] = &[$(Dynamic::$state),*];

        pub(crate) fn differs(state: Dynamic, one: &FixedState, other: &FixedState) -> bool {
            match state {
                $(Dynamic::$state => ({ let $it = one; $value }) != ({ let $it = other; $value }),)*
                Dynamic::VIEWPORT => one.viewports != other.viewports,
                Dynamic::SCISSOR => one.scissors != other.scissors,
                _ => false,
            }
        }

        pub(crate) fn set(device: &Device, command_buffer: vk::CommandBuffer, state: Dynamic, $it: &FixedState) -> Result<()> {
            macro_rules! $set {
                ($name:ident $fields:tt) => { with_command_buffer!(device, command_buffer, $name $fields) };
            }
            match state {
                $(Dynamic::$state => $commands,)*
                Dynamic::VIEWPORT => {
                    let all: Vec<_> = $it.viewports.iter().map(viewport).collect();
                    $set!(CmdSetViewport { first_viewport: 0, viewport_count: all.len() as u32, viewports: all.as_ptr() })
                }
                Dynamic::SCISSOR => {
                    let all: Vec<_> = $it.scissors.iter().map(scissor).collect();
                    $set!(CmdSetScissor { first_scissor: 0, scissor_count: all.len() as u32, scissors: all.as_ptr() })
                }
                _ => Ok(()),
            }
        }
    };
}

macro_rules! with_command_buffer {
    ($device:ident, $command_buffer:ident, $name:ident { $($field:ident: $value:expr),* $(,)? }) => {{
        let arguments = args::$name { command_buffer: $command_buffer, $($field: $value),* };
        // SAFETY: The program made this state dynamic, so the device has the command, and its arrays outlive it.
        unsafe { $device.call(arguments) }
    }};
}

pub(crate) fn comes_before_rasterizing(state: Dynamic) -> bool {
    matches!(
        state,
        Dynamic::PRIMITIVE_TOPOLOGY | Dynamic::PRIMITIVE_RESTART_ENABLE | Dynamic::RASTERIZER_DISCARD_ENABLE
    )
}

fn blends<T>(fixed: &FixedState, pick: impl Fn(&Blend) -> T) -> Vec<T> {
    fixed.color_blend.blends.iter().map(pick).collect()
}

fn faces(fixed: &FixedState, set: impl Fn(vk::StencilFaceFlags, vk::StencilOpState) -> Result<()>) -> Result<()> {
    set(vk::StencilFaceFlags::FRONT, stencil_face(&fixed.stencil.front))?;
    set(vk::StencilFaceFlags::BACK, stencil_face(&fixed.stencil.back))
}

/// Sets a state that has a value for each colour attachment, if there is any.
fn each_blend<T>(values: Vec<T>, set: impl Fn(u32, *const T) -> Result<()>) -> Result<()> {
    if values.is_empty() {
        Ok(())
    } else {
        set(values.len() as u32, values.as_ptr())
    }
}

fn equation(blend: &Blend) -> vk::ColorBlendEquationEXT {
    let state = attachment(blend);
    vk::ColorBlendEquationEXT {
        src_color_blend_factor: state.src_color_blend_factor,
        dst_color_blend_factor: state.dst_color_blend_factor,
        color_blend_op: state.color_blend_op,
        src_alpha_blend_factor: state.src_alpha_blend_factor,
        dst_alpha_blend_factor: state.dst_alpha_blend_factor,
        alpha_blend_op: state.alpha_blend_op,
    }
}

dynamic_states! { it, set;
    PRIMITIVE_TOPOLOGY: it.topology => set!(CmdSetPrimitiveTopology { primitive_topology: *it.topology });
    PRIMITIVE_RESTART_ENABLE: it.primitive_restart =>
        set!(CmdSetPrimitiveRestartEnable { primitive_restart_enable: it.primitive_restart.into() });
    VIEWPORT_WITH_COUNT: &it.viewports => {
        let all: Vec<_> = it.viewports.iter().map(viewport).collect();
        set!(CmdSetViewportWithCount { viewport_count: all.len() as u32, viewports: all.as_ptr() })
    };
    SCISSOR_WITH_COUNT: &it.scissors => {
        let all: Vec<_> = it.scissors.iter().map(scissor).collect();
        set!(CmdSetScissorWithCount { scissor_count: all.len() as u32, scissors: all.as_ptr() })
    };
    DISCARD_RECTANGLE_EXT: &it.discard_rectangles.rectangles => {
        let all: Vec<_> = it.discard_rectangles.rectangles.iter().map(scissor).collect();
        set!(CmdSetDiscardRectangleEXT { first_discard_rectangle: 0, discard_rectangle_count: all.len() as u32, discard_rectangles: all.as_ptr() })
    };
    POLYGON_MODE_EXT: it.rasterizer.fill_mode => set!(CmdSetPolygonModeEXT { polygon_mode: *it.rasterizer.fill_mode });
    CULL_MODE: it.rasterizer.cull_mode => set!(CmdSetCullMode { cull_mode: *it.rasterizer.cull_mode });
    FRONT_FACE: it.rasterizer.front_ccw => set!(CmdSetFrontFace { front_face: front_face(it) });
    RASTERIZER_DISCARD_ENABLE: it.rasterizer.discard =>
        set!(CmdSetRasterizerDiscardEnable { rasterizer_discard_enable: it.rasterizer.discard.into() });
    DEPTH_CLAMP_ENABLE_EXT: it.rasterizer.depth_clamp =>
        set!(CmdSetDepthClampEnableEXT { depth_clamp_enable: it.rasterizer.depth_clamp.into() });
    DEPTH_CLIP_ENABLE_EXT: it.rasterizer.depth_clip =>
        set!(CmdSetDepthClipEnableEXT { depth_clip_enable: it.rasterizer.depth_clip.unwrap_or(!it.rasterizer.depth_clamp).into() });
    DEPTH_BIAS_ENABLE: it.rasterizer.depth_bias_enable =>
        set!(CmdSetDepthBiasEnable { depth_bias_enable: it.rasterizer.depth_bias_enable.into() });
    DEPTH_BIAS: [it.rasterizer.depth_bias, it.rasterizer.depth_bias_clamp, it.rasterizer.depth_bias_slope] => set!(CmdSetDepthBias {
        depth_bias_constant_factor: it.rasterizer.depth_bias.0 as f32,
        depth_bias_clamp: it.rasterizer.depth_bias_clamp.0 as f32,
        depth_bias_slope_factor: it.rasterizer.depth_bias_slope.0 as f32,
    });
    LINE_WIDTH: (it.rasterizer.line_width, it.rasterizer.fill_mode) =>
        set!(CmdSetLineWidth { line_width: Some(it.rasterizer.line_width.0 as f32).filter(|width| *width > 0.0).unwrap_or(1.0) });
    DEPTH_TEST_ENABLE: it.depth.depth_enable => set!(CmdSetDepthTestEnable { depth_test_enable: it.depth.depth_enable.into() });
    DEPTH_COMPARE_OP: (it.depth.depth_function, it.depth.depth_enable) =>
        set!(CmdSetDepthCompareOp { depth_compare_op: *it.depth.depth_function });
    DEPTH_WRITE_ENABLE: it.depth.depth_write_mask => set!(CmdSetDepthWriteEnable { depth_write_enable: it.depth.depth_write_mask.into() });
    DEPTH_BOUNDS_TEST_ENABLE: it.depth.bounds_enable =>
        set!(CmdSetDepthBoundsTestEnable { depth_bounds_test_enable: it.depth.bounds_enable.into() });
    DEPTH_BOUNDS: it.depth.bounds =>
        set!(CmdSetDepthBounds { min_depth_bounds: it.depth.bounds[0].0 as f32, max_depth_bounds: it.depth.bounds[1].0 as f32 });
    STENCIL_TEST_ENABLE: it.stencil.stencil_enable => set!(CmdSetStencilTestEnable { stencil_test_enable: it.stencil.stencil_enable.into() });
    STENCIL_OP: it.stencil => faces(it, |mask, face| set!(CmdSetStencilOp {
        face_mask: mask,
        fail_op: face.fail_op,
        pass_op: face.pass_op,
        depth_fail_op: face.depth_fail_op,
        compare_op: face.compare_op,
    }));
    STENCIL_COMPARE_MASK: [it.stencil.front.compare_mask, it.stencil.back.compare_mask] =>
        faces(it, |mask, face| set!(CmdSetStencilCompareMask { face_mask: mask, compare_mask: face.compare_mask }));
    STENCIL_WRITE_MASK: [it.stencil.front.write_mask, it.stencil.back.write_mask] =>
        faces(it, |mask, face| set!(CmdSetStencilWriteMask { face_mask: mask, write_mask: face.write_mask }));
    STENCIL_REFERENCE: [it.stencil.front.reference, it.stencil.back.reference] =>
        faces(it, |mask, face| set!(CmdSetStencilReference { face_mask: mask, reference: face.reference }));
    SAMPLE_MASK_EXT: it.multisample.sample_mask => {
        let samples = vk::SampleCountFlags::from_bits_truncate(it.multisample.samples);
        let masks = [it.multisample.sample_mask, u32::MAX];
        set!(CmdSetSampleMaskEXT { samples: samples, sample_mask: masks.as_ptr() })
    };
    ALPHA_TO_COVERAGE_ENABLE_EXT: it.multisample.alpha_to_coverage =>
        set!(CmdSetAlphaToCoverageEnableEXT { alpha_to_coverage_enable: it.multisample.alpha_to_coverage.into() });
    BLEND_CONSTANTS: it.color_blend.blend_factor => {
        let constants = it.color_blend.blend_factor.map(|factor| factor.0 as f32);
        set!(CmdSetBlendConstants { blend_constants: constants.as_ptr() })
    };
    LOGIC_OP_ENABLE_EXT: it.color_blend.logic_op_enable => set!(CmdSetLogicOpEnableEXT { logic_op_enable: it.color_blend.logic_op_enable.into() });
    LOGIC_OP_EXT: it.color_blend.logic_op => set!(CmdSetLogicOpEXT { logic_op: *it.color_blend.logic_op });
    COLOR_BLEND_ENABLE_EXT: blends(it, |blend| blend.enabled) => each_blend(blends(it, |blend| blend.enabled.into()), |count, values| {
        set!(CmdSetColorBlendEnableEXT { first_attachment: 0, attachment_count: count, color_blend_enables: values })
    });
    COLOR_BLEND_EQUATION_EXT: blends(it, equation) => each_blend(blends(it, equation), |count, values| {
        set!(CmdSetColorBlendEquationEXT { first_attachment: 0, attachment_count: count, color_blend_equations: values })
    });
    COLOR_WRITE_MASK_EXT: blends(it, |blend| blend.write_mask) => each_blend(blends(it, |blend| *blend.write_mask), |count, values| {
        set!(CmdSetColorWriteMaskEXT { first_attachment: 0, attachment_count: count, color_write_masks: values })
    });
    COLOR_WRITE_ENABLE_EXT: blends(it, |blend| blend.writes_disabled) => each_blend(blends(it, |blend| (!blend.writes_disabled).into()), |count, values| {
        set!(CmdSetColorWriteEnableEXT { attachment_count: count, color_write_enables: values })
    });
}
