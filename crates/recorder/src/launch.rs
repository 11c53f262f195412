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
use rustix::process::{Pid, PidfdFlags, Signal, kill_process, pidfd_open};
use vkreel_control::Target;
use vkreel_control::debugger::DELAY_VARIABLE;
use vkreel_files::Input;
use vkreel_journal::RECORDER_VARIABLE;

use crate::{Captured, Layer, Options, RecorderError, Server};

/// How long a launcher's children get to begin to use Vulkan, once the launcher has gone.
const GRACE: Duration = Duration::from_secs(30);
const LONGEST_WAIT: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 250_000_000,
};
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
    target: Target,
    /// It becomes readable when the program ends. Linux has had these since 5.3.
    handle: Option<OwnedFd>,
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
        let layer = Layer::unpack()?;
        let data_folders = layer.data_folders(variable(&command, "XDG_DATA_DIRS"))?;
        if options.preload {
            preload(&mut command, &layer.library(), options.capture.delay_for_debugger);
        }
        let inputs = files_named_by(&command);
        let server = Server::new(options)?;
        drop(inputs);
        command
            .env("XDG_DATA_DIRS", data_folders)
            .env(RECORDER_VARIABLE, server.name());
        let (lifeline, held) = io::pipe()?;
        pass_on(&mut command, held.into());
        let program = command.get_program().to_string_lossy().into_owned();
        let name = program.rsplit('/').next().unwrap_or_default();
        let launched = server.targets().launch(name, || command.spawn());
        let (child, target) = launched.map_err(|cause| RecorderError::Start { program, cause })?;
        let handle = pidfd_open(Pid::from_child(&child), PidfdFlags::empty()).ok();
        Ok(Self {
            child,
            target,
            handle,
            ended: None,
            server,
            lifeline,
        })
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// The port of target control, or 0 if the program takes no triggers.
    pub fn ident(&self) -> u16 {
        self.target.status().ident
    }

    /// Serves the program for a moment. Returns whether it and every captured child have ended.
    pub fn poll(&mut self) -> Result<bool, RecorderError> {
        let limit = match self.handle.as_ref().filter(|_| self.ended.is_none()) {
            Some(handle) => {
                let mut watched = [
                    PollFd::new(handle, PollFlags::IN),
                    PollFd::new(self.server.listener(), PollFlags::IN),
                ];
                // A signal ends the wait too.
                poll(&mut watched, Some(&LONGEST_WAIT)).ok();
                Duration::ZERO
            }
            None => Duration::from_millis(2),
        };
        self.server.accept(limit)?;
        if self.ended.is_none()
            && let Some(status) = self.child.try_wait()?
        {
            self.server.note_status(self.child.id(), status);
            self.ended = Some((status, Instant::now()));
        }
        let Some((_, ended)) = self.ended else { return Ok(false) };
        let is_expected = self.target.options().hook_into_children && !self.server.has_seen_a_process();
        let may_yet_begin = is_expected && ended.elapsed() < GRACE && self.has_descendants();
        Ok(self.server.running().is_empty() && !may_yet_begin)
    }

    /// How long ago the program itself ended, leaving children behind.
    pub fn ended_since(&self) -> Option<Duration> {
        self.ended.map(|ended| ended.1.elapsed())
    }

    /// Whether a capture is still being written although its process has ended.
    pub fn is_writing(&self) -> bool {
        self.server
            .running()
            .into_iter()
            .any(|pid| !vkreel_control::process::is_running(pid))
    }

    /// Sends a signal to the program, unless it has ended.
    pub fn signal(&self, signal: i32) {
        if let Some(signal) = Signal::from_named_raw(signal).filter(|_| self.ended.is_none()) {
            // It may have ended just now.
            kill_process(Pid::from_child(&self.child), signal).ok();
        }
    }

    fn has_descendants(&self) -> bool {
        poll(
            &mut [PollFd::new(&self.lifeline, PollFlags::IN)],
            Some(&Timespec::default()),
        ) == Ok(0)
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
            let has_children = self.target.options().hook_into_children;
            failures.push(
                if has_children {
                    NOTHING_CAPTURED
                } else {
                    NO_CHILD_CAPTURED
                }
                .to_owned(),
            );
        }
        Ok(Report {
            status: self.child.wait()?,
            captures,
            failures,
        })
    }
}

const NOTHING_CAPTURED: &str = "no Vulkan call was seen. A program is captured through the Vulkan loader, so it escapes \
if it opens a driver itself, clears its environment, runs in a sandbox or as another user, or is not a 64-bit program. \
An OpenGL program needs --gl";

const NO_CHILD_CAPTURED: &str = "no Vulkan call was seen in the program itself, and its children were left alone";

/// The program, and those of its arguments that are files. The capture must not replace one.
fn files_named_by(command: &Command) -> Vec<Input> {
    let folder = command.get_current_dir().unwrap_or(Path::new(""));
    let is_path = |word: &&OsStr| Path::new(word).components().count() > 1;
    let words = Some(command.get_program())
        .filter(is_path)
        .into_iter()
        .chain(command.get_args());
    words
        .map(|word| folder.join(word))
        .filter(|path| path.is_file())
        .filter_map(|path| Input::open(&path).ok())
        .collect()
}

/// The value that the program would get.
fn variable(command: &Command, name: &str) -> Option<OsString> {
    let changed = command.get_envs().find(|(other, _)| *other == name);
    changed.map_or_else(|| std::env::var_os(name), |(_, value)| value.map(OsStr::to_owned))
}

fn prepend(command: &mut Command, name: &str, value: &OsStr) {
    let values = [
        Some(value.to_owned()),
        variable(command, name).filter(|old| !old.is_empty()),
    ];
    command.env(
        name,
        values.into_iter().flatten().collect::<Vec<_>>().join(":".as_ref()),
    );
}

fn preload(command: &mut Command, library: &Path, debugger_delay: u32) {
    // A space would split the path in LD_PRELOAD, though not in LD_LIBRARY_PATH.
    match library
        .parent()
        .zip(library.file_name())
        .filter(|_| library.to_string_lossy().contains(' '))
    {
        Some((folder, name)) => {
            prepend(command, "LD_LIBRARY_PATH", folder.as_os_str());
            prepend(command, "LD_PRELOAD", name);
        }
        None => prepend(command, "LD_PRELOAD", library.as_os_str()),
    }
    // Otherwise AddressSanitizer refuses to run behind a preloaded library.
    prepend(command, "ASAN_OPTIONS", "verify_asan_link_order=0".as_ref());
    if debugger_delay > 0 {
        command.env(DELAY_VARIABLE, debugger_delay.to_string());
    }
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
    if !["/dev/dri/renderD128", "/dev/nvidiactl", "/dev/dxg"]
        .iter()
        .any(|device| Path::new(device).exists())
    {
        command.env("LIBGL_ALWAYS_SOFTWARE", "1");
    }
}
