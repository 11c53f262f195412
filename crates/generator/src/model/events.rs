//! What the model notes of each command.

use super::state::State;
use super::texels::{Range, Texel};
use crate::scene::{Area, Aspect, COLOR_SLOTS, ImageKey, choices};

choices! {
    /// How an event reaches a pixel.
    pub enum Kind { Clear, Draw, Copy, Resolve, StorageWrite, Discard, }

    /// What stopped a fragment.
    pub enum Failure {
        UserClipped, DepthClipped, BackfaceCulled, DiscardRectangle, ScissorClipped, SampleMasked, ShaderDiscarded,
        DepthBoundsFailed, StencilTestFailed, DepthTestFailed,
    }
}

/// The texel of each slot at one sample, with depth and stencil last, each in its image's format.
pub type Slots = [Option<Texel>; COLOR_SLOTS + 1];

/// One command that may change an image or a buffer.
#[derive(Clone)]
pub struct Event {
    /// How the name of its Vulkan command begins.
    pub name: &'static str,
    pub before: State,
    pub after: State,
    /// What it writes, other than by drawing.
    pub writes: Vec<Write>,
    pub drawn: Option<Drawn>,
}

#[derive(Clone)]
pub struct Write {
    pub kind: Kind,
    pub image: ImageKey,
    pub aspects: Vec<Aspect>,
    pub layers: Vec<u32>,
    pub area: Area,
}

#[derive(Clone)]
pub struct Drawn {
    /// The image in each slot that the subpass writes.
    pub targets: [Option<ImageKey>; COLOR_SLOTS + 1],
    /// Those of the images that the pass renders.
    pub layers: Vec<u32>,
    pub render_area: Area,
    pub discards_all: bool,
    pub sub_draws: u32,
    /// For any one sample, they are in primitive order.
    pub fragments: Vec<Fragment>,
}

/// One sample that a primitive would cover if nothing stopped it.
#[derive(Clone)]
pub struct Fragment {
    /// Of the images.
    pub layer: u32,
    pub sample: u32,
    pub pixel: [u32; 2],
    pub sub_draw: Ordinal,
    pub instance: Ordinal,
    /// Both triangles of a rectangle, for a sample that lies on the edge between them.
    pub primitives: [u32; 2],
    pub failure: Option<Failure>,
    pub before: Slots,
    pub after: Slots,
    /// What the shader wrote to each location, if it ran to its end.
    pub colors: Option<[Texel; COLOR_SLOTS]>,
    pub shader_depth: Option<Range>,
}

/// The number of a sub-draw or an instance.
#[derive(Clone, Copy, Debug)]
pub struct Ordinal {
    pub number: u32,
    /// If not, it need not be named.
    pub is_one_of_several: bool,
}
