//! Why a keyframe cannot be written.

use vkreel_codec::CodecError;
use vkreel_format::FormatError;

/// 16 TiB of buffers, or as many subresources. Only a file that lies about its sizes has more.
pub(super) const MAX_PIECES: usize = 1 << 22;

/// Why a keyframe cannot be written.
#[derive(Debug, thiserror::Error)]
pub enum KeyframeError {
    #[error(transparent)]
    Format(#[from] FormatError),
    #[error("submitted work waits for a signal that has not been given yet")]
    Blocked,
    #[error("cannot read the contents of resources: {0}")]
    Contents(String),
    #[error("the resources are past a keyframe's limit of {MAX_PIECES} subresources and pieces of 4 MiB")]
    TooLarge,
}

impl From<CodecError> for KeyframeError {
    fn from(error: CodecError) -> Self {
        Self::Format(error.into())
    }
}
