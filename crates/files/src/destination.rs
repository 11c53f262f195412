//! Where an output is to go.

use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use vkreel_platform::file::{self, FileId, create_nameless, follow_links};
use vkreel_platform::name_lock::NameLock;

use crate::{Input, WriteError, input};

/// A path that is to be written. Whatever is there stays as it is until an [`Output`](crate::Output) is committed.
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

    fn claim_unless(path: &Path, is_input: impl Fn(FileId) -> bool) -> Result<Self, WriteError> {
        let mut found = Self::unclaimed(path)?;
        if FileId::at(path).is_ok_and(is_input) {
            return Err(WriteError::IsInput(path.to_owned()));
        }
        file::check_writable(path).map_err(WriteError::at(path))?;
        if !found.is_stream {
            create_nameless(&found.folder()).map_err(WriteError::at(path))?;
        }
        // A device has room for any number of writers.
        let is_exclusive = !found.is_stream || file::is_pipe(&found.place);
        if is_exclusive && let Some((folder, name)) = found.place.parent().zip(found.place.file_name()) {
            let lock = NameLock::take(folder, name).map_err(|_| WriteError::Busy(path.to_owned()))?;
            found._lock = lock.map(Arc::new);
        }
        Ok(found)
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
        create_nameless(nearest.unwrap_or(&folder)).map(drop)
    };
    check().map_err(WriteError::at(folder))
}
