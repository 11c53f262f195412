//! Files that earlier releases wrote. They are never written again.

use crate::support::*;

/// The `rectangles` program on lavapipe, with checksums and a keyframe before each later frame.
const VERSION_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/version-1.reel");

#[test]
fn a_file_of_version_1_opens_whole() {
    let sandbox = Sandbox::new();
    std::fs::copy(VERSION_1, sandbox.path(REEL)).unwrap();
    sandbox.vkreel("check test.reel").succeeds();
    let info = sandbox.json("info test.reel");
    assert_eq!([&info["format_version"], &info["frames"], &info["complete"]], [&json!(1), &json!(3), &json!(true)]);
    assert_eq!(json!(sandbox.calls("vkQueueSubmit").len()), info["submits"]);
    sandbox.verify(REEL);
    sandbox.verify("test.reel --frames 2");
}
