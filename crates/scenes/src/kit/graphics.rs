//! Graphics pipelines.

use super::vulkan::*;
use super::{Gpu, Pipeline, Shader};

/// How a fragment is combined with its attachment.
#[derive(Clone, Copy, PartialEq)]
pub enum Blend {
    Opaque,
    /// Source over destination, by the source's alpha.
    Alpha,
    Additive,
}

/// Describes a pipeline that draws triangle lists with dynamic rendering and a dynamic viewport and scissor.
/// What has no method can be set in the fields, or in the create info by [`Gpu::graphics_with`].
#[derive(Clone, Default)]
pub struct GraphicsSpec {
    pub shaders: Vec<Shader>,
    pub bindings: Vec<DescriptorType>,
    pub vertex_bindings: Vec<vk::VertexInputBindingDescription>,
    pub attributes: Vec<vk::VertexInputAttributeDescription>,
    pub topology: vk::PrimitiveTopology,
    pub rasterization: vk::PipelineRasterizationStateCreateInfo,
    pub samples: vk::SampleCountFlags,
    pub depth_stencil: vk::PipelineDepthStencilStateCreateInfo,
    pub blends: Vec<vk::PipelineColorBlendAttachmentState>,
    pub dynamic: Vec<vk::DynamicState>,
    pub color_formats: Vec<Format>,
    pub depth_format: Format,
    pub stencil_format: Format,
    pub view_mask: u32,
    /// A render pass and a subpass, in place of dynamic rendering.
    pub subpass: Option<(vk::RenderPass, u32)>,
}

impl GraphicsSpec {
    /// It starts with one sample, no culling, and no attachments, vertex buffers or descriptors.
    pub fn new(shaders: &[Shader]) -> Self {
        Self {
            shaders: shaders.to_vec(),
            topology: vk::PrimitiveTopology::TRIANGLE_LIST,
            rasterization: vk::PipelineRasterizationStateCreateInfo::builder()
                .line_width(1.0)
                .build(),
            samples: vk::SampleCountFlags::_1,
            dynamic: vec![vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR],
            ..Self::default()
        }
    }

    /// Gives the set one descriptor of each of these types, in bindings from 0.
    pub fn bindings(mut self, bindings: &[DescriptorType]) -> Self {
        self.bindings = bindings.to_vec();
        self
    }

    /// Adds a vertex buffer of `T`, whose attributes, each a format and an offset, take the next locations.
    pub fn vertex_buffer<T>(mut self, input_rate: vk::VertexInputRate, attributes: &[(Format, u32)]) -> Self {
        let binding = self.vertex_bindings.len() as u32;
        let stride = size_of::<T>() as u32;
        self.vertex_bindings.push(vk::VertexInputBindingDescription {
            binding,
            stride,
            input_rate,
        });
        for &(format, offset) in attributes {
            let location = self.attributes.len() as u32;
            self.attributes.push(vk::VertexInputAttributeDescription {
                location,
                binding,
                format,
                offset,
            });
        }
        self
    }

    /// Adds a colour attachment.
    pub fn color(mut self, format: Format, blend: Blend) -> Self {
        use vk::BlendFactor as Factor;
        let (source, destination) = match blend {
            Blend::Opaque => (Factor::ONE, Factor::ZERO),
            Blend::Alpha => (Factor::SRC_ALPHA, Factor::ONE_MINUS_SRC_ALPHA),
            Blend::Additive => (Factor::ONE, Factor::ONE),
        };
        let state = vk::PipelineColorBlendAttachmentState::builder()
            .blend_enable(blend != Blend::Opaque)
            .src_color_blend_factor(source)
            .dst_color_blend_factor(destination)
            .src_alpha_blend_factor(Factor::ONE)
            .dst_alpha_blend_factor(destination)
            .color_write_mask(vk::ColorComponentFlags::all());
        self.color_formats.push(format);
        self.blends.push(state.build());
        self
    }

    /// Adds a depth attachment that is written, where nearer or equal fragments pass.
    pub fn depth(mut self, format: Format) -> Self {
        self.depth_format = format;
        self.depth_stencil.depth_test_enable = vk::TRUE;
        self.depth_stencil.depth_write_enable = vk::TRUE;
        self.depth_stencil.depth_compare_op = vk::CompareOp::LESS_OR_EQUAL;
        self
    }

