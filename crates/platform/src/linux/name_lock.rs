//! Keeps two writers from one name, without a lock file that a kill could leave behind.
//!
//! Each name stands for one byte of its folder. A folder takes only shared locks, so a writer takes one and then asks
//! whether anyone else has one too.

use std::ffi::OsStr;
use std::fs::File;
use std::hash::{BuildHasher, DefaultHasher, Hash, Hasher, RandomState};
use std::os::fd::AsRawFd;
use std::path::Path;
use std::time::Duration;

/// Two writers that arrive together see each other. Both step back for a random time, and try again.
const ATTEMPTS: u32 = 4;
const LONGEST_PAUSE_MICROSECONDS: u64 = 5000;

/// Holds a name against all processes, until it is dropped.
pub struct NameLock {
    folder: File,
    byte: i64,
}

/// Another writer holds the name.
pub struct NameTaken;

impl NameLock {
    /// Gives no lock where the folder cannot be read, or its file system has no locks.
    pub fn take(folder: &Path, name: &OsStr) -> Result<Option<Self>, NameTaken> {
        let Ok(folder) = File::open(folder) else {
            return Ok(None);
        };
        let mut hasher = DefaultHasher::new();
        name.hash(&mut hasher);
        let lock = Self {
            folder,
            byte: (hasher.finish() >> 2).cast_signed(),
        };
        for attempt in 0..ATTEMPTS {
            match lock
                .control(libc::F_OFD_SETLK, libc::F_RDLCK)
                .and_then(|_| lock.control(libc::F_OFD_GETLK, libc::F_WRLCK))
            {
                None => return Ok(None),
                Some(libc::F_UNLCK) => return Ok(Some(lock)),
                Some(_) => lock.release(),
            }
            let pause = RandomState::new().hash_one(attempt) % LONGEST_PAUSE_MICROSECONDS;
            std::thread::sleep(Duration::from_micros(pause));
        }
        Err(NameTaken)
    }

    fn release(&self) {
        self.control(libc::F_OFD_SETLK, libc::F_UNLCK);
    }

    /// Gives the kind of lock that the kernel answers with.
    fn control(&self, command: i32, kind: i32) -> Option<i32> {
        let mut lock = libc::flock {
            l_type: kind as i16,
            l_whence: libc::SEEK_SET as i16,
            l_start: self.byte,
            l_len: 1,
            l_pid: 0,
        };
        // SAFETY: The descriptor is open, and both commands take a pointer to one `flock`.
        (unsafe { libc::fcntl(self.folder.as_raw_fd(), command, &raw mut lock) } == 0).then_some(lock.l_type.into())
    }
}

impl Drop for NameLock {
    /// Closing would not do, as a fork may hold the descriptor too.
    fn drop(&mut self) {
        self.release();
    }
}
