//! The frame model, from lists of calls.
#![allow(clippy::unwrap_used)]

mod outline;
mod program;
mod state;
mod usage;
