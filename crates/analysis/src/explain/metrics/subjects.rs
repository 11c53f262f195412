//! What each entry of the metrics measures: an action, a pass, a pipeline, a label or the frame.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{ObjectId, PipelineId};
use vkreel_shader::Stage;

use super::measure::{Span, spans_of};
use crate::Result;
use crate::lookups::does_work;
use crate::model::{Action, FrameModel, Objects, Shader, Work};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Granularity {
    #[default]
    Draw,
    Pass,
    Frame,
    Pipeline,
    Label,
}

/// The name of the entry for work that is under no label.
const NO_LABEL: &str = "(no label)";

/// The shaders that an action runs.
#[derive(Clone)]
pub(super) struct Kernel {
    /// `None` with shader objects.
    pub pipeline_id: Option<PipelineId>,
    pub name: String,
    pub workgroup_size: Option<[u32; 3]>,
}

/// What one entry measures.
#[derive(Default)]
pub(super) struct Subject<'a> {
    pub name: String,
    pub pass_index: Option<usize>,
    pub kernel: Option<Kernel>,
    pub label: Option<String>,
    pub actions: Vec<&'a Action>,
    pub spans: Vec<Span>,
}

/// The pipeline, or else the shader objects.
type KernelKey = Vec<ObjectId>;

/// The best that the program or its compiler has called a shader.
fn shader_name(shader: &Shader, objects: &Objects) -> Option<String> {
    let entry_point = Some(&shader.entry_point).filter(|name| *name != "main");
    let file = || {
        let first = shader.module().ok()?.source_files().into_iter().next()?;
        Some(first.name.rsplit(['/', '\\']).next()?.to_owned()).filter(|name| !name.is_empty())
    };
    match (objects.debug_name(shader.id), entry_point) {
        (Some(module), Some(entry_point)) if module != entry_point => Some(format!("{module}: {entry_point}")),
        (module, entry_point) => module.map(str::to_owned).or(entry_point.cloned()).or_else(file),
    }
}

impl Kernel {
    fn new(pipeline_id: Option<PipelineId>, shaders: &[Arc<Shader>], objects: &Objects) -> Self {
        let has_rays = shaders.iter().any(|it| it.stage == Stage::RayGeneration);
        let leading = || {
            shaders
                .iter()
                .filter(|it| !has_rays || it.stage == Stage::RayGeneration)
        };
        let of_shaders = || {
            let mut names = Vec::from_iter(leading().filter_map(|it| shader_name(it, objects)));
            names.dedup();
            Some(names.join(" + ")).filter(|name| !name.is_empty())
        };
        let by_id = || match pipeline_id {
            Some(id) => objects.name(id),
            None => Vec::from_iter(leading().map(|it| objects.name(it.id))).join(" + "),
        };
        let own = pipeline_id.and_then(|id| objects.debug_name(id)).map(str::to_owned);
        let compute = shaders.iter().find(|it| it.stage == Stage::Compute);
        Self {
            pipeline_id,
            name: own.or_else(of_shaders).unwrap_or_else(by_id),
            workgroup_size: compute.and_then(|it| it.reflection().ok()?.workgroup_size),
        }
    }
}

/// The labels that an action is under, outermost first and no more than `depth`.
fn label_path(model: &FrameModel, action: &Action, depth: usize) -> Option<String> {
    let parent = |action: &&Action| model.actions().get(action.parent? as usize);
    let ancestors = std::iter::successors(parent(&action), parent);
    let labels = Vec::from_iter(ancestors.filter_map(|it| match &it.work {
        Work::Label(text) => Some(&**text),
        _ => None,
    }));
    let outermost = Vec::from_iter(labels.into_iter().rev().take(depth));
    (!outermost.is_empty()).then(|| outermost.join(" / "))
}

