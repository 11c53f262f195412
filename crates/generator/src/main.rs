//! Checks vkreel's answers about random scenes against a model of Vulkan. `docs/testing.md` has the manual.
#![allow(unsafe_code)]

mod campaign;
mod check;
mod generate;
mod model;
mod program;
mod random;
mod scene;
mod shrink;
mod worker;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;

use crate::campaign::{Campaign, describe};
use crate::check::{Blame, Case, Tool, case_of};
use crate::generate::Device;
use crate::worker::Worker;

const AFTER_HELP: &str = "\
Exit status:
  0  all agreed
  1  vkreel has a fault
  3  could not do it
  4  vkreel has none, but the program failed without it";

/// Check vkreel's answers about random scenes against a model of Vulkan
#[derive(Parser)]
#[command(after_help = AFTER_HELP)]
enum Command {
    /// Check a range of seeds
    Run(Campaign),
    /// Print a seed's scene and questions for this device
    Print { seed: u64 },
    /// Check some cases, and print all of their faults
    Check {
        /// Seeds, or files with a printed case
        #[arg(required = true)]
        cases: Vec<String>,
        #[command(flatten)]
        tool: Tool,
    },
    /// Print the smallest case that still has the first fault
    Shrink {
        /// A seed, or a file with a printed case
        case: String,
        #[command(flatten)]
        tool: Tool,
        /// The first fault whose kind has this text
        #[arg(long, default_value = "")]
        kind: String,
    },
    /// Run the scene in a file as a plain Vulkan program, and compare its results with the model
    Program { file: PathBuf },
    /// The vkreel command that is built in
    #[command(disable_help_flag = true)]
    Vkreel {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    #[command(hide = true)]
    Worker(Tool),
}

/// `device` is examined for the first seed, and kept for the others.
fn load(case: &str, device: &mut Option<Device>) -> Result<Case> {
    let Ok(seed) = case.parse() else {
        return read_case(case.as_ref());
    };
    let examined = device.take().map_or_else(Device::examine, Ok)?;
    Ok(case_of(seed, device.insert(examined)))
}

fn read_case(path: &Path) -> Result<Case> {
    let text = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(serde_json::from_slice(&text)?)
}

fn status_of(blames: impl IntoIterator<Item = Blame>) -> u8 {
    match blames.into_iter().min() {
        None => 0,
        Some(Blame::Vkreel) => 1,
        Some(Blame::Driver) => 4,
    }
}

fn run(command: Command) -> Result<u8> {
    match command {
        Command::Run(campaign) => return Ok(status_of(campaign.run()?)),
        Command::Print { seed } => println!("{}", serde_json::to_string(&case_of(seed, &Device::examine()?))?),
        Command::Check { cases, tool } => {
            let (mut worker, mut blames, mut device) = (Worker::new(&tool), Vec::new(), None);
            for case in cases {
                for fault in worker.check(&load(&case, &mut device)?, true)?.faults {
                    println!("{case}: {}", describe(&fault));
                    blames.push(fault.blame);
                }
            }
            return Ok(status_of(blames));
        }
        Command::Shrink { case, kind, tool } => {
            let (case, mut worker) = (load(&case, &mut None)?, Worker::new(&tool));
            let faults = worker.check(&case, true)?.faults;
            let fault = faults
                .iter()
                .find(|it| it.kind.contains(&kind))
                .context("the case has no such fault")?;
            let (case, fault) = shrink::shrink(&mut worker, &case, fault)?;
            eprintln!("{}", describe(&fault));
            println!("{}", serde_json::to_string(&case)?);
        }
        Command::Program { file } => {
            let _watchdog = worker::watchdog();
            let scene = read_case(&file)?.scene;
            if let Some(difference) = program::run(&scene, &model::Model::of(&scene)?.state)? {
                eprintln!("{difference}");
                return Ok(status_of([Blame::Driver]));
            }
        }
        Command::Vkreel { arguments } => {
            vkreel_api::set_own_command(vec![std::env::current_exe()?.into(), "vkreel".into()]);
            return Ok(vkreel_cli::run([OsString::from("vkreel")].into_iter().chain(arguments)));
        }
        Command::Worker(tool) => worker::serve(&tool)?,
    }
    Ok(0)
}

fn main() -> ExitCode {
    ExitCode::from(run(Command::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        3
    }))
}
