//! Starts a program under capture, and follows it and its children to their end.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use vkreel_control::Target;
use vkreel_control::debugger::DELAY_VARIABLE;
use vkreel_files::Input;
use vkreel_journal::RECORDER_VARIABLE;
use vkreel_platform::process::{self, Descendants, ProcessHandle};
use vkreel_platform::signals::{self, Interrupts};
use vkreel_platform::{graphics, waiting};

use crate::{Layer, Options, RecorderError, Report, Server};

/// How long a launcher's children get to begin to use Vulkan, once the launcher has gone.
const GRACE: Duration = Duration::from_secs(30);
const LONGEST_WAIT: Duration = Duration::from_millis(250);
/// Once the program has ended, its children get this long before the user hears of them or can stop the wait.
const QUIET_WAIT: Duration = Duration::from_secs(3);

/// A program that is being captured. It makes progress only while [`Launched::poll`] is called.
pub struct Launched {
    child: Child,
    target: Target,
    handle: Option<ProcessHandle>,
    ended: Option<(ExitStatus, Instant)>,
    server: Server,
    descendants: Descendants,
}

impl Launched {
    /// It fails before the program runs if the outputs cannot be written.
    pub fn start(mut command: Command, options: Options) -> Result<Self, RecorderError> {
        if options.gl {
            graphics::use_zink(&mut command);
        }
        let layer = Layer::unpack()?;
        graphics::add_layer_folder(&mut command, &layer.folder)?;
        if options.preload {
            graphics::preload(&mut command, &layer.library());
            if let seconds @ 1.. = options.capture.delay_for_debugger {
                command.env(DELAY_VARIABLE, seconds.to_string());
            }
        }
        let inputs = files_named_by(&command);
        let server = Server::new(options)?;
        drop(inputs);
        command.env(RECORDER_VARIABLE, server.name());
        let descendants = Descendants::of(&mut command)?;
        let program = command.get_program().to_string_lossy().into_owned();
        let name = program.rsplit(std::path::is_separator).next().unwrap_or_default();
        let launched = server.targets().launch(name, || command.spawn());
        let (child, target) = launched.map_err(|cause| RecorderError::Start { program, cause })?;
        let handle = ProcessHandle::open(child.id());
        Ok(Self {
            child,
            target,
            handle,
            ended: None,
            server,
            descendants,
        })
    }

    /// That of the launched program itself, whose children may be the ones that use Vulkan.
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
                waiting::wait_for_any([handle.end(), self.server.listener().connection()], LONGEST_WAIT);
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
        let may_yet_begin = is_expected && ended.elapsed() < GRACE && !self.descendants.have_ended();
        Ok(self.server.running().is_empty() && !may_yet_begin)
    }

    /// How long ago the program itself ended, leaving children behind.
    pub fn ended_since(&self) -> Option<Duration> {
        self.ended.map(|ended| ended.1.elapsed())
    }

    /// Whether a capture is still being written although its process has ended.
    pub fn is_writing(&self) -> bool {
        !self.server.running().into_iter().all(process::is_running)
    }

    /// Sends a signal to the program, unless it has ended.
    pub fn signal(&self, signal: i32) {
        if self.ended.is_none() {
            signals::send(&self.child, signal);
        }
    }

    /// As [`Launched::wait`], in a process that does nothing else. From now on a request to end this process, such as
    /// Ctrl-C, ends the program and leaves its capture whole. `on_left_children` is called if they outlive it for long.
    pub fn supervise(mut self, on_left_children: impl FnOnce()) -> Result<Report, RecorderError> {
        let mut interrupts = Interrupts::catch_all()?;
        let mut on_left_children = Some(on_left_children);
        let mut is_interrupted = false;
        while !self.poll()? {
            for interrupt in interrupts.pending() {
                is_interrupted = true;
                if !interrupt.is_from_terminal {
                    self.signal(interrupt.signal);
                }
            }
            match self.ended_since().filter(|since| *since > QUIET_WAIT) {
                Some(_) if is_interrupted => break,
                Some(_) if !self.is_writing() => _ = on_left_children.take().map(|tell| tell()),
                _ => {}
            }
        }
        self.finish()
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
            failures.push(match self.target.options().hook_into_children {
                true => NOTHING_CAPTURED.to_owned(),
                false => NO_CHILD_CAPTURED.to_owned(),
            });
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
