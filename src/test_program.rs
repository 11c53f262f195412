//! Runs one of the Vulkan test programs.

fn main() -> std::process::ExitCode {
    vkreel_scenes::programs::main(std::env::args().skip(1))
}
