//! One command of an edited run.

use std::sync::Arc;

use vkreel_codec::Arena;
use vkreel_replay::Recorder;
use vkreel_schema::{Command, args};
use vkreel_state::events::RecordedEvent;
use vkreel_state::id;
use vulkanalia::prelude::v1_0::*;

use super::run::Run;
use super::{Change, Instruments, Setup, Slot, Tally, dynamic, experiments};
use crate::model::{BindPoint, Event, EventState, FrameModel, Pipeline};
use crate::{QueryError, Result};

/// Where the command buffer's state is not the program's. It is put right only when a command depends on it, so that a
/// run of changed draws does not bind back and forth.
#[derive(Default)]
pub(super) struct Overrides {
    /// By bind point.
    pipelines: [Option<vk::Pipeline>; 3],
    dynamic: Vec<vk::DynamicState>,
    /// The program's transform feedback has begun.
    is_feedback_active: bool,
}

pub struct Step<'a, 'recorder, 'run> {
    pub event: Event,
    recorded: &'a RecordedEvent<'a>,
    pub(super) out: &'a mut Recorder<'recorder>,
    pub(super) run: &'a mut Run<'run>,
    state: Option<Arc<(EventState<'run>, Setup)>>,
}

impl<'a, 'recorder, 'run> Step<'a, 'recorder, 'run> {
    pub(super) fn new(
        event: Event,
        recorded: &'a RecordedEvent,
        out: &'a mut Recorder<'recorder>,
        run: &'a mut Run<'run>,
    ) -> Self {
        Self {
            event,
            recorded,
            out,
            run,
            state: None,
        }
    }

