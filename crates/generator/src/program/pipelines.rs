//! A draw's state, as a pipeline and the commands that set the rest.

use vkreel_scenes::kit::Commands;
use vkreel_scenes::kit::vulkan::{Result, vk};
use vulkanalia::prelude::v1_3::{DeviceV1_0, DeviceV1_3, HasBuilder};

use super::draws::Vertex;
use super::render_pass::Targets;
use super::resources::Resources;
use super::{shaders, values};
use crate::scene::*;

const VALUES: [vk::DynamicState; 5] = [
    vk::DynamicState::BLEND_CONSTANTS,
    vk::DynamicState::DEPTH_BOUNDS,
    vk::DynamicState::STENCIL_REFERENCE,
    vk::DynamicState::STENCIL_COMPARE_MASK,
    vk::DynamicState::STENCIL_WRITE_MASK,
];
const VIEWPORTS: [vk::DynamicState; 2] = [vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR];
const EXTENDED: [vk::DynamicState; 11] = [
    vk::DynamicState::VIEWPORT_WITH_COUNT,
    vk::DynamicState::SCISSOR_WITH_COUNT,
    vk::DynamicState::RASTERIZER_DISCARD_ENABLE,
    vk::DynamicState::CULL_MODE,
    vk::DynamicState::FRONT_FACE,
    vk::DynamicState::DEPTH_TEST_ENABLE,
    vk::DynamicState::DEPTH_WRITE_ENABLE,
    vk::DynamicState::DEPTH_COMPARE_OP,
    vk::DynamicState::DEPTH_BOUNDS_TEST_ENABLE,
    vk::DynamicState::STENCIL_TEST_ENABLE,
    vk::DynamicState::STENCIL_OP,
];

/// The state that may be dynamic.
struct Settable {
    viewports: Vec<vk::Viewport>,
    scissors: Vec<vk::Rect2D>,
    rasterization: vk::PipelineRasterizationStateCreateInfoBuilder<'static>,
    tests: vk::PipelineDepthStencilStateCreateInfoBuilder,
    blend_constants: [f32; 4],
}

impl Settable {
    fn of(pass: &Pass, Draw { pipeline, settings, .. }: &Draw) -> Self {
        let viewport = |viewport: &Viewport| {
            let (Area(x, y, width, height), [min_depth, max_depth]) = (viewport.area, viewport.depth_range());
            let (y, height) = (y as f32, height as f32);
            let (y, height) = if viewport.is_flipped {
                (y + height, -height)
            } else {
                (y, height)
            };
            vk::Viewport {
                x: x as f32,
                y,
                width: width as f32,
                height,
                min_depth,
                max_depth,
            }
        };
        let face = |side: usize| {
            let face = pipeline.stencil.clone().unwrap_or_default()[side].clone();
            vk::StencilOpState {
                fail_op: vk::StencilOp::from_raw(face.on_fail as i32),
                pass_op: vk::StencilOp::from_raw(face.on_pass as i32),
                depth_fail_op: vk::StencilOp::from_raw(face.on_depth_fail as i32),
                compare_op: vk::CompareOp::from_raw(face.compare as i32),
                compare_mask: (!face.ignored_bits).into(),
                write_mask: (!face.kept_bits).into(),
                reference: settings.stencil_references[side].into(),
            }
        };
        let (viewports, [low, high]) = (settings.viewports(), pipeline.depth_bounds().unwrap_or([0.0, 1.0]));
        Self {
            viewports: viewports.iter().map(|it| viewport(it)).collect(),
            scissors: viewports
                .iter()
                .map(|it| values::rectangle(it.scissor.intersection(pass.area)))
                .collect(),
            rasterization: vk::PipelineRasterizationStateCreateInfo::builder()
                .depth_clamp_enable(pipeline.clamps_depth)
                .rasterizer_discard_enable(settings.discards_all)
                .cull_mode(vk::CullModeFlags::from_bits_truncate(settings.cull as u32))
                .front_face(vk::FrontFace::from_raw(settings.is_front_clockwise.into()))
                .line_width(1.0),
            tests: vk::PipelineDepthStencilStateCreateInfo::builder()
                .depth_test_enable(pipeline.depth_test.is_some())
                .depth_write_enable(!pipeline.keeps_depth)
                .depth_compare_op(vk::CompareOp::from_raw(pipeline.depth_test.unwrap_or_default() as i32))
                .depth_bounds_test_enable(pipeline.depth_bounds.is_some())
                .min_depth_bounds(low)
                .max_depth_bounds(high)
                .stencil_test_enable(pipeline.stencil.is_some())
                .front(face(0))
                .back(face(1)),
            blend_constants: settings.blend_constants.map(|it| f32::from(it) / 255.0),
        }
    }

