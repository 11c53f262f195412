use std::io;

use vkreel_api::{Checkup, HiddenExtension, Verdict};

use crate::{Status, output};

/// Check this machine's set-up, and list the extensions that are hidden from captured programs
#[derive(clap::Args)]
#[command(after_help = "The exit status is 3 if vkreel cannot capture and replay here.")]
pub struct Args {
    /// Also list the extensions that are captured, and those that are inspected too
    #[arg(long)]
    extensions: bool,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let checkup = vkreel_api::doctor();
    if args.json {
        output::print_json(&checkup)?;
    } else {
        print(&checkup, args.extensions)?;
    }
    match checkup.checks.iter().find(|check| check.verdict == Verdict::Failed) {
        Some(check) => anyhow::bail!("{}: {}", check.name, check.detail),
        None => Ok(Status::Done),
    }
}

fn print(checkup: &Checkup, lists_all: bool) -> io::Result<()> {
    let word = |verdict| match verdict {
        Verdict::Ok => "ok",
        Verdict::Missing => "missing",
        Verdict::Failed => "FAILED",
    };
    let checks = checkup.checks.iter();
    output::print_table(&[], checks.map(|it| [word(it.verdict), it.name, &it.detail]))?;
    for gpu in &checkup.gpus {
        let device = &gpu.device;
        let driver = Some(&device.driver).filter(|name| !name.is_empty());
        output::print(format_args!(
            "\nGPU {}: {}\n  {}, Vulkan {}\n  {} extensions captured, {} hidden",
            gpu.index,
            device.name,
            driver.unwrap_or(&device.driver_version),
            device.api_version,
            gpu.captured_extensions.len(),
            gpu.hidden_extensions.len(),
        ))?;
        for name in gpu.captured_extensions.iter().filter(|_| lists_all) {
            let is_inspected = gpu.inspected_extensions.contains(name);
            let level = if is_inspected { "inspected" } else { "captured" };
            output::print(format_args!("    {name}: {level}"))?;
        }
        print_hidden(&gpu.hidden_extensions)?;
    }
    if !checkup.hidden_instance_extensions.is_empty() {
        output::print("\nHidden instance extensions")?;
    }
    print_hidden(&checkup.hidden_instance_extensions)
}

fn print_hidden(extensions: &[HiddenExtension]) -> io::Result<()> {
    extensions
        .iter()
        .try_for_each(|hidden| output::print(format_args!("    {}: hidden, as {}", hidden.name, hidden.reason)))
}
