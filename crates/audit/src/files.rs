//! A trimmed and a reduced capture, against the frame of the whole file.
//!
//! Only one replay is open at a time, since two cannot both have the program's device addresses.

use std::path::Path;

use vkreel_api::compare::Goal;
use vkreel_api::{Error, FrameRange, GpuChoice, Inspector, QueryError, Result, TrimOptions};

use crate::auditor::{Auditor, Subject};
use crate::pixels::Place;
use crate::plain::{FrameContents, PlainReplay};
use crate::report::Check;

/// Enough to take some draws away, which is all that the check needs.
const REDUCING_REPLAYS: u32 = 8;

impl Auditor<'_> {
    /// `reducible` is a pixel that an event changes.
    pub fn check_files(&mut self, plain: &PlainReplay, whole: &FrameContents, reducible: Option<Place>) -> Result<()> {
        let folder = tempfile::tempdir().map_err(Error::io("make a temporary folder"))?;
        let last = *self.last_event()?;
        self.attempt(Check::Trim, &last, |auditor| {
            let trimmed = auditor
                .trimmed(&folder.path().join("trimmed.reel"))
                .map_err(as_query_error)?;
            let cut = FrameContents::of(&trimmed, &whole.parts)?;
            auditor.expect_no_errors(Subject::default(), plain.new_errors(&trimmed));
            drop(trimmed);
            auditor.compare_frames(Check::Trim, [whole, &cut], &last, "the trimmed capture")
        });
        if let Some(place) = reducible {
            self.attempt(Check::Reduce, &place.event, |auditor| {
                let path = folder.path().join("reduced.reel");
                auditor.check_reduced(plain, &place, &path).map_err(as_query_error)
            });
        }
        Ok(())
    }

    fn open(&self, path: &Path) -> Result<Inspector> {
        let capture = vkreel_api::open(path)?;
        Ok(Inspector::new(
            capture,
            Some(self.frame.number()),
            Some(self.access.clone()),
        )?)
    }

    fn trimmed(&self, path: &Path) -> Result<Inspector> {
        self.frame.release_gpu();
        let mut options = TrimOptions::default();
        options.gpu = GpuChoice::from_option(self.access.options.gpu.as_deref());
        let frames = FrameRange::single(self.frame.number());
        let trimmed = vkreel_api::trim(self.frame.reader(), frames, path, &options, |_| {})?;
        let known = &self.report.limitations;
        match trimmed.limitations.iter().find(|it| !known.contains(it)) {
            Some(limitation) => Err(Error::Unavailable(limitation.clone())),
            None => self.open(path),
        }
    }

    fn check_reduced(&mut self, plain: &PlainReplay, place: &Place, path: &Path) -> Result<()> {
        self.frame.release_gpu();
        let goal = Goal {
            pixel: Some(place.pixel),
            event_id: Some(place.event.id),
            resource: Some(place.resource.into()),
            part: place.part,
            max_replays: REDUCING_REPLAYS,
        };
        let (capture, frame) = (self.frame.reader(), self.frame.number());
        let gpu = self.access.options.gpu.clone();
        let event_id = vkreel_api::reduce(capture, Some(frame), &goal, path, gpu, |_| {})?.event_id;
        let reduced = self.open(path)?;
        let got = place.pick(&reduced, event_id)?;
        self.expect_no_errors(place.into(), plain.new_errors(&reduced));
        drop(reduced);
        Ok(self.expect_value(Check::Reduce, place, &place.event, got, "the reduced capture has")?)
    }
}

fn as_query_error(error: Error) -> QueryError {
    match error {
        Error::Query(error) => error,
        Error::Unavailable(cause) => QueryError::Unavailable(cause),
        other => QueryError::Replay(other.to_string()),
    }
}
