//! Recordings of command buffers, and what submitting one does to the tracked state.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;
use vkreel_codec::ids::{
    BufferId, CommandBufferId, CommandPoolId, ImageId, ObjectId, QueryPoolId, StructureId, SyncEventId,
};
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
    pub pool: CommandPoolId,
    pub is_secondary: bool,
    pub recording: Option<Arc<Recorded>>,
    /// It was recorded for one submit, and has had it.
    pub is_spent: bool,
    /// Destroyed objects that the recording names and stays valid without.
    pub(crate) held: Vec<ObjectId>,
}

/// One recording of a command buffer.
pub struct Recorded {
    pub record: Record,
    pub usage: vk::CommandBufferUsageFlags,
    /// The command buffers that it executes, in order.
    pub secondaries: Vec<CommandBufferId>,
    pub(crate) order: u64,
    pub(crate) effects: Vec<Effect>,
    /// It draws into a pass that its primary began.
    pub(crate) draws_in_inherited_pass: bool,
    /// The buffers that its builds reach by their addresses, without which it is not valid.
    pub(crate) build_buffers: Vec<BufferId>,
    pub(crate) objects: OnceLock<FxHashSet<ObjectId>>,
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
    pub fn objects(&self) -> &FxHashSet<ObjectId> {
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
    pub image: ImageId,
    pub mip: u32,
    pub layer: u32,
}

#[derive(Clone)]
pub(crate) enum Effect {
    /// An image's subresources get a state. If that has no family, they get that of the queue that executes it.
    Transition(ImageId, vk::ImageSubresourceRange, SubresourceState),
    Draw(DrawTarget),
    /// Work begins on this depth, which it loads, or else clears or discards.
    BeginDepth {
        texels: Texels,
        is_loaded: bool,
    },
    /// Either half of a transfer of ownership.
    HandOver(Barrier),
    /// A structure gets a build, or none if it is loaded from memory.
    Build(StructureId, Option<Record>),
    CopyStructure {
        source: StructureId,
        destination: StructureId,
    },
    /// With no command that sets it, the event is reset.
    SetEvent(SyncEventId, Option<Arc<Setter>>),
    WaitForHostEvent(SyncEventId),
    /// Queries of a pool get a status.
    SetQueries(QueryPoolId, Range<u32>, QueryStatus),
    CopyQueries(QueryPoolId, Range<u32>),
}
