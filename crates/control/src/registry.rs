//! This user's running targets: a marker for each in the runtime folder, which names its recorder.

use std::io;
use std::path::PathBuf;

use vkreel_platform::{file, process};

use crate::local::Recorder;

const PREFIX: &str = "vkreel-target-";

fn folder() -> PathBuf {
    file::runtime_folder().unwrap_or_else(std::env::temp_dir)
}

fn path(pid: u32) -> PathBuf {
    folder().join(format!("{PREFIX}{pid}"))
}

/// Lists a target until it is dropped.
pub struct Registration(PathBuf);

impl Registration {
    /// Lists the process as one that `recorder` serves, in place of any earlier marker for it.
    pub fn new(pid: u32, recorder: &Recorder) -> io::Result<Self> {
        let path = path(pid);
        // A recorder that was killed may have left a marker for an earlier process with this number.
        std::fs::remove_file(&path).ok();
        file::write_marker(&path, recorder.name()).map(|()| Self(path))
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        std::fs::remove_file(&self.0).ok();
    }
}

/// The listed processes that still run, in order.
pub fn pids() -> Vec<u32> {
    let entries = folder().read_dir().into_iter().flatten().flatten();
    let pids = entries.filter_map(|entry| entry.file_name().to_str()?.strip_prefix(PREFIX)?.parse().ok());
    let (mut running, ended): (Vec<u32>, _) = pids.partition(|pid| process::is_running(*pid));
    ended.into_iter().for_each(|pid| drop(Registration(path(pid))));
    running.sort();
    running
}

/// The recorder that a process's marker names; `None` if it has no marker.
pub fn recorder_of(pid: u32) -> Option<Recorder> {
    file::read_marker(&path(pid)).map(Recorder::new)
}
