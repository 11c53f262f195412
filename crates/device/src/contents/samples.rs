//! Single samples of multisampled images, which no copy can reach. They pass through a [`SampleCopier`].

use vulkanalia::prelude::v1_0::*;
use vulkanalia::vk::{ImageAspectFlags as Aspect, ImageLayout as Layout};

use super::sample_copier::{SHADER_LAYOUT, SampleCopier};
use super::{ImageInfo, ImagePart, ImageUse, Transfers};
use crate::error::unsupported;
use crate::formats::{READ, WRITE};
use crate::{DeviceError, full_barrier};

/// Those of a pass's colour, depth and stencil.
const MAX_COPIERS: usize = 3;
const DEPTH_24: u32 = (1 << 24) - 1;

impl Transfers {
    pub(super) unsafe fn read_sample(
        &mut self,
        image: &ImageInfo,
        part: &ImagePart,
        state: &ImageUse,
    ) -> Result<Vec<u8>, DeviceError> {
        // SAFETY: The caller vouches for the image, the copier is made for it, and the steps run before it can go.
        unsafe {
            let copier = self.copier_for(image, part.aspect)?;
            let (size, scale) = word_format(image, part.aspect)?;
            let to_unorm = if scale == Some(DEPTH_24) && self.multiplies_depth(copier)? {
                undo_product
            } else {
                to_unorm
            };
            let dispatch = self.copiers[copier].read(part.sample)?;
            self.fill_copier(copier, image, part, state)?;
            self.steps.push(dispatch);
            self.run_steps()?;
            let words = self.copiers[copier].texels.bytes().as_chunks::<4>().0;
            let words = words.iter().map(|word| u32::from_le_bytes(*word));
            let packed = words.map(|word| scale.map_or(word, |scale| to_unorm(f32::from_bits(word), scale)));
            Ok(packed
                .flat_map(|word| word.to_le_bytes().into_iter().take(size))
                .collect())
        }
    }

    /// The image is in the layout [`WRITE`], and keeps its other samples.
    pub(super) unsafe fn write_sample(
        &mut self,
        image: &ImageInfo,
        part: &ImagePart,
        bytes: &[u8],
    ) -> Result<(), DeviceError> {
        let aspects = image.whole()?.aspect_mask;
        let state = ImageUse {
            aspects,
            layout: WRITE,
            family: self.family(),
        };
        let (size, scale) = word_format(image, part.aspect)?;
        // SAFETY: The caller vouches for the image, the copier is made for it, and the steps run before it can go.
        unsafe {
            let copier = self.copier_for(image, part.aspect)?;
            let words = self.copiers[copier].texels.bytes_mut().as_chunks_mut::<4>().0;
            for (word, packed) in words.iter_mut().zip(bytes.chunks(size)) {
                let packed = packed.iter().rev().fold(0, |word, byte| word << 8 | u32::from(*byte));
                *word = scale
                    .map_or(packed, |scale| from_unorm(packed, scale).to_bits())
                    .to_le_bytes();
            }
            let draw = self.copiers[copier].write(part.sample)?;
            let scratch = self.copiers[copier].info;
            self.fill_copier(copier, image, part, &state)?;
            self.steps.push(draw);
            self.change_layout(scratch.handle, scratch.whole()?, SHADER_LAYOUT, READ)?;
            let mut back = region(image, part, aspects);
            std::mem::swap(&mut back.src_subresource, &mut back.dst_subresource);
            self.copy_image(scratch.handle, image.handle, vec![back]);
            self.run_steps()
        }
    }

    /// Whether the driver turns 24-bit depth into a float by multiplying with a rounded reciprocal, as lavapipe
    /// does, which gives the next depth's float for large values. A known value tells.
    unsafe fn multiplies_depth(&mut self, copier: usize) -> Result<bool, DeviceError> {
        const PROBE: u32 = 0xe0_0000;
        if let Some(known) = self.multiplies_depth {
            return Ok(known);
        }
        let scratch = self.copiers[copier].info;
        let whole = scratch.whole()?;
        let value = vk::ClearDepthStencilValue {
            depth: from_unorm(PROBE, DEPTH_24),
            stencil: 0,
        };
        // SAFETY: The image is the copier's, and the steps run before it can go.
        unsafe {
            let dispatch = self.copiers[copier].read(0)?;
            self.change_layout(scratch.handle, whole, Layout::UNDEFINED, SHADER_LAYOUT)?;
            self.step(move |gpu, buffer| {
                gpu.cmd_clear_depth_stencil_image(buffer, scratch.handle, SHADER_LAYOUT, &value, &[whole]);
                full_barrier(gpu, buffer, &[]);
            });
            self.steps.push(dispatch);
            self.run_steps()?;
        }
        let multiplies = self.copiers[copier]
            .texels
            .bytes()
            .starts_with(&product(PROBE, DEPTH_24).to_le_bytes());
        Ok(*self.multiplies_depth.insert(multiplies))
    }

