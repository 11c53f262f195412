use std::path::PathBuf;

use vkreel_api::{FrameRange, GpuChoice, TrimOptions};

use crate::output::{self, counted};
use crate::{Status, progress};

/// Cut frames out of a capture, as a capture that stands alone
#[derive(clap::Args)]
#[command(
    after_help = "The frames before the cut are replayed, from the nearest keyframe. Frames keep their numbers and \
their checksums. The exit status is 3 if the new capture may not replay exactly.

Examples:
  vkreel trim game.reel --frames 500 -o frame.reel
  vkreel trim game.reel --frames 500-509 -o ten.reel"
)]
pub struct Args {
    /// The capture
    file: PathBuf,
    /// The frame, or the first and the last
    #[arg(long, value_name = "A[-B]")]
    frames: FrameRange,
    /// The new capture
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Also keep the resources that these frames do not use
    #[arg(long)]
    all_resources: bool,
    /// Leave out the command line, paths and the host's name
    #[arg(long)]
    anonymous: bool,
    /// The GPU to replay on: its number, part of its name, or a driver's manifest
    #[arg(long, value_name = "N|NAME")]
    gpu: Option<GpuChoice>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let capture = vkreel_api::open(&args.file)?;
    let mut options = TrimOptions::default();
    (options.all_resources, options.gpu) = (args.all_resources, args.gpu.unwrap_or_default());
    options.anonymous = args.anonymous;
    let bar = progress::count("Replaying", args.frames.first);
    let trimmed = vkreel_api::trim(&capture, args.frames, &args.output, &options, move |frame| {
        bar.set_position(frame)
    })?;
    if trimmed.first_frame != args.frames.first {
        output::warn(format_args!(
            "the capture begins at frame {}: at frame {}, submitted work waited for a signal not yet given",
            trimmed.first_frame, args.frames.first
        ));
    }
    trimmed.limitations.iter().for_each(output::warn);
    let frames = counted(trimmed.frames, "frame");
    let size = output::bytes(trimmed.file_size);
    let text = format!("Wrote {}: {frames}, {size}", args.output.display());
    output::print_either(args.json, &trimmed, text)?;
    Ok(Status::done_if(trimmed.limitations.is_empty()))
}
