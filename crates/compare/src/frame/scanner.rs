//! Goes through a frame's steps in order, and hashes what they read.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use vkreel_analysis::Result;
use vkreel_analysis::model::{Action, ActionFlag, BindPoint, Event, EventState, FixedState, FrameModel, Work};
use vkreel_codec::ids::{Id, ObjectId, PipelineId};
use vkreel_commands::Class;
use vkreel_schema::Command;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    Part, Program, Programs, Slice, SliceContents, Slot, Source, Span, StepInputs, Supplied, hash_of, mix, settings,
};

/// Fewer bytes than this are hashed quicker than they are looked up.
const SMALL_SPAN: u64 = 512;

/// The hash of some inputs, and that of which steps of the frame have made them.
pub(crate) type Hashes = [u64; 2];

/// Each value is kept with the [time](Supplied::time) at which it was last known to hold.
type Timed<K, V> = FxHashMap<K, (u64, V)>;

pub(crate) struct Scanner<'a> {
    pub model: &'a FrameModel,
    /// Before the step that is being looked at.
    pub supplied: Supplied,
    /// The events before this one have been looked at.
    position: usize,
    /// Changes whenever dynamic state may have.
    dynamic_version: u64,
    all_programs: Programs,
    no_program: Arc<Program>,
    /// By pipeline, or by a hash of the shader objects.
    programs: FxHashMap<u64, Arc<Program>>,
    /// By pipeline, with the dynamic version and the hash.
    fixed: FxHashMap<PipelineId, (u64, Arc<FixedState>, u64)>,
    objects: FxHashMap<ObjectId, u64>,
    spans: Timed<Span, u64>,
    index_ranges: Timed<(Span, u32, bool), Option<Range<u64>>>,
    /// By the address of a set's contents, the binding, and how much of it is reached.
    bindings: Timed<(usize, u32, u64), Hashes>,
}

fn may_change_fixed_state(event: &Event) -> bool {
    use Class::{BeginCommandBuffer, EndCommandBuffer, SetDynamicState};
    // Only the second form of this bind has strides.
    event.command() == Command::CmdBindVertexBuffers2
        || event.class().is_pass_boundary()
        || matches!(
            event.class(),
            SetDynamicState(_) | BeginCommandBuffer | EndCommandBuffer
        )
}

impl<'a> Scanner<'a> {
    pub fn new(model: &'a FrameModel, supplied: Supplied, all_programs: Programs) -> Self {
        let (no_program, programs, fixed, objects, spans, index_ranges, bindings) = Default::default();
        let position = 0;
        let dynamic_version = 0;
        Self {
            model,
            supplied,
            position,
            dynamic_version,
            all_programs,
            no_program,
            programs,
            fixed,
            objects,
            spans,
            index_ranges,
            bindings,
        }
    }

