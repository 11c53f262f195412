//! Which process gets which file.
//!
//! A whole run is written under a name from its start, so that it outlives a killed recorder. Where the output already
//! holds something, that is another name, and the old file is replaced only by a capture that is whole and has work.

use std::path::Path;

use vkreel_files::{Destination, WriteError, check_folder};
use vkreel_format::Reader;

use crate::{Captured, Mode, Options};

pub(crate) struct OutputNames {
    output: Destination,
    /// In standby, only triggers write files.
    is_written: bool,
    has_old_file: bool,
    given: Vec<Destination>,
}

impl OutputNames {
    /// Fails if the captures or the screenshots cannot be written.
    pub fn new(options: &Options) -> Result<Self, WriteError> {
        options.screenshots.as_deref().map(check_folder).transpose()?;
        // A library's caller may change its directory meanwhile.
        let path = std::path::absolute(&options.output).map_err(WriteError::at(&options.output))?;
        let is_written = options.mode != Mode::Standby;
        let output = match is_written {
            true => Destination::claim(&path)?,
            false => Destination::unclaimed(&path)?,
        };
        // Triggered and numbered captures lie beside the name, even if that is a link.
        if !output.is_stream() || !is_written {
            check_folder(path.parent().unwrap_or(&path))?;
        }
        let has_old_file = is_written && !output.is_stream() && is_worth_keeping(&path);
        Ok(Self {
            output,
            is_written,
            has_old_file,
            given: Vec::new(),
        })
    }

    /// The first process writes straight to the output if that is free, as it is usually the only one.
    pub fn destination_for(&mut self, pid: u32) -> Result<Destination, WriteError> {
        if !self.is_written {
            return Ok(self.output.clone());
        }
        let destination = match self.given.is_empty() && !self.has_old_file {
            true => self.output.clone(),
            false => self.numbered(pid)?,
        };
        self.given.push(destination.clone());
        Ok(destination)
    }

    /// `STEM.PID.reel`, or `STEM.PID-2.reel` if that is taken, as when a process has become another program.
    fn numbered(&self, pid: u32) -> Result<Destination, WriteError> {
        let path_of = |copy| match copy {
            1 => self.output.name().with_extension(format!("{pid}.reel")),
            _ => self.output.name().with_extension(format!("{pid}-{copy}.reel")),
        };
        Ok(Destination::claim_new(path_of)?.modelled_on(&self.output))
    }

    fn destination_of(&self, captured: &Captured) -> &Destination {
        self.given
            .iter()
            .find(|given| given.name() == captured.path)
            .unwrap_or(&self.output)
    }

    /// Gives the output's name to the process that submitted most, which becomes the first of `captures`, and deletes
    /// the files of others that made no device. If the old file has stayed instead, this says why.
    pub fn settle(self, captures: &mut Vec<Captured>) -> Result<Option<String>, WriteError> {
        let rank = |Captured { summary, .. }: &Captured| (summary.submits, summary.devices.len(), summary.calls);
        let Some(best) = (0..captures.len()).rev().max_by_key(|index| rank(&captures[*index])) else {
            return Ok(None);
        };
        captures[..=best].rotate_right(1);
        let is_empty = |captured: &mut Captured| captured.summary.devices.is_empty() && captured.failures.is_empty();
        for captured in captures.extract_if(1.., is_empty) {
            self.destination_of(&captured).remove()?;
        }
        if let Some(fault) = fault_of(&captures[0]).filter(|_| self.has_old_file) {
            if is_empty(&mut captures[0]) {
                self.destination_of(&captures[0]).remove()?;
                captures[0].has_file = false;
            }
            let new = captures[0]
                .path
                .exists()
                .then(|| format!("; the run is in {}", captures[0].path.display()));
            let old = self.output.name().display();
            let new = new.unwrap_or_default();
            return Ok(Some(format!("{old} is left as it was, because {fault}{new}")));
        }
        // A pipe or a device that was given as the output keeps what it got.
        if captures[0].path == self.output.name() || self.output.is_stream() {
            return Ok(None);
        }
        let has_the_name = |captured: &&mut Captured| captured.path == self.output.name() && captured.path.exists();
        if let Some(first) = captures.iter_mut().find(has_the_name) {
            self.rename(first, &self.numbered(first.pid)?)?;
        }
        if captures[0].path.exists() {
            self.rename(&mut captures[0], &self.output)?;
        }
        Ok(None)
    }

    fn rename(&self, captured: &mut Captured, to: &Destination) -> Result<(), WriteError> {
        to.take_from(self.destination_of(captured))?;
        captured.path = to.name().to_owned();
        Ok(())
    }
}

/// Anything is, but an empty file and a capture of no work.
fn is_worth_keeping(path: &Path) -> bool {
    let has_no_work = |capture: Reader| capture.summary().submits == 0 && capture.frames().is_empty();
    path.metadata().is_ok_and(|file| file.len() > 0) && !Reader::open(path).is_ok_and(has_no_work)
}

/// Why a capture is not to replace an earlier one.
fn fault_of(captured: &Captured) -> Option<&'static str> {
    // Only finishing the file gives it a reason for its end.
    if captured.summary.ended_by.is_empty() {
        Some("the new capture could not be finished")
    } else {
        (captured.summary.submits == 0 && captured.frames == 0).then_some("this run submitted no work")
    }
}
