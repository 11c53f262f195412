//! The layout and the owner of each subresource of an image.

use std::ops::Range;

use vkreel_commands::ImageInfo;
use vkreel_schema::format_info;
use vulkanalia::vk;

/// The layout of a subresource, and its owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SubresourceState {
    pub layout: vk::ImageLayout,
    /// `QUEUE_FAMILY_IGNORED` if no family owns it.
    pub queue_family: u32,
}

impl SubresourceState {
    pub(crate) fn unowned(layout: vk::ImageLayout) -> Self {
        let queue_family = vk::QUEUE_FAMILY_IGNORED;
        Self { layout, queue_family }
    }
}

/// The state of each subresource of an image.
#[derive(Clone, Debug)]
pub struct Layouts {
    aspects: Vec<vk::ImageAspectFlags>,
    mips: u32,
    layers: u32,
    /// One entry while all subresources agree; otherwise one for each, by aspect, mip and layer.
    states: Vec<SubresourceState>,
}

impl Layouts {
    /// Those of a new image.
    pub fn new(info: &ImageInfo) -> Self {
        Self {
            aspects: format_info(info.format).map_or_else(|| vec![vk::ImageAspectFlags::COLOR], |info| info.aspects()),
            mips: info.mips,
            layers: info.layers,
            states: vec![SubresourceState::unowned(info.initial_layout)],
        }
    }

    /// Colour, or depth and stencil, or the planes.
    pub fn aspects(&self) -> &[vk::ImageAspectFlags] {
        &self.aspects
    }

    /// The state of the first aspect in `aspect`.
    pub fn get(&self, aspect: vk::ImageAspectFlags, mip: u32, layer: u32) -> Option<SubresourceState> {
        let aspect = self.aspects.iter().position(|own| is_named(*own, aspect))?;
        (mip < self.mips && layer < self.layers).then(|| match self.states[..] {
            [state] => state,
            _ => self.states[self.index(aspect, mip, layer)],
        })
    }

    fn index(&self, aspect: usize, mip: u32, layer: u32) -> usize {
        (aspect * self.mips as usize + mip as usize) * self.layers as usize + layer as usize
    }

    pub(crate) fn set(&mut self, range: &vk::ImageSubresourceRange, state: SubresourceState) {
        let mips = clamp(range.base_mip_level, range.level_count, self.mips);
        let layers = clamp(range.base_array_layer, range.layer_count, self.layers);
        let has_all_aspects = self.aspects.iter().all(|own| is_named(*own, range.aspect_mask));
        if has_all_aspects && mips == (0..self.mips) && layers == (0..self.layers) {
            self.states.clear();
            self.states.push(state);
        } else if self.states != [state] {
            self.states.resize(self.index(self.aspects.len(), 0, 0), self.states[0]);
            for aspect in (0..self.aspects.len()).filter(|aspect| is_named(self.aspects[*aspect], range.aspect_mask)) {
                for mip in mips.clone() {
                    let start = self.index(aspect, mip, layers.start);
                    self.states[start..start + layers.len()].fill(state);
                }
            }
        }
    }

    /// Ranges that cover the image, each in one state. Aspects that agree everywhere share their ranges, as a
    /// barrier may demand.
    pub fn ranges(&self) -> Vec<(vk::ImageSubresourceRange, SubresourceState)> {
        let all_aspects = self.aspects.iter().copied().collect();
        let range = |aspect_mask, mips: Range<u32>, layers: Range<u32>| vk::ImageSubresourceRange {
            aspect_mask,
            base_mip_level: mips.start,
            level_count: mips.end - mips.start,
            base_array_layer: layers.start,
            layer_count: layers.end - layers.start,
        };
        if self.states.iter().all(|state| *state == self.states[0]) {
            return vec![(range(all_aspects, 0..self.mips, 0..self.layers), self.states[0])];
        }
        let by_aspect: Vec<_> = self.states.chunks(self.index(1, 0, 0)).collect();
        let aspects_agree = by_aspect.iter().all(|states| *states == by_aspect[0]);
        let joined = [all_aspects];
        let masks = if aspects_agree { &joined } else { self.aspects() };
        let mut ranges = Vec::new();
        for (mask, states) in masks.iter().zip(by_aspect) {
            for (mip, states) in (0..).zip(states.chunks(self.layers as usize)) {
                let mut first = 0;
                for run in states.chunk_by(PartialEq::eq) {
                    let end = first + run.len() as u32;
                    ranges.push((range(*mask, mip..mip + 1, first..end), run[0]));
                    first = end;
                }
            }
        }
        ranges
    }
}

/// `COLOR` names every plane.
fn is_named(aspect: vk::ImageAspectFlags, mask: vk::ImageAspectFlags) -> bool {
    let is_depth_stencil = aspect.intersects(vk::ImageAspectFlags::DEPTH | vk::ImageAspectFlags::STENCIL);
    mask.intersects(aspect) || (!is_depth_stencil && mask.contains(vk::ImageAspectFlags::COLOR))
}

fn clamp(first: u32, count: u32, limit: u32) -> Range<u32> {
    first.min(limit)..first.saturating_add(count).min(limit)
}
