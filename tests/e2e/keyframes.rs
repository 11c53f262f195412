//! Captures that begin with a keyframe, taken from a running program or cut from a longer capture.

mod spanning;

use vkreel_format::{Body, Record};

use crate::support::*;

/// The first frame of a file and its number of frames.
#[track_caller]
fn frames_of(sandbox: &Sandbox, file: &str) -> (u64, u64) {
    let info = sandbox.json(&format!("info {file}"));
    (info["first_frame"].as_u64().unwrap(), info["frames"].as_u64().unwrap())
}

/// Asserts that frame 1 verifies alone, both when it is taken from the running program and when it is cut from the
/// whole run. [`REEL`] is then the former.
#[track_caller]
fn middle_frame_stands_alone(sandbox: Sandbox, program: &str) -> Option<Sandbox> {
    let whole = sandbox.capture("--checksums", program).unless_unsupported()?;
    sandbox.vkreel("trim test.reel --frames 1 -o cut.reel").succeeds();
    assert_eq!(sandbox.capture("--frames 1", program).succeeds().stdout, whole.stdout);
    for file in [REEL, "cut.reel"] {
        assert_eq!(frames_of(&sandbox, file), (1, 1));
        sandbox.verify(file);
    }
    Some(sandbox)
}

macro_rules! middle_frames {
    ($($test:ident: $program:literal $(on $quirks:expr)?,)*) => {$(
        #[test]
        fn $test() {
            middle_frame_stands_alone(Sandbox::new()$(.quirks($quirks))?, $program);
        }
    )*};
}

middle_frames! {
    every_sample_of_depth_and_stencil_is_kept: "multisampled-depth",
    a_stencil_only_image_is_kept: "stencil-only",
    a_multisampled_stencil_only_image_is_kept: "stencil-only --samples 4",
    compressed_mips_are_kept: "compressed-mips",
    dead_modules_and_layouts_are_made_again: "early-destruction",
    a_template_keeps_its_layout: "template-layout",
    stale_descriptors_are_dropped: "dead-descriptors",
    a_frame_begins_once_the_one_before_has_had_its_signal: "late-host-write",
    inline_uniform_blocks_are_kept: "inline-uniforms",
    fences_semaphores_and_events_keep_their_state: "carried-signals",
    buffers_reached_by_address_are_kept: "device-addresses",
    aliased_buffers_are_kept: "aliased-buffers",
    a_device_with_only_a_compute_queue_is_saved: "compute-queue" on DISCRETE_GPU,
    an_image_that_another_family_owns_is_saved: "image-on-other-queue" on DISCRETE_GPU,
    non_coherent_memory_is_saved: "compute --memory non-coherent" on DISCRETE_GPU,
    sparse_images_are_bound_again: "sparse-image",
    shader_objects_are_made_again: "shader-objects",
}

#[test]
fn every_colour_sample_is_kept_and_the_check_would_notice_a_lost_one() {
    let sandbox = middle_frame_stands_alone(Sandbox::new(), "growing-samples").unwrap();
    sandbox.vkreel("replay test.reel --screenshots shots").succeeds();
    assert_eq!(sandbox.screenshot("shots", 1).get_pixel(5, 5).0, [120, 0, 0]);

    let is_first_sample = |record: &Record| matches!(record.body(), Body::ImageContents(part) if part.sample == 0);
    let records: Vec<_> = sandbox
        .records()
        .into_iter()
        .filter(|record| !is_first_sample(record))
        .collect();
    sandbox.save_records("edited.reel", &records);
    sandbox.verify_fails("edited.reel");
}

#[test]
fn only_the_resources_that_the_frames_use_are_kept_unless_all_are_asked_for() {
    const NOISE_SIZE: u64 = 512 * 512 * 4;
    let sandbox = Sandbox::with_capture("growing-samples");
    let size = |file: &str| sandbox.path(file).metadata().unwrap().len();
    sandbox.vkreel("trim test.reel --frames 1 -o used.reel").succeeds();
    sandbox
        .vkreel("trim test.reel --frames 1 -o all.reel --all-resources")
        .succeeds();
    assert!(size("used.reel") < NOISE_SIZE / 10 && size("all.reel") > NOISE_SIZE);

    sandbox.capture("--frames 1", "growing-samples").succeeds();
    assert!(size(REEL) < NOISE_SIZE / 10);
    assert_eq!(sandbox.json("info test.reel")["has_thumbnail"], true);
}

