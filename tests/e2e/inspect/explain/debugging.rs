//! The shader debugger, and vertices after their shaders.

use super::*;

/// The line and the value of each assignment to a variable.
fn assigned(trace: &Value, variable: &str) -> Value {
    let steps = trace["steps"].as_array().unwrap().iter();
    let own = steps.filter(|step| step["is_assignment"] == true && step["variable"] == variable);
    own.map(|step| json!([step["line"], step["value"]])).collect()
}

#[test]
fn a_fragment_is_followed_line_by_line() {
    let Some(frame) = Inspected::of("debugged-shaders --frames 1") else {
        return;
    };
    let [_, draw, _] = frame.work();
    let debug = |x: u32, y: u32| frame.ask("debug_shader_at_pixel", json!({"x": x, "y": y, "event_id": draw}));

    let plain = debug(20, 20);
    assert_has(
        &assigned(&plain, "total"),
        json!([[16, 0], [18, 0], [18, 0.2f32], [18, 0.4f32]]),
    );
    assert_has(
        &plain,
        json!({"first_nan": null, "matches_untouched": true, "is_truncated": false}),
    );
    assert_eq!(
        [&plain["output_rgba"], &plain["current_pixel_rgba"]].map(bytes),
        [[102, 51, 0, 255]; 2]
    );
    assert!(
        plain["source_files"][0]["text"]
            .as_str()
            .unwrap()
            .contains("float weigh(int index)")
    );

    let long = debug(62, 20);
    assert_has(
        &long,
        json!({"is_truncated": true, "matches_untouched": true, "output_rgba": {"r": 0.4f32}}),
    );
    let counted = assigned(&long, "i");
    assert!((0..100).all(|index| counted[index] == json!([17, index])), "{counted}");

    let broken = frame.ask("debug_shader_at_pixel", json!({"x": 20, "y": 60}));
    assert_has(
        &broken["steps"][broken["first_nan"].as_u64().unwrap() as usize],
        json!({"operation": "Sqrt", "line": 20}),
    );
    assert_has(
        &debug(2, 20),
        json!({"is_discarded": true, "failure_reason": "shader_discarded", "outputs": []}),
    );
    let hidden = frame.ask(
        "debug_shader_at_pixel",
        json!({"x": 20, "y": 20, "event_id": draw, "fragment_index": 1}),
    );
    assert_has(
        &hidden,
        json!({"failure_reason": "depth_test_failed", "output_rgba": {"g": 1}}),
    );
}

#[test]
fn vertices_and_compute_invocations_give_their_known_values() {
    let Some(frame) = Inspected::of("debugged-shaders --frames 1") else {
        return;
    };
    let [dispatch, draw, shrunk] = frame.work();
    let corners = [
        [-1.0, -1.0],
        [1.0, -1.0],
        [-1.0, 1.0],
        [-1.0, 1.0],
        [1.0, -1.0],
        [1.0, 1.0],
    ];
    let positions = |scale: f64, z: f64| corners.map(|[x, y]| [x * scale, y * scale, z, 2.0]).concat();
    let shaded = frame.ask("get_post_vs_data", json!({"event_id": draw, "instance": 1}));
    assert_eq!(numbers(&shaded["positions"]), positions(2.0, 1.5));
    assert_eq!(numbers(&shaded["triangles"]), [0.0, 1.0, 2.0, 2.0, 1.0, 5.0]);
    assert_has(
        &shaded["attributes"],
        json!([{"system_value": "Position"}, {"name": "shade", "offset": 4}]),
    );
    let stage = |event, stage, key: &str| {
        numbers(&frame.ask("get_post_vs_data", json!({"event_id": event, "stage": stage}))[key])
    };
    assert_eq!(stage(&draw, "vsin", "vertices"), corners.concat());
    assert_eq!(stage(&shrunk, "gsout", "positions"), positions(1.0, 0.5));

    let vertex = frame.ask("debug_vertex", json!({"event_id": draw, "vertex": 4, "instance": 1}));
    assert_has(&assigned(&vertex, "depth"), json!([[9, 0.75]]));
    assert_has(
        &vertex,
        json!({"matches_untouched": true, "outputs": [{"value": [2, -2, 1.5, 2]}, {"value": 1}]}),
    );

    let computed = frame.ask("debug_compute", json!({"event_id": dispatch, "invocation": [3, 1]}));
    assert_has(&assigned(&computed, "large"), json!([[17, -30_000_000_000i64]]));
    assert_has(&assigned(&computed, "results[7]"), json!([[19, -22]]));
    assert_eq!(computed["matches_untouched"], true);
    assert!(
        frame
            .refusal("debug_compute", json!({"event_id": dispatch, "invocation": [4]}))
            .contains("4 x 2 x 1")
    );
}
