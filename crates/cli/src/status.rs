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

    /// The status of a command that has done all it could with a capture. It says so if the capture is not whole.
    pub fn after_reading(capture: &Reader) -> Self {
        capture.damage().map_or(Self::Done, |damage| {
            output::warn(damage);
            Self::Failed
        })
    }
}

/// Tells the user of an error that ends the command.
pub(crate) fn report(error: &anyhow::Error) -> Status {
    // A reader such as `head` has seen enough, which is no failure.
    if error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        return Status::Done;
    }
    output::note(format_args!("error: {error:#}"));
    if error.downcast_ref::<Error>().is_some_and(Error::is_usage) {
        Status::Usage
    } else {
        Status::Failed
    }
}
