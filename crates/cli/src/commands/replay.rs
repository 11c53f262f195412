use std::path::PathBuf;
use std::time::Duration;

use vkreel_api::{FrameRange, Reader, ReplayOptions, ReplayReport};

use super::extras::Extras;
use crate::output::{self, counted};
use crate::{Status, progress};

const MAX_UNCHECKED_LINES: usize = 10;

/// Run a capture's calls on a GPU, with no display
#[derive(clap::Args)]
#[command(
    after_help = "The exit status is 1 if a checksum differs or the validation layer finds an error, and 3 if \
the capture could be replayed only in part.

Examples:
  vkreel replay game.reel --verify
  vkreel replay game.reel --frames 100-109 --screenshots shots
  vkreel replay game.reel --window --gpu nvidia"
)]
pub struct Args {
    /// The capture
    file: PathBuf,
    /// Only these frames; earlier ones are run unseen, from the last keyframe
    #[arg(long, value_name = "A[-B]")]
    frames: Option<FrameRange>,
    /// Save each frame as DIR/frame-000042.png
    #[arg(long, value_name = "DIR")]
    screenshots: Option<PathBuf>,
    #[command(flatten)]
    extras: Extras,
    /// Compare the results with those that `capture --checksums` stored
    #[arg(long)]
    verify: bool,
    /// Run under the Khronos validation layer
    #[arg(long)]
    validate: bool,
    /// Replay N times in all
    #[arg(long = "loop", value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    loops: u32,
    /// Show the frames in a window
    #[arg(long)]
    window: bool,
    /// The GPU: its number or part of its name in `vkreel doctor`, or a driver's manifest
    #[arg(long, value_name = "N|NAME")]
    gpu: Option<String>,
    /// Give up if the GPU takes longer than this to finish any work [default: 120]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..))]
    wait_limit: Option<u64>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let capture = vkreel_api::open(&args.file)?;
    // The log comes first, so that it is there even if the driver crashes.
    args.extras.open_log()?.write([Ok(capture.clone())], args.frames)?;
    let options = ReplayOptions {
        frames: args.frames,
        screenshots: args.screenshots,
        screenshot_frames: args.extras.screenshot_frames.unwrap_or_default(),
        verify: args.verify,
        validate: args.validate,
        repeats: args.loops - 1,
        window: args.window || args.extras.hud,
        hud: args.extras.hud,
        gpu: args.gpu,
        wait_limit: args.wait_limit.map(Duration::from_secs),
        exit_on_crash: true,
    };
    let bar = progress::count("Replaying", 0);
    let report = vkreel_api::replay(&capture, &options, move |done, total| {
        bar.set_length(total);
        bar.set_position(done);
    })?;
    let status = tell(&capture, &options, &report);
    output::print_either(args.json, &report, summary(&options, &report))?;
    Ok(status)
}

/// Says on stderr all that went wrong or was changed.
pub fn tell(capture: &Reader, options: &ReplayOptions, report: &ReplayReport) -> Status {
    let played = &report.played;
    played.adaptations.iter().for_each(output::note);
    played.limitations.iter().for_each(output::warn);
    played.checks.failures.iter().for_each(output::note);
    for error in &report.validation {
        let times = counted(error.count, "time");
        output::note(format_args!("{} ({times}): {}", error.id, error.message));
    }
    let is_whole = Status::after_reading(capture) == Status::Done;
    let has_nothing_to_verify = options.verify && played.checks.passed + played.checks.failed == 0;
    let nothing = || {
        "there is nothing to verify: the capture was made without --checksums, or these frames have no picture, and no result that was final while they lasted".to_owned()
    };
    let error = played.error.clone().or_else(|| has_nothing_to_verify.then(nothing));
    error
        .iter()
        .for_each(|error| output::note(format_args!("error: {error}")));
    if played.checks.failed + played.validation_errors > 0 {
        Status::Differs
    } else {
        Status::done_if(error.is_none() && is_whole && played.limitations.is_empty())
    }
}

fn summary(options: &ReplayOptions, report: &ReplayReport) -> String {
    let played = &report.played;
    let gpu = played.gpu.as_ref().map(|gpu| format!(" on {gpu}")).unwrap_or_default();
    let mut lines = vec![format!(
        "Replayed {} in {:.2} s{gpu}",
        counted(played.frames, "frame"),
        played.seconds
    )];
    let passed = played.checks.passed;
    let failed = played.checks.failed;
    if passed + failed > 0 {
        lines.push(format!("{} passed, {failed} failed", counted(passed, "check")));
    }
    let (shown, more) = played
        .unchecked
        .split_at(played.unchecked.len().min(MAX_UNCHECKED_LINES));
    lines.extend(shown.iter().map(|text| format!("Not checked: {text}")));
    if !more.is_empty() {
        lines.push(format!("Not checked: {} more, which --json lists", more.len()));
    }
    if options.validate {
        lines.push(counted(played.validation_errors, "validation error"));
    }
    lines.join("\n")
}
