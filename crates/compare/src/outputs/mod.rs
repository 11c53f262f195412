//! Finds the first step after which two replays hold something different.
//!
//! Both sides run each frame once, and what it has written is compared at its end. Only a frame that differs there is
//! run again: in strides that double until one ends in a difference, which is then halved down to one step.

mod addressed;
mod contents;
mod describe;
mod inputs;
mod reached;
mod remote;
mod rows;
mod search;
mod side_replay;
mod side_structures;
mod structures;

use vkreel_analysis::{QueryError, Result};

pub(crate) use self::describe::Found;
pub(crate) use self::remote::Remote;
pub use self::remote::SideWorker;
use self::rows::Rows;
use self::search::FrameSearch;
pub(crate) use self::search::Search;
pub use self::side_replay::{SideReplay, SideReply, SideRequest};
pub(crate) use self::structures::StructureFindings;
use crate::Progress;
use crate::structure::{Aligned, DifferingPiece};

/// So many frames are run again for nothing before the search gives up.
const MAX_FRUITLESS: u32 = 16;

impl Search {
    /// Gives the first output that differs, and what differs in acceleration structures. `pieces` are those of the
    /// buffers with addresses in which the host has supplied other data.
    pub fn look_in(
        &mut self,
        aligned: &Aligned,
        pieces: &[DifferingPiece],
        is_last: bool,
        progress: &mut Progress,
    ) -> Result<(Option<Found>, StructureFindings)> {
        let rows = Rows::new(aligned, &self.tolerance);
        let mut in_frame = FrameSearch {
            search: self,
            aligned,
            rows,
            progress,
            stands_at: None,
            has_missed: false,
        };
        let (ends, written) = (in_frame.ends(), in_frame.rows.written(0..aligned.rows.len()));
        let differs_at_end = in_frame.mismatch(ends, &written)?.is_some() || in_frame.addressed_differ_at_end()?;
        let structures = in_frame.compare_structures()?;
        // A difference may be gone by the frame's end, with the part that held it.
        let cause = aligned.first_change();
        let is_first_cause = cause.is_some() && !std::mem::replace(&mut in_frame.search.has_followed_a_cause, true);
        if !(differs_at_end || is_first_cause || (is_last && in_frame.has_missed)) {
            return Ok((None, structures));
        }
        if in_frame.search.fruitless >= MAX_FRUITLESS {
            let frame = ends[0].0;
            return Err(QueryError::Unavailable(format!(
                "frame {frame} ends with different contents that no event makes"
            )));
        }
        in_frame.measure(pieces)?;
        in_frame.rows = Rows::new(aligned, &in_frame.search.tolerance);
        let found = in_frame.first_mismatch(cause.unwrap_or(0))?;
        in_frame.search.fruitless += u32::from(found.is_none());
        let found = found.map(|(row, mismatch)| in_frame.describe(row, mismatch, &structures));
        Ok((found.transpose()?, structures))
    }
}
