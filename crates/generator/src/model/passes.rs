//! The load, store and resolve operations of a pass, and its clears.

use std::collections::BTreeSet;

use super::draws;
use super::events::{Kind, Write};
use super::rules::{Refusal, Result, check_draw, check_pass, cleared_aspects, known, require};
use super::state::Place;
use super::texels::{Range, cleared, reinterpreted};
use super::transfers::{Recorder, resolved};
use crate::scene::*;

pub fn run(recorder: &mut Recorder<'_>, pass: &Pass) -> Result {
    check_pass(recorder.scene, pass)?;
    let mut regions = BTreeSet::new();
    for (index, subpass) in pass.subpasses.iter().enumerate() {
        load(recorder, pass, index);
        let is_next = pass.is_render_pass && index > 0;
        recorder.end_event(
            if is_next {
                "vkCmdNextSubpass"
            } else {
                "vkCmdBeginRender"
            },
            None,
        );
        for (number, step) in subpass.steps.iter().enumerate() {
            let result = match step {
                Step::Clear(it) => clear(recorder, pass, index, it),
                Step::Draw(draw) => check_draw(recorder.scene, pass, index, draw)
                    .and_then(|()| require(draw.regions().all(|it| regions.insert(it)), "draws race for a region"))
                    .and_then(|()| draws::run(recorder, pass, index, draw)),
            };
            result.map_err(|refusal| Refusal {
                step: Some((index, number)),
                ..refusal
            })?;
        }
        store(recorder, pass, index);
        if !pass.is_render_pass || index + 1 == pass.subpasses.len() {
            recorder.end_event("vkCmdEndRender", None);
        }
    }
    Ok(())
}

/// A write of all that the pass renders of an image.
fn whole(pass: &Pass, kind: Kind, image: ImageKey, aspects: &[Aspect]) -> Write {
    Write {
        kind,
        image,
        aspects: aspects.to_vec(),
        layers: pass.image_layers(),
        area: pass.area,
    }
}

/// The format of the image, and of the view.
fn formats(scene: &Scene, attachment: &Attachment) -> (Format, Format) {
    let format = scene.images[&attachment.image].format;
    (format, attachment.view_format.unwrap_or(format))
}

fn load(recorder: &mut Recorder<'_>, pass: &Pass, subpass: usize) {
    for (_, attachment) in pass
        .attachments()
        .filter(|(slot, _)| pass.users(*slot).next() == Some(subpass))
    {
        let (format, view_format) = formats(recorder.scene, attachment);
        if view_format != format && view_format.number() == Number::Float {
            forget_odd_floats(recorder, pass, attachment);
        }
        for &aspect in format.aspects() {
            let (kind, texel) = match attachment.load_of(aspect) {
                Load::Keep => continue,
                Load::Clear(bytes) => (
                    Kind::Clear,
                    reinterpreted(cleared(view_format, bytes), view_format, format),
                ),
                Load::DontCare => (Kind::Discard, [Range::UNKNOWN; 4]),
            };
            recorder.write(whole(pass, kind, attachment.image, &[aspect]), |_, _| texel);
        }
    }
}

/// A GPU may load and store any pixel of an attachment, which need not keep the bits of a NaN or a tiny float.
fn forget_odd_floats(recorder: &mut Recorder<'_>, pass: &Pass, attachment: &Attachment) {
    let (format, view_format) = formats(recorder.scene, attachment);
    let is_rendered = |place: &Place| pass.image_layers().contains(&place.layer);
    for place in Place::all_of(recorder.scene, attachment.image)
        .into_iter()
        .filter(is_rendered)
    {
        let seen = reinterpreted(recorder.state.texel(&place), format, view_format);
        if !seen.iter().all(|it| it.is_known()) {
            recorder.state.write(
                &place,
                Aspect::Color.channels(),
                reinterpreted(seen, view_format, format),
            );
        }
    }
}

fn store(recorder: &mut Recorder<'_>, pass: &Pass, subpass: usize) {
    for (slot, attachment) in pass.attachments() {
        let (format, view_format) = formats(recorder.scene, attachment);
        if let Some(target) = attachment.resolve_to
            && pass.writers(slot).next_back() == Some(subpass)
        {
            let target_format = recorder.scene.images[&target].format;
            recorder.write(whole(pass, Kind::Resolve, target, format.aspects()), |state, place| {
                let source = Place {
                    image: attachment.image,
                    ..place
                };
                reinterpreted(resolved(state, source, format, view_format), view_format, target_format)
            });
        }
        if attachment.is_discarded && pass.users(slot).next_back() == Some(subpass) {
            let write = whole(pass, Kind::Discard, attachment.image, format.aspects());
            recorder.write(write, |_, _| [Range::UNKNOWN; 4]);
        }
    }
}

fn clear(recorder: &mut Recorder<'_>, pass: &Pass, subpass: usize, clear: &ClearAttachment) -> Result {
    let attachment = known(pass.written(subpass, clear.slot), "no such attachment")?;
    let fits = clear.area.lies_in(pass.area) && clear.first_layer + clear.more_layers <= pass.more_layers;
    require(fits, "a clear leaves the pass")?;
    let (format, view_format) = formats(recorder.scene, attachment);
    let aspects = cleared_aspects(format, clear.keeps_depth, clear.keeps_stencil)?;
    let mut write = whole(pass, Kind::Clear, attachment.image, &aspects);
    write.area = clear.area;
    if pass.view_mask == 0 {
        let first = pass.first_layer + clear.first_layer;
        write.layers = (first..=first + clear.more_layers).collect();
    }
    let texel = reinterpreted(cleared(view_format, clear.value), view_format, format);
    recorder.write(write, |_, _| texel);
    recorder.end_event("vkCmdClearAttachments", None);
    Ok(())
}
