use crate::Status;

/// Replay one side of a diff for the vkreel process that started this one
#[derive(clap::Args)]
#[command(hide = true)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<Status> {
    vkreel_api::compare::serve_worker()
        .map_err(vkreel_api::Error::io("talk to the process that started this worker"))?;
    Ok(Status::Done)
}
