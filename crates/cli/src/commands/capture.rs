use std::ffi::OsString;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Command, ExitStatus};

use vkreel_api::recorder::{Launched, Options, Report};

use crate::output::{self, counted};
use crate::{Status, supervise};

/// Record a Vulkan program and its children
#[derive(clap::Args)]
#[command(after_help = "The process that submits most gets FILE. Any other that makes a device gets STEM.PID.reel.
The exit status is the program's if that is not 0, and otherwise 3 if the capture failed or saw no Vulkan call.

Examples:
  vkreel capture -o cube.reel -- vkcube --c 300
  vkreel capture --gl --checksums -- glxgears")]
pub struct Args {
    /// Where the capture goes [default: the program's name, with .reel]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also store hashes of each frame's image and of GPU results in mapped memory, for `replay --verify`
    #[arg(long)]
    checksums: bool,
    /// Save the live frames as DIR/frame-000042.png
    #[arg(long, value_name = "DIR")]
    screenshots: Option<PathBuf>,
    /// End a frame at every submit
    #[arg(long)]
    frame_per_submit: bool,
    /// Run an OpenGL program on Zink
    #[arg(long)]
    gl: bool,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM", value_hint = clap::ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let mut command = Command::new(&args.command[0]);
    command.args(&args.command[1..]);
    let named_after_program = || {
        let program = PathBuf::from(&args.command[0]);
        PathBuf::from(program.file_name().unwrap_or("capture".as_ref())).with_extension("reel")
    };
    let mut options = Options::new(args.output.unwrap_or_else(named_after_program)).map_err(vkreel_api::Error::from)?;
    options.checksums = args.checksums;
    options.screenshots = args.screenshots;
    options.frame_per_submit = args.frame_per_submit;
    options.gl = args.gl;
    let report = supervise::to_the_end(Launched::start(command, options)?)?;
    tell(&report);
    Ok(match code_of(report.status) {
        0 if report.failures.is_empty() => Status::Done,
        0 => Status::Failed,
        code => Status::Program(code),
    })
}

/// As a shell gives it.
fn code_of(status: ExitStatus) -> u8 {
    status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8
}

pub(super) fn tell(report: &Report) {
    for captured in report.captures.iter().filter(|captured| captured.failures.is_empty()) {
        let (frames, calls) = (counted(captured.frames, "frame"), counted(captured.summary.calls, "call"));
        let size = output::bytes(captured.path.metadata().map_or(0, |file| file.len()));
        output::note(format_args!("wrote {}: {frames}, {calls}, {size}", captured.path.display()));
        for limitation in &captured.summary.limitations {
            output::warn(format_args!("a replay may differ: {limitation}"));
        }
    }
    for failure in &report.failures {
        output::note(format_args!("error: {failure}"));
    }
}
