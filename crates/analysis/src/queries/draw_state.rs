//! A draw in brief.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, ImageId, ObjectId};
use vkreel_shader::Stage;
use vulkanalia::vk;

use super::bindings::DEFAULT_ELEMENT_LIMIT;
use super::{PipelineState, ShaderBindings};
use crate::lookups::direct_draw;
use crate::model::UseBasis;
use crate::model::{Action, EventState, RenderTarget};
use crate::values::Named;
use crate::{GpuUse, Inspector, Query, QueryError, Result};

/// A summary of a draw: its counts, its main state, its textures and its targets.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetDrawCallState {
    /// An action; by default the selected event, or else the last draw or dispatch.
    pub event_id: Option<EventId>,
    /// The draw of an indirect draw or a multi-draw whose counts are given, from 0.
    pub sub_draw: Option<u32>,
    /// Shows what may be used, which needs no GPU, in place of measuring what is.
    #[serde(default)]
    pub may_use: bool,
}

/// The counts, main state, textures and targets of one action.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DrawCallState {
    pub event_id: EventId,
    pub action_name: String,
    /// Null unless it is one draw whose arguments are in the call, or `sub_draw` is given.
    pub vertex_count: Option<u32>,
    pub instance_count: Option<u32>,
    pub topology: Named<vk::PrimitiveTopology>,
    /// Of the first colour target.
    pub blend: BlendSummary,
    pub depth: DepthSummary,
    pub stencil: StencilSummary,
    pub rasterizer: RasterizerSummary,
    /// The images that the shaders read.
    pub textures: Vec<BoundTexture>,
    pub render_targets: Vec<RenderTarget>,
    pub depth_target: Option<RenderTarget>,
    #[schemars(with = "BTreeMap<String, ShaderSummary>")]
    pub shaders: BTreeMap<Stage, ShaderSummary>,
    pub warnings: Vec<String>,
    #[serde(flatten)]
    pub basis: UseBasis,
}

/// How one colour target is blended. `formula` is null where it is not.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct BlendSummary {
    pub enabled: bool,
    pub color_src: Named<vk::BlendFactor>,
    pub color_dst: Named<vk::BlendFactor>,
    pub color_op: Named<vk::BlendOp>,
    pub alpha_src: Named<vk::BlendFactor>,
    pub alpha_dst: Named<vk::BlendFactor>,
    pub alpha_op: Named<vk::BlendOp>,
    pub formula: Option<String>,
}

/// The depth test. `write` has an effect only together with `test`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DepthSummary {
    pub test: bool,
    pub write: bool,
    pub func: Named<vk::CompareOp>,
}

/// Whether there is a stencil test. `get_pipeline_state` has the rest.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StencilSummary {
    pub enabled: bool,
}

/// How polygons are culled and filled.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RasterizerSummary {
    pub cull: Named<vk::CullModeFlags>,
    pub fill: Named<vk::PolygonMode>,
    pub front_ccw: bool,
}

/// An image that is bound to a read-only resource which a shader uses.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct BoundTexture {
    pub stage: Stage,
    /// Its place among the stage's read-only resources.
    pub slot: usize,
    pub element: u32,
    /// The shader's name for it.
    pub name: String,
    pub resource_id: ImageId,
    pub resource_name: String,
    pub size: [u32; 2],
    pub format: Named<vk::Format>,
}

/// The shader of one stage, in brief.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ShaderSummary {
    pub resource_id: ObjectId,
    pub entry_point: String,
    /// The names of its inputs, without the built-in ones.
    pub inputs: Vec<String>,
    pub texture_count: usize,
}

impl Query for GetDrawCallState {
    const NAME: &'static str = "get_draw_call_state";
    const GPU: GpuUse = GpuUse::Sometimes;
    type Output = DrawCallState;

    fn run(&self, frame: &Inspector) -> Result<DrawCallState> {
        let state = frame.state_at(self.event_id, self.sub_draw)?;
        let action = state.model().action(state.event.id)?;
        let mut summary = DrawCallState::at(frame, action, &state, self.may_use)?;
        if let Some(sub_draw) = self.sub_draw {
            let draws = frame.draw_arguments(action)?;
            let count = draws.len().max(frame.group_counts(action)?.len());
            let draw = draws.get(QueryError::check_index("sub_draw", sub_draw, count as u64)? as usize);
            (summary.vertex_count, summary.instance_count) = draw.map(|it| (it.num_indices, it.num_instances)).unzip();
        }
        Ok(summary)
    }
}

impl DrawCallState {
    /// `state` is that at the action's event.
    pub fn at(frame: &Inspector, action: &Action, state: &EventState, may_use: bool) -> Result<Self> {
        let full = PipelineState::at(state)?;
        let bound_shaders = state.shaders()?;
        let bindings = ShaderBindings::of(frame, state, &bound_shaders, DEFAULT_ELEMENT_LIMIT, may_use)?;
        let mut textures = Vec::new();
        for binding in bindings.read_only_resources.iter().filter(|binding| binding.is_used) {
            textures.extend(binding.bindings.iter().filter_map(|bound| {
                Some(BoundTexture {
                    stage: binding.stage,
                    slot: binding.index,
                    element: bound.element,
                    name: binding.name.clone(),
                    resource_id: bound.resource_id?.cast(),
                    resource_name: bound.name.clone()?,
                    size: bound.size?,
                    format: bound.format?,
                })
            }));
        }
        let mut shaders = BTreeMap::new();
        for shader in bound_shaders.iter().rev() {
            let inputs = shader.reflection()?.inputs.iter().filter(|it| it.built_in.is_none());
            let summary = ShaderSummary {
                resource_id: shader.id,
                entry_point: shader.entry_point.clone(),
                inputs: inputs.map(|input| input.name.clone()).collect(),
                texture_count: textures.iter().filter(|texture| texture.stage == shader.stage).count(),
            };
            shaders.insert(shader.stage, summary);
        }
        let draw = direct_draw(action);
        let first_slot = full.output_targets.first().map_or(0, |target| target.slot as usize);
        let blend = full.color_blend.blends.get(first_slot).copied().unwrap_or_default();
        let depth = full.depth_state;
        let rasterizer = full.rasterizer;
        Ok(Self {
            event_id: full.event_id,
            action_name: action.name(),
            vertex_count: draw.map(|draw| draw.num_indices),
            instance_count: draw.map(|draw| draw.num_instances),
            topology: full.topology,
            blend: BlendSummary {
                enabled: blend.enabled,
                color_src: blend.color.source,
                color_dst: blend.color.destination,
                color_op: blend.color.operation,
                alpha_src: blend.alpha.source,
                alpha_dst: blend.alpha.destination,
                alpha_op: blend.alpha.operation,
                formula: blend
                    .enabled
                    .then(|| format!("rgb = {}; a = {}", blend.color.formula(), blend.alpha.formula())),
            },
            depth: DepthSummary {
                test: depth.depth_enable,
                write: depth.depth_write_mask,
                func: depth.depth_function,
            },
            stencil: StencilSummary {
                enabled: full.stencil_state.stencil_enable,
            },
            rasterizer: RasterizerSummary {
                cull: rasterizer.cull_mode,
                fill: rasterizer.fill_mode,
                front_ccw: rasterizer.front_ccw,
            },
            textures,
            render_targets: full.output_targets,
            depth_target: full.depth_target.or(full.stencil_target),
            shaders,
            warnings: full.warnings,
            basis: bindings.basis,
        })
    }
}
