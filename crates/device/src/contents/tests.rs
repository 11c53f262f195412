//! The tests that need a device are in `tests/e2e/device_contents.rs`, where they can skip.

#[test]
fn the_committed_spirv_is_current() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let entries = |folder| std::fs::read_dir(folder).unwrap().map(Result::unwrap);
    for source in entries(root.join("shaders")).flat_map(|group| entries(group.path())) {
        let name = source
            .path()
            .strip_prefix(root.join("shaders"))
            .unwrap()
            .with_added_extension("spv");
        let spirv = std::fs::read(root.join("spirv").join(name));
        let glsl = std::fs::read_to_string(source.path()).unwrap();
        assert!(
            String::from_utf8_lossy(&spirv.unwrap()).contains(&glsl),
            "run `cargo xtask shaders`"
        );
    }
}
