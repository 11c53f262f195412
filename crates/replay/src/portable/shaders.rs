//! Names what a shader declares and this GPU lacks.

use vkreel_codec::Ref;
use vulkanalia::vk;

use crate::Result;
use crate::device::Device;

const HEADER_WORDS: usize = 5;
const OP_EXTENSION: u32 = 10;
const OP_CAPABILITY: u32 = 17;
const RAY_QUERY: u32 = 4472;
const RAY_TRACING: u32 = 4479;
const PHYSICAL_STORAGE_BUFFER_ADDRESSES: u32 = 5347;

/// SPIR-V capabilities, each with the feature that it needs.
const CAPABILITIES: &[(u32, &str)] = &[
    (2, "geometryShader"),
    (3, "tessellationShader"),
    (9, "shaderFloat16"),
    (10, "shaderFloat64"),
    (11, "shaderInt64"),
    (12, "shaderBufferInt64Atomics"),
    (22, "shaderInt16"),
    (23, "shaderTessellationAndGeometryPointSize"),
    (24, "shaderTessellationAndGeometryPointSize"),
    (25, "shaderImageGatherExtended"),
    (27, "shaderStorageImageMultisample"),
    (28, "shaderUniformBufferArrayDynamicIndexing"),
    (29, "shaderSampledImageArrayDynamicIndexing"),
    (30, "shaderStorageBufferArrayDynamicIndexing"),
    (31, "shaderStorageImageArrayDynamicIndexing"),
    (32, "shaderClipDistance"),
    (33, "shaderCullDistance"),
    (34, "imageCubeArray"),
    (35, "sampleRateShading"),
    (39, "shaderInt8"),
    (41, "shaderResourceResidency"),
    (42, "shaderResourceMinLod"),
    (45, "imageCubeArray"),
    (48, "shaderStorageImageMultisample"),
    (52, "sampleRateShading"),
    (53, "transformFeedback"),
    (54, "geometryStreams"),
    (57, "multiViewport"),
    (69, "shaderOutputLayer"),
    (70, "shaderOutputViewportIndex"),
    (4427, "shaderDrawParameters"),
    (4428, "workgroupMemoryExplicitLayout"),
    (4433, "storageBuffer16BitAccess"),
    (4434, "uniformAndStorageBuffer16BitAccess"),
    (4435, "storagePushConstant16"),
    (4436, "storageInputOutput16"),
    (4439, "multiview"),
    (4441, "variablePointersStorageBuffer"),
    (4442, "variablePointers"),
    (4448, "storageBuffer8BitAccess"),
    (4449, "uniformAndStorageBuffer8BitAccess"),
    (4450, "storagePushConstant8"),
    (RAY_QUERY, "rayQuery"),
    (RAY_TRACING, "rayTracingPipeline"),
    (5016, "shaderImageInt64Atomics"),
    (5283, "meshShader"),
    (5284, "fragmentShaderBarycentric"),
    (5302, "runtimeDescriptorArray"),
    (5306, "shaderUniformBufferArrayNonUniformIndexing"),
    (5307, "shaderSampledImageArrayNonUniformIndexing"),
    (5308, "shaderStorageBufferArrayNonUniformIndexing"),
    (5309, "shaderStorageImageArrayNonUniformIndexing"),
    (5336, "rayTracingPositionFetch"),
    (5345, "vulkanMemoryModel"),
    (PHYSICAL_STORAGE_BUFFER_ADDRESSES, "bufferDeviceAddress"),
    (5363, "fragmentShaderSampleInterlock"),
    (5378, "fragmentShaderPixelInterlock"),
    (5379, "shaderDemoteToHelperInvocation"),
    (6019, "shaderIntegerDotProduct"),
    (6022, "cooperativeMatrix"),
    (6026, "shaderSubgroupRotate"),
    (6029, "shaderFloatControls2"),
    (6033, "shaderBufferFloat32AtomicAdd"),
];

/// The SPIR-V extensions whose Vulkan extension has neither their name nor that with `shader_` in it.
const RENAMED: [(&str, &str); 5] = [
    ("SPV_KHR_post_depth_coverage", "VK_EXT_post_depth_coverage"),
    ("SPV_KHR_shader_ballot", "VK_EXT_shader_subgroup_ballot"),
    ("SPV_KHR_subgroup_vote", "VK_EXT_shader_subgroup_vote"),
    ("SPV_EXT_fragment_fully_covered", "VK_EXT_conservative_rasterization"),
    ("SPV_EXT_shader_atomic_float_min_max", "VK_EXT_shader_atomic_float2"),
];

fn enables(vulkan_extension: &str, spirv_extension: &str) -> bool {
    let bare = |name: &str| name.split_once('_').map(|(_, rest)| rest.replacen("_shader_", "_", 1));
    RENAMED.contains(&(spirv_extension, vulkan_extension)) || bare(vulkan_extension) == bare(spirv_extension)
}

impl Device {
    pub fn check_shader(&mut self, info: Ref<vk::ShaderModuleCreateInfo>) -> Result<()> {
        self.check_spirv(info.list(|info| &info.code).as_slice())
    }

    pub fn check_spirv(&mut self, words: &[u32]) -> Result<()> {
        let mut rest = words.get(HEADER_WORDS..).unwrap_or_default();
        while let Some(first) = rest.first()
            && let Some(([_, operands @ ..], after)) = rest.split_at_checked((first >> 16) as usize)
        {
            match (first & 0xffff, operands) {
                (OP_CAPABILITY, [capability]) => self.check_capability(*capability)?,
                (OP_EXTENSION, name) => {
                    let name = name
                        .iter()
                        .flat_map(|word| word.to_le_bytes())
                        .take_while(|byte| *byte != 0);
                    let name: String = name.map(char::from).collect();
                    let mut dropped = self.translation.dropped_extensions.iter();
                    if let Some(lacked) = dropped.find(|one| enables(one, &name)) {
                        return Err(self.lacks(lacked));
                    }
                }
                _ => break,
            }
            rest = after;
        }
        Ok(())
    }

    fn check_capability(&mut self, capability: u32) -> Result<()> {
        let feature = CAPABILITIES
            .iter()
            .find(|known| known.0 == capability)
            .map(|known| known.1);
        if let Some(feature) = feature.filter(|feature| self.has_dropped(feature)) {
            return Err(self.lacks(format_args!("the feature {feature}")));
        }
        let has_addresses = matches!(capability, PHYSICAL_STORAGE_BUFFER_ADDRESSES | RAY_QUERY | RAY_TRACING);
        self.memories.note_addresses(false, has_addresses);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::enables;

    #[test]
    fn spirv_extensions_find_their_vulkan_extensions() {
        assert!(enables("VK_EXT_shader_stencil_export", "SPV_EXT_shader_stencil_export"));
        assert!(enables(
            "VK_NV_shader_subgroup_partitioned",
            "SPV_NV_shader_subgroup_partitioned"
        ));
        assert!(enables(
            "VK_KHR_shader_terminate_invocation",
            "SPV_KHR_terminate_invocation"
        ));
        assert!(enables("VK_EXT_shader_subgroup_vote", "SPV_KHR_subgroup_vote"));
        assert!(!enables("VK_EXT_mesh_shader", "SPV_NV_mesh_shader"));
    }
}
