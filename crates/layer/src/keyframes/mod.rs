//! What the layer does for a keyframe: it stops the program, and reads its resources.

mod acquired;
mod contents;
mod stop;

pub use acquired::{after_acquire, wait_for_image};
pub use stop::{StoppedProgram, devices};
