//! Decodes vertex attributes and the elements of texel buffers.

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
    /// Fails for a compressed or subsampled format.
    pub fn new(format: vk::Format) -> Result<Self, PixelError> {
        match Storage::of(format, vk::ImageAspectFlags::COLOR)? {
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

    /// The value at a byte offset, or `None` if it reaches past the end.
    pub fn decode(&self, bytes: &[u8], offset: usize) -> Option<Texel> {
        Some(self.layout.decode(bytes.get(offset..)?.get(..self.layout.size)?))
    }
}
