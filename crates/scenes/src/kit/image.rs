//! Images and samplers.

use std::cell::Cell;

use bytemuck::Pod;
use vk::ImageAspectFlags as Aspect;

use super::vulkan::*;
use super::{Gpu, Memory};

/// Describes an optimally tiled 2D image. What has no method can be set in `info`.
#[derive(Clone, Copy)]
pub struct ImageSpec {
    pub info: vk::ImageCreateInfo,
}

impl ImageSpec {
    /// It starts with one mip, one layer and one sample.
    pub fn new(format: Format, [width, height]: [u32; 2], usage: ImageUsage) -> Self {
        let info = vk::ImageCreateInfo::builder()
            .image_type(vk::ImageType::_2D)
            .format(format)
            .extent(vk::Extent3D {
                width,
                height,
                depth: 1,
            })
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::_1)
            .usage(usage);
        Self { info: info.build() }
    }

    /// Sets the number of mip levels, the first included.
    pub fn mips(mut self, count: u32) -> Self {
        self.info.mip_levels = count;
        self
    }

    /// Sets the number of layers. With several, the image's view is an array.
    pub fn layers(mut self, count: u32) -> Self {
        self.info.array_layers = count;
        self
    }

    /// Sets the number of samples in a texel.
    pub fn samples(mut self, samples: vk::SampleCountFlags) -> Self {
        self.info.samples = samples;
        self
    }
}

/// An image with a view of all of it.
pub struct Image {
    pub handle: vk::Image,
    /// Null for an image that is only copied.
    pub view: vk::ImageView,
    pub memory: vk::DeviceMemory,
    pub format: Format,
    pub size: [u32; 2],
    pub mips: u32,
    pub layers: u32,
    /// The layout after the commands recorded so far, which the kit expects to run in the order of recording.
    pub layout: Cell<Layout>,
}

impl Image {
    /// Every aspect of its format: colour, or depth, stencil or both.
    pub fn aspect(&self) -> Aspect {
        match self.format {
            Format::D16_UNORM | Format::X8_D24_UNORM_PACK32 | Format::D32_SFLOAT => Aspect::DEPTH,
            Format::D16_UNORM_S8_UINT | Format::D24_UNORM_S8_UINT | Format::D32_SFLOAT_S8_UINT => {
                Aspect::DEPTH | Aspect::STENCIL
            }
            Format::S8_UINT => Aspect::STENCIL,
            _ => Aspect::COLOR,
        }
    }

    /// Every aspect, mip and layer.
    pub fn range(&self) -> vk::ImageSubresourceRange {
        let range = vk::ImageSubresourceRange::builder().aspect_mask(self.aspect());
        range.level_count(self.mips).layer_count(self.layers).build()
    }

    /// Every layer of one mip.
    pub fn mip(&self, mip: u32) -> vk::ImageSubresourceLayers {
        let layers = vk::ImageSubresourceLayers::builder().aspect_mask(self.aspect());
        layers.mip_level(mip).layer_count(self.layers).build()
    }

    /// The size of one mip, in texels.
    pub fn extent(&self, mip: u32) -> vk::Extent3D {
        let [width, height] = self.size.map(|side| (side >> mip).max(1));
        vk::Extent3D {
            width,
            height,
            depth: 1,
        }
    }

    /// All of the first mip.
    pub fn area(&self) -> vk::Rect2D {
        let [width, height] = self.size;
        vk::Rect2D::builder().extent(vk::Extent2D { width, height }).build()
    }

    /// A copy between one mip and tightly packed texels at the start of a buffer.
    pub fn buffer_copy(&self, mip: u32) -> vk::BufferImageCopy {
        vk::BufferImageCopy::builder()
            .image_subresource(self.mip(mip))
            .image_extent(self.extent(mip))
            .build()
    }
}

impl Gpu {
    /// An image with no memory yet. Bind it, then pass it to [`Gpu::wrap_image`].
    pub fn unbound_image(&self, name: &str, spec: ImageSpec) -> Result<vk::Image> {
        // SAFETY: the program keeps alive whatever it made the create info point to.
        self.name(self.own(unsafe { self.create_image(&spec.info, None) }?), name)
    }

    /// An image of undefined contents in device memory of its own.
    pub fn image(&self, name: &str, spec: ImageSpec) -> Result<Image> {
        let handle = self.unbound_image(name, spec)?;
        // SAFETY: the image was just made.
        let memory = self.allocate(unsafe { self.get_image_memory_requirements(handle) }, Memory::Device)?;
        // SAFETY: the memory meets the image's requirements.
        unsafe { self.bind_image_memory(handle, memory, 0) }?;
        Ok(Image {
            memory,
            ..self.wrap_image(handle, spec)?
        })
    }

