//! Runs a session's frame with the user's experiments, and on top of them whatever a query measures.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use vkreel_codec::ids::{DeviceId, EventId};
use vkreel_frame::{FrameModel, QueryError, Result};
use vkreel_state::events::RecordedEvent;

use crate::device::Device;
use crate::query_results::{ResultCopies, ResultsUse};
use crate::resources::DeviceResources;
use crate::step::RunState;
use crate::{Change, Edit, Experiments, Measurements, QueryKind, Recorder, RunPlan, RunStep, Session};

/// A session, and the objects that experiments and probes have made on its devices.
pub struct Editor {
    /// By device. They come before the session, and are dropped first.
    resources: FxHashMap<DeviceId, DeviceResources>,
    pub(crate) session: Session,
    /// The event after which the session stands, if it got there with the experiments and no other edit.
    position: Option<EventId>,
    /// The frame has run up to this event under these experiments, so the driver has compiled all that it needs.
    warm_until: EventId,
    /// Learnt before the first run, and whether a run under these experiments has saved them.
    result_copies: Option<Arc<ResultCopies>>,
    has_saved_results: bool,
    /// By the position of an event: the changes before it when its generated commands were read.
    pub(crate) stream_changes: FxHashMap<u32, Vec<Arc<Change>>>,
}

impl Editor {
    /// Takes the session over. The frame does not run until it is asked for.
    pub fn new(session: Session) -> Self {
        Self {
            resources: FxHashMap::default(),
            session,
            position: None,
            warm_until: EventId::FRAME_START,
            result_copies: None,
            has_saved_results: false,
            stream_changes: FxHashMap::default(),
        }
    }

    /// The session as the last run has left it, which the caller may move.
    pub fn session(&mut self) -> &mut Session {
        self.position = None;
        &mut self.session
    }

    /// Why contents may differ from the program's, as sentences.
    pub fn limitations(&mut self) -> Vec<String> {
        self.session.replayer().limitations()
    }

    /// Must be called when the experiments change.
    pub fn forget_runs(&mut self) {
        (self.position, self.warm_until) = (None, EventId::FRAME_START);
        self.has_saved_results = false;
    }

    /// Whether [`Editor::run_to`] has come as far as an event under the present experiments.
    pub fn is_warm(&self, event_id: EventId) -> bool {
        self.warm_until >= event_id
    }

    /// Runs up to and including an event with the experiments alone, and gives the session, only for reading.
    pub fn run_to(
        &mut self,
        model: &FrameModel,
        experiments: &mut Experiments,
        event_id: EventId,
    ) -> Result<&mut Session> {
        if experiments.list().is_empty() {
            self.session.run_to(event_id)?;
        } else if self.position != Some(event_id) {
            let plan = RunPlan {
                stop: event_id,
                ..RunPlan::default()
            };
            let (_, measured) = self.run(model, experiments, &plan, |step, _| step.keep())?;
            experiments.uncertain_writes.extend(measured.uncertain_writes);
            self.position = Some(event_id);
        }
        self.warm_until = self.warm_until.max(event_id);
        Ok(&mut self.session)
    }

    /// Runs as far as the plan says. `probe` gets each of the plan's events with its index, and records it with
    /// [`RunStep::keep`] if it is to run. Gives what the probe returned for each, or an error if the run does not
    /// record one of them, as it never does a queue call.
    pub fn run<T>(
        &mut self,
        model: &FrameModel,
        experiments: &Experiments,
        plan: &RunPlan,
        probe: impl FnMut(&mut RunStep, usize) -> Result<T>,
    ) -> Result<(Vec<T>, Measurements)> {
        self.read_changed_streams(model, experiments, plan.stop)?;
        let copies = match &self.result_copies {
            Some(known) => known.clone(),
            None => self.result_copies.insert(Arc::new(ResultCopies::of(model)?)).clone(),
        };
        if copies.is_empty() || !plan.disturbs_queries() {
            return self.run_once(model, experiments, plan, (&copies, ResultsUse::Ignore), probe);
        }
        if !self.has_saved_results {
            let whole = RunPlan {
                stop: self.session.last_event(),
                ..RunPlan::default()
            };
            self.read_changed_streams(model, experiments, whole.stop)?;
            self.run_once(model, experiments, &whole, (&copies, ResultsUse::Save), |step, _| {
                step.keep()
            })?;
            self.has_saved_results = true;
        }
        self.run_once(model, experiments, plan, (&copies, ResultsUse::PutBack), probe)
    }

