//! The worker that all queries about a capture share.

use std::ffi::OsString;
use std::sync::Mutex;

use vkreel_analysis::{Activity, Answer, GpuOptions, QueryError};
use vkreel_format::Reader;
use vkreel_platform::lock;

use super::process::{CANCEL_INTERVAL, Worker};
use super::protocol::{FrameToOpen, QueryReply, Question, Task};

/// Its process is started when needed.
pub(crate) struct SharedWorker {
    command: Vec<OsString>,
    capture: Reader,
    options: GpuOptions,
    lease: Mutex<LeaseState>,
    pub status: Mutex<WorkerStatus>,
}

/// What the worker has said besides its answers.
#[derive(Default)]
pub(crate) struct WorkerStatus {
    /// What it is doing, during a query.
    pub activity: Option<String>,
    /// Those that nobody has taken yet.
    pub validation_errors: Vec<String>,
    pub limitations: Vec<String>,
}

/// The sole use of the worker.
pub(crate) struct Lease<'a> {
    shared: &'a SharedWorker,
    /// With the serial of the frame that it has open.
    worker: Option<(Worker, u64)>,
}

#[derive(Default)]
struct LeaseState {
    /// The process that this is true of. A fork begins with a copy of its parent's, and must not use that worker.
    pid: u32,
    is_leased: bool,
    worker: Option<(Worker, u64)>,
}

impl SharedWorker {
    pub fn new(command: Vec<OsString>, capture: Reader, options: GpuOptions) -> Self {
        Self {
            command,
            capture,
            options,
            lease: Mutex::default(),
            status: Mutex::default(),
        }
    }

    pub fn stop(&self, is_cancelled: &mut dyn FnMut() -> bool) {
        if let Ok(mut lease) = self.lease(is_cancelled) {
            lease.worker = None;
        }
    }

    /// Waits until no other thread has the worker.
    pub fn lease(&self, is_cancelled: &mut dyn FnMut() -> bool) -> Result<Lease<'_>, QueryError> {
        while !is_cancelled() {
            let mut state = lock(&self.lease);
            let pid = std::process::id();
            if state.pid != pid {
                (state.pid, state.is_leased, state.worker) = (pid, false, None);
            }
            if !std::mem::replace(&mut state.is_leased, true) {
                let worker = state.worker.take();
                return Ok(Lease { shared: self, worker });
            }
            drop(state);
            std::thread::sleep(CANCEL_INTERVAL);
        }
        Err(QueryError::Cancelled)
    }
}

impl Lease<'_> {
    /// `serial` tells whether the worker has been answering for this frame, and `changes` bring it there if not.
    pub fn ask(
        &mut self,
        serial: u64,
        frame: u64,
        changes: impl FnOnce() -> Vec<Question>,
        question: &Question,
        is_cancelled: &mut dyn FnMut() -> bool,
    ) -> Result<Answer, QueryError> {
        let shared = self.shared;
        // A worker that runs already would find other contents in a file that has been written into.
        shared.capture.input()?;
        // The worker is kept only once it has answered. Any other way out ends it.
        let (worker, open_serial) = self.worker.take().unzip();
        let mut worker = worker.map_or_else(|| Worker::start(&shared.command, &shared.capture), Ok)?;
        let open = (open_serial != Some(serial)).then(|| FrameToOpen {
            frame,
            options: shared.options.clone(),
            changes: changes(),
        });
        worker.request(Task::Query(open, question.clone()));
        let text = format!("answering {}", question.query);
        let on_activity = |latest: &Activity| lock(&shared.status).activity = Some(latest.text.clone());
        let reply: QueryReply = worker.wait(Activity { text, event_id: None }, on_activity, is_cancelled)?;
        self.worker = Some((worker, serial));
        let mut status = lock(&shared.status);
        status.validation_errors.extend(reply.validation_errors);
        status.limitations = reply.limitations;
        let (json, blobs) = reply.result?;
        let json = String::from_utf8(json.into_vec()).map_err(|error| QueryError::Replay(error.to_string()))?;
        Ok(Answer { json, blobs })
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        lock(&self.shared.status).activity = None;
        let mut state = lock(&self.shared.lease);
        (state.is_leased, state.worker) = (false, self.worker.take());
    }
}
