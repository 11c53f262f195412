//! Which process gets which file.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::Captured;

pub(crate) struct Files {
    output: PathBuf,
    taken: HashSet<PathBuf>,
}

impl Files {
    pub fn new(output: PathBuf) -> Self {
        Self { output, taken: HashSet::new() }
    }

    /// The first process writes straight to the output, as it is usually the only one.
    pub fn path_for(&mut self, pid: u32) -> PathBuf {
        if self.taken.insert(self.output.clone()) { self.output.clone() } else { self.numbered(pid) }
    }

    /// `STEM.PID.reel`. A process that has become another program keeps its pid, and gets `STEM.PID-2.reel`.
    fn numbered(&mut self, pid: u32) -> PathBuf {
        let mut count = 1;
        loop {
            let suffix = if count == 1 { format!("{pid}.reel") } else { format!("{pid}-{count}.reel") };
            let path = self.output.with_extension(suffix);
            if self.taken.insert(path.clone()) {
                return path;
            }
            count += 1;
        }
    }

    /// Gives the output's name to the process that submitted most, which becomes the first of `captures`, and deletes
    /// the files of others that made no device.
    pub fn settle(mut self, captures: &mut Vec<Captured>) -> io::Result<()> {
        let rank =
            |captured: &Captured| (captured.summary.submits, captured.summary.devices.len(), captured.summary.calls);
        let Some(best) = (0..captures.len()).rev().max_by_key(|index| rank(&captures[*index])) else { return Ok(()) };
        captures[..=best].rotate_right(1);
        let is_empty = |captured: &mut Captured| captured.summary.devices.is_empty() && captured.failures.is_empty();
        for captured in captures.extract_if(1.., is_empty) {
            if is_plain_file(&captured.path) {
                fs::remove_file(&captured.path)?;
            }
        }
        // A pipe or a device that was given as the output keeps what it got.
        if captures[0].path == self.output || (self.output.exists() && !is_plain_file(&self.output)) {
            return Ok(());
        }
        if let Some(first) = captures.iter_mut().find(|captured| captured.path == self.output && captured.path.exists())
        {
            rename(first, self.numbered(first.pid))?;
        }
        if captures[0].path.exists() { rename(&mut captures[0], self.output) } else { Ok(()) }
    }
}

fn is_plain_file(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file())
}

fn rename(captured: &mut Captured, path: PathBuf) -> io::Result<()> {
    fs::rename(&captured.path, &path)?;
    captured.path = path;
    Ok(())
}
