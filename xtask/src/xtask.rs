//! Development tasks, run as `cargo xtask TASK`.
#![forbid(unsafe_code)]

mod imports;
mod shaders;
mod tables;

use std::path::Path;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Fail if source files import each other in a circle
    Imports,
    /// Compile the shaders of the demo and the test programs
    Shaders,
    /// Generate the tables of the schema crate from vk.xml
    Tables(tables::Options),
}

fn main() -> anyhow::Result<()> {
    let workspace = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    match Task::parse() {
        Task::Imports => imports::run(workspace),
        Task::Shaders => shaders::run(workspace),
        Task::Tables(options) => tables::run(workspace, &options),
    }
}
