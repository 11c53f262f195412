//! Where a program's GPU memory went, and replay of its allocations through VMA.
//!
//! ```no_run
//! use vkreel_memory::{History, ReplayOptions};
//!
//! let history = History::read_recording(&vkreel_files::Input::open("game.csv".as_ref())?)?;
//! println!("{} leaks", history.leaks().len());
//! let result = history.replay("min-memory:64M".parse()?, &ReplayOptions::default())?;
//! println!("{} bytes at the peak", result.peak_bytes);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod capture;
mod csv;
mod error;
mod history;
mod replay;
mod report;

pub use csv::is_recording;
pub use error::{MemoryError, Result};
pub use history::{History, MemoryKind, MemoryUse};
pub use replay::*;
pub use report::*;

#[cfg(test)]
mod tests;
