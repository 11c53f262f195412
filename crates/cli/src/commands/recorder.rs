use super::capture::{supervise, tell};
use crate::Status;

/// Record for the vkreel process that started this one, and outlive it
#[derive(clap::Args)]
#[command(hide = true)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<Status> {
    if let Some(launched) = vkreel_api::recorder::serve_detached()? {
        tell(&supervise(launched)?);
    }
    Ok(Status::Done)
}
