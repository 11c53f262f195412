//! The bytes allocated and used over time: in all, in each heap and in each type.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::items::flag_names;
use crate::history::{Change, History, MemoryTypeId, Step};

/// Levels are kept in a list: the total, then for each GPU its heaps and its types.
const HEAPS: usize = 16;
const SCOPES_PER_GPU: usize = HEAPS + 32;

/// It orders by the bytes allocated, then by those used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Level {
    pub allocated: u64,
    pub used: u64,
}

impl Level {
    fn raise_to(&mut self, other: Self) {
        self.allocated = self.allocated.max(other.allocated);
        self.used = self.used.max(other.used);
    }
}

/// A heap or a memory type.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MemoryScope {
    /// Its place in the report's `devices`.
    pub device: usize,
    pub heap: u32,
    /// Null for a heap.
    pub memory_type: Option<u32>,
    pub flags: Vec<String>,
    pub heap_bytes: u64,
    /// The blocks that were ever allocated from it.
    pub blocks: u64,
    pub peak_bytes: u64,
    pub peak_used_bytes: u64,
}

/// A value for each point of a timeline: the most that there was during it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct MemorySeries {
    /// Null for the total.
    pub scope: Option<MemoryScope>,
    pub bytes: Vec<u64>,
    pub used_bytes: Vec<u64>,
}

/// The bytes allocated and used over time, as lists with an element for each point.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct MemoryTimeline {
    /// In the whole file.
    pub step_count: u32,
    /// For each point, the step within it at which the total was greatest, with that step's frame and time.
    pub steps: Vec<u32>,
    pub frames: Vec<u64>,
    pub seconds: Vec<f64>,
    pub total: MemorySeries,
    /// Those that were allocated from.
    pub heaps: Vec<MemorySeries>,
    pub types: Vec<MemorySeries>,
}

/// What a run of steps reached.
#[derive(Default)]
pub(super) struct Peaks {
    /// The first step with the greatest total, and that total.
    pub step: Option<Step>,
    pub fullest: Level,
    /// The greatest of each figure, in each scope.
    pub highest: Vec<Level>,
}

struct Sweep<'a> {
    history: &'a History,
    rest: &'a [Change],
    levels: Vec<Level>,
}

impl<'a> Sweep<'a> {
    fn new(history: &'a History) -> Self {
        Self {
            history,
            rest: &history.layout.changes,
            levels: vec![Level::default(); 1 + history.gpus.len() * SCOPES_PER_GPU],
        }
    }

    /// Applies the changes up to and with this step, and returns them.
    fn advance(&mut self, step: Step) -> &'a [Change] {
        let count = self.rest.iter().take_while(|change| change.step <= step).count();
        let changes = self.rest.split_off(..count).unwrap_or_default();
        for change in changes {
            for scope in self.history.scopes_of(change.memory_type) {
                let level = &mut self.levels[scope];
                match change.is_block {
                    true => level.allocated = level.allocated.saturating_add_signed(change.bytes),
                    false => level.used = level.used.saturating_add_signed(change.bytes),
                }
            }
        }
        changes
    }

    fn peaks(&mut self, first: Step, last: Step) -> Peaks {
        self.advance(first);
        let mut peaks = Peaks {
            step: Some(first),
            fullest: self.levels[0],
            highest: self.levels.clone(),
        };
        while let Some(step) = self.rest.first().map(|change| change.step).filter(|step| *step <= last) {
            for change in self.advance(step).iter().filter(|change| change.bytes > 0) {
                for scope in self.history.scopes_of(change.memory_type) {
                    peaks.highest[scope].raise_to(self.levels[scope]);
                }
            }
            if self.levels[0] > peaks.fullest {
                (peaks.step, peaks.fullest) = (Some(step), self.levels[0]);
            }
        }
        peaks
    }
}

impl History {
    #[inline]
    fn scopes_of(&self, slot: MemoryTypeId) -> [usize; 3] {
        let gpu = usize::from(slot.gpu);
        let index = usize::from(slot.index);
        let base = 1 + gpu * SCOPES_PER_GPU;
        let heap = self.gpus[gpu].types[index].heap as usize;
        [0, base + heap, base + HEAPS + index]
    }

    pub(super) fn peaks(&self) -> Peaks {
        let mut peaks = Sweep::new(self).peaks(0, Step::MAX);
        peaks.step.take_if(|_| self.calls.is_empty());
        peaks
    }

    pub(super) fn level_at(&self, step: Option<Step>) -> Level {
        step.map_or_else(Level::default, |step| Sweep::new(self).peaks(step, step).fullest)
    }

    /// The heaps and the types that were allocated from, each with its place among the levels.
    pub(super) fn scopes(&self, peaks: &Peaks) -> Vec<(usize, MemoryScope)> {
        let mut counts = vec![0; peaks.highest.len()];
        for scope in self.layout.blocks.iter().flat_map(|it| self.scopes_of(it.memory_type)) {
            counts[scope] += 1;
        }
        let describe = |scope: usize| {
            let device = (scope - 1) / SCOPES_PER_GPU;
            let index = (scope - 1) % SCOPES_PER_GPU;
            let gpu = &self.gpus[device];
            let memory_type = index.checked_sub(HEAPS);
            let heap = memory_type.map_or(index, |index| gpu.types[index].heap as usize);
            MemoryScope {
                device,
                heap: heap as u32,
                memory_type: memory_type.map(|index| index as u32),
                flags: match memory_type.map(|index| gpu.types[index].flags) {
                    Some(flags) => flag_names("VkMemoryPropertyFlagBits", "VK_MEMORY_PROPERTY_", flags),
                    None => flag_names("VkMemoryHeapFlagBits", "VK_MEMORY_HEAP_", gpu.heaps[heap].flags),
                },
                heap_bytes: gpu.heaps[heap].size,
                blocks: counts[scope],
                peak_bytes: peaks.highest[scope].allocated,
                peak_used_bytes: peaks.highest[scope].used,
            }
        };
        (1..counts.len())
            .filter(|scope| counts[*scope] > 0)
            .map(|scope| (scope, describe(scope)))
            .collect()
    }

    /// Steps `first` to `last` in at most `points` points.
    pub fn timeline(&self, first: Step, last: Step, points: u32) -> MemoryTimeline {
        let mut all = vec![(0, MemorySeries::default())];
        for (index, scope) in self.scopes(&self.peaks()) {
            let series = MemorySeries {
                scope: Some(scope),
                ..Default::default()
            };
            all.push((index, series));
        }
        let mut timeline = MemoryTimeline {
            step_count: self.next_step(),
            ..Default::default()
        };
        let mut sweep = Sweep::new(self);
        let steps = first..self.next_step().min(last.saturating_add(1));
        let width = (steps.len() as u32).div_ceil(points.max(1)).max(1);
        for start in steps.clone().step_by(width as usize) {
            let peaks = sweep.peaks(start, start.saturating_add(width).min(steps.end) - 1);
            let moment = peaks.step.and_then(|step| self.moment(step)).unwrap_or_default();
            timeline.steps.push(moment.step);
            timeline.frames.push(moment.frame);
            timeline.seconds.push(moment.seconds);
            for (scope, series) in &mut all {
                series.bytes.push(peaks.highest[*scope].allocated);
                series.used_bytes.push(peaks.highest[*scope].used);
            }
        }
        for (_, series) in all {
            match series.scope.as_ref().map(|scope| scope.memory_type) {
                None => timeline.total = series,
                Some(None) => timeline.heaps.push(series),
                Some(Some(_)) => timeline.types.push(series),
            }
        }
        timeline
    }
}
