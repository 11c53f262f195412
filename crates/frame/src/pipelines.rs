//! Pipelines, with their libraries linked in.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use vkreel_codec::ids::{PipelineId, PipelineLayoutId};
use vkreel_codec::{Arena, List, Ref, id, match_call};
use vkreel_commands::{DynamicStates, StateGroup};
use vulkanalia::vk::{self, GraphicsPipelineLibraryFlagsEXT as Part};

use crate::dynamic::is_on;
use crate::error::{QueryError, Result};
use crate::fixed::{
    Blend, BlendEquation, DepthState, FixedState, Multisample, Rasterizer, StencilState, VertexAttribute, VertexBinding,
};
use crate::heap_mappings::{Mapping, Mappings};
use crate::lock::lock;
use crate::objects::Objects;
use crate::shaders::{Shader, Shaders};
use crate::slots::{MAX_SLOTS, set_slots};
use crate::values::{Flags, Named, Real};

/// A pipeline is made from more libraries than this only in a damaged file.
const MAX_LIBRARIES: usize = 1 << 16;

/// The shaders that one record of a binding table selects.
pub type ShaderGroup = Vec<Arc<Shader>>;

/// A pipeline of any kind, with its libraries linked in.
#[derive(Debug, Default)]
pub struct Pipeline {
    pub id: PipelineId,
    pub layout: PipelineLayoutId,
    /// A ray tracing pipeline may have several for a stage.
    pub shaders: Vec<Arc<Shader>>,
    /// What is not dynamic.
    pub fixed: FixedState,
    pub dynamic_states: Vec<vk::DynamicState>,
    /// The states that it holds itself, so that binding it disturbs what commands have set them to.
    pub(crate) static_states: DynamicStates,
    /// The libraries that it was linked from, and theirs.
    pub libraries: Vec<PipelineId>,
    /// Of a ray tracing pipeline: its own, and then those of its libraries.
    pub groups: Vec<ShaderGroup>,
    pub max_recursion_depth: u32,
    /// Of those shaders whose bindings are mapped to heaps.
    pub(crate) heap_mappings: Vec<(Arc<Shader>, Mappings)>,
}

#[derive(Default)]
pub(crate) struct Pipelines {
    pipelines: Mutex<FxHashMap<PipelineId, Arc<Pipeline>>>,
    pub shaders: Shaders,
}

impl Pipelines {
    pub fn get(&self, id: PipelineId, objects: &Objects) -> Result<Arc<Pipeline>> {
        if let Some(pipeline) = lock(&self.pipelines).get(&id) {
            return Ok(pipeline.clone());
        }
        let mut pipeline = Pipeline {
            id,
            ..Pipeline::default()
        };
        let mut next = Some(id);
        for linked in 0..MAX_LIBRARIES {
            let Some(part) = next else { break };
            self.add_to_pipeline(&mut pipeline, part, objects)?;
            next = pipeline.libraries.get(linked).copied();
        }
        for state in &pipeline.dynamic_states {
            pipeline.static_states = pipeline.static_states.difference(DynamicStates::of(*state));
        }
        pipeline.shaders.sort_by_key(|shader| shader.stage);
        Ok(lock(&self.pipelines).entry(id).or_insert(Arc::new(pipeline)).clone())
    }

    /// Adds what the create info of the pipeline or library `part` says.
    fn add_to_pipeline(&self, pipeline: &mut Pipeline, part: PipelineId, objects: &Objects) -> Result<()> {
        let missing = || QueryError::Capture(format!("the capture does not hold pipeline {part}"));
        let object = objects.get(part).ok_or_else(missing)?;
        let arena = Arena::new();
        let call = object.creation_call().decode(&arena)?;
        let mut groups = &[][..];
        let stages: Vec<_> = match_call! { call;
            CreateGraphicsPipelines(args) => {
                let info = args.list(|args| &args.create_infos).at(object.index).ok_or_else(missing)?;
                pipeline.add_links(info.layout, info.find());
                pipeline.add_graphics_state(info);
                info.list(|info| &info.stages).refs().collect()
            },
            CreateComputePipelines(args) => {
                let info = args.list(|args| &args.create_infos).at(object.index).ok_or_else(missing)?;
                pipeline.add_links(info.layout, None);
                vec![info.field(|info| &info.stage)]
            },
            CreateRayTracingPipelinesKHR(args) => {
                let info = args.list(|args| &args.create_infos).at(object.index).ok_or_else(missing)?;
                pipeline.add_links(info.layout, info.get(|info| &info.library_info));
                pipeline.max_recursion_depth = info.max_pipeline_ray_recursion_depth;
                groups = info.list(|info| &info.groups).as_slice();
                info.list(|info| &info.stages).refs().collect()
            },
            _ => return Err(missing()),
        };
        let shaders = Vec::from_iter(
            stages
                .iter()
                .copied()
                .enumerate()
                .map(|(index, it)| self.shaders.of_stage(part, index, it, objects)),
        );
        let mapped = shaders
            .iter()
            .zip(&stages)
            .filter_map(|(shader, stage)| shader.clone().zip(stage.find()));
        (pipeline.heap_mappings).extend(mapped.map(|(shader, info)| (shader, Mapping::all_of(Some(info)))));
        pipeline.groups.extend(groups.iter().map(|it| {
            let members = [
                it.general_shader,
                it.closest_hit_shader,
                it.any_hit_shader,
                it.intersection_shader,
            ];
            members
                .into_iter()
                .filter_map(|index| shaders.get(index as usize)?.clone())
                .collect()
        }));
        pipeline.shaders.extend(shaders.into_iter().flatten());
        Ok(())
    }
}

