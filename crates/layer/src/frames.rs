//! Where frames end.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use vkreel_codec::records::{Body, Boundary, FrameEnd};
use vkreel_journal::Answer;

use crate::device::{Device, Queue};
use crate::keyframes::Stopped;
use crate::probes;
use crate::session::Session;
use crate::support::{lock, read};

/// All of a process's devices share one count of frames.
#[derive(Default)]
pub struct Frames(Mutex<State>, StopIsPutOff);

/// The recorder could not use the last boundary, and wants a stop before the frame's first work.
type StopIsPutOff = AtomicBool;

#[derive(Default)]
struct State {
    current: u64,
    has_submit: bool,
    has_had_swapchain: bool,
    /// A swapchain has been made or presented since the program last marked the end of a frame.
    is_presenting: bool,
}

impl Frames {
    pub fn current(&self) -> u64 {
        lock(&self.0).current
    }

    pub fn has_submit(&self) -> bool {
        lock(&self.0).has_submit
    }

    pub fn note_swapchain(&self) {
        let mut state = lock(&self.0);
        (state.has_had_swapchain, state.is_presenting) = (true, true);
    }
}

/// Ends the current frame, and stops there if the recorder asks for that. The caller holds no lock.
pub fn end_frame(session: &'static Session, boundary: Boundary) {
    let is_stop = (1..=session.frames.current() + 1).contains(&session.switches().stop_before_frame.load(Relaxed));
    let stopped = (is_stop && session.is_connected()).then(|| Stopped::new(session));
    let frame = {
        let mut state = lock(&session.frames.0);
        session.send(
            &session.origin(0),
            &Body::FrameEnd(FrameEnd {
                frame: state.current,
                boundary,
            }),
        );
        state.current += 1;
        state.has_submit = false;
        state.is_presenting |= boundary == Boundary::Present;
        state.current
    };
    if let Some(stopped) = stopped {
        session
            .frames
            .1
            .store(stopped.begin_frame(frame) == Some(Answer::Later), Relaxed);
    }
}

/// Precedes a call that gives a queue work or may end the frame. The caller holds no lock.
pub fn before_work(session: &'static Session) {
    if session.frames.1.load(Relaxed) {
        // Another thread may be here too, and must not submit before the stop is over.
        let stopped = Stopped::new(session);
        if session.frames.1.swap(false, Relaxed) {
            stopped.begin_work();
        }
    }
}

/// Follows a submit, for which the caller holds the queue's turn. Returns the boundary at which the frame now ends.
pub fn after_submit(device: &Device, queue: &Queue, mark: Option<Boundary>, renders: bool) -> Option<Boundary> {
    let session = device.session;
    lock(&session.frames.0).has_submit = true;
    let boundary = after_mark(device, mark).or(session.settings.frame_per_submit.then_some(Boundary::Submit));
    // A program that never ends a frame shows its picture nowhere, and destroys it before the capture ends.
    let may_be_last = renders && {
        let state = lock(&session.frames.0);
        state.current == 0 && !state.has_had_swapchain
    };
    if boundary.is_some() || may_be_last {
        probes::read_default_target(device, queue);
    }
    boundary
}

/// Whether the program's mark ends the frame. In a program that also presents, the present does, so that it ends once.
pub fn after_mark(device: &Device, mark: Option<Boundary>) -> Option<Boundary> {
    let mark = mark?;
    let has_acquired = read(&device.objects)
        .swapchains
        .values()
        .any(|swapchain| swapchain.acquired > 0);
    let mut state = lock(&device.session.frames.0);
    let was_presenting = std::mem::take(&mut state.is_presenting);
    (state.has_submit && !was_presenting && !has_acquired).then_some(mark)
}
