//! Arguments, state and objects as JSON that holds no id, name, address or place in memory.

use serde_json::{Map, Value, json};
use vkreel_analysis::Result;
use vkreel_analysis::model::{Action, ActionFlag, FixedState, FrameModel, Objects, RenderTarget, Subpass, Work};
use vkreel_analysis::values::Named;
use vkreel_codec::ids::ObjectId;
use vkreel_codec::map_call_handles;
use vkreel_format::json::args;

/// Members that tell where data lies or how it is laid out. The data itself is compared.
const PLACES: [&str; 11] = [
    "bufferOffset",
    "bufferRowLength",
    "bufferImageHeight",
    "countBufferOffset",
    "counterBufferOffset",
    "imageLayout",
    "srcImageLayout",
    "dstImageLayout",
    "pAllocator",
    "pData",
    "pPresentInfo",
];

/// Where these are numbers they are places in a buffer, and otherwise in an image.
const OFFSETS: [&str; 3] = ["offset", "srcOffset", "dstOffset"];

fn without_places(value: &mut Value) {
    match value {
        Value::Object(members) => {
            let is_offset = |name: &str, value: &Value| OFFSETS.contains(&name) && value.is_number();
            members.retain(|name, value| !PLACES.contains(&name.as_str()) && !is_offset(name, value));
            without_unused(members);
            members.values_mut().for_each(without_places);
        }
        Value::Array(items) => items.iter_mut().for_each(without_places),
        Value::String(text) if text.starts_with("0x") && text != "0x0" => *text = "an address".to_owned(),
        _ => {}
    }
}

/// Drops the members of a clear that its aspect does not use, which programs leave uninitialised.
fn without_unused(members: &mut Map<String, Value>) {
    let aspects = members.get("aspectMask").map(Value::to_string).unwrap_or_default();
    if let Some(clear) = members.get_mut("clearValue") {
        let used = |aspect: &str, value: &Value| {
            if aspects.contains(aspect) {
                value.clone()
            } else {
                Value::Null
            }
        };
        let depth = &clear["depthStencil"]["depth"];
        let stencil = &clear["depthStencil"]["stencil"];
        *clear = json!({"color": used("COLOR", &clear["color"]), "depth": used("DEPTH", depth), "stencil": used("STENCIL", stencil)});
        members.retain(|name, _| name != "colorAttachment" || aspects.contains("COLOR"));
    }
    // A colour is a union, which is shown as floats unless it cannot be any.
    if let Some(words) = members
        .get("uint32")
        .and_then(Value::as_array)
        .filter(|_| members.contains_key("float32"))
    {
        let are_floats = words
            .iter()
            .filter_map(Value::as_u64)
            .all(|it| it == 0 || f32::from_bits(it as u32).is_normal());
        members.retain(|name, _| name == if are_floats { "float32" } else { "uint32" });
    }
}

fn anonymous(command: vkreel_schema::Command, encoded: &[u8]) -> Result<Map<String, Value>> {
    let mut encoded = encoded.to_vec();
    map_call_handles(command, &mut encoded, |_, _| 1)?;
    Ok(args(command, &encoded)?)
}

/// What begins a pass has none: see [`targets`].
pub(crate) fn arguments(model: &FrameModel, action: &Action) -> Result<Value> {
    let command = action.event.command();
    let mut all = match &action.work {
        _ if action.flags.has(ActionFlag::PassBoundary) => return Ok(json!({})),
        Work::Draw(draw) => json!(draw),
        _ => anonymous(command, model.arguments(&action.event))?.into(),
    };
    without_places(&mut all);
    all["command"] = command.name().into();
    Ok(all)
}

pub(crate) fn fixed_state(fixed: &FixedState) -> Value {
    let mut bindings = Map::new();
    for it in &fixed.vertex_bindings {
        let binding = json!({"stride": it.stride, "per_instance": it.per_instance, "divisor": it.divisor});
        bindings.insert(it.binding.to_string(), binding);
    }
    let mut attributes = Map::new();
    for it in &fixed.vertex_attributes {
        let attribute = json!({"binding": it.binding, "format": Named(it.format), "offset": it.offset});
        attributes.insert(it.location.to_string(), attribute);
    }
    bindings.sort_keys();
    attributes.sort_keys();
    json!({
        "vertex_bindings": bindings,
        "vertex_attributes": attributes,
        "topology": fixed.topology,
        "primitive_restart": fixed.primitive_restart,
        "patch_control_points": fixed.patch_control_points,
        "viewports": fixed.viewports,
        "scissors": fixed.scissors,
        "rasterizer": fixed.rasterizer,
        "multisample": fixed.multisample,
        "depth_state": fixed.depth,
        "stencil_state": fixed.stencil,
        "color_blend": fixed.color_blend,
    })
}

pub(crate) fn targets(subpass: &Subpass) -> Value {
    let one = |it: &RenderTarget| {
        json!({
            "slot": it.slot, "format": it.format, "size": it.size, "samples": it.samples, "mip": it.mip,
            "layer": it.layer, "layer_count": it.layer_count, "load_op": it.load_op, "store_op": it.store_op,
            "clear_value": it.clear_value,
        })
    };
    let all = |targets: &[RenderTarget]| targets.iter().map(one).collect::<Value>();
    json!({
        "render_area": subpass.render_area,
        "view_mask": subpass.view_mask,
        "color_targets": all(&subpass.colors),
        "depth_target": subpass.depth.as_ref().map(one),
        "stencil_target": subpass.stencil.as_ref().map(one),
        "resolve_targets": all(&subpass.resolves),
        "depth_stencil_resolve_target": subpass.depth_stencil_resolve.as_ref().map(one),
        "input_targets": all(&subpass.inputs),
    })
}

/// An image, a view of an image or a buffer, or a sampler. Anything else is null.
pub(crate) fn object(objects: &Objects, id: ObjectId) -> Value {
    if let Some(image) = objects.image(id) {
        let size = [image.extent.width, image.extent.height, image.extent.depth];
        return json!({"format": Named(image.format), "size": size, "samples": image.samples});
    }
    if let Some(view) = objects.image_view(id) {
        let range = view.range;
        let swizzle = view.components;
        return json!({
            "image": objects.image(view.image).map(|_| object(objects, view.image.into())),
            "format": Named(view.format),
            "type": format!("{:?}", view.view_type).trim_start_matches('_'),
            "swizzle": format!("{:?} {:?} {:?} {:?}", swizzle.r, swizzle.g, swizzle.b, swizzle.a),
            "aspect": format!("{:?}", range.aspect_mask),
            "mips": [range.base_mip_level, range.level_count],
            "layers": [range.base_array_layer, range.layer_count],
        });
    }
    if let Some(view) = objects.buffer_view(id) {
        return json!({"format": Named(view.format)});
    }
    let call = objects.get(id).map(|object| object.creation_call());
    let call = call.filter(|call| call.command() == vkreel_schema::Command::CreateSampler);
    call.and_then(|call| anonymous(call.command(), call.args).ok()?.remove("pCreateInfo"))
        .unwrap_or_default()
}
