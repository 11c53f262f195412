//! A worker, as the process that started it sees it.

use std::ffi::OsString;
use std::io::{self, BufReader};
use std::process::Child;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use serde::de::DeserializeOwned;
use vkreel_analysis::{Activity, Answer, QueryError};
use vkreel_format::Reader;
use vkreel_platform::local_socket::LocalStream;
use vkreel_platform::process;

use super::protocol::{self, Reply, Request, Task};

/// The hidden subcommand that calls [`serve_worker`](super::serve_worker).
const SUBCOMMAND: &str = "worker";
pub(super) const CANCEL_INTERVAL: Duration = Duration::from_millis(10);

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

/// A process that works on one capture, one task at a time. Dropping this ends it.
pub(crate) struct Worker {
    process: Child,
    parent: u32,
    socket: Arc<LocalStream>,
    replies: Receiver<Answer>,
    capture: OsString,
}

impl Worker {
    /// `vkreel` is the command line that runs it.
    pub fn start(vkreel: &[OsString], capture: &Reader) -> Result<Self, QueryError> {
        let failed = |cause| QueryError::Replay(format!("cannot start the worker process {vkreel:?}: {cause}"));
        let handover = capture.input()?.hand_over().map_err(failed)?;
        let mut command = process::command(vkreel);
        // Drivers print to stdout, where results go.
        command.arg(SUBCOMMAND).stdout(io::stderr());
        process::shield_from_terminal(&mut command);
        let (socket, process) = LocalStream::to_child(command).map_err(failed)?;
        let socket = Arc::new(socket);
        let input = socket.clone();
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(move || {
            let mut input = BufReader::new(&*input);
            while protocol::read(&mut input).is_ok_and(|reply| sender.send(reply).is_ok()) {}
        });
        Ok(Self {
            process,
            parent: std::process::id(),
            socket,
            replies,
            capture: handover.path,
        })
    }

    /// It returns at once, and [`Worker::wait`] gives the result.
    pub fn request(&self, task: Task) {
        let request = Request {
            capture: self.capture.clone(),
            directory: std::env::current_dir().ok().map(Into::into),
            task,
        };
        if protocol::write(&*self.socket, &request).is_err() {
            self.socket.shut_down();
        }
    }

    /// A crash is put down to `activity`, or to a later one that the worker has named. After a crash or a cancellation
    /// the worker is of no more use.
    pub fn wait<T: DeserializeOwned>(
        &mut self,
        mut activity: Activity,
        mut on_activity: impl FnMut(&Activity),
        is_cancelled: &mut dyn FnMut() -> bool,
    ) -> Result<T, QueryError> {
        loop {
            match self.replies.recv_timeout(CANCEL_INTERVAL).map(Answer::decode) {
                Ok(reply) => match reply? {
                    Reply::Finished(result) => return result,
                    Reply::Activity(latest) => {
                        on_activity(&latest);
                        activity = latest;
                    }
                },
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            if is_cancelled() {
                return Err(QueryError::Cancelled);
            }
        }
        self.socket.shut_down();
        let status = self.process.wait();
        Err(QueryError::Crashed {
            cause: status.map_or_else(|error| error.to_string(), |status| status.to_string()),
            activity: activity.text,
            event_id: activity.event_id,
        })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if self.parent == std::process::id() {
            // Both fail only if the process has already been reaped.
            self.process.kill().ok();
            self.process.wait().ok();
        } else {
            // This is a fork, in which the thread at the channel's other end has stopped wherever it was.
            std::mem::forget(std::mem::replace(&mut self.replies, mpsc::channel().1));
        }
    }
}
