//! The test that is running on this thread.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::panic;

#[derive(Default)]
struct RunningTest {
    skip_reasons: BTreeSet<String>,
    skipped_rest: bool,
    last_panic: String,
}

thread_local! {
    static RUNNING: RefCell<Option<RunningTest>> = const { RefCell::new(None) };
}

fn with_running_test(change: impl FnOnce(&mut RunningTest)) {
    RUNNING.with_borrow_mut(|test| change(test.as_mut().expect("only a test's own thread can skip")));
}

/// Notes that the test leaves something out. It goes on, and can still fail, but it cannot pass.
///
/// The reason is compared with the list of expected skips, so it must be the same in every run.
pub fn skip_part(reason: &str) {
    let one_line = Vec::from_iter(reason.split_whitespace()).join(" ");
    with_running_test(|test| test.skip_reasons.extend([one_line]));
}

/// Like [`skip_part`], and ends the test by unwinding.
pub fn skip_rest(reason: &str) -> ! {
    skip_part(reason);
    with_running_test(|test| test.skipped_rest = true);
    panic::resume_unwind(Box::new(()))
}

/// Keeps the message and the place of a test's panic for its entry among the failures.
pub(crate) fn collect_panics(also_print: bool) {
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let backtrace = Backtrace::capture();
        let message = match backtrace.status() {
            BacktraceStatus::Captured => format!("{info}\n{backtrace}"),
            _ => info.to_string(),
        };
        let kept = RUNNING.with_borrow_mut(|test| test.as_mut().map(|test| test.last_panic = message));
        if also_print || kept.is_none() {
            print(info);
        }
    }));
}

/// Gives the reasons for which the test skipped something, or why it failed.
pub(crate) fn run(function: fn()) -> Result<BTreeSet<String>, String> {
    RUNNING.set(Some(RunningTest::default()));
    let returned = panic::catch_unwind(function).is_ok();
    let test = RUNNING.take().unwrap_or_default();
    if returned || test.skipped_rest {
        Ok(test.skip_reasons)
    } else {
        Err(test.last_panic)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_skip_is_remembered_and_hides_no_failure() {
        assert_eq!(run(|| skip_part("no\nGPU")), Ok(["no GPU".to_owned()].into()));
        assert_eq!(run(|| skip_rest("no tool")), Ok(["no tool".to_owned()].into()));
        assert_eq!(run(|| {}), Ok([].into()));
        let skips_and_fails = || {
            skip_part("no GPU");
            panic!("wrong");
        };
        assert!(run(skips_and_fails).is_err());
    }
}
