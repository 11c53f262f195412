//! What differs between two draws.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use vkreel_codec::ids::EventId;

use super::bindings::DEFAULT_ELEMENT_LIMIT;
use super::{DrawCallState, PipelineState, ShaderBindings, VertexInputs};
use crate::model::{Action, BindPoint, UseBasis, Work};
use crate::{GpuUse, Inspector, Query, Result};

/// What a difference under a field may do to the picture. The first match counts.
const IMPLICATIONS: [(&str, &str); 22] = [
    ("vertex_count", "different geometry is drawn"),
    ("instance_count", "a different number of copies is drawn"),
    ("arguments", "a different part of the buffers is drawn"),
    ("topology", "the vertices make different primitives"),
    ("blend", "colours combine differently with what is behind them"),
    (
        "color_blend",
        "different channels are written, or they combine differently",
    ),
    ("depth_target", "depth is tested against a different image"),
    (
        "depth",
        "different fragments pass the depth test, or later draws are hidden differently",
    ),
    ("stencil", "different fragments pass the stencil test"),
    ("rasterizer.cull", "faces that one draw shows, the other may cull"),
    ("rasterizer.front_ccw", "front and back faces are swapped"),
    ("rasterizer", "primitives cover different pixels or depths"),
    ("textures", "different texels are read"),
    ("render_targets", "the result goes to a different image"),
    ("shaders", "different code runs"),
    ("viewports", "the picture has a different place, size or depth range"),
    ("scissors", "a different part of the picture is cut off"),
    (
        "vertex_",
        "vertices come from a different place or are laid out differently",
    ),
    ("index_buffer", "indices come from a different place"),
    (
        "constant_buffers",
        "the shader reads its constants from a different place",
    ),
    ("constants", "the shader gets different constants"),
    ("sampl", "textures are filtered or addressed differently"),
];

/// The state that differs between two draws, with what each difference may do to the picture.
///
/// Push and specialisation constants are compared by value, and buffers by where they are bound.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct DiffDrawCalls {
    /// An action.
    pub event_id1: EventId,
    /// The action to compare it with.
    pub event_id2: EventId,
    /// Shows what may be used, which needs no GPU, in place of measuring what is.
    #[serde(default)]
    pub may_use: bool,
}

/// How the state differs between the draws `eid1` and `eid2`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DrawDiff {
    pub eid1: EventId,
    pub eid2: EventId,
    pub identical: bool,
    pub summary: String,
    pub differences: Vec<DrawDifference>,
    #[serde(flatten)]
    pub basis: UseBasis,
}

/// One piece of state that differs, with its value at each draw.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DrawDifference {
    /// A dotted path in the result of `get_draw_call_state` or, for what that lacks, of the other state queries.
    pub field: String,
    pub eid1: Value,
    pub eid2: Value,
    pub implication: Option<String>,
}

impl Query for DiffDrawCalls {
    const NAME: &'static str = "diff_draw_calls";
    const GPU: GpuUse = GpuUse::Sometimes;
    type Output = DrawDiff;

    fn run(&self, frame: &Inspector) -> Result<DrawDiff> {
        let model = frame.model()?;
        let mut differences = Vec::new();
        let [first, second] = [self.event_id1, self.event_id2].map(|id| model.action(id));
        let (first, second) = (first?, second?);
        let [one, other] = [first, second].map(|action| whole_state(frame, action, self.may_use));
        compare("", &one?, &other?, &mut differences);
        let mut parts: Vec<_> = differences.iter().filter_map(|it| it.field.split('.').next()).collect();
        parts.dedup();
        let summary = if parts.is_empty() {
            "the state is the same".to_owned()
        } else {
            format!("they differ in {}", parts.join(", "))
        };
        Ok(DrawDiff {
            eid1: self.event_id1,
            eid2: self.event_id2,
            identical: differences.is_empty(),
            summary,
            differences,
            basis: ShaderBindings::basis(frame, &[first.event, second.event], self.may_use)?.1,
        })
    }
}

