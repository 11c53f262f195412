//! The processes that one recorder serves, each with its control server and its hot key.

mod hot_key;
mod layer_settings;
mod requests;
mod windows;

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::net::IpAddr;
use std::path::Path;
use std::process::Child;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use vkreel_control::local::Recorder;
use vkreel_control::registry::Registration;
use vkreel_control::{Preferences, Server, Target, process};
use vkreel_format::{Attachment, FormatError};

pub(crate) use self::layer_settings::layer_settings;
pub(crate) use self::windows::Windows;

pub(crate) struct TargetSettings {
    /// Those of the first process.
    pub preferences: Preferences,
    pub is_named_after_program: bool,
    /// Where target control listens, if the processes take triggers.
    pub address: Option<IpAddr>,
    /// The command line that runs `vkreel`.
    pub own_command: Vec<OsString>,
    pub warn: Arc<dyn Fn(String) + Send + Sync>,
}

pub(crate) struct Targets {
    settings: TargetSettings,
    recorder: Recorder,
    processes: Mutex<Processes>,
    is_hook_stopped: AtomicBool,
}

#[derive(Default)]
struct Processes {
    running: HashMap<u32, Arc<Served>>,
    /// The process that the recorder launched, if it did.
    launched: Option<Target>,
}

/// A target that can be reached for as long as its process runs or its journal is being read.
pub(crate) struct Served {
    pub target: Target,
    _listing: Option<(Registration, Server)>,
}

impl Targets {
    /// Answers requests until the last clone is dropped.
    pub fn start(recorder: Recorder, settings: TargetSettings) -> io::Result<Arc<Self>> {
        let targets = Arc::new(Self {
            settings,
            recorder,
            processes: Mutex::default(),
            is_hook_stopped: false.into(),
        });
        requests::serve(&targets).map(|()| targets)
    }

    fn processes(&self) -> MutexGuard<'_, Processes> {
        self.processes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes a target of the program that `spawn` starts, before that can connect.
    pub fn launch(&self, name: &str, spawn: impl FnOnce() -> io::Result<Child>) -> io::Result<(Child, Target)> {
        let mut processes = self.processes();
        let mut child = spawn()?;
        let served = self.serve(child.id(), name, self.settings.preferences.clone());
        let served = served.inspect_err(|_| drop(child.kill().and_then(|()| child.wait())))?;
        processes.launched = Some(served.target.clone());
        processes.running.insert(child.id(), served.clone());
        Ok((child, served.target.clone()))
    }

    pub fn has_launched(&self, pid: u32) -> bool {
        self.processes()
            .launched
            .as_ref()
            .is_some_and(|target| target.status().pid == pid)
    }

    /// The target of a process that has connected, unless it is a child that is to be left alone.
    pub fn admit(&self, pid: u32) -> Option<Arc<Served>> {
        let mut processes = self.processes();
        if let Some(served) = processes.running.get(&pid) {
            return Some(served.clone());
        }
        let ancestor = process::lineage(pid).find_map(|pid| Some(processes.running.get(&pid)?.target.clone()));
        let parent = ancestor.or_else(|| processes.launched.clone());
        let preferences = parent
            .as_ref()
            .map_or_else(|| self.settings.preferences.clone(), Target::preferences);
        if self.is_hook_stopped() || (processes.launched.is_some() && !preferences.options.hook_into_children) {
            return None;
        }
        let served = self.serve(pid, &process::name(pid), preferences);
        let served = served
            .inspect_err(|error| self.warn(format!("process {pid} is not captured: {error}")))
            .ok()?;
        parent.inspect(|parent| parent.add_child(pid, served.target.status().ident));
        processes.running.insert(pid, served.clone());
        Some(served)
    }

    fn serve(&self, pid: u32, name: &str, mut preferences: Preferences) -> io::Result<Arc<Served>> {
        if self.settings.is_named_after_program && preferences.path_template == self.settings.preferences.path_template
        {
            preferences.path_template.set_file_name(name);
        }
        let target = Target::new(pid, name, preferences)?;
        let warn = self.settings.warn.clone();
        target.finish_with(move |target, path| annotate(target, path).unwrap_or_else(|error| warn(error.to_string())));
        let list = |address| -> io::Result<_> {
            let server = vkreel_control::ports().and_then(|ports| Server::start(target.clone(), address, &ports));
            let server = server.map_err(io::Error::other)?;
            Ok((Registration::new(pid, &self.recorder)?, server))
        };
        Ok(Arc::new(Served {
            _listing: self.settings.address.map(list).transpose()?,
            target,
        }))
    }

    /// The process has begun to use Vulkan.
    pub fn wake(&self, target: &Target) {
        let status = target.status();
        target.start(&process::name(status.pid));
        if self.settings.address.is_some() && status.frame.is_none() {
            hot_key::listen(target.clone(), self.settings.warn.clone());
        }
    }

    fn forget_ended(&self) {
        // Dropping a server waits for its client, so the lock is released first.
        let ended: Vec<_> = self
            .processes()
            .running
            .extract_if(|pid, _| !process::is_running(*pid))
            .collect();
        drop(ended);
    }

    /// Closes the ports and removes the listings of all targets whose journals have been read.
    pub fn close(&self) {
        let running = std::mem::take(&mut self.processes().running);
        drop(running);
    }

    pub fn is_hook_stopped(&self) -> bool {
        self.is_hook_stopped.load(Ordering::SeqCst)
    }

    fn warn(&self, text: String) {
        (self.settings.warn)(text);
    }
}

fn display_of(target: &Target) -> Option<String> {
    process::variable(target.status().pid, "DISPLAY")?
        .into_string()
        .ok()
        .filter(|display| !display.is_empty())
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
