//! Plain formats that stand in for compressed ones, and the decoding of blocks into them.

use half::f16;
use vkreel_pixels::Texels;
use vkreel_schema::{FormatInfo, Numeric, format_info};
use vulkanalia::vk::{self, Format};

use crate::error::required;
use crate::{ReplayError, Result};

/// Every GPU can filter these. The linear and sRGB forms of a format get substitutes that can view each other.
pub(super) fn plain_substitute(info: &FormatInfo) -> Option<Format> {
    let numeric = info.components.first()?.numeric;
    Some(match (info.compressed?, numeric) {
        ("PVRTC", _) => return None,
        _ if info.block_extent[2] > 1 => return None,
        (_, Numeric::Srgb) => Format::R8G8B8A8_SRGB,
        (_, Numeric::Unorm) if info.components.len() > 2 => Format::R8G8B8A8_UNORM,
        _ => Format::R16G16B16A16_SFLOAT,
    })
}

/// The blocks of some slices in a buffer.
#[derive(Clone, Copy)]
pub(super) struct Blocks {
    pub format: Format,
    /// Its depth counts layers too.
    pub extent: vk::Extent3D,
    /// The row length and the image height in texels, each zero where tightly packed.
    pub pitch: [u32; 2],
}

impl Blocks {
    /// The bytes from the first block to the end of the last.
    pub fn size(&self) -> Result<u64> {
        Ok(required(format_info(self.format))?.copy_size(vk::ImageAspectFlags::COLOR, self.extent, 1, self.pitch))
    }

    pub fn decoded_size(&self) -> Result<u64> {
        let plain = required(
            format_info(self.format)
                .and_then(plain_substitute)
                .and_then(format_info),
        )?;
        Ok(plain.copy_size(vk::ImageAspectFlags::COLOR, self.extent, 1, [0, 0]))
    }

    /// Tightly packed texels of the format's substitute.
    pub fn decode(&self, bytes: &[u8]) -> Result<Vec<u8>> {
        let (info, vk::Extent3D { width, height, depth }) = (required(format_info(self.format))?, self.extent);
        if (bytes.len() as u64) < self.size()? {
            return Err(ReplayError::Invalid(format!(
                "{width} x {height} texels of {} have too few bytes",
                info.name
            )));
        }
        let blocks = |texels: u32, axis: usize| texels.div_ceil(info.block_extent[axis]) as usize;
        let row_size = blocks(width, 0) * info.block_size as usize;
        let rows = blocks(height, 1);
        let row_pitch = row_size.max(blocks(self.pitch[0], 0) * info.block_size as usize);
        let slice_rows = rows.max(blocks(self.pitch[1], 1));
        let is_half = plain_substitute(info) == Some(Format::R16G16B16A16_SFLOAT);
        let mut out = Vec::new();
        for slice in (0..depth as usize).filter(|_| row_size > 0 && rows > 0) {
            let row = |row: usize| &bytes[(slice * slice_rows + row) * row_pitch..][..row_size];
            let packed = (0..rows).map(row).collect::<Vec<_>>().concat();
            let texels = Texels::new(&packed, self.format, vk::ImageAspectFlags::COLOR, width, height)?;
            for colour in texels.without_srgb_decoding().iter().map(|texel| texel.to_f32()) {
                match is_half {
                    true => out.extend(colour.map(|value| f16::from_f32(value).to_le_bytes()).as_flattened()),
                    false => out.extend(colour.map(|value| (value * 255.0).round() as u8)),
                }
            }
        }
        Ok(out)
    }
}

/// Decodes the whole depth slices of a mip of this size that `bytes` holds.
pub(super) fn decode_slices(format: Format, size: vk::Extent3D, bytes: &[u8]) -> Result<Vec<u8>> {
    let mut blocks = Blocks {
        format,
        extent: vk::Extent3D { depth: 1, ..size },
        pitch: [0, 0],
    };
    blocks.extent.depth = (bytes.len() as u64 / blocks.size()?.max(1)).max(1) as u32;
    blocks.decode(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An ASTC block of one colour.
    fn astc(red: u8) -> [u8; 16] {
        [
            0xfc, 0xfd, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, red, red, 0, 0, 0x80, 0x80, 0xff, 0xff,
        ]
    }

    #[test]
    fn rows_and_slices_follow_their_pitches_and_edges_are_cropped() {
        let bytes = [1, 2, 99, 99, 99, 99, 3, 4].map(astc).concat();
        let extent = vk::Extent3D {
            width: 6,
            height: 1,
            depth: 2,
        };
        let blocks = Blocks {
            format: Format::ASTC_5X4_SRGB_BLOCK,
            extent,
            pitch: [15, 8],
        };
        let expected = [1, 1, 1, 1, 1, 2, 3, 3, 3, 3, 3, 4]
            .map(|red| [red, 0, 128, 255])
            .concat();
        assert_eq!(blocks.decode(&bytes).ok(), Some(expected));
        assert!(blocks.decode(&bytes[1..]).is_err());
    }

    #[test]
    fn a_signed_channel_becomes_a_half_float() {
        let extent = vk::Extent3D {
            width: 1,
            height: 1,
            depth: 1,
        };
        let texel = Blocks {
            format: Format::BC4_SNORM_BLOCK,
            extent,
            pitch: [0, 0],
        }
        .decode(&[0x81, 0x81, 0, 0, 0, 0, 0, 0]);
        assert_eq!(texel.ok(), Some(vec![0, 0xbc, 0, 0, 0, 0, 0, 0x3c]));
    }
}
