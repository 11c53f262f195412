use std::path::PathBuf;

use crate::Status;

/// Replay for the film strip of the viewer that started this process
#[derive(clap::Args)]
#[command(hide = true)]
pub struct Args {
    /// The capture
    file: PathBuf,
    /// The first frame to give
    #[arg(long)]
    first: u64,
    /// The GPU to replay on
    #[arg(long)]
    gpu: Option<String>,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    vkreel_api::serve_thumbnails(&vkreel_api::open(&args.file)?, args.first, args.gpu.as_deref())?;
    Ok(Status::Done)
}