#[test]
fn a_frame_that_draws_over_a_presented_one_keeps_it() {
    let display = Display::start();
    let sandbox = Sandbox::new().env("DISPLAY", &display.name);
    let layers = "--env VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation";
    for mode in ["--frames 8", "--checksums --last 1"] {
        let run = sandbox.capture(&format!("{mode} {layers}"), "swapchain --trail true --frames 12");
        let Some(run) = run.unless_unsupported() else { return };
        assert!(!run.stdout.contains("Validation Error"), "{run}");
        sandbox.verify(REEL);
    }
}

#[test]
fn a_trimmed_file_can_be_trimmed_again_and_in_place() {
    let sandbox = Sandbox::with_capture("growing-samples --frames 5");
    sandbox.vkreel("trim test.reel --frames 1-3 -o cut.reel").succeeds();
    for (frames, expected) in [("1-2", (1, 2)), ("2", (2, 1))] {
        sandbox
            .vkreel(&format!("trim cut.reel --frames {frames} -o cut.reel"))
            .succeeds();
        assert_eq!(frames_of(&sandbox, "cut.reel"), expected);
        sandbox.verify("cut.reel");
    }
    sandbox
        .vkreel("trim cut.reel --frames 1 -o never.reel")
        .exits(3)
        .says("frames 2 to 2");
    assert!(!sandbox.path("never.reel").exists());
}

#[test]
fn a_keyframe_moves_away_from_work_that_waits_for_a_signal() {
    let program = "signal-after-frame --frames 5 --submit-first true";
    let sandbox = Sandbox::with_capture(program);
    sandbox
        .vkreel("trim test.reel --frames 3 -o cut.reel")
        .succeeds()
        .says("begins at frame 2");
    assert_eq!(frames_of(&sandbox, "cut.reel"), (2, 2));
    sandbox.verify("cut.reel");

    sandbox
        .capture("--frames 1-3", program)
        .succeeds()
        .says("begins at frame 2");
    assert_eq!(frames_of(&sandbox, REEL), (2, 2));
    sandbox.verify(REEL);
}

#[test]
fn a_range_ends_the_program_if_asked_and_must_be_reached() {
    let sandbox = Sandbox::new();
    let run = sandbox
        .capture("--frames 0-1 --exit-after", "rectangles --frames 50")
        .succeeds();
    assert!(run.stdout.lines().count() <= 2, "{run}");
    assert_eq!(
        (frames_of(&sandbox, REEL), &sandbox.json("info test.reel")["ended_by"]),
        ((0, 2), &json!("range"))
    );
    sandbox.verify(REEL);

    let sandbox = Sandbox::new();
    sandbox.capture("--frames 9", "rectangles").exits(3).says("frame 9");
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 0);
}

#[test]
fn a_replay_starts_from_the_nearest_keyframe() {
    let sandbox = Sandbox::new();
    sandbox
        .capture("--checksums --keyframe-every 2", "growing-samples --frames 5")
        .succeeds();
    assert_eq!(sandbox.json("info test.reel")["keyframes"], json!([2, 4]));
    assert_eq!(sandbox.verify(REEL)["frames"], 5);
    sandbox.verify("test.reel --frames 3");
    sandbox.vkreel("trim test.reel --frames 2-3 -o cut.reel").succeeds();
    sandbox.verify("cut.reel");
}

#[test]
fn the_flight_recorder_keeps_the_frames_before_a_kill() {
    let sandbox = Sandbox::new();
    sandbox
        .capture(
            "--checksums --last 5",
            "load --frames 400 --fault kill --fault-frame 300",
        )
        .exits(128 + 9);
    let (first, count) = frames_of(&sandbox, REEL);
    assert!(
        first > 0 && first <= 295 && first + count >= 300,
        "{count} frames from {first}"
    );
    sandbox.verify(REEL);
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}

#[test]
fn the_submit_that_lost_the_device_is_named() {
    let sandbox = Sandbox::new().quirks("device-lost=2");
    sandbox.capture("", "compute").exits(1);
    let submits = sandbox.json("info test.reel")["unfinished_submits"].take();
    assert_eq!(submits.as_array().unwrap().len(), 1, "{submits}");
    assert_eq!((&submits[0]["frame"], &submits[0]["submit"]), (&json!(1), &json!(0)));
    assert!(sandbox.vkreel("info test.reel").stdout.contains("submit 0 of frame 1"));
}
