//! `vkreel replay`: pictures, verification and windows.

use vkreel_schema::Command;

use crate::support::*;

round_trips! {
    the_demo: "demo --frames 2 --width 160",
    the_demo_on_a_discrete_gpu: "demo --frames 2 --width 160" on DISCRETE_GPU,
    indirect_draws: "indirect-draws",
    subpasses_with_a_transient_attachment: "subpasses",
    an_imageless_framebuffer: "subpasses --imageless true",
    occlusion_and_timestamp_queries: "queries",
    conditional_rendering: "conditional-rendering",
    multiview: "multiview",
    a_headless_surface: "swapchain --surface headless",
    host_image_copies: "host-image-copy",
}

#[test]
fn the_replayed_frame_equals_the_programs_own() {
    let sandbox = Sandbox::with_capture("load --frames 4 --out own.ppm");
    sandbox.vkreel("replay test.reel --screenshots out").succeeds();
    let replayed = sandbox.screenshot("out", 3);
    let own = std::fs::read(sandbox.path("own.ppm")).unwrap();
    assert!(own == [b"P6\n64 64\n255\n", replayed.as_raw().as_slice()].concat());
    assert!(replayed != sandbox.screenshot("out", 2));
}

#[test]
fn verify_catches_a_dropped_mapped_write_and_a_dropped_draw() {
    let sandbox = Sandbox::with_capture("load");
    sandbox.save_records("copy.reel", &sandbox.records());
    sandbox.verify("copy.reel");
    sandbox.drop_last_mapped_write("no-write.reel");
    sandbox.verify_fails("no-write.reel");
    sandbox.drop_last_command("no-draw.reel", Command::CmdDraw);
    sandbox.verify_fails("no-draw.reel");
}

#[test]
fn verify_catches_a_dropped_draw_whose_image_is_never_read_back() {
    let sandbox = Sandbox::with_capture("demo --frames 1 --width 160");
    sandbox.drop_last_command("edited.reel", Command::CmdDrawIndexed);
    sandbox.verify_fails("edited.reel");
}

#[test]
fn validate_catches_a_draw_with_no_viewport() {
    let sandbox = Sandbox::with_capture("rectangles");
    sandbox.drop_last_command("edited.reel", Command::CmdSetViewport);
    let report = sandbox.vkreel("replay edited.reel --validate --json").exits(1).json();
    assert!(report["validation_errors"].as_u64() > Some(0), "{report}");
}

#[test]
fn a_capture_without_checksums_has_nothing_to_verify() {
    let sandbox = Sandbox::new();
    sandbox.capture("", "rectangles").succeeds();
    sandbox.vkreel("replay test.reel").succeeds();
    sandbox.vkreel("replay test.reel --verify").exits(3).says("--checksums");
}

#[test]
fn only_the_chosen_frames_are_saved() {
    let sandbox = Sandbox::with_capture("rectangles --frames 4");
    sandbox
        .vkreel("replay test.reel --frames 1-2 --screenshots out")
        .succeeds();
    let saved = [0, 1, 2, 3].map(|frame| sandbox.path(&format!("out/frame-{frame:06}.png")).exists());
    assert_eq!(saved, [false, true, true, false]);
    sandbox.vkreel("replay test.reel --frames 9").exits(3).says("frame 9");
}

#[test]
fn every_loop_is_verified() {
    let sandbox = Sandbox::with_capture("shared-page");
    let passed =
        |loops| sandbox.json(&format!("replay test.reel --verify --loop {loops}"))["checks"]["passed"].as_u64();
    assert_eq!(passed(3), passed(1).map(|once| once * 3));
}

/// Captures a program that presents, and asserts that with no display it replays to the pictures that it presented.
#[track_caller]
fn capture_window(sandbox: Sandbox, display: &Display, program: &str) -> Option<Sandbox> {
    let sandbox = sandbox.env("DISPLAY", &display.name);
    let reference = sandbox.reference(program)?;
    assert_eq!(sandbox.capture("--checksums", program).succeeds().stdout, reference);
    let sandbox = sandbox.env("DISPLAY", "");
    assert_eq!(sandbox.verify(REEL)["frames"], 6);
    sandbox.vkreel("replay test.reel --screenshots out").succeeds();
    for frame in 0..5 {
        let is_red = |x, y| (4 + frame * 8..20 + frame * 8).contains(&x) && (8..24).contains(&y);
        let expected = image::RgbImage::from_fn(64, 64, |x, y| [if is_red(x, y) { 255 } else { 0 }, 0, 0].into());
        assert!(sandbox.screenshot("out", frame) == expected, "frame {frame}");
    }
    Some(sandbox.env("DISPLAY", &display.name))
}

#[test]
fn a_swapchain_that_went_out_of_date_at_capture_replays() {
    let sandbox = capture_window(Sandbox::new().quirks("out-of-date=2"), &Display::start(), "swapchain").unwrap();
    assert_eq!(sandbox.calls("vkCreateSwapchainKHR").len(), 3);
}

#[test]
fn a_window_shows_a_replay_whatever_the_driver_says_of_swapchains() {
    let display = Display::start();
    let sandbox = capture_window(Sandbox::new().quirks(""), &display, "swapchain").unwrap();
    let sandbox = sandbox.quirks("out-of-date=2");
    sandbox.verify("test.reel --window");
    sandbox
        .env("DISPLAY", "")
        .vkreel("replay test.reel --window")
        .exits(3)
        .says("window");
}

#[test]
fn a_driver_that_crashes_is_reported_with_its_frame() {
    let sandbox = Sandbox::new().quirks("");
    sandbox.capture("", "rectangles").succeeds();
    sandbox
        .quirks("crash=vkQueueSubmit:2")
        .vkreel("replay test.reel")
        .exits(3)
        .says("frame 1")
        .says("vkQueueSubmit");
}

#[test]
fn images_may_be_bound_to_swapchain_memory() {
    capture_window(Sandbox::new(), &Display::start(), "swapchain --aliased true");
}
