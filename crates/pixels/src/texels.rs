//! A view of one two-dimensional slice of an image.

use std::borrow::Cow;

use vkreel_schema::Numeric;
use vulkanalia::vk;

use crate::layout::Layout;
use crate::storage::Storage;
use crate::texel::{Texel, TexelKind};
use crate::{PixelError, Region};

/// The texels of one aspect of one mip level, layer or depth slice, and sample.
#[derive(Clone, Debug)]
pub struct Texels<'a> {
    pub(crate) format: vk::Format,
    pub(crate) aspect: vk::ImageAspectFlags,
    /// The bytes as they were given, if that is not what `bytes` holds.
    pub(crate) blocks: Option<Cow<'a, [u8]>>,
    pub(crate) bytes: Cow<'a, [u8]>,
    pub(crate) layout: Layout,
    width: u32,
    height: u32,
}

impl<'a> Texels<'a> {
    /// Wraps tightly packed bytes, as `vkCmdCopyImageToBuffer` gives them for that aspect. Further bytes are ignored.
    /// Compressed formats are decompressed here.
    pub fn new(
        bytes: &'a [u8],
        format: vk::Format,
        aspect: vk::ImageAspectFlags,
        width: u32,
        height: u32,
    ) -> Result<Self, PixelError> {
        if width == 0 || height == 0 {
            return Err(PixelError::Empty { width, height });
        }
        let storage = Storage::of(format, aspect)?;
        let expected = storage.slice_size(width, height);
        let too_few = || PixelError::TooFewBytes {
            format,
            width,
            height,
            expected,
            actual: bytes.len(),
        };
        let given = usize::try_from(expected)
            .ok()
            .and_then(|size| bytes.get(..size))
            .ok_or_else(too_few)?;
        let (blocks, bytes, layout) = match storage {
            Storage::Plain(layout) => (None, Cow::Borrowed(given), layout),
            Storage::Blocks(codec) => (
                Some(Cow::Borrowed(given)),
                Cow::Owned(codec.decompress(given, width, height)),
                codec.layout,
            ),
        };
        Ok(Self {
            format,
            aspect,
            blocks,
            bytes,
            layout,
            width,
            height,
        })
    }

    /// As [`Texels::new`], for the colour aspect.
    pub fn of_colour(bytes: &'a [u8], format: vk::Format, width: u32, height: u32) -> Result<Self, PixelError> {
        Self::new(bytes, format, vk::ImageAspectFlags::COLOR, width, height)
    }

