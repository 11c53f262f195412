//! Puts the records of a log together into rays.

use rustc_hash::FxHashMap;
use vkreel_shader::{CastRay, MetPrimitive, RayEvent, RayFlags, RayRecord, Stage};

use super::results::StepOutcome;

/// One ray, as the GPU has told of it.
pub(super) struct Cast {
    pub ray: CastRay,
    /// The offset and the stride of its hit records, and its miss record; `None` for a query.
    pub records: Option<[u32; 3]>,
    /// The number of the shader that cast it.
    pub shader: u32,
    pub parent: Option<usize>,
    pub depth: u32,
    pub steps: Vec<CastStep>,
    /// What its closest-hit shader or its query was given.
    seen_hit: Option<MetPrimitive>,
    has_run_miss_shader: bool,
    /// It came to its own end, and no shader cut it short.
    is_complete: bool,
}

#[derive(Clone, Copy)]
pub(super) struct CastStep {
    /// `None` for a candidate of a query.
    pub shader: Option<u32>,
    pub met: Option<MetPrimitive>,
    pub outcome: StepOutcome,
}

impl Cast {
    /// `None` if no shader can have seen whether it hit, or what.
    pub fn known_hit(&self) -> Option<Option<MetPrimitive>> {
        if self.seen_hit.is_some() || self.records.is_none() || self.has_run_miss_shader {
            return Some(self.seen_hit);
        }
        let ends_search = |step: &&CastStep| match step.outcome {
            StepOutcome::Accepted => self.ends_at_first_hit(),
            outcome => outcome == StepOutcome::Terminated,
        };
        self.steps.last().filter(ends_search).map(|step| step.met)
    }

    fn ends_at_first_hit(&self) -> bool {
        self.ray.flags.contains(RayFlags::TERMINATE_ON_FIRST_HIT_KHR)
    }

    /// Whether it may have ended without looking at all that is in its range.
    pub fn may_have_stopped_early(&self, has_hit: bool) -> bool {
        let is_terminated = self.steps.iter().any(|it| it.outcome == StepOutcome::Terminated);
        !self.is_complete || is_terminated || (has_hit && self.ends_at_first_hit())
    }

    fn set_last_outcome(&mut self, outcome: StepOutcome) {
        self.steps.last_mut().into_iter().for_each(|it| it.outcome = outcome);
    }

    /// A further hit in one box gets a step of its own.
    fn report(&mut self, t: f32) -> Option<()> {
        let is_of_box = |step: &CastStep| matches!(step.outcome, StepOutcome::NoHit | StepOutcome::Reported);
        let place = self.steps.iter().rposition(is_of_box)?;
        let reported = CastStep {
            met: self.steps[place].met.map(|met| MetPrimitive { t: Some(t), ..met }),
            outcome: StepOutcome::Reported,
            ..self.steps[place]
        };
        match self.steps[place].outcome {
            StepOutcome::NoHit => self.steps[place] = reported,
            _ => self.steps.push(reported),
        }
        Some(())
    }
}

/// Reads the records of one invocation after the other.
struct Reader<'a> {
    stage_of: &'a dyn Fn(u32) -> Option<Stage>,
    casts: Vec<Cast>,
    /// The traces that have not returned, innermost last.
    open: Vec<usize>,
    /// By shader and key: the ray of each query, and whether the shader has ended it.
    queries: FxHashMap<(u32, [u32; 2]), (usize, bool)>,
}

/// The records of each invocation are together.
pub(super) fn casts(records: &[RayRecord], stage_of: &dyn Fn(u32) -> Option<Stage>) -> Vec<Cast> {
    let mut reader = Reader {
        stage_of,
        casts: Vec::new(),
        open: Vec::new(),
        queries: FxHashMap::default(),
    };
    records.iter().for_each(|record| _ = reader.follow(record));
    reader.casts
}

impl Reader<'_> {
    fn begin(&mut self, shader: u32, ray: CastRay, records: Option<[u32; 3]>) -> usize {
        self.casts.push(Cast {
            ray,
            records,
            shader,
            parent: self.open.last().copied(),
            depth: self.open.len() as u32,
            steps: Vec::new(),
            seen_hit: None,
            has_run_miss_shader: false,
            is_complete: false,
        });
        self.casts.len() - 1
    }

    fn trace(&mut self) -> Option<&mut Cast> {
        self.casts.get_mut(*self.open.last()?)
    }

    fn query(&mut self, shader: u32, key: [u32; 2]) -> Option<&mut Cast> {
        self.casts.get_mut(self.queries.get(&(shader, key))?.0)
    }

    fn follow(&mut self, &RayRecord { shader, event, .. }: &RayRecord) -> Option<()> {
        match event {
            RayEvent::Trace(ray, records) => {
                let index = self.begin(shader, ray, Some(records));
                self.open.push(index);
            }
            RayEvent::TraceEnd => self.casts[self.open.pop()?].is_complete = true,
            RayEvent::Start(met) => {
                let stage = (self.stage_of)(shader)?;
                let cast = self.trace()?;
                cast.has_run_miss_shader |= stage == Stage::Miss;
                cast.seen_hit = met.filter(|_| stage == Stage::ClosestHit).or(cast.seen_hit);
                let outcome = match stage {
                    Stage::AnyHit => StepOutcome::Accepted,
                    Stage::Intersection => StepOutcome::NoHit,
                    _ => StepOutcome::Ran,
                };
                let shader = Some(shader);
                cast.steps.push(CastStep { shader, met, outcome });
            }
            RayEvent::Ignore => self.trace()?.set_last_outcome(StepOutcome::Ignored),
            RayEvent::Terminate => self.trace()?.set_last_outcome(StepOutcome::Terminated),
            RayEvent::Report(t) => self.trace()?.report(t)?,
            RayEvent::QueryStart(key, ray) => {
                let index = self.begin(shader, ray, None);
                self.queries.insert((shader, key), (index, false));
            }
            RayEvent::Candidate(key, met) => self.query(shader, key)?.steps.push(CastStep {
                shader: None,
                met: Some(met),
                outcome: met.t.map_or(StepOutcome::NoHit, |_| StepOutcome::Ignored),
            }),
            RayEvent::Committed(key, met) => self.query(shader, key)?.seen_hit = Some(met),
            RayEvent::QueryEnd(key, is_early) => {
                let (index, is_terminated) = self.queries.get_mut(&(shader, key))?;
                *is_terminated |= is_early;
                self.casts[*index].is_complete |= !*is_terminated;
            }
            RayEvent::Confirm(key) => self.query(shader, key)?.set_last_outcome(StepOutcome::Accepted),
            RayEvent::Generate(key, t) => self.query(shader, key)?.report(t)?,
        }
        Some(())
    }
}
