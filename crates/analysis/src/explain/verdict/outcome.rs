//! What becomes of a draw whose samples pass every test.

use serde_json::json;
use vkreel_editing::{Experiment, Setup};

use super::{DrawCause, Verdict, cause};
use crate::contents::Slice;
use crate::explain::experiments::Changes;
use crate::explain::history::Spot;
use crate::explain::{ModificationKind, counted, previous, slice_of};
use crate::model::{Action, Event, FrameModel, Rectangle, Usage, UsageScanner};
use crate::{Inspector, Result};

#[derive(Default)]
pub(super) struct Effect {
    pub changed_pixels: u64,
    pub changed_region: Option<Rectangle>,
    pub covered_by: Option<u32>,
}

impl Effect {
    pub fn judge(
        &mut self,
        frame: &Inspector,
        action: &Action,
        setup: &Setup,
        notes: &mut Vec<String>,
    ) -> Result<DrawCause> {
        let model = frame.model()?;
        let event = action.event;
        let fixed = &setup.fixed;
        let Some(subpass) = model
            .subpass_at(&event)
            .filter(|subpass| subpass.targets().next().is_some())
        else {
            return Ok(cause(
                Verdict::Visible,
                "Its fragments run, in a pass without attachments.",
                json!({}),
                "",
            ));
        };
        let blend_of = |slot: u32| {
            fixed
                .color_blend
                .blends
                .get(slot as usize)
                .filter(|blend| blend.writes())
        };
        let written: Vec<_> = subpass
            .colors
            .iter()
            .filter(|target| blend_of(target.slot).is_some())
            .collect();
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
        let mut firsts = written
            .iter()
            .map(|target| Ok((slice_of(frame, target, &event)?, target.layer_count)))
            .collect::<Result<Vec<_>>>()?;
        for (target, aspect) in [
            (&subpass.depth, crate::contents::Aspect::Depth),
            (&subpass.stencil, crate::contents::Aspect::Stencil),
        ] {
            if let Some(target) = target.as_ref().filter(|_| written.is_empty()) {
                firsts.push((
                    Slice {
                        aspect,
                        ..slice_of(frame, target, &event)?
                    },
                    target.layer_count,
                ));
            }
        }
        let slices: Vec<_> = firsts
            .into_iter()
            .flat_map(|(first, count)| {
                (0..count).map(move |layer| Slice {
                    layer: first.layer + layer,
                    ..first
                })
            })
            .collect();
        let read_at = |event: &Event| {
            slices
                .iter()
                .map(|slice| {
                    frame.read_texels(&Slice {
                        event: *event,
                        ..*slice
                    })
                })
                .collect::<Result<Vec<_>>>()
        };
        let mut changed = Vec::new();
        for ((before, after), slice) in read_at(previous(model, &event))?
            .iter()
            .zip(&read_at(&event)?)
            .zip(&slices)
        {
            let changes = Changes::between(before, after)?;
            if changes.pixels.len() as u64 > self.changed_pixels {
                (self.changed_pixels, self.changed_region) = (changes.pixels.len() as u64, changes.region());
            }
            changed.extend(
                changes
                    .pixels
                    .get(changes.pixels.len() / 2)
                    .map(|(pixel, _)| (*slice, *pixel)),
            );
        }
        if changed.is_empty() {
            let blend = written
                .iter()
                .filter_map(|target| blend_of(target.slot))
                .find(|blend| blend.enabled);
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

/// The last event after the slice's that writes its image before anything reads it.
fn last_unread_write(model: &FrameModel, slice: &Slice) -> Result<Option<Event>> {
    let mut scanner = UsageScanner::new(model);
    let mut last = None;
    for action in &model.actions()[model.actions_until(&slice.event).len()..] {
        let mut is_read = false;
        let mut is_written = false;
        scanner.scan(&action.event, &mut |usage, _, ids| {
            let is_it = ids.binary_search(&slice.image).is_ok();
            is_read |= is_it && (usage.reads() || usage == Usage::Discard);
            is_written |= is_it && usage.writes();
        })?;
        if is_read {
            break;
        }
        last = is_written.then_some(action.event).or(last);
    }
    Ok(last)
}

/// `None` unless the image is the same without the draw by the time that it is read.
fn covering_event(frame: &Inspector, slice: Slice, pixel: [u32; 2], notes: &mut Vec<String>) -> Result<Option<u32>> {
    let model = frame.model()?;
    let draw = slice.event;
    let Some(event) = last_unread_write(model, &slice)? else {
        return Ok(None);
    };
    let late = Slice { event, ..slice };
    let mut skipping = frame.experiments()?;
    skipping.push(Experiment::skipping(&draw));
    let without = frame.with_experiments(skipping, || frame.read_texels(&late))?;
    if !Changes::between(&frame.read_texels(&late)?, &without)?
        .pixels
        .is_empty()
    {
        return Ok(None);
    }
    let later = Spot::new(model, late, pixel)?.history_among(
        frame,
        |touch| touch.action.event.position > draw.position,
        notes,
    )?;
    let mut writes = later
        .iter()
        .filter(|outcome| outcome.touch.kind != ModificationKind::Discard);
    let cover = writes.find(|outcome| {
        outcome
            .fragments
            .iter()
            .any(|it| it.failure.is_none() && it.before != it.after)
    });
    Ok(cover.map(|outcome| outcome.touch.action.event.id))
}
