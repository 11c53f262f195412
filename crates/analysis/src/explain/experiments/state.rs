//! Edits of the fixed functions, written as parts of what `get_pipeline_state` gives.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use vkreel_editing::Change;
use vkreel_shader::ScalarKind;
use vulkanalia::vk::{self, PrimitiveTopology as Topology};

use crate::explain::interface::scalar_of;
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
    let FixedState {
        topology,
        primitive_restart,
        viewports,
        scissors,
        rasterizer,
        multisample,
        depth,
        stencil,
        color_blend,
        ..
    } = fixed.clone();
    let depth_state = depth;
    let stencil_state = stencil;
    let parts = Editable {
        topology,
        primitive_restart,
        viewports,
        scissors,
        rasterizer,
        multisample,
        depth_state,
        stencil_state,
        color_blend,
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
        .map_or(draws[0].event.id, |id| id as u32);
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
            let is_blended = |slot: u32| {
                fixed
                    .color_blend
                    .blends
                    .get(slot as usize)
                    .is_some_and(|blend| blend.enabled)
            };
            let mut colors = state.subpass().into_iter().flat_map(|subpass| &subpass.colors);
            if let Some(target) =
                colors.find(|target| is_blended(target.slot) && scalar_of(*target.format) != ScalarKind::Float)
            {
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
    let counts = |viewports: &[_], scissors: &[_], blend: &ColorBlend| {
        [
            <[Viewport]>::len(viewports),
            <[Rectangle]>::len(scissors),
            blend.blends.len(),
        ]
    };
    let faults = [
        (
            class(*new.topology) != class(*fixed.topology),
            "the topology must keep its kind of primitive",
        ),
        (
            is_list && new.primitive_restart && (!fixed.primitive_restart || new.topology != fixed.topology),
            "a list has no primitive restart",
        ),
        (
            new.viewports != fixed.viewports && new.viewports.iter().any(is_bad_viewport),
            "a viewport needs a width, and depths from 0 to 1",
        ),
        (
            new.scissors.iter().any(is_bad_scissor),
            "a scissor rectangle must lie between 0 and 2147483647",
        ),
        (
            fixed.rasterizer.discard && !new.rasterizer.discard,
            "a pipeline that discards its primitives holds no state for drawing them",
        ),
        (
            *new.rasterizer.fill_mode == vk::PolygonMode::POINT
                && new.rasterizer.fill_mode != fixed.rasterizer.fill_mode,
            "points need a shader that gives their size",
        ),
        (
            counts(&new.viewports, &new.scissors, &new.color_blend)
                != counts(&fixed.viewports, &fixed.scissors, &fixed.color_blend),
            "the numbers of viewports, scissors and blends must stay",
        ),
    ];
    if let Some((_, reason)) = faults.iter().find(|(is_fault, _)| *is_fault) {
        return Err(refused(reason));
    }
    let Editable {
        topology,
        primitive_restart,
        viewports,
        scissors,
        rasterizer,
        multisample,
        depth_state,
        stencil_state,
        color_blend,
    } = new;
    let depth = depth_state;
    let stencil = stencil_state;
    let rest = std::mem::take(fixed);
    *fixed = FixedState {
        topology,
        primitive_restart,
        viewports,
        scissors,
        rasterizer,
        multisample,
        depth,
        stencil,
        color_blend,
        ..rest
    };
    Ok(())
}
