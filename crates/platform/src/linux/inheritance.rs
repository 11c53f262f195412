//! Passes open files to a process that this one starts, as one path that also holds a name for them.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::file::DESCRIPTORS;

/// While this exists, a process that is started inherits some files.
pub struct Handover {
    /// What that process gives to [`split`].
    pub path: OsString,
    _descriptors: Vec<OwnedFd>,
}

impl Handover {
    /// Makes copies of the descriptors that stay open across `exec`. `name` travels with them in the path.
    pub fn new(files: &[&File], name: &Path) -> io::Result<Self> {
        // Unlike the originals, these copies stay open across `exec`.
        let copies = files.iter().map(rustix::io::dup).collect::<Result<Vec<_>, _>>()?;
        Ok(Self {
            path: join(&copies.iter().map(AsRawFd::as_raw_fd).collect::<Vec<_>>(), name),
            _descriptors: copies,
        })
    }
}

/// As [`Handover`], for a caller that has its own way to let a process inherit the system's numbers for the files.
pub fn path_and_numbers(files: &[&File], name: &Path) -> (OsString, Vec<i32>) {
    let numbers: Vec<_> = files.iter().map(|file| file.as_raw_fd()).collect();
    (join(&numbers, name), numbers)
}

/// Such as `/proc/self/fd/7,8:game.rdc`, which is the path of no file.
fn join(descriptors: &[RawFd], name: &Path) -> OsString {
    let numbers: Vec<_> = descriptors.iter().map(RawFd::to_string).collect();
    let mut path = OsString::from(format!("{DESCRIPTORS}{}:", numbers.join(",")));
    path.push(name);
    path
}

/// The paths that open the inherited files, and their name. `None` for any other path.
pub fn split(path: &Path) -> Option<(Vec<PathBuf>, &Path)> {
    let rest = path.as_os_str().as_bytes().strip_prefix(DESCRIPTORS.as_bytes())?;
    let mut parts = rest.splitn(2, |byte| *byte == b':');
    let numbers = str::from_utf8(parts.next()?).ok()?;
    let name = Path::new(OsStr::from_bytes(parts.next()?));
    let path_of = |number: &str| Some(format!("{DESCRIPTORS}{}", number.parse::<RawFd>().ok()?).into());
    Some((numbers.split(',').map(path_of).collect::<Option<_>>()?, name))
}
