//! What every query declares.

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Inspector, Result};

/// A question about a frame. The type's fields are the arguments, in the order that Python takes them; its
/// documentation is the help, whose first paragraph is one line. A line in `entries.rs` puts it in the catalogue.
pub trait Query: Serialize + DeserializeOwned + JsonSchema {
    /// In snake case, as Python and the catalogue know it.
    const NAME: &'static str;
    /// Whether it needs a replay.
    const GPU: GpuUse;
    /// What it does besides answering; by default nothing.
    const EFFECT: Effect = Effect::None;
    /// The result, whose fields are the keys of the answer.
    type Output: Serialize + DeserializeOwned + JsonSchema;

    /// Answers in this process, with no worker.
    fn run(&self, frame: &Inspector) -> Result<Self::Output>;
}

/// Decides where a query runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum GpuUse {
    /// In the caller's process, with no driver.
    Never,
    /// In the caller's process, and again in the worker if it fails there with [`QueryError::NeedsGpu`].
    Sometimes,
    /// In the worker process.
    Always,
}

/// What a query does besides answering.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    None,
    /// It reads or writes a path that its arguments name, so a server must not offer it.
    UsesFiles,
    /// It changes what later queries of the frame answer. A new worker is given it again, so that a crash loses nothing.
    ChangesReplay,
    /// The worker is no longer needed.
    ReleasesGpu,
}
