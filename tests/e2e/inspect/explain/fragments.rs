//! Fragments that are hard to tell apart, to draw again, or to follow back.

use super::*;

impl Inspected {
    /// The entries of a history that passes its own checks, from the first of a draw on.
    #[track_caller]
    fn drawn(&self, arguments: Value) -> Value {
        let history = self.ask("pixel_history", arguments);
        assert_eq!(history["doubtful_events"], json!([]), "{}", history["notes"]);
        let entries = history["modifications"].as_array().unwrap().iter().cloned();
        entries.skip_while(|entry| entry["kind"] != "draw").collect()
    }
}

fn colors(entries: &Value, key: &str) -> Vec<[u8; 4]> {
    entries
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| bytes(&entry[key]))
        .collect()
}

#[test]
fn primitives_without_numbers_are_told_apart() {
    for stage in ["geometry", "mesh"] {
        let Some(frame) = Inspected::of(&format!("unnumbered-primitives --frames 1 --stage {stage}")) else {
            continue;
        };
        let entries = frame.drawn(json!({"x": 9, "y": 7}));
        assert_eq!(
            each(&entries, "failure_reasons"),
            json!([[], [], [], ["depth_test_failed"], ["depth_clipped"]])
        );
        let sums = [[10, 0], [10, 20], [20, 20], [20, 20], [20, 20]];
        assert_eq!(
            colors(&entries, "post_value"),
            sums.map(|[red, green]| [red, green, 0, 255])
        );
        for (index, output) in [[10, 0, 0, 0], [0, 20, 0, 0], [10, 0, 0, 0], [0, 0, 40, 0], [80; 4]]
            .into_iter()
            .enumerate()
        {
            let trace = frame.ask(
                "debug_shader_at_pixel",
                json!({"x": 9, "y": 7, "fragment_index": index}),
            );
            assert_eq!(bytes(&trace["output_rgba"]), output, "{stage} {index}");
        }
    }
}

#[test]
fn the_debugger_needs_no_attachment() {
    let frame = Inspected::of("no-attachments --frames 1").unwrap();
    let [draw] = frame.work();
    let trace = frame.ask("debug_shader_at_pixel", json!({"x": 5, "y": 3, "event_id": draw}));
    let mut steps = trace["steps"].as_array().unwrap().iter();
    assert_has(
        steps.find(|step| step["variable"] == "number").unwrap(),
        json!({"value": 3 * 64 + 5}),
    );
    assert_has(&trace, json!({"matches_untouched": true}));
    assert!(
        frame
            .refusal("debug_shader_at_pixel", json!({"x": 64, "y": 3, "event_id": draw}))
            .contains("64 x 64")
    );
}

#[test]
fn a_sub_draw_and_a_view_can_be_picked() {
    for (views, view) in [(0, None), (6, Some(2))] {
        let frame = Inspected::of(&format!("sub-draws --frames 1 --views {views}")).unwrap();
        let [draw, _] = frame.work();
        let at = |sub_draw: Option<u32>| json!({"x": 4, "y": 6, "event_id": draw, "view": view, "sub_draw": sub_draw});
        let picked = [0, 1].map(|sub_draw| bytes(&frame.ask("pick_pixel", at(Some(sub_draw)))["rgba"]));
        assert_eq!(picked, [[10, 0, 0, 255], [10, 20, 0, 255]]);
        assert_eq!(each(&frame.drawn(at(None)), "sub_draw"), json!([0, 1]));
        assert_eq!(colors(&frame.drawn(at(Some(0))), "post_value"), [[10, 0, 0, 255]]);
        let debugged =
            [0, 1].map(|sub_draw| bytes(&frame.ask("debug_shader_at_pixel", at(Some(sub_draw)))["output_rgba"]));
        assert_eq!(debugged, [[10, 0, 0, 0], [0, 20, 0, 0]]);
        assert!(
            frame
                .refusal("debug_shader_at_pixel", at(Some(2)))
                .contains("no such fragment")
        );
        assert!(frame.refusal("pick_pixel", at(Some(3))).contains("0 to 2"));

        let explain = |sub_draw| {
            frame.ask(
                "explain_draw",
                json!({"event_id": draw, "view": view, "sub_draw": sub_draw}),
            )
        };
        let top_half = json!({"x": 0, "y": 0, "width": 64, "height": 32});
        assert_has(&explain(1), json!({"verdict": "visible", "changed_region": top_half}));
        assert_has(
            &explain(1)["stages"][0],
            json!({"name": "rasterized", "count": 64 * 32}),
        );
        assert_has(&explain(2), json!({"verdict": "off_screen"}));

        let overdraw = frame.ask(
            "analyze_overdraw",
            json!({"event_ids": [draw], "view": view, "sub_draw": 1}),
        );
        assert_has(&overdraw, json!({"max_overdraw": 1, "covered_pixels": 64 * 32}));
        let layers = if views == 0 { vec![0] } else { vec![1, 2] };
        let expected = json!({"max_overdraw": 2, "covered_pixels": 3 * 32 * 32 * layers.len(), "layers": layers});
        assert_has(&frame.ask("analyze_overdraw", json!({"event_ids": [draw]})), expected);
        let refusal = frame.refusal("pick_pixel", json!({"x": 0, "y": 0, "view": 0}));
        assert!(
            refusal.contains(if views == 0 { "no multiview" } else { "[1, 2]" }),
            "{refusal}"
        );
    }
}

