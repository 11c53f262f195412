//! Says where a replay was when a driver crashed the process.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use vkreel_schema::EntryPoint;

static FRAME: AtomicU64 = AtomicU64::new(0);
static LAST_CALL: AtomicU32 = AtomicU32::new(u32::MAX);

pub(crate) fn note_call(frame: u64, entry: EntryPoint) {
    FRAME.store(frame, Relaxed);
    LAST_CALL.store(entry.index().into(), Relaxed);
}

/// From now on a crash ends this process with status 3 and a message that names the frame and the last call. It is
/// for a process that does nothing but replay.
pub fn exit_on_crash() {
    // SAFETY: The report allocates nothing and takes no lock.
    unsafe { vkreel_platform::signals::exit_on_crash(3, report) };
}

fn report(signal: &str, out: &mut dyn std::io::Write) -> std::io::Result<()> {
    let call = u16::try_from(LAST_CALL.load(Relaxed))
        .ok()
        .and_then(EntryPoint::from_index);
    let call = call.map_or("the first call", EntryPoint::name);
    let frame = FRAME.load(Relaxed);
    let hint = "--validate may show why";
    writeln!(
        out,
        "vkreel: error: frame {frame}: the driver crashed with {signal} at or after {call}; {hint}"
    )
}
