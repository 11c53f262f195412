//! Where an output is to go.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustix::fs::{Access, AtFlags, CWD, accessat};
use rustix::io::Errno;

use crate::lock::NameLock;
use crate::output::{nameless_file, open_stream};
use crate::{Identity, Input, Output, WriteError, identity, input};

/// As many as the kernel follows.
const MAX_LINKS: usize = 40;

/// A path that is to be written. Whatever is there stays as it is until an [`Output`] is committed.
#[derive(Clone)]
pub struct Destination {
    /// As the user gave it.
    name: PathBuf,
    /// Absolute, and past any symbolic links.
    pub(crate) place: PathBuf,
    /// It is a device, a pipe or an open descriptor, which is written to and never replaced.
    pub(crate) is_stream: bool,
    /// The file whose mode and owner the output gets.
    pub(crate) model: Option<Metadata>,
    _lock: Option<Arc<NameLock>>,
}

impl Destination {
    /// Fails if the path is an [`Input`] of this process, if it cannot be written, or if it is claimed already. The
    /// claim holds against all processes, until this and its clones are dropped.
    pub fn claim(path: &Path) -> Result<Self, WriteError> {
        Self::claim_unless(path, input::is_open)
    }

    /// As [`Destination::claim`], and makes the folder if need be.
    pub fn claim_with_folder(path: &Path) -> Result<Self, WriteError> {
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .map_err(WriteError::at(path))?;
        Self::claim(path)
    }

    /// As [`Destination::claim`], for an edit of `input`, which may replace it if the path is the input's own. A link
    /// to it is still refused.
    pub fn claim_for_edit(path: &Path, input: &Input) -> Result<Self, WriteError> {
        let is_own_path = std::path::absolute(path).ok() == std::path::absolute(input.name()).ok();
        Self::claim_unless(path, |file| {
            input::is_open(file) && !(is_own_path && file == input.identity())
        })
    }

    /// Claims the first of some paths, which count from 1, that no file has and nobody has claimed.
    pub fn claim_new(path_of: impl Fn(u64) -> PathBuf) -> Result<Self, WriteError> {
        let is_free = |path: &Path| path.symlink_metadata().is_err();
        let mut number = 0;
        loop {
            number += 1;
            let path = path_of(number);
            match is_free(&path).then(|| Self::claim_with_folder(&path)) {
                // The last holder of the claim may have finished just now.
                Some(Ok(claimed)) if is_free(&path) => return Ok(claimed),
                Some(Err(error @ WriteError::Io { .. })) => return Err(error),
                _ => {}
            }
        }
    }

    /// With no checks and no claim, for a file that any writer would make alike, such as an entry of a cache.
    pub fn unclaimed(path: &Path) -> Result<Self, WriteError> {
        let find = || {
            let existing = match fs::metadata(path) {
                Err(error) if error.kind() == ErrorKind::NotFound => None,
                found => Some(found?),
            };
            let (place, is_descriptor) = follow_links(std::path::absolute(path)?);
            let is_stream = is_descriptor || existing.as_ref().is_some_and(|file| !file.is_file());
            let model = existing.filter(Metadata::is_file);
            Ok(Self {
                name: path.to_owned(),
                place,
                is_stream,
                model,
                _lock: None,
            })
        };
        find().map_err(WriteError::at(path))
    }

    fn claim_unless(path: &Path, is_input: impl Fn(Identity) -> bool) -> Result<Self, WriteError> {
        let found = Self::unclaimed(path)?;
        if found.model.as_ref().is_some_and(|file| is_input(identity(file))) {
            return Err(WriteError::IsInput(path.to_owned()));
        }
        found.check().map_err(WriteError::at(path))?;
        // A device, such as /dev/null, has room for any number of writers.
        let is_exclusive =
            !found.is_stream || fs::symlink_metadata(&found.place).is_ok_and(|it| it.file_type().is_fifo());
        let Some((folder, name)) = found
            .place
            .parent()
            .zip(found.place.file_name())
            .filter(|_| is_exclusive)
        else {
            return Ok(found);
        };
        let lock = NameLock::take(folder, name).map_err(|_| WriteError::Busy(path.to_owned()))?;
        Ok(Self {
            _lock: lock.map(Arc::new),
            ..found
        })
    }

