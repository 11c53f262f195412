//! Why a draw does not show.

mod geometry;
mod outcome;
mod stages;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use vkreel_editing::Setup;

use super::{counted, failed_condition};
use crate::model::{Action, ActionFlag, Rectangle};
use crate::{GpuUse, Inspector, Query, Result};

/// Finds the stage at which a draw vanishes, and the state that is responsible.
///
/// It draws the draw again with one stage after another switched on, and counts the samples that are left.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ExplainDraw {
    /// A draw.
    pub event_id: u32,
}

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

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DrawExplanation {
    pub event_id: u32,
    pub name: String,
    #[serde(flatten)]
    pub cause: DrawCause,
    /// The samples that are left after each stage, in order.
    pub stages: Vec<StageCount>,
    /// In the attachment that it changes most.
    pub changed_pixels: u64,
    pub changed_region: Option<Rectangle>,
    /// For `overdrawn`: the first event to cover one of its pixels.
    pub covered_by: Option<u32>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DrawCause {
    /// `degenerate` primitives have no area, or lie between samples. An `unchanged` draw writes what was there.
    pub verdict: Verdict,
    pub summary: String,
    /// The responsible parts of `get_pipeline_state`, or the draw's arguments.
    pub state: serde_json::Map<String, Value>,
    pub fix: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StageCount {
    /// `rasterized`, and then the verdict that each stage stands for.
    pub name: String,
    pub count: u64,
}

fn cause(verdict: Verdict, summary: impl Into<String>, state: Value, fix: &str) -> DrawCause {
    let state = if let Value::Object(state) = state {
        state
    } else {
        Default::default()
    };
    DrawCause {
        verdict,
        summary: summary.into(),
        state,
        fix: Some(fix.to_owned()).filter(|fix| !fix.is_empty()),
    }
}

impl Query for ExplainDraw {
    const NAME: &'static str = "explain_draw";
    const GPU: GpuUse = GpuUse::Always;
    type Output = DrawExplanation;

    fn run(&self, frame: &Inspector) -> Result<DrawExplanation> {
        let action = frame.model()?.draw(self.event_id)?;
        let setup = frame.setup(&action.event)?;
        let mut notes = Vec::new();
        let mut stages = Vec::new();
        let mut effect = outcome::Effect::default();
        let mut found = before_rasterizing(frame, action, &setup)?;
        if found.is_none() {
            (stages, found) = stages::count(frame, action, &setup, &mut notes)?;
        }
        let cause = match found {
            Some(found) => found,
            None => effect.judge(frame, action, &setup, &mut notes)?,
        };
        let outcome::Effect {
            changed_pixels,
            changed_region,
            covered_by,
        } = effect;
        Ok(DrawExplanation {
            event_id: self.event_id,
            name: action.name(),
            cause,
            stages,
            changed_pixels,
            changed_region,
            covered_by,
            notes,
        })
    }
}

fn before_rasterizing(frame: &Inspector, action: &Action, setup: &Setup) -> Result<Option<DrawCause>> {
    if frame.is_skipped(&action.event)? {
        return Ok(Some(cause(
            Verdict::Skipped,
            "An experiment skips the draw.",
            json!({}),
            "Remove the experiment.",
        )));
    }
    if let Some(condition) = failed_condition(frame, &action.event)? {
        let name = frame.model()?.objects().name(condition.resource_id);
        let summary = format!(
            "Conditional rendering skips the draw, by the word at {} in '{name}'.",
            condition.byte_offset
        );
        return Ok(Some(cause(
            Verdict::Skipped,
            summary,
            json!({"condition": condition}),
            "Check what writes the condition.",
        )));
    }
    let source = if action.flags.has(ActionFlag::Indirect) {
        "Check what writes its indirect buffer."
    } else {
        "Check the counts that the program passes."
    };
    if action.flags.has(ActionFlag::MeshDispatch) {
        let groups = frame.group_counts(action)?;
        if groups.iter().all(|counts| counts.contains(&0)) {
            return Ok(Some(cause(
                Verdict::NoVertices,
                "The draw launches no workgroup.",
                json!({"groups": groups}),
                source,
            )));
        }
    } else {
        let draws = frame.draw_arguments(action)?;
        let needed = geometry::vertices_of_a_primitive(&setup.fixed);
        if draws
            .iter()
            .all(|draw| draw.num_instances == 0 || draw.num_indices < needed)
        {
            let first = draws.first().copied().unwrap_or_default();
            let summary = match (draws.len(), first.num_instances) {
                (0, _) => "The count of draws is 0.".to_owned(),
                (_, 0) => "The draw has no instance.".to_owned(),
                _ => format!(
                    "A primitive needs {needed} vertices, and the draw has {}.",
                    first.num_indices
                ),
            };
            let summary = if draws.len() > 1 {
                format!(
                    "{summary} None of its {} has more.",
                    counted(draws.len() as u64, "part")
                )
            } else {
                summary
            };
            return Ok(Some(cause(Verdict::NoVertices, summary, json!(first), source)));
        }
    }
    let summary = "The rasteriser discards every primitive.";
    let fix = "Switch rasterizerDiscardEnable off.";
    Ok(setup.fixed.rasterizer.discard.then(|| {
        cause(
            Verdict::RasterizerDiscard,
            summary,
            json!({"rasterizer": {"discard": true}}),
            fix,
        )
    }))
}
