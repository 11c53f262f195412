//! Development tasks, run as `cargo xtask TASK`.

mod shaders;
mod tables;

use std::path::Path;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Compile the shaders of the demo and the test programs
    Shaders,
    /// Generate the tables of the schema crate from vk.xml
    Tables(tables::Options),
}

fn workspace_root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Shaders => shaders::run(),
        Task::Tables(options) => tables::run(&options),
    }
}
