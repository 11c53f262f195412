//! Counts the fragments of some draws at each pixel of one layer.

use vkreel_codec::ids::{DeviceId, Id};
use vkreel_editing::{QueryKind, QuerySlot, Rewrites, RunPlan, RunStep, Setup};
use vkreel_shader::{Counted, EntryPoint, FragmentCounter, Stage};

use crate::explain::add_notes;
use crate::explain::history::layer_selection;
use crate::model::{Action, RenderTarget, Subpass};
use crate::values::Flags;
use crate::{Inspector, Result};

/// How fragments are counted, and where.
pub(super) struct Counting<'a> {
    pub target: &'a RenderTarget,
    /// Of the image.
    pub layer: u32,
    pub after_tests: bool,
    pub wireframe: bool,
}

/// The fragments at each pixel, and the samples of each draw in all layers.
pub(super) struct Counts {
    pub fragments: Vec<u32>,
    pub samples: Vec<u64>,
}

/// The layer among those that a subpass renders, if it has that layer of the target's image and mip level.
pub(super) fn rendered_layer(subpass: &Subpass, target: &RenderTarget, layer: u32) -> Option<u32> {
    let same = subpass
        .targets()
        .filter(|it| (it.resource_id, it.mip) == (target.resource_id, target.mip));
    same.into_iter()
        .find_map(|it| layer.checked_sub(it.layer).filter(|own| *own < it.layer_count))
}

fn runs_once_a_sample(setup: &Setup) -> bool {
    let reflection = setup
        .shader(Stage::Fragment)
        .and_then(|shader| shader.reflection().ok());
    let asks_for_it = reflection.is_some_and(|it| it.capabilities.iter().any(|it| it == "SampleRateShading"));
    setup.fixed.multisample.samples > 1 && (asks_for_it || setup.fixed.multisample.sample_shading)
}

fn writes_depth_or_stencil(setup: &Setup) -> bool {
    let (depth, stencil) = (&setup.fixed.depth, &setup.fixed.stencil);
    (depth.depth_enable && depth.depth_write_mask)
        || (stencil.stencil_enable && stencil.front.write_mask | stencil.back.write_mask != 0)
}

impl Counting<'_> {
    pub fn run(&self, frame: &Inspector, draws: &[(&Action, &Subpass)], notes: &mut Vec<String>) -> Result<Counts> {
        let pixel_count = self.target.size[0] as usize * self.target.size[1] as usize;
        let mut launches = Vec::new();
        for (index, (draw, _)) in draws.iter().enumerate() {
            launches.extend(frame.launches(&draw.event)?.into_iter().map(|launch| (launch, index)));
        }
        let mut plan = RunPlan::at(launches.iter().map(|(launch, _)| *launch)).with(QueryKind::Samples, 1);
        plan.scratch_bytes = (4 * pixel_count as u64).next_multiple_of(16);
        let mut device = Id::NULL;
        let mut rewrites = Rewrites::default();
        let (slots, measured) = frame.run("counting fragments", &plan, |step, index| {
            self.record(step, |step, setup| {
                self.with_counter(step, draws[launches[index].1].1, setup, (&mut rewrites, &mut device))
            })
        })?;
        let mut fragments: Vec<u32> = bytemuck::pod_collect_to_vec(measured.scratch(device));
        fragments.resize(pixel_count, 0);
        let mut samples = vec![0; draws.len()];
        for (slot, (_, index)) in slots.into_iter().zip(launches) {
            samples[index] += slot.map_or(0, |slot| measured.samples(slot));
        }
        add_notes(notes, measured.notes);
        Ok(Counts { fragments, samples })
    }

    /// A draw that cannot reach the layer stays as it is.
    fn with_counter(
        &self,
        step: &RunStep,
        subpass: &Subpass,
        setup: Setup,
        (rewrites, device): (&mut Rewrites<String>, &mut DeviceId),
    ) -> Result<Setup> {
        let layer = rendered_layer(subpass, self.target, self.layer);
        let Some(selection) = layer.and_then(|layer| layer_selection(step, &setup, layer)) else {
            return Ok(setup);
        };
        let counter = FragmentCounter {
            address: step.scratch_address()?,
            width: self.target.size[0],
            height: self.target.size[1],
            counted: if self.after_tests {
                Counted::FragmentsAfterTests
            } else {
                Counted::Fragments
            },
        };
        let count = |entry: &EntryPoint| Ok((entry.with_fragment_counter(&counter, &selection)?, ()));
        let (shader, _) = rewrites.get(&setup.fragment_shader()?, format!("{selection:?} {counter:?}"), count)?;
        *device = step.device_id();
        Ok(setup.with_shader(shader))
    }

    /// Also keeps the draw.
    fn record(
        &self,
        step: &mut RunStep,
        mut counting: impl FnMut(&RunStep, Setup) -> Result<Setup>,
    ) -> Result<Option<QuerySlot>> {
        let Some(repeatable) = step.repeatable_setup()? else {
            return step.keep().map(|()| None);
        };
        let setup = step.setup()?;
        let mut bare = repeatable.without_shading()?;
        for blend in &mut bare.fixed.color_blend.blends {
            blend.write_mask = Flags::default();
        }
        let is_early = setup.has_early_tests();
        let has_own_tests = !is_early && setup.shading_decides_coverage()?;
        let stores_late = !is_early && setup.fragment_shader()?.reflection()?.can_store;
        if self.after_tests && !self.wireframe && !has_own_tests {
            // The draw counts itself, so that its fragments hide each other as they really do.
            if !stores_late && !runs_once_a_sample(&setup) {
                let setup = counting(step, setup)?;
                return step.keep_and_count_samples(&setup).map(Some);
            }
            // Early tests would take stores away. So the shader runs first, and the count writes depth and stencil.
            if !is_early {
                let mut shading = setup.clone().without_writes();
                shading.fixed.color_blend.clone_from(&setup.fixed.color_blend);
                step.keep_as(&shading)?;
                let bare = counting(step, bare)?;
                return step.count_samples(&bare).map(Some);
            }
        }
        let outputs = setup.fragment_shader()?.reflection()?.outputs.clone();
        let gives_depth = outputs
            .iter()
            .any(|it| it.is_used && matches!(it.built_in.as_deref(), Some("FragDepth" | "FragStencilRefEXT")));
        if self.after_tests && !self.wireframe && (writes_depth_or_stencil(&setup) || gives_depth) {
            step.note(
                "The counts are estimates for draws whose shaders discard or give a depth: their fragments are tested by the \
                 rasteriser's depth, and against what was there before the draw.",
            );
        }
        bare = bare.without_writes();
        bare = if self.after_tests { bare } else { bare.without_tests() };
        bare = if self.wireframe { bare.in_wireframe() } else { bare };
        let bare = counting(step, bare)?;
        let slot = step.count_samples(&bare)?;
        step.keep().map(|()| Some(slot))
    }
}
