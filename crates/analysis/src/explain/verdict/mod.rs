//! Why a draw does not show.

mod causes;
mod geometry;
mod outcome;
mod stages;
mod subject;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use vkreel_codec::ids::EventId;

use self::causes::cause;
pub use self::causes::{DrawCause, StageCount, Verdict};
use self::subject::Subject;
use super::{add_notes, counted, failed_condition};
use crate::contents::check_view;
use crate::model::{Action, ActionFlag, Rectangle};
use crate::{GpuUse, Inspector, Query, QueryError, Result};

/// Each takes several runs.
const MAX_EXPLAINED_SUB_DRAWS: usize = 16;

/// Finds the stage at which a draw vanishes, and the state that is responsible.
///
/// It draws the draw again with one stage after another switched on, and counts the samples that are left.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ExplainDraw {
    /// A draw.
    pub event_id: EventId,
    /// One view of a multiview pass; by default all together.
    pub view: Option<u32>,
    /// One draw of an indirect draw or a multi-draw, from 0, as if it were the last; by default all together.
    pub sub_draw: Option<u32>,
}

/// Whether a draw shows and, if not, why.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DrawExplanation {
    pub event_id: EventId,
    pub name: String,
    #[serde(flatten)]
    pub cause: DrawCause,
    /// The samples that are left after each stage, in order.
    pub stages: Vec<StageCount>,
    /// In the attachment that it changes most.
    pub changed_pixels: u64,
    pub changed_region: Option<Rectangle>,
    /// For `overdrawn`: the first event to cover one of its pixels.
    pub covered_by: Option<EventId>,
    pub notes: Vec<String>,
}

impl Query for ExplainDraw {
    const NAME: &'static str = "explain_draw";
    const GPU: GpuUse = GpuUse::Always;
    type Output = DrawExplanation;

    fn run(&self, frame: &Inspector) -> Result<DrawExplanation> {
        let action = frame.model()?.draw(self.event_id)?;
        if action.event.is_generated() && self.sub_draw.is_none() {
            return self.of_sequences(frame, action);
        }
        self.explain(frame, &frame.at_sub_draw(action, self.sub_draw.unwrap_or(0))?)
    }
}

impl ExplainDraw {
    /// Generated commands have no one state, so this is of their first sub-draw that shows, or else their first.
    fn of_sequences(&self, frame: &Inspector, action: &Action) -> Result<DrawExplanation> {
        let (model, mut sub_draws) = (frame.model()?, Vec::new());
        for launch in frame.launches(&action.event)? {
            model.refuse_generated(&launch, "explain")?;
            sub_draws.extend(model.sub_draws_of(&launch).into_iter().flatten());
        }
        let mut found = None;
        for index in sub_draws.iter().take(MAX_EXPLAINED_SUB_DRAWS) {
            let own = Self {
                sub_draw: Some(*index),
                ..self.clone()
            }
            .run(frame)?;
            let shows = own.cause.verdict == Verdict::Visible;
            found = found.filter(|_| !shows).or(Some((index, own)));
            if shows {
                break;
            }
        }
        let Some((index, mut explained)) = found else {
            return self.explain(frame, action);
        };
        let others = match explained.cause.verdict {
            Verdict::Visible => "the first that shows".to_owned(),
            _ => format!(
                "and none of the first {} shows",
                sub_draws.len().min(MAX_EXPLAINED_SUB_DRAWS)
            ),
        };
        explained.notes.push(format!(
            "This is of sub-draw {index} alone, {others}. The generated commands have {} with work: give a sub_draw for another.",
            sub_draws.len()
        ));
        Ok(explained)
    }

    fn explain(&self, frame: &Inspector, action: &Action) -> Result<DrawExplanation> {
        let outside = || QueryError::Unavailable(format!("event {} draws outside any render pass", self.event_id));
        let subpass = frame.model()?.subpass_at(&action.event).ok_or_else(outside)?;
        frame.up_to_sub_draw(&action.event, self.sub_draw, || Ok(()))?;
        let subject = Subject {
            action,
            subpass,
            setup: frame.setup(&action.event)?,
            view: self.view.map(|view| check_view(Some(subpass), view)).transpose()?,
            sub_draw: self.sub_draw,
        };
        let mut notes = Vec::new();
        let mut stages = Vec::new();
        let mut effect = outcome::DrawEffect::default();
        let mut found = before_rasterizing(frame, &subject)?;
        if found.is_none() {
            (stages, found) = stages::count(frame, &subject, &mut notes)?;
        }
        let cause = match found {
            Some(found) => found,
            None => effect.judge(frame, &subject, &mut notes)?,
        };
        // Only a run with the experiments alone finds what they leave in doubt.
        if !frame.experiments()?.is_empty() {
            frame.warm_up(&action.event)?;
        }
        add_notes(&mut notes, frame.experiment_notes()?);
        Ok(DrawExplanation {
            event_id: self.event_id,
            name: action.name(),
            cause,
            stages,
            changed_pixels: effect.changed_pixels,
            changed_region: effect.changed_region,
            covered_by: effect.covered_by,
            notes,
        })
    }
}

fn before_rasterizing(frame: &Inspector, subject: &Subject) -> Result<Option<DrawCause>> {
    let (action, setup) = (subject.action, &subject.setup);
    let found = |verdict, summary: &str, state, fix| Ok(Some(cause(verdict, summary, state, fix)));
    if frame.is_skipped(&action.event)? {
        let fix = "Remove the experiment.";
        return found(Verdict::Skipped, "An experiment skips the draw.", json!({}), fix);
    }
    if let Some(condition) = failed_condition(frame, &action.event)? {
        let name = frame.model()?.objects().name(condition.resource_id);
        let summary = format!(
            "Conditional rendering skips the draw, by the word at {} in '{name}'.",
            condition.byte_offset
        );
        let state = json!({"condition": condition});
        return found(Verdict::Skipped, &summary, state, "Check what writes the condition.");
    }
    let source = if action.flags.has(ActionFlag::Indirect) {
        "Check what writes its indirect buffer."
    } else {
        "Check the counts that the program passes."
    };
    if action.flags.has(ActionFlag::MeshDispatch) {
        let groups = subject.own(frame.group_counts(action)?);
        if groups.iter().all(|counts| counts.contains(&0)) {
            let state = json!({"groups": groups});
            return found(Verdict::NoVertices, "The draw launches no workgroup.", state, source);
        }
    } else {
        let draws = subject.own(frame.draw_arguments(action)?);
        let needed = geometry::vertices_of_a_primitive(&setup.fixed);
        if draws
            .iter()
            .all(|draw| draw.num_instances == 0 || draw.num_indices < needed)
        {
            let first = draws.first().copied().unwrap_or_default();
            let mut summary = match (draws.len(), first.num_instances) {
                (0, _) => "The count of draws is 0.".to_owned(),
                (_, 0) => "The draw has no instance.".to_owned(),
                _ => format!(
                    "A primitive needs {needed} vertices, and the draw has {}.",
                    first.num_indices
                ),
            };
            if draws.len() > 1 {
                summary += &format!(" None of its {} has more.", counted(draws.len() as u64, "part"));
            }
            return found(Verdict::NoVertices, &summary, json!(first), source);
        }
    }
    let summary = "The rasteriser discards every primitive.";
    let fix = "Switch rasterizerDiscardEnable off.";
    let state = json!({"rasterizer": {"discard": true}});
    let discarded = cause(Verdict::RasterizerDiscard, summary, state, fix);
    Ok(setup.fixed.rasterizer.discard.then_some(discarded))
}
