//! The pipeline's state and the vertex input at an event.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, ObjectId, PipelineId};
use vkreel_shader::Stage;
use vulkanalia::vk;

use crate::model::{BindPoint, ColorBlend, DepthState, EventState, FixedState, IndexBuffer, Multisample, Rasterizer};
use crate::model::{Condition, Rectangle, RenderTarget, Shader, StencilState, VertexBuffer, Viewport};
use crate::values::Named;
use crate::{GpuUse, Inspector, Query, Result};

/// The shaders, fixed functions, buffers and targets at an event, with dynamic state filled in.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetPipelineState {
    /// By default the selected event, or else the last draw or dispatch.
    pub event_id: Option<EventId>,
    /// One sub-draw of generated commands, from 0, which has the state that its sequence sets. Finding that takes a GPU.
    pub sub_draw: Option<u32>,
}

/// The shaders, fixed functions, buffers and targets at an event, with dynamic state filled in.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PipelineState {
    pub event_id: EventId,
    /// Null where shader objects are bound.
    pub pipeline_id: Option<PipelineId>,
    pub pipeline_name: Option<String>,
    /// By stage: those that the event runs or, if it runs none, all that are bound.
    #[schemars(with = "BTreeMap<String, BoundShader>")]
    pub shaders: BTreeMap<Stage, BoundShader>,
    pub topology: Named<vk::PrimitiveTopology>,
    pub primitive_restart: bool,
    pub patch_control_points: u32,
    pub index_buffer: Option<IndexBuffer>,
    pub vertex_buffers: Vec<VertexBuffer>,
    /// The buffers that transform feedback writes.
    pub feedback_buffers: Vec<VertexBuffer>,
    pub viewports: Vec<Viewport>,
    pub scissors: Vec<Rectangle>,
    pub rasterizer: Rasterizer,
    pub multisample: Multisample,
    pub depth_state: DepthState,
    pub stencil_state: StencilState,
    pub color_blend: ColorBlend,
    /// Null outside a render pass.
    pub subpass: Option<u32>,
    pub render_area: Option<Rectangle>,
    pub view_mask: u32,
    pub output_targets: Vec<RenderTarget>,
    pub depth_target: Option<RenderTarget>,
    pub stencil_target: Option<RenderTarget>,
    pub resolve_targets: Vec<RenderTarget>,
    pub input_targets: Vec<RenderTarget>,
    /// By colour slot, the location of the shader output that it gets, where a command has mapped them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attachment_locations: Option<Vec<Option<u32>>>,
    /// Null outside conditional rendering.
    pub condition: Option<Condition>,
    /// State that keeps a draw from showing.
    pub warnings: Vec<String>,
}

/// The shader that is bound to one stage.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct BoundShader {
    /// The module or shader object, or the pipeline whose create info holds the code.
    pub resource_id: ObjectId,
    pub name: String,
    pub entry_point: String,
    /// Of the SPIR-V, so it is the same in another capture.
    pub hash: String,
    /// The number of shaders of this stage, of which this is the first. Only a ray tracing pipeline has several.
    pub count: u32,
}

impl BoundShader {
    pub(super) fn new(state: &EventState, shader: &Shader) -> Self {
        Self {
            resource_id: shader.id,
            name: state.model().objects().name(shader.id),
            entry_point: shader.entry_point.clone(),
            hash: format!("{:016x}", shader.hash),
            count: 1,
        }
    }
}

impl Query for GetPipelineState {
    const NAME: &'static str = "get_pipeline_state";
    const GPU: GpuUse = GpuUse::Sometimes;
    type Output = PipelineState;

    fn run(&self, frame: &Inspector) -> Result<PipelineState> {
        PipelineState::at(&frame.state_at(self.event_id, self.sub_draw)?)
    }
}

