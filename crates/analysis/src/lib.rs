//! Questions about frames: a model of a frame that needs no GPU, and the catalogue of queries built on it.
//!
//! ```no_run
//! use vkreel_analysis::{Inspector, Query, queries::ListFrames};
//!
//! let frame = Inspector::new(vkreel_format::Reader::open("game.reel".as_ref())?, None, None)?;
//! println!("{} frames", ListFrames {}.run(&frame)?.count);
//! # Ok::<(), vkreel_analysis::QueryError>(())
//! ```

mod catalogue;
pub mod contents;
mod editing;
mod explain;
mod gpu;
mod inspector;
pub mod queries;
mod shared_history;
pub mod stacks;
pub mod values;

pub use catalogue::{Answer, Argument, ArgumentKind, Blob, Effect, Entry, GpuUse, Query, catalogue, reference_page};
pub use inspector::{Activity, GpuAccess, GpuOptions, Inspector};
pub use shared_history::{SharedHistory, memory_error, read_history};
pub use vkreel_frame::{self as model, QueryError, Result};