    fn check(&self) -> io::Result<()> {
        if self.place.is_dir() || self.name.as_os_str().as_bytes().ends_with(b"/") {
            return Err(Errno::ISDIR.into());
        }
        if self.is_stream || self.model.is_some() {
            accessat(CWD, &self.place, Access::WRITE_OK, AtFlags::EACCESS)?;
        }
        if self.is_stream {
            Ok(())
        } else {
            nameless_file(&self.folder()).map(drop)
        }
    }

    /// Has the output get the mode and the owner that one at `other` would.
    pub fn modelled_on(self, other: &Self) -> Self {
        Self {
            model: other.model.clone(),
            ..self
        }
    }

    /// The path that was given.
    pub fn name(&self) -> &Path {
        &self.name
    }

    /// Whether it is a device, a pipe or an open descriptor.
    pub fn is_stream(&self) -> bool {
        self.is_stream
    }

    /// Where scratch files go. It is on the output's own disk, as the temporary folder may be memory.
    pub fn folder(&self) -> PathBuf {
        self.place
            .parent()
            .filter(|_| !self.is_stream)
            .map_or_else(std::env::temp_dir, Path::to_owned)
    }

    pub fn begin(&self) -> Result<Output, WriteError> {
        Output::new(self.clone()).map_err(WriteError::at(&self.name))
    }

    pub fn write(&self, bytes: &[u8]) -> Result<(), WriteError> {
        let mut output = self.begin()?;
        output.write_all(bytes).map_err(WriteError::at(&self.name))?;
        output.commit().map(drop)
    }

    /// Puts an empty file there at once, for what must outlive a kill of its writer.
    pub fn open_now(&self) -> Result<File, WriteError> {
        if self.is_stream {
            open_stream(&self.place).map_err(WriteError::at(&self.name))
        } else {
            self.begin()?.commit()
        }
    }

    /// Moves here the file that was written to `other`.
    pub fn take_from(&self, other: &Self) -> Result<(), WriteError> {
        if !self.is_stream && fs::rename(&other.place, &self.place).is_ok() {
            return Ok(());
        }
        let output = self.begin()?;
        let copied = File::open(&other.place).and_then(|mut file| io::copy(&mut file, &mut output.file()));
        copied.map_err(WriteError::at(&self.name))?;
        output.commit().and_then(|_| other.remove())
    }

    /// Removes the file that was written here. A stream keeps what it got.
    pub fn remove(&self) -> Result<(), WriteError> {
        if self.is_stream {
            Ok(())
        } else {
            fs::remove_file(&self.place).map_err(WriteError::at(&self.name))
        }
    }
}

/// Fails if files cannot be written into a folder, which need not exist yet. It makes nothing.
pub fn check_folder(folder: &Path) -> Result<(), WriteError> {
    let check = || {
        let folder = std::path::absolute(Path::new(".").join(folder))?;
        let nearest = folder.ancestors().find(|path| path.symlink_metadata().is_ok());
        nameless_file(nearest.unwrap_or(&folder)).map(drop)
    };
    check().map_err(WriteError::at(folder))
}

/// Also says whether it ends at the link of an open descriptor, as `/dev/stdout` does. The last need not exist.
fn follow_links(mut path: PathBuf) -> (PathBuf, bool) {
    for _ in 0..MAX_LINKS {
        let Some((folder, target)) = path.parent().zip(path.read_link().ok()) else {
            break;
        };
        if folder.canonicalize().is_ok_and(|folder| folder.starts_with("/proc")) {
            return (path, true);
        }
        path = folder.join(target);
    }
    (path, false)
}