    /// As [`GraphicsSpec::depth`], but the attachment is not written.
    pub fn read_only_depth(mut self, format: Format) -> Self {
        self = self.depth(format);
        self.depth_stencil.depth_write_enable = vk::FALSE;
        self
    }

    /// Adds a stencil attachment, with the same test for both faces.
    pub fn stencil(mut self, format: Format, test: vk::StencilOpState) -> Self {
        self.stencil_format = format;
        self.depth_stencil.stencil_test_enable = vk::TRUE;
        self.depth_stencil.front = test;
        self.depth_stencil.back = test;
        self
    }

    /// Culls these faces. The front is counter-clockwise unless `rasterization` says otherwise.
    pub fn cull(mut self, faces: vk::CullModeFlags) -> Self {
        self.rasterization.cull_mode = faces;
        self
    }

    /// Sets the number of samples that are rasterised.
    pub fn samples(mut self, samples: vk::SampleCountFlags) -> Self {
        self.samples = samples;
        self
    }

    /// Adds a dynamic state, beside the viewport and the scissor.
    pub fn dynamic(mut self, state: vk::DynamicState) -> Self {
        self.dynamic.push(state);
        self
    }

    /// Draws in this subpass, in place of dynamic rendering.
    pub fn subpass(mut self, render_pass: vk::RenderPass, subpass: u32) -> Self {
        self.subpass = Some((render_pass, subpass));
        self
    }
}

impl Gpu {
    /// A pipeline with one set, as the spec describes it. `name` is its debug name.
    pub fn graphics(&self, name: &str, spec: &GraphicsSpec) -> Result<Pipeline> {
        self.graphics_with(name, spec, |_| {})
    }

    /// Lets `edit` change the finished create info. Whatever it points the info to must outlive this call.
    pub fn graphics_with(
        &self,
        name: &str,
        spec: &GraphicsSpec,
        edit: impl FnOnce(&mut vk::GraphicsPipelineCreateInfo),
    ) -> Result<Pipeline> {
        let set_layout = self.set_layout(&spec.bindings)?;
        let stages = self.stages(&spec.shaders)?;
        let vertex_input = vk::PipelineVertexInputStateCreateInfo::builder()
            .vertex_binding_descriptions(&spec.vertex_bindings)
            .vertex_attribute_descriptions(&spec.attributes);
        let input_assembly = vk::PipelineInputAssemblyStateCreateInfo::builder().topology(spec.topology);
        let viewport = vk::PipelineViewportStateCreateInfo::builder()
            .viewport_count(1)
            .scissor_count(1);
        let multisample = vk::PipelineMultisampleStateCreateInfo::builder().rasterization_samples(spec.samples);
        let blend = vk::PipelineColorBlendStateCreateInfo::builder().attachments(&spec.blends);
        let dynamic = vk::PipelineDynamicStateCreateInfo::builder().dynamic_states(&spec.dynamic);
        let mut rendering = vk::PipelineRenderingCreateInfo::builder()
            .view_mask(spec.view_mask)
            .color_attachment_formats(&spec.color_formats)
            .depth_attachment_format(spec.depth_format)
            .stencil_attachment_format(spec.stencil_format);
        let info = vk::GraphicsPipelineCreateInfo::builder()
            .stages(&stages)
            .vertex_input_state(&vertex_input)
            .input_assembly_state(&input_assembly)
            .viewport_state(&viewport)
            .rasterization_state(&spec.rasterization)
            .multisample_state(&multisample)
            .depth_stencil_state(&spec.depth_stencil)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(self.pipeline_layout(&[set_layout])?);
        let mut info = match spec.subpass {
            Some((render_pass, subpass)) => info.render_pass(render_pass).subpass(subpass),
            None => info.push_next(&mut rendering),
        };
        edit(&mut info);
        // SAFETY: all that the create info points to outlives the call.
        let (handles, _) = unsafe { self.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) }?;
        let handle = self.name(self.own(handles[0]), name)?;
        Ok(Pipeline {
            handle,
            layout: info.layout,
            set_layout,
            bind_point: vk::PipelineBindPoint::GRAPHICS,
        })
    }
}
