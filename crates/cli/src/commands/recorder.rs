use crate::{Status, supervise};

/// Record for the vkreel process that started this one, and outlive it
#[derive(clap::Args)]
#[command(hide = true)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<Status> {
    if let Some(launched) = vkreel_api::recorder::serve_detached()? {
        super::capture::tell(&supervise::to_the_end(launched)?);
    }
    Ok(Status::Done)
}
