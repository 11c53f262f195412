//! The demo scene and the Vulkan test programs.
#![allow(unsafe_code)]

pub mod demo;
pub mod kit;
#[cfg(feature = "programs")]
pub mod programs;

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    /// The SPIR-V holds the source that it was compiled from, so this needs no compiler.
    #[test]
    fn the_committed_spirv_was_compiled_from_the_committed_glsl() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        for group in ["demo", "programs"] {
            for source in fs::read_dir(root.join("shaders").join(group))
                .unwrap()
                .map(Result::unwrap)
            {
                let (path, outputs) = (source.path(), root.join("spirv").join(group));
                let glsl = fs::read_to_string(&path).unwrap();
                let holds =
                    |spirv: &Path| String::from_utf8_lossy(&fs::read(spirv).unwrap_or_default()).contains(&glsl);
                // A `.glsl` file is compiled only into those that include it.
                let is_fresh = match path.extension().is_some_and(|it| it == "glsl") {
                    true => fs::read_dir(outputs).unwrap().any(|it| holds(&it.unwrap().path())),
                    false => holds(&outputs.join(source.file_name()).with_added_extension("spv")),
                };
                assert!(
                    is_fresh,
                    "the SPIR-V of {} is stale: run `cargo xtask shaders`",
                    path.display()
                );
            }
        }
    }
}
