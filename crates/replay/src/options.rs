//! How to replay, and what a replay has to tell.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use vkreel_device::{GpuChoice, ValidationLog};

/// Further notes of a kind are left out.
const MAX_NOTES: usize = 200;

/// Where and how a [`Replayer`](crate::Replayer) runs.
#[derive(Clone)]
pub struct Options {
    pub gpu: GpuChoice,
    /// With a log, the validation layer is on.
    pub validation: Option<ValidationLog>,
    /// Runs the work of all the program's queues on one graphics queue, which then owns every resource.
    pub single_queue: bool,
    /// Keeps what each acceleration structure is built from, as a session always does.
    pub keeps_structures: bool,
    /// Translates device addresses even on the capture's GPU, as is always done on another.
    pub translates_addresses: bool,
    /// The longest that any one wait for the GPU may take.
    pub wait_limit: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            gpu: GpuChoice::Best,
            validation: None,
            single_queue: false,
            keeps_structures: false,
            translates_addresses: false,
            wait_limit: Duration::from_secs(120),
        }
    }
}

/// Sentences for the user, each kept once. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Notes(Arc<Mutex<Lists>>);

#[derive(Default)]
pub(crate) struct Lists {
    pub adaptations: Vec<String>,
    pub limitations: Vec<String>,
}

impl Notes {
    /// Something was changed to suit this GPU, and the results should be the same but for rounding.
    pub fn adapt(&self, text: impl AsRef<str>) {
        add(&mut self.lists().adaptations, text.as_ref());
    }

    /// The results may differ from the program's.
    pub fn limit(&self, text: impl AsRef<str>) {
        add(&mut self.lists().limitations, text.as_ref());
    }

    pub fn lists(&self) -> MutexGuard<'_, Lists> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn add(list: &mut Vec<String>, text: &str) {
    if list.len() < MAX_NOTES && !list.iter().any(|known| known == text) {
        list.push(text.to_owned());
    }
}
