//! The fragments that one draw has at a pixel, and what became of each.

use std::sync::Arc;

use vkreel_editing::{Measurements, QuerySlot, Rewrites, RunStep, Setup};
use vkreel_shader::{Detail, Identity, Instrumented, Invocation, LogBuffer, Selection, SignatureElement, Stage};
use vulkanalia::vk;

use super::FailureReason as Reason;
use super::merging::{OutputMerger, Shaded, Stored};
use super::touches::PixelLocation;
use crate::Result;
use crate::explain::interface::takes;
use crate::explain::{holds, one_pixel};
use crate::model::{ActionFlag, RenderTarget, Subpass, Work};

/// Room for some 50,000 fragments at one pixel.
pub(super) const LOG_BYTES: u64 = 4 << 20;
/// Every device has this many locations between its stages.
const LOCATIONS: u32 = 16;

#[derive(Clone, Debug, Default)]
pub(in crate::explain) struct Fragment {
    /// Empty for a draw that was rejected before it had fragments.
    pub identity: Identity,
    pub failure: Option<Reason>,
    /// `None` unless the shader ran to its end.
    pub shaded: Option<Shaded>,
    pub before: Stored,
    pub after: Stored,
    /// `after` is the CPU's.
    pub is_computed: bool,
}

impl Fragment {
    /// Stands for all that an event did to the pixel.
    pub fn of_event(failure: Option<Reason>, [before, after]: [Stored; 2]) -> Self {
        Self {
            failure,
            before,
            after,
            ..Self::default()
        }
    }
}

/// Makes the fragment shader of a draw log at a pixel.
#[derive(Default)]
pub(in crate::explain) struct PixelLogger {
    origins: Rewrites<(u32, bool)>,
    loggers: Rewrites<String, Instrumented>,
}

impl PixelLogger {
    /// With `only`, just that fragment logs.
    pub fn instrument(
        &mut self,
        step: &RunStep,
        mut setup: Setup,
        location: &PixelLocation,
        only: Option<&Identity>,
        (detail, size): (Detail, u64),
    ) -> Result<(Setup, Arc<Instrumented>)> {
        let model = step.model();
        let shader = setup.fragment_shader()?;
        let only = only.copied().unwrap_or_default();
        let subpass = model.subpass_at(&step.event);
        let layer = subpass
            .and_then(|subpass| location.attachment(subpass))
            .filter(|it| it.layer_count > 1)
            .map(|it| location.slice.layer - it.layer);
        let is_multiview = subpass.is_some_and(|subpass| subpass.view_mask != 0);
        let gives = |stage, built_in: &str| {
            let mut outputs = setup.shader(stage)?.reflection().ok()?.outputs.iter();
            Some(outputs.any(|it| it.is_used && it.built_in.as_deref() == Some(built_in)))
        };
        let can_name = step.features().geometry_shader != vk::FALSE;
        let mut selection = Selection {
            pixel: Some(location.pixel),
            sample: location.slice.sample,
            view: layer.filter(|_| is_multiview),
            layer: layer.filter(|_| !is_multiview && can_name),
            log_primitive: can_name
                && gives(Stage::Geometry, "PrimitiveId").or(gives(Stage::Mesh, "PrimitiveId")) != Some(false),
            primitive: only.primitive,
            instance_index: only.instance_index,
            draw_index: only.draw_index,
            ..Selection::default()
        };
        let (has_instances, has_draws) = match model.action_at(&step.event).map(|action| (&action.work, action.flags)) {
            Some((Work::Draw(draw), _)) => (draw.num_instances > 1, false),
            Some((Work::Indirect(source), flags)) => (true, source.max_count > 1 && !flags.has(ActionFlag::Auto)),
            _ => (true, true),
        };
        let feeds_rasterizer = setup
            .shaders
            .iter()
            .all(|it| matches!(it.stage, Stage::Vertex | Stage::Fragment));
        if let Some(vertex) = setup
            .shader(Stage::Vertex)
            .filter(|_| has_instances && feeds_rasterizer)
            .cloned()
        {
            let taken = Vec::from_iter(vertex.reflection()?.outputs.iter().chain(&shader.reflection()?.inputs));
            selection.origin_location = (0..LOCATIONS).find(|location| !taken.iter().any(|it| takes(it, *location)));
            if let Some(location) = selection.origin_location {
                let tagged = self.origins.get(&vertex, (location, has_draws), |entry| {
                    Ok((entry.with_origin(location, has_draws), ()))
                })?;
                setup = setup.with_shader(tagged.0);
            }
        }
        let buffer = LogBuffer {
            address: step.scratch_address()?,
            size,
        };
        let (logger, layout) = self
            .loggers
            .get(&shader, format!("{selection:?} {buffer:?}"), |entry| {
                entry
                    .instrument(&selection, detail, buffer)
                    .map(|it| (it.words.clone(), it))
            })?;
        Ok((
            setup.with_shader(logger).with_scissor(one_pixel(location.pixel)),
            layout,
        ))
    }
}

