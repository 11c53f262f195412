//! Who made a capture, where and when.

use serde::{Deserialize, Serialize};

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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Program {
    pub path: String,
    /// Without the program's own name.
    pub arguments: Vec<String>,
    pub pid: u32,
}

/// What the machine does not tell is `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Host {
    pub hostname: Option<String>,
    pub os_version: Option<String>,
    pub kernel: Option<String>,
    pub architecture: Option<String>,
    pub cpu: Option<String>,
    pub cores_count: Option<u32>,
    /// Bytes.
    pub dram_memory: Option<u64>,
    pub bios_version: Option<String>,
    pub bios_date: Option<String>,
    pub locale: Option<String>,
    pub secure_boot_enabled: Option<bool>,
}
