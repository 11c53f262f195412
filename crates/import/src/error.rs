use std::io;
use std::path::PathBuf;

use vkreel_codec::CodecError;
use vkreel_format::FormatError;

pub(crate) type Result<T, E = ImportError> = std::result::Result<T, E>;

/// Why a file could not be converted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("the file is neither a RenderDoc .rdc nor a GFXReconstruct .gfxr")]
    UnknownFormat,
    #[error("the file is cut off at byte {0}")]
    CutOff(u64),
    /// Its framing or its compression is broken, which no version of the other tool would write.
    #[error("the file is damaged: {0}")]
    Damaged(String),
    /// A sound block or chunk does not hold what the reader expects. Neither format describes its contents, so the
    /// fault may as well be the reader's.
    #[error("this vkreel cannot read the file: {0}")]
    Unreadable(String),
    /// The text completes "the file holds ...".
    #[error("the file holds {0}, which this vkreel cannot read")]
    Unsupported(String),
    #[error("the file is refused: {0}")]
    OverLimit(String),
    #[error("the capture needs the asset file {} beside it: {cause}", name.display())]
    MissingAssets { name: PathBuf, cause: io::Error },
    #[error(transparent)]
    Output(#[from] FormatError),
}

impl ImportError {
    pub(crate) fn damaged(cause: impl Into<String>) -> Self {
        Self::Damaged(cause.into())
    }

    pub(crate) fn unreadable(cause: impl Into<String>) -> Self {
        Self::Unreadable(cause.into())
    }

    pub(crate) fn short_contents(image: u64) -> Self {
        Self::Unreadable(format!("the contents of image {image} are too short"))
    }

    /// Why a part of the file has to be left out, unless this is an error that ends the conversion.
    pub(crate) fn into_omission_cause(self) -> Result<String> {
        match self {
            Self::Unsupported(what) => Ok(format!("this vkreel cannot read {what}")),
            Self::Unreadable(cause) => Ok(format!("this vkreel cannot read it ({cause})")),
            other => Err(other),
        }
    }

    /// Says in which call or chunk the fault lies.
    pub(crate) fn within(self, place: impl std::fmt::Display) -> Self {
        match self {
            Self::Damaged(cause) => Self::Damaged(format!("in {place}, {cause}")),
            Self::Unreadable(cause) => Self::Unreadable(format!("in {place}, {cause}")),
            Self::Unsupported(what) => Self::Unsupported(format!("{what} in {place}")),
            other => other,
        }
    }
}

impl From<CodecError> for ImportError {
    #[cold]
    fn from(error: CodecError) -> Self {
        Self::Unreadable(error.to_string())
    }
}