/// What has been recorded to examine a draw.
pub(super) struct Examination {
    setup: Setup,
    layout: Arc<Instrumented>,
    /// The samples that pass, with ever more tests, each with the reason for none being left.
    counts: Vec<(Reason, QuerySlot)>,
    /// The shader has side effects, so its stand-in was logged.
    is_unshaded: bool,
}

impl Examination {
    pub const MOST_COUNTS: usize = 4;

    /// Changes no attachment.
    pub fn record(
        step: &mut RunStep,
        setup: Setup,
        location: &PixelLocation,
        logger: &mut PixelLogger,
    ) -> Result<Self> {
        let mut probe = setup.clone().without_writes();
        let is_unshaded = probe.has_side_effects();
        if is_unshaded {
            step.note("A draw whose shaders write memory cannot run twice, so its shader's output and discards are not known.");
            probe = probe.without_shading()?;
        }
        let mut untested = probe.clone().without_tests().without_culling();
        untested.fixed.multisample.sample_mask = u32::MAX;
        untested.fixed.multisample.alpha_to_coverage = false;
        let (logging, layout) = logger.instrument(step, untested, location, None, (Detail::Outputs, LOG_BYTES))?;
        step.run_for_side_effects(&logging)?;

        let mut probe = probe
            .without_needless_shading()?
            .with_scissor(one_pixel(location.pixel));
        let fixed = &setup.fixed;
        let is_masked = fixed.multisample.alpha_to_coverage || fixed.multisample.sample_mask != u32::MAX;
        probe.fixed.multisample.sample_mask &= location
            .slice
            .sample
            .map_or(u32::MAX, |sample| 1u32.unbounded_shl(sample));
        let mut stencil_alone = probe.clone().without_tests();
        stencil_alone.fixed.stencil = probe.fixed.stencil;
        let has_depth_test = fixed.depth.depth_enable || fixed.depth.bounds_enable;
        let ladder = [
            (is_masked, Reason::SampleMasked, probe.clone().without_tests()),
            (fixed.stencil.stencil_enable, Reason::StencilTestFailed, stencil_alone),
            (has_depth_test, Reason::DepthTestFailed, probe),
        ];
        let tests = ladder.into_iter().filter(|rung| rung.0);
        let counts = tests.map(|(_, reason, setup)| Ok((reason, step.count_samples(&setup)?)));
        Ok(Self {
            counts: counts.collect::<Result<_>>()?,
            setup,
            layout,
            is_unshaded,
        })
    }

    pub fn decode(&self, log: &[u8], [start, end]: [u32; 2]) -> Vec<Invocation> {
        let mut invocations = self.layout.decode_between(log, start, end).invocations;
        let order = |it: Identity| (it.draw_index, it.instance_index, it.primitive);
        invocations.sort_by_key(|it| order(it.identity));
        invocations
    }

