//! Converts the texels and the layouts that images start the frame with.

use std::collections::BTreeMap;

use vkreel_format::{Body, ImageState};
use vulkanalia::vk::{self, ImageAspectFlags as Aspect};

use super::Converter;
use super::section::Section;
use super::values::Values;
use crate::contents::Subresource;
use crate::error::{ImportError, Result};
use crate::resources::Image;

/// What RenderDoc writes for a layout that it never learnt.
const UNKNOWN_LAYOUT: u32 = u32::MAX;
/// Layers, levels, samples, extent, format, type, initial layout and sharing mode.
const IMAGE_INFO_SIZE: usize = 40;

impl Converter {
    /// The section is at the first of `size` bytes: layer by layer, the mips within each, and the aspects within those.
    pub(super) fn image_contents(&mut self, id: u64, size: u64, section: &mut Section) -> Result<()> {
        let Some(image) = self.output.resources.images.get(&id).cloned().filter(|_| size > 0) else {
            return Ok(());
        };
        let Some(format) = image.format_info() else {
            return self.output.limitation(format!(
                "the contents of image {id} were left out: its format is the driver's own"
            ));
        };
        let alignment = if format.compressed.is_some() {
            format.block_size.into()
        } else {
            4
        };
        let start = section.position();
        let mut texels = Vec::new();
        let mut has_lost_texels = false;
        let mut read = |length: u64, texels: &mut Vec<u8>| {
            let offset = (section.position() - start).next_multiple_of(alignment);
            if length == 0 || offset.saturating_add(length) > size {
                return Err(ImportError::unreadable(format!(
                    "the contents of image {id} are too short"
                )));
            }
            section.skip_to(start + offset)?;
            // Each sample begins over the last word of the one before, unless that word is full.
            let kept = if image.samples > 1 { length - length % 4 } else { length };
            has_lost_texels |= kept < length;
            section.read(kept, texels).map(|()| texels.resize(length as usize, 0))
        };
        let aspects = format.aspects();
        let mips = image.mips.max(1);
        for (layer, sample) in (0..image.layers).flat_map(|layer| (0..image.samples).map(move |sample| (layer, sample)))
        {
            let first = Subresource {
                image: id,
                aspect: aspects[0],
                mip: 0,
                layer,
                sample,
            };
            if image.samples > 1 && aspects == [Aspect::DEPTH, Aspect::STENCIL] {
                let texel_size = if image.format == vk::Format::D32_SFLOAT_S8_UINT {
                    8
                } else {
                    4
                };
                read(
                    Subresource {
                        aspect: Aspect::STENCIL,
                        ..first
                    }
                    .size(&image)?
                    .saturating_mul(texel_size),
                    &mut texels,
                )?;
                self.interleaved_depth_and_stencil(first, &image, &texels, texel_size as usize)?;
                continue;
            }
            for (mip, aspect) in (0..mips).flat_map(|mip| aspects.iter().map(move |aspect| (mip, *aspect))) {
                let at = Subresource { aspect, mip, ..first };
                read(at.size(&image)?, &mut texels)?;
                self.output.image_contents(at, &image, &texels)?;
            }
        }
        self.images_with_texels.insert(id);
        if has_lost_texels {
            self.output.limitation(format!(
                "RenderDoc has overwritten the last texels of image {id}'s samples"
            ))?;
        }
        Ok(())
    }

    /// In a multisampled image, each texel's stencil byte follows its depth bits.
    fn interleaved_depth_and_stencil(
        &mut self,
        at: Subresource,
        image: &Image,
        texels: &[u8],
        texel_size: usize,
    ) -> Result<()> {
        let depth_size = image
            .format_info()
            .and_then(|format| format.component('D'))
            .map_or(0, |depth| usize::from(depth.bits) / 8);
        let mut depths = Vec::new();
        let mut stencils = Vec::new();
        for texel in texels.chunks_exact(texel_size) {
            depths.extend(
                texel[..depth_size]
                    .iter()
                    .copied()
                    .chain((depth_size == 3).then_some(0)),
            );
            stencils.push(texel[depth_size]);
        }
        self.output.image_contents(at, image, &depths)?;
        self.output.image_contents(
            Subresource {
                aspect: Aspect::STENCIL,
                ..at
            },
            image,
            &stencils,
        )
    }

    /// The chunk that begins the frame, which also lists images that the file does not make.
    pub(super) fn image_layouts(&mut self, payload: &[u8], end: u64) -> Result<()> {
        let values = &mut Values::new(payload, end, &self.objects, &mut self.args);
        self.start_state
            .unlisted_images
            .extend(self.images_with_texels.iter().map(|image| (*image, None)));
        for _ in 0..values.bytes.u32()? {
            let image = values.bytes.u64()?;
            self.start_state.unlisted_images.remove(&image);
            values.bytes.take(IMAGE_INFO_SIZE)?;
            // Aspects that agree are put together, since a device may be unable to change one alone.
            let mut states = BTreeMap::<_, u32>::new();
            for _ in 0..values.count()? {
                let mut words = [0; 12];
                words
                    .iter_mut()
                    .try_for_each(|word| values.bytes.u32().map(|value| *word = value))?;
                let [
                    aspect,
                    first_mip,
                    mips,
                    first_layer,
                    layers,
                    first_slice,
                    _,
                    family,
                    _,
                    layout,
                    ..,
                ] = words;
                if first_slice == 0 && layout != UNKNOWN_LAYOUT && layout != 0 {
                    *states
                        .entry([first_mip, mips, first_layer, layers, family, layout])
                        .or_default() |= aspect;
                }
            }
            for _ownership_transfers in 0..2 {
                (0..values.count()?).try_for_each(|_| values.plain::<vk::ImageMemoryBarrier>().map(drop))?;
            }
            if !self.output.resources.images.contains_key(&image) {
                continue;
            }
            for ([first_mip, mips, first_layer, layers, queue_family, layout], aspect) in states {
                let aspect = Aspect::from_bits_truncate(aspect);
                let layout = vk::ImageLayout::from_raw(layout as i32);
                let state = ImageState {
                    image,
                    aspect,
                    first_mip,
                    mips,
                    first_layer,
                    layers,
                    layout,
                    queue_family,
                };
                self.output.write_own(Body::ImageState(state))?;
            }
        }
        Ok(())
    }
}
