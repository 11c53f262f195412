//! Says where a replay was when a driver crashed the process.

use std::io::Write;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use vkreel_schema::EntryPoint;

const SIGNALS: [(i32, &str); 5] = [
    (libc::SIGSEGV, "SIGSEGV"),
    (libc::SIGBUS, "SIGBUS"),
    (libc::SIGILL, "SIGILL"),
    (libc::SIGFPE, "SIGFPE"),
    (libc::SIGABRT, "SIGABRT"),
];

static FRAME: AtomicU64 = AtomicU64::new(0);
static LAST_CALL: AtomicU32 = AtomicU32::new(u32::MAX);

pub(crate) fn note_call(frame: u64, entry: EntryPoint) {
    FRAME.store(frame, Relaxed);
    LAST_CALL.store(entry.index().into(), Relaxed);
}

/// From now on a crash ends this process with status 3 and a message that names the frame and the last call. It is
/// for a process that does nothing but replay.
pub fn exit_on_crash() {
    for (signal, _) in SIGNALS {
        // SAFETY: The handler allocates nothing and takes no lock.
        unsafe { libc::signal(signal, on_crash as extern "C" fn(i32) as libc::sighandler_t) };
    }
}

extern "C" fn on_crash(signal: i32) {
    let name = SIGNALS
        .iter()
        .find(|known| known.0 == signal)
        .map_or("a signal", |known| known.1);
    let call = u16::try_from(LAST_CALL.load(Relaxed))
        .ok()
        .and_then(EntryPoint::from_index);
    let frame = FRAME.load(Relaxed);
    let call = call.map_or("the first call", EntryPoint::name);
    let mut message = std::io::Cursor::new([0; 256]);
    let hint = "--validate may show why";
    // A message that is cut short is better than none.
    writeln!(
        message,
        "vkreel: error: frame {frame}: the driver crashed with {name} at or after {call}; {hint}"
    )
    .ok();
    // SAFETY: Both calls are allowed in a signal handler.
    unsafe {
        libc::write(
            libc::STDERR_FILENO,
            message.get_ref().as_ptr().cast(),
            message.position() as usize,
        );
        libc::_exit(3);
    }
}
