//! What the debugger tells of one invocation.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, ObjectId};
use vkreel_shader::{Detail, Ending, ShaderCall, SignatureElement, SourceFile, Stage, Step, Value};

use super::logging::{Logged, LoggedInvocation, log_invocation};
use super::untouched::Written;
use crate::explain::FailureReason;
use crate::explain::history::color_at;
use crate::model::{Action, Event};
use crate::pointers::{PointerFinder, Pointers};
use crate::values::Rgba;
use crate::{Inspector, Result};

const DEFAULT_STEPS: usize = 10_000;
/// Room for some 100,000 steps.
/// Copying this much takes half of the 65,535 turns after which lavapipe ends all of a shader's loops.
pub(super) const STEP_BYTES: u64 = 512 << 10;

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
    pub ending: Ending,
    /// What the shader gave the pixel's attachment, before blending and rounding.
    pub output_rgba: Option<Rgba>,
    /// The pixel after the draw.
    pub current_pixel_rgba: Option<Rgba>,
    /// Whether the event wrote the same with the logging shader as without; null where it writes nothing, or where not all
    /// that it writes is known.
    pub matches_untouched: Option<bool>,
    pub inputs: Vec<InterfaceValue>,
    pub outputs: Vec<InterfaceValue>,
    /// The rays that it cast, the shaders that it called, the hits that it reported or the meshes that it launched.
    pub calls: Vec<ShaderCall>,
    /// The steps that were logged, whatever the `limit`.
    pub step_count: usize,
    /// The invocation ran on after its last logged step. Its outputs are still its final ones.
    pub is_truncated: bool,
    /// The index of the first step that gave a NaN.
    pub first_nan: Option<usize>,
    pub first_infinity: Option<usize>,
    pub steps: Vec<Step>,
    #[serde(flatten)]
    pub pointers: Pointers,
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
    /// For a pointer, the name of the type that it points to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pointee: Option<String>,
    /// For an address: its buffer's name and its offset.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points_to: Option<String>,
}

fn interface(elements: &[SignatureElement], values: &[Value], finder: &mut PointerFinder) -> Vec<InterfaceValue> {
    let describe = |(element, value): (&SignatureElement, &Value)| InterfaceValue {
        name: element.name.clone(),
        type_name: element.data_type.name.clone(),
        location: element.location,
        built_in: element.built_in.clone(),
        pointee: element.data_type.innermost_pointee().cloned(),
        points_to: finder.value(value, &element.data_type.name, element.data_type.innermost_pointee()),
        value: value.clone(),
    };
    elements.iter().zip(values).map(describe).collect()
}

impl InterfaceValue {
    /// Those that a geometry shader's vertices go to. A vertex has only the outputs of its own.
    fn of_streams(streams: &[u32]) -> Self {
        Self {
            name: "(stream)".to_owned(),
            type_name: format!("uint[{}]", streams.len()),
            location: None,
            built_in: None,
            value: Value::List(streams.iter().map(|it| Value::Uint((*it).into())).collect()),
            pointee: None,
            points_to: None,
        }
    }

    /// The same output, with a value for each vertex or primitive.
    pub(super) fn with_values(self, values: Vec<Value>) -> Self {
        let (base, lengths) = self
            .type_name
            .split_at(self.type_name.find('[').unwrap_or(self.type_name.len()));
        Self {
            type_name: format!("{base}[{}]{lengths}", values.len()),
            value: Value::List(values),
            ..self
        }
    }
}

impl ShaderTrace {
    /// All that the log tells, without the shader's source.
    pub(super) fn of(frame: &Inspector, event: &Event, logged: Logged, limit: Option<usize>) -> Result<Self> {
        let Logged {
            shader,
            layout,
            mut invocation,
        } = logged;
        let first = |test| invocation.steps.iter().position(|step| step.gives_float(test));
        let (first_nan, first_infinity) = (first(f64::is_nan), first(f64::is_infinite));
        let step_count = invocation.steps.len();
        invocation.steps.truncate(limit.unwrap_or(DEFAULT_STEPS));
        let mut finder = PointerFinder::new(frame.model()?, event);
        for step in &mut invocation.steps {
            let typed = step.value.as_ref().zip(step.type_name.as_ref());
            step.points_to = typed.and_then(|(value, name)| finder.value(value, name, step.pointee.as_ref()));
        }
        let mut outputs = interface(&layout.outputs, &invocation.outputs, &mut finder);
        if shader.stage == Stage::Geometry {
            let columns = interface(
                &layout.outputs,
                invocation.emitted.first().map_or(&[], |it| it),
                &mut finder,
            );
            let values = |index| {
                invocation
                    .emitted
                    .iter()
                    .filter_map(move |vertex: &Vec<Value>| vertex.get(index).cloned())
            };
            outputs = (0..)
                .zip(columns)
                .map(|(index, it)| it.with_values(values(index).collect()))
                .collect();
            if invocation.emitted_streams.iter().any(|stream| *stream != 0) {
                outputs.insert(0, InterfaceValue::of_streams(&invocation.emitted_streams));
            }
        }
        let left_out = |name| format!("'{name}' is too large to log, or has a type that cannot be logged.");
        Ok(Self {
            event_id: event.id,
            stage: shader.stage,
            shader_resource_id: shader.id,
            entry_point: shader.entry_point.clone(),
            pixel: None,
            sample: None,
            primitive_id: invocation.identity.primitive,
            failure_reason: None,
            is_discarded: invocation.is_discarded,
            ending: invocation.ending,
            output_rgba: None,
            current_pixel_rgba: None,
            matches_untouched: None,
            inputs: interface(&layout.inputs, &invocation.inputs, &mut finder),
            outputs,
            calls: invocation.calls,
            step_count,
            is_truncated: invocation.is_truncated,
            first_nan,
            first_infinity,
            steps: invocation.steps,
            pointers: finder.finish(|| Ok(shader.module()?.pointees()?))?,
            source_files: Vec::new(),
            notes: layout.left_out.iter().map(left_out).collect(),
        })
    }
}

pub(super) fn trace(
    frame: &Inspector,
    action: &Action,
    subject: &LoggedInvocation,
    limit: Option<usize>,
    mut notes: Vec<String>,
) -> Result<ShaderTrace> {
    let detail = Detail::Steps { byte_limit: STEP_BYTES };
    let written = Written::by(frame, action, Some(subject))?;
    let logged = log_invocation(frame, action, subject, detail, &mut notes)?;
    let matches_untouched = written.matches_untouched(frame, &mut notes)?;
    let state = frame.model()?.state(&action.event)?;
    let slot = match subject {
        LoggedInvocation::Fragment(site, _) => {
            let first = state.subpass().and_then(|it| it.colors.first()).map(|color| color.slot);
            site.color_slot.or(first).and_then(|slot| state.output_location(slot))
        }
        LoggedInvocation::Other(..) => None,
    };
    let color = slot.and_then(|slot| color_at(&logged.layout.outputs, &logged.invocation, slot, 0));
    let source_files = logged.shader.module()?.source_files();
    let trace = ShaderTrace::of(frame, &action.event, logged, limit)?;
    Ok(ShaderTrace {
        output_rgba: color.map(Rgba::from),
        matches_untouched,
        source_files,
        notes: [notes, trace.notes].concat(),
        ..trace
    })
}
