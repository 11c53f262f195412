//! What the system tells about itself. Captures store these as JSON, so the names of their fields are fixed.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// A machine. What it does not tell is `None`.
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

/// An executable or a library in a process.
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
