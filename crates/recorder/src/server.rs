//! Accepts the processes that connect, and records each on a thread of its own.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::process::ExitStatus;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

use vkreel_control::local::Recorder;
use vkreel_control::{Target, debugger};
use vkreel_journal::Listener;

use crate::files::Files;
use crate::targets::{TargetSettings, Targets, annotate};
use crate::{Captured, Options, RecorderError, session};

/// What the sessions' threads see of their server.
pub(crate) struct Shared {
    pub options: Options,
    /// Tells the user something at once.
    pub warn: Arc<dyn Fn(String) + Send + Sync>,
    is_stopping: AtomicBool,
    statuses: Mutex<HashMap<u32, ExitStatus>>,
}

impl Shared {
    pub fn is_stopping(&self) -> bool {
        self.is_stopping.load(Relaxed)
    }

    /// How a child of this process ended.
    pub fn status_of(&self, pid: u32) -> Option<ExitStatus> {
        self.statuses.lock().ok()?.get(&pid).copied()
    }
}

pub struct Server {
    name: String,
    listener: Listener,
    shared: Arc<Shared>,
    targets: Arc<Targets>,
    files: Files,
    sessions: Vec<(u32, JoinHandle<Captured>)>,
    failures: Vec<String>,
}

impl Server {
    /// Listens under a name of its own.
    pub fn new(options: Options) -> Result<Self, RecorderError> {
        Self::named(Self::fresh_name(), options)
    }

    pub(crate) fn fresh_name() -> String {
        format!("vkreel-{}-{:016x}", std::process::id(), RandomState::new().hash_one(0))
    }

    pub fn named(name: String, mut options: Options) -> Result<Self, RecorderError> {
        // A library's caller may change its directory meanwhile.
        options.screenshots = options.screenshots.map(std::path::absolute).transpose()?;
        let files = Files::new(&options)?;
        // With stderr closed there is nobody to tell.
        let warn = Arc::new(|text: String| {
            drop(writeln!(
                io::stderr(),
                "vkreel: warning: {}",
                text.replace(char::is_control, " ")
            ))
        });
        let settings = TargetSettings {
            preferences: options.preferences()?,
            is_named_after_program: options.is_named_after_program,
            address: options.takes_triggers().then_some(options.listen),
            own_command: options.own_command.clone(),
            warn: warn.clone(),
        };
        let targets = Targets::start(Recorder::new(&name), settings)?;
        let shared = Arc::new(Shared {
            options,
            warn,
            is_stopping: AtomicBool::new(false),
            statuses: Mutex::default(),
        });
        Ok(Self {
            listener: Listener::bind(&name)?,
            name,
            shared,
            targets,
            files,
            sessions: Vec::new(),
            failures: Vec::new(),
        })
    }

    /// The value for [`vkreel_journal::RECORDER_VARIABLE`].
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn listener(&self) -> &Listener {
        &self.listener
    }

    pub(crate) fn targets(&self) -> &Targets {
        &self.targets
    }

    /// Starts to record the next process that connects within the limit, unless it is to be left alone.
    pub fn accept(&mut self, limit: Duration) -> io::Result<()> {
        if let Some(journal) = self.listener.accept(limit)?
            && let Some(served) = self.targets.admit(journal.pid())
        {
            let pid = journal.pid();
            let shared = self.shared.clone();
            let targets = self.targets.clone();
            let destination = match self.files.destination_for(pid) {
                Ok(destination) => destination,
                Err(error) => {
                    self.failures.push(format!("process {pid} is not captured: {error}"));
                    return Ok(());
                }
            };
            let thread = std::thread::Builder::new().name("vkreel-recorder".to_owned());
            let record = move || {
                let delay = served.target.options().delay_for_debugger;
                // A preloaded layer has waited before the launched program's `main`.
                if delay > 0 && !(shared.options.preload && targets.has_launched(pid)) {
                    debugger::wait(pid, delay);
                }
                targets.wake(&served.target);
                annotated(
                    session::record(journal, destination, &shared, &served.target),
                    &served.target,
                )
            };
            self.sessions.push((pid, thread.spawn(record)?));
        }
        Ok(())
    }

    /// Passes on how a child of this process ended, which only its parent can be sure to learn.
    pub fn note_status(&self, pid: u32, status: ExitStatus) {
        if let Ok(mut statuses) = self.shared.statuses.lock() {
            statuses.insert(pid, status);
        }
    }

    pub fn has_seen_a_process(&self) -> bool {
        !self.sessions.is_empty()
    }

    /// The processes that are still being recorded.
    pub fn running(&self) -> Vec<u32> {
        self.sessions
            .iter()
            .filter(|session| !session.1.is_finished())
            .map(|session| session.0)
            .collect()
    }

    /// Ends every capture, and gives the files their final names. A process that is still running goes on uncaptured.
    pub fn finish(self) -> (Vec<Captured>, Vec<String>) {
        self.shared.is_stopping.store(true, Relaxed);
        let mut captures = Vec::new();
        let mut failures = self.failures;
        for (pid, thread) in self.sessions {
            match thread.join() {
                Ok(captured) => captures.push(captured),
                Err(_) => failures.push(format!("the recorder of process {pid} crashed")),
            }
        }
        self.targets.close();
        let without_file: Vec<_> = captures.extract_if(.., |captured| !captured.has_file).collect();
        let settled = self.files.settle(&mut captures);
        failures.extend(settled.unwrap_or_else(|error| Some(format!("cannot give the captures their names: {error}"))));
        let furthest = without_file
            .iter()
            .max_by_key(|captured| captured.frames)
            .filter(|_| captures.is_empty());
        failures.extend(furthest.and_then(|captured| captured.absence.clone()));
        captures.extend(without_file);
        (captures, failures)
    }
}

fn annotated(mut captured: Captured, target: &Target) -> Captured {
    if captured.has_file && captured.failures.is_empty() && captured.summary.calls > 0 && captured.path.is_file() {
        captured
            .failures
            .extend(annotate(target, &captured.path).err().map(|error| error.to_string()));
    }
    captured
}
