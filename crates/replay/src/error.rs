use vkreel_codec::CodecError;
use vkreel_device::DeviceError;
use vkreel_format::FormatError;
use vkreel_frame::QueryError;
use vkreel_state::events::EventError;
use vkreel_state::keyframe::KeyframeError;
use vulkanalia::vk;

/// A result whose error is a [`ReplayError`] unless another is named.
pub type Result<T, E = ReplayError> = std::result::Result<T, E>;

/// Why a replay cannot go on. Each message names its cause in full.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    #[error(transparent)]
    Format(#[from] FormatError),
    #[error(transparent)]
    Device(#[from] DeviceError),
    #[error(transparent)]
    Pixels(#[from] vkreel_pixels::PixelError),
    /// The capture needs something that this GPU, or vkreel, lacks.
    #[error("{0}")]
    Unsupported(String),
    /// The capture's calls make no sense together.
    #[error("{0}")]
    Invalid(String),
    /// What was asked for is not in the capture.
    #[error("{0}")]
    BadRequest(String),
    #[error("{name}: {cause}")]
    Call {
        name: &'static str,
        cause: Box<ReplayError>,
    },
    #[error("cannot show the window: {0}")]
    Window(String),
}

impl ReplayError {
    pub(crate) fn in_call(self, name: &'static str) -> Self {
        match self {
            Self::Call { .. } | Self::Format(_) => self,
            cause => Self::Call {
                name,
                cause: Box::new(cause),
            },
        }
    }

    /// The device can do no more work.
    pub fn is_fatal(&self) -> bool {
        match self {
            Self::Call { cause, .. } => cause.is_fatal(),
            Self::Device(error) => {
                matches!(
                    error,
                    DeviceError::Timeout(_) | DeviceError::Vulkan(vk::ErrorCode::DEVICE_LOST)
                )
            }
            _ => false,
        }
    }
}

impl From<CodecError> for ReplayError {
    fn from(error: CodecError) -> Self {
        Self::Format(error.into())
    }
}

impl From<EventError> for ReplayError {
    fn from(error: EventError) -> Self {
        Self::Invalid(error.to_string())
    }
}

impl From<KeyframeError> for ReplayError {
    fn from(error: KeyframeError) -> Self {
        Self::Invalid(error.to_string())
    }
}

impl From<vk::ErrorCode> for ReplayError {
    fn from(code: vk::ErrorCode) -> Self {
        Self::Device(code.into())
    }
}

impl From<ReplayError> for QueryError {
    fn from(error: ReplayError) -> Self {
        match error {
            ReplayError::Format(error) => error.into(),
            ReplayError::Pixels(error) => error.into(),
            ReplayError::BadRequest(text) => Self::Unavailable(text),
            _ => Self::Replay(error.to_string()),
        }
    }
}

/// Turns what a driver returned into an error where it is one.
pub fn succeeded(result: vk::Result) -> Result<vk::Result> {
    if result.as_raw() < 0 {
        Err(vk::ErrorCode::from(result).into())
    } else {
        Ok(result)
    }
}

/// For a pointer that every valid call has.
pub fn required<T>(value: Option<T>) -> Result<T> {
    value.ok_or_else(|| ReplayError::Invalid("an argument that Vulkan requires is null".to_owned()))
}
