//! Files: their identities, their modes, and those that have no name.

use std::fs::{self, File, Metadata, Permissions};
use std::hash::{BuildHasher, Hash, RandomState};
use std::io;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::{FileExt, FileTypeExt, MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use rustix::fs::{Access, AtFlags, CWD, accessat, linkat};
use rustix::io::Errno;

pub(super) const DESCRIPTORS: &str = "/proc/self/fd/";
/// As many as the kernel follows.
const MAX_LINKS: usize = 40;

/// What all the names of one file have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FileId(u64, u64);

impl FileId {
    /// That of an open file: its device and its inode.
    pub fn of(file: &File) -> io::Result<Self> {
        file.metadata().map(|file| Self(file.dev(), file.ino()))
    }

    /// Of the file that a path leads to, past any links.
    pub fn at(path: &Path) -> io::Result<Self> {
        path.metadata().map(|file| Self(file.dev(), file.ino()))
    }
}

/// A value that changes whenever the file does, found without reading it.
pub fn version(file: &File) -> io::Result<impl Hash> {
    let id = FileId::of(file)?;
    let file = file.metadata()?;
    Ok((id, file.len(), file.ctime(), file.ctime_nsec(), file.modified().ok()))
}

/// Any number of threads may do this at once.
pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(buffer, offset)
}

/// It leaves the file's position alone.
pub fn write_all_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    file.write_all_at(bytes, offset)
}

/// Opens a path for reading, and returns at once even if it is a pipe with no writer.
pub fn open_without_waiting(path: &Path) -> io::Result<File> {
    let flags = libc::O_NONBLOCK | libc::O_NOCTTY;
    File::options().read(true).custom_flags(flags).open(path)
}

/// Opens a device, a pipe or an open descriptor for writing. Standard output is written through its own descriptor, so
/// that `>>` appends and what is printed later follows.
pub fn open_stream(path: &Path) -> io::Result<File> {
    let wanted = FileId::at(path)?;
    let standard = [io::stdout().as_fd(), io::stderr().as_fd()].map(|stream| stream.try_clone_to_owned());
    let mut standard = standard.into_iter().flatten().map(File::from);
    let found = standard.find(|file| FileId::of(file).is_ok_and(|id| id == wanted));
    found.map_or_else(|| File::create(path), Ok)
}

/// Leads to an open file, in this process, whatever has become of its name.
pub fn lasting_path(file: &File) -> PathBuf {
    format!("{DESCRIPTORS}{}", file.as_raw_fd()).into()
}

/// A fresh name in a folder, for a file that is there only for a moment.
pub fn hidden_name(folder: &Path) -> PathBuf {
    let number = RandomState::new().hash_one(std::process::id());
    folder.join(format!(".vkreel-{number:016x}"))
}

/// A file on a folder's disk that vanishes when it is closed, unless it has had [`give_name`].
pub fn create_nameless(folder: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).write(true);
    options.clone().custom_flags(libc::O_TMPFILE).open(folder).or_else(|_| {
        let path = hidden_name(folder);
        let file = options.create_new(true).open(&path)?;
        fs::remove_file(path).map(|()| file)
    })
}

/// It fails if the path is taken, and on a file system that cannot give a file its first name later.
pub fn give_name(file: &File, path: &Path) -> io::Result<()> {
    Ok(linkat(CWD, lasting_path(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
}

/// A new file that is at no time open to more users than `model` is.
pub fn create_like(model: &File, path: &Path) -> io::Result<File> {
    let permissions = model.metadata()?.permissions();
    let mut options = File::options();
    options.write(true).create_new(true).mode(permissions.mode());
    let file = options.open(path)?;
    file.set_permissions(permissions).ok();
    Ok(file)
}

/// It does what it can: only root can give a file away, and not every file system has owners and modes.
pub fn copy_owner_and_mode(model: &Metadata, file: &File) {
    fchown(file, Some(model.uid()), Some(model.gid()))
        .or_else(|_| fchown(file, None, Some(model.gid())))
        .ok();
    file.set_permissions(Permissions::from_mode(model.mode() & 0o777)).ok();
}

/// Those of a file that only this user can read and write.
pub fn private_permissions() -> Permissions {
    Permissions::from_mode(0o600)
}

/// Whether no other user can open it.
pub fn is_private(file: &File) -> io::Result<bool> {
    Ok(file.metadata()?.mode() & 0o077 == 0)
}

/// Fails as opening would for a folder, and for a file that is there and that this user may not write.
pub fn check_writable(path: &Path) -> io::Result<()> {
    if path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/") {
        return Err(Errno::ISDIR.into());
    }
    match accessat(CWD, path, Access::WRITE_OK, AtFlags::EACCESS) {
        Err(Errno::NOENT) => Ok(()),
        allowed => Ok(allowed?),
    }
}

/// Whether the path itself is a named pipe.
pub fn is_pipe(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|file| file.file_type().is_fifo())
}

/// Where an absolute path's links end, which need not exist, and whether that is an open descriptor, as for
/// `/dev/stdout`.
pub fn follow_links(mut path: PathBuf) -> (PathBuf, bool) {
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

/// Puts a short text at a path that is free, in one step.
pub fn write_marker(path: &Path, text: &str) -> io::Result<()> {
    std::os::unix::fs::symlink(text, path)
}

/// What [`write_marker`] has put there. It never waits, whatever is at the path.
pub fn read_marker(path: &Path) -> Option<String> {
    path.read_link().ok()?.into_os_string().into_string().ok()
}

/// The folder for this user's files that last only while the user is logged in, if there is one.
pub fn runtime_folder() -> Option<PathBuf> {
    Some(PathBuf::from(std::env::var_os("XDG_RUNTIME_DIR")?)).filter(|folder| folder.is_absolute() && folder.is_dir())
}
