//! Who made a capture, where and when.

use serde::{Deserialize, Serialize};
use vkreel_platform::Host;

/// Stored as JSON at the start of a capture. A key that is missing takes its default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Description {
    /// The tool that recorded the calls, and its version.
    pub tool: String,
    /// Seconds since 1970.
    pub created: u64,
    pub program: Program,
    pub host: Host,
}

/// The process that was captured.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Program {
    pub path: String,
    /// Without the program's own name.
    pub arguments: Vec<String>,
    pub pid: u32,
}
