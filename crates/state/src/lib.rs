//! Live Vulkan objects and their ties, computed from records without a GPU.
//!
//! A [`Tracker`] runs behind every capture and replay. It takes any bytes without panicking, and its memory follows
//! the number of live objects, not the length of the run.
//!
//! ```no_run
//! let mut tracker = vkreel_state::Tracker::default();
//! for record in vkreel_format::Reader::open("game.reel".as_ref())?.records() {
//!     tracker.apply(&record?)?;
//! }
//! println!("{} objects were never destroyed", tracker.objects().filter(|object| object.is_alive).count());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod calls;
mod descriptor_buffers;
mod descriptors;
pub mod events;
mod handovers;
pub mod keyframe;
mod layouts;
mod lifetimes;
mod objects;
mod passes;
mod queries;
mod queues;
mod ranges;
mod recording;
mod resources;
mod restored_depth;
mod scan;
mod sparse;
mod structures;
mod synchronization;
#[cfg(test)]
mod tests;
mod tracker;
mod unfinished;
mod vacated;

pub use descriptors::{Descriptor, DescriptorSet, DescriptorValue, SetBinding, SetLayout};
pub use handovers::{HandedPart, Handover};
pub use layouts::{Layouts, SubresourceState};
pub use objects::{Details, Object, id};
pub use passes::{Attachment, AttachmentUse, Framebuffer, RenderPass, Subpass};
pub use queries::{QueryPool, QueryStatus, SavedQueries, query_range};
pub use queues::{Batch, submitted_batches};
pub use recording::{CommandBuffer, Recorded, is_draw};
pub use resources::{Binding, Buffer, BufferView, Device, Image, ImageView, Memory, Pool, Queue, Swapchain};
pub use sparse::{SparseBind, SparseBinds};
pub use structures::Structure;
pub use synchronization::{Event, Fence, Semaphore, Setter};
pub use tracker::{Target, Tracker, range_of};
pub use unfinished::{UnfinishedSubmit, UnfinishedSubmits};
