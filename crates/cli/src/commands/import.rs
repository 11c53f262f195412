use std::path::PathBuf;

use crate::Status;
use crate::output::{self, counted};

/// Convert a RenderDoc .rdc or a GFXReconstruct .gfxr into a .reel
#[derive(clap::Args)]
#[command(
    after_help = "Every command also opens these files directly, and converts them through a cache.
The exit status is 3 if only part of the file could be converted.

Examples:
  vkreel import frame.rdc -o frame.reel
  vkreel import run.gfxr -o run.reel"
)]
pub struct Args {
    /// The .rdc or .gfxr file
    file: PathBuf,
    /// The capture to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Print what was converted as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let (converted, capture) = vkreel_api::import_and_open(&args.file, &args.output)?;
    let origin = &converted.origin;
    let frames = counted(capture.frames().len() as u64, "frame");
    let calls = counted(capture.summary().calls, "call");
    let tool = &capture.description().tool;
    let text = format!("Wrote {}: {frames}, {calls}, from {tool}", args.output.display());
    output::print_either(args.json, &converted, text)?;
    for note in &origin.notes {
        output::note(format_args!("note: {note}"));
    }
    let mut faults = converted.limitations.clone();
    faults.extend(origin.damage.clone().into_iter().chain(origin.why_not_replayable()));
    faults.iter().for_each(output::warn);
    Ok(Status::done_if(faults.is_empty()))
}
