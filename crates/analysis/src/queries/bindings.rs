//! What is bound to each resource that a shader declares.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{BufferId, EventId, ObjectId};
use vkreel_shader::{Resource, ResourceKind, Stage};

use crate::model::{BindPoint, BoundDescriptor, BufferPlace, EventState, Shader};
use crate::{GpuUse, Inspector, Query, Result};

/// The elements of a descriptor array that are given unless more are asked for.
pub(super) const DEFAULT_ELEMENT_LIMIT: usize = 1024;

/// The buffers, images and samplers that are bound to a shader's resources.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetShaderBindings {
    /// By default the selected event, or else the last draw or dispatch.
    pub event_id: Option<EventId>,
    /// Such as `vertex`, `fragment` (or `pixel`) or `compute`; by default every stage.
    pub stage: Option<String>,
    /// The most elements to give of each descriptor array; 1024 by default.
    pub limit: Option<usize>,
}

/// What is bound at an event to the resources of one stage, or of all.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ShaderBindings {
    pub event_id: EventId,
    pub stage: Option<Stage>,
    /// For each stage: its uniform blocks, then its push constants, then its specialisation constants.
    pub constant_buffers: Vec<ConstantBuffer>,
    pub read_only_resources: Vec<ResourceBinding>,
    /// Storage images and buffers that are not declared read-only.
    pub read_write_resources: Vec<ResourceBinding>,
    /// Separate samplers. A combined one is with its image.
    pub samplers: Vec<ResourceBinding>,
}

/// Where a block of constants gets its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ConstantSource {
    Buffer,
    InlineBlock,
    PushConstants,
    Specialization,
}

/// A shader's uniform block, its push constants or its specialisation constants.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ConstantBuffer {
    pub stage: Stage,
    /// The `slot` that `get_cbuffer_contents` takes.
    pub index: usize,
    pub name: String,
    pub source: ConstantSource,
    pub set: Option<u32>,
    pub binding: Option<u32>,
    /// Of the block, as the shader declares it.
    pub byte_size: u64,
    /// The buffer, or the first of an array of them.
    pub resource_id: Option<BufferId>,
    /// With the dynamic offset added.
    pub byte_offset: Option<u64>,
    pub is_used: bool,
    /// The blocks that the shader declares: 1 unless it is an array, and null for an array with no fixed length.
    pub array_size: Option<u64>,
    /// Each element that holds a buffer. `get_cbuffer_contents` takes its `element`.
    pub bindings: Vec<BoundDescriptor>,
    /// Whether `limit` left some of them out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_truncated: bool,
}

/// A resource that a shader declares, other than a uniform block, and what is bound to it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ResourceBinding {
    pub stage: Stage,
    /// Its place among the stage's resources in this list.
    pub index: usize,
    pub name: String,
    #[serde(rename = "type")]
    pub kind: ResourceKind,
    pub set: u32,
    pub binding: u32,
    /// Whether the shader's code refers to it.
    pub is_used: bool,
    /// The elements that hold something.
    pub bindings: Vec<BoundDescriptor>,
    /// Whether `limit` left some of them out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_truncated: bool,
    /// Where the set lies, if it is in a descriptor buffer. Elements that the GPU wrote there are not known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub descriptor_buffer: Option<BufferPlace>,
}

impl Query for GetShaderBindings {
    const NAME: &'static str = "get_shader_bindings";
    const GPU: GpuUse = GpuUse::Never;
    type Output = ShaderBindings;

    fn run(&self, frame: &Inspector) -> Result<ShaderBindings> {
        let state = frame.state(self.event_id)?;
        let stage = self.stage.as_deref().map(str::parse).transpose()?;
        let shaders = match stage {
            Some(stage) => vec![state.shader(stage)?],
            None => state.shaders()?,
        };
        Ok(ShaderBindings {
            stage,
            ..ShaderBindings::of(&state, &shaders, self.limit.unwrap_or(DEFAULT_ELEMENT_LIMIT))?
        })
    }
}