/// The summary of a draw, with all the state that it leaves out, and nothing twice.
fn whole_state(frame: &Inspector, action: &Action, may_use: bool) -> Result<Value> {
    let model = frame.model()?;
    let state = model.state(&action.event)?;
    let full = PipelineState::at(&state)?;
    let shaders = state.shaders()?;
    let mut bindings = ShaderBindings::of(frame, &state, &shaders, DEFAULT_ELEMENT_LIMIT, may_use)?;
    // A block's own keys say where its first element is.
    for block in bindings.constant_buffers.iter_mut().filter(|it| {
        it.bindings
            .first()
            .is_some_and(|first| !it.is_narrowed || first.element == 0)
    }) {
        block.bindings.remove(0);
    }
    let mut constants = Map::new();
    for shader in &shaders {
        let reflection = shader.reflection()?;
        let pushed = state.push_constants(BindPoint::of(shader.stage));
        let members = reflection
            .push_constants
            .iter()
            .flat_map(|it| it.block.decode_members(pushed, u64::MAX));
        let values = members.map(|it| match it.members.is_empty() {
            true => (it.name, json!(it.value)),
            false => (it.name, json!(it.members)),
        });
        let specialized = reflection
            .specialization_constants
            .iter()
            .map(|it| (it.name.clone(), json!(it.value)));
        constants.insert(shader.stage.to_string(), values.chain(specialized).collect());
    }
    let read_only = bindings
        .read_only_resources
        .iter()
        .filter(|binding| binding.is_used)
        .flat_map(|it| &it.bindings);
    let (images, buffers): (Vec<_>, Vec<_>) = read_only.partition(|bound| bound.size.is_some());
    let sampled = images
        .iter()
        .map(|it| json!({"sampler_id": it.sampler_id, "mips": it.mips, "layers": it.layers}));
    let mut whole = json!(DrawCallState::at(frame, action, &state, may_use)?);
    let rest = json!({
        "command": action.event.command().name(),
        "arguments": match &action.work {
            Work::Draw(it) => json!({
                "index_offset": it.index_offset, "base_vertex": it.base_vertex,
                "vertex_offset": it.vertex_offset, "instance_offset": it.instance_offset,
            }),
            _ => json!(vkreel_format::json::args(action.event.command(), model.arguments(&action.event))?),
        },
        "vertex_attributes": VertexInputs::at(&state)?.vertex_attributes,
        "sampling": sampled.collect::<Vec<_>>(),
        "samplers": bindings.samplers,
        "constant_buffers": bindings.constant_buffers,
        "read_only_buffers": buffers,
        "read_write_resources": bindings.read_write_resources,
        "constants": constants,
    });
    let summarised_blend = full.output_targets.first().map_or(0, |target| target.slot);
    let first_blend = format!("/color_blend/blends/{summarised_blend}");
    let mut full = json!(full);
    let summarised = [
        (
            "",
            "pipeline_id pipeline_name shaders output_targets depth_target stencil_target",
        ),
        ("/rasterizer", "cull_mode fill_mode front_ccw"),
        ("/depth_state", "depth_enable depth_function depth_write_mask"),
        ("/stencil_state", "stencil_enable"),
        (&first_blend, "enabled color alpha"),
    ];
    for (pointer, keys) in summarised {
        remove(&mut full, pointer, keys);
    }
    merge(&mut whole, full);
    merge(&mut whole, rest);
    remove(&mut whole, "", "event_id action_name warnings is_exact notes");
    remove(&mut whole, "/blend", "formula");
    Ok(whole)
}

fn remove(value: &mut Value, pointer: &str, keys: &str) {
    if let Some(Value::Object(fields)) = value.pointer_mut(pointer) {
        fields.retain(|key, _| !keys.split(' ').any(|unwanted| unwanted == key));
    }
}

fn merge(into: &mut Value, from: Value) {
    match (into, from) {
        (Value::Object(into), Value::Object(from)) => {
            from.into_iter()
                .for_each(|(key, value)| merge(into.entry(key).or_insert(Value::Null), value));
        }
        (into, from) => *into = from,
    }
}

fn compare(path: &str, first: &Value, second: &Value, differences: &mut Vec<DrawDifference>) {
    let below = |key: &dyn std::fmt::Display| format!("{path}{}{key}", if path.is_empty() { "" } else { "." });
    match (first, second) {
        _ if first == second => {}
        (Value::Object(left), Value::Object(right)) => {
            for key in left.keys().chain(right.keys().filter(|key| !left.contains_key(*key))) {
                compare(&below(key), &first[key], &second[key], differences);
            }
        }
        (Value::Array(left), Value::Array(right)) if left.iter().chain(right).all(Value::is_object) => {
            (0..left.len().max(right.len())).for_each(|at| compare(&below(&at), &first[at], &second[at], differences));
        }
        _ => {
            let implication = IMPLICATIONS
                .iter()
                .find(|(field, _)| path.starts_with(field))
                .map(|it| it.1.to_owned());
            differences.push(DrawDifference {
                field: path.to_owned(),
                eid1: first.clone(),
                eid2: second.clone(),
                implication,
            });
        }
    }
}
