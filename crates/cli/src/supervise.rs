//! Stays with a captured program to its end, so that a signal ends the program and leaves its capture whole.

use std::time::Duration;

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;
use vkreel_api::recorder::{Launched, Report};

use crate::output;

/// The `si_code` of a signal from the terminal, which the program has had too.
const SI_KERNEL: i32 = 0x80;
const QUIET_WAIT: Duration = Duration::from_secs(3);

pub fn to_the_end(mut launched: Launched) -> anyhow::Result<Report> {
    // With SIGXFSZ handled, a file that outgrows its limit is an error like any other.
    let mut signals = SignalsInfo::<WithRawSiginfo>::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ])?;
    let mut has_told = false;
    let mut is_interrupted = false;
    while !launched.poll()? {
        for signal in signals.pending().filter(|signal| signal.si_signo != SIGXFSZ) {
            is_interrupted = true;
            if signal.si_code != SI_KERNEL {
                launched.signal(signal.si_signo);
            }
        }
        if launched.ended_since().is_some_and(|since| since > QUIET_WAIT) {
            if is_interrupted {
                break;
            }
            if !launched.is_writing() && !std::mem::replace(&mut has_told, true) {
                output::note("the program has ended; waiting for the processes that it started (Ctrl-C stops)");
            }
        }
    }
    Ok(launched.finish()?)
}
