//! The vkreel that is checked: the one in this executable, or another.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use serde_json::Value;
use vkreel_api::{Capture, Frame, FrameRange, InspectOptions, ReplayOptions};

use super::case::{Checked, Fault};

#[derive(Clone, Debug, Default, clap::Args)]
pub struct Tool {
    /// Check this vkreel, through its command line, and not the library that is built in
    #[arg(long, value_name = "EXECUTABLE")]
    pub vkreel: Option<PathBuf>,
    /// Only compare the driver with the model
    #[arg(long)]
    pub without_vkreel: bool,
}

/// One frame of a capture, open for questions.
pub enum Inspected {
    Library(Arc<Frame>),
    Command {
        executable: PathBuf,
        file: PathBuf,
        frame: u64,
    },
}

fn failed(stage: &str) -> impl FnOnce(&dyn std::fmt::Display) -> Box<Fault> {
    move |error| Box::new(Fault::of_message(stage, &format!("{error:#}")))
}

/// Gives what it printed, if its status is among those.
fn output_of(stage: &str, command: &mut Command, statuses: &[i32]) -> Checked<String> {
    let output = command.output().map_err(|error| failed(stage)(&error))?;
    let [printed, said] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    match output.status.code() {
        Some(status) if statuses.contains(&status) => Ok(printed.into_owned()),
        _ => Err(failed(stage)(&format!("{printed}{said}{}", output.status))),
    }
}

fn json_of(stage: &str, text: &str) -> Checked<Value> {
    serde_json::from_str(text).map_err(|error| failed(stage)(&error))
}

impl Tool {
    fn command(&self, own_executable: &Path) -> Command {
        let mut command = Command::new(self.vkreel.as_deref().unwrap_or(own_executable));
        command.args(self.vkreel.is_none().then_some("vkreel"));
        command
    }

    pub fn capture(&self, own_executable: &Path, options: &[String], file: &Path, scene: &Path) -> Checked {
        let mut command = self.command(own_executable);
        command
            .args(["capture", "--checksums"])
            .args(options)
            .arg("-o")
            .arg(file);
        command.arg("--").arg(own_executable).arg("program").arg(scene);
        output_of("capture", &mut command, &[0]).map(drop)
    }

    pub fn trim(&self, file: &Path, first: u64, last: u64) -> Checked {
        if let Some(executable) = &self.vkreel {
            let mut command = Command::new(executable);
            command
                .arg("trim")
                .arg(file)
                .arg(format!("--frames={first}-{last}"))
                .arg("-o")
                .arg(file);
            return output_of("trim", &mut command, &[0]).map(drop);
        }
        let trim = |capture| vkreel_api::trim(&capture, FrameRange { first, last }, file, &Default::default(), drop);
        vkreel_api::open(file)
            .and_then(trim)
            .map(drop)
            .map_err(|error| failed("trim")(&error))
    }

    /// The report of `replay --verify`.
    pub fn verify(&self, file: &Path, validate: bool) -> Checked<Value> {
        if let Some(executable) = &self.vkreel {
            let mut command = Command::new(executable);
            command
                .arg("replay")
                .arg(file)
                .args(["--verify", "--json"])
                .args(validate.then_some("--validate"));
            return json_of("replay", &output_of("replay", &mut command, &[0, 1])?);
        }
        let options = ReplayOptions {
            verify: true,
            validate,
            ..ReplayOptions::default()
        };
        let report = vkreel_api::open(file).and_then(|capture| vkreel_api::replay(&capture, &options, |_, _| {}));
        serde_json::to_value(report.map_err(|error| failed("replay")(&error))?)
            .map_err(|error| failed("replay")(&error))
    }

    pub fn inspect(&self, file: &Path, frame: u64, validate: bool) -> Checked<Inspected> {
        if let Some(executable) = self.vkreel.clone() {
            let file = file.to_owned();
            return Ok(Inspected::Command {
                executable,
                file,
                frame,
            });
        }
        let mut options = InspectOptions::default();
        options.replay.validate = validate;
        let capture = Capture::open(file, options).map_err(|error| failed("open")(&error))?;
        Ok(Inspected::Library(
            capture.frame(Some(frame)).map_err(|error| failed("open")(&error))?,
        ))
    }
}

impl Inspected {
    pub fn ask(&self, query: &str, arguments: Value) -> Checked<Value> {
        let text = match self {
            Self::Library(frame) => {
                let answer = frame.call(query, arguments).and_then(|answer| answer.into_plain_json());
                if let Some(error) = frame.take_validation_errors().first() {
                    return Err(Box::new(Fault::of_validation(query, error)));
                }
                answer.map_err(|error| failed(query)(&error))?
            }
            Self::Command {
                executable,
                file,
                frame,
            } => {
                let mut command = Command::new(executable);
                command.arg("inspect").arg(file).arg(query.replace('_', "-"));
                command.arg("--json").arg(format!("--frame={frame}"));
                for (name, value) in arguments.as_object().into_iter().flatten() {
                    let name = name.replace('_', "-");
                    match value {
                        Value::Null | Value::Bool(false) => &mut command,
                        Value::Bool(true) => command.arg(format!("--{name}")),
                        Value::String(text) => command.arg(format!("--{name}={text}")),
                        other => command.arg(format!("--{name}={other}")),
                    };
                }
                output_of(query, &mut command, &[0])?
            }
        };
        json_of(query, &text)
    }
}
