//! Runs one frame again from a snapshot, with edits and probes.
//!
//! A [`Session`] reaches a frame once, and then runs it to any event, with an [`Edit`] that sees each recorded command.
//! An [`Editor`] adds what needs the frame's model: the user's [`Experiments`], and on top of them probes, which draw
//! again with another [`Setup`], and count, time or read what they record.
//!
//! ```no_run
//! use vkreel_editing::Session;
//!
//! let capture = vkreel_format::Reader::open("game.reel".as_ref())?;
//! let mut session = Session::open(&capture, 100, Default::default())?;
//! session.run_to(250.into())?;
//! let first_bytes = session.read_buffer(42.into(), 0, 16)?;
//! # Ok::<(), vkreel_frame::QueryError>(())
//! ```
#![allow(unsafe_code)]

mod counters;
mod device;
mod driver_counters;
mod dynamic;
mod editor;
mod experiments;
mod generated;
mod measurements;
mod patch;
mod pipelines;
mod plan;
mod probes;
mod query_results;
mod ray_pipelines;
mod readings;
mod resources;
mod session;
mod setup;
mod step;
mod tags;
mod texture_sets;
mod textures;
mod use_run;

pub use counters::{Counter, QueryKind, QuerySlot};
pub use driver_counters::DriverCounter;
pub use editor::Editor;
pub use experiments::{Change, EventSet, Experiment, Experiments, ShaderKey};
pub use measurements::Measurements;
pub use plan::RunPlan;
pub use probes::SavedPixel;
pub use readings::{Reading, TexelPlace};
pub use session::{Edit, Recorder, Session};
pub use setup::{Rewrites, Setup};
pub use step::RunStep;
pub use textures::Texture;
pub use use_run::UseEdits;
pub use vkreel_frame::Result;
