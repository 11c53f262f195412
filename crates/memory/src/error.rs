use std::io;
use std::path::PathBuf;

/// With a [`MemoryError`].
pub type Result<T, E = MemoryError> = std::result::Result<T, E>;

/// Why a file's memory cannot be read, reported on or replayed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MemoryError {
    /// The request is wrong, whatever the file holds.
    #[error("{0}")]
    Usage(String),
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Write(#[from] vkreel_files::WriteError),
    #[error("the file is not a VMA recording: no line says \"Vulkan Memory Allocator,Calls recording\"")]
    NotARecording,
    #[error("line {line}: {cause}")]
    BadLine { line: u32, cause: String },
    /// The input is past a limit, or lacks what was asked about.
    #[error("{0}")]
    Unsupported(String),
    #[error(transparent)]
    Capture(#[from] vkreel_format::FormatError),
    #[error(transparent)]
    Device(#[from] vkreel_device::DeviceError),
}

impl From<vkreel_codec::CodecError> for MemoryError {
    fn from(error: vkreel_codec::CodecError) -> Self {
        Self::Capture(error.into())
    }
}
