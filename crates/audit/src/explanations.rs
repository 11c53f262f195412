//! The debugger, overdraw, `explain_draw` and `trace_pixel`, against a pixel's history.

use vkreel_api::Query;
use vkreel_api::contents::Aspect;
use vkreel_api::model::Action;
use vkreel_api::queries::{
    AnalyzeOverdraw, DebugShaderAtPixel, EventChoice, ExplainDraw, FailureReason as Reason, Modification, PixelValue,
    TracePixel, Verdict,
};
use vkreel_schema::{Numeric, format_info};
use vkreel_shader::Stage;
use vulkanalia::vk;

use crate::auditor::{Auditor, Result};
use crate::pixels::Place;
use crate::report::Check;

/// Two compilations of a shader may round differently.
const SHADER_TOLERANCE: f64 = 2e-3;

fn color(value: &PixelValue) -> Option<[f64; 4]> {
    Some([value.r?.0, value.g?.0, value.b?.0, value.a?.0])
}

fn is_near(one: f64, other: f64, tolerance: f64) -> bool {
    one == other || (one.is_nan() && other.is_nan()) || (one - other).abs() <= tolerance * one.abs().max(1.0)
}

/// Whether a channel can hold `stored` once a shader has given it `output`.
fn is_stored_as(output: f64, stored: f64, format: vk::Format, channel: char) -> bool {
    let Some(component) = format_info(format).and_then(|info| info.component(channel)) else {
        return true;
    };
    let steps = 2f64.powi(component.bits.into());
    match component.numeric {
        _ if !output.is_finite() => true,
        Numeric::Unorm => is_near(output.clamp(0.0, 1.0), stored, 1.0 / (steps - 1.0) + SHADER_TOLERANCE),
        Numeric::Srgb => is_near(output.clamp(0.0, 1.0), stored, 3.0 / steps),
        Numeric::Snorm => is_near(output.clamp(-1.0, 1.0), stored, 2.0 / (steps - 2.0) + SHADER_TOLERANCE),
        Numeric::Sfloat => output.abs() > 6e4 || is_near(output, stored, SHADER_TOLERANCE),
        Numeric::Ufloat => output > 6e4 || is_near(output.max(0.0), stored, 1.0 / 16.0),
        // What is out of an integer's range is undefined.
        _ => output == stored || !(0.0..steps / 2.0).contains(&output),
    }
}

