//! Converting RenderDoc's and GFXReconstruct's files, on request or unasked.

mod cache;
mod other_api;

use std::fs::Permissions;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use vkreel_import::Converted;

pub(crate) use self::cache::open_converted;
pub use self::other_api::{OtherApi, other_api};
use crate::{Error, Result};

/// Converts an `.rdc` or a `.gfxr` into a capture at `target`. After an error, whatever was at `target` is untouched.
pub fn import(source: &Path, target: &Path) -> Result<Converted> {
    if let Ok(existing) = target.metadata() {
        if source.metadata().is_ok_and(|source| (source.dev(), source.ino()) == (existing.dev(), existing.ino())) {
            return Err(Error::Usage(format!("{} is the file being converted", target.display())));
        }
        if !existing.is_file() {
            return Err(Error::Usage(format!("{} is not a regular file", target.display())));
        }
    }
    convert_whole(source, target, 0o666)
}

/// Nobody sees a half-written file, even if several processes convert at once.
fn convert_whole(source: &Path, target: &Path, mode: u32) -> Result<Converted> {
    let cannot_write = || Error::io(format!("write {}", target.display()));
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let partial =
        tempfile::Builder::new().suffix(".partial").permissions(Permissions::from_mode(mode)).tempfile_in(folder);
    let partial = partial.map_err(cannot_write())?;
    let converted = vkreel_import::convert(source, partial.path())
        .map_err(|cause| Error::Import { path: source.to_owned(), cause })?;
    partial.persist(target).map_err(|error| cannot_write()(error.error))?;
    Ok(converted)
}
