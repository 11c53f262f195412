//! Files of skips. Each line has a test's path, a space and one reason. `#` starts a line of comment.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

/// The reasons of each test that skips.
pub(crate) struct SkipList(BTreeMap<String, BTreeSet<String>>);

impl SkipList {
    pub fn parse(text: &str) -> Self {
        let mut tests = BTreeMap::<_, BTreeSet<_>>::new();
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let (test, reason) = line.split_once(' ').unwrap_or((line, ""));
            tests.entry(test.to_owned()).or_default().insert(reason.to_owned());
        }
        Self(tests)
    }

    pub fn tests(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Fails, with the lines that differ, unless a test skipped for exactly the listed reasons.
    pub fn check(&self, test: &str, reasons: &BTreeSet<String>) -> Result<(), String> {
        let listed = self.0.get(test).cloned().unwrap_or_default();
        let unexpected = reasons
            .difference(&listed)
            .map(|reason| format!("this skip is not in the list of expected skips:\n{test} {reason}\n"));
        let missing = listed
            .difference(reasons)
            .map(|reason| format!("this expected skip did not happen:\n{test} {reason}\n"));
        let differences: String = unexpected.chain(missing).collect();
        if differences.is_empty() {
            Ok(())
        } else {
            Err(differences)
        }
    }
}

pub(crate) fn append(file: &Path, test: &str, reasons: &BTreeSet<String>) -> io::Result<()> {
    let mut file = File::options().create(true).append(true).open(file)?;
    // Each line is one write, so that those of tests which end together do not mix.
    reasons
        .iter()
        .try_for_each(|reason| file.write_all(format!("{test} {reason}\n").as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::SkipList;

    #[test]
    fn only_the_listed_reasons_are_accepted() {
        let list = SkipList::parse("# A driver\n\ne2e::rays no rays\n");
        let accepts = |test, reasons: &[&str]| {
            let reasons = reasons.iter().map(|&reason| reason.to_owned());
            list.check(test, &reasons.collect()).is_ok()
        };
        assert!(accepts("e2e::rays", &["no rays"]) && accepts("e2e::draws", &[]));
        assert!(!accepts("e2e::rays", &[]));
        assert!(!accepts("e2e::rays", &["no rays", "no Xvfb"]));
        assert!(!accepts("e2e::draws", &["no rays"]));
    }
}
