//! Which resources each event uses, and how.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_codec::Arena;
use vkreel_codec::ids::{Id, ObjectId};
use vkreel_commands::{Access, Mode, Part};
use vkreel_shader::{AccessMode, Stage};
use vkreel_state::{Descriptor, DescriptorSet, DescriptorValue, PlainCommand};
use vulkanalia::vk;

use crate::action::{Action, Work};
use crate::bound::BindPoint;
use crate::error::Result;
use crate::event::Event;
use crate::flags::ActionFlag;
use crate::heaps::HeapKind;
use crate::measured::{EventUse, MeasuredUse};
use crate::model::FrameModel;
use crate::objects::{BufferPlace, Objects};
use crate::shaders::Shader;
use crate::state::EventState;
use crate::usage_kinds::Usage;

/// Hears of each use: how, by which stage, and the ids, which are sorted.
type Visit<'a> = dyn FnMut(Usage, Option<Stage>, &[ObjectId]) + 'a;

/// The ids that a heap holds for each way of using them.
type HeapUses = Vec<(Usage, Vec<ObjectId>)>;

/// Finds the uses of events. It remembers the contents of descriptor arrays, so one scanner should serve many events.
pub struct UsageScanner<'a> {
    model: &'a FrameModel,
    measured: Option<&'a MeasuredUse>,
    /// By the address of a set's contents in the model and a binding: its resources and its samplers.
    arrays: FxHashMap<(usize, u32), [Vec<ObjectId>; 2]>,
    /// By a heap's start and a time: what it holds.
    heaps: FxHashMap<(BufferPlace, u32), HeapUses>,
    arena: Arena,
}

impl<'a> UsageScanner<'a> {
    /// Above what a pushed set can hold. A list of ids this long keeps its address for as long as the scanner lives.
    pub const LARGE_ARRAY: usize = 256;

    /// As [`UsageScanner::new`], but of an event that has been measured it gives what that has really used.
    pub fn measured(model: &'a FrameModel, measured: &'a MeasuredUse) -> Self {
        Self {
            measured: Some(measured),
            ..Self::new(model)
        }
    }

    /// For what the events of one frame may use: every element of an array that is indexed by computed values, and
    /// nothing through addresses.
    pub fn new(model: &'a FrameModel) -> Self {
        Self {
            model,
            measured: None,
            arrays: FxHashMap::default(),
            heaps: FxHashMap::default(),
            arena: Arena::new(),
        }
    }

    /// Shows `visit` each use: how, by which stage, and the ids of what is so used, which are sorted.
    pub fn scan(&mut self, event: &Event, visit: &mut Visit) -> Result<()> {
        match event.class().bind_point().and_then(|_| self.model.action_at(event)) {
            Some(action) => self.scan_launch(action, &self.model.state(event)?, visit),
            None => self.scan_accesses(event, visit),
        }
    }

    fn scan_accesses(&mut self, event: &Event, visit: &mut Visit) -> Result<()> {
        self.arena.reset();
        let mut seen = FxHashSet::default();
        for access in self.model.accesses(event, &self.arena)?.into_iter().map(|it| it.access) {
            if let Some(usage) = Usage::of(access.kind, event.class())
                && let Some(id) = access.part.resource().filter(|id| !id.is_null())
                && !discards_stencil_beside_depth(&access, &self.model.objects)
                && seen.insert((usage, id))
            {
                visit(usage, None, &[id]);
            }
        }
        Ok(())
    }

