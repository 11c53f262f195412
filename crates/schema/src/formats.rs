//! The sizes and components of formats.

use vulkanalia::vk;

use crate::generated::formats::FORMATS;

/// How a format lays out its texels.
#[derive(Debug)]
pub struct FormatInfo {
    pub format: vk::Format,
    pub name: &'static str,
    /// The compatibility class.
    pub class: &'static str,
    pub block_size: u32,
    pub block_extent: [u32; 3],
    /// The width of the words of a `_PACK` format, whose components are listed from the highest bit down.
    pub packed: Option<u8>,
    /// The compression scheme, such as `BC` or `ASTC LDR`.
    pub compressed: Option<&'static str>,
    pub components: &'static [Component],
    pub planes: &'static [Plane],
}

/// One channel of a format.
#[derive(Clone, Copy, Debug)]
pub struct Component {
    /// One of `R`, `G`, `B`, `A`, `D` and `S`.
    pub name: char,
    /// Zero in a compressed format.
    pub bits: u8,
    pub numeric: Numeric,
    pub plane: u8,
}

/// How the bits of a channel stand for a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numeric {
    Unorm,
    Snorm,
    Uscaled,
    Sscaled,
    Uint,
    Sint,
    Ufloat,
    Sfloat,
    Srgb,
    Sfixed5,
    Bool,
}

/// One plane of a multi-planar format.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    pub width_divisor: u32,
    pub height_divisor: u32,
    pub compatible: vk::Format,
}

const PLANE_ASPECTS: [vk::ImageAspectFlags; 3] = [
    vk::ImageAspectFlags::PLANE_0,
    vk::ImageAspectFlags::PLANE_1,
    vk::ImageAspectFlags::PLANE_2,
];

/// The bytes of one index; 0 for `NONE`.
pub fn index_size(index_type: vk::IndexType) -> u32 {
    match index_type {
        vk::IndexType::UINT8 => 1,
        vk::IndexType::UINT16 => 2,
        vk::IndexType::NONE_KHR => 0,
        _ => 4,
    }
}

/// `None` for `UNDEFINED`, and for a format that is newer than the tables.
pub fn format_info(format: vk::Format) -> Option<&'static FormatInfo> {
    FORMATS.get(FORMATS.binary_search_by_key(&format, |info| info.format).ok()?)
}

impl FormatInfo {
    /// In order of their `VkFormat` values.
    pub fn all() -> &'static [Self] {
        FORMATS
    }

    /// The channel `R`, `G`, `B`, `A`, `D` or `S`, if the format has it.
    pub fn component(&self, name: char) -> Option<&'static Component> {
        self.components.iter().find(|component| component.name == name)
    }

    /// The aspects that are copied one at a time: colour, or depth and stencil, or the planes.
    pub fn aspects(&self) -> Vec<vk::ImageAspectFlags> {
        let mut aspects = PLANE_ASPECTS[..self.planes.len()].to_vec();
        aspects.extend(self.component('D').map(|_| vk::ImageAspectFlags::DEPTH));
        aspects.extend(self.component('S').map(|_| vk::ImageAspectFlags::STENCIL));
        aspects.extend(aspects.is_empty().then_some(vk::ImageAspectFlags::COLOR));
        aspects
    }

    /// `None` unless the aspect is one of its planes.
    pub fn plane(&self, aspect: vk::ImageAspectFlags) -> Option<&'static Plane> {
        self.planes
            .get(PLANE_ASPECTS.iter().position(|plane| *plane == aspect)?)
    }

    /// The bytes that a block of one aspect takes in a buffer.
    pub fn aspect_block_size(&self, aspect: vk::ImageAspectFlags) -> u32 {
        match (aspect, self.component('D')) {
            (vk::ImageAspectFlags::STENCIL, _) => 1,
            (vk::ImageAspectFlags::DEPTH, Some(depth)) => u32::from(depth.bits).next_power_of_two() / 8,
            _ => {
                let plane = self.plane(aspect).and_then(|plane| format_info(plane.compatible));
                plane.unwrap_or(self).block_size
            }
        }
    }

    /// The bytes from the first to the last that a copy between a buffer and one aspect touches. `pitch` is the row
    /// length and image height in texels, each zero where tightly packed.
    pub fn copy_size(&self, aspect: vk::ImageAspectFlags, extent: vk::Extent3D, layers: u32, pitch: [u32; 2]) -> u64 {
        let blocks = |texels: u32, axis: usize| u128::from(texels.div_ceil(self.block_extent[axis]));
        let columns = blocks(extent.width, 0);
        let rows = blocks(extent.height, 1);
        let slices = blocks(extent.depth, 2) * u128::from(layers);
        if columns == 0 || rows == 0 || slices == 0 {
            return 0;
        }
        let row_pitch = blocks(pitch[0], 0).max(columns);
        let image_rows = blocks(pitch[1], 1).max(rows);
        let count = ((slices - 1) * image_rows + rows - 1)
            .saturating_mul(row_pitch)
            .saturating_add(columns);
        u64::try_from(count.saturating_mul(self.aspect_block_size(aspect).into())).unwrap_or(u64::MAX)
    }
}

pub(crate) const fn component(name: char, bits: u8, numeric: Numeric, plane: u8) -> Component {
    Component {
        name,
        bits,
        numeric,
        plane,
    }
}

pub(crate) const fn plane(width_divisor: u32, height_divisor: u32, compatible: i32) -> Plane {
    Plane {
        width_divisor,
        height_divisor,
        compatible: vk::Format::from_raw(compatible),
    }
}

#[cfg(test)]
mod tests {
    use vulkanalia::vk::{Extent3D, Format, ImageAspectFlags as Aspect};

    use super::format_info;

    fn size(format: Format, aspect: Aspect, [width, height]: [u32; 2], layers: u32, pitch: [u32; 2]) -> u64 {
        format_info(format).unwrap().copy_size(
            aspect,
            Extent3D {
                width,
                height,
                depth: 1,
            },
            layers,
            pitch,
        )
    }

    #[test]
    fn copies_round_blocks_up_and_end_at_their_last_texel() {
        assert_eq!(size(Format::BC7_UNORM_BLOCK, Aspect::COLOR, [5, 2], 1, [0, 0]), 32);
        assert_eq!(size(Format::D24_UNORM_S8_UINT, Aspect::DEPTH, [3, 3], 1, [0, 0]), 36);
        assert_eq!(size(Format::D24_UNORM_S8_UINT, Aspect::STENCIL, [3, 3], 2, [0, 0]), 18);
        assert_eq!(
            size(Format::R8G8B8A8_UNORM, Aspect::COLOR, [2, 2], 2, [10, 4]),
            (5 * 10 + 2) * 4
        );
    }
}
