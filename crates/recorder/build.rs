//! Builds the layer, which the recorder carries inside itself so that an installed vkreel is one file.

#[path = "src/layer_file.rs"]
mod layer_file;

use std::error::Error;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

/// The layer's crate, and those of this workspace that it is made from.
const SOURCES: [&str; 9] = [
    "layer", "journal", "control", "files", "platform", "commands", "device", "codec", "schema",
];

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let crates = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("..");
    for name in SOURCES {
        println!("cargo::rerun-if-changed={}", crates.join(name).display());
    }
    // Cargo holds the lock on its own target folder. This one is shared by builds, checks and lints of a profile.
    let target_folder = out
        .ancestors()
        .nth(3)
        .ok_or("OUT_DIR is not inside a target folder")?
        .join("layer");
    let target = env::var("TARGET")?;
    let (profile, profile_folder) = match env::var("PROFILE")?.as_str() {
        "release" => ("layer", "layer"),
        _ => ("dev", "debug"),
    };
    let status = Command::new(env::var("CARGO")?)
        .args(["build", "--quiet", "--profile", profile, "--target", &target])
        .arg("--target-dir")
        .arg(&target_folder)
        .current_dir(crates.join("layer"))
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("CARGO_BUILD_BUILD_DIR")
        .status()?;
    if !status.success() {
        return Err("the layer did not build".into());
    }
    let library = fs::read(target_folder.join(target).join(profile_folder).join(layer_file::name()))?;
    println!("cargo::rustc-env=VKREEL_LAYER_HASH={}", layer_file::hash(&library));
    fs::write(out.join("layer"), library)?;
    Ok(())
}