impl Auditor<'_> {
    /// `own` is the draw's part of the place's history, whose values have `format`.
    pub fn check_outputs(&mut self, place: &Place, own: &[Modification], format: vk::Format) -> Result<()> {
        let setup = self.frame.setup(&place.event)?;
        let Some(shader) = setup.shader(Stage::Fragment) else {
            return Ok(());
        };
        let state = self.model.state(&place.event)?;
        let mut colors = state.subpass().into_iter().flat_map(|subpass| &subpass.colors);
        let target = colors.find(|it| place.resource == it.view_id);
        let location = target.and_then(|it| state.output_location(it.slot));
        let outputs = shader.reflection()?.outputs.iter();
        let outputs =
            outputs.filter(|it| it.is_used && it.index == 0 && it.location.is_some() && it.location == location);
        let widths = outputs
            .filter(|it| it.component == 0)
            .filter_map(|it| it.data_type.innermost_numeric());
        let width = widths.map(|it| it.columns as usize).max().unwrap_or(0);

        let blending = &setup.fixed.color_blend;
        // Samples that only the pass has are averaged into its attachment.
        let target = target.filter(|it| it.samples == setup.fixed.multisample.samples);
        let blend = target
            .filter(|it| *it.format == format)
            .and_then(|it| blending.blends.get(it.slot as usize));
        let plain = blend.filter(|it| it.writes() && !it.enabled && !blending.logic_op_enable);
        for fragment in own.iter().filter(|it| it.passed) {
            let output = fragment.shader_output.as_ref().and_then(color);
            if let Some(((blend, output), stored)) = plain.zip(output).zip(color(&fragment.post_value)) {
                let alpha = if setup.fixed.multisample.alpha_to_one { 3 } else { 4 };
                let written = (0..width.min(alpha)).filter(|at| blend.write_mask.bits() >> at & 1 != 0);
                let holds = { written }.all(|at| is_stored_as(output[at], stored[at], format, b"RGBA"[at].into()));
                self.expect(Check::History, place, holds, || {
                    format!("At pixel {place}, a fragment passes with the output {output:?} and no blending, but leaves {stored:?}.")
                });
            }
        }

        let shaded = Vec::from_iter(own.iter().filter(|it| it.shader_output.is_some()));
        let Some(fragment) = self.random.choice(shaded) else {
            return Ok(());
        };
        let query = DebugShaderAtPixel {
            x: place.pixel[0],
            y: place.pixel[1],
            event_id: Some(place.event.id),
            resource_id: Some(place.resource.into()),
            fragment_index: Some(fragment.fragment_index),
            part: place.part,
            limit: Some(0),
            ..DebugShaderAtPixel::default()
        };
        let trace = query.run(self.frame)?;
        let expected = fragment
            .shader_output
            .as_ref()
            .and_then(color)
            .filter(|_| place.part.aspect == Some(Aspect::Color));
        let got = trace.output_rgba.map(|it| [it.r.0, it.g.0, it.b.0, it.a.0]);
        let is_same = match expected.zip(got) {
            Some((expected, got)) => (0..width).all(|at| is_near(expected[at], got[at], SHADER_TOLERANCE)),
            None => expected.is_none() || width == 0,
        };
        let has_same_end = trace.failure_reason == fragment.failure_reasons.first().copied();
        self.expect(Check::Debugger, place, is_same && has_same_end, || {
            format!(
                "At pixel {place}, fragment {} has the output {expected:?} and the end {:?} in its history, but {got:?} and {:?} in the debugger.",
                fragment.fragment_index, fragment.failure_reasons, trace.failure_reason
            )
        });
        Ok(())
    }

    /// The debugger has an invocation where an occlusion query has a sample.
    pub fn check_without_attachments(&mut self, action: &Action) -> Result<()> {
        let event = &action.event;
        let Some(subpass) = self.model.subpass_at(event) else {
            return Ok(());
        };
        let pixel = self.pixel_in_a_triangle(action);
        let [x, y] = pixel.unwrap_or_else(|| self.pixel_within(subpass.render_area));
        let has_shader = self.frame.setup(event)?.shader(Stage::Fragment).is_some();
        let is_one_layer = subpass.view_mask.count_ones() <= 1;
        if has_shader && is_one_layer && self.count_at(event, [x, y], Some(0), Ok)?.0 > 0 {
            let query = DebugShaderAtPixel {
                x,
                y,
                event_id: Some(event.id),
                limit: Some(0),
                ..DebugShaderAtPixel::default()
            };
            let trace = query.run(self.frame)?;
            self.expect(Check::Debugger, event, trace.failure_reason.is_none(), || {
                format!("At ({x}, {y}), a sample passes by an occlusion query, but the debugger's fragment fails.")
            });
        }
        Ok(())
    }

    pub fn check_overdraw(&mut self, place: &Place, own: &[Modification]) -> Result<()> {
        let fixed = self.frame.setup(&place.event)?.fixed;
        let is_rasterized = |it: &&Modification| match it.failure_reasons[..] {
            [Reason::UserClipped | Reason::DepthClipped | Reason::BackfaceCulled] => false,
            [Reason::DiscardRectangle | Reason::ScissorClipped] => false,
            [Reason::SampleMasked] => fixed.multisample.sample_mask >> place.part.sample.unwrap_or(0).min(31) & 1 != 0,
            _ => true,
        };
        let after_tests = self.random.bool();
        let is_counted = |it: &&Modification| !after_tests || it.passed;
        let least = own.iter().filter(is_rasterized).filter(is_counted).count() as f64;
        // The tests do not reject what the shader discards, and a fragment may cover only other samples.
        let is_by_shader =
            |it: &Modification| matches!(it.failure_reasons[..], [Reason::ShaderDiscarded | Reason::SampleMasked]);
        let is_exact = fixed.multisample.samples == 1 && !(after_tests && own.iter().any(is_by_shader));
        let query = AnalyzeOverdraw {
            sample_count: Some(0),
            resource_id: Some(place.resource.into()),
            events: EventChoice {
                event_ids: Some(vec![place.event.id]),
                ..EventChoice::default()
            },
            after_tests,
            layer: place.part.layer,
            ..AnalyzeOverdraw::default()
        };
        let overdraw = query.run(self.frame)?;
        if let Some(note) = overdraw.notes.first() {
            self.report.leave_out(Check::Overdraw, note);
            return Ok(());
        }
        let index = place.pixel[1] as usize * overdraw.size[0] as usize + place.pixel[0] as usize;
        let count = overdraw
            .counts
            .to_vec::<u32>()
            .and_then(|counts| counts.get(index).copied());
        let count = f64::from(count.unwrap_or_default());
        self.expect(Check::Overdraw, place, count == least || (count > least && !is_exact), || {
            let when = if after_tests { "after" } else { "before" };
            format!("At pixel {place}, the draw has {least} fragments {when} the tests by its history, and {count} by overdraw.")
        });
        Ok(())
    }

    /// No fragment gets further than the stage at which the whole draw is said to vanish.
    pub fn check_verdict(&mut self, place: &Place, own: &[Modification]) -> Result<()> {
        use Verdict::*;
        let verdict = ExplainDraw {
            event_id: place.event.id,
            view: self.view_of(place),
            sub_draw: None,
        }
        .run(self.frame)?
        .cause
        .verdict;
        let is_early = self.frame.setup(&place.event)?.has_early_tests();
        let mut stages = vec![
            OffScreen, Culled, Scissor, SampleMask, Discard, Stencil, Depth, Unchanged, Visible,
        ];
        if is_early {
            stages[4..7].rotate_left(1);
        }
        let stage_of = |verdict| match verdict {
            Skipped | NoVertices | RasterizerDiscard | Degenerate => OffScreen,
            WriteMask | Blending => Unchanged,
            Overdrawn => Visible,
            other => other,
        };
        let is_color = place.part.aspect == Some(Aspect::Color);
        let ends = own.first().zip(own.last());
        let changes_color =
            is_color && ends.is_some_and(|(first, last)| place.own(&first.pre_value) != place.own(&last.post_value));
        let reached = |fragment: &Modification| match fragment.failure_reasons.first() {
            None if changes_color => Visible,
            None => Unchanged,
            Some(Reason::UserClipped | Reason::DepthClipped) => OffScreen,
            Some(Reason::BackfaceCulled) => Culled,
            Some(Reason::DiscardRectangle | Reason::ScissorClipped) => Scissor,
            Some(Reason::SampleMasked) => SampleMask,
            Some(Reason::ShaderDiscarded) => Discard,
            // The depth bounds come first of the three, and share the verdict of the last.
            Some(Reason::DepthBoundsFailed | Reason::StencilTestFailed) => Stencil,
            Some(Reason::DepthTestFailed) => Depth,
        };
        let rank = |stage| stages.iter().position(|it| *it == stage);
        let further = own.iter().find(|it| rank(reached(it)) > rank(stage_of(verdict)));
        self.expect(Check::Verdict, place, further.is_none(), || {
            let [verdict, stage] = [Some(verdict), further.map(reached)].map(|it| serde_json::json!(it));
            format!("The draw's verdict is {verdict}, but at pixel {place} a fragment gets as far as {stage}.")
        });
        Ok(())
    }

    /// In a multiview pass, half of the time.
    fn view_of(&mut self, place: &Place) -> Option<u32> {
        let has_views = self.model.subpass_at(&place.event)?.view_mask != 0;
        (has_views && self.random.bool()).then_some(place.rendered_layer)
    }

    /// Each hop has the value that its pixel has after its event.
    pub fn check_trace(&mut self, place: &Place) -> Result<()> {
        let query = TracePixel {
            pixel: place.history_query(place.event.id),
            limit: Some(2),
        };
        let hops = query.run(self.frame)?.hops;
        let Some(hop) = hops.iter().find(|hop| hop.parent.is_none()) else {
            return Ok(());
        };
        match place.own(&hop.value) {
            Some(value) => self.expect_value(
                Check::History,
                place,
                self.model.event(hop.event_id)?,
                value,
                "its trace has",
            ),
            None => Ok(()),
        }
    }
}
