//! GPU times and counters.

mod costliest;
mod driver;
mod export;
mod measure;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::EventId;
pub use vkreel_editing::Counter;

pub use self::costliest::*;
pub use self::driver::*;
pub use self::export::*;
pub use self::measure::Timing;
use self::measure::{Counts, Span, spans_of, time};
pub(super) use self::measure::{count, frame_time};
use super::EventChoice;
use crate::lookups::does_work;
use crate::model::{Action, FrameModel};
use crate::{GpuUse, Inspector, Query, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Granularity {
    #[default]
    Draw,
    Pass,
    Frame,
}

/// Measures GPU time, pipeline statistics and samples passed, for each draw, each pass or the frame.
///
/// A GPU overlaps draws, so a draw's time is how much later it ends than the work before it. Timing each draw slows a
/// frame down: passes give the truer total.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetMetrics {
    /// `draw`, the default, also takes in dispatches, ray launches, clears and copies.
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
    /// In the frame's order. A pass is measured whole if any of its events is chosen.
    pub entries: Vec<MetricsEntry>,
    pub notes: Vec<String>,
}

/// What was measured of one action, one pass or the frame.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MetricsEntry {
    pub event_id: EventId,
    pub end_event: EventId,
    pub name: String,
    /// In `list_passes`.
    pub pass_index: Option<usize>,
    /// The sum of the medians before it.
    pub start_ms: f64,
    pub time_ms: Option<Timing>,
    #[schemars(with = "BTreeMap<String, u64>")]
    pub counters: BTreeMap<Counter, u64>,
    pub driver_counters: BTreeMap<String, f64>,
}

/// What one entry measures.
#[derive(Default)]
struct MeasuredActions<'a> {
    name: String,
    pass_index: Option<usize>,
    actions: Vec<&'a Action>,
    spans: Vec<Span>,
}

impl GetMetrics {
    fn subjects<'a>(&self, model: &'a FrameModel) -> Result<Vec<MeasuredActions<'a>>> {
        let chosen = self.events.actions(model)?;
        let of_action = |action: &'a Action| MeasuredActions {
            name: action.name(),
            pass_index: model.pass_at(&action.event),
            actions: vec![action],
            spans: vec![[action.event; 2]],
        };
        let of_pass = |index: usize| {
            let pass = &model.passes()[index];
            let actions = model.actions_of(pass).iter().collect();
            MeasuredActions {
                name: pass.name.clone(),
                pass_index: Some(index),
                actions,
                spans: spans_of(model, pass),
            }
        };
        let mut passes: Vec<_> = chosen
            .iter()
            .filter_map(|action| model.pass_at(&action.event))
            .collect();
        passes.dedup();
        let passes = passes.into_iter().map(of_pass);
        Ok(match self.granularity.unwrap_or_default() {
            Granularity::Draw => chosen
                .into_iter()
                .filter(|action| does_work(action))
                .map(of_action)
                .collect(),
            Granularity::Pass => passes.collect(),
            Granularity::Frame => {
                let mut whole = MeasuredActions {
                    name: format!("Frame {}", model.number()),
                    ..MeasuredActions::default()
                };
                for pass in passes {
                    whole.actions.extend(pass.actions);
                    whole.spans.extend(pass.spans);
                }
                Vec::from_iter((!whole.actions.is_empty()).then_some(whole))
            }
        })
    }
}

impl Query for GetMetrics {
    const NAME: &'static str = "get_metrics";
    const GPU: GpuUse = GpuUse::Always;
    type Output = Metrics;

    fn run(&self, frame: &Inspector) -> Result<Metrics> {
        let subjects = self.subjects(frame.model()?)?;
        let mut notes = Vec::new();
        let spans = Vec::from_iter(subjects.iter().flat_map(|it| it.spans.iter().copied()));
        let times = time(frame, &spans, self.runs)?;
        let counters = if self.all_counters {
            &Counter::ALL
        } else {
            self.counters.as_deref().unwrap_or_default()
        };
        let actions: Vec<_> = subjects
            .iter()
            .flat_map(|subject| subject.actions.iter().copied())
            .collect();
        let mut counts = count(frame, &actions, counters, &mut notes)?.into_iter();
        let groups: Vec<_> = subjects.iter().map(|subject| &subject.actions[..]).collect();
        let of_driver = count_with_driver(frame, &groups, self.driver_counters.as_deref().unwrap_or_default())?;
        let mut entries = Vec::new();
        let mut next_span = 0;
        let mut start_ms = 0.0;
        for (subject, driver_counters) in subjects.into_iter().zip(of_driver) {
            let MeasuredActions { actions, spans, .. } = subject;
            let own_times = times.runs.iter().map(|run| &run[next_span..][..spans.len()]);
            let time_ms = Timing::of(own_times.map(|run| run.iter().sum()));
            let mut counters = Counts::new();
            for (counter, value) in counts.by_ref().take(actions.len()).flatten() {
                *counters.entry(counter).or_default() += value;
            }
            entries.push(MetricsEntry {
                event_id: actions[0].event.id,
                end_event: actions[actions.len() - 1].event.id,
                name: subject.name,
                pass_index: subject.pass_index,
                start_ms,
                time_ms,
                counters,
                driver_counters,
            });
            next_span += spans.len();
            start_ms += time_ms.map_or(0.0, |time| time.median);
        }
        Ok(Metrics {
            granularity: self.granularity.unwrap_or_default(),
            runs: times.runs.len(),
            frame_time_ms: Timing::of(times.runs.iter().map(|run| run.iter().sum())),
            device: times.device_name,
            entries,
            notes,
        })
    }
}
