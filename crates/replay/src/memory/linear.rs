//! Linear images, whose rows the host finds where the driver put them.

use vkreel_codec::Call;
use vkreel_codec::ids::ImageId;
use vkreel_schema::{args, format_info};
use vkreel_state::{Image, Tracker, id};
use vulkanalia::prelude::v1_0::*;

use super::Span;
use crate::Result;
use crate::device::Device;
use crate::error::required;

impl Device {
    /// Where each row of the image, or of one plane of it, was and is. A subresource whose layout the capture does not
    /// tell is taken to have had this driver's.
    pub(super) fn linear_spans(
        &self,
        id: ImageId,
        image: &Image,
        plane: Option<vk::ImageAspectFlags>,
    ) -> Result<Vec<Span>> {
        let handle = self.handles.get(id)?;
        let made = required(self.images.get(&id))?;
        let Some(format) = format_info(made.format).filter(|_| made.format == image.format) else {
            return Ok(Vec::new());
        };
        let mut spans: Vec<Span> = Vec::new();
        let is_meant = |aspect: &_| plane.is_none_or(|plane| plane == *aspect);
        for aspect_mask in format.aspects().into_iter().filter(is_meant) {
            for (mip_level, array_layer) in
                (0..image.mips).flat_map(|mip| (0..image.layers).map(move |layer| (mip, layer)))
            {
                let subresource = vk::ImageSubresource {
                    aspect_mask,
                    mip_level,
                    array_layer,
                };
                // SAFETY: The image is linear and has this subresource.
                let real = unsafe { self.gpu.get_image_subresource_layout(handle, &subresource) };
                let known = made.linear_layouts.iter().find(|known| known.0 == subresource);
                let recorded = known.map_or(real, |known| known.1);
                let extent = image.mip_extent(mip_level);
                let height = extent.height / format.plane(aspect_mask).map_or(1, |plane| plane.height_divisor);
                let rows = u64::from(height.div_ceil(format.block_extent[1]));
                for (slice, row) in
                    (0..u64::from(extent.depth)).flat_map(|slice| (0..rows).map(move |row| (slice, row)))
                {
                    let at = |layout: vk::SubresourceLayout| {
                        let in_slice = layout.offset.saturating_add(row.saturating_mul(layout.row_pitch));
                        in_slice.saturating_add(slice.saturating_mul(layout.depth_pitch))
                    };
                    spans.push(Span {
                        recorded: at(recorded),
                        real: at(real),
                        length: recorded.row_pitch.min(real.row_pitch),
                    });
                }
            }
        }
        spans.sort_unstable_by_key(|span| span.recorded);
        Ok(spans)
    }

    /// An imported capture tells a layout only through the call in which the program asked for it.
    pub fn learn_layout(&mut self, call: Call, state: &Tracker) -> Result<()> {
        let (image, subresource, layout) = match call.try_args::<args::GetImageSubresourceLayout>() {
            Some(args) => (
                args.image,
                *required(args.get(|args| &args.subresource))?,
                *required(args.get(|args| &args.layout))?,
            ),
            None => {
                let args = call.args::<args::GetImageSubresourceLayout2>();
                let subresource = required(args.get(|args| &args.subresource))?.image_subresource;
                (
                    args.image,
                    subresource,
                    required(args.get(|args| &args.layout))?.subresource_layout,
                )
            }
        };
        let is_whole = |image: &&Image| image.tiling == vk::ImageTiling::LINEAR && image.bindings.len() <= 1;
        let (Some(made), Some(described)) = (self.images.get_mut(&id(image)), state.image(id(image)).filter(is_whole))
        else {
            return Ok(());
        };
        if made.linear_layouts.iter().any(|known| known.0 == subresource) {
            return Ok(());
        }
        made.linear_layouts.push((subresource, layout));
        let spans = self.linear_spans(id(image), described, None)?;
        self.memories.set_spans(id(image).into(), &spans)
    }
}
