//! What the capture options do inside the program.

pub mod hud;
pub mod stacks;
pub mod validation;
pub mod vsync;
