//! A file that has no name until it is whole, so that no failure, Ctrl-C or kill leaves anything behind.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

use vkreel_platform::file::{self, give_name, hidden_name, open_stream};

use crate::{Destination, WriteError};

/// One that is dropped without [`Output::commit`] vanishes, so it also serves as a scratch file.
pub struct Output {
    file: File,
    destination: Destination,
}

impl Destination {
    /// An empty file that takes this place when it is committed.
    pub fn begin(&self) -> Result<Output, WriteError> {
        let file = file::create_nameless(&self.folder()).map_err(WriteError::at(self.name()))?;
        self.model
            .iter()
            .for_each(|model| file::copy_owner_and_mode(model, &file));
        let destination = self.clone();
        Ok(Output { file, destination })
    }

    /// Makes these bytes the whole file, in one step.
    pub fn write(&self, bytes: &[u8]) -> Result<(), WriteError> {
        let mut output = self.begin()?;
        output.write_all(bytes).map_err(WriteError::at(self.name()))?;
        output.commit().map(drop)
    }

    /// Puts an empty file there at once, for what must outlive a kill of its writer.
    pub fn open_now(&self) -> Result<File, WriteError> {
        if self.is_stream {
            open_stream(&self.place).map_err(WriteError::at(self.name()))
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
        copied.map_err(WriteError::at(self.name()))?;
        output.commit().and_then(|_| other.remove())
    }
}

impl Output {
    /// A file in this folder that is never to be committed.
    pub fn scratch(folder: &Path) -> Result<Self, WriteError> {
        Destination::unclaimed(&hidden_name(folder))?.begin()
    }

    /// The file to write to, which is not at its destination until [`Output::commit`].
    pub fn file(&self) -> &File {
        &self.file
    }

    /// Of what has been written so far.
    pub fn size(&self) -> u64 {
        self.file.metadata().map_or(0, |file| file.len())
    }

    /// A path that leads to it, in this process and while this exists.
    pub fn lasting_path(&self) -> PathBuf {
        file::lasting_path(&self.file)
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
        if give_name(&self.file, place).is_ok() {
            return Ok(self.file);
        }
        // A link cannot replace a file, so for a moment it needs another name.
        let hidden = hidden_name(&self.destination.folder());
        let named = match give_name(&self.file, &hidden) {
            Ok(()) => self.file.try_clone(),
            Err(_) => file::create_like(&self.file, &hidden).and_then(|copy| self.copy_into(copy)),
        };
        let renamed = named.and_then(|file| fs::rename(&hidden, place).map(|()| file));
        match renamed.inspect_err(|_| drop(fs::remove_file(&hidden))) {
            // It is mounted there, or is another user's in a sticky folder.
            Err(error) if matches!(error.kind(), ErrorKind::ResourceBusy | ErrorKind::PermissionDenied) => {
                self.copy_into(File::create(place)?)
            }
            renamed => renamed,
        }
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
