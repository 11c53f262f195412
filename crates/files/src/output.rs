//! A file that has no name until it is whole, so that no failure, Ctrl-C or kill leaves anything behind.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Seek, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, CWD, linkat};

use crate::{Destination, WriteError, descriptor_path, identity};

/// One that is dropped without [`Output::commit`] vanishes, so it also serves as a scratch file.
pub struct Output {
    file: File,
    destination: Destination,
}

impl Output {
    pub(crate) fn new(destination: Destination) -> io::Result<Self> {
        let file = nameless_file(&destination.folder())?;
        if let Some(model) = &destination.model {
            // Only root can give a file away, and not every file system has owners and modes.
            fchown(&file, Some(model.uid()), Some(model.gid()))
                .or_else(|_| fchown(&file, None, Some(model.gid())))
                .ok();
            file.set_permissions(fs::Permissions::from_mode(model.mode() & 0o777))
                .ok();
        }
        Ok(Self { file, destination })
    }

    /// A file in this folder that is never to be committed.
    pub fn scratch(folder: &Path) -> Result<Self, WriteError> {
        Destination::unclaimed(&hidden_name(folder))?.begin()
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// A path that leads to it, in this process and while this exists.
    pub fn lasting_path(&self) -> PathBuf {
        descriptor_path(&self.file)
    }

    /// Puts it in its place in one step. Whoever has the old file open keeps that. Gives the file that is there now,
    /// open at its end.
    pub fn commit(self) -> Result<File, WriteError> {
        let name = self.destination.name().to_owned();
        self.put_in_place().map_err(WriteError::at(&name))
    }

    fn put_in_place(self) -> io::Result<File> {
        let place = &self.destination.place;
        if self.destination.is_stream {
            return self.copy_into(open_stream(place)?);
        }
        if self.link(place).is_ok() {
            return Ok(self.file);
        }
        // A link cannot replace a file, so for a moment it needs another name.
        let hidden = hidden_name(&self.destination.folder());
        let named = self
            .link(&hidden)
            .and_then(|()| self.file.try_clone())
            .or_else(|_| self.copy_to_new(&hidden));
        let renamed = named.and_then(|file| fs::rename(&hidden, place).map(|()| file));
        match renamed.inspect_err(|_| drop(fs::remove_file(&hidden))) {
            // It is mounted there, or is another user's in a sticky folder.
            Err(error) if matches!(error.kind(), ErrorKind::ResourceBusy | ErrorKind::PermissionDenied) => {
                self.copy_into(File::create(place)?)
            }
            renamed => renamed,
        }
    }

    fn link(&self, path: &Path) -> io::Result<()> {
        Ok(linkat(CWD, self.lasting_path(), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }

    /// For a file system on which a file cannot be given its first name later.
    fn copy_to_new(&self, path: &Path) -> io::Result<File> {
        let permissions = self.file.metadata()?.permissions();
        let copy = File::options()
            .write(true)
            .create_new(true)
            .mode(permissions.mode())
            .open(path)?;
        copy.set_permissions(permissions).ok();
        self.copy_into(copy)
    }

    fn copy_into(&self, mut target: File) -> io::Result<File> {
        let mut source = &self.file;
        source.rewind()?;
        io::copy(&mut source, &mut target).map(|_| target)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) fn nameless_file(folder: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).write(true);
    options.clone().custom_flags(libc::O_TMPFILE).open(folder).or_else(|_| {
        let path = hidden_name(folder);
        let file = options.create_new(true).open(&path)?;
        fs::remove_file(path).map(|()| file)
    })
}

fn hidden_name(folder: &Path) -> PathBuf {
    folder.join(format!(
        ".vkreel-{:016x}",
        RandomState::new().hash_one(std::process::id())
    ))
}

/// Standard output is written through its own descriptor, so that `>>` appends and what is printed later follows.
pub(crate) fn open_stream(path: &Path) -> io::Result<File> {
    let wanted = identity(&fs::metadata(path)?);
    let standard = [
        io::stdout().as_fd().try_clone_to_owned(),
        io::stderr().as_fd().try_clone_to_owned(),
    ];
    let is_wanted = |file: &File| file.metadata().is_ok_and(|file| identity(&file) == wanted);
    standard
        .into_iter()
        .flatten()
        .map(File::from)
        .find(is_wanted)
        .map_or_else(|| File::create(path), Ok)
}
