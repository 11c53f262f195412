//! What happens while the program is stopped: clips end, a snapshot is taken, and clips begin.

use std::sync::Arc;
use std::time::{Duration, Instant};

use vkreel_format::FormatError;
use vkreel_journal::{Answer, Question};
use vkreel_state::Tracker;
use vkreel_state::keyframe::KeyframeError;

use super::clip::{Clip, warn_of_late_start};
use super::process_files::{PendingSnapshot, ProcessFiles, Stop};
use super::snapshot::Snapshot;
use super::triggered::Triggered;
use super::wanted::HandleOf;
use crate::Mode;

/// Without a soft limit, contents past this go to disk.
const DEFAULT_MEMORY_LIMIT: u64 = 2 << 30;
/// A trigger is given up after this many boundaries at which no keyframe could be taken.
const MAX_POSTPONEMENTS: u64 = 100;

impl ProcessFiles {
    /// Answers a question about a stop.
    pub fn answer(
        &mut self,
        question: &Question,
        state: &Tracker,
        handle_of: &HandleOf,
    ) -> Result<Answer, KeyframeError> {
        let answer = match *question {
            Question::FrameBegins { frame, is_still } => self.begin_frame(frame, is_still, state),
            Question::WorkBegins { is_still } => self.deferred.take().unwrap_or_default().ask(self, is_still, state),
            Question::CaptureBegins { frame, is_still } => {
                self.exports.wait();
                if self.triggered.is_some() || self.programs_capture.is_some() || self.deferred.is_some() {
                    return Ok(Answer::Refused);
                }
                self.programs_capture = Some(frame);
                let begins_triggered = self.settings.mode.takes_triggers();
                Stop {
                    frame,
                    begins_triggered,
                    is_by_program: true,
                    ..Stop::default()
                }
                .ask(self, is_still, state)
            }
            Question::ImageAcquired { image } => {
                let snapshots = self.open_snapshots().cloned().collect();
                self.acquired.wanted_of(image, snapshots, state, handle_of)
            }
            Question::OpenCapture => self
                .programs_capture
                .map_or(Answer::Refused, |first_frame| Answer::OpenCapture { first_frame }),
            Question::CaptureEnds { is_kept, is_still } => {
                let is_open = self.triggered.as_ref().is_some_and(|triggered| triggered.is_by_program);
                self.triggered.take_if(|_| is_open && !is_kept);
                self.programs_capture = None;
                Stop {
                    ends_triggered: is_open && is_kept,
                    ..Stop::default()
                }
                .ask(self, is_still, state)
            }
            Question::AreCapturesWritten => {
                self.exports.wait();
                Answer::Continue
            }
            Question::Settled { ref error } => self.settled(error.as_deref(), state, handle_of),
            Question::ContentsRead => self.contents_read()?,
            _ => Answer::Continue,
        };
        if answer == Answer::Refused {
            self.programs_capture = None;
        }
        self.set_switches();
        Ok(answer)
    }

    /// The first frame has no boundary before it, and needs no keyframe.
    pub fn begin_first_frame(&mut self) -> Result<(), KeyframeError> {
        let stop = self.plan_boundary(0);
        self.begin(&stop, self.snapshot(&Tracker::default(), 0), Duration::ZERO)?;
        self.set_switches();
        Ok(())
    }

    /// Work that waits for a signal at a boundary has often had it by the next submit, where the frame's work begins.
    fn begin_frame(&mut self, frame: u64, is_still: bool, state: &Tracker) -> Answer {
        if let Some(missed) = self.deferred.take()
            && self.give_up(&missed, &KeyframeError::Blocked.to_string()) == Answer::Exit
        {
            return Answer::Exit;
        }
        let stop = self.plan_boundary(frame);
        // The keyframes of a whole run lie between its frames.
        if stop.has_work() && state.is_blocked() && !matches!(self.settings.mode, Mode::Whole { .. }) {
            self.deferred = Some(stop);
            return Answer::Later;
        }
        stop.ask(self, is_still, state)
    }

    fn give_up(&mut self, stop: &Stop, cause: &str) -> Answer {
        self.end_clips(stop)
            .unwrap_or_else(|| self.go_without_keyframe(stop, cause))
    }

    fn plan_boundary(&mut self, frame: u64) -> Stop {
        let is_in_programs_capture = self.triggered.as_ref().is_some_and(|triggered| triggered.is_by_program);
        let is_triggered =
            !is_in_programs_capture && (self.settings.target.take_frame(frame) || self.postponed.is_some());
        Stop {
            frame,
            ends_range: self.main.end().is_some_and(|end| end <= frame),
            ends_triggered: self.triggered.is_some() && !is_in_programs_capture,
            keyframes_main: self.main.next_keyframe().is_some_and(|next| next <= frame),
            begins_triggered: is_triggered && self.settings.mode.takes_triggers(),
            is_by_program: false,
        }
    }

