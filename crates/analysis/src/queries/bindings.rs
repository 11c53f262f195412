//! What is bound to each resource that a shader declares.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{BufferId, EventId, ObjectId};
use vkreel_shader::{Elements, Reach, Resource, ResourceKind, Stage};

use crate::model::{
    BindPoint, BoundDescriptor, BufferPlace, Event, EventState, EventUse, HeapKind, MeasuredUse, Shader, UseBasis,
};
use crate::{GpuUse, Inspector, Query, Result};

/// The elements of a descriptor array that are given unless more are asked for.
pub(super) const DEFAULT_ELEMENT_LIMIT: usize = 1024;

/// The buffers, images and samplers that are bound to a shader's resources.
///
/// Of an array, it gives the elements that the event really uses, which one replay of the frame measures.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetShaderBindings {
    /// By default the selected event, or else the last draw or dispatch.
    pub event_id: Option<EventId>,
    /// Such as `vertex`, `fragment` (or `pixel`) or `compute`; by default every stage.
    pub stage: Option<String>,
    /// The most elements to give of each descriptor array; 1024 by default.
    pub limit: Option<usize>,
    /// Gives every element that holds something, which needs no GPU.
    #[serde(default)]
    pub may_use: bool,
    /// One sub-draw of generated commands, from 0, which has the state that its sequence sets. Finding that takes a GPU.
    pub sub_draw: Option<u32>,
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
    /// The bound descriptor heaps.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub heaps: Vec<DescriptorHeap>,
    #[serde(flatten)]
    pub basis: UseBasis,
}

/// A descriptor heap, and what it holds.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DescriptorHeap {
    #[serde(rename = "type")]
    pub kind: HeapKind,
    #[serde(flatten)]
    pub start: BufferPlace,
    /// Where the bindings do not tell which descriptors a shader uses: all of them. Each `element` is a byte offset.
    pub descriptors: Vec<BoundDescriptor>,
    /// Whether `limit` left some of them out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_truncated: bool,
}

impl DescriptorHeap {
    fn all_at(state: &EventState, limit: usize) -> Vec<Self> {
        let wanted = if state.uses_heaps() && !state.blind_spots().is_empty() {
            limit.saturating_add(1)
        } else {
            0
        };
        let heap = |kind| {
            let contents = state.heap_contents(kind).take(wanted);
            let mut descriptors = Vec::from_iter(contents.filter_map(|(at, it)| state.describe(at as u32, it, 0)));
            let is_truncated = descriptors.len() > limit;
            descriptors.truncate(limit);
            Some(Self {
                kind,
                start: state.heap(kind)?,
                descriptors,
                is_truncated,
            })
        };
        [HeapKind::Resource, HeapKind::Sampler]
            .into_iter()
            .filter_map(heap)
            .collect()
    }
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
    /// Each element that holds a buffer or, with `is_narrowed`, each that is used. `get_cbuffer_contents` takes its `element`.
    pub bindings: Vec<BoundDescriptor>,
    /// Whether `limit` left some of them out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_truncated: bool,
    /// It is an array, whose unused elements are left out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_narrowed: bool,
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
    /// The elements that hold something or, with `is_narrowed`, those that are used.
    pub bindings: Vec<BoundDescriptor>,
    /// Whether `limit` left some of them out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_truncated: bool,
    /// It is an array, whose unused elements are left out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_narrowed: bool,
    /// Where the set lies, if it is in a descriptor buffer, or where its heap starts. Elements that a shader wrote
    /// there are not known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub descriptor_buffer: Option<BufferPlace>,
}

impl Query for GetShaderBindings {
    const NAME: &'static str = "get_shader_bindings";
    const GPU: GpuUse = GpuUse::Sometimes;
    type Output = ShaderBindings;

    fn run(&self, frame: &Inspector) -> Result<ShaderBindings> {
        let state = frame.state_at(self.event_id, self.sub_draw)?;
        let stage = self.stage.as_deref().map(str::parse).transpose()?;
        let shaders = match stage {
            Some(stage) => vec![state.shader(stage)?],
            None => state.shaders()?,
        };
        let limit = self.limit.unwrap_or(DEFAULT_ELEMENT_LIMIT);
        Ok(ShaderBindings {
            stage,
            ..ShaderBindings::of(frame, &state, &shaders, limit, self.may_use)?
        })
    }
}

/// Which elements of a shader's arrays are listed.
#[derive(Clone, Copy)]
pub(super) struct Listing<'a> {
    /// The most of each array.
    pub limit: usize,
    /// The shader's place among those of the event, and what that was measured to use. Without it, all are listed.
    pub narrowing: Option<(usize, Option<&'a EventUse>)>,
}

