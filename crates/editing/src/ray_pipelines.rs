//! Builds and keeps ray tracing pipelines whose shaders differ from the program's.

use std::sync::Arc;

use vkreel_codec::ids::PipelineId;
use vkreel_codec::{Arena, Call, Ref, array_mut, chain, target_mut};
use vkreel_device::HandleSwap;
use vkreel_frame::{FrameModel, Pipeline, QueryError, Result, Shader};
use vkreel_replay::{OwnedObject, Replayer};
use vkreel_schema::args;
use vkreel_shader::Stage;
use vkreel_state::id;
use vulkanalia::prelude::v1_0::*;

use crate::device::Device;
use crate::patch::{NewStage, OwnedModule, write_stage};

/// Libraries are nested deeper only in a damaged file.
pub(crate) const MAX_LIBRARY_DEPTH: u32 = 8;

/// It has the groups of the program's pipeline, and a stack of the size that the driver chooses for its shaders.
pub(crate) struct RayVariant {
    /// In the places of the program's.
    shaders: Vec<Arc<Shader>>,
    pub handle: vk::Pipeline,
    /// The replayer takes it while it records a trace.
    pub swap: Option<HandleSwap>,
    /// The program's pipeline takes the size of its stack from a command.
    pub replaces_dynamic_stack: bool,
    /// The pipeline, and before it the libraries that it was linked from.
    _objects: Vec<OwnedObject>,
    _modules: Vec<OwnedModule>,
}

fn is_same_code(one: &Shader, other: &Shader) -> bool {
    one.hash == other.hash && one.entry_point == other.entry_point
}

/// Whether two lists of shaders have the same code in each place.
pub(crate) fn are_same_shaders(some: &[Arc<Shader>], others: &[Arc<Shader>]) -> bool {
    some.len() == others.len() && some.iter().zip(others).all(|(one, other)| is_same_code(one, other))
}

impl RayVariant {
    pub fn has(&self, shaders: &[Arc<Shader>]) -> bool {
        are_same_shaders(&self.shaders, shaders)
    }

    /// `shaders` has one for each of the pipeline's, in its place.
    pub fn build(
        device: &Device,
        replayer: &mut Replayer,
        model: &FrameModel,
        pipeline: &Pipeline,
        shaders: &[Arc<Shader>],
    ) -> Result<Self> {
        let stages = |shaders: &[Arc<Shader>]| Vec::from_iter(shaders.iter().map(|shader| shader.stage));
        if stages(&pipeline.shaders) != stages(shaders) {
            let message = "vkreel cannot add a shader to a ray tracing pipeline, or take one away";
            return Err(QueryError::Unavailable(message.to_owned()));
        }
        let mut modules = Vec::new();
        let mut replacements = Vec::new();
        for (old, new) in pipeline.shaders.iter().zip(shaders) {
            if !is_same_code(old, new) {
                replacements.push((
                    old,
                    modules
                        .push_mut(OwnedModule::new(device, replayer, pipeline.id, new)?)
                        .stage(new),
                ));
            }
        }
        let mut objects = Vec::new();
        let handle = Builder { model, replacements }.build(replayer, pipeline.id, 0, &mut objects)?;
        // SAFETY: The variant has the groups of the pipeline.
        let swap = unsafe { replayer.swap_for_variant(pipeline.id, handle, pipeline.groups.len())? };
        Ok(Self {
            shaders: shaders.to_vec(),
            handle,
            swap: Some(swap),
            replaces_dynamic_stack: has_dynamic_stack(model, pipeline.id).unwrap_or(false),
            _objects: objects,
            _modules: modules,
        })
    }
}

fn create_info<'a>(
    model: &'a FrameModel,
    pipeline: PipelineId,
    arena: &'a Arena,
) -> Option<Ref<'a, vk::RayTracingPipelineCreateInfoKHR>> {
    let object = model.objects().get(pipeline)?;
    let creation = object.creation_call().decode(arena).ok()?;
    let infos = creation
        .try_args::<args::CreateRayTracingPipelinesKHR>()?
        .list(|it| &it.create_infos);
    infos.at(object.index)
}

