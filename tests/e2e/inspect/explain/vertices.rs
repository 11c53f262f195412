//! The vertices of one instance, sub-draw, view and stream, after each stage.

use super::*;

/// One axis of each position.
fn axis(vertices: &Value, axis: usize) -> Vec<f64> {
    numbers(&vertices["positions"])
        .into_iter()
        .skip(axis)
        .step_by(4)
        .collect()
}

/// The second instance of the second sub-draw, whose vertices have the x 112 to 117.
fn last_instance(frame: &Inspected, draw: &Value, stage: &str, view: Option<u32>) -> Value {
    let arguments = json!({"event_id": draw, "stage": stage, "sub_draw": 1, "instance": 1, "view": view});
    frame.ask("get_post_vs_data", arguments)
}

/// Twice the sum of the triangles' areas.
fn doubled_area(vertices: &Value) -> f64 {
    let [xs, ys] = [0, 1].map(|it| axis(vertices, it));
    let area = |rows: &[f64]| {
        let [a, b, c] = [0, 1, 2].map(|corner| rows[corner] as usize);
        ((xs[b] - xs[a]) * (ys[c] - ys[a]) - (xs[c] - xs[a]) * (ys[b] - ys[a])).abs()
    };
    numbers(&vertices["triangles"]).chunks(3).map(area).sum()
}

fn check_stages(frame: &Inspected, view: Option<u32>) {
    let [strips, squares, both, points] = frame.work();
    let y = f64::from(view.unwrap_or(0));
    let shaded = last_instance(frame, &strips, "vsout", view);
    assert_eq!(axis(&shaded, 0), [112.0, 113.0, 114.0, 115.0, 116.0, 117.0]);
    assert_eq!(axis(&shaded, 1), [y; 6]);

    let emitted = last_instance(frame, &strips, "gsout", view);
    let run = |first: f64| [0.0, 1.0, 2.0, 0.0, 1.0].map(|corner| first + corner);
    assert_eq!(
        axis(&emitted, 0),
        [run(112.0), run(112.0), run(115.0), run(115.0)].concat()
    );
    assert_eq!(axis(&emitted, 1), [y; 20]);
    assert_eq!(axis(&emitted, 2), [[0.0; 5], [1.0; 5], [0.0; 5], [1.0; 5]].concat());
    let strip = |first: f64| [0.0, 1.0, 2.0, 1.0, 3.0, 2.0].map(|row| first + row);
    assert_eq!(
        numbers(&emitted["triangles"]),
        [0.0, 5.0, 10.0, 15.0].map(strip).concat()
    );
    assert_has(
        &emitted,
        json!({"output_topology": "TRIANGLE_STRIP", "view": view, "notes": []}),
    );

    let tessellated = last_instance(frame, &squares, "gsout", view);
    assert_eq!(
        axis(&tessellated, 0),
        [112.0, 112.0, 112.5, 112.5, 115.0, 115.0, 115.5, 115.5]
    );
    assert_eq!(axis(&tessellated, 1), [y, y + 0.5].repeat(4));
    assert_eq!(tessellated["triangles"]["shape"], json!([4, 3]));
    assert_eq!(doubled_area(&tessellated), 1.0);

    // Each of four triangles is emitted twice, and has one more beside it with the same corners.
    let both = last_instance(frame, &both, "gsout", view);
    let patches = Vec::from_iter(axis(&both, 0).into_iter().map(f64::floor));
    assert_eq!(patches, [[112.0; 20], [115.0; 20]].concat());
    assert_eq!(doubled_area(&both), 4.0);

    let points = last_instance(frame, &points, "gsout", view);
    assert_eq!(axis(&points, 0), [114.0, 117.0]);
    assert_has(
        &points,
        json!({"output_topology": "POINT_LIST", "triangles": {"shape": [0, 3]}}),
    );
}

#[test]
fn the_programs_are_valid_and_replay() {
    for program in [
        "staged-vertices",
        "staged-vertices --views 6",
        "wide-vertices",
        "geometry-streams",
        "short-buffers",
    ] {
        Sandbox::new().round_trip(program);
    }
}

#[test]
fn an_instance_is_followed_through_geometry_and_tessellation() {
    let frame = Inspected::of("staged-vertices --frames 1").unwrap();
    check_stages(&frame, None);
    let [strips, ..] = frame.work::<4>();
    let first = frame.ask("get_post_vs_data", json!({"event_id": strips, "stage": "gsout"}));
    assert_eq!(axis(&first, 0), [2.0, 3.0, 4.0, 2.0, 3.0].repeat(2));
}

