//! What a recorder has written.

use std::path::PathBuf;
use std::process::ExitStatus;

use vkreel_format::Summary;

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

/// What became of one process.
#[derive(Clone, Debug, Default)]
pub struct Captured {
    pub path: PathBuf,
    /// Whether `path` was written. In standby it is not, nor by a process that ended before the frames asked for.
    pub has_file: bool,
    /// The captures that triggers asked for.
    pub triggered: Vec<PathBuf>,
    pub pid: u32,
    pub frames: u64,
    pub summary: Summary,
    /// What went wrong. After an error in writing, the file is cut off.
    pub failures: Vec<String>,
    /// Why it has no file, which is a failure only if no other process has one.
    pub(crate) absence: Option<String>,
}
