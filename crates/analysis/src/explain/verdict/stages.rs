//! Counts a draw's samples with one stage after another switched on.

use serde_json::json;
use vkreel_editing::{QueryKind, Rewrites, RunPlan, RunStep, Setup};
use vkreel_shader::{Counted, FragmentCounter, Selection};

use super::causes::{DrawCause, StageCount, Verdict, cause};
use super::geometry;
use super::subject::Subject;
use crate::explain::history::layer_selection;
use crate::explain::{add_notes, counted};
use crate::model::{Event, Subpass};
use crate::{Inspector, Result};

/// In Vulkan's order, where the tests come after the shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    /// As if its shaders clipped nothing.
    Unclipped,
    Rasterized,
    Culled,
    Scissor,
    SampleMask,
    Discard,
    DepthBounds,
    Stencil,
    Depth,
}

impl Stage {
    fn verdict(self) -> Verdict {
        match self {
            Self::Unclipped | Self::Rasterized => Verdict::OffScreen,
            Self::Culled => Verdict::Culled,
            Self::Scissor => Verdict::Scissor,
            Self::SampleMask => Verdict::SampleMask,
            Self::Discard => Verdict::Discard,
            Self::Stencil => Verdict::Stencil,
            Self::DepthBounds | Self::Depth => Verdict::Depth,
        }
    }

    fn name(self) -> String {
        match self {
            Self::Unclipped => "unclipped".to_owned(),
            Self::Rasterized => "rasterized".to_owned(),
            Self::DepthBounds => "depth_bounds".to_owned(),
            _ => json!(self.verdict()).as_str().unwrap_or_default().to_owned(),
        }
    }
}

/// Counts one draw, or its first sub-draws.
struct Ladder<'a> {
    frame: &'a Inspector,
    event: Event,
    subpass: &'a Subpass,
    setup: &'a Setup,
    view: Option<u32>,
    stages: Vec<Stage>,
}