impl Pipeline {
    fn add_links(&mut self, layout: vk::PipelineLayout, libraries: Option<Ref<vk::PipelineLibraryCreateInfoKHR>>) {
        if self.layout.is_null() {
            self.layout = id(layout);
        }
        let libraries = libraries.map_or(&[][..], |info| info.list(|info| &info.libraries).as_slice());
        self.libraries.extend(
            libraries
                .iter()
                .copied()
                .map(id)
                .take(MAX_LIBRARIES.saturating_sub(self.libraries.len())),
        );
    }

    /// A capture holds only the state structs that Vulkan reads, so each that is there belongs to this part.
    fn add_graphics_state(&mut self, info: Ref<vk::GraphicsPipelineCreateInfo>) {
        let links = info
            .find::<vk::PipelineLibraryCreateInfoKHR>()
            .is_some_and(|list| list.library_count > 0);
        let parts = match info.find::<vk::GraphicsPipelineLibraryCreateInfoEXT>() {
            Some(library) => library.flags,
            None if links => Part::empty(),
            None => Part::all(),
        };
        let dynamic = info
            .get(|info| &info.dynamic_state)
            .map(|state| state.list(|state| &state.dynamic_states));
        for state in dynamic.map_or(&[][..], List::as_slice).iter().take(MAX_SLOTS) {
            let deciding = StateGroup::of(*state).map_or(Part::all(), StateGroup::library);
            if parts.intersects(deciding) && !self.dynamic_states.contains(state) {
                self.dynamic_states.push(*state);
            }
        }
        self.static_states = self.static_states.union(DynamicStates::held_by(info));

        let fixed = &mut self.fixed;
        if let Some(state) = info.get(|info| &info.vertex_input_state) {
            fixed.set_vertex_input(state);
        }
        if let Some(state) = info.get(|info| &info.input_assembly_state) {
            (fixed.topology, fixed.primitive_restart) = (Named(state.topology), is_on(state.primitive_restart_enable));
        }
        if let Some(state) = info.get(|info| &info.tessellation_state) {
            fixed.patch_control_points = state.patch_control_points;
        }
        if let Some(state) = info.get(|info| &info.rasterization_state) {
            fixed.rasterizer = rasterizer(state);
        }
        if let Some(state) = info.get(|info| &info.viewport_state) {
            fixed.set_viewports(state);
        }
        if let Some(state) = info.find::<vk::PipelineDiscardRectangleStateCreateInfoEXT>() {
            let own = &mut fixed.discard_rectangles;
            own.is_enabled = state.discard_rectangle_count > 0;
            own.is_exclusive = state.discard_rectangle_mode == vk::DiscardRectangleModeEXT::EXCLUSIVE;
            own.rectangles = state
                .list(|it| &it.discard_rectangles)
                .iter()
                .map(|it| (*it).into())
                .collect();
            own.rectangles
                .resize_with(MAX_SLOTS.min(state.discard_rectangle_count as usize), Default::default);
        }
        if let Some(state) = info.get(|info| &info.multisample_state) {
            fixed.multisample = Multisample {
                samples: state.rasterization_samples.bits(),
                sample_mask: state.get(|state| &state.sample_mask).map_or(u32::MAX, |mask| *mask),
                sample_shading: is_on(state.sample_shading_enable),
                min_sample_shading: state.min_sample_shading.into(),
                alpha_to_coverage: is_on(state.alpha_to_coverage_enable),
                alpha_to_one: is_on(state.alpha_to_one_enable),
            };
        }
        if let Some(state) = info.get(|info| &info.depth_stencil_state) {
            fixed.depth = DepthState {
                depth_enable: is_on(state.depth_test_enable),
                depth_function: Named(state.depth_compare_op),
                depth_write_mask: is_on(state.depth_write_enable),
                bounds_enable: is_on(state.depth_bounds_test_enable),
                bounds: [state.min_depth_bounds.into(), state.max_depth_bounds.into()],
            };
            let front = state.front.into();
            let back = state.back.into();
            fixed.stencil = StencilState {
                stencil_enable: is_on(state.stencil_test_enable),
                front,
                back,
            };
        }
        if let Some(state) = info.get(|info| &info.color_blend_state) {
            fixed.set_color_blend(state);
        }
    }
}

