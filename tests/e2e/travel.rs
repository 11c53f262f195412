//! Captures with device addresses and rays, on a GPU that gives other addresses, sizes and group handles.

use vkreel_format::Body;
use vkreel_schema::Command;

use crate::support::*;

const OTHER_GPU: &str = "other-addresses,alignment";

/// A capture from plain lavapipe, in a sandbox whose driver then is another.
#[track_caller]
fn moved(program: &str) -> Option<Sandbox> {
    Some(Sandbox::new().quirks("").round_trip(program)?.quirks(OTHER_GPU))
}

/// Asserts that the whole run verifies there, and its last frame: cut at home, and cut there and brought back.
#[track_caller]
fn travels(program: &str) {
    let Some(sandbox) = moved(program) else { return };
    let adaptations = sandbox.verify(REEL)["adaptations"].to_string();
    assert!(
        adaptations.contains("in a table") || adaptations.contains("this driver's sizes"),
        "{adaptations}"
    );
    sandbox.vkreel("trim test.reel --frames 2 -o there.reel").succeeds();
    let sandbox = sandbox.quirks("");
    sandbox.vkreel("trim test.reel --frames 2 -o home.reel").succeeds();
    sandbox.verify("there.reel");
    sandbox.quirks(OTHER_GPU).verify("home.reel");
}

macro_rules! travellers {
    ($($test:ident: $program:literal,)*) => {$(
        #[test]
        fn $test() {
            travels($program);
        }
    )*};
}

travellers! {
    addresses_in_halves_and_in_memory: "device-addresses",
    pointers_that_shaders_store_and_compare: "pointer-walk",
    draws_that_the_gpu_builds: "gpu-driven",
    ray_queries_in_refitted_structures: "ray-query --refit true",
    a_ray_pipeline: "ray-pipeline",
    binding_tables_that_only_the_gpu_knows: "ray-pipeline --indirect true",
    a_structure_that_grows_under_a_recorded_trace: "ray-stripes",
}

#[test]
fn a_capture_from_the_other_gpu_comes_here() {
    for program in ["pointer-walk", "ray-stripes"] {
        if let Some(sandbox) = Sandbox::new().quirks(OTHER_GPU).round_trip(program) {
            sandbox.quirks("").verify(REEL);
        }
    }
}

/// Asserts that each query, which replays the frame several times, has the same answer on both GPUs.
#[track_caller]
fn answers_alike(program: &str, queries: &[&str]) {
    let Some(sandbox) = moved(program) else { return };
    let sandbox = sandbox.quirks("other-addresses");
    let ask = |sandbox: &Sandbox| {
        Vec::from_iter((queries.iter()).map(|query| sandbox.json(&format!("inspect {REEL} {query} --validate"))))
    };
    let there = ask(&sandbox);
    assert_eq!(there, ask(&sandbox.quirks("")));
}

#[test]
fn probes_see_the_captures_own_addresses() {
    answers_alike("pointer-walk", &["get-buffer-data --resource-id odd"]);
    answers_alike(
        "gpu-driven",
        &["pixel-history --x 4 --y 4", "debug-shader-at-pixel --x 4 --y 4"],
    );
}

#[test]
fn a_session_puts_a_structure_back_that_its_frame_made_larger() {
    answers_alike("ray-stripes", &["get-buffer-data --resource-id output --frame 1"]);
    if let Some(sandbox) = moved("ray-stripes") {
        sandbox
            .quirks("other-addresses")
            .vkreel("audit test.reel --frames 1")
            .succeeds();
    }
}

#[test]
fn an_address_that_is_in_no_buffer_leads_to_zeros_and_is_named() {
    let Some(sandbox) = moved("device-addresses --frames 1") else {
        return;
    };
    let mut records = sandbox.records();
    let asked = |record: &vkreel_format::Record| match record.body() {
        Body::ApiCall(call) if call.command() == Command::GetBufferDeviceAddress => Some(call.returned),
        _ => None,
    };
    // The first is the input's, whose second half the shader reads.
    let first = records.iter().position(|it| asked(it).is_some()).unwrap();
    let input = asked(&records.remove(first)).unwrap();
    sandbox.save_records("edited.reel", &records);

    let report = sandbox.vkreel("replay edited.reel --validate --json").exits(3).json();
    let limitation = report["limitations"][0].as_str().unwrap();
    let named = limitation.split([' ', ',']).find_map(|word| word.strip_prefix("0x"));
    let offset = u64::from_str_radix(named.unwrap(), 16).unwrap() - input;
    assert!((16_384..32_768).contains(&offset), "{report}");
    assert_eq!(
        (&report["error"], &report["validation_errors"]),
        (&Value::Null, &json!(0))
    );
}

#[test]
fn the_captures_own_gpu_translates_where_it_does_not_give_the_same_addresses() {
    let Some(sandbox) = Sandbox::new().quirks("").round_trip("pointer-walk") else {
        return;
    };
    // Without its facts, an allocation is not made where it was.
    let without_facts = |record: &vkreel_format::Record| match record.body() {
        Body::ApiCall(mut call) if call.command() == Command::AllocateMemory => {
            call.facts = &[];
            vkreel_format::Record::new(&record.header(), &Body::ApiCall(call))
        }
        _ => record.clone(),
    };
    sandbox.save_records(
        "edited.reel",
        &Vec::from_iter(sandbox.records().iter().map(without_facts)),
    );
    let report = sandbox.verify("edited.reel");
    assert_eq!(report["frames"], 3);
    // Frame 0 makes the buffers itself.
    for frame in [0, 2] {
        let data = |file| {
            sandbox.json(&format!(
                "inspect {file} get-buffer-data --frame {frame} --resource-id odd"
            ))
        };
        assert_eq!(data("edited.reel"), data(REEL));
    }
}

#[test]
fn generated_commands_travel_unless_they_hold_addresses() {
    if let Some(sandbox) = moved("generated-draws --prepare true") {
        sandbox.verify(REEL);
    }
    if let Some(sandbox) = moved("generated-counts") {
        let replay = sandbox.vkreel("replay test.reel");
        replay.exits(3).says("which its generated commands hold");
    }
}

#[test]
fn a_heap_stays_on_its_gpu() {
    if let Some(sandbox) = moved("descriptor-heap") {
        let replay = sandbox.vkreel("replay test.reel");
        replay.exits(3).says("--hide-extension VK_EXT_descriptor_heap");
    }
}
