//! What programs do with mapped memory, by each way of tracking it and in each kind of memory.

use vkreel_format::{Body, Record, is_submit};
use vkreel_platform::page_watcher::PageWatcher;
use vkreel_schema::Command;

use crate::inspect::{Inspected, numbers};
use crate::support::*;

/// Programs that work in any kind of memory.
const ANY_MEMORY: [&str; 6] = [
    "shared-page",
    "rewritten-word",
    "short-mappings",
    "unmap-race",
    "late-host-write",
    "frames-in-flight",
];

/// Programs that need coherent memory.
const COHERENT_MEMORY: [&str; 12] = [
    "reused-image-memory",
    "spinning-host",
    "spinning-host --imported true",
    "racing-writer",
    "racing-writer --imported true",
    "partial-flush",
    "mapped-image",
    "host-pointer",
    "load --fault read",
    "load --fault handler-early",
    "load --fault handler-late",
    "load --fault blocked-segv",
];

/// The ways in which buffers come to share bytes with a tiled image.
const REUSES: [&str; 6] = [
    "--frames 1",
    "--frames 1 --filled true",
    "--frames 1 --late-map true",
    "--kept true",
    "--kept true --drawn true",
    "--kept true --late-map true",
];

/// Memory of the driver's, and of the program's own.
const OWNERS: [&str; 2] = ["--memory host", "--imported true"];

/// In place of the test programs' shader that adds to a counter.
const ADD_300: &str =
    "#version 450\nlayout(binding = 0) buffer B { uint count; };\nvoid main() { atomicAdd(count, 300); }";

/// Skips the test where the layer would fall back on `compare`.
fn tracking_by(way: &str) -> Sandbox {
    if way != "compare" && PageWatcher::open().is_none() {
        skip_rest("the kernel does not report written pages");
    }
    Sandbox::new().env("VKREEL_MAPPED", way)
}

