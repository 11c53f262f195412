//! One command of an edited run.

use std::rc::Rc;

use vkreel_codec::Arena;
use vkreel_codec::ids::DeviceId;
use vkreel_frame::{BindPoint, Event, EventState, FrameModel, Pipeline, QueryError, Result};
use vkreel_replay::ProbeFeatures;
use vkreel_schema::{Command, args};
use vkreel_shader::Selection;
use vkreel_state::events::RecordedEvent;
use vkreel_state::id;
use vulkanalia::prelude::v1_0::*;

use crate::query_results::{ResultCopies, ResultsUse};
use crate::ray_pipelines::are_same_shaders;
use crate::resources::DeviceResources;
use crate::setup::can_store;
use crate::{Experiments, QueryKind, Recorder, RunPlan, Setup, dynamic};

/// Where the command buffer's state is not the program's. It is put right only when a command depends on it, so that a
/// run of changed draws does not bind back and forth.
#[derive(Default)]
pub(crate) struct Overrides {
    /// By bind point.
    pub pipelines: [Option<vk::Pipeline>; 3],
    dynamic: Vec<vk::DynamicState>,
}

/// What the steps of a run share.
pub(crate) struct RunState<'a> {
    pub model: &'a FrameModel,
    experiments: &'a Experiments,
    pub plan: &'a RunPlan,
    pub results: (&'a ResultCopies, ResultsUse),
    pub overrides: Overrides,
    pub reading_count: usize,
    pub notes: Vec<String>,
    /// The model's events after the last that was recorded.
    later_events: std::slice::Iter<'a, Event>,
}

impl<'a> RunState<'a> {
    pub fn new(
        model: &'a FrameModel,
        experiments: &'a Experiments,
        plan: &'a RunPlan,
        results: (&'a ResultCopies, ResultsUse),
    ) -> Self {
        Self {
            model,
            experiments,
            plan,
            results,
            overrides: Overrides::default(),
            reading_count: 0,
            notes: Vec::new(),
            later_events: model.events().iter(),
        }
    }
}

/// A command that is about to be recorded. A probe may keep it, and run a draw or a dispatch again with another setup.
pub struct RunStep<'a, 'recorder, 'run> {
    pub event: Event,
    pub(crate) recorded: &'a RecordedEvent<'a>,
    pub(crate) out: &'a mut Recorder<'recorder>,
    pub(crate) resources: &'a mut DeviceResources,
    pub(crate) run: &'a mut RunState<'run>,
    pub(crate) state: Option<Rc<(EventState<'run>, Setup)>>,
    /// It is a sequence without work, for which nothing is recorded.
    pub(crate) is_idle: bool,
}

impl<'a, 'recorder, 'run> RunStep<'a, 'recorder, 'run> {
    pub(crate) fn new(
        recorded: &'a RecordedEvent,
        out: &'a mut Recorder<'recorder>,
        resources: &'a mut DeviceResources,
        run: &'a mut RunState<'run>,
    ) -> Result<Self> {
        // Ids alone do not tell the event, since those of an imported capture may repeat.
        let place = (recorded.id, recorded.index, recorded.depth + 1);
        let event = run
            .later_events
            .find(|it| (it.id, it.index, u32::from(it.depth)) == place);
        let out_of_turn = || QueryError::Replay(format!("the replay ran event {} out of turn", recorded.id));
        Ok(Self {
            event: *event.ok_or_else(out_of_turn)?,
            recorded,
            out,
            resources,
            run,
            state: None,
            is_idle: false,
        })
    }

    /// That of the frame which is being run.
    pub fn model(&self) -> &'run FrameModel {
        self.run.model
    }

    /// The id of the device that runs the command.
    pub fn device_id(&self) -> DeviceId {
        self.out.device_id()
    }

    /// Adds a sentence to the run's [notes](crate::Measurements::notes), once.
    pub fn note(&mut self, note: &str) {
        if !self.run.notes.iter().any(|known| known == note) {
            self.run.notes.push(note.to_owned());
        }
    }

