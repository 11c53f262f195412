//! Each value that one invocation of a shader computes, logged by the GPU itself.

mod logging;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, ObjectId};
use vkreel_shader::{Detail, Selection, SignatureElement, SourceFile, Stage, Step, Value};
use xxhash_rust::xxh3::xxh3_64;

pub(super) use self::logging::{LoggedInvocation, log_event, log_invocation};
use super::history::{Fragment, PixelEvent, PixelLocation, color_at};
use super::vertices::{drawn_vertices, vertex_selection};
use super::{FailureReason, ModificationKind, workgroup_size};
use crate::contents::TexturePart;
use crate::lookups::first_descriptor;
use crate::model::{Action, ActionFlag};
use crate::values::{ResourceRef, Rgba};
use crate::{GpuUse, Inspector, Query, QueryError, Result};

const DEFAULT_STEPS: usize = 10_000;
/// Room for some 100,000 steps.
/// Copying this much takes half of the 65,535 turns after which lavapipe ends all of a shader's loops.
const STEP_BYTES: u64 = 512 << 10;

/// Each value that the fragment shader computes at a pixel, by source line and variable where the module has them.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct DebugShaderAtPixel {
    /// From the left.
    pub x: u32,
    /// From the top of the image as stored.
    pub y: u32,
    /// A draw. For any other event, it is the last draw before it that wrote the pixel. By default the selected event,
    /// or else the last.
    pub event_id: Option<EventId>,
    /// The image that holds the pixel; by default the first colour slot in use, or the depth of a pass without colour.
    pub resource_id: Option<ResourceRef>,
    /// The fragment's primitive; by default the last fragment that passed, or else the last.
    pub primitive: Option<u32>,
    /// The fragment's `fragment_index` in `pixel_history`, which also tells instances apart.
    pub fragment_index: Option<usize>,
    /// The most steps to give; 10000 by default.
    pub limit: Option<usize>,
    #[serde(flatten)]
    pub part: TexturePart,
}

/// Each value that the vertex shader computes for one vertex.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct DebugVertex {
    /// A draw.
    pub event_id: EventId,
    /// The vertex's place in the draw, from 0: its row in `get_post_vs_data`.
    pub vertex: u32,
    /// The instance, from 0.
    #[serde(default)]
    pub instance: u32,
    /// Which draw of an indirect draw or a multi-draw, from 0.
    #[serde(default)]
    pub sub_draw: u32,
    /// The most steps to give; 10000 by default.
    pub limit: Option<usize>,
}

/// Each value that one invocation of a compute shader computes.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct DebugCompute {
    /// A dispatch.
    pub event_id: EventId,
    /// The global invocation id: x, and perhaps y and z. By default 0, 0, 0.
    pub invocation: Option<Vec<u32>>,
    /// The most steps to give; 10000 by default.
    pub limit: Option<usize>,
}

/// The values that one invocation of a shader took, computed and gave.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ShaderTrace {
    pub event_id: EventId,
    pub stage: Stage,
    pub shader_resource_id: ObjectId,
    pub entry_point: String,
    pub pixel: Option<[u32; 2]>,
    pub primitive_id: Option<u32>,
    /// Why the fragment was not written.
    pub failure_reason: Option<FailureReason>,
    pub is_discarded: bool,
    /// What the shader gave the pixel's attachment, before blending and rounding.
    pub output_rgba: Option<Rgba>,
    /// The pixel after the draw.
    pub current_pixel_rgba: Option<Rgba>,
    /// Whether the event wrote the same with the logging shader as without; null where it writes nothing to compare.
    pub matches_untouched: Option<bool>,
    pub inputs: Vec<InterfaceValue>,
    pub outputs: Vec<InterfaceValue>,
    /// The steps that were logged, whatever the `limit`.
    pub step_count: usize,
    /// The invocation ran on after its last logged step. Its outputs are still its final ones.
    pub is_truncated: bool,
    /// The index of the first step that gave a NaN.
    pub first_nan: Option<usize>,
    pub first_infinity: Option<usize>,
    pub steps: Vec<Step>,
    /// The text that the steps' lines refer to, if the module holds it.
    pub source_files: Vec<SourceFile>,
    pub notes: Vec<String>,
}

/// An input or an output of the invocation.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct InterfaceValue {
    pub name: String,
    #[serde(rename = "type")]
    pub type_name: String,
    pub location: Option<u32>,
    pub built_in: Option<String>,
    pub value: Value,
}

fn interface(elements: &[SignatureElement], values: &[Value]) -> Vec<InterfaceValue> {
    let describe = |(element, value): (&SignatureElement, &Value)| InterfaceValue {
        name: element.name.clone(),
        type_name: element.data_type.name.clone(),
        location: element.location,
        built_in: element.built_in.clone(),
        value: value.clone(),
    };
    elements.iter().zip(values).map(describe).collect()
}

