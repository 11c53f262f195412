//! What the commands so far have bound in one command buffer.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{
    BufferId, DescriptorSetId, DeviceId, Id, PipelineId, PipelineLayoutId, SetLayoutId, ShaderObjectId,
};
use vkreel_codec::{Arena, Call, List, Ref, id, match_call};
use vkreel_commands::{Class, DynamicStates, SetBinding, class, stages_of};
use vkreel_schema::{Command, args};
use vkreel_shader::Stage;
use vkreel_state::DescriptorSet;
use vulkanalia::vk;

use crate::fixed::FixedState;
use crate::objects::{BufferPlace, Objects};
use crate::pipelines::Pipelines;
use crate::slots::{MAX_SLOTS, set_slots, slot};

/// Above the size of push constants that any device allows.
const MAX_PUSH_CONSTANTS: usize = 1 << 16;

/// Each has a pipeline, descriptor sets and push constants of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BindPoint {
    Graphics,
    Compute,
    RayTracing,
}

impl BindPoint {
    /// In the order of their values.
    pub const ALL: [Self; 3] = [Self::Graphics, Self::Compute, Self::RayTracing];

    /// The one that runs a stage.
    pub fn of(stage: Stage) -> Self {
        let mut points = Self::with_stages(vk::ShaderStageFlags::from_bits_truncate(stage.vulkan_bit()));
        points.next().unwrap_or(Self::Graphics)
    }

    /// Vulkan's value for it.
    pub fn to_vulkan(self) -> vk::PipelineBindPoint {
        [
            vk::PipelineBindPoint::GRAPHICS,
            vk::PipelineBindPoint::COMPUTE,
            vk::PipelineBindPoint::RAY_TRACING_KHR,
        ][self as usize]
    }

    pub(crate) fn with_stages(stages: vk::ShaderStageFlags) -> impl Iterator<Item = Self> {
        Self::ALL
            .into_iter()
            .filter(move |point| stages.intersects(stages_of(point.to_vulkan())))
    }
}

#[derive(Clone, Default)]
pub(crate) enum BoundSet {
    #[default]
    None,
    Allocated {
        id: DescriptorSetId,
        dynamic_offsets: Arc<[u32]>,
    },
    Pushed(Arc<DescriptorSet>),
    InBuffer(BufferPlace, SetLayoutId),
}

#[derive(Clone, Default)]
pub(crate) struct SetSlot {
    pub set: BoundSet,
    /// The pipeline layout with which it was bound.
    pub layout: PipelineLayoutId,
    /// A later command has left it undefined.
    pub is_disturbed: bool,
}

/// The 32-bit value that decides whether a draw or a dispatch runs, under conditional rendering.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Condition {
    pub resource_id: BufferId,
    pub byte_offset: u64,
    /// Whether it runs when the value is 0, and not when it is any other.
    pub inverted: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Programs {
    /// 0 where none is bound, or shader objects have replaced it.
    pub pipeline: PipelineId,
    /// By stage.
    pub shader_objects: Vec<ShaderObjectId>,
    pub sets: Vec<SetSlot>,
    pub push_constants: Vec<u8>,
}