impl PipelineState {
    /// What [`GetPipelineState`] answers for the state's event.
    pub fn at(state: &EventState) -> Result<Self> {
        let fixed = state.fixed()?;
        let subpass = state.subpass();
        let bound_shaders = state.shaders()?;
        let point = state
            .bind_point()
            .or(bound_shaders.first().map(|shader| BindPoint::of(shader.stage)));
        let pipeline_id = state
            .pipeline(point.unwrap_or(BindPoint::Graphics))?
            .map(|pipeline| pipeline.id);
        let mut shaders = BTreeMap::<_, BoundShader>::new();
        for shader in &bound_shaders {
            shaders
                .entry(shader.stage)
                .and_modify(|first| first.count += 1)
                .or_insert_with(|| BoundShader::new(state, shader));
        }
        Ok(Self {
            event_id: state.event.id,
            pipeline_id,
            pipeline_name: pipeline_id.map(|id| state.model().objects().name(id)),
            warnings: [
                warnings(state, &fixed, shaders.is_empty()),
                disturbed(state)?,
                state.blind_spots(),
            ]
            .concat(),
            shaders,
            index_buffer: state.index_buffer(),
            vertex_buffers: state.vertex_buffers(&fixed),
            feedback_buffers: state.feedback_buffers(),
            topology: fixed.topology,
            primitive_restart: fixed.primitive_restart,
            patch_control_points: fixed.patch_control_points,
            viewports: fixed.viewports,
            scissors: fixed.scissors,
            rasterizer: fixed.rasterizer,
            multisample: fixed.multisample,
            depth_state: fixed.depth,
            stencil_state: fixed.stencil,
            color_blend: fixed.color_blend,
            subpass: subpass.map(|subpass| subpass.index),
            render_area: subpass.map(|subpass| subpass.render_area),
            view_mask: subpass.map_or(0, |subpass| subpass.view_mask),
            output_targets: subpass.map(|subpass| subpass.colors.clone()).unwrap_or_default(),
            depth_target: subpass.and_then(|subpass| subpass.depth.clone()),
            stencil_target: subpass.and_then(|subpass| subpass.stencil.clone()),
            resolve_targets: subpass
                .iter()
                .flat_map(|it| it.resolves.iter().chain(&it.depth_stencil_resolve))
                .cloned()
                .collect(),
            input_targets: state.input_targets(),
            attachment_locations: state
                .attachment_locations()
                .map(|all| (0..all.len() as u32).map(|slot| state.output_location(slot)).collect()),
            condition: state.condition(),
        })
    }
}

fn warnings(state: &EventState, fixed: &FixedState, has_no_shader: bool) -> Vec<String> {
    let checks: &[(bool, &str)] = match state.bind_point() {
        Some(_) if has_no_shader => &[(true, "no pipeline or shader is bound")],
        Some(BindPoint::Graphics) if fixed.rasterizer.discard => &[(true, "the rasteriser discards every primitive")],
        Some(BindPoint::Graphics) => &[
            (
                fixed.viewports.iter().all(|it| it.width.0 == 0.0 || it.height.0 == 0.0),
                "the viewport is empty",
            ),
            (
                fixed.scissors.iter().all(|it| it.width == 0 || it.height == 0),
                "the scissor rectangle is empty",
            ),
            (
                *fixed.rasterizer.cull_mode == vk::CullModeFlags::FRONT_AND_BACK,
                "both faces are culled",
            ),
            (
                fixed.depth.depth_enable && *fixed.depth.depth_function == vk::CompareOp::NEVER,
                "the depth test never passes",
            ),
            (fixed.multisample.sample_mask == 0, "the sample mask is 0"),
            (
                !fixed.color_blend.blends.is_empty() && !fixed.color_blend.blends.iter().any(|blend| blend.writes()),
                "no colour channel is written",
            ),
        ],
        _ => &[],
    };
    checks
        .iter()
        .filter(|(holds, _)| *holds)
        .map(|(_, text)| (*text).to_owned())
        .collect()
}

/// The index buffer, the vertex buffers and the layout of their attributes.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetVertexInputs {
    /// By default the selected event, or else the last draw or dispatch.
    pub event_id: Option<EventId>,
    /// One sub-draw of generated commands, from 0, which has the state that its sequence sets. Finding that takes a GPU.
    pub sub_draw: Option<u32>,
}

