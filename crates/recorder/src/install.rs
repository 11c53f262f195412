//! Puts the layer's own files in place.

use std::path::Path;
use std::{fs, io};

use vkreel_files::Destination;

/// Leaves a file alone that already has these contents, and makes a missing or damaged one again. Another vkreel may be
/// doing the same.
pub(crate) fn install(path: &Path, contents: &[u8]) -> io::Result<()> {
    if fs::read(path).is_ok_and(|found| found == contents) {
        return Ok(());
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    Destination::unclaimed(path)
        .and_then(|destination| destination.write(contents))
        .map_err(io::Error::other)
}
