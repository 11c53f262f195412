//! Questions about frames: the catalogue of queries, which stands on `vkreel-frame` and `vkreel-editing`.
//!
//! ```no_run
//! use vkreel_analysis::{Inspector, Query, queries::ListFrames};
//!
//! let frame = Inspector::new(vkreel_format::Reader::open("game.reel".as_ref())?, None, None)?;
//! println!("{} frames", ListFrames {}.run(&frame)?.count);
//! # Ok::<(), vkreel_analysis::QueryError>(())
//! ```
#![forbid(unsafe_code)]

mod catalogue;
pub mod contents;
mod explain;
mod gltf;
mod gpu;
mod inspector;
mod kernels;
mod lookups;
mod measuring;
mod pointers;
pub mod queries;
mod replaying;
mod shared_history;
pub mod stacks;
mod structures;
mod sub_draws;
pub mod values;

pub use catalogue::{Answer, Argument, ArgumentKind, Blob, Effect, Entry, GpuUse, Query, catalogue, reference_page};
pub use gpu::{Activity, GpuAccess, GpuOptions};
pub use inspector::Inspector;
pub use shared_history::{SharedHistory, memory_error, read_history};
pub use vkreel_frame::{self as model, QueryError, Result};
