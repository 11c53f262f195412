//! Programs and drivers that die, and disks that fill.

use crate::support::*;

/// The program dies in frame 2, after the submit that draws it.
#[track_caller]
fn survives(fault: &str, signal: i32, name: &str) {
    let sandbox = Sandbox::new();
    sandbox
        .capture(
            "--checksums",
            &format!("load --frames 5 --fault {fault} --fault-frame 2"),
        )
        .exits(128 + signal);
    let info = sandbox.json("info test.reel");
    assert_eq!(
        (&info["ended_by"], &info["frames"], &info["submits"]),
        (&json!(name), &json!(3), &json!(5)),
        "{info}"
    );
    assert_eq!(sandbox.verify(REEL)["frames"], 3);

    // The last frame, which the program never saw, is the one that it would have drawn.
    sandbox.vkreel("replay test.reel --screenshots out").succeeds();
    sandbox.native("load --frames 3 --out own.ppm").succeeds();
    assert!(
        std::fs::read(sandbox.path("own.ppm"))
            .unwrap()
            .ends_with(sandbox.screenshot("out", 2).as_raw())
    );
}

#[test]
fn a_capture_survives_abort() {
    survives("abort", libc::SIGABRT, "SIGABRT");
}

#[test]
fn a_capture_survives_a_segmentation_fault() {
    survives("segv", libc::SIGSEGV, "SIGSEGV");
}

#[test]
fn a_capture_survives_kill() {
    survives("kill", libc::SIGKILL, "SIGKILL");
}

#[test]
fn the_call_in_which_the_driver_crashed_is_the_last_in_the_file() {
    for (command, count) in [("vkQueueSubmit", 3), ("vkCreateComputePipelines", 1)] {
        let sandbox = Sandbox::new().quirks(&format!("crash={command}:{count}"));
        sandbox.capture("", "compute").exits(128 + libc::SIGABRT);
        assert_eq!(sandbox.calls(command).len(), count);
        let log = sandbox.vkreel("calls test.reel --json").succeeds().stdout;
        assert_eq!(
            serde_json::from_str::<Value>(log.lines().last().unwrap()).unwrap()["name"],
            command
        );
    }
}

#[test]
fn a_lost_device_is_named_as_the_end() {
    let sandbox = Sandbox::new().quirks("device-lost=2");
    sandbox.capture("", "compute").exits(1);
    let info = sandbox.json("info test.reel");
    assert_eq!(
        (&info["ended_by"], &info["submits"]),
        (&json!("device_lost"), &json!(2)),
        "{info}"
    );
}
