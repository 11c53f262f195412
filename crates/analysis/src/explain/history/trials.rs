//! Sends a draw's fragments through the GPU's own tests and blending, one at a time.
//!
//! Each is drawn by a [stand-in](vkreel_shader::StandIn) into the real attachments, which are read after it. Then the
//! pixel gets its old values back, and the draw runs as it is.

use vkreel_editing::{Measurements, QuerySlot, Reading, RunStep, Setup};

use super::census::Census;
use super::fragments::Fragment;
use super::kinds::FailureReason as Reason;
use super::logger::PixelLogger;
use super::site::{Site, Stored};
use crate::Result;
use crate::model::Subpass;

/// More than a stand-in's table takes.
pub(super) const TABLE_BYTES: u64 = 4096;
/// What one fragment takes at most.
pub(super) const COUNTS: usize = 5;
pub(super) const READINGS: usize = 4;

/// What has been recorded for one fragment.
pub(super) struct Trial {
    /// In the order of Vulkan's stages: the samples that are left after each, or none for one that the CPU knows to
    /// reject the fragment. A stage without a reason cannot reject it.
    stages: Vec<(Option<Reason>, Option<QuerySlot>)>,
    after: [Option<Reading>; 3],
}

/// The tests that a draw has an attachment for, in their order.
pub(super) fn tests_of(setup: &Setup, subpass: &Subpass) -> Vec<Reason> {
    let fixed = &setup.fixed;
    let tests = [
        (
            subpass.depth.is_some() && fixed.depth.bounds_enable,
            Reason::DepthBoundsFailed,
        ),
        (
            subpass.stencil.is_some() && fixed.stencil.stencil_enable,
            Reason::StencilTestFailed,
        ),
        (
            subpass.depth.is_some() && fixed.depth.depth_enable,
            Reason::DepthTestFailed,
        ),
    ];
    tests.into_iter().filter(|test| test.0).map(|test| test.1).collect()
}

/// It changes no attachment, and has only these of its tests.
fn with_only(setup: &Setup, tests: &[Reason]) -> Setup {
    let mut setup = setup.clone().without_writes();
    let fixed = &mut setup.fixed;
    fixed.depth.bounds_enable &= tests.contains(&Reason::DepthBoundsFailed);
    fixed.stencil.stencil_enable &= tests.contains(&Reason::StencilTestFailed);
    fixed.depth.depth_enable &= tests.contains(&Reason::DepthTestFailed);
    fixed.multisample.alpha_to_coverage &= tests.contains(&Reason::SampleMasked);
    setup
}

/// Gives a trial for each fragment that reaches the tests, and keeps the draw.
pub(super) fn record_trials(
    step: &mut RunStep,
    site: &Site,
    (census, fragments): (&Census, &[Fragment]),
    tests: &[Reason],
    logger: &mut PixelLogger,
) -> Result<Vec<Trial>> {
    let Some(setup) = step.repeatable_setup()? else {
        return step.keep().map(|()| Vec::new());
    };
    let mut setup = setup.with_scissor(census.choice.scissor);
    if site.sample.is_some() {
        // The stand-in masks the other samples. SwiftShader has no `FragCoord.z` if the pipeline masks the first.
        setup.fixed.multisample.sample_mask = u32::MAX;
    }
    let (setup, stand_in) = logger.standing_in(setup, &census.choice, step.scratch_address()?)?;
    let is_early = census.setup.has_early_tests();
    let saved = step.save_pixel(site.pixel, site.layer)?;
    let mut trials = Vec::new();
    for fragment in fragments.iter().filter(|it| it.is_tested(is_early)) {
        let table = stand_in.table(&fragment.key, fragment.has_twins, &fragment.output_words);
        let mut is_fresh = false;
        let mut count = |setup: &Setup| {
            // Twins use the table up.
            if !std::mem::replace(&mut is_fresh, !fragment.has_twins) {
                step.write_scratch(&table)?;
            }
            step.count_samples(setup).map(Some)
        };
        let has_alpha_test = setup.fixed.multisample.alpha_to_coverage;
        let mut order = Vec::from_iter((has_alpha_test && !is_early).then_some(Reason::SampleMasked));
        order.extend(tests);
        let mut stages = Vec::new();
        for end in 1..order.len() {
            stages.push((Some(order[end - 1]), count(&with_only(&setup, &order[..end]))?));
        }
        let is_shaded = fragment.is_logged && fragment.rejection_by_shader.is_none();
        if !is_early || (is_shaded && !has_alpha_test) {
            // A count under blending may include the fragments that the stand-in discards.
            let blends = setup.fixed.color_blend.blends.iter().any(|it| it.enabled);
            let unblended = blends.then(|| count(&with_only(&setup, &order))).transpose()?;
            let written = count(&setup)?;
            stages.push((order.last().copied(), unblended.unwrap_or(written)));
        } else {
            // Early tests write depth and stencil whatever the shader then does, so colour gets a draw of its own.
            let mut color = setup.clone().without_writes();
            color.fixed.color_blend.clone_from(&setup.fixed.color_blend);
            let covered = if is_shaded { count(&color)? } else { None };
            let mut depth = with_only(&setup, tests);
            (depth.fixed.depth, depth.fixed.stencil) = (setup.fixed.depth, setup.fixed.stencil);
            stages.push((order.last().copied(), count(&depth)?));
            stages.push((
                fragment
                    .rejection_by_shader
                    .or(is_shaded.then_some(Reason::SampleMasked)),
                covered,
            ));
        }
        let (after, _) = step.read(site.places(), &[])?;
        trials.push(Trial { stages, after });
    }
    step.put_back(&saved)?;
    step.keep().map(|()| trials)
}

impl Trial {
    /// What rejects the fragment, whether that can be so, and what it leaves.
    pub fn outcome(&self, site: &Site, measured: &Measurements) -> Result<(Option<Reason>, bool, Stored)> {
        let is_empty = |stage: &&(_, Option<QuerySlot>)| stage.1.is_none_or(|slot| measured.samples(slot) == 0);
        let rejection = self.stages.iter().find(is_empty).map(|stage| stage.0);
        Ok((
            rejection.flatten(),
            rejection != Some(None),
            site.stored(measured, self.after)?,
        ))
    }
}
