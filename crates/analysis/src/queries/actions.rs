//! Listing and searching the action tree.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, ImageId, ObjectId};

use super::page;
use crate::kernels::Kernels;
use crate::lookups::{NameFilter, direct_draw, usages_of};
use crate::model::{Action, ActionFlag, ActionFlags, UsageScanner, UseBasis, Work};
use crate::values::ResourceRef;
use crate::{GpuUse, Inspector, Query, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum EventType {
    Draw,
    Dispatch,
    Clear,
    Copy,
    Resolve,
    All,
}

/// An action in brief, with those below it where it is part of a tree.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ActionNode {
    pub event_id: EventId,
    /// A label's text, or the command with its counts.
    pub name: String,
    /// What a dispatch or a ray launch runs, as `get_metrics` names it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pipeline_name: Option<String>,
    pub flags: Vec<ActionFlag>,
    /// Indices or vertices. Null unless it is a draw whose arguments are in the call.
    pub num_indices: Option<u32>,
    pub num_instances: Option<u32>,
    /// The colour targets of a draw, or what a copy or a clear writes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<ObjectId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub depth_output: Option<ImageId>,
    /// The number of children, where `max_depth` leaves them out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub children_count: Option<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<ActionNode>,
}

impl ActionNode {
    /// The action without its children.
    pub(crate) fn new(kernels: &Kernels, action: &Action) -> Self {
        let (model, draw) = (kernels.model, direct_draw(action));
        let subpass = (action.is_draw() || action.flags.has(ActionFlag::Clear))
            .then(|| model.subpass_at(&action.event))
            .flatten();
        Self {
            event_id: action.event.id,
            name: action.name(),
            pipeline_name: kernels.name_of_launch(action),
            flags: action.flags.to_vec(),
            num_indices: draw.map(|draw| draw.num_indices),
            num_instances: draw.map(|draw| draw.num_instances),
            outputs: match action.work {
                Work::Transfer { destination, .. } if !destination.is_null() => vec![destination],
                _ => subpass
                    .iter()
                    .flat_map(|subpass| &subpass.colors)
                    .map(|color| color.resource_id.into())
                    .collect(),
            },
            depth_output: subpass
                .and_then(|subpass| subpass.depth_or_stencil())
                .map(|target| target.resource_id),
            children_count: None,
            children: Vec::new(),
        }
    }
}

fn is_named(pattern: &NameFilter, kernels: &Kernels, action: &Action) -> bool {
    pattern.matches_action(action) || kernels.name_of_launch(action).is_some_and(|it| pattern.matches(&it))
}

fn has_flags(action: &Action, wanted: ActionFlags) -> bool {
    wanted.is_empty() || action.flags.has_any(wanted)
}

/// The tree of draws, dispatches, copies, clears and passes, under the program's debug labels.
///
/// A filter keeps the actions that match and the labels above them.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListActions {
    /// The levels of children to give below the top; all by default.
    pub max_depth: Option<u32>,
    /// Only actions with one of these flags.
    pub filter_flags: Option<Vec<ActionFlag>>,
    /// Only actions whose name or `pipeline_name` holds this text, in any letter case.
    pub filter: Option<String>,
    /// Only actions of this kind.
    pub event_type: Option<EventType>,
    /// Start from the children of this label instead of the top.
    pub parent_event_id: Option<EventId>,
    /// The first to give of the actions at the top, from 0.
    pub start: Option<usize>,
    /// The most to give of the actions at the top.
    pub limit: Option<usize>,
}

/// The part of the action tree that was asked for.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ActionTree {
    /// All actions of the frame, whatever the filter.
    pub total: usize,
    /// The actions at the top that pass the filter, whatever `start` and `limit`.
    pub count: usize,
    pub actions: Vec<ActionNode>,
}

impl Query for ListActions {
    const NAME: &'static str = "list_actions";
    const GPU: GpuUse = GpuUse::Never;
    type Output = ActionTree;

    fn run(&self, frame: &Inspector) -> Result<ActionTree> {
        let model = frame.model()?;
        let kind = ActionFlags::of(match self.event_type {
            Some(EventType::Draw) => &[ActionFlag::Drawcall],
            Some(EventType::Dispatch) => &[ActionFlag::Dispatch, ActionFlag::DispatchRay],
            Some(EventType::Clear) => &[ActionFlag::Clear],
            Some(EventType::Copy) => &[ActionFlag::Copy],
            Some(EventType::Resolve) => &[ActionFlag::Resolve],
            Some(EventType::All) | None => &[],
        });
        let pattern = NameFilter::new(&self.filter);
        let flags = ActionFlags::of(self.filter_flags.as_deref().unwrap_or_default());
        let kernels = &Kernels::new(model);
        let matches = |action: &Action| {
            has_flags(action, kind) && has_flags(action, flags) && is_named(&pattern, kernels, action)
        };
        let is_kept = |action: &Action| {
            let below = &model.actions()[action.descendants.start as usize..action.descendants.end as usize];
            matches(action) || below.iter().any(matches)
        };
        let parent = self.parent_event_id.map(|id| model.action(id)).transpose()?;
        let top: Vec<_> = model.children(parent).filter(|action| is_kept(action)).collect();
        let actions = page(top.iter(), self.start, self.limit);
        let actions = actions
            .map(|action| subtree(kernels, action, self.max_depth.unwrap_or(u32::MAX), &is_kept))
            .collect();
        Ok(ActionTree {
            total: model.actions().len(),
            count: top.len(),
            actions,
        })
    }
}

