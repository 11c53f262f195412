//! The resources that one event uses.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{BufferId, EventId, ObjectId};
use vkreel_shader::Stage;

use crate::model::{BindPoint, Event, EventState, EventUse, FrameModel, Usage, UsageScanner, UseBasis};
use crate::{GpuUse, Inspector, Query, Result};

/// The resources that an event uses, and how.
///
/// Elements of descriptor arrays and data behind device addresses count if the shaders really reach them, which one
/// replay of the frame measures. A single descriptor counts if the shader's code refers to it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetEventUsage {
    /// By default the selected event, or else the last draw or dispatch.
    pub event_id: Option<EventId>,
    /// The most uses to give.
    pub limit: Option<usize>,
    /// Shows what may be used, which needs no GPU, in place of measuring what is.
    #[serde(default)]
    pub may_use: bool,
    /// One sub-draw of generated commands, from 0, which has the state that its sequence sets. Finding that takes a GPU.
    pub sub_draw: Option<u32>,
}

/// The resources that one event uses.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct EventUsage {
    pub event_id: EventId,
    /// All uses, whatever the limit.
    pub count: usize,
    pub usages: Vec<UsedResource>,
    /// Up to 16 addresses that its shaders followed, and that lie in no buffer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stray_addresses: Vec<String>,
    #[serde(flatten)]
    pub basis: UseBasis,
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
    /// The elements of descriptor arrays that it is used through.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub elements: Vec<UsedElement>,
    /// The bytes that are reached through device addresses.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ranges: Vec<UsedRange>,
}

/// An element of an array of descriptors.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct UsedElement {
    pub set: u32,
    pub binding: u32,
    pub element: u32,
}

/// From the first to the last byte that is reached in a part of a buffer. Small gaps may lie within it, and those between
/// the accesses of one loop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct UsedRange {
    pub byte_offset: u64,
    pub byte_size: u64,
    /// Whether it is written, and not read.
    pub is_write: bool,
}

impl UsedRange {
    /// Of the shaders of one stage: what they read of a buffer, and then what they write.
    pub(super) fn all(
        model: &FrameModel,
        (event, measured): (&Event, Option<&EventUse>),
        (stage, buffer): (Option<Stage>, BufferId),
    ) -> Result<Vec<Self>> {
        let Some(measured) = measured.filter(|_| stage.is_some() && model.objects().buffer(buffer).is_some()) else {
            return Ok(Vec::new());
        };
        let shaders = model.with_state(event, |state| state.possible_shaders())??;
        let of_mode = |is_write: bool| {
            let joined = measured.joined_ranges(|it| {
                let has_mode = if is_write { it.mode.writes } else { it.mode.reads };
                it.buffer == buffer && has_mode && shaders.get(it.shader).map(|it| it.stage) == stage
            });
            joined.into_values().flatten().map(move |bytes| Self {
                byte_offset: bytes.start,
                byte_size: bytes.end - bytes.start,
                is_write,
            })
        };
        Ok([false, true].into_iter().flat_map(of_mode).collect())
    }
}

impl Query for GetEventUsage {
    const NAME: &'static str = "get_event_usage";
    const GPU: GpuUse = GpuUse::Sometimes;
    type Output = EventUsage;

    fn run(&self, frame: &Inspector) -> Result<EventUsage> {
        let model = frame.model()?;
        let state = frame.state_at(self.event_id, self.sub_draw)?;
        let event = state.event;
        let (all_measured, basis) = frame.use_by(&[event], self.may_use)?;
        let measured = all_measured.at(&event);
        let mut seen = FxHashSet::default();
        let mut uses = Vec::new();
        UsageScanner::measured(model, &all_measured).scan(&event, &mut |usage, stage, ids| {
            uses.extend(
                ids.iter()
                    .map(|id| (*id, usage, stage))
                    .filter(|used| seen.insert(*used)),
            );
        })?;
        let mut elements = used_elements(&state, measured)?;
        let addressed = FxHashSet::from_iter(measured.iter().flat_map(|it| &it.ranges).map(|it| it.buffer.untyped()));
        let describe = |used @ (resource_id, usage, stage): (ObjectId, Usage, _)| {
            let reaching = measured.filter(|_| addressed.contains(&resource_id));
            Ok(UsedResource {
                resource_id,
                name: model.objects().name(resource_id),
                usage,
                stage,
                reads: usage.reads(),
                writes: usage.writes(),
                elements: elements.remove(&used).into_iter().flatten().collect(),
                ranges: UsedRange::all(model, (&event, reaching), (stage, resource_id.cast()))?,
            })
        };
        let usages = super::page(uses.into_iter(), None, self.limit).map(describe);
        let strays = measured.iter().flat_map(|it| &it.stray_addresses);
        Ok(EventUsage {
            event_id: event.id,
            count: seen.len(),
            usages: usages.collect::<Result<_>>()?,
            stray_addresses: strays.map(|address| format!("{address:#x}")).collect(),
            basis,
        })
    }
}

type ElementsByUse = FxHashMap<(ObjectId, Usage, Option<Stage>), BTreeSet<UsedElement>>;

fn used_elements(state: &EventState, measured: Option<&EventUse>) -> Result<ElementsByUse> {
    let mut all = ElementsByUse::default();
    let shaders = state.bind_point().map(|_| state.possible_shaders()).transpose()?;
    for (place, shader) in shaders.iter().flatten().enumerate() {
        let resources = shader.reflection().map_or(&[][..], |it| &it.resources);
        for (index, resource) in resources.iter().enumerate() {
            let (set, binding) = (resource.set, resource.binding);
            for (element, mode) in shader.used_elements(index, place, measured).into_iter().flatten() {
                let bound = state.descriptor(BindPoint::of(shader.stage), [set, binding, element]);
                if let Some(id) = bound.and_then(|it| it.resource_id) {
                    let used = (id, Usage::of_descriptor(resource, Some(mode)), Some(shader.stage));
                    all.entry(used)
                        .or_default()
                        .insert(UsedElement { set, binding, element });
                }
            }
        }
    }
    Ok(all)
}