/// A size of `WHOLE_SIZE` reaches to the buffer's end.
#[derive(Clone, Copy, Default)]
pub(crate) struct BoundBuffer {
    pub buffer: BufferId,
    pub offset: u64,
    pub size: u64,
    /// As a command last set it.
    pub stride: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct BoundHeap {
    pub place: BufferPlace,
    pub size: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Bound {
    /// By bind point.
    pub programs: [Programs; 3],
    pub dynamic: FixedState,
    /// Those that commands have set, and those that a later command has left undefined again.
    set_states: DynamicStates,
    pub disturbed_states: DynamicStates,
    pub vertex_buffers: Vec<BoundBuffer>,
    pub index_buffer: Option<(BoundBuffer, vk::IndexType)>,
    pub feedback_buffers: Vec<BoundBuffer>,
    pub is_feedback_active: bool,
    pub condition: Option<Condition>,
    pub mapping: AttachmentMapping,
    descriptor_buffer_addresses: Vec<u64>,
    /// That for resources, and that for samplers.
    pub heaps: [Option<BoundHeap>; 2],
    /// Commands for heaps and those for sets each leave the others' state undefined.
    pub uses_heaps: bool,
}

/// How the attachments of dynamic rendering meet a fragment shader. Where no command has said, slot N is number N.
#[derive(Clone, Default)]
pub(crate) struct AttachmentMapping {
    /// By colour slot, the location of its output.
    pub locations: Option<Arc<[u32]>>,
    /// The `InputAttachmentIndex` of each colour slot, and then those of depth and of stencil.
    pub input_indices: Option<Arc<[u32]>>,
}

/// What following the command of one event needs.
pub(crate) struct Context<'a> {
    pub objects: &'a Objects,
    pub pipelines: &'a Pipelines,
    pub device: DeviceId,
    pub position: u32,
}

/// Whether [`Bound::follow`] may care about a command, which otherwise need not be decoded.
pub(crate) fn changes_state(class: Class) -> bool {
    use Class::{BeginCondition, BeginFeedback, BeginPass, EndCondition, EndFeedback, ExecuteCommands};
    class.is_state()
        || matches!(
            class,
            BeginCondition | EndCondition | BeginFeedback | EndFeedback | BeginPass | ExecuteCommands
        )
}

impl Bound {
    /// What a secondary starts with, when this command buffer executes it.
    pub fn inherited(&self) -> Self {
        Self {
            condition: self.condition,
            mapping: self.mapping.clone(),
            heaps: self.heaps,
            uses_heaps: self.uses_heaps,
            ..Self::default()
        }
    }

    /// `call` is in its newest form.
    pub fn follow(&mut self, call: Call, context: &Context) -> Option<()> {
        let class = class(call.command());
        if matches!(
            class,
            Class::BindDescriptors | Class::PushDescriptors | Class::PushConstants
        ) {
            use Command::{CmdBindResourceHeapEXT, CmdBindSamplerHeapEXT, CmdPushDataEXT};
            self.uses_heaps = matches!(
                call.command(),
                CmdBindResourceHeapEXT | CmdBindSamplerHeapEXT | CmdPushDataEXT
            );
        }
        match class {
            Class::SetDynamicState(state) => {
                self.define(state);
                self.dynamic.follow(call);
                let input = call.try_args::<args::CmdSetVertexInputEXT>()?;
                for binding in input.list(|it| &it.vertex_binding_descriptions).iter() {
                    slot(&mut self.vertex_buffers, binding.binding as usize)?.stride = binding.stride;
                }
            }
            Class::BindDescriptors | Class::PushDescriptors => self.follow_descriptors(call, context)?,
            Class::BeginFeedback => self.is_feedback_active = true,
            Class::EndFeedback => self.is_feedback_active = false,
            Class::EndCondition => self.condition = None,
            Class::BeginPass => self.mapping = AttachmentMapping::default(),
            Class::ExecuteCommands => {
                self.disturb(self.set_states);
                self.programs
                    .iter_mut()
                    .flat_map(|it| &mut it.sets)
                    .for_each(|slot| slot.is_disturbed = true);
            }
            _ => self.follow_binds(call, context)?,
        }
        Some(())
    }

    fn define(&mut self, state: vk::DynamicState) {
        self.set_states = self.set_states.union(DynamicStates::of(state));
        self.disturbed_states = self.disturbed_states.difference(self.set_states);
    }

    fn disturb(&mut self, states: DynamicStates) {
        self.disturbed_states = self.disturbed_states.union(states.intersection(self.set_states));
        self.set_states = self.set_states.difference(states);
    }

