//! Builds and keeps the pipelines and shader objects that differ from the program's.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use vkreel_codec::ids::{PipelineId, ShaderObjectId};
use vkreel_codec::{Arena, Call, array_mut, chain, target_mut};
use vkreel_frame::{EventState, FixedState, FrameModel, Pipeline, QueryError, Result, Shader};
use vkreel_replay::{OwnedObject, Replayer};
use vkreel_schema::{Command, args};
use vkreel_state::id;
use vulkanalia::prelude::v1_0::*;

use crate::device::Device;
use crate::patch::{NewStage, OwnedModule, stage_flags, write_stage, write_stages, write_state};
use crate::ray_pipelines::{MAX_LIBRARY_DEPTH, RayVariant};
use crate::tags::Tags;
use crate::{Recorder, Setup};

/// With more than this, a run starts by destroying them all.
const KEPT_VARIANTS: usize = 512;
/// The same for those that trace rays, each of which holds megabytes for its handles.
const KEPT_RAY_VARIANTS: usize = 16;

pub(crate) struct Variants {
    /// By the id of the program's pipeline.
    pipelines: FxHashMap<PipelineId, Vec<Variant>>,
    ray_pipelines: Vec<(PipelineId, RayVariant)>,
    /// By the id of the program's shader object and the hash of the new code.
    shader_objects: FxHashMap<(ShaderObjectId, u64), OwnedObject>,
    pub tags: Tags,
}

struct Variant {
    fixed: FixedState,
    /// The hashes of the shaders that are not the program's.
    new_shaders: Vec<u64>,
    handle: vk::Pipeline,
    /// The pipeline, and before it the libraries that it was linked from.
    _objects: Vec<OwnedObject>,
    _modules: Vec<OwnedModule>,
}

fn new_shaders<'a>(original: &'a Setup, wanted: &'a Setup) -> impl Iterator<Item = &'a Arc<Shader>> {
    wanted
        .shaders
        .iter()
        .filter(|new| original.shader(new.stage).is_none_or(|old| old.hash != new.hash))
}

/// The part of a draw's state that its pipeline holds.
fn baked(pipeline: &Pipeline, fixed: &FixedState) -> FixedState {
    let mut baked = FixedState {
        vertex_bindings: Vec::new(),
        vertex_attributes: Vec::new(),
        ..fixed.clone()
    };
    pipeline
        .dynamic_states
        .iter()
        .for_each(|state| baked.take_dynamic(*state, &pipeline.fixed));
    baked
}

impl Variants {
    pub fn new(device: &Device) -> Self {
        Self {
            pipelines: FxHashMap::default(),
            ray_pipelines: Vec::new(),
            shader_objects: FxHashMap::default(),
            tags: Tags::new(device),
        }
    }

    pub fn forget_if_many(&mut self) {
        if self.pipelines.values().map(Vec::len).sum::<usize>() + self.shader_objects.len() > KEPT_VARIANTS {
            self.pipelines.clear();
            self.shader_objects.clear();
        }
        if self.ray_pipelines.len() > KEPT_RAY_VARIANTS {
            self.ray_pipelines.clear();
        }
    }

    /// `shaders` has one for each of the pipeline's, in its place.
    pub fn ray_pipeline(
        &mut self,
        device: &Device,
        replayer: &mut Replayer,
        model: &FrameModel,
        pipeline: &Pipeline,
        shaders: &[Arc<Shader>],
    ) -> Result<&mut RayVariant> {
        let all = &mut self.ray_pipelines;
        match all.iter().position(|(id, it)| *id == pipeline.id && it.has(shaders)) {
            Some(known) => Ok(&mut all[known].1),
            None => {
                let variant = RayVariant::build(device, replayer, model, pipeline, shaders)?;
                Ok(&mut all.push_mut((pipeline.id, variant)).1)
            }
        }
    }

    /// `None` where the program's pipeline will do, with other dynamic state.
    pub fn pipeline(
        &mut self,
        device: &Device,
        replayer: &mut Replayer,
        model: &FrameModel,
        pipeline: &Pipeline,
        [original, wanted]: [&Setup; 2],
    ) -> Result<Option<vk::Pipeline>> {
        let hashes: Vec<_> = new_shaders(original, wanted).map(|shader| shader.hash).collect();
        if hashes.is_empty() && original.fixed == wanted.fixed {
            return Ok(None);
        }
        let fixed = baked(pipeline, &wanted.fixed);
        if hashes.is_empty() && fixed == baked(pipeline, &original.fixed) {
            return Ok(None);
        }
        let mut known = self.pipelines.get(&pipeline.id).into_iter().flatten();
        if let Some(known) = known.find(|known| known.new_shaders == hashes && known.fixed == fixed) {
            return Ok(Some(known.handle));
        }
        if *fixed.rasterizer.fill_mode != vk::PolygonMode::FILL {
            device.require(
                device.features.fill_mode_non_solid,
                "fillModeNonSolid, which wireframes need",
            )?;
        }
        let mut modules = Vec::new();
        let mut stages = Vec::new();
        let mut objects = Vec::new();
        for shader in new_shaders(original, wanted) {
            stages.push(
                modules
                    .push_mut(OwnedModule::new(device, replayer, pipeline.id, shader)?)
                    .stage(shader),
            );
        }
        let mut builder = PipelineBuilder {
            model,
            fixed: &fixed,
            stages: &stages,
            tags: wanted.tag_set.map(|set| (&mut self.tags, set)),
        };
        let handle = builder.build(replayer, pipeline.id, 0, &mut objects)?;
        let variant = Variant {
            fixed,
            new_shaders: hashes,
            handle,
            _objects: objects,
            _modules: modules,
        };
        self.pipelines.entry(pipeline.id).or_default().push(variant);
        Ok(Some(handle))
    }

