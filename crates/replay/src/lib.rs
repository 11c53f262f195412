//! Executes a capture on a GPU.
//!
//! [`play`] runs frames from start to end, as `vkreel replay` does. A [`Session`] runs one frame again and again, to
//! any event and with [edits](Edit). Both stand on a [`Replayer`], which executes one record at a time.
//!
//! ```no_run
//! use vkreel_replay::{Options, Session};
//!
//! let capture = vkreel_format::Reader::open("game.reel".as_ref())?;
//! let mut session = Session::open(&capture, 100, Options::default())?;
//! session.run_to(250)?;
//! let first_bytes = session.read_buffer(42, 0, 16)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![allow(unsafe_code)]

mod calls;
mod checks;
mod crashes;
mod descriptor_buffers;
mod descriptors;
mod device;
mod error;
mod flat;
mod handles;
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
mod session;
mod swapchain;
mod transfers;
mod unchecked;
mod variants;

pub use checks::Checks;
pub use crashes::exit_on_crash;
pub use error::{ReplayError, Result};
pub use options::Options;
pub use pictures::ImageData;
pub use playback::{PlayOptions, Report, play};
pub use replayer::Replayer;
pub use session::{Attached, Doubt, Edit, OpenPass, Recorder, Session};
pub use transfers::Subresource;
pub use variants::OwnedObject;
pub use vkreel_device::{GpuChoice, ValidationError, ValidationLog};
