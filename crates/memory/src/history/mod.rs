//! What a program did with memory, in one form for captures and for VMA recordings.
//!
//! A capture gives the blocks and what was bound where, and its VMA calls are inferred. A recording gives the calls,
//! and its blocks are estimated by playing them on a simulated device.

mod calls;
mod gpu;
mod layout;
mod resource;
mod text;

pub(crate) use calls::{Call, Defragmentation, Function, Operation, Pool, Request, flags};
pub(crate) use gpu::{Gpu, Heap, MemoryType};
pub(crate) use layout::{Binding, Block, Change, Layout, TypeSlot};
pub(crate) use resource::{ImageShape, Requirements, Resource, Shape};
pub use resource::{MemoryKind, MemoryUse};
pub(crate) use text::{Name, Names, Notes};

/// A place in [`History::calls`].
pub(crate) type Step = u32;

/// The index of nothing, and the step that never comes.
pub(crate) const NONE: u32 = u32::MAX;
/// The largest allocation, 1 TiB.
pub(crate) const MAX_SIZE: u64 = 1 << 40;

/// Something is live after each step from `start` up to, but without, `end`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Life {
    pub start: Step,
    pub end: Step,
    /// It ended only because its device or allocator did.
    pub is_leak: bool,
}

impl Life {
    pub fn starting_at(start: Step) -> Self {
        Self {
            start,
            end: NONE,
            is_leak: false,
        }
    }

    pub fn holds(self, step: Step) -> bool {
        self.start <= step && step < self.end
    }

    pub fn is_open(self) -> bool {
        self.end == NONE
    }
}

/// The memory of one run.
#[derive(Default)]
pub struct History {
    pub(crate) is_recording: bool,
    /// The physical devices, never none.
    pub(crate) gpus: Vec<Gpu>,
    /// The one that the calls' memory types refer to.
    pub(crate) main_gpu: usize,
    pub(crate) calls: Vec<Call>,
    /// The steps before this one rebuild the state in which a trimmed capture starts.
    pub(crate) first_own_step: Step,
    /// The frames' numbers, in order.
    pub(crate) frames: Vec<u64>,
    pub(crate) resources: Vec<Resource>,
    /// The resources from here on stand for blocks of a capture in its inferred calls, and are in no report.
    pub(crate) listed_count: usize,
    pub(crate) layout: Layout,
    pub(crate) pools: Vec<Pool>,
    /// The arguments that are too large for an [`Operation`].
    pub(crate) lists: Vec<Vec<u32>>,
    pub(crate) ranges: Vec<[u64; 2]>,
    pub(crate) defragmentations: Vec<Defragmentation>,
    pub(crate) names: Names,
    /// Call stacks, innermost first.
    pub(crate) stacks: Vec<Vec<String>>,
    pub(crate) notes: Notes,
    pub(crate) damage: Option<String>,
}

impl History {
    /// Whether it was read from a VMA recording, not from a capture.
    pub fn is_recording(&self) -> bool {
        self.is_recording
    }

    /// The numbers of its frames, in order.
    pub fn frames(&self) -> &[u64] {
        &self.frames
    }

    /// Why only the first part of the file could be read.
    pub fn damage(&self) -> Option<&str> {
        self.damage.as_deref()
    }

    pub(crate) fn listed(&self) -> &[Resource] {
        &self.resources[..self.listed_count]
    }

    pub(crate) fn gpu(&self) -> &Gpu {
        &self.gpus[self.main_gpu]
    }

    /// The step that the next call will be.
    pub(crate) fn next_step(&self) -> Step {
        self.calls.len() as Step
    }
}
