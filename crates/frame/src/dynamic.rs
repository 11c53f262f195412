//! Dynamic state: the commands that set it, and the parts of [`FixedState`] that each kind replaces.

use vkreel_codec::{Call, match_call};
use vulkanalia::vk::{self, DynamicState as Dynamic};

use crate::fixed::{Blend, BlendEquation, FixedState, StencilFace, VertexAttribute, VertexBinding};
use crate::slots::set_slots;
use crate::values::{Flags, Named, Real};

pub(crate) fn is_on(value: vk::Bool32) -> bool {
    value != vk::FALSE
}

macro_rules! dynamic_states {
    ($($state:ident: $($($field:ident).+),*;)*) => {
        fn copy_fields(state: Dynamic, from: &FixedState, to: &mut FixedState) {
            match state {
                $(Dynamic::$state => { $(to.$($field).+.clone_from(&from.$($field).+);)* })*
                _ => {}
            }
        }
    };
}

dynamic_states! {
    VERTEX_INPUT_EXT: vertex_bindings, vertex_attributes;
    PRIMITIVE_TOPOLOGY: topology;
    PRIMITIVE_RESTART_ENABLE: primitive_restart;
    PATCH_CONTROL_POINTS_EXT: patch_control_points;
    VIEWPORT_WITH_COUNT: viewports;
    SCISSOR_WITH_COUNT: scissors;
    DISCARD_RECTANGLE_ENABLE_EXT: discard_rectangles.is_enabled;
    DISCARD_RECTANGLE_MODE_EXT: discard_rectangles.is_exclusive;
    POLYGON_MODE_EXT: rasterizer.fill_mode;
    CULL_MODE: rasterizer.cull_mode;
    FRONT_FACE: rasterizer.front_ccw;
    RASTERIZER_DISCARD_ENABLE: rasterizer.discard;
    DEPTH_CLAMP_ENABLE_EXT: rasterizer.depth_clamp;
    DEPTH_CLIP_ENABLE_EXT: rasterizer.depth_clip;
    DEPTH_CLIP_NEGATIVE_ONE_TO_ONE_EXT: rasterizer.depth_negative_one_to_one;
    DEPTH_BIAS_ENABLE: rasterizer.depth_bias_enable;
    DEPTH_BIAS: rasterizer.depth_bias, rasterizer.depth_bias_clamp, rasterizer.depth_bias_slope;
    LINE_WIDTH: rasterizer.line_width;
    LINE_RASTERIZATION_MODE_EXT: rasterizer.line_mode;
    LINE_STIPPLE_ENABLE_EXT: rasterizer.line_stipple;
    CONSERVATIVE_RASTERIZATION_MODE_EXT: rasterizer.conservative;
    PROVOKING_VERTEX_MODE_EXT: rasterizer.provoking_vertex_last;
    DEPTH_TEST_ENABLE: depth.depth_enable;
    DEPTH_COMPARE_OP: depth.depth_function;
    DEPTH_WRITE_ENABLE: depth.depth_write_mask;
    DEPTH_BOUNDS_TEST_ENABLE: depth.bounds_enable;
    DEPTH_BOUNDS: depth.bounds;
    STENCIL_TEST_ENABLE: stencil.stencil_enable;
    STENCIL_OP: stencil.front.function, stencil.front.fail_op, stencil.front.pass_op, stencil.front.depth_fail_op,
        stencil.back.function, stencil.back.fail_op, stencil.back.pass_op, stencil.back.depth_fail_op;
    STENCIL_COMPARE_MASK: stencil.front.compare_mask, stencil.back.compare_mask;
    STENCIL_WRITE_MASK: stencil.front.write_mask, stencil.back.write_mask;
    STENCIL_REFERENCE: stencil.front.reference, stencil.back.reference;
    RASTERIZATION_SAMPLES_EXT: multisample.samples;
    SAMPLE_MASK_EXT: multisample.sample_mask;
    ALPHA_TO_COVERAGE_ENABLE_EXT: multisample.alpha_to_coverage;
    ALPHA_TO_ONE_ENABLE_EXT: multisample.alpha_to_one;
    BLEND_CONSTANTS: color_blend.blend_factor;
    LOGIC_OP_ENABLE_EXT: color_blend.logic_op_enable;
    LOGIC_OP_EXT: color_blend.logic_op;
}

