//! Starts a program under capture, and follows it and its children to their end.

use std::ffi::{OsStr, OsString};
use std::io::{self, PipeReader};
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{Pid, Signal, kill_process};
use vkreel_journal::RECORDER_VARIABLE;

use crate::{Captured, Layer, Options, RecorderError, Server};

/// How long a launcher's children get to begin to use Vulkan, once the launcher has gone.
const GRACE: Duration = Duration::from_secs(30);
const MESA_EGL: &str = "/usr/share/glvnd/egl_vendor.d/50_mesa.json";

/// What came of a run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    pub status: ExitStatus,
    /// The first has the name that was asked for.
    pub captures: Vec<Captured>,
    /// Every reason for which the capture is missing or incomplete.
    pub failures: Vec<String>,
}

/// A program that is being captured. It makes progress only while [`Launched::poll`] is called.
pub struct Launched {
    child: Child,
    ended: Option<(ExitStatus, Instant)>,
    server: Server,
    /// The program and all that it starts hold the other end.
    lifeline: PipeReader,
}

impl Launched {
    pub fn start(mut command: Command, options: Options) -> Result<Self, RecorderError> {
        if options.gl {
            use_zink(&mut command);
        }
        let data_folders = Layer::unpack()?.data_folders(variable(&command, "XDG_DATA_DIRS"))?;
        let server = Server::new(options)?;
        command.env("XDG_DATA_DIRS", data_folders).env(RECORDER_VARIABLE, server.name());
        let (lifeline, held) = io::pipe()?;
        pass_on(&mut command, held.into());
        let program = command.get_program().to_string_lossy().into_owned();
        let child = command.spawn().map_err(|cause| RecorderError::Start { program, cause })?;
        Ok(Self { child, ended: None, server, lifeline })
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// Serves the program for a moment. Returns whether it and every captured child have ended.
    pub fn poll(&mut self) -> Result<bool, RecorderError> {
        // While a process is being recorded, its end is what matters and no other is expected.
        let limit = Duration::from_millis(if self.ended.is_some() { 2 } else { 10 });
        self.server.accept(limit, |_| true)?;
        if self.ended.is_none()
            && let Some(status) = self.child.try_wait()?
        {
            self.server.note_status(self.child.id(), status);
            self.ended = Some((status, Instant::now()));
        }
        let Some((_, ended)) = self.ended else { return Ok(false) };
        let may_yet_begin = !self.server.has_seen_a_process() && ended.elapsed() < GRACE && self.has_descendants();
        Ok(self.server.running().is_empty() && !may_yet_begin)
    }

    /// How long ago the program itself ended, leaving children behind.
    pub fn ended_since(&self) -> Option<Duration> {
        self.ended.map(|ended| ended.1.elapsed())
    }

    /// Sends a signal to the program, unless it has ended.
    pub fn signal(&self, signal: i32) {
        if let Some(signal) = Signal::from_named_raw(signal).filter(|_| self.ended.is_none()) {
            // It may have ended just now.
            kill_process(Pid::from_child(&self.child), signal).ok();
        }
    }

    fn has_descendants(&self) -> bool {
        poll(&mut [PollFd::new(&self.lifeline, PollFlags::IN)], Some(&Timespec::default())) == Ok(0)
    }

    /// Waits for the program and its captured children.
    pub fn wait(mut self) -> Result<Report, RecorderError> {
        while !self.poll()? {}
        self.finish()
    }

    /// Ends the captures where they stand, and waits for the program alone.
    pub fn finish(mut self) -> Result<Report, RecorderError> {
        let (captures, mut failures) = self.server.finish();
        failures.extend(captures.iter().flat_map(|captured| captured.failures.iter().cloned()));
        if captures.is_empty() && failures.is_empty() {
            failures.push(NOTHING_CAPTURED.to_owned());
        }
        Ok(Report { status: self.child.wait()?, captures, failures })
    }
}

const NOTHING_CAPTURED: &str = "no Vulkan call was seen. A program is captured through the Vulkan loader, so it escapes \
if it opens a driver itself, clears its environment, runs in a sandbox or as another user, or is not a 64-bit program. \
An OpenGL program needs --gl";

/// The value that the program would get.
fn variable(command: &Command, name: &str) -> Option<OsString> {
    let changed = command.get_envs().find(|(other, _)| *other == name);
    changed.map_or_else(|| std::env::var_os(name), |(_, value)| value.map(OsStr::to_owned))
}

#[allow(unsafe_code)]
fn pass_on(command: &mut Command, descriptor: OwnedFd) {
    // SAFETY: The closure makes one system call and allocates nothing.
    unsafe { command.pre_exec(move || Ok(fcntl_setfd(&descriptor, FdFlags::empty())?)) };
}

/// Has Mesa run OpenGL on Vulkan.
fn use_zink(command: &mut Command) {
    command
        .env("MESA_LOADER_DRIVER_OVERRIDE", "zink")
        .env("GALLIUM_DRIVER", "zink")
        .env("__GLX_VENDOR_LIBRARY_NAME", "mesa");
    if Path::new(MESA_EGL).exists() {
        command.env("__EGL_VENDOR_LIBRARY_FILENAMES", MESA_EGL);
    }
    // Zink takes a software driver only when it is told to.
    if !["/dev/dri/renderD128", "/dev/nvidiactl", "/dev/dxg"].iter().any(|device| Path::new(device).exists()) {
        command.env("LIBGL_ALWAYS_SOFTWARE", "1");
    }
}
