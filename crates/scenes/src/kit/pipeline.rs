//! Shaders, layouts and compute pipelines.

use super::Gpu;
use super::vulkan::*;

/// Every layout of the kit has one range of push constants of this size, for all stages.
pub const PUSH_CONSTANT_BYTES: u32 = 128;

/// A compiled GLSL file, from the `shader!` macro.
#[derive(Clone, Copy)]
pub struct Shader {
    pub path: &'static str,
    pub spirv: &'static [u8],
}

/// Embeds the compiled form of a GLSL file, given by its path in `shaders/`.
macro_rules! shader {
    ($path:literal) => {
        $crate::kit::Shader {
            path: $path,
            spirv: include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/spirv/", $path, ".spv")),
        }
    };
}
pub(crate) use shader;

impl Shader {
    /// A copy of the SPIR-V as words, since its bytes need not be aligned.
    pub fn words(&self) -> Vec<u32> {
        bytemuck::pod_collect_to_vec(self.spirv)
    }

    /// The stage that the file's extension stands for.
    pub fn stage(&self) -> vk::ShaderStageFlags {
        match self.path.rsplit('.').next() {
            Some("vert") => vk::ShaderStageFlags::VERTEX,
            Some("tesc") => vk::ShaderStageFlags::TESSELLATION_CONTROL,
            Some("tese") => vk::ShaderStageFlags::TESSELLATION_EVALUATION,
            Some("geom") => vk::ShaderStageFlags::GEOMETRY,
            Some("frag") => vk::ShaderStageFlags::FRAGMENT,
            Some("task") => vk::ShaderStageFlags::TASK_EXT,
            Some("mesh") => vk::ShaderStageFlags::MESH_EXT,
            Some("rgen") => vk::ShaderStageFlags::RAYGEN_KHR,
            Some("rmiss") => vk::ShaderStageFlags::MISS_KHR,
            Some("rahit") => vk::ShaderStageFlags::ANY_HIT_KHR,
            Some("rint") => vk::ShaderStageFlags::INTERSECTION_KHR,
            Some("rcall") => vk::ShaderStageFlags::CALLABLE_KHR,
            Some("rchit") => vk::ShaderStageFlags::CLOSEST_HIT_KHR,
            _ => vk::ShaderStageFlags::COMPUTE,
        }
    }
}

/// A pipeline with its layout, which has one descriptor set.
#[derive(Clone, Copy)]
pub struct Pipeline {
    pub handle: vk::Pipeline,
    pub layout: vk::PipelineLayout,
    pub set_layout: vk::DescriptorSetLayout,
    pub bind_point: vk::PipelineBindPoint,
}

impl Gpu {
    /// Makes a module, and describes it as a stage of a pipeline.
    pub fn stage(&self, shader: Shader) -> Result<vk::PipelineShaderStageCreateInfo> {
        let words = shader.words();
        let info = vk::ShaderModuleCreateInfo::builder()
            .code(&words)
            .code_size(shader.spirv.len());
        // SAFETY: the code is the compiler's output, and outlives the call.
        let module = self.own(unsafe { self.create_shader_module(&info, None) }?);
        self.name(module, shader.path.rsplit('/').next().unwrap_or_default())?;
        Ok(vk::PipelineShaderStageCreateInfo::builder()
            .stage(shader.stage())
            .module(module)
            .name(b"main\0")
            .build())
    }

    /// As [`Gpu::stage`], for each shader in turn.
    pub fn stages(&self, shaders: &[Shader]) -> Result<Vec<vk::PipelineShaderStageCreateInfo>> {
        shaders.iter().map(|shader| self.stage(*shader)).collect()
    }

    /// A layout with these sets, and [`PUSH_CONSTANT_BYTES`] of push constants for all stages.
    pub fn pipeline_layout(&self, set_layouts: &[vk::DescriptorSetLayout]) -> Result<vk::PipelineLayout> {
        let ranges = [vk::PushConstantRange::builder()
            .stage_flags(vk::ShaderStageFlags::ALL)
            .size(PUSH_CONSTANT_BYTES)];
        let info = vk::PipelineLayoutCreateInfo::builder()
            .set_layouts(set_layouts)
            .push_constant_ranges(&ranges);
        // SAFETY: all that the create info points to outlives the call.
        Ok(self.own(unsafe { self.create_pipeline_layout(&info, None) }?))
    }

    /// A compute pipeline whose set has one descriptor of each of these types, in bindings from 0.
    pub fn compute(&self, name: &str, shader: Shader, bindings: &[DescriptorType]) -> Result<Pipeline> {
        self.compute_with(name, shader, self.set_layout(bindings)?, |_| {})
    }

    /// As [`Gpu::compute`], with a given set layout, and lets `edit` change the finished create info.
    pub fn compute_with(
        &self,
        name: &str,
        shader: Shader,
        set_layout: vk::DescriptorSetLayout,
        edit: impl FnOnce(&mut vk::ComputePipelineCreateInfo),
    ) -> Result<Pipeline> {
        let layout = self.pipeline_layout(&[set_layout])?;
        let mut info = vk::ComputePipelineCreateInfo::builder()
            .stage(self.stage(shader)?)
            .layout(layout);
        edit(&mut info);
        // SAFETY: the program keeps alive whatever it made the create info point to.
        let (handles, _) = unsafe { self.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) }?;
        let handle = self.name(self.own(handles[0]), name)?;
        Ok(Pipeline {
            handle,
            layout: info.layout,
            set_layout,
            bind_point: vk::PipelineBindPoint::COMPUTE,
        })
    }
}
