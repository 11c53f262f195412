//! Where frames end.

use std::sync::atomic::Ordering::Relaxed;

use vkreel_codec::records::{Body, Boundary, FrameEnd};
use vkreel_journal::{Answer, Question};

use crate::device::Device;
use crate::keyframes::StoppedProgram;
use crate::link::Queue;
use crate::pictures;
use crate::session::Session;
use crate::support::read;

/// Ends the current frame, and stops there if the recorder asks for that. The caller holds no lock.
pub fn end_frame(session: &'static Session, boundary: Boundary) {
    let is_stop = (1..=session.frames.current() + 1).contains(&session.switches().stop_before_frame.load(Relaxed));
    let stopped = (is_stop && session.is_connected()).then(|| StoppedProgram::new(session));
    let frame = {
        let mut state = session.frames.lock();
        let frame = state.current;
        session.send(&session.origin(0), &Body::FrameEnd(FrameEnd { frame, boundary }));
        state.current += 1;
        state.has_submit = false;
        state.is_presenting |= boundary == Boundary::Present;
        state.current
    };
    if let Some(stopped) = stopped {
        let is_still = stopped.is_still();
        let is_put_off = stopped.serve(Question::FrameBegins { frame, is_still }) == Some(Answer::Later);
        session.frames.is_stop_put_off.store(is_put_off, Relaxed);
    }
}

/// Precedes a call that gives a queue work or may end the frame. The caller holds no lock.
pub fn before_work(session: &'static Session) {
    if session.frames.is_stop_put_off.load(Relaxed) {
        // Another thread may be here too, and must not submit before the stop is over.
        let stopped = StoppedProgram::new(session);
        if session.frames.is_stop_put_off.swap(false, Relaxed) {
            let is_still = stopped.is_still();
            stopped.serve(Question::WorkBegins { is_still });
        }
    }
}

/// Follows a submit, for which the caller holds the queue's `access`. Returns the boundary at which the frame now ends.
pub fn after_submit(device: &Device, queue: &Queue, mark: Option<Boundary>, renders: bool) -> Option<Boundary> {
    let session = device.session;
    session.frames.lock().has_submit = true;
    let boundary = after_mark(device, mark).or(session.settings.frame_per_submit.then_some(Boundary::Submit));
    // A program that never ends a frame shows its picture nowhere, and destroys it before the capture ends.
    let may_be_last = renders && {
        let state = session.frames.lock();
        state.current == 0 && !state.has_had_swapchain
    };
    if boundary.is_some() || may_be_last {
        pictures::read_default_target(device, queue);
    }
    boundary
}

/// Whether the program's mark ends the frame. In a program that also presents, the present does, so that it ends once.
pub fn after_mark(device: &Device, mark: Option<Boundary>) -> Option<Boundary> {
    let mark = mark?;
    let has_acquired = read(&device.objects).swapchains.values().any(|it| it.acquired > 0);
    let mut state = device.session.frames.lock();
    let was_presenting = std::mem::take(&mut state.is_presenting);
    (state.has_submit && !was_presenting && !has_acquired).then_some(mark)
}