/// The listed elements of one resource.
struct Listed {
    elements: Vec<BoundDescriptor>,
    is_truncated: bool,
    is_narrowed: bool,
}

impl Listing<'_> {
    /// Of the first `limit` elements that hold something.
    pub fn bound(limit: usize) -> Self {
        Self { limit, narrowing: None }
    }

    fn list(self, state: &EventState, shader: &Shader, (index, resource): (usize, &Resource)) -> Listed {
        let point = BindPoint::of(shader.stage);
        let narrowing = self.narrowing.filter(|_| resource.is_used);
        let used = narrowing.and_then(|(place, measured)| shader.used_elements(index, place, measured));
        let mut elements = match &used {
            Some(used) => {
                let bound = |element: &u32| state.descriptor(point, [resource.set, resource.binding, *element]);
                Vec::from_iter(used.keys().filter_map(bound))
            }
            None => Vec::from_iter(declared_elements(state, point, resource).take(self.limit.saturating_add(1))),
        };
        let is_truncated = elements.len() > self.limit;
        elements.truncate(self.limit);
        Listed {
            elements,
            is_truncated,
            is_narrowed: used.is_some(),
        }
    }
}

impl ShaderBindings {
    /// Addresses have no part in bindings, so only events with arrays are measured for them.
    pub(super) fn basis(frame: &Inspector, events: &[Event], may_use: bool) -> Result<(Arc<MeasuredUse>, UseBasis)> {
        let is_open = |reach: &Reach| {
            reach
                .arrays
                .iter()
                .any(|(array, it)| *it == Elements::Untraceable || reach.is_logged(*array))
        };
        let mut with_arrays = Vec::new();
        for event in events {
            let is_blind =
                !frame.model()?.blind_spots(event).is_empty() || frame.model()?.may_store_descriptors(event)?;
            with_arrays.extend((is_blind || frame.model()?.any_reach(event, is_open)?).then_some(*event));
        }
        let (measured, mut basis) = frame.use_by(&with_arrays, may_use)?;
        // What its sequences use is known, but they have no one state to list it by.
        for event in events.iter().filter(|it| it.has_sequences()) {
            let own = frame.model()?.blind_spots(event).into_iter();
            crate::explain::add_notes(&mut basis.notes, own.map(|it| format!("Event {}: {it}", event.id)));
        }
        basis.is_exact &= basis.notes.is_empty();
        Ok((measured, basis))
    }

    /// `limit` is the most elements to give of each descriptor array.
    pub fn of(
        frame: &Inspector,
        state: &EventState,
        shaders: &[Arc<Shader>],
        limit: usize,
        may_use: bool,
    ) -> Result<Self> {
        let (measured, basis) = Self::basis(frame, &[state.event], may_use)?;
        let running = state.bind_point().map(|_| state.shaders()).transpose()?;
        let mut all = Self {
            event_id: state.event.id,
            heaps: DescriptorHeap::all_at(state, limit),
            basis,
            ..Self::default()
        };
        for shader in shaders {
            let place = running.iter().flatten().position(|it| Arc::ptr_eq(it, shader));
            let listing = Listing {
                limit,
                narrowing: place
                    .filter(|_| !may_use)
                    .map(|place| (place, measured.at(&state.event))),
            };
            all.constant_buffers.extend(constant_buffers(state, shader, listing)?);
            let stage = shader.stage;
            for (index, resource) in shader.reflection()?.resources.iter().enumerate() {
                let list = match resource.kind {
                    ResourceKind::UniformBuffer => continue,
                    ResourceKind::Sampler => &mut all.samplers,
                    _ if resource.is_writable => &mut all.read_write_resources,
                    _ => &mut all.read_only_resources,
                };
                let listed = listing.list(state, shader, (index, resource));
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
                    bindings: listed.elements,
                    is_truncated: listed.is_truncated,
                    is_narrowed: listed.is_narrowed,
                    descriptor_buffer: state.descriptor_buffer(BindPoint::of(stage), resource.set),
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

/// Its uniform blocks, its push constants and its specialisation constants.
pub(super) fn constant_buffers(state: &EventState, shader: &Shader, listing: Listing) -> Result<Vec<ConstantBuffer>> {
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
        is_narrowed: false,
    };
    let resources = reflection.resources.iter().enumerate();
    let blocks = resources
        .filter(|(_, it)| it.kind == ResourceKind::UniformBuffer)
        .map(|(index, resource)| {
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
            let listed = listing.list(state, shader, (index, resource));
            ConstantBuffer {
                array_size: resource.array_size,
                bindings: listed.elements,
                is_truncated: listed.is_truncated,
                is_narrowed: listed.is_narrowed,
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