#[test]
fn very_many_fragments_are_estimated_and_say_so() {
    let frame = Inspected::of("sub-draws --frames 1").unwrap();
    let entries = frame.drawn(json!({"x": 40, "y": 50}));
    assert_eq!(each(&entries, "instance_index"), Value::from_iter(3..603));
    assert_eq!(each(&entries, "is_computed"), json!(vec![true; 600]));
    assert_eq!(colors(&entries, "post_value")[598..], [[0, 0, 0, 255], [0, 0, 40, 255]]);
}

#[test]
fn the_program_keeps_its_own_query_results_while_vkreel_counts() {
    let Some(frame) = Inspected::of("counted-condition --frames 1") else {
        return;
    };
    assert_eq!(
        colors(&frame.drawn(json!({"x": 9, "y": 12})), "post_value"),
        [[255, 0, 0, 255], [0, 255, 0, 255]]
    );
    assert_has(&frame.ask("analyze_overdraw", json!({})), json!({"max_overdraw": 2}));
}

#[test]
fn a_later_subpass_does_not_resolve_early_or_twice() {
    const RED: [u8; 4] = [255, 0, 0, 255];
    const GREEN: [u8; 4] = [0, 255, 0, 255];
    let frame = Inspected::of("resolved-input --frames 1").unwrap();
    let [turning, _] = frame.work();
    let at = |image| json!({"x": 9, "y": 12, "resource_id": image});
    assert_eq!(
        frame.pixel(json!({"x": 9, "y": 12, "resource_id": "canvas", "event_id": turning})),
        [1.0, 0.0, 0.0, 1.0]
    );
    assert_eq!(colors(&frame.drawn(at("samples")), "shader_output"), [GREEN]);
    let history = frame.ask("pixel_history", at("canvas"))["modifications"].take();
    assert_eq!(each(&history, "kind"), json!(["clear", "resolve", "draw"]));
    assert_eq!(colors(&history, "post_value"), [RED, GREEN, [0, 0, 255, 255]]);
    let hops = frame.ask("trace_pixel", json!({"x": 40, "y": 40, "resource_id": "canvas"}))["hops"].take();
    assert_has(
        &hops,
        json!([{"kind": "resolve"}, {"event_id": turning, "sample": 0}, {"kind": "clear", "resource_name": "canvas"}]),
    );
}

#[test]
fn a_trace_follows_faces_mip_levels_and_depth() {
    let frame = Inspected::of("look-ups --frames 2").unwrap();
    let [sky, tiles, depth, reading] = frame.work();
    // The direction meets face 3 at (0.775, 0.65), and pixel 20 repeats texel 4 of a level with 16.
    let hops = json!([
        {"event_id": reading},
        {"event_id": sky, "mip": 1, "layer": 3, "x": 24, "y": 20},
        {"event_id": tiles, "mip": 2, "x": 4, "y": 9},
        {"event_id": depth, "aspect": "depth", "x": 21, "y": 11},
    ]);
    assert_has(
        &frame.ask("trace_pixel", json!({"x": 20, "y": 9})),
        json!({"hops": hops}),
    );
}

#[test]
fn a_view_reads_through_its_format_and_its_swizzle() {
    let frame = Inspected::of("look-ups --frames 1").unwrap();
    let pick = |name| frame.ask("pick_pixel", json!({"x": 1, "y": 1, "resource_id": name}));
    assert_eq!(bytes(&pick("swapped words")["rgba"]), [153, 255, 0, 51]);
    assert_has(&pick("swapped words"), json!({"format": "R8G8B8A8_UNORM"}));
    assert_has(
        &pick("words")["rgba_uint"],
        json!({"r": u32::from_le_bytes([51, 102, 153, 204])}),
    );
}

#[test]
fn a_pass_with_hidden_samples_stays_valid_where_it_is_cut() {
    let Some(frame) = Inspected::of("hidden-samples --frames 1") else {
        return;
    };
    assert_eq!(
        colors(&frame.drawn(json!({"x": 9, "y": 20})), "post_value"),
        [[255, 0, 0, 255], [0, 255, 0, 255]]
    );
}

#[test]
fn draws_that_write_feedback_are_measured_and_write_it_once() {
    let Some(frame) = Inspected::of("transform-feedback --frames 1") else {
        return;
    };
    let [red, green, _] = frame.work();
    assert_eq!(
        colors(&frame.drawn(json!({"x": 9, "y": 12})), "shader_output"),
        [[255, 0, 0, 255], [0, 255, 0, 255]]
    );
    assert_eq!(
        colors(&frame.drawn(json!({"x": 9, "y": 44})), "post_value"),
        [[0, 255, 0, 255]]
    );
    for after_tests in [false, true] {
        let overdraw = frame.ask("analyze_overdraw", json!({"after_tests": after_tests}));
        assert_has(&overdraw, json!({"total_fragments": 3 * 16 * 16, "notes": []}));
    }
    assert_has(
        &frame.ask("explain_draw", json!({"event_id": red})),
        json!({"changed_pixels": 16 * 16, "notes": []}),
    );

    frame.ask(
        "add_experiment",
        json!({"kind": "flat_color", "color": [0, 0, 1, 1], "event_ids": [green]}),
    );
    assert_eq!(
        [12, 44].map(|y| frame.pixel(json!({"x": 9, "y": y}))),
        [[0.0, 0.0, 1.0, 1.0], [0.0, 1.0, 0.0, 1.0]]
    );
    let counter = |event_id: &Value| {
        let arguments = json!({"resource_id": "counter", "format": "R32_UINT", "event_id": event_id});
        numbers(&frame.ask("get_buffer_data", arguments)["values"])
    };
    assert_eq!([counter(&green), counter(&Value::Null)], [[0.0], [12.0 * 36.0]]);
}
