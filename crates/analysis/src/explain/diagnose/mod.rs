//! Checks that look for common faults, and the report that runs them all.

/// Declares a constant [`Rule`] for each row.
macro_rules! rules {
    ($($name:ident: $severity:ident $category:ident $code:literal $title:literal $fix:literal;)*) => {
        $(const $name: Rule = Rule {
            severity: Severity::$severity, category: FindingCategory::$category, code: $code, title: $title, fix: $fix,
        };)*
    };
}

mod invalid_values;
mod mobile;
mod precision;
mod report;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, ObjectId};
use vkreel_editing::Setup;

pub use self::invalid_values::*;
pub(super) use self::mobile::attachment_risks;
pub use self::mobile::{DiagnoseMobileRisks, MobileRisks};
pub use self::precision::*;
pub use self::report::*;
use super::counted;
use super::interface::mismatches;
use crate::model::{Action, FrameModel};
use crate::{GpuUse, Inspector, Query, Result};

/// The worst comes first in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "FindingSeverity")]
pub enum Severity {
    High,
    Medium,
    Low,
}

/// The kind of harm that a finding is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FindingCategory {
    Correctness,
    Precision,
    Compatibility,
    Performance,
    GpuSpecific,
}

/// One fault, however many events have it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub severity: Severity,
    pub category: FindingCategory,
    /// The kind of fault, such as `nan_output`.
    pub code: String,
    /// The first event that has it.
    pub event_id: EventId,
    pub event_count: usize,
    /// The image or the shader that it concerns.
    pub resource_id: Option<ObjectId>,
    pub title: String,
    pub detail: String,
    pub fix: String,
}

/// What all findings of one code share.
#[derive(Clone, Copy)]
struct Rule {
    severity: Severity,
    category: FindingCategory,
    code: &'static str,
    title: &'static str,
    fix: &'static str,
}

#[derive(Default)]
struct Findings {
    list: Vec<Finding>,
    /// By detail: the index, and the last event that was counted.
    known: FxHashMap<String, (usize, EventId)>,
}

impl Findings {
    /// Events with the same detail share a finding.
    fn add(&mut self, rule: Rule, event_id: EventId, resource_id: Option<ObjectId>, detail: String) {
        if let Some((index, last)) = self.known.get_mut(&detail) {
            self.list[*index].event_count += usize::from(std::mem::replace(last, event_id) != event_id);
            return;
        }
        self.known.insert(detail.clone(), (self.list.len(), event_id));
        let [code, title, fix] = [rule.code, rule.title, rule.fix].map(str::to_owned);
        self.list.push(Finding {
            severity: rule.severity,
            category: rule.category,
            code,
            event_id,
            event_count: 1,
            resource_id,
            title,
            detail,
            fix,
        });
    }

    fn sorted(mut self) -> Vec<Finding> {
        self.list.sort_by_key(|it| (it.severity, it.category, it.event_id));
        self.list
    }
}

fn summary(findings: &[Finding]) -> String {
    match findings.first() {
        Some(worst) => format!(
            "{}. The worst is at event {}: {}.",
            counted(findings.len() as u64, "finding"),
            worst.event_id,
            worst.title
        ),
        None => "Nothing was found.".to_owned(),
    }
}

/// The draws and dispatches that a check looks at: the event's or, if it is a label or begins a pass, those under it.
fn checked_actions(model: &FrameModel, event_id: Option<EventId>) -> Result<Vec<&Action>> {
    let choice = super::EventChoice {
        event_ids: event_id.map(|id| vec![id]),
        ..Default::default()
    };
    let mut actions = choice.actions(model)?;
    actions.retain(|action| action.runs_shaders());
    Ok(actions)
}

/// Finds shader inputs, outputs and resources that do not match what is bound.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct DiagnoseReflectionMismatch {
    /// An action, a label or the beginning of a pass; by default the whole frame.
    pub event_id: Option<EventId>,
}

/// Where the shaders of the checked events do not match what is bound.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ReflectionMismatches {
    pub summary: String,
    pub checked_events: usize,
    pub findings: Vec<Finding>,
    pub notes: Vec<String>,
}

impl Query for DiagnoseReflectionMismatch {
    const NAME: &'static str = "diagnose_reflection_mismatch";
    const GPU: GpuUse = GpuUse::Never;
    type Output = ReflectionMismatches;

    fn run(&self, frame: &Inspector) -> Result<ReflectionMismatches> {
        let model = frame.model()?;
        let mut findings = Findings::default();
        let mut notes = Vec::new();
        let actions = checked_actions(model, self.event_id)?;
        for action in &actions {
            let state = model.state(&action.event)?;
            if action.event.is_generated() {
                let unchecked = state.blind_spots().into_iter();
                notes.extend(unchecked.map(|it| format!("Event {} was checked only in part. {it}", action.event.id)));
            }
            let found = mismatches(&state, &Setup::at(&state)?).unwrap_or_else(|error| {
                super::add_notes(&mut notes, [format!("A shader was left out: {error}.")]);
                Vec::new()
            });
            for mismatch in found {
                let severity = if mismatch.is_invalid {
                    Severity::High
                } else {
                    Severity::Medium
                };
                let rule = Rule {
                    severity,
                    category: FindingCategory::Correctness,
                    code: mismatch.code,
                    title: "a shader does not match what is bound",
                    fix: mismatch.fix,
                };
                findings.add(rule, action.event.id, None, mismatch.detail);
            }
        }
        let findings = findings.sorted();
        Ok(ReflectionMismatches {
            summary: summary(&findings),
            checked_events: actions.len(),
            findings,
            notes,
        })
    }
}
