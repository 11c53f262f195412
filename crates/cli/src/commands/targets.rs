use vkreel_api::control;

use crate::{Status, output};

/// List the running programs that can be asked for a capture
#[derive(clap::Args)]
#[command(after_help = "These are the programs in standby or under the hook, and RenderDoc's targets.")]
pub struct Args {
    /// Look on another machine, whose targets were started with --listen
    #[arg(long)]
    host: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let targets = control::targets_on(&args.host.unwrap_or_default())?;
    if args.json {
        output::print_json(&targets)?;
    } else if targets.is_empty() {
        output::note("no target is running; start one with `vkreel capture --standby`");
    } else {
        let rows = targets.into_iter().map(|target| {
            [
                known(target.pid),
                target.name,
                target.ident.to_string(),
                known(target.frame),
                known(target.captures),
                known(target.client),
            ]
        });
        output::print_table(&["PID", "PROGRAM", "PORT", "FRAME", "CAPTURES", "CLIENT"], rows)?;
    }
    Ok(Status::Done)
}

fn known(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "-".to_owned(), |value| value.to_string())
}
