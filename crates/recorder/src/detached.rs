//! A recorder in a process of its own, which outlives whoever asked for it.

use std::io;
use std::process::Stdio;
use std::thread::JoinHandle;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use vkreel_control::local::{TIME_LIMIT, read_line, write_line};
use vkreel_platform::local_socket::LocalStream;
use vkreel_platform::{own_process, process};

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
#[derive(Debug, Default)]
pub struct Detached {
    pub pid: u32,
    /// The port of target control, or 0 if the program takes no triggers.
    pub ident: u16,
    reaper: Option<JoinHandle<()>>,
}

impl Detached {
    /// The program's standard input is empty. Its output, and the recorder's messages, go where this process's do.
    pub fn start(program: Program, options: Options) -> Result<Self, RecorderError> {
        Self::run(Job::Launch(program), options)
    }

    pub(crate) fn run(job: Job, options: Options) -> Result<Self, RecorderError> {
        let mut command = process::command(&options.own_command);
        command.arg(SUBCOMMAND);
        match job {
            Job::Hook(_) => _ = command.stdout(Stdio::null()).stderr(Stdio::null()),
            Job::Launch(_) => process::shield_from_terminal(&mut command),
        }
        let program = command.get_program().to_string_lossy().into_owned();
        let (ours, mut recorder) =
            LocalStream::to_child(command).map_err(|cause| RecorderError::Start { program, cause })?;
        ours.set_time_limit(TIME_LIMIT)?;
        let reaper = Some(std::thread::spawn(move || drop(recorder.wait())));
        let answer = write_line(&ours, &(job, options)).and_then(|()| read_line::<Result<_, String>>(&ours));
        let answer = answer.unwrap_or_else(|error| Err(format!("the recorder's process did not start: {error}")));
        let (pid, ident) = answer.map_err(io::Error::other)?;
        Ok(Self { pid, ident, reaper })
    }

    /// Returns once the program has ended and its files are written.
    pub fn wait(self) {
        self.reaper.map(JoinHandle::join);
    }
}

/// Does the job that comes on standard input. A program that it has launched is returned, to be waited for.
pub fn serve_detached() -> Result<Option<Launched>, RecorderError> {
    let parent = LocalStream::to_parent()?;
    parent.set_time_limit(TIME_LIMIT)?;
    let (job, options): (Job, Options) = read_line(&parent)?;
    let answer = |outcome: Result<(u32, u16), &RecorderError>| {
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
            own_process::leave_session()?;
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
