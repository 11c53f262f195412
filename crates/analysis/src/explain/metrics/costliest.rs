//! The passes or draws that take longest.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, ImageId, PipelineId};

use super::{GetMetrics, Granularity, Timing};
use crate::lookups::{direct_draw, vertex_count};
use crate::{GpuUse, Inspector, Query, QueryError, Result};

const UNIT: &str = "ms";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TimingGranularity {
    #[default]
    Pass,
    DrawCall,
    Pipeline,
    Label,
}

/// The measured GPU time of the costliest passes, draws, pipelines or labels, worst first.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetPassTiming {
    /// `pass` by default.
    pub granularity: Option<TimingGranularity>,
    /// The most entries to give; 20 by default.
    pub top_n: Option<usize>,
    /// How often the frame is timed; 5 by default.
    pub runs: Option<u32>,
}

/// The passes or the draws that take the GPU longest, worst first.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PassTimings {
    pub granularity: TimingGranularity,
    /// Always true: vkreel does not fall back on estimates.
    pub has_real_timing: bool,
    pub timing_unit: String,
    pub top_n: usize,
    pub runs: usize,
    pub device: String,
    /// Of all passes, or of all draws and other work.
    pub frame_time_ms: Option<Timing>,
    pub total_passes: usize,
    pub total_draw_calls: usize,
    /// Only for `pass`.
    pub passes: Vec<TimedPass>,
    /// Empty for `pass`.
    pub entries: Vec<TimedDraw>,
    pub note: String,
    /// Why the times may mislead.
    pub notes: Vec<String>,
}

/// The GPU time of one pass, and what it draws.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TimedPass {
    /// In `list_passes`.
    pub pass_index: usize,
    pub name: String,
    pub start_event: EventId,
    pub end_event: EventId,
    pub time_ms: Timing,
    /// The median, under `renderdoc_parser`'s name.
    pub estimated_cost: f64,
    /// Of the frame's time, from 0 to 1.
    pub share: f64,
    pub draw_count: usize,
    /// Without those of indirect draws and multi-draws.
    pub total_vertices: u64,
    pub render_targets: Vec<ImageId>,
    pub rt_summary: String,
}

/// The GPU time of one draw or other action that does work, or of all those of a pipeline or a label.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TimedDraw {
    pub event_id: EventId,
    pub name: String,
    /// As in `get_metrics`.
    pub pipeline_id: Option<PipelineId>,
    pub pipeline_name: Option<String>,
    pub action_count: usize,
    pub time_ms: Timing,
    /// The median, under `renderdoc_parser`'s name.
    pub estimated_cost: f64,
    pub timing_unit: String,
    pub vertex_count: u64,
}

impl Query for GetPassTiming {
    const NAME: &'static str = "get_pass_timing";
    const GPU: GpuUse = GpuUse::Always;
    type Output = PassTimings;

    fn run(&self, frame: &Inspector) -> Result<PassTimings> {
        if self.runs == Some(0) {
            return Err(QueryError::bad_argument("runs", 0, "a time needs at least one run"));
        }
        let model = frame.model()?;
        let granularity = self.granularity.unwrap_or_default();
        let top_n = self.top_n.unwrap_or(20);
        let measured = match granularity {
            TimingGranularity::Pass => Granularity::Pass,
            TimingGranularity::DrawCall => Granularity::Draw,
            TimingGranularity::Pipeline => Granularity::Pipeline,
            TimingGranularity::Label => Granularity::Label,
        };
        let metrics = GetMetrics {
            granularity: Some(measured),
            runs: self.runs,
            ..GetMetrics::default()
        }
        .run(frame)?;
        let mut timed: Vec<_> = metrics
            .entries
            .into_iter()
            .filter_map(|entry| Some((entry.time_ms?, entry)))
            .collect();
        timed.sort_by(|one, other| other.0.median.total_cmp(&one.0.median));
        let total = timed
            .iter()
            .map(|(time, _)| time.median)
            .sum::<f64>()
            .max(f64::MIN_POSITIVE);
        let mut passes = Vec::new();
        let mut entries = Vec::new();
        for (time_ms, entry) in timed.into_iter().take(top_n) {
            let name = entry.name;
            let event_id = entry.event_id;
            let estimated_cost = time_ms.median;
            let Some(pass_index) = entry.pass_index.filter(|_| measured == Granularity::Pass) else {
                let own = entry
                    .event_ids
                    .iter()
                    .chain(entry.event_ids.is_empty().then_some(&event_id));
                let draws = own.filter_map(|id| direct_draw(model.action(*id).ok()?));
                let vertex_count = draws.map(vertex_count).fold(0, u64::saturating_add);
                entries.push(TimedDraw {
                    event_id,
                    name,
                    pipeline_id: entry.pipeline_id,
                    pipeline_name: entry.pipeline_name,
                    action_count: entry.action_count,
                    time_ms,
                    estimated_cost,
                    timing_unit: UNIT.to_owned(),
                    vertex_count,
                });
                continue;
            };
            let pass = &model.passes()[pass_index];
            let targets = model.targets_of(pass);
            let draws = model.actions_of(pass).iter().filter(|action| action.is_draw());
            let summaries = targets
                .iter()
                .map(|it| format!("{}x{} {}", it.size[0], it.size[1], it.format));
            passes.push(TimedPass {
                pass_index,
                name,
                start_event: event_id,
                end_event: entry.end_event,
                time_ms,
                estimated_cost,
                share: time_ms.median / total,
                draw_count: draws.clone().count(),
                total_vertices: draws
                    .filter_map(direct_draw)
                    .map(vertex_count)
                    .fold(0, u64::saturating_add),
                render_targets: targets.iter().map(|target| target.resource_id).collect(),
                rt_summary: Vec::from_iter(summaries).join(", "),
            });
        }
        let mut notes = metrics.notes;
        let launches = model
            .actions()
            .iter()
            .filter(|it| it.runs_shaders() && !it.is_draw())
            .count();
        if measured == Granularity::Pass && model.draws().next().is_none() && launches > model.passes().len() {
            notes.push("The frame draws nothing. The granularity `pipeline` gives the time of each kernel.".to_owned());
        }
        Ok(PassTimings {
            granularity,
            has_real_timing: true,
            timing_unit: UNIT.to_owned(),
            top_n,
            runs: metrics.runs,
            note: format!(
                "Each time is the median of {} runs on {}.",
                metrics.runs, metrics.device
            ),
            notes,
            device: metrics.device,
            frame_time_ms: metrics.frame_time_ms,
            total_passes: model.passes().len(),
            total_draw_calls: model.draws().count(),
            passes,
            entries,
        })
    }
}