    /// The same texels, no longer borrowing the bytes.
    pub fn into_owned(self) -> Texels<'static> {
        Texels {
            blocks: self.blocks.map(|blocks| Cow::Owned(blocks.into_owned())),
            bytes: Cow::Owned(self.bytes.into_owned()),
            ..self
        }
    }

    /// Takes colours row by row, and keeps them in single precision.
    pub fn from_colours(colours: &[[f32; 4]], width: u32, height: u32) -> Result<Texels<'static>, PixelError> {
        let format = vk::Format::R32G32B32A32_SFLOAT;
        Ok(Texels::of_colour(bytemuck::cast_slice(colours), format, width, height)?.into_owned())
    }

    /// Resolves the samples of a multisampled image as Vulkan does: the mean of colours, in linear light, and the first
    /// sample of integers, depth and stencil.
    pub fn resolve(samples: &[Texels<'_>]) -> Result<Texels<'static>, PixelError> {
        let first = samples.first().ok_or(PixelError::UnequalSamples)?;
        if samples.iter().any(|sample| sample.whole() != first.whole()) {
            return Err(PixelError::UnequalSamples);
        }
        if samples.len() == 1 || first.kind() != TexelKind::Float || first.is_depth_or_stencil() {
            return Ok(first.clone().into_owned());
        }
        let mut means = vec![[0.0; 4]; first.width as usize * first.height as usize];
        for sample in samples {
            for (mean, texel) in means.iter_mut().zip(sample.iter()) {
                for (sum, channel) in mean.iter_mut().zip(texel.to_f32()) {
                    *sum += channel / samples.len() as f32;
                }
            }
        }
        if !first.layout.is_srgb() {
            return Texels::from_colours(&means, first.width, first.height);
        }
        let encode = |mean: &[f32; 4]| {
            let [red, green, blue, alpha] = mean.map(f64::from);
            let [red, green, blue] = [red, green, blue].map(crate::linear_to_srgb);
            [red, green, blue, alpha].map(crate::texel::unit_to_byte)
        };
        let bytes: Vec<u8> = means.iter().flat_map(encode).collect();
        let format = vk::Format::R8G8B8A8_SRGB;
        Ok(Texels::new(&bytes, format, first.aspect, first.width, first.height)?.into_owned())
    }

    /// In texels, also for a compressed format.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// In texels, also for a compressed format.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The format that the bytes were given in, which may be a compressed one.
    pub fn format(&self) -> vk::Format {
        self.format
    }

    /// The same number of bytes for each texel, row by row. Those of a compressed format are decoded.
    pub fn texel_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The tightly packed bytes in `self.format()`.
    pub fn stored_bytes(&self) -> &[u8] {
        self.blocks.as_deref().unwrap_or(&self.bytes)
    }

    /// Whether this aspect decodes to floats, or to unsigned or signed integers.
    pub fn kind(&self) -> TexelKind {
        self.layout.kind()
    }

    /// Which of red, green, blue and alpha the format stores.
    pub fn channels(&self) -> [bool; 4] {
        std::array::from_fn(|channel| self.layout.fields.iter().any(|field| field.channel == channel))
    }

    /// Whether every value is between 0 and 1 with at most eight bits, so that a PNG loses nothing.
    pub fn fits_in_bytes(&self) -> bool {
        let fits = |numeric| matches!(numeric, Numeric::Unorm | Numeric::Srgb);
        self.layout
            .fields
            .iter()
            .all(|field| field.bits <= 8 && fits(field.numeric))
    }

    pub(crate) fn is_depth_or_stencil(&self) -> bool {
        self.aspect
            .intersects(vk::ImageAspectFlags::DEPTH | vk::ImageAspectFlags::STENCIL)
    }

    /// A view in which sRGB values are read as stored instead of being made linear.
    pub fn without_srgb_decoding(&self) -> Texels<'_> {
        Texels {
            blocks: self.blocks.as_deref().map(Cow::Borrowed),
            bytes: Cow::Borrowed(&self.bytes),
            layout: self.layout.without_srgb(),
            ..*self
        }
    }

    /// The same texels, as a view with this swizzle reads them. Their bytes stay as they are stored.
    pub fn swizzled(self, components: vk::ComponentMapping) -> Self {
        Self {
            layout: self.layout.swizzled(components),
            ..self
        }
    }

    /// Evenly spaced texels of these, for a picture with no side longer than `max_size`.
    pub fn thinned(self, max_size: u32) -> Self {
        let step = self.width.max(self.height).div_ceil(max_size.max(1));
        if step == 1 {
            return self;
        }
        let width = self.width.div_ceil(step);
        let height = self.height.div_ceil(step);
        let size = self.layout.size;
        let rows = self
            .bytes
            .chunks_exact(self.width as usize * size)
            .step_by(step as usize);
        let bytes = rows
            .flat_map(|row| row.chunks_exact(size).step_by(step as usize))
            .flatten()
            .copied()
            .collect();
        Self {
            blocks: None,
            bytes: Cow::Owned(bytes),
            width,
            height,
            ..self
        }
    }

    /// The region that covers every texel.
    pub fn whole(&self) -> Region {
        Region {
            x: 0,
            y: 0,
            width: self.width,
            height: self.height,
        }
    }

    /// Fails outside the image.
    pub fn texel(&self, x: u32, y: u32) -> Result<Texel, PixelError> {
        let Self { width, height, .. } = *self;
        if x >= width || y >= height {
            return Err(PixelError::PixelOutside { x, y, width, height });
        }
        Ok(self.texel_inside(x, y))
    }

    pub(crate) fn texel_inside(&self, x: u32, y: u32) -> Texel {
        let index = y as usize * self.width as usize + x as usize;
        self.layout.decode(&self.bytes[index * self.layout.size..])
    }

    /// Every texel, row by row.
    pub fn iter(&self) -> impl Iterator<Item = Texel> {
        self.bytes
            .chunks_exact(self.layout.size)
            .map(|bytes| self.layout.decode(bytes))
    }

    /// The texels of a region, row by row, each with its x and y.
    pub fn region(&self, region: Region) -> Result<impl Iterator<Item = (u32, u32, Texel)>, PixelError> {
        let end = |start: u32, length: u32, limit| start.checked_add(length).filter(|&end| length > 0 && end <= limit);
        let Self { width, height, .. } = *self;
        let (right, bottom) = end(region.x, region.width, width)
            .zip(end(region.y, region.height, height))
            .ok_or(PixelError::RegionOutside { region, width, height })?;
        Ok((region.y..bottom).flat_map(move |y| (region.x..right).map(move |x| (x, y, self.texel_inside(x, y)))))
    }
}

/// The bytes that one tightly packed two-dimensional slice of an aspect takes.
pub fn slice_size(
    format: vk::Format,
    aspect: vk::ImageAspectFlags,
    width: u32,
    height: u32,
) -> Result<u64, PixelError> {
    Ok(Storage::of(format, aspect)?.slice_size(width, height))
}