    pub fn model(&self) -> &'run FrameModel {
        self.run.model
    }

    pub fn device_id(&self) -> u64 {
        self.out.device_id()
    }

    pub(super) fn instruments(&self) -> &Instruments {
        &self.run.editor.instruments[&self.device_id()]
    }

    pub fn note(&mut self, note: &str) {
        if !self.run.notes.iter().any(|known| known == note) {
            self.run.notes.push(note.to_owned());
        }
    }

    /// The program's own state and setup.
    fn original(&mut self) -> Result<Arc<(EventState<'run>, Setup)>> {
        if let Some(known) = &self.state {
            return Ok(known.clone());
        }
        let state = self.model().state(&self.event)?;
        let setup = Setup::at(&state)?;
        Ok(self.state.insert(Arc::new((state, setup))).clone())
    }

    /// The state and the shaders of this draw or dispatch, under the experiments.
    pub fn setup(&mut self) -> Result<Setup> {
        let original = &self.original()?.1;
        Ok(
            experiments::apply(&self.run.editor.experiments, &self.event, original)?
                .unwrap_or_else(|| original.clone()),
        )
    }

    /// The setup of a draw that can be drawn again to measure its fragments.
    pub fn repeatable_setup(&mut self) -> Result<Option<Setup>> {
        let setup = self.setup()?;
        if setup.fixed.rasterizer.discard || self.is_skipped() {
            return Ok(None);
        }
        if self.run.overrides.is_feedback_active {
            self.note("Draws that write transform feedback are left out, since their pipeline cannot be changed.");
            return Ok(None);
        }
        Ok(Some(setup))
    }

    pub fn is_skipped(&self) -> bool {
        experiments::at(&self.run.editor.experiments, &self.event).any(|it| matches!(*it.change, Change::Skip))
    }

    /// The device address of the run's scratch memory.
    pub fn scratch_address(&self) -> Result<u64> {
        let Instruments { device, scratch, .. } = self.instruments();
        if self.model().subpass_at(&self.event).is_some() {
            device.require(device.features.fragment_stores_and_atomics, "fragmentStoresAndAtomics")?;
        }
        Ok(scratch.as_ref().map_or(0, |(_, address)| *address))
    }

    pub fn features(&self) -> &vk::PhysicalDeviceFeatures {
        &self.instruments().device.features
    }

    /// Records the command as the program and the experiments have it.
    pub fn keep(&mut self) -> Result<()> {
        let command = self.event.command();
        let is_changed = experiments::at(&self.run.editor.experiments, &self.event)
            .next()
            .is_some();
        let overrides = &mut self.run.overrides;
        let has_overrides = !overrides.dynamic.is_empty() || overrides.pipelines.iter().any(Option::is_some);
        match command {
            Command::CmdBindPipeline if has_overrides => {
                let point = self
                    .recorded
                    .item
                    .decode(&Arena::new())?
                    .args::<args::CmdBindPipeline>()
                    .pipeline_bind_point;
                overrides.pipelines.get_mut(point.as_raw() as usize).map(Option::take);
            }
            Command::CmdBeginTransformFeedbackEXT => return self.begin_feedback(),
            Command::CmdEndTransformFeedbackEXT => overrides.is_feedback_active = false,
            Command::CmdBeginQuery | Command::CmdBeginQueryIndexedEXT if self.empty_clashing_query()? => return Ok(()),
            _ if is_changed && self.is_skipped() => return Ok(()),
            _ if is_changed
                || (has_overrides && self.model().action_at(&self.event).is_some_and(|it| it.runs_shaders())) =>
            {
                let setup = self.setup()?;
                return self.run_as(&setup);
            }
            _ => {}
        }
        Ok(self.out.keep(self.recorded)?)
    }

    /// Records this draw or dispatch with another setup. It may be called many times.
    pub fn run_as(&mut self, setup: &Setup) -> Result<()> {
        let original = self.original()?;
        let state = &original.0;
        let point = original.0.bind_point().unwrap_or(BindPoint::Graphics);
        if point == BindPoint::RayTracing {
            return Ok(self.out.keep(self.recorded)?);
        }
        let pipeline = state.pipeline(point)?;
        self.bind(point, pipeline.as_deref(), &original.1, setup)?;
        let swapped_sets = self.swap_textures(state, point, setup)?;
        self.out.keep(self.recorded)?;
        self.restore_textures(state, point, &swapped_sets)?;
        if pipeline.is_none() {
            self.bind_shader_objects(setup, &original.1)?;
        }
        Ok(())
    }

    fn bind(&mut self, point: BindPoint, pipeline: Option<&Pipeline>, original: &Setup, wanted: &Setup) -> Result<()> {
        match pipeline {
            Some(pipeline) => {
                let variant = self.variant(pipeline, original, wanted)?;
                if std::mem::replace(&mut self.run.overrides.pipelines[point as usize], variant) != variant {
                    if self.run.overrides.is_feedback_active {
                        let id = self.event.id;
                        return Err(QueryError::Unavailable(format!(
                            "event {id} writes transform feedback, so its pipeline cannot be changed"
                        )));
                    }
                    let handle = variant.map_or_else(|| self.out.replayer().handle(pipeline.id), Ok)?;
                    let point = vk::PipelineBindPoint::from_raw(point as i32);
                    // SAFETY: The pipeline is the program's, or one with the same layout, pass and dynamic state.
                    unsafe { self.out.gpu().cmd_bind_pipeline(self.out.handle(), point, handle) };
                }
            }
            None => self.bind_shader_objects(original, wanted)?,
        }
        if point == BindPoint::Graphics {
            let mut stale = std::mem::take(&mut self.run.overrides.dynamic);
            let states = pipeline.map_or(dynamic::OF_SHADER_OBJECTS, |pipeline| &pipeline.dynamic_states);
            // Without rasterising, the program need not have set the other states, so they stay as they are.
            for state in states
                .iter()
                .filter(|state| !original.fixed.rasterizer.discard || dynamic::comes_before_rasterizing(**state))
            {
                let differs = dynamic::differs(*state, &original.fixed, &wanted.fixed);
                if differs || stale.contains(state) {
                    dynamic::set(&self.instruments().device, self.out.handle(), *state, &wanted.fixed)?;
                }
                stale.retain(|other| other != state);
                stale.extend(differs.then_some(*state));
            }
            self.run.overrides.dynamic = stale;
        }
        Ok(())
    }

    /// No pipeline can be bound once transform feedback has begun.
    fn begin_feedback(&mut self) -> Result<()> {
        let model = self.model();
        let later = model.events()[self.event.position as usize..]
            .iter()
            .take_while(|event| event.id <= self.run.plan.stop);
        if self.run.plan.changes_last_event
            && later
                .into_iter()
                .all(|it| it.command() != Command::CmdEndTransformFeedbackEXT)
        {
            return Ok(());
        }
        let state = model.state(&self.event)?;
        let own = Setup {
            fixed: state.fixed()?,
            shaders: state.shaders_at(BindPoint::Graphics)?,
        };
        self.bind(
            BindPoint::Graphics,
            state.pipeline(BindPoint::Graphics)?.as_deref(),
            &own,
            &own,
        )?;
        self.run.overrides.is_feedback_active = true;
        Ok(self.out.keep(self.recorded)?)
    }

    /// Queries of one type cannot nest, so one of the program's ends at once in a run that has its own of that type.
    fn empty_clashing_query(&mut self) -> Result<bool> {
        let arena = Arena::new();
        let call = self.recorded.item.decode(&arena)?;
        let (pool, query) = match call.try_args::<args::CmdBeginQuery>() {
            Some(begin) => (id(begin.query_pool), begin.query),
            None => Some(call.args::<args::CmdBeginQueryIndexedEXT>())
                .map(|it| (id(it.query_pool), it.query))
                .unwrap_or_default(),
        };
        let query_type = self.out.state().query_pool(pool).map(|pool| pool.query_type);
        if !Tally::ALL
            .iter()
            .any(|tally| self.run.plan.slots[*tally as usize] > 0 && Some(tally.query_type()) == query_type)
        {
            return Ok(false);
        }
        if self
            .model()
            .events()
            .iter()
            .any(|event| event.command() == Command::CmdCopyQueryPoolResults)
        {
            self.note(
                "The program's own queries counted nothing while vkreel measured, and the frame copies query results.",
            );
        }
        let pool = self.out.replayer().handle(pool)?;
        let commands = self.out.handle();
        // SAFETY: The program began this query here.
        unsafe {
            self.out
                .gpu()
                .cmd_begin_query(commands, pool, query, vk::QueryControlFlags::empty());
            self.out.gpu().cmd_end_query(commands, pool, query);
        }
        Ok(true)
    }
}

