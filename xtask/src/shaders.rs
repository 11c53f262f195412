//! Compiles the GLSL of the demo, the test programs and vkreel's own copies to the SPIR-V that is committed beside it.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

const OPTIONS: &str = "// Compile with ";

pub fn run(workspace: &Path) -> Result<()> {
    compile(&workspace.join("crates/scenes"), "vulkan1.2")?;
    compile(&workspace.join("crates/generator"), "vulkan1.2")?;
    // These run on whatever device a captured program has made.
    compile(&workspace.join("crates/replay"), "vulkan1.0")?;
    compile(&workspace.join("crates/device"), "vulkan1.0")
}

/// Compiles each `shaders/GROUP/FILE` of a crate to `spirv/GROUP/FILE.spv`, with its source as debug
/// information. An output that would not change is left alone, so that nothing is rebuilt for it. A `.glsl` file is
/// only included by others, and a line that starts with [`OPTIONS`] gives further options.
fn compile(root: &Path, target: &str) -> Result<()> {
    let scratch = tempfile::NamedTempFile::new()?;
    for group in fs::read_dir(root.join("shaders"))? {
        let group = group?;
        let outputs = root.join("spirv").join(group.file_name());
        fs::create_dir_all(&outputs)?;
        for source in fs::read_dir(group.path())? {
            let source = source?.file_name();
            if Path::new(&source).extension().is_some_and(|it| it == "glsl") {
                continue;
            }
            let text = fs::read_to_string(group.path().join(&source))?;
            for macros in variants(&text) {
                let options = text.lines().filter_map(|line| line.strip_prefix(OPTIONS));
                // The compiler stores the path that it is given, so it runs in the source's folder.
                let compiler = Command::new("glslangValidator")
                    .current_dir(group.path())
                    .args(["-g", "--target-env", target])
                    .args(options.flat_map(str::split_whitespace))
                    .args(macros.iter().map(|name| format!("-D{name}")))
                    .arg("-o")
                    .args([scratch.path().as_os_str(), &source])
                    .output()
                    .context("cannot run glslangValidator, which is in the package glslang-tools")?;
                ensure!(
                    compiler.status.success(),
                    "{}",
                    String::from_utf8_lossy(&compiler.stdout)
                );
                let spirv = fs::read(scratch.path())?;
                let mut output = outputs.join(&source);
                for extension in macros.into_iter().chain(["spv"]) {
                    output.add_extension(extension);
                }
                if fs::read(&output).ok().as_ref() != Some(&spirv) {
                    fs::write(&output, spirv)?;
                    println!("compiled {}", output.file_name().unwrap_or_default().display());
                }
            }
        }
    }
    Ok(())
}

/// Each way to take one macro from every line `// variants: A B C`. Such a source gives `FILE.A.spv` and so on.
fn variants(source: &str) -> Vec<Vec<&str>> {
    let lines = source.lines().filter_map(|line| line.strip_prefix("// variants:"));
    lines.fold(vec![Vec::new()], |earlier, line| {
        let longer = |macros: Vec<_>| line.split_whitespace().map(move |name| [&macros[..], &[name]].concat());
        earlier.into_iter().flat_map(longer).collect()
    })
}
