//! Derives from the registry's description of a format how one of its aspects lies in a buffer.

use vkreel_schema::{Component, FormatInfo, format_info};
use vulkanalia::vk;

use crate::PixelError;
use crate::blocks::BlockCodec;
use crate::layout::{Field, Layout};

pub(crate) enum Storage {
    Plain(Layout),
    Blocks(BlockCodec),
}

impl Storage {
    pub fn of(format: vk::Format, aspect: vk::ImageAspectFlags) -> Result<Self, PixelError> {
        let unsupported = PixelError::UnsupportedFormat(format);
        // Three-dimensional blocks and the floats of tensors have no decoder.
        let is_decodable = |info: &&FormatInfo| info.block_extent[2] == 1 && !info.name.contains("FPENCODING");
        let Some(info) = format_info(format).filter(is_decodable) else {
            return Err(unsupported);
        };
        if !info.aspects().contains(&aspect) {
            return Err(PixelError::MissingAspect { format, aspect });
        }
        if let Some(plane) = info.plane(aspect) {
            return Self::of(plane.compatible, vk::ImageAspectFlags::COLOR);
        }
        let size = info.aspect_block_size(aspect) as usize;
        if aspect != vk::ImageAspectFlags::COLOR {
            let is_depth = aspect == vk::ImageAspectFlags::DEPTH;
            let component = info.component(if is_depth { 'D' } else { 'S' });
            return Ok(Self::Plain(Layout {
                size,
                fields: vec![field(component.ok_or(unsupported)?, 0)],
                swizzled_ones: None,
            }));
        }
        let [block_width, block_height, _] = info.block_extent;
        if info.compressed.is_some() {
            let name = info.name.trim_start_matches("VK_FORMAT_");
            let codec = BlockCodec::compressed(name, size, [block_width, block_height], info.components.len());
            return codec.map(Self::Blocks).ok_or(unsupported);
        }
        let layout = Layout {
            size,
            fields: colour_fields(info),
            swizzled_ones: None,
        };
        Ok(if block_width == 2 {
            Self::Blocks(BlockCodec::subsampled(&layout))
        } else {
            Self::Plain(layout)
        })
    }

    pub fn slice_size(&self, width: u32, height: u32) -> u64 {
        let (block_size, [block_width, block_height]) = match self {
            Self::Plain(layout) => (layout.size, [1, 1]),
            Self::Blocks(codec) => (codec.block_size, codec.block_extent),
        };
        let block_count = u64::from(width.div_ceil(block_width)) * u64::from(height.div_ceil(block_height));
        block_count.saturating_mul(block_size as u64)
    }
}

fn colour_fields(info: &FormatInfo) -> Vec<Field> {
    let mut components: Vec<&Component> = info.components.iter().collect();
    let word_bits = info.packed.map(u32::from);
    // In formats such as R10X6G10X6 each component has the high bits of a word of its own.
    let padded_bits = word_bits.filter(|bits| bits * components.len() as u32 == info.block_size * 8);
    if word_bits.is_some() && padded_bits.is_none() {
        components.reverse();
    }
    let mut end = 0;
    let place = |component: &Component| {
        end += padded_bits.unwrap_or(component.bits.into());
        field(component, end - u32::from(component.bits))
    };
    components.into_iter().map(place).collect()
}

fn field(component: &Component, bit_offset: u32) -> Field {
    Field {
        channel: "RGBA".find(component.name).unwrap_or(0),
        bit_offset,
        bits: component.bits.into(),
        numeric: component.numeric,
    }
}
