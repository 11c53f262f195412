//! Edits of the fixed functions, written as parts of what `get_pipeline_state` gives.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use vkreel_codec::ids::EventId;
use vkreel_editing::Change;
use vkreel_shader::ScalarKind;
use vulkanalia::vk::{self, PrimitiveTopology as Topology};

use crate::explain::interface::scalar_of;
use crate::lookups::color_blends;
use crate::model::{Action, BindPoint, ColorBlend, DepthState, FixedState, Multisample, Rasterizer, Rectangle};
use crate::model::{StencilState, Viewport};
use crate::queries::PipelineState;
use crate::values::Named;
use crate::{Inspector, QueryError, Result};

/// Fields that cannot change without other attachments or other structs in the pipeline's create info.
const FROZEN: [&str; 9] = [
    "samples",
    "alpha_to_one",
    "depth_clip",
    "depth_negative_one_to_one",
    "line_mode",
    "line_stipple",
    "conservative",
    "provoking_vertex_last",
    "writes_disabled",
];

#[derive(Serialize, Deserialize)]
struct Editable {
    topology: Named<Topology>,
    primitive_restart: bool,
    viewports: Vec<Viewport>,
    scissors: Vec<Rectangle>,
    rasterizer: Rasterizer,
    multisample: Multisample,
    depth_state: DepthState,
    stencil_state: StencilState,
    color_blend: ColorBlend,
}

fn refused(reason: impl std::fmt::Display) -> QueryError {
    QueryError::Usage(format!("the state cannot be changed so: {reason}"))
}

fn editable(fixed: &FixedState) -> Result<Value> {
    let parts = Editable {
        topology: fixed.topology,
        primitive_restart: fixed.primitive_restart,
        viewports: fixed.viewports.clone(),
        scissors: fixed.scissors.clone(),
        rasterizer: fixed.rasterizer,
        multisample: fixed.multisample,
        depth_state: fixed.depth,
        stencil_state: fixed.stencil,
        color_blend: fixed.color_blend.clone(),
    };
    serde_json::to_value(parts).map_err(refused)
}

/// `given` may be all that `get_pipeline_state` gave for one of the draws, with some values changed.
pub(super) fn change(frame: &Inspector, given: &Value, draws: &[&Action]) -> Result<Change> {
    let parsed = given
        .as_str()
        .map(|text| serde_json::from_str(text.trim_start_matches('\u{feff}')))
        .transpose()
        .map_err(refused)?;
    let Value::Object(mut changes) = parsed.unwrap_or_else(|| given.clone()) else {
        return Err(refused("give a JSON object"));
    };
    let model = frame.model()?;
    let described_event = changes
        .get("event_id")
        .and_then(Value::as_u64)
        .map_or(draws[0].event.id, |id| EventId::new(id as u32));
    let described = PipelineState::at(&model.state(model.event(described_event)?)?)?;
    let described = serde_json::to_value(described).map_err(refused)?;
    let parts = editable(&FixedState::default())?;
    changes.retain(|key, value| parts.get(key).is_some() || described.get(key).is_none_or(|own| !is_same(own, value)));
    let changes = Value::Object(changes);
    let mut checked = FxHashSet::default();
    for draw in draws {
        let state = model.state(&draw.event)?;
        if checked.insert(state.pipeline(BindPoint::Graphics)?.map(|pipeline| pipeline.id)) {
            let mut fixed = frame.setup(&draw.event)?.fixed;
            apply(&changes, &mut fixed)?;
            let mut blended = color_blends(state.subpass(), &fixed).filter(|(_, blend)| blend.enabled);
            if let Some((target, _)) = blended.find(|(target, _)| scalar_of(*target.format) != ScalarKind::Float) {
                return Err(refused(format!(
                    "'{}' holds integers, which cannot be blended",
                    target.name
                )));
            }
        }
    }
    Ok(Change::State(changes, apply))
}

/// Equal, but for 1 being written as 1.0 and for the last bits, which parsing JSON may change.
fn is_same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(a, b)| is_same(a, b))
        }
        (Value::Object(one), Value::Object(_)) => one.iter().all(|(key, value)| is_same(value, &other[key])),
        _ if one.is_f64() => one.as_f64().map(|it| it as f32) == other.as_f64().map(|it| it as f32),
        _ => one == other || (one.is_number() && one.as_f64() == other.as_f64()),
    }
}