    fn programs_of(&mut self, stages: vk::ShaderStageFlags) -> impl Iterator<Item = &mut Programs> {
        let all = BindPoint::ALL.into_iter().zip(&mut self.programs);
        all.filter(move |(point, _)| stages.intersects(stages_of(point.to_vulkan())))
            .map(|(_, programs)| programs)
    }

    fn follow_binds(&mut self, call: Call, context: &Context) -> Option<()> {
        macro_rules! bind_buffers {
            ($slots:expr, $it:ident) => {{
                let sizes = $it
                    .list(|it| &it.sizes)
                    .as_slice()
                    .iter()
                    .copied()
                    .chain(std::iter::repeat(vk::WHOLE_SIZE));
                let bindings = $it
                    .list(|it| &it.buffers)
                    .refs()
                    .zip($it.list(|it| &it.offsets).refs())
                    .zip(sizes);
                set_slots(
                    $slots,
                    $it.first_binding,
                    bindings,
                    |bound, ((buffer, offset), size)| {
                        (bound.buffer, bound.offset, bound.size) = (id(*buffer), *offset, size);
                    },
                );
            }};
        }
        match_call! { call;
            CmdBindPipeline(it) => {
                for programs in self.programs_of(stages_of(it.pipeline_bind_point)) {
                    programs.pipeline = id(it.pipeline);
                    programs.shader_objects.clear();
                }
                if !self.set_states.is_empty() {
                    self.disturb(context.pipelines.get(id(it.pipeline), context.objects).ok()?.static_states);
                }
            },
            CmdBindShadersEXT(it) => for (index, stage) in it.list(|it| &it.stages).iter().enumerate() {
                let shader = it.list(|it| &it.shaders).get(index).copied().map_or(Id::NULL, id);
                for programs in self.programs_of(*stage) {
                    programs.pipeline = Id::NULL;
                    *slot(&mut programs.shader_objects, stage.bits().trailing_zeros() as usize)? = shader;
                }
            },
            CmdPushConstants2(it) => {
                let it = it.get(|it| &it.push_constants_info)?;
                for programs in self.programs_of(it.stage_flags) {
                    programs.push_constants(it.offset as usize, it.bytes(|it| &it.values));
                }
            },
            CmdPushDataEXT(it) => {
                let it = it.get(|it| &it.push_data_info)?;
                for programs in &mut self.programs {
                    programs.push_constants(it.offset as usize, it.field(|it| &it.data).bytes(|it| &it.address));
                }
            },
            CmdBindVertexBuffers2(it) => {
                bind_buffers!(&mut self.vertex_buffers, it);
                for (stride, binding) in it.list(|it| &it.strides).iter().zip(it.first_binding as usize..) {
                    slot(&mut self.vertex_buffers, binding)?.stride = *stride as u32;
                    self.define(vk::DynamicState::VERTEX_INPUT_BINDING_STRIDE);
                }
            },
            CmdBindIndexBuffer2(it) => {
                let buffer = BoundBuffer { buffer: id(it.buffer), offset: it.offset, size: it.size, stride: 0 };
                self.index_buffer = Some((buffer, it.index_type));
            },
            CmdBindTransformFeedbackBuffersEXT(it) => bind_buffers!(&mut self.feedback_buffers, it),
            CmdBeginConditionalRenderingEXT(it) =>
                self.condition = it.get(|it| &it.conditional_rendering_begin).map(|it| Condition {
                    resource_id: id(it.buffer),
                    byte_offset: it.offset,
                    inverted: it.flags.contains(vk::ConditionalRenderingFlagsEXT::INVERTED),
                }),
            CmdSetRenderingAttachmentLocations(it) => {
                let it = it.get(|it| &it.location_info)?;
                let locations = by_slot(it.list(|it| &it.color_attachment_locations), it.color_attachment_count);
                self.mapping.locations = Some(locations.collect());
            },
            CmdSetRenderingInputAttachmentIndices(it) => {
                let it = it.get(|it| &it.input_attachment_index_info)?;
                let colors = by_slot(it.list(|it| &it.color_attachment_input_indices), it.color_attachment_count);
                let others = [it.get(|it| &it.depth_input_attachment_index), it.get(|it| &it.stencil_input_attachment_index)];
                let others = others.map(|index| index.map_or(vk::ATTACHMENT_UNUSED, |index| *index));
                self.mapping.input_indices = Some(colors.chain(others).collect());
            },
            _ => {},
        }
        Some(())
    }

