//! The resources that one event uses.

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, ObjectId};
use vkreel_shader::Stage;

use crate::model::{Usage, UsageScanner};
use crate::{GpuUse, Inspector, Query, Result};

/// The resources that an event uses, and how.
///
/// A descriptor counts if the shader's code refers to its binding. A use through a device address is not seen.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetEventUsage {
    /// By default the selected event, or else the last draw or dispatch.
    pub event_id: Option<EventId>,
    /// The most uses to give.
    pub limit: Option<usize>,
}

/// The resources that one event uses.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct EventUsage {
    pub event_id: EventId,
    /// All uses, whatever the limit.
    pub count: usize,
    pub usages: Vec<UsedResource>,
}

/// One use of a resource by the event.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct UsedResource {
    pub resource_id: ObjectId,
    pub name: String,
    pub usage: Usage,
    pub stage: Option<Stage>,
    /// Whether its contents are an input, other than to blending and the depth and stencil tests.
    pub reads: bool,
    /// Whether its contents can change.
    pub writes: bool,
}

impl Query for GetEventUsage {
    const NAME: &'static str = "get_event_usage";
    const GPU: GpuUse = GpuUse::Never;
    type Output = EventUsage;

    fn run(&self, frame: &Inspector) -> Result<EventUsage> {
        let model = frame.model()?;
        let event = frame.state(self.event_id)?.event;
        let mut seen = FxHashSet::default();
        let mut uses = Vec::new();
        UsageScanner::new(model).scan(&event, &mut |usage, stage, ids| {
            uses.extend(
                ids.iter()
                    .map(|id| (*id, usage, stage))
                    .filter(|used| seen.insert(*used)),
            );
        })?;
        let describe = |(resource_id, usage, stage): (ObjectId, Usage, _)| {
            let name = model.objects().name(resource_id);
            UsedResource {
                resource_id,
                name,
                usage,
                stage,
                reads: usage.reads(),
                writes: usage.writes(),
            }
        };
        let usages = super::page(uses.into_iter(), None, self.limit).map(describe).collect();
        Ok(EventUsage {
            event_id: event.id,
            count: seen.len(),
            usages,
        })
    }
}
