//! The process in which queries use the GPU, so that a driver's crash or hang costs only that process.

mod protocol;
mod serve;

use std::ffi::OsString;
use std::io::{self, BufReader};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, OnceLock, TryLockError};
use std::time::Duration;

use vkreel_analysis::{Activity, Answer, GpuOptions, QueryError};

pub(crate) use self::protocol::Question;
use self::protocol::{FrameToOpen, Remarks, Reply, Request, write_line};
pub use self::serve::serve_worker;
use crate::inspection::lock;

/// The hidden subcommand that calls [`serve_worker`].
const SUBCOMMAND: &str = "worker";
const CANCEL_INTERVAL: Duration = Duration::from_millis(10);

static OWN_COMMAND: OnceLock<Vec<OsString>> = OnceLock::new();

/// The command line that runs `vkreel`: this executable, unless [`set_own_command`] has said otherwise.
pub fn own_command() -> Vec<OsString> {
    OWN_COMMAND.get_or_init(|| vec![std::env::current_exe().map_or_else(|_| "vkreel".into(), Into::into)]).clone()
}

/// For a host whose executable is not `vkreel`, such as Python with `-m vkreel`. Only the first call counts.
pub fn set_own_command(command: Vec<OsString>) {
    OWN_COMMAND.get_or_init(|| command);
}

/// A capture's worker, which is started when needed.
pub(crate) struct WorkerSlot {
    command: Vec<OsString>,
    capture: PathBuf,
    options: GpuOptions,
    worker: Mutex<Option<Worker>>,
    remarks: Mutex<Remarks>,
    /// What it is doing, while a query has its turn.
    activity: Mutex<Option<String>>,
}

/// The sole use of the worker.
pub(crate) struct Turn<'a> {
    slot: &'a WorkerSlot,
    worker: MutexGuard<'a, Option<Worker>>,
}

struct Worker {
    process: Child,
    socket: UnixStream,
    replies: Receiver<Reply<Answer>>,
    /// The serial of the frame that it has open.
    frame: Option<u64>,
}

impl WorkerSlot {
    pub fn new(command: Vec<OsString>, capture: &Path, options: GpuOptions) -> Self {
        let capture = std::path::absolute(capture).unwrap_or_else(|_| capture.to_owned());
        Self {
            command,
            capture,
            options,
            worker: Mutex::default(),
            remarks: Mutex::default(),
            activity: Mutex::default(),
        }
    }

    pub fn stop(&self) {
        *lock(&self.worker) = None;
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
            match self.worker.try_lock() {
                Ok(worker) => return Ok(Turn { slot: self, worker }),
                Err(TryLockError::Poisoned(poison)) => return Ok(Turn { slot: self, worker: poison.into_inner() }),
                Err(TryLockError::WouldBlock) => std::thread::sleep(CANCEL_INTERVAL),
            }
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
        // The worker goes back into its slot only once it has answered. Any other way out ends it.
        let mut worker = self.worker.take().map_or_else(|| Worker::start(&slot.command), Ok).map_err(|cause| {
            QueryError::Replay(format!("cannot start the worker process {:?}: {cause}", slot.command))
        })?;
        let open = (worker.frame.replace(serial) != Some(serial)).then(|| FrameToOpen {
            path: slot.capture.clone().into(),
            frame,
            options: slot.options.clone(),
            changes: changes(),
        });
        let directory = std::env::current_dir().ok().map(Into::into);
        let mut activity = Activity { text: format!("answering {}", question.query), event_id: None };
        if write_line(&mut worker.socket, &Request { open, directory, question: question.clone() }).is_err() {
            return Err(worker.crash(activity));
        }
        loop {
            match worker.replies.recv_timeout(CANCEL_INTERVAL) {
                Ok(Reply::Finished { result, remarks }) => {
                    let mut kept = lock(&slot.remarks);
                    kept.validation_errors.extend(remarks.validation_errors);
                    kept.limitations = remarks.limitations;
                    *self.worker = Some(worker);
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
    }
}

impl Worker {
    fn start(command: &[OsString]) -> io::Result<Self> {
        let (program, arguments) = command.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let (socket, its_end) = UnixStream::pair()?;
        let mut input = BufReader::new(socket.try_clone()?);
        // Drivers print to stdout, where results go. In a group of its own, the worker does not see Ctrl-C.
        let mut command = Command::new(program);
        command.args(arguments).arg(SUBCOMMAND).stdin(OwnedFd::from(its_end)).stdout(io::stderr()).process_group(0);
        let process = command.spawn()?;
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(move || while Reply::read(&mut input).is_ok_and(|reply| sender.send(reply).is_ok()) {});
        Ok(Self { process, socket, replies, frame: None })
    }

    fn crash(mut self, activity: Activity) -> QueryError {
        self.socket.shutdown(std::net::Shutdown::Both).ok();
        let cause = self.process.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
        QueryError::Crashed { cause, activity: activity.text, event_id: activity.event_id }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Both fail only if the process has already been reaped.
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
