use std::ffi::OsString;
use std::net::IpAddr;
use std::path::PathBuf;

use serde_json::json;
use vkreel_api::control::{EnvironmentChange, Key};
use vkreel_api::recorder::{Detached, Launched, Options, Program, Report};
use vkreel_platform::process::shell_code;
use vkreel_schema::Extension;

use super::capture_modes::ModeArgs;
use super::extras::Extras;
use super::options::OptionFlags;
use crate::Status;
use crate::output::{self, counted};

/// Record a Vulkan program and its children
#[derive(clap::Args)]
#[command(
    after_help = "The process that submits most gets FILE. Any other that makes a device gets STEM.PID.reel.
The exit status is the program's if that is not 0, and otherwise 3 if the capture failed or saw no Vulkan call.

Examples:
  vkreel capture -o cube.reel -- vkcube --c 300
  vkreel capture --gl --checksums -- glxgears"
)]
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
    #[command(flatten)]
    extras: Extras,
    /// End a frame at every submit
    #[arg(long)]
    frame_per_submit: bool,
    /// Run an OpenGL program on Zink
    #[arg(long)]
    gl: bool,
    /// Keep a device extension from the program, as for a capture that other GPUs can replay; may be repeated
    #[arg(long = "hide-extension", value_name = "NAME", value_parser = known_extension)]
    hidden_extensions: Vec<String>,
    /// Run the program in this folder
    #[arg(long, value_name = "DIR")]
    working_dir: Option<PathBuf>,
    /// Set a variable, or with += and ^= append and prepend with a colon (NAME[;]+= and NAME[]+= choose another
    /// separator); may be repeated
    #[arg(long = "env", value_name = "NAME=VALUE", value_parser = EnvironmentChange::parse)]
    environment: Vec<EnvironmentChange>,
    /// Print the program's pid, and return while it runs
    #[arg(long, conflicts_with = "log_calls")]
    no_wait: bool,
    /// With --no-wait, print JSON
    #[arg(long, requires = "no_wait")]
    json: bool,
    /// Leave LD_PRELOAD alone, so that RenderDoc's in-application API appears only with the first instance
    #[arg(long)]
    no_preload: bool,
    /// The key that captures a frame in standby; may be repeated
    #[arg(long = "capture-key", value_name = "KEY", default_value = "F12")]
    capture_keys: Vec<Key>,
    /// In standby, let anyone who can reach this address trigger, copy and delete captures
    #[arg(long, value_name = "ADDRESS")]
    listen: Option<IpAddr>,
    /// Print the capture options as RenderDoc's string, and run nothing
    #[arg(long)]
    print_options: bool,
    /// The program and its arguments
    #[arg(required_unless_present = "print_options", trailing_var_arg = true, value_name = "PROGRAM", value_hint = clap::ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
    #[command(flatten)]
    mode: ModeArgs,
    #[command(flatten)]
    options: OptionFlags,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    if args.print_options {
        output::print(args.options.options().encode())?;
        return Ok(Status::Done);
    }
    let program = Program {
        executable: args.command[0].clone(),
        arguments: args.command[1..].to_vec(),
        working_folder: args.working_dir,
        environment: args.environment,
    };
    let named_after_program = || {
        let program = PathBuf::from(&args.command[0]);
        PathBuf::from(program.file_name().unwrap_or("capture".as_ref())).with_extension("reel")
    };
    let mut options = Options::new(args.output.unwrap_or_else(named_after_program)).map_err(vkreel_api::Error::from)?;
    options.mode = args.mode.mode();
    options.checksums = args.checksums;
    options.screenshots = args.screenshots;
    options.frame_per_submit = args.frame_per_submit;
    options.gl = args.gl;
    options.hidden_extensions = args.hidden_extensions;
    options.screenshot_frames = args.extras.screenshot_frames.clone().unwrap_or_default();
    options.hud = args.extras.hud;
    options.capture = args.options.options();
    options.capture_keys = args.capture_keys;
    options.listen = args.listen.unwrap_or(options.listen);
    options.preload = !args.no_preload;
    options.own_command = vkreel_api::own_command();
    if args.no_wait {
        let Detached { pid, ident, .. } = Detached::start(program, options).map_err(vkreel_api::Error::from)?;
        output::print_either(args.json, &json!({"pid": pid, "ident": ident}), pid)?;
        return Ok(Status::Done);
    }
    let log = args.extras.open_log()?;
    let launched = program.command().and_then(|command| Launched::start(command, options));
    let report = supervise(launched.map_err(vkreel_api::Error::from)?)?;
    tell(&report);
    let captures = report.captures.iter();
    let files = captures.flat_map(|it| it.has_file.then_some(&it.path).into_iter().chain(&it.triggered));
    let files = files.filter(|path| path.is_file());
    log.write(files.map(|path| vkreel_api::open(path)), None)?;
    Ok(match shell_code(report.status) {
        0 => Status::done_if(report.failures.is_empty()),
        code => Status::Program(code),
    })
}

fn known_extension(name: &str) -> Result<String, &'static str> {
    let known = Extension::all()
        .iter()
        .find(|known| known.is_device && known.name.eq_ignore_ascii_case(name));
    known
        .map(|known| known.name.to_owned())
        .ok_or("Vulkan has no device extension of this name")
}

/// Stays with the program to its end.
pub(super) fn supervise(launched: Launched) -> anyhow::Result<Report> {
    let waiting = "the program has ended; waiting for the processes that it started (Ctrl-C stops)";
    Ok(launched.supervise(|| output::note(waiting))?)
}

pub(super) fn tell(report: &Report) {
    for path in report.captures.iter().flat_map(|captured| &captured.triggered) {
        output::note(format_args!("wrote {}", path.display()));
    }
    let captures = || report.captures.iter();
    for captured in captures().filter(|captured| captured.has_file && captured.failures.is_empty()) {
        let frames = counted(captured.frames, "frame");
        let calls = counted(captured.summary.calls, "call");
        let size = output::bytes(captured.path.metadata().map_or(0, |file| file.len()));
        let path = captured.path.display();
        output::note(format_args!("wrote {path}: {frames}, {calls}, {size}"));
    }
    for limitation in captures().flat_map(|captured| &captured.summary.limitations) {
        output::warn(format_args!("a replay may differ: {limitation}"));
    }
    for failure in &report.failures {
        output::note(format_args!("error: {failure}"));
    }
}
