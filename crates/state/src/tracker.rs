//! The state that records lead to.

use std::collections::{BTreeMap, VecDeque};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use vkreel_codec::ids::{CommandBufferId, DescriptorSetId, ImageId, QueueId, SyncEventId};
use vkreel_commands::{Barrier, Batch};
use vkreel_format::Record;
use vulkanalia::vk;

use crate::descriptor_buffers::GivenDescriptors;
use crate::descriptors::Descriptor;
use crate::handovers::Handovers;
use crate::objects::ObjectTable;
use crate::recording::{DrawTarget, Recorded};
use crate::restored_depth::RestoredDepth;

/// The batches of one queue that cannot run yet, with what they execute.
pub(crate) type Blocked = VecDeque<(Batch, Vec<Arc<Recorded>>)>;

/// The state of a program's Vulkan objects after the records so far, once all work that they submitted has run.
#[derive(Clone, Default)]
pub struct Tracker {
    pub(crate) objects: ObjectTable,
    pub(crate) record_count: u64,
    pub(crate) given_descriptors: GivenDescriptors,
    /// The command buffers that hold a recording.
    pub(crate) recorded: FxHashSet<CommandBufferId>,
    /// By queue. No entry is empty.
    pub(crate) blocked: BTreeMap<QueueId, Blocked>,
    /// Events that submitted work waits for, and that the host has yet to set.
    pub(crate) awaited_events: FxHashSet<SyncEventId>,
    /// With its queue.
    pub(crate) last_draw: Option<(DrawTarget, QueueId)>,
    pub(crate) handovers: Handovers,
    pub(crate) has_copied_unsaved_query: bool,
    pub(crate) has_bound_unsaved_bytes: bool,
    pub(crate) restored_depth: RestoredDepth,
    /// The frame of the keyframe that the records began with.
    pub(crate) keyframe: Option<u64>,
    /// The number of the record that ended the keyframe, or 0.
    pub(crate) keyframe_end: u64,
    /// What the recorder could not capture so far, which holds for a keyframe too.
    pub(crate) limitations: Vec<Record>,
    pub(crate) has_frame_ended: bool,
}

/// The picture that a frame without a present is known by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DefaultTarget {
    pub image: ImageId,
    pub mip: u32,
    /// A slice, in a 3D image.
    pub layer: u32,
    pub layout: vk::ImageLayout,
    /// The queue that drew to it.
    pub queue: QueueId,
}

impl Deref for Tracker {
    type Target = ObjectTable;

    fn deref(&self) -> &ObjectTable {
        &self.objects
    }
}

impl DerefMut for Tracker {
    fn deref_mut(&mut self) -> &mut ObjectTable {
        &mut self.objects
    }
}

impl Tracker {
    /// Changes an element of a binding, as no call of the program has.
    pub fn put_descriptor(&mut self, set: DescriptorSetId, [binding, element]: [u32; 2], descriptor: Descriptor) {
        if let Some(set) = self.descriptor_set_mut(set) {
            set.put(binding, element, descriptor);
        }
    }

    /// What the bytes in descriptor buffers mean.
    pub fn given_descriptors(&self) -> &GivenDescriptors {
        &self.given_descriptors
    }

    /// The barriers that have released part of a resource which has not been acquired.
    pub fn open_handovers(&self) -> impl Iterator<Item = &Barrier> {
        self.handovers.iter().filter(|release| self.is_usable(release.resource))
    }

    /// The layout of one subresource.
    pub fn layout(
        &self,
        image: ImageId,
        aspect: vk::ImageAspectFlags,
        mip: u32,
        layer: u32,
    ) -> Option<vk::ImageLayout> {
        Some(self.image(image)?.layouts.get(aspect, mip, layer)?.layout)
    }

    /// Whether submitted work waits for a signal that has not been given, so that waiting for it would hang.
    pub fn is_blocked(&self) -> bool {
        !self.blocked.is_empty() || !self.awaited_events.is_empty()
    }

    /// The frame of the keyframe that the records began with, if they did.
    pub fn keyframe(&self) -> Option<u64> {
        self.keyframe
    }

    /// Whether work has copied a query from before the keyframe, whose value the keyframe lacks.
    pub fn has_copied_unsaved_query(&self) -> bool {
        self.has_copied_unsaved_query
    }

    /// The images from which a pass has loaded depth that the keyframe gave them.
    pub fn loaded_restored_depth(&self) -> impl Iterator<Item = ImageId> {
        self.restored_depth.loaded.iter().copied()
    }

    /// Whether a resource has taken over memory whose contents the keyframe lacks.
    pub fn has_bound_unsaved_bytes(&self) -> bool {
        self.has_bound_unsaved_bytes
    }

    /// The first colour slot in use of the last draw that had one in this frame, unless it has been destroyed since. It is
    /// forgotten with the record after the frame's end.
    pub fn default_target(&self) -> Option<DefaultTarget> {
        let (DrawTarget { image, mip, layer }, queue) =
            self.last_draw.filter(|(target, _)| self.is_usable(target.image))?;
        let array_layer = if self.image(image)?.is_volume() { 0 } else { layer };
        let layout = self.layout(image, vk::ImageAspectFlags::COLOR, mip, array_layer)?;
        (layout != vk::ImageLayout::UNDEFINED).then_some(DefaultTarget {
            image,
            mip,
            layer,
            layout,
            queue,
        })
    }
}
