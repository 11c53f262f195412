//! Replays a frame with changes: the user's experiments, and on top of them whatever a query measures.
//!
//! A query gives [`Inspector::run`] a closure that sees each recorded command as a [`Step`]. It may keep the command,
//! run a draw or a dispatch again with another [`Setup`], and count or time what it records.
#![allow(unsafe_code)]

mod counters;
mod driver_counters;
mod dynamic;
mod experiments;
mod instruments;
mod patch;
mod pipelines;
mod readings;
mod run;
mod setup;
mod step;
mod texture_sets;
mod textures;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use vkreel_pixels::Texels;
use vkreel_replay::{Doubt, ReplayError, Session, Subresource};

pub use self::counters::{Counter, Slot, Tally};
pub use self::driver_counters::DriverCounter;
pub use self::experiments::{Change, Experiment, Scope};
use self::instruments::Instruments;
pub use self::readings::{Reading, TexelPlace};
pub use self::run::{Measured, Plan};
pub use self::setup::{Rewrites, Setup};
pub use self::step::Step;
pub use self::textures::Texture;
use crate::contents::Slice;
use crate::model::{Event, FrameModel};
use crate::{Inspector, QueryError, Result};

/// The experiments on a session, and the objects that its edits have made. It is dropped before the session.
#[derive(Default)]
pub struct Editor {
    experiments: Vec<Experiment>,
    /// The event after which the session stands, if it got there with the experiments and no other edit.
    position: Option<u32>,
    /// The frame has run up to this event under these experiments, so the driver has compiled all that it needs.
    warm_until: u32,
    /// What the runs with these experiments alone could not know.
    doubts: BTreeSet<Doubt>,
    /// By device.
    instruments: FxHashMap<u64, Instruments>,
}

impl Editor {
    /// Brings the session to just after an event, with the experiments applied.
    pub fn run_to(&mut self, session: &mut Session, model: &FrameModel, event_id: u32) -> Result<()> {
        if self.experiments.is_empty() {
            session.run_to(event_id)?;
        } else if self.position != Some(event_id) {
            let measured = self.run(session, model, &Plan::until(event_id), &mut |step| step.keep())?;
            self.doubts.extend(measured.doubts);
            self.position = Some(event_id);
        }
        self.warm_until = self.warm_until.max(event_id);
        Ok(())
    }

    /// Others have had the session, and may have moved it.
    pub fn lose_position(&mut self) {
        self.position = None;
    }

    /// Destroys what belongs to a session that is about to end. The experiments stay.
    pub fn leave_session(&mut self) {
        let Self {
            experiments, doubts, ..
        } = std::mem::take(self);
        *self = Self {
            experiments,
            doubts,
            ..Self::default()
        };
    }
}

impl Inspector {
    /// Replays the frame as far as the plan says. `activity` completes "while ...".
    pub(crate) fn run(
        &self,
        activity: &str,
        plan: &Plan,
        mut edit: impl FnMut(&mut Step) -> Result<()>,
    ) -> Result<Measured> {
        let model = self.model()?;
        self.with_editor(|editor, session| {
            self.announce(activity.to_owned(), Some(plan.stop));
            editor.run(session, model, plan, &mut edit)
        })
    }

    /// Replays up to an event, with the experiments alone.
    pub(crate) fn run_to(&self, event: &Event) -> Result<()> {
        self.with_editor(|editor, session| {
            self.announce(
                format!("replaying frame {} to event {}", self.number(), event.id),
                Some(event.id),
            );
            editor.run_to(session, self.model()?, event.id)
        })
    }

    /// Runs the frame up to an event, unless it has come that far under the present experiments.
    pub(crate) fn warm_up(&self, event: &Event) -> Result<()> {
        let is_warm = self.editor()?.warm_until >= event.id;
        if is_warm { Ok(()) } else { self.run_to(event) }
    }

    /// Reads an image as the last run has left it.
    pub(crate) fn texels_as_left(&self, slice: &Slice) -> Result<Texels<'static>> {
        let part = Subresource {
            aspect: slice.aspect.flags(),
            mip: slice.mip,
            layer: slice.layer,
            sample: slice.sample,
        };
        self.with_session(|session| Ok(session.read_image(slice.image, part)?.texels()?.into_owned()))
    }

    pub(crate) fn experiments(&self) -> Result<Vec<Experiment>> {
        Ok(self.editor()?.experiments.clone())
    }

    /// Gives back those that were in force.
    pub(crate) fn set_experiments(&self, experiments: Vec<Experiment>) -> Result<Vec<Experiment>> {
        let mut editor = self.editor()?;
        (editor.position, editor.warm_until) = (None, 0);
        editor.doubts.clear();
        Ok(std::mem::replace(&mut editor.experiments, experiments))
    }

    /// Why answers under the experiments in force may be wrong, as sentences.
    pub(crate) fn experiment_notes(&self) -> Result<Vec<String>> {
        let doubts = self.editor()?.doubts.clone();
        let note = |doubt: &Doubt| {
            let name = self.model()?.objects().name(doubt.buffer.unwrap_or(doubt.memory));
            let choice = if doubt.is_taken_as_written {
                "the program wrote them again"
            } else {
                "it left them alone"
            };
            Ok(format!(
                "An experiment changes bytes of '{name}' that the program may then have written. A capture cannot show a \
                 host write of the value that was already there, so this takes it that {choice}."
            ))
        };
        doubts.iter().map(note).collect()
    }

    pub(crate) fn is_skipped(&self, event: &Event) -> Result<bool> {
        Ok(experiments::at(&self.editor()?.experiments, event).any(|it| matches!(*it.change, Change::Skip)))
    }

    /// Does something under other experiments than those in force.
    pub(crate) fn with_experiments<T>(
        &self,
        experiments: Vec<Experiment>,
        act: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let doubts = self.editor()?.doubts.clone();
        let in_force = self.set_experiments(experiments)?;
        let outcome = act();
        let restored = self.set_experiments(in_force);
        self.editor()?.doubts = doubts;
        outcome.and_then(|outcome| restored.map(|_| outcome))
    }

    /// The state and the shaders that a draw or a dispatch has under the experiments.
    pub(crate) fn setup(&self, event: &Event) -> Result<Setup> {
        let original = Setup::at(&self.model()?.state(event)?)?;
        Ok(experiments::apply(&self.experiments()?, event, &original)?.unwrap_or(original))
    }
}

fn driver_error(code: vulkanalia::vk::ErrorCode) -> QueryError {
    ReplayError::from(code).into()
}

fn device_error(error: vkreel_device::DeviceError) -> QueryError {
    ReplayError::from(error).into()
}
