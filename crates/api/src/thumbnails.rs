//! Small pictures of a capture's frames, from a replay in a process of its own that goes only as far as it is asked.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use vkreel_analysis::{Activity, Blob, QueryError};
use vkreel_format::{FrameRange, Reader};

use crate::worker::{Task, Thumbnail, Worker};
use crate::{Error, Result, own_command};

/// A replay also gives this many frames before those wanted, if it has to run them anyway.
const LEAD_FRAMES: usize = 500;
/// After this long, a request gives what it has.
const PATIENCE: Duration = Duration::from_secs(1);

/// The film strip of one capture.
pub struct Thumbnails {
    capture: Reader,
    gpu: Option<String>,
    /// With the frame that it gives next.
    replay: Option<(Worker, u64)>,
}

impl Thumbnails {
    /// Nothing is replayed until [`Thumbnails::advance`].
    pub fn new(capture: Reader, gpu: Option<String>) -> Self {
        Self {
            capture,
            gpu,
            replay: None,
        }
    }

    /// Works towards the `wanted` frames for about a second, and gives every frame that it passed: a JPEG, or `None`
    /// where a frame has no picture. The caller asks again for those that it still lacks.
    pub fn advance(&mut self, wanted: FrameRange) -> Result<BTreeMap<u64, Option<Blob>>> {
        let start = Instant::now();
        let mut pictures = BTreeMap::new();
        let frames = self.capture.frames();
        let first = self.capture.frame_index(wanted.first)?;
        let last = frames[frames.len() - 1].number;
        let keyframe = self.capture.keyframe_before(wanted.first).map_or(0, |it| it.frame);
        let from = keyframe.max(frames[first.saturating_sub(LEAD_FRAMES)].number);
        self.capture.input()?;
        let (mut worker, mut next) = match self
            .replay
            .take()
            .filter(|(_, next)| (from..=wanted.first).contains(next))
        {
            Some(replay) => replay,
            None => (Worker::start(&own_command(), &self.capture)?, from),
        };
        while next <= wanted.last.min(last) && (pictures.is_empty() || start.elapsed() < PATIENCE) {
            let gpu = self.gpu.clone();
            worker.request(Task::Thumbnail { first: next, gpu });
            let (frame, jpeg) = match worker.wait::<Thumbnail>(Activity::default(), |_| {}, &mut || false) {
                Ok(Some((frame, jpeg))) => (frame, Some(jpeg)),
                Ok(None) => (last, None),
                Err(_) if !pictures.is_empty() => return Ok(pictures),
                Err(QueryError::Crashed { cause, .. }) => {
                    let text = format!("the replay for the thumbnails failed ({cause})");
                    return Err(Error::Unavailable(text));
                }
                Err(error) => return Err(Error::Unavailable(error.to_string())),
            };
            pictures.extend((next..frame).map(|passed| (passed, None)).chain([(frame, jpeg)]));
            next = frame + 1;
        }
        self.replay = (next <= last).then_some((worker, next));
        Ok(pictures)
    }
}
