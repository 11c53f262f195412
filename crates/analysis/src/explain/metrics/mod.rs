//! GPU times and counters.

mod costliest;
mod driver;
mod export;
mod measure;
mod pass_totals;
mod subjects;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, PipelineId};
pub use vkreel_editing::Counter;

pub use self::costliest::*;
pub use self::driver::*;
pub use self::export::*;
pub use self::measure::Timing;
use self::measure::{Counts, time};
pub(super) use self::measure::{count, frame_time};
pub use self::pass_totals::UnevenPass;
use self::pass_totals::{uneven_note, uneven_passes};
pub use self::subjects::Granularity;
use self::subjects::subjects;
use super::EventChoice;
use crate::lookups::does_work;
use crate::{GpuUse, Inspector, Query, Result};

/// Measures GPU time, pipeline statistics and samples passed, by draw, pass, pipeline or label, or of the frame.
///
/// A GPU overlaps draws, so a draw's time is how much later it ends than the work before it. Timing each draw slows a
/// frame down: passes give the truer total.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetMetrics {
    /// `draw`, the default, also takes in dispatches, ray launches, clears and copies. `pipeline` and `label` sum those.
    pub granularity: Option<Granularity>,
    /// How often the frame is timed; 5 by default, and 0 for no times.
    pub runs: Option<u32>,
    /// What to count; by default nothing.
    pub counters: Option<Vec<Counter>>,
    /// Count all that `counters` can name.
    #[serde(default)]
    pub all_counters: bool,
    /// Names from `list_driver_counters`. Over several events, amounts are summed and levels are averaged.
    pub driver_counters: Option<Vec<String>>,
    #[serde(flatten)]
    pub events: EventChoice,
    /// How many levels of labels count; by default all, so that work counts for its innermost label alone.
    #[schemars(extend("x-last" = true))]
    pub label_depth: Option<usize>,
}

/// The GPU times and counters of the chosen events.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Metrics {
    pub granularity: Granularity,
    pub runs: usize,
    /// The GPU that was timed.
    pub device: String,
    /// Of all entries together.
    pub frame_time_ms: Option<Timing>,
    /// In the frame's order; pipelines and labels with the costliest first. A pass is measured whole if any of its events
    /// is chosen.
    pub entries: Vec<MetricsEntry>,
    /// Where draws were timed: the passes to whose time theirs do not add up, worst first.
    pub uneven_passes: Vec<UnevenPass>,
    pub notes: Vec<String>,
}

/// What was measured of one action, pass, pipeline or label, or of the frame.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MetricsEntry {
    pub event_id: EventId,
    pub end_event: EventId,
    pub name: String,
    /// In `list_passes`.
    pub pass_index: Option<usize>,
    /// These are null unless all that the entry measures has the same. Shader objects have no pipeline.
    pub pipeline_id: Option<PipelineId>,
    /// The pipeline's debug name or, without one, that of its shaders, their entry point or their source file.
    /// A compute pipeline that has none of those goes by its id and the element types that it reads and writes.
    pub pipeline_name: Option<String>,
    pub workgroup_size: Option<[u32; 3]>,
    /// The labels around it, outermost first, with ` / ` between them.
    pub label: Option<String>,
    /// The draws, dispatches and other actions that it measures.
    pub action_count: usize,
    /// Those actions, for a pipeline or a label.
    pub event_ids: Vec<EventId>,
    /// The sum of the medians before it.
    pub start_ms: f64,
    pub time_ms: Option<Timing>,
    #[schemars(with = "BTreeMap<String, u64>")]
    pub counters: BTreeMap<Counter, u64>,
    pub driver_counters: BTreeMap<String, f64>,
}

impl Query for GetMetrics {
    const NAME: &'static str = "get_metrics";
    const GPU: GpuUse = GpuUse::Always;
    type Output = Metrics;

    fn run(&self, frame: &Inspector) -> Result<Metrics> {
        let (model, granularity) = (frame.model()?, self.granularity.unwrap_or_default());
        let label_depth = self.label_depth.unwrap_or(usize::MAX);
        let subjects = subjects(model, &self.events.actions(model)?, granularity, label_depth)?;
        let is_grouped = matches!(granularity, Granularity::Pipeline | Granularity::Label);
        let mut spans = Vec::from_iter(subjects.iter().flat_map(|it| it.spans.iter().copied()));
        spans.sort_by_key(|[first, _]| first.position);
        let times = time(frame, &spans, self.runs)?;
        let uneven_passes = match is_grouped || granularity == Granularity::Draw {
            true => uneven_passes(frame, &spans, &times)?,
            false => Vec::new(),
        };
        let mut notes = Vec::from_iter(uneven_note(&uneven_passes));
        let counters = if self.all_counters {
            &Counter::ALL
        } else {
            self.counters.as_deref().unwrap_or_default()
        };
        let mut actions = Vec::from_iter(subjects.iter().flat_map(|subject| subject.actions.iter().copied()));
        actions.sort_by_key(|action| action.event.position);
        let counts = count(frame, &actions, counters, &mut notes)?;
        let groups: Vec<_> = subjects.iter().map(|subject| &subject.actions[..]).collect();
        let of_driver = count_with_driver(frame, &groups, self.driver_counters.as_deref().unwrap_or_default())?;
        let mut entries = Vec::new();
        for (subject, driver_counters) in subjects.into_iter().zip(of_driver) {
            let own_spans = subject.spans.iter();
            let own_spans =
                Vec::from_iter(own_spans.map(|own| spans.partition_point(|it| it[0].position < own[0].position)));
            let mut counters = Counts::new();
            for own in &subject.actions {
                for (counter, value) in &counts[actions.partition_point(|it| it.event.position < own.event.position)] {
                    *counters.entry(*counter).or_default() += value;
                }
            }
            let work = Vec::from_iter(subject.actions.iter().filter(|it| does_work(it)).map(|it| it.event.id));
            entries.push(MetricsEntry {
                event_id: subject.actions[0].event.id,
                end_event: subject.actions[subject.actions.len() - 1].event.id,
                name: subject.name,
                pass_index: subject.pass_index,
                pipeline_id: subject.kernel.as_ref().and_then(|it| it.pipeline_id),
                workgroup_size: subject.kernel.as_ref().and_then(|it| it.workgroup_size),
                pipeline_name: subject.kernel.map(|it| it.name.clone()),
                label: subject.label,
                action_count: work.len(),
                event_ids: if is_grouped { work } else { Vec::new() },
                start_ms: 0.0,
                time_ms: Timing::of(
                    times
                        .runs
                        .iter()
                        .map(|run| own_spans.iter().map(|span| run[*span]).sum()),
                ),
                counters,
                driver_counters,
            });
        }
        let median = |entry: &MetricsEntry| entry.time_ms.map_or(0.0, |time| time.median);
        if is_grouped {
            entries.sort_by(|one, other| median(other).total_cmp(&median(one)));
        }
        for index in 1..entries.len() {
            entries[index].start_ms = entries[index - 1].start_ms + median(&entries[index - 1]);
        }
        Ok(Metrics {
            granularity,
            runs: times.runs.len(),
            frame_time_ms: Timing::of(times.runs.iter().map(|run| run.iter().sum())),
            device: times.device_name,
            entries,
            uneven_passes,
            notes,
        })
    }
}