impl Ladder<'_> {
    fn shades_last(&self) -> bool {
        self.stages.last() == Some(&Stage::Discard)
    }

    /// Whether a stage can reject anything.
    fn is_on(&self, stage: Stage) -> bool {
        let fixed = &self.setup.fixed;
        match stage {
            Stage::Discard => self.setup.shading_decides_coverage().unwrap_or(true),
            Stage::DepthBounds => self.subpass.depth.is_some(),
            Stage::Stencil => self.subpass.stencil.is_some() && fixed.stencil.stencil_enable,
            Stage::Depth => self.subpass.depth.is_some() && fixed.depth.depth_enable,
            _ => true,
        }
    }

    /// Takes away the stages that are not among these.
    fn with_only(&self, step: &mut RunStep, setup: Setup, stages: &[Stage]) -> Result<Setup> {
        let mut setup = setup.without_blending();
        let lacks = |stage| !stages.contains(&stage);
        let fixed = &mut setup.fixed;
        fixed.depth.depth_enable &= !lacks(Stage::Depth);
        fixed.stencil.stencil_enable &= !lacks(Stage::Stencil);
        fixed.depth.bounds_enable &= !lacks(Stage::DepthBounds);
        if lacks(Stage::SampleMask) {
            fixed.multisample.sample_mask = u32::MAX;
        }
        if lacks(Stage::Discard) || !self.is_on(Stage::Discard) {
            setup = setup.without_shading()?;
        }
        if lacks(Stage::Scissor) {
            setup = setup.with_scissor(self.subpass.render_area);
        }
        if lacks(Stage::Culled) {
            setup = setup.without_culling();
        }
        if lacks(Stage::Rasterized) {
            setup = step.without_user_clipping(setup)?;
        }
        if self.view.is_none() && !setup.has_early_tests() {
            return Ok(setup);
        }
        // A GPU may count a sample that has passed early tests before the shader discards it.
        let selection = self.selection(step, &setup);
        let (shader, _) = Rewrites::default().get(&setup.fragment_shader()?, (), |entry| {
            Ok((entry.only_for(&selection)?, ()))
        })?;
        Ok(setup.with_shader(shader))
    }

    fn selection(&self, step: &RunStep, setup: &Setup) -> Selection {
        self.view
            .and_then(|view| layer_selection(step, setup, view))
            .unwrap_or_default()
    }

    /// The samples that are left after each stage.
    fn counts(&self, notes: &mut Vec<String>) -> Result<Vec<u64>> {
        let before_shader = &self.stages[..self.stages.len() - usize::from(self.shades_last())];
        let last = before_shader.iter().rposition(|stage| self.is_on(*stage)).unwrap_or(0);
        let plan = RunPlan::at([self.event]).with(QueryKind::Samples, last + 1);
        let (slots, measured) = self.frame.run("counting a draw's samples", &plan, |step, _| {
            let mut slots = Vec::new();
            let repeatable = step.repeatable_setup()?;
            for (end, setup) in (1..=last).zip(repeatable.iter().cycle()) {
                let setup = self.with_only(step, setup.clone().without_writes(), &before_shader[..end])?;
                slots.push(step.count_samples(&setup)?);
            }
            // The last count writes, since a draw's fragments also test against each other.
            let setup = step.setup()?;
            let setup = self.with_only(step, setup, before_shader)?;
            slots.push(step.count_samples(&setup)?);
            Ok(slots)
        })?;
        let mut counts = Vec::from_iter(slots.iter().flatten().map(|slot| measured.samples(*slot)));
        add_notes(notes, measured.notes);
        let passing = counts.last().copied().unwrap_or(0);
        counts.resize(before_shader.len(), passing);
        let stencil = before_shader.iter().position(|stage| *stage == Stage::Stencil);
        if let Some(index) = stencil.filter(|index| *index < last && self.is_on(Stage::Stencil) && passing == 0) {
            counts[index] = self.count_passing_stencil(&before_shader[..=index])?;
        }
        if self.shades_last() {
            counts.push(self.count_surviving_shader()?.min(passing));
        }
        // What passes a later stage has passed the earlier ones, if only thanks to the draw's own writes.
        for index in (1..counts.len()).rev() {
            counts[index - 1] = counts[index - 1].max(counts[index]);
        }
        Ok(counts)
    }

    /// For a draw whose fragments all fail the depth test if they get that far, and change the stencil as they go.
    fn count_passing_stencil(&self, stages: &[Stage]) -> Result<u64> {
        let plan = RunPlan::at([self.event]).with(QueryKind::Samples, 1);
        let (slots, measured) = self.frame.run("counting a draw's samples", &plan, |step, _| {
            let setup = step.setup()?;
            let mut setup = self.with_only(step, setup, stages)?;
            for face in [&mut setup.fixed.stencil.front, &mut setup.fixed.stencil.back] {
                face.pass_op = face.depth_fail_op;
            }
            step.count_samples(&setup)
        })?;
        Ok(slots.iter().map(|slot| measured.samples(*slot)).sum())
    }

    /// After early tests, the shader itself counts what it leaves. Its alpha is counted without those tests.
    fn count_surviving_shader(&self) -> Result<u64> {
        let area = self.subpass.render_area;
        let [width, height] = [
            area.width.saturating_add_signed(area.x),
            area.height.saturating_add_signed(area.y),
        ];
        let plan = RunPlan {
            scratch_bytes: (4 * u64::from(width) * u64::from(height)).next_multiple_of(16),
            ..RunPlan::at([self.event]).with(QueryKind::Samples, 2)
        };
        let (made, measured) = self.frame.run("counting a draw's samples", &plan, |step, _| {
            let setup = step.setup()?;
            let untested = step
                .repeatable_setup()?
                .unwrap_or_else(|| setup.clone())
                .without_writes()
                .without_tests();
            let untested = self.with_only(step, untested, &self.stages)?;
            let slot = step.count_samples(&untested)?;
            let counter = FragmentCounter {
                address: step.scratch_address()?,
                width,
                height,
                counted: Counted::SurvivingSamples,
            };
            let selection = self.selection(step, &setup);
            let count =
                |entry: &vkreel_shader::EntryPoint| Ok((entry.with_fragment_counter(&counter, &selection)?, ()));
            let (shader, _) = Rewrites::default().get(&setup.fragment_shader()?, (), count)?;
            step.run_for_side_effects(&setup.with_shader(shader))?;
            Ok((slot, step.device_id()))
        })?;
        let surviving = |(slot, device): &(_, _)| {
            let counts: Vec<u32> = bytemuck::pod_collect_to_vec(measured.scratch(*device));
            counts
                .into_iter()
                .map(u64::from)
                .sum::<u64>()
                .min(measured.samples(*slot))
        };
        Ok(made.iter().map(surviving).sum())
    }
}

fn stages_of(setup: &Setup) -> Result<Vec<Stage>> {
    use Stage::*;
    let mut stages = vec![
        Unclipped,
        Rasterized,
        Culled,
        Scissor,
        SampleMask,
        Discard,
        DepthBounds,
        Stencil,
        Depth,
    ];
    if setup.has_early_tests() && setup.shading_decides_coverage()? {
        stages[5..].rotate_left(1);
    }
    stages.retain(|stage| match stage {
        Unclipped => setup.has_user_clipping(),
        DepthBounds => setup.fixed.depth.bounds_enable,
        _ => true,
    });
    Ok(stages)
}

