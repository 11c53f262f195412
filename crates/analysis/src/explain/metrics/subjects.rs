//! What each entry of the metrics measures: an action, a pass, a pipeline, a label or the frame.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::measure::{Span, spans_of};
use crate::Result;
use crate::kernels::{Kernel, Kernels};
use crate::lookups::does_work;
use crate::model::{Action, FrameModel, Work};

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

/// What one entry measures.
#[derive(Default)]
pub(super) struct Subject<'a> {
    pub name: String,
    pub pass_index: Option<usize>,
    pub kernel: Option<Rc<Kernel>>,
    pub label: Option<String>,
    pub actions: Vec<&'a Action>,
    pub spans: Vec<Span>,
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

/// One for each action that does work.
fn of_actions<'a>(model: &'a FrameModel, chosen: &[&'a Action], depth: usize) -> Result<Vec<Subject<'a>>> {
    let kernels = Kernels::new(model);
    let of_action = |&action: &&'a Action| {
        let kernel = kernels.of(action)?;
        let subject = Subject {
            name: action.name(),
            pass_index: model.pass_at(&action.event),
            kernel,
            label: label_path(model, action, depth),
            actions: vec![action],
            spans: vec![[action.event; 2]],
        };
        Ok(subject)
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
        (group.kernel).take_if(|own| subject.kernel.as_ref().is_none_or(|other| own.key != other.key));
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
        Granularity::Draw => actions()?.collect(),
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
        Granularity::Pipeline => grouped(actions()?.map(|subject| {
            let key = subject.kernel.as_ref().map(|it| it.key.clone());
            let command = || subject.actions[0].event.entry.name().to_owned();
            let name = subject.kernel.as_ref().map_or_else(command, |it| it.name.clone());
            ((key, name.clone()), Subject { name, ..subject })
        })),
        Granularity::Label => grouped(actions()?.map(|subject| {
            let name = subject.label.as_deref().unwrap_or(NO_LABEL).to_owned();
            (subject.label.clone(), Subject { name, ..subject })
        })),
    })
}
