//! Shrinks a frame to the work that a pixel or an event depends on.
//!
//! The calls tell which work cannot matter. Of the rest, draws are taken away in halves for as long as a replay still
//! gives the exact value.

mod commands;
mod contents;
mod needs;
mod probe;
mod textures;
mod work;

use vkreel_analysis::contents::TexturePart;
use vkreel_analysis::model::{Action, Event, FrameModel};
use vkreel_analysis::values::{Real, ResourceRef};
use vkreel_analysis::{Inspector, QueryError, Result};
use vkreel_codec::ids::{EventId, ImageId};
use vkreel_editing::{Session, UseEdits};
use vkreel_format::{Reader, Record};
use vkreel_state::Tracker;

use self::commands::KeptEvents;
pub use self::contents::NeededContents;
use self::probe::Probe;
use self::textures::Place;
use self::work::{Dependencies, Uses};

/// What a reduced frame is to keep.
#[derive(Clone, Debug, Default)]
pub struct Goal {
    /// Without one, it is the pixels and words that the event changes.
    pub pixel: Option<[u32; 2]>,
    /// By default the frame's last.
    pub event_id: Option<EventId>,
    /// The pixel's image; by default the event's target.
    pub resource: Option<ResourceRef>,
    pub part: TexturePart,
    /// The most replays to spend on taking draws away.
    pub max_replays: u32,
}

/// A smaller frame, which has yet to be written.
pub struct Reduction {
    /// They follow the state at the frame's start.
    pub records: Vec<Record>,
    /// The pixel's image, and its value as a shader reads it.
    pub pixel: Option<(ImageId, [Real; 4])>,
    /// The draws, dispatches and ray launches that stay.
    pub kept: Vec<Action>,
    pub replays: u32,
    /// The replays ran out before every draw had been tried.
    pub is_cut_short: bool,
    probes: Vec<Probe>,
    uses: Uses,
    /// Of the goal's event, or of the last before it that stays, in the reduced frame.
    position: usize,
    /// The same with all the textures that its draws read, if this lacks some.
    wider: Option<Box<Reduction>>,
}

struct Reducer<'a> {
    model: &'a FrameModel,
    dependencies: Dependencies<'a>,
    event: Event,
    probes: Vec<Probe>,
    keeps_all: bool,
    removed: Vec<bool>,
    kept: KeptEvents,
    replays: u32,
}

/// `progress` hears the number of each replay.
pub fn reduce(frame: &Inspector, goal: &Goal, progress: &mut dyn FnMut(u32)) -> Result<Reduction> {
    let model = frame.model()?;
    let event = *frame.event(goal.event_id)?;
    let dependencies = Dependencies::of(model, &*frame.frame_use(false)?)?;
    let own_work = dependencies
        .work
        .iter()
        .position(|work| work.event.position == event.position);
    let mut probes = Vec::new();
    let mut pixel = None;
    let mut place = None;
    if let Some([x, y]) = goal.pixel {
        let slice = frame.find_slice(goal.event_id, goal.resource.as_ref(), &goal.part)?;
        slice.region(Some(x), Some(y), None, None)?;
        pixel = Some((slice.image, frame.read_texels(&slice)?.texel(x, y)?.to_f64().map(Real)));
        if slice.sub_draw.is_some() {
            return Err(QueryError::Usage(
                "a frame is reduced to whole events, not to a sub-draw".to_owned(),
            ));
        }
        place = Some(Place {
            pixel: [x, y],
            size: slice.size,
        });
        probes.push(Probe::of_slice(&slice));
    } else {
        for resource in own_work.iter().flat_map(|index| &dependencies.work[*index].writes) {
            probes.extend(Probe::of_output(frame, event.id, *resource)?);
        }
        if probes.is_empty() {
            let expected = "work that writes an image or a buffer: give such an event, or a pixel".to_owned();
            return Err(QueryError::WrongEvent {
                event_id: event.id,
                name: event.entry.name().to_owned(),
                expected,
            });
        }
    }
    let mut reducer = Reducer {
        removed: vec![false; dependencies.work.len()],
        model,
        dependencies,
        event,
        probes,
        keeps_all: false,
        kept: KeptEvents(Vec::new()),
        replays: 0,
    };
    let element = place.map(|Place { pixel: [x, y], size }| y as usize * size[0] as usize + x as usize);
    let is_cut_short = frame.with_session(|session| {
        let mut candidates = reducer.prepare(session, element)?;
        candidates.retain(|index| goal.event_id.is_none() || Some(*index) != own_work);
        let is_cut_short = reducer.remove_draws(session, &candidates, goal.max_replays, progress)?;
        reducer.keep_a_draw(session).map(|()| is_cut_short)
    })?;
    reducer.measure_again(frame)?;
    let mut reduction = reducer.finish(frame, pixel, is_cut_short)?;
    if let Some(place) = place
        && reducer.drop_textures(frame, place, goal.max_replays)?
    {
        let wider = Some(Box::new(reduction));
        reduction = Reduction {
            wider,
            ..reducer.finish(frame, pixel, is_cut_short)?
        };
    }
    Ok(reduction)
}

