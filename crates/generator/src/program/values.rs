//! A scene's values as Vulkan's.

use vkreel_scenes::kit::vulkan::vk;

use crate::scene::{Area, Aspect, Bytes, Format, Number};

pub fn format(format: Format) -> vk::Format {
    match format {
        Format::Rgba8Unorm => vk::Format::R8G8B8A8_UNORM,
        Format::Rgba8Srgb => vk::Format::R8G8B8A8_SRGB,
        Format::Bgra8Unorm => vk::Format::B8G8R8A8_UNORM,
        Format::Bgra8Srgb => vk::Format::B8G8R8A8_SRGB,
        Format::Rgb10A2Unorm => vk::Format::A2B10G10R10_UNORM_PACK32,
        Format::Rg8Unorm => vk::Format::R8G8_UNORM,
        Format::Rg16Float => vk::Format::R16G16_SFLOAT,
        Format::Rgba16Float => vk::Format::R16G16B16A16_SFLOAT,
        Format::R32Float => vk::Format::R32_SFLOAT,
        Format::Rgba32Float => vk::Format::R32G32B32A32_SFLOAT,
        Format::Rgba8Uint => vk::Format::R8G8B8A8_UINT,
        Format::Rg16Uint => vk::Format::R16G16_UINT,
        Format::R32Uint => vk::Format::R32_UINT,
        Format::Rgba8Sint => vk::Format::R8G8B8A8_SINT,
        Format::D16 => vk::Format::D16_UNORM,
        Format::D32 => vk::Format::D32_SFLOAT,
        Format::D24S8 => vk::Format::D24_UNORM_S8_UINT,
        Format::D32S8 => vk::Format::D32_SFLOAT_S8_UINT,
        Format::S8 => vk::Format::S8_UINT,
    }
}

pub fn aspects(aspects: &[Aspect]) -> vk::ImageAspectFlags {
    let flag = |aspect: &Aspect| match aspect {
        Aspect::Color => vk::ImageAspectFlags::COLOR,
        Aspect::Depth => vk::ImageAspectFlags::DEPTH,
        Aspect::Stencil => vk::ImageAspectFlags::STENCIL,
    };
    aspects.iter().map(flag).collect()
}

pub fn samples(count: u32) -> vk::SampleCountFlags {
    vk::SampleCountFlags::from_bits_truncate(count)
}

pub fn attachment_usage(format: Format) -> vk::ImageUsageFlags {
    match format.has(Aspect::Color) {
        true => vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::INPUT_ATTACHMENT,
        false => vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT,
    }
}

/// What every image of the format is made for.
pub fn usage(format: Format) -> vk::ImageUsageFlags {
    use vk::ImageUsageFlags as Usage;
    attachment_usage(format) | Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST
}

pub fn rectangle(Area(x, y, width, height): Area) -> vk::Rect2D {
    vk::Rect2D {
        offset: vk::Offset2D { x, y },
        extent: vk::Extent2D { width, height },
    }
}

pub fn clear_color(format: Format, bytes: Bytes) -> vk::ClearColorValue {
    match format.number() {
        Number::Uint => vk::ClearColorValue {
            uint32: bytes.map(u32::from),
        },
        Number::Sint => vk::ClearColorValue {
            int32: bytes.map(|it| i32::from(it) - 128),
        },
        _ => vk::ClearColorValue {
            float32: bytes.map(|it| f32::from(it) / 255.0),
        },
    }
}

pub fn clear_depth_stencil([depth, stencil, ..]: Bytes) -> vk::ClearDepthStencilValue {
    vk::ClearDepthStencilValue {
        depth: f32::from(depth.min(64)) / 64.0,
        stencil: stencil.into(),
    }
}

pub fn clear_value(format: Format, bytes: Bytes) -> vk::ClearValue {
    match format.has(Aspect::Color) {
        true => vk::ClearValue {
            color: clear_color(format, bytes),
        },
        false => vk::ClearValue {
            depth_stencil: clear_depth_stencil(bytes),
        },
    }
}