#[test]
fn thousands_of_patches_keep_their_own_vertices() {
    let frame = Inspected::of("staged-vertices --frames 1 --patches 5000").unwrap();
    let [squares] = frame.work();
    let tessellated = frame.ask("get_post_vs_data", json!({"event_id": squares, "stage": "gsout"}));
    assert_has(
        &tessellated,
        json!({"total_vertices": 20000, "triangles": {"shape": [10000, 3]}}),
    );
    assert_eq!(doubled_area(&tessellated), 2500.0);
}

#[test]
fn tessellated_lines_are_joined() {
    let frame = Inspected::of("staged-vertices --frames 1").unwrap();
    let [_, squares, ..] = frame.work::<4>();
    let stage = "tessellation_evaluation";
    let at = json!({"event_id": squares, "stage": stage, "target": "source"});
    let source = frame.ask("disassemble_shader", at)["disassembly"]
        .as_str()
        .unwrap()
        .replace("quads", "isolines");
    frame.ask(
        "add_experiment",
        json!({"kind": "shader", "event_ids": [squares], "stage": stage, "source": source}),
    );
    let lines = last_instance(&frame, &squares, "gsout", None);
    assert_eq!(axis(&lines, 0), [112.0, 112.5, 115.0, 115.5]);
    let ends = Vec::from_iter(numbers(&lines["lines"]).chunks(2).map(|rows| rows[0] + rows[1]));
    assert_eq!((ends, &lines["output_topology"]), (vec![1.0, 5.0], &json!("LINE_LIST")));
}

#[test]
fn a_view_is_followed_through_every_stage() {
    let Some(frame) = Inspected::of("staged-vertices --frames 1 --views 6") else {
        return;
    };
    check_stages(&frame, Some(2));
    let [strips, ..] = frame.work::<4>();
    assert_eq!(
        axis(&frame.ask("get_post_vs_data", json!({"event_id": strips})), 1),
        [1.0; 3]
    );
    let refusal = frame.refusal("get_post_vs_data", json!({"event_id": strips, "view": 0}));
    assert!(refusal.contains("views [1, 2]"), "{refusal}");
}

#[test]
fn matrices_go_by_columns_and_structs_by_members() {
    let frame = Inspected::of("staged-vertices --frames 1").unwrap();
    let [strips, ..] = frame.work::<4>();
    let shaded = frame.ask("get_post_vs_data", json!({"event_id": strips, "limit": 1}));
    assert_has(
        &shaded["attributes"],
        json!([
            {"name": "gl_Position", "offset": 0},
            {"name": "turn", "type_name": "mat2", "offset": 4, "location": 0},
            {"name": "lights[0].place", "offset": 8, "location": 2},
            {"name": "lights[0].kind", "var_type": "int", "offset": 10, "location": 3},
            {"name": "lights[1].place", "offset": 11, "location": 4},
            {"name": "lights[1].kind", "offset": 13, "location": 5},
        ]),
    );
    assert_eq!(
        numbers(&shaded["vertices"])[4..],
        [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, -7.0, 8.0, 9.0, -10.0]
    );
}

#[test]
fn a_sub_draw_has_its_own_arguments() {
    let frame = Inspected::of("staged-vertices --frames 1").unwrap();
    let [strips, ..] = frame.work::<4>();
    let second = json!({"event_id": strips, "sub_draw": 1});
    assert_has(
        &frame.ask("get_action", second.clone()),
        json!({"num_indices": 6, "num_instances": 2}),
    );
    assert_has(
        &frame.ask("get_draw_call_state", second),
        json!({"vertex_count": 6, "instance_count": 2}),
    );
    for query in ["get_action", "get_draw_call_state"] {
        assert!(
            frame
                .refusal(query, json!({"event_id": strips, "sub_draw": 2}))
                .contains("sub_draw")
        );
    }
}

#[test]
fn each_stream_has_its_own_vertices_and_outputs() {
    let Some(frame) = Inspected::of("geometry-streams --frames 1") else {
        return;
    };
    let [draw] = frame.work();
    for (stream, name, values) in [
        (None, "gl_Position", &[2.0, 0.0, 0.0, 1.0][..]),
        (Some(1), "first", &[1.0, 2.0]),
        (Some(2), "second", &[3.0, 4.0]),
    ] {
        let emitted = frame.ask(
            "get_post_vs_data",
            json!({"event_id": draw, "stage": "gsout", "stream": stream}),
        );
        assert_has(&emitted, json!({"streams": [0, 1, 2], "attributes": [{"name": name}]}));
        assert_eq!(numbers(&emitted["vertices"]), values);
    }
    let refusal = frame.refusal(
        "get_post_vs_data",
        json!({"event_id": draw, "stage": "gsout", "stream": 3}),
    );
    assert!(refusal.contains("streams 0, 1, 2"), "{refusal}");
}