    /// Binds a shader object for each shader of `wanted` that `bound` lacks.
    pub fn bind_shader_objects(
        &mut self,
        device: &Device,
        out: &mut Recorder,
        state: &EventState,
        [bound, wanted]: [&Setup; 2],
    ) -> Result<()> {
        for shader in new_shaders(bound, wanted) {
            let Ok(own) = state.shader(shader.stage) else {
                let message = format!(
                    "vkreel cannot add a {} shader to a draw with shader objects",
                    shader.stage
                );
                return Err(QueryError::Unavailable(message));
            };
            let handle = match own.hash == shader.hash {
                true => out.replayer().handle(own.id)?,
                false => self.shader_object(out.replayer(), own.id.cast(), shader)?,
            };
            out.pause_feedback()?;
            let stage = stage_flags(shader);
            let bind = args::CmdBindShadersEXT {
                command_buffer: out.handle(),
                stage_count: 1,
                stages: &stage,
                shaders: &handle,
            };
            // SAFETY: The object has the stage and the layout of the program's.
            unsafe { device.call(bind)? };
        }
        Ok(())
    }

    fn shader_object(&mut self, replayer: &mut Replayer, id: ShaderObjectId, shader: &Shader) -> Result<vk::ShaderEXT> {
        let known = &mut self.shader_objects;
        if let Some(object) = known.get(&(id, shader.hash)) {
            return Ok(object.handle());
        }
        let code = shader.code()?;
        // SAFETY: The call makes one shader object, which only gets other code.
        let object = unsafe {
            replayer.make_variant(id.into(), |call, arena| {
                for info in array_mut(&mut call.args_mut::<args::CreateShadersEXT>().create_infos) {
                    (info.code, info.code_size) = (arena.slice(code).as_ptr().cast(), code.len());
                    info.name = arena.text(shader.entry_point.as_bytes());
                }
                Ok(())
            })?
        };
        Ok(known.entry((id, shader.hash)).or_insert(object).handle())
    }
}

struct PipelineBuilder<'a> {
    model: &'a FrameModel,
    fixed: &'a FixedState,
    stages: &'a [NewStage<'a>],
    /// With the number of the set that each layout gets.
    tags: Option<(&'a mut Tags, u32)>,
}

impl PipelineBuilder<'_> {
    /// Builds a pipeline or a library again, and first the libraries that it links.
    fn build(
        &mut self,
        replayer: &mut Replayer,
        pipeline: PipelineId,
        depth: u32,
        made: &mut Vec<OwnedObject>,
    ) -> Result<vk::Pipeline> {
        let missing = || QueryError::Capture(format!("the capture does not hold pipeline {pipeline}"));
        let object = self.model.objects().get(pipeline);
        let object = object.filter(|_| depth < MAX_LIBRARY_DEPTH).ok_or_else(missing)?;
        let arena = Arena::new();
        let call = object.creation_call().decode(&arena)?;
        let graphics = call.try_args::<args::CreateGraphicsPipelines>();
        let info = graphics.and_then(|it| it.list(|it| &it.create_infos).at(object.index));
        let links = info.and_then(|it| it.find::<vk::PipelineLibraryCreateInfoKHR>());
        let links = links.map_or(&[][..], |links| links.list(|links| &links.libraries).as_slice());
        let libraries = links
            .iter()
            .map(|link| self.build(replayer, id(*link), depth + 1, made))
            .collect::<Result<Vec<_>>>()?;
        let own_layout = info.and_then(|it| id(it.layout).non_null());
        let tagged = self.tags.as_mut().zip(own_layout);
        let layout = tagged
            .map(|((tags, set), layout)| tags.layout(replayer, layout, *set))
            .transpose()?;
        // SAFETY: The call builds this one pipeline, and gets state and shaders that suit its layout and its pass.
        let variant = unsafe {
            replayer.make_variant(pipeline.into(), |call, arena| {
                self.change(call, &libraries, layout, arena);
                Ok(())
            })?
        };
        Ok(made.push_mut(variant).handle())
    }

    unsafe fn change(&self, call: Call, libraries: &[vk::Pipeline], layout: Option<vk::PipelineLayout>, arena: &Arena) {
        // SAFETY: The call is decoded into the arena, and has one create info.
        unsafe {
            if call.command() == Command::CreateComputePipelines {
                for info in array_mut(&mut call.args_mut::<args::CreateComputePipelines>().create_infos) {
                    write_stage(&mut info.stage, self.stages, arena);
                }
            } else if call.command() == Command::CreateGraphicsPipelines
                && let Some(info) = target_mut(&mut call.args_mut::<args::CreateGraphicsPipelines>().create_infos)
            {
                info.layout = layout.unwrap_or(info.layout);
                write_state(info, self.fixed, arena);
                write_stages(info, self.stages, arena);
                if let Some(links) = chain::find_mut::<vk::PipelineLibraryCreateInfoKHR>(info.next) {
                    links.libraries = arena.slice(libraries).as_ptr();
                }
            }
        }
    }
}
