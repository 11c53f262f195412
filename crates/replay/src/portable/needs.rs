//! Names what a capture really uses and this GPU lacks, where a driver would crash or draw something wrong.

use vkreel_codec::Call;
use vkreel_schema::{Command, EntryPoint, Extension};
use vulkanalia::prelude::v1_0::*;

use super::formats::short_name;
use super::{Translation, visit_structs};
use crate::device::Device;
use crate::{ReplayError, Result};

impl Translation {
    /// The feature that a command needs and this GPU lacks. A driver may have the command all the same.
    pub fn lacked_feature(&self, command: Command) -> Option<&'static str> {
        use Command::*;
        let feature = match command {
            CmdDrawIndirectCount | CmdDrawIndexedIndirectCount => "drawIndirectCount",
            CmdBeginConditionalRenderingEXT => "conditionalRendering",
            CmdBeginTransformFeedbackEXT => "transformFeedback",
            CmdDrawMeshTasksEXT | CmdDrawMeshTasksIndirectEXT | CmdDrawMeshTasksIndirectCountEXT => "meshShader",
            CmdTraceRaysIndirectKHR => "rayTracingPipelineTraceRaysIndirect",
            CmdSetLogicOpEXT => "extendedDynamicState2LogicOp",
            CmdSetPatchControlPointsEXT => "extendedDynamicState2PatchControlPoints",
            CopyMemoryToImage | CopyImageToImage | TransitionImageLayout => "hostImageCopy",
            ResetQueryPool => "hostQueryReset",
            _ => return None,
        };
        self.dropped_features.get(feature).copied()
    }
}

impl Device {
    pub fn missing_command(&self, entry: EntryPoint) -> ReplayError {
        let is_it = |name: &&str| EntryPoint::from_name(name).is_some_and(|other| other.command() == entry.command());
        let source = Extension::all()
            .iter()
            .find(|extension| extension.commands.iter().any(is_it));
        match self.translation.lacked_feature(entry.command()) {
            Some(feature) => self.lacks(format_args!("the feature {feature}")),
            None => self.lacks(source.map_or(entry.name(), |extension| extension.name)),
        }
    }

    pub(super) fn has_dropped(&self, feature: &str) -> bool {
        self.translation.dropped_features.contains(feature)
    }

    /// Switches off the state whose feature this GPU lacks, and says so.
    pub fn check_pipeline_state(&self, call: Call) {
        if self.translation.dropped_features.is_empty() {
            return;
        }
        let gives_up = |is_used: bool, feature: &str| {
            let gives_up = is_used && self.has_dropped(feature);
            if gives_up {
                self.notes
                    .limit(format!("A pipeline uses the feature {feature}, which this GPU lacks."));
            }
            gives_up
        };
        let check = |switch: &mut vk::Bool32, feature| *switch *= u32::from(!gives_up(*switch != vk::FALSE, feature));
        visit_structs(call, |state: &mut vk::PipelineRasterizationStateCreateInfo| {
            check(&mut state.depth_clamp_enable, "depthClamp");
            if gives_up(state.polygon_mode != vk::PolygonMode::FILL, "fillModeNonSolid") {
                state.polygon_mode = vk::PolygonMode::FILL;
            }
            if gives_up(state.line_width > 1.0, "wideLines") {
                state.line_width = 1.0;
            }
        });
        visit_structs(call, |state: &mut vk::PipelineMultisampleStateCreateInfo| {
            check(&mut state.sample_shading_enable, "sampleRateShading");
            check(&mut state.alpha_to_one_enable, "alphaToOne");
        });
        visit_structs(call, |state: &mut vk::PipelineDepthStencilStateCreateInfo| {
            check(&mut state.depth_bounds_test_enable, "depthBounds");
        });
        visit_structs(call, |state: &mut vk::PipelineColorBlendStateCreateInfo| {
            check(&mut state.logic_op_enable, "logicOp")
        });
        visit_structs(call, |blend: &mut vk::PipelineColorBlendAttachmentState| {
            let factors = [blend.src_color_blend_factor, blend.dst_color_blend_factor];
            let factors = factors
                .into_iter()
                .chain([blend.src_alpha_blend_factor, blend.dst_alpha_blend_factor]);
            if factors.into_iter().any(|factor| factor >= vk::BlendFactor::SRC1_COLOR) {
                check(&mut blend.blend_enable, "dualSrcBlend");
            }
        });
    }

    /// Vulkan leaves the look of anisotropic filtering to each GPU anyway.
    pub fn fit_sampler(&self, info: &mut vk::SamplerCreateInfo) {
        let most = if self.has_dropped("samplerAnisotropy") {
            1.0
        } else {
            self.properties.limits.max_sampler_anisotropy
        };
        if info.anisotropy_enable != vk::FALSE && (info.max_anisotropy > most || most == 1.0) {
            (info.anisotropy_enable, info.max_anisotropy) = ((most > 1.0).into(), most);
            self.notes
                .adapt(format!("Anisotropic filtering takes at most {most} samples."));
        }
    }

    pub fn check_queries(&self, info: &vk::QueryPoolCreateInfo) -> Result<()> {
        let feature = match info.query_type {
            vk::QueryType::PIPELINE_STATISTICS => "pipelineStatisticsQuery",
            vk::QueryType::PERFORMANCE_QUERY_KHR => "performanceCounterQueryPools",
            vk::QueryType::TRANSFORM_FEEDBACK_STREAM_EXT => "transformFeedback",
            vk::QueryType::PRIMITIVES_GENERATED_EXT => "primitivesGeneratedQuery",
            _ => return Ok(()),
        };
        if self.has_dropped(feature) {
            Err(self.lacks(format_args!("the feature {feature}")))
        } else {
            Ok(())
        }
    }

    pub fn check_image(&self, info: &vk::ImageCreateInfo) -> Result<()> {
        let instance = &self.vulkan.instance;
        // SAFETY: The physical device is this instance's.
        let limits = unsafe {
            instance.get_physical_device_image_format_properties(
                self.physical,
                info.format,
                info.image_type,
                info.tiling,
                info.usage,
                info.flags,
            )
        };
        let vk::ImageCreateInfo { tiling, usage, .. } = *info;
        let vk::Extent3D { width, height, depth } = info.extent;
        let layers = info.array_layers;
        let format = short_name(info.format);
        let is_too_large = |most: vk::Extent3D| width > most.width || height > most.height || depth > most.depth;
        let lacked = match limits {
            // A driver can be stricter here than it was with the same image for the program.
            _ if self.memories.is_same_gpu => return Ok(()),
            Err(_) => format!("images of {format} with the tiling {tiling:?} and the usage {usage:?}"),
            Ok(limits) if !limits.sample_counts.contains(info.samples) => {
                format!("images of {format} with {} samples", info.samples.bits())
            }
            Ok(limits) if is_too_large(limits.max_extent) || layers > limits.max_array_layers => {
                format!("images of {format} of {width} x {height} x {depth} texels in {layers} layers")
            }
            Ok(_) => return Ok(()),
        };
        Err(self.lacks(lacked))
    }
}
