//! Which resources each event uses, and how.

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::{Arena, visit_call_handles};
use vkreel_schema::Command;
use vkreel_shader::{Resource, ResourceKind, Stage};
use vkreel_state::{DescriptorSet, DescriptorValue};
use vulkanalia::vk;

use crate::Result;
use crate::{Action, ActionFlag, BindPoint, Event, EventState, FrameModel, Objects, Work};

/// A way of using a resource. A descriptor counts only if the shader's code refers to its binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ResourceUsageKind")]
pub enum Usage {
    VertexBuffer,
    IndexBuffer,
    Indirect,
    Condition,
    BindingTable,
    DescriptorBuffer,
    BuildInput,
    Constants,
    ShaderRead,
    ShaderWrite,
    ShaderReadWrite,
    Sampler,
    Shader,
    Pipeline,
    InputTarget,
    ColorTarget,
    DepthStencilTarget,
    StreamOut,
    Clear,
    Discard,
    CopySrc,
    CopyDst,
    ResolveSrc,
    ResolveDst,
    Build,
    Barrier,
    Present,
}

impl Usage {
    /// Whether the contents can change.
    pub fn writes(self) -> bool {
        use Usage::*;
        matches!(
            self,
            ShaderWrite
                | ShaderReadWrite
                | ColorTarget
                | DepthStencilTarget
                | StreamOut
                | Clear
                | Discard
                | CopyDst
                | ResolveDst
                | Build
        )
    }

    /// Whether the contents are an input, other than to blending and the depth and stencil tests.
    pub fn reads(self) -> bool {
        use Usage::*;
        self == ShaderReadWrite || !(self.writes() || matches!(self, Sampler | Shader | Pipeline | Barrier))
    }
}

/// Hears of each use: how, by which stage, and the ids, which are sorted.
type Visit<'a> = dyn FnMut(Usage, Option<Stage>, &[u64]) + 'a;

/// Finds the uses of events. It remembers the contents of descriptor arrays, so one scanner should serve many events.
pub struct UsageScanner<'a> {
    model: &'a FrameModel,
    /// By the address of a set's contents in the model and a binding: its resources and its samplers.
    arrays: FxHashMap<(usize, u32), [Vec<u64>; 2]>,
}

impl<'a> UsageScanner<'a> {
    /// Above what a pushed set can hold. A list of ids this long keeps its address for as long as the scanner lives.
    pub const LARGE_ARRAY: usize = 256;

    pub fn new(model: &'a FrameModel) -> Self {
        Self {
            model,
            arrays: FxHashMap::default(),
        }
    }

    /// Shows `visit` each use: how, by which stage, and the ids of what is so used, which are sorted.
    pub fn scan(&mut self, event: &Event, visit: &mut Visit) -> Result<()> {
        use Command::{CmdPipelineBarrier, CmdPipelineBarrier2, CmdWaitEvents, CmdWaitEvents2};
        if matches!(
            event.command(),
            CmdPipelineBarrier | CmdPipelineBarrier2 | CmdWaitEvents | CmdWaitEvents2
        ) {
            let arguments = self.model.arguments(event);
            visit_call_handles(event.command(), arguments, |_, id| visit(Usage::Barrier, None, &[id]))?;
        } else if !crate::flags::of_command(event.command()).is_empty()
            && let Some(action) = self.model.action_at(event)
        {
            self.scan_arguments(action, &mut |usage, id| {
                if id != 0 {
                    visit(usage, None, &[id])
                }
            })?;
            if action.runs_shaders() {
                self.scan_state(action, &self.model.state(event)?, visit)?;
            }
        }
        Ok(())
    }

    fn scan_arguments(&self, action: &Action, visit: &mut dyn FnMut(Usage, u64)) -> Result<()> {
        let model = self.model;
        let flags = action.flags;
        match &action.work {
            Work::Indirect(source) => {
                visit(Usage::Indirect, source.resource_id);
                visit(
                    Usage::Indirect,
                    source
                        .count_resource_id
                        .filter(|id| *id != source.resource_id)
                        .unwrap_or(0),
                );
            }
            _ if flags.has(ActionFlag::BuildAccStruct) => {
                for build in model.structure_builds(&action.event)? {
                    let places = build
                        .geometries
                        .iter()
                        .flat_map(|it| [it.data, it.indices, it.transform])
                        .flatten();
                    places
                        .map(|place| place.resource_id)
                        .chain(build.updates)
                        .for_each(|id| visit(Usage::BuildInput, id));
                    visit(Usage::Build, build.resource_id);
                }
            }
            Work::Transfer { source, destination } => {
                let (reading, writing) = match flags {
                    _ if flags.has(ActionFlag::Copy) => (Usage::CopySrc, Usage::CopyDst),
                    _ if flags.has(ActionFlag::Resolve) => (Usage::ResolveSrc, Usage::ResolveDst),
                    _ => (Usage::Present, Usage::Clear),
                };
                visit(reading, *source);
                visit(writing, *destination);
            }
            _ => {}
        }
        let subpass = model.subpass_at(&action.event);
        if flags.has(ActionFlag::PassBoundary) {
            let before = action
                .event
                .position
                .checked_sub(1)
                .map(|position| &model.events[position as usize]);
            let ended = before
                .filter(|_| !flags.has(ActionFlag::BeginPass))
                .and_then(|event| model.subpass_at(event));
            for ended in ended.into_iter() {
                let colors = ended
                    .resolves
                    .iter()
                    .map(|to| (ended.colors.iter().find(|from| from.slot == to.slot), to));
                for (from, to) in colors.chain(
                    ended
                        .depth_stencil_resolve
                        .iter()
                        .map(|to| (ended.depth_or_stencil(), to)),
                ) {
                    visit(Usage::ResolveSrc, from.map_or(0, |from| from.resource_id));
                    visit(Usage::ResolveDst, to.resource_id);
                }
                let thrown_away = ended
                    .targets()
                    .chain(&ended.inputs)
                    .filter(|target| *target.store_op == vk::AttachmentStoreOp::DONT_CARE);
                thrown_away.for_each(|target| visit(Usage::Discard, target.resource_id));
            }
            for begun in subpass.filter(|_| !flags.has(ActionFlag::EndPass)).into_iter() {
                let clears_stencil = begun.stencil.as_ref().filter(|stencil| stencil.clear_value.is_some());
                for target in begun.colors.iter().chain(clears_stencil.or(begun.depth_or_stencil())) {
                    match *target.load_op {
                        vk::AttachmentLoadOp::CLEAR => visit(Usage::Clear, target.resource_id),
                        vk::AttachmentLoadOp::DONT_CARE => visit(Usage::Discard, target.resource_id),
                        _ => {}
                    }
                }
            }
        } else if let Some(subpass) = subpass.filter(|_| flags.has(ActionFlag::Clear)) {
            let arena = Arena::new();
            let call = model.decode(&action.event, &arena)?;
            match_call! { call;
                CmdClearAttachments(args) => for cleared in args.list(|args| &args.attachments).iter() {
                    let target = match cleared.aspect_mask {
                        vk::ImageAspectFlags::COLOR => subpass.colors.iter().find(|it| it.slot == cleared.color_attachment),
                        _ => subpass.depth_or_stencil(),
                    };
                    visit(Usage::Clear, target.map_or(0, |target| target.resource_id));
                },
                _ => {},
            }
        }
        Ok(())
    }

