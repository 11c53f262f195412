use std::path::PathBuf;

use serde_json::json;
use vkreel_api::control::{self, Injection};

use super::options::OptionFlags;
use crate::{Status, output};

/// Give new capture options to a program that is in standby or under the hook
#[derive(clap::Args)]
#[command(after_help = "The options replace all that the program had. It prints the port of target control.")]
pub struct Args {
    /// A process that `vkreel targets` lists, or one that started it
    pid: u32,
    /// Name later captures STEM_frameN.reel after this
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Return only when the program has ended
    #[arg(long)]
    wait: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: OptionFlags,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let injection = Injection {
        environment: Vec::new(),
        path_template: args.output,
        options: args.options.options(),
        wait_for_exit: args.wait,
    };
    let ident = control::inject(args.pid, &injection)?;
    output::print_either(args.json, &json!({"ident": ident}), ident)?;
    Ok(Status::Done)
}
