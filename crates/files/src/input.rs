//! Files that are being read.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{DESCRIPTORS, Identity, descriptor_path, identity};

/// One entry for each [`Opened`] of this process.
static OPEN: Mutex<Vec<Identity>> = Mutex::new(Vec::new());

fn open_files() -> MutexGuard<'static, Vec<Identity>> {
    OPEN.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn is_open(file: Identity) -> bool {
    open_files().contains(&file)
}

/// A regular file that stays the same one, whatever is later put at its path. While it or a clone exists, this process
/// refuses it as a [`Destination`](crate::Destination).
#[derive(Clone)]
pub struct Input {
    name: PathBuf,
    /// The file itself, and then any that it was converted from.
    files: Vec<Arc<Opened>>,
}

struct Opened {
    file: File,
    identity: Identity,
}

/// While this exists, a process that is started inherits an [`Input`].
pub struct Handover {
    /// What that process gives to [`Input::open`].
    pub path: OsString,
    _descriptors: Vec<OwnedFd>,
}

impl Input {
    pub fn open(path: &Path) -> io::Result<Self> {
        let (paths, name) = split_inherited(path).unwrap_or_else(|| (vec![path.to_owned()], path));
        let files = paths
            .iter()
            .map(|path| Opened::at(path).map(Arc::new))
            .collect::<io::Result<_>>()?;
        Ok(Self {
            name: name.to_owned(),
            files,
        })
    }

    /// Has a conversion go by the name of the first of its sources, and keeps those from being overwritten.
    pub fn converted_from(mut self, sources: &[Self]) -> Self {
        self.name = sources.first().map_or(self.name, |source| source.name.clone());
        self.files
            .extend(sources.iter().flat_map(|source| source.files.clone()));
        self
    }

    /// The path that the user gave. It is for showing: it may lead to another file by now.
    pub fn name(&self) -> &Path {
        &self.name
    }

    /// Its position is shared between threads and forks, so read it only at given offsets.
    pub fn file(&self) -> &File {
        &self.files[0].file
    }

    /// A path that leads to this very file, in this process and while this exists.
    pub fn lasting_path(&self) -> PathBuf {
        descriptor_path(self.file())
    }

    pub fn read(&self) -> io::Result<Vec<u8>> {
        std::fs::read(self.lasting_path())
    }

    /// Up to so many of its first bytes.
    pub fn head(&self, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(self.lasting_path())?
            .take(limit)
            .read_to_end(&mut bytes)
            .map(|_| bytes)
    }

    pub fn is_same_file(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }

    pub(crate) fn identity(&self) -> Identity {
        self.files[0].identity
    }

    pub fn hand_over(&self) -> io::Result<Handover> {
        // Unlike the originals, these copies stay open across `exec`.
        let copies = self
            .files
            .iter()
            .map(|opened| rustix::io::dup(&opened.file))
            .collect::<Result<Vec<_>, _>>()?;
        let numbers: Vec<_> = copies.iter().map(AsRawFd::as_raw_fd).collect();
        Ok(Handover {
            path: inherited_path(&numbers, &self.name),
            _descriptors: copies,
        })
    }

    /// As [`Input::hand_over`], for a caller that has its own way to let a process inherit these descriptors.
    pub fn to_inherit(&self) -> (OsString, Vec<RawFd>) {
        let numbers: Vec<_> = self.files.iter().map(|opened| opened.file.as_raw_fd()).collect();
        (inherited_path(&numbers, &self.name), numbers)
    }
}

impl Opened {
    fn at(path: &Path) -> io::Result<Self> {
        // Otherwise opening a pipe would wait for its writer.
        let file = File::options()
            .read(true)
            .custom_flags(libc::O_NONBLOCK | libc::O_NOCTTY)
            .open(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let identity = identity(&metadata);
        open_files().push(identity);
        Ok(Self { file, identity })
    }
}

impl Drop for Opened {
    fn drop(&mut self) {
        let mut open = open_files();
        open.iter()
            .position(|other| *other == self.identity)
            .map(|index| open.swap_remove(index));
    }
}

/// Such as `/proc/self/fd/7,8:game.rdc`, which is the path of no file.
fn inherited_path(descriptors: &[RawFd], name: &Path) -> OsString {
    let numbers: Vec<_> = descriptors.iter().map(RawFd::to_string).collect();
    OsString::from_iter([
        format!("{DESCRIPTORS}{}:", numbers.join(",")).as_ref(),
        name.as_os_str(),
    ])
}

fn split_inherited(path: &Path) -> Option<(Vec<PathBuf>, &Path)> {
    let mut parts = path
        .as_os_str()
        .as_bytes()
        .strip_prefix(DESCRIPTORS.as_bytes())?
        .splitn(2, |byte| *byte == b':');
    let numbers = str::from_utf8(parts.next()?).ok()?;
    let name = parts.next()?;
    let path_of = |number: &str| Some(format!("{DESCRIPTORS}{}", number.parse::<RawFd>().ok()?).into());
    Some((
        numbers.split(',').map(path_of).collect::<Option<_>>()?,
        Path::new(OsStr::from_bytes(name)),
    ))
}
