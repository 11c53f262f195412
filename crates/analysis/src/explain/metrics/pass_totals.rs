//! Finds the render passes whose draws' times do not add up to their own.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::measure::{Span, Times, Timing, spans_of, time};
use crate::lookups::does_work;
use crate::model::PassKind;
use crate::{Inspector, Result};

/// Times that differ by less than this part of the pass's own, or by less than they vary, add up.
const TOLERANCE: f64 = 0.2;
const MAX_RUNS: usize = 3;

/// A render pass whose draws' times do not add up to its own.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct UnevenPass {
    /// In `list_passes`.
    pub pass_index: usize,
    pub name: String,
    /// The median of the sum of its draws' times.
    pub draws_ms: f64,
    /// The median of its own time, in runs that time no draw.
    pub pass_ms: f64,
}

fn adds_up(draws: Timing, pass: Timing) -> bool {
    (draws.median - pass.median).abs() <= (TOLERANCE * pass.median).max(draws.spread + pass.spread)
}

/// Each of the `spans`, which have these `times`, is one action. The pass that differs most comes first.
pub(super) fn uneven_passes(frame: &Inspector, spans: &[Span], times: &Times) -> Result<Vec<UnevenPass>> {
    let model = frame.model()?;
    let mut members = BTreeMap::<usize, Vec<usize>>::new();
    for (index, [event, _]) in spans.iter().enumerate() {
        model
            .pass_at(event)
            .inspect(|pass| members.entry(*pass).or_default().push(index));
    }
    // Other passes are timed as the sum of their actions.
    members.retain(|index, own| {
        let pass = &model.passes()[*index];
        let work = model.actions_of(pass).iter().filter(|it| does_work(it));
        pass.kind == PassKind::Render && work.count() == own.len() && spans_of(model, pass).len() == 1
    });
    let whole = Vec::from_iter(
        members
            .keys()
            .flat_map(|index| spans_of(model, &model.passes()[*index])),
    );
    let of_passes = time(frame, &whole, Some(times.runs.len().min(MAX_RUNS) as u32))?;
    let compare = |(place, (&pass_index, own)): (usize, (&usize, &Vec<usize>))| {
        let draws = Timing::of(times.runs.iter().map(|run| own.iter().map(|span| run[*span]).sum()))?;
        let pass = Timing::of(of_passes.runs.iter().map(|run| run[place]))?;
        (!adds_up(draws, pass)).then(|| UnevenPass {
            pass_index,
            name: model.passes()[pass_index].name.clone(),
            draws_ms: draws.median,
            pass_ms: pass.median,
        })
    };
    let mut uneven = Vec::from_iter(members.iter().enumerate().filter_map(compare));
    let gap = |it: &UnevenPass| (it.draws_ms - it.pass_ms).abs();
    uneven.sort_by(|one, other| gap(other).total_cmp(&gap(one)));
    Ok(uneven)
}

pub(super) fn uneven_note(uneven: &[UnevenPass]) -> Option<String> {
    let worst = uneven.first()?;
    let cause = match worst.draws_ms < worst.pass_ms {
        true => "Loads, clears and resolves belong to no draw, and a GPU may put off shading until a pass ends",
        false => "Timing each draw keeps the GPU from overlapping them",
    };
    let rest = (uneven.len() > 1).then(|| format!(" It is so in {} passes in all.", uneven.len()));
    Some(format!(
        "The times of the draws do not add up to their pass's: in '{}' they sum to {:.3} ms, and the pass takes {:.3} ms. \
         {cause}.{} Trust the times of passes.",
        worst.name,
        worst.draws_ms,
        worst.pass_ms,
        rest.unwrap_or_default(),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_add_up_within_a_fifth_or_within_their_spread() {
        let timing = |median, spread| Timing {
            median,
            spread,
            ..Timing::default()
        };
        assert!(adds_up(timing(1.1, 0.0), timing(1.0, 0.0)) && adds_up(timing(1.5, 0.3), timing(1.0, 0.3)));
        assert!(!adds_up(timing(0.1, 0.0), timing(1.0, 0.1)) && !adds_up(timing(1.5, 0.1), timing(1.0, 0.1)));
    }
}