fn subtree(kernels: &Kernels, action: &Action, depth: u32, is_kept: &impl Fn(&Action) -> bool) -> ActionNode {
    let node = ActionNode::new(kernels, action);
    let children = kernels.model.children(Some(action)).filter(|child| is_kept(child));
    match depth.checked_sub(1) {
        Some(depth) => ActionNode {
            children: children.map(|child| subtree(kernels, child, depth, is_kept)).collect(),
            ..node
        },
        None => ActionNode {
            children_count: Some(children.count()).filter(|count| *count > 0),
            ..node
        },
    }
}

/// The actions that a search has found, in the frame's order and without their children.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ActionMatches {
    /// All that match, whatever the limit.
    pub count: usize,
    pub matches: Vec<ActionNode>,
}

impl ActionMatches {
    fn new(kernels: &Kernels, found: &[&Action], limit: Option<usize>) -> Self {
        Self {
            count: found.len(),
            matches: page(found.iter(), None, limit)
                .map(|it| ActionNode::new(kernels, it))
                .collect(),
        }
    }
}

/// The actions with some text in their name, or with some flags.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct SearchActions {
    /// Part of the name or the `pipeline_name`, in any letter case.
    pub name_pattern: Option<String>,
    /// Only actions with one of these flags.
    pub flags: Option<Vec<ActionFlag>>,
    /// The most to give.
    pub limit: Option<usize>,
}

impl Query for SearchActions {
    const NAME: &'static str = "search_actions";
    const GPU: GpuUse = GpuUse::Never;
    type Output = ActionMatches;

    fn run(&self, frame: &Inspector) -> Result<ActionMatches> {
        let model = frame.model()?;
        let pattern = NameFilter::new(&self.name_pattern);
        let flags = ActionFlags::of(self.flags.as_deref().unwrap_or_default());
        let kernels = &Kernels::new(model);
        let found: Vec<_> = model
            .actions()
            .iter()
            .filter(|it| has_flags(it, flags) && is_named(&pattern, kernels, it))
            .collect();
        Ok(ActionMatches::new(kernels, &found, self.limit))
    }
}

/// The draws, in order.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct FindDraws {
    /// Only draws with this text, in any letter case, in their name or in a label above them.
    pub filter: Option<String>,
    /// Only draws that use this image, buffer, sampler, shader or pipeline.
    pub resource_id: Option<ResourceRef>,
    /// Only draws that blend, or only those that do not.
    pub blend: Option<bool>,
    /// Only draws whose call gives at least this many indices or vertices.
    pub min_vertices: Option<u32>,
    /// The most to give.
    pub limit: Option<usize>,
    /// Shows what may be used, which needs no GPU, in place of measuring what is.
    #[serde(default)]
    pub may_use: bool,
}

/// The draws that a search has found.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DrawMatches {
    /// All that match, whatever the limit.
    pub count: usize,
    pub matches: Vec<ActionNode>,
    #[serde(flatten)]
    pub basis: UseBasis,
}

impl Query for FindDraws {
    const NAME: &'static str = "find_draws";
    const GPU: GpuUse = GpuUse::Sometimes;
    type Output = DrawMatches;

    fn run(&self, frame: &Inspector) -> Result<DrawMatches> {
        let model = frame.model()?;
        let pattern = NameFilter::new(&self.filter);
        let objects = model.objects();
        let find = |given| objects.find(given, &[]).map(|id| objects.viewed(id));
        let resource = self.resource_id.as_ref().map(find).transpose()?;
        let mut found = Vec::new();
        let (measured, basis) = resource
            .map(|id| frame.use_of(id, self.may_use))
            .transpose()?
            .unwrap_or_default();
        let mut scanner = UsageScanner::measured(model, &measured);
        for draw in model.draws() {
            let is_named =
                pattern.matches_action(draw) || model.ancestors(draw).any(|label| pattern.matches_action(label));
            let is_large = |least| matches!(draw.work, Work::Draw(arguments) if arguments.num_indices >= least);
            let mut is_wanted = is_named && self.min_vertices.is_none_or(is_large);
            if let Some(blend) = self.blend.filter(|_| is_wanted) {
                let blends = model.state(&draw.event)?.fixed()?.color_blend.blends;
                is_wanted = blends.iter().any(|it| it.enabled) == blend;
            }
            if let Some(resource) = resource.filter(|_| is_wanted) {
                is_wanted = !usages_of(&mut scanner, &draw.event, resource)?.is_empty();
            }
            found.extend(is_wanted.then_some(draw));
        }
        let ActionMatches { count, matches } = ActionMatches::new(&Kernels::new(model), &found, self.limit);
        Ok(DrawMatches { count, matches, basis })
    }
}
