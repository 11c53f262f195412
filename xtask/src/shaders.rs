//! Compiles the GLSL of the demo and the test programs to the SPIR-V that is committed beside it.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// Compiles each `shaders/GROUP/FILE` of the scenes crate to `spirv/GROUP/FILE.spv`, with its source as debug
/// information. An output that would not change is left alone, so that nothing is rebuilt for it.
pub fn run() -> Result<()> {
    let scenes = crate::workspace_root().join("crates/scenes");
    let scratch = tempfile::NamedTempFile::new()?;
    for group in fs::read_dir(scenes.join("shaders"))? {
        let group = group?;
        let outputs = scenes.join("spirv").join(group.file_name());
        fs::create_dir_all(&outputs)?;
        for source in fs::read_dir(group.path())? {
            let source = source?.file_name();
            // The compiler stores the path that it is given, so it runs in the source's folder.
            let compiler = Command::new("glslangValidator")
                .current_dir(group.path())
                .args(["-g", "--target-env", "vulkan1.2", "-o"])
                .args([scratch.path().as_os_str(), &source])
                .output()
                .context("cannot run glslangValidator, which is in the package glslang-tools")?;
            ensure!(compiler.status.success(), "{}", String::from_utf8_lossy(&compiler.stdout));
            let spirv = fs::read(scratch.path())?;
            let output = outputs.join(&source).with_added_extension("spv");
            if fs::read(&output).ok().as_ref() != Some(&spirv) {
                fs::write(&output, spirv)?;
                println!("compiled {}", source.display());
            }
        }
    }
    Ok(())
}
