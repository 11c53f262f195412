use std::path::PathBuf;

use crate::output::{self, counted};
use crate::{Status, progress};

/// Read every block of a capture and check it, with no GPU
#[derive(clap::Args)]
#[command(after_help = "The exit status is 3 if the file is damaged or cut off.

Example:
  vkreel check game.reel")]
pub struct Args {
    /// The capture
    file: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let capture = vkreel_api::open(&args.file)?;
    let bar = progress::bytes("Checking", capture.file_size());
    let report = vkreel_api::check(&capture, move |read| bar.set_position(read));
    if args.json {
        output::print_json(&report)?;
    }
    if let Some(damage) = report.damage {
        anyhow::bail!(damage);
    }
    if !args.json {
        let frames = counted(report.frames, "frame");
        let calls = counted(report.calls, "call");
        output::print(format_args!("{} is intact: {frames}, {calls}", args.file.display()))?;
    }
    Ok(Status::Done)
}
