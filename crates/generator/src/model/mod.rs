//! What Vulkan's specification says that a scene does. It uses nothing of vkreel's.
//!
//! Where the specification allows some rounding, a value is a range. A scene in which a test could go either way, or
//! that is not valid Vulkan, is refused.

mod blending;
mod draws;
mod events;
mod fragments;
mod history;
mod passes;
mod rules;
mod run;
mod state;
mod texels;
mod transfers;

pub use events::{Drawn, Event, Failure, Fragment, Kind, Ordinal};
pub use history::{Entry, Value, history};
pub use run::Model;
pub use state::{Place, State};
pub use texels::{Range, Texel, as_sampled, seen_through};