/// The tests that each way of tracking has to pass.
macro_rules! tracking_tests {
    ($($module:ident: $way:literal,)*) => {$(
        mod $module {
            use super::*;

            fn sandbox() -> Sandbox {
                tracking_by($way)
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
            fn a_counter_in_flight_is_counted_once() {
                OWNERS.iter().for_each(|owner| counter_is_counted_once(sandbox(), owner));
            }

            #[test]
            fn memory_may_be_mapped_while_a_shader_writes_to_it() {
                assert_eq!(writes_among_results(&sandbox().round_trip("mapped-in-flight").unwrap()), []);
            }

            #[test]
            fn a_result_beside_the_hosts_writes_is_not_stored() {
                OWNERS.iter().for_each(|owner| result_beside_writes_is_not_stored(sandbox(), owner));
            }

            #[test]
            fn an_experiment_says_where_the_host_may_have_reset_its_result() {
                experiment_is_in_doubt(sandbox());
            }

            #[test]
            fn results_where_an_image_was_are_verified() {
                for options in REUSES {
                    let Some(sandbox) = sandbox().round_trip(&format!("reused-image-memory {options}")) else { return };
                    sandbox.drop_last_command("edited.reel", Command::CmdDispatch);
                    sandbox.verify_fails("edited.reel");
                }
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

/// The runs that are stored after the first submit, and that start among the 256 bytes which the shader can write.
fn writes_among_results(sandbox: &Sandbox) -> Vec<(u64, Vec<u8>)> {
    let is_submit = |record: &Record| matches!(record.body(), Body::ApiCall(call) if is_submit(call.command()));
    let mut runs = Vec::new();
    for record in sandbox.records().iter().skip_while(|record| !is_submit(record)) {
        if let Body::MemoryWrite(write) = record.body() {
            runs.extend(
                write
                    .iter()
                    .filter(|run| run.0 < 256)
                    .map(|(offset, bytes)| (offset, bytes.to_vec())),
            );
        }
    }
    runs
}

fn counter_after_each_dispatch(frame: &Inspected) -> Vec<f64> {
    let dispatches = frame.ask("search_actions", json!({"flags": ["Dispatch"]}));
    let count = |event: &Value| {
        let word = json!({"resource_id": "counter", "event_id": event["event_id"], "length": 4, "format": "R32_UINT"});
        numbers(&frame.ask("get_buffer_data", word)["values"])[0]
    };
    dispatches["matches"].as_array().unwrap().iter().map(count).collect()
}

fn counter_is_counted_once(sandbox: Sandbox, owner: &str) {
    let program = format!("counter-in-flight {owner}");
    let Some(sandbox) = sandbox.round_trip(&program) else {
        return;
    };
    assert_eq!(writes_among_results(&sandbox), []);
    sandbox.drop_last_command("edited.reel", Command::CmdDispatch);
    sandbox.verify_fails("edited.reel");
    // With no checksums, the layer waits for nothing that the program does not.
    let frame = Inspected::within(sandbox, &program).unwrap();
    assert_eq!(writes_among_results(&frame.sandbox), []);
    assert_eq!(counter_after_each_dispatch(&frame), [1.0, 2.0, 3.0, 4.0]);
}

fn result_beside_writes_is_not_stored(sandbox: Sandbox, owner: &str) {
    let Some(sandbox) = sandbox.round_trip(&format!("result-beside-writes {owner}")) else {
        return;
    };
    assert_eq!(writes_among_results(&sandbox), [(3, vec![9])]);
    sandbox.drop_last_command("edited.reel", Command::CmdDispatch);
    sandbox.verify_fails("edited.reel");
}

/// Gives the experiment's notes.
fn add_300_in_each_dispatch(frame: &Inspected) -> Value {
    let experiment = json!({"kind": "shader", "event_ids": frame.work::<2>(), "source": ADD_300});
    frame.ask("add_experiment", experiment)["notes"].take()
}

fn experiment_is_in_doubt(sandbox: Sandbox) {
    let frame = Inspected::within(sandbox, "reset-counter").unwrap();
    let notes = add_300_in_each_dispatch(&frame);
    let note = notes[0].as_str().unwrap();
    assert!(
        note.contains("'counter'") && frame.frame.replay_limitations() == [note],
        "{notes}"
    );
    // Where the kernel reports written pages, the reset is the only write that it can have been.
    let is_reset_seen = frame
        .sandbox
        .records()
        .iter()
        .any(|it| matches!(it.body(), Body::UnseenWrite(it) if it.is_sole_write));
    assert_eq!(note.contains("wrote them again"), is_reset_seen);
    assert_eq!(
        counter_after_each_dispatch(&frame),
        [300.0, if is_reset_seen { 300.0 } else { 600.0 }]
    );
    assert_eq!(frame.ask("remove_experiments", json!({}))["notes"], json!([]));
    assert_eq!(frame.frame.replay_limitations(), [""; 0]);
}

#[test]
fn an_experiment_gets_the_whole_word_of_which_the_host_changed_a_byte() {
    let frame = Inspected::of("reset-counter --step 3").unwrap();
    add_300_in_each_dispatch(&frame);
    assert_eq!(counter_after_each_dispatch(&frame), [300.0, 300.0]);
}

#[test]
fn an_experiment_that_changes_no_mapped_result_is_in_no_doubt() {
    let frame = Inspected::of("reset-counter").unwrap();
    assert_eq!(
        frame.ask(
            "add_experiment",
            json!({"kind": "skip", "event_ids": frame.work::<2>()})
        )["notes"],
        json!([])
    );
}

fn texels_in_a_mapping_are_not_stored(sandbox: Sandbox) {
    let Some(_) = sandbox.capture("--checksums", "mapped-image").unless_unsupported() else {
        return;
    };
    let ends = ends_of_writes(&sandbox);
    assert!(ends.len() >= 3 && ends[1..].iter().all(|&end| end <= 256), "{ends:?}");
}

#[track_caller]
fn round_trip_in(memory: &str, quirks: &str) {
    for program in ANY_MEMORY {
        Sandbox::new()
            .quirks(quirks)
            .round_trip(&format!("{program} --memory {memory}"))
            .unwrap();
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
