//! The counters that are a driver's own.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::DeviceId;
pub use vkreel_editing::DriverCounter;
use vkreel_editing::{RunPlan, RunStep};

use crate::lookups::does_work;
use crate::model::Action;
use crate::{GpuUse, Inspector, Query, Result};

/// Lists the hardware counters that the replaying GPU offers through `VK_KHR_performance_query`, for `get_metrics`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListDriverCounters {}

/// The counters that the replaying driver offers through `VK_KHR_performance_query`.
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
        let counters = offered_counters(frame, devices_of(frame, first.as_slice())?.first())?;
        Ok(DriverCounterList { counters })
    }
}

/// The device that runs each action.
fn devices_of(frame: &Inspector, actions: &[&Action]) -> Result<Vec<DeviceId>> {
    let plan = RunPlan::at(actions.iter().map(|action| action.event));
    let device_id = |step: &mut RunStep, _| step.keep().map(|()| step.device_id());
    Ok(frame.run("replaying the frame", &plan, device_id)?.0)
}

fn offered_counters(frame: &Inspector, device: Option<&DeviceId>) -> Result<Vec<DriverCounter>> {
    device.map_or(Ok(Vec::new()), |id| {
        frame.with_editor(|editor, _| editor.driver_counters(*id))
    })
}

/// The named counters over each group of actions.
pub(super) fn count_with_driver(
    frame: &Inspector,
    groups: &[&[&Action]],
    names: &[String],
) -> Result<Vec<BTreeMap<String, f64>>> {
    let mut working = groups.concat();
    working.retain(|action| does_work(action));
    working.sort_by_key(|action| action.event.position);
    if working.is_empty() || names.is_empty() {
        return Ok(vec![BTreeMap::new(); groups.len()]);
    }
    let devices = devices_of(frame, &working)?;
    let mut rows = vec![vec![0.0; names.len()]; working.len()];
    for device in BTreeSet::from_iter(&devices) {
        let own = working.iter().zip(&mut rows).zip(&devices).filter(|it| it.1 == device);
        let (actions, rows): (Vec<&Action>, Vec<_>) = own.map(|((action, row), _)| (*action, row)).unzip();
        let counted = frame.with_editor(|editor, experiments| {
            frame.announce("reading the driver's counters".to_owned(), None);
            editor.count_with_driver(frame.model()?, experiments, *device, &actions, names)
        })?;
        rows.into_iter().zip(counted).for_each(|(row, values)| *row = values);
    }
    let offered = offered_counters(frame, devices.first())?;
    let are_amounts: Vec<_> = names
        .iter()
        .map(|name| offered.iter().any(|it| it.name == *name && it.is_amount()))
        .collect();
    let combine = |group: &&[&Action]| {
        let place = |own: &&Action| {
            working
                .binary_search_by_key(&own.event.position, |it| it.event.position)
                .ok()
        };
        let rows = Vec::from_iter(group.iter().filter_map(place).map(|place| &rows[place]));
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