    /// `stored` is what the GPU had before and after the draw. Also says whether the GPU bears the outcomes out.
    pub fn judge(
        &self,
        invocations: &[Invocation],
        measured: &Measurements,
        (location, subpass, target): (&PixelLocation, &Subpass, &RenderTarget),
        state: &crate::model::EventState,
        [before, after]: [Stored; 2],
    ) -> (Vec<Fragment>, bool) {
        let fixed = &self.setup.fixed;
        let is_layered = target.layer_count > 1;
        let rejected = |reason| (vec![Fragment::of_event(Some(reason), [before, after])], true);
        match invocations {
            [] if is_layered || location.slice.sample.is_some() => return (Vec::new(), true),
            _ if !fixed.scissors.iter().any(|scissor| holds(scissor, location.pixel)) => {
                return rejected(Reason::ScissorClipped);
            }
            [] if before == after || before.color.is_some_and(|color| color.iter().any(|it| it.is_nan())) => {
                return rejected(Reason::DepthClipped);
            }
            [] => return (vec![Fragment::of_event(None, [before, after])], false),
            _ => {}
        }
        let is_culled = |it: &Invocation| {
            let face = if it.identity.front_facing == Some(false) {
                vk::CullModeFlags::BACK
            } else {
                vk::CullModeFlags::FRONT
            };
            self.setup.draws_polygons() && fixed.rasterizer.cull_mode.contains(face)
        };
        // The far side of a solid is no news.
        let has_survivor = !invocations.iter().all(is_culled);
        let listed: Vec<_> = invocations
            .iter()
            .filter(|it| !(has_survivor && is_culled(it)))
            .collect();
        let live_count = listed.iter().filter(|it| has_survivor && !it.is_discarded).count();

        let color = subpass.colors.iter().find(|color| color.view_id == target.view_id);
        let slot = color.map(|color| color.slot);
        let output = slot
            .or(subpass.colors.first().map(|color| color.slot))
            .and_then(|slot| state.output_location(slot));
        let merger = OutputMerger {
            fixed,
            blend: slot
                .filter(|slot| state.output_location(*slot).is_some())
                .and_then(|slot| fixed.color_blend.blends.get(slot as usize)),
            color_formats: [*target.format, location.slice.format],
            depth_format: subpass.depth.as_ref().map(|depth| *depth.format).unwrap_or_default(),
        };
        // The counts are of fragments that pass against what was there before the draw, in any layer.
        let emptied = self.counts.iter().find(|(_, slot)| measured.samples(*slot) == 0);
        let stopped_by = emptied.map(|(reason, _)| *reason);
        let last_count = self.counts.last().filter(|_| !is_layered);
        let passing = last_count.map(|(_, slot)| measured.samples(*slot) as usize);
        let mut fragments = Vec::new();
        let mut stored = before;
        let mut computed_passing = 0;
        for invocation in listed {
            let shaded = self.shaded(invocation, output);
            let failure = match (merger.test(&shaded, &stored), stopped_by) {
                _ if !has_survivor => Some(Reason::BackfaceCulled),
                _ if invocation.is_discarded => Some(Reason::ShaderDiscarded),
                (Some(Reason::DepthBoundsFailed), Some(Reason::DepthTestFailed)) => Some(Reason::DepthBoundsFailed),
                (_, Some(reason)) if stored == before => Some(reason),
                _ if stored == before && passing == Some(live_count) => None,
                (computed, _) => computed,
            };
            let is_shaded = has_survivor && !invocation.is_discarded;
            computed_passing += usize::from(is_shaded && merger.test(&shaded, &before).is_none());
            let next = merger.apply(&shaded, failure, stored);
            fragments.push(Fragment {
                identity: invocation.identity,
                failure,
                shaded: Some(shaded).filter(|_| is_shaded && !self.is_unshaded),
                before: stored,
                after: next,
                is_computed: next != before,
            });
            stored = next;
        }
        let is_borne_out = live_count < 2
            || (passing.is_none_or(|passing| passing == computed_passing || stopped_by.is_some())
                && stored.stencil == after.stencil
                && stored
                    .depth
                    .zip(after.depth)
                    .is_none_or(|(computed, real)| (computed - real).abs() < 1e-4));
        // From the last fragment that changes anything, the values are the GPU's.
        let last = fragments
            .iter()
            .rposition(|it| it.failure.is_none() || it.before != it.after)
            .unwrap_or(fragments.len() - 1);
        for (index, fragment) in fragments.iter_mut().enumerate().skip(last) {
            (fragment.before, fragment.after, fragment.is_computed) =
                (if index == last { fragment.before } else { after }, after, false);
        }
        (fragments, is_borne_out)
    }

    fn shaded(&self, invocation: &Invocation, slot: Option<u32>) -> Shaded {
        let mut outputs = self.layout.outputs.iter().zip(&invocation.outputs);
        let own_depth = outputs.find(|(output, _)| output.built_in.as_deref() == Some("FragDepth"));
        let own_depth = own_depth.and_then(|(_, value)| value.numbers().first().copied());
        Shaded {
            is_front: invocation.identity.front_facing != Some(false),
            depth: own_depth
                .or(invocation.identity.frag_coord.map(|position| position[2].into()))
                .unwrap_or_default(),
            colors: [0, 1].map(|index| color_at(&self.layout.outputs, invocation, slot?, index)),
        }
    }
}

/// What an invocation gave a colour attachment, as its first or second source.
pub(in crate::explain) fn color_at(
    outputs: &[SignatureElement],
    invocation: &Invocation,
    slot: u32,
    index: u32,
) -> Option<[f64; 4]> {
    let mut color = None;
    for (output, value) in outputs
        .iter()
        .zip(&invocation.outputs)
        .filter(|(it, _)| takes(it, slot) && it.index == index)
    {
        let numbers = value.numbers();
        let width = output.data_type.innermost_numeric()?.columns as usize;
        let own = numbers.chunks(width).nth((slot - output.location?) as usize)?;
        let channels = color
            .get_or_insert([0.0, 0.0, 0.0, 1.0])
            .iter_mut()
            .skip(output.component as usize);
        channels.zip(own).for_each(|(channel, number)| *channel = *number);
    }
    color
}