/// Hashes of what the event writes, as the last run has left it: of a fragment's pixel, or of all attachments and
/// storage resources.
fn written(frame: &Inspector, action: &Action, subject: &LoggedInvocation) -> Result<Vec<u64>> {
    let state = frame.model()?.state(&action.event)?;
    let mut hashes = Vec::new();
    let mut slices = Vec::new();
    if let LoggedInvocation::Fragment(location, _, passes) = subject {
        let texel = frame
            .texels_as_left(&location.slice)?
            .texel(location.pixel[0], location.pixel[1])?;
        return Ok(passes
            .then(|| xxh3_64(bytemuck::cast_slice(&texel.to_bits())))
            .into_iter()
            .collect());
    }
    for target in state.subpass().iter().flat_map(|subpass| subpass.targets()) {
        slices.push(frame.first_slice(&action.event, target.view_id)?);
    }
    for shader in frame.setup(&action.event)?.shaders {
        let resources = shader.reflection()?.resources.iter();
        let stored = resources.filter(|it| it.is_written && it.array_size == Some(1));
        for bound in stored.filter_map(|it| first_descriptor(&state, shader.stage, it)) {
            match (bound.resource_id, bound.view_id, bound.byte_offset.zip(bound.byte_size)) {
                (Some(buffer), _, Some((offset, size))) => {
                    let described = state.model().objects().buffer(buffer);
                    let room = described.map_or(0, |it| it.size.saturating_sub(offset));
                    let bytes =
                        frame.with_session(|session| session.read_buffer(buffer.cast(), offset, size.min(room)))?;
                    hashes.push(xxh3_64(&bytes));
                }
                (_, Some(view), None) => slices.push(frame.first_slice(&action.event, view)?),
                _ => {}
            }
        }
    }
    for slice in slices {
        hashes.push(xxh3_64(frame.texels_as_left(&slice)?.stored_bytes()));
    }
    Ok(hashes)
}

fn trace(
    frame: &Inspector,
    action: &Action,
    subject: &LoggedInvocation,
    limit: Option<usize>,
    mut notes: Vec<String>,
) -> Result<ShaderTrace> {
    let detail = Detail::Steps { byte_limit: STEP_BYTES };
    let logged = log_invocation(frame, action, subject, detail, &mut notes)?;
    let logging::Logged { shader, layout, .. } = logged;
    let mut invocation = logged.invocation;
    let logged = written(frame, action, subject)?;
    frame.run_to(&action.event, |_| Ok(()))?;
    let matches_untouched = (!logged.is_empty()).then_some(logged == written(frame, action, subject)?);
    if matches_untouched == Some(false) {
        let causes = "the driver may have compiled it otherwise, or the result may depend on the order of invocations";
        notes.push(format!(
            "The event wrote other values with the logging shader than without: {causes}."
        ));
    }
    let state = frame.model()?.state(&action.event)?;
    let slot = match subject {
        LoggedInvocation::Fragment(location, ..) => {
            let target = state.subpass().and_then(|it| location.attachment(it));
            target.and_then(|it| state.output_location(it.slot))
        }
        LoggedInvocation::Other(..) => None,
    };
    let first = |test| invocation.steps.iter().position(|step| step.gives_float(test));
    let first_nan = first(f64::is_nan);
    let first_infinity = first(f64::is_infinite);
    let step_count = invocation.steps.len();
    invocation.steps.truncate(limit.unwrap_or(DEFAULT_STEPS));
    Ok(ShaderTrace {
        event_id: action.event.id,
        stage: shader.stage,
        shader_resource_id: shader.id,
        entry_point: shader.entry_point.clone(),
        pixel: None,
        primitive_id: invocation.identity.primitive,
        failure_reason: None,
        is_discarded: invocation.is_discarded,
        output_rgba: slot
            .and_then(|slot| color_at(&layout.outputs, &invocation, slot, 0))
            .map(Rgba::from),
        current_pixel_rgba: None,
        matches_untouched,
        inputs: interface(&layout.inputs, &invocation.inputs),
        outputs: interface(&layout.outputs, &invocation.outputs),
        step_count,
        is_truncated: invocation.is_truncated,
        first_nan,
        first_infinity,
        steps: invocation.steps,
        source_files: shader.module()?.source_files(),
        notes,
    })
}

impl Query for DebugShaderAtPixel {
    const NAME: &'static str = "debug_shader_at_pixel";
    const GPU: GpuUse = GpuUse::Always;
    type Output = ShaderTrace;

