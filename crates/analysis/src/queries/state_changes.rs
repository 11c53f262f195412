//! How often state changes from one draw to the next.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, ImageViewId};

use crate::lookups::NameFilter;
use crate::model::{EventState, FixedState, IndexBuffer, VertexBuffer};
use crate::{GpuUse, Inspector, Query, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StateKind {
    Blend,
    Depth,
    Stencil,
    Rasterizer,
    Shader,
    Vertex,
    Index,
    Viewport,
    RenderTarget,
}

const ALL_KINDS: [StateKind; 9] = {
    use StateKind::*;
    [
        Blend,
        Depth,
        Stencil,
        Rasterizer,
        Shader,
        Vertex,
        Index,
        Viewport,
        RenderTarget,
    ]
};

/// How often each kind of state changes between consecutive draws, and the longest runs without a change.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct AnalyzeStateChanges {
    /// The kinds of state to compare; all by default.
    pub track: Option<Vec<StateKind>>,
    /// Only draws in passes whose name holds this text, in any letter case.
    pub pass_filter: Option<String>,
    /// The most runs to give; 5 by default.
    pub limit: Option<usize>,
}

/// How often state changes from one draw to the next.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StateChanges {
    pub total_draws: usize,
    pub analyzed_draws: usize,
    pub pass_filter: Option<String>,
    /// By kind: the draws whose state differs from that of the draw before.
    #[schemars(with = "BTreeMap<String, usize>")]
    pub change_counts: BTreeMap<StateKind, usize>,
    /// Runs of draws in one pass that share all tracked state, longest first.
    pub batching_opportunities: Vec<DrawRun>,
    pub suggestions: Vec<String>,
    pub note: String,
}

/// Consecutive draws of one pass that share all tracked state. Both ends are included.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DrawRun {
    pub start_event: EventId,
    pub end_event: EventId,
    pub count: usize,
}

struct TrackedState {
    pass: Option<usize>,
    fixed: FixedState,
    shaders: Vec<u64>,
    vertex_buffers: Vec<VertexBuffer>,
    index_buffer: Option<IndexBuffer>,
    targets: Vec<ImageViewId>,
}

impl TrackedState {
    fn new(state: &EventState, pass: Option<usize>) -> Result<Self> {
        let fixed = state.fixed()?;
        Ok(Self {
            pass,
            shaders: state.shaders()?.iter().map(|shader| shader.hash).collect(),
            vertex_buffers: state.vertex_buffers(&fixed),
            index_buffer: state.index_buffer(),
            targets: state
                .subpass()
                .iter()
                .flat_map(|subpass| subpass.targets())
                .map(|target| target.view_id)
                .collect(),
            fixed,
        })
    }

    fn differs(&self, other: &Self, kind: StateKind) -> bool {
        let this = &self.fixed;
        let that = &other.fixed;
        match kind {
            StateKind::Blend => this.color_blend != that.color_blend,
            StateKind::Depth => this.depth != that.depth,
            StateKind::Stencil => this.stencil != that.stencil,
            StateKind::Rasterizer => (this.rasterizer, this.multisample) != (that.rasterizer, that.multisample),
            StateKind::Shader => self.shaders != other.shaders,
            StateKind::Vertex => {
                (&self.vertex_buffers, &this.vertex_attributes, this.topology)
                    != (&other.vertex_buffers, &that.vertex_attributes, that.topology)
            }
            StateKind::Index => self.index_buffer != other.index_buffer,
            StateKind::Viewport => (&this.viewports, &this.scissors) != (&that.viewports, &that.scissors),
            StateKind::RenderTarget => self.targets != other.targets,
        }
    }
}

impl Query for AnalyzeStateChanges {
    const NAME: &'static str = "analyze_state_changes";
    const GPU: GpuUse = GpuUse::Never;
    type Output = StateChanges;

    fn run(&self, frame: &Inspector) -> Result<StateChanges> {
        let model = frame.model()?;
        let kinds = self
            .track
            .as_deref()
            .filter(|kinds| !kinds.is_empty())
            .unwrap_or(&ALL_KINDS);
        let mut change_counts: BTreeMap<_, _> = kinds.iter().map(|kind| (*kind, 0)).collect();
        let filter = NameFilter::new(&self.pass_filter);
        let is_wanted = Vec::from_iter(model.passes().iter().map(|pass| filter.matches(&pass.name)));
        let mut runs = Vec::<DrawRun>::new();
        let mut previous = None::<TrackedState>;
        // Each pass with each of its sets of shaders, and the number of times that a draw took up such a pair.
        let mut programs = BTreeSet::new();
        let mut program_uses = 0;
        for draw in model.draws() {
            let pass = model.pass_at(&draw.event);
            let id = draw.event.id;
            if !pass.map_or(filter.matches(""), |pass| is_wanted[pass]) {
                continue;
            }
            let current = TrackedState::new(&model.state(&draw.event)?, pass)?;
            let mut continues_run = previous.as_ref().is_some_and(|previous| previous.pass == pass);
            let differs = |kind| previous.as_ref().is_some_and(|it| it.differs(&current, kind));
            if !continues_run || differs(StateKind::Shader) {
                programs.insert((pass, current.shaders.clone()));
                program_uses += 1;
            }
            for (kind, count) in &mut change_counts {
                if differs(*kind) {
                    (*count, continues_run) = (*count + 1, false);
                }
            }
            match runs.last_mut().filter(|_| continues_run) {
                Some(run) => (run.end_event, run.count) = (id, run.count + 1),
                None => runs.push(DrawRun {
                    start_event: id,
                    end_event: id,
                    count: 1,
                }),
            }
            previous = Some(current);
        }
        let analyzed_draws = runs.iter().map(|run| run.count).sum::<usize>();
        let mut suggestions = Vec::new();
        if kinds.contains(&StateKind::Shader) && program_uses > programs.len() {
            let saved = program_uses - programs.len();
            suggestions.push(format!(
                "Sorting each pass by shader, where order is free, would save up to {saved} shader changes."
            ));
        }
        if runs.len() < analyzed_draws {
            let sharing = analyzed_draws - runs.len();
            suggestions.push(format!(
                "{sharing} draws have the tracked state of the one before; instancing or multi-draw could merge them."
            ));
        }
        runs.retain(|run| run.count > 1);
        runs.sort_by_key(|run| std::cmp::Reverse(run.count));
        runs.truncate(self.limit.unwrap_or(5));
        Ok(StateChanges {
            total_draws: model.draws().count(),
            analyzed_draws,
            pass_filter: self.pass_filter.clone(),
            change_counts,
            batching_opportunities: runs,
            suggestions,
            note: "Descriptors and constants are not compared.".to_owned(),
        })
    }
}
