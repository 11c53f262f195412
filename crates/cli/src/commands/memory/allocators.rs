//! The replayed allocators, side by side with the program.

use std::io;

use vkreel_api::memory::{AllocatorResult, MemoryReport};

use super::report::section;
use crate::output::{self, bytes, text_if};

fn milliseconds(seconds: f64) -> String {
    format!("{:.3} ms", seconds * 1e3)
}

pub fn print(report: &MemoryReport) -> io::Result<()> {
    let Some(first) = report.allocators.first() else {
        return Ok(());
    };
    let program = [
        format!("program{}", text_if(report.is_estimate, " (estimated)")),
        String::new(),
        String::new(),
        report.blocks.to_string(),
        report.peak_blocks.to_string(),
        bytes(report.peak_bytes),
        bytes(report.peak_used_bytes),
        bytes(report.waste_bytes),
    ];
    let row = |result: &AllocatorResult| {
        let failed = text_if(result.failed_calls > 0, format!(" ({} failed)", result.failed_calls));
        [
            result.name.clone(),
            milliseconds(result.seconds),
            format!("{}{failed}", result.calls),
            result.blocks.to_string(),
            result.peak_blocks.to_string(),
            bytes(result.peak_bytes),
            bytes(result.peak_used_bytes),
            bytes(result.waste_bytes),
        ]
    };
    let model = text_if(first.is_simulated, "a model of ");
    let title = format!("Replayed on {model}{}", first.device);
    let header = [
        "Allocator",
        "Time",
        "Calls",
        "Blocks",
        "Peak blocks",
        "Peak",
        "Peak used",
        "Waste",
    ];
    let rows = [program].into_iter().chain(report.allocators.iter().map(row));
    section(&title, header, rows)?;
    if report.allocators.len() == 1 {
        let types = first
            .types
            .iter()
            .map(|it| [it.memory_type.to_string(), it.blocks.to_string(), bytes(it.block_bytes)]);
        section("Device memory allocated", ["Type", "Blocks", "Size"], types)?;
    }
    report.allocators.iter().try_for_each(print_details)?;
    let mut told: Vec<_> = report.notes.iter().collect();
    for warning in report.allocators.iter().flat_map(|result| &result.warnings) {
        if !told.contains(&warning) {
            output::warn(warning);
            told.push(warning);
        }
    }
    Ok(())
}

fn print_details(result: &AllocatorResult) -> io::Result<()> {
    let peaks = result.statistics.iter().map(|peaks| {
        [
            peaks.scope.clone(),
            peaks.blocks.to_string(),
            peaks.allocations.to_string(),
            peaks.unused_ranges.to_string(),
            bytes(peaks.bytes),
            bytes(peaks.used_bytes),
            bytes(peaks.unused_bytes),
        ]
    });
    let header = ["", "Blocks", "Allocations", "Unused ranges", "Total", "Used", "Unused"];
    section(&format!("Peaks under {}", result.name), header, peaks)?;
    let runs = result.defragmentations.iter().map(|run| {
        let [moved, freed] = [run.allocations_moved, run.blocks_freed].map(|count| count.to_string());
        [
            run.line.to_string(),
            milliseconds(run.seconds),
            moved,
            bytes(run.bytes_moved),
            freed,
            bytes(run.bytes_freed),
        ]
    });
    let header = ["Line", "Time", "Allocations moved", "Size", "Blocks freed", "Size"];
    section(&format!("Defragmentation under {}", result.name), header, runs)
}