    /// What the pipeline holds: neutral values wherever commands give the real ones.
    fn in_pipeline(pass: &Pass, draw: &Draw) -> Self {
        let mut draw = draw.clone();
        let Draw { pipeline, settings, .. } = &mut draw;
        if settings.dynamic != Dynamic::None {
            settings.viewport = Viewport::default();
            settings.more_viewports.fill(Viewport::default());
            (settings.blend_constants, settings.stencil_references) = Default::default();
            pipeline.depth_bounds = pipeline.depth_bounds.map(|_| [0, 64]);
            for face in pipeline.stencil.iter_mut().flatten() {
                (face.ignored_bits, face.kept_bits) = (0, 0);
            }
        }
        if settings.dynamic == Dynamic::Extended {
            (settings.discards_all, settings.cull, settings.is_front_clockwise) = Default::default();
            (
                pipeline.depth_test,
                pipeline.keeps_depth,
                pipeline.depth_bounds,
                pipeline.stencil,
            ) = Default::default();
        }
        Self::of(pass, &draw)
    }

    fn record(&self, commands: Commands<'_>, dynamic: Dynamic) {
        let (rasterization, tests) = (&self.rasterization, &self.tests);
        let faces = [
            (vk::StencilFaceFlags::FRONT, tests.front),
            (vk::StencilFaceFlags::BACK, tests.back),
        ];
        match dynamic {
            Dynamic::None => return,
            Dynamic::ViewportsAndValues => {
                command!(commands => cmd_set_viewport(0, &self.viewports));
                command!(commands => cmd_set_scissor(0, &self.scissors));
            }
            Dynamic::Extended => {
                command!(commands => cmd_set_viewport_with_count(&self.viewports));
                command!(commands => cmd_set_scissor_with_count(&self.scissors));
                command!(commands => cmd_set_rasterizer_discard_enable(rasterization.rasterizer_discard_enable != 0));
                command!(commands => cmd_set_cull_mode(rasterization.cull_mode));
                command!(commands => cmd_set_front_face(rasterization.front_face));
                command!(commands => cmd_set_depth_test_enable(tests.depth_test_enable != 0));
                command!(commands => cmd_set_depth_write_enable(tests.depth_write_enable != 0));
                command!(commands => cmd_set_depth_compare_op(tests.depth_compare_op));
                command!(commands => cmd_set_depth_bounds_test_enable(tests.depth_bounds_test_enable != 0));
                command!(commands => cmd_set_stencil_test_enable(tests.stencil_test_enable != 0));
                for (side, it) in faces {
                    command!(commands => cmd_set_stencil_op(side, it.fail_op, it.pass_op, it.depth_fail_op, it.compare_op));
                }
            }
        }
        if dynamic != Dynamic::Extended && rasterization.rasterizer_discard_enable != 0 {
            return;
        }
        command!(commands => cmd_set_blend_constants(self.blend_constants));
        command!(commands => cmd_set_depth_bounds(tests.min_depth_bounds, tests.max_depth_bounds));
        for (side, face) in faces {
            command!(commands => cmd_set_stencil_reference(side, face.reference));
            command!(commands => cmd_set_stencil_compare_mask(side, face.compare_mask));
            command!(commands => cmd_set_stencil_write_mask(side, face.write_mask));
        }
    }
}