    fn follow_descriptors(&mut self, call: Call, context: &Context) -> Option<()> {
        let objects = context.objects;
        let place_of = |address| objects.buffer_at(context.device, context.position, address);
        let set_layout = |layout, set: u32| {
            objects
                .pipeline_layout(id::<vk::PipelineLayout>(layout))?
                .set_layouts
                .get(set as usize)
                .copied()
        };
        match_call! { call;
            CmdBindDescriptorSets2(it) => {
                let it = it.get(|it| &it.bind_descriptor_sets_info)?;
                for programs in self.programs_of(it.stage_flags) {
                    programs.bind_allocated(it, context);
                }
            },
            CmdPushDescriptorSet2(it) => {
                let it = it.get(|it| &it.push_descriptor_set_info)?;
                let writes = it.list(|it| &it.descriptor_writes);
                for programs in self.programs_of(it.stage_flags) {
                    programs.push(id(it.layout), it.set, set_layout(it.layout, it.set)?, writes, objects);
                }
            },
            CmdPushDescriptorSetWithTemplate2(it) => {
                let it = it.get(|it| &it.push_descriptor_set_with_template_info)?;
                for programs in self.programs_of(template_stages(it.descriptor_update_template, objects)?) {
                    programs.push(id(it.layout), it.set, set_layout(it.layout, it.set)?, it.template_writes(), objects);
                }
            },
            CmdBindDescriptorBuffersEXT(it) =>
                self.descriptor_buffer_addresses = it.list(|it| &it.binding_infos).iter().map(|it| it.address).collect(),
            CmdSetDescriptorBufferOffsets2EXT(it) => {
                let it = it.get(|it| &it.set_descriptor_buffer_offsets_info)?;
                let places = it.list(|it| &it.buffer_indices).refs().zip(it.list(|it| &it.offsets).refs());
                for ((index, offset), set) in places.zip(it.first_set..=u32::MAX) {
                    let address = self.descriptor_buffer_addresses.get(*index as usize).and_then(|it| it.checked_add(*offset));
                    let found = address.and_then(place_of).zip(set_layout(it.layout, set));
                    let found = found.map_or(BoundSet::None, |(place, layout)| BoundSet::InBuffer(place, layout));
                    for programs in self.programs_of(it.stage_flags) {
                        programs.bind(id(it.layout), set, found.clone(), objects);
                    }
                }
            },
            CmdBindResourceHeapEXT | CmdBindSamplerHeapEXT (it) => {
                let vk::DeviceAddressRangeEXT { address, size } = it.get(|it| &it.bind_info)?.heap_range;
                self.heaps[usize::from(call.command() == Command::CmdBindSamplerHeapEXT)] =
                    place_of(address).map(|place| BoundHeap { place, size });
            },
            // A set of immutable samplers alone is as a pushed one that nothing has been written to.
            CmdBindDescriptorBufferEmbeddedSamplers2EXT(it) => {
                let it = it.get(|it| &it.bind_descriptor_buffer_embedded_samplers_info)?;
                let layout = set_layout(it.layout, it.set)?;
                let set = Arc::new(DescriptorSet::new(Id::NULL, layout, objects.set_layout(layout)?, None));
                for programs in self.programs_of(it.stage_flags) {
                    programs.bind(id(it.layout), it.set, BoundSet::Pushed(set.clone()), objects);
                }
            },
            _ => {},
        }
        Some(())
    }
}

/// Without an array, each slot has its own number.
fn by_slot(given: List<u32>, count: u32) -> impl Iterator<Item = u32> {
    (0..count)
        .take(MAX_SLOTS)
        .map(move |slot| given.get(slot as usize).copied().unwrap_or(slot))
}

impl Programs {
    /// Puts a set in its slot, and disturbs the others that are not compatible with it.
    fn bind(&mut self, layout: PipelineLayoutId, number: u32, set: BoundSet, objects: &Objects) -> Option<()> {
        let excludes = |other: &BoundSet| {
            matches!(
                (&set, other),
                (BoundSet::InBuffer(..), BoundSet::Allocated { .. })
                    | (BoundSet::Allocated { .. }, BoundSet::InBuffer(..))
            )
        };
        if self
            .sets
            .iter()
            .any(|other| other.layout != layout && !other.layout.is_null())
        {
            let described = objects.pipeline_layout(layout);
            for other in 0..self.sets.len() {
                let bound_with = |number: usize| objects.pipeline_layout(self.sets.get(number)?.layout);
                self.sets[other].is_disturbed |= excludes(&self.sets[other].set)
                    || described.is_some_and(|it| it.disturbs(number as usize, other, bound_with));
            }
        }
        *slot(&mut self.sets, number as usize)? = SetSlot {
            set,
            layout,
            is_disturbed: false,
        };
        Some(())
    }

