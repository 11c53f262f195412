//! The process in which queries, diffs and thumbnails use the GPU, so that a driver's crash or hang costs only that
//! process.

mod process;
mod protocol;
mod serve;
mod shared;

pub(crate) use self::process::Worker;
pub use self::process::{own_command, set_own_command};
pub(crate) use self::protocol::{Question, Task, Thumbnail};
pub use self::serve::serve_worker;
pub(crate) use self::shared::SharedWorker;
