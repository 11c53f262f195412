//! Accepts the processes that connect, and records each on a thread of its own.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::process::ExitStatus;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

use vkreel_control::local::Recorder;
use vkreel_control::{Target, debugger};
use vkreel_journal::Listener;
use vkreel_platform::lock;

use crate::output_names::OutputNames;
use crate::session::SessionContext;
use crate::targets::{Targets, annotate, serve_requests};
use crate::{Captured, Options, RecorderError, session};

/// A recorder. It makes progress only while [`Server::accept`] is called.
pub struct Server {
    name: String,
    listener: Listener,
    context: Arc<SessionContext>,
    targets: Arc<Targets>,
    files: OutputNames,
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

    /// It fails if the outputs cannot be written.
    pub fn named(name: String, mut options: Options) -> Result<Self, RecorderError> {
        // A library's caller may change its directory meanwhile.
        options.screenshots = options.screenshots.map(std::path::absolute).transpose()?;
        let files = OutputNames::new(&options)?;
        let targets = Arc::new(Targets::new(Recorder::new(&name), &options)?);
        serve_requests(&targets)?;
        let context = Arc::new(SessionContext {
            options,
            is_stopping: false.into(),
            statuses: Mutex::default(),
        });
        Ok(Self {
            listener: Listener::bind(&name)?,
            name,
            context,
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
            let context = self.context.clone();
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
                if delay > 0 && !(context.options.preload && targets.has_launched(pid)) {
                    debugger::wait(pid, delay);
                }
                targets.wake(&served.target);
                let captured = session::record(journal, destination, &context, &served.target);
                annotated(captured, &served.target)
            };
            self.sessions.push((pid, thread.spawn(record)?));
        }
        Ok(())
    }

    /// Passes on how a child of this process ended, which only its parent can be sure to learn.
    pub fn note_status(&self, pid: u32, status: ExitStatus) {
        lock(&self.context.statuses).insert(pid, status);
    }

    /// Whether it has begun to record any process, even one that has since ended.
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
        self.context.is_stopping.store(true, Relaxed);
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
