//! The captures that the program itself begins and ends.

use std::sync::atomic::Ordering::Relaxed;

use vkreel_codec::records::Boundary;
use vkreel_journal::{Answer, Question};

use crate::keyframes::{StoppedProgram, devices};
use crate::session::Session;
use crate::support::lock;
use crate::{frames, pictures};

/// Begins a capture here and now. Where no triggers are taken, the frames are captured as they would be anyway.
pub fn begin_capture() -> bool {
    let Some(session) = Session::of_process() else {
        return false;
    };
    let stopped = StoppedProgram::new(session);
    let frame = session.frames.current();
    let is_still = stopped.is_still();
    stopped.serve(Question::CaptureBegins { frame, is_still }) == Some(Answer::Continue)
}

/// Ends the program's capture and, unless a boundary has just done so, its frame.
pub fn end_capture(is_kept: bool) -> bool {
    let Some(session) = Session::current() else {
        return false;
    };
    let Some(Answer::OpenCapture { first_frame }) = session.ask(&Question::OpenCapture) else {
        return false;
    };
    let has_submit = session.frames.lock().has_submit;
    if is_kept && (has_submit || session.frames.current() == first_frame) {
        devices(session).iter().find_map(|device| {
            let queue = device.queues().into_iter().next()?;
            let _access = lock(&queue.access);
            pictures::read_default_target(device, &queue)
        });
        frames::end_frame(session, Boundary::Application);
    }
    let stopped = StoppedProgram::new(session);
    let is_still = stopped.is_still();
    stopped.serve(Question::CaptureEnds { is_kept, is_still }) == Some(Answer::Continue)
}

pub fn is_capturing() -> bool {
    Session::current().is_some_and(|session| session.switches().is_capturing.load(Relaxed))
}

/// Returns once the captures that have ended are in their files, which are written while the program runs on.
pub fn wait_for_captures() {
    Session::current().inspect(|session| _ = session.ask(&Question::AreCapturesWritten));
}
