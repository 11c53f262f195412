//! The Vulkan program that runs a scene, and compares what it reads back with the model.

/// Records one raw command.
macro_rules! command {
    ($commands:ident => $name:ident($($argument:expr),* $(,)?)) => {
        // SAFETY: a `Commands` exists only while its buffer is being recorded, the arguments outlive the call, and the
        // model has found the scene valid.
        unsafe { $commands.gpu.$name($commands.handle, $($argument),*) }
    };
}

mod device;
mod draws;
mod frames;
mod passes;
mod pipelines;
mod read_back;
mod render_pass;
mod resources;
mod shaders;
mod transfers;
mod values;

pub use device::{Abilities, VALIDATION_LAYER, has};
pub use frames::run;