impl Reducer<'_> {
    fn finish(&self, frame: &Inspector, pixel: Option<(ImageId, [Real; 4])>, is_cut_short: bool) -> Result<Reduction> {
        let stays = |action: &&Action| action.runs_shaders() && self.kept.0[action.event.position as usize];
        let until_goal = self.kept.0[..=self.event.position as usize].iter();
        Ok(Reduction {
            records: self.kept.records(self.model, frame.reader())?,
            pixel,
            kept: self.model.actions().iter().filter(stays).cloned().collect(),
            replays: self.replays,
            is_cut_short,
            probes: self.probes.clone(),
            uses: self.dependencies.uses(&self.kept.0, &self.event),
            position: until_goal.filter(|kept| **kept).count().saturating_sub(1),
            wider: None,
        })
    }

    /// The events that stay and whose use has to be measured.
    fn measured_events(&self) -> Result<Vec<Event>> {
        let events = self.model.events_needing_run()?.iter().copied();
        Ok(events.filter(|it| self.kept.0[it.position as usize]).collect())
    }

    fn without_removed_work(&self) -> UseEdits {
        let positions = self.dependencies.work.iter().map(|work| work.event.position);
        UseEdits {
            stop: Some(self.event.id),
            skipped: positions.filter(|at| !self.kept.0[*at as usize]).collect(),
            ..UseEdits::default()
        }
    }

    /// Work may use other data once earlier work has gone, and a draw that was hidden may now read its textures.
    fn measure_again(&mut self, frame: &Inspector) -> Result<()> {
        if !self.measured_events()?.is_empty() {
            self.replays += 1;
            self.dependencies = Dependencies::of(self.model, &frame.measure_use(&self.without_removed_work())?)?;
        }
        Ok(())
    }

    /// Cuts the draws of one pass after another to the pixel, where its value survives that, and takes away the textures
    /// that they then no longer read. Says whether any have gone.
    fn drop_textures(&mut self, frame: &Inspector, place: Place, limit: u32) -> Result<bool> {
        let model = self.model;
        let mut draws = self.measured_events()?;
        draws.retain(|it| it.class().is_draw());
        let (mut edits, mut narrowest) = (self.without_removed_work(), None);
        for pass in draws
            .chunk_by(|one, next| model.pass_at(one) == model.pass_at(next))
            .rev()
        {
            for scissor in place.scissors(model, &pass[0]).into_iter().flatten() {
                if self.replays >= limit {
                    break;
                }
                let mut trial = edits.clone();
                trial.scissors.extend(pass.iter().map(|draw| (draw.position, scissor)));
                self.replays += 1;
                let measured = frame.measure_use(&trial)?;
                if frame.with_session(|session| all_hold(&self.probes, session))? {
                    (edits, narrowest) = (trial, Some(measured));
                    break;
                }
            }
        }
        let Some(narrowest) = narrowest else { return Ok(false) };
        let needed = Dependencies::of(model, &narrowest)?.shader_reads(&self.kept.0);
        let is_texture = |id| {
            model
                .objects()
                .image(id)
                .is_some_and(|it| textures::holds_colors(it.format))
        };
        let mut unneeded = self.dependencies.shader_reads(&self.kept.0);
        unneeded.retain(|id| !needed.contains(id) && is_texture(*id));
        if unneeded.is_empty() {
            return Ok(false);
        }
        // What has gone stays away, although it now counts as using nothing.
        for (work, removed) in self.dependencies.work.iter().zip(&mut self.removed) {
            *removed = !self.kept.0[work.event.position as usize];
        }
        self.dependencies.forget_shader_reads(&unneeded);
        frame.with_session(|session| self.holds(session))
    }

    /// Learns the values to keep, drops what the calls show cannot matter, and gives the draws that may be tried.
    fn prepare(&mut self, session: &mut Session, element: Option<usize>) -> Result<Vec<usize>> {
        session.run_to(self.event.id)?;
        self.probes.iter_mut().try_for_each(|probe| probe.expect(session))?;
        let mut has_goal = true;
        if let Some(index) = element {
            self.probes[0].narrow_to_element(index);
        } else {
            session.run_to(self.event.id.previous())?;
            let changes = self.probes.iter().map(|probe| probe.changes(session));
            let changes = changes.collect::<Result<Vec<_>>>()?;
            // Why an event changes nothing can lie in any draw before it.
            has_goal = changes.iter().any(|changes| !changes.is_empty());
            for (probe, changes) in self.probes.iter_mut().zip(changes).filter(|_| has_goal) {
                probe.ranges = changes;
            }
        }
        session.run_to(EventId::FRAME_START)?;
        let mut renewed = Vec::new();
        for probe in &self.probes {
            renewed.extend((!probe.holds(session)?).then_some(probe.resource));
        }
        // The calls do not show every tie, such as that between two resources in the same memory.
        if !self.holds(session)? {
            self.keeps_all = true;
            if !self.holds(session)? {
                return Err(QueryError::Unavailable(
                    "two replays of the frame give different values there".to_owned(),
                ));
            }
        }
        let may_go = |work: &work::Work| work.has_fresh_targets || work.writes.iter().any(|id| renewed.contains(id));
        let work = self.dependencies.work.iter().enumerate();
        Ok(work
            .filter(|(_, work)| has_goal && work.is_draw && may_go(work))
            .map(|(index, _)| index)
            .collect())
    }

    /// Whether the values are still right without what has been removed. If so, that is the new result.
    fn holds(&mut self, session: &mut Session) -> Result<bool> {
        let resources: Vec<_> = self.probes.iter().map(|probe| probe.resource).collect();
        let needed = self
            .dependencies
            .needed(&self.event, &resources, &self.removed, self.keeps_all);
        let kept = KeptEvents::new(self.model, &self.dependencies.work, &needed);
        self.replays += 1;
        session.run_edited(self.event.id, &mut kept.edit(self.model))?;
        let holds = all_hold(&self.probes, session)?;
        if holds {
            self.kept = kept;
        }
        Ok(holds)
    }

    /// A frame that draws nothing has no default target and no screenshot, so a pixel that only a clear gives keeps the
    /// last draw to its image, if that leaves it alone.
    fn keep_a_draw(&mut self, session: &mut Session) -> Result<()> {
        let draws = self.dependencies.work.iter().enumerate();
        let mut draws = draws.filter(|(_, work)| work.is_draw && work.writes.contains(&self.probes[0].resource));
        if !draws.clone().any(|(_, work)| self.kept.0[work.event.position as usize])
            && let Some((last, _)) = draws.rfind(|(index, _)| self.removed[*index])
        {
            self.removed[last] = false;
            self.holds(session)?;
        }
        Ok(())
    }

    /// Late draws are tried first, as each may take earlier passes with it. Says whether the replays ran out.
    fn remove_draws(
        &mut self,
        session: &mut Session,
        all: &[usize],
        limit: u32,
        progress: &mut dyn FnMut(u32),
    ) -> Result<bool> {
        let mut groups = vec![all.to_vec()];
        while let Some(mut group) = groups.pop() {
            group.retain(|index| self.kept.0[self.dependencies.work[*index].event.position as usize]);
            if group.is_empty() {
                continue;
            } else if self.replays >= limit {
                return Ok(true);
            }
            progress(self.replays);
            group.iter().for_each(|index| self.removed[*index] = true);
            if !self.holds(session)? {
                group.iter().for_each(|index| self.removed[*index] = false);
                let late = group.split_off(group.len() / 2);
                groups.extend((!group.is_empty()).then_some([group, late]).into_iter().flatten());
            }
        }
        Ok(false)
    }
}

