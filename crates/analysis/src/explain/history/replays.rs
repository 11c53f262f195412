//! The two replays behind a pixel's history: one finds the draws that cover the pixel, and one examines those.

use vkreel_codec::ids::EventId;
use vkreel_editing::{Measurements, QueryKind, Reading, RunPlan, RunStep, Setup, TexelPlace};

use vkreel_pixels::Texel;

use super::ModificationKind as Kind;
use super::fragments::{Examination, Fragment, LOG_BYTES, PixelLogger};
use super::merging::Stored;
use super::touches::{PixelEvent, PixelLocation};
use crate::contents::{Aspect, Slice};
use crate::explain::{add_notes, one_pixel, previous};
use crate::model::Event;
use crate::{Inspector, QueryError, Result};

/// An event that reached the pixel. All but a draw have one fragment.
pub(in crate::explain) struct Outcome<'a> {
    pub touch: PixelEvent<'a>,
    pub fragments: Vec<Fragment>,
}

/// Colour, depth and stencil.
type Slices = [Option<Slice>; 3];
/// Their readings, and that of the log's length.
type Readings = ([Option<Reading>; 3], Reading);

struct Recorded {
    before: Option<Readings>,
    examination: Option<Examination>,
    after: Readings,
}

impl PixelLocation {
    pub fn history<'a>(&self, frame: &'a Inspector, notes: &mut Vec<String>) -> Result<Vec<Outcome<'a>>> {
        self.history_among(frame, |_| true, notes)
    }

    pub fn history_among<'a>(
        &self,
        frame: &'a Inspector,
        is_wanted: impl Fn(&PixelEvent) -> bool,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Outcome<'a>>> {
        let mut touches = self.touches(frame.model()?)?;
        touches.retain(is_wanted);
        let mut is_covering = self.covering_draws(frame, &touches, notes)?.into_iter();
        touches.retain(|touch| touch.kind != Kind::Draw || is_covering.next() == Some(true));
        self.examine(frame, touches, notes)
    }

    /// For each draw, whether it would have a fragment at the pixel if nothing stopped it.
    fn covering_draws(&self, frame: &Inspector, touches: &[PixelEvent], notes: &mut Vec<String>) -> Result<Vec<bool>> {
        let model = frame.model()?;
        let draws = touches.iter().filter(|touch| touch.kind == Kind::Draw);
        let plan = RunPlan::at(draws.map(|touch| touch.event)).with(QueryKind::Samples, 1);
        let last_subpass = plan.events.last().and_then(|last| model.subpass_at(last));
        let (slots, measured) = frame.run("finding the draws that cover a pixel", &plan, |step, _| {
            let Some(setup) = step.repeatable_setup()? else {
                return step.keep().map(|()| None);
            };
            let slot = step.count_samples(&self.coverage_of(step, setup)?)?;
            // Nothing in the last subpass can move a later draw's vertices.
            if !last_subpass.is_some_and(|it| it.events.contains(&step.event.position)) {
                step.keep()?;
            }
            Ok(Some(slot))
        })?;
        add_notes(notes, measured.notes.clone());
        let covers = |slot: Option<_>| slot.is_some_and(|slot| measured.samples(slot) > 0);
        Ok(slots.into_iter().map(covers).collect())
    }

    fn coverage_of(&self, step: &RunStep, setup: Setup) -> Result<Setup> {
        let mut setup = setup
            .without_writes()
            .without_tests()
            .without_culling()
            .without_shading()?
            .with_scissor(one_pixel(self.pixel));
        setup.fixed.multisample.sample_mask = self.slice.sample.map_or(u32::MAX, |sample| 1u32.unbounded_shl(sample));
        Ok(if step.features().depth_clamp != 0 {
            setup.without_depth_clip()
        } else {
            setup
        })
    }

    /// The location's own image and, in a pass, the depth and stencil beside it.
    fn slices(&self, touch: &PixelEvent) -> Slices {
        let mut slices: Slices = [None; 3];
        if let Some((subpass, own)) = touch.attachment {
            for (index, aspect, target) in [
                (1, Aspect::Depth, &subpass.depth),
                (2, Aspect::Stencil, &subpass.stencil),
            ] {
                let layer = self.slice.layer - own.layer;
                slices[index] = target.as_ref().filter(|it| layer < it.layer_count).map(|it| Slice {
                    image: it.resource_id,
                    format: *it.format,
                    aspect,
                    mip: it.mip,
                    layer: it.layer + layer,
                    size: it.size,
                    ..self.slice
                });
            }
        }
        slices[self.own_index()] = Some(self.slice);
        slices
    }

    fn own_index(&self) -> usize {
        [Aspect::Depth, Aspect::Stencil]
            .iter()
            .position(|aspect| *aspect == self.slice.aspect)
            .map_or(0, |at| at + 1)
    }

    /// Draws without a fragment at the pixel are left out, where that can be told.
    fn examine<'a>(
        &self,
        frame: &'a Inspector,
        mut touches: Vec<PixelEvent<'a>>,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Outcome<'a>>> {
        let model = frame.model()?;
        touches.retain(|touch| !frame.is_skipped(&touch.event).unwrap_or(false));
        let (recorded, measured) = self.record(frame, &touches)?;
        let mut recorded = recorded.into_iter();
        let mut outcomes = Vec::new();
        let mut latest = None;
        for touch in touches {
            let event = &touch.event;
            let slices = self.slices(&touch);
            let recorded = touch.attachment.and_then(|_| recorded.next());
            let stored = |event: &Event, readings: Option<&Readings>, slices| {
                self.stored(frame, event, slices, readings.map(|it| (&measured, it.0)))
            };
            let before = match (recorded.as_ref().and_then(|it| it.before.as_ref()), latest) {
                (Some(readings), _) => stored(previous(model, event), Some(readings), slices)?,
                (None, Some(latest)) => self.own_part(latest),
                (None, None) => {
                    let mut own = [None; 3];
                    own[self.own_index()] = Some(self.slice);
                    let mut earlier = *previous(model, event);
                    // The host may copy ahead of the first event, and id 0 is the frame's start.
                    if event.position == 0 {
                        earlier.id = EventId::FRAME_START;
                    }
                    stored(&earlier, None, own)?
                }
            };
            let after = match touch.kind {
                Kind::Discard if recorded.is_none() => before,
                _ => stored(event, recorded.as_ref().map(|it| &it.after), slices)?,
            };
            latest = Some(after);
            let fragments = if let Some(recorded) = recorded
                && let Some((start, examination)) = recorded.before.zip(recorded.examination)
                && let Some((subpass, target)) = touch.attachment
            {
                let end = recorded.after;
                let range = [start.1, end.1].map(|reading| measured.word(reading));
                let invocations = examination.decode(measured.scratch_of(end.1), range);
                let (fragments, is_borne_out) = examination.judge(
                    &invocations,
                    &measured,
                    (self, subpass, target),
                    &model.state(event)?,
                    [before, after],
                );
                if u64::from(range[1]) * 16 >= LOG_BYTES {
                    return Err(QueryError::Unavailable(format!(
                        "by event {}, the pixel has more fragments than vkreel can list",
                        event.id
                    )));
                }
                let doubt = || {
                    format!(
                        "At event {}, which of the fragments passed is an estimate that the GPU's counts do not bear out.",
                        event.id
                    )
                };
                add_notes(notes, (!is_borne_out).then(doubt));
                fragments
            } else {
                vec![Fragment::of_event(None, [before, after])]
            };
            outcomes.push(Outcome { touch, fragments });
        }
        outcomes.retain(|outcome| !outcome.fragments.is_empty());
        add_notes(notes, measured.notes);
        Ok(outcomes)
    }

    /// Gives a record for each touch that has an attachment.
    fn record(&self, frame: &Inspector, touches: &[PixelEvent]) -> Result<(Vec<Recorded>, Measurements)> {
        let in_pass: Vec<_> = touches.iter().filter(|touch| touch.attachment.is_some()).collect();
        let has_draws = in_pass.iter().any(|touch| touch.kind == Kind::Draw);
        let events = in_pass.iter().map(|touch| touch.event);
        let plan = RunPlan {
            readings: 8 * in_pass.len(),
            scratch_bytes: if has_draws { LOG_BYTES } else { 0 },
            ..RunPlan::at(events).with(QueryKind::Samples, Examination::MOST_COUNTS)
        };
        let place = |it: Slice| TexelPlace {
            image: it.image,
            aspect: it.aspect.flags(),
            mip: it.mip,
            layer: it.layer,
            pixel: self.pixel,
        };
        let mut logger = PixelLogger::default();
        frame.run("following a pixel", &plan, |step, index| {
            let touch = in_pass[index];
            let places = self.slices(touch).map(|slice| slice.map(place));
            let position = step.event.position;
            let is_inside = touch.attachment.is_some_and(|(it, _)| it.events.start != position);
            let before = is_inside.then(|| step.read(places)).transpose()?;
            let mut examination = None;
            if touch.kind == Kind::Draw
                && let Some(setup) = step.repeatable_setup()?
            {
                examination = Some(Examination::record(step, setup, self, &mut logger)?);
            }
            step.keep()?;
            Ok(Recorded {
                before,
                examination,
                after: step.read(places)?,
            })
        })
    }

    /// What was not read in passing is read by a replay that stops at the event.
    fn stored(
        &self,
        frame: &Inspector,
        event: &Event,
        slices: Slices,
        readings: Option<(&Measurements, [Option<Reading>; 3])>,
    ) -> Result<Stored> {
        let value = |index: usize| {
            let Some(slice) = slices[index] else { return Ok(None) };
            let texel = match readings.and_then(|(measured, readings)| Some((measured, readings[index]?))) {
                Some((measured, reading)) => measured.texel(reading),
                None => frame
                    .read_texels(&slice.after(event))
                    .and_then(|texels| Ok(texels.texel(self.pixel[0], self.pixel[1])?)),
            };
            match texel {
                Err(QueryError::Unavailable(_)) => Ok(None),
                other => other.map(Texel::to_f64).map(Some),
            }
        };
        Ok(Stored {
            color: value(0)?,
            depth: value(1)?.map(|it| it[0]),
            stencil: value(2)?.map(|it| it[0] as u32),
        })
    }

    fn own_part(&self, Stored { color, depth, stencil }: Stored) -> Stored {
        Stored {
            color,
            depth: depth.filter(|_| self.own_index() == 1),
            stencil: stencil.filter(|_| self.own_index() == 2),
        }
    }

    /// Whether the location's own value differs.
    pub fn is_changed(&self, fragment: &Fragment) -> bool {
        let bits = |stored| {
            let Stored { color, depth, stencil } = self.own_part(stored);
            (color.map(|it| it.map(f64::to_bits)), depth.map(f64::to_bits), stencil)
        };
        bits(fragment.before) != bits(fragment.after)
    }
}
