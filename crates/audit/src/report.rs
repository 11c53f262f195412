//! What an audit has found.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use vkreel_api::ids::{EventId, ObjectId};

/// Two ways to one fact, named after the answer that is put to the test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Check {
    /// The frame as queries run it, before and after them, against the plain replay.
    Session,
    /// The values of a pixel's history against the pixel, read at those events.
    History,
    /// The fragments that pass, and the tests that reject the others, against occlusion queries.
    Fragments,
    /// The debugger's output against history's, and against what a draw writes.
    Debugger,
    /// Overdraw at a pixel against history.
    Overdraw,
    /// `explain_draw`'s verdict against history.
    Verdict,
    /// Post-transform vertices against history, the GPU's counters and the debugger.
    Vertices,
    /// A texel that a shader fetches against that texel of its view.
    Views,
    /// The contents that change across an event against its write usage.
    Usage,
    /// The descriptors and addresses that an event is measured to use, against what it changes and depends on.
    Measured,
    /// A trimmed frame against the frame of the whole file.
    Trim,
    /// A reduced frame's pixel against that of the whole file.
    Reduce,
    /// The validation errors of vkreel's own replays against those of the plain replay.
    Validation,
    /// A query about the whole frame has an answer.
    Answer,
}

impl fmt::Display for Check {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// How many comparisons agreed, and how many did not.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tally {
    pub passed: u64,
    pub failed: u64,
}

/// Two answers that disagree, or one that should have come and did not.
#[derive(Clone, Debug, Serialize)]
pub struct Failure {
    pub check: Check,
    pub frame: u64,
    pub event_id: Option<EventId>,
    pub resource_id: Option<ObjectId>,
    pub resource_name: Option<String>,
    pub message: String,
}

/// What came of an [`audit`](crate::audit).
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AuditReport {
    pub frames: Vec<u64>,
    pub samples: u32,
    pub seed: u64,
    pub checks: Tally,
    pub by_check: BTreeMap<Check, Tally>,
    pub failures: Vec<Failure>,
    /// What could not be compared, each with its cause.
    pub not_checked: Vec<String>,
    /// Why the replay may differ from the program, which no check here can see.
    pub limitations: Vec<String>,
}

impl AuditReport {
    pub(crate) fn new(samples: u32, seed: u64, frames: &[u64]) -> Self {
        Self {
            frames: frames.to_vec(),
            samples,
            seed,
            checks: Tally::default(),
            by_check: BTreeMap::new(),
            failures: Vec::new(),
            not_checked: Vec::new(),
            limitations: Vec::new(),
        }
    }

    pub(crate) fn pass(&mut self, check: Check) {
        self.checks.passed += 1;
        self.by_check.entry(check).or_default().passed += 1;
    }

    pub(crate) fn fail(&mut self, failure: Failure) {
        self.checks.failed += 1;
        self.by_check.entry(failure.check).or_default().failed += 1;
        self.failures.push(failure);
    }

    pub(crate) fn leave_out(&mut self, check: Check, cause: impl fmt::Display) {
        add_once(&mut self.not_checked, format!("{check}: {cause}"));
    }

    pub(crate) fn add_limitations(&mut self, limitations: Vec<String>) {
        for limitation in limitations {
            add_once(&mut self.limitations, limitation);
        }
    }
}

fn add_once(sentences: &mut Vec<String>, sentence: String) {
    if !sentences.contains(&sentence) {
        sentences.push(sentence);
    }
}
