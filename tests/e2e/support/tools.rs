//! What a machine may lack. Each function skips the rest of the test where it does.

use std::process::Command;
use std::sync::LazyLock;

use vkreel_test_harness::skip_rest;
use vulkanalia::loader::{LIBRARY, LibloadingLoader};
use vulkanalia::prelude::v1_0::*;

pub const VALIDATION_LAYER: &str = "VK_LAYER_KHRONOS_validation";

pub fn require_validation_layer() {
    // SAFETY: this is the system's loader, and the call needs no instance.
    static IS_INSTALLED: LazyLock<bool> = LazyLock::new(|| unsafe {
        let entry = Entry::new(LibloadingLoader::new(LIBRARY).unwrap()).unwrap();
        let layers = entry.enumerate_instance_layer_properties().unwrap();
        layers
            .iter()
            .any(|layer| layer.layer_name.to_string_lossy() == VALIDATION_LAYER)
    });
    if !*IS_INSTALLED {
        skip_rest("the Khronos validation layer is not installed");
    }
}

/// The loader leaves out a missing layer that a variable names, and the command would then find no errors.
pub fn require_layers_of(command: &Command) {
    let values = command.get_envs().filter_map(|(_, value)| value);
    let mut words = command.get_args().chain(values).map(|word| word.to_string_lossy());
    if words.any(|word| word == "--validate" || word.ends_with("_validation")) {
        require_validation_layer();
    }
}

/// Skips without lavapipe, which the test layer wraps and some programs load themselves.
pub fn require_lavapipe() {
    if !vkreel_test_layer::finds_lavapipe() {
        skip_rest("lavapipe is not installed");
    }
}
