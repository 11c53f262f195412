//! `vkreel capture`: frames, statuses, paths and child processes.

use crate::support::*;

/// The names of the captures in the sandbox, other than [`REEL`].
fn other_captures(sandbox: &Sandbox) -> Vec<String> {
    let names = sandbox
        .path(".")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.ends_with(".reel") && name != REEL).collect()
}

#[test]
fn info_counts_what_the_program_did() {
    let sandbox = Sandbox::with_capture("rectangles --frames 5");
    let info = sandbox.json("info test.reel");
    for (key, value) in [("first_frame", json!(0)), ("frames", json!(5)), ("submits", json!(5))] {
        assert_eq!(info[key], value, "{key}");
    }
    assert_eq!((&info["complete"], &info["ended_by"]), (&json!(true), &json!("exit")));
    assert_eq!(sandbox.calls("vkCmdDraw").len(), 10);
    sandbox.vkreel("check test.reel").succeeds();
}

#[test]
fn a_program_with_no_boundary_has_one_frame_or_one_for_each_submit() {
    let sandbox = Sandbox::with_capture("no-frames");
    assert_eq!(sandbox.verify(REEL)["frames"], 1);
    sandbox
        .capture("--checksums --frame-per-submit", "no-frames")
        .succeeds();
    assert_eq!(sandbox.verify(REEL)["frames"], 3);
}

#[test]
fn live_screenshots_equal_replayed_ones() {
    let sandbox = Sandbox::new();
    sandbox.capture("--screenshots live", "rectangles").succeeds();
    sandbox.vkreel("replay test.reel --screenshots replayed").succeeds();
    for frame in 0..3 {
        assert_eq!(
            sandbox.screenshot("live", frame).get_pixel(4 + frame * 8, 8).0,
            [0, 255, 0]
        );
        assert!(sandbox.screenshot("live", frame) == sandbox.screenshot("replayed", frame));
    }
}

#[test]
fn the_status_of_a_failed_program_is_passed_on() {
    Sandbox::new().capture("", "load --fault unheard-of").exits(1);
}

#[test]
fn a_program_that_makes_no_vulkan_call_gives_3() {
    Sandbox::new()
        .vkreel("capture -o test.reel -- true")
        .exits(3)
        .says("Vulkan");
}

#[test]
fn a_program_that_goes_round_the_loader_is_explained() {
    require_lavapipe();
    let run = Sandbox::new().capture("", "direct-driver").exits(3).says("loader");
    assert_eq!(run.stdout, "devices: 1\n");
}

#[test]
fn a_relative_path_outlives_a_change_of_directory() {
    Sandbox::new().round_trip("change-directory");
}

#[test]
fn a_forked_child_leaves_its_parents_capture_alone() {
    // With or without vkreel, the child's exit handlers crash in NVIDIA's driver, and can hang in Mesa's shader cache.
    let sandbox = Sandbox::new().quirks("").env("MESA_SHADER_CACHE_DISABLE", "true");
    sandbox.capture("--checksums", "fork-and-exit").succeeds();
    assert_eq!(sandbox.verify(REEL)["frames"], 4);
    assert_eq!(other_captures(&sandbox), [""; 0]);
}

#[test]
fn each_process_gets_a_file_and_the_busiest_gets_the_name() {
    let sandbox = Sandbox::with_capture("fork-and-draw");
    assert_eq!(sandbox.verify(REEL)["frames"], 4);
    let [child] = &other_captures(&sandbox)[..] else {
        panic!("{:?}", other_captures(&sandbox))
    };
    assert!(
        child
            .strip_prefix("test.")
            .unwrap()
            .strip_suffix(".reel")
            .unwrap()
            .parse::<u32>()
            .is_ok(),
        "{child}"
    );
    assert_eq!(sandbox.verify(child)["frames"], 2);
}

#[test]
fn a_child_is_captured_however_it_is_started() {
    for function in [
        "execve",
        "execvpe",
        "execle",
        "execlp",
        "fexecve",
        "execveat",
        "posix_spawn",
        "system",
    ] {
        let sandbox = Sandbox::with_capture(&format!("start-child --with {function}"));
        assert_eq!(sandbox.json("info test.reel")["frames"], 3, "{function}");
    }
}

#[test]
fn a_long_recording_is_stored_whole_or_not_at_all() {
    let Some(sandbox) = Sandbox::new().round_trip("abandoned-recording --frames 2") else {
        return;
    };
    assert_eq!(
        (sandbox.calls("vkCmdDraw").len(), sandbox.calls("vkCmdFillBuffer").len()),
        (2000, 0)
    );
}