    fn bind_allocated(&mut self, info: Ref<vk::BindDescriptorSetsInfo>, context: &Context) {
        let sets = info.list(|it| &it.descriptor_sets);
        let mut offsets = info.list(|it| &it.dynamic_offsets).as_slice();
        for (id, number) in sets.iter().copied().map(id).zip(info.first_set..=u32::MAX) {
            let count = match sets.len() {
                1 => offsets.len(),
                _ => context.objects.descriptor_set(id, context.position).map_or(0, |set| {
                    set.bindings
                        .iter()
                        .filter(|binding| binding.is_dynamic())
                        .map(|binding| binding.count as usize)
                        .sum()
                }),
            };
            let dynamic_offsets = offsets.split_off(..count.min(offsets.len())).unwrap_or_default().into();
            self.bind(
                vkreel_codec::id(info.layout),
                number,
                BoundSet::Allocated { id, dynamic_offsets },
                context.objects,
            );
        }
    }

    /// Descriptors that were pushed before stay, if the set's layout is still the same.
    fn push(
        &mut self,
        layout: PipelineLayoutId,
        number: u32,
        set_layout: SetLayoutId,
        writes: List<vk::WriteDescriptorSet>,
        objects: &Objects,
    ) -> Option<()> {
        let described = objects.set_layout(set_layout)?;
        let shape = |binding: &SetBinding| (binding.number, binding.descriptor_type, binding.count);
        let mut pushed = match std::mem::take(&mut slot(&mut self.sets, number as usize)?.set) {
            BoundSet::Pushed(old) if old.bindings.iter().map(shape).eq(described.bindings.iter().map(shape)) => old,
            _ => Arc::new(DescriptorSet::new(Id::NULL, set_layout, described, None)),
        };
        writes.refs().for_each(|write| Arc::make_mut(&mut pushed).write(write));
        self.bind(layout, number, BoundSet::Pushed(pushed), objects)
    }

    fn push_constants(&mut self, offset: usize, bytes: &[u8]) {
        let end = offset + bytes.len();
        if end <= MAX_PUSH_CONSTANTS {
            self.push_constants.resize(end.max(self.push_constants.len()), 0);
            self.push_constants[offset..end].copy_from_slice(bytes);
        }
    }
}

fn template_stages(template: vk::DescriptorUpdateTemplate, objects: &Objects) -> Option<vk::ShaderStageFlags> {
    let arena = Arena::new();
    let creation = objects.get(id(template))?.creation_call().decode(&arena).ok()?;
    let info = creation
        .try_args::<args::CreateDescriptorUpdateTemplate>()?
        .get(|args| &args.create_info)?;
    Some(stages_of(info.pipeline_bind_point))
}
