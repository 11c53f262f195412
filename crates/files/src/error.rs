use std::io;
use std::path::{Path, PathBuf};

/// Why an output cannot be written.
#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error("the output would overwrite the input {}", .0.display())]
    IsInput(PathBuf),
    #[error("cannot write {}: vkreel is already writing it", .0.display())]
    Busy(PathBuf),
    #[error("cannot write {}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
}

impl WriteError {
    /// For `map_err`.
    pub fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io {
            path: path.to_owned(),
            cause,
        }
    }

    /// Whether the request itself is wrong.
    pub fn is_usage(&self) -> bool {
        matches!(self, Self::IsInput(_))
    }
}