fn all_hold(probes: &[Probe], session: &mut Session) -> Result<bool> {
    probes
        .iter()
        .try_fold(true, |all, probe| Ok(all && probe.holds(session)?))
}

impl Reduction {
    /// Prepares the state at the frame's start for the keyframe, which then lacks the textures that no work reads.
    pub fn replace_unused_textures(&self, state: &mut Tracker) {
        if !self.uses.is_incomplete {
            textures::replace_unused(state, &self.uses.resources, &self.uses.rendered);
        }
    }

    /// What to write in its place if it does not [verify](Reduction::verify): the same work, with all its textures.
    pub fn widened(self) -> Option<Self> {
        self.wider.map(|wider| *wider)
    }

    /// Replays the capture that was written, and gives the event at which it has the values.
    pub fn verify(&self, written: Reader, access: vkreel_analysis::GpuAccess) -> Result<EventId> {
        let frame = Inspector::new(written, None, Some(access))?;
        let event = frame
            .model()?
            .events()
            .get(self.position)
            .map_or(EventId::FRAME_START, |event| event.id);
        let holds = frame.with_session(|session| {
            session.run_to(event)?;
            all_hold(&self.probes, session)
        })?;
        holds
            .then_some(event)
            .ok_or_else(|| QueryError::Unavailable("the reduced capture does not keep the values".to_owned()))
    }
}
