//! Images and swapchains as a device has them.

use vkreel_codec::Ref;
use vkreel_codec::ids::ImageId;
use vkreel_device::OwnedImage;
use vkreel_device::contents::ImageInfo;
use vulkanalia::vk;

/// An image as this device has it.
#[derive(Clone)]
pub(crate) struct MadeImage {
    pub format: vk::Format,
    pub extent: vk::Extent3D,
    pub samples: vk::SampleCountFlags,
    pub usage: vk::ImageUsageFlags,
    /// Where the program found each subresource of a linear image.
    pub linear_layouts: Vec<(vk::ImageSubresource, vk::SubresourceLayout)>,
}

impl MadeImage {
    pub fn new(info: &vk::ImageCreateInfo) -> Self {
        Self {
            format: info.format,
            extent: info.extent,
            samples: info.samples,
            usage: info.usage,
            linear_layouts: Vec::new(),
        }
    }

    /// `image` is the program's description of it.
    pub fn info(&self, handle: vk::Image, image: &vkreel_state::Image) -> ImageInfo {
        ImageInfo {
            handle,
            image_type: image.image_type,
            format: self.format,
            extent: image.extent,
            mips: image.mips,
            layers: image.layers,
            samples: self.samples.bits(),
        }
    }
}

pub(crate) struct Swapchain {
    pub format: vk::Format,
    pub extent: vk::Extent2D,
    pub layers: u32,
    pub usage: vk::ImageUsageFlags,
    pub flags: vk::ImageCreateFlags,
    pub view_formats: Vec<vk::Format>,
    /// Those that share it, or none.
    pub families: Vec<u32>,
    /// Each with its id, or 0 until the program has asked for it.
    pub images: Vec<(ImageId, OwnedImage, MadeImage)>,
}

impl Swapchain {
    pub fn new(info: Ref<vk::SwapchainCreateInfoKHR>, has_one_family: bool) -> Self {
        let is_mutable = info.flags.contains(vk::SwapchainCreateFlagsKHR::MUTABLE_FORMAT);
        let mutable = vk::ImageCreateFlags::MUTABLE_FORMAT | vk::ImageCreateFlags::EXTENDED_USAGE;
        let families = info.list(|info| &info.queue_family_indices);
        let formats = info.find::<vk::ImageFormatListCreateInfo>();
        Self {
            format: info.image_format,
            extent: info.image_extent,
            layers: info.image_array_layers,
            usage: info.image_usage,
            flags: if is_mutable { mutable } else { Default::default() },
            view_formats: formats.map_or_else(Vec::new, |it| it.list(|it| &it.view_formats).to_vec()),
            families: if has_one_family { Vec::new() } else { families.to_vec() },
            images: Vec::new(),
        }
    }
}