    fn run_once<T>(
        &mut self,
        model: &FrameModel,
        experiments: &Experiments,
        plan: &RunPlan,
        results: (&ResultCopies, ResultsUse),
        mut probe: impl FnMut(&mut RunStep, usize) -> Result<T>,
    ) -> Result<(Vec<T>, Measurements)> {
        self.position = None;
        let mut probed = Vec::new();
        let mut edit = StepEdit {
            run: RunState::new(model, experiments, plan, results),
            resources: &mut self.resources,
            prepared: Vec::new(),
            record: &mut |step| {
                let next = plan.events.get(probed.len());
                let is_in_sequence = next.is_some_and(|it| it.position == step.event.position && it.sequence.is_some());
                let mut record = |step: &mut RunStep| match plan.events.get(probed.len()) {
                    Some(next) if (next.position, next.sequence) == (step.event.position, step.event.sequence) => {
                        probe(step, probed.len()).map(|it| probed.push(it))
                    }
                    _ => step.keep(),
                };
                if is_in_sequence {
                    step.each_sequence(&mut record)
                } else {
                    record(step)
                }
            },
        };
        let mut measured = Measurements::default();
        let is_timed = plan.queries[QueryKind::Time as usize] > 0;
        self.session.replayer().pause_keeping_structures(is_timed);
        let ran = if experiments.list().is_empty() {
            self.session
                .run_edited(plan.stop, &mut edit)
                .map(|()| Default::default())
        } else {
            self.session.run_experiment(plan.stop, &mut edit)
        };
        self.session.replayer().pause_keeping_structures(false);
        measured.uncertain_writes = ran?;
        measured.notes = edit.run.notes;
        let prepared = edit.prepared;
        if let Some(missed) = plan.events.get(probed.len()) {
            return Err(QueryError::Replay(format!(
                "the replay did not run event {}",
                missed.id
            )));
        }
        // In reverse, so that the name which stays is the first device's.
        for id in prepared.into_iter().rev() {
            let resources = &self.resources[&id];
            let results = resources.results(self.session.replayer(), id, plan)?;
            measured.devices.insert(id, results);
            measured.device_name = resources.device.properties.device_name.to_string();
        }
        Ok((probed, measured))
    }
}

/// Shows each command as a [`RunStep`].
struct StepEdit<'a> {
    run: RunState<'a>,
    resources: &'a mut FxHashMap<DeviceId, DeviceResources>,
    /// The devices that this run has reached.
    prepared: Vec<DeviceId>,
    record: &'a mut dyn FnMut(&mut RunStep) -> Result<()>,
}

impl Edit for StepEdit<'_> {
    fn command(&mut self, recorded: &RecordedEvent, out: &mut Recorder) -> Result<()> {
        let id = out.device_id();
        let resources = match self.resources.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(DeviceResources::new(Device(out.replayer().session_device(id)?))),
        };
        if !self.prepared.contains(&id) {
            let views = self.run.model.subpasses().iter().map(|it| it.view_mask.count_ones());
            out.outside_pass(|out| resources.prepare(self.run.plan, views.fold(1, u32::max), out))?;
            self.prepared.push(id);
        }
        (self.record)(&mut RunStep::new(recorded, out, resources, &mut self.run)?)
    }

    fn may_leave_passes(&self) -> bool {
        self.run.plan.readings > 0
    }

    fn end_of_batch(&mut self, _: &mut Recorder) -> Result<()> {
        self.run.overrides = Default::default();
        Ok(())
    }
}
