//! Lists the fragments that a draw has at a site, with what their shaders give and what stops them before the tests.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use vkreel_editing::{Measurements, Reading, RunStep, Setup};
use vkreel_shader::{Detail, FragmentKey, Identity, Instrumented, Invocation, LogBuffer, ResourceKind, Stage};
use vulkanalia::vk;

use super::counterparts::{counterparts, depth_of, primitive_of};
use super::fragments::{Fragment, Shaded, color_at};
use super::kinds::FailureReason as Reason;
use super::logger::{Choice, Order, PixelLogger, without_depth_clipping};
use super::site::Site;
use crate::Result;

/// The ways in which a draw is logged. Each has a log of its own.
#[derive(Clone, Copy)]
enum Run {
    /// With nothing clipped.
    Unclipped,
    /// With only the shaders' own clipping.
    UserClipped,
    /// As it is clipped, with both faces and no test.
    Rasterized,
    /// The same once a sample, for the depth there.
    AtSample,
    /// The draw itself, where its shaders cannot run twice for the same result.
    Real,
}

pub(super) const RUN_COUNT: usize = 5;

/// What has been recorded to list a draw's fragments.
pub(super) struct Census {
    pub setup: Setup,
    pub choice: Choice,
    /// The location of the output that is shown.
    location: Option<u32>,
    /// See [`can_rehearse`].
    is_rehearsed: bool,
    logs: [Option<Arc<Instrumented>>; RUN_COUNT],
}

/// The offsets of the words that say how long each log is, if each has this many bytes.
pub(super) fn log_lengths(log_bytes: u64) -> [u64; RUN_COUNT] {
    std::array::from_fn(|run| run as u64 * log_bytes)
}

/// Whether running the shaders again, or before the draw, could give other outputs than the draw has.
pub(in crate::explain) fn needs_real_run(setup: &Setup) -> bool {
    setup.has_side_effects() || shading_needs_real_run(setup)
}

fn shading_needs_real_run(setup: &Setup) -> bool {
    let fragment = setup
        .shader(Stage::Fragment)
        .and_then(|shader| shader.reflection().ok());
    let mut resources = fragment.into_iter().flat_map(|it| &it.resources);
    fragment.is_some_and(|it| it.can_store)
        || resources.any(|it| it.is_used && it.kind == ResourceKind::InputAttachment)
}

/// Whether the draw gives the same outputs without its stores, for the fragments that it does not shade itself.
fn can_rehearse(setup: &Setup) -> Result<bool> {
    let mut can = !shading_needs_real_run(setup);
    for shader in setup.shaders.iter().filter(|_| setup.has_side_effects()) {
        let module = shader.module()?;
        can &= !module
            .entry_point(&shader.entry_point, shader.stage)?
            .uses_exchanged_values();
    }
    Ok(can)
}

impl Census {
    /// Also keeps the draw. `None` if it can have no fragment at the site.
    pub fn record(step: &mut RunStep, site: &Site, logger: &mut PixelLogger, log_bytes: u64) -> Result<Option<Self>> {
        let setup = step.setup()?;
        let Some((repeatable, choice)) = step.repeatable_setup()?.zip(Choice::new(step, &setup, site)?) else {
            return step.keep().map(|()| None);
        };
        let scratch = step.scratch_address()?;
        let mut logs = [const { None }; RUN_COUNT];
        let mut logging = |run: Run, setup: Setup, choice: &Choice, detail| -> Result<Setup> {
            let buffer = LogBuffer {
                address: scratch + log_lengths(log_bytes)[run as usize],
                size: log_bytes,
            };
            let (setup, layout) = logger.logging(setup, choice, detail, buffer)?;
            logs[run as usize] = Some(layout);
            Ok(setup)
        };
        let mut open = repeatable
            .without_writes()
            .without_tests()
            .without_culling()
            .with_scissor(choice.scissor);
        let multisample = &mut open.fixed.multisample;
        multisample.sample_mask = u32::MAX;
        multisample.alpha_to_coverage = false;

        let bare = open.clone().without_shading()?;
        let user_clipped = without_depth_clipping(step, bare.clone());
        if setup.has_user_clipping() {
            step.run_for_side_effects(&logging(
                Run::UserClipped,
                user_clipped.clone(),
                &choice,
                Detail::Identity,
            )?)?;
        }
        if setup.has_user_clipping() || user_clipped.fixed != bare.fixed {
            let unclipped = step.without_user_clipping(user_clipped)?;
            step.run_for_side_effects(&logging(Run::Unclipped, unclipped, &choice, Detail::Identity)?)?;
        }
        if site.sample.is_some() && step.features().sample_rate_shading != vk::FALSE {
            let mut at_sample = choice;
            at_sample.selection.is_at_sample = true;
            step.run_for_side_effects(&logging(Run::AtSample, bare, &at_sample, Detail::Identity)?)?;
        }
        let is_rehearsed = can_rehearse(&setup)?;
        let detail = if is_rehearsed {
            Detail::Outputs
        } else {
            Detail::Identity
        };
        step.run_for_side_effects(&logging(Run::Rasterized, open, &choice, detail)?)?;
        if needs_real_run(&setup) {
            let mut at_pixel = choice;
            at_pixel.selection.pixel = Some(site.pixel);
            step.keep_and_count_samples(&logging(Run::Real, setup.clone(), &at_pixel, Detail::Outputs)?)?;
        } else {
            step.keep()?;
        }
        let state = step.model().state(&step.event)?;
        let first_slot = state.subpass().and_then(|it| it.colors.first()).map(|color| color.slot);
        Ok(Some(Self {
            location: site
                .color_slot
                .or(first_slot)
                .and_then(|slot| state.output_location(slot)),
            setup,
            choice,
            is_rehearsed,
            logs,
        }))
    }