    /// Adds a view to an image that has its memory.
    pub fn wrap_image(&self, handle: vk::Image, ImageSpec { info }: ImageSpec) -> Result<Image> {
        let mut image = Image {
            handle,
            view: vk::ImageView::null(),
            memory: vk::DeviceMemory::null(),
            format: info.format,
            size: [info.extent.width, info.extent.height],
            mips: info.mip_levels,
            layers: info.array_layers,
            layout: Cell::new(info.initial_layout),
        };
        if !(ImageUsage::TRANSFER_SRC | ImageUsage::TRANSFER_DST).contains(info.usage) {
            let kind = if image.layers > 1 {
                vk::ImageViewType::_2D_ARRAY
            } else {
                vk::ImageViewType::_2D
            };
            image.view = self.view(&image, kind, image.range())?;
        }
        Ok(image)
    }

    /// A further view, in the image's own format.
    pub fn view(
        &self,
        image: &Image,
        kind: vk::ImageViewType,
        range: vk::ImageSubresourceRange,
    ) -> Result<vk::ImageView> {
        let info = vk::ImageViewCreateInfo::builder()
            .image(image.handle)
            .view_type(kind)
            .format(image.format);
        // SAFETY: the create info holds no pointer.
        Ok(self.own(unsafe { self.create_image_view(&info.subresource_range(range), None) }?))
    }

    /// An image ready to be sampled, with `texels` in its first mip and the others filtered down from that.
    pub fn texture<T: Pod>(&self, name: &str, mut spec: ImageSpec, texels: &[T]) -> Result<Image> {
        spec.info.usage |= ImageUsage::SAMPLED | ImageUsage::TRANSFER_DST;
        if spec.info.mip_levels > 1 {
            spec.info.usage |= ImageUsage::TRANSFER_SRC;
        }
        let image = self.image(name, spec)?;
        let staging = self.host_buffer("", BufferUsage::TRANSFER_SRC, texels)?;
        self.run(|commands| {
            commands.copy_to_image(&staging, &image);
            commands.generate_mips(&image);
            commands.transition(&image, Layout::SHADER_READ_ONLY_OPTIMAL);
        })?;
        self.discard_buffer(staging);
        Ok(image)
    }

    /// The first mip of an image, with a `T` for each texel. This is a submit of its own.
    pub fn read_image<T: Pod>(&self, image: &Image) -> Result<Vec<T>> {
        let size = u64::from(image.size[0] * image.size[1] * image.layers) * size_of::<T>() as u64;
        let readback = self.buffer("", size, BufferUsage::TRANSFER_DST, Memory::Host)?;
        self.run(|commands| commands.copy_from_image(image, &readback))?;
        let texels = self.read(&readback);
        self.discard_buffer(readback);
        texels
    }

    /// Destroys an image with its own view and its memory. No work may be using it.
    pub fn discard_image(&self, image: Image) {
        self.destroy(image.view);
        self.destroy(image.handle);
        self.destroy(image.memory);
    }

    /// One filter serves for texels and mips, and one address mode for all axes. It reaches every mip.
    pub fn sampler(&self, filter: vk::Filter, address: vk::SamplerAddressMode) -> Result<vk::Sampler> {
        self.sampler_with(filter, address, |_| {})
    }

    /// As [`Gpu::sampler`], and lets `edit` change the finished create info.
    pub fn sampler_with(
        &self,
        filter: vk::Filter,
        address: vk::SamplerAddressMode,
        edit: impl FnOnce(&mut vk::SamplerCreateInfo),
    ) -> Result<vk::Sampler> {
        let linear = filter == vk::Filter::LINEAR;
        let mut info = vk::SamplerCreateInfo::builder()
            .mag_filter(filter)
            .min_filter(filter)
            .mipmap_mode(if linear {
                vk::SamplerMipmapMode::LINEAR
            } else {
                vk::SamplerMipmapMode::NEAREST
            })
            .address_mode_u(address)
            .address_mode_v(address)
            .address_mode_w(address)
            .max_lod(vk::LOD_CLAMP_NONE);
        edit(&mut info);
        // SAFETY: the program keeps alive whatever it made the create info point to.
        Ok(self.own(unsafe { self.create_sampler(&info, None) }?))
    }
}
