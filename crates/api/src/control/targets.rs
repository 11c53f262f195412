//! Finds running targets, and attaches to one.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;
use vkreel_control::local::Request;
use vkreel_control::{CaptureOptions, Connection, EnvironmentChange, Preferences, Status, ports, registry};
use vkreel_platform::process;
use vkreel_platform::tcp::port_of_process;

use crate::{Error, Result};

const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// A program that has only just been started gets this long to become a target.
const STARTING_TIME: Duration = Duration::from_secs(2);

/// A program that can be asked for captures.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct RunningTarget {
    /// Unknown for a busy target that is not one of this user's vkreel targets.
    pub pid: Option<u32>,
    /// The file name of the executable.
    pub name: String,
    /// The port of target control.
    pub ident: u16,
    /// The client that is connected to it.
    pub client: Option<String>,
    /// The frame that it is in. Only this user's vkreel targets tell, once they have used Vulkan.
    pub frame: Option<u64>,
    pub captures: Option<u32>,
}

/// What [`inject`] gives a target.
#[derive(Clone, Debug, Default)]
pub struct Injection {
    /// Must be empty: a running program's environment cannot be changed.
    pub environment: Vec<EnvironmentChange>,
    /// With none, the target keeps its own.
    pub path_template: Option<PathBuf>,
    pub options: CaptureOptions,
    pub wait_for_exit: bool,
}

impl From<Status> for RunningTarget {
    fn from(status: Status) -> Self {
        Self {
            pid: Some(status.pid),
            name: status.name,
            ident: status.ident,
            client: status.client,
            frame: status.frame,
            captures: Some(status.captures),
        }
    }
}

/// The first ident above `after` at which a target listens. An empty host is this machine.
pub fn next_target(host: &str, after: u16) -> Option<u16> {
    vkreel_control::next_listener(host, &ports().ok()?, after)
}

pub(super) fn status(pid: u32) -> Option<Status> {
    registry::recorder_of(pid)?.ask(Some(pid), Request::Status).ok()
}

/// The targets on a machine, RenderDoc's included. An empty host is this machine.
pub fn targets_on(host: &str) -> Result<Vec<RunningTarget>> {
    let pids = if host.is_empty() { registry::pids() } else { Vec::new() };
    let mut targets: Vec<RunningTarget> = pids.into_iter().filter_map(status).map(Into::into).collect();
    for ident in ports()? {
        if targets.iter().all(|target| target.ident != ident)
            && let Ok(connection) = Connection::open(host, ident, &client_name(), false)
        {
            let name = connection.target().to_owned();
            let client = connection.busy_client().map(str::to_owned);
            let pid = client.is_none().then(|| connection.pid());
            targets.push(RunningTarget {
                pid,
                name,
                ident,
                client,
                ..Default::default()
            });
        }
    }
    Ok(targets)
}

/// The targets on this machine.
pub fn targets() -> Result<Vec<RunningTarget>> {
    targets_on("")
}

/// The target that a pid stands for: the process itself or, for a launcher or `vkreel capture`, the one beneath it
/// that has drawn most frames. No other target is contacted.
pub(super) fn resolve(pid: u32) -> Result<RunningTarget> {
    let start = Instant::now();
    while process::is_running(pid) {
        let family = registry::pids()
            .into_iter()
            .filter(|other| process::lineage(*other).any(|older| older == pid));
        let rank = |it: &Status| (it.pid == pid && it.frame > Some(0), it.frame, u32::MAX - it.pid);
        if let Some(status) = family.filter_map(status).max_by_key(rank) {
            return Ok(status.into());
        }
        let ports = ports()?;
        let listening = |pid| Some((pid, port_of_process(pid, &ports)?));
        if let Some((pid, ident)) = listening(pid).or_else(|| process::family(pid).into_iter().find_map(listening)) {
            return Ok(RunningTarget {
                pid: Some(pid),
                name: process::name(pid),
                ident,
                ..Default::default()
            });
        }
        if start.elapsed() > STARTING_TIME {
            return Err(Error::Unavailable(format!(
                "process {pid} is not in standby, and cannot be put there now: Vulkan fixes a program's layers when it \
                 makes its instance. Start it with `vkreel capture --standby`, or after `vkreel hook start`"
            )));
        }
        std::thread::sleep(POLL_INTERVAL);
    }
    Err(Error::Unavailable(format!("there is no process {pid}")))
}

/// Attaches to a process that is in standby or under the hook, gives it these options, and returns its ident.
pub fn inject(pid: u32, injection: &Injection) -> Result<u16> {
    if let Some(folder) = injection.path_template.as_deref().and_then(Path::parent) {
        vkreel_files::check_folder(folder)?;
    }
    let target = resolve(pid)?;
    let pid = target.pid.unwrap_or(pid);
    let recorder = registry::recorder_of(pid)
        .ok_or_else(|| Error::Unavailable(format!("process {pid} runs under another capture tool")))?;
    let unreachable = || Error::io(format!("attach to process {pid}"));
    let tell = |request| recorder.ask::<()>(Some(pid), request).map_err(unreachable());
    let preferences = recorder.ask::<Preferences>(Some(pid), Request::Preferences);
    let old = preferences.map_err(unreachable())?.options;
    let new = injection.options;
    let is_too_late = |new: bool, old: bool| target.frame.is_some() && new && !old;
    let too_late = [
        (!injection.environment.is_empty(), "changes to the environment"),
        (is_too_late(new.api_validation, old.api_validation), "API validation"),
        (
            is_too_late(new.verify_buffer_access, old.verify_buffer_access),
            "verifying buffer access",
        ),
    ];
    if let Some((_, what)) = too_late.iter().find(|(is_asked, _)| *is_asked) {
        return Err(Error::Unavailable(format!(
            "process {pid} is already running, so it is too late for {what}"
        )));
    }
    tell(Request::SetOptions(new))?;
    if let Some(template) = path_template(injection.path_template.as_deref())? {
        tell(Request::SetPathTemplate(template))?;
    }
    while injection.wait_for_exit && (process::is_running(pid) || status(pid).is_some()) {
        std::thread::sleep(POLL_INTERVAL);
    }
    Ok(target.ident)
}

pub(super) fn client_name() -> String {
    format!("vkreel (process {})", std::process::id())
}

/// An empty template is none.
pub(super) fn path_template(path: Option<&Path>) -> Result<Option<PathBuf>> {
    let path = path.filter(|path| !path.as_os_str().is_empty());
    path.map(vkreel_control::path_template)
        .transpose()
        .map_err(Error::io("find the current folder"))
}
