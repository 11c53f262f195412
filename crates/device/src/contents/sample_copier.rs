//! A multisampled image of vkreel's own, with the shaders that move one of its samples to and from a buffer.

use vulkanalia::prelude::v1_0::*;
use vulkanalia::vk::{ImageAspectFlags as Aspect, ShaderStageFlags as Stage};

use super::parts::{ImageInfo, twin_info};
use crate::commands::Step;
use crate::{DeviceError, Gpu, HostBuffer, OwnedImage};

/// The layout of the image while a shader uses it.
pub(super) const SHADER_LAYOUT: vk::ImageLayout = vk::ImageLayout::GENERAL;
const STAGES: Stage = Stage::COMPUTE.union(Stage::FRAGMENT);
const GROUP_SIDE: u32 = 8;

macro_rules! shader {
    ($name:literal) => {
        &include_bytes!(concat!("../../spirv/samples/", $name, ".spv"))[..]
    };
}

/// Makes an object that is destroyed with the copier.
macro_rules! own {
    ($copier:ident, $made:expr, $destroy:ident) => {{
        let handle = $made;
        $copier
            .destructors
            .push(Box::new(move |gpu| gpu.$destroy(handle, None)));
        handle
    }};
}

type Destructor = Box<dyn FnOnce(&Gpu) + Send>;

pub(super) struct SampleCopier {
    gpu: Gpu,
    pub info: ImageInfo,
    pub aspect: Aspect,
    /// One sample of each texel, in at least a word.
    pub texels: HostBuffer,
    words: u32,
    layout: vk::PipelineLayout,
    set: vk::DescriptorSet,
    pass: vk::RenderPass,
    framebuffer: vk::Framebuffer,
    reader: Option<vk::Pipeline>,
    destructors: Vec<Destructor>,
    _image: OwnedImage,
}

impl SampleCopier {
    /// # Safety
    /// The device can draw to and sample an image like this.
    pub unsafe fn new(gpu: &Gpu, like: &ImageInfo, aspect: Aspect) -> Result<Self, DeviceError> {
        let words = like.format_info()?.aspect_block_size(aspect).div_ceil(4);
        let size = u64::from(like.extent.width) * u64::from(like.extent.height) * u64::from(words) * 4;
        let mut info = twin_info(like, aspect);
        info.usage |= vk::ImageUsageFlags::SAMPLED;
        // SAFETY: The caller vouches for the image, and dropping the copier frees whatever has been made so far.
        unsafe {
            let image = OwnedImage::new(gpu, &info)?;
            let mut copier = Self {
                gpu: gpu.clone(),
                info: ImageInfo {
                    handle: image.handle(),
                    ..*like
                },
                aspect,
                texels: HostBuffer::new(gpu, size, vk::BufferUsageFlags::STORAGE_BUFFER)?,
                words,
                layout: Default::default(),
                set: Default::default(),
                pass: Default::default(),
                framebuffer: Default::default(),
                reader: None,
                destructors: Vec::new(),
                _image: image,
            };
            copier.make_set()?;
            copier.make_pass()?;
            Ok(copier)
        }
    }

    unsafe fn view(&mut self, aspect_mask: Aspect) -> Result<vk::ImageView, DeviceError> {
        let info = vk::ImageViewCreateInfo::builder()
            .image(self.info.handle)
            .view_type(vk::ImageViewType::_2D)
            .format(self.info.format)
            .subresource_range(vk::ImageSubresourceRange {
                aspect_mask,
                ..self.info.whole()?
            });
        // SAFETY: The image has these aspects.
        unsafe { Ok(own!(self, self.gpu.create_image_view(&info, None)?, destroy_image_view)) }
    }

