//! The life of this process.

use std::io;

/// Has a function of a library run as that is loaded, which for a preloaded one is before the program's `main`.
#[macro_export]
macro_rules! run_on_load {
    ($function:ident) => {
        #[used]
        #[unsafe(link_section = ".init_array")]
        static ON_LOAD: extern "C" fn() = $function;
    };
}

/// Has `handler` run when the process exits by its own will.
pub fn on_exit(handler: extern "C" fn()) {
    // SAFETY: A library's handlers run before it is unloaded.
    unsafe { libc::atexit(handler) };
}

/// Has `handler` run in the child of every fork.
///
/// # Safety
/// The handler takes no lock and allocates nothing.
pub unsafe fn on_fork(handler: unsafe extern "C" fn()) {
    // SAFETY: The caller vouches for it.
    unsafe { libc::pthread_atfork(None, None, Some(handler)) };
}

/// Flushes C's streams and ends the process with status 0. No exit handler runs, so none can wait for this thread.
pub fn exit_at_once() -> ! {
    // SAFETY: Neither call has preconditions.
    unsafe {
        libc::fflush(std::ptr::null_mut());
        libc::_exit(0)
    }
}

/// Lets go of the terminal and the current folder, so as to outlive both.
pub fn leave_session() -> io::Result<()> {
    rustix::process::setsid()?;
    std::env::set_current_dir("/")
}
