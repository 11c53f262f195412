//! Times and counts stretches of a frame.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_editing::{Counter, QueryKind, QuerySlot, RunPlan};

use crate::explain::{add_notes, failed_condition, workgroup_size};
use crate::lookups::does_work;
use crate::model::{Action, ActionFlag, Event, FrameModel, Pass, PassKind};
use crate::{Inspector, QueryError, Result};

const DEFAULT_RUNS: u32 = 5;
const MAX_RUNS: u32 = 1000;

/// Milliseconds, over several runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Timing {
    pub median: f64,
    pub min: f64,
    pub max: f64,
    /// The interquartile range.
    pub spread: f64,
}

impl Timing {
    /// `None` if there was no run.
    pub(super) fn of(times: impl Iterator<Item = f64>) -> Option<Self> {
        let mut times: Vec<_> = times.collect();
        times.sort_by(f64::total_cmp);
        let last = times.len().checked_sub(1)?;
        let quantile = |share: f64| {
            let place = share * last as f64;
            let [low, high] = [place.floor(), place.ceil()].map(|index| times[index as usize]);
            low + (high - low) * place.fract()
        };
        Some(Self {
            median: quantile(0.5),
            min: times[0],
            max: times[last],
            spread: quantile(0.75) - quantile(0.25),
        })
    }
}

/// The events from one to another, which lie in one batch.
pub(super) type Span = [Event; 2];

/// Work outside render passes may be spread over several submits, and the time between those is not the GPU's.
pub(super) fn spans_of(model: &FrameModel, pass: &Pass) -> Vec<Span> {
    match model.actions_of(pass) {
        [first, .., last] if pass.kind == PassKind::Render => vec![[first.event, last.event]],
        actions => actions
            .iter()
            .filter(|action| does_work(action))
            .map(|action| [action.event; 2])
            .collect(),
    }
}

#[derive(Default)]
pub(super) struct Times {
    /// For each run, the milliseconds of each span.
    pub runs: Vec<Vec<f64>>,
    pub device_name: String,
}

/// The spans are in order and apart.
pub(super) fn time(frame: &Inspector, spans: &[Span], runs: Option<u32>) -> Result<Times> {
    let runs = QueryError::check_index("runs", runs.unwrap_or(DEFAULT_RUNS), (MAX_RUNS + 1).into())?;
    let model = frame.model()?;
    let mut times = Times::default();
    let Some([_, last]) = spans.last().filter(|_| runs > 0) else {
        return Ok(times);
    };
    // A pass that is cut short would lose its resolves.
    let stop = model.pass_at(last).map_or(last.id, |pass| {
        model.actions()[model.passes()[pass].actions.end - 1].event.id
    });
    let subpass_of = |[first, last]: &Span| {
        model
            .subpass_at(first)
            .filter(|_| first.position == last.position)
            .map(|it| it.events.start)
    };
    let action_number = |event: &Event| model.actions_until(event).len();
    // Neighbours in a subpass share a timestamp, which halves what measuring adds.
    let follows = |pair: &[Span]| {
        let between = &model.actions()[action_number(&pair[0][1])..action_number(&pair[1][0]) - 1];
        subpass_of(&pair[0]).is_some() && subpass_of(&pair[0]) == subpass_of(&pair[1]) && !between.iter().any(does_work)
    };
    let shares_start: Vec<_> = [false].into_iter().chain(spans.windows(2).map(follows)).collect();
    let mut events = spans.concat();
    events.dedup_by_key(|event| event.position);
    let mut plan = RunPlan::at(events).with(QueryKind::Time, 2);
    plan.stop = stop;
    frame.warm_up(last)?;
    for _ in 0..runs {
        let mut starts = Vec::<QuerySlot>::new();
        let mut ends = Vec::<QuerySlot>::new();
        let (_, measured) = frame.run("timing the frame", &plan, |step, _| {
            let span @ [first, last] = &spans[ends.len()];
            if step.event.position == first.position {
                starts.push(match ends.last().filter(|_| shares_start[ends.len()]) {
                    Some(shared) => *shared,
                    None => step.timestamp(subpass_of(span).is_some())?,
                });
            }
            step.keep()?;
            if step.event.position == last.position {
                ends.push(step.timestamp(subpass_of(span).is_some())?);
            }
            Ok(())
        })?;
        let lengths = (0..ends.len()).map(|span| measured.milliseconds(starts[span], ends[span]));
        times.runs.push(lengths.collect());
        times.device_name = measured.device_name;
    }
    Ok(times)
}

