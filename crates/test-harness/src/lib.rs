//! Runs tests that may find that they cannot run. Rust's own harness could only let them pass.
//!
//! A test target sets `harness = false` and starts like this, which replaces `#[test]` in all of its modules:
//!
//! ```ignore
//! #[macro_use]
//! extern crate vkreel_test_harness;
//!
//! use vkreel_test_harness::main;
//! ```
//!
//! A test that calls [`skip_part`] or [`skip_rest`] and does not fail is reported as ignored, with its reasons.
//!
//! | Variable | Names a file |
//! |---|---|
//! | `VKREEL_EXPECTED_SKIPS` | of the skips that must happen. Any other fails its test |
//! | `VKREEL_SKIP_LOG` | to which each skip is appended, as a line of such a file |
#![forbid(unsafe_code)]

mod running;
mod skip_list;

use std::process::ExitCode;
use std::sync::Arc;

#[doc(hidden)]
pub use inventory::submit;
use libtest_mimic::{Arguments, Completion, Failed, Trial};
pub use running::{skip_part, skip_rest};
use skip_list::SkipList;
pub use vkreel_test_harness_macros::test;

/// What `#[test]` registers.
#[doc(hidden)]
pub struct Test {
    /// Starts with the name of the test target.
    pub path: &'static str,
    pub ignored_because: Option<&'static str>,
    pub function: fn(),
}

inventory::collect!(Test);

impl Test {
    /// The test target, and the name that Rust's own harness would give the test.
    fn target_and_name(&self) -> (&'static str, &'static str) {
        self.path.split_once("::").unwrap_or_default()
    }

    fn run(&self, expected: Option<&SkipList>) -> Result<Completion, Failed> {
        let reasons = running::run(self.function)?;
        if let Some(log) = std::env::var_os("VKREEL_SKIP_LOG") {
            skip_list::append(log.as_ref(), self.path, &reasons)?;
        }
        if let Some(expected) = expected {
            expected.check(self.path, &reasons)?;
        }
        Ok(if reasons.is_empty() {
            Completion::Completed
        } else {
            Completion::ignored_with(Vec::from_iter(reasons).join("; "))
        })
    }
}

/// Runs the registered tests, with the command line of Rust's own harness. Output is never captured.
pub fn main() -> ExitCode {
    let mut tests = Vec::from_iter(inventory::iter::<Test>);
    tests.sort_by_key(|test| test.path);
    let expected = match read_expected_skips(&tests) {
        Ok(expected) => Arc::new(expected),
        Err(error) => {
            eprintln!("error: VKREEL_EXPECTED_SKIPS: {error}");
            return ExitCode::FAILURE;
        }
    };
    let arguments = parse_arguments(&tests);
    running::collect_panics(arguments.nocapture);
    let trials = tests.into_iter().map(|test| {
        let (_, name) = test.target_and_name();
        let expected = expected.clone();
        match test.ignored_because {
            // The flag of a trial has no place for a reason.
            Some(reason) if !(arguments.ignored || arguments.include_ignored || arguments.list) => {
                Trial::ignorable_test(name, move || Ok(Completion::ignored_with(reason)))
            }
            _ => Trial::ignorable_test(name, move || test.run(Option::as_ref(&expected)))
                .with_ignored_flag(test.ignored_because.is_some()),
        }
    });
    libtest_mimic::run(&arguments, trials.collect()).exit_code()
}

fn read_expected_skips(tests: &[&Test]) -> Result<Option<SkipList>, String> {
    let Some(path) = std::env::var_os("VKREEL_EXPECTED_SKIPS") else {
        return Ok(None);
    };
    let text = std::fs::read_to_string(&path).map_err(|error| format!("{}: {error}", path.display()))?;
    let list = SkipList::parse(&text);
    let target = tests.first().map(|test| test.target_and_name().0);
    let is_in_target = |path: &str| path.split("::").next() == target;
    if let Some(unknown) = list
        .tests()
        .find(|path| is_in_target(path) && !tests.iter().any(|test| test.path == *path))
    {
        return Err(format!("there is no test {unknown}"));
    }
    Ok(Some(list))
}

/// `libtest_mimic` takes one filter, so any number of them becomes an exact list of the tests to leave out.
fn parse_arguments(tests: &[&Test]) -> Arguments {
    const WITH_VALUE: [&str; 6] = ["--color", "--format", "--logfile", "--skip", "--test-threads", "-Z"];
    let mut is_value = true;
    let (options, filters): (Vec<_>, Vec<_>) = std::env::args()
        .map(|word| word.replace("--no-capture", "--nocapture"))
        .partition(|word| std::mem::replace(&mut is_value, WITH_VALUE.contains(&&**word)) || word.starts_with('-'));
    let arguments = Arguments::from_iter(options);
    let matches = |name: &str, patterns: &[String]| {
        patterns
            .iter()
            .any(|pattern| name == pattern || (!arguments.exact && name.contains(pattern)))
    };
    let left_out = tests
        .iter()
        .map(|test| test.target_and_name().1)
        .filter(|name| matches(name, &arguments.skip) || !(filters.is_empty() || matches(name, &filters)));
    Arguments {
        skip: left_out.map(String::from).collect(),
        exact: true,
        test_threads: arguments
            .test_threads
            .or_else(|| std::env::var("RUST_TEST_THREADS").ok()?.parse().ok()),
        ..arguments
    }
}