    fn snapshot(&self, state: &Tracker, frame: u64) -> Snapshot {
        let limit = match self.settings.target.options().soft_memory_limit {
            0 => DEFAULT_MEMORY_LIMIT,
            megabytes => u64::from(megabytes) << 20,
        };
        Snapshot::new(state, frame, limit, self.settings.destination.folder())
    }

    fn settled(&mut self, error: Option<&str>, state: &Tracker, handle_of: &HandleOf) -> Answer {
        let stop = std::mem::take(&mut self.stop);
        let began = Instant::now();
        if let Some(answer) = self.end_clips(&stop) {
            return answer;
        }
        if let Some(error) = error {
            return self.go_without_keyframe(&stop, error);
        }
        if !stop.keyframes_main && !stop.begins_triggered {
            return Answer::Continue;
        }
        if stop.begins_triggered {
            self.settings.target.progress(0.0);
        }
        let snapshot = self.snapshot(state, stop.frame);
        let wanted = snapshot.wanted(handle_of);
        self.pending_snapshot = Some(PendingSnapshot {
            stop,
            snapshot,
            began,
            held: Vec::new(),
        });
        Answer::ReadContents(wanted)
    }

    /// Gives an answer if the program is to end here.
    fn end_clips(&mut self, stop: &Stop) -> Option<Answer> {
        if let Some(triggered) = self.triggered.take_if(|_| stop.ends_triggered) {
            self.exports.start(triggered, "range");
        }
        if stop.ends_range {
            self.main.end_range();
        }
        (stop.ends_range && matches!(self.settings.mode, Mode::Frames { exit_after: true, .. })).then_some(Answer::Exit)
    }

    /// Whoever wanted a keyframe asks again at the next boundary, except for the program.
    fn go_without_keyframe(&mut self, stop: &Stop, cause: &str) -> Answer {
        if stop.keyframes_main {
            self.obstacle = Some(cause.to_owned());
        }
        let has_waited_enough = |first: &mut u64| stop.is_by_program || stop.frame >= *first + MAX_POSTPONEMENTS;
        if stop.begins_triggered {
            self.postponed.get_or_insert(stop.frame);
            if let Some(first) = self.postponed.take_if(has_waited_enough) {
                self.exports.fail(format!("frame {first} cannot be captured: {cause}"));
            }
        }
        if stop.is_by_program {
            Answer::Refused
        } else {
            Answer::Continue
        }
    }

    fn contents_read(&mut self) -> Result<Answer, KeyframeError> {
        let Some(pending) = self.pending_snapshot.take() else {
            return Ok(Answer::Continue);
        };
        self.begin(&pending.stop, pending.snapshot, pending.began.elapsed())?;
        self.write_held(&pending.held)?;
        Ok(if pending.stop.is_by_program && self.triggered.is_none() {
            Answer::Refused
        } else {
            Answer::Continue
        })
    }

    fn begin(&mut self, stop: &Stop, snapshot: Snapshot, stall: Duration) -> Result<(), KeyframeError> {
        let snapshot = Arc::new(snapshot);
        if stop.begins_triggered {
            self.postponed
                .take()
                .inspect(|first| warn_of_late_start(*first, stop.frame));
            let begin = || {
                let destination = self.settings.target.claim_capture(stop.frame)?;
                Ok::<_, FormatError>(Triggered {
                    clip: Clip::begin(snapshot.clone(), &destination.folder())?,
                    destination,
                    is_by_program: stop.is_by_program,
                })
            };
            match begin() {
                Ok(triggered) => self.triggered = Some(triggered),
                Err(error) => self.exports.fail(error.to_string()),
            }
        }
        if stop.keyframes_main {
            self.obstacle = None;
            if let Mode::Whole { .. } = self.settings.mode {
                self.acquired.note_keyframe(&snapshot);
            }
            self.main.take_keyframe(snapshot, stall, &self.settings)?;
        }
        Ok(())
    }
}

impl Stop {
    fn has_work(&self) -> bool {
        self.ends_range || self.ends_triggered || self.keyframes_main || self.begins_triggered
    }

    /// Has the layer wait for the GPU if there is anything to do, and if that wait would end.
    fn ask(self, files: &mut ProcessFiles, is_still: bool, state: &Tracker) -> Answer {
        if !self.has_work() {
            return Answer::Continue;
        }
        if is_still && !state.is_blocked() {
            files.stop = self;
            return Answer::Settle;
        }
        match is_still {
            true => files.give_up(&self, &KeyframeError::Blocked.to_string()),
            false => files.give_up(&self, "another thread is stuck in a call"),
        }
    }
}
