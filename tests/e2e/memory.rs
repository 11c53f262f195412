//! `vkreel memory` and the memory queries. The program's comment works out the figures.

use serde_json::{Value, json};

use crate::support::*;

const KIB: u64 = 1024;
const EVERY_FUNCTION: &str = include_str!("../../crates/memory/tests/every_function.csv");

/// On plain lavapipe, which pads none of the program's resources.
fn with_known_allocations(options: &str) -> Sandbox {
    let sandbox = Sandbox::new().quirks("");
    sandbox
        .capture(options, "known-allocations --frames 4 --leak true")
        .succeeds();
    sandbox
}

/// For each row of a list, the values at these JSON pointers.
fn columns(list: &Value, pointers: &[&str]) -> Value {
    let row = |row: &Value| {
        pointers
            .iter()
            .map(|it| row.pointer(it).cloned().unwrap_or_default())
            .collect::<Value>()
    };
    list.as_array().unwrap().iter().map(row).collect()
}

#[test]
fn a_known_pattern_gets_its_figures_with_no_gpu() {
    let sandbox = with_known_allocations("")
        .env("VK_ICD_FILENAMES", "none")
        .env("VK_DRIVER_FILES", "none");
    let report = sandbox.json(&format!("memory {REEL} --diff 0 2"));
    let totals = [
        "/allocations",
        "/peak_bytes",
        "/peak_used_bytes",
        "/waste_bytes",
        "/peak_at/frame",
        "/peak_blocks",
    ];
    assert_eq!(
        columns(&json!([report]), &totals),
        json!([[6, 1216 * KIB, 896 * KIB, 320 * KIB, 1, 3]])
    );
    assert_eq!(
        columns(&report["leaks"], &["/kind", "/name", "/bytes", "/created/frame"]),
        json!([["memory", null, 128 * KIB, 1], ["buffer", "cache", 128 * KIB, 1]])
    );
    assert_eq!(
        columns(&report["aliases"], &["/names", "/offset", "/bytes", "/shared_bytes"]),
        json!([[["left", "right"], 0, 384 * KIB, 128 * KIB]])
    );
    assert_eq!(
        columns(&report["unused"]["objects"], &["/name", "/used"]),
        json!([
            ["forgotten texture", "only_written"],
            ["cache", "never"],
            ["spare", "never"]
        ])
    );
    assert_eq!(
        columns(&report["churn"], &["/kind", "/names", "/count", "/max_bytes"]),
        json!([["memory", [], 4, 64 * KIB], ["buffer", ["scratch"], 4, 64 * KIB]])
    );
    // A frame's scratch buffer is freed after its end.
    assert_eq!(report["difference"]["bytes"], 128 * KIB);
    assert_eq!(
        columns(&report["difference"]["added_resources"]["objects"], &["/name"]),
        json!([["cache"], ["scratch"]])
    );

    let map = sandbox.json(&format!("inspect {REEL} get-memory-map --frame 0"));
    assert_eq!(
        (&map["count"], &map["blocks"][0]["used_bytes"]),
        (&json!(2), &json!(704 * KIB))
    );
    assert_eq!(
        columns(&map["blocks"][0]["gaps"], &["/offset", "/bytes"]),
        json!([[384 * KIB, 128 * KIB], [832 * KIB, 192 * KIB]])
    );

    // With an allocation each, the aliases no longer share and the gaps are gone.
    let what_if = sandbox.json(&format!("memory {REEL} --simulate --allocator dedicated vma"));
    assert_eq!(
        columns(&what_if["allocators"], &["/name", "/peak_used_bytes"]),
        json!([["dedicated", 1024 * KIB], ["vma", 1024 * KIB]])
    );
    assert_eq!(
        (
            &what_if["allocators"][0]["blocks"],
            &what_if["allocators"][0]["waste_bytes"]
        ),
        (&json!(9), &json!(0))
    );
}

#[test]
fn an_export_reads_back_with_the_same_resources_and_lifetimes() {
    let sandbox = with_known_allocations("");
    sandbox.vkreel(&format!("memory {REEL} --export run.csv")).succeeds();
    let resources = |file: &str| {
        let list = sandbox.json(&format!("inspect {file} list-memory-resources --whole-run"));
        let lifetime = [
            "/created/frame",
            "/created/line",
            "/destroyed/frame",
            "/destroyed/line",
            "/is_leak",
        ];
        columns(
            &list["objects"],
            &[
                &["/kind", "/name", "/description", "/bytes", "/memory_type"][..],
                &lifetime,
            ]
            .concat(),
        )
    };
    assert_eq!(resources(REEL).as_array().unwrap().len(), 9);
    assert_eq!(resources("run.csv"), resources(REEL));
    let replayed = |file: &str| {
        columns(
            &sandbox.json(&format!("memory {file} --validate"))["allocators"],
            &["/calls", "/blocks", "/peak_used_bytes"],
        )
    };
    assert_eq!(replayed("run.csv"), replayed(REEL));
    sandbox
        .vkreel("inspect run.csv list-actions")
        .exits(3)
        .says("VMA recording");
}

#[test]
fn every_function_replays_validly_under_the_options_of_vma_replay() {
    for quirks in ["", "memory-types,alignment"] {
        let sandbox = Sandbox::new().quirks(quirks);
        std::fs::write(sandbox.path("all.csv"), EVERY_FUNCTION).unwrap();
        let report = sandbox.json(
            "memory -v 2 -i 2 --Lines -40,41- --PhysicalDevice 0 --MemStats 1 --UserData 1 --DumpStatsAfterLine 26 \
             --DumpDetailedStatsAfterLine 30 --DefragmentAfterLine 41 --DefragmentationFlags 4 \
             --VK_LAYER_LUNARG_standard_validation 1 --VK_EXT_memory_budget 0 all.csv",
        );
        let result = &report["allocators"][0];
        assert_eq!(
            columns(
                &report["allocators"],
                &["/calls", "/failed_calls", "/validation_errors"]
            ),
            json!([[34, 0, 0]])
        );
        assert!(
            result["defragmentations"][0]["allocations_moved"].as_u64() > Some(0),
            "{result}"
        );
        assert!(result["warnings"].to_string().contains("was Example GPU when recorded"));
        let dump = |name: &str| std::fs::read_to_string(sandbox.path(&format!("VmaReplay_Line{name}.json"))).unwrap();
        assert_eq!(
            serde_json::from_str::<Value>(&dump("0026")).unwrap()["Total"]["AllocationCount"],
            1
        );
        assert!(dump("0030").contains("rock, wet") && dump("0041_Defragment_2After").contains("small things"));

        let in_worker = sandbox.json("inspect all.csv replay-allocations --allocators dedicated");
        assert_eq!(
            columns(&in_worker["allocators"], &["/waste_bytes", "/is_simulated"]),
            json!([[0, false]])
        );
    }
}
