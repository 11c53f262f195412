//! The frame's passes.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, ImageId, ObjectId};

use crate::lookups::vertex_count;
use crate::model::{
    ActionFlag, FrameModel, Pass, PassKind, Rectangle, RenderTarget, Usage, UsageScanner, UseBasis, Work,
};
use crate::{GpuUse, Inspector, Query, Result};

/// The render passes, with their targets, their draws and the images that they read.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct AnalyzeRenderPasses {
    /// The event whose pass `current_pass` gives.
    pub event_id: Option<EventId>,
    /// Shows what may be used, which needs no GPU, in place of measuring what is.
    #[serde(default)]
    pub may_use: bool,
}

/// Every pass: the render passes, and the runs of dispatches, ray launches and transfers between them.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListPasses {
    /// The event whose pass `current_pass` gives.
    pub event_id: Option<EventId>,
    /// Shows what may be used, which needs no GPU, in place of measuring what is.
    #[serde(default)]
    pub may_use: bool,
}

/// The frame's passes, in order.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PassList {
    pub total_passes: usize,
    /// The index of the pass that holds the given or selected event.
    pub current_pass: Option<usize>,
    pub passes: Vec<PassEntry>,
    #[serde(flatten)]
    pub basis: UseBasis,
}

/// One pass: its events, its work, and what it reads and writes.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PassEntry {
    /// Its place in this list.
    pub pass_index: usize,
    /// From the label around it or, failing that, from its targets.
    pub name: String,
    pub kind: PassKind,
    pub start_event: EventId,
    pub end_event: EventId,
    pub start_action: String,
    pub draw_count: usize,
    pub dispatch_count: usize,
    /// Clear commands, and beginnings of subpasses that clear.
    pub clear_count: usize,
    /// Vertices or indices times instances, without those of indirect draws.
    pub total_vertices: u64,
    pub subpass_count: usize,
    pub render_area: Option<Rectangle>,
    /// Colour first, then depth and stencil.
    pub render_targets: Vec<ImageId>,
    pub render_target_info: Vec<RenderTarget>,
    /// The images that it reads, and the buffers that it reads and another pass writes.
    pub inputs: Vec<ObjectId>,
    /// The images and buffers that it writes.
    pub outputs: Vec<ObjectId>,
}

impl Query for AnalyzeRenderPasses {
    const NAME: &'static str = "analyze_render_passes";
    const GPU: GpuUse = GpuUse::Sometimes;
    type Output = PassList;

    fn run(&self, frame: &Inspector) -> Result<PassList> {
        list(frame, self.event_id, self.may_use, |pass| pass.kind == PassKind::Render)
    }
}

impl Query for ListPasses {
    const NAME: &'static str = "list_passes";
    const GPU: GpuUse = GpuUse::Sometimes;
    type Output = PassList;

    fn run(&self, frame: &Inspector) -> Result<PassList> {
        list(frame, self.event_id, self.may_use, |_| true)
    }
}

fn list(
    frame: &Inspector,
    event_id: Option<EventId>,
    may_use: bool,
    is_listed: fn(&PassEntry) -> bool,
) -> Result<PassList> {
    let model = frame.model()?;
    let event = event_id
        .or(frame.selected_event())
        .map(|id| model.event(id))
        .transpose()?;
    let measured = frame.frame_use(may_use)?;
    let mut scanner = UsageScanner::measured(model, &measured);
    let mut passes = model
        .passes()
        .iter()
        .map(|pass| describe(model, pass, &mut scanner))
        .collect::<Result<Vec<_>>>()?;
    let written: BTreeSet<ObjectId> = passes.iter().flat_map(|pass| pass.outputs.iter().copied()).collect();
    passes.retain(is_listed);
    for (index, pass) in passes.iter_mut().enumerate() {
        pass.pass_index = index;
        pass.inputs
            .retain(|id| written.contains(id) || model.objects().image(*id).is_some());
    }
    let current_pass = event.and_then(|event| {
        passes
            .iter()
            .position(|it| (it.start_event..=it.end_event).contains(&event.id))
    });
    Ok(PassList {
        total_passes: passes.len(),
        current_pass,
        passes,
        basis: measured.basis(model, model.events())?,
    })
}

fn describe(model: &FrameModel, pass: &Pass, scanner: &mut UsageScanner) -> Result<PassEntry> {
    let actions = model.actions_of(pass);
    let subpasses = &model.subpasses()[pass.subpasses.clone()];
    let mut inputs = BTreeSet::new();
    let mut outputs = BTreeSet::new();
    let mut total_vertices = 0u64;
    // Many draws name one large descriptor array, which is added once.
    let mut arrays = BTreeSet::new();
    for action in actions {
        scanner.scan(&action.event, &mut |usage, _, ids| {
            if ids.len() < UsageScanner::LARGE_ARRAY || arrays.insert((usage, ids.as_ptr())) {
                inputs.extend(ids.iter().filter(|_| usage.reads()));
                outputs.extend(ids.iter().filter(|_| usage.writes() && usage != Usage::BuildScratch));
            }
        })?;
        if matches!(action.work, Work::Draw(_) | Work::MultiDraw(_)) {
            let counts = model.recorded_draws(action)?.into_iter().map(vertex_count);
            total_vertices = counts.fold(total_vertices, u64::saturating_add);
        }
    }
    let count = |flag| actions.iter().filter(|action| action.flags.has(flag)).count();
    let clearing = subpasses.iter().filter(|it| {
        it.targets()
            .chain(&it.stencil)
            .any(|target| target.clear_value.is_some())
    });
    let targets = model.targets_of(pass);
    Ok(PassEntry {
        pass_index: 0,
        name: pass.name.clone(),
        kind: pass.kind,
        start_event: actions[0].event.id,
        end_event: actions[actions.len() - 1].event.id,
        start_action: actions[0].name(),
        draw_count: count(ActionFlag::Drawcall),
        dispatch_count: count(ActionFlag::Dispatch) + count(ActionFlag::DispatchRay),
        clear_count: count(ActionFlag::Clear) + clearing.count(),
        total_vertices,
        subpass_count: subpasses.last().map_or(0, |last| last.index as usize + 1),
        render_area: subpasses.first().map(|subpass| subpass.render_area),
        render_targets: targets.iter().map(|target| target.resource_id).collect(),
        render_target_info: targets.into_iter().cloned().collect(),
        inputs: inputs.into_iter().collect(),
        outputs: outputs.into_iter().collect(),
    })
}