    /// The program's own state and setup.
    pub(crate) fn original(&mut self) -> Result<Rc<(EventState<'run>, Setup)>> {
        if let Some(known) = &self.state {
            return Ok(known.clone());
        }
        let state = self.model().state(&self.event)?;
        let setup = Setup::at(&state)?;
        Ok(self.state.insert(Rc::new((state, setup))).clone())
    }

    /// The state and the shaders of this draw or dispatch, under the experiments.
    pub fn setup(&mut self) -> Result<Setup> {
        let original = self.original()?.1.clone();
        self.run.experiments.apply(&self.event, original)
    }

    /// The setup with which a draw can be drawn again to measure its fragments: its shaders store nothing. `None` if it
    /// has no fragments.
    pub fn repeatable_setup(&mut self) -> Result<Option<Setup>> {
        if self.event.has_sequences() {
            let id = self.event.id;
            self.note(&format!(
                "Event {id} runs generated commands, whose fragments cannot be measured."
            ));
            return Ok(None);
        }
        let mut setup = self.setup()?;
        if setup.fixed.rasterizer.discard || self.run.experiments.skips(&self.event) {
            return Ok(None);
        }
        for shader in setup.shaders.iter_mut().filter(|shader| can_store(shader)) {
            *shader = self
                .resources
                .storeless
                .get(shader, (), |entry| Ok((entry.without_stores(), ())))?
                .0;
        }
        Ok(Some(setup))
    }

    /// The same setup, whose shaders clip and cull no primitive.
    pub fn without_user_clipping(&mut self, setup: Setup) -> Result<Setup> {
        let Some(shader) = setup.last_geometry_shader().filter(|_| setup.has_user_clipping()) else {
            return Ok(setup);
        };
        let (shader, _) = self
            .resources
            .unclipped
            .get(shader, (), |entry| Ok((entry.without_clipping()?, ())))?;
        Ok(setup.with_shader(shader))
    }

    /// Whether the program's transform feedback has begun and not ended.
    pub fn writes_feedback(&self) -> bool {
        self.out.has_feedback()
    }

    /// As [`Recorder::outside_pass`].
    pub(crate) fn outside_pass(
        &mut self,
        act: impl FnOnce(&Recorder, &mut DeviceResources) -> Result<()>,
    ) -> Result<()> {
        if self.out.repeats_state_after_leaving() {
            self.run.overrides = Overrides::default();
        }
        self.out.outside_pass(|out| act(out, self.resources))
    }

    /// The device address of the run's scratch memory.
    pub fn scratch_address(&self) -> Result<u64> {
        let DeviceResources { device, scratch, .. } = &*self.resources;
        if self.model().subpass_at(&self.event).is_some() {
            device.require(device.features.fragment_stores_and_atomics, "fragmentStoresAndAtomics")?;
        }
        Ok(scratch.as_ref().map_or(0, |(_, address)| *address))
    }

    /// The core features that probes may use.
    pub fn features(&self) -> &vk::PhysicalDeviceFeatures {
        &self.resources.device.features
    }

    /// Those of the GPU that runs the command.
    pub fn properties(&self) -> &vk::PhysicalDeviceProperties {
        &self.resources.device.properties
    }

    /// What else they may use.
    pub fn probe_features(&self) -> ProbeFeatures {
        self.resources.device.probe_features
    }

    /// Fails unless the shaders before the rasteriser can log these vertices.
    pub fn check_vertex_logging(&self, selection: &Selection) -> Result<()> {
        let lacks = |feature| Err(QueryError::Unavailable(format!("the GPU lacks {feature}")));
        if self.features().vertex_pipeline_stores_and_atomics == vk::FALSE {
            return lacks("vertexPipelineStoresAndAtomics");
        }
        match selection.draw_index.is_some() && !self.probe_features().draw_parameters {
            true => lacks("shaderDrawParameters, which tells one sub-draw from another"),
            false => Ok(()),
        }
    }

    /// Whether the fragment shaders at a pixel always start in the order of their primitives, as they do on a CPU.
    pub fn shades_in_order(&self) -> bool {
        self.resources.device.properties.device_type == vk::PhysicalDeviceType::CPU
    }

