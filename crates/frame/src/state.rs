//! The state at an event.

use std::sync::{Arc, OnceLock};

use vkreel_codec::ids::PipelineLayoutId;
use vkreel_codec::{Arena, decode_call};
use vkreel_commands::{DynamicStates, newest_form, stages_of};
use vkreel_shader::Stage;
use vulkanalia::vk;

use crate::bound::{BindPoint, Bound, BoundBuffer, BoundSet, Condition, Context, SetSlot};
use crate::buffer_bindings::{IndexBuffer, VertexBuffer};
use crate::buffer_sets::MemorySets;
use crate::error::{QueryError, Result};
use crate::event::Event;
use crate::fixed::{FixedState, VertexBinding};
use crate::lock::lock;
use crate::model::FrameModel;
use crate::pipelines::Pipeline;
use crate::shaders::Shader;
use crate::targets::{RenderTarget, Subpass};

/// The state just after an event. A command buffer starts with none, and a queue call has none.
#[derive(Clone)]
pub struct EventState<'a> {
    pub(crate) model: &'a FrameModel,
    pub event: Event,
    pub(crate) bound: Bound,
    /// By bind point.
    pub(crate) memory_sets: [OnceLock<MemorySets>; 3],
}

impl FrameModel {
    /// The state just after an event.
    pub fn state(&self, event: &Event) -> Result<EventState<'_>> {
        self.with_state(event, EventState::clone)
    }

    /// As [`FrameModel::state`], without a copy. `look` must not ask this model for another state.
    pub fn with_state<'a, T>(&'a self, event: &Event, look: impl FnOnce(&EventState<'a>) -> T) -> Result<T> {
        if let Some(index) = event.sequence {
            return self.state_in_sequence(event, index).map(|state| look(&state));
        }
        let mut checkpoints = lock(&self.checkpoints);
        checkpoints.seek(&self.events[..=event.position as usize], |bound, event, arena| {
            bound.follow(newest_form(self.decode(event, arena)?, arena), &self.context(event));
            Ok(())
        })?;
        let cursor = &mut checkpoints.cursor;
        // The cursor is taken, so that a panic in `look` leaves none that lacks its state.
        let mut taken = std::mem::take(cursor);
        let depth = taken.stack.len();
        let state = EventState {
            model: self,
            event: *event,
            bound: taken.stack.pop().unwrap_or_default(),
            memory_sets: Default::default(),
        };
        let seen = look(&state);
        taken.stack.extend((depth > 0).then_some(state.bound));
        *cursor = taken;
        Ok(seen)
    }

    fn context(&self, event: &Event) -> Context<'_> {
        Context {
            objects: &self.objects,
            pipelines: &self.pipelines,
            device: self.device(event),
            position: event.position,
        }
    }

    /// Every sequence sets the same parts of the state, so those before it do not matter.
    fn state_in_sequence(&self, event: &Event, index: u32) -> Result<EventState<'_>> {
        let stream = lock(&self.streams).get(&event.position).cloned();
        let missing = || QueryError::Unavailable(format!("event {} has no sequence {index}", event.id));
        let sequence = stream
            .as_ref()
            .and_then(|it| it.plain.get(index as usize))
            .ok_or_else(missing)?;
        let (mut state, arena) = (self.state(&event.whole())?, Arena::new());
        for (command, args) in sequence.state.iter().map(vkreel_state::PlainCommand::encode) {
            let call = newest_form(decode_call(command.into(), &args, &arena)?, &arena);
            state.bound.follow(call, &self.context(event));
        }
        state.event = *event;
        Ok(state)
    }
}

