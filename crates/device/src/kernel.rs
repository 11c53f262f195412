//! A compute shader of vkreel's own, which takes only push constants.

use vulkanalia::bytecode::Bytecode;
use vulkanalia::prelude::v1_0::*;

use crate::{DeviceError, Gpu};

const STAGE: vk::ShaderStageFlags = vk::ShaderStageFlags::COMPUTE;

/// Whoever records it keeps it until that work is done.
pub struct Kernel {
    gpu: Gpu,
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
}

impl Kernel {
    /// `spirv` is a valid module whose `main` has this many bytes of push constants.
    pub fn new(gpu: &Gpu, spirv: &[u8], constant_bytes: u32) -> Result<Self, DeviceError> {
        let mut kernel = Self {
            gpu: gpu.clone(),
            layout: Handle::null(),
            pipeline: Handle::null(),
        };
        let ranges = [vk::PushConstantRange::builder().stage_flags(STAGE).size(constant_bytes)];
        let code = Bytecode::new(spirv).map_err(|_| vk::ErrorCode::OUT_OF_HOST_MEMORY)?;
        // SAFETY: The infos are complete, and dropping the kernel destroys whatever has been made so far.
        unsafe {
            let info = vk::PipelineLayoutCreateInfo::builder().push_constant_ranges(&ranges);
            kernel.layout = gpu.create_pipeline_layout(&info, None)?;
            let info = vk::ShaderModuleCreateInfo::builder()
                .code(code.code())
                .code_size(code.code_size());
            let module = gpu.create_shader_module(&info, None)?;
            let stage = vk::PipelineShaderStageCreateInfo::builder()
                .stage(STAGE)
                .module(module)
                .name(b"main\0");
            let info = vk::ComputePipelineCreateInfo::builder()
                .stage(stage)
                .layout(kernel.layout);
            let built = gpu.create_compute_pipelines(Handle::null(), &[info], None);
            gpu.destroy_shader_module(module, None);
            kernel.pipeline = built?.0[0];
        }
        Ok(kernel)
    }

    /// It changes the compute pipeline and the push constants, and has no barriers.
    ///
    /// # Safety
    /// The command buffer is being recorded outside a render pass, and the shader is safe to run with these constants.
    pub unsafe fn dispatch(&self, commands: vk::CommandBuffer, constants: &[u8], [columns, rows]: [u32; 2]) {
        // SAFETY: The caller vouches for both.
        unsafe {
            self.gpu
                .cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, self.pipeline);
            self.gpu.cmd_push_constants(commands, self.layout, STAGE, 0, constants);
            self.gpu.cmd_dispatch(commands, columns, rows, 1);
        }
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        // SAFETY: The objects are ours, and no work uses them any more.
        unsafe {
            self.gpu.destroy_pipeline(self.pipeline, None);
            self.gpu.destroy_pipeline_layout(self.layout, None);
        }
    }
}