#[test]
fn wide_numbers_and_long_arrays_are_exact() {
    let frame = Inspected::of("wide-vertices --frames 1").unwrap();
    let [draw] = frame.work();
    let shaded = frame.ask("get_post_vs_data", json!({"event_id": draw}));
    assert_eq!(each(&shaded["attributes"], "bits"), json!([32, 64, 64, 64, 32]));
    assert_eq!(shaded["vertex_stride"], 16 + 24 + 17 * 16);
    let row = shaded["vertices"][2].as_array().unwrap();
    assert_eq!(
        row[4..7],
        [json!(0.1), json!((1u64 << 63) + 3), json!(-(1i64 << 62) - 1)]
    );
    assert_eq!((row.len(), &row[74]), (75, &json!(16.0)));
}

#[test]
fn what_lies_outside_its_buffer_is_marked_and_reported() {
    let Some(frame) = Inspected::of("short-buffers --frames 1") else {
        return;
    };
    let [draw] = frame.work();
    let text = |array: &Value| format!("{:?}", numbers(array));
    let mesh = frame.ask("get_mesh", json!({"event_id": draw}));
    let missing = f64::from(u32::MAX - 1);
    assert_eq!(
        numbers(&mesh["indices"]),
        [0.0, 1.0, 2.0, 1.0, 2.0, 3.0, missing, missing, missing]
    );
    assert_has(&mesh, json!({"triangle_count": 2, "missing_indices": 3}));
    let [start, kind] = [0, 1].map(|index| &mesh["attributes"][index]);
    assert_eq!(text(&start["values"]), "[0.0, 3.0, 4.0, NaN]");
    assert_eq!(numbers(&start["missing_rows"]), [3.0]);
    assert_eq!(numbers(&kind["missing_rows"]), [0.0, 1.0, 2.0, 3.0]);

    let inputs = frame.ask(
        "get_post_vs_data",
        json!({"event_id": draw, "stage": "vsin", "limit": 2}),
    );
    assert_eq!(text(&inputs["vertices"]), "[0.0, NaN, 3.0, NaN]");
    let shaded = frame.ask("get_post_vs_data", json!({"event_id": draw}));
    assert_eq!(
        format!("{:?}", axis(&shaded, 0)),
        "[2.0, 5.0, 6.0, 5.0, 6.0, 2.0, NaN, NaN, NaN]"
    );
    assert_eq!(shaded["notes"], mesh["notes"]);
    for (note, words) in (0..).zip([
        "3 of the draw's 9 indices lie past the end of 'indices'",
        "'start' lies past the end of 'starts' for 1 of 4 vertices",
        "'kind' has no values, since no buffer is bound to slot 1",
    ]) {
        assert!(
            mesh["notes"][note].as_str().unwrap().contains(words),
            "{}",
            mesh["notes"]
        );
    }
}

#[test]
fn a_buffer_decodes_as_alpha_as_depth_and_as_blocks() {
    let frame = Inspected::of("wide-vertices --frames 1").unwrap();
    // The buffer starts with the floats 2 and 3, which are the bytes 00 00 00 40 and 00 00 40 40.
    let values = |format: &str| {
        let arguments = json!({"resource_id": "starts", "length": 8, "format": format});
        frame.ask("get_buffer_data", arguments)["values"].take()
    };
    let quarter = f64::from(64f32 / 255.0);
    assert_eq!(
        numbers(&values("A8_UNORM")),
        [0.0, 0.0, 0.0, quarter, 0.0, 0.0, quarter, quarter]
    );
    assert_eq!(numbers(&values("D32_SFLOAT")), [2.0, 3.0]);
    assert_eq!(numbers(&values("S8_UINT")), [0.0, 0.0, 0.0, 64.0, 0.0, 0.0, 64.0, 64.0]);
    // As BC1, the second colour has 8 of 31 in red, and the last texel of each of the last two rows has its index.
    let reds = Vec::from_iter(numbers(&values("BC1_RGB_UNORM_BLOCK")).into_iter().step_by(3));
    let lit = Vec::from_iter((0..16).filter(|texel| reds[*texel] != 0.0));
    assert_eq!(lit, [11, 15]);
    assert!((reds[11] - 8.0 / 31.0).abs() < 0.004, "{reds:?}");
}
