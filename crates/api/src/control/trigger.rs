//! Asks a running target for frames, and waits for their files.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use vkreel_control::{Connection, Message, NewCapture};

use super::targets::{RunningTarget, client_name, resolve, status, targets_on};
use crate::{Error, Result};

/// How often a vkreel target is asked whether a capture has failed, which the protocol cannot say.
const STATUS_INTERVAL: Duration = Duration::from_millis(250);
/// A target of another tool has sent its earlier captures once it has been silent this many times.
const QUIET_POLLS: u32 = 10;

/// Which frames [`trigger`] asks for.
#[derive(Clone, Debug)]
pub struct Trigger {
    /// Empty for this machine.
    pub host: String,
    /// The first frame. With none, it is the next that begins.
    pub frame: Option<u32>,
    pub count: u32,
    /// Disconnects a client that is in the way.
    pub force: bool,
    pub timeout: Option<Duration>,
    /// Copies each capture into this folder.
    pub copy_to: Option<PathBuf>,
}

impl Default for Trigger {
    fn default() -> Self {
        Self {
            host: String::new(),
            frame: None,
            count: 1,
            force: false,
            timeout: None,
            copy_to: None,
        }
    }
}

/// A target that has been sent the request.
struct TriggeredTarget {
    connection: Connection,
    /// Captures with lower ids are older than the request.
    first_id: u32,
    failures: u32,
}

/// Captures frames of a vkreel or RenderDoc target, each to a file of its own. `on_capture` is told of each as it
/// comes, with the copy's path if copies are made.
pub fn trigger(pid: u32, request: &Trigger, on_capture: &mut dyn FnMut(&NewCapture)) -> Result<()> {
    request.copy_to.as_deref().map(vkreel_files::check_folder).transpose()?;
    let target = match request.host.as_str() {
        "" => resolve(pid)?,
        host => find_on(host, pid)?,
    };
    if let Some((frame, current)) = request.frame.zip(target.frame)
        && u64::from(frame) <= current
    {
        return Err(Error::Unavailable(format!(
            "it is too late for frame {frame}: the program is in frame {current}"
        )));
    }
    let mut triggered = vec![TriggeredTarget::new(target.ident, request)?];
    let start = Instant::now();
    let mut last_check = Instant::now();
    let mut done = 0;
    let mut copying = Vec::new();
    let stopped = |why: &str, done| Error::Unavailable(format!("{why}, with {done} of {} captured", request.count));
    while done < request.count {
        // A launcher that has not used Vulkan passes the request on to the processes that it starts.
        let mut children = Vec::new();
        for TriggeredTarget {
            connection, first_id, ..
        } in &mut triggered
        {
            let capture = match (connection.receive(&mut |_| ()), &request.copy_to) {
                (Message::NewChild { ident, .. }, _) if target.frame.is_none() && connection.api().is_empty() => {
                    children.push(ident);
                    None
                }
                (Message::NewCapture(capture), None) if capture.id >= *first_id => Some(capture),
                (Message::NewCapture(capture), Some(folder)) if capture.id >= *first_id => {
                    let path = copy_path(folder, &capture)?;
                    connection.copy(capture.id, &path);
                    copying.push(NewCapture {
                        path,
                        is_local: true,
                        ..capture
                    });
                    None
                }
                (Message::CaptureCopied { path, .. }, _) => copying.iter().find(|copy| copy.path == path).cloned(),
                _ => None,
            };
            done += u32::from(capture.inspect(|capture| on_capture(capture)).is_some());
            if let Some(error) = connection.failure() {
                return Err(stopped(&format!("the connection failed: {error}"), done));
            }
        }
        triggered.extend(
            children
                .into_iter()
                .filter_map(|ident| TriggeredTarget::new(ident, request).ok()),
        );
        triggered.retain(|triggered| triggered.connection.is_connected());
        if done < request.count && triggered.is_empty() {
            return Err(stopped("the program ended or another client took over", done));
        }
        if done < request.count && request.timeout.is_some_and(|timeout| start.elapsed() > timeout) {
            return Err(stopped("the time ran out", done));
        }
        if request.host.is_empty() && last_check.elapsed() > STATUS_INTERVAL {
            last_check = Instant::now();
            if let Some(failure) = triggered.iter().find_map(TriggeredTarget::new_failure) {
                return Err(stopped(&failure, done));
            }
        }
    }
    Ok(())
}

fn find_on(host: &str, pid: u32) -> Result<RunningTarget> {
    let target = targets_on(host)?.into_iter().find(|target| target.pid == Some(pid));
    target.ok_or_else(|| Error::Unavailable(format!("{host} has no free target with the pid {pid}")))
}

/// The target chooses the file's name, but neither its folder nor a file to overwrite.
fn copy_path(folder: &Path, capture: &NewCapture) -> Result<PathBuf> {
    std::fs::create_dir_all(folder).map_err(Error::io(format!("create {}", folder.display())))?;
    let name = capture.path.to_string_lossy();
    let name = name
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or_default()
        .trim_start_matches('.');
    let path = folder.join(name);
    match path.exists() {
        true => Err(Error::Unavailable(format!(
            "the capture is not copied, because {} exists",
            path.display()
        ))),
        false => Ok(path),
    }
}

impl TriggeredTarget {
    fn new(ident: u16, request: &Trigger) -> Result<Self> {
        let mut connection = Connection::open(&request.host, ident, &client_name(), request.force)?;
        if let Some(client) = connection.busy_client() {
            return Err(Error::Unavailable(format!(
                "the target is busy with {client}; --force disconnects that client"
            )));
        }
        let known = request.host.is_empty().then(|| status(connection.pid())).flatten();
        let (first_id, failures) = match known {
            Some(status) => (status.captures, status.failures),
            None => (skip_earlier_captures(&mut connection), 0),
        };
        match request.frame {
            Some(frame) => connection.queue(frame, request.count),
            None => connection.trigger(request.count),
        }
        Ok(Self {
            connection,
            first_id,
            failures,
        })
    }

    fn new_failure(&self) -> Option<String> {
        status(self.connection.pid())
            .filter(|status| status.failures > self.failures)?
            .last_failure
    }
}

/// Gives the id that the next capture will have.
fn skip_earlier_captures(connection: &mut Connection) -> u32 {
    let mut next_id = 0;
    let mut quiet_polls = 0;
    while quiet_polls < QUIET_POLLS {
        match connection.receive(&mut |_| ()) {
            Message::NewCapture(capture) if capture.id >= next_id => {
                (next_id, quiet_polls) = (capture.id.saturating_add(1), 0);
            }
            _ => quiet_polls += 1,
        }
    }
    next_id
}
