//! The fragments of a pixel's history, against occlusion queries of the program's own shaders at that pixel.

use vkreel_api::model::{Event, Rectangle};
use vkreel_api::queries::{FailureReason as Reason, Modification};
use vkreel_editing::{QueryKind, Rewrites, RunPlan, Setup};
use vkreel_shader::Selection;

use crate::auditor::{Auditor, Result};
use crate::pixels::{Place, rendered_layers};
use crate::report::Check;

/// A query counts all layers at once, and each layer takes a history.
const MAX_LAYERS: usize = 6;

impl Auditor<'_> {
    /// `own` is the draw's part of the place's history.
    pub fn check_fragments(&mut self, place: &Place, own: &[Modification]) -> Result<()> {
        let Some(fragments) = self.in_all_layers(place, own)? else {
            let cause = format!("a draw to more than {MAX_LAYERS} layers is not counted");
            self.report.leave_out(Check::Fragments, cause);
            return Ok(());
        };
        let setup = self.frame.setup(&place.event)?;
        let mut targets = self
            .model
            .subpass_at(&place.event)
            .into_iter()
            .flat_map(|it| it.targets());
        if targets.any(|target| target.samples < setup.fixed.multisample.samples) {
            let cause = "a pass has more samples than its attachments, and those cannot be read";
            self.report.leave_out(Check::Fragments, cause);
            return Ok(());
        }
        let is_early = setup.has_early_tests();
        let passed = fragments.iter().filter(|it| it.passed).count() as u64;
        // After early tests, a GPU may count a sample before the shader discards it, or after.
        let is_late =
            |it: &&Modification| matches!(it.failure_reasons[..], [Reason::ShaderDiscarded | Reason::SampleMasked]);
        let perhaps = fragments.iter().filter(is_late).filter(|_| is_early).count() as u64;
        let (count, is_precise) = self.count_at(&place.event, place.pixel, place.part.sample, Ok)?;
        let holds = match is_precise {
            true => (passed..=passed + perhaps).contains(&count),
            false => (count == 0 && passed == 0) || (count > 0 && passed + perhaps > 0),
        };
        self.expect(Check::Fragments, place, holds, || {
            format!("At pixel {place}, {passed} fragments pass by its history, and {count} by an occlusion query.")
        });
        match &fragments[..] {
            [only] if !only.passed => self.check_reason(place, only.failure_reasons[0], is_early),
            _ => Ok(()),
        }
    }

    /// `None` if there are too many.
    pub fn in_all_layers(&self, place: &Place, own: &[Modification]) -> Result<Option<Vec<Modification>>> {
        let layers = self
            .model
            .subpass_at(&place.event)
            .map(rendered_layers)
            .unwrap_or_default();
        if layers.len() > MAX_LAYERS {
            return Ok(None);
        }
        let mut all = own.to_vec();
        for layer in layers.into_iter().filter(|layer| *layer != place.rendered_layer) {
            let history = place.in_layer(layer).history(self.frame, place.event.id)?.modifications;
            all.extend(history.into_iter().filter(|it| it.event_id == place.event.id));
        }
        Ok(Some(all))
    }

    /// The draw's only fragment must get as far as the test that is said to reject it, and no further.
    fn check_reason(&mut self, place: &Place, reason: Reason, is_early: bool) -> Result<()> {
        use Reason::*;
        let mut order = [
            SampleMasked,
            ShaderDiscarded,
            DepthBoundsFailed,
            StencilTestFailed,
            DepthTestFailed,
        ];
        if is_early {
            order[1..].rotate_left(1);
        }
        let sample_mask = self.frame.setup(&place.event)?.fixed.multisample.sample_mask;
        let is_by_shader = reason == SampleMasked && sample_mask >> place.part.sample.unwrap_or(0).min(31) & 1 != 0;
        let stage = if is_by_shader { ShaderDiscarded } else { reason };
        let Some(index) = order.iter().position(|it| *it == stage) else {
            return Ok(());
        };
        let count_without = |stages: &[Reason]| {
            let counted = self.count_at(&place.event, place.pixel, place.part.sample, |mut setup| {
                let fixed = &mut setup.fixed;
                if stages.contains(&SampleMasked) {
                    fixed.multisample.sample_mask = u32::MAX;
                }
                fixed.depth.bounds_enable &= !stages.contains(&DepthBoundsFailed);
                fixed.stencil.stencil_enable &= !stages.contains(&StencilTestFailed);
                fixed.depth.depth_enable &= !stages.contains(&DepthTestFailed);
                let setup = setup.without_writes();
                if stages.contains(&ShaderDiscarded) {
                    setup.without_shading()
                } else {
                    Ok(setup)
                }
            });
            counted.map(|(count, _)| count)
        };
        let reaching = count_without(&order[index..])?;
        let leaving = count_without(&order[index + 1..])?;
        let holds = reaching > 0 && (leaving == 0 || (is_early && stage == ShaderDiscarded));
        self.expect(Check::Fragments, place, holds, || {
            format!(
                "At pixel {place}, its history rejects the fragment as {}, but by occlusion queries {reaching} samples reach that stage and {leaving} leave it.",
                serde_json::json!(reason)
            )
        });
        Ok(())
    }

    /// Runs a draw once, at one pixel and perhaps one sample. Also says whether the GPU counts exactly.
    pub fn count_at(
        &self,
        event: &Event,
        pixel: [u32; 2],
        sample: Option<u32>,
        change: impl Fn(Setup) -> Result<Setup>,
    ) -> Result<(u64, bool)> {
        let plan = RunPlan::at(self.frame.launches(event)?).with(QueryKind::Samples, 1);
        let (counts, measured) = self.frame.run("counting the samples at a pixel", &plan, |step, _| {
            let mut setup = step.setup()?;
            let is_precise = step.features().occlusion_query_precise != 0;
            if !setup.fixed.rasterizer.discard {
                setup = change(setup.without_blending())?;
                setup.fixed.multisample.sample_mask &= sample.map_or(u32::MAX, |sample| 1u32.unbounded_shl(sample));
                setup = at_pixel(setup, pixel)?;
            }
            Ok((step.count_samples(&setup)?, is_precise))
        })?;
        let count = counts.iter().map(|(slot, _)| measured.samples(*slot)).sum();
        Ok((count, counts.iter().all(|(_, is_precise)| *is_precise)))
    }
}

/// The draw keeps its own scissors, as far as they reach the pixel.
fn at_pixel(mut setup: Setup, pixel: [u32; 2]) -> Result<Setup> {
    let has_samples = setup.fixed.multisample.samples > 1;
    for scissor in &mut setup.fixed.scissors {
        *scissor = match scissor.holds(pixel) {
            _ if has_samples => scissor.around(pixel),
            true => Rectangle::of_pixel(pixel),
            false => Rectangle::default(),
        };
    }
    if !has_samples {
        return Ok(setup);
    }
    // Lavapipe 22 moves a scissor by half a pixel where there are several samples, so the shader picks the pixel. Its
    // tests then come last, which counts the same as early ones do if it discards nothing else.
    if setup.has_early_tests() {
        setup = setup.without_shading()?;
    }
    let selection = Selection {
        pixel: Some(pixel),
        ..Selection::default()
    };
    let (shader, _) = Rewrites::default().get(&setup.fragment_shader()?, (), |entry| {
        Ok((entry.only_for(&selection)?, ()))
    })?;
    Ok(setup.with_shader(shader))
}
