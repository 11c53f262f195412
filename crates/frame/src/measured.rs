//! What events have really used, where their bindings do not tell: elements of descriptor arrays, and addresses.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{BufferId, StructureId};
use vkreel_shader::{AccessMode, Elements, Reach};
use vulkanalia::vk::BufferUsageFlags;

use crate::{Event, FrameModel, Result, Shader};

/// A buffer with any of these usages holds values that only the driver can make and read.
pub const DRIVERS_OWN_BYTES: BufferUsageFlags = BufferUsageFlags::ACCELERATION_STRUCTURE_STORAGE_KHR
    .union(BufferUsageFlags::MICROMAP_STORAGE_EXT)
    .union(BufferUsageFlags::SHADER_BINDING_TABLE_KHR)
    .union(BufferUsageFlags::RESOURCE_DESCRIPTOR_BUFFER_EXT)
    .union(BufferUsageFlags::SAMPLER_DESCRIPTOR_BUFFER_EXT)
    .union(BufferUsageFlags::DESCRIPTOR_HEAP_EXT);
/// The most events that a note names.
const NAMED_EVENTS: usize = 5;

/// The result of a run in which shaders note what they use. The default has measured nothing.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MeasuredUse {
    /// By the position of an event: its use or, as a clause, why that was not measured.
    pub events: FxHashMap<u32, Result<EventUse, String>>,
    /// Why the other events were not.
    pub cause: String,
}

/// What the shaders of one event have used. A shader is given by its place among the event's.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct EventUse {
    /// Sorted.
    pub elements: Vec<ElementUse>,
    pub ranges: Vec<RangeUse>,
    /// Those that a shader has found by their addresses.
    pub structures: Vec<(usize, StructureId)>,
    /// Some of the addresses that it has followed and that lie in no buffer.
    pub stray_addresses: Vec<u64>,
}

/// One element of an array of descriptors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ElementUse {
    pub shader: usize,
    /// The array's index among the shader's resources.
    pub resource: usize,
    pub element: u32,
    pub mode: AccessMode,
}

/// From the first to the last byte that one instruction has reached in a part of a buffer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RangeUse {
    pub shader: usize,
    /// An index in [`Reach::address_sites`].
    pub site: usize,
    pub mode: AccessMode,
    pub buffer: BufferId,
    pub bytes: Range<u64>,
}

/// Whether an answer shows what was used, or only what may be.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct UseBasis {
    /// False where it lists every element of a descriptor array that may be used, or misses uses through addresses.
    pub is_exact: bool,
    /// Why it is not exact.
    pub notes: Vec<String>,
}

impl Default for UseBasis {
    fn default() -> Self {
        Self {
            is_exact: true,
            notes: Vec::new(),
        }
    }
}

impl MeasuredUse {
    /// Nothing has been measured, for a reason that is given as a clause.
    pub fn not_measured(cause: impl Into<String>) -> Self {
        Self {
            events: FxHashMap::default(),
            cause: cause.into(),
        }
    }

    /// `None` for an event that needs no run, too.
    pub fn at(&self, event: &Event) -> Option<&EventUse> {
        self.events.get(&event.position)?.as_ref().ok()
    }

    /// For an answer about these events.
    pub fn basis<'a>(&self, model: &FrameModel, events: impl IntoIterator<Item = &'a Event>) -> Result<UseBasis> {
        let mut by_cause = BTreeMap::<&str, Vec<String>>::new();
        let mut blind_spots = Vec::new();
        for event in events {
            let own = model.blind_spots(event).into_iter();
            let room = NAMED_EVENTS.saturating_sub(blind_spots.len());
            blind_spots.extend(own.take(room).map(|sentence| format!("Event {}: {sentence}", event.id)));
            let cause = match self.events.get(&event.position) {
                Some(Err(cause)) => cause,
                None if model.needs_run(event)? => &self.cause,
                _ if model.any_reach(event, is_untraceable)? => "a shader chooses between descriptors, or stores them",
                _ => continue,
            };
            by_cause.entry(cause).or_default().push(event.id.to_string());
        }
        let note = |(cause, ids): (&str, Vec<String>)| {
            let events = match ids.split_at_checked(NAMED_EVENTS) {
                Some((named, rest @ [_, ..])) => format!("events {} and {} more", named.join(", "), rest.len()),
                _ => format!("event{} {}", if ids.len() == 1 { "" } else { "s" }, ids.join(", ")),
            };
            format!(
                "For {events}, this shows what may be used: every element of a descriptor array counts, and no use \
                 through an address is seen. It was not measured, as {cause}."
            )
        };
        Ok(UseBasis {
            is_exact: by_cause.is_empty() && blind_spots.is_empty(),
            notes: by_cause.into_iter().map(note).chain(blind_spots).collect(),
        })
    }
}

fn is_untraceable(reach: &Reach) -> bool {
    reach.arrays.values().any(|it| *it == Elements::Untraceable)
}

impl EventUse {
    /// The bytes that it has reached in each buffer, joined where they touch. `is_wanted` picks the uses.
    pub fn joined_ranges(&self, is_wanted: impl Fn(&RangeUse) -> bool) -> BTreeMap<BufferId, Vec<Range<u64>>> {
        let mut joined = BTreeMap::<BufferId, vkreel_state::ByteRanges>::new();
        for range in self.ranges.iter().filter(|it| is_wanted(it)) {
            joined.entry(range.buffer).or_default().insert(range.bytes.clone());
        }
        let listed = |(buffer, ranges): (_, vkreel_state::ByteRanges)| (buffer, ranges.within(0..u64::MAX).collect());
        joined.into_iter().map(listed).collect()
    }
}

impl Shader {
    /// The elements of one of its resources that count as used, where the code or a run tells. `place` is the shader's
    /// among those of the event. `None` for a single descriptor, and for an array of which any element may be used.
    pub fn used_elements(
        &self,
        resource: usize,
        place: usize,
        measured: Option<&EventUse>,
    ) -> Option<BTreeMap<u32, AccessMode>> {
        match self.reach().arrays.get(&resource)? {
            Elements::Constant(elements) => Some(elements.clone()),
            Elements::Untraceable => None,
            Elements::Computed => {
                let all = &measured?.elements;
                let own = &all[all.partition_point(|it| (it.shader, it.resource) < (place, resource))..];
                let mut elements = BTreeMap::<u32, AccessMode>::new();
                for used in own
                    .iter()
                    .take_while(|it| (it.shader, it.resource) == (place, resource))
                {
                    *elements.entry(used.element).or_default() |= used.mode;
                }
                Some(elements)
            }
        }
    }
}

impl FrameModel {
    /// Whether this holds of any shader that an event runs.
    pub fn any_reach(&self, event: &Event, test: impl Fn(&Reach) -> bool) -> Result<bool> {
        if event.class().bind_point().is_none() {
            return Ok(false);
        }
        let mut shaders = self.with_state(event, |state| state.shaders())??;
        shaders.extend(self.generated_programs(event).into_iter().flat_map(|(_, own)| own));
        Ok(shaders.iter().any(|shader| test(shader.reach())))
    }

    /// Whether only a run can tell what an event uses.
    pub fn needs_run(&self, event: &Event) -> Result<bool> {
        self.any_reach(event, Reach::needs_run)
    }

    /// All those events, in order.
    pub fn events_needing_run(&self) -> Result<&[Event]> {
        let needed = |event: &Event| self.needs_run(event).map(|needs| needs.then_some(*event)).transpose();
        let find = || self.events.iter().filter_map(needed).collect();
        self.needing_run.get_or_init(find).as_deref().map_err(Clone::clone)
    }
}
