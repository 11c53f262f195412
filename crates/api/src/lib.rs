//! The public library. The command, the Python package and the viewer are thin skins over it.
//!
//! ```no_run
//! let capture = vkreel_api::open("game.reel".as_ref())?;
//! println!("{} frames", vkreel_api::info(&capture)?.frames);
//! for call in vkreel_api::calls(&capture, Default::default())? {
//!     println!("{}", call?.name);
//! }
//! # Ok::<(), vkreel_api::Error>(())
//! ```
#![forbid(unsafe_code)]

mod calls;
mod check;
pub mod compare;
pub mod control;
mod doctor;
mod error;
mod import;
mod info;
mod inspection;
pub mod memory;
mod open;
mod replay;
mod thumbnails;
mod trim;
mod unfinished;
mod worker;

pub use calls::{CallLog, CallLogOptions, LoggedCall, LoggedMessage, LoggedRun, LoggedWrite, calls};
pub use check::{CheckReport, check};
pub use doctor::{Checkup, Finding, GpuReport, HiddenExtension, Verdict, doctor};
pub use error::{Error, Result};
pub use import::{OtherApi, import, import_and_open, other_api};
pub use info::{HostInfo, Info, info, save_thumbnail};
pub use inspection::{Capture, Frame, InspectOptions};
pub use open::{claim_unless_capture, open, open_to_describe, why_not_replayable};
pub use replay::{ReplayOptions, ReplayReport, replay};
pub use thumbnails::Thumbnails;
pub use trim::{Reduced, TrimOptions, Trimmed, reduce, trim};
pub use unfinished::{SubmittedBuffer, UnfinishedSubmit};
pub use vkreel_analysis::stacks::StackFrame;
pub use vkreel_analysis::{
    Answer, Argument, ArgumentKind, Blob, Effect, Entry, GpuAccess, GpuOptions, GpuUse, Inspector, Query, QueryError,
    catalogue, contents, model, queries, reference_page, values,
};
pub use vkreel_codec::ids;
pub use vkreel_device::ValidationError as ValidationSummary;
pub use vkreel_files as files;
pub use vkreel_format::{FrameRange, Reader, open_input};
pub use vkreel_import::{Converted, ImportError, Origin};
pub use vkreel_recorder as recorder;
pub use vkreel_replay::GpuChoice;
pub use worker::{own_command, serve_worker, set_own_command};
