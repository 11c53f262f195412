//! Live Vulkan objects and what they refer to, computed from records without a GPU.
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

mod binding;
mod byte_ranges;
mod calls;
mod descriptor_buffers;
mod descriptors;
pub mod events;
mod execution_sets;
mod follow;
mod handovers;
mod implied;
pub mod keyframe;
mod layouts;
mod lifetimes;
mod objects;
mod plain_commands;
mod queries;
mod queues;
mod recording;
mod resources;
mod restored_depth;
mod scan;
mod sparse;
mod structure_lookup;
mod structures;
mod synchronization;
#[cfg(test)]
mod tests;
mod tracker;
mod unfinished;

pub use byte_ranges::ByteRanges;
pub use descriptor_buffers::{DescriptorHome, GivenDescriptors};
pub use descriptors::{Descriptor, DescriptorSet, DescriptorValue};
pub use execution_sets::ExecutionSet;
pub use follow::range_of;
pub use implied::is_implied;
pub use layouts::{Layouts, SubresourceState};
pub use objects::{Details, Object, ObjectTable};
pub use plain_commands::PlainCommand;
pub use queries::{QueryPool, QueryStatus, SavedQueries, query_range};
pub use recording::{CommandBuffer, Recorded};
pub use resources::{Buffer, Device, Image, Memory, Pool, Queue, Swapchain};
pub use sparse::SparseBinds;
pub use structures::Structure;
pub use synchronization::{Event, Fence, Semaphore, Setter};
pub use tracker::{DefaultTarget, Tracker};
pub use unfinished::{UnfinishedSubmit, UnfinishedSubmits};
pub use vkreel_codec::id;
