//! What to run, where, and in which environment.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};
use vkreel_control::EnvironmentChange;

use crate::RecorderError;

/// A program to capture.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    /// A path from the current folder, or a name to look for in `PATH`.
    pub executable: OsString,
    pub arguments: Vec<OsString>,
    /// With none, the current one.
    pub working_folder: Option<PathBuf>,
    /// Applied in order to this process's environment.
    pub environment: Vec<EnvironmentChange>,
}

impl Program {
    /// It fails if the working folder is missing, or a change to the environment is not valid.
    pub fn command(&self) -> Result<Command, RecorderError> {
        let cannot_start = |cause| RecorderError::Start {
            program: self.executable.to_string_lossy().into_owned(),
            cause,
        };
        let is_path = Path::new(&self.executable).components().count() > 1;
        let mut command = match self.working_folder {
            Some(_) if is_path => Command::new(std::path::absolute(&self.executable)?),
            _ => Command::new(&self.executable),
        };
        if let Some(folder) = &self.working_folder {
            let explain = |error| std::io::Error::other(format!("its working folder {}: {error}", folder.display()));
            let folder = folder.join(".").canonicalize().map_err(explain).map_err(cannot_start)?;
            command.current_dir(&folder).env("PWD", folder);
        }
        let mut environment: BTreeMap<_, _> = std::env::vars_os().collect();
        for change in &self.environment {
            change
                .apply(&mut environment)
                .map_err(|error| RecorderError::Usage(error.to_string()))?;
            command.env(&change.name, &environment[&OsString::from(&change.name)]);
        }
        command.args(&self.arguments);
        Ok(command)
    }
}
