//! `vkreel audit` passes where answers agree, and finds a driver that miscounts.

use crate::support::*;

fn audit(sandbox: &Sandbox, status: i32) -> Value {
    sandbox
        .vkreel(&format!("audit {REEL} --samples 6 --json"))
        .exits(status)
        .json()
}

#[test]
fn programs_of_many_kinds_pass() {
    require_validation_layer();
    let mut passed = std::collections::BTreeSet::new();
    let programs = [
        "bindless-compute",
        "compute",
        "counted-condition",
        "debugged-shaders --samples 4",
        "device-addresses",
        "gpu-driven --overlay true",
        "look-ups",
        "no-attachments",
        "resolved-input",
        "staged-vertices",
        "sub-draws --views 6",
        "transform-feedback",
        "unnumbered-primitives",
    ];
    for program in programs {
        let sandbox = Sandbox::new();
        if sandbox
            .capture("", &format!("{program} --frames 2"))
            .unless_unsupported()
            .is_some()
        {
            let report = audit(&sandbox, 0);
            assert_eq!(report["failures"], json!([]), "{program}");
            passed.extend(report["by_check"].as_object().unwrap().keys().cloned());
        }
    }
    let all =
        "debugger fragments history measured overdraw reduce session trim usage validation verdict vertices views";
    assert_eq!(Vec::from_iter(passed).join(" "), all);
}

#[test]
fn a_wrong_count_fails_and_the_seed_repeats_it() {
    let sandbox = Sandbox::new().quirks("");
    sandbox.capture("", "stacked-quads --frames 1").succeeds();
    let sandbox = sandbox.quirks("doubled-counts");
    let report = audit(&sandbox, 1);
    let failures = report["failures"].as_array().unwrap();
    assert_eq!(report["checks"]["failed"], failures.len());
    let miscounted = failures.iter().find(|failure| failure["check"] == "fragments").unwrap();
    assert!(
        miscounted["event_id"].is_u64() && miscounted["resource_name"].is_string(),
        "{miscounted}"
    );
    assert_eq!(audit(&sandbox, 1), report);
}
