//! What programs do with mapped memory, by each way of tracking it and in each kind of memory.

use vkreel_format::Body;
use vkreel_schema::Command;

use crate::support::*;

/// Programs that work in any kind of memory.
const ANY_MEMORY: [&str; 6] =
    ["shared-page", "rewritten-word", "short-mappings", "unmap-race", "late-host-write", "frames-in-flight"];

/// Programs that need coherent memory.
const COHERENT_MEMORY: [&str; 7] = [
    "partial-flush",
    "mapped-image",
    "host-pointer",
    "load --fault read",
    "load --fault handler-early",
    "load --fault handler-late",
    "load --fault blocked-segv",
];

/// The tests that each way of tracking has to pass.
macro_rules! tracking_tests {
    ($($module:ident: $way:literal,)*) => {$(
        mod $module {
            use super::*;

            fn sandbox() -> Sandbox {
                Sandbox::new().env("VKREEL_MAPPED", $way)
            }

            #[test]
            fn programs_run_unchanged_and_verify() {
                for program in ANY_MEMORY.iter().chain(&COHERENT_MEMORY) {
                    sandbox().round_trip(program);
                }
            }

            #[test]
            fn results_that_share_a_page_with_input_are_not_stored() {
                results_in_a_shared_page_are_not_stored(sandbox());
            }

            #[test]
            fn a_tiled_image_in_a_mapping_is_not_stored() {
                texels_in_a_mapping_are_not_stored(sandbox());
            }
        }
    )*};
}

tracking_tests! {
    two_views: "two-views",
    shadow: "shadow",
    compare: "compare",
}

/// The offset at which each stored run of bytes ends.
fn ends_of_writes(sandbox: &Sandbox) -> Vec<u64> {
    let mut ends = Vec::new();
    for record in sandbox.records() {
        if let Body::MemoryWrite(write) = record.body() {
            ends.extend(write.iter().map(|(offset, bytes)| offset + bytes.len() as u64));
        }
    }
    ends
}

fn results_in_a_shared_page_are_not_stored(sandbox: Sandbox) {
    sandbox.capture("--checksums", "shared-page").succeeds();
    // Only the first write may reach into the output, which by then holds nothing that the GPU wrote.
    let ends = ends_of_writes(&sandbox);
    assert!(ends.len() >= 3 && ends[1..].iter().all(|&end| end <= 256), "{ends:?}");
    sandbox.drop_last_command("edited.reel", Command::CmdDispatch);
    sandbox.verify_fails("edited.reel");
}

fn texels_in_a_mapping_are_not_stored(sandbox: Sandbox) {
    let Some(_) = sandbox.capture("--checksums", "mapped-image").unless_unsupported() else { return };
    let ends = ends_of_writes(&sandbox);
    assert!(ends.len() >= 3 && ends[1..].iter().all(|&end| end <= 256), "{ends:?}");
}

#[track_caller]
fn round_trip_in(memory: &str, quirks: &str) {
    for program in ANY_MEMORY {
        Sandbox::new().quirks(quirks).round_trip(&format!("{program} --memory {memory}")).unwrap();
    }
}

#[test]
fn memory_may_need_flushes() {
    round_trip_in("non-coherent", DISCRETE_GPU);
}

#[test]
fn memory_may_be_on_the_device() {
    round_trip_in("device-mapped", DISCRETE_GPU);
}

#[test]
fn the_driver_may_lack_host_imports() {
    round_trip_in("cached", "memory-types,no-host-import");
}

#[test]
fn coherent_memory_is_flushed_where_the_replay_needs_it() {
    let sandbox = Sandbox::new().quirks("");
    sandbox.capture("--checksums", "frames-in-flight").succeeds();
    sandbox.quirks("memory-types,no-host-import").verify(REEL);
}
