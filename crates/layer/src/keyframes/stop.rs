//! Stops the program for the recorder: at a frame's end, or where the program begins or ends a capture.

use std::sync::Arc;

use vkreel_device::{Commands, DeviceError};
use vkreel_journal::{Answer, Question};
use vkreel_schema::args;

use super::contents;
use crate::device::{DEVICES, Device};
use crate::gate::ClosedGate;
use crate::session::Session;
use crate::support::{GPU_TIMEOUT, lock};

/// A program whose other threads are held back.
pub struct StoppedProgram {
    session: &'static Session,
    gate: ClosedGate<'static>,
}

impl StoppedProgram {
    /// The caller holds no lock.
    pub fn new(session: &'static Session) -> Self {
        let is_hopeless = || devices(session).iter().any(|it| it.memory().is_waiting_for_host());
        let gate = session.gate.close(is_hopeless);
        Self { session, gate }
    }

    /// No other thread is in a call that changes what a keyframe reads.
    pub fn is_still(&self) -> bool {
        self.gate.is_still
    }

    /// Does what the recorder says until it lets the program go on, and gives its last answer.
    pub fn serve(&self, mut question: Question) -> Option<Answer> {
        loop {
            question = match self.session.ask(&question) {
                Some(Answer::Settle) => {
                    let settled = devices(self.session).iter().try_for_each(|device| settle(device));
                    let error = settled.err().map(|error| error.to_string());
                    Question::Settled { error }
                }
                Some(Answer::ReadContents(pieces)) => {
                    for device in devices(self.session) {
                        contents::send(&device, &pieces);
                    }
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
pub fn devices(session: &Session) -> Vec<Arc<Device>> {
    let captured = DEVICES.all().into_iter().filter_map(|it| it.captured.clone());
    captured.filter(|it| std::ptr::eq(it.session, session)).collect()
}

/// Waits for all submitted work, and stores its results' checksums and the host's writes, as if the program had waited.
fn settle(device: &Device) -> Result<(), DeviceError> {
    let mut points = Vec::new();
    for queue in device.working_queues() {
        let _access = lock(&queue.access);
        // SAFETY: The queue is ours for now, and nothing is recorded. Unlike an idle wait, this has a time limit.
        unsafe { Commands::new(&device.gpu, queue.family)?.run(queue.handle, GPU_TIMEOUT, |_| {})? };
        points.push(device.memory().progress.end_of(queue.index));
    }
    if !points.is_empty() {
        // SAFETY: There is no pointer.
        unsafe { device.store_own_call(args::DeviceWaitIdle::new(device.handle)) };
    }
    lock(&device.probes).collect();
    let mut memory = device.memory();
    memory.reach(points);
    memory.flush_all();
    Ok(())
}
