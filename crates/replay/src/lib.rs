//! Executes a capture on a GPU.
//!
//! [`play`] runs frames from start to end, as `vkreel replay` does. It stands on a [`Replayer`], which executes one
//! record at a time. One that is [made for a session](Replayer::for_session) can also go back to a [`FrameSnapshot`] and
//! run other commands in place of the program's, which is what `vkreel-editing` builds on.
//!
//! ```no_run
//! use vkreel_replay::{Options, Replayer};
//!
//! let mut replayer = Replayer::new(Options::default());
//! for record in vkreel_format::Reader::open("game.reel".as_ref())?.records() {
//!     replayer.execute(&record?)?;
//! }
//! let first_bytes = replayer.read_buffer(42.into(), 0, 16)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![allow(unsafe_code)]

mod addresses;
mod binding_tables;
mod calls;
mod checks;
mod command_pool;
mod crashes;
mod descriptor_buffers;
mod descriptor_pools;
mod descriptors;
mod device;
mod error;
mod flat;
mod generated;
mod handles;
mod images;
mod kept_structures;
mod lifetimes;
mod memory;
mod options;
mod pictures;
mod pipelines;
mod playback;
mod portable;
mod queues;
mod rays;
mod recording;
mod replayer;
mod resources;
mod restoring;
mod session_access;
mod snapshot;
mod structure_table;
mod swapchain;
mod transfers;
mod unchecked;
mod variant_handles;
mod variants;

pub use checks::Checks;
pub use crashes::exit_on_crash;
pub use error::{ReplayError, Result, required, succeeded};
pub use kept_structures::StructureContents;
pub use options::Options;
pub use pictures::{ImageData, Subresource};
pub use playback::{PlayOptions, Report, play, read_ahead};
pub use portable::{ProbeFeatures, visit_structs};
pub use recording::OpenCommandBuffer;
pub use replayer::Replayer;
pub use session_access::SessionDevice;
pub use snapshot::{FrameSnapshot, Overwritten};
pub use unchecked::first_buffer_in;
pub use variants::OwnedObject;
pub use vkreel_device::{GpuChoice, Kept, ValidationError, ValidationLog};