fn has_dynamic_stack(model: &FrameModel, pipeline: PipelineId) -> Option<bool> {
    let arena = Arena::new();
    let state = create_info(model, pipeline, &arena)?.get(|info| &info.dynamic_state)?;
    Some(state.dynamic_state_count > 0)
}

struct Builder<'a> {
    model: &'a FrameModel,
    replacements: Vec<(&'a Arc<Shader>, NewStage<'a>)>,
}

impl Builder<'_> {
    /// Builds a pipeline or a library again, and first the libraries that it links.
    fn build(
        &self,
        replayer: &mut Replayer,
        pipeline: PipelineId,
        depth: u32,
        made: &mut Vec<OwnedObject>,
    ) -> Result<vk::Pipeline> {
        let missing = || QueryError::Capture(format!("the capture does not hold pipeline {pipeline}"));
        let arena = Arena::new();
        let info = create_info(self.model, pipeline, &arena).filter(|_| depth < MAX_LIBRARY_DEPTH);
        let links = info.ok_or_else(missing)?.get(|info| &info.library_info);
        let links = links.map_or(&[][..], |links| links.list(|links| &links.libraries).as_slice());
        let libraries = links
            .iter()
            .map(|link| self.build(replayer, id(*link), depth + 1, made))
            .collect::<Result<Vec<_>>>()?;
        let part = self.model.pipeline(pipeline)?;
        // SAFETY: The call builds this one pipeline, and gets shaders that suit its layout and its groups.
        let variant = unsafe {
            replayer.make_variant(pipeline.into(), |call, arena| {
                self.change(call, &part, &libraries, arena);
                Ok(())
            })?
        };
        Ok(made.push_mut(variant).handle())
    }

    unsafe fn change(&self, call: Call, part: &Pipeline, libraries: &[vk::Pipeline], arena: &Arena) {
        // SAFETY: The call is decoded into the arena, and has one create info.
        unsafe {
            let args = call.args_mut::<args::CreateRayTracingPipelinesKHR>();
            args.deferred_operation = Handle::null();
            let Some(info) = target_mut(&mut args.create_infos) else {
                return;
            };
            // Among the shaders of one stage, a pipeline's own come first, in the order of its create info.
            let mut unclaimed = Vec::from_iter(&part.shaders);
            for stage in array_mut(&mut info.stages) {
                let kind = Stage::from_vulkan_bit(stage.stage.bits());
                let place = unclaimed.iter().position(|shader| Some(shader.stage) == kind);
                let Some(own) = place.map(|place| unclaimed.remove(place)) else {
                    continue;
                };
                if let Some((_, new)) = self.replacements.iter().find(|(old, _)| Arc::ptr_eq(old, own)) {
                    write_stage(stage, std::slice::from_ref(new), arena);
                }
            }
            if let Some(links) = target_mut(&mut info.library_info) {
                links.libraries = arena.slice(libraries).as_ptr();
            }
            // The stack's size is the only state that can be dynamic, and the program's may not hold the new shaders.
            info.dynamic_state = std::ptr::null();
            // The program's pipeline has the handles that it asked for.
            info.flags -= vk::PipelineCreateFlags::RAY_TRACING_SHADER_GROUP_HANDLE_CAPTURE_REPLAY_KHR;
            if let Some(wide) = chain::find_mut::<vk::PipelineCreateFlags2CreateInfo>(info.next) {
                wide.flags -= vk::PipelineCreateFlags2::RAY_TRACING_SHADER_GROUP_HANDLE_CAPTURE_REPLAY_KHR;
            }
            for group in array_mut(&mut info.groups) {
                group.shader_group_capture_replay_handle = std::ptr::null();
            }
        }
    }
}
