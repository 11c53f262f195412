//! Requests to end, and crashes.

use std::io::{self, Write};
use std::process::Child;
use std::sync::OnceLock;

use libc::{SIGABRT, SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGQUIT, SIGSEGV, SIGTERM, SIGXFSZ};
use rustix::process::{Pid, Signal, kill_process};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;

/// Requests that this process end, such as Ctrl-C. Once they are caught, none ends it by itself.
pub struct Interrupts(SignalsInfo<WithRawSiginfo>);

/// One such request.
pub struct Interrupt {
    /// The system's number for it, which [`send`] takes.
    pub signal: i32,
    /// The children of this process have then had it too.
    pub is_from_terminal: bool,
}

impl Interrupts {
    /// All that a program would have had in this process's place. A file that outgrows its limit becomes an error.
    pub fn catch_all() -> io::Result<Self> {
        SignalsInfo::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ]).map(Self)
    }

    /// Those at which a server ends in good order. Under `nohup`, a terminal that closes is none.
    pub fn catch_shutdown() -> io::Result<Self> {
        // SAFETY: The action is plain data, and the call only fills it in.
        let ignores_hangup = unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(SIGHUP, std::ptr::null(), &raw mut action);
            action.sa_sigaction == libc::SIG_IGN
        };
        let hangup = (!ignores_hangup).then_some(SIGHUP);
        SignalsInfo::new([SIGINT, SIGTERM].into_iter().chain(hangup)).map(Self)
    }

    /// Those that have come since the last call.
    pub fn pending(&mut self) -> impl Iterator<Item = Interrupt> {
        let signals = self.0.pending().filter(|info| info.si_signo != SIGXFSZ);
        signals.map(|info| Interrupt {
            signal: info.si_signo,
            is_from_terminal: info.si_code == libc::SI_KERNEL,
        })
    }

    /// Returns when one comes.
    pub fn wait(mut self) {
        self.0.forever().next();
    }
}

/// The child must not have been waited for. One that has ended, and an unknown signal, are no error.
pub fn send(child: &Child, signal: i32) {
    Signal::from_named_raw(signal).map(|signal| kill_process(Pid::from_child(child), signal));
}

/// Starts a thread to which none of the process's signals go.
pub fn spawn_unsignalled(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    // SAFETY: The sets are locals, and the calling thread gets its own mask back.
    unsafe {
        let [mut all, mut before] = [std::mem::zeroed::<libc::sigset_t>(); 2];
        libc::sigfillset(&raw mut all);
        libc::pthread_sigmask(libc::SIG_SETMASK, &raw const all, &raw mut before);
        let thread = std::thread::Builder::new().name(name.to_owned()).spawn(work);
        libc::pthread_sigmask(libc::SIG_SETMASK, &raw const before, std::ptr::null_mut());
        thread.map(drop)
    }
}

/// Writes a message about a crash, given the name of its cause, such as `SIGSEGV`.
pub type CrashMessage = fn(&str, &mut dyn Write) -> io::Result<()>;

/// From now on a crash ends this process with `status`, after up to 256 bytes of a message on stderr. Only the first
/// call counts.
///
/// # Safety
/// `message` takes no lock and allocates nothing.
pub unsafe fn exit_on_crash(status: i32, message: CrashMessage) {
    static REPORT: OnceLock<(i32, CrashMessage)> = OnceLock::new();

    extern "C" fn on_crash(signal: i32) {
        let Some((status, message)) = REPORT.get() else { return };
        let name = signal_hook::low_level::signal_name(signal).unwrap_or("a signal");
        let mut text = io::Cursor::new([0; 256]);
        // A message that is cut short is better than none.
        message(name, &mut text).ok();
        // SAFETY: Both calls are allowed in a signal handler.
        unsafe {
            libc::write(
                libc::STDERR_FILENO,
                text.get_ref().as_ptr().cast(),
                text.position() as usize,
            );
            libc::_exit(*status);
        }
    }

    REPORT.get_or_init(|| (status, message));
    for signal in [SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT] {
        // SAFETY: The handler allocates nothing and takes no lock.
        unsafe { libc::signal(signal, on_crash as extern "C" fn(i32) as libc::sighandler_t) };
    }
}