/// The GPU time of all passes together.
pub(in crate::explain) fn frame_time(frame: &Inspector, runs: Option<u32>) -> Result<Option<Timing>> {
    let model = frame.model()?;
    let spans: Vec<_> = model.passes().iter().flat_map(|pass| spans_of(model, pass)).collect();
    Ok(Timing::of(
        time(frame, &spans, runs)?.runs.iter().map(|run| run.iter().sum()),
    ))
}

pub(in crate::explain) type Counts = BTreeMap<Counter, u64>;

/// The counts of each action, in a run of their own, since counting takes time.
pub(in crate::explain) fn count(
    frame: &Inspector,
    actions: &[&Action],
    counters: &[Counter],
    notes: &mut Vec<String>,
) -> Result<Vec<Counts>> {
    if counters.is_empty() {
        return Ok(vec![Counts::new(); actions.len()]);
    }
    let wants_samples = counters.contains(&Counter::SamplesPassed);
    let wants_statistics = counters.iter().any(|counter| *counter < Counter::ComputeInvocations);
    // Only draws take queries. Other actions may be calls on a queue, which a plan cannot hold.
    let draws = Vec::from_iter(actions.iter().filter(|action| action.is_draw()));
    let plan = RunPlan::at(draws.iter().map(|draw| draw.event))
        .with(QueryKind::Samples, wants_samples.into())
        .with(QueryKind::Statistics, wants_statistics.into());
    let (slots, measured) = frame.run("counting the frame's work", &plan, |step, index| {
        let is_mesh = draws[index].flags.has(ActionFlag::MeshDispatch);
        if is_mesh && wants_statistics {
            step.note("Vulkan's pipeline statistics cannot be counted around mesh draws, whose counts are 0 here.");
        }
        let mut begin = |kind, is_wanted: bool| is_wanted.then(|| step.begin_count(kind)).transpose();
        let statistics = begin(QueryKind::Statistics, wants_statistics && !is_mesh)?;
        let samples = begin(QueryKind::Samples, wants_samples)?;
        step.keep()?;
        samples
            .into_iter()
            .chain(statistics)
            .for_each(|slot| step.end_count(slot));
        Ok((statistics, samples))
    })?;
    let mut slots = slots.into_iter();
    let counts = |action: &&Action| {
        let (statistics, samples) = action.is_draw().then(|| slots.next()).flatten().unwrap_or_default();
        let value = |counter| match counter {
            Counter::ComputeInvocations => compute_invocations(frame, action),
            Counter::SamplesPassed => Ok(samples.map_or(0, |slot| measured.samples(slot))),
            _ => Ok(statistics.map_or(0, |slot| measured.statistic(slot, counter))),
        };
        counters
            .iter()
            .map(|counter| Ok((*counter, value(*counter)?)))
            .collect()
    };
    let all = actions.iter().map(counts).collect();
    add_notes(notes, measured.notes);
    all
}

/// The arguments give them exactly, and Mesa 22's lavapipe crashes on their query unless both kinds of pipeline are bound.
fn compute_invocations(frame: &Inspector, action: &Action) -> Result<u64> {
    let event = &action.event;
    if !action.flags.has(ActionFlag::Dispatch) || frame.is_skipped(event)? || failed_condition(frame, event)?.is_some()
    {
        return Ok(0);
    }
    let size = workgroup_size(frame, event)?.unwrap_or_default();
    let groups = frame.group_counts(action)?.first().copied().unwrap_or_default();
    Ok(size
        .into_iter()
        .chain(groups)
        .map(u64::from)
        .fold(1, u64::saturating_mul))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_slow_run_moves_neither_the_median_nor_the_spread() {
        let timing = Timing::of([3.0, 1.0, 90.0, 2.0, 4.0].into_iter());
        assert_eq!(
            timing,
            Some(Timing {
                median: 3.0,
                min: 1.0,
                max: 90.0,
                spread: 2.0
            })
        );
    }
}
