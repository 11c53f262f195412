//! The vkreel command.

/// Runs the command line `args` and returns its exit status.
pub fn run(_args: impl IntoIterator<Item = std::ffi::OsString>) -> u8 {
    2
}
