//! How a captured process ended.

use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use rustix::process::{Pid, PidfdFlags, pidfd_open};

/// A process closes its journal a moment before its parent can know how it ended.
const PATIENCE: Duration = Duration::from_secs(1);

/// Follows a process that need not be our child.
pub struct Process(Option<OwnedFd>);

impl Process {
    pub fn open(pid: u32) -> Self {
        Self(Pid::from_raw(pid as i32).and_then(|pid| pidfd_open(pid, PidfdFlags::empty()).ok()))
    }

    /// `exit`, a signal's name or `unknown`. `as_child` gives the status if the process is our own child.
    pub fn ended_by(&self, as_child: impl Fn() -> Option<ExitStatus>) -> String {
        let deadline = Instant::now() + PATIENCE;
        loop {
            match as_child().or_else(|| self.status()) {
                Some(status) => return status.signal().map_or_else(|| "exit".to_owned(), signal_name),
                None if Instant::now() > deadline => return "unknown".to_owned(),
                None => std::thread::sleep(Duration::from_millis(5)),
            }
        }
    }

    /// Linux tells this from 6.15 on, once the parent has collected the process.
    #[allow(unsafe_code)]
    fn status(&self) -> Option<ExitStatus> {
        /// The kernel's `pidfd_info`.
        #[repr(C)]
        struct Info {
            mask: u64,
            others: [u32; 13],
            exit_code: i32,
        }
        const PIDFD_GET_INFO: libc::Ioctl = libc::_IOWR::<Info>(0xff, 11);
        const PIDFD_INFO_EXIT: u64 = 1 << 3;
        let mut info = Info {
            mask: PIDFD_INFO_EXIT,
            others: [0; 13],
            exit_code: 0,
        };
        // SAFETY: The request's number holds the size of the struct, and the kernel writes no more.
        let result = unsafe { libc::ioctl(self.0.as_ref()?.as_raw_fd(), PIDFD_GET_INFO, &raw mut info) };
        (result == 0 && info.mask & PIDFD_INFO_EXIT != 0).then(|| ExitStatus::from_raw(info.exit_code))
    }
}

fn signal_name(signal: i32) -> String {
    signal_hook::low_level::signal_name(signal).map_or_else(|| format!("SIG{signal}"), str::to_owned)
}
