//! Follows records.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashSet;
use vkreel_codec::{Arena, CodecError};
use vkreel_format::{ApiCall, Body, Header, ImageState, QueryState, Record};
use vkreel_schema::{Command, Member, Type};
use vulkanalia::vk;

use crate::calls::{self, Done};
use crate::descriptor_buffers::DescriptorBuffers;
use crate::objects::Objects;
use crate::queues::Blocked;
use crate::recording::Surface;
use crate::restored_depth::RestoredDepth;
use crate::scan::Scan;
use crate::structures::Build;
use crate::{Handover, Object, QueryStatus, Recorded, Setter, query_range};

const MAX_LIMITATIONS: usize = 100;

/// The state of a program's Vulkan objects after the records so far, once all work that they submitted has run.
#[derive(Clone, Default)]
pub struct Tracker {
    pub(crate) objects: Objects,
    pub(crate) record_count: u64,
    pub(crate) descriptor_buffers: DescriptorBuffers,
    /// The command buffers that hold a recording.
    pub(crate) recorded: FxHashSet<u64>,
    /// By queue. No entry is empty.
    pub(crate) blocked: BTreeMap<u64, Blocked>,
    /// Events that submitted work waits for, and that the host has yet to set.
    pub(crate) awaited_events: FxHashSet<u64>,
    /// With its queue.
    pub(crate) last_draw: Option<(Surface, u64)>,
    /// By resource, what has been released and not yet acquired.
    pub(crate) handovers: BTreeMap<u64, Vec<Handover>>,
    pub(crate) has_copied_unsaved_query: bool,
    pub(crate) has_bound_unsaved_bytes: bool,
    pub(crate) restored_depth: RestoredDepth,
    /// The frame of the keyframe that the records began with.
    keyframe: Option<u64>,
    /// The number of the record that ended the keyframe, or 0.
    pub(crate) keyframe_end: u64,
    /// What the recorder could not capture so far, which holds for a keyframe too.
    pub(crate) limitations: Vec<Record>,
    has_frame_ended: bool,
}

/// The picture that a frame without a present is known by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub image: u64,
    pub mip: u32,
    /// A slice, in a 3D image.
    pub layer: u32,
    pub layout: vk::ImageLayout,
    /// The queue that drew to it.
    pub queue: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Lifetime {
    Unchanged,
    Begins,
    Ends,
}

static LIFETIMES: LazyLock<Vec<Lifetime>> = LazyLock::new(|| {
    let lifetime = |command: &Command| {
        let members = command.info().params.members;
        let returns_handles = |member: &Member| member.is_output && matches!(member.ty, Type::Handle(_));
        if members.iter().any(|member| member.is_destroyed) {
            Lifetime::Ends
        } else if members.iter().any(returns_handles) || RETURNS_HANDLES_IN_STRUCTS.contains(command) {
            Lifetime::Begins
        } else {
            Lifetime::Unchanged
        }
    };
    Command::all().iter().map(lifetime).collect()
});

const RETURNS_HANDLES_IN_STRUCTS: [Command; 5] = [
    Command::EnumeratePhysicalDeviceGroups,
    Command::GetDisplayModeProperties2KHR,
    Command::GetDisplayModePropertiesKHR,
    Command::GetPhysicalDeviceDisplayProperties2KHR,
    Command::GetPhysicalDeviceDisplayPropertiesKHR,
];

thread_local! {
    /// Decoded calls never outlive the record being applied. Keeping this here leaves a tracker plain data.
    static ARENA: std::cell::RefCell<Arena> = std::cell::RefCell::default();
}

impl Tracker {
    /// Follows one record. A keyframe's beginning forgets everything. After an error the tracker is still usable.
    pub fn apply(&mut self, record: &Record) -> Result<(), CodecError> {
        self.follow(&record.body(), &|| record.detach())
    }

    /// As [`Tracker::apply`], for a record that has not been put together.
    pub fn apply_body(&mut self, header: &Header, body: &Body) -> Result<(), CodecError> {
        self.follow(body, &|| Record::new(header, body))
    }

    fn follow(&mut self, body: &Body, keep: &dyn Fn() -> Record) -> Result<(), CodecError> {
        self.record_count += 1;
        if std::mem::replace(&mut self.has_frame_ended, matches!(body, Body::FrameEnd(_))) {
            self.last_draw = None;
        }
        match *body {
            Body::ApiCall(call) if !call.is_unfinished => ARENA.with_borrow_mut(|arena| {
                arena.reset();
                self.follow_call(&call, keep, arena)
            })?,
            Body::Recording(recording) => {
                self.reset_command_buffer(recording.command_buffer);
                let recorded = ARENA.with_borrow_mut(|arena| Scan::run(self, keep(), arena))?;
                if let Some(command_buffer) = self.command_buffer_mut(recording.command_buffer) {
                    command_buffer.recording = Some(Arc::new(recorded));
                    self.recorded.insert(recording.command_buffer);
                }
            }
            Body::MemoryWrite(write) => {
                if let Some(memory) = self.memory_mut(write.memory) {
                    memory.is_used_by_host = true;
                    write
                        .iter()
                        .for_each(|(offset, bytes)| memory.touch(offset, bytes.len() as u64));
                }
            }
            Body::Limitation(_) => {
                let is_new = self.limitations.iter().all(|kept| kept.body() != *body);
                self.limitations
                    .extend((is_new && self.limitations.len() < MAX_LIMITATIONS).then(keep));
            }
            Body::KeyframeBegin(begin) => {
                *self = Self {
                    keyframe: Some(begin.frame),
                    ..Self::default()
                }
            }
            Body::KeyframeEnd(_) => self.keyframe_end = self.record_count,
            Body::ImageContents(contents) if contents.aspect == vk::ImageAspectFlags::DEPTH => self
                .restored_depth
                .restore(contents.image, contents.mip, contents.layer),
            Body::ImageState(state) => {
                self.transition(state.image, &range_of(&state), state.layout, state.queue_family)
            }
            Body::QueryState(QueryState {
                pool,
                first,
                count,
                is_available,
            }) => {
                if let Some(pool) = self.query_pool_mut(pool) {
                    let status = if is_available {
                        QueryStatus::Restored
                    } else {
                        QueryStatus::Reset
                    };
                    pool.set(query_range(first, count), status);
                }
            }
            Body::QueryValues(values) => {
                if let Some(pool) = self.query_pool_mut(values.pool)
                    && let Some(values_per_query) = pool.values_per_query
                {
                    pool.saved.add(values.first, values_per_query, values.results);
                }
            }
            Body::EventSignal(signal) => {
                self.set_event(signal.event, true, Some(Arc::new(Setter::from_record(&signal))))
            }
            Body::StructureBuild(build) => {
                if let Some(structure) = self.structure_mut(build.structure) {
                    structure.build = Some(Arc::new(Build::from_record(&build)));
                }
            }
            Body::MemoryContents(contents) => self.restore_vacated(&contents),
            _ => {}
        }
        Ok(())
    }