    fn run(&self, frame: &Inspector) -> Result<ShaderTrace> {
        let model = frame.model()?;
        let mut notes = Vec::new();
        let subpass = model
            .subpass_at(frame.event(self.event_id)?)
            .filter(|subpass| subpass.colors.is_empty());
        let depth = subpass
            .and_then(|subpass| subpass.depth_or_stencil())
            .map(|target| target.view_id.into());
        let slice = frame.find_slice(self.event_id, self.resource_id.as_ref().or(depth.as_ref()), &self.part)?;
        let location = PixelLocation::new(model, slice, [self.x, self.y])?;
        let event = location.slice.event;
        let is_draw = model.action_at(&event).is_some_and(Action::is_draw);
        let is_examined = |touch: &PixelEvent| {
            touch.kind == ModificationKind::Draw && (!is_draw || touch.event.position == event.position)
        };
        let outcomes = location.history_among(frame, is_examined, &mut notes)?;
        let is_wanted = |(index, fragment): &(usize, &Fragment)| {
            fragment.identity.frag_coord.is_some()
                && self
                    .primitive
                    .is_none_or(|primitive| fragment.identity.primitive == Some(primitive))
                && self.fragment_index.is_none_or(|wanted| wanted == *index)
        };
        let candidates = outcomes.iter().flat_map(|it| {
            let wanted = it.fragments.iter().enumerate().filter(is_wanted);
            wanted.map(move |(_, fragment)| (it, fragment))
        });
        let Some((outcome, fragment)) = candidates.max_by_key(|(_, fragment)| fragment.failure.is_none()) else {
            let subject = if is_draw { "event" } else { "any draw up to event" };
            let name = model.objects().name(location.slice.image);
            let place = format!("pixel ({}, {}) of '{name}'", self.x, self.y);
            return Err(QueryError::Unavailable(format!(
                "{place} gets no such fragment from {subject} {}: see pixel_history or trace_pixel",
                event.id
            )));
        };
        let subject = LoggedInvocation::Fragment(&location, &fragment.identity, fragment.failure.is_none());
        Ok(ShaderTrace {
            pixel: Some(location.pixel),
            failure_reason: fragment.failure,
            current_pixel_rgba: outcome
                .fragments
                .last()
                .and_then(|last| last.after.color)
                .map(Rgba::from),
            ..trace(
                frame,
                frame.model()?.action(outcome.touch.event.id)?,
                &subject,
                self.limit,
                notes,
            )?
        })
    }
}

impl Query for DebugVertex {
    const NAME: &'static str = "debug_vertex";
    const GPU: GpuUse = GpuUse::Always;
    type Output = ShaderTrace;

    fn run(&self, frame: &Inspector) -> Result<ShaderTrace> {
        let (_, ids) = drawn_vertices(frame, self.event_id, self.instance, self.sub_draw)?;
        let id = ids[QueryError::check_index("vertex", self.vertex, ids.len() as u64)? as usize];
        let id = id.ok_or_else(|| QueryError::bad_argument("vertex", self.vertex, "that index restarts the strip"))?;
        let action = frame.model()?.draw(self.event_id)?;
        let selection = Selection {
            vertex_index: Some(id),
            ..vertex_selection(frame, action, self.instance, self.sub_draw)?
        };
        let subject = LoggedInvocation::Other(Stage::Vertex, selection);
        trace(frame, action, &subject, self.limit, Vec::new())
    }
}

impl Query for DebugCompute {
    const NAME: &'static str = "debug_compute";
    const GPU: GpuUse = GpuUse::Always;
    type Output = ShaderTrace;

    fn run(&self, frame: &Inspector) -> Result<ShaderTrace> {
        let action = frame.model()?.action_where(self.event_id, "a dispatch", |action| {
            action.flags.has(ActionFlag::Dispatch)
        })?;
        let given = self.invocation.as_deref().unwrap_or_default();
        let id: [u32; 3] = std::array::from_fn(|axis| given.get(axis).copied().unwrap_or(0));
        let size = workgroup_size(frame, &action.event)?;
        let groups = frame
            .group_counts(action)?
            .first()
            .copied()
            .filter(|_| action.event.command() != vkreel_schema::Command::CmdDispatchBase);
        let extent = groups
            .zip(size)
            .map(|(groups, size)| [0, 1, 2].map(|axis| groups[axis].saturating_mul(size[axis])));
        if given.len() > 3 || extent.is_some_and(|extent| (0..3).any(|axis| id[axis] >= extent[axis])) {
            let valid = extent.map_or("give up to three numbers".to_owned(), |[x, y, z]| {
                format!("the dispatch has {x} x {y} x {z} invocations")
            });
            return Err(QueryError::bad_argument("invocation", format!("{given:?}"), valid));
        }
        trace(frame, action, &LoggedInvocation::invocation(id), self.limit, Vec::new())
    }
}
