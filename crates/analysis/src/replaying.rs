//! How queries reach the frame's replay, and the experiments that are in force on it.

use std::sync::MutexGuard;

use vkreel_codec::ids::{AnyId, EventId};
use vkreel_editing::{Editor, Experiment, Experiments, Measurements, RunPlan, RunStep, Session, Setup};
use vkreel_replay::{Options, ValidationError};

use crate::gpu::{Gpu, Replay};
use crate::model::{Event, lock};
use crate::{Activity, Inspector, QueryError, Result};

impl Inspector {
    /// Says what the replay is about to do, for the message if the driver crashes. `text` completes "while ...".
    pub fn announce(&self, text: String, event_id: Option<EventId>) {
        if let Some(gpu) = &self.gpu {
            (gpu.access.on_activity)(Activity { text, event_id });
        }
    }

    pub(crate) fn gpu(&self) -> Result<&Gpu> {
        self.gpu.as_ref().ok_or(QueryError::NeedsGpu)
    }

    fn replay(&self) -> Result<MutexGuard<'_, Replay>> {
        Ok(lock(&self.gpu()?.replay))
    }

    /// Lends `work` the replay. It must not ask this frame for contents meanwhile, as that would wait for itself.
    pub fn with_session<T>(&self, work: impl FnOnce(&mut Session) -> Result<T>) -> Result<T> {
        self.with_editor(|editor, _| work(editor.session()))
    }

    pub(crate) fn with_editor<T>(&self, work: impl FnOnce(&mut Editor, &mut Experiments) -> Result<T>) -> Result<T> {
        let mut replay = self.replay()?;
        let mut editor = replay.editor.take().map_or_else(|| self.open_editor(), Ok)?;
        let result = work(&mut editor, &mut replay.experiments);
        // A replay that has failed may have lost its device, so the next query starts another.
        if !matches!(result, Err(QueryError::Replay(_))) {
            replay.editor = Some(editor);
        }
        result
    }

    fn open_editor(&self) -> Result<Editor> {
        let gpu = self.gpu()?;
        let given = &gpu.access.options;
        let frame = self.number();
        let options = Options {
            gpu: given.gpu.as_deref().and_then(|it| it.parse().ok()).unwrap_or_default(),
            validation: given.validate.then(|| gpu.validation.clone()),
            ..Options::default()
        };
        self.announce(format!("replaying up to frame {frame}"), None);
        let progress =
            |passed: u64| self.announce(format!("replaying frame {} on the way to {frame}", passed + 1), None);
        Session::open_with_progress(self.reader(), frame, options, progress).map(Editor::new)
    }

    /// As [`Editor::run`], but a plan without events needs no replay. `activity` completes "while ...".
    pub fn run<T>(
        &self,
        activity: &str,
        plan: &RunPlan,
        probe: impl FnMut(&mut RunStep, usize) -> Result<T>,
    ) -> Result<(Vec<T>, Measurements)> {
        let model = self.model()?;
        if plan.events.is_empty() {
            return Ok(Default::default());
        }
        self.with_editor(|editor, experiments| {
            self.announce(activity.to_owned(), Some(plan.stop));
            editor.run(model, experiments, plan, probe)
        })
    }

    /// Replays up to an event with the experiments alone, and lends `read` the replay.
    pub fn run_to<T>(&self, event: &Event, read: impl FnOnce(&mut Session) -> Result<T>) -> Result<T> {
        let id = event.id;
        self.with_editor(|editor, experiments| {
            self.announce(format!("replaying frame {} to event {id}", self.number()), Some(id));
            read(editor.run_to(self.model()?, experiments, id)?)
        })
    }

    /// As [`Inspector::run_to`], for reading a resource that must exist by then.
    pub(crate) fn read_after<T>(
        &self,
        event: &Event,
        resource: impl AnyId,
        read: impl FnOnce(&mut Session) -> Result<T>,
    ) -> Result<T> {
        let id = event.id;
        let name = self.model()?.objects().name(resource);
        self.run_to(event, |session| {
            if !session.state().is_usable(resource) {
                let cause = "it is made later, has been destroyed, or has no memory";
                return Err(QueryError::Unavailable(format!(
                    "'{name}' has no contents at event {id}: {cause}"
                )));
            }
            self.announce(format!("reading '{name}' at event {id}"), Some(id));
            read(session)
        })
    }

    /// Runs the frame up to an event, unless it has come that far under the present experiments.
    pub(crate) fn warm_up(&self, event: &Event) -> Result<()> {
        let is_warm = self.replay()?.editor.as_ref().is_some_and(|it| it.is_warm(event.id));
        if is_warm {
            Ok(())
        } else {
            self.run_to(event, |_| Ok(()))
        }
    }

    /// Puts the frame's start back, so that the next query runs the frame again.
    pub fn rewind(&self) -> Result<()> {
        self.with_session(|session| session.run_to(EventId::FRAME_START))
    }

    /// Ends the replay. The experiments stay.
    pub fn release_gpu(&self) {
        if let Ok(mut replay) = self.replay() {
            replay.editor = None;
        }
    }

    /// The validation layer's errors since the last call, one for each kind.
    pub fn take_validation_errors(&self) -> Vec<String> {
        self.take_validation_kinds().into_iter().map(|it| it.message).collect()
    }

    /// As [`Inspector::take_validation_errors`], with their ids.
    pub fn take_validation_kinds(&self) -> Vec<ValidationError> {
        let Some(gpu) = &self.gpu else { return Vec::new() };
        let mut reported = lock(&gpu.reported);
        let errors = gpu.validation.errors().into_iter();
        errors
            .filter(|error| reported.insert(error.id.clone(), error.count) != Some(error.count))
            .collect()
    }

    /// Why contents that the replay gives may differ from the program's. None until it has started.
    pub fn replay_limitations(&self) -> Vec<String> {
        let of_replay = self
            .replay()
            .ok()
            .and_then(|mut it| Some(it.editor.as_mut()?.limitations()));
        [of_replay, self.experiment_notes().ok()]
            .into_iter()
            .flatten()
            .flatten()
            .collect()
    }

    pub(crate) fn experiments(&self) -> Result<Vec<Experiment>> {
        Ok(self.replay()?.experiments.list().to_vec())
    }

    /// Gives back those that were in force.
    pub(crate) fn set_experiments(&self, experiments: Experiments) -> Result<Experiments> {
        let mut replay = self.replay()?;
        replay.editor.iter_mut().for_each(Editor::forget_runs);
        Ok(std::mem::replace(&mut replay.experiments, experiments))
    }

    /// Does something under other experiments than those in force.
    pub(crate) fn with_experiments<T>(&self, others: Vec<Experiment>, act: impl FnOnce() -> Result<T>) -> Result<T> {
        let in_force = self.set_experiments(Experiments::new(others))?;
        let outcome = act();
        self.set_experiments(in_force).and(outcome)
    }

    /// Why answers under the experiments in force may be wrong, as sentences.
    pub(crate) fn experiment_notes(&self) -> Result<Vec<String>> {
        let replay = self.replay()?;
        if replay.experiments.list().is_empty() {
            return Ok(Vec::new());
        }
        Ok(replay.experiments.notes(self.model()?.objects()))
    }

    pub(crate) fn is_skipped(&self, event: &Event) -> Result<bool> {
        Ok(self.replay()?.experiments.skips(event))
    }

    /// Fails for an event that an experiment skips.
    pub(crate) fn check_runs(&self, event: &Event) -> Result<()> {
        match self.is_skipped(event)? {
            true => Err(QueryError::Unavailable(format!(
                "an experiment skips event {}",
                event.id
            ))),
            false => Ok(()),
        }
    }

    /// The state and the shaders that a draw or a dispatch has under the experiments.
    pub fn setup(&self, event: &Event) -> Result<Setup> {
        let original = Setup::at(&self.model()?.state(event)?)?;
        self.replay()?.experiments.apply(event, original)
    }
}
