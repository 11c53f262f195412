//! What copying an image has to know of its format and its layout.

use vkreel_schema::{FormatInfo, format_info};
use vulkanalia::vk::{self, ImageAspectFlags as Aspect, ImageLayout as Layout};

use crate::DeviceError;
use crate::error::unsupported;

pub(crate) const READ: Layout = Layout::TRANSFER_SRC_OPTIMAL;
pub(crate) const WRITE: Layout = Layout::TRANSFER_DST_OPTIMAL;

/// No barrier can lead into the other two layouts.
pub(crate) fn has_texels(layout: Layout) -> bool {
    !matches!(layout, Layout::UNDEFINED | Layout::PREINITIALIZED)
}

pub(crate) fn known_format(format: vk::Format) -> Result<&'static FormatInfo, DeviceError> {
    format_info(format).ok_or_else(|| unsupported(format!("vkreel does not know the format {format:?}")))
}

/// The aspects by which a barrier names all of a subresource.
pub fn barrier_aspects(format: &FormatInfo) -> Aspect {
    if format.planes.is_empty() {
        format.aspects().into_iter().collect()
    } else {
        Aspect::COLOR
    }
}

/// The size of a mip of one aspect, in an image of this extent.
pub(crate) fn mip_extent(format: vk::Format, extent: vk::Extent3D, aspect: Aspect, mip: u32) -> vk::Extent3D {
    let plane = format_info(format).and_then(|format| format.plane(aspect));
    let (across, down) = plane.map_or((1, 1), |plane| (plane.width_divisor, plane.height_divisor));
    let at_mip = |texels: u32| texels.checked_shr(mip).unwrap_or(0).max(1);
    vk::Extent3D {
        width: at_mip(extent.width / across),
        height: at_mip(extent.height / down),
        depth: at_mip(extent.depth),
    }
}
