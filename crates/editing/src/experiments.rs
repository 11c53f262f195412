//! The user's changes to a frame.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use serde_json::Value;
use vkreel_codec::ids::{Id, ObjectId};
use vkreel_frame::{Event, FixedState, Objects, Result, Shader, lock};
use vkreel_shader::Stage;

use crate::session::UncertainWrite;
use crate::{Rewrites, Setup, Texture};

/// One change, and the events that it applies to.
#[derive(Clone)]
pub struct Experiment {
    pub id: u32,
    /// A few words for a list.
    pub description: String,
    pub scope: EventSet,
    pub change: Arc<Change>,
    /// What the change has made of each shader.
    rewrites: Arc<Mutex<Rewrites>>,
}

/// The positions of the events that an experiment applies to: sorted, and apart from each other.
#[derive(Clone, Debug, Default)]
pub struct EventSet(Arc<[Range<u32>]>);

/// Tells one of the program's shaders from the others.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ShaderKey(ObjectId, u64, String, Vec<(u32, Vec<u8>)>);

impl ShaderKey {
    pub fn of(shader: &Shader) -> Self {
        Self(
            shader.id,
            shader.hash,
            shader.entry_point.clone(),
            shader.specialization.clone(),
        )
    }
}

/// What an experiment does to each of its events.
pub enum Change {
    Skip,
    /// Only this many draws of an indirect draw or a multi-draw run.
    FirstSubDraws(u32),
    /// The new shader for each of the program's.
    Shader(Stage, FxHashMap<ShaderKey, Arc<Shader>>),
    FlatColor([f32; 4]),
    Wireframe,
    /// At a set, a binding and an element, or else in place of every texture.
    Texture(Option<[u32; 3]>, Arc<Texture>),
    /// Some of the keys of `get_pipeline_state`, and the function that applies them.
    State(Value, fn(&Value, &mut FixedState) -> Result<()>),
}

impl EventSet {
    /// From indices in the model's events, in any order.
    pub fn new(positions: impl IntoIterator<Item = u32>) -> Self {
        let mut ranges: Vec<Range<u32>> = Vec::new();
        for position in BTreeSet::from_iter(positions) {
            match ranges.last_mut().filter(|last| last.end == position) {
                Some(last) => last.end += 1,
                None => ranges.push(position..position + 1),
            }
        }
        Self(ranges.into())
    }

    fn contains(&self, event: &Event) -> bool {
        let next = self.0.get(self.0.partition_point(|range| range.end <= event.position));
        next.is_some_and(|range| range.contains(&event.position))
    }

    /// In order. Each is an index in the model's events.
    pub fn positions(&self) -> impl Iterator<Item = u32> {
        self.0.iter().cloned().flatten()
    }
}

impl Experiment {
    /// `scope` is the events that the change applies to. The caller chooses the id.
    pub fn new(id: u32, description: String, scope: EventSet, change: Change) -> Self {
        Self {
            id,
            description,
            scope,
            change: Arc::new(change),
            rewrites: Arc::default(),
        }
    }

    /// A nameless experiment that leaves one event out.
    pub fn skipping(event: &Event) -> Self {
        Self::new(0, String::new(), EventSet::new([event.position]), Change::Skip)
    }

    /// A nameless experiment that ends an indirect draw or a multi-draw after one of its draws.
    pub fn ending_after(event: &Event, sub_draw: u32) -> Self {
        let change = Change::FirstSubDraws(sub_draw.saturating_add(1));
        Self::new(0, String::new(), EventSet::new([event.position]), change)
    }

    /// `own` has the program's shaders, in the places of the setup's.
    fn apply(&self, own: &[Arc<Shader>], mut setup: Setup) -> Result<Setup> {
        match &*self.change {
            Change::Skip | Change::Texture(..) => {}
            Change::Shader(stage, replacements) => {
                for (own, shader) in own
                    .iter()
                    .zip(&mut setup.shaders)
                    .filter(|(own, _)| own.stage == *stage)
                {
                    *shader = replacements.get(&ShaderKey::of(own)).unwrap_or(shader).clone();
                }
            }
            Change::FlatColor(color) => {
                if let Some(old) = setup.shader(Stage::Fragment) {
                    let flatten = |entry: &vkreel_shader::EntryPoint| Ok((entry.with_flat_colour(*color, true)?, ()));
                    let (new, _) = lock(&self.rewrites).get(old, (), flatten)?;
                    return Ok(setup.with_shader(new));
                }
            }
            Change::FirstSubDraws(count) => setup.sub_draw_count = Some(*count),
            Change::Wireframe => return Ok(setup.in_wireframe()),
            Change::State(changes, apply) => apply(changes, &mut setup.fixed)?,
        }
        Ok(setup)
    }
}

/// The experiments that are in force, oldest first.
#[derive(Default)]
pub struct Experiments {
    list: Vec<Experiment>,
    /// What the runs with these experiments alone could not know.
    pub(crate) uncertain_writes: BTreeSet<UncertainWrite>,
}

impl Experiments {
    /// `list` is oldest first, which is the order in which they apply.
    pub fn new(list: Vec<Experiment>) -> Self {
        let uncertain_writes = BTreeSet::new();
        Self { list, uncertain_writes }
    }

    /// Oldest first.
    pub fn list(&self) -> &[Experiment] {
        &self.list
    }

    pub(crate) fn at(&self, event: &Event) -> impl Iterator<Item = &Experiment> + use<'_> {
        let event = *event;
        self.list.iter().filter(move |it| it.scope.contains(&event))
    }

    /// Whether one of them leaves the event out.
    pub fn skips(&self, event: &Event) -> bool {
        self.at(event).any(|it| matches!(*it.change, Change::Skip))
    }

    /// What they make of the program's setup at an event.
    pub fn apply(&self, event: &Event, original: Setup) -> Result<Setup> {
        let own = original.shaders.clone();
        self.at(event).try_fold(original, |setup, it| it.apply(&own, setup))
    }

    /// The parts of each [`Change::Texture`] at an event.
    pub(crate) fn textures(&self, event: &Event) -> Vec<(Option<[u32; 3]>, &Arc<Texture>)> {
        let textures = self.at(event).filter_map(|it| match &*it.change {
            Change::Texture(place, texture) => Some((*place, texture)),
            _ => None,
        });
        textures.collect()
    }

    /// Why answers under them may be wrong, as sentences, as far as [`Editor::run_to`](crate::Editor::run_to) has come.
    pub fn notes(&self, objects: &Objects) -> Vec<String> {
        let note = |write: &UncertainWrite| {
            let name = objects.name(write.buffer.map_or(write.memory.untyped(), Id::untyped));
            let choice = match write.is_taken_as_written {
                true => "the program wrote them again",
                false => "it left them alone",
            };
            format!(
                "An experiment changes bytes of '{name}' that the program may then have written. A capture cannot show a \
                 host write of the value that was already there, so this takes it that {choice}."
            )
        };
        self.uncertain_writes.iter().map(note).collect()
    }
}
