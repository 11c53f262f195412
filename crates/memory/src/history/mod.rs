//! What a program did with memory, in one form for captures and for VMA recordings.
//!
//! A capture gives the blocks and what was bound where, and its VMA calls are inferred. A recording gives the calls,
//! and its blocks are estimated by playing them on a simulated device.

mod calls;
mod gpu;
mod layout;
mod resource;
mod steps;
mod text;

pub(crate) use calls::{Call, Defragmentation, Function, Operation, Pool, Request, flags};
pub(crate) use gpu::{Gpu, Heap, MemoryType};
pub(crate) use layout::{Binding, Block, Change, Layout, MemoryTypeId};
pub(crate) use resource::{CreateParams, ImageParams, Requirements, Resource};
pub use resource::{MemoryKind, MemoryUse};
pub(crate) use steps::{Lifetime, MAX_SIZE, NONE, Step};
pub(crate) use text::{Name, Names, Notes};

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

    /// Empty for [`NONE`].
    pub(crate) fn stack(&self, stack: u32) -> Vec<String> {
        self.stacks.get(stack as usize).cloned().unwrap_or_default()
    }

    /// The block that a resource was last bound to.
    pub(crate) fn block_of(&self, resource: &Resource) -> Option<&Block> {
        let binding = self.layout.bindings.get(resource.binding as usize)?;
        Some(&self.layout.blocks[binding.block as usize])
    }

    /// The step that the next call will be.
    pub(crate) fn next_step(&self) -> Step {
        self.calls.len() as Step
    }
}
