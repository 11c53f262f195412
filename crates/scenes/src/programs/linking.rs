//! Binds one set of shaders and state as a pipeline, as a pipeline from libraries, or as shader objects.

use vulkanalia::vk::{ExtShaderObjectExtensionDeviceCommands as Extension, GraphicsPipelineLibraryFlagsEXT as Part};

use super::extensions::set_rectangle_state;
use super::support::*;

/// What `--linking whole|libraries|objects` asks for.
#[derive(Clone, Copy, PartialEq)]
pub enum Linking {
    Whole,
    Libraries,
    Objects,
}

pub enum Linked {
    Pipeline(Pipeline),
    /// Those of the spec's shaders.
    Objects(Vec<vk::ShaderEXT>, Box<GraphicsSpec>),
}

const PATCH_CONTROL_POINTS: u32 = 3;

impl Linking {
    pub fn of(args: &Args) -> Result<Self> {
        match args.value("linking", "whole".to_owned())?.as_str() {
            "whole" => Ok(Self::Whole),
            "libraries" => Ok(Self::Libraries),
            "objects" => Ok(Self::Objects),
            other => anyhow::bail!("--linking {other}: give whole, libraries or objects"),
        }
    }

    pub fn add_to(self, needs: Needs) -> Needs {
        match self {
            Self::Whole => needs,
            Self::Libraries => needs
                .extension(vk::KHR_PIPELINE_LIBRARY_EXTENSION)
                .extension(vk::EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION)
                .features(
                    vk::PhysicalDeviceGraphicsPipelineLibraryFeaturesEXT::builder().graphics_pipeline_library(true),
                ),
            Self::Objects => needs
                .extension(vk::EXT_SHADER_OBJECT_EXTENSION)
                .features(vk::PhysicalDeviceShaderObjectFeaturesEXT::builder().shader_object(true)),
        }
    }

    /// The shaders are in the order in which they run. A patch has three vertices.
    pub unsafe fn link(self, gpu: &Gpu, name: &str, spec: GraphicsSpec) -> Result<Linked> {
        let is_mesh = spec.shaders[0].stage() != vk::ShaderStageFlags::VERTEX;
        let tessellation =
            vk::PipelineTessellationStateCreateInfo::builder().patch_control_points(PATCH_CONTROL_POINTS);
        let complete = |info: &mut vk::GraphicsPipelineCreateInfo| {
            if spec.topology == vk::PrimitiveTopology::PATCH_LIST {
                info.tessellation_state = &*tessellation;
            } else if is_mesh {
                (info.vertex_input_state, info.input_assembly_state) = (std::ptr::null(), std::ptr::null());
            }
        };
        match self {
            Self::Whole => return gpu.graphics_with(name, &spec, complete).map(Linked::Pipeline),
            Self::Objects => return Ok(Linked::Objects(shader_objects(gpu, &spec.shaders)?, Box::new(spec))),
            Self::Libraries => {}
        }
        let library = |parts: Part| {
            let is_in_part = |shader: &&Shader| match shader.stage() {
                vk::ShaderStageFlags::FRAGMENT => parts.contains(Part::FRAGMENT_SHADER),
                _ => parts.contains(Part::PRE_RASTERIZATION_SHADERS),
            };
            let shaders = spec.shaders.iter().filter(is_in_part).copied().collect();
            let mut described = vk::GraphicsPipelineLibraryCreateInfoEXT::builder().flags(parts).build();
            gpu.graphics_with(
                name,
                &GraphicsSpec {
                    shaders,
                    ..spec.clone()
                },
                |info| {
                    complete(info);
                    described.next = info.next;
                    (info.next, info.flags) = ((&raw const described).cast(), vk::PipelineCreateFlags::LIBRARY_KHR);
                },
            )
        };
        let last = library(Part::FRAGMENT_SHADER | Part::FRAGMENT_OUTPUT_INTERFACE)?;
        let mut libraries = vec![last.handle, library(Part::PRE_RASTERIZATION_SHADERS)?.handle];
        if !is_mesh {
            libraries.push(library(Part::VERTEX_INPUT_INTERFACE)?.handle);
        }
        let mut links = vk::PipelineLibraryCreateInfoKHR::builder().libraries(&libraries);
        let info = vk::GraphicsPipelineCreateInfo::builder()
            .layout(last.layout)
            .push_next(&mut links);
        let handle = gpu.own(gpu.create_graphics_pipelines(Handle::null(), &[info], None)?.0[0]);
        Ok(Linked::Pipeline(Pipeline { handle, ..last }))
    }
}

unsafe fn shader_objects(gpu: &Gpu, shaders: &[Shader]) -> Result<Vec<vk::ShaderEXT>> {
    let create = |(index, shader): (usize, &Shader)| {
        let code = shader.words();
        let info = vk::ShaderCreateInfoEXT::builder()
            .stage(shader.stage())
            .next_stage(shaders.get(index + 1).map(Shader::stage).unwrap_or_default())
            .code_type(vk::ShaderCodeTypeEXT::SPIRV)
            .code(bytemuck::cast_slice(&code))
            .name(b"main\0");
        Ok(gpu.own(gpu.create_shaders_ext(&[info], None)?.0[0]))
    };
    shaders.iter().enumerate().map(create).collect()
}

impl Linked {
    /// `stages` are all that the device has.
    pub unsafe fn bind(&self, commands: Commands<'_>, stages: &[vk::ShaderStageFlags], area: vk::Rect2D) {
        let (objects, spec) = match self {
            Self::Pipeline(pipeline) => return commands.bind(pipeline, &[]),
            Self::Objects(objects, spec) => (objects, spec),
        };
        let (device, handle) = (&commands.gpu.device, commands.handle);
        for &stage in stages {
            let place = spec.shaders.iter().position(|it| it.stage() == stage);
            device.cmd_bind_shaders_ext(handle, &[stage], &[place.map_or(Handle::null(), |it| objects[it])]);
        }
        set_rectangle_state(commands, area);
        let bindings = Vec::from_iter(spec.vertex_bindings.iter().map(|it| {
            let binding = vk::VertexInputBindingDescription2EXT::builder().binding(it.binding);
            binding.stride(it.stride).input_rate(it.input_rate).divisor(1)
        }));
        let attributes = Vec::from_iter(spec.attributes.iter().map(|it| {
            let attribute = vk::VertexInputAttributeDescription2EXT::builder().location(it.location);
            attribute.binding(it.binding).format(it.format).offset(it.offset)
        }));
        Extension::cmd_set_vertex_input_ext(device, handle, &bindings, &attributes);
        device.cmd_set_primitive_topology(handle, spec.topology);
        Extension::cmd_set_patch_control_points_ext(device, handle, PATCH_CONTROL_POINTS);
        Extension::cmd_set_tessellation_domain_origin_ext(device, handle, vk::TessellationDomainOrigin::UPPER_LEFT);
        Extension::cmd_set_color_write_mask_ext(device, handle, 0, &[spec.blends[0].color_write_mask]);
        device.cmd_set_line_width(handle, 1.0);
    }
}