/// Also gives the cause, if a stage leaves no sample.
pub(super) fn count(
    frame: &Inspector,
    subject: &Subject,
    notes: &mut Vec<String>,
) -> Result<(Vec<StageCount>, Option<DrawCause>)> {
    let (event, setup) = (subject.action.event, &subject.setup);
    let ladder = Ladder {
        frame,
        event,
        subpass: subject.subpass,
        setup,
        view: subject.view,
        stages: stages_of(setup)?,
    };
    let mut counts = frame.up_to_sub_draw(&event, subject.sub_draw, || ladder.counts(notes))?;
    if let Some(previous) = subject.sub_draw.and_then(|index| index.checked_sub(1)) {
        let earlier = frame.up_to_sub_draw(&event, Some(previous), || ladder.counts(notes))?;
        counts
            .iter_mut()
            .zip(earlier)
            .for_each(|(count, earlier)| *count = count.saturating_sub(earlier));
        for index in (1..counts.len()).rev() {
            counts[index - 1] = counts[index - 1].max(counts[index]);
        }
    }
    let found = match counts.iter().position(|count| *count == 0) {
        Some(0) => Some(geometry::why_nothing_is_covered(frame, subject)?),
        Some(index) => Some(describe(
            ladder.stages[index],
            &counted(counts[index - 1], "sample"),
            setup,
        )?),
        None => None,
    };
    let stages = ladder.stages.iter().zip(counts);
    let stages = stages.map(|(stage, count)| StageCount {
        name: stage.name(),
        count,
    });
    Ok((stages.collect(), found))
}

fn describe(stage: Stage, samples: &str, setup: &Setup) -> Result<DrawCause> {
    let fixed = &setup.fixed;
    let (summary, state, fix) = match stage {
        Stage::Unclipped | Stage::Rasterized => (
            format!("It would cover {samples}, but its shader's clip or cull distances remove them all."),
            json!({"shaders": setup.last_geometry_shader().map(|it| json!({it.stage.to_string(): {"resource_id": it.id}}))}),
            "Check the distances with get_post_vs_data: what lies at a negative distance is removed.",
        ),
        Stage::Scissor if fixed.discard_rectangles.is_enabled => (
            format!("It would cover {samples}, all of which its scissor and its discard rectangles remove."),
            json!({"scissors": fixed.scissors, "discard_rectangles": fixed.discard_rectangles.rectangles}),
            "Check the rectangles, and whether the discard rectangles are inclusive or exclusive.",
        ),
        Stage::DepthBounds => (
            format!("The depth bounds test rejects its {samples}."),
            json!({"depth_state": fixed.depth}),
            "The bounds apply to the depth that is stored already, not to the fragment's.",
        ),
        Stage::Culled => (
            format!(
                "It would cover {samples}, but the cull mode {} removes every triangle.",
                fixed.rasterizer.cull_mode
            ),
            json!({"rasterizer": {"cull_mode": fixed.rasterizer.cull_mode, "front_ccw": fixed.rasterizer.front_ccw}}),
            "Change the cull mode, the front face or the winding. A mirroring transform or a flipped viewport reverses the winding.",
        ),
        Stage::Scissor => (
            format!("It would cover {samples}, all outside the scissor rectangle."),
            json!({"scissors": fixed.scissors}),
            "Set the scissor rectangle before the draw.",
        ),
        Stage::SampleMask => (
            format!("It covers {samples}, and the sample mask lets none through."),
            json!({"multisample": {"sample_mask": fixed.multisample.sample_mask}}),
            "Set every bit of the sample mask, or give none.",
        ),
        Stage::Discard => {
            let shader = setup.fragment_shader()?;
            let means = if shader.reflection()?.can_discard {
                "discards"
            } else {
                "masks out, by its alpha or its sample mask,"
            };
            (
                format!("It covers {samples}, and the fragment shader {means} all of them."),
                json!({"shaders": {"fragment": {"resource_id": shader.id}}, "multisample": {"alpha_to_coverage": fixed.multisample.alpha_to_coverage}}),
                "Step through a pixel with debug_shader_at_pixel to see why.",
            )
        }
        Stage::Stencil => (
            format!(
                "The stencil test, {} with the reference {}, rejects its {samples}.",
                fixed.stencil.front.function, fixed.stencil.front.reference
            ),
            json!({"stencil_state": fixed.stencil}),
            "Check the reference and the masks, and what wrote the stencil attachment.",
        ),
        Stage::Depth => (
            format!("The depth test, {}, rejects its {samples}.", fixed.depth.depth_function),
            json!({"depth_state": fixed.depth}),
            "It lies behind earlier draws, or the comparison does not suit the value that depth was cleared to: see pixel_history.",
        ),
    };
    Ok(cause(stage.verdict(), summary, state, fix))
}
