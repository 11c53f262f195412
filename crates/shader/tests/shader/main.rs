//! The shader crate against layouts worked out by hand and against `spirv-val` and `spirv-as`.
#![allow(clippy::unwrap_used)]

#[macro_use]
extern crate vkreel_test_harness;

mod damaged;
mod editing;
mod layouts;
mod rays;
mod reach;
mod reflection;
mod rewriting;
mod stages;
mod text;
mod vertices;

use std::io::{ErrorKind, Write};
use std::process::{Command, Stdio};

use vkreel_shader::{CompileOptions, EntryPoint, Language, Module, Stage, compile};
use vkreel_test_harness::{main, skip_rest};

const LIT: (Stage, &str) = (Stage::Fragment, include_str!("sources/lit.frag"));
const PLAIN: (Stage, &str) = (Stage::Vertex, include_str!("sources/plain.vert"));
const WIDTHS: (Stage, &str) = (Stage::Compute, include_str!("sources/widths.comp"));
const SOURCES: [(Stage, &str); 6] = [
    LIT,
    PLAIN,
    WIDTHS,
    (Stage::Compute, include_str!("sources/stored_halves.comp")),
    (Stage::Geometry, include_str!("sources/twice.geom")),
    (Stage::TessellationEvaluation, include_str!("sources/patch.tese")),
];

fn module_in_version((stage, source): (Stage, &str), minor: u8) -> Module {
    let options = CompileOptions {
        spirv_version: [1, minor],
        ..CompileOptions::new(Language::Glsl, stage)
    };
    Module::from_words(&compile(source, &options).unwrap()).unwrap()
}

fn module(source: (Stage, &str)) -> Module {
    module_in_version(source, 3)
}

fn entry(module: &Module) -> EntryPoint<'_> {
    module.entry_points().next().unwrap()
}

fn to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Runs one of the SPIR-V tools as a filter.
#[track_caller]
fn run_tool(tool: &str, arguments: &[&str], input: &[u8]) -> Vec<u8> {
    let mut command = Command::new(tool);
    command
        .args(arguments)
        .arg("-")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = match command.spawn() {
        Err(error) if error.kind() == ErrorKind::NotFound => skip_rest(&format!("{tool} is not installed")),
        child => child.unwrap(),
    };
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success(),
        "{tool}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}

#[track_caller]
fn assert_valid(words: &[u32]) {
    run_tool("spirv-val", &["--target-env", "vulkan1.3"], &to_bytes(words));
}