impl FixedState {
    /// Takes one kind of state from what commands have set.
    pub fn take_dynamic(&mut self, state: Dynamic, set: &Self) {
        let mut blends =
            |take: fn(&mut Blend, &Blend)| set_slots(&mut self.color_blend.blends, 0, &set.color_blend.blends, take);
        match state {
            Dynamic::COLOR_BLEND_ENABLE_EXT => blends(|own, set| own.enabled = set.enabled),
            Dynamic::COLOR_BLEND_EQUATION_EXT => blends(|own, set| (own.color, own.alpha) = (set.color, set.alpha)),
            Dynamic::COLOR_WRITE_MASK_EXT => blends(|own, set| own.write_mask = set.write_mask),
            Dynamic::COLOR_WRITE_ENABLE_EXT => blends(|own, set| own.writes_disabled = set.writes_disabled),
            Dynamic::VIEWPORT => self
                .viewports
                .iter_mut()
                .zip(&set.viewports)
                .for_each(|(own, set)| *own = *set),
            Dynamic::SCISSOR => self
                .scissors
                .iter_mut()
                .zip(&set.scissors)
                .for_each(|(own, set)| *own = *set),
            Dynamic::DISCARD_RECTANGLE_EXT => {
                // A pipeline that has a number of rectangles keeps it.
                let own = &mut self.discard_rectangles.rectangles;
                let count = Some(own.len()).filter(|count| *count > 0);
                own.clone_from(&set.discard_rectangles.rectangles);
                own.resize_with(count.unwrap_or(own.len()), Default::default);
            }
            _ => copy_fields(state, set, self),
        }
    }

    fn stencil_faces(&mut self, mask: vk::StencilFaceFlags) -> impl Iterator<Item = &mut StencilFace> {
        let faces = [
            (vk::StencilFaceFlags::FRONT, &mut self.stencil.front),
            (vk::StencilFaceFlags::BACK, &mut self.stencil.back),
        ];
        faces
            .into_iter()
            .filter(move |(face, _)| mask.contains(*face))
            .map(|(_, state)| state)
    }

