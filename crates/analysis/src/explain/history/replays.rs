//! The replays behind a pixel's history: one finds the draws near the pixel, one lists their fragments and reads the
//! values around each event, and one tests those fragments whose outcome is not evident.

use vkreel_codec::ids::EventId;
use vkreel_editing::{Measurements, QueryKind, Reading, RunPlan, RunStep};

use super::census::{Census, RUN_COUNT, log_lengths};
use super::fragments::Fragment;
use super::judging::{Drawn, judge};
use super::kinds::ModificationKind as Kind;
use super::logger::{PixelLogger, without_depth_clipping};
use super::site::{Site, Stored};
use super::touches::{PixelEvent, PixelLocation};
use crate::explain::{add_notes, previous};
use crate::model::{Event, Subpass};
use crate::{Inspector, QueryError, Result};

/// Of each log at first, and at most, which is room for some 200,000 fragments at one pixel.
const LOG_BYTES: [u64; 2] = [1 << 16, 1 << 24];

/// An event that reached the pixel. All but a draw have one fragment.
pub(in crate::explain) struct Outcome<'a> {
    pub touch: PixelEvent<'a>,
    /// For an event in a pass that has the pixel.
    pub site: Option<Site>,
    pub fragments: Vec<Fragment>,
    /// A check has failed, and a note says which.
    pub is_doubtful: bool,
}

/// Those of a site's places, and of the lengths of the logs.
type Readings = ([Option<Reading>; 3], Reading);

struct Recorded {
    /// `None` at the beginning of a subpass.
    before: Option<Readings>,
    census: Option<Census>,
    after: Readings,
}

/// What one run has found at some sites.
struct Survey {
    recorded: Vec<Recorded>,
    measured: Measurements,
    log_bytes: u64,
}

impl Survey {
    /// It runs again with larger logs if it has to.
    fn of(frame: &Inspector, sites: &[Site], logger: &mut PixelLogger) -> Result<Self> {
        let model = frame.model()?;
        let has_draws = sites.iter().any(|site| site.event.class().is_draw());
        let mut log_bytes = if has_draws { LOG_BYTES[0] } else { 0 };
        loop {
            let plan = RunPlan {
                readings: 8 * sites.len(),
                scratch_bytes: RUN_COUNT as u64 * log_bytes,
                ..RunPlan::at(sites.iter().map(|site| site.event)).with(QueryKind::Samples, RUN_COUNT)
            };
            let lengths = log_lengths(log_bytes);
            let (recorded, measured) = frame.run("following a pixel", &plan, |step, index| {
                let site = &sites[index];
                let is_inside = model
                    .subpass_at(&site.event)
                    .is_some_and(|it| it.events.start != site.event.position);
                let before = is_inside.then(|| step.read(site.places(), &lengths)).transpose()?;
                let census = match site.event.class().is_draw() && !site.event.has_sequences() {
                    true => Census::record(step, site, logger, log_bytes)?,
                    false => step.keep().map(|()| None)?,
                };
                let after = step.read(site.places(), &lengths)?;
                Ok(Recorded { before, census, after })
            })?;
            let ends = recorded.iter().filter(|_| has_draws).map(|it| it.after.1);
            let entries = ends.flat_map(|end| (0..RUN_COUNT).map(move |run| (end, run)));
            let needed = entries
                .map(|(end, run)| 16 * (1 + u64::from(measured.word(end, run))))
                .max()
                .unwrap_or(0);
            if needed <= log_bytes {
                return Ok(Self {
                    recorded,
                    measured,
                    log_bytes,
                });
            } else if needed > LOG_BYTES[1] {
                return Err(QueryError::Unavailable(
                    "the pixel has more fragments than vkreel can list".to_owned(),
                ));
            }
            log_bytes = needed.next_power_of_two();
        }
    }

    /// The draw that a record is of, with the values before and after it.
    fn drawn<'a>(&self, site: Site, subpass: &'a Subpass, recorded: Recorded, ends: [Stored; 2]) -> Option<Drawn<'a>> {
        let (census, before) = recorded.census.zip(recorded.before)?;
        Some(Drawn {
            fragments: census.fragments(&site, &self.measured, [before.1, recorded.after.1], self.log_bytes),
            site,
            subpass,
            census,
            ends,
            is_doubtful: false,
        })
    }
}

impl Site {
    /// Those of a draw in a pass without attachments.
    pub fn fragments(&self, frame: &Inspector, subpass: &Subpass, notes: &mut Vec<String>) -> Result<Vec<Fragment>> {
        let mut logger = PixelLogger::default();
        let mut survey = Survey::of(frame, &[*self], &mut logger)?;
        let recorded = survey.recorded.pop();
        let mut draws = Vec::from_iter(recorded.and_then(|it| survey.drawn(*self, subpass, it, Default::default())));
        judge(frame, &mut draws, &mut logger, notes)?;
        Ok(draws.pop().map(|drawn| drawn.fragments).unwrap_or_default())
    }
}