    /// Indirect arguments come before the pipeline, and binding tables after it.
    fn scan_launch(&mut self, action: &Action, state: &EventState, visit: &mut Visit) -> Result<()> {
        let measured = self.measured.and_then(|it| it.at(&state.event));
        if let Some(measured) = measured.filter(|it| !it.sequences.is_empty()) {
            measured
                .generated
                .iter()
                .for_each(|(usage, stage, id)| visit(*usage, *stage, &[*id]));
            return Ok(());
        }
        let mut tables = Vec::new();
        // A direct draw names nothing, and a frame may have very many.
        if !matches!(action.work, Work::Draw(_) | Work::MultiDraw(_)) {
            self.scan_accesses(&action.event, &mut |usage, stage, ids| match usage {
                Usage::BindingTable => tables.extend_from_slice(ids),
                _ => visit(usage, stage, ids),
            })?;
        }
        let mut visit_one = |usage, id: Option<ObjectId>| id.into_iter().for_each(|id| visit(usage, None, &[id]));
        let of_sequence = |index: u32| {
            self.model
                .stream(&state.event)?
                .plain
                .get(index as usize)?
                .launch
                .clone()
        };
        match state.event.sequence.and_then(of_sequence) {
            Some(PlainCommand::DrawIndirect(_, buffer, ..)) => visit_one(Usage::Indirect, Some(buffer.into())),
            Some(PlainCommand::TraceRays(regions, _)) => {
                let places = regions
                    .iter()
                    .filter_map(|it| self.model.buffer_place(&state.event, it.device_address));
                tables.extend(places.map(|it| it.resource_id.untyped()));
            }
            _ => {}
        }
        let point = state.bind_point().unwrap_or(BindPoint::Graphics);
        visit_one(
            Usage::Pipeline,
            state.pipeline(point)?.map(|pipeline| pipeline.id.into()),
        );
        visit_one(
            Usage::Condition,
            state.condition().map(|condition| condition.resource_id.into()),
        );
        tables
            .into_iter()
            .for_each(|table| visit_one(Usage::BindingTable, Some(table)));
        if action.is_draw() {
            if !action.flags.has(ActionFlag::MeshDispatch) {
                state
                    .vertex_buffers(&state.fixed()?)
                    .iter()
                    .for_each(|it| visit_one(Usage::VertexBuffer, it.resource_id.map(Id::untyped)));
            }
            let indices = state.index_buffer().filter(|_| action.flags.has(ActionFlag::Indexed));
            visit_one(Usage::IndexBuffer, indices.map(|indices| indices.resource_id.into()));
            state
                .feedback_buffers()
                .iter()
                .for_each(|buffer| visit_one(Usage::StreamOut, buffer.resource_id.map(Id::untyped)));
            for subpass in state.subpass().into_iter() {
                subpass
                    .colors
                    .iter()
                    .for_each(|color| visit_one(Usage::ColorTarget, Some(color.resource_id.into())));
                visit_one(
                    Usage::DepthStencilTarget,
                    subpass.depth_or_stencil().map(|target| target.resource_id.into()),
                );
            }
        }
        for (place, shader) in state.shaders()?.iter().enumerate() {
            visit(Usage::Shader, Some(shader.stage), &[shader.id]);
            self.scan_descriptors(state, (place, shader), measured, visit);
            if let Some(measured) = measured {
                scan_addresses(measured, place, &mut |usage, id| {
                    visit(usage, Some(shader.stage), &[id])
                });
            }
        }
        self.scan_generated_programs(state, visit)?;
        self.scan_heaps(state, visit);
        Ok(())
    }

    /// Those that generated commands may choose, beside the one that is bound.
    fn scan_generated_programs(&mut self, state: &EventState, visit: &mut Visit) -> Result<()> {
        let mut programs = self.model.generated_programs(&state.event).into_iter().peekable();
        let Some(point) = programs.peek().and(state.bind_point()) else {
            return Ok(());
        };
        let (bound, mut seen) = (state.pipeline(point)?, state.shaders()?);
        for (id, shaders) in programs {
            if bound.as_ref().is_some_and(|it| it.id != id) {
                visit(Usage::Pipeline, None, &[id]);
            }
            for shader in shaders {
                if !seen.iter().any(|it| std::sync::Arc::ptr_eq(it, &shader)) {
                    visit(Usage::Shader, Some(shader.stage), &[shader.id]);
                    self.scan_descriptors(state, (0, &shader), None, visit);
                    seen.push(shader);
                }
            }
        }
        Ok(())
    }

    /// A shader that indexes the heaps itself may use all that they hold, in each way that a descriptor's type allows.
    fn scan_heaps(&mut self, state: &EventState, visit: &mut Visit) {
        let heaps = [HeapKind::Resource, HeapKind::Sampler].map(|kind| Some((kind, state.heap(kind)?)));
        for (kind, place) in heaps.into_iter().flatten() {
            visit(Usage::DescriptorBuffer, None, &[place.resource_id.into()]);
            if !state.indexes_heaps() {
                continue;
            }
            let objects = &self.model.objects;
            let time = objects
                .descriptor_memory
                .of(place.resource_id)
                .map_or(0, |it| it.time_for(state.event.position));
            let uses = self.heaps.entry((place, time)).or_insert_with(|| {
                let mut by_usage = BTreeMap::<Usage, Vec<Descriptor>>::new();
                for (_, descriptor) in state.heap_contents(kind) {
                    by_usage
                        .entry(Usage::of_type(descriptor.descriptor_type))
                        .or_default()
                        .push(descriptor);
                }
                let ids = |(usage, all)| (usage, objects_in(objects, all).concat());
                by_usage.into_iter().map(ids).collect()
            });
            uses.iter().for_each(|(usage, ids)| visit(*usage, None, ids));
        }
    }

