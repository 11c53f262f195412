//! State and bindings under the features of today's engines. Debian 12's lavapipe lacks most of them.

use super::*;

#[test]
fn a_condition_has_its_buffer_and_its_sense() {
    let Some(frame) = Inspected::of("conditional-rendering") else {
        return;
    };
    let ([green, red], predicate) = (frame.work(), frame.id_of("predicate"));
    for (draw, inverted) in [(&green, true), (&red, false)] {
        let condition = &frame.ask("get_pipeline_state", json!({"event_id": draw}))["condition"];
        assert_eq!(
            *condition,
            json!({"resource_id": predicate, "byte_offset": 0, "inverted": inverted})
        );
    }
    // The squares overlap here, and the last frame draws only the green one.
    assert_eq!(
        frame.pixel(json!({"x": 30, "y": 30, "event_id": red})),
        [0.0, 1.0, 0.0, 1.0]
    );
}

#[test]
fn each_view_is_a_layer() {
    let Some(frame) = Inspected::of("multiview") else {
        return;
    };
    let [draw] = frame.work();
    assert_has(
        &frame.ask("get_pipeline_state", json!({})),
        json!({"view_mask": 3, "output_targets": [{"layer_count": 2}]}),
    );
    let views = [0, 1].map(|layer| frame.pixel(json!({"x": 24, "y": 12, "event_id": draw, "layer": layer})));
    assert_eq!(views, [[1.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]]);
}

#[test]
fn shader_objects_and_mesh_shaders_have_state_constants_and_pixels() {
    let programs = [
        ("shader-objects", "vertex", [0.0, 0.0, 1.0, 1.0]),
        ("mesh-shader", "mesh", [0.0, 1.0, 0.0, 1.0]),
    ];
    for (program, stage, color) in programs {
        let Some(frame) = Inspected::of(program) else { continue };
        let [draw] = frame.work();
        assert_has(
            &frame.ask("get_pipeline_state", json!({})),
            json!({"viewports": [{"width": 64}], "color_blend": {"blends": [{"write_mask": ["R", "G", "B", "A"]}]}}),
        );
        let pushed = frame.ask("get_cbuffer_contents", json!({"stage": stage, "filter": "color"}));
        assert_has(&pushed["variables"], json!([{"value": color}]));
        assert_eq!(frame.pixel(json!({"x": 24, "y": 12, "event_id": draw})), color);
    }
}

#[test]
fn descriptor_buffers_are_decoded_whole_and_trimmed() {
    let Some(frame) = Inspected::of("descriptor-buffer") else {
        return;
    };
    let place = json!({"resource_id": frame.id_of("descriptors"), "byte_offset": 0});
    assert_has(
        &frame.ask("get_shader_bindings", json!({})),
        json!({
            "read_only_resources": [{"bindings": [{"name": "input"}], "descriptor_buffer": place}],
            "read_write_resources": [{"bindings": [{"name": "output", "byte_offset": 0}]}],
        }),
    );
    let Some(Inspected { sandbox, .. }) = Inspected::of("descriptor-buffer-textures") else {
        return;
    };
    sandbox
        .vkreel(&format!("trim {REEL} --frames 1-2 -o trimmed.reel"))
        .succeeds();
    for (file, number, name) in [(REEL, 1, "green"), (REEL, 2, "red"), ("trimmed.reel", 1, "green")] {
        let state = sandbox.json(&format!("inspect {file} get-draw-call-state --frame {number}"));
        assert_has(&state["textures"], json!([{"resource_name": name}]));
    }
}

#[track_caller]
fn assert_ray_tracing_state(frame: &Inspected) {
    let group = |stage| json!({"shaders": [{"stage": stage, "index": 0}]});
    let table = |kind, group: u32, data: &[u32]| json!({"kind": kind, "byte_offset": 256 * group, "record_count": 1, "records": [{"group": group, "data": data}]});
    assert_has(
        &frame.ask("get_ray_tracing_state", json!({})),
        json!({
            "pipeline_name": "rays", "max_recursion_depth": 1, "note": null,
            "groups": [group("ray_generation"), group("miss"), group("closest_hit")],
            "tables": [table("ray_generation", 0, &[]), table("miss", 1, &[5]), table("hit", 2, &[1000])],
        }),
    );
}

#[test]
fn an_indirect_ray_launch_shows_the_tables_that_its_buffer_gives() {
    let Some(frame) = Inspected::of("ray-pipeline --indirect true") else {
        return;
    };
    assert_ray_tracing_state(&frame);
}

#[test]
fn a_ray_launch_shows_its_groups_tables_and_scene() {
    let Some(frame) = Inspected::of("ray-pipeline") else {
        return;
    };
    assert_ray_tracing_state(&frame);
    assert_has(
        &frame.ask("get_shader_bindings", json!({"stage": "ray_generation"}))["read_only_resources"],
        json!([{"type": "acceleration_structure", "bindings": [{"name": "scene"}]}]),
    );
    let usages = |name| {
        each(
            &frame.ask("get_resource_usage", json!({"resource_id": name}))["usages"],
            "usage",
        )
    };
    assert_eq!(usages("scene"), json!(["BuildInput", "Build", "ShaderRead"]));
    assert_eq!(
        [usages("instance"), usages("binding table")],
        [json!(["BuildInput"]), json!(["BindingTable"])]
    );
}

#[test]
fn a_build_shows_its_triangles_or_its_instances() {
    let Some(frame) = Inspected::of("ray-query") else {
        return;
    };
    let transform = [[16, 0, 0, 20], [0, 16, 0, 8], [0, 0, 1, 0]];
    let instance = json!({"name": "square.compacted", "custom_index": 7, "mask": 255, "transform": transform});
    assert_has(
        &frame.ask("get_acceleration_builds", json!({}))["builds"],
        json!([{"level": "TOP_LEVEL", "updates": frame.id_of("scene"), "geometries": [{"instances": [instance]}]}]),
    );
    let ask = |question: &str| frame.sandbox.json(&format!("inspect {REEL} {question} --frame 0"));
    let first = ask("search-actions --flags BuildAccStruct")["matches"][0]["event_id"].take();
    let vertices = ask("get-resource --resource-id square.vertices")["resource_id"].take();
    assert_has(
        &ask(&format!("get-acceleration-builds --event-id {first}"))["builds"],
        json!([{"name": "square", "flags": ["ALLOW_COMPACTION"], "geometries": [{
            "kind": "TRIANGLES", "primitive_count": 2, "vertex_format": "R32G32B32_SFLOAT", "byte_stride": 12,
            "data": {"resource_id": vertices, "byte_offset": 0}, "indices": null,
        }]}]),
    );
}