    /// Records the command as the program and the experiments have it.
    pub fn keep(&mut self) -> Result<()> {
        let command = self.event.command();
        let is_changed = self.run.experiments.at(&self.event).next().is_some();
        let overrides = &mut self.run.overrides;
        let has_overrides = !overrides.dynamic.is_empty() || overrides.pipelines.iter().any(Option::is_some);
        match command {
            Command::CmdBindPipeline if has_overrides => {
                let arena = Arena::new();
                let call = self.recorded.item.decode(&arena)?;
                let point = call.args::<args::CmdBindPipeline>().pipeline_bind_point;
                overrides.pipelines.get_mut(point.as_raw() as usize).map(Option::take);
            }
            Command::CmdBeginTransformFeedbackEXT | Command::CmdEndTransformFeedbackEXT if has_overrides => {
                self.bind_own_pipeline()?
            }
            Command::CmdCopyQueryPoolResults => {
                self.out.keep(self.recorded)?;
                let (copies, how) = self.run.results;
                return copies.follow(&self.event, how, &mut self.resources.saved_results, self.out);
            }
            Command::CmdBeginQuery | Command::CmdBeginQueryIndexedEXT if self.empty_clashing_query()? => return Ok(()),
            _ if self.is_idle || (is_changed && self.run.experiments.skips(&self.event)) => return Ok(()),
            _ if is_changed && self.event.has_sequences() => return self.each_sequence(&mut |step| step.keep()),
            _ if is_changed
                || (has_overrides && self.model().action_at(&self.event).is_some_and(|it| it.runs_shaders())) =>
            {
                let setup = self.setup()?;
                return self.keep_as(&setup);
            }
            _ => {}
        }
        self.out.keep(self.recorded)
    }

    /// Records this draw, dispatch or ray launch with another setup, in place of [`RunStep::keep`].
    pub fn keep_as(&mut self, setup: &Setup) -> Result<()> {
        self.resume_feedback_with(setup)?;
        self.record(setup)
    }

    /// Records this draw or dispatch with another setup, and without transform feedback. It may be called many times.
    pub fn run_as(&mut self, setup: &Setup) -> Result<()> {
        self.out.pause_feedback()?;
        self.record(setup)
    }

    /// Does nothing outside transform feedback.
    pub(crate) fn resume_feedback_with(&mut self, setup: &Setup) -> Result<()> {
        if !self.out.has_feedback() {
            return Ok(());
        }
        let original = self.original()?;
        if original.1.can_write_feedback() && !setup.can_write_feedback() {
            let id = self.event.id;
            return Err(QueryError::Unavailable(format!(
                "event {id} writes transform feedback, and its new shader declares none"
            )));
        }
        let pipeline = original.0.pipeline(BindPoint::Graphics)?;
        self.bind(
            &original.0,
            BindPoint::Graphics,
            pipeline.as_deref(),
            [&original.1, setup],
        )?;
        self.out.resume_feedback()
    }

    fn record(&mut self, setup: &Setup) -> Result<()> {
        let original = self.original()?;
        let state = &original.0;
        let point = original.0.bind_point().unwrap_or(BindPoint::Graphics);
        let is_changed = || {
            setup.fixed != original.1.fixed
                || !are_same_shaders(&setup.shaders, &original.1.shaders)
                || setup.tag_set.or(setup.sub_draw_count).is_some()
        };
        if self.event.has_sequences() && is_changed() {
            self.model().refuse_generated(&self.event, "change")?;
        }
        let earlier = self.model().sub_draws_of(&self.event).map_or(0, |own| own.start);
        let sub_draw_count = setup.sub_draw_count.map(|count| count.saturating_sub(earlier));
        if self.is_idle || sub_draw_count == Some(0) {
            return Ok(());
        }
        if point == BindPoint::RayTracing {
            return self.trace(state, setup);
        }
        let pipeline = state.pipeline(point)?;
        if !self.out.is_feedback_running() {
            self.bind(state, point, pipeline.as_deref(), [&original.1, setup])?;
        }
        let DeviceResources {
            device, sets, variants, ..
        } = &mut *self.resources;
        let swapped_sets = sets.swaps(device, self.run.experiments, state, point, setup)?;
        for set in &swapped_sets {
            sets.bind(device, self.out, state, set, true)?;
        }
        self.out.repeat_launch(self.recorded, sub_draw_count)?;
        for set in &swapped_sets {
            sets.bind(device, self.out, state, set, false)?;
        }
        if pipeline.is_none() {
            variants.bind_shader_objects(device, self.out, state, [setup, &original.1])?;
        }
        Ok(())
    }

