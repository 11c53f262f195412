use std::io;
use std::path::PathBuf;

use vkreel_codec::CodecError;

use crate::{FORMAT_VERSION, MAX_BLOCK_SIZE};

/// Why a capture cannot be read or written.
#[derive(Debug, thiserror::Error)]
pub enum FormatError {
    #[error("cannot open {}: {cause}", path.display())]
    Open { path: PathBuf, cause: io::Error },
    #[error("cannot read the capture: {0}")]
    Read(io::Error),
    #[error("cannot write the capture: {0}")]
    Write(io::Error),
    #[error(transparent)]
    Output(#[from] vkreel_files::WriteError),
    #[error("another program has written into {} since it was opened: open it again", .0.display())]
    Overwritten(PathBuf),
    #[error("{} is not a vkreel capture", .0.display())]
    NotACapture(PathBuf),
    #[error("the capture has format version {0}, but this vkreel reads versions 1 to {FORMAT_VERSION}")]
    Version(u32),
    #[error("the capture needs a newer vkreel: it holds {0}")]
    TooNew(String),
    #[error("the capture is cut off at byte {0}")]
    CutOff(u64),
    #[error("the capture is damaged at byte {offset}: {cause}")]
    DamagedBlock { offset: u64, cause: String },
    #[error("the capture is damaged: {0}")]
    Damaged(String),
    #[error("a record of {0} bytes is above the format's limit of {MAX_BLOCK_SIZE}")]
    TooLarge(usize),
    #[error("the capture has no frame {frame}: {held}")]
    NoSuchFrame { frame: u64, held: String },
}

impl From<CodecError> for FormatError {
    fn from(error: CodecError) -> Self {
        Self::Damaged(error.to_string())
    }
}
