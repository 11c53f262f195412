//! Decodes vertex attributes and the elements of texel buffers.

use vkreel_schema::format_info;
use vulkanalia::vk;

use crate::layout::Layout;
use crate::storage::Storage;
use crate::{PixelError, Texel, TexelKind};

/// Reads single values of one uncompressed format.
#[derive(Clone, Debug)]
pub struct AttributeDecoder {
    layout: Layout,
}

impl AttributeDecoder {
    /// Fails for a compressed, subsampled or multi-planar format. Depth and stencil are as a copy to a buffer gives
    /// them, and a format with both is taken as its depth.
    pub fn new(format: vk::Format) -> Result<Self, PixelError> {
        use vk::ImageAspectFlags as Aspect;
        let has = |aspect: &Aspect| format_info(format).is_some_and(|info| info.aspects().contains(aspect));
        let aspect = [Aspect::DEPTH, Aspect::STENCIL].into_iter().find(has);
        match Storage::of(format, aspect.unwrap_or(Aspect::COLOR))? {
            Storage::Plain(layout) => Ok(Self { layout }),
            Storage::Blocks(_) => Err(PixelError::UnsupportedFormat(format)),
        }
    }

    /// The bytes that one value takes.
    pub fn size(&self) -> usize {
        self.layout.size
    }

    /// How many of the four channels the format stores.
    pub fn component_count(&self) -> usize {
        self.layout.fields.len()
    }

    /// Whether the values decode to floats, or to unsigned or signed integers.
    pub fn kind(&self) -> TexelKind {
        self.layout.kind()
    }

    /// A value with the channels that the format stores in front. Only a format of alpha alone has them elsewhere.
    pub fn stored_channels(&self, mut value: Texel) -> Texel {
        let first = self.layout.fields.iter().map(|field| field.channel).min().unwrap_or(0);
        match &mut value {
            Texel::Float(channels) => channels.rotate_left(first),
            Texel::Uint(channels) => channels.rotate_left(first),
            Texel::Sint(channels) => channels.rotate_left(first),
        }
        value
    }

    /// The value at a byte offset, or `None` if it reaches past the end.
    pub fn decode(&self, bytes: &[u8], offset: usize) -> Option<Texel> {
        Some(self.layout.decode(bytes.get(offset..)?.get(..self.layout.size)?))
    }
}