pub fn bind(
    resources: &Resources<'_>,
    targets: &Targets<'_>,
    commands: Commands<'_>,
    subpass: usize,
    draw: &Draw,
) -> Result<()> {
    let pipeline = create(resources, targets, subpass, draw)?;
    command!(commands => cmd_bind_pipeline(vk::PipelineBindPoint::GRAPHICS, pipeline));
    Settable::of(targets.pass, draw).record(commands, draw.settings.dynamic);
    Ok(())
}

fn stages(
    resources: &Resources<'_>,
    targets: &Targets<'_>,
    pipeline: &Pipeline,
) -> Result<Vec<vk::PipelineShaderStageCreateInfo>> {
    let (distances, routed) = (
        usize::from(pipeline.has_distances),
        usize::from(pipeline.routing == Routing::VertexShader),
    );
    let vertex = shaders::VERTEX[distances][routed][pipeline.vertex_write as usize];
    let mut stages = vec![resources.stage(vk::ShaderStageFlags::VERTEX, vertex)?];
    if pipeline.routing == Routing::GeometryShader {
        stages.push(resources.stage(vk::ShaderStageFlags::GEOMETRY, shaders::GEOMETRY[distances])?);
    }
    let variant = match pipeline.shading {
        Shading::Absent => return Ok(stages),
        Shading::Plain => 0,
        Shading::Discard => 1,
        Shading::Mask => 2,
        Shading::PerSample => 3,
        Shading::Store => 4,
        Shading::Input if targets.samples() == vk::SampleCountFlags::_1 => 5,
        Shading::Input => 6,
        Shading::Numbered => 7,
    };
    stages.push(resources.stage(
        vk::ShaderStageFlags::FRAGMENT,
        shaders::FRAGMENT[pipeline.tests as usize][variant],
    )?);
    Ok(stages)
}

fn blend_state(pipeline: &Pipeline, slot: usize) -> vk::PipelineColorBlendAttachmentStateBuilder {
    let Blend { color, alpha } = pipeline.blends.get(&slot).cloned().unwrap_or_default();
    let factor = |factor: Factor| vk::BlendFactor::from_raw(factor as i32);
    vk::PipelineColorBlendAttachmentState::builder()
        .blend_enable(pipeline.blends.contains_key(&slot))
        .src_color_blend_factor(factor(color.0))
        .color_blend_op(vk::BlendOp::from_raw(color.1 as i32))
        .dst_color_blend_factor(factor(color.2))
        .src_alpha_blend_factor(factor(alpha.0))
        .alpha_blend_op(vk::BlendOp::from_raw(alpha.1 as i32))
        .dst_alpha_blend_factor(factor(alpha.2))
        .color_write_mask(vk::ColorComponentFlags::from_bits_truncate(
            pipeline.written_channels(slot).into(),
        ))
}

