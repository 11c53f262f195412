//! Converts the texels and the layouts that images start the frame with.

use std::collections::BTreeMap;

use vkreel_format::{Body, ImageState};
use vkreel_schema::FormatInfo;
use vulkanalia::vk::{self, ImageAspectFlags as Aspect};

use super::section::Section;
use super::values::Values;
use crate::contents::Subresource;
use crate::error::{ImportError, Result};
use crate::output::Output;

/// What RenderDoc writes for a layout that it never learnt.
const UNKNOWN_LAYOUT: u32 = u32::MAX;
/// Layers, levels, samples, extent, format, type, initial layout and sharing mode.
const IMAGE_INFO_SIZE: usize = 40;

/// The section is at the first of `size` bytes: layer by layer, the mips within each, and the aspects within those.
/// Returns whether it had texels.
pub(super) fn write_contents(id: u64, size: u64, section: &mut Section, output: &mut Output) -> Result<bool> {
    let Some(image) = output.resources.images.get(&id).cloned().filter(|_| size > 0) else {
        return Ok(false);
    };
    let Some(format) = image.format_info() else {
        return output.omit_contents_of_unknown_format(id).map(|()| false);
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
            return Err(ImportError::short_contents(id));
        }
        section.skip_to(start + offset)?;
        // Each sample begins over the last word of the one before, unless that word is full.
        let kept = if image.samples > 1 { length - length % 4 } else { length };
        has_lost_texels |= kept < length;
        section.read(kept, texels).map(|()| texels.resize(length as usize, 0))
    };
    let aspects = format.aspects();
    let mips = image.mips.max(1);
    for (layer, sample) in (0..image.layers).flat_map(|layer| (0..image.samples).map(move |sample| (layer, sample))) {
        let first = Subresource {
            layer,
            sample,
            ..Subresource::first(id, aspects[0])
        };
        if image.samples > 1 && aspects == [Aspect::DEPTH, Aspect::STENCIL] {
            let texel_size = if image.format == vk::Format::D32_SFLOAT_S8_UINT {
                8
            } else {
                4
            };
            let stencil = Subresource {
                aspect: Aspect::STENCIL,
                ..first
            };
            read(stencil.size(&image)?.saturating_mul(texel_size), &mut texels)?;
            let (depths, stencils) = split_depth_and_stencil(format, &texels, texel_size as usize);
            output.image_contents(first, &image, &depths)?;
            output.image_contents(stencil, &image, &stencils)?;
            continue;
        }
        for (mip, aspect) in (0..mips).flat_map(|mip| aspects.iter().map(move |aspect| (mip, *aspect))) {
            let at = Subresource { aspect, mip, ..first };
            read(at.size(&image)?, &mut texels)?;
            output.image_contents(at, &image, &texels)?;
        }
    }
    if has_lost_texels {
        output.limitation(format!(
            "RenderDoc has overwritten the last texels of image {id}'s samples"
        ))?;
    }
    Ok(true)
}

/// In a multisampled image, each texel's stencil byte follows its depth bits.
fn split_depth_and_stencil(format: &FormatInfo, texels: &[u8], texel_size: usize) -> (Vec<u8>, Vec<u8>) {
    let depth_size = format.component('D').map_or(0, |depth| usize::from(depth.bits) / 8);
    let mut depths = Vec::new();
    let mut stencils = Vec::new();
    for texel in texels.chunks_exact(texel_size) {
        depths.extend(&texel[..depth_size]);
        depths.extend((depth_size == 3).then_some(0));
        stencils.push(texel[depth_size]);
    }
    (depths, stencils)
}

/// The chunk that begins the frame, which also lists images that the file does not make.
pub(super) fn write_layouts(mut values: Values, mut on_listed: impl FnMut(u64), output: &mut Output) -> Result<()> {
    for _ in 0..values.bytes.u32()? {
        let image = values.bytes.u64()?;
        on_listed(image);
        values.bytes.take(IMAGE_INFO_SIZE)?;
        // Aspects that agree are put together, since a device may be unable to change one alone.
        let mut states = BTreeMap::<_, u32>::new();
        for _ in 0..values.count()? {
            let mut words = [0; 12];
            words
                .iter_mut()
                .try_for_each(|word| values.bytes.u32().map(|value| *word = value))?;
            let [aspect, first_mip, mips, first_layer, layers, first_slice, ..] = words;
            let [.., family, _, layout, _, _] = words;
            if first_slice == 0 && layout != UNKNOWN_LAYOUT && layout != 0 {
                *states
                    .entry([first_mip, mips, first_layer, layers, family, layout])
                    .or_default() |= aspect;
            }
        }
        for _ownership_transfers in 0..2 {
            (0..values.count()?).try_for_each(|_| values.plain::<vk::ImageMemoryBarrier>().map(drop))?;
        }
        if !output.resources.images.contains_key(&image) {
            continue;
        }
        for ([first_mip, mips, first_layer, layers, queue_family, layout], aspect) in states {
            let aspect = Aspect::from_bits_truncate(aspect);
            let layout = vk::ImageLayout::from_raw(layout as i32);
            let state = ImageState {
                image: image.into(),
                aspect,
                first_mip,
                mips,
                first_layer,
                layers,
                layout,
                queue_family,
            };
            output.write_own(Body::ImageState(state))?;
        }
    }
    Ok(())
}
