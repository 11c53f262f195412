//! Chooses the events to examine, favouring state that is rare in the frame.

use std::hash::{BuildHasher, Hash};

use fastrand::Rng;
use rustc_hash::{FxBuildHasher, FxHashMap};
use vkreel_api::model::{Action, FrameModel, UsageScanner, Work};
use vkreel_editing::Setup;

use crate::auditor::Result;

/// Events that share all their traits, of which any one is as good a sample as another.
struct Kind<'a> {
    traits: Vec<u64>,
    actions: Vec<&'a Action>,
}

/// Each with the number of times that it has come up before.
pub(crate) fn choose_events<'a>(model: &'a FrameModel, count: u32, random: &mut Rng) -> Result<Vec<(&'a Action, u32)>> {
    let kinds = kinds_of_event(model)?;
    let mut kinds_with = FxHashMap::<u64, f64>::default();
    for key in kinds.iter().flat_map(|kind| &kind.traits) {
        *kinds_with.entry(*key).or_default() += 1.0;
    }
    let mut samples_with = FxHashMap::<u64, f64>::default();
    let mut visits = FxHashMap::<u32, u32>::default();
    let mut chosen = Vec::new();
    for _ in 0..count {
        let novelty = |key: &u64| 1.0 / (kinds_with[key] * (1.0 + samples_with.get(key).unwrap_or(&0.0)).powi(2));
        let weights = Vec::from_iter(kinds.iter().map(|kind| kind.traits.iter().map(novelty).sum::<f64>()));
        let mut left = random.f64() * weights.iter().sum::<f64>();
        let is_hit = |(_, weight): &(&Kind, &f64)| {
            left -= **weight;
            left <= 0.0
        };
        let Some((kind, _)) = kinds.iter().zip(&weights).find(is_hit) else {
            continue;
        };
        for key in &kind.traits {
            *samples_with.entry(*key).or_default() += 1.0;
        }
        let action = kind.actions[random.usize(..kind.actions.len())];
        let visit = visits.entry(action.event.position).or_default();
        chosen.push((action, *visit));
        *visit += 1;
    }
    chosen.sort_by_key(|(action, visit)| (action.event.position, *visit));
    Ok(chosen)
}

/// Of the recorded commands that run shaders or write something.
fn kinds_of_event(model: &FrameModel) -> Result<Vec<Kind<'_>>> {
    let mut kinds = Vec::<Kind>::new();
    let mut places = FxHashMap::default();
    let mut scanner = UsageScanner::new(model);
    for action in model.actions().iter().filter(|action| action.event.depth > 0) {
        let mut does_work = action.runs_shaders();
        if !does_work {
            scanner.scan(&action.event, &mut |usage, _, _| does_work |= usage.writes())?;
        }
        if does_work {
            let traits = traits_of(model, action)?;
            let place = *places.entry(traits.clone()).or_insert(kinds.len());
            match kinds.get_mut(place) {
                Some(kind) => kind.actions.push(action),
                None => kinds.push(Kind {
                    traits,
                    actions: vec![action],
                }),
            }
        }
    }
    Ok(kinds)
}

/// Hashes of named facts.
#[derive(Default)]
struct Traits(Vec<u64>);

impl Traits {
    fn add(&mut self, name: &str, value: impl Hash) {
        self.0.push(FxBuildHasher.hash_one((name, value)));
    }
}

fn traits_of(model: &FrameModel, action: &Action) -> Result<Vec<u64>> {
    let mut traits = Traits::default();
    traits.add("command", action.event.entry.name());
    if !action.runs_shaders() {
        return Ok(traits.0);
    }
    let state = model.state(&action.event)?;
    let Setup { fixed, shaders, .. } = Setup::at(&state)?;
    traits.add("secondary", action.event.depth > 1);
    traits.add("condition", state.condition().is_some());
    for reflection in shaders.iter().filter_map(|shader| shader.reflection().ok()) {
        let built_ins = reflection.outputs.iter().filter(|it| it.is_used);
        let built_ins = Vec::from_iter(built_ins.filter_map(|it| it.built_in.as_ref()));
        let stores = reflection.resources.iter().any(|it| it.is_written);
        let stage = reflection.stage;
        traits.add("modes", (stage, &reflection.execution_modes, reflection.can_discard));
        traits.add("outputs", (stage, built_ins, stores));
    }
    let Some(subpass) = state.subpass() else {
        return Ok(traits.0);
    };
    let targets = subpass.targets();
    traits.add(
        "targets",
        Vec::from_iter(targets.map(|it| (*it.format, it.samples, it.mip > 0, it.layer_count > 1))),
    );
    traits.add("subpass", (subpass.index, subpass.view_mask, subpass.inputs.len()));
    traits.add("resolves", subpass.resolves.len());
    traits.add("feedback", state.feedback_buffers().len());
    traits.add(
        "instances",
        matches!(action.work, Work::Draw(draw) if draw.num_instances > 1),
    );
    traits.add("topology", *fixed.topology);
    traits.add("viewports", fixed.viewports.len());
    let rasterizer = fixed.rasterizer;
    traits.add(
        "faces",
        (*rasterizer.cull_mode, *rasterizer.fill_mode, rasterizer.discard),
    );
    traits.add("depth range", (rasterizer.depth_clamp, rasterizer.depth_bias_enable));
    let multisample = fixed.multisample;
    let coverage = (multisample.sample_mask, multisample.alpha_to_coverage);
    traits.add("samples", (coverage, multisample.sample_shading));
    let depth = fixed.depth;
    let depth_test = depth
        .depth_enable
        .then_some((*depth.depth_function, depth.depth_write_mask));
    traits.add("depth", (depth_test, depth.bounds_enable));
    traits.add("stencil", fixed.stencil.stencil_enable);
    let blends = fixed.color_blend.blends.iter();
    let blends = Vec::from_iter(blends.map(|it| (it.enabled, it.write_mask.bits())));
    traits.add("blending", (blends, fixed.color_blend.logic_op_enable));
    Ok(traits.0)
}
