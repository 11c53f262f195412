//! Names what a capture really uses and this GPU lacks, where a driver would crash or draw something wrong.

use vkreel_schema::{EntryPoint, Extension};
use vulkanalia::prelude::v1_0::*;

use super::formats::short_name;
use crate::device::Device;
use crate::handles::elements;
use crate::{ReplayError, Result};

const OP_CAPABILITY: u32 = 2 << 16 | 17;
const SPIRV_HEADER_WORDS: usize = 5;
const PHYSICAL_STORAGE_BUFFER_ADDRESSES: u32 = 5347;

/// SPIR-V capabilities, each with the feature that it needs.
const CAPABILITIES: [(u32, &str); 31] = [
    (2, "geometryShader"),
    (3, "tessellationShader"),
    (9, "shaderFloat16"),
    (10, "shaderFloat64"),
    (11, "shaderInt64"),
    (12, "shaderBufferInt64Atomics"),
    (22, "shaderInt16"),
    (27, "shaderStorageImageMultisample"),
    (32, "shaderClipDistance"),
    (33, "shaderCullDistance"),
    (34, "imageCubeArray"),
    (35, "sampleRateShading"),
    (39, "shaderInt8"),
    (41, "shaderResourceResidency"),
    (42, "shaderResourceMinLod"),
    (45, "imageCubeArray"),
    (53, "transformFeedback"),
    (57, "multiViewport"),
    (4427, "shaderDrawParameters"),
    (4433, "storageBuffer16BitAccess"),
    (4436, "storageInputOutput16"),
    (4439, "multiview"),
    (4442, "variablePointers"),
    (4448, "storageBuffer8BitAccess"),
    (4472, "rayQuery"),
    (4479, "rayTracingPipeline"),
    (5283, "meshShader"),
    (5284, "fragmentShaderBarycentric"),
    (5302, "runtimeDescriptorArray"),
    (5345, "vulkanMemoryModel"),
    (PHYSICAL_STORAGE_BUFFER_ADDRESSES, "bufferDeviceAddress"),
];

pub(crate) fn missing_command(entry: EntryPoint, gpu: &vk::PhysicalDeviceProperties) -> ReplayError {
    let is_it = |name: &&str| EntryPoint::from_name(name).is_some_and(|other| other.command() == entry.command());
    let source = Extension::all().iter().find(|extension| extension.commands.iter().any(is_it));
    let lacked = source.map_or(entry.name(), |extension| extension.name);
    ReplayError::Unsupported(format!("{} lacks {lacked}", gpu.device_name))
}

impl Device {
    pub fn check_image(&self, info: &vk::ImageCreateInfo) -> Result<()> {
        let vk::ImageCreateInfo { format, image_type, tiling, usage, flags, extent, .. } = *info;
        // SAFETY: The physical device is this instance's.
        let limits = unsafe {
            let instance = &self.vulkan.instance;
            instance.get_physical_device_image_format_properties(
                self.physical,
                format,
                image_type,
                tiling,
                usage,
                flags,
            )
        };
        let format = short_name(format);
        let lacked = match limits {
            // A driver can be stricter here than it was with the same image for the program.
            _ if self.memories.is_same_gpu => return Ok(()),
            Err(_) => format!("images of {format} with the tiling {tiling:?} and the usage {usage:?}"),
            Ok(limits) if !limits.sample_counts.contains(info.samples) => {
                format!("images of {format} with {} samples", info.samples.bits())
            }
            Ok(vk::ImageFormatProperties { max_extent: most, max_array_layers, .. })
                if extent.width > most.width
                    || extent.height > most.height
                    || extent.depth > most.depth
                    || info.array_layers > max_array_layers =>
            {
                let vk::Extent3D { width, height, depth } = extent;
                format!("images of {format} of {width} x {height} x {depth} texels in {} layers", info.array_layers)
            }
            Ok(_) => return Ok(()),
        };
        Err(self.lacks(lacked))
    }

    /// # Safety
    /// `info` is decoded.
    pub unsafe fn check_shader(&mut self, info: &vk::ShaderModuleCreateInfo) -> Result<()> {
        // SAFETY: The decoder has compared the size with the code.
        let words = unsafe { elements(info.code, (info.code_size / 4) as u32) };
        let declared = words.get(SPIRV_HEADER_WORDS..).unwrap_or_default().as_chunks().0.iter();
        for [_, capability] in declared.take_while(|[opcode, _]| *opcode == OP_CAPABILITY) {
            let feature = CAPABILITIES.iter().find(|known| known.0 == *capability).map(|known| known.1);
            if let Some(feature) = feature.filter(|feature| self.translation.dropped_features.contains(feature)) {
                return Err(self.lacks(format_args!("the feature {feature}")));
            }
            self.memories.note_addresses(false, *capability == PHYSICAL_STORAGE_BUFFER_ADDRESSES);
        }
        Ok(())
    }
}
