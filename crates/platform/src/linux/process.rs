//! Other processes: what they are, how they are started, and how they ended.

use std::ffi::{OsStr, OsString};
use std::io::{self, PipeReader};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Command, ExitStatus};
use std::time::Duration;

use rustix::event::PollFlags;
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{Pid, PidfdFlags, pidfd_open};

use super::waiting::Event;

/// Empty if the process has gone, or is not this user's.
fn read(pid: u32, name: &str) -> Vec<u8> {
    std::fs::read(format!("/proc/{pid}/{name}")).unwrap_or_default()
}

/// The state and the parent.
fn state(pid: u32) -> Option<(char, u32)> {
    let bytes = read(pid, "stat");
    let text = String::from_utf8_lossy(&bytes);
    let mut fields = text.rsplit_once(')')?.1.split_whitespace();
    Some((fields.next()?.chars().next()?, fields.next()?.parse().ok()?))
}

/// False as soon as it has ended, even if its parent has yet to learn that.
pub fn is_running(pid: u32) -> bool {
    // The main thread is a zombie too if it has left before the others.
    let has_threads = || std::fs::read_dir(format!("/proc/{pid}/task")).is_ok_and(|threads| threads.count() > 1);
    state(pid).is_some_and(|(state, _)| state != 'Z' || has_threads())
}

/// The process itself, then its parent, and so on.
pub fn lineage(pid: u32) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(pid), |pid| Some(state(*pid)?.1).filter(|parent| *parent != 0)).take(1000)
}

/// The process itself and all beneath it, the youngest first.
pub fn family(pid: u32) -> Vec<u32> {
    let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    let pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    let mut family: Vec<_> = pids
        .filter_map(|other| Some((lineage(other).position(|older| older == pid)?, other)))
        .collect();
    family.sort_unstable();
    family.into_iter().rev().map(|(_, member)| member).collect()
}

/// Empty if it cannot be told.
pub fn executable(pid: u32) -> PathBuf {
    std::fs::read_link(format!("/proc/{pid}/exe")).unwrap_or_default()
}

/// The file name of the executable.
pub fn name(pid: u32) -> String {
    executable(pid).file_name().unwrap_or_default().display().to_string()
}

/// Without the program's own name.
pub fn arguments(pid: u32) -> Vec<String> {
    let words = String::from_utf8_lossy(&read(pid, "cmdline")).into_owned();
    words.split_terminator('\0').skip(1).map(str::to_owned).collect()
}

/// As it was when the process started.
pub fn variable(pid: u32, name: &str) -> Option<OsString> {
    let environment = read(pid, "environ");
    let mut variables = environment.split(|byte| *byte == 0);
    let value = variables.find_map(|variable| variable.strip_prefix(name.as_bytes())?.strip_prefix(b"="))?;
    Some(OsStr::from_bytes(value).to_owned())
}

/// Whether anything traces the process. It is false if the process cannot be looked at.
pub fn has_debugger(pid: u32) -> bool {
    String::from_utf8_lossy(&read(pid, "status"))
        .lines()
        .filter_map(|line| line.strip_prefix("TracerPid:"))
        .any(|tracer| tracer.trim() != "0")
}

/// Runs a program with its first arguments. With no words, starting it fails.
pub fn command(words: &[OsString]) -> Command {
    let mut command = Command::new(words.first().cloned().unwrap_or_default());
    command.args(words.iter().skip(1));
    command
}

/// The words of a [`command`] that does the same, and gives way to other processes.
pub fn at_low_priority(words: Vec<OsString>) -> Vec<OsString> {
    ["nice".into()].into_iter().chain(words).collect()
}

/// The process will not see the terminal's Ctrl-C. It cannot then [leave its session](super::own_process).
pub fn shield_from_terminal(command: &mut Command) {
    command.process_group(0);
}

/// The name of the signal that ended a process, if one did.
pub fn fatal_signal(status: ExitStatus) -> Option<String> {
    let signal = status.signal()?;
    Some(signal_hook::low_level::signal_name(signal).map_or_else(|| format!("SIG{signal}"), str::to_owned))
}

/// An exit status as a shell gives it.
pub fn shell_code(status: ExitStatus) -> u8 {
    let of_signal = status.signal().map(|signal| 128 + signal);
    status.code().or(of_signal).unwrap_or(1) as u8
}

/// Follows a process that need not be a child of this one.
pub struct ProcessHandle(OwnedFd);

impl ProcessHandle {
    /// `None` if it has gone, and before Linux 5.3.
    pub fn open(pid: u32) -> Option<Self> {
        let pid = Pid::from_raw(pid as i32)?;
        pidfd_open(pid, PidfdFlags::empty()).ok().map(Self)
    }

    /// The process has ended.
    pub fn end(&self) -> Event<'_> {
        Event::new(&self.0, PollFlags::IN)
    }

    /// Linux tells this from 6.15 on, once the parent has collected the process.
    pub fn status(&self) -> Option<ExitStatus> {
        /// The kernel's `pidfd_info`.
        #[derive(Default)]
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
            ..Info::default()
        };
        // SAFETY: The request's number holds the size of the struct, and the kernel writes no more.
        let result = unsafe { libc::ioctl(self.0.as_raw_fd(), PIDFD_GET_INFO, &raw mut info) };
        (result == 0 && info.mask & PIDFD_INFO_EXIT != 0).then(|| ExitStatus::from_raw(info.exit_code))
    }
}

/// A program and all that it starts, which hold the other end of a pipe.
pub struct Descendants(PipeReader);

impl Descendants {
    /// The command itself counts as one until it is dropped.
    pub fn of(command: &mut Command) -> io::Result<Self> {
        let (ours, theirs) = io::pipe()?;
        // SAFETY: The closure makes one system call and allocates nothing.
        unsafe { command.pre_exec(move || Ok(fcntl_setfd(&theirs, FdFlags::empty())?)) };
        Ok(Self(ours))
    }

    /// Whether all of them have ended or closed the pipe. It does not wait.
    pub fn have_ended(&self) -> bool {
        Event::new(&self.0, PollFlags::IN).wait(Duration::ZERO)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_family_lists_a_child_before_its_parent() {
        let mut child = Command::new("sleep").arg("60").spawn().unwrap();
        let ours = family(std::process::id());
        let childs = family(child.id());
        let status = child.kill().and_then(|()| child.wait()).unwrap();
        assert!(ours.contains(&child.id()), "{ours:?}");
        assert_eq!(ours.last(), Some(&std::process::id()));
        assert_eq!(childs, [child.id()]);
        assert_eq!(
            (fatal_signal(status).unwrap(), shell_code(status)),
            ("SIGKILL".into(), 137)
        );
    }
}