impl FixedState {
    fn set_vertex_input(&mut self, state: Ref<vk::PipelineVertexInputStateCreateInfo>) {
        let divisors = state.find::<vk::PipelineVertexInputDivisorStateCreateInfo>();
        let divisors = divisors.map_or(&[][..], |all| all.list(|all| &all.vertex_binding_divisors).as_slice());
        let binding = |it: &vk::VertexInputBindingDescription| VertexBinding {
            binding: it.binding,
            stride: it.stride,
            per_instance: it.input_rate == vk::VertexInputRate::INSTANCE,
            divisor: divisors
                .iter()
                .find(|divisor| divisor.binding == it.binding)
                .map_or(1, |it| it.divisor),
        };
        let attribute = |it: &vk::VertexInputAttributeDescription| VertexAttribute {
            location: it.location,
            binding: it.binding,
            format: it.format,
            offset: it.offset,
        };
        self.vertex_bindings = state
            .list(|it| &it.vertex_binding_descriptions)
            .iter()
            .take(MAX_SLOTS)
            .map(binding)
            .collect();
        self.vertex_attributes = state
            .list(|it| &it.vertex_attribute_descriptions)
            .iter()
            .map(attribute)
            .collect();
    }

    fn set_viewports(&mut self, state: Ref<vk::PipelineViewportStateCreateInfo>) {
        self.viewports = state
            .list(|state| &state.viewports)
            .iter()
            .map(|it| (*it).into())
            .collect();
        self.scissors = state
            .list(|state| &state.scissors)
            .iter()
            .map(|it| (*it).into())
            .collect();
        self.viewports
            .resize_with(MAX_SLOTS.min(state.viewport_count as usize), Default::default);
        self.scissors
            .resize_with(MAX_SLOTS.min(state.scissor_count as usize), Default::default);
        let control = state.find::<vk::PipelineViewportDepthClipControlCreateInfoEXT>();
        self.rasterizer.depth_negative_one_to_one = control.is_some_and(|control| is_on(control.negative_one_to_one));
    }

    fn set_color_blend(&mut self, state: Ref<vk::PipelineColorBlendStateCreateInfo>) {
        let all = &mut self.color_blend;
        all.blend_factor = state.blend_constants.map(Real::from);
        (all.logic_op_enable, all.logic_op) = (is_on(state.logic_op_enable), Named(state.logic_op));
        set_slots(
            &mut all.blends,
            0,
            state.list(|state| &state.attachments).iter(),
            |blend, it| {
                *blend = Blend {
                    enabled: is_on(it.blend_enable),
                    write_mask: Flags(it.color_write_mask),
                    writes_disabled: false,
                    color: BlendEquation::new(it.src_color_blend_factor, it.dst_color_blend_factor, it.color_blend_op),
                    alpha: BlendEquation::new(it.src_alpha_blend_factor, it.dst_alpha_blend_factor, it.alpha_blend_op),
                };
            },
        );
        if let Some(writes) = state.find::<vk::PipelineColorWriteCreateInfoEXT>() {
            let enables = writes.list(|writes| &writes.color_write_enables);
            set_slots(&mut all.blends, 0, enables.iter(), |blend, enable| {
                blend.writes_disabled = !is_on(*enable)
            });
        }
    }
}

fn rasterizer(state: Ref<vk::PipelineRasterizationStateCreateInfo>) -> Rasterizer {
    let lines = state.find::<vk::PipelineRasterizationLineStateCreateInfo>();
    let conservative = state.find::<vk::PipelineRasterizationConservativeStateCreateInfoEXT>();
    let provoking = state.find::<vk::PipelineRasterizationProvokingVertexStateCreateInfoEXT>();
    Rasterizer {
        fill_mode: Named(state.polygon_mode),
        cull_mode: Named(state.cull_mode),
        front_ccw: state.front_face == vk::FrontFace::COUNTER_CLOCKWISE,
        discard: is_on(state.rasterizer_discard_enable),
        depth_clamp: is_on(state.depth_clamp_enable),
        depth_clip: state
            .find::<vk::PipelineRasterizationDepthClipStateCreateInfoEXT>()
            .map(|it| is_on(it.depth_clip_enable)),
        depth_negative_one_to_one: false,
        depth_bias_enable: is_on(state.depth_bias_enable),
        depth_bias: state.depth_bias_constant_factor.into(),
        depth_bias_clamp: state.depth_bias_clamp.into(),
        depth_bias_slope: state.depth_bias_slope_factor.into(),
        line_width: state.line_width.into(),
        line_mode: Named(lines.map(|lines| lines.line_rasterization_mode).unwrap_or_default()),
        line_stipple: lines.is_some_and(|lines| is_on(lines.stippled_line_enable)),
        conservative: Named(
            conservative
                .map(|it| it.conservative_rasterization_mode)
                .unwrap_or_default(),
        ),
        provoking_vertex_last: provoking
            .is_some_and(|it| it.provoking_vertex_mode == vk::ProvokingVertexModeEXT::LAST_VERTEX),
    }
}
