//! Runs one frame again from a snapshot, with edits and probes.

pub use vkreel_replay::{Edit, Recorder, Session};
