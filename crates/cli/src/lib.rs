//! The `vkreel` command: it parses arguments, calls `vkreel-api` and prints. It holds no logic of its own.
#![forbid(unsafe_code)]

mod commands;
mod output;
mod progress;
mod status;

use std::ffi::OsString;

use clap::{CommandFactory, Parser};

use status::Status;

const AFTER_HELP: &str = "\
Examples:
  vkreel demo                                  Capture, replay and show a built-in scene
  vkreel capture --checksums -o game.reel -- ./game
  vkreel replay game.reel --verify             Prove that the replay is exact
  vkreel capture --standby -- ./game           Capture a frame when F12 is pressed

Exit status:
  0  done
  1  a check found a difference or a validation error
  2  wrong usage
  3  could not do it, or only in part";

/// Record, replay, debug and profile Vulkan programs
#[derive(Parser)]
#[command(name = "vkreel", bin_name = "vkreel", version, after_help = AFTER_HELP, arg_required_else_help = true)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// Runs the command line `args`, which starts with the command's own name, and returns its exit status.
pub fn run(args: impl IntoIterator<Item = OsString>) -> u8 {
    let status = match Cli::try_parse_from(args) {
        Ok(cli) => cli
            .command
            .run(Cli::command)
            .unwrap_or_else(|error| status::report(&error)),
        Err(help_or_error) => status::show_help(&help_or_error),
    };
    status.code()
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_arguments_are_consistent_and_all_have_help() {
        let command = super::Cli::command();
        for subcommand in command.get_subcommands() {
            assert!(subcommand.get_about().is_some(), "{subcommand}");
            for argument in subcommand.get_arguments() {
                assert!(argument.get_help().is_some(), "{subcommand} {}", argument.get_id());
            }
        }
        command.debug_assert();
    }
}
