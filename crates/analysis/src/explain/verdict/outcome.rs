//! What becomes of a draw whose samples pass every test.

use serde_json::json;
use vkreel_codec::ids::EventId;
use vkreel_editing::Experiment;

use super::causes::{DrawCause, Verdict, cause};
use super::subject::Subject;
use crate::contents::{Aspect, Slice};
use crate::explain::experiments::Changes;
use crate::explain::history::{Fragment, PixelEvent, PixelLocation};
use crate::explain::{ModificationKind, add_notes, counted, previous};
use crate::lookups::{color_blends, usages_of};
use crate::model::{Event, FrameModel, Rectangle, Usage, UsageScanner};
use crate::{Inspector, Result};

#[derive(Default)]
pub(super) struct DrawEffect {
    pub changed_pixels: u64,
    pub changed_region: Option<Rectangle>,
    pub covered_by: Option<EventId>,
}

impl DrawEffect {
    pub fn judge(&mut self, frame: &Inspector, subject: &Subject, notes: &mut Vec<String>) -> Result<DrawCause> {
        let model = frame.model()?;
        let (event, subpass, fixed) = (subject.action.event, subject.subpass, &subject.setup.fixed);
        if subpass.targets().next().is_none() {
            return Ok(cause(
                Verdict::Visible,
                "Its fragments run, in a pass without attachments.",
                json!({}),
                "",
            ));
        }
        let written = Vec::from_iter(color_blends(Some(subpass), fixed).filter(|(_, blend)| blend.writes()));
        let writes_depth = subpass.depth.is_some() && fixed.depth.depth_enable && fixed.depth.depth_write_mask;
        let writes_stencil = subpass.stencil.is_some() && fixed.stencil.stencil_enable;
        if written.is_empty() && (!subpass.colors.is_empty() || !(writes_depth || writes_stencil)) {
            let rest = if writes_depth {
                "It writes only depth"
            } else if writes_stencil {
                "It can write only stencil"
            } else {
                "It writes nothing"
            };
            let state = json!({"color_blend": {"blends": fixed.color_blend.blends}, "depth_state": fixed.depth});
            let fix = "Set colorWriteMask, which is 0 in a zeroed struct, or depthWriteEnable.";
            return Ok(cause(
                Verdict::WriteMask,
                format!("{rest}: its samples pass, but no colour channel is enabled."),
                state,
                fix,
            ));
        }
        let mut targets = Vec::from_iter(written.iter().map(|(target, _)| (*target, None)));
        if written.is_empty() {
            targets.extend(subpass.depth.iter().map(|target| (target, Some(Aspect::Depth))));
            targets.extend(subpass.stencil.iter().map(|target| (target, Some(Aspect::Stencil))));
        }
        let mut slices = Vec::new();
        for (target, aspect) in targets {
            let mut first = frame.first_slice(&event, target.view_id)?;
            first.aspect = aspect.unwrap_or(first.aspect);
            first.sub_draw = subject.sub_draw;
            for layer in (0..target.layer_count).filter(|layer| subject.view.is_none_or(|view| view == *layer)) {
                let layer = target.layer + layer;
                slices.extend(
                    (0..target.samples)
                        .map(Some)
                        .map(|sample| Slice { layer, sample, ..first }),
                );
            }
        }
        let before = slices.iter().map(|slice| frame.read_texels(&before_draw(model, slice)));
        let before = before.collect::<Result<Vec<_>>>()?;
        let mut changed = Vec::new();
        let mut of_any_sample = Changes::default();
        for (before, slice) in before.iter().zip(&slices) {
            let changes = Changes::between(before, &frame.read_texels(slice)?)?;
            let middle = changes.pixels.get(changes.pixels.len() / 2);
            changed.extend(middle.map(|(pixel, _)| (*slice, *pixel)));
            if slice.sample == Some(0) {
                of_any_sample = changes;
            } else {
                of_any_sample.pixels.extend(changes.pixels);
                of_any_sample.pixels.sort_by_key(|([x, y], _)| (*y, *x));
                of_any_sample.pixels.dedup_by_key(|(pixel, _)| *pixel);
            }
            if of_any_sample.pixels.len() as u64 > self.changed_pixels {
                (self.changed_pixels, self.changed_region) =
                    (of_any_sample.pixels.len() as u64, of_any_sample.region());
            }
        }
        if changed.is_empty() {
            let blend = written.iter().map(|it| it.1).find(|blend| blend.enabled);
            let state = json!({"color_blend": fixed.color_blend});
            return Ok(match blend {
                Some(blend) => {
                    let summary = format!(
                        "Its samples pass, but blending by {} leaves every pixel as it was.",
                        blend.color.formula()
                    );
                    cause(
                        Verdict::Blending,
                        summary,
                        state,
                        "Check the blend factors, and the alpha that the shader gives: see pixel_history.",
                    )
                }
                None => cause(
                    Verdict::Unchanged,
                    "It writes the values that were already there.",
                    state,
                    "Check its write mask, and its colour with debug_shader_at_pixel.",
                ),
            });
        }
        let pixels = counted(self.changed_pixels, "pixel");
        let mut covers = Vec::new();
        for (slice, pixel) in changed {
            match covering_event(frame, slice, pixel, notes)? {
                Some(cover) => covers.push(cover),
                None => return Ok(cause(Verdict::Visible, format!("It changes {pixels}."), json!({}), "")),
            }
        }
        self.covered_by = covers.into_iter().min();
        let summary = format!(
            "It changes {pixels}, but event {} or others cover them all before anything reads them.",
            self.covered_by.unwrap_or_default()
        );
        Ok(cause(
            Verdict::Overdrawn,
            summary,
            json!({"depth_state": fixed.depth}),
            "Draw it later, or let it write depth and the later draws test it.",
        ))
    }
}

