//! Exit statuses.

use std::io;

use vkreel_api::{Error, Reader};

use crate::output;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Done,
    /// A check found a difference or a validation error.
    Differs,
    Usage,
    /// It could not be done, or only in part.
    Failed,
    /// The captured program's own status.
    Program(u8),
}

impl Status {
    pub fn code(self) -> u8 {
        match self {
            Self::Done => 0,
            Self::Differs => 1,
            Self::Usage => 2,
            Self::Failed => 3,
            Self::Program(code) => code,
        }
    }

    /// That of a command which has done its work, but perhaps only in part.
    pub fn done_if(is_complete: bool) -> Self {
        if is_complete { Self::Done } else { Self::Failed }
    }

    /// The status of a command that has done all it could with a capture. It says so if the capture is not whole.
    pub fn after_reading(capture: &Reader) -> Self {
        capture.damage().map_or(Self::Done, |damage| {
            output::warn(damage);
            Self::Failed
        })
    }
}

/// Prints the help that was asked for, or what is wrong with the command line.
pub(crate) fn show_help(help_or_error: &clap::Error) -> Status {
    // A closed pipe leaves nobody to tell.
    help_or_error.print().ok();
    match help_or_error.use_stderr() {
        true => Status::Usage,
        false => Status::Done,
    }
}

/// Tells the user of an error that ends the command.
pub(crate) fn report(error: &anyhow::Error) -> Status {
    // A reader such as `head` has seen enough, which is no failure.
    if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) {
        return Status::Done;
    }
    output::note(format_args!("error: {error:#}"));
    if error.downcast_ref::<Error>().is_some_and(Error::is_usage) {
        Status::Usage
    } else {
        Status::Failed
    }
}
