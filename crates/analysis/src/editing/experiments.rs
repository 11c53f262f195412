//! The user's changes to a frame.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use serde_json::Value;
use vkreel_shader::Stage;

use super::{Rewrites, Setup, Texture};
use crate::Result;
use crate::model::{Event, FixedState, Shader, lock};

#[derive(Clone)]
pub struct Experiment {
    pub id: u32,
    /// A few words for a list.
    pub description: String,
    pub scope: Scope,
    pub change: Arc<Change>,
    /// What the change has made of each shader.
    rewrites: Arc<Mutex<Rewrites>>,
}

/// The positions of the events that an experiment applies to: sorted, and apart from each other.
#[derive(Clone, Debug, Default)]
pub struct Scope(Arc<[Range<u32>]>);

pub enum Change {
    Skip,
    /// The new shader for each old one, by its hash.
    Shader(Stage, FxHashMap<u64, Arc<Shader>>),
    FlatColor([f32; 4]),
    Wireframe,
    /// At a set, a binding and an element, or else in place of every texture.
    Texture(Option<[u32; 3]>, Arc<Texture>),
    /// Some of the keys of `get_pipeline_state`, and the function that applies them.
    State(Value, fn(&Value, &mut FixedState) -> Result<()>),
}

impl Scope {
    pub fn new(positions: impl IntoIterator<Item = u32>) -> Self {
        let mut ranges: Vec<Range<u32>> = Vec::new();
        for position in std::collections::BTreeSet::from_iter(positions) {
            match ranges.last_mut().filter(|last| last.end == position) {
                Some(last) => last.end += 1,
                None => ranges.push(position..position + 1),
            }
        }
        Self(ranges.into())
    }

    pub fn contains(&self, event: &Event) -> bool {
        let next = self.0.get(self.0.partition_point(|range| range.end <= event.position));
        next.is_some_and(|range| range.contains(&event.position))
    }

    pub fn positions(&self) -> impl Iterator<Item = u32> {
        self.0.iter().cloned().flatten()
    }
}

impl Experiment {
    pub fn new(id: u32, description: String, scope: Scope, change: Change) -> Self {
        Self {
            id,
            description,
            scope,
            change: Arc::new(change),
            rewrites: Arc::default(),
        }
    }

    pub fn skipping(event: &Event) -> Self {
        Self::new(0, String::new(), Scope::new([event.position]), Change::Skip)
    }

    fn apply(&self, mut setup: Setup) -> Result<Setup> {
        match &*self.change {
            Change::Skip | Change::Texture(..) => {}
            Change::Shader(stage, replacements) => {
                let new = replacements.get(&setup.shader(*stage).map_or(0, |old| old.hash));
                // An earlier experiment may have replaced the shader that this one was made for.
                if let Some(new) = new.or(replacements.values().min_by_key(|new| new.hash)) {
                    return Ok(setup.with_shader(new.clone()));
                }
            }
            Change::FlatColor(color) => {
                if let Some(old) = setup.shader(Stage::Fragment) {
                    let flatten = |entry: &vkreel_shader::EntryPoint| Ok((entry.with_flat_colour(*color, true)?, ()));
                    let (new, _) = lock(&self.rewrites).get(old, (), flatten)?;
                    return Ok(setup.with_shader(new));
                }
            }
            Change::Wireframe => return Ok(setup.in_wireframe()),
            Change::State(changes, apply) => apply(changes, &mut setup.fixed)?,
        }
        Ok(setup)
    }
}

pub(super) fn at<'a>(experiments: &'a [Experiment], event: &Event) -> impl Iterator<Item = &'a Experiment> + use<'a> {
    let event = *event;
    experiments
        .iter()
        .filter(move |experiment| experiment.scope.contains(&event))
}

/// `None` if no experiment applies to the event.
pub(super) fn apply(experiments: &[Experiment], event: &Event, original: &Setup) -> Result<Option<Setup>> {
    at(experiments, event).try_fold(None, |setup: Option<Setup>, experiment| {
        experiment.apply(setup.unwrap_or_else(|| original.clone())).map(Some)
    })
}