fn merge(path: &str, own: &mut Value, changes: &Value) -> Result<()> {
    match (own, changes) {
        (Value::Object(own), Value::Object(changes)) => {
            for (key, change) in changes {
                let Some(part) = own.get_mut(key) else {
                    let keys =
                        Vec::from_iter(own.keys().map(String::as_str).filter(|key| !FROZEN.contains(key))).join(", ");
                    return Err(refused(format!(
                        "'{path}{key}' is not among what can change there: {keys}"
                    )));
                };
                if FROZEN.contains(&key.as_str()) && part != change {
                    return Err(refused(format!("'{path}{key}' must stay {part}")));
                }
                merge(&format!("{path}{key}."), part, change)?;
            }
        }
        // A draw with fewer attachments or viewports takes the changes that apply to it.
        (Value::Array(own), Value::Array(changes)) if changes.first().is_some_and(Value::is_object) => {
            own.iter_mut()
                .zip(changes)
                .try_for_each(|(own, change)| merge(path, own, change))?;
        }
        (Value::Array(own), Value::Object(_)) if own.iter().all(Value::is_object) => {
            own.iter_mut().try_for_each(|own| merge(path, own, changes))?
        }
        (own, _) => *own = changes.clone(),
    }
    Ok(())
}

fn apply(changes: &Value, fixed: &mut FixedState) -> Result<()> {
    let mut merged = editable(fixed)?;
    merge("", &mut merged, changes)?;
    let new: Editable = serde_json::from_value(merged).map_err(refused)?;
    let class = |topology: Topology| match topology {
        Topology::TRIANGLE_STRIP | Topology::TRIANGLE_FAN => Topology::TRIANGLE_LIST,
        Topology::LINE_STRIP => Topology::LINE_LIST,
        other => other,
    };
    let is_list = matches!(
        *new.topology,
        Topology::POINT_LIST | Topology::LINE_LIST | Topology::TRIANGLE_LIST
    );
    let is_bad_viewport = |it: &Viewport| {
        it.width.0 <= 0.0
            || [it.min_depth, it.max_depth]
                .iter()
                .any(|depth| !(0.0..=1.0).contains(&depth.0))
    };
    let is_bad_scissor = |it: &Rectangle| {
        [(it.x, it.width), (it.y, it.height)]
            .iter()
            .any(|(at, size)| *at < 0 || at.checked_add_unsigned(*size).is_none())
    };
    let require = |holds: bool, reason| holds.then_some(()).ok_or_else(|| refused(reason));
    let keeps_class = class(*new.topology) == class(*fixed.topology);
    require(keeps_class, "the topology must keep its kind of primitive")?;
    let starts_restarting = new.primitive_restart && (!fixed.primitive_restart || new.topology != fixed.topology);
    require(!(is_list && starts_restarting), "a list has no primitive restart")?;
    let has_viewports = new.viewports == fixed.viewports || !new.viewports.iter().any(is_bad_viewport);
    require(has_viewports, "a viewport needs a width, and depths from 0 to 1")?;
    let has_scissors = !new.scissors.iter().any(is_bad_scissor);
    require(has_scissors, "a scissor rectangle must lie between 0 and 2147483647")?;
    require(
        new.rasterizer.discard || !fixed.rasterizer.discard,
        "a pipeline that discards its primitives holds no state for drawing them",
    )?;
    let fill_mode = new.rasterizer.fill_mode;
    let has_sizes = *fill_mode != vk::PolygonMode::POINT || fill_mode == fixed.rasterizer.fill_mode;
    require(has_sizes, "points need a shader that gives their size")?;
    let keeps_counts = new.viewports.len() == fixed.viewports.len()
        && new.scissors.len() == fixed.scissors.len()
        && new.color_blend.blends.len() == fixed.color_blend.blends.len();
    require(keeps_counts, "the numbers of viewports, scissors and blends must stay")?;
    *fixed = FixedState {
        topology: new.topology,
        primitive_restart: new.primitive_restart,
        viewports: new.viewports,
        scissors: new.scissors,
        rasterizer: new.rasterizer,
        multisample: new.multisample,
        depth: new.depth_state,
        stencil: new.stencil_state,
        color_blend: new.color_blend,
        ..std::mem::take(fixed)
    };
    Ok(())
}
