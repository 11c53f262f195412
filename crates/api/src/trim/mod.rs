//! Cuts frames out of a capture, as a capture that stands alone.

mod anonymous;
mod masks;
mod reduce;
mod replayed;

use std::path::Path;

use serde::Serialize;
use vkreel_files::Destination;
use vkreel_format::{Attachment, Body, FormatError, FrameRange, Position, Reader, Record, Records, Writer};
use vkreel_replay::GpuChoice;
use vkreel_schema::{Command, Level};
use vkreel_state::Tracker;
use vkreel_state::keyframe::copy_records;

pub use self::reduce::{Reduced, reduce};
use self::replayed::ReplayedContents;
use crate::Result;
use crate::info::first_frame;

/// What [`trim`] keeps, and where it replays.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TrimOptions {
    /// Keeps the resources that the frames do not use, too.
    pub all_resources: bool,
    /// Leaves out the command line, paths and the host's name.
    pub anonymous: bool,
    /// Where the frames before the cut are replayed.
    pub gpu: GpuChoice,
}

/// The capture that [`trim`] has written.
#[derive(Clone, Debug, Serialize)]
pub struct Trimmed {
    /// Earlier than was asked for, if work waited for a signal at that frame's beginning.
    pub first_frame: u64,
    pub frames: u64,
    pub file_size: u64,
    /// Why a replay of the new capture may differ from the program.
    pub limitations: Vec<String>,
}

/// Writes `frames` to `output`, which may be the capture's own file. `progress` hears of each frame that is replayed.
pub fn trim(
    capture: &Reader,
    frames: FrameRange,
    output: &Path,
    options: &TrimOptions,
    progress: impl FnMut(u64),
) -> Result<Trimmed> {
    let destination = Destination::claim_for_edit(output, capture.input()?)?;
    capture.frame_index(frames.first)?;
    let last_end = capture.frames()[capture.frame_index(frames.last)?].end;
    let ((first, start), end) = (
        last_drainable_place(capture, frames.first)?,
        end_of_checks(capture, last_end),
    );
    let is_kept = |record: &Result<Record, FormatError>| record.as_ref().map_or(true, |record| record.end() <= end);
    // What is recorded after the last frame is never submitted.
    let is_needed = |record: &Result<Record, FormatError>| {
        !record
            .as_ref()
            .is_ok_and(|record| record.end() > last_end && matches!(record.body(), Body::Recording(_)))
    };
    let kept = |records: Records| records.take_while(is_kept).filter(is_needed);

    let mut written = destination.begin()?;
    let mut writer = Writer::new(written.file(), capture.description())?;
    if let Some(start) = start.filter(|_| !begins_with_state(capture, first)) {
        let replayed = ReplayedContents::up_to(capture, first, start, options.gpu.clone(), progress)?;
        let records = || kept(capture.records_from(start));
        let state = replayed.state();
        replayed.write_cut(&mut writer, (first, &state), options.all_resources, records)?;
    } else {
        copy_records(&mut writer, kept(capture.records_to_reach(first)))?;
    }
    // The thumbnail shows the capture's first frame.
    let is_true = |attachment: &Attachment| *attachment != Attachment::Thumbnail || first == first_frame(capture);
    for attachment in Attachment::ALL.into_iter().filter(is_true) {
        if let Some(contents) = capture.attachment(attachment)? {
            writer.attach(attachment, &contents)?;
        }
    }
    let frames = writer.frame_count() as u64;
    let limitations = writer.finish("range")?.limitations;
    if options.anonymous {
        let cut = Reader::open(&written.lasting_path())?;
        written = destination.begin()?;
        anonymous::copy(capture, &cut, &written, |_, record| vec![record])?;
    }
    let file_size = written.size();
    written.commit()?;
    Ok(Trimmed {
        first_frame: first,
        frames,
        file_size,
        limitations,
    })
}

/// Whether the capture can be read from this frame on, so that nothing has to be replayed.
fn begins_with_state(capture: &Reader, frame: u64) -> bool {
    frame == first_frame(capture) || capture.keyframes().iter().any(|keyframe| keyframe.frame == frame)
}

/// The last frame up to `wanted` in which, at some place before its first work, no submitted work waits for a signal
/// that is yet to be given; and the first such place, unless the frame begins with a keyframe.
fn last_drainable_place(capture: &Reader, wanted: u64) -> Result<(u64, Option<Position>)> {
    if begins_with_state(capture, wanted) {
        return Ok((wanted, None));
    }
    let mut state = Tracker::default();
    let mut drainable = (first_frame(capture), None);
    // The frame that has begun and has had neither work nor such a place.
    let mut frame = 0;
    let mut open = None;
    for record in capture.records_to_reach(wanted) {
        let record = record?;
        state.apply(&record)?;
        match record.body() {
            Body::KeyframeBegin(begin) => drainable = (begin.frame.min(wanted), None),
            Body::FrameEnd(end) => {
                frame = end.frame.saturating_add(1);
                open = (frame <= wanted).then_some(frame);
            }
            _ if is_work(&record) => open = None,
            _ => {}
        }
        if let Some(frame) = open.take_if(|_| !state.is_blocked()) {
            drainable = (frame, Some(record.end()));
        }
        if frame >= wanted && open.is_none() {
            break;
        }
    }
    Ok(drainable)
}

fn is_work(record: &Record) -> bool {
    matches!(record.body(), Body::ApiCall(call)
        if call.command().info().level == Level::Queue && call.command() != Command::QueueWaitIdle)
}

/// A program may let a frame's work start, and sees its results, after the frame has ended. This is the end of the last
/// host signal or checksum that follows it before more work does. Damage there only costs checksums.
fn end_of_checks(capture: &Reader, frame_end: Position) -> Position {
    let is_before_work = |record: &Record| !is_work(record) && !matches!(record.body(), Body::FrameEnd(_));
    let after = capture
        .records_from(frame_end)
        .map_while(Result::ok)
        .take_while(is_before_work);
    let is_wanted = |record: &Record| match record.body() {
        Body::ApiCall(call) => matches!(call.command(), Command::SignalSemaphore | Command::SetEvent),
        Body::Unchecked(_) => true,
        body => body.is_checksum(),
    };
    after.filter(is_wanted).last().map_or(frame_end, |record| record.end())
}
