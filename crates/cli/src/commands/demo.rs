use std::io::{self, IsTerminal};
use std::path::PathBuf;

use vkreel_api::recorder::{Launched, Options};
use vkreel_api::{Error, ReplayOptions};

use super::{capture, replay, view};
use crate::output::{self, counted};
use crate::{Status, progress};

/// Capture, replay and show a built-in scene
#[derive(clap::Args)]
#[command(
    after_help = "It needs no display and no GPU: lavapipe will do. On a terminal it ends in the viewer.

Example:
  vkreel demo --frames 30 -o temple.reel"
)]
pub struct Args {
    /// Where the capture goes; the replayed frames go into STEM.frames
    #[arg(short, long, value_name = "FILE", default_value = "vkreel-demo.reel")]
    output: PathBuf,
    /// How many frames to draw
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// End in the viewer even without a terminal
    #[arg(long)]
    view: bool,
    /// Do not end in the viewer
    #[arg(long, conflicts_with = "view")]
    no_view: bool,
    #[command(flatten)]
    server: view::ServerFlags,
    /// Be the program that is captured
    #[arg(long, hide = true)]
    draw: bool,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    if args.draw {
        return vkreel_scenes::demo::run(args.frames).map(|()| Status::Done);
    }
    let mut scene = vkreel_platform::process::command(&vkreel_api::own_command());
    scene.args(["demo", "--draw", "--frames", &args.frames.to_string()]);
    let folder = args.output.with_extension("frames");
    vkreel_api::files::check_folder(&folder)?;
    let mut options = Options::new(&args.output).map_err(Error::from)?;
    options.checksums = true;
    output::note(format_args!(
        "capturing {} of the demo scene",
        counted(args.frames.into(), "frame")
    ));
    let report = capture::supervise(Launched::start(scene, options)?)?;
    anyhow::ensure!(
        report.status.success(),
        "the scene could not be drawn; `vkreel doctor` looks for the cause"
    );
    capture::tell(&report);
    if !report.failures.is_empty() {
        return Ok(Status::Failed);
    }

    let reel = vkreel_api::open(&args.output)?;
    let options = ReplayOptions {
        verify: true,
        screenshots: Some(folder.clone()),
        ..ReplayOptions::default()
    };
    let bar = progress::count("Replaying", args.frames.into());
    let replayed = vkreel_api::replay(&reel, &options, move |done, _| bar.set_position(done))?;
    let status = replay::tell(&reel, &options, &replayed);
    if status != Status::Done {
        return Ok(status);
    }
    let checks = counted(replayed.played.checks.passed, "check");
    output::print(format_args!(
        "The replay is exact ({checks}). Its frames are in {}.",
        folder.display()
    ))?;
    // A script would wait for the viewer for ever.
    let is_attended = io::stdin().is_terminal() && io::stdout().is_terminal() && std::env::var_os("CI").is_none();
    if args.view || (is_attended && !args.no_view) {
        return view::serve(&[&args.output], None, &args.server);
    }
    output::print(format_args!("To look inside: vkreel view {}", args.output.display()))?;
    Ok(status)
}