/// Measurements. `is_in_pass` says whether a render pass is open at this point, before or after the command.
impl Step<'_, '_, '_> {
    fn slot(&mut self, tally: Tally, is_in_pass: bool) -> Result<(vk::QueryPool, Slot)> {
        let subpass = self.model().subpass_at(&self.event).filter(|_| is_in_pass);
        let device = self.device_id();
        let count = subpass.map_or(1, |subpass| subpass.view_mask.count_ones().max(1));
        let pools = &mut self.run.editor.instruments_of(device)?.pools;
        Ok((
            pools.handle(tally),
            Slot {
                device,
                tally,
                first: pools.take(tally, count)?,
                count,
            },
        ))
    }

    /// The time at which all the work so far has finished.
    pub fn timestamp(&mut self, is_in_pass: bool) -> Result<Slot> {
        let (pool, slot) = self.slot(Tally::Time, is_in_pass)?;
        // SAFETY: The query has been reset, and is used once.
        unsafe {
            self.out.gpu().cmd_write_timestamp(
                self.out.handle(),
                vk::PipelineStageFlags::BOTTOM_OF_PIPE,
                pool,
                slot.first,
            )
        };
        Ok(slot)
    }

    /// The count must end in the same batch, and in the same subpass or outside any.
    pub fn begin_count(&mut self, tally: Tally, is_in_pass: bool) -> Result<Slot> {
        let (pool, slot) = self.slot(tally, is_in_pass)?;
        let is_precise = tally == Tally::Samples && self.features().occlusion_query_precise != vk::FALSE;
        if tally == Tally::Samples && !is_precise {
            self.note("This GPU does not count samples precisely: only whether a count is 0 can be trusted.");
        }
        let flags = if is_precise {
            vk::QueryControlFlags::PRECISE
        } else {
            vk::QueryControlFlags::empty()
        };
        // SAFETY: The query has been reset and is used once, and no other of its type is active.
        unsafe {
            self.out
                .gpu()
                .cmd_begin_query(self.out.handle(), pool, slot.first, flags)
        };
        Ok(slot)
    }

    pub fn end_count(&mut self, slot: Slot) {
        // SAFETY: The query is active.
        unsafe {
            self.out.gpu().cmd_end_query(
                self.out.handle(),
                self.instruments().pools.handle(slot.tally),
                slot.first,
            )
        };
    }

    /// Records this draw for what its fragment shader logs. It takes a count of samples, since without one lavapipe
    /// drops all work in a tile that a later opaque draw covers.
    pub fn run_for_side_effects(&mut self, setup: &Setup) -> Result<()> {
        self.count_samples(setup).map(drop)
    }

    /// Records this draw with another setup, and counts the samples that pass.
    pub fn count_samples(&mut self, setup: &Setup) -> Result<Slot> {
        let slot = self.begin_count(Tally::Samples, true)?;
        self.run_as(setup)?;
        self.end_count(slot);
        Ok(slot)
    }
}

impl super::Editor {
    pub(super) fn instruments_of(&mut self, device: u64) -> Result<&mut Instruments> {
        self.instruments
            .get_mut(&device)
            .ok_or_else(|| QueryError::Replay(format!("device {device} has not been prepared")))
    }
}
