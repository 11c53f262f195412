//! Why a query has no answer.

use std::fmt::Display;

use serde::{Deserialize, Serialize};
use vkreel_codec::CodecError;
use vkreel_codec::ids::EventId;
use vkreel_files::WriteError;
use vkreel_format::FormatError;
use vkreel_pixels::PixelError;
use vkreel_shader::ShaderError;
use vkreel_state::events::EventError;

/// A result whose error is a [`QueryError`] unless another is named.
pub type Result<T, E = QueryError> = std::result::Result<T, E>;

/// It is plain data, so that it can come back from the worker process.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum QueryError {
    #[error("there is no query '{name}': the queries are {valid}")]
    NoSuchQuery { name: String, valid: String },
    #[error("the capture has no frame {frame}: {valid}")]
    NoSuchFrame { frame: u64, valid: String },
    #[error("frame {frame} has no event {event_id}: {valid}")]
    NoSuchEvent {
        event_id: String,
        frame: u64,
        valid: String,
    },
    #[error("event {event_id} is {name}, not {expected}")]
    WrongEvent {
        event_id: EventId,
        name: String,
        expected: String,
    },
    #[error("'{given}' does not name {expected}: {valid}")]
    NoSuchResource {
        given: String,
        expected: String,
        valid: String,
    },
    #[error("{name} cannot be {value}: {valid}")]
    BadArgument { name: String, value: String, valid: String },
    /// An argument is missing, unknown or at odds with another.
    #[error("{0}")]
    Usage(String),
    /// The frame lacks what was asked about, or vkreel cannot tell it.
    #[error("{0}")]
    Unavailable(String),
    /// The capture cannot be opened, or is damaged.
    #[error("{0}")]
    Capture(String),
    /// A file other than the capture cannot be read or written.
    #[error("{0}")]
    File(String),
    #[error("{0}")]
    Shader(String),
    #[error("{0}")]
    Replay(String),
    #[error("the replay crashed ({cause}) while {activity}")]
    Crashed {
        cause: String,
        activity: String,
        event_id: Option<EventId>,
    },
    #[error("the query was cancelled")]
    Cancelled,
    /// This process may not load a driver. Whoever sees this passes the query on to one that may.
    #[error("the query needs the GPU")]
    NeedsGpu,
}

impl QueryError {
    /// Reads "`name` cannot be `value`: `valid`", so `valid` says what is allowed.
    pub fn bad_argument(name: &str, value: impl Display, valid: impl Display) -> Self {
        Self::BadArgument {
            name: name.to_owned(),
            value: value.to_string(),
            valid: valid.to_string(),
        }
    }

    /// Passes `value` if it is below `count`.
    pub fn check_index<T: Copy + Into<u64>>(name: &str, value: T, count: u64) -> Result<T> {
        match count {
            _ if value.into() < count => Ok(value),
            0 => Err(Self::bad_argument(name, value.into(), "there is none")),
            _ => Err(Self::bad_argument(
                name,
                value.into(),
                format!("the valid range is 0 to {}", count - 1),
            )),
        }
    }

    /// The code that `renderdoc_parser` gives for this error.
    pub fn code(&self) -> &'static str {
        match self {
            Self::NoSuchEvent { .. } | Self::WrongEvent { .. } => "INVALID_EVENT_ID",
            Self::NoSuchResource { .. } => "INVALID_RESOURCE_ID",
            _ => "API_ERROR",
        }
    }

    /// Whether the question was wrong, as opposed to one that could not be answered.
    pub fn is_usage(&self) -> bool {
        matches!(
            self,
            Self::NoSuchQuery { .. }
                | Self::NoSuchFrame { .. }
                | Self::NoSuchEvent { .. }
                | Self::WrongEvent { .. }
                | Self::NoSuchResource { .. }
                | Self::BadArgument { .. }
                | Self::Usage(_)
        )
    }
}

impl From<FormatError> for QueryError {
    fn from(error: FormatError) -> Self {
        match error {
            FormatError::NoSuchFrame { frame, held } => Self::NoSuchFrame { frame, valid: held },
            FormatError::Output(error) => error.into(),
            _ => Self::Capture(error.to_string()),
        }
    }
}

impl From<WriteError> for QueryError {
    fn from(error: WriteError) -> Self {
        if error.is_usage() {
            Self::Usage(error.to_string())
        } else {
            Self::File(error.to_string())
        }
    }
}

impl From<CodecError> for QueryError {
    fn from(error: CodecError) -> Self {
        FormatError::from(error).into()
    }
}

impl From<EventError> for QueryError {
    fn from(error: EventError) -> Self {
        FormatError::Damaged(error.to_string()).into()
    }
}

impl From<PixelError> for QueryError {
    fn from(error: PixelError) -> Self {
        let message = error.to_string();
        match error {
            PixelError::Write(error) => error.into(),
            PixelError::Read { .. } => Self::File(message),
            PixelError::PixelOutside { .. }
            | PixelError::RegionOutside { .. }
            | PixelError::UnknownFileType(_)
            | PixelError::UnknownChannels(_) => Self::Usage(message),
            _ => Self::Unavailable(message),
        }
    }
}

impl From<ShaderError> for QueryError {
    fn from(error: ShaderError) -> Self {
        match error {
            ShaderError::UnknownStage(_) => Self::Usage(error.to_string()),
            _ => Self::Shader(error.to_string()),
        }
    }
}
