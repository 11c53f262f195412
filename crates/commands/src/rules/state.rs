//! The commands that bind or set what later ones use.

use vulkanalia::vk::{DynamicState as State, Handle};

use crate::access::AccessKind::MaskRead;
use crate::class::Class::{self, SetDynamicState as Dynamic};
use crate::description::Describer;
use crate::parts::{Part, Texels};

rules! {
    out;
    CmdBindShadingRateImageNV | CmdBindInvocationMaskHUAWEI (it): Class::SetState => if !it.image_view.is_null() {
        let view = out.objects.image_view_info(vkreel_codec::id(it.image_view))?;
        let texels = Texels::of_range(view.image, out.objects.image_info(view.image), &view.range);
        out.add(MaskRead, Part::Texels(texels)).at_most();
    },
    _ => {
        CmdBindPipeline | CmdBindShadersEXT: Class::BindShaders,
        CmdBindDescriptorSets2 | CmdBindDescriptorBuffersEXT | CmdSetDescriptorBufferOffsets2EXT
        | CmdBindDescriptorBufferEmbeddedSamplers2EXT | CmdBindResourceHeapEXT
        | CmdBindSamplerHeapEXT: Class::BindDescriptors,
        CmdPushDescriptorSet2 | CmdPushDescriptorSetWithTemplate2: Class::PushDescriptors,
        CmdPushConstants2 | CmdPushDataEXT: Class::PushConstants,
        CmdBindVertexBuffers2 | CmdBindIndexBuffer2: Class::BindInputs,
        CmdSetRenderingAttachmentLocations | CmdSetRenderingInputAttachmentIndices | CmdSetDeviceMask
        | CmdSetComputeOccupancyPriorityNV | CmdBeginPerTileExecutionQCOM | CmdEndPerTileExecutionQCOM: Class::SetState,

        CmdSetAlphaToCoverageEnableEXT: Dynamic(State::ALPHA_TO_COVERAGE_ENABLE_EXT),
        CmdSetAlphaToOneEnableEXT: Dynamic(State::ALPHA_TO_ONE_ENABLE_EXT),
        CmdSetAttachmentFeedbackLoopEnableEXT: Dynamic(State::ATTACHMENT_FEEDBACK_LOOP_ENABLE_EXT),
        CmdSetBlendConstants: Dynamic(State::BLEND_CONSTANTS),
        CmdSetCoarseSampleOrderNV: Dynamic(State::VIEWPORT_COARSE_SAMPLE_ORDER_NV),
        CmdSetColorBlendAdvancedEXT: Dynamic(State::COLOR_BLEND_ADVANCED_EXT),
        CmdSetColorBlendEnableEXT: Dynamic(State::COLOR_BLEND_ENABLE_EXT),
        CmdSetColorBlendEquationEXT: Dynamic(State::COLOR_BLEND_EQUATION_EXT),
        CmdSetColorWriteEnableEXT: Dynamic(State::COLOR_WRITE_ENABLE_EXT),
        CmdSetColorWriteMaskEXT: Dynamic(State::COLOR_WRITE_MASK_EXT),
        CmdSetConservativeRasterizationModeEXT: Dynamic(State::CONSERVATIVE_RASTERIZATION_MODE_EXT),
        CmdSetCoverageModulationModeNV: Dynamic(State::COVERAGE_MODULATION_MODE_NV),
        CmdSetCoverageModulationTableEnableNV: Dynamic(State::COVERAGE_MODULATION_TABLE_ENABLE_NV),
        CmdSetCoverageModulationTableNV: Dynamic(State::COVERAGE_MODULATION_TABLE_NV),
        CmdSetCoverageReductionModeNV: Dynamic(State::COVERAGE_REDUCTION_MODE_NV),
        CmdSetCoverageToColorEnableNV: Dynamic(State::COVERAGE_TO_COLOR_ENABLE_NV),
        CmdSetCoverageToColorLocationNV: Dynamic(State::COVERAGE_TO_COLOR_LOCATION_NV),
        CmdSetCullMode: Dynamic(State::CULL_MODE),
        CmdSetDepthBias2EXT: Dynamic(State::DEPTH_BIAS),
        CmdSetDepthBiasEnable: Dynamic(State::DEPTH_BIAS_ENABLE),
        CmdSetDepthBounds: Dynamic(State::DEPTH_BOUNDS),
        CmdSetDepthBoundsTestEnable: Dynamic(State::DEPTH_BOUNDS_TEST_ENABLE),
        CmdSetDepthClampEnableEXT: Dynamic(State::DEPTH_CLAMP_ENABLE_EXT),
        CmdSetDepthClampRangeEXT: Dynamic(State::DEPTH_CLAMP_RANGE_EXT),
        CmdSetDepthClipEnableEXT: Dynamic(State::DEPTH_CLIP_ENABLE_EXT),
        CmdSetDepthClipNegativeOneToOneEXT: Dynamic(State::DEPTH_CLIP_NEGATIVE_ONE_TO_ONE_EXT),
        CmdSetDepthCompareOp: Dynamic(State::DEPTH_COMPARE_OP),
        CmdSetDepthTestEnable: Dynamic(State::DEPTH_TEST_ENABLE),
        CmdSetDepthWriteEnable: Dynamic(State::DEPTH_WRITE_ENABLE),
        CmdSetDiscardRectangleEXT: Dynamic(State::DISCARD_RECTANGLE_EXT),
        CmdSetDiscardRectangleEnableEXT: Dynamic(State::DISCARD_RECTANGLE_ENABLE_EXT),
        CmdSetDiscardRectangleModeEXT: Dynamic(State::DISCARD_RECTANGLE_MODE_EXT),
        CmdSetExclusiveScissorEnableNV: Dynamic(State::EXCLUSIVE_SCISSOR_ENABLE_NV),
        CmdSetExclusiveScissorNV: Dynamic(State::EXCLUSIVE_SCISSOR_NV),
        CmdSetExtraPrimitiveOverestimationSizeEXT: Dynamic(State::EXTRA_PRIMITIVE_OVERESTIMATION_SIZE_EXT),
        CmdSetFragmentShadingRateEnumNV: Dynamic(State::FRAGMENT_SHADING_RATE_KHR),
        CmdSetFragmentShadingRateKHR: Dynamic(State::FRAGMENT_SHADING_RATE_KHR),
        CmdSetFrontFace: Dynamic(State::FRONT_FACE),
        CmdSetLineRasterizationModeEXT: Dynamic(State::LINE_RASTERIZATION_MODE_EXT),
        CmdSetLineStipple: Dynamic(State::LINE_STIPPLE),
        CmdSetLineStippleEnableEXT: Dynamic(State::LINE_STIPPLE_ENABLE_EXT),
        CmdSetLineWidth: Dynamic(State::LINE_WIDTH),
        CmdSetLogicOpEXT: Dynamic(State::LOGIC_OP_EXT),
        CmdSetLogicOpEnableEXT: Dynamic(State::LOGIC_OP_ENABLE_EXT),
        CmdSetPatchControlPointsEXT: Dynamic(State::PATCH_CONTROL_POINTS_EXT),
        CmdSetPolygonModeEXT: Dynamic(State::POLYGON_MODE_EXT),
        CmdSetPrimitiveRestartEnable: Dynamic(State::PRIMITIVE_RESTART_ENABLE),
        CmdSetPrimitiveTopology: Dynamic(State::PRIMITIVE_TOPOLOGY),
        CmdSetProvokingVertexModeEXT: Dynamic(State::PROVOKING_VERTEX_MODE_EXT),
        CmdSetRasterizationSamplesEXT: Dynamic(State::RASTERIZATION_SAMPLES_EXT),
        CmdSetRasterizationStreamEXT: Dynamic(State::RASTERIZATION_STREAM_EXT),
        CmdSetRasterizerDiscardEnable: Dynamic(State::RASTERIZER_DISCARD_ENABLE),
        CmdSetRayTracingPipelineStackSizeKHR: Dynamic(State::RAY_TRACING_PIPELINE_STACK_SIZE_KHR),
        CmdSetRepresentativeFragmentTestEnableNV: Dynamic(State::REPRESENTATIVE_FRAGMENT_TEST_ENABLE_NV),
        CmdSetSampleLocationsEXT: Dynamic(State::SAMPLE_LOCATIONS_EXT),
        CmdSetSampleLocationsEnableEXT: Dynamic(State::SAMPLE_LOCATIONS_ENABLE_EXT),
        CmdSetSampleMaskEXT: Dynamic(State::SAMPLE_MASK_EXT),
        CmdSetScissor: Dynamic(State::SCISSOR),
        CmdSetScissorWithCount: Dynamic(State::SCISSOR_WITH_COUNT),
        CmdSetShadingRateImageEnableNV: Dynamic(State::SHADING_RATE_IMAGE_ENABLE_NV),
        CmdSetStencilCompareMask: Dynamic(State::STENCIL_COMPARE_MASK),
        CmdSetStencilOp: Dynamic(State::STENCIL_OP),
        CmdSetStencilReference: Dynamic(State::STENCIL_REFERENCE),
        CmdSetStencilTestEnable: Dynamic(State::STENCIL_TEST_ENABLE),
        CmdSetStencilWriteMask: Dynamic(State::STENCIL_WRITE_MASK),
        CmdSetTessellationDomainOriginEXT: Dynamic(State::TESSELLATION_DOMAIN_ORIGIN_EXT),
        CmdSetVertexInputEXT: Dynamic(State::VERTEX_INPUT_EXT),
        CmdSetViewport: Dynamic(State::VIEWPORT),
        CmdSetViewportShadingRatePaletteNV: Dynamic(State::VIEWPORT_SHADING_RATE_PALETTE_NV),
        CmdSetViewportSwizzleNV: Dynamic(State::VIEWPORT_SWIZZLE_NV),
        CmdSetViewportWScalingEnableNV: Dynamic(State::VIEWPORT_W_SCALING_ENABLE_NV),
        CmdSetViewportWScalingNV: Dynamic(State::VIEWPORT_W_SCALING_NV),
        CmdSetViewportWithCount: Dynamic(State::VIEWPORT_WITH_COUNT),
    }
}
