//! Each value that one invocation of a shader computes, logged by the GPU itself.

mod fragment_choice;
mod logging;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, ObjectId};
use vkreel_shader::{Detail, Selection, SignatureElement, SourceFile, Stage, Step, Value};
use xxhash_rust::xxh3::xxh3_64;

use self::fragment_choice::FragmentChoice;
pub(super) use self::logging::{LoggedInvocation, log_invocation};
use super::history::color_at;
use super::vertices::{drawn_vertices, vertex_selection};
use super::{FailureReason, workgroup_size};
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
///
/// Without a `sample`, it takes the first sample of a multisampled pixel at which a fragment passes.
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
    /// A view of a multiview pass; by default its first.
    pub view: Option<u32>,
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
    /// The one that was followed, of a multisampled pixel.
    pub sample: Option<u32>,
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
    if let LoggedInvocation::Fragment(site, fragment) = subject {
        if fragment.failure.is_some() {
            return Ok(hashes);
        }
        if let Some(slice) = site.slices.iter().flatten().next() {
            let texel = frame.texels_as_left(slice)?.texel(site.pixel[0], site.pixel[1])?;
            return Ok(vec![xxh3_64(bytemuck::cast_slice(&texel.to_bits()))]);
        }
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
        LoggedInvocation::Fragment(site, _) => {
            let first = state.subpass().and_then(|it| it.colors.first()).map(|color| color.slot);
            site.color_slot.or(first).and_then(|slot| state.output_location(slot))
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
        sample: None,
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
        let mut notes = Vec::new();
        let choice = FragmentChoice {
            pixel: [self.x, self.y],
            part: self.part,
            primitive: self.primitive,
            fragment_index: self.fragment_index,
        };
        let chosen = choice.find(
            frame,
            frame.event(self.event_id)?,
            self.resource_id.as_ref(),
            &mut notes,
        )?;
        let action = frame.model()?.action(chosen.site.event.id)?;
        let subject = LoggedInvocation::Fragment(&chosen.site, &chosen.fragment);
        let traced = || trace(frame, action, &subject, self.limit, notes);
        Ok(ShaderTrace {
            pixel: Some(chosen.site.pixel),
            sample: chosen.site.sample,
            failure_reason: chosen.fragment.failure,
            current_pixel_rgba: chosen.pixel_after.map(Rgba::from),
            ..frame.up_to_sub_draw(&action.event, self.part.sub_draw, traced)?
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
            ..vertex_selection(frame, action, self.instance, self.sub_draw, self.view)?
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
