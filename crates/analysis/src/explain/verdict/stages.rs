//! Counts a draw's samples with one stage after another switched on.

use serde_json::json;
use vkreel_editing::{QueryKind, RunPlan, Setup};

use super::causes::{DrawCause, StageCount, Verdict, cause};
use super::geometry;
use crate::explain::{add_notes, counted};
use crate::model::{Action, Rectangle};
use crate::{Inspector, QueryError, Result};

/// Each stage by its verdict, with the setup that has it and those before it. None writes anything.
fn ladder(setup: &Setup, area: Rectangle) -> Result<Vec<(Verdict, Setup)>> {
    let depth = setup.clone().without_writes();
    let discard = depth.clone().without_tests();
    let mut stencil = discard.clone();
    stencil.fixed.stencil = depth.fixed.stencil;
    let sample_mask = discard.clone().without_shading()?;
    let mut scissor = sample_mask.clone();
    scissor.fixed.multisample.sample_mask = u32::MAX;
    let culled = scissor.clone().with_scissor(area);
    Ok(vec![
        (Verdict::OffScreen, culled.clone().without_culling()),
        (Verdict::Culled, culled),
        (Verdict::Scissor, scissor),
        (Verdict::SampleMask, sample_mask),
        (Verdict::Discard, discard),
        (Verdict::Stencil, stencil),
        (Verdict::Depth, depth),
    ])
}

/// Also gives the cause, if a stage leaves no sample.
pub(super) fn count(
    frame: &Inspector,
    action: &Action,
    setup: &Setup,
    notes: &mut Vec<String>,
) -> Result<(Vec<StageCount>, Option<DrawCause>)> {
    let event = action.event;
    let outside = || QueryError::Unavailable(format!("event {} draws outside any render pass", event.id));
    let area = frame.model()?.subpass_at(&event).ok_or_else(outside)?.render_area;
    if setup.has_side_effects() {
        notes.push("The draw's shaders write memory, and did so again for each count.".to_owned());
    }
    let ladder = ladder(setup, area)?;
    let mut plan = RunPlan::at([event]).with(QueryKind::Samples, ladder.len());
    plan.changes_last_event = true;
    let (slots, measured) = frame.run("counting a draw's samples", &plan, |step, _| {
        let slots = ladder.iter().map(|(_, setup)| step.count_samples(setup));
        slots.collect::<Result<Vec<_>>>()
    })?;
    let counts: Vec<_> = slots.iter().flatten().map(|slot| measured.samples(*slot)).collect();
    add_notes(notes, measured.notes);
    let found = match counts.iter().position(|count| *count == 0) {
        Some(0) => Some(geometry::why_nothing_is_covered(frame, action, setup, area)?),
        Some(index) => Some(describe(ladder[index].0, &counted(counts[index - 1], "sample"), setup)?),
        None => None,
    };
    let stages = ladder.iter().zip(counts).map(|((verdict, _), count)| {
        let name = match verdict {
            Verdict::OffScreen => "rasterized".to_owned(),
            _ => json!(verdict).as_str().unwrap_or_default().to_owned(),
        };
        StageCount { name, count }
    });
    Ok((stages.collect(), found))
}

fn describe(verdict: Verdict, samples: &str, setup: &Setup) -> Result<DrawCause> {
    let fixed = &setup.fixed;
    let (summary, state, fix) = match verdict {
        Verdict::Culled => (
            format!(
                "It would cover {samples}, but the cull mode {} removes every triangle.",
                fixed.rasterizer.cull_mode
            ),
            json!({"rasterizer": {"cull_mode": fixed.rasterizer.cull_mode, "front_ccw": fixed.rasterizer.front_ccw}}),
            "Change the cull mode, the front face or the winding. A mirroring transform or a flipped viewport reverses the winding.",
        ),
        Verdict::Scissor => (
            format!("It would cover {samples}, all outside the scissor rectangle."),
            json!({"scissors": fixed.scissors}),
            "Set the scissor rectangle before the draw.",
        ),
        Verdict::SampleMask => (
            format!("It covers {samples}, and the sample mask lets none through."),
            json!({"multisample": {"sample_mask": fixed.multisample.sample_mask}}),
            "Set every bit of the sample mask, or give none.",
        ),
        Verdict::Discard => {
            let shader = setup.fragment_shader()?;
            let means = if shader.reflection()?.can_discard {
                "discards"
            } else {
                "masks out, by its alpha or its sample mask,"
            };
            (
                format!("It covers {samples}, and the fragment shader {means} all of them."),
                json!({"shaders": {"fragment": {"resource_id": shader.id}}, "multisample": {"alpha_to_coverage": fixed.multisample.alpha_to_coverage}}),
                "RunStep through a pixel with debug_shader_at_pixel to see why.",
            )
        }
        Verdict::Stencil => (
            format!(
                "The stencil test, {} with the reference {}, rejects its {samples}.",
                fixed.stencil.front.function, fixed.stencil.front.reference
            ),
            json!({"stencil_state": fixed.stencil}),
            "Check the reference and the masks, and what wrote the stencil attachment.",
        ),
        _ => (
            match fixed.depth.bounds_enable {
                true => format!("The depth bounds or the depth test reject its {samples}."),
                false => format!("The depth test, {}, rejects its {samples}.", fixed.depth.depth_function),
            },
            json!({"depth_state": fixed.depth}),
            "It lies behind earlier draws, or the comparison does not suit the value that depth was cleared to: see pixel_history.",
        ),
    };
    Ok(cause(verdict, summary, state, fix))
}