    /// A variant is bound for this one launch.
    fn trace(&mut self, state: &EventState, setup: &Setup) -> Result<()> {
        let pipeline = state.pipeline(BindPoint::RayTracing)?;
        let Some(pipeline) = pipeline.filter(|it| !are_same_shaders(&it.shaders, &setup.shaders)) else {
            return self.out.keep(self.recorded);
        };
        let DeviceResources { device, variants, .. } = &mut *self.resources;
        let variant = variants.ray_pipeline(device, self.out.replayer(), self.run.model, &pipeline, &setup.shaders)?;
        self.out.trace_with(self.recorded, variant, pipeline.id)?;
        // Swapping the handles has left the program's compute pipeline bound.
        self.run.overrides.pipelines[BindPoint::Compute as usize] = None;
        Ok(())
    }

    fn bind(
        &mut self,
        state: &EventState,
        point: BindPoint,
        pipeline: Option<&Pipeline>,
        setups @ [original, wanted]: [&Setup; 2],
    ) -> Result<()> {
        let DeviceResources { device, variants, .. } = &mut *self.resources;
        match pipeline {
            Some(pipeline) => {
                let variant = variants.pipeline(device, self.out.replayer(), self.run.model, pipeline, setups)?;
                if std::mem::replace(&mut self.run.overrides.pipelines[point as usize], variant) != variant {
                    self.out.pause_feedback()?;
                    let handle = variant.map_or_else(|| self.out.replayer().handle(pipeline.id), Ok)?;
                    let point = vk::PipelineBindPoint::from_raw(point as i32);
                    // SAFETY: The pipeline is the program's, or one with the same layout, pass and dynamic state.
                    unsafe { self.out.gpu().cmd_bind_pipeline(self.out.handle(), point, handle) };
                }
            }
            None => variants.bind_shader_objects(device, self.out, state, setups)?,
        }
        if point == BindPoint::Graphics {
            let mut stale = std::mem::take(&mut self.run.overrides.dynamic);
            let states = pipeline.map_or(dynamic::OF_SHADER_OBJECTS, |pipeline| &pipeline.dynamic_states);
            // Without rasterising, the program need not have set the other states, so they stay as they are.
            let is_set = |state: &&_| !original.fixed.rasterizer.discard || dynamic::comes_before_rasterizing(**state);
            for state in states.iter().filter(is_set) {
                let differs = dynamic::differs(*state, &original.fixed, &wanted.fixed);
                if differs || stale.contains(state) {
                    dynamic::set(device, self.out.handle(), *state, &wanted.fixed)?;
                }
                stale.retain(|other| other != state);
                stale.extend(differs.then_some(*state));
            }
            self.run.overrides.dynamic = stale;
        }
        Ok(())
    }

    /// Transform feedback begins with the pipeline that writes it.
    fn bind_own_pipeline(&mut self) -> Result<()> {
        let state = self.model().state(&self.event)?;
        let own = Setup {
            fixed: state.fixed()?,
            shaders: state.shaders_at(BindPoint::Graphics)?,
            sub_draw_count: None,
            tag_set: None,
        };
        let pipeline = state.pipeline(BindPoint::Graphics)?;
        self.bind(&state, BindPoint::Graphics, pipeline.as_deref(), [&own, &own])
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
        let mut planned = QueryKind::ALL.into_iter().zip(self.run.plan.queries);
        if !planned.any(|(kind, count)| count > 0 && Some(kind.query_type()) == query_type) {
            return Ok(false);
        }
        let pool = self.out.replayer().handle(pool)?;
        let gpu = self.out.gpu();
        // SAFETY: The program began this query here.
        unsafe {
            gpu.cmd_begin_query(self.out.handle(), pool, query, vk::QueryControlFlags::empty());
            gpu.cmd_end_query(self.out.handle(), pool, query);
        }
        Ok(true)
    }
}
