//! A scene as plain data, which the program runs and the model predicts.
//!
//! Zero, false and nothing are the neutral value of every field, so the printed form leaves them out, and shrinking a
//! scene is taking things out of that form.

mod basics;
mod commands;
mod draw;
mod features;
mod format;
mod pass;
mod pipeline;
mod whole;

pub use basics::*;
pub use commands::*;
pub use draw::*;
pub use features::Feature;
pub use format::*;
pub use pass::*;
pub use pipeline::*;
pub use whole::*;