    unsafe fn make_set(&mut self) -> Result<(), DeviceError> {
        let types = [vk::DescriptorType::STORAGE_BUFFER, vk::DescriptorType::SAMPLED_IMAGE];
        let bindings = [0, 1].map(|index| {
            let binding = vk::DescriptorSetLayoutBinding::builder()
                .binding(index)
                .descriptor_count(1);
            binding.descriptor_type(types[index as usize]).stage_flags(STAGES)
        });
        let sizes = types.map(|type_| vk::DescriptorPoolSize::builder().type_(type_).descriptor_count(1));
        let constants = [vk::PushConstantRange::builder().stage_flags(STAGES).size(16)];
        let gpu = self.gpu.clone();
        // SAFETY: The infos are complete, and name only the copier's own objects.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::builder().bindings(&bindings);
            let set_layout = gpu.create_descriptor_set_layout(&info, None)?;
            let layouts = [own!(self, set_layout, destroy_descriptor_set_layout)];
            let info = vk::PipelineLayoutCreateInfo::builder()
                .set_layouts(&layouts)
                .push_constant_ranges(&constants);
            self.layout = own!(self, gpu.create_pipeline_layout(&info, None)?, destroy_pipeline_layout);
            let info = vk::DescriptorPoolCreateInfo::builder().max_sets(1).pool_sizes(&sizes);
            let pool = own!(self, gpu.create_descriptor_pool(&info, None)?, destroy_descriptor_pool);
            let info = vk::DescriptorSetAllocateInfo::builder()
                .descriptor_pool(pool)
                .set_layouts(&layouts);
            self.set = gpu.allocate_descriptor_sets(&info)?[0];
            let buffer = [vk::DescriptorBufferInfo::builder()
                .buffer(self.texels.handle())
                .range(vk::WHOLE_SIZE)];
            let image = [vk::DescriptorImageInfo::builder()
                .image_view(self.view(self.aspect)?)
                .image_layout(SHADER_LAYOUT)];
            let write = vk::WriteDescriptorSet::builder().dst_set(self.set);
            let writes = [
                write.descriptor_type(types[0]).buffer_info(&buffer),
                write.dst_binding(1).descriptor_type(types[1]).image_info(&image),
            ];
            gpu.update_descriptor_sets(&writes, &[] as &[vk::CopyDescriptorSet]);
        }
        Ok(())
    }

    unsafe fn make_pass(&mut self) -> Result<(), DeviceError> {
        // The default operations load and store.
        let attachments = [vk::AttachmentDescription::builder()
            .format(self.info.format)
            .samples(vk::SampleCountFlags::from_bits_truncate(self.info.samples))
            .initial_layout(SHADER_LAYOUT)
            .final_layout(SHADER_LAYOUT)];
        let used = [vk::AttachmentReference::builder().layout(SHADER_LAYOUT)];
        let subpass = vk::SubpassDescription::builder();
        let is_color = self.aspect == Aspect::COLOR;
        let subpasses = [if is_color {
            subpass.color_attachments(&used)
        } else {
            subpass.depth_stencil_attachment(&used[0])
        }];
        let (gpu, vk::Extent3D { width, height, .. }) = (self.gpu.clone(), self.info.extent);
        // SAFETY: The infos are complete, and name only the copier's own objects.
        unsafe {
            let info = vk::RenderPassCreateInfo::builder()
                .attachments(&attachments)
                .subpasses(&subpasses);
            self.pass = own!(self, gpu.create_render_pass(&info, None)?, destroy_render_pass);
            let views = [self.view(self.info.whole()?.aspect_mask)?];
            let info = vk::FramebufferCreateInfo::builder()
                .render_pass(self.pass)
                .attachments(&views);
            let info = info.width(width).height(height).layers(1);
            self.framebuffer = own!(self, gpu.create_framebuffer(&info, None)?, destroy_framebuffer);
        }
        Ok(())
    }

    unsafe fn stage(&mut self, stage: Stage, spirv: &[u8]) -> Result<vk::PipelineShaderStageCreateInfo, DeviceError> {
        let words = spirv.as_chunks().0.iter();
        let code: Vec<_> = words.map(|word| u32::from_le_bytes(*word)).collect();
        let info = vk::ShaderModuleCreateInfo::builder().code(&code).code_size(spirv.len());
        // SAFETY: The code is valid SPIR-V for Vulkan 1.0.
        let module = unsafe { own!(self, self.gpu.create_shader_module(&info, None)?, destroy_shader_module) };
        let info = vk::PipelineShaderStageCreateInfo::builder().stage(stage);
        Ok(info.module(module).name(b"main\0").build())
    }

    /// A step that binds a pipeline and tells it which sample and which stencil bit to work on.
    fn binder(
        &self,
        point: vk::PipelineBindPoint,
        pipeline: vk::Pipeline,
        sample: u32,
    ) -> impl Fn(&Gpu, vk::CommandBuffer, u32) + use<> {
        let layout = self.layout;
        let set = self.set;
        let width = self.info.extent.width;
        let words = self.words;
        // SAFETY: The objects are the copier's, and made for each other.
        move |gpu, buffer, bit| unsafe {
            let constants = [width, words, sample, bit].map(u32::to_ne_bytes);
            gpu.cmd_bind_pipeline(buffer, point, pipeline);
            gpu.cmd_bind_descriptor_sets(buffer, point, layout, 0, &[set], &[]);
            gpu.cmd_push_constants(buffer, layout, STAGES, 0, constants.as_flattened());
        }
    }

    /// The step that copies a sample from the image to the buffer.
    ///
    /// # Safety
    /// The step runs while the copier lives and its image is in [`SHADER_LAYOUT`].
    pub unsafe fn read(&mut self, sample: u32) -> Result<Step, DeviceError> {
        let spirv = if self.aspect == Aspect::DEPTH {
            shader!("read_depth.comp")
        } else {
            shader!("read_bits.comp")
        };
        let vk::Extent3D { width, height, .. } = self.info.extent;
        // SAFETY: The info is complete, and the caller vouches for the step.
        unsafe {
            if self.reader.is_none() {
                let info = vk::ComputePipelineCreateInfo::builder().stage(self.stage(Stage::COMPUTE, spirv)?);
                let made = self
                    .gpu
                    .create_compute_pipelines(Default::default(), &[info.layout(self.layout)], None)?;
                self.reader = Some(own!(self, made.0[0], destroy_pipeline));
            }
            let bind = self.binder(vk::PipelineBindPoint::COMPUTE, self.reader.unwrap_or_default(), sample);
            Ok(Box::new(move |gpu, buffer| {
                bind(gpu, buffer, 0);
                gpu.cmd_dispatch(buffer, width.div_ceil(GROUP_SIDE), height.div_ceil(GROUP_SIDE), 1);
            }))
        }
    }

    /// The step that copies the buffer to a sample of the image.
    ///
    /// # Safety
    /// As for [`SampleCopier::read`].
    pub unsafe fn write(&mut self, sample: u32) -> Result<Step, DeviceError> {
        let extent = vk::Extent2D {
            width: self.info.extent.width,
            height: self.info.extent.height,
        };
        let area = vk::Rect2D::builder().extent(extent).build();
        let begin = vk::RenderPassBeginInfo::builder()
            .render_pass(self.pass)
            .framebuffer(self.framebuffer);
        let begin = begin.render_area(area).build();
        // The first draw clears the sample's stencil, and each later one sets a bit of it.
        let bits = if self.aspect == Aspect::STENCIL {
            &[0, 1, 2, 4, 8, 16, 32, 64, 128][..]
        } else {
            &[0]
        };
        // SAFETY: The objects are the copier's, and the caller vouches for the step.
        unsafe {
            let pipeline = self.writer(sample, area)?;
            let bind = self.binder(vk::PipelineBindPoint::GRAPHICS, pipeline, sample);
            Ok(Box::new(move |gpu, buffer| {
                gpu.cmd_begin_render_pass(buffer, &begin, vk::SubpassContents::INLINE);
                for bit in bits.iter().copied() {
                    bind(gpu, buffer, bit);
                    let mask = if bit == 0 { 0xff } else { bit };
                    gpu.cmd_set_stencil_write_mask(buffer, vk::StencilFaceFlags::all(), mask);
                    gpu.cmd_set_stencil_reference(buffer, vk::StencilFaceFlags::all(), bit);
                    gpu.cmd_draw(buffer, 3, 1, 0, 0);
                }
                gpu.cmd_end_render_pass(buffer);
            }))
        }
    }

    unsafe fn writer(&mut self, sample: u32, area: vk::Rect2D) -> Result<vk::Pipeline, DeviceError> {
        let width = area.extent.width as f32;
        let height = area.extent.height as f32;
        let viewports = [vk::Viewport::builder().width(width).height(height).max_depth(1.0)];
        let scissors = [area];
        let viewport = vk::PipelineViewportStateCreateInfo::builder()
            .viewports(&viewports)
            .scissors(&scissors);
        let vertices = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::builder().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::builder().line_width(1.0);
        let mask = [(1u64 << sample) as u32, (1u64 << sample >> 32) as u32];
        let multisample = vk::PipelineMultisampleStateCreateInfo::builder()
            .rasterization_samples(vk::SampleCountFlags::from_bits_truncate(self.info.samples))
            .sample_mask(&mask);
        let replace = vk::StencilOpState::builder()
            .compare_op(vk::CompareOp::ALWAYS)
            .pass_op(vk::StencilOp::REPLACE);
        let depth_stencil = vk::PipelineDepthStencilStateCreateInfo::builder()
            .depth_test_enable(self.aspect == Aspect::DEPTH)
            .depth_write_enable(self.aspect == Aspect::DEPTH)
            .depth_compare_op(vk::CompareOp::ALWAYS)
            .stencil_test_enable(self.aspect == Aspect::STENCIL)
            .front(replace)
            .back(replace);
        let colors =
            [vk::PipelineColorBlendAttachmentState::builder().color_write_mask(vk::ColorComponentFlags::all())];
        let blend = vk::PipelineColorBlendStateCreateInfo::builder();
        let (blend, fragment) = match self.aspect {
            Aspect::DEPTH => (blend, shader!("write_depth.frag")),
            Aspect::STENCIL => (blend, shader!("write_stencil.frag")),
            _ => (blend.attachments(&colors), shader!("write_bits.frag")),
        };
        let dynamic = [
            vk::DynamicState::STENCIL_WRITE_MASK,
            vk::DynamicState::STENCIL_REFERENCE,
        ];
        let dynamic = vk::PipelineDynamicStateCreateInfo::builder().dynamic_states(&dynamic);
        // SAFETY: The info is complete, and names only the copier's own objects.
        unsafe {
            let stages = [
                self.stage(Stage::VERTEX, shader!("cover.vert"))?,
                self.stage(Stage::FRAGMENT, fragment)?,
            ];
            let info = vk::GraphicsPipelineCreateInfo::builder()
                .stages(&stages)
                .vertex_input_state(&vertices)
                .input_assembly_state(&assembly)
                .viewport_state(&viewport)
                .rasterization_state(&rasterization)
                .multisample_state(&multisample)
                .depth_stencil_state(&depth_stencil)
                .color_blend_state(&blend)
                .dynamic_state(&dynamic)
                .layout(self.layout)
                .render_pass(self.pass);
            let made = self.gpu.create_graphics_pipelines(Default::default(), &[info], None)?;
            Ok(own!(self, made.0[0], destroy_pipeline))
        }
    }
}

impl Drop for SampleCopier {
    fn drop(&mut self) {
        self.destructors.drain(..).rev().for_each(|destroy| destroy(&self.gpu));
    }
}
