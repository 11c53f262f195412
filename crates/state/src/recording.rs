//! Recordings of command buffers, and what submitting one does to the tracked state.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;
use vkreel_codec::{CommandList, visit_call_handles};
use vkreel_commands::Barrier;
use vkreel_format::{Body, Record};
use vulkanalia::vk;

use crate::structures::Build;
use crate::synchronization::Setter;

/// A command buffer, and what it holds.
#[derive(Clone)]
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
pub(crate) struct Surface {
    pub image: u64,
    pub mip: u32,
    pub layer: u32,
}

#[derive(Clone, Debug)]
pub(crate) enum Effect {
    /// `family` is `QUEUE_FAMILY_IGNORED` for the family of the queue that executes it.
    Transition {
        image: u64,
        range: vk::ImageSubresourceRange,
        layout: vk::ImageLayout,
        family: u32,
    },
    Draw(Surface),
    /// Work begins on the depth of an image, which it loads, or else clears or discards.
    BeginDepth {
        image: u64,
        mips: Range<u32>,
        layers: Range<u32>,
        is_loaded: bool,
    },
    /// Either half of a transfer of ownership.
    HandOver(Barrier),
    /// `None` for a structure that is loaded from memory.
    Build {
        structure: u64,
        build: Option<Arc<Build>>,
    },
    CopyStructure {
        source: u64,
        destination: u64,
    },
    /// With no setter, the event is reset.
    SetEvent {
        event: u64,
        setter: Option<Arc<Setter>>,
    },
    WaitForHost {
        event: u64,
    },
    ResetQueries {
        pool: u64,
        queries: Range<u32>,
    },
    WriteQueries {
        pool: u64,
        queries: Range<u32>,
    },
    CopyQueries {
        pool: u64,
        queries: Range<u32>,
    },
}
