//! What a frame does outside a pass.

use serde::{Deserialize, Serialize};

use super::{Area, Bytes, ImageKey, Pass, plain_data};

/// A full barrier follows each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Pass(Pass),
    ClearImage(ClearImage),
    CopyImage(ImageTransfer),
    /// With the nearest filter.
    Blit(ImageTransfer),
    Resolve(ImageTransfer),
    BufferToImage(BufferImageCopy),
    ImageToBuffer(BufferImageCopy),
    CopyBuffer(BufferWrite),
    /// Every word becomes `value`.
    FillBuffer(BufferWrite),
    /// The words count up from `value`.
    UpdateBuffer(BufferWrite),
    /// As `UpdateBuffer`, through the mapping of the first buffer, between two submits.
    HostWrite(BufferWrite),
    /// Adds three times the source, and `value`, to each word.
    BufferKernel(BufferWrite),
    ImageKernel(ImageKernel),
}

plain_data! {
    pub struct ClearImage {
        pub image: ImageKey,
        pub first_layer: u32,
        pub more_layers: u32,
        pub value: Bytes,
        pub keeps_depth: bool,
        pub keeps_stencil: bool,
    }

    /// Some pixels of some layers.
    pub struct ImagePart {
        pub image: ImageKey,
        pub first_layer: u32,
        pub area: Area,
    }

    pub struct ImageTransfer {
        /// A blit's source may be half as large as its target.
        pub from: ImagePart,
        pub to: ImagePart,
        pub more_layers: u32,
        /// Left to right, in a blit.
        pub is_mirrored: bool,
    }

    pub struct BufferImageCopy {
        pub buffer: usize,
        pub first_word: usize,
        /// The texels between the end of a row and the next row.
        pub row_padding: u32,
        pub part: ImagePart,
        pub more_layers: u32,
    }

    pub struct BufferWrite {
        pub buffer: usize,
        pub first_word: usize,
        pub more_words: usize,
        /// In the other buffer.
        pub first_source_word: usize,
        pub value: u32,
        /// The command names another buffer that is bound to the same memory.
        pub is_through_alias: bool,
        /// Of a kernel.
        pub is_indirect: bool,
    }

    /// Stores one colour, in an image of `Rgba8Unorm`.
    pub struct ImageKernel {
        pub part: ImagePart,
        pub color: Bytes,
    }
}

impl Command {
    pub fn images(&self) -> Vec<ImageKey> {
        match self {
            Self::Pass(pass) => pass
                .slots
                .values()
                .flat_map(|it| [Some(it.image), it.resolve_to])
                .flatten()
                .collect(),
            Self::ClearImage(it) => vec![it.image],
            Self::CopyImage(it) | Self::Blit(it) | Self::Resolve(it) => vec![it.from.image, it.to.image],
            Self::BufferToImage(it) | Self::ImageToBuffer(it) => vec![it.part.image],
            Self::ImageKernel(it) => vec![it.part.image],
            Self::CopyBuffer(_)
            | Self::FillBuffer(_)
            | Self::UpdateBuffer(_)
            | Self::HostWrite(_)
            | Self::BufferKernel(_) => Vec::new(),
        }
    }

    pub fn pass(&self) -> Option<&Pass> {
        match self {
            Self::Pass(pass) => Some(pass),
            _ => None,
        }
    }
}

impl BufferWrite {
    pub fn words(&self) -> usize {
        self.more_words + 1
    }

    pub fn counted_words(&self) -> Vec<u32> {
        (0..self.words() as u32).map(|at| self.value.wrapping_add(at)).collect()
    }
}
