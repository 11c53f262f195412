//! Recordings with figures worked out by hand. They play on the simulated device.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{History, ReplayOptions, When};

const MIB: u64 = 1 << 20;

/// It calls every function that VMA records.
const EVERY_FUNCTION: &str = include_str!("../tests/every_function.csv");

fn read(text: impl AsRef<[u8]>) -> crate::Result<History> {
    crate::csv::parse(text.as_ref())?.with_estimated_layout()
}

/// The calls start at line 3.
fn of_calls(calls: &[impl AsRef<str>]) -> History {
    let lines: Vec<_> = calls
        .iter()
        .map(|call| format!("1,0.000,{}\n", call.as_ref()))
        .collect();
    read(format!(
        "Vulkan Memory Allocator,Calls recording\n1,8\n{}",
        lines.concat()
    ))
    .unwrap()
}

fn simulate(history: &History, allocator: &str, options: ReplayOptions) -> crate::AllocatorResult {
    history
        .replay(
            allocator.parse().unwrap(),
            &ReplayOptions {
                simulate: true,
                ..options
            },
        )
        .unwrap()
}

fn report_without_lines(text: impl AsRef<[u8]>) -> Value {
    fn strip(value: &mut Value) {
        match value {
            Value::Object(fields) => {
                fields.remove("line");
                fields.values_mut().for_each(strip);
            }
            Value::Array(items) => items.iter_mut().for_each(strip),
            _ => {}
        }
    }
    let mut report = json!(read(text).unwrap().report(100));
    strip(&mut report);
    report
}

#[test]
fn every_function_is_read_and_played() {
    let history = read(EVERY_FUNCTION).unwrap();
    assert_eq!(
        history.statistics(true).fields[0].values.len(),
        crate::history::Function::ALL.len()
    );
    let report = history.report(100);
    assert_eq!((report.allocations, report.statistics.pools), (10, 1));
    let leaks: Vec<_> = report
        .leaks
        .iter()
        .map(|leak| (leak.name.as_deref(), leak.bytes))
        .collect();
    // The mips of 64, 32 and 16 texels square have 256, 64 and 16 blocks of 16 bytes.
    assert_eq!(leaks, [(Some("rock, wet, 12\" wide"), 5376)]);
    let result = simulate(&history, "vma", ReplayOptions::default());
    assert_eq!(
        (result.calls, result.failed_calls, result.peak_bytes),
        (report.statistics.calls, 0, report.peak_bytes)
    );
    for dropped in ["lost allocations", "buddy", "worst-fit", "resize"] {
        assert!(
            result.warnings.iter().any(|warning| warning.contains(dropped)),
            "{dropped}"
        );
    }
}

