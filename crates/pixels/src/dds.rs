//! Writes DDS files, in the image's own format where Direct3D has it.

use ddsfile::{AlphaMode, D3D10ResourceDimension, Dds, DxgiFormat, NewDxgiParams};
use vulkanalia::vk;

use crate::{PixelError, TexelKind, Texels};

/// How the slices given to [`encode_dds`] make up an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DdsShape {
    pub mip_levels: u32,
    /// Counts each face of a cube.
    pub array_layers: u32,
    pub depth: u32,
    pub is_cube: bool,
}

impl Default for DdsShape {
    fn default() -> Self {
        Self {
            mip_levels: 1,
            array_layers: 1,
            depth: 1,
            is_cube: false,
        }
    }
}

/// The bytes of a DDS file. The slices are ordered by layer, then mip level, then depth.
/// Formats that Direct3D lacks are widened to four 32-bit channels.
pub fn encode_dds(slices: &[Texels<'_>], shape: DdsShape) -> Result<Vec<u8>, PixelError> {
    let first = slices.first().ok_or(PixelError::Empty { width: 0, height: 0 })?;
    let own_format = direct3d_format(first.format, first.aspect).filter(|_| first.layout.swizzled_ones.is_none());
    let wide_format = match first.kind() {
        TexelKind::Float => DxgiFormat::R32G32B32A32_Float,
        TexelKind::Uint => DxgiFormat::R32G32B32A32_UInt,
        TexelKind::Sint => DxgiFormat::R32G32B32A32_SInt,
    };
    let is_volume = shape.depth > 1;
    let encode_error = |error: ddsfile::Error| PixelError::Encode(error.to_string());
    let mut dds = Dds::new_dxgi(NewDxgiParams {
        width: first.width(),
        height: first.height(),
        depth: is_volume.then_some(shape.depth),
        format: own_format.unwrap_or(wide_format),
        mipmap_levels: Some(shape.mip_levels),
        array_layers: Some(shape.array_layers),
        caps2: None,
        is_cubemap: shape.is_cube,
        resource_dimension: if is_volume {
            D3D10ResourceDimension::Texture3D
        } else {
            D3D10ResourceDimension::Texture2D
        },
        alpha_mode: AlphaMode::Straight,
    })
    .map_err(encode_error)?;
    dds.data.clear();
    for slice in slices {
        match own_format {
            Some(_) => dds.data.extend_from_slice(slice.stored_bytes()),
            None => dds.data.extend(
                slice
                    .iter()
                    .flat_map(|texel| texel.to_bits())
                    .flat_map(u32::to_le_bytes),
            ),
        }
    }
    let mut file = Vec::new();
    dds.write(&mut file).map_err(encode_error)?;
    Ok(file)
}

fn direct3d_format(format: vk::Format, aspect: vk::ImageAspectFlags) -> Option<DxgiFormat> {
    use DxgiFormat as Dxgi;
    use vk::Format as Vk;
    if aspect == vk::ImageAspectFlags::STENCIL {
        return Some(Dxgi::R8_UInt);
    }
    Some(match format {
        Vk::R8_UNORM => Dxgi::R8_UNorm,
        Vk::R8G8_UNORM => Dxgi::R8G8_UNorm,
        Vk::R8G8B8A8_UNORM | Vk::A8B8G8R8_UNORM_PACK32 => Dxgi::R8G8B8A8_UNorm,
        Vk::R8G8B8A8_SRGB | Vk::A8B8G8R8_SRGB_PACK32 => Dxgi::R8G8B8A8_UNorm_sRGB,
        Vk::R8G8B8A8_SNORM => Dxgi::R8G8B8A8_SNorm,
        Vk::R8G8B8A8_UINT => Dxgi::R8G8B8A8_UInt,
        Vk::B8G8R8A8_UNORM => Dxgi::B8G8R8A8_UNorm,
        Vk::B8G8R8A8_SRGB => Dxgi::B8G8R8A8_UNorm_sRGB,
        Vk::R5G6B5_UNORM_PACK16 => Dxgi::B5G6R5_UNorm,
        Vk::A2B10G10R10_UNORM_PACK32 => Dxgi::R10G10B10A2_UNorm,
        Vk::B10G11R11_UFLOAT_PACK32 => Dxgi::R11G11B10_Float,
        Vk::E5B9G9R9_UFLOAT_PACK32 => Dxgi::R9G9B9E5_SharedExp,
        Vk::R16_UNORM | Vk::D16_UNORM | Vk::D16_UNORM_S8_UINT => Dxgi::R16_UNorm,
        Vk::R16_SFLOAT => Dxgi::R16_Float,
        Vk::R16G16_SFLOAT => Dxgi::R16G16_Float,
        Vk::R16G16B16A16_UNORM => Dxgi::R16G16B16A16_UNorm,
        Vk::R16G16B16A16_SFLOAT => Dxgi::R16G16B16A16_Float,
        Vk::R32_UINT => Dxgi::R32_UInt,
        Vk::R32_SFLOAT | Vk::D32_SFLOAT | Vk::D32_SFLOAT_S8_UINT => Dxgi::R32_Float,
        Vk::R32G32_SFLOAT => Dxgi::R32G32_Float,
        Vk::R8_SNORM => Dxgi::R8_SNorm,
        Vk::R8_UINT => Dxgi::R8_UInt,
        Vk::R8_SINT => Dxgi::R8_SInt,
        Vk::R8G8_SNORM => Dxgi::R8G8_SNorm,
        Vk::R8G8_UINT => Dxgi::R8G8_UInt,
        Vk::R8G8_SINT => Dxgi::R8G8_SInt,
        Vk::R8G8B8A8_SINT => Dxgi::R8G8B8A8_SInt,
        Vk::R16_SNORM => Dxgi::R16_SNorm,
        Vk::R16_UINT => Dxgi::R16_UInt,
        Vk::R16_SINT => Dxgi::R16_SInt,
        Vk::R16G16_UNORM => Dxgi::R16G16_UNorm,
        Vk::R16G16_SNORM => Dxgi::R16G16_SNorm,
        Vk::R16G16_UINT => Dxgi::R16G16_UInt,
        Vk::R16G16_SINT => Dxgi::R16G16_SInt,
        Vk::R16G16B16A16_SNORM => Dxgi::R16G16B16A16_SNorm,
        Vk::R16G16B16A16_UINT => Dxgi::R16G16B16A16_UInt,
        Vk::R16G16B16A16_SINT => Dxgi::R16G16B16A16_SInt,
        Vk::R32_SINT => Dxgi::R32_SInt,
        Vk::R32G32_UINT => Dxgi::R32G32_UInt,
        Vk::R32G32_SINT => Dxgi::R32G32_SInt,
        Vk::BC1_RGB_UNORM_BLOCK | Vk::BC1_RGBA_UNORM_BLOCK => Dxgi::BC1_UNorm,
        Vk::BC1_RGB_SRGB_BLOCK | Vk::BC1_RGBA_SRGB_BLOCK => Dxgi::BC1_UNorm_sRGB,
        Vk::BC2_UNORM_BLOCK => Dxgi::BC2_UNorm,
        Vk::BC2_SRGB_BLOCK => Dxgi::BC2_UNorm_sRGB,
        Vk::BC3_UNORM_BLOCK => Dxgi::BC3_UNorm,
        Vk::BC3_SRGB_BLOCK => Dxgi::BC3_UNorm_sRGB,
        Vk::BC4_UNORM_BLOCK => Dxgi::BC4_UNorm,
        Vk::BC4_SNORM_BLOCK => Dxgi::BC4_SNorm,
        Vk::BC5_UNORM_BLOCK => Dxgi::BC5_UNorm,
        Vk::BC5_SNORM_BLOCK => Dxgi::BC5_SNorm,
        Vk::BC6H_UFLOAT_BLOCK => Dxgi::BC6H_UF16,
        Vk::BC6H_SFLOAT_BLOCK => Dxgi::BC6H_SF16,
        Vk::BC7_UNORM_BLOCK => Dxgi::BC7_UNorm,
        Vk::BC7_SRGB_BLOCK => Dxgi::BC7_UNorm_sRGB,
        _ => return None,
    })
}