    /// In the order of their primitives. `lengths` are the readings of [`log_lengths`] before and after the draw.
    pub fn fragments(
        &self,
        site: &Site,
        measured: &Measurements,
        lengths: [Reading; 2],
        log_bytes: u64,
    ) -> Vec<Fragment> {
        let log = |run: Run| {
            let layout = self.logs[run as usize].as_ref()?;
            let bytes =
                &measured.scratch_of(lengths[1])[log_lengths(log_bytes)[run as usize] as usize..][..log_bytes as usize];
            let [start, end] = lengths.map(|reading| measured.word(reading, run as usize));
            let mut invocations = layout.decode_between(bytes, start, end).invocations;
            self.choice.order.sort(&mut invocations);
            Some(invocations)
        };
        let rasterized = log(Run::Rasterized).unwrap_or_default();
        let (mut fragments, key_of) = identified(&rasterized, true);
        if let Some(at_sample) = log(Run::AtSample).filter(|it| it.len() == fragments.len()) {
            fragments
                .iter_mut()
                .zip(at_sample)
                .for_each(|(fragment, it)| fragment.depth = depth_of(&it.identity));
        }
        let real = log(Run::Real);
        let shading = if real.is_some() { Run::Real } else { Run::Rasterized };
        let mut shaded = FxHashMap::<_, VecDeque<_>>::default();
        for fragment in &mut fragments {
            fragment.failure = self.rejection_before_shading(site, fragment);
        }
        let invocations = real.as_ref().unwrap_or(&rasterized);
        let keys = self.keys_among(&fragments, invocations.iter().map(|it| key_of(&it.identity)).collect());
        for (key, invocation) in keys.into_iter().zip(invocations) {
            shaded.entry(key).or_default().push_back(invocation);
        }
        for (fragment, rehearsed) in fragments.iter_mut().zip(&rasterized) {
            let invocation = shaded.get_mut(&fragment.key).and_then(VecDeque::pop_front);
            if let Some((invocation, layout)) = invocation.zip(self.logs[shading as usize].as_ref()) {
                fragment.is_logged = true;
                self.add_shading(site, fragment, invocation, layout);
            } else if let Some(layout) = self.logs[Run::Rasterized as usize]
                .as_ref()
                .filter(|_| self.is_rehearsed)
            {
                // A driver may spare itself the shader of a fragment that a later test rejects.
                self.add_shading(site, fragment, rehearsed, layout);
            }
        }
        if let Some(unclipped) = log(Run::Unclipped).filter(|it| it.len() > fragments.len()) {
            fragments = self.with_clipped(fragments, &unclipped, log(Run::UserClipped));
        }
        // The far side of a solid is no news.
        let is_culled = |it: &Fragment| it.failure == Some(Reason::BackfaceCulled);
        if !fragments.iter().all(is_culled) {
            fragments.retain(|it| !is_culled(it));
        }
        fragments
    }

    /// The keys of the fragments that were shaded. Where all of them were, in order, that tells them apart better than a
    /// hash: SwiftShader gives a shader another depth if the first sample is masked.
    fn keys_among(&self, fragments: &[Fragment], logged: Vec<FragmentKey>) -> Vec<FragmentKey> {
        let reaching = Vec::from_iter(fragments.iter().filter(|it| it.failure.is_none()).map(|it| it.key));
        match self.choice.order == Order::Log && reaching.len() == logged.len() {
            true => reaching,
            false => logged,
        }
    }