    /// Follows a command that sets dynamic state, in its newest form.
    pub(crate) fn follow(&mut self, call: Call) -> Option<()> {
        let rasterizer = &mut self.rasterizer;
        let blends = &mut self.color_blend.blends;
        match_call! { call;
            CmdSetVertexInputEXT(it) => {
                self.vertex_bindings = it.list(|it| &it.vertex_binding_descriptions).iter().map(|it| VertexBinding {
                    binding: it.binding,
                    stride: it.stride,
                    per_instance: it.input_rate == vk::VertexInputRate::INSTANCE,
                    divisor: it.divisor,
                }).collect();
                self.vertex_attributes = it.list(|it| &it.vertex_attribute_descriptions).iter().map(|it| {
                    VertexAttribute { location: it.location, binding: it.binding, format: it.format, offset: it.offset }
                }).collect();
            },
            CmdSetPrimitiveTopology(it) => self.topology = Named(it.primitive_topology),
            CmdSetPrimitiveRestartEnable(it) => self.primitive_restart = is_on(it.primitive_restart_enable),
            CmdSetPatchControlPointsEXT(it) => self.patch_control_points = it.patch_control_points,
            CmdSetViewport(it) => {
                let viewports = it.list(|it| &it.viewports);
                set_slots(&mut self.viewports, it.first_viewport, viewports.iter(), |own, set| *own = (*set).into());
            },
            CmdSetScissor(it) => {
                let scissors = it.list(|it| &it.scissors);
                set_slots(&mut self.scissors, it.first_scissor, scissors.iter(), |own, set| *own = (*set).into());
            },
            CmdSetViewportWithCount(it) => self.viewports = it.list(|it| &it.viewports).iter().map(|set| (*set).into()).collect(),
            CmdSetScissorWithCount(it) => self.scissors = it.list(|it| &it.scissors).iter().map(|set| (*set).into()).collect(),
            CmdSetDiscardRectangleEXT(it) => {
                let (own, given) = (&mut self.discard_rectangles.rectangles, it.list(|it| &it.discard_rectangles));
                set_slots(own, it.first_discard_rectangle, given.iter(), |own, set| *own = (*set).into());
            },
            CmdSetDiscardRectangleEnableEXT(it) => self.discard_rectangles.is_enabled = is_on(it.discard_rectangle_enable),
            CmdSetDiscardRectangleModeEXT(it) =>
                self.discard_rectangles.is_exclusive = it.discard_rectangle_mode == vk::DiscardRectangleModeEXT::EXCLUSIVE,

            CmdSetPolygonModeEXT(it) => rasterizer.fill_mode = Named(it.polygon_mode),
            CmdSetCullMode(it) => rasterizer.cull_mode = Named(it.cull_mode),
            CmdSetFrontFace(it) => rasterizer.front_ccw = it.front_face == vk::FrontFace::COUNTER_CLOCKWISE,
            CmdSetRasterizerDiscardEnable(it) => rasterizer.discard = is_on(it.rasterizer_discard_enable),
            CmdSetDepthClampEnableEXT(it) => rasterizer.depth_clamp = is_on(it.depth_clamp_enable),
            CmdSetDepthClipEnableEXT(it) => rasterizer.depth_clip = Some(is_on(it.depth_clip_enable)),
            CmdSetDepthClipNegativeOneToOneEXT(it) => rasterizer.depth_negative_one_to_one = is_on(it.negative_one_to_one),
            CmdSetDepthBiasEnable(it) => rasterizer.depth_bias_enable = is_on(it.depth_bias_enable),
            CmdSetDepthBias2EXT(it) => {
                let it = it.get(|it| &it.depth_bias_info)?;
                rasterizer.depth_bias = it.depth_bias_constant_factor.into();
                rasterizer.depth_bias_clamp = it.depth_bias_clamp.into();
                rasterizer.depth_bias_slope = it.depth_bias_slope_factor.into();
            },
            CmdSetLineWidth(it) => rasterizer.line_width = it.line_width.into(),
            CmdSetLineRasterizationModeEXT(it) => rasterizer.line_mode = Named(it.line_rasterization_mode),
            CmdSetLineStippleEnableEXT(it) => rasterizer.line_stipple = is_on(it.stippled_line_enable),
            CmdSetConservativeRasterizationModeEXT(it) => rasterizer.conservative = Named(it.conservative_rasterization_mode),
            CmdSetProvokingVertexModeEXT(it) =>
                rasterizer.provoking_vertex_last = it.provoking_vertex_mode == vk::ProvokingVertexModeEXT::LAST_VERTEX,

            CmdSetDepthTestEnable(it) => self.depth.depth_enable = is_on(it.depth_test_enable),
            CmdSetDepthCompareOp(it) => self.depth.depth_function = Named(it.depth_compare_op),
            CmdSetDepthWriteEnable(it) => self.depth.depth_write_mask = is_on(it.depth_write_enable),
            CmdSetDepthBoundsTestEnable(it) => self.depth.bounds_enable = is_on(it.depth_bounds_test_enable),
            CmdSetDepthBounds(it) => self.depth.bounds = [it.min_depth_bounds.into(), it.max_depth_bounds.into()],
            CmdSetStencilTestEnable(it) => self.stencil.stencil_enable = is_on(it.stencil_test_enable),
            CmdSetStencilOp(it) => for face in self.stencil_faces(it.face_mask) {
                [face.fail_op, face.pass_op, face.depth_fail_op] = [it.fail_op, it.pass_op, it.depth_fail_op].map(Named);
                face.function = Named(it.compare_op);
            },
            CmdSetStencilCompareMask(it) => self.stencil_faces(it.face_mask).for_each(|face| face.compare_mask = it.compare_mask),
            CmdSetStencilWriteMask(it) => self.stencil_faces(it.face_mask).for_each(|face| face.write_mask = it.write_mask),
            CmdSetStencilReference(it) => self.stencil_faces(it.face_mask).for_each(|face| face.reference = it.reference),

            CmdSetRasterizationSamplesEXT(it) => self.multisample.samples = it.rasterization_samples.bits(),
            CmdSetSampleMaskEXT(it) => self.multisample.sample_mask = it.get(|it| &it.sample_mask).map_or(u32::MAX, |mask| *mask),
            CmdSetAlphaToCoverageEnableEXT(it) => self.multisample.alpha_to_coverage = is_on(it.alpha_to_coverage_enable),
            CmdSetAlphaToOneEnableEXT(it) => self.multisample.alpha_to_one = is_on(it.alpha_to_one_enable),
            CmdSetBlendConstants(it) =>
                self.color_blend.blend_factor = it.list(|it| &it.blend_constants).first_chunk()?.map(Real::from),
            CmdSetLogicOpEnableEXT(it) => self.color_blend.logic_op_enable = is_on(it.logic_op_enable),
            CmdSetLogicOpEXT(it) => self.color_blend.logic_op = Named(it.logic_op),
            CmdSetColorBlendEnableEXT(it) => {
                let enables = it.list(|it| &it.color_blend_enables);
                set_slots(blends, it.first_attachment, enables.iter(), |blend, set| blend.enabled = is_on(*set));
            },
            CmdSetColorBlendEquationEXT(it) =>
                set_slots(blends, it.first_attachment, it.list(|it| &it.color_blend_equations).iter(), |blend, set| {
                    blend.color = BlendEquation::new(set.src_color_blend_factor, set.dst_color_blend_factor, set.color_blend_op);
                    blend.alpha = BlendEquation::new(set.src_alpha_blend_factor, set.dst_alpha_blend_factor, set.alpha_blend_op);
                }),
            CmdSetColorWriteMaskEXT(it) => {
                let masks = it.list(|it| &it.color_write_masks);
                set_slots(blends, it.first_attachment, masks.iter(), |blend, set| blend.write_mask = Flags(*set));
            },
            CmdSetColorWriteEnableEXT(it) => {
                let enables = it.list(|it| &it.color_write_enables);
                set_slots(blends, 0, enables.iter(), |blend, set| blend.writes_disabled = !is_on(*set));
            },
            _ => {},
        }
        Some(())
    }
}
