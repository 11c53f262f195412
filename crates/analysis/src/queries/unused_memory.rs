//! Memory that no work reads, also where only a measured run can tell.

use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::ObjectId;
use vkreel_memory::{MemoryObjects, MemoryUse};
use vkreel_state::Details;
use vulkanalia::vk::BufferUsageFlags;

use crate::model::{DRIVERS_OWN_BYTES, FrameModel, MeasuredUse, Usage, UsageScanner};
use crate::{GpuUse, Inspector, Query, QueryError, Result};

/// Each frame takes a replay of its own.
const DEFAULT_FRAMES: u32 = 16;

/// The resources that had memory and that no submitted work read, in the whole run.
///
/// Where the frame indexes descriptor arrays or follows addresses, replays measure what is really read.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListUnusedMemory {
    /// Only this many of the largest.
    pub limit: Option<u32>,
    /// Counts all that may be used as used, which needs no GPU.
    #[serde(default)]
    pub may_use: bool,
    /// The most frames to measure; 16 by default. Of a longer capture, only this frame is.
    pub max_frames: Option<u32>,
}

/// The resources that the run is known not to read.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct UnusedMemory {
    #[serde(flatten)]
    pub unused: MemoryObjects,
    /// What this frame's descriptor arrays and addresses could reach, and it does not. Null unless it was measured.
    pub unused_in_frame: Option<MemoryObjects>,
    /// Why more may be unused.
    pub notes: Vec<String>,
}

impl std::ops::Deref for UnusedMemory {
    type Target = MemoryObjects;

    fn deref(&self) -> &MemoryObjects {
        &self.unused
    }
}

/// What some frames do with the resources that shaders may reach.
#[derive(Default)]
struct Survey {
    reachable: FxHashSet<ObjectId>,
    uses: FxHashMap<ObjectId, MemoryUse>,
    notes: Vec<String>,
}

impl Query for ListUnusedMemory {
    const NAME: &'static str = "list_unused_memory";
    const GPU: GpuUse = GpuUse::Sometimes;
    type Output = UnusedMemory;

    fn run(&self, frame: &Inspector) -> Result<UnusedMemory> {
        let history = frame.memory();
        if history.is_recording() {
            return Err(QueryError::Unavailable(
                "a VMA recording does not say what was used".to_owned(),
            ));
        }
        let limit = self.limit.map_or(usize::MAX, |limit| limit as usize);
        let mut result = UnusedMemory {
            unused: history.unused(limit),
            unused_in_frame: None,
            notes: Vec::new(),
        };
        if frame.model()?.events_needing_run()?.is_empty() {
            return Ok(result);
        }
        let mut survey = Survey::default();
        survey.add(frame, self.may_use)?;
        if !survey.notes.is_empty() {
            return Ok(UnusedMemory {
                notes: survey.notes,
                ..result
            });
        }
        result.unused_in_frame = Some(history.measured_unused(limit, false, |id| survey.use_of(id)));
        let frames = frame.reader().frames();
        if frames.len() > self.max_frames.unwrap_or(DEFAULT_FRAMES) as usize {
            result.notes.push(format!(
                "All that descriptor arrays and addresses may reach counts as used, since the capture's {} frames are more than max_frames. See unused_in_frame.",
                frames.len()
            ));
            return Ok(result);
        }
        for other in frames.iter().filter(|it| it.number != frame.number()) {
            survey.add(&frame.other_frame(other.number)?, false)?;
        }
        if survey.notes.is_empty() {
            result.unused = history.measured_unused(limit, true, |id| survey.use_of(id));
        }
        Ok(UnusedMemory {
            notes: survey.notes,
            ..result
        })
    }
}

impl Survey {
    fn use_of(&self, id: ObjectId) -> Option<MemoryUse> {
        let known = || self.uses.get(&id).copied().unwrap_or(MemoryUse::Never);
        self.reachable.contains(&id).then(known)
    }

    fn add(&mut self, frame: &Inspector, may_use: bool) -> Result<()> {
        let (model, measured) = (frame.model()?, frame.frame_use(may_use)?);
        let notes = measured.basis(model, model.events())?.notes.into_iter();
        self.notes
            .extend(notes.map(|note| format!("Frame {}: {note}", model.number())));
        let unknown = model.unknown_events().next();
        self.notes
            .extend(unknown.map(|it| format!("vkreel cannot tell what {} reaches.", it.entry.name())));
        self.add_addressed(model);
        scan(model, &MeasuredUse::default(), |usage, ids| {
            self.reachable.extend(ids.iter().filter(|_| usage.is_by_shader()))
        })?;
        scan(model, &measured, |usage, ids| {
            let level = match usage {
                Usage::Barrier | Usage::Discard => MemoryUse::Never,
                Usage::Clear | Usage::CopyDst | Usage::HostWrite => MemoryUse::OnlyWritten,
                _ => MemoryUse::Used,
            };
            ids.iter().for_each(|id| self.raise(*id, level));
        })
    }

    fn raise(&mut self, id: ObjectId, level: MemoryUse) {
        let known = self.uses.entry(id).or_insert(level);
        *known = level.max(*known);
    }

    /// The driver reads some kinds of buffer itself, and an address does not tell two buffers apart that both hold it.
    fn add_addressed(&mut self, model: &FrameModel) {
        let read_by_driver = DRIVERS_OWN_BYTES | BufferUsageFlags::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR;
        let buffers = model
            .objects()
            .living()
            .into_iter()
            .filter_map(|object| match &object.details {
                Details::Buffer(it) => Some((it.address?, it.size, object.id, it.usage.intersects(read_by_driver))),
                _ => None,
            });
        let mut buffers = Vec::from_iter(buffers);
        buffers.sort_unstable();
        let mut furthest = None::<(u64, ObjectId)>;
        for (address, size, id, is_read_by_driver) in buffers {
            self.reachable.insert(id);
            let overlapped = furthest.filter(|(end, _)| address < *end).map(|(_, other)| [id, other]);
            for id in overlapped.into_iter().flatten().chain(is_read_by_driver.then_some(id)) {
                self.raise(id, MemoryUse::Unknown);
            }
            furthest = furthest.max(Some((address.saturating_add(size), id)));
        }
    }
}

/// A large array is shown once.
fn scan(model: &FrameModel, measured: &MeasuredUse, mut visit: impl FnMut(Usage, &[ObjectId])) -> Result<()> {
    let mut scanner = UsageScanner::measured(model, measured);
    let mut arrays = FxHashSet::default();
    model.events().iter().try_for_each(|event| {
        scanner.scan(event, &mut |usage, _, ids| {
            if ids.len() < UsageScanner::LARGE_ARRAY || arrays.insert((usage, ids.as_ptr())) {
                visit(usage, ids);
            }
        })
    })
}
