//! The process in which queries use the GPU, so that a driver's crash or hang costs only that process.

mod process;
mod protocol;
mod serve;

use std::ffi::OsString;
use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use vkreel_analysis::{Activity, Answer, GpuOptions, QueryError};
use vkreel_format::Reader;

use self::process::Worker;
pub(crate) use self::protocol::Question;
use self::protocol::{FrameToOpen, Remarks, Reply, Request, write_line};
pub use self::serve::serve_worker;
use crate::inspection::lock;

const CANCEL_INTERVAL: Duration = Duration::from_millis(10);

static OWN_COMMAND: OnceLock<Vec<OsString>> = OnceLock::new();

/// The command line that runs `vkreel`: this executable, unless [`set_own_command`] has said otherwise.
pub fn own_command() -> Vec<OsString> {
    OWN_COMMAND
        .get_or_init(|| vec![std::env::current_exe().map_or_else(|_| "vkreel".into(), Into::into)])
        .clone()
}

/// For a host whose executable is not `vkreel`, such as Python with `-m vkreel`. Only the first call counts.
pub fn set_own_command(command: Vec<OsString>) {
    OWN_COMMAND.get_or_init(|| command);
}

/// A capture's worker, which is started when needed.
pub(crate) struct WorkerSlot {
    command: Vec<OsString>,
    capture: Reader,
    options: GpuOptions,
    seat: Mutex<Seat>,
    remarks: Mutex<Remarks>,
    /// What it is doing, while a query has its turn.
    activity: Mutex<Option<String>>,
}

/// The sole use of the worker.
pub(crate) struct Turn<'a> {
    slot: &'a WorkerSlot,
    worker: Option<Worker>,
}

#[derive(Default)]
struct Seat {
    /// The process that this is true of. A fork begins with a copy of its parent's, and must not use that worker.
    pid: u32,
    /// A [`Turn`] has the worker.
    is_taken: bool,
    worker: Option<Worker>,
}

impl WorkerSlot {
    pub fn new(command: Vec<OsString>, capture: Reader, options: GpuOptions) -> Self {
        Self {
            command,
            capture,
            options,
            seat: Mutex::default(),
            remarks: Mutex::default(),
            activity: Mutex::default(),
        }
    }

    pub fn stop(&self, is_cancelled: &mut dyn FnMut() -> bool) {
        if let Ok(mut turn) = self.wait_for_turn(is_cancelled) {
            turn.worker = None;
        }
    }

    pub fn take_validation_errors(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.remarks).validation_errors)
    }

    pub fn limitations(&self) -> Vec<String> {
        lock(&self.remarks).limitations.clone()
    }

    pub fn activity(&self) -> Option<String> {
        lock(&self.activity).clone()
    }

    pub fn wait_for_turn(&self, is_cancelled: &mut dyn FnMut() -> bool) -> Result<Turn<'_>, QueryError> {
        while !is_cancelled() {
            let mut seat = lock(&self.seat);
            let pid = std::process::id();
            if seat.pid != pid {
                *seat = Seat { pid, ..Seat::default() };
            }
            if !std::mem::replace(&mut seat.is_taken, true) {
                return Ok(Turn {
                    slot: self,
                    worker: seat.worker.take(),
                });
            }
            drop(seat);
            std::thread::sleep(CANCEL_INTERVAL);
        }
        Err(QueryError::Cancelled)
    }
}

impl Turn<'_> {
    pub fn ask(
        &mut self,
        serial: u64,
        frame: u64,
        changes: impl FnOnce() -> Vec<Question>,
        question: &Question,
        is_cancelled: &mut dyn FnMut() -> bool,
    ) -> Result<Answer, QueryError> {
        let slot = self.slot;
        let input = slot.capture.input()?;
        // The worker goes back into its slot only once it has answered. Any other way out ends it.
        let mut worker = self
            .worker
            .take()
            .map_or_else(|| Worker::start(&slot.command, input), Ok)
            .map_err(|cause| {
                QueryError::Replay(format!("cannot start the worker process {:?}: {cause}", slot.command))
            })?;
        let open = (worker.frame.replace(serial) != Some(serial)).then(|| FrameToOpen {
            path: worker.capture.clone(),
            frame,
            options: slot.options.clone(),
            changes: changes(),
        });
        let directory = std::env::current_dir().ok().map(Into::into);
        let mut activity = Activity {
            text: format!("answering {}", question.query),
            event_id: None,
        };
        if write_line(
            &mut worker.socket,
            &Request {
                open,
                directory,
                question: question.clone(),
            },
        )
        .is_err()
        {
            return Err(worker.crash(activity));
        }
        loop {
            match worker.receive(CANCEL_INTERVAL) {
                Ok(Reply::Finished { result, remarks }) => {
                    let mut kept = lock(&slot.remarks);
                    kept.validation_errors.extend(remarks.validation_errors);
                    kept.limitations = remarks.limitations;
                    self.worker = Some(worker);
                    return result;
                }
                Err(RecvTimeoutError::Disconnected) => return Err(worker.crash(activity)),
                _ if is_cancelled() => return Err(QueryError::Cancelled),
                Ok(Reply::Activity(latest)) => {
                    *lock(&slot.activity) = Some(latest.text.clone());
                    activity = latest;
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        *lock(&self.slot.activity) = None;
        let mut seat = lock(&self.slot.seat);
        (seat.is_taken, seat.worker) = (false, self.worker.take());
    }
}