/// Where the vertices come from at an event: the buffers, and the layout of the attributes.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct VertexInputs {
    pub event_id: EventId,
    pub index_buffer: Option<IndexBuffer>,
    pub vertex_buffers: Vec<VertexBuffer>,
    /// By location.
    pub vertex_attributes: Vec<VertexInput>,
}

/// The place and the format of one vertex attribute.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct VertexInput {
    /// The shader's name for it, or else one made from its location.
    pub name: String,
    pub location: u32,
    /// The slot of its buffer.
    pub vertex_buffer: u32,
    pub byte_offset: u32,
    pub format: Named<vk::Format>,
    pub per_instance: bool,
    /// The instances that share a value; 0 if all do, or if it is per vertex.
    pub instance_rate: u32,
}

impl Query for GetVertexInputs {
    const NAME: &'static str = "get_vertex_inputs";
    const GPU: GpuUse = GpuUse::Sometimes;
    type Output = VertexInputs;

    fn run(&self, frame: &Inspector) -> Result<VertexInputs> {
        VertexInputs::at(&frame.state_at(self.event_id, self.sub_draw)?)
    }
}

impl VertexInputs {
    /// What [`GetVertexInputs`] answers for the state's event.
    pub fn at(state: &EventState) -> Result<Self> {
        let fixed = state.fixed()?;
        let shader = state.shader(Stage::Vertex).ok();
        let inputs = shader
            .as_ref()
            .and_then(|shader| shader.reflection().ok())
            .map_or(&[][..], |it| &it.inputs);
        let attributes = fixed.vertex_attributes.iter().map(|attribute| {
            let binding = fixed
                .vertex_bindings
                .iter()
                .find(|binding| binding.binding == attribute.binding);
            // A matrix or an array takes several locations.
            let name = inputs
                .iter()
                .find_map(|input| match attribute.location.checked_sub(input.location?)? {
                    0 => Some(input.name.clone()),
                    index => (u64::from(index) < input.data_type.location_count())
                        .then(|| format!("{}[{index}]", input.name)),
                });
            let divisor = binding
                .filter(|binding| binding.per_instance)
                .map(|binding| binding.divisor);
            VertexInput {
                name: name.unwrap_or_else(|| format!("location{}", attribute.location)),
                location: attribute.location,
                vertex_buffer: attribute.binding,
                byte_offset: attribute.offset,
                format: Named(attribute.format),
                per_instance: divisor.is_some(),
                instance_rate: divisor.unwrap_or(0),
            }
        });
        let mut vertex_attributes: Vec<_> = attributes.collect();
        vertex_attributes.sort_by_key(|attribute| attribute.location);
        Ok(Self {
            event_id: state.event.id,
            index_buffer: state.index_buffer(),
            vertex_buffers: state.vertex_buffers(&fixed),
            vertex_attributes,
        })
    }
}

/// What the event needs and a later command than the one that set it has left undefined.
fn disturbed(state: &EventState) -> Result<Vec<String>> {
    let Some(point) = state.bind_point() else {
        return Ok(Vec::new());
    };
    let mut sets = BTreeSet::new();
    for reflection in state.shaders()?.iter().filter_map(|shader| shader.reflection().ok()) {
        sets.extend(
            reflection
                .resources
                .iter()
                .filter(|it| it.is_used && state.is_set_disturbed(point, it.set))
                .map(|it| it.set),
        );
    }
    let states = state
        .disturbed_states()?
        .into_iter()
        .filter(|_| point == BindPoint::Graphics);
    let states = states.map(|it| vkreel_schema::enum_name("VkDynamicState", it.as_raw()));
    let all = sets
        .into_iter()
        .map(|set| format!("descriptor set {set}"))
        .chain(states);
    Ok(all
        .map(|name| format!("{name} is undefined, as a later command has disturbed it; this shows it as it was set"))
        .collect())
}
