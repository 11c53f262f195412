//! The catalogue of queries, from which the command line, Python, the viewer and the reference page are made.

mod answer;
mod arguments;
mod entries;
mod entry;
mod limitations;
mod negatives;
mod query;
mod reference;

pub use self::answer::{Answer, Blob};
pub use self::arguments::{Argument, ArgumentKind};
pub use self::entries::catalogue;
pub use self::entry::Entry;
pub use self::query::{Effect, GpuUse, Query};
pub use self::reference::reference_page;
