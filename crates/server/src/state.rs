//! What is open.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use vkreel_api::{Capture, QueryError, Thumbnails};

/// What every request can reach.
pub(crate) struct ViewerState {
    /// The first part of every path. It keeps out other users of the machine, and other pages in the browser.
    pub token: String,
    pub captures: Vec<Capture>,
    /// How many of them the user opened. A lone one has a twin, whose replay is the other side of a comparison.
    pub opened: usize,
    /// One for each capture.
    pub thumbnails: Vec<Mutex<Thumbnails>>,
    /// Counts the requests to cancel. A query gives up once this changes.
    pub cancellations: AtomicU64,
}

impl ViewerState {
    pub fn capture(&self, index: usize) -> Result<&Capture, QueryError> {
        QueryError::check_index("capture", index as u64, self.captures.len() as u64).map(|_| &self.captures[index])
    }

    /// Tells whether the page has asked to cancel since this call.
    pub fn cancellation(&self) -> impl Fn() -> bool {
        let before = self.cancellations.load(Ordering::Relaxed);
        move || self.cancellations.load(Ordering::Relaxed) != before
    }
}
