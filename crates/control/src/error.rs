use std::io;

/// Why target control or its options failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ControlError {
    /// Text that the user gave cannot be read.
    #[error("{0}")]
    Invalid(String),
    #[error("cannot connect to a target at {address}: {cause}")]
    Connect { address: String, cause: io::Error },
    #[error("cannot listen for target control on {address}: {cause}")]
    Listen { address: String, cause: io::Error },
}
