//! Stops the program for the recorder: at a frame's end, or where the program begins or ends a capture.

mod acquired;
mod contents;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use vkreel_codec::encode_args;
use vkreel_codec::records::{ApiCall, Body, Boundary};
use vkreel_device::{Commands, DeviceError};
use vkreel_journal::{Answer, Origin, Question};
use vkreel_schema::{Command, args};
use vulkanalia::vk;

pub use self::acquired::{after_acquire, wait_for_image};
use crate::device::{DEVICES, Device, Queue};
use crate::gate::Closed;
use crate::mapped::Point;
use crate::session::Session;
use crate::support::lock;
use crate::{frames, probes};

/// The work that is waited for may be several frames on a software driver.
const PATIENCE: Duration = Duration::from_secs(60);

/// A program whose other threads are held back.
pub struct Stopped {
    session: &'static Session,
    gate: Closed<'static>,
}

impl Stopped {
    /// The caller holds no lock.
    pub fn new(session: &'static Session) -> Self {
        let is_hopeless = || {
            devices(session)
                .iter()
                .any(|device| device.memory().is_waiting_for_host())
        };
        Self {
            session,
            gate: session.gate.close(is_hopeless),
        }
    }

    pub fn begin_frame(&self, frame: u64) -> Option<Answer> {
        self.serve(Question::FrameBegins {
            frame,
            is_still: self.gate.is_still,
        })
    }

    pub fn begin_work(&self) {
        self.serve(Question::WorkBegins {
            is_still: self.gate.is_still,
        });
    }

    /// Does what the recorder says until it lets the program go on, and gives its last answer.
    fn serve(&self, mut question: Question) -> Option<Answer> {
        loop {
            question = match self.session.ask(&question) {
                Some(Answer::Settle) => {
                    let settled = devices(self.session).iter().try_for_each(|device| settle(device));
                    Question::Settled {
                        error: settled.err().map(|error| error.to_string()),
                    }
                }
                Some(Answer::ReadContents(pieces)) => {
                    devices(self.session)
                        .iter()
                        .for_each(|device| contents::send(device, &pieces));
                    Question::ContentsRead
                }
                Some(Answer::Exit) => {
                    self.session.mark_exit();
                    vkreel_platform::own_process::exit_at_once()
                }
                answer => return answer,
            };
        }
    }
}

/// A forked child still lists its parent's.
fn devices(session: &Session) -> Vec<Arc<Device>> {
    let captured = DEVICES
        .all()
        .into_iter()
        .filter_map(|registered| registered.captured.clone());
    captured
        .filter(|device| std::ptr::eq(device.session, session))
        .collect()
}

/// The queues that can run commands, with what they can do.
fn working_queues(device: &Device) -> Vec<(Arc<Queue>, vk::QueueFlags)> {
    let working = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE | vk::QueueFlags::TRANSFER;
    let flags = |queue: &Queue| Some(device.facts.queue_families.get(queue.family as usize)?.queue_flags);
    let queues = device
        .queues()
        .into_iter()
        .filter_map(|queue| flags(&queue).map(|flags| (queue, flags)));
    queues.filter(|(_, flags)| flags.intersects(working)).collect()
}

/// Waits for all submitted work, and stores its results' checksums and the host's writes, as if the program had waited.
fn settle(device: &Device) -> Result<(), DeviceError> {
    let mut points = Vec::new();
    for (queue, _) in working_queues(device) {
        let _turn = lock(&queue.turn);
        // SAFETY: The queue is ours for now, and nothing is recorded. Unlike an idle wait, this has a time limit.
        unsafe { Commands::new(&device.gpu, queue.family)?.run(queue.handle, PATIENCE, |_| {})? };
        points.push(Point::Batch(device.memory().progress.last_mark(queue.index)));
    }
    if !points.is_empty() {
        // SAFETY: There is no pointer.
        let args = unsafe { encode_args(&args::DeviceWaitIdle { device: device.handle }) };
        let origin = Origin {
            thread: 0,
            ..device.origin()
        };
        device
            .session
            .send(&origin, &Body::ApiCall(ApiCall::new(Command::DeviceWaitIdle, &args)));
    }
    lock(&device.probes).collect(device);
    let mut memory = device.memory();
    memory.reach(device, points);
    memory.flush_all(device);
    Ok(())
}

/// Begins a capture here and now. Where no triggers are taken, the frames are captured as they would be anyway.
pub fn begin_capture() -> bool {
    let Some(session) = Session::of_process() else {
        return false;
    };
    let stopped = Stopped::new(session);
    let frame = session.frames.current();
    stopped.serve(Question::CaptureBegins {
        frame,
        is_still: stopped.gate.is_still,
    }) == Some(Answer::Continue)
}

/// Ends the program's capture and, unless a boundary has just done so, its frame.
pub fn end_capture(is_kept: bool) -> bool {
    let Some(session) = Session::current() else {
        return false;
    };
    let Some(Answer::OpenCapture { first_frame }) = session.ask(&Question::OpenCapture) else {
        return false;
    };
    if is_kept && (session.frames.has_submit() || session.frames.current() == first_frame) {
        devices(session).iter().find_map(|device| {
            let queue = device.queues().into_iter().next()?;
            let _turn = lock(&queue.turn);
            probes::read_default_target(device, &queue)
        });
        frames::end_frame(session, Boundary::Application);
    }
    let stopped = Stopped::new(session);
    stopped.serve(Question::CaptureEnds {
        is_kept,
        is_still: stopped.gate.is_still,
    }) == Some(Answer::Continue)
}

pub fn is_capturing() -> bool {
    Session::current().is_some_and(|session| session.switches().is_capturing.load(Relaxed))
}

/// Returns once the captures that have ended are in their files, which are written while the program runs on.
pub fn wait_for_captures() {
    Session::current().inspect(|session| _ = session.ask(&Question::AreCapturesWritten));
}
