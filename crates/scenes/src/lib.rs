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
                let spirv = root
                    .join("spirv")
                    .join(group)
                    .join(source.file_name())
                    .with_added_extension("spv");
                let embedded = String::from_utf8_lossy(&fs::read(&spirv).unwrap_or_default()).into_owned();
                let glsl = fs::read_to_string(source.path()).unwrap();
                assert!(
                    embedded.contains(&glsl),
                    "{} is stale: run `cargo xtask shaders`",
                    spirv.display()
                );
            }
        }
    }
}
