mod allocators;
mod report;

use std::path::{Path, PathBuf};

use clap::ArgAction;
use clap::builder::BoolishValueParser;
use serde::Serialize;
use vkreel_api::Error;
use vkreel_api::files::{Destination, check_folder};
use vkreel_api::memory::{self, Allocator, AllocatorResult, LineRanges, MemoryDifference, MemoryReport, ReplayOptions};

use crate::{Status, output};

/// Show where GPU memory goes, and replay allocations through VMA
#[derive(clap::Args)]
// After `--allocator`, the file would be taken for another name.
#[command(override_usage = "vkreel memory <FILE> [OPTIONS]")]
#[command(
    after_help = "The exit status is 3 if the file is not complete or a replayed call fails.

Examples:
  vkreel memory game.reel                          The peak, leaks, unused resources and churn
  vkreel memory game.reel --diff 100 200           What grew between two frames
  vkreel memory game.reel --allocator all          The same allocations under other strategies
  vkreel memory game.reel --export game.csv
  vkreel memory game.csv -i 10 --MemStats 1 --DumpDetailedStatsAfterLine 500"
)]
pub struct Args {
    /// A capture, or a VMA recording (.csv)
    file: PathBuf,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// The most rows in each list
    #[arg(long, value_name = "N", default_value_t = 10)]
    limit: usize,
    /// Also show what changed from the end of one frame to the end of another
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"], action = ArgAction::Set)]
    diff: Vec<u64>,
    /// Write a capture's allocations as a VMA 1.8 recording
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    /// Detail: 0 for totals alone, 2 for counts of calls and of create-info values
    #[arg(short, long, value_name = "0-2", default_value_t = 1, value_parser = clap::value_parser!(u8).range(..=2))]
    verbosity: u8,
    #[command(flatten)]
    replay: Option<Replay>,
}

// Any of these asks for a replay. The names in capitals are VmaReplay's.
#[derive(clap::Args)]
#[command(next_help_heading = "Replay")]
struct Replay {
    /// Replay under vma, min-memory, min-time, min-offset, dedicated, or all; add a block size as in vma:64M
    #[arg(long, value_name = "NAME", num_args = 1.., value_delimiter = ',')]
    allocator: Vec<String>,
    /// Replay on a model of the recorded device, with no GPU
    #[arg(long)]
    simulate: bool,
    /// The GPU, by number or part of its name
    #[arg(
        long,
        visible_alias = "PhysicalDevice",
        value_name = "N|NAME",
        conflicts_with = "simulate"
    )]
    gpu: Option<String>,
    /// Repeat this often, each time with a fresh device
    #[arg(short = 'i', long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    repetitions: Option<u32>,
    /// Replay only these lines, such as -10,15,18-25,31-
    #[arg(long, visible_alias = "Lines", value_name = "RANGES", allow_hyphen_values = true)]
    lines: Option<LineRanges>,
    /// Show the peaks of each heap and type
    #[arg(long, visible_alias = "MemStats", value_name = "0|1", num_args = 0..=1, default_missing_value = "1")]
    #[arg(value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    statistics: Option<bool>,
    /// Give allocations their names [default: 1]
    #[arg(long, visible_alias = "UserData", value_name = "0|1")]
    #[arg(value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    names: Option<bool>,
    /// Write VMA's JSON to VmaReplay_LineNNNN.json after this line
    #[arg(long, visible_alias = "DumpStatsAfterLine", value_name = "LINE")]
    dump_after_line: Vec<u32>,
    /// The same, with the map of each block
    #[arg(long, visible_alias = "DumpDetailedStatsAfterLine", value_name = "LINE")]
    detailed_dump_after_line: Vec<u32>,
    /// Defragment after this line, and write VMA's JSON before and after
    #[arg(long, visible_alias = "DefragmentAfterLine", value_name = "LINE")]
    defragment_after_line: Vec<u32>,
    /// The algorithm for that: 0 or 2 balanced, 1 fast, 4 full, 8 extensive
    #[arg(long, visible_alias = "DefragmentationFlags", value_name = "FLAGS")]
    defragmentation_flags: Option<u32>,
    /// Replay under the validation layer
    #[arg(
        long,
        visible_alias = "VK_LAYER_LUNARG_standard_validation",
        alias = "VK_LAYER_KHRONOS_validation"
    )]
    #[arg(value_name = "0|1", num_args = 0..=1, default_missing_value = "1", conflicts_with = "simulate")]
    #[arg(value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    validate: Option<bool>,
    /// Use VK_EXT_memory_budget where the GPU has it [default: 1]
    #[arg(long, visible_alias = "VK_EXT_memory_budget", value_name = "0|1")]
    #[arg(value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    memory_budget: Option<bool>,
}

