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
fn queries_say_what_they_cannot_know_of_generated_draws() {
    let Some(frame) = Inspected::of("generated-draws") else {
        return;
    };
    let [draw] = frame.work();
    let history = frame.ask("pixel_history", json!({"x": 16, "y": 20}));
    assert_has(
        &history["modifications"],
        json!([{"kind": "clear"}, {"event_id": draw, "pre_value": {"b": 0}, "post_value": {"b": 1}}]),
    );
    assert!(history["notes"].to_string().contains("generated commands"), "{history}");
    let state = frame.ask("get_pipeline_state", json!({"event_id": draw}));
    assert!(
        state["warnings"]
            .to_string()
            .contains("its own pipeline, push constants"),
        "{state}"
    );
    for (query, arguments) in [
        ("debug_shader_at_pixel", json!({"x": 16, "y": 20})),
        ("explain_draw", json!({"event_id": draw})),
        ("get_post_vs_data", json!({"event_id": draw})),
    ] {
        let error = frame.frame.call(query, arguments).err().unwrap().to_string();
        assert!(error.contains("the GPU reads from a buffer"), "{query}: {error}");
    }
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
