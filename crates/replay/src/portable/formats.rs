//! Formats that stand in for those that a GPU lacks.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use vkreel_device::Vulkan;
use vkreel_schema::enum_name;
use vulkanalia::prelude::v1_0::*;
use vulkanalia::vk::Format;

use super::Translation;
use super::decompress::decode_slices;
use crate::Result;

/// Each depth format that a GPU may lack, with those that have the same aspects and at least its precision, or near.
const DEPTH_SUBSTITUTES: [(Format, &[Format]); 5] = [
    (
        Format::D16_UNORM_S8_UINT,
        &[Format::D24_UNORM_S8_UINT, Format::D32_SFLOAT_S8_UINT],
    ),
    (Format::D24_UNORM_S8_UINT, &[Format::D32_SFLOAT_S8_UINT]),
    (Format::D32_SFLOAT_S8_UINT, &[Format::D24_UNORM_S8_UINT]),
    (Format::X8_D24_UNORM_PACK32, &[Format::D32_SFLOAT]),
    (Format::D32_SFLOAT, &[Format::X8_D24_UNORM_PACK32]),
];

/// By the format that the GPU lacks.
pub(super) fn substitutes(vulkan: &Vulkan, physical: vk::PhysicalDevice) -> FxHashMap<Format, Format> {
    // SAFETY: The physical device is this instance's.
    let features =
        |format| unsafe { vulkan.instance.get_physical_device_format_properties(physical, format) }.optimal_tiling_features;
    let holds_depth = |format: &Format| features(*format).contains(vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT);
    let lacking = DEPTH_SUBSTITUTES.into_iter().filter(|(format, _)| !holds_depth(format));
    lacking
        .filter_map(|(format, others)| Some((format, others.iter().copied().find(holds_depth)?)))
        .collect()
}

pub(super) fn short_name(format: Format) -> String {
    enum_name("VkFormat", format.as_raw())
        .trim_start_matches("VK_FORMAT_")
        .to_owned()
}

/// The largest value of a format whose depth is an integer.
fn depth_steps(format: Format) -> Option<f64> {
    match format {
        Format::D16_UNORM_S8_UINT => Some(65_535.0),
        Format::D24_UNORM_S8_UINT | Format::X8_D24_UNORM_PACK32 => Some(16_777_215.0),
        _ => None,
    }
}

fn convert_depth(bytes: &[u8], from: Format, to: Format) -> Vec<u8> {
    let size = if from == Format::D16_UNORM_S8_UINT { 2 } else { 4 };
    let convert = |texel: &[u8]| {
        let bits = texel.iter().rev().fold(0, |bits, byte| bits << 8 | u32::from(*byte));
        let depth = depth_steps(from).map_or(f32::from_bits(bits).into(), |steps| f64::from(bits & 0xff_ffff) / steps);
        depth_steps(to).map_or((depth as f32).to_bits(), |steps| {
            (depth.clamp(0.0, 1.0) * steps).round() as u32
        })
    };
    bytes
        .chunks_exact(size)
        .flat_map(|texel| convert(texel).to_le_bytes())
        .collect()
}

impl Translation {
    /// The program makes an image of this format.
    pub fn note_format(&self, format: Format) {
        if let Some(substitute) = self.formats.get(&format) {
            self.notes.adapt(format!(
                "Images of {} are {} here.",
                short_name(format),
                short_name(*substitute)
            ));
        }
    }

    /// Packed texels of one aspect of an image of the program's `format`, as this device's image takes them. `size`
    /// is that of their mip.
    pub fn texels<'a>(
        &self,
        format: Format,
        aspect: vk::ImageAspectFlags,
        size: vk::Extent3D,
        bytes: &'a [u8],
    ) -> Result<Cow<'a, [u8]>> {
        Ok(match self.formats.get(&format) {
            Some(substitute) if aspect == vk::ImageAspectFlags::DEPTH => {
                self.notes.adapt("Depth from before the first frame is rounded anew.");
                convert_depth(bytes, format, *substitute).into()
            }
            Some(_) if aspect == vk::ImageAspectFlags::COLOR => decode_slices(format, size, bytes)?.into(),
            _ => bytes.into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn depth_keeps_its_value_in_another_format() {
        let floats = convert_depth(
            &[0xff, 0xff, 0xff, 0x55, 0, 0, 0, 0],
            Format::D24_UNORM_S8_UINT,
            Format::D32_SFLOAT,
        );
        assert_eq!(floats, [1f32.to_le_bytes(), 0f32.to_le_bytes()].concat());
        assert_eq!(
            convert_depth(&[0xff, 0xff], Format::D16_UNORM_S8_UINT, Format::D24_UNORM_S8_UINT),
            [255, 255, 255, 0]
        );
        assert_eq!(
            convert_depth(&0.5f32.to_le_bytes(), Format::D32_SFLOAT, Format::X8_D24_UNORM_PACK32),
            [0, 0, 128, 0]
        );
    }
}
