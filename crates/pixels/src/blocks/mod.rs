//! Formats that store several texels in a block.

mod astc;
mod eac;

use vkreel_schema::Numeric;

use crate::layout::{Field, Layout};

/// The ways to decode a block.
#[derive(Clone, Debug)]
pub(crate) enum Scheme {
    Bc1,
    Bc2,
    Bc3,
    /// BC4 and BC5: one or two independent channels.
    BcChannels {
        signed: bool,
    },
    Bc6h {
        signed: bool,
    },
    Bc7,
    Etc2Rgb,
    Etc2Rgba1,
    Etc2Rgba8,
    Eac {
        signed: bool,
    },
    Astc(astc::Profile),
    /// Two texels with their own green and shared red and blue, as fields of the block.
    Subsampled([Layout; 2]),
}

/// Turns the blocks of one format into uncompressed texels.
#[derive(Clone, Debug)]
pub(crate) struct BlockCodec {
    scheme: Scheme,
    pub block_size: usize,
    pub block_extent: [u32; 2],
    /// The layout of the decompressed texels.
    pub layout: Layout,
}

impl BlockCodec {
    /// The codec of a compressed format, by its name without `VK_FORMAT_`.
    pub fn compressed(name: &str, block_size: usize, block_extent: [u32; 2], channel_count: usize) -> Option<Self> {
        let signed = name.contains("_SNORM") || name.contains("_SFLOAT");
        let is_srgb = name.contains("_SRGB");
        let scheme = match name.split('_').next()? {
            "BC1" => Scheme::Bc1,
            "BC2" => Scheme::Bc2,
            "BC3" => Scheme::Bc3,
            "BC4" | "BC5" => Scheme::BcChannels { signed },
            "BC6H" => Scheme::Bc6h { signed },
            "BC7" => Scheme::Bc7,
            "ETC2" if channel_count == 3 => Scheme::Etc2Rgb,
            "ETC2" if block_size == 8 => Scheme::Etc2Rgba1,
            "ETC2" => Scheme::Etc2Rgba8,
            "EAC" => Scheme::Eac { signed },
            "ASTC" if signed => Scheme::Astc(astc::Profile::Hdr),
            "ASTC" if is_srgb => Scheme::Astc(astc::Profile::Srgb),
            "ASTC" => Scheme::Astc(astc::Profile::Linear),
            _ => return None,
        };
        let layout = match scheme {
            Scheme::BcChannels { .. } | Scheme::Eac { .. } => Layout::uniform(channel_count, 32, Numeric::Sfloat),
            Scheme::Bc6h { .. } => Layout::uniform(3, 16, Numeric::Sfloat),
            Scheme::Astc(astc::Profile::Hdr) => Layout::uniform(4, 16, Numeric::Sfloat),
            Scheme::Astc(astc::Profile::Linear) => Layout::uniform(4, 16, Numeric::Unorm),
            // The decoders write alpha even where the format has none.
            _ => Layout {
                size: 4,
                ..Layout::uniform(channel_count, 8, if is_srgb { Numeric::Srgb } else { Numeric::Unorm })
            },
        };
        Some(Self {
            scheme,
            block_size,
            block_extent,
            layout,
        })
    }

    /// The codec of a 4:2:2 format, whose fields hold green twice.
    pub fn subsampled(block: &Layout) -> Self {
        let mut greens = block.fields.iter().filter(|field| field.channel == 1);
        let texels = std::array::from_fn(|_| {
            let shared = block.fields.iter().filter(|field| field.channel != 1);
            Layout {
                size: block.size,
                fields: shared.chain(greens.next()).copied().collect::<Vec<Field>>(),
                swizzled_ones: None,
            }
        });
        let layout = Layout::uniform(3, 32, Numeric::Sfloat);
        Self {
            scheme: Scheme::Subsampled(texels),
            block_size: block.size,
            block_extent: [2, 1],
            layout,
        }
    }

