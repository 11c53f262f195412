//! Commands that the GPU reads from a buffer. Debian 12's lavapipe lacks them.

use super::*;

#[test]
fn generated_draws_are_sub_draws_with_their_own_state() {
    let Some(frame) = Inspected::of("generated-draws --prepare true") else {
        return;
    };
    let ([draw], plain, rotated) = (frame.work(), frame.id_of("plain"), frame.id_of("rotated"));
    let sequence = |index: u16, pipeline: &Value| {
        let words = [12.0, f32::from(2 + 15 * index), 16.0, 12.0, 1.0, 0.0, 0.0, 1.0, 0.5].map(f32::to_bits);
        json!({"sub_draws": [index, 1], "program_ids": [pipeline], "push_constants": [{"byte_offset": 0, "words": words}]})
    };
    assert_has(
        &frame.ask("get_action", json!({"event_id": draw})),
        json!({
            "flags": ["Drawcall", "MultiAction", "Indirect"],
            "sub_draws": [{"num_instances": 1}, {"num_instances": 2}, {"num_instances": 3}],
            "sequences": [sequence(0, &plain), sequence(1, &rotated), sequence(2, &rotated)],
            "indirect": {"resource_id": frame.id_of("stream"), "count_resource_id": frame.id_of("count"), "max_count": 4},
        }),
    );
    let third_square = |sub_draw: u32| frame.pixel(json!({"event_id": draw, "x": 16, "y": 35, "sub_draw": sub_draw}));
    assert_eq!(
        [third_square(1), third_square(2)],
        [[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]]
    );
    let users = frame.ask("get_resource_usage", json!({"resource_id": rotated}));
    assert_has(&users["usages"], json!([{"event_id": draw}]));

    // The last slot of the execution set has the other pipeline in frame 1.
    let earlier = frame
        .sandbox
        .json(&format!("inspect {REEL} get-action --frame 1 --event-id {draw}"));
    assert_eq!(earlier["sequences"][2]["program_ids"], json!([plain]));
}

#[test]
fn each_generated_draw_is_explained_with_its_own_pipeline_and_constants() {
    let Some(frame) = Inspected::of("generated-draws") else {
        return;
    };
    let [draw] = frame.work();
    let of_second = |query, mut arguments: Value| {
        (arguments["event_id"], arguments["sub_draw"]) = (draw.clone(), 1.into());
        frame.ask(query, arguments)
    };
    let whole = frame.ask("get_pipeline_state", json!({"event_id": draw}));
    assert!(
        whole["warnings"]
            .to_string()
            .contains("its own pipeline, push constants"),
        "{whole}"
    );
    assert_has(
        &of_second("get_pipeline_state", json!({})),
        json!({"pipeline_name": "rotated", "warnings": []}),
    );
    let constants = of_second("get_cbuffer_contents", json!({"stage": "vertex", "filter": "bounds"}));
    assert_has(&constants["variables"], json!([{"value": [12, 17, 16, 12]}]));

    // The second square is 16 by 12 at (12, 17), and is drawn twice.
    let fragment = |index: u32| json!({"event_id": draw, "sub_draw": 1, "instance_index": index, "fragment_index": index, "shader_output": {"r": 0, "b": 1}});
    assert_has(
        &frame.ask("pixel_history", json!({"x": 16, "y": 20})),
        json!({"modifications": [{"kind": "clear"}, fragment(0), fragment(1)], "notes": []}),
    );
    assert_has(
        &frame.ask("debug_shader_at_pixel", json!({"x": 16, "y": 20})),
        json!({"outputs": [{"value": [0, 0, 1, 1]}], "matches_untouched": true}),
    );
    let positions = numbers(&of_second("get_post_vs_data", json!({}))["positions"]);
    assert_eq!(positions[..4], [12.0 / 32.0 - 1.0, 17.0 / 32.0 - 1.0, 0.5, 1.0]);
    assert_has(
        &of_second("debug_vertex", json!({"vertex": 0, "instance": 1})),
        json!({"matches_untouched": true}),
    );
    assert_has(
        &of_second("explain_draw", json!({})),
        json!({"verdict": "visible", "changed_region": {"x": 12, "y": 17, "width": 16, "height": 12}}),
    );
    let first = frame.ask("explain_draw", json!({"event_id": draw}));
    assert!(first["notes"].to_string().contains("sub-draw 0 alone"), "{first}");
    let samples = |arguments| frame.ask("analyze_overdraw", arguments)["total_fragments"].take();
    assert_eq!(samples(json!({})), 16 * 12 * (1 + 2 + 3));
    assert_eq!(samples(json!({"event_ids": [draw], "sub_draw": 1})), 16 * 12 * 2);

    let source = "#version 450\nlayout(location = 0) out vec4 target; void main() { target = vec4(0, 1, 0, 1); }";
    frame.ask(
        "add_experiment",
        json!({"kind": "shader", "event_ids": [draw], "sub_draw": 1, "source": source}),
    );
    let squares = [5, 20].map(|y| frame.pixel(json!({"event_id": draw, "x": 16, "y": y})));
    assert_eq!(squares, [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0]]);

    // Without the copy to it, the stream has the last frame's squares, which lie 4 pixels further left.
    let edge = || frame.pixel(json!({"event_id": draw, "x": 9, "y": 20}));
    assert_eq!(edge(), [0.0, 0.0, 0.0, 1.0]);
    let uses = frame.ask("get_resource_usage", json!({"resource_id": "stream"}));
    frame.ask(
        "add_experiment",
        json!({"kind": "skip", "event_ids": [uses["usages"][0]["event_id"]]}),
    );
    assert_eq!(edge(), [0.0, 1.0, 0.0, 1.0]);
}