fn create(resources: &Resources<'_>, targets: &Targets<'_>, subpass: usize, draw: &Draw) -> Result<vk::Pipeline> {
    let (pipeline, settings) = (&draw.pipeline, &draw.settings);
    let (mut stages, state) = (
        stages(resources, targets, pipeline)?,
        Settable::in_pipeline(targets.pass, draw),
    );
    if state.rasterization.rasterizer_discard_enable != 0 {
        stages.retain(|it| it.stage != vk::ShaderStageFlags::FRAGMENT);
    }
    let bindings = [vk::VertexInputBindingDescription::builder().stride(size_of::<Vertex>() as u32)];
    let formats = [
        vk::Format::R32G32B32A32_SFLOAT,
        vk::Format::R32G32B32A32_SFLOAT,
        vk::Format::R32G32B32A32_UINT,
    ];
    let attributes = Vec::from_iter((0..).zip(formats).map(|(location, format)| {
        vk::VertexInputAttributeDescription::builder()
            .location(location)
            .format(format)
            .offset(location * 16)
    }));
    let input = vk::PipelineVertexInputStateCreateInfo::builder()
        .vertex_binding_descriptions(&bindings)
        .vertex_attribute_descriptions(&attributes);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::builder().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let mut viewports = vk::PipelineViewportStateCreateInfo::builder();
    if settings.dynamic != Dynamic::Extended {
        viewports = viewports.viewports(&state.viewports).scissors(&state.scissors);
    }
    let mut clipping = vk::PipelineRasterizationDepthClipStateCreateInfoEXT::builder().depth_clip_enable(true);
    let mut rasterization = state.rasterization;
    if settings.clips_clamped_depth {
        rasterization = rasterization.push_next(&mut clipping);
    }
    let mask = !u32::from(settings.masked_samples);
    let mut multisample = vk::PipelineMultisampleStateCreateInfo::builder()
        .rasterization_samples(targets.samples())
        .alpha_to_coverage_enable(pipeline.has_alpha_to_coverage)
        .build();
    if settings.masked_samples != 0 {
        multisample.sample_mask = &mask;
    }
    let blends = Vec::from_iter(targets.color_slots().map(|slot| blend_state(pipeline, slot)));
    let blending = vk::PipelineColorBlendStateCreateInfo::builder()
        .logic_op_enable(pipeline.logic_op.is_some())
        .logic_op(vk::LogicOp::from_raw(pipeline.logic_op.unwrap_or_default() as i32))
        .attachments(&blends)
        .blend_constants(state.blend_constants);
    let dynamic_states = match settings.dynamic {
        Dynamic::None => Vec::new(),
        Dynamic::ViewportsAndValues => [&VALUES[..], &VIEWPORTS].concat(),
        Dynamic::Extended => [&VALUES[..], &EXTENDED].concat(),
    };
    let dynamic = vk::PipelineDynamicStateCreateInfo::builder().dynamic_states(&dynamic_states);
    let colors = targets.color_formats();
    let mut rendering = vk::PipelineRenderingCreateInfo::builder()
        .view_mask(targets.pass.view_mask)
        .color_attachment_formats(&colors)
        .depth_attachment_format(targets.format(DEPTH_SLOT, Aspect::Depth))
        .stencil_attachment_format(targets.format(DEPTH_SLOT, Aspect::Stencil));
    let rectangles = Vec::from_iter(settings.discard_rectangles.iter().map(|it| values::rectangle(*it)));
    let mut discarding = vk::PipelineDiscardRectangleStateCreateInfoEXT::builder()
        .discard_rectangles(&rectangles)
        .discard_rectangle_mode(match settings.keeps_only_rectangles {
            true => vk::DiscardRectangleModeEXT::INCLUSIVE,
            false => vk::DiscardRectangleModeEXT::EXCLUSIVE,
        });
    let mut info = vk::GraphicsPipelineCreateInfo::builder()
        .stages(&stages)
        .vertex_input_state(&input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewports)
        .rasterization_state(&rasterization)
        .multisample_state(&multisample)
        .depth_stencil_state(&state.tests)
        .color_blend_state(&blending)
        .dynamic_state(&dynamic)
        .layout(resources.layout);
    info = match targets.pass.is_render_pass {
        true => info.render_pass(targets.render_pass).subpass(subpass as u32),
        false => info.push_next(&mut rendering),
    };
    if !rectangles.is_empty() {
        info = info.push_next(&mut discarding);
    }
    // SAFETY: all that the create info points to outlives the call, and the model has found the draw valid.
    let (pipelines, _) = unsafe {
        resources
            .gpu
            .create_graphics_pipelines(Default::default(), &[info], None)
    }?;
    Ok(resources.gpu.own(pipelines[0]))
}
