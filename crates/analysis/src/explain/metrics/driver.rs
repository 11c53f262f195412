//! The counters that are a driver's own.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::does_work;
pub use crate::editing::DriverCounter;
use crate::model::Action;
use crate::{GpuUse, Inspector, Query, Result};

/// Lists the hardware counters that the replaying GPU offers through `VK_KHR_performance_query`, for `get_metrics`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListDriverCounters {}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DriverCounterList {
    /// Empty if the driver lacks the extension, or keeps it from this user.
    pub counters: Vec<DriverCounter>,
}

impl Query for ListDriverCounters {
    const NAME: &'static str = "list_driver_counters";
    const GPU: GpuUse = GpuUse::Always;
    type Output = DriverCounterList;

    fn run(&self, frame: &Inspector) -> Result<DriverCounterList> {
        let first = frame.model()?.actions().iter().find(|action| does_work(action));
        Ok(DriverCounterList {
            counters: first.map_or(Ok(Vec::new()), |first| frame.driver_counters(first))?,
        })
    }
}

/// The named counters over each group of actions.
pub(super) fn count_with_driver(
    frame: &Inspector,
    groups: &[&[&Action]],
    names: &[String],
) -> Result<Vec<BTreeMap<String, f64>>> {
    let working: Vec<_> = groups
        .iter()
        .copied()
        .flatten()
        .copied()
        .filter(|action| does_work(action))
        .collect();
    let Some(first) = working.first().filter(|_| !names.is_empty()) else {
        return Ok(vec![BTreeMap::new(); groups.len()]);
    };
    let mut rows = frame.count_with_driver(&working, names)?.into_iter();
    let offered = frame.driver_counters(first)?;
    let are_amounts: Vec<_> = names
        .iter()
        .map(|name| offered.iter().any(|it| it.name == *name && it.is_amount()))
        .collect();
    let combine = |group: &&[&Action]| {
        let rows: Vec<_> = rows
            .by_ref()
            .take(group.iter().filter(|action| does_work(action)).count())
            .collect();
        let value = |column: usize| {
            let total = rows.iter().fold(0.0, |total, row| total + row[column]);
            if are_amounts[column] {
                total
            } else {
                total / rows.len().max(1) as f64
            }
        };
        names
            .iter()
            .enumerate()
            .map(|(column, name)| (name.clone(), value(column)))
            .collect()
    };
    Ok(groups.iter().map(combine).collect())
}
