//! Writes the texels of a keyframe's images.

use vkreel_format::{Body, ImageContents, ImageState};
use vulkanalia::vk;

use crate::error::{ImportError, Result};
use crate::limits::PIECE_SIZE;
use crate::output::Output;
use crate::resources::Image;

/// One aspect and sample of a subresource.
#[derive(Clone, Copy, Default)]
pub(crate) struct Subresource {
    pub image: u64,
    pub aspect: vk::ImageAspectFlags,
    pub mip: u32,
    pub layer: u32,
    pub sample: u32,
}

impl Subresource {
    /// The first sample of the first mip and layer.
    pub fn first(image: u64, aspect: vk::ImageAspectFlags) -> Self {
        Self {
            image,
            aspect,
            ..Self::default()
        }
    }

    /// The bytes of one depth slice, and the number of slices.
    pub fn slices(&self, image: &Image) -> Result<(u64, u64)> {
        let [row, rows, slices] = image.packed_shape(self.aspect, self.mip).ok_or_else(|| {
            ImportError::Unsupported(format!("the contents of an image of format {}", image.format.as_raw()))
        })?;
        Ok((row * rows, slices))
    }

    pub fn size(&self, image: &Image) -> Result<u64> {
        self.slices(image).map(|(slice_size, slices)| slice_size * slices)
    }
}

impl Output {
    /// `data` starts with tightly packed texels.
    pub fn image_contents(&mut self, at: Subresource, image: &Image, data: &[u8]) -> Result<()> {
        let (slice_size, slices) = at.slices(image)?;
        let data = data.get(..(slice_size * slices) as usize);
        let data = data.ok_or_else(|| ImportError::short_contents(at.image))?;
        let slices_per_piece = (PIECE_SIZE / slice_size.max(1) as usize).max(1);
        for (index, data) in data.chunks(slices_per_piece * slice_size.max(1) as usize).enumerate() {
            self.write_own(Body::ImageContents(ImageContents {
                image: at.image.into(),
                aspect: at.aspect,
                mip: at.mip,
                layer: at.layer,
                sample: at.sample,
                first_slice: (index * slices_per_piece) as u32,
                data,
            }))?;
        }
        Ok(())
    }

    pub fn omit_contents_of_unknown_format(&mut self, image: u64) -> Result<()> {
        let cause = "its format is the driver's own";
        self.limitation(format!("the contents of image {image} were left out: {cause}"))
    }

    /// Gives all of an image one layout, and no owner.
    pub fn whole_image_state(&mut self, id: u64, layout: vk::ImageLayout) -> Result<()> {
        let image = self.resources.images.get(&id);
        let Some(image) = image.filter(|_| layout != vk::ImageLayout::UNDEFINED) else {
            return Ok(());
        };
        self.write_own(Body::ImageState(ImageState {
            image: id.into(),
            aspect: image.all_aspects(),
            first_mip: 0,
            mips: image.mips,
            first_layer: 0,
            layers: image.layers,
            layout,
            queue_family: vk::QUEUE_FAMILY_IGNORED,
        }))
    }
}