    fn scan_state(&mut self, action: &Action, state: &EventState, visit: &mut Visit) -> Result<()> {
        let mut visit_one = |usage, id: Option<u64>| id.into_iter().for_each(|id| visit(usage, None, &[id]));
        let point = state.bind_point().unwrap_or(BindPoint::Graphics);
        visit_one(Usage::Pipeline, state.pipeline(point)?.map(|pipeline| pipeline.id));
        visit_one(
            Usage::Condition,
            state.condition().map(|condition| condition.resource_id),
        );
        if point == BindPoint::RayTracing {
            for table in self.model.binding_tables(&action.event)? {
                visit_one(Usage::BindingTable, table.place.map(|place| place.resource_id));
            }
        }
        if action.is_draw() {
            if !action.flags.has(ActionFlag::MeshDispatch) {
                state
                    .vertex_buffers(&state.fixed()?)
                    .iter()
                    .for_each(|it| visit_one(Usage::VertexBuffer, it.resource_id));
            }
            let indices = state.index_buffer().filter(|_| action.flags.has(ActionFlag::Indexed));
            visit_one(Usage::IndexBuffer, indices.map(|indices| indices.resource_id));
            state
                .feedback_buffers()
                .iter()
                .for_each(|buffer| visit_one(Usage::StreamOut, buffer.resource_id));
            for subpass in state.subpass().into_iter() {
                subpass
                    .colors
                    .iter()
                    .for_each(|color| visit_one(Usage::ColorTarget, Some(color.resource_id)));
                visit_one(
                    Usage::DepthStencilTarget,
                    subpass.depth_or_stencil().map(|target| target.resource_id),
                );
            }
        }
        for shader in state.shaders()? {
            visit(Usage::Shader, Some(shader.stage), &[shader.id]);
            // A shader that cannot be read does not hide the frame's other uses; its own queries report it.
            let resources = shader.reflection().map_or(&[][..], |reflection| &reflection.resources);
            for resource in resources.iter().filter(|resource| resource.is_used) {
                let Some(set) = state.set_contents(point, resource.set) else {
                    continue;
                };
                let buffer = state
                    .descriptor_buffer(point, resource.set)
                    .map(|place| place.resource_id);
                visit(Usage::DescriptorBuffer, None, buffer.as_slice());
                let contents = || contents(&self.model.objects, set, resource.binding);
                let [resources, samplers] = match state.descriptor_set_id(point, resource.set).or(buffer) {
                    Some(_) => &*self
                        .arrays
                        .entry((std::ptr::from_ref(set).addr(), resource.binding))
                        .or_insert_with(contents),
                    None => &contents(),
                };
                visit(usage_of(resource), Some(shader.stage), resources);
                visit(Usage::Sampler, Some(shader.stage), samplers);
            }
        }
        Ok(())
    }
}

fn usage_of(resource: &Resource) -> Usage {
    match resource.kind {
        ResourceKind::UniformBuffer => Usage::Constants,
        ResourceKind::InputAttachment => Usage::InputTarget,
        _ if resource.is_written && resource.is_read => Usage::ShaderReadWrite,
        _ if resource.is_written => Usage::ShaderWrite,
        _ => Usage::ShaderRead,
    }
}

/// The resources and the samplers in a binding.
fn contents(objects: &Objects, set: &DescriptorSet, binding: u32) -> [Vec<u64>; 2] {
    let mut resources = Vec::new();
    let mut samplers = set
        .described(binding)
        .map(|binding| binding.immutable_samplers.clone())
        .unwrap_or_default();
    for (_, descriptor) in set.binding(binding) {
        match descriptor.value {
            DescriptorValue::Image { view, sampler, .. } => {
                resources.push(objects.viewed(view));
                samplers.push(sampler);
            }
            _ => resources.extend(descriptor.objects().map(|id| objects.viewed(id))),
        }
    }
    [resources, samplers].map(|mut ids| {
        ids.retain(|id| *id != 0);
        ids.sort_unstable();
        ids.dedup();
        ids
    })
}
