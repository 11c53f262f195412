//! The results that the program could read, and that no checksum covers.

use std::collections::BTreeMap;
use std::ops::Range;

use vkreel_codec::ids::{BufferId, MemoryId, ObjectId};
use vkreel_format::{Unchecked, Unverifiable};
use vkreel_state::Tracker;

/// By cause and object.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct UncheckedResults(BTreeMap<(Unverifiable, ObjectId), Entry>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Entry {
    first_frame: u64,
    unit: &'static str,
    /// From the first of them to the last.
    hull: Range<u64>,
    object: String,
}

impl UncheckedResults {
    pub fn add(&mut self, results: &Unchecked, state: &Tracker, frame: u64) {
        let span = results.first..results.first.saturating_add(results.count);
        let new = || {
            let name = |id| state.object(id)?.name.clone();
            let (kind, unit) = if results.is_query_pool {
                ("query pool", "queries")
            } else {
                ("memory", "bytes")
            };
            let name =
                name(results.object).or_else(|| name(first_buffer_in(state, results.object.cast(), &span)?.into()));
            let name = name.map_or(String::new(), |name| format!(" ({name:?})"));
            let object = format!("{kind} {}{name}", results.object);
            Entry {
                first_frame: frame,
                unit,
                hull: span.clone(),
                object,
            }
        };
        let hull = &mut self.0.entry((results.cause, results.object)).or_insert_with(new).hull;
        *hull = hull.start.min(span.start)..hull.end.max(span.end);
    }

    pub fn sentences(&self) -> Vec<String> {
        let sentence = |((cause, _), entry): (&(Unverifiable, ObjectId), &Entry)| {
            let what = match cause {
                Unverifiable::Timestamps => "timestamps",
                Unverifiable::Statistics => "statistics that the GPU may count differently each time",
                Unverifiable::UnawaitedQueries => "query results that were taken without waiting for them",
                Unverifiable::DriverData => "the driver's own data (of acceleration structures, or left by a resource)",
                Unverifiable::UnfinishedWork => "results that work which could not be waited for may have overwritten",
            };
            let Entry { unit, hull, object, .. } = entry;
            let first = hull.start;
            let last = hull.end.saturating_sub(1);
            let frame = entry.first_frame;
            format!("{what}, within {unit} {first} to {last} of {object}, from frame {frame}")
        };
        self.0.iter().map(sentence).collect()
    }
}

/// Of the buffers that have some of these bytes of memory, the one that starts first.
pub fn first_buffer_in(state: &Tracker, memory: MemoryId, span: &Range<u64>) -> Option<BufferId> {
    let placed = state.objects().filter_map(|object| {
        let buffer = state.buffer(object.id)?;
        let start = buffer.binding.filter(|binding| binding.memory == memory)?.offset;
        (start < span.end && span.start < start.saturating_add(buffer.size)).then_some((start, object.id))
    });
    placed.min().map(|(_, id)| id.cast())
}
