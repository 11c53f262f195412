use std::path::PathBuf;
use std::time::Duration;

use vkreel_api::control::{self, Trigger};

use crate::{Status, output};

/// Capture frames of a running program, a file each, and print their paths
#[derive(clap::Args)]
#[command(after_help = "Examples:
  vkreel capture --standby -o game.reel -- ./game &
  vkreel trigger $!                       The next frame
  vkreel trigger $! --frame 500 --count 3")]
pub struct Args {
    /// A process that `vkreel targets` lists, or one that started it
    pid: u32,
    /// The first frame, in place of the next
    #[arg(long, value_name = "N")]
    frame: Option<u32>,
    /// How many frames
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// Disconnect a client that is connected to the program
    #[arg(long)]
    force: bool,
    /// Give up after this long
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u64>,
    /// The machine that the program runs on, if it was started there with --listen
    #[arg(long)]
    host: Option<String>,
    /// Copy the captures into this folder, and print the copies' paths
    #[arg(long, value_name = "DIR")]
    copy_to: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let trigger = Trigger {
        host: args.host.unwrap_or_default(),
        frame: args.frame,
        count: args.count,
        force: args.force,
        timeout: args.timeout.map(Duration::from_secs),
        copy_to: args.copy_to,
    };
    let mut captures = Vec::new();
    let mut printed = Ok(());
    let outcome = control::trigger(args.pid, &trigger, &mut |capture| {
        captures.push(capture.clone());
        if !args.json && printed.is_ok() {
            printed = output::print(output::escape(capture.path.display()));
        }
    });
    if args.json && !captures.is_empty() {
        output::print_json(&captures)?;
    }
    outcome?;
    Ok(printed.map(|()| Status::Done)?)
}
