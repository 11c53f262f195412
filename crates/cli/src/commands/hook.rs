use std::path::PathBuf;

use serde_json::json;
use vkreel_api::control::{self, Hook};

use super::options::OptionFlags;
use crate::{Status, output};

/// Put programs in standby however they are started
#[derive(clap::Args)]
#[command(after_help = "Example:
  vkreel hook start steamapps/common/Game -o ~/captures/game.reel
  vkreel targets                          Once the game runs; or press F12 in it
  vkreel hook stop")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Install the hook for this user
    Start {
        /// Wake in programs whose executable has this text in its path, and in their children
        #[arg(value_name = "TEXT")]
        path_match: String,
        /// Name captures STEM_frameN.reel after this [default: the program's name, in ~/.cache/vkreel/captures]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        #[command(flatten)]
        options: OptionFlags,
    },
    /// Remove the hook. Programs that it has woken in stay in standby until they end
    Stop,
    /// Say whether the hook is active
    Status {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    match args.action {
        Action::Start {
            path_match,
            output,
            options,
        } => {
            control::start_hook(&Hook {
                path_match,
                path_template: output,
                options: options.options(),
            })?;
            output::note("the hook is active until `vkreel hook stop`");
        }
        Action::Stop if control::stop_hook()? => output::note("the hook is removed"),
        Action::Stop => output::note("there is no hook"),
        Action::Status { json } => match control::hook_status()? {
            Some(status) if json => output::print_json(&status)?,
            Some(status) if status.is_active => {
                output::print(format_args!("active for paths with {:?}", status.hook.path_match))?;
            }
            Some(_) => output::print("inactive: its recorder has ended; `vkreel hook stop` removes its files")?,
            None => output::print_either(json, &json!({"active": false}), "inactive")?,
        },
    }
    Ok(Status::Done)
}
