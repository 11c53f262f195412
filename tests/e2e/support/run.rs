//! Runs a command to its end.

use std::fs::File;
use std::io::{Read, Seek};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::Value;
use vkreel_scenes::programs::UNSUPPORTED_STATUS;
use vkreel_test_harness::skip_part;

use super::tools::require_layers_of;

/// A command that takes this long has hung.
const TIME_LIMIT: Duration = Duration::from_secs(180);

/// What a finished command did.
#[derive(Debug)]
pub struct Run {
    pub command: String,
    /// As a shell gives it: 128 + the signal for a command that was killed.
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn of(command: &mut Command) -> Self {
        require_layers_of(command);
        let [stdout, stderr] = [(); 2].map(|()| tempfile::tempfile().unwrap());
        command
            .stdin(Stdio::null())
            .stdout(stdout.try_clone().unwrap())
            .stderr(stderr.try_clone().unwrap());
        let mut child = command
            .process_group(0)
            .spawn()
            .unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let group = child.id() as i32;
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || sender.send(child.wait().unwrap()));
        let Ok(status) = receiver.recv_timeout(TIME_LIMIT) else {
            // SAFETY: the group holds only the command and its children.
            unsafe { libc::kill(-group, libc::SIGKILL) };
            panic!("{command:?} hung\n{}", contents(stderr));
        };
        Self {
            command: format!("{command:?}"),
            status: status.code().unwrap_or_else(|| 128 + status.signal().unwrap()),
            stdout: contents(stdout),
            stderr: contents(stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{self}");
        self
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.exits(0)
    }

    /// Asserts that a test program succeeded, or gives nothing if the driver lacks what it needs. The test is
    /// then reported as skipped, whatever else it goes on to check.
    #[track_caller]
    pub fn unless_unsupported(self) -> Option<Self> {
        if self.status == i32::from(UNSUPPORTED_STATUS) {
            // Drivers and vkreel have messages of their own.
            let reason = self.stderr.lines().find(|line| line.contains("the driver lacks"));
            skip_part(reason.unwrap_or(&self.stderr));
            return None;
        }
        Some(self.succeeds())
    }

    /// Asserts that the messages hold this text, in any letter case.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stderr.to_lowercase().contains(&text.to_lowercase()),
            "no {text:?} from {self}"
        );
        self
    }

    /// Asserts that the output holds this text.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} from {self}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in the output of {self}"))
    }
}

impl std::fmt::Display for Run {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self {
            command,
            status,
            stdout,
            stderr,
        } = self;
        write!(
            formatter,
            "{command}\nstatus: {status}\nstdout:\n{stdout}\nstderr:\n{stderr}"
        )
    }
}

fn contents(mut file: File) -> String {
    let mut bytes = Vec::new();
    file.rewind().unwrap();
    file.read_to_end(&mut bytes).unwrap();
    String::from_utf8_lossy(&bytes).into_owned()
}
