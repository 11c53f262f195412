use crate::Status;

/// Use the GPU for the vkreel process that started this one
#[derive(clap::Args)]
#[command(hide = true)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<Status> {
    vkreel_api::serve_worker()?;
    Ok(Status::Done)
}
