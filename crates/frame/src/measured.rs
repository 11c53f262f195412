//! What events have really used, where their bindings do not tell: elements of descriptor arrays, and addresses.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{BufferId, EventId, ObjectId, StructureId};
use vkreel_shader::{AccessMode, Elements, Reach, Stage};
use vulkanalia::vk::BufferUsageFlags;

use crate::{Event, FrameModel, Result, Shader, Usage};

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
    /// The descriptor buffers and heaps that shaders write through addresses, each with the first event that does.
    pub descriptor_stores: BTreeMap<BufferId, EventId>,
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
    /// Of generated commands, by index: the use of each sequence that has work. The fields above have them all, by the
    /// places of [`EventState::possible_shaders`](crate::EventState::possible_shaders).
    pub sequences: BTreeMap<u32, EventUse>,
    /// All that those use: how, by which stage, and what.
    pub generated: Vec<(Usage, Option<Stage>, ObjectId)>,
    /// What their states do not show.
    pub blind_spots: Vec<String>,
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
            cause: cause.into(),
            ..Self::default()
        }
    }

    /// `None` for an event that needs no run, too.
    pub fn at(&self, event: &Event) -> Option<&EventUse> {
        let whole = self.events.get(&event.position)?.as_ref().ok()?;
        event.sequence.map_or(Some(whole), |index| whole.sequences.get(&index))
    }

    /// For an answer about these events.
    pub fn basis<'a>(&self, model: &FrameModel, events: impl IntoIterator<Item = &'a Event>) -> Result<UseBasis> {
        let mut by_cause = BTreeMap::<&str, Vec<String>>::new();
        let mut blind_spots = Vec::new();
        for event in events {
            let mut own = match self.at(event).filter(|it| !it.sequences.is_empty()) {
                Some(measured) => measured.blind_spots.clone(),
                None => model.blind_spots(event),
            };
            for (buffer, id) in self
                .descriptor_stores
                .iter()
                .filter(|_| event.class().bind_point().is_some())
            {
                if model.with_state(event, |state| state.has_descriptors_in(*buffer))? {
                    let name = model.objects().name(*buffer);
                    own.push(format!(
                        "Descriptors that a shader of event {id} writes to '{name}' are not known."
                    ));
                }
            }
            if self.events.is_empty() && model.may_store_descriptors(event)? {
                own.push(format!(
                    "A shader may write descriptors through an address. That was not measured, as {}.",
                    self.cause
                ));
            }
            let own = own.into_iter();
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
            Elements::Constant(all) if measured.is_none() || !self.reach().is_logged(resource) => Some(all.clone()),
            Elements::Untraceable => None,
            Elements::Constant(_) | Elements::Computed => {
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
        let shaders = self.with_state(event, |state| state.possible_shaders())??;
        Ok(shaders.iter().any(|shader| test(shader.reach())))
    }

    /// Whether only a run can tell what an event uses.
    pub fn needs_run(&self, event: &Event) -> Result<bool> {
        let layout = self
            .generated(event)
            .filter(|_| event.has_sequences())
            .map(|it| it.layout);
        let has_own_inputs = layout.is_some_and(|it| {
            it.launch
                .is_some_and(|launch| launch.is_counted || !it.state.is_empty())
        });
        Ok(has_own_inputs || self.any_reach(event, Reach::needs_run)?)
    }

    /// Whether a shader of the frame may write, through an address, to where an event finds its descriptors.
    pub fn may_store_descriptors(&self, event: &Event) -> Result<bool> {
        if !self.objects.descriptor_memory.is_used() || event.class().bind_point().is_none() {
            return Ok(false);
        }
        let stores = |reach: &Reach| reach.address_sites.iter().any(|site| site.mode.writes);
        let find = || {
            let mut events = self.events_needing_run()?.iter();
            events.try_fold(false, |found, it| Ok(found || self.any_reach(it, stores)?))
        };
        self.stores_through_addresses.get_or_init(find).clone()
    }

    /// All those events, in order.
    pub fn events_needing_run(&self) -> Result<&[Event]> {
        let needed = |event: &Event| self.needs_run(event).map(|needs| needs.then_some(*event)).transpose();
        let find = || self.events.iter().filter_map(needed).collect();
        self.needing_run.get_or_init(find).as_deref().map_err(Clone::clone)
    }
}
