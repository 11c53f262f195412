//! Accepts the processes that connect, and records each on a thread of its own.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::process::ExitStatus;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

use vkreel_journal::Listener;

use crate::files::Files;
use crate::{Captured, Options, session};

/// What the sessions' threads see of their server.
pub(crate) struct Shared {
    pub options: Options,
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
    files: Files,
    sessions: Vec<(u32, JoinHandle<Captured>)>,
}

impl Server {
    /// Listens under a name of its own.
    pub fn new(options: Options) -> io::Result<Self> {
        Self::named(format!("vkreel-{}-{:016x}", std::process::id(), RandomState::new().hash_one(0)), options)
    }

    pub fn named(name: String, mut options: Options) -> io::Result<Self> {
        // A library's caller may change its directory meanwhile.
        options.screenshots = options.screenshots.map(std::path::absolute).transpose()?;
        let files = Files::new(std::path::absolute(&options.output)?);
        let shared = Arc::new(Shared { options, is_stopping: AtomicBool::new(false), statuses: Mutex::default() });
        Ok(Self { listener: Listener::bind(&name)?, name, shared, files, sessions: Vec::new() })
    }

    /// The value for [`vkreel_journal::RECORDER_VARIABLE`].
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Starts to record the next process that connects within the limit, if `is_wanted` likes its pid.
    pub fn accept(&mut self, limit: Duration, is_wanted: impl FnOnce(u32) -> bool) -> io::Result<()> {
        if let Some(journal) = self.listener.accept(limit)?.filter(|journal| is_wanted(journal.pid())) {
            let (pid, shared) = (journal.pid(), self.shared.clone());
            let path = self.files.path_for(pid);
            let thread = std::thread::Builder::new().name("vkreel-recorder".to_owned());
            self.sessions.push((pid, thread.spawn(move || session::record(journal, path, &shared))?));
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
        self.sessions.iter().filter(|session| !session.1.is_finished()).map(|session| session.0).collect()
    }

    /// Ends every capture, and gives the files their final names. A process that is still running goes on uncaptured.
    pub fn finish(self) -> (Vec<Captured>, Vec<String>) {
        self.shared.is_stopping.store(true, Relaxed);
        let (mut captures, mut failures) = (Vec::new(), Vec::new());
        for (pid, thread) in self.sessions {
            match thread.join() {
                Ok(captured) => captures.push(captured),
                Err(_) => failures.push(format!("the recorder of process {pid} crashed")),
            }
        }
        if let Err(error) = self.files.settle(&mut captures) {
            failures.push(format!("cannot give the captures their names: {error}"));
        }
        (captures, failures)
    }
}
