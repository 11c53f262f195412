//! Recordings of command buffers, and what submitting one does to the tracked state.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;
use vkreel_codec::{CommandList, visit_call_handles};
use vkreel_commands::{Barrier, Texels};
use vkreel_format::{Body, Record};
use vulkanalia::vk;

use crate::layouts::SubresourceState;
use crate::queries::QueryStatus;
use crate::synchronization::Setter;

/// A command buffer, and what it holds.
#[derive(Clone, Default)]
pub struct CommandBuffer {
    pub pool: u64,
    pub is_secondary: bool,
    pub recording: Option<Arc<Recorded>>,
    /// It was recorded for one submit, and has had it.
    pub is_spent: bool,
    /// Destroyed objects that the recording names and stays valid without.
    pub(crate) held: Vec<u64>,
}

/// One recording of a command buffer.
pub struct Recorded {
    pub record: Record,
    pub usage: vk::CommandBufferUsageFlags,
    /// The command buffers that it executes, in order.
    pub secondaries: Vec<u64>,
    pub(crate) order: u64,
    pub(crate) effects: Vec<Effect>,
    /// It draws into a pass that its primary began.
    pub(crate) draws_in_inherited_pass: bool,
    pub(crate) objects: OnceLock<FxHashSet<u64>>,
}

impl Recorded {
    /// From `vkBeginCommandBuffer` to `vkEndCommandBuffer`.
    pub fn commands(&self) -> CommandList<'_> {
        match self.record.body() {
            Body::Recording(recording) => recording.commands(),
            _ => CommandList::new(&[]),
        }
    }

    /// Every object that its commands name. The first call reads them all.
    pub fn objects(&self) -> &FxHashSet<u64> {
        self.objects.get_or_init(|| {
            let mut objects = FxHashSet::default();
            for item in self.commands().map_while(Result::ok) {
                // Whoever executes a damaged command reports it.
                visit_call_handles(item.entry.command(), item.args, |_, id| _ = objects.insert(id)).ok();
            }
            objects
        })
    }
}

/// One mip and layer of an image, or one slice of a 3D image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DrawTarget {
    pub image: u64,
    pub mip: u32,
    pub layer: u32,
}

#[derive(Clone)]
pub(crate) enum Effect {
    /// An image's subresources get a state. If that has no family, they get that of the queue that executes it.
    Transition(u64, vk::ImageSubresourceRange, SubresourceState),
    Draw(DrawTarget),
    /// Work begins on this depth, which it loads, or else clears or discards.
    BeginDepth {
        texels: Texels,
        is_loaded: bool,
    },
    /// Either half of a transfer of ownership.
    HandOver(Barrier),
    /// A structure gets a build, or none if it is loaded from memory.
    Build(u64, Option<Record>),
    CopyStructure {
        source: u64,
        destination: u64,
    },
    /// With no command that sets it, the event is reset.
    SetEvent(u64, Option<Arc<Setter>>),
    WaitForHostEvent(u64),
    /// Queries of a pool get a status.
    SetQueries(u64, Range<u32>, QueryStatus),
    CopyQueries(u64, Range<u32>),
}
