//! The wait for a debugger.

use std::io::Write;
use std::time::{Duration, Instant};

use vkreel_platform::process;

/// Tells the preloaded layer how many seconds to wait before the program starts.
pub const DELAY_VARIABLE: &str = "VKREEL_DEBUGGER_DELAY";

/// Returns as soon as a debugger has attached to the process.
pub fn wait(pid: u32, seconds: u32) {
    let start = Instant::now();
    let mut stderr = std::io::stderr();
    writeln!(stderr, "vkreel: process {pid} waits up to {seconds} s for a debugger").ok();
    while start.elapsed().as_secs() < seconds.into() && process::is_running(pid) && !process::has_debugger(pid) {
        std::thread::sleep(Duration::from_millis(20));
    }
}
