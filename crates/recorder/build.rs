//! Builds the layer, which the recorder carries inside itself so that an installed vkreel is one file.

use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};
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
    let profile = if env::var("PROFILE")? == "release" {
        "layer"
    } else {
        "dev"
    };
    let status = Command::new(env::var("CARGO")?)
        .args([
            "build",
            "--quiet",
            "--profile",
            profile,
            "--target",
            &target,
            "--target-dir",
        ])
        .arg(&target_folder)
        .current_dir(crates.join("layer"))
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("CARGO_BUILD_BUILD_DIR")
        .status()?;
    if !status.success() {
        return Err("the layer did not build".into());
    }
    let folder = target_folder
        .join(target)
        .join(if profile == "dev" { "debug" } else { profile });
    let library = fs::read(folder.join("libvkreel_layer.so"))?;
    let mut hasher = DefaultHasher::new();
    library.hash(&mut hasher);
    fs::write(out.join("layer.so"), library)?;
    println!("cargo::rustc-env=VKREEL_LAYER_HASH={:016x}", hasher.finish());
    Ok(())
}
