//! The global hook's settings, which lie beside its copy of the layer.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use vkreel_platform::process;

use crate::CaptureOptions;

/// Which programs the global hook puts in standby, and how.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hook {
    /// The hook wakes in a program whose executable has this in its path.
    pub path_match: String,
    /// A capture is `<template>_frame<N>.reel`. With none, it is in the cache folder under the program's name.
    pub path_template: Option<PathBuf>,
    pub options: CaptureOptions,
}

/// What the file beside the layer holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InstalledHook {
    pub hook: Hook,
    /// The name of the recorder that serves the hooked programs.
    pub recorder: String,
    /// The folders that were made for the hook, innermost first.
    pub new_folders: Vec<PathBuf>,
}

impl Hook {
    /// Whether it wakes in this process.
    pub fn wants(&self, pid: u32) -> bool {
        let matches = |pid| process::executable(pid).to_string_lossy().contains(&self.path_match);
        process::lineage(pid)
            .take(if self.options.hook_into_children { usize::MAX } else { 1 })
            .any(matches)
    }
}

impl InstalledHook {
    /// Of the file, in the folder of the hook's layer.
    pub const FILE_NAME: &str = "hook.json";

    /// `None` if the folder has no such file, or one that cannot be read.
    pub fn read(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&std::fs::read(folder.join(Self::FILE_NAME)).ok()?).ok()
    }
}
