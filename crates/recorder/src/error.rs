use std::io::{self, Write};
use std::path::PathBuf;

/// Why a program cannot be launched or recorded.
#[derive(Debug, thiserror::Error)]
pub enum RecorderError {
    #[error("cannot unpack the capture layer into {} (XDG_CACHE_HOME chooses another place): {cause}", folder.display())]
    Unpack { folder: PathBuf, cause: io::Error },
    #[error("cannot start {program}: {cause}")]
    Start { program: String, cause: io::Error },
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    Format(#[from] vkreel_format::FormatError),
    #[error(transparent)]
    Write(#[from] vkreel_files::WriteError),
    #[error(transparent)]
    Keyframe(#[from] vkreel_state::keyframe::KeyframeError),
    #[error("the program's calls arrived damaged: {0}")]
    Codec(#[from] vkreel_codec::CodecError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Tells the user something at once.
pub(crate) fn warn(text: impl ToString) {
    let line = text.to_string().replace(char::is_control, " ");
    // With stderr closed there is nobody to tell.
    writeln!(io::stderr(), "vkreel: warning: {line}").ok();
}
