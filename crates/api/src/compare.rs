//! Finds what differs between captures, drivers and pictures.
//!
//! ```no_run
//! let before = vkreel_api::open("good.reel".as_ref())?;
//! let after = vkreel_api::open("bad.reel".as_ref())?;
//! for difference in vkreel_api::compare::diff(&before, &after, &Default::default(), &mut |_| true)?.differences {
//!     println!("frame {}, event {}: {}", difference.frame, difference.event_id, difference.summary);
//! }
//! # Ok::<(), vkreel_api::Error>(())
//! ```

use vkreel_analysis::{Activity, QueryError};
pub use vkreel_compare::{
    Change, Comparison, Diff, DiffOptions, Difference, Goal, Illustration, Kind, NeededContents, OutputDifference,
    Place, Progress, Reduction, Sides, Tolerance, compare_pictures, flip_errors, illustrate, reduce,
};
use vkreel_compare::{SideReply, SideRequest, SideWorker, StartWorker};
use vkreel_format::Reader;

use crate::worker::{Task, Worker};

/// To compare two drivers, give one capture twice. `progress` hears what is being done, and cancels by answering false.
pub fn diff(
    before: &Reader,
    after: &Reader,
    options: &DiffOptions,
    progress: &mut Progress,
) -> Result<Diff, QueryError> {
    let start: StartWorker = |command, capture| Ok(Box::new(Worker::start(command, capture)?));
    vkreel_compare::diff([before, after], options, start, progress)
}

impl SideWorker for Worker {
    fn send(&mut self, request: SideRequest) {
        self.request(Task::Diff(request));
    }

    fn receive(&mut self, activity: Activity, is_cancelled: &mut dyn FnMut() -> bool) -> Result<SideReply, QueryError> {
        self.wait(activity, |_| {}, is_cancelled)
    }
}