/// The same slice before its draw, or before its sub-draw.
fn before_draw(model: &FrameModel, slice: &Slice) -> Slice {
    match slice.sub_draw.and_then(|index| index.checked_sub(1)) {
        Some(earlier) => Slice {
            sub_draw: Some(earlier),
            ..*slice
        },
        None => slice.after(previous(model, &slice.event)),
    }
}

/// The last event after the slice's that writes its image before anything reads it.
fn last_unread_write(frame: &Inspector, slice: &Slice) -> Result<Option<Event>> {
    let (model, measured) = (frame.model()?, frame.use_in_replay(slice.image)?);
    let mut scanner = UsageScanner::measured(model, &measured);
    let mut last = None;
    for action in &model.actions()[model.actions_until(&slice.event).len()..] {
        let usages = usages_of(&mut scanner, &action.event, slice.image)?;
        if usages.iter().any(|(it, _)| it.reads() || *it == Usage::Discard) {
            break;
        } else if usages.iter().any(|(it, _)| it.writes()) {
            last = Some(action.event);
        }
    }
    Ok(last)
}

/// `None` unless the image is the same without the draw by the time that it is read.
fn covering_event(
    frame: &Inspector,
    slice: Slice,
    pixel: [u32; 2],
    notes: &mut Vec<String>,
) -> Result<Option<EventId>> {
    let model = frame.model()?;
    let draw = slice.event;
    let Some(event) = last_unread_write(frame, &slice)? else {
        return Ok(None);
    };
    let late = slice.after(&event);
    let mut skipping = frame.experiments()?;
    skipping.push(match before_draw(model, &slice).sub_draw {
        Some(earlier) => Experiment::ending_after(&draw, earlier),
        None => Experiment::skipping(&draw),
    });
    let without = frame.with_experiments(skipping, || {
        let texels = frame.read_texels(&late)?;
        add_notes(notes, frame.experiment_notes()?);
        Ok(texels)
    })?;
    let with = frame.up_to_sub_draw(&draw, slice.sub_draw, || frame.read_texels(&late))?;
    let changes = Changes::between(&with, &without)?;
    if !changes.pixels.is_empty() {
        return Ok(None);
    }
    let is_later = |it: &PixelEvent| it.event.position > draw.position;
    let later = PixelLocation::new(model, late, pixel)?.history_among(frame, is_later, notes)?;
    let changes_pixel = |it: &Fragment| it.failure.is_none() && it.before != it.after;
    let cover = later
        .iter()
        .find(|it| it.touch.kind != ModificationKind::Discard && it.fragments.iter().any(changes_pixel));
    Ok(cover.map(|outcome| outcome.touch.event.id))
}
