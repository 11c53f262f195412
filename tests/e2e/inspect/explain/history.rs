//! Pixel history, tracing and overdraw.

use super::*;

#[test]
fn stacked_quads_are_listed_counted_and_traced() {
    let frame = Inspected::of("stacked-quads --frames 1 --quads 7").unwrap();
    let [quads @ .., instanced, mirror] = &frame.work::<9>();
    let history =
        |x, y| frame.ask("pixel_history", json!({"x": x, "y": y, "resource_id": "scene"}))["modifications"].take();
    let colors =
        |list: &Value, key| Vec::from_iter(list.as_array().unwrap()[1..].iter().map(|entry| bytes(&entry[key])));

    let stacked = history(10, 12);
    assert_eq!(each(&stacked, "event_id").as_array().unwrap()[1..], *quads);
    assert_eq!(
        colors(&stacked, "post_value"),
        Vec::from_iter((1..=7).map(|count| [16 * count, 0, 0, 255]))
    );
    assert_eq!(colors(&stacked, "shader_output"), [[16, 0, 0, 0]; 7]);

    // The second triangle of each instance has the bottom right corner.
    let fragments = history(46, 22);
    let fragment =
        |index| json!({"event_id": instanced, "instance_index": index, "primitive_id": 1, "is_computed": false});
    assert_has(
        &fragments,
        json!([{"kind": "clear"}, fragment(0), fragment(1), fragment(2)]),
    );
    assert_eq!(
        colors(&fragments, "pre_value"),
        [0, 10, 30].map(|green| [0, green, 0, 255])
    );
    assert_eq!(
        colors(&fragments, "post_value"),
        [10, 30, 70].map(|green| [0, green, 0, 255])
    );
    assert_has(&history(0, 0), json!([{"kind": "clear"}]));

    let overdraw = frame.ask("analyze_overdraw", json!({}));
    let expected = (0..64 * 64).map(|at| match (at % 64, at / 64) {
        (8..24, 8..24) => 7.0,
        (32..48, 8..24) => 3.0,
        _ => 0.0,
    });
    assert_eq!(numbers(&overdraw["counts"]), Vec::from_iter(expected));
    assert_has(
        &overdraw,
        json!({"name": "scene", "max_overdraw": 7, "average_overdraw": 5, "covered_pixels": 512}),
    );

    let trace = frame.ask("trace_pixel", json!({"x": 17, "y": 41, "resource_id": "canvas"}));
    let hops = json!([
        {"kind": "copy", "resource_name": "canvas", "depth": 0},
        {"event_id": mirror, "resource_name": "mirrored", "x": 17, "y": 22, "is_scene_draw": false},
        {"event_id": instanced, "resource_name": "scene", "x": 46, "y": 22, "parent": 1, "is_scene_draw": true},
        {"kind": "clear", "parent": 1},
    ]);
    assert_has(&trace, json!({"draws": [instanced], "hops": hops}));
    assert!(
        frame
            .refusal("pixel_history", json!({"x": 64, "y": 0}))
            .contains("0 to 63")
    );
}

#[test]
fn a_hidden_instance_fails_the_depth_test_with_any_number_of_samples() {
    for (samples, image) in [(1, "canvas"), (4, "multisampled")] {
        let Some(frame) = Inspected::of(&format!("debugged-shaders --frames 1 --samples {samples}")) else {
            return;
        };
        let [_, draw, culled] = frame.work();
        let history = frame.ask("pixel_history", json!({"x": 20, "y": 20, "resource_id": image}));
        let expected = json!([
            {"kind": "clear", "post_value": {"depth": 1}},
            {"event_id": draw, "instance_index": 0, "passed": true, "pre_value": {"depth": 1}, "post_value": {"depth": 0.25}},
            {"event_id": draw, "instance_index": 1, "failure_reasons": ["depth_test_failed"], "shader_output": {"g": 1, "depth": 0.75}},
            {"event_id": culled, "failure_reasons": ["backface_culled"]},
        ]);
        assert_has(&history, json!({"modifications": expected, "notes": []}));
        assert_eq!(bytes(&history["modifications"][2]["post_value"]), [102, 51, 0, 255]);
        assert_eq!(
            frame.ask("trace_pixel", json!({"x": 20, "y": 20, "resource_id": "canvas"}))["draws"],
            json!([draw])
        );
        let counted = frame.ask("analyze_overdraw", json!({"event_ids": [draw]}));
        assert_eq!(numbers(&counted["counts"])[20 * 64 + 20], 2.0);
    }
}

#[test]
fn history_ends_with_the_pixel_however_a_pass_is_made() {
    for program in [
        "subpasses",
        "secondaries",
        "suspended-rendering",
        "multiview",
        "indirect-draws",
        "shader-objects",
    ] {
        let Some(frame) = Inspected::of(&format!("{program} --frames 1")) else {
            continue;
        };
        let draws = frame.ask("search_actions", json!({"flags": ["Drawcall"]}));
        let draw = &draws["matches"].as_array().unwrap().last().unwrap()["event_id"];
        let spot = frame.ask("analyze_overdraw", json!({"event_ids": [draw]}))["hotspots"][0]["pixel"].take();
        let place = json!({"x": spot[0], "y": spot[1], "event_id": draw});
        let history = frame.ask("pixel_history", place.clone());
        let last = history["modifications"].as_array().unwrap().last().unwrap();
        assert_has(
            last,
            json!({"event_id": draw, "passed": true, "post_value": frame.ask("pick_pixel", place)["rgba"]}),
        );
        assert_eq!(bytes(&last["shader_output"]), bytes(&last["post_value"]), "{program}");
    }
}
