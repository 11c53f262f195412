//! What can be said of a draw.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// That a draw shows, or what keeps it from showing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Visible,
    Skipped,
    NoVertices,
    RasterizerDiscard,
    OffScreen,
    Degenerate,
    Culled,
    Scissor,
    SampleMask,
    Discard,
    Stencil,
    Depth,
    WriteMask,
    Blending,
    Unchanged,
    Overdrawn,
}

/// A verdict on a draw, with the state behind it and what to change.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DrawCause {
    /// `degenerate` primitives have no area, or lie between samples. An `unchanged` draw writes what was there.
    pub verdict: Verdict,
    pub summary: String,
    /// The responsible parts of `get_pipeline_state`, or the draw's arguments.
    pub state: serde_json::Map<String, Value>,
    pub fix: Option<String>,
}

/// The samples of a draw that are left after one stage.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StageCount {
    /// `rasterized`, and then the verdict that each stage stands for. A draw that has those stages also has `unclipped`
    /// before its clip and cull distances, and `depth_bounds`.
    pub name: String,
    pub count: u64,
}

pub(super) fn cause(verdict: Verdict, summary: impl Into<String>, state: Value, fix: &str) -> DrawCause {
    DrawCause {
        verdict,
        summary: summary.into(),
        state: state.as_object().cloned().unwrap_or_default(),
        fix: Some(fix.to_owned()).filter(|fix| !fix.is_empty()),
    }
}
