//! The `vkreel` command.

fn main() -> std::process::ExitCode {
    std::process::ExitCode::from(vkreel_cli::run(std::env::args_os()))
}
