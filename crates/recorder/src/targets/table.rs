//! Which processes are targets.

use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::process::Child;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use vkreel_control::local::Recorder;
use vkreel_control::registry::Registration;
use vkreel_control::{Preferences, Server, Target};
use vkreel_format::{Attachment, FormatError};
use vkreel_platform::{lock, process};

use super::hot_key;
use crate::Options;
use crate::error::warn;

pub(crate) struct Targets {
    pub options: Options,
    /// Those of the first process.
    preferences: Preferences,
    pub recorder: Recorder,
    processes: Mutex<Processes>,
    is_hook_stopped: AtomicBool,
}

#[derive(Default)]
struct Processes {
    running: HashMap<u32, Arc<ReachableTarget>>,
    /// The process that the recorder launched, if it did.
    launched: Option<Target>,
}

/// A target that can be reached for as long as its process runs or its journal is being read.
pub(crate) struct ReachableTarget {
    pub target: Target,
    _listing: Option<(Registration, Server)>,
}

impl Targets {
    pub fn new(recorder: Recorder, options: &Options) -> io::Result<Self> {
        Ok(Self {
            options: options.clone(),
            preferences: options.preferences()?,
            recorder,
            processes: Mutex::default(),
            is_hook_stopped: false.into(),
        })
    }

    /// Makes a target of the program that `spawn` starts, before that can connect.
    pub fn launch(&self, name: &str, spawn: impl FnOnce() -> io::Result<Child>) -> io::Result<(Child, Target)> {
        let mut processes = lock(&self.processes);
        let mut child = spawn()?;
        let served = self.serve(child.id(), name, self.preferences.clone());
        let served = served.inspect_err(|_| drop(child.kill().and_then(|()| child.wait())))?;
        processes.launched = Some(served.target.clone());
        processes.running.insert(child.id(), served.clone());
        Ok((child, served.target.clone()))
    }

    pub fn has_launched(&self, pid: u32) -> bool {
        matches!(&lock(&self.processes).launched, Some(target) if target.status().pid == pid)
    }

    pub fn get(&self, pid: u32) -> Option<Arc<ReachableTarget>> {
        lock(&self.processes).running.get(&pid).cloned()
    }

    /// The target of a process that has connected, unless it is a child that is to be left alone.
    pub fn admit(&self, pid: u32) -> Option<Arc<ReachableTarget>> {
        let mut processes = lock(&self.processes);
        if let Some(served) = processes.running.get(&pid) {
            return Some(served.clone());
        }
        let ancestor = process::lineage(pid).find_map(|pid| Some(processes.running.get(&pid)?.target.clone()));
        let parent = ancestor.or_else(|| processes.launched.clone());
        let preferences = parent
            .as_ref()
            .map_or_else(|| self.preferences.clone(), Target::preferences);
        if self.is_hook_stopped() || (processes.launched.is_some() && !preferences.options.hook_into_children) {
            return None;
        }
        let served = self.serve(pid, &process::name(pid), preferences);
        let served = served
            .inspect_err(|error| warn(format!("process {pid} is not captured: {error}")))
            .ok()?;
        parent.inspect(|parent| parent.add_child(pid, served.target.status().ident));
        processes.running.insert(pid, served.clone());
        Some(served)
    }

    fn serve(&self, pid: u32, name: &str, mut preferences: Preferences) -> io::Result<Arc<ReachableTarget>> {
        if self.options.is_named_after_program && preferences.path_template == self.preferences.path_template {
            preferences.path_template.set_file_name(name);
        }
        let target = Target::new(pid, name, preferences)?;
        target.finish_with(|target, path| annotate(target, path).unwrap_or_else(warn));
        let list = || -> io::Result<_> {
            let server =
                vkreel_control::ports().and_then(|ports| Server::start(target.clone(), self.options.listen, &ports));
            let server = server.map_err(io::Error::other)?;
            Ok((Registration::new(pid, &self.recorder)?, server))
        };
        Ok(Arc::new(ReachableTarget {
            _listing: self.options.mode.takes_triggers().then(list).transpose()?,
            target,
        }))
    }

    /// The process has begun to use Vulkan.
    pub fn wake(&self, target: &Target) {
        let status = target.status();
        target.start(&process::name(status.pid));
        if self.options.mode.takes_triggers() && status.frame.is_none() {
            hot_key::listen(target.clone());
        }
    }

    pub fn has_ended_process(&self) -> bool {
        !lock(&self.processes)
            .running
            .keys()
            .all(|pid| process::is_running(*pid))
    }

    pub fn forget_ended(&self) {
        // Dropping a server waits for its client, so the lock is released first.
        let ended: Vec<_> = lock(&self.processes)
            .running
            .extract_if(|pid, _| !process::is_running(*pid))
            .collect();
        drop(ended);
    }

    /// Closes the ports and removes the listings of all targets whose journals have been read.
    pub fn close(&self) {
        let running = std::mem::take(&mut lock(&self.processes).running);
        drop(running);
    }

    pub fn is_hook_stopped(&self) -> bool {
        self.is_hook_stopped.load(Ordering::SeqCst)
    }

    pub fn stop_hook(&self) {
        self.is_hook_stopped.store(true, Ordering::SeqCst);
    }
}

/// Gives a finished capture its title and the modules that its call stacks need.
pub(crate) fn annotate(target: &Target, path: &Path) -> Result<(), FormatError> {
    if let Some(title) = target.title() {
        vkreel_format::attach(path, Attachment::Title, title.as_bytes())?;
    }
    let modules = target.modules();
    if !modules.is_empty() {
        let json = serde_json::to_vec(&modules).map_err(|error| FormatError::Write(error.into()))?;
        vkreel_format::attach(path, Attachment::Modules, &json)?;
    }
    Ok(())
}