impl ShaderBindings {
    /// `limit` is the most elements to give of each descriptor array.
    pub fn of(state: &EventState, shaders: &[Arc<Shader>], limit: usize) -> Result<Self> {
        let mut all = Self {
            event_id: state.event.id,
            ..Self::default()
        };
        for shader in shaders {
            all.constant_buffers.extend(constant_buffers(state, shader, limit)?);
            let stage = shader.stage;
            let point = BindPoint::of(shader.stage);
            for resource in &shader.reflection()?.resources {
                let list = match resource.kind {
                    ResourceKind::UniformBuffer => continue,
                    ResourceKind::Sampler => &mut all.samplers,
                    _ if resource.is_writable => &mut all.read_write_resources,
                    _ => &mut all.read_only_resources,
                };
                let mut elements = declared_elements(state, point, resource);
                list.push(ResourceBinding {
                    stage,
                    index: list
                        .last()
                        .filter(|last| last.stage == stage)
                        .map_or(0, |last| last.index + 1),
                    name: resource.name.clone(),
                    kind: resource.kind,
                    set: resource.set,
                    binding: resource.binding,
                    is_used: resource.is_used,
                    bindings: elements.by_ref().take(limit).collect(),
                    is_truncated: elements.next().is_some(),
                    descriptor_buffer: state.descriptor_buffer(point, resource.set),
                });
            }
        }
        Ok(all)
    }
}

/// A layout may give a binding more elements than the shader declares.
pub(super) fn declared_elements(
    state: &EventState,
    point: BindPoint,
    resource: &Resource,
) -> impl Iterator<Item = BoundDescriptor> {
    let declared = resource.array_size.unwrap_or(u64::MAX);
    state
        .descriptors(point, resource.set, resource.binding)
        .take_while(move |bound| u64::from(bound.element) < declared)
}

/// The uniform blocks among a shader's resources.
pub(super) fn uniform_blocks(shader: &Shader) -> Result<impl Iterator<Item = &Resource>> {
    Ok(shader
        .reflection()?
        .resources
        .iter()
        .filter(|resource| resource.kind == ResourceKind::UniformBuffer))
}

/// `limit` is the most elements to give of each array of blocks.
pub(super) fn constant_buffers(state: &EventState, shader: &Shader, limit: usize) -> Result<Vec<ConstantBuffer>> {
    let reflection = shader.reflection()?;
    let point = BindPoint::of(shader.stage);
    let unbound = |name: &str, source, byte_size, is_used| ConstantBuffer {
        stage: shader.stage,
        index: 0,
        name: name.to_owned(),
        source,
        set: None,
        binding: None,
        byte_size,
        resource_id: None,
        byte_offset: None,
        is_used,
        array_size: Some(1),
        bindings: Vec::new(),
        is_truncated: false,
    };
    let blocks = uniform_blocks(shader)?.map(|resource| {
        let described = state
            .set_contents(point, resource.set)
            .and_then(|set| set.described(resource.binding));
        let is_inline =
            described.is_some_and(|it| it.descriptor_type == vulkanalia::vk::DescriptorType::INLINE_UNIFORM_BLOCK);
        let source = if is_inline {
            ConstantSource::InlineBlock
        } else {
            ConstantSource::Buffer
        };
        let first = declared_elements(state, point, resource).next().unwrap_or_default();
        let mut elements = declared_elements(state, point, resource).filter(|_| !is_inline);
        ConstantBuffer {
            array_size: resource.array_size,
            bindings: elements.by_ref().take(limit).collect(),
            is_truncated: elements.next().is_some(),
            set: Some(resource.set),
            binding: Some(resource.binding),
            resource_id: first.resource_id.map(ObjectId::cast),
            byte_offset: first.byte_offset,
            ..unbound(
                &resource.name,
                source,
                resource.block.as_ref().map_or(0, |block| block.size),
                resource.is_used,
            )
        }
    });
    let pushed = reflection
        .push_constants
        .iter()
        .map(|it| unbound(&it.name, ConstantSource::PushConstants, it.block.size, it.is_used));
    let specialization = (!reflection.specialization_constants.is_empty())
        .then(|| unbound("specialization_constants", ConstantSource::Specialization, 0, true));
    Ok(blocks
        .chain(pushed)
        .chain(specialization)
        .enumerate()
        .map(|(index, it)| ConstantBuffer { index, ..it })
        .collect())
}