    fn scan_descriptors(
        &mut self,
        state: &EventState,
        (place, shader): (usize, &Shader),
        measured: Option<&EventUse>,
        visit: &mut Visit,
    ) {
        let (objects, point, stage) = (&self.model.objects, BindPoint::of(shader.stage), Some(shader.stage));
        // A shader that cannot be read does not hide the frame's other uses; its own queries report it.
        let resources = shader.reflection().map_or(&[][..], |reflection| &reflection.resources);
        for (index, resource) in resources.iter().enumerate().filter(|(_, it)| it.is_used) {
            let Some(set) = state.set_contents(point, resource.set) else {
                continue;
            };
            let buffer = state
                .descriptor_buffer(point, resource.set)
                .map(|place| place.resource_id.untyped());
            visit(
                Usage::DescriptorBuffer,
                None,
                buffer.filter(|_| !state.uses_heaps()).as_slice(),
            );
            if let Some(elements) = shader.used_elements(index, place, measured) {
                for (element, mode) in elements {
                    let [viewed, samplers] = objects_in(objects, set.get(resource.binding, element));
                    visit(Usage::of_descriptor(resource, Some(mode)), stage, &viewed);
                    visit(Usage::Sampler, stage, &samplers);
                }
                continue;
            }
            let contents = || contents(objects, set, resource.binding);
            let [viewed, samplers] = match state.descriptor_set_id(point, resource.set).map(Id::untyped).or(buffer) {
                Some(_) => &*self
                    .arrays
                    .entry((std::ptr::from_ref(set).addr(), resource.binding))
                    .or_insert_with(contents),
                None => &contents(),
            };
            visit(Usage::of_descriptor(resource, None), stage, viewed);
            visit(Usage::Sampler, stage, samplers);
        }
    }
}

/// Of the shader in this place among an event's.
fn scan_addresses(measured: &EventUse, place: usize, visit: &mut dyn FnMut(Usage, ObjectId)) {
    let mut modes = BTreeMap::<ObjectId, AccessMode>::new();
    for range in measured.ranges.iter().filter(|it| it.shader == place) {
        *modes.entry(range.buffer.into()).or_default() |= range.mode;
    }
    for (_, structure) in measured.structures.iter().filter(|it| it.0 == place) {
        modes.entry(structure.untyped()).or_default();
    }
    modes.into_iter().for_each(|(id, mode)| visit(Usage::of_mode(mode), id));
}

/// A use is of a whole image, and most programs throw away a stencil aspect that they never use.
fn discards_stencil_beside_depth(access: &Access, objects: &Objects) -> bool {
    matches!(&access.part, Part::Texels(texels) if access.kind.mode() == Mode::Discard
        && texels.aspects == vk::ImageAspectFlags::STENCIL
        && objects.image(texels.image).is_some_and(|image| image.layouts.aspects().len() > 1))
}

/// The resources and the samplers in a binding.
fn contents(objects: &Objects, set: &DescriptorSet, binding: u32) -> [Vec<ObjectId>; 2] {
    let immutable = set
        .described(binding)
        .map_or(0, |it| it.immutable_samplers.len() as u32);
    let immutable = (0..immutable).filter_map(|element| set.get(binding, element));
    objects_in(objects, immutable.chain(set.binding(binding).map(|(_, it)| *it)))
}

/// The resources and the samplers in some descriptors, sorted.
fn objects_in(objects: &Objects, descriptors: impl IntoIterator<Item = Descriptor>) -> [Vec<ObjectId>; 2] {
    let (mut resources, mut samplers) = (Vec::new(), Vec::new());
    for descriptor in descriptors {
        match descriptor.value {
            DescriptorValue::Image { view, sampler, .. } => {
                resources.push(objects.viewed(view));
                samplers.push(sampler.into());
            }
            _ => resources.extend(descriptor.objects().map(|id| objects.viewed(id))),
        }
    }
    [resources, samplers].map(|mut ids| {
        ids.retain(|id| !id.is_null());
        ids.sort_unstable();
        ids.dedup();
        ids
    })
}
