//! Finds what differs between captures, drivers and pictures, and what a pixel depends on.
#![forbid(unsafe_code)]

mod diff;
mod frame;
mod outputs;
mod pictures;
mod reduce;
mod report;
mod structure;

pub use diff::{DiffOptions, StartWorker, diff};
pub use outputs::{SideReplay, SideReply, SideRequest, SideWorker};
pub use pictures::{Comparison, Illustration, Tolerance, compare_pictures, flip_errors, illustrate};
pub use reduce::{Goal, NeededContents, Reduction, reduce};
pub use report::{Change, Diff, Difference, Kind, OutputDifference, Place, Sides};

/// Hears what is being done, and answers whether to go on.
pub type Progress<'a> = dyn FnMut(&str) -> bool + 'a;