#[test]
fn generated_dispatches_are_measured_and_debugged_one_by_one() {
    let Some(frame) = Inspected::of("generated-shaders") else {
        return;
    };
    let [dispatch] = frame.work();
    let written = |sub_draw: Option<u32>| {
        let usage = frame.ask("get_event_usage", json!({"event_id": dispatch, "sub_draw": sub_draw}));
        assert_has(&usage, json!({"is_exact": true}));
        let output = usage["usages"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["name"] == "output");
        let ranges = &output.unwrap()["ranges"];
        json!([each(ranges, "byte_offset"), each(ranges, "byte_size")])
    };
    assert_eq!(
        [written(None), written(Some(3))],
        [json!([[0, 12], [8, 4]]), json!([[12], [4]])]
    );
    let trace = frame.ask("debug_compute", json!({"event_id": dispatch, "sub_draw": 3}));
    let scaled = trace["steps"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["variable"] == "scaled");
    assert_eq!(scaled.unwrap()["value"], (10 + 3 + 2) * 3);
    let shaders = frame.ask("get_pipeline_state", json!({"event_id": dispatch, "sub_draw": 3}));
    assert_eq!(shaders["shaders"]["compute"]["resource_id"], frame.id_of("triples"));
}

#[test]
fn a_sequence_binds_vertices_and_counts_its_draws() {
    let Some(frame) = Inspected::of("generated-counts") else {
        return;
    };
    let ([draw], squares) = (frame.work(), frame.id_of("squares"));
    let sequence = |sub_draws: [u32; 2], offset: u32| json!({"sub_draws": sub_draws, "vertex_buffers": [{"resource_id": squares, "byte_offset": offset, "byte_stride": 36}]});
    assert_has(
        &frame.ask("get_action", json!({"event_id": draw})),
        json!({
            "sub_draws": [{"num_indices": 3, "vertex_offset": 0}, {"num_indices": 3, "vertex_offset": 3}, {"num_indices": 6, "num_instances": 2}],
            "sequences": [sequence([0, 2], 0), sequence([2, 1], 36)],
        }),
    );
    let inputs = frame.ask("get_vertex_inputs", json!({"event_id": draw, "sub_draw": 2}));
    assert_has(&inputs["vertex_buffers"], json!([{"byte_offset": 36}]));
    let last_square = json!({"event_id": draw, "sub_draw": 2, "instance": 1});
    assert_eq!(
        numbers(&frame.ask("get_post_vs_data", last_square)["positions"])[..2],
        [0.25, 0.25]
    );
    assert_has(
        &frame.ask("pixel_history", json!({"x": 41, "y": 42}))["modifications"],
        json!([{"kind": "clear"}, {"sub_draw": 2, "instance_index": 1, "post_value": {"b": 1}}]),
    );
    let samples = |sub_draw: u32| {
        let mut counted = frame.ask("analyze_overdraw", json!({"event_ids": [draw], "sub_draw": sub_draw}));
        counted["total_fragments"].take()
    };
    assert_eq!(samples(2), 2 * 8 * 8);
    let users = frame.ask("get_resource_usage", json!({"resource_id": "draws"}));
    assert_has(
        &users,
        json!({"usages": [{"event_id": draw, "usage": "Indirect"}], "is_exact": true}),
    );
}

#[test]
fn a_generated_dispatch_has_its_workgroups_and_its_bindings() {
    let Some(frame) = Inspected::of("generated-dispatch") else {
        return;
    };
    let [dispatch] = frame.work();
    let action = frame.ask("get_action", json!({"event_id": dispatch}));
    assert_has(
        &action,
        json!({"flags": ["Dispatch", "Indirect"], "group_counts": [[64, 1, 1]]}),
    );
    let users = frame.ask("get_resource_usage", json!({"resource_id": "output"}));
    assert_has(
        &users,
        json!({"usages": [{"event_id": dispatch, "usage": "ShaderWrite"}], "is_exact": true}),
    );
}

#[test]
fn a_keyframe_leaves_out_the_room_in_which_commands_are_prepared() {
    let Some(frame) = Inspected::of("generated-draws --prepare true") else {
        return;
    };
    frame
        .sandbox
        .vkreel(&format!("trim {REEL} --frames 2 -o trimmed.reel"))
        .exits(0);
    let stored = |record: &vkreel_format::Record| match record.body() {
        vkreel_format::Body::BufferContents(contents) => Some(json!(contents.buffer)),
        _ => None,
    };
    let reader = vkreel_format::Reader::open(&frame.sandbox.path("trimmed.reel")).unwrap();
    let buffers = Vec::from_iter(reader.records_to_reach(2).filter_map(|it| stored(&it.unwrap())));
    let is_stored = ["stream", "prepared"].map(|name| buffers.contains(&frame.id_of(name)));
    assert_eq!(is_stored, [true, false]);
}
