//! The two replays behind a pixel's history: one finds the draws that cover the pixel, and one examines those.

use rustc_hash::FxHashSet;
use vkreel_pixels::Texel;

use super::ModificationKind as Kind;
use super::fragments::{Examination, Fragment, LOG_BYTES, PixelLogger};
use super::merging::Stored;
use super::touches::{Spot, Touch};
use crate::contents::{Aspect, Slice};
use crate::editing::{Measured, Plan, Reading, Setup, Step, Tally, TexelPlace};
use crate::explain::{add_notes, one_pixel, previous};
use crate::model::Event;
use crate::{Inspector, QueryError, Result};

/// An event that reached the pixel. All but a draw have one fragment.
pub(in crate::explain) struct Outcome<'a> {
    pub touch: Touch<'a>,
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

impl Spot {
    pub fn history<'a>(&self, frame: &'a Inspector, notes: &mut Vec<String>) -> Result<Vec<Outcome<'a>>> {
        self.history_among(frame, |_| true, notes)
    }

    pub fn history_among<'a>(
        &self,
        frame: &'a Inspector,
        is_wanted: impl Fn(&Touch) -> bool,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Outcome<'a>>> {
        let mut touches = self.touches(frame.model()?)?;
        touches.retain(is_wanted);
        let covering = self.covering_draws(frame, &touches, notes)?;
        touches.retain(|touch| touch.kind != Kind::Draw || covering.contains(&touch.action.event.position));
        self.examine(frame, touches, notes)
    }

    /// The positions of the draws that would have a fragment at the pixel if nothing stopped it.
    fn covering_draws(&self, frame: &Inspector, touches: &[Touch], notes: &mut Vec<String>) -> Result<FxHashSet<u32>> {
        let draws: Vec<_> = touches
            .iter()
            .filter(|touch| touch.kind == Kind::Draw)
            .map(|touch| touch.action.event)
            .collect();
        let Some(last) = draws.last() else {
            return Ok(FxHashSet::default());
        };
        let last_subpass = frame
            .model()?
            .subpass_at(last)
            .map_or(0..0, |subpass| subpass.events.clone());
        let mut waiting = draws.iter().peekable();
        let mut counts = Vec::new();
        let plan = Plan::until(last.id).with(Tally::Samples, draws.len());
        let measured = frame.run("finding the draws that cover a pixel", &plan, |step| {
            let position = step.event.position;
            let Some(setup) = waiting
                .next_if(|draw| draw.position == position)
                .map(|_| step.repeatable_setup())
                .transpose()?
                .flatten()
            else {
                return step.keep();
            };
            // Nothing in the last subpass can move a later draw's vertices.
            let is_needed = !last_subpass.contains(&position);
            counts.push((position, step.count_samples(&self.coverage_of(step, setup)?)?));
            if is_needed { step.keep() } else { Ok(()) }
        })?;
        let covering = counts
            .into_iter()
            .filter(|(_, slot)| measured.samples(*slot) > 0)
            .map(|(position, _)| position)
            .collect();
        add_notes(notes, measured.notes);
        Ok(covering)
    }

    fn coverage_of(&self, step: &Step, setup: Setup) -> Result<Setup> {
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

    /// The spot's own image and, in a pass, the depth and stencil beside it.
    fn slices(&self, touch: &Touch) -> Slices {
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
        mut touches: Vec<Touch<'a>>,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Outcome<'a>>> {
        let model = frame.model()?;
        touches.retain(|touch| !frame.is_skipped(&touch.action.event).unwrap_or(false));
        let (measured, recorded) = self.record(frame, &touches)?;
        let mut recorded = recorded.into_iter();
        let mut outcomes = Vec::new();
        let mut latest = None;
        for touch in touches {
            let event = &touch.action.event;
            let slices = self.slices(&touch);
            let recorded = touch.attachment.and_then(|_| recorded.next());
            let stored = |event: &Event, readings: Option<&Readings>, slices| {
                self.stored(frame, event, slices, readings.map(|it| (&measured, it.0)))
            };
            let before = match (recorded.as_ref().and_then(|it| it.before.as_ref()), latest) {
                (Some(readings), _) => stored(previous(model, event), Some(readings), slices)?,
                (None, Some(latest)) => self.own_part(latest),
                (None, None) => stored(
                    previous(model, event),
                    None,
                    self.slices(&Touch {
                        attachment: None,
                        ..touch
                    }),
                )?,
            };
            let after = match touch.kind {
                Kind::Discard if recorded.is_none() => before,
                _ => stored(event, recorded.as_ref().map(|it| &it.after), slices)?,
            };
            latest = Some(after);
            let fragments = match (recorded, touch.attachment) {
                (
                    Some(Recorded {
                        before: Some(start),
                        examination: Some(examination),
                        after: end,
                    }),
                    Some((subpass, target)),
                ) => {
                    let range = [start.1, end.1].map(|reading| measured.word(reading));
                    let invocations = examination.decode(measured.scratch_of(end.1), range);
                    let (fragments, is_borne_out) =
                        examination.judge(&invocations, &measured, (self, subpass, target), [before, after]);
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
                }
                _ => vec![Fragment {
                    before,
                    after,
                    ..Fragment::default()
                }],
            };
            outcomes.push(Outcome { touch, fragments });
        }
        outcomes.retain(|outcome| !outcome.fragments.is_empty());
        add_notes(notes, measured.notes);
        Ok(outcomes)
    }

    /// Gives a record for each touch that has an attachment.
    fn record(&self, frame: &Inspector, touches: &[Touch]) -> Result<(Measured, Vec<Recorded>)> {
        let in_pass: Vec<_> = touches.iter().filter(|touch| touch.attachment.is_some()).collect();
        let Some(last) = in_pass.last() else {
            return Ok(Default::default());
        };
        let has_draws = in_pass.iter().any(|touch| touch.kind == Kind::Draw);
        let plan = Plan {
            readings: 8 * in_pass.len(),
            scratch_bytes: if has_draws { LOG_BYTES } else { 0 },
            ..Plan::until(last.action.event.id)
        };
        let mut recorded = Vec::new();
        let mut logger = PixelLogger::default();
        let measured = frame.run(
            "following a pixel",
            &plan.with(Tally::Samples, Examination::MOST_COUNTS * in_pass.len()),
            |step| {
                let Some(touch) = in_pass
                    .get(recorded.len())
                    .filter(|next| next.action.event.position == step.event.position)
                else {
                    return step.keep();
                };
                let place = |it: Slice| TexelPlace {
                    image: it.image,
                    aspect: it.aspect.flags(),
                    mip: it.mip,
                    layer: it.layer,
                    pixel: self.pixel,
                };
                let places = self.slices(touch).map(|slice| slice.map(place));
                let is_inside = touch
                    .attachment
                    .is_some_and(|(subpass, _)| subpass.events.start != step.event.position);
                let before = is_inside.then(|| step.read(places)).transpose()?;
                let setup = if touch.kind == Kind::Draw {
                    step.repeatable_setup()?
                } else {
                    None
                };
                let examination = setup
                    .map(|setup| Examination::record(step, setup, self, &mut logger))
                    .transpose()?;
                step.keep()?;
                recorded.push(Recorded {
                    before,
                    examination,
                    after: step.read(places)?,
                });
                Ok(())
            },
        )?;
        Ok((measured, recorded))
    }

    /// What was not read in passing is read by a replay that stops at the event.
    fn stored(
        &self,
        frame: &Inspector,
        event: &Event,
        slices: Slices,
        readings: Option<(&Measured, [Option<Reading>; 3])>,
    ) -> Result<Stored> {
        let value = |index: usize| {
            let Some(slice) = slices[index] else { return Ok(None) };
            let texel = match readings.and_then(|(measured, readings)| Some((measured, readings[index]?))) {
                Some((measured, reading)) => measured.texel(reading),
                None => frame
                    .read_texels(&Slice { event: *event, ..slice })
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

    /// Whether the spot's own value differs.
    pub fn is_changed(&self, fragment: &Fragment) -> bool {
        let bits = |it: Stored| {
            (
                it.color.map(|color| color.map(f64::to_bits)),
                it.depth.map(f64::to_bits),
                it.stencil,
            )
        };
        bits(self.own_part(fragment.before)) != bits(self.own_part(fragment.after))
    }
}