    /// Decodes a whole slice. Blocks on the right and bottom edges are cropped.
    pub fn decompress(&self, blocks: &[u8], width: u32, height: u32) -> Vec<u8> {
        let width = width as usize;
        let height = height as usize;
        let [block_width, block_height] = self.block_extent.map(|side| side as usize);
        let texel_size = self.layout.size;
        let blocks_across = width.div_ceil(block_width);
        let mut texels = vec![0; width * height * texel_size];
        let mut decoded = vec![0; block_width * block_height * texel_size];
        for (index, block) in blocks.chunks_exact(self.block_size).enumerate() {
            self.decode_block(block, &mut decoded);
            let left = index % blocks_across * block_width;
            let top = index / blocks_across * block_height;
            let row_size = block_width.min(width - left) * texel_size;
            for (row, y) in decoded.chunks_exact(block_width * texel_size).zip(top..height) {
                texels[(y * width + left) * texel_size..][..row_size].copy_from_slice(&row[..row_size]);
            }
        }
        texels
    }

    fn decode_block(&self, block: &[u8], output: &mut [u8]) {
        const RGBA8_ROW: usize = 16;
        match &self.scheme {
            Scheme::Bc1 => bcdec_rs::bc1(block, output, RGBA8_ROW),
            Scheme::Bc2 => bcdec_rs::bc2(block, output, RGBA8_ROW),
            Scheme::Bc3 => bcdec_rs::bc3(block, output, RGBA8_ROW),
            Scheme::Bc7 => bcdec_rs::bc7(block, output, RGBA8_ROW),
            Scheme::BcChannels { signed } => decode_channels(block, output, |half| {
                let mut values = [0.0; 16];
                bcdec_rs::bc4_float(half, &mut values, 4, *signed);
                values.map(|value| value.max(-1.0))
            }),
            Scheme::Bc6h { signed } => {
                let mut halves = [0u16; 48];
                bcdec_rs::bc6h_half(block, &mut halves, 12, *signed);
                output.copy_from_slice(bytemuck::cast_slice(&halves));
            }
            Scheme::Etc2Rgb => decode_bgra(block, output, texture2ddecoder::decode_etc2_rgb_block),
            Scheme::Etc2Rgba8 => decode_bgra(block, output, texture2ddecoder::decode_etc2_rgba8_block),
            Scheme::Etc2Rgba1 => {
                decode_bgra(block, output, texture2ddecoder::decode_etc2_rgba1_block);
                // A transparent texel is black, whatever its colour bits say.
                output
                    .chunks_exact_mut(4)
                    .filter(|texel| texel[3] == 0)
                    .for_each(|texel| texel.fill(0));
            }
            Scheme::Eac { signed } => decode_channels(block, output, |half| eac::decode(half, *signed)),
            Scheme::Astc(profile) => astc::decode(block, self.block_extent, *profile, output),
            Scheme::Subsampled(texels) => {
                for (layout, texel) in texels.iter().zip(output.chunks_exact_mut(self.layout.size)) {
                    texel.copy_from_slice(bytemuck::cast_slice(&layout.decode(block).to_f32()[..3]));
                }
            }
        }
    }
}

/// Interleaves the channels of a block in which each has eight bytes of its own.
fn decode_channels(block: &[u8], output: &mut [u8], decode: impl Fn(&[u8]) -> [f32; 16]) {
    let texel_size = block.len() / 8 * size_of::<f32>();
    for (channel, half) in block.chunks_exact(8).enumerate() {
        for (texel, value) in output.chunks_exact_mut(texel_size).zip(decode(half)) {
            texel[channel * 4..][..4].copy_from_slice(&value.to_le_bytes());
        }
    }
}

fn decode_bgra(block: &[u8], output: &mut [u8], decode: fn(&[u8], &mut [u32])) {
    let mut colours = [0; 16];
    decode(block, &mut colours);
    for (texel, colour) in output.chunks_exact_mut(4).zip(colours) {
        let [blue, green, red, alpha] = colour.to_le_bytes();
        texel.copy_from_slice(&[red, green, blue, alpha]);
    }
}
