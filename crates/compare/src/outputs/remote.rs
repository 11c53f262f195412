//! The two workers, as the process that compares sees them.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use vkreel_analysis::{QueryError, Result};
use vkreel_format::Reader;

use super::worker::{Contents, Reply, Request};
use crate::Progress;
use crate::frame::Part;

/// The hidden subcommand that calls [`serve_worker`](super::serve_worker).
const SUBCOMMAND: &str = "diff-worker";
const CANCEL_INTERVAL: Duration = Duration::from_millis(50);

/// A frame of one side and an event in it, or its end.
pub(super) type Stop = (u64, Option<u32>);

pub(crate) struct Remote {
    process: Child,
    socket: UnixStream,
    replies: Receiver<Result<Reply>>,
    /// How the worker opens the capture, which it has inherited.
    path: OsString,
    choice: Option<String>,
    /// The next request starts the replay anew.
    pub(super) restarts: bool,
    pub gpu: Option<String>,
    pub limitations: Vec<String>,
    /// Of the frames that it has run to their end.
    pub milliseconds: Vec<f64>,
}

impl Remote {
    pub fn start(command: &[OsString], capture: &Reader, choice: Option<String>) -> Result<Self> {
        let file = capture.input()?;
        let start = || {
            let handover = file.hand_over()?;
            let (program, arguments) = command.split_first().ok_or(io::ErrorKind::InvalidInput)?;
            let (socket, its_end) = UnixStream::pair()?;
            // Drivers print to stdout, where results go. In a group of its own, the worker does not see Ctrl-C.
            let mut command = Command::new(program);
            command
                .args(arguments)
                .arg(SUBCOMMAND)
                .stdin(OwnedFd::from(its_end))
                .stdout(io::stderr())
                .process_group(0);
            io::Result::Ok((socket.try_clone()?, socket, command.spawn()?, handover.path))
        };
        let (input, socket, process, path) = start()
            .map_err(|cause| QueryError::Replay(format!("cannot start the worker process {command:?}: {cause}")))?;
        let (mut input, (sender, replies)) = (BufReader::new(input), mpsc::channel());
        std::thread::spawn(move || while read_reply(&mut input).is_ok_and(|reply| sender.send(reply).is_ok()) {});
        let (gpu, limitations, milliseconds) = Default::default();
        Ok(Self {
            process,
            socket,
            replies,
            path,
            choice,
            restarts: false,
            gpu,
            limitations,
            milliseconds,
        })
    }

    fn receive(
        &mut self,
        activity: &str,
        event_id: Option<u32>,
        progress: &mut Progress,
    ) -> Result<Vec<Option<Contents>>> {
        let reply = loop {
            match self.replies.recv_timeout(CANCEL_INTERVAL) {
                Ok(reply) => break reply.map_err(|error| QueryError::Replay(format!("{activity}: {error}")))?,
                Err(RecvTimeoutError::Timeout) if progress(activity) => {}
                Err(RecvTimeoutError::Timeout) => return Err(QueryError::Cancelled),
                Err(RecvTimeoutError::Disconnected) => {
                    self.socket.shutdown(std::net::Shutdown::Both).ok();
                    let cause = self
                        .process
                        .wait()
                        .map_or_else(|error| error.to_string(), |status| status.to_string());
                    return Err(QueryError::Crashed {
                        cause,
                        activity: activity.to_owned(),
                        event_id,
                    });
                }
            }
        };
        self.gpu = reply.gpu.or(self.gpu.take());
        self.milliseconds.extend(reply.milliseconds);
        let new: Vec<_> = reply
            .limitations
            .into_iter()
            .filter(|it| !self.limitations.contains(it))
            .collect();
        self.limitations.extend(new);
        Ok(reply.contents)
    }
}

/// Has both sides replay at once. Gives the contents of each pair of parts, or nothing where one does not exist.
pub(super) fn read(
    remotes: &mut [Remote; 2],
    stops: [Stop; 2],
    pairs: &[[Part; 2]],
    wants_bytes: bool,
    progress: &mut Progress,
) -> Result<Vec<Option<[Contents; 2]>>> {
    for (side, remote) in remotes.iter_mut().enumerate() {
        let ((frame, event), parts) = (stops[side], pairs.iter().map(|pair| pair[side]).collect());
        let restarts = std::mem::take(&mut remote.restarts);
        let request = Request {
            path: remote.path.clone(),
            gpu: remote.choice.clone(),
            frame,
            event,
            restarts,
            parts,
            wants_bytes,
        };
        // A worker that cannot be written to has ended, which waiting for its reply finds out.
        serde_json::to_string(&request)
            .map(|line| remote.socket.write_all((line + "\n").as_bytes()))
            .ok();
    }
    let mut receive = |side: usize| {
        let ((frame, event), name) = (stops[side], ["first", "second"][side]);
        let to_event = event.map(|event| format!(" to event {event}")).unwrap_or_default();
        remotes[side].receive(
            &format!("replaying frame {frame} of the {name} side{to_event}"),
            event,
            progress,
        )
    };
    Ok(receive(0)?
        .into_iter()
        .zip(receive(1)?)
        .map(|(first, second)| Some([first?, second?]))
        .collect())
}

fn read_reply(input: &mut impl BufRead) -> io::Result<Result<Reply>> {
    let mut line = String::new();
    input.read_line(&mut line)?;
    let mut reply: Result<Reply> = serde_json::from_str(&line)?;
    for contents in reply.iter_mut().flat_map(|reply| reply.contents.iter_mut().flatten()) {
        input.take(contents.length as u64).read_to_end(&mut contents.bytes)?;
        if contents.bytes.len() < contents.length {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    Ok(reply)
}

impl Drop for Remote {
    fn drop(&mut self) {
        // Both fail only if the process has already been reaped.
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
