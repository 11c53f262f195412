//! Which work of a frame an event's results may depend on.

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_analysis::Result;
use vkreel_analysis::model::{
    Action, ActionFlag, ActionFlags, Event, FrameModel, MeasuredUse, Objects, RenderTarget, Usage, UsageScanner,
};
use vkreel_codec::ids::ObjectId;
use vulkanalia::vk::AttachmentLoadOp;

use crate::frame::begun;

/// An action, with the buffers and images that it uses.
pub(super) struct Work {
    pub event: Event,
    pub is_draw: bool,
    runs_shaders: bool,
    pub writes: Vec<ObjectId>,
    reads: Vec<ObjectId>,
    /// The buffers that it reaches through addresses.
    addressed: Vec<ObjectId>,
    /// Indices in [`Dependencies::arrays`], of more that it reads.
    arrays: Vec<usize>,
    /// What it clears whole.
    clears: Vec<ObjectId>,
    /// A pass's boundary stays, for the layouts that it changes.
    is_boundary: bool,
    is_copy: bool,
    /// It reaches buffers that neither the calls nor a measurement name.
    is_opaque: bool,
    /// One of its shaders cannot be read, so it may use anything that is bound.
    is_unreadable: bool,
    /// All its targets have been cleared in this frame, so an earlier frame's picture cannot stand in for its own.
    pub has_fresh_targets: bool,
}

/// What the work that stays does with resources.
#[derive(Clone, Default)]
pub(super) struct Uses {
    /// Those that it reads or draws to.
    pub resources: FxHashSet<ObjectId>,
    /// What its passes and shaders write.
    pub rendered: FxHashSet<ObjectId>,
    /// The images that it clears whole before anything else.
    pub cleared_first: FxHashSet<ObjectId>,
    /// The buffers that it is known to reach through addresses, and whether it may reach any other.
    pub addressed: FxHashSet<ObjectId>,
    pub follows_addresses: bool,
    /// It may use anything that is bound.
    pub is_incomplete: bool,
}

pub(super) struct Dependencies<'a> {
    objects: &'a Objects,
    pub work: Vec<Work>,
    arrays: Vec<Vec<ObjectId>>,
}

impl<'a> Dependencies<'a> {
    pub fn of(model: &'a FrameModel, measured: &MeasuredUse) -> Result<Self> {
        use ActionFlag::{Auto, BuildAccStruct, Clear, Copy, PassBoundary, Resolve};
        let mut all = Self {
            objects: model.objects(),
            work: Vec::new(),
            arrays: Vec::new(),
        };
        let mut scanner = UsageScanner::measured(model, measured);
        let mut arrays = FxHashMap::default();
        let mut cleared = FxHashSet::default();

        let others = ActionFlags::of(&[Clear, Copy, Resolve, BuildAccStruct, PassBoundary]);
        let is_work = |it: &&Action| it.runs_shaders() || it.flags.has_any(others);
        for action in model.actions().iter().filter(is_work) {
            let flags = action.flags;
            let mut work = Work {
                event: action.event,
                is_draw: action.is_draw(),
                runs_shaders: action.runs_shaders(),
                addressed: Vec::new(),
                writes: Vec::new(),
                reads: Vec::new(),
                arrays: Vec::new(),
                clears: whole_clears(model, action),
                is_boundary: flags.has(PassBoundary),
                is_copy: flags.has(Copy) || flags.has(Resolve),
                is_opaque: flags.has(Auto) || flags.has(BuildAccStruct),
                is_unreadable: false,
                has_fresh_targets: true,
            };
            scanner.scan(&action.event, &mut |usage, _, ids| match usage {
                Usage::Discard => {}
                Usage::Clear => {
                    cleared.extend(ids.iter().copied());
                    work.writes.extend(ids);
                }
                _ if usage.writes() => {
                    work.has_fresh_targets &= ids.iter().all(|id| cleared.contains(id));
                    work.writes.extend(ids);
                }
                _ if usage.reads() && ids.len() >= UsageScanner::LARGE_ARRAY => {
                    work.arrays.push(*arrays.entry(ids.as_ptr().addr()).or_insert_with(|| {
                        all.arrays.push(ids.to_vec());
                        all.arrays.len() - 1
                    }));
                }
                _ if usage.reads() => work.reads.extend(ids),
                _ => {}
            })?;
            if action.runs_shaders() {
                let shaders = model.with_state(&action.event, |it| it.possible_shaders())??;
                let used = measured.at(&action.event);
                let follows_addresses = || shaders.iter().any(|it| it.reach().follows_addresses());
                work.is_opaque |= used.map_or_else(follows_addresses, |it| !it.structures.is_empty());
                work.is_opaque |= !model.blind_spots(&action.event).is_empty();
                work.addressed = Vec::from_iter(used.iter().flat_map(|it| &it.ranges).map(|it| it.buffer.untyped()));
                work.addressed.dedup();
                work.is_unreadable = shaders.iter().any(|it| it.reflection().is_err());
            }
            all.work.push(work);
        }
        Ok(all)
    }