#[derive(Serialize)]
struct Results {
    #[serde(flatten)]
    report: MemoryReport,
    #[serde(skip_serializing_if = "Option::is_none")]
    difference: Option<MemoryDifference>,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let (allocators, options) = args.replay.map(Replay::plan).transpose()?.unwrap_or_default();
    let input = vkreel_api::open_input(&args.file)?;
    let export = args.export.as_deref().map(Destination::claim);
    let export = export.transpose().map_err(Error::from)?;
    let dumped = [
        &options.dump_after_lines,
        &options.detailed_dump_after_lines,
        &options.defragment_after_lines,
    ];
    if dumped.iter().any(|lines| !lines.is_empty()) {
        check_folder(Path::new("."))?;
    }
    let history = memory::read(&input)?;
    let mut report = history.report(args.limit);
    if args.verbosity == 2 {
        report.statistics = history.statistics(true);
    }
    let difference = args
        .diff
        .first_chunk()
        .map(|[from, to]| history.difference(*from, *to, args.limit));
    let difference = difference.transpose().map_err(Error::from)?;
    if let Some(destination) = &export {
        let calls = history.export(destination).map_err(Error::from)?;
        output::note(format_args!(
            "wrote {} to {}",
            output::counted(calls, "call"),
            destination.name().display()
        ));
    }
    for allocator in &allocators {
        let mut result = history.replay(*allocator, &options).map_err(Error::from)?;
        write_dumps(&mut result, allocators.len() > 1)?;
        report.allocators.push(result);
    }
    let status = status(&report);
    if args.json {
        output::print_json(&Results { report, difference })?;
    } else {
        report::print(&report, args.verbosity, args.limit)?;
        difference.iter().try_for_each(report::print_difference)?;
        allocators::print(&report)?;
    }
    history.damage().into_iter().for_each(output::warn);
    Ok(status)
}

impl Replay {
    fn plan(self) -> Result<(Vec<Allocator>, ReplayOptions), Error> {
        let mut allocators = Allocator::list(&self.allocator)?;
        allocators.extend(allocators.is_empty().then(Allocator::default));
        let options = ReplayOptions {
            simulate: self.simulate,
            gpu: self.gpu,
            validate: self.validate.unwrap_or(false),
            memory_budget: self.memory_budget.unwrap_or(true),
            repetitions: self.repetitions.unwrap_or(1),
            lines: self.lines,
            statistics: self.statistics.unwrap_or(false),
            names: self.names.unwrap_or(true),
            dump_after_lines: self.dump_after_line,
            detailed_dump_after_lines: self.detailed_dump_after_line,
            defragment_after_lines: self.defragment_after_line,
            defragmentation_flags: self.defragmentation_flags.unwrap_or(0),
        };
        Ok((allocators, options))
    }
}

/// Moves each dump's text into its file. With several allocators, each name starts with its allocator's.
fn write_dumps(result: &mut AllocatorResult, has_prefix: bool) -> Result<(), Error> {
    for dump in &mut result.dumps {
        if has_prefix {
            dump.file_name = format!("{}_{}", result.name.replace(':', "-"), dump.file_name);
        }
        let path = Path::new(&dump.file_name);
        Destination::claim(path)?.write(std::mem::take(&mut dump.json).as_bytes())?;
        output::note(format_args!("wrote {}", path.display()));
    }
    Ok(())
}

fn status(report: &MemoryReport) -> Status {
    if report.allocators.iter().any(|result| result.validation_errors > 0) {
        Status::Differs
    } else {
        Status::done_if(report.complete && report.allocators.iter().all(|result| result.failed_calls == 0))
    }
}
