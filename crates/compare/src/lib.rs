//! Finds what differs between captures, drivers and pictures, and what a pixel depends on.
//!
//! ```no_run
//! use vkreel_format::Reader;
//!
//! let (before, after) = (Reader::open("good.reel".as_ref())?, Reader::open("bad.reel".as_ref())?);
//! for difference in vkreel_compare::diff(&before, &after, &Default::default(), &mut |_| true)?.differences {
//!     println!("frame {}, event {}: {}", difference.frame, difference.event_id, difference.summary);
//! }
//! # Ok::<(), vkreel_analysis::QueryError>(())
//! ```

mod diff;
mod frame;
mod outputs;
mod pictures;
mod reduce;
mod report;
mod structure;

pub use diff::{DiffOptions, diff};
pub use outputs::serve_worker;
pub use pictures::{Comparison, Illustration, Tolerance, compare_pictures, flip_errors, illustrate};
pub use reduce::{Goal, NeededContents, Reduction, reduce};
pub use report::{Change, Diff, Difference, Kind, OutputDifference, Place, Sides};

/// Hears what is being done, and answers whether to go on.
pub type Progress<'a> = dyn FnMut(&str) -> bool + 'a;
