//! What the recorder asks the layer to read for a keyframe, by the driver's handles and Vulkan's raw values.

use serde::{Deserialize, Serialize};

/// Its bytes come back as a [`Kind::Contents`](crate::Kind::Contents).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WantedPiece {
    /// Names the piece in the reply.
    pub index: u32,
    pub device: u64,
    /// An allocation, a buffer or an image.
    pub handle: u64,
    pub part: WantedPart,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WantedPart {
    Memory { offset: u64, size: u64 },
    Buffer { offset: u64, size: u64 },
    Image(WantedTexels),
}

/// Depth slices of one aspect and sample of a subresource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WantedTexels {
    pub image_type: i32,
    pub mips: u32,
    pub aspect: u32,
    pub mip: u32,
    pub layer: u32,
    pub sample: u32,
    pub first_slice: u32,
    pub slices: u32,
    /// The aspects that have this layout and this owner.
    pub state_aspects: u32,
    pub layout: i32,
    pub queue_family: u32,
}
