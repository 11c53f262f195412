use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// An executable or a library in a captured process. A capture with call stacks stores a JSON list of these.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Module {
    pub path: PathBuf,
    /// The addresses that it takes up.
    pub start: u64,
    pub end: u64,
    /// What the loader added to the addresses in the file.
    pub bias: u64,
    /// Empty if the file has none.
    pub build_id: Vec<u8>,
}