    /// Steps are asked for in order. `sources` are what a transfer reads or a pass loads.
    pub fn at<'b>(
        &mut self,
        action: &'b Action,
        state: &'b EventState<'b>,
        sources: Vec<Part>,
    ) -> Result<StepInputs<'b>> {
        let objects = state.model().objects();
        let end = action.event.position as usize;
        let passed = self
            .model
            .events()
            .get(std::mem::replace(&mut self.position, end)..end)
            .unwrap_or_default();
        self.dynamic_version += u64::from(passed.iter().any(may_change_fixed_state));
        let point = state.bind_point();
        let pipeline = point
            .map(|point| state.pipeline(point))
            .transpose()?
            .flatten()
            .map_or(Id::NULL, |it| it.id);
        let program = if point.is_some() {
            self.program(pipeline, state)?
        } else {
            self.no_program.clone()
        };
        let (fixed, state_hash) = action
            .is_draw()
            .then(|| self.fixed(pipeline, state))
            .transpose()?
            .unzip();
        let point = point.unwrap_or(BindPoint::Graphics);
        let state_hash = state_hash.unwrap_or(0);
        let (vertex_buffers, indices, vertices) = Default::default();
        let mut at = StepInputs {
            objects,
            action,
            state,
            point,
            program,
            fixed,
            state_hash,
            vertex_buffers,
            indices,
            vertices,
            sources,
            tables: if point == BindPoint::RayTracing {
                self.model.binding_tables(&action.event)?
            } else {
                Vec::new()
            },
        };
        if let Some(fixed) = at
            .fixed
            .as_ref()
            .filter(|_| !action.flags.has(ActionFlag::MeshDispatch))
        {
            at.vertex_buffers = state.vertex_buffers(fixed);
            (at.indices, at.vertices) = self.geometry(action, state, fixed);
        }
        Ok(at)
    }

    fn program(&mut self, pipeline: PipelineId, state: &EventState) -> Result<Arc<Program>> {
        let key = if pipeline.is_null() {
            state.shaders()?.iter().fold(0, |key, it| mix(key, it.id.raw()))
        } else {
            pipeline.raw()
        };
        if let Some(program) = self.programs.get(&key) {
            return Ok(program.clone());
        }
        Ok(self
            .programs
            .entry(key)
            .or_insert(self.all_programs.get(state.shaders()?))
            .clone())
    }

    fn fixed(&mut self, pipeline: PipelineId, state: &EventState) -> Result<(Arc<FixedState>, u64)> {
        let (version, fixed, hash) = self
            .fixed
            .entry(pipeline)
            .or_insert_with(|| (u64::MAX, Arc::default(), 0));
        if std::mem::replace(version, self.dynamic_version) != self.dynamic_version {
            let now = state.fixed()?;
            if now != **fixed || *hash == 0 {
                *hash = hash_of(&settings::fixed_state(&now));
                *fixed = Arc::new(now);
            }
        }
        Ok((fixed.clone(), *hash))
    }

    /// The indices that a draw reads, and the vertices if the calls tell.
    fn geometry(
        &mut self,
        action: &Action,
        state: &EventState,
        fixed: &FixedState,
    ) -> (Option<Span>, Option<Range<u64>>) {
        let bound = state.index_buffer().filter(|_| action.flags.has(ActionFlag::Indexed));
        let bound = bound.map(|it| {
            (
                Span {
                    buffer: it.resource_id,
                    offset: it.byte_offset,
                    size: it.byte_size,
                },
                it.byte_stride,
            )
        });
        let Work::Draw(draw) = action.work else {
            return (bound.map(|it| it.0), None);
        };
        let count = u64::from(draw.num_indices);
        let Some((whole, width)) = bound else {
            return (
                None,
                Some(draw.vertex_offset.into()..u64::from(draw.vertex_offset) + count),
            );
        };
        let span = whole.narrowed(
            u64::from(draw.index_offset) * u64::from(width),
            count * u64::from(width),
        );
        let objects = self.model.objects();
        let supplied = &self.supplied;
        let restarts = fixed.primitive_restart;
        let range = remembered(
            &mut self.index_ranges,
            (span, width, restarts),
            supplied,
            self.model,
            span,
            || {
                let bytes = supplied.read(objects, span);
                let restart = (1 << (8 * width)) - 1;
                let index = |bytes: &[u8]| bytes.iter().rev().fold(0, |index, byte| index << 8 | u64::from(*byte));
                let indices = bytes
                    .chunks_exact(width as usize)
                    .map(index)
                    .filter(|index| !restarts || *index != restart);
                let (start, end) = indices.fold((u64::MAX, 0), |(start, end), index| {
                    (start.min(index), end.max(index + 1))
                });
                supplied
                    .made_in(objects, span)
                    .is_empty()
                    .then_some(start.min(end)..end)
            },
        );
        let moved = |index: u64| index.saturating_add_signed(draw.base_vertex.into());
        (Some(span), range.map(|range| moved(range.start)..moved(range.end)))
    }

    pub fn hash_slot(&mut self, at: &StepInputs, slot: Slot) -> Hashes {
        let key = if let Slot::Binding { set, number } = slot {
            lasting_key(at, set, number)
        } else {
            None
        };
        if let Some((_, hashes)) = key
            .and_then(|key| self.bindings.get(&key))
            .filter(|it| it.0 == self.supplied.time)
        {
            return *hashes;
        }
        let mut all = [0; 2];
        at.visit(slot, |element, source| {
            let [contents, producers] = self.hash_source(&source, at.reads(slot, element));
            all = [mix(all[0] ^ u64::from(element), contents), mix(all[1], producers)];
        });
        self.bindings.extend(key.map(|key| (key, (self.supplied.time, all))));
        all
    }

    /// Of bytes, only those that are read count.
    pub fn hash_source(&mut self, source: &Source, reads: &[Range<u64>]) -> Hashes {
        let objects = self.model.objects();
        let (settings, slices) = match *source {
            Source::Inline(ref bytes) => {
                let read =
                    |it: &Range<u64>| &bytes[bytes.len().min(it.start as usize)..bytes.len().min(it.end as usize)];
                return [reads.iter().map(read).map(xxh3_64).fold(0, mix), 0];
            }
            Source::Bytes { span, view } => {
                let settings = if view.is_null() {
                    0
                } else {
                    self.hash_object(view.into())
                };
                let spans = reads
                    .iter()
                    .map(|read| span.narrowed(read.start, read.end - read.start));
                return [spans.map(|span| self.hash_span(span)).fold(settings, mix), 0];
            }
            Source::Structure(_) => return [0; 2],
            Source::Handle(span, pipeline) => return [hash_of(&self.group(span, pipeline)), 0],
            Source::Image { view, sampler } => (
                mix(self.hash_object(view.into()), self.hash_object(sampler.into())),
                Slice::of_view(objects, view),
            ),
            Source::Slice(slice) => (self.hash_object(slice.image.into()), vec![slice]),
        };
        slices.into_iter().fold([settings, 0], |[contents, producers], slice| {
            match self.supplied.held(slice) {
                Some(SliceContents::Supplied(packed)) => [mix(contents, packed.hash()), producers],
                Some(SliceContents::Made(producer)) if producer.frame == self.model.number() => {
                    [contents, mix(producers, producer.rank.into())]
                }
                _ => [contents, producers],
            }
        })
    }

    /// The shader group whose handle the host has put there.
    pub fn group(&self, span: Span, pipeline: PipelineId) -> Option<u32> {
        let handle = self.supplied.read(self.model.objects(), span).try_into().ok()?;
        self.model.objects().shader_group(pipeline, &handle)
    }

    fn hash_span(&mut self, span: Span) -> u64 {
        let hash = || self.supplied.hash(self.model.objects(), span);
        if span.size < SMALL_SPAN {
            hash()
        } else {
            remembered(&mut self.spans, span, &self.supplied, self.model, span, hash)
        }
    }

    fn hash_object(&mut self, id: ObjectId) -> u64 {
        *self
            .objects
            .entry(id)
            .or_insert_with(|| hash_of(&settings::object(self.model.objects(), id)))
    }
}

/// A key for a binding whose descriptors are the same for every step that has the set bound.
fn lasting_key(at: &StepInputs, set: u32, number: u32) -> Option<(usize, u32, u64)> {
    let contents = at
        .state
        .descriptor_set_id(at.point, set)
        .and(at.state.descriptor_set(at.point, set))?;
    let used = contents
        .described(number)
        .filter(|it| !it.is_dynamic())
        .and(at.program.binding(set, number))?;
    Some((std::ptr::from_ref(contents).addr(), number, used.reach_hash))
}

/// What `work` makes of a span's bytes, which is worked out again only once they have changed.
fn remembered<K: std::hash::Hash + Eq, V: Clone>(
    memory: &mut Timed<K, V>,
    key: K,
    supplied: &Supplied,
    model: &FrameModel,
    span: Span,
    work: impl FnOnce() -> V,
) -> V {
    match memory.get_mut(&key) {
        Some((time, value)) if *time == supplied.time || supplied.last_change(model.objects(), span) <= *time => {
            *time = supplied.time;
            value.clone()
        }
        _ => memory.entry(key).insert_entry((supplied.time, work())).get().1.clone(),
    }
}