impl PixelLocation {
    pub fn history<'a>(&self, frame: &'a Inspector, notes: &mut Vec<String>) -> Result<Vec<Outcome<'a>>> {
        let mut outcomes = self.history_among(frame, |_| true, notes)?;
        let mut left = None;
        for outcome in &mut outcomes {
            let is_defined = outcome.touch.kind != Kind::Discard;
            let found = outcome
                .fragments
                .first()
                .map(|first| self.own_part(first.before).bits());
            if is_defined && left.is_some() && left != found {
                let id = outcome.touch.event.id;
                notes.push(format!("Before event {id}, something that is not listed changes the pixel, such as a write to a resource that shares its memory."));
                outcome.is_doubtful = true;
            }
            left = outcome
                .fragments
                .last()
                .filter(|_| is_defined)
                .map(|last| self.own_part(last.after).bits());
        }
        Ok(outcomes)
    }

    pub fn history_among<'a>(
        &self,
        frame: &'a Inspector,
        is_wanted: impl Fn(&PixelEvent) -> bool,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Outcome<'a>>> {
        let mut touches = self.touches(frame)?;
        touches.retain(|touch| is_wanted(touch) && !frame.is_skipped(&touch.event).unwrap_or(false));
        frame.up_to_sub_draw(&self.slice.event, self.slice.sub_draw, || {
            let mut touches = of_launches(frame, touches)?;
            let mut is_near = self.nearby_draws(frame, &touches, notes)?.into_iter();
            touches.retain(|touch| touch.kind != Kind::Draw || is_near.next() == Some(true));
            self.examine(frame, touches, notes)
        })
    }

    /// For each draw, whether it may have a fragment at the pixel if nothing stops it. Clipping moves edges a little,
    /// so the pixels around count too.
    fn nearby_draws(&self, frame: &Inspector, touches: &[PixelEvent], notes: &mut Vec<String>) -> Result<Vec<bool>> {
        let model = frame.model()?;
        let draws = Vec::from_iter(touches.iter().filter(|touch| touch.kind == Kind::Draw));
        if draws.len() == 1 {
            return Ok(vec![true]);
        }
        let plan = RunPlan::at(draws.iter().map(|touch| touch.event)).with(QueryKind::Samples, 1);
        let last_subpass = plan.events.last().and_then(|last| model.subpass_at(last));
        let count = |step: &mut RunStep, index: usize| {
            let Some((setup, (subpass, _))) = step.repeatable_setup()?.zip(draws[index].attachment) else {
                return step.keep().map(|()| None);
            };
            let setup = setup
                .without_writes()
                .without_tests()
                .without_culling()
                .without_shading()?;
            let mut setup = without_depth_clipping(step, setup).with_scissor(subpass.render_area.around(self.pixel));
            setup.fixed.multisample.sample_mask = u32::MAX;
            let setup = step.without_user_clipping(setup)?;
            let slot = step.count_samples(&setup)?;
            // In the last subpass, only what a draw stores can move a later one's vertices.
            let is_in_last = last_subpass.is_some_and(|it| it.events.contains(&step.event.position));
            if !is_in_last || step.writes_feedback() || step.setup()?.has_side_effects() {
                step.keep()?;
            }
            Ok(Some(slot))
        };
        let (slots, measured) = frame.run("finding the draws that cover a pixel", &plan, count)?;
        add_notes(notes, measured.notes.clone());
        let covers = |slot: Option<_>| slot.is_some_and(|slot| measured.samples(slot) > 0);
        let is_near = |(slot, draw): (_, &&PixelEvent)| covers(slot) || draw.event.has_sequences();
        Ok(slots.into_iter().zip(&draws).map(is_near).collect())
    }

    /// Draws without a fragment at the pixel are left out.
    fn examine<'a>(
        &self,
        frame: &'a Inspector,
        touches: Vec<PixelEvent<'a>>,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Outcome<'a>>> {
        let model = frame.model()?;
        let sites = Vec::from_iter(touches.iter().filter_map(|touch| self.site(touch)));
        let mut logger = PixelLogger::default();
        let mut survey = Survey::of(frame, &sites, &mut logger)?;
        let mut recorded = std::mem::take(&mut survey.recorded).into_iter();
        let has_hidden_samples = has_hidden_samples(frame, &touches)?;
        if has_hidden_samples {
            notes.push("A pass has more samples than its attachments, and those cannot be read: the values between the fragments of a draw, and which of them pass, are estimates.".to_owned());
        }
        let mut outcomes = Vec::new();
        let mut draws = Vec::new();
        let mut latest = None;
        for touch in touches {
            let event = &touch.event;
            let site = self.site(&touch);
            let recorded = site.and_then(|site| Some((site, recorded.next()?)));
            // Leaving a pass to read it would resolve its hidden samples.
            let stored = |site: &Site, event: &Event, readings: &Readings| match has_hidden_samples {
                true => self.read_after(frame, event, site.slices),
                false => site.stored(&survey.measured, readings.0),
            };
            let in_passing = recorded
                .as_ref()
                .and_then(|(site, it)| Some((site, it.before.as_ref()?)));
            let before = match (in_passing, latest) {
                (Some((site, readings)), _) => stored(site, previous(model, event), readings)?,
                (None, Some(latest)) => self.own_part(latest),
                (None, None) => {
                    let mut earlier = *previous(model, event);
                    // The host may copy ahead of the first event, and id 0 is the frame's start.
                    if event.position == 0 {
                        earlier.id = EventId::FRAME_START;
                    }
                    self.read_after(frame, &earlier, self.own_slices())?
                }
            };
            let after = match &recorded {
                Some((site, recorded)) => stored(site, event, &recorded.after)?,
                None if touch.kind == Kind::Discard => before,
                None => self.read_after(frame, event, self.own_slices())?,
            };
            latest = Some(after);
            let mut fragments = vec![Fragment::of_event([before, after])];
            let mut is_doubtful = false;
            if let Some(((site, recorded), (subpass, _))) =
                recorded.zip(touch.attachment).filter(|_| touch.kind == Kind::Draw)
            {
                match survey
                    .drawn(site, subpass, recorded, [before, after])
                    .filter(|it| !it.fragments.is_empty())
                {
                    Some(drawn) => draws.push((outcomes.len(), drawn)),
                    None if before.bits() == after.bits() => fragments.clear(),
                    None if event.has_sequences() => notes.push(format!(
                        "Event {} runs generated commands, whose fragments cannot be listed: its entry has the values \
                         before and after all of them.",
                        event.id
                    )),
                    None => {
                        notes.push(format!(
                            "Event {} changes the pixel, but drawing it again gives no fragment there.",
                            event.id
                        ));
                        is_doubtful = true;
                    }
                }
            }
            if !fragments.is_empty() {
                outcomes.push(Outcome {
                    touch,
                    site,
                    fragments,
                    is_doubtful,
                });
            }
        }
        let (places, mut draws): (Vec<usize>, Vec<_>) = draws.into_iter().unzip();
        let mut doubts = Vec::new();
        judge(
            frame,
            &mut draws,
            &mut logger,
            if has_hidden_samples { &mut doubts } else { notes },
        )?;
        for (index, drawn) in places.into_iter().zip(draws) {
            (outcomes[index].fragments, outcomes[index].is_doubtful) =
                (drawn.fragments, drawn.is_doubtful && !has_hidden_samples);
        }
        add_notes(notes, survey.measured.notes);
        Ok(outcomes)
    }

    /// By a replay that stops at the event.
    fn read_after(
        &self,
        frame: &Inspector,
        event: &Event,
        slices: [Option<crate::contents::Slice>; 3],
    ) -> Result<Stored> {
        let mut texels = [None; 3];
        for (texel, slice) in texels.iter_mut().zip(slices) {
            let Some(slice) = slice else { continue };
            let read = frame.read_texels(&slice.after(event));
            *texel = match read.and_then(|texels| Ok(texels.texel(self.pixel[0], self.pixel[1])?)) {
                Err(QueryError::Unavailable(_)) => None,
                other => Some(other?.to_f64()),
            };
        }
        Ok(Stored::new(texels))
    }
}

/// Each sequence of generated draws counts as a draw.
fn of_launches<'a>(frame: &Inspector, touches: Vec<PixelEvent<'a>>) -> Result<Vec<PixelEvent<'a>>> {
    let mut all = Vec::new();
    for mut touch in touches {
        let launches = match touch.kind {
            Kind::Draw => frame.launches(&touch.event)?,
            _ => vec![touch.event],
        };
        for launch in launches {
            touch.event = launch;
            all.push(touch);
        }
    }
    Ok(all)
}

/// Whether a draw has more samples than its attachment, as with `VK_EXT_multisampled_render_to_single_sampled`.
fn has_hidden_samples(frame: &Inspector, touches: &[PixelEvent]) -> Result<bool> {
    for touch in touches.iter().filter(|touch| touch.kind == Kind::Draw) {
        let samples = frame.setup(&touch.event)?.fixed.multisample.samples;
        if touch.attachment.is_some_and(|(_, target)| target.samples < samples) {
            return Ok(true);
        }
    }
    Ok(false)
}