/// One for each action that does work, with what tells its kernel from others.
fn of_actions<'a>(model: &'a FrameModel, chosen: &[&'a Action], depth: usize) -> Result<Vec<(KernelKey, Subject<'a>)>> {
    let mut kernels = FxHashMap::<KernelKey, Kernel>::default();
    let of_action = |&action: &&'a Action| {
        let (mut key, mut kernel) = (KernelKey::new(), None);
        if action.runs_shaders() {
            let bound = model.with_state(&action.event, |state| {
                let point = state.bind_point()?;
                Some((state.pipeline(point).ok()?.map(|it| it.id), state.shaders().ok()?))
            })?;
            if let Some((pipeline, shaders)) = bound {
                key = pipeline.map_or_else(|| shaders.iter().map(|it| it.id).collect(), |id| vec![id.into()]);
                let describe = || Kernel::new(pipeline, &shaders, model.objects());
                kernel = Some(kernels.entry(key.clone()).or_insert_with(describe).clone());
            }
        }
        let subject = Subject {
            name: action.name(),
            pass_index: model.pass_at(&action.event),
            kernel,
            label: label_path(model, action, depth),
            actions: vec![action],
            spans: vec![[action.event; 2]],
        };
        Ok((key, subject))
    };
    chosen.iter().filter(|it| does_work(it)).map(of_action).collect()
}

/// Joins those with the same key, in the order in which the keys first come. A group keeps what its members share.
fn grouped<'a, Key: Eq + std::hash::Hash>(all: impl Iterator<Item = (Key, Subject<'a>)>) -> Vec<Subject<'a>> {
    let (mut groups, mut places) = (Vec::<Subject>::new(), FxHashMap::default());
    for (key, subject) in all {
        let place = *places.entry(key).or_insert(groups.len());
        let Some(group) = groups.get_mut(place) else {
            groups.push(subject);
            continue;
        };
        group.pass_index.take_if(|own| Some(*own) != subject.pass_index);
        group.label.take_if(|own| Some(&*own) != subject.label.as_ref());
        let is_same = |own: &Kernel, other: &Kernel| (own.pipeline_id, &own.name) == (other.pipeline_id, &other.name);
        (group.kernel).take_if(|own| !subject.kernel.as_ref().is_some_and(|other| is_same(own, other)));
        group.actions.extend(subject.actions);
        group.spans.extend(subject.spans);
    }
    groups
}

/// `chosen` is in the frame's order. Labels count down to `label_depth`.
pub(super) fn subjects<'a>(
    model: &'a FrameModel,
    chosen: &[&'a Action],
    granularity: Granularity,
    label_depth: usize,
) -> Result<Vec<Subject<'a>>> {
    let mut passes = Vec::from_iter(chosen.iter().filter_map(|action| model.pass_at(&action.event)));
    passes.dedup();
    let passes = passes.into_iter().map(|index| {
        let pass = &model.passes()[index];
        Subject {
            name: pass.name.clone(),
            pass_index: Some(index),
            actions: model.actions_of(pass).iter().collect(),
            spans: spans_of(model, pass),
            ..Subject::default()
        }
    });
    let actions = || of_actions(model, chosen, label_depth).map(Vec::into_iter);
    Ok(match granularity {
        Granularity::Draw => actions()?.map(|(_, subject)| subject).collect(),
        Granularity::Pass => passes.collect(),
        Granularity::Frame => grouped(passes.map(|pass| {
            let (name, pass_index) = (format!("Frame {}", model.number()), None);
            (
                (),
                Subject {
                    name,
                    pass_index,
                    ..pass
                },
            )
        })),
        Granularity::Pipeline => grouped(actions()?.map(|(key, subject)| {
            let command = || subject.actions[0].event.entry.name().to_owned();
            let name = subject.kernel.as_ref().map_or_else(command, |it| it.name.clone());
            ((key, name.clone()), Subject { name, ..subject })
        })),
        Granularity::Label => grouped(actions()?.map(|(_, subject)| {
            let name = subject.label.as_deref().unwrap_or(NO_LABEL).to_owned();
            (subject.label.clone(), Subject { name, ..subject })
        })),
    })
}