    unsafe fn copier_for(&mut self, image: &ImageInfo, aspect: Aspect) -> Result<usize, DeviceError> {
        if !self
            .abilities
            .contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE)
        {
            return Err(unsupported(
                "a multisampled image can be copied only on a device with a graphics queue",
            ));
        }
        let format = match (aspect, image.format_info()?.block_size) {
            (Aspect::DEPTH | Aspect::STENCIL, _) => image.format,
            // As integers, colours keep every bit.
            (_, 1) => vk::Format::R8_UINT,
            (_, 2) => vk::Format::R16_UINT,
            (_, 4) => vk::Format::R32_UINT,
            (_, 8) => vk::Format::R32G32_UINT,
            (_, 16) => vk::Format::R32G32B32A32_UINT,
            _ => {
                return Err(unsupported(format!(
                    "vkreel cannot copy the samples of {:?}",
                    image.format
                )));
            }
        };
        let like = ImageInfo {
            format,
            layers: 1,
            ..*image
        };
        let traits = |info: &ImageInfo| (info.image_type, info.format, info.extent, info.mips, info.samples);
        let fits = |copier: &SampleCopier| copier.aspect == aspect && traits(&copier.info) == traits(&like);
        if let Some(index) = self.copiers.iter().position(fits) {
            return Ok(index);
        }
        self.copiers.drain(..self.copiers.len().saturating_sub(MAX_COPIERS - 1));
        // SAFETY: The device has an image of this size and these samples.
        self.copiers
            .push(unsafe { SampleCopier::new(&self.gpu, &like, aspect)? });
        Ok(self.copiers.len() - 1)
    }

    /// Copies all samples of a layer into a copier.
    unsafe fn fill_copier(
        &mut self,
        copier: usize,
        image: &ImageInfo,
        part: &ImagePart,
        state: &ImageUse,
    ) -> Result<(), DeviceError> {
        let scratch = self.copiers[copier].info;
        let range = image.for_barrier(part.range(state.aspects))?;
        // SAFETY: The caller vouches for the image and its state, and the copier is made for it.
        unsafe {
            self.change_layout(scratch.handle, scratch.whole()?, Layout::UNDEFINED, WRITE)?;
            let regions = vec![region(image, part, range.aspect_mask)];
            self.while_readable(image, range, (state.layout, state.family), |transfers| {
                transfers.copy_image(image.handle, scratch.handle, regions);
            })?;
            self.change_layout(scratch.handle, scratch.whole()?, WRITE, SHADER_LAYOUT)
        }
    }
}

/// From a layer of an image to a copier.
fn region(image: &ImageInfo, part: &ImagePart, aspects: Aspect) -> vk::ImageCopy {
    vk::ImageCopy {
        src_subresource: part.layers(aspects),
        dst_subresource: ImagePart { layer: 0, ..*part }.layers(aspects),
        extent: image.extent,
        ..Default::default()
    }
}

/// The packed bytes for which a shader has one word and, where that word is a float that stands for an integer,
/// the integer for 1.0.
fn word_format(image: &ImageInfo, aspect: Aspect) -> Result<(usize, Option<u32>), DeviceError> {
    let format = image.format_info()?;
    let depth = format
        .component('D')
        .filter(|depth| aspect == Aspect::DEPTH && depth.bits < 32);
    Ok((
        format.aspect_block_size(aspect).min(4) as usize,
        depth.map(|depth| (1 << depth.bits) - 1),
    ))
}

fn to_unorm(depth: f32, scale: u32) -> u32 {
    ((f64::from(depth) * f64::from(scale)).round() as u32).min(scale)
}

fn product(packed: u32, scale: u32) -> f32 {
    packed as f32 * (1.0 / scale as f32)
}

fn undo_product(depth: f32, scale: u32) -> u32 {
    let near = to_unorm(depth, scale);
    if product(near, scale) > depth {
        near.saturating_sub(1)
    } else {
        near
    }
}

fn from_unorm(packed: u32, scale: u32) -> f32 {
    (f64::from(packed & scale) / f64::from(scale)) as f32
}