#[test]
fn the_two_dedicated_columns_come_before_the_flags() {
    let history = of_calls(&["0,vmaAllocateMemoryForImage,4096,256,7,0,1,32,1,0,0,0,0,A0,target"]);
    let map = history.map(When::Peak, None, 9).unwrap();
    assert_eq!(
        (map.bytes, map.blocks[0].resources[0].name.as_deref()),
        (4096, Some("target"))
    );
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let each_line =
        |change: &dyn Fn(&str) -> String| EVERY_FUNCTION.lines().map(|it| change(it) + "\n").collect::<String>();
    let quote = |line: &str| {
        line.split(',')
            .map(|cell| format!("\"{}\"", cell.replace('"', "\"\"")))
            .collect::<Vec<_>>()
            .join(",")
    };
    let variants = [
        EVERY_FUNCTION.replace('\n', "\r\n").into_bytes(),
        EVERY_FUNCTION.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{EVERY_FUNCTION}").into_bytes(),
        format!("\u{feff}{EVERY_FUNCTION}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
        EVERY_FUNCTION.trim_end().into(),
        each_line(&|line| format!("\n{line}  \n,,,")).into_bytes(),
        each_line(&|line| format!("{line},,,,")).into_bytes(),
        each_line(&|line| quote(&format!("{line},,"))).into_bytes(),
        each_line(&|line| line.replace(',', ";").replace("0.0", "0,0")).into_bytes(),
        EVERY_FUNCTION
            .replace("0000000000000000", "(nil)")
            .replace("00000000000000", "0x")
            .into_bytes(),
    ];
    let expected = report_without_lines(EVERY_FUNCTION);
    for variant in variants {
        assert_eq!(
            report_without_lines(&variant),
            expected,
            "{}",
            String::from_utf8_lossy(&variant)
        );
    }
}

#[test]
fn a_bad_line_is_named_with_its_cause() {
    let error = |line: &str| {
        read(format!("Vulkan Memory Allocator,Calls recording\n1,8\n\n{line}\n"))
            .err()
            .unwrap()
            .to_string()
    };
    assert_eq!(
        error("1,0.0,0,vmaCreateBuffer,0,big,1"),
        "line 4: vmaCreateBuffer: the size is \"big\", not a whole number"
    );
    assert_eq!(
        error("1,0.0,0,vmaFreeMemory"),
        "line 4: vmaFreeMemory: the allocation is missing"
    );
    assert_eq!(
        error("1,0.0,0,vmaFreeMemory,A0,B0"),
        "line 4: vmaFreeMemory: \"B0\" follows the last column"
    );
    assert_eq!(
        error("1,0.0,0,vmaSing"),
        "line 4: \"vmaSing\" is not a function that VMA records"
    );
    assert!(error("1,0.0,0,vmaFreeMemory,7.00E+66").contains("a spreadsheet has rounded it"));
    assert!(
        read("Vulkan Memory Allocator,Calls recording\n2,0\n")
            .err()
            .unwrap()
            .to_string()
            .starts_with("line 2: the format is 2.0")
    );
}

#[test]
fn an_unknown_key_that_describes_the_device_is_named() {
    let notes = |text: &str| json!(read(text).unwrap().report(1))["notes"].to_string();
    assert!(!notes(EVERY_FUNCTION).contains("unknown"));
    assert!(notes(&EVERY_FUNCTION.replace("Heap,0,size", "Heaps,0,size")).contains(r#"\"Heaps\" is unknown"#));
}

#[test]
fn half_a_last_line_loses_nothing_before_it() {
    let history = read(&EVERY_FUNCTION[..EVERY_FUNCTION.len() - 6]).unwrap();
    assert!(history.damage().unwrap().contains("cut off"));
    assert_eq!(
        (history.report(0).allocations, history.report(0).live_at_end.count),
        (10, 1)
    );
}

/// Eight allocations of 1 MiB in a pool with blocks of 2 MiB, of which every second is then freed, by line 15.
fn fragmented() -> Vec<String> {
    let allocations = (1..=8).map(|id| format!("0,vmaAllocateMemory,{MIB},256,7,0,0,0,0,0,F0,{id},"));
    let frees = [2, 4, 6, 8].map(|id| format!("0,vmaFreeMemory,{id}"));
    [format!("0,vmaCreatePool,0,0,{},0,0,0,F0", 2 * MIB)]
        .into_iter()
        .chain(allocations)
        .chain(frees)
        .collect()
}

#[test]
fn defragmenting_packs_half_empty_blocks_within_the_recorded_limits() {
    let options = ReplayOptions {
        defragment_after_lines: vec![15],
        ..Default::default()
    };
    let result = simulate(&of_calls(&fragmented()), "vma", options);
    assert_eq!(
        (result.blocks, result.peak_bytes, result.defragmentations[0].bytes_moved),
        (4, 8 * MIB, 2 * MIB)
    );
    assert_eq!(result.dumps[1].file_name, "VmaReplay_Line0015_Defragment_2After.json");

    let history = of_calls(
        &[
            fragmented(),
            vec![format!("0,vmaDefragmentationBegin,0,,F0,{},1,0,0,0,C0", u64::MAX)],
        ]
        .concat(),
    );
    assert_eq!(
        simulate(&history, "vma", ReplayOptions::default()).defragmentations[0].allocations_moved,
        1
    );
    let mut used: Vec<_> = history
        .map(When::EndOfFrame(0), None, 9)
        .unwrap()
        .blocks
        .iter()
        .map(|it| it.used_bytes / MIB)
        .collect();
    used.retain(|used| *used > 0);
    used.sort_unstable();
    assert_eq!(used, [1, 1, 2]);
}

#[test]
fn statistics_agree_with_vma() {
    let options = ReplayOptions {
        statistics: true,
        dump_after_lines: vec![15],
        ..Default::default()
    };
    let result = simulate(&of_calls(&fragmented()), "vma", options);
    let peaks = &result.statistics[0];
    let dump = serde_json::from_str::<Value>(&result.dumps[0].json).unwrap();
    assert_eq!(
        (peaks.unused_ranges, peaks.blocks, peaks.allocations, peaks.unused_bytes),
        (4, 4, 8, 4 * MIB)
    );
    assert_eq!(
        (&dump["Total"]["UnusedRangeCount"], &dump["Total"]["BlockCount"]),
        (&json!(4), &json!(4))
    );
}

#[test]
fn allocators_and_line_ranges_change_the_blocks() {
    let history = of_calls(
        &(1..=5)
            .map(|id| format!("0,vmaCreateBuffer,0,{MIB},128,0,0,1,0,0,0,0,{id},"))
            .collect::<Vec<_>>(),
    );
    let figures = |allocator: &str, lines: &str| {
        let result = simulate(
            &history,
            allocator,
            ReplayOptions {
                lines: lines.parse().ok(),
                ..Default::default()
            },
        );
        (result.blocks, result.peak_bytes / MIB, result.waste_bytes / MIB)
    };
    // VMA's first block is an eighth of the block size, and each next one is twice the last.
    assert_eq!(figures("vma", ""), (1, 32, 27));
    assert_eq!(figures("min-time:16M", ""), (2, 6, 1));
    assert_eq!(figures("dedicated", ""), (5, 5, 0));
    assert_eq!(figures("dedicated", "-3,5,7-"), (3, 3, 0));
}

#[test]
fn a_full_pool_gives_up_its_stalest_losable_allocation() {
    let allocate = |frame: u32, id: u32| format!("{frame},vmaAllocateMemory,{MIB},256,7,24,0,0,0,0,F0,{id},");
    let pool = format!("0,vmaCreatePool,0,0,{},0,1,1,F0", 2 * MIB);
    let history = of_calls(&[
        pool,
        allocate(0, 1),
        allocate(0, 2),
        "1,vmaTouchAllocation,1".to_owned(),
        allocate(2, 3),
    ]);
    let map = history.map(When::EndOfFrame(2), None, 9).unwrap();
    assert_eq!(
        map.blocks[0]
            .resources
            .iter()
            .map(|resource| resource.id)
            .collect::<Vec<_>>(),
        [1, 3]
    );
}

#[test]
fn a_coarse_timeline_keeps_the_peak() {
    let timeline = of_calls(&fragmented()).timeline(0, u32::MAX, 2);
    assert_eq!(
        (timeline.steps, timeline.total.used_bytes),
        (vec![6, 8], vec![6 * MIB, 8 * MIB])
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn changed_cells_and_lost_lines_give_a_result_or_an_error(
        changes in prop::collection::vec((any::<prop::sample::Index>(), any::<prop::sample::Index>(), 0..9usize), 1..6),
    ) {
        const CELLS: [&str; 8] = ["", "0", "1", "3", "127", "4294967295", "18446744073709551615", "\"é"];
        let mut lines: Vec<Vec<_>> = EVERY_FUNCTION.lines().map(|line| line.split(',').collect()).collect();
        for (line, column, cell) in changes {
            let line = line.get_mut(&mut lines);
            match CELLS.get(cell) {
                Some(cell) => *column.get_mut(line) = cell,
                None => *line = vec![""],
            }
        }
        if let Ok(history) = read(lines.iter().map(|line| line.join(",") + "\n").collect::<String>()) {
            let map = history.map(When::Peak, None, usize::MAX).unwrap();
            prop_assert_eq!(map.blocks.iter().map(|block| block.bytes).sum::<u64>(), history.report(9).peak_bytes);
            simulate(&history, "dedicated", ReplayOptions { statistics: true, ..Default::default() });
        }
    }
}
