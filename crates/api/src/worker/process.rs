//! A worker, as the process that started it sees it.

use std::ffi::OsString;
use std::io::{self, BufReader};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use vkreel_analysis::{Activity, Answer, QueryError};
use vkreel_files::Input;

use super::protocol::Reply;

/// The hidden subcommand that calls [`serve_worker`](super::serve_worker).
const SUBCOMMAND: &str = "worker";

pub(super) struct Worker {
    process: Child,
    parent: u32,
    pub socket: UnixStream,
    /// Until it is dropped.
    replies: Option<Receiver<Reply<Answer>>>,
    /// How it opens the capture, which it has inherited.
    pub capture: OsString,
    /// The serial of the frame that it has open.
    pub frame: Option<u64>,
}

impl Worker {
    pub fn start(command: &[OsString], capture: &Input) -> io::Result<Self> {
        let (program, arguments) = command.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let ((socket, its_end), handover) = (UnixStream::pair()?, capture.hand_over()?);
        let mut input = BufReader::new(socket.try_clone()?);
        // Drivers print to stdout, where results go. In a group of its own, the worker does not see Ctrl-C.
        let mut command = Command::new(program);
        command
            .args(arguments)
            .arg(SUBCOMMAND)
            .stdin(OwnedFd::from(its_end))
            .stdout(io::stderr())
            .process_group(0);
        let process = command.spawn()?;
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(move || while Reply::read(&mut input).is_ok_and(|reply| sender.send(reply).is_ok()) {});
        let parent = std::process::id();
        Ok(Self {
            process,
            parent,
            socket,
            replies: Some(replies),
            capture: handover.path,
            frame: None,
        })
    }

    pub fn receive(&self, limit: Duration) -> Result<Reply<Answer>, RecvTimeoutError> {
        self.replies
            .as_ref()
            .ok_or(RecvTimeoutError::Disconnected)?
            .recv_timeout(limit)
    }

    pub fn crash(mut self, activity: Activity) -> QueryError {
        self.socket.shutdown(std::net::Shutdown::Both).ok();
        let cause = self
            .process
            .wait()
            .map_or_else(|error| error.to_string(), |status| status.to_string());
        QueryError::Crashed {
            cause,
            activity: activity.text,
            event_id: activity.event_id,
        }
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
            std::mem::forget(self.replies.take());
        }
    }
}
