//! Small Vulkan programs with known right answers.
//!
//! Each prints what it computed, the same on every run, and fails where that is not the answer worked out by hand.
//! One that makes raw Vulkan calls is an `unsafe fn` throughout: what it must uphold is Vulkan's valid usage, and the
//! tests check that by running it under the validation layer.
#![allow(unsafe_op_in_unsafe_fn)]

mod basics;
mod support;

use std::process::ExitCode;

use crate::kit::Unsupported;
use support::Args;

/// The exit status of a program that needs something which the driver lacks.
pub const UNSUPPORTED_STATUS: u8 = 77;

type Program = unsafe fn(&Args) -> anyhow::Result<()>;

const PROGRAMS: &[(&str, Program)] =
    &[("compute", basics::compute), ("demo", basics::demo), ("rectangles", basics::rectangles)];

/// Runs the program that the first argument names, with the rest as its options.
pub fn main(mut arguments: impl Iterator<Item = String>) -> ExitCode {
    let wanted = arguments.next().unwrap_or_default();
    let Some((name, program)) = PROGRAMS.iter().find(|(name, _)| *name == wanted) else {
        eprintln!("usage: vkreel-test-program NAME [--OPTION VALUE]...\n\nNAME is one of:");
        PROGRAMS.iter().for_each(|(name, _)| eprintln!("  {name}"));
        return ExitCode::from(2);
    };
    // SAFETY: the programs keep to Vulkan's valid usage.
    let Err(error) = (unsafe { program(&Args(arguments.collect())) }) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("{name}: {error:#}");
    ExitCode::from(if error.is::<Unsupported>() { UNSUPPORTED_STATUS } else { 1 })
}
