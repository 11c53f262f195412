//! Runs `vkreel` and the test programs, each test in a folder of its own.
//!
//! Command lines are split at white space, and file names in them are relative to that folder.

mod background;
mod display;
mod editing;
mod run;
mod tools;

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::Command;

pub use background::{Background, eventually};
pub use display::Display;
pub use run::Run;
pub use serde_json::{Value, json};
use tempfile::TempDir;
pub use tools::{VALIDATION_LAYER, require_lavapipe, require_validation_layer};
pub use vkreel_test_harness::{skip_part, skip_rest};
use vkreel_test_layer::QUIRKS_VARIABLE;

pub const VKREEL: &str = env!("CARGO_BIN_EXE_vkreel");
pub const TEST_PROGRAM: &str = env!("CARGO_BIN_EXE_vkreel-test-program");

/// The file that [`Sandbox::capture`] writes.
pub const REEL: &str = "test.reel";

/// The quirks that make lavapipe most like a discrete GPU.
pub const DISCRETE_GPU: &str = "queues,memory-types,alignment";

/// A test for each program, which asserts that it runs unchanged under capture and that the capture verifies.
macro_rules! round_trips {
    ($($test:ident: $program:literal $(on $quirks:expr)?,)*) => {$(
        #[test]
        fn $test() {
            Sandbox::new()$(.quirks($quirks))?.round_trip($program);
        }
    )*};
}
pub(crate) use round_trips;

/// A folder and an environment in which commands run. There is no display unless the test starts one.
pub struct Sandbox {
    folder: TempDir,
    environment: Vec<(OsString, OsString)>,
}

impl Sandbox {
    pub fn new() -> Self {
        Self {
            folder: TempDir::new().unwrap(),
            environment: Vec::new(),
        }
    }

    /// A sandbox in which [`REEL`] is a capture of the program, with checksums.
    #[track_caller]
    pub fn with_capture(program: &str) -> Self {
        let sandbox = Self::new();
        sandbox.capture("--checksums", program).succeeds();
        sandbox
    }

    /// Sets a variable for every later command.
    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.environment.push((name.into(), value.as_ref().to_owned()));
        self
    }

    /// Runs every later command on lavapipe with these quirks of the test layer, such as `"queues,memory-types"`.
    /// With none, it is plain lavapipe.
    pub fn quirks(self, quirks: &str) -> Self {
        require_lavapipe();
        let library = std::env::current_exe()
            .unwrap()
            .with_file_name("libvkreel_test_layer.so");
        let driver = json!({"file_format_version": "1.0.0", "ICD": {"library_path": library, "api_version": "1.3.0"}});
        let manifest = self.path("test-layer.json");
        std::fs::write(&manifest, driver.to_string()).unwrap();
        self.env("VK_ICD_FILENAMES", &manifest)
            .env("VK_DRIVER_FILES", &manifest)
            .env(QUIRKS_VARIABLE, quirks)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn command(&self, executable: &str, arguments: &str) -> Command {
        let mut command = Command::new(executable);
        command
            .args(arguments.split_whitespace())
            .current_dir(self.folder.path());
        // Targets are neither listed nor found outside the sandbox.
        command
            .env("XDG_RUNTIME_DIR", self.folder.path())
            .env("VKREEL_CONTROL_PORTS", "0");
        command
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .envs(self.environment.iter().cloned());
        command
    }

    #[track_caller]
    pub fn vkreel(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(VKREEL, arguments))
    }

    /// The answer of a `vkreel` command that succeeds when given `--json`.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        self.vkreel(&format!("{arguments} --json")).succeeds().json()
    }

    /// Runs a test program, such as `"rectangles --frames 5"`, without vkreel.
    #[track_caller]
    pub fn native(&self, program: &str) -> Run {
        Run::of(&mut self.command(TEST_PROGRAM, program))
    }

    /// Captures a test program to [`REEL`], with these options of `vkreel capture`.
    #[track_caller]
    pub fn capture(&self, options: &str, program: &str) -> Run {
        let mut command = self.command(VKREEL, &format!("capture -o {REEL} {options} --"));
        Run::of(command.arg(TEST_PROGRAM).args(program.split_whitespace()))
    }

    /// Asserts that a file replays with every checksum right and no validation error, and gives the report.
    #[track_caller]
    pub fn verify(&self, file: &str) -> Value {
        let report = self.json(&format!("replay {file} --verify --validate"));
        assert!(
            report["checks"]["passed"].as_u64() > Some(0),
            "nothing was verified: {report}"
        );
        assert_eq!(
            (&report["checks"]["failed"], &report["validation_errors"]),
            (&json!(0), &json!(0)),
            "{report}"
        );
        report
    }

    /// Runs a program natively under the validation layer, which must find no error. Gives what it printed, or
    /// nothing, which counts as a skip, where the driver lacks what the program needs.
    #[track_caller]
    pub fn reference(&self, program: &str) -> Option<String> {
        let run = Run::of(
            self.command(TEST_PROGRAM, program)
                .env("VK_INSTANCE_LAYERS", VALIDATION_LAYER),
        );
        let run = run.unless_unsupported()?;
        assert!(!run.stdout.contains("Validation Error"), "{run}");
        // The layer's warnings are not the program's output.
        Some(if run.stdout.contains("Validation ") {
            self.native(program).succeeds().stdout
        } else {
            run.stdout
        })
    }

    /// Asserts that a program prints under capture what it prints natively, and that [`REEL`] then verifies.
    /// Gives the sandbox back unless the driver lacks what the program needs, which counts as a skip.
    #[track_caller]
    pub fn round_trip(self, program: &str) -> Option<Self> {
        let reference = self.reference(program)?;
        assert_eq!(self.capture("--checksums", program).succeeds().stdout, reference);
        self.verify(REEL);
        Some(self)
    }

    /// The arguments of each call of that name in [`REEL`].
    #[track_caller]
    pub fn calls(&self, name: &str) -> Vec<Value> {
        let log = self.vkreel(&format!("calls {REEL} --json")).succeeds().stdout;
        let calls = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        calls
            .filter(|call| call["name"] == name)
            .map(|mut call| call["args"].take())
            .collect()
    }

    /// The screenshot of a frame, from a folder that `--screenshots` filled.
    #[track_caller]
    pub fn screenshot(&self, folder: &str, frame: u32) -> image::RgbImage {
        image::open(self.path(&format!("{folder}/frame-{frame:06}.png")))
            .unwrap()
            .into_rgb8()
    }
}
