//! Files that are being read.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use vkreel_platform::file::{self, FileId};
use vkreel_platform::inheritance::{self, Handover};
use vkreel_platform::lock;

/// One entry for each [`OpenFile`] of this process.
static OPEN: Mutex<Vec<FileId>> = Mutex::new(Vec::new());

pub(crate) fn is_open(file: FileId) -> bool {
    lock(&OPEN).contains(&file)
}

/// A regular file that stays the same one, whatever is later put at its path. While it or a clone exists, this process
/// refuses it as a [`Destination`](crate::Destination).
#[derive(Clone)]
pub struct Input {
    name: PathBuf,
    /// The file itself, and then any that it was converted from.
    files: Vec<Arc<OpenFile>>,
}

struct OpenFile {
    file: File,
    identity: FileId,
}

impl Input {
    /// Also takes the path of a [`Handover`]. It never waits, as for a pipe.
    pub fn open(path: &Path) -> io::Result<Self> {
        let (paths, name) = inheritance::split(path).unwrap_or_else(|| (vec![path.to_owned()], path));
        Ok(Self {
            name: name.to_owned(),
            files: paths.iter().map(|path| OpenFile::at(path)).collect::<io::Result<_>>()?,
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
        file::lasting_path(self.file())
    }

    /// All its bytes. It leaves the position of [`Input::file`] alone.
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

    /// Whether both are one file on disk, under whatever names. What they were converted from does not count.
    pub fn is_same_file(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }

    pub(crate) fn identity(&self) -> FileId {
        self.files[0].identity
    }

    /// Lets a process that is started while the result exists open this very file.
    pub fn hand_over(&self) -> io::Result<Handover> {
        Handover::new(&self.all_files(), &self.name)
    }

    /// As [`Input::hand_over`], for a caller that has its own way to let a process inherit these descriptors.
    pub fn to_inherit(&self) -> (OsString, Vec<i32>) {
        inheritance::path_and_numbers(&self.all_files(), &self.name)
    }

    fn all_files(&self) -> Vec<&File> {
        self.files.iter().map(|open| &open.file).collect()
    }
}

impl OpenFile {
    fn at(path: &Path) -> io::Result<Arc<Self>> {
        let file = file::open_without_waiting(path)?;
        if !file.metadata()?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let identity = FileId::of(&file)?;
        lock(&OPEN).push(identity);
        Ok(Arc::new(Self { file, identity }))
    }
}

impl Drop for OpenFile {
    fn drop(&mut self) {
        lock(&OPEN).extract_if(.., |other| *other == self.identity).next();
    }
}
