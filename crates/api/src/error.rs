use std::io;

use vkreel_control::ControlError;
use vkreel_recorder::RecorderError;

/// What the functions of this library give.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be done. Each message names its cause in full.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The request itself is wrong, whatever the capture holds.
    #[error("{0}")]
    Usage(String),
    /// The request is sound, but this machine or this capture cannot meet it.
    #[error("{0}")]
    Unavailable(String),
    #[error("cannot {action}: {cause}")]
    Io { action: String, cause: io::Error },
    #[error("cannot import {}: {cause}", path.display())]
    Import {
        path: std::path::PathBuf,
        cause: vkreel_import::ImportError,
    },
    #[error(transparent)]
    Format(#[from] vkreel_format::FormatError),
    #[error(transparent)]
    Write(#[from] vkreel_files::WriteError),
    #[error(transparent)]
    Recorder(#[from] RecorderError),
    #[error(transparent)]
    Replay(#[from] vkreel_replay::ReplayError),
    #[error(transparent)]
    Query(#[from] vkreel_analysis::QueryError),
}

impl Error {
    /// For `map_err`. The action completes "cannot ...".
    pub fn io(action: impl Into<String>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Io {
            action: action.into(),
            cause,
        }
    }

    /// Whether the request itself is wrong, which the command reports with status 2.
    pub fn is_usage(&self) -> bool {
        match self {
            Self::Usage(_) | Self::Recorder(RecorderError::Usage(_)) => true,
            Self::Write(error) | Self::Recorder(RecorderError::Write(error)) => error.is_usage(),
            Self::Query(error) => error.is_usage(),
            _ => false,
        }
    }
}

impl From<vkreel_codec::CodecError> for Error {
    fn from(error: vkreel_codec::CodecError) -> Self {
        Self::Format(error.into())
    }
}

impl From<ControlError> for Error {
    fn from(error: ControlError) -> Self {
        match error {
            ControlError::Invalid(text) => Self::Usage(text),
            _ => Self::Unavailable(error.to_string()),
        }
    }
}