    fn follow_call(&mut self, call: &ApiCall, keep: &dyn Fn() -> Record, arena: &Arena) -> Result<(), CodecError> {
        match LIFETIMES[call.command() as usize] {
            // A call that fails for one pipeline may still have made others.
            Lifetime::Begins => self.create(call, keep, arena),
            Lifetime::Ends => self.destroy_named(call),
            Lifetime::Unchanged => {
                // A present that finds its window out of date still gives the image back.
                let has_happened = call.result().as_raw() >= 0 || call.command() == Command::QueuePresentKHR;
                if let Some(handle) = calls::handler(call.command()).filter(|_| has_happened) {
                    handle(
                        self,
                        Done {
                            call: call.decode(arena)?,
                            returned: call.returned,
                            keep,
                        },
                    );
                }
                Ok(())
            }
        }
    }

    /// A live object, or a dead one that a live one was made from. The same goes for the typed look-ups.
    #[inline]
    pub fn object(&self, id: u64) -> Option<&Object> {
        self.objects.get(id)
    }

    /// In no particular order, and with the dead objects that are kept.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.objects.iter()
    }

    pub fn is_alive(&self, id: u64) -> bool {
        self.object(id).is_some_and(|object| object.is_alive)
    }

    /// What a command buffer holds now.
    pub fn recording(&self, command_buffer: u64) -> Option<&Arc<Recorded>> {
        self.command_buffer(command_buffer)?.recording.as_ref()
    }

    pub fn layout(&self, image: u64, aspect: vk::ImageAspectFlags, mip: u32, layer: u32) -> Option<vk::ImageLayout> {
        self.image(image)?
            .layouts
            .get(aspect, mip, layer)
            .map(|state| state.layout)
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
    pub fn loaded_restored_depth(&self) -> impl Iterator<Item = u64> {
        self.restored_depth.loaded.iter().copied()
    }

    /// Whether a resource has taken over memory whose contents the keyframe lacks.
    pub fn has_bound_unsaved_bytes(&self) -> bool {
        self.has_bound_unsaved_bytes
    }

    /// Colour attachment 0 of the last draw that had one in this frame, unless it has been destroyed since. It is
    /// forgotten with the record after the frame's end.
    pub fn default_target(&self) -> Option<Target> {
        let (Surface { image, mip, layer }, queue) =
            self.last_draw.filter(|(surface, _)| self.is_usable(surface.image))?;
        let is_volume = self.image(image)?.image_type == vk::ImageType::_3D;
        let layout = self.layout(
            image,
            vk::ImageAspectFlags::COLOR,
            mip,
            if is_volume { 0 } else { layer },
        )?;
        (layout != vk::ImageLayout::UNDEFINED).then_some(Target {
            image,
            mip,
            layer,
            layout,
            queue,
        })
    }

    /// Whether an object is alive, and so is the memory or the resource that using it would reach.
    pub fn is_usable(&self, id: u64) -> bool {
        use crate::Details;
        let Some(object) = self.object(id).filter(|object| object.is_alive) else {
            return false;
        };
        match &object.details {
            Details::Buffer(buffer) => {
                buffer.flags.contains(vk::BufferCreateFlags::SPARSE_BINDING)
                    || buffer.binding.is_some_and(|binding| self.is_alive(binding.memory))
            }
            Details::Image(image) => match image.swapchain {
                Some((swapchain, _)) => self.is_alive(swapchain),
                None if image.bindings.is_empty() => image.flags.contains(vk::ImageCreateFlags::SPARSE_BINDING),
                None => image.bindings.iter().all(|binding| self.is_alive(binding.memory)),
            },
            Details::BufferView(view) => self.is_usable(view.buffer),
            Details::ImageView(view) => self.is_usable(view.image),
            Details::Framebuffer(framebuffer) => framebuffer
                .attachments
                .iter()
                .all(|view| self.image_view(*view).is_some() && self.is_usable(*view)),
            _ => true,
        }
    }
}

/// The subresources that a keyframe's record speaks of.
pub fn range_of(state: &ImageState) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange {
        aspect_mask: state.aspect,
        base_mip_level: state.first_mip,
        level_count: state.mips,
        base_array_layer: state.first_layer,
        layer_count: state.layers,
    }
}
