//! Reads generated commands, and records each sequence as ordinary commands.

use std::sync::Arc;

use vkreel_codec::ListItem;
use vkreel_codec::ids::EventId;
use vkreel_frame::{Event, FrameModel, GeneratedStream, QueryError, Result};
use vkreel_schema::Command;
use vkreel_state::PlainCommand;
use vkreel_state::events::RecordedEvent;

use crate::{Change, Editor, Experiments, RunPlan, RunStep};

impl Editor {
    /// What an event's generated commands hold under the experiments. That takes a run, unless the experiments before
    /// the event are the same as at the last call.
    pub fn stream(
        &mut self,
        model: &FrameModel,
        experiments: &Experiments,
        event: &Event,
    ) -> Result<Arc<GeneratedStream>> {
        let earlier = experiments
            .list()
            .iter()
            .filter(|it| it.scope.positions().next() < Some(event.position));
        let changes = Vec::from_iter(earlier.map(|it| it.change.clone()));
        let is_same = |old: &Vec<Arc<Change>>| old.iter().map(Arc::as_ptr).eq(changes.iter().map(Arc::as_ptr));
        if let Some(known) = model
            .stream(event)
            .filter(|_| self.stream_changes.get(&event.position).is_some_and(is_same))
        {
            return Ok(known);
        }
        let stop = last_writer(model, event)?;
        if changes.is_empty() {
            self.session().run_to(stop)?;
        } else {
            self.run(
                model,
                experiments,
                &RunPlan {
                    stop,
                    ..RunPlan::default()
                },
                |step, _| step.keep(),
            )?;
        }
        let stream = model.read_stream(event, &mut |buffer, offset, size| {
            self.session.read_buffer(buffer, offset, size)
        })?;
        self.stream_changes.insert(event.position, changes);
        Ok(stream)
    }

    /// Reads the generated commands that experiments change in a run.
    pub(crate) fn read_changed_streams(
        &mut self,
        model: &FrameModel,
        experiments: &Experiments,
        stop: EventId,
    ) -> Result<()> {
        let changing = experiments
            .list()
            .iter()
            .filter(|it| !matches!(*it.change, Change::Skip));
        let events = changing
            .flat_map(|it| it.scope.positions())
            .filter_map(|at| model.events().get(at as usize));
        for event in events.filter(|it| it.is_generated() && it.id <= stop) {
            self.stream(model, experiments, event)?;
        }
        Ok(())
    }
}

/// The last event that can write an event's commands. A pass cannot write its own, so one run serves all that it has.
fn last_writer(model: &FrameModel, event: &Event) -> Result<EventId> {
    let before = &model.events()[..event.position as usize];
    let start = model
        .subpass_at(event)
        .and_then(|it| before.get(it.events.start as usize..));
    let pass = start
        .filter(|inside| inside.iter().all(|it| it.depth > 0))
        .and_then(<[_]>::first);
    let found = pass.or(before.last()).filter(|it| it.id < event.id);
    let unreachable = || QueryError::Unavailable(format!("no replay can stop before event {}", event.id));
    found.map(|it| it.id).ok_or_else(unreachable)
}

impl RunStep<'_, '_, '_> {
    /// Records generated commands as ordinary ones. `record` gets each sequence once its state is set.
    pub(crate) fn each_sequence(&mut self, record: &mut dyn FnMut(&mut RunStep) -> Result<()>) -> Result<()> {
        let Some(stream) = self.model().stream(&self.event).filter(|it| it.obstacle.is_none()) else {
            return self.model().refuse_generated(&self.event, "change");
        };
        for (index, sequence) in (0..).zip(&stream.plain) {
            let launch = sequence.launch.as_ref().map(PlainCommand::encode);
            if launch.is_some() {
                self.set_state(&sequence.state)?;
            }
            let recorded = launch.as_ref().map(|launch| in_place_of(self.recorded, launch));
            record(&mut RunStep {
                event: self.event.in_sequence(index),
                recorded: recorded.as_ref().unwrap_or(self.recorded),
                out: self.out,
                resources: self.resources,
                run: self.run,
                state: None,
                is_idle: launch.is_none(),
            })?;
        }
        self.set_state(&stream.closing)
    }

    fn set_state(&mut self, commands: &[PlainCommand]) -> Result<()> {
        for command in commands {
            if let PlainCommand::BindPipeline(point, _) = command {
                self.run
                    .overrides
                    .pipelines
                    .get_mut(point.as_raw() as usize)
                    .map(Option::take);
            }
            self.out.keep(&in_place_of(self.recorded, &command.encode()))?;
        }
        Ok(())
    }
}

fn in_place_of<'a>(event: &RecordedEvent<'a>, (command, args): &'a (Command, Vec<u8>)) -> RecordedEvent<'a> {
    let item = ListItem {
        entry: (*command).into(),
        args,
        ..event.item
    };
    RecordedEvent { item, ..*event }
}
