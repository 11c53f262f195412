//! All checks at once.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{DiagnoseMobileRisks, DiagnoseNegativeValues, DiagnosePrecisionIssues, DiagnoseReflectionMismatch};
use super::{Finding, FindingCategory, Findings, Rule, Severity, summary};
use crate::explain::{AnalyzeBandwidth, AnalyzeOverdraw, GetPassTiming, TimedPass, Timing, add_notes};
use crate::{GpuUse, Inspector, Query, QueryError, Result};

const LISTED_PASSES: usize = 5;
/// At 60 frames a second, about all the bandwidth that a phone or an integrated GPU has.
const HEAVY_MEGABYTES: f64 = 500.0;

rules! {
    OVERDRAW: Medium Performance "overdraw" "pixels are shaded many times"
        "Draw opaque objects front to back or after a depth pass, and make blended ones fewer or tighter.";
    BANDWIDTH: Medium Performance "bandwidth" "heavy memory traffic"
        "Use smaller or narrower targets and compressed textures, and merge full-screen passes.";
}

/// Runs every diagnostic, with timing, overdraw and bandwidth. The worst finding comes first, with its event and a fix.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    /// How often the frame is timed; 5 by default, and 0 for no times.
    pub runs: Option<u32>,
}

/// What all the diagnostics find in a frame, with its time, overdraw and bandwidth.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct FrameReport {
    pub summary: String,
    pub frame_time_ms: Option<Timing>,
    /// After the depth and stencil tests, on the target that is drawn to most.
    pub average_overdraw: Option<f64>,
    pub estimated_bandwidth_mb: Option<f64>,
    pub findings: Vec<Finding>,
    pub costliest_passes: Vec<TimedPass>,
    /// Also names each check that could not be made.
    pub notes: Vec<String>,
}

/// A check that this frame or this GPU does not allow does not stop the others.
fn attempt<Q: Query>(query: Q, frame: &Inspector, notes: &mut Vec<String>) -> Result<Option<Q::Output>> {
    match query.run(frame) {
        Err(QueryError::Unavailable(cause) | QueryError::Shader(cause)) => {
            notes.push(format!("{} was left out: {cause}.", Q::NAME));
            Ok(None)
        }
        outcome => outcome.map(Some),
    }
}

impl Query for Report {
    const NAME: &'static str = "report";
    const GPU: GpuUse = GpuUse::Always;
    type Output = FrameReport;

    fn run(&self, frame: &Inspector) -> Result<FrameReport> {
        let mut notes = Vec::new();
        let mut found = Findings::default();
        let timing = GetPassTiming {
            granularity: None,
            top_n: Some(LISTED_PASSES),
            runs: self.runs,
        };
        let timing = if self.runs == Some(0) {
            None
        } else {
            attempt(timing, frame, &mut notes)?
        };
        let overdraw = AnalyzeOverdraw {
            sample_count: Some(1),
            after_tests: true,
            ..AnalyzeOverdraw::default()
        };
        let overdraw = if frame.model()?.draws().next().is_some() {
            attempt(overdraw, frame, &mut notes)?
        } else {
            None
        };
        if let Some(it) = &overdraw
            && let Some(event_id) = it.heaviest_event
            && it.severity != Severity::Low
        {
            let detail = format!(
                "The covered pixels of '{}' are shaded {:.1} times on average, and up to {} times.",
                it.name, it.average_overdraw, it.max_overdraw
            );
            let severity = it.severity;
            found.add(
                Rule { severity, ..OVERDRAW },
                event_id,
                Some(it.resource_id.into()),
                detail,
            );
        }
        let bandwidth = attempt(AnalyzeBandwidth {}, frame, &mut notes)?;
        if let Some(it) = &bandwidth
            && let Some(pass) = it.passes.first()
            && it.estimated_total_bandwidth_mb > HEAVY_MEGABYTES
        {
            let detail = format!(
                "The frame moves an estimated {:.0} MB, {:.0} of them in '{}'.",
                it.estimated_total_bandwidth_mb, pass.estimated_total_mb, pass.name
            );
            found.add(BANDWIDTH, pass.start_event, None, detail);
        }
        let values = attempt(DiagnoseNegativeValues::default(), frame, &mut notes)?.map(|it| (it.findings, it.notes));
        let mismatches =
            attempt(DiagnoseReflectionMismatch::default(), frame, &mut notes)?.map(|it| (it.findings, it.notes));
        let precision =
            attempt(DiagnosePrecisionIssues::default(), frame, &mut notes)?.map(|it| (it.findings, Vec::new()));
        let mut mobile =
            attempt(DiagnoseMobileRisks::default(), frame, &mut notes)?.map(|it| (it.findings, Vec::new()));
        mobile
            .iter_mut()
            .for_each(|(findings, _)| findings.retain(|finding| finding.category != FindingCategory::Precision));
        for (more, remarks) in [values, mismatches, precision, mobile].into_iter().flatten() {
            found.list.extend(more);
            add_notes(&mut notes, remarks);
        }
        let findings = found.sorted();
        Ok(FrameReport {
            summary: summary(&findings),
            frame_time_ms: timing.as_ref().and_then(|it| it.frame_time_ms),
            average_overdraw: overdraw.map(|it| it.average_overdraw),
            estimated_bandwidth_mb: bandwidth.map(|it| it.estimated_total_bandwidth_mb),
            findings,
            costliest_passes: timing.map(|it| it.passes).unwrap_or_default(),
            notes,
        })
    }
}
