//! What the recorder asks the layer to read for a keyframe, by the driver's handles and Vulkan's raw values.

use serde::{Deserialize, Serialize};

/// Its bytes come back as a [`Kind::Contents`](crate::Kind::Contents).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WantedPiece {
    /// Names the piece in the reply.
    pub index: u32,
    pub device: u64,
    /// An allocation, a buffer, an image, a query pool or an acceleration structure.
    pub handle: u64,
    pub part: WantedPart,
}

/// The part of an object that is to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WantedPart {
    Memory {
        offset: u64,
        size: u64,
    },
    /// Bytes of an allocation that the GPU has to copy out.
    Vacated {
        offset: u64,
        size: u64,
        allocation_size: u64,
        type_index: u32,
        handle_types: u32,
    },
    Buffer {
        offset: u64,
        size: u64,
    },
    Image(WantedTexels),
    /// The 64-bit values of each query, and then its availability.
    Queries {
        first: u32,
        count: u32,
        values_per_query: u32,
    },
    /// The encoded inputs of an acceleration structure's last build.
    Structure,
    /// It has no bytes, but tells how to get at those of other pieces.
    Handover(OpenHandover),
}

/// A barrier that has released part of a resource, which is yet to be acquired. Pairs are from and to, or a first one
/// and a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OpenHandover {
    Buffer {
        offset: u64,
        size: u64,
        families: [u32; 2],
    },
    Image {
        aspects: u32,
        mips: [u32; 2],
        layers: [u32; 2],
        layouts: [i32; 2],
        families: [u32; 2],
    },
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