impl<'a> EventState<'a> {
    /// The frame of the event.
    pub fn model(&self) -> &'a FrameModel {
        self.model
    }

    /// The bind point that the event uses, if it is a draw, a dispatch or a ray launch.
    pub fn bind_point(&self) -> Option<BindPoint> {
        BindPoint::with_stages(stages_of(self.event.class().bind_point()?)).next()
    }

    /// `None` also where shader objects are bound.
    pub fn pipeline(&self, point: BindPoint) -> Result<Option<Arc<Pipeline>>> {
        let id = self.bound.programs[point as usize].pipeline;
        (!id.is_null()).then(|| self.model.pipeline(id)).transpose()
    }

    /// In the order of the stages.
    pub fn shaders_at(&self, point: BindPoint) -> Result<Vec<Arc<Shader>>> {
        let objects = self.bound.programs[point as usize]
            .shader_objects
            .iter()
            .filter(|id| !id.is_null());
        Ok(match self.pipeline(point)? {
            Some(pipeline) => pipeline.shaders.clone(),
            None => objects.filter_map(|id| self.model.shader_object(*id)).collect(),
        })
    }

    /// The shaders that the event runs or, if it runs none, all that are bound.
    pub fn shaders(&self) -> Result<Vec<Arc<Shader>>> {
        match self.bind_point() {
            Some(point) => self.shaders_at(point),
            None => Ok(BindPoint::ALL
                .map(|point| self.shaders_at(point))
                .into_iter()
                .collect::<Result<Vec<_>>>()?
                .concat()),
        }
    }

    /// The shader of a stage, or an error that names the stages that have one.
    pub fn shader(&self, stage: Stage) -> Result<Arc<Shader>> {
        let found = self
            .shaders_at(BindPoint::of(stage))?
            .into_iter()
            .find(|shader| shader.stage == stage);
        if let Some(shader) = found {
            return Ok(shader);
        }
        let mut stages: Vec<_> = self.shaders()?.iter().map(|shader| shader.stage.name()).collect();
        stages.dedup();
        let id = self.event.id;
        let name = self.event.entry.name();
        Err(QueryError::bad_argument(
            "stage",
            stage,
            match stages.len() {
                0 => format!("no shader is bound at event {id} ({name})"),
                _ => format!("the stages with a shader at event {id} are {}", stages.join(", ")),
            },
        ))
    }

    /// The subpass that the event lies in.
    pub fn subpass(&self) -> Option<&'a Subpass> {
        self.model.subpass_at(&self.event)
    }

    /// The graphics pipeline's state, with its dynamic parts filled in.
    pub fn fixed(&self) -> Result<FixedState> {
        use vk::DynamicState as Dynamic;
        let (mut fixed, has_dynamic_strides) = match self.pipeline(BindPoint::Graphics)? {
            Some(pipeline) => {
                let mut fixed = pipeline.fixed.clone();
                let dynamic = &pipeline.dynamic_states;
                dynamic
                    .iter()
                    .for_each(|state| fixed.take_dynamic(*state, &self.bound.dynamic));
                let sets_strides = |state: &Dynamic| {
                    matches!(*state, Dynamic::VERTEX_INPUT_BINDING_STRIDE | Dynamic::VERTEX_INPUT_EXT)
                };
                (fixed, dynamic.iter().any(sets_strides))
            }
            None => (self.bound.dynamic.clone(), true),
        };
        for binding in fixed.vertex_bindings.iter_mut().filter(|_| has_dynamic_strides) {
            binding.stride = self
                .bound
                .vertex_buffers
                .get(binding.binding as usize)
                .map_or(0, |bound| bound.stride);
        }
        if let Some(subpass) = self.subpass() {
            fixed
                .color_blend
                .blends
                .resize_with(subpass.color_slots as usize, Default::default);
        }
        Ok(fixed)
    }

    /// One for each binding of the vertex input in `fixed`.
    pub fn vertex_buffers(&self, fixed: &FixedState) -> Vec<VertexBuffer> {
        let describe = |binding: &VertexBinding| {
            let bound = self
                .bound
                .vertex_buffers
                .get(binding.binding as usize)
                .copied()
                .unwrap_or_default();
            self.describe_buffer(
                binding.binding,
                BoundBuffer {
                    stride: binding.stride,
                    ..bound
                },
            )
        };
        fixed.vertex_bindings.iter().map(describe).collect()
    }

    /// `None` while none is bound.
    pub fn index_buffer(&self) -> Option<IndexBuffer> {
        let (bound, index_type) = self.bound.index_buffer?;
        let VertexBuffer {
            resource_id,
            byte_offset,
            byte_size,
            ..
        } = self.describe_buffer(0, bound);
        Some(IndexBuffer {
            resource_id: resource_id?,
            byte_offset,
            byte_stride: vkreel_schema::index_size(index_type).max(1),
            byte_size,
        })
    }

    /// None unless transform feedback is active.
    pub fn feedback_buffers(&self) -> Vec<VertexBuffer> {
        let all = (0..)
            .zip(&self.bound.feedback_buffers)
            .filter(|(_, bound)| self.bound.is_feedback_active && !bound.buffer.is_null());
        all.map(|(slot, bound)| self.describe_buffer(slot, *bound)).collect()
    }

    /// The location of the fragment shader's output that goes to a colour slot; `None` if none does.
    pub fn output_location(&self, slot: u32) -> Option<u32> {
        let location = self
            .attachment_locations()
            .map_or(Some(&slot), |locations| locations.get(slot as usize));
        location.copied().filter(|location| *location != vk::ATTACHMENT_UNUSED)
    }

    /// By colour slot, if a command has set them since rendering began.
    pub fn attachment_locations(&self) -> Option<&[u32]> {
        self.bound
            .mapping
            .locations
            .as_deref()
            .filter(|_| self.subpass().is_some())
    }

    /// The attachments that input attachments of the shader can read, each with its `InputAttachmentIndex` for a slot.
    /// Dynamic rendering has them once a command has set their indices.
    pub fn input_targets(&self) -> Vec<RenderTarget> {
        let Some(subpass) = self.subpass() else {
            return Vec::new();
        };
        let Some([colors @ .., depth, stencil]) = self.bound.mapping.input_indices.as_deref() else {
            return subpass.inputs.clone();
        };
        let colors = subpass
            .colors
            .iter()
            .filter_map(|color| Some((color, colors.get(color.slot as usize)?)));
        let indexed = colors
            .chain(subpass.depth.iter().zip([depth]))
            .chain(subpass.stencil.iter().zip([stencil]));
        let used = indexed.filter(|(_, index)| **index != vk::ATTACHMENT_UNUSED);
        used.map(|(target, index)| RenderTarget {
            slot: *index,
            ..target.clone()
        })
        .collect()
    }

    /// The dynamic states of the graphics pipeline that commands have set and a later one has left undefined.
    /// [`EventState::fixed`] has what they were set to.
    pub fn disturbed_states(&self) -> Result<Vec<vk::DynamicState>> {
        let mut disturbed = self.bound.disturbed_states;
        if let Some(pipeline) = self.pipeline(BindPoint::Graphics)? {
            let dynamic = pipeline.dynamic_states.iter().copied().map(DynamicStates::of);
            disturbed = disturbed.intersection(dynamic.fold(DynamicStates::default(), DynamicStates::union));
        }
        Ok(disturbed.iter().collect())
    }

    /// Whether a set has been bound, and a later command has left it undefined. It still reads as it was bound.
    pub fn is_set_disturbed(&self, point: BindPoint, set: u32) -> bool {
        let slot = self.bound.programs[point as usize]
            .sets
            .get(set as usize)
            .filter(|_| !self.uses_heaps());
        slot.is_some_and(|slot| slot.is_disturbed && !matches!(slot.set, BoundSet::None))
    }

    /// The bound sets that the pipeline's layout lacks or is not compatible for, each with the layout that bound it.
    pub fn sets_beside_pipeline(&self, point: BindPoint) -> Result<Vec<(u32, PipelineLayoutId)>> {
        let objects = &self.model.objects;
        let own = self.pipeline(point)?.and_then(|it| objects.pipeline_layout(it.layout));
        let is_beside = |(number, slot): &(u32, &SetSlot)| {
            let layouts = own.zip(objects.pipeline_layout(slot.layout));
            let suits = layouts.is_some_and(|(own, other)| own.is_compatible_for(*number as usize, other));
            !suits && !slot.is_disturbed && !matches!(slot.set, BoundSet::None)
        };
        let slots = (0..).zip(&self.bound.programs[point as usize].sets);
        Ok(slots
            .filter(is_beside)
            .map(|(number, slot)| (number, slot.layout))
            .collect())
    }

    /// `None` outside conditional rendering.
    pub fn condition(&self) -> Option<Condition> {
        self.bound.condition
    }

    /// From offset 0, with zeros where nothing was pushed.
    pub fn push_constants(&self, point: BindPoint) -> &[u8] {
        &self.bound.programs[point as usize].push_constants
    }

    fn describe_buffer(&self, slot: u32, bound: BoundBuffer) -> VertexBuffer {
        let room = self
            .model
            .objects
            .buffer(bound.buffer)
            .map_or(0, |buffer| buffer.size.saturating_sub(bound.offset));
        VertexBuffer {
            slot,
            resource_id: bound.buffer.non_null(),
            byte_offset: bound.offset,
            byte_stride: bound.stride,
            byte_size: bound.size.min(room),
        }
    }
}
