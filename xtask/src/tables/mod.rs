//! Turns `vk.xml` into the committed tables of the schema crate.

mod commands;
mod constants;
mod registry;
mod structs;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use self::registry::Registry;

/// The header version of the vulkanalia bindings, whose struct layouts the tables must match.
const VULKAN_VERSION: &str = "1.4.343";

#[derive(clap::Args)]
pub struct Options {
    /// Fail if the committed tables differ, and change nothing
    #[arg(long)]
    check: bool,
    /// The vk.xml to read [default: the one in PyPI's vulkan-object, downloaded once]
    #[arg(long, value_name = "FILE")]
    registry: Option<PathBuf>,
}

pub fn run(workspace: &Path, options: &Options) -> Result<()> {
    let path = options
        .registry
        .clone()
        .map_or_else(|| download_registry(workspace), Ok)?;
    let xml = fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let document = roxmltree::Document::parse(&xml)?;
    let registry = Registry::read(document.root_element())?;
    let files = [
        ("structs.rs", structs::emit(&registry)?),
        ("commands.rs", commands::emit_table(&registry)?),
        ("signatures.rs", commands::emit_signatures(&registry)?),
        ("enums.rs", constants::emit_enums(&registry)?),
        ("extensions.rs", constants::emit_extensions(&registry)?),
        ("formats.rs", constants::emit_formats(&registry)?),
    ];
    for (name, body) in files {
        let path = workspace.join("crates/schema/src/generated").join(name);
        let text = format!("// Written by `cargo xtask tables` from vk.xml {VULKAN_VERSION}. Do not edit.\n\n{body}");
        if fs::read_to_string(&path).is_ok_and(|committed| committed == text) {
            continue;
        }
        ensure!(!options.check, "{name} does not match vk.xml: run `cargo xtask tables`");
        fs::write(&path, text)?;
    }
    Ok(())
}

fn download_registry(workspace: &Path) -> Result<PathBuf> {
    let folder = workspace.join(format!("target/vulkan-object-{VULKAN_VERSION}"));
    let path = folder.join("vulkan_object/vk.xml");
    if !path.exists() {
        let status = Command::new("python3")
            .args(["-m", "pip", "install", "--quiet", "--no-deps", "--target"])
            .arg(&folder)
            .arg(format!("vulkan-object=={VULKAN_VERSION}"))
            .status()
            .context("cannot run python3")?;
        ensure!(
            status.success(),
            "pip could not download vulkan-object; name a vk.xml with --registry"
        );
    }
    Ok(path)
}
