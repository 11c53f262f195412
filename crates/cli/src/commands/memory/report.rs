//! The memory report, laid out for reading.

use std::io;

use vkreel_api::memory::{
    MemoryDifference, MemoryKind, MemoryObject, MemoryObjects, MemoryReport, MemoryUse, ResourceGroup,
};

use crate::output::{self, bytes, counted, text_if};

/// Prints nothing if there are no rows.
pub fn section<const N: usize>(
    title: &str,
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> io::Result<()> {
    let mut rows = rows.peekable();
    if rows.peek().is_some() {
        output::print(format_args!("\n{title}"))?;
        output::print_table(&header, rows)?;
    }
    Ok(())
}

fn word(kind: MemoryKind) -> String {
    format!("{kind:?}").to_lowercase()
}

fn amount(objects: &MemoryObjects, noun: &str) -> String {
    format!("{}, {}", counted(objects.count as u64, noun), bytes(objects.bytes))
}

pub fn print(report: &MemoryReport, verbosity: u8, limit: usize) -> io::Result<()> {
    output::print_labelled(totals(report))?;
    if verbosity == 0 {
        return Ok(());
    }
    let scopes = report.heaps.iter().chain(&report.types).map(|scope| {
        let device = text_if(report.devices.len() > 1, format!("GPU {}, ", scope.device));
        let what = scope
            .memory_type
            .map_or(bytes(scope.heap_bytes), |index| format!("type {index}"));
        let name = format!("{device}heap {}, {what}", scope.heap);
        [
            name,
            scope.blocks.to_string(),
            bytes(scope.peak_bytes),
            bytes(scope.peak_used_bytes),
            scope.flags.join(" | "),
        ]
    });
    section("Heaps and types", ["", "Blocks", "Peak", "Peak used", "Flags"], scopes)?;
    print_groups("By kind", "Class", &report.by_kind)?;
    if report.by_name.iter().any(|group| group.name.is_some()) {
        print_groups("By name", "Name", &report.by_name)?;
    }
    print_list("Live at the peak", "resource", &report.live_at_peak)?;
    let aliases = report.aliases.iter().map(|alias| {
        let named = |(id, name): (&u64, &Option<String>)| name.clone().unwrap_or(id.to_string());
        let resources = alias.resources.iter().zip(&alias.names);
        let mut names: Vec<_> = resources.take(limit).map(named).collect();
        names.extend((alias.resources.len() > limit).then(|| "...".to_owned()));
        [
            alias.block.to_string(),
            alias.offset.to_string(),
            bytes(alias.shared_bytes),
            names.join(", "),
        ]
    });
    section("Aliases", ["Block", "Offset", "Shared", "Resources"], aliases)?;
    print_list("Unused", "resource", &report.unused)?;
    let churn = report.churn.iter().map(|row| {
        let largest = format!(" to {}", bytes(row.max_bytes));
        let sizes = bytes(row.min_bytes) + &text_if(row.min_bytes != row.max_bytes, largest);
        let frames = format!("{} of {}-{}", row.frames, row.first_frame, row.last_frame);
        [
            word(row.kind),
            row.count.to_string(),
            frames,
            sizes,
            bytes(row.total_bytes),
            row.names.join(", "),
        ]
    });
    let header = ["Kind", "Count", "Frames", "Each", "Total", "Names"];
    section("Made and freed every frame", header, churn)?;
    let leaks = &report.leaks[..limit.min(report.leaks.len())];
    print_objects(&format!("Leaks: {}", report.leaks.len()), leaks)?;
    for leak in leaks.iter().filter(|leak| !leak.stack.is_empty()) {
        let title = format!("The leaked {} {}", word(leak.kind), leak.id);
        section(&title, ["Made in"], leak.stack.iter().map(|line| [line.clone()]))?;
    }
    for field in &report.statistics.fields {
        let rows = field.values.iter().map(|it| [it.count.to_string(), it.value.clone()]);
        section(&field.field, ["Count", "Value"], rows)?;
    }
    report.notes.iter().for_each(output::note);
    Ok(())
}

fn totals(report: &MemoryReport) -> Vec<(&'static str, String)> {
    let calls = &report.statistics;
    let estimate = if report.is_estimate { " (estimated)" } else { "" };
    let at = report.peak_at.iter();
    let at: String = at
        .map(|at| format!(", in frame {} at step {}", at.frame, at.step))
        .collect();
    let busiest = calls.busiest_thread_share * 100.0;
    let threads = counted(calls.threads as u64, "thread");
    let frames = counted(report.frames as u64, "frame");
    let work = format!(
        "{} on {threads} (the busiest made {busiest:.0}%)",
        counted(calls.calls, "allocator call")
    );
    let peak = bytes(report.peak_bytes);
    let waste = bytes(report.waste_bytes);
    let mut rows = vec![
        ("GPU", report.devices.join(", ")),
        ("Run", format!("{frames}, {:.3} s, {work}", calls.seconds)),
        ("Allocations", report.allocations.to_string()),
        ("Buffers", calls.buffers.to_string()),
        ("Images", format!("{} ({} linear)", calls.images, calls.linear_images)),
        ("Peak", format!("{peak} allocated{at}, {waste} of it empty{estimate}")),
        ("Peak used", format!("{}{estimate}", bytes(report.peak_used_bytes))),
        ("Leaks", report.leaks.len().to_string()),
    ];
    rows.splice(5..5, (calls.pools > 0).then(|| ("Pools", calls.pools.to_string())));
    if report.live_at_end.count > 0 {
        let live = amount(&report.live_at_end, "resource");
        rows.push(("Live at the end", format!("{live} (the file ends before teardown)")));
    }
    rows
}

fn print_groups(title: &str, column: &str, groups: &[ResourceGroup]) -> io::Result<()> {
    let rows = groups.iter().map(|group| {
        [
            group.kind.map_or("mixed".to_owned(), word),
            group.name.clone().unwrap_or("(no name)".to_owned()),
            group.count_at_peak.to_string(),
            bytes(group.bytes_at_peak),
            group.count.to_string(),
            bytes(group.total_bytes),
        ]
    });
    let header = ["Kind", column, "At the peak", "Size", "In the run", "Size"];
    section(title, header, rows)
}

fn print_list(title: &str, noun: &str, list: &MemoryObjects) -> io::Result<()> {
    print_objects(&format!("{title}: {}", amount(list, noun)), &list.objects)
}

fn print_objects(title: &str, objects: &[MemoryObject]) -> io::Result<()> {
    let rows = objects.iter().map(|object| {
        let remark = text_if(object.used == Some(MemoryUse::OnlyWritten), " (only written)");
        [
            object.id.to_string(),
            word(object.kind),
            format!("{}{}", if object.is_estimate { "~" } else { "" }, bytes(object.bytes)),
            format!("frame {}, line {}", object.created.frame, object.created.line),
            object.name.clone().unwrap_or_default(),
            format!("{}{remark}", object.description),
        ]
    });
    section(title, ["Id", "Kind", "Size", "Made in", "Name", ""], rows)
}

pub fn print_difference(difference: &MemoryDifference) -> io::Result<()> {
    let signed = |change: i64| format!("{}{}", if change < 0 { "-" } else { "+" }, bytes(change.unsigned_abs()));
    let MemoryDifference {
        from_frame, to_frame, ..
    } = difference;
    let allocated = signed(difference.bytes);
    let used = signed(difference.used_bytes);
    output::print(format_args!(
        "\nFrom frame {from_frame} to frame {to_frame}: {allocated} allocated, {used} used"
    ))?;
    print_list("Added", "block", &difference.added_blocks)?;
    print_list("Added", "resource", &difference.added_resources)?;
    print_list("Removed", "block", &difference.removed_blocks)?;
    print_list("Removed", "resource", &difference.removed_resources)
}
