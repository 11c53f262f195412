//! Images that stand in for the program's textures.

use std::sync::Arc;
use std::time::Duration;

use vkreel_commands::ImageView;
use vkreel_device::{Commands, Gpu, HostBuffer, OwnedImage, full_barrier, transition};
use vkreel_frame::{QueryError, Result};
use vkreel_pixels::Texels;
use vkreel_schema::{Numeric, format_info};
use vulkanalia::prelude::v1_0::*;
use vulkanalia::vk::{Format, ImageLayout as Layout, ImageViewType as ViewType};

use crate::device::{Device, driver_error};

const UPLOAD_LIMIT: Duration = Duration::from_secs(60);

/// A picture, in `R8G8B8A8_UNORM` or `R32G32B32A32_SFLOAT`.
pub struct Texture(pub Texels<'static>);

impl Texture {
    /// Four texels of different colours.
    pub fn two_by_two() -> Result<Self> {
        let texels = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]];
        let aspect = vk::ImageAspectFlags::COLOR;
        let texels = Texels::new(texels.as_flattened(), Format::R8G8B8A8_UNORM, aspect, 2, 2)?;
        Ok(Self(texels.into_owned()))
    }

    /// The format in which a shader reads it as it would read `replaced`. Nothing stands in for depth or for planes.
    pub fn format_like(&self, replaced: Format) -> Option<Format> {
        let info = format_info(replaced)
            .filter(|info| info.aspects() == [vk::ImageAspectFlags::COLOR] && !info.name.contains("_422_"))?;
        match (info.components.first()?.numeric, self.0.format()) {
            (Numeric::Uint, Format::R8G8B8A8_UNORM) => Some(Format::R8G8B8A8_UINT),
            (Numeric::Sint, Format::R8G8B8A8_UNORM) => Some(Format::R8G8B8A8_SINT),
            (Numeric::Uint | Numeric::Sint, _) => None,
            (_, Format::R8G8B8A8_UNORM) if info.name.contains("SRGB") => Some(Format::R8G8B8A8_SRGB),
            (_, own) => Some(own),
        }
    }
}

struct Upload {
    texture: Arc<Texture>,
    kind: (ViewType, Format),
    gpu: Gpu,
    view: vk::ImageView,
    _image: OwnedImage,
}

impl Drop for Upload {
    fn drop(&mut self) {
        // SAFETY: The view is ours, and every run has finished.
        unsafe { self.gpu.destroy_image_view(self.view, None) };
    }
}

/// The textures that one device has been given.
#[derive(Default)]
pub(crate) struct Uploads(Vec<Upload>);

impl Uploads {
    /// The layout that their descriptors name.
    pub const LAYOUT: Layout = Layout::SHADER_READ_ONLY_OPTIMAL;

    /// Destroys those that no experiment has any more. No run is on the GPU.
    pub fn sweep(&mut self) {
        let copies = |texture| self.0.iter().filter(|it| Arc::ptr_eq(&it.texture, texture)).count();
        let is_used = |it| Arc::strong_count(it) > copies(it);
        let mut is_used = Vec::from_iter(self.0.iter().map(|it| is_used(&it.texture))).into_iter();
        self.0.retain(|_| is_used.next().unwrap_or(true));
    }

    /// A view of the texture that can take the place of `replaced`. Every face of a cube shows the same picture.
    pub fn view(
        &mut self,
        device: &Device,

        texture: &Arc<Texture>,
        replaced: &ImageView,
    ) -> Result<Option<vk::ImageView>> {
        let Some(format) = texture.format_like(replaced.format) else {
            return Ok(None);
        };
        let kind = (replaced.view_type, format);
        let is_it = |known: &&Upload| Arc::ptr_eq(&known.texture, texture) && known.kind == kind;
        if let Some(known) = self.0.iter().find(is_it) {
            return Ok(Some(known.view));
        }
        let gpu = &device.gpu;
        let texels = &texture.0;
        let limits = &device.properties.limits;
        let (image_type, height, layers, limit) = match replaced.view_type {
            ViewType::_1D | ViewType::_1D_ARRAY => (vk::ImageType::_1D, 1, 1, limits.max_image_dimension_1d),
            ViewType::_3D => (vk::ImageType::_3D, texels.height(), 1, limits.max_image_dimension_3d),
            ViewType::CUBE | ViewType::CUBE_ARRAY => {
                (vk::ImageType::_2D, texels.height(), 6, limits.max_image_dimension_cube)
            }
            _ => (vk::ImageType::_2D, texels.height(), 1, limits.max_image_dimension_2d),
        };
        let extent = vk::Extent3D {
            width: texels.width(),
            height,
            depth: 1,
        };
        if extent.width.max(height) > limit || (layers == 6 && extent.width != height) {
            let valid = format!("a side may have {limit} texels, and the face of a cube must be square");
            let size = format!("{}x{height}", extent.width);
            return Err(QueryError::bad_argument("image", size, valid));
        }
        let mut flags = vk::ImageCreateFlags::empty();
        flags.set(vk::ImageCreateFlags::CUBE_COMPATIBLE, layers == 6);
        let info = vk::ImageCreateInfo::builder()
            .flags(flags)
            .image_type(image_type)
            .format(format)
            .extent(extent)
            .mip_levels(1)
            .array_layers(layers)
            .samples(vk::SampleCountFlags::_1)
            .usage(vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST);
        let aspect_mask = vk::ImageAspectFlags::COLOR;
        let range = vk::ImageSubresourceRange {
            aspect_mask,
            level_count: 1,
            layer_count: layers,
            ..Default::default()
        };
        let mut staging = HostBuffer::new(gpu, texels.stored_bytes().len() as u64, vk::BufferUsageFlags::empty())
            .map_err(driver_error)?;
        staging.bytes_mut().copy_from_slice(texels.stored_bytes());
        let copy = |base_array_layer| {
            let layer = vk::ImageSubresourceLayers {
                aspect_mask,
                mip_level: 0,
                base_array_layer,
                layer_count: 1,
            };
            vk::BufferImageCopy::builder()
                .image_subresource(layer)
                .image_extent(extent)
        };
        let copies = Vec::from_iter((0..layers).map(copy));
        // SAFETY: Every device can sample these formats, the sizes are within its limits, and the copy is waited for.
        let (image, view) = unsafe {
            let image = OwnedImage::new(gpu, &info).map_err(driver_error)?;
            let handle = image.handle();
            let write = Layout::TRANSFER_DST_OPTIMAL;
            let record = |commands| {
                full_barrier(gpu, commands, &[transition(handle, range, Layout::UNDEFINED, write)]);
                gpu.cmd_copy_buffer_to_image(commands, staging.handle(), handle, write, &copies);
                full_barrier(gpu, commands, &[transition(handle, range, write, Self::LAYOUT)]);
            };
            Commands::new(gpu, device.queue.family)
                .and_then(|mut it| it.run(device.queue.handle, UPLOAD_LIMIT, record))
                .map_err(driver_error)?;
            let info = vk::ImageViewCreateInfo::builder()
                .image(handle)
                .view_type(kind.0)
                .format(format)
                .subresource_range(range);
            (image, gpu.create_image_view(&info, None).map_err(driver_error)?)
        };
        self.0.push(Upload {
            texture: texture.clone(),
            kind,
            gpu: gpu.clone(),
            view,
            _image: image,
        });
        Ok(Some(view))
    }
}
