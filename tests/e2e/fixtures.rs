//! A file of each version of the format. They are never written again.
//!
//! Each was captured on lavapipe, with checksums and a keyframe before each later frame.

use crate::support::*;

fn opens_whole(version: u32) {
    let sandbox = Sandbox::new();
    let fixture = format!("{}/tests/fixtures/version-{version}.reel", env!("CARGO_MANIFEST_DIR"));
    std::fs::copy(fixture, sandbox.path(REEL)).unwrap();
    sandbox.vkreel("check test.reel").succeeds();
    let info = sandbox.json("info test.reel");
    assert_eq!(info["format_version"], version);
    assert_eq!([&info["frames"], &info["complete"]], [&json!(3), &json!(true)]);
    assert_eq!(json!(sandbox.calls("vkQueueSubmit").len()), info["submits"]);
    assert_eq!(sandbox.verify(REEL)["checks"]["passed"], info["checksums"]);
    sandbox.verify("test.reel --frames 2");
}

/// Of the `rectangles` program.
#[test]
fn a_file_of_version_1_opens_whole() {
    opens_whole(1);
}

/// Of the `earlier-queries` program, whose last frame verifies only with the query values in its keyframe.
#[test]
fn a_file_of_version_2_opens_whole() {
    opens_whole(2);
}
