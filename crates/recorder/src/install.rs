//! Puts the layer's own files in place.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Leaves a file alone that already has these contents, and makes a missing or damaged one again. Another vkreel may be
/// doing the same, so the file appears whole or not at all.
pub(crate) fn install(path: &Path, contents: &[u8]) -> io::Result<()> {
    if fs::read(path).is_ok_and(|found| found == contents) {
        return Ok(());
    }
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(contents)?;
    file.persist(path).map(drop).map_err(|error| error.error)
}
