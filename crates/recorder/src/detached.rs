//! A recorder in a process of its own, which outlives whoever asked for it.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::thread::JoinHandle;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use vkreel_control::local::{read_line, write_line};

use crate::{Launched, Options, Program, RecorderError, Server};

/// The hidden subcommand that calls [`serve_detached`].
const SUBCOMMAND: &str = "recorder";

#[derive(Serialize, Deserialize)]
pub(crate) enum Job {
    Launch(Program),
    /// Serves the hooked programs under this name.
    Hook(String),
}

/// A program whose recorder runs by itself.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Detached {
    pub pid: u32,
    /// The port of target control, or 0 if the program takes no triggers.
    pub ident: u16,
    #[serde(skip)]
    reaper: Option<JoinHandle<()>>,
}

impl Detached {
    /// The program's standard input is empty. Its output, and the recorder's messages, go where this process's do.
    pub fn start(program: Program, options: Options) -> Result<Self, RecorderError> {
        Self::run(Job::Launch(program), options)
    }

    pub(crate) fn run(job: Job, options: Options) -> Result<Self, RecorderError> {
        let (ours, theirs) = UnixStream::pair()?;
        let (own, arguments) = options
            .own_command
            .split_first()
            .ok_or(io::Error::from(io::ErrorKind::NotFound))?;
        let mut command = Command::new(own);
        command.args(arguments).arg(SUBCOMMAND).stdin(OwnedFd::from(theirs));
        match job {
            // It starts a session of its own, which the leader of a group cannot.
            Job::Hook(_) => command.stdout(Stdio::null()).stderr(Stdio::null()),
            Job::Launch(_) => command.process_group(0),
        };
        let program = own.to_string_lossy().into_owned();
        let mut recorder = command
            .spawn()
            .map_err(|cause| RecorderError::Start { program, cause })?;
        drop(command);
        let reaper = Some(std::thread::spawn(move || drop(recorder.wait())));
        let answer = write_line(&ours, &(job, options)).and_then(|()| read_line::<Result<Self, String>>(&ours));
        let answer =
            answer.map_err(|error| io::Error::other(format!("the recorder's process did not start: {error}")))?;
        Ok(Self {
            reaper,
            ..answer.map_err(io::Error::other)?
        })
    }

    /// Returns once the program has ended and its files are written.
    pub fn wait(self) {
        self.reaper.map(JoinHandle::join);
    }
}

/// Does the job that comes on standard input. A program that it has launched is returned, to be waited for.
pub fn serve_detached() -> Result<Option<Launched>, RecorderError> {
    let parent = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let (job, options): (Job, Options) = read_line(&parent)?;
    let answer = |outcome: Result<(u32, u16), &RecorderError>| {
        let outcome = outcome.map(|(pid, ident)| Detached {
            pid,
            ident,
            reaper: None,
        });
        // The job goes on even if whoever asked for it has gone.
        write_line(&parent, &outcome.map_err(ToString::to_string)).ok();
    };
    match job {
        Job::Launch(program) => {
            let launched = program.command().and_then(|mut command| {
                command.stdin(Stdio::null());
                Launched::start(command, options)
            });
            answer(launched.as_ref().map(|launched| (launched.pid(), launched.ident())));
            Ok(launched.ok())
        }
        Job::Hook(name) => {
            rustix::process::setsid().map_err(io::Error::from)?;
            std::env::set_current_dir("/")?;
            let server = Server::named(name, options);
            answer(server.as_ref().map(|_| (std::process::id(), 0)));
            let mut server = server?;
            while !(server.targets().is_hook_stopped() && server.running().is_empty()) {
                server.accept(Duration::from_millis(250))?;
            }
            server.finish();
            Ok(None)
        }
    }
}