    fn rejection_before_shading(&self, site: &Site, fragment: &Fragment) -> Option<Reason> {
        let fixed = &self.setup.fixed;
        let face = if fragment.is_front() {
            vk::CullModeFlags::FRONT
        } else {
            vk::CullModeFlags::BACK
        };
        let scissor = fixed.scissors.get(fragment.identity.viewport.unwrap_or(0) as usize);
        let stages = [
            (
                self.setup.draws_polygons() && fixed.rasterizer.cull_mode.contains(face),
                Reason::BackfaceCulled,
            ),
            (fixed.discard_rectangles.discard(site.pixel), Reason::DiscardRectangle),
            (scissor.is_some_and(|it| !it.holds(site.pixel)), Reason::ScissorClipped),
            (
                fixed.multisample.sample_mask & site.sample_bits(fixed.multisample.samples) == 0,
                Reason::SampleMasked,
            ),
        ];
        stages.into_iter().find(|stage| stage.0).map(|stage| stage.1)
    }

    fn add_shading(&self, site: &Site, fragment: &mut Fragment, invocation: &Invocation, layout: &Instrumented) {
        if invocation.is_discarded {
            fragment.rejection_by_shader = Some(Reason::ShaderDiscarded);
            return;
        }
        let own_bits = site.sample_bits(self.setup.fixed.multisample.samples);
        let mask = built_in_output(layout, invocation, "SampleMask");
        let is_masked = mask.is_some_and(|mask| mask as i64 as u32 & own_bits == 0);
        fragment.rejection_by_shader = is_masked.then_some(Reason::SampleMasked);
        fragment.output_words.clone_from(&invocation.output_words);
        let shaded = Shaded {
            depth: built_in_output(layout, invocation, "FragDepth")
                .filter(|_| !self.setup.has_early_tests())
                .unwrap_or(fragment.depth),
            colors: [0, 1].map(|index| color_at(&layout.outputs, invocation, self.location?, index)),
        };
        fragment.shaded = Some(shaded).filter(|_| fragment.failure != Some(Reason::BackfaceCulled));
    }

    /// Adds the fragments that clipping has taken away.
    fn with_clipped(
        &self,
        fragments: Vec<Fragment>,
        unclipped: &[Invocation],
        user_clipped: Option<Vec<Invocation>>,
    ) -> Vec<Fragment> {
        let survivors = counterparts(unclipped, fragments.iter().map(|it| it.identity));
        let within_distances = user_clipped.map(|it| counterparts(unclipped, it.iter().map(|it| it.identity)));
        let mut fragments = Vec::from_iter(fragments.into_iter().map(Some));
        let mut all = Vec::new();
        for (index, clipped) in identified(unclipped, false).0.into_iter().enumerate() {
            let is_by_user = within_distances.as_ref().is_some_and(|it| it[index].is_none());
            all.push(
                survivors[index]
                    .and_then(|it| fragments[it].take())
                    .unwrap_or(Fragment {
                        failure: Some(if is_by_user {
                            Reason::UserClipped
                        } else {
                            Reason::DepthClipped
                        }),
                        ..clipped
                    }),
            );
        }
        // At an outer edge, a primitive may cover the sample only when it is clipped.
        all.extend(fragments.into_iter().flatten());
        if self.choice.order == Order::Identities {
            all.sort_by_key(|it| primitive_of(&it.identity));
        }
        all
    }
}

fn built_in_output(layout: &Instrumented, invocation: &Invocation, name: &str) -> Option<f64> {
    let mut outputs = layout.outputs.iter().zip(&invocation.outputs);
    let (_, value) = outputs.find(|(output, _)| output.built_in.as_deref() == Some(name))?;
    value.numbers().first().copied()
}

/// A fragment for each invocation, and the function that gave their keys. A key holds no more than it takes to tell
/// them apart, since a hash may take in values that are undefined.
fn identified(
    invocations: &[Invocation],
    has_inputs: bool,
) -> (Vec<Fragment>, impl Fn(&Identity) -> FragmentKey + use<>) {
    let key_with = |hashes: u32| {
        move |it: &Identity| FragmentKey {
            draw_index: it.draw_index,
            instance_index: it.instance_index,
            primitive: it.primitive,
            position_hash: it.position_hash.filter(|_| hashes > 0),
            input_hash: it.input_hash.filter(|_| hashes > 1),
        }
    };
    let counts_with = |hashes| {
        let mut counts = FxHashMap::<_, u32>::default();
        invocations
            .iter()
            .for_each(|it| *counts.entry(key_with(hashes)(&it.identity)).or_default() += 1);
        counts
    };
    let most = 1 + u32::from(has_inputs);
    let hashes = (0..most)
        .find(|hashes| counts_with(*hashes).len() == invocations.len())
        .unwrap_or(most);
    let (counts, key_of) = (counts_with(hashes), key_with(hashes));
    let fragment = |it: &Invocation| Fragment {
        identity: it.identity,
        key: key_of(&it.identity),
        has_twins: counts[&key_of(&it.identity)] > 1,
        depth: depth_of(&it.identity),
        ..Fragment::default()
    };
    (invocations.iter().map(fragment).collect(), key_of)
}
