use std::path::PathBuf;
use std::time::Duration;

use vulkanalia::vk;

/// Why vkreel's own work on a GPU failed.
#[derive(Debug, thiserror::Error)]
pub enum DeviceError {
    #[error("the Vulkan loader is not installed (Debian and Ubuntu call it libvulkan1): {0}")]
    NoLoader(String),
    #[error("no Vulkan driver works here (without a GPU, install mesa-vulkan-drivers for lavapipe)")]
    NoDriver,
    #[error("the manifest {} names no Vulkan driver that works here", .0.display())]
    BadManifest(PathBuf),
    #[error("there is no GPU `{wanted}`; there are: {found}")]
    NoSuchGpu { wanted: String, found: String },
    #[error("the validation layer is not installed (Debian and Ubuntu call it vulkan-validationlayers)")]
    NoValidationLayer,
    #[error("the GPU has no memory that is {0:?} for this resource")]
    NoMemoryType(vk::MemoryPropertyFlags),
    #[error("the GPU did not finish within {} seconds, which include any time that its driver took to compile shaders", .0.as_secs())]
    Timeout(Duration),
    #[error("{0}")]
    Unsupported(String),
    #[error("the driver failed with {0:?}")]
    Vulkan(#[from] vk::ErrorCode),
}

pub(crate) fn unsupported(cause: impl Into<String>) -> DeviceError {
    DeviceError::Unsupported(cause.into())
}