    /// For each piece of work, whether it stays. `resources` are wanted after `event`. What is `removed` is left out,
    /// with all that only it needs. With `keeps_all`, so is nothing else up to the event.
    pub fn needed(&self, event: &Event, resources: &[ObjectId], removed: &[bool], keeps_all: bool) -> Vec<bool> {
        let mut kept = self.copies_of(resources);
        let mut wanted = FxHashSet::from_iter(resources.iter().copied());
        let mut wanted_arrays = FxHashSet::default();
        let mut wants_buffers = false;
        for (index, work) in self.work.iter().enumerate().rev() {
            kept[index] |= work.is_boundary;
            if work.event.position > event.position || removed[index] {
                continue;
            }
            let is_wanted = |id: &ObjectId| wanted.contains(id) || (wants_buffers && self.objects.image(*id).is_none());
            if !(keeps_all || work.is_opaque || work.writes.iter().any(is_wanted)) {
                continue;
            }
            kept[index] = true;
            wants_buffers |= work.is_opaque;
            for id in &work.clears {
                wanted.remove(id);
                wanted_arrays.clear();
            }
            // Blending and the depth test read what a draw writes.
            wanted.extend(&work.reads);
            wanted.extend(work.writes.iter().filter(|_| !work.is_boundary));
            wanted.extend(self.new_arrays(work, &mut wanted_arrays));
        }
        kept
    }

    /// `kept` says for each event whether it stays. What is cleared after `goal` still shows there.
    pub fn uses(&self, kept: &[bool], goal: &Event) -> Uses {
        let mut uses = Uses::default();
        let mut arrays = FxHashSet::default();
        for work in self.work.iter().filter(|work| kept[work.event.position as usize]) {
            uses.is_incomplete |= work.is_unreadable;
            uses.follows_addresses |= work.is_opaque;
            uses.addressed.extend(&work.addressed);
            uses.resources.extend(&work.reads);
            uses.rendered
                .extend(work.writes.iter().filter(|_| work.runs_shaders || work.is_boundary));
            if !uses.is_incomplete && work.event.position <= goal.position {
                uses.cleared_first
                    .extend(work.clears.iter().filter(|id| !uses.resources.contains(*id)));
            }
            uses.resources.extend(work.writes.iter().filter(|_| !work.is_boundary));
            uses.resources.extend(self.new_arrays(work, &mut arrays));
        }
        uses
    }

    /// What the shaders of the events that stay read.
    pub fn shader_reads(&self, kept: &[bool]) -> FxHashSet<ObjectId> {
        let work = self
            .work
            .iter()
            .filter(|it| it.runs_shaders && kept[it.event.position as usize]);
        work.flat_map(|work| work.reads.iter().copied()).collect()
    }

    /// From now on, no shader counts as reading these.
    pub fn forget_shader_reads(&mut self, resources: &FxHashSet<ObjectId>) {
        for work in self.work.iter_mut().filter(|it| it.runs_shaders) {
            work.reads.retain(|id| !resources.contains(id));
        }
    }

    /// What the work reads through large arrays that have not been `seen`.
    fn new_arrays(&self, work: &Work, seen: &mut FxHashSet<usize>) -> impl Iterator<Item = ObjectId> {
        let new = work.arrays.iter().filter(|array| seen.insert(**array));
        new.flat_map(|array| self.arrays[*array].iter().copied())
    }

    /// The copies that carry these images on, so that a window still shows them.
    fn copies_of(&self, resources: &[ObjectId]) -> Vec<bool> {
        let mut carried =
            FxHashSet::from_iter(resources.iter().copied().filter(|id| self.objects.image(*id).is_some()));
        let carries = |work: &Work| {
            let does = work.is_copy && work.reads.iter().any(|id| carried.contains(id));
            carried.extend(work.writes.iter().filter(|_| does));
            does
        };
        self.work.iter().map(carries).collect()
    }
}

/// The images that the beginning of a pass clears in every texel.
fn whole_clears(model: &FrameModel, action: &Action) -> Vec<ObjectId> {
    let Some(subpass) = begun(model, action).filter(|_| action.flags.has(ActionFlag::BeginPass)) else {
        return Vec::new();
    };
    let area = subpass.render_area;
    let is_whole = |target: &&RenderTarget| {
        let aspects = subpass
            .targets()
            .filter(|other| other.resource_id == target.resource_id);
        let aspects = aspects
            .filter(|other| *other.load_op == AttachmentLoadOp::CLEAR)
            .count();
        let image = model.objects().image(target.resource_id);
        image.is_some_and(|it| it.mips * it.layers * it.extent.depth == 1 && it.layouts.aspects().len() == aspects)
            && (area.x, area.y, [area.width, area.height]) == (0, 0, target.size)
    };
    subpass
        .targets()
        .filter(is_whole)
        .map(|target| target.resource_id.into())
        .collect()
}
