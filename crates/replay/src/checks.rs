//! Compares what a replay gives with the checksums in the capture.

use rustc_hash::FxHashMap;
use serde::Serialize;

/// Further failures are only counted.
const MAX_DESCRIBED: usize = 20;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Checks {
    pub passed: u64,
    pub failed: u64,
    /// What differed, for the first few that failed.
    pub failures: Vec<String>,
}

impl Checks {
    pub(crate) fn count(&mut self, is_equal: bool, describe: impl FnOnce() -> String) {
        self.passed += u64::from(is_equal);
        self.failed += u64::from(!is_equal);
        if !is_equal && self.failures.len() < MAX_DESCRIBED {
            self.failures.push(describe());
        }
    }
}

/// The probes that still lack one of their two hashes, by serial. Either may come first.
#[derive(Default)]
pub(crate) struct OpenProbes(FxHashMap<u64, OpenProbe>);

struct OpenProbe {
    frame: u64,
    image: u64,
    first_hash: Option<u64>,
}

impl OpenProbes {
    pub fn open(&mut self, serial: u64, frame: u64, image: u64) {
        self.0.insert(serial, OpenProbe { frame, image, first_hash: None });
    }

    /// Takes the capture's hash or the replay's.
    pub fn add_hash(&mut self, serial: u64, hash: u64, checks: &mut Checks) {
        let Some(probe) = self.0.get_mut(&serial) else { return };
        if let Some(other) = probe.first_hash.replace(hash) {
            checks.count(other == hash, || format!("frame {}: image {} differs", probe.frame, probe.image));
            self.0.remove(&serial);
        }
    }
}
