use std::path::PathBuf;

use vkreel_api::FrameRange;
use vkreel_audit::{AuditOptions, AuditReport};

use crate::output::{self, counted};
use crate::{Status, progress};

/// Check that vkreel's answers about a frame agree with each other
#[derive(clap::Args)]
#[command(
    after_help = "It reaches the same facts in independent ways, at events and pixels that a seed picks. The exit \
status is 1 if two answers disagree, which is a fault of vkreel's or of the driver's.

Examples:
  vkreel audit game.reel
  vkreel audit game.reel --frames 100-102 --samples 50 --seed 7"
)]
pub struct Args {
    /// The capture
    file: PathBuf,
    /// These frames; by default the one that `inspect` takes
    #[arg(long, value_name = "A[-B]")]
    frames: Option<FrameRange>,
    /// How many events of each frame to examine
    #[arg(long, value_name = "N", default_value_t = AuditOptions::default().samples)]
    samples: u32,
    /// Picks the events and the pixels
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The GPU: its number or part of its name in `vkreel doctor`, or a driver's manifest
    #[arg(long, value_name = "N|NAME")]
    gpu: Option<String>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let capture = vkreel_api::open(&args.file)?;
    let options = AuditOptions {
        frames: args.frames,
        samples: args.samples,
        seed: args.seed,
        gpu: args.gpu,
        exit_on_crash: true,
    };
    let bar = progress::count("Auditing", 0);
    let report = vkreel_audit::audit(&capture, &options, move |done, total| {
        bar.set_length(total);
        bar.set_position(done);
    })?;
    report.limitations.iter().for_each(output::warn);
    output::print_either(args.json, &report, summary(&report))?;
    Ok(match report.checks.failed {
        0 => Status::after_reading(&capture),
        _ => Status::Differs,
    })
}

fn summary(report: &AuditReport) -> String {
    let mut lines = Vec::new();
    for failure in &report.failures {
        let event = failure.event_id.map(|id| format!(", event {id}")).unwrap_or_default();
        let resource = failure.resource_name.as_ref().map(|name| format!(", '{name}'"));
        let place = format!("frame {}{event}{}", failure.frame, resource.unwrap_or_default());
        lines.push(output::escape(format_args!(
            "{} ({place}): {}",
            failure.check, failure.message
        )));
    }
    let left_out = report.not_checked.iter();
    lines.extend(left_out.map(|text| output::escape(format_args!("Not checked: {text}"))));
    let kinds = Vec::from_iter(
        report
            .by_check
            .iter()
            .map(|(check, it)| format!("{check} {}", it.passed)),
    );
    lines.push(format!(
        "{} passed, {} failed ({})",
        counted(report.checks.passed, "check"),
        report.checks.failed,
        kinds.join(", ")
    ));
    lines.join("\n")
}
