//! The debugger, edits and printing in the stages of tessellation, geometry, meshes and rays.

use super::*;

/// The value of one of a trace's `inputs` or `outputs`.
#[track_caller]
fn named<'a>(trace: &'a Value, side: &str, name: &str) -> &'a Value {
    let found = trace[side].as_array().unwrap().iter().find(|it| it["name"] == name);
    &found.unwrap_or_else(|| panic!("no {name} in {}", trace[side]))["value"]
}

#[track_caller]
pub(super) fn assert_values(trace: &Value, side: &str, expected: Value) {
    for (name, value) in expected.as_object().unwrap() {
        assert_has(named(trace, side, name), value.clone());
    }
}

/// The program with whole pipelines, with pipelines from libraries, and with shader objects.
fn with_each_linking(program: &str) -> impl Iterator<Item = Inspected> {
    let inspected = move |linking| Inspected::of(&format!("{program} --frames 1 --linking {linking}"));
    ["whole", "libraries", "objects"].into_iter().filter_map(inspected)
}

fn words(frame: &Inspected, event_id: &Value) -> Vec<f64> {
    numbers(
        &frame.ask(
            "get_buffer_data",
            json!({"resource_id": "output", "event_id": event_id, "dtype": "uint32"}),
        )["values"],
    )
}

#[test]
fn the_programs_are_valid_and_replay() {
    Sandbox::new().round_trip("tiled-meshes");
    Sandbox::new().round_trip("ray-relay");
}

#[test]
fn a_ray_is_followed_through_every_stage() {
    let Some(frame) = Inspected::of("ray-relay --frames 2") else {
        return;
    };
    let [launch, _] = frame.work();
    let follow = |x: u32| {
        let trace = frame.ask("debug_ray", json!({"event_id": launch, "x": x}));
        assert_has(&trace, json!({"matches_untouched": true, "is_truncated": false}));
        trace["invocations"].clone()
    };
    let at_box = follow(1);
    assert_has(
        &at_box,
        json!([
            {"stage": "ray_generation", "caller": null, "depth": 0},
            {"stage": "intersection", "caller": 0, "call": 0, "instance": 1, "ending": "returned"},
            {"stage": "any_hit", "caller": 1, "call": 0, "depth": 2, "hit_t": 1.25, "ending": "returned"},
            {"stage": "closest_hit", "caller": 0, "instance": 1, "primitive_id": 0, "geometry_index": 0},
            {"stage": "callable", "caller": 3, "call": 0},
            {"stage": "miss", "caller": 3, "call": 1, "shader_index": 1},
        ]),
    );
    let ray = &at_box[0]["calls"][0];
    assert_has(
        &each(&ray["arguments"], "value"),
        json!([0, 255, 0, 1, 0, [2.25, 0.5, -1], 0, [0, 0, 1], 4]),
    );
    let cast = &at_box[0]["steps"][ray["steps_before"].as_u64().unwrap() as usize - 1];
    assert_has(cast, json!({"operation": "TraceRayKHR", "line": 16}));
    assert_has(&each(&at_box[1]["calls"][0]["arguments"], "value"), json!([1.25, 7]));
    assert_values(&at_box[1], "outputs", json!({"place": [0.5, 0.75]}));
    assert_values(&at_box[2], "outputs", json!({"payload.value": 1}));
    assert_values(
        &at_box[3],
        "inputs",
        json!({"place": [0.5, 0.75], "payload.value": 1, "payload.t": -1}),
    );
    assert_values(&at_box[3], "outputs", json!({"payload.value": 617, "payload.t": 1.25}));
    assert_values(&at_box[4], "inputs", json!({"number": 203}));
    assert_values(&at_box[4], "outputs", json!({"number": 609}));
    assert_values(&at_box[5], "outputs", json!({"payload": 7}));
    assert_eq!(words(&frame, &launch), [314.0, 617.0, 6.0, 5.0]);

    let ended = json!([{}, {"stage": "any_hit", "ending": "terminated_ray"}, {"stage": "closest_hit"}, {}, {}]);
    assert_has(&follow(0), ended);
    let through = follow(2);
    assert_has(
        &through,
        json!([{}, {"ending": "ignored_intersection", "instance": 2}, {"stage": "miss", "shader_index": 0}]),
    );
    assert_values(&through[2], "outputs", json!({"payload.value": 6}));

    let quick = frame.ask(
        "debug_ray",
        json!({"event_id": launch, "x": 3, "stage": "miss", "ray": 0}),
    );
    assert_has(&quick["invocations"], json!([{"step_count": 0}, {"step_count": 4}]));
    assert!(
        frame
            .refusal("debug_ray", json!({"event_id": launch, "x": 4}))
            .contains("0 to 3")
    );
    assert!(
        frame
            .refusal("debug_ray", json!({"event_id": launch, "ray": 1}))
            .contains("0 to 0")
    );
}

#[test]
fn each_shader_of_a_ray_pipeline_can_be_edited() {
    let Some(frame) = Inspected::of("ray-relay --frames 1") else {
        return;
    };
    let [first, second] = frame.work();
    let edit = |stage: &str, index: u32, old: &str, new: &str| {
        let shown = json!({"event_id": first, "stage": stage, "index": index, "target": "source"});
        let shown = frame.ask("disassemble_shader", shown);
        assert_has(&shown, json!({"is_editable": true}));
        let source = shown["disassembly"].as_str().unwrap().replace(old, new);
        frame.ask(
            "add_experiment",
            json!({"kind": "shader", "event_ids": [first], "stage": stage, "index": index, "source": source}),
        );
        words(&frame, &first)
    };
    assert_eq!(edit("miss", 1, "record.value", "20"), [327.0, 630.0, 6.0, 5.0]);
    assert_eq!(edit("miss", 0, "record.value", "30"), [327.0, 630.0, 31.0, 30.0]);
    assert_eq!(edit("callable", 0, "*=", "+="), [126.0, 227.0, 31.0, 30.0]);
    assert_eq!(edit("intersection", 0, "0.75", "1.0"), [126.0, 228.0, 31.0, 30.0]);
    assert_eq!(edit("any_hit", 0, "== 0", "< 2"), [126.0, 228.0, 31.0, 30.0]);
    assert_eq!(edit("closest_hit", 0, "+ shadow", ""), [106.0, 208.0, 31.0, 30.0]);
    assert_eq!(
        edit("ray_generation", 0, "] = payload", "] = 2 * payload"),
        [212.0, 416.0, 62.0, 60.0]
    );
    assert_eq!(words(&frame, &second), [314.0, 617.0, 6.0, 5.0]);
    let trace = frame.ask("debug_ray", json!({"event_id": first, "x": 1}));
    assert_has(
        &trace["invocations"],
        json!([{}, {"stage": "intersection"}, {"ending": "terminated_ray"}, {"stage": "closest_hit", "caller": 0}, {}, {}]),
    );
}

#[test]
fn a_hit_keeps_its_instance_when_its_shader_casts_a_ray_at_another() {
    let Some(frame) = Inspected::of("ray-relay --frames 1") else {
        return;
    };
    let [launch, _] = frame.work();
    let source = r#"#version 460
        #extension GL_EXT_ray_tracing : require
        #extension GL_EXT_debug_printf : require
        layout(binding = 0) uniform accelerationStructureEXT scene;
        layout(location = 1) rayPayloadEXT uint shadow;
        void main() {
            uint flags = gl_RayFlagsOpaqueEXT | gl_RayFlagsSkipClosestHitShaderEXT;
            traceRayEXT(scene, flags, 255, 0, 1, 1, vec3(4.75, 0.5, -2), 0, vec3(0, 0, 1), 8, 1);
            debugPrintfEXT("back");
        }"#;
    frame.ask(
        "add_experiment",
        json!({"kind": "shader", "stage": "rchit", "source": source}),
    );
    let trace = frame.ask("debug_ray", json!({"event_id": launch}));
    assert_has(
        &trace["invocations"][2],
        json!({"stage": "closest_hit", "instance": 0, "hit_t": 1}),
    );
    let prints = frame.ask("list_shader_prints", json!({"stage": "rchit", "invocation": [0]}));
    assert_has(&prints["events"][0]["messages"], json!([{"instance": 0}]));
}

#[test]
fn a_late_ray_of_many_is_followed_alone() {
    let Some(frame) = Inspected::of("ray-relay --frames 1") else {
        return;
    };
    let [launch, _] = frame.work();
    let shown = frame.ask(
        "disassemble_shader",
        json!({"event_id": launch, "stage": "rgen", "target": "source"}),
    );
    let source = shown["disassembly"].as_str().unwrap();
    let source = source.replace("    traceRayEXT", "for (int i = 0; i < 1000; i++) traceRayEXT");
    frame.ask("add_experiment", json!({"kind": "shader", "source": source}));
    let all = frame.ask("debug_ray", json!({"event_id": launch, "x": 1, "limit": 0}));
    assert_has(&all, json!({"is_truncated": true, "matches_untouched": true}));
    assert_eq!(all["invocations"][0]["calls"].as_array().unwrap().len(), 1000);
    let late = frame.ask("debug_ray", json!({"event_id": launch, "x": 1, "ray": 999}));
    assert_has(
        &late["invocations"],
        json!([{}, {"call": 999}, {}, {"call": 999, "is_truncated": false}, {}, {}]),
    );
    // Each ray makes the value odd, and adds 616.
    assert_values(&late["invocations"][3], "outputs", json!({"payload.value": 616_001}));
}

#[test]
fn an_edited_launch_leaves_the_compute_state_alone() {
    let Some(frame) = Inspected::of("ray-pipeline --frames 2") else {
        return;
    };
    let [launch, _] = frame.work();
    let buffers = || {
        let all = frame.ask("list_buffers", json!({}))["buffers"].take();
        let outputs = all.as_array().unwrap().iter().filter(|it| it["name"] == "output");
        Vec::from_iter(
            outputs.map(|it| frame.ask("get_buffer_data", json!({"resource_id": it["resource_id"]}))["data"].take()),
        )
    };
    let before = buffers();
    let source = frame.ask(
        "disassemble_shader",
        json!({"event_id": launch, "stage": "miss", "target": "glsl"}),
    );
    frame.ask(
        "add_experiment",
        json!({"kind": "shader", "stage": "miss", "source": source["disassembly"]}),
    );
    assert!(before.len() == 2 && buffers() == before);
}

#[test]
fn a_launch_that_finds_its_tables_in_a_buffer_is_followed() {
    let Some(frame) = Inspected::of("ray-pipeline --indirect true --frames 1") else {
        return;
    };
    let [launch, _] = frame.work();
    for (x, stage, payload) in [(0, "miss", 5), (10, "closest_hit", 1007)] {
        let trace = frame.ask("debug_ray", json!({"event_id": launch, "x": x, "y": 10}));
        let invocations = json!([{}, {"stage": stage, "outputs": [{"value": payload}]}]);
        assert_has(&trace, json!({"matches_untouched": true, "invocations": invocations}));
    }
}

#[test]
fn tessellation_and_geometry_shaders_give_their_known_values() {
    with_each_linking("staged-vertices").for_each(|frame| check_tessellation_and_geometry(&frame));
}

fn check_tessellation_and_geometry(frame: &Inspected) {
    let [strips, squares, both, _] = frame.work();
    let ask = |query, mut arguments: Value| {
        (arguments["sub_draw"], arguments["instance"]) = (1.into(), 1.into());
        let trace = frame.ask(query, arguments);
        assert_has(&trace, json!({"matches_untouched": true}));
        trace
    };
    let corners = json!([[115, 0, 0, 1], [116, 0, 0, 1], [117, 0, 0, 1]]);
    let geometry = ask(
        "debug_geometry",
        json!({"event_id": strips, "primitive": 1, "invocation": 1}),
    );
    assert_values(
        &geometry,
        "inputs",
        json!({"gl_Position": corners, "gl_InvocationID": 1}),
    );
    assert_values(
        &geometry,
        "outputs",
        json!({"gl_Position": ([115, 116, 117, 115, 116].map(|x| [x, 0, 1, 1]))}),
    );

    let control = ask(
        "debug_tessellation",
        json!({"event_id": squares, "stage": "tesc", "patch": 1}),
    );
    assert_values(&control, "inputs", json!({"gl_Position": corners}));
    assert_values(
        &control,
        "outputs",
        json!({"gl_Position": [115, 0, 0, 1], "gl_TessLevelInner": [1, 1]}),
    );

    let untouched = frame.ask(
        "get_post_vs_data",
        json!({"event_id": squares, "stage": "gsout", "sub_draw": 1, "instance": 1}),
    );
    for (row, position) in numbers(&untouched["positions"]).chunks(4).enumerate().step_by(3) {
        let evaluated = ask("debug_tessellation", json!({"event_id": squares, "vertex": row}));
        assert_values(&evaluated, "outputs", json!({"gl_Position": position}));
    }
    let last = ask("debug_tessellation", json!({"event_id": both, "patch": 1, "vertex": 3}));
    assert_values(
        &last,
        "inputs",
        json!({"gl_Position": [[115, 0, 0, 1]], "gl_TessCoord": [1, 1, 0]}),
    );
    assert_values(&last, "outputs", json!({"gl_Position": [115.5, 0.5, 0, 1]}));
    let after = ask("debug_geometry", json!({"event_id": both, "primitive": 3}));
    assert!(named(&after, "outputs", "gl_Position")[0][0].as_f64() >= Some(115.0));
    assert!(
        frame
            .refusal("debug_geometry", json!({"event_id": strips, "primitive": 1}))
            .contains("0 to 0")
    );
    assert!(
        frame
            .refusal("debug_geometry", json!({"event_id": squares}))
            .contains("no geometry shader")
    );
}

#[test]
fn each_emitted_vertex_has_its_stream() {
    let Some(frame) = Inspected::of("geometry-streams --frames 1") else {
        return;
    };
    let [draw] = frame.work();
    let trace = frame.ask("debug_geometry", json!({"event_id": draw}));
    assert_values(&trace, "outputs", json!({"(stream)": [1, 0, 2, 1]}));
}

#[test]
fn a_late_patch_is_found_and_its_edited_control_shader_shares_its_levels() {
    let frame = Inspected::of("staged-vertices --frames 1 --patches 3000").unwrap();
    let [draw] = frame.work();
    let source = "#version 460\nlayout(vertices = 2) out;\nvoid main() {\n\
                  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID + 1].gl_Position;\n\
                  if (gl_InvocationID == 0) { gl_TessLevelOuter = float[](1, 1, 1, 1); gl_TessLevelInner = float[](1, 2); } }";
    frame.ask(
        "add_experiment",
        json!({"kind": "shader", "stage": "tesc", "source": source}),
    );
    let control = frame.ask(
        "debug_tessellation",
        json!({"event_id": draw, "stage": "tesc", "patch": 2900, "vertex": 1}),
    );
    assert_values(
        &control,
        "outputs",
        json!({"gl_Position": [8704, 0, 0, 1], "gl_TessLevelInner": [1, 2]}),
    );
    let evaluated = frame.ask("debug_tessellation", json!({"event_id": draw, "patch": 2900}));
    assert_values(
        &evaluated,
        "inputs",
        json!({"gl_Position": [[8703, 0, 0, 1], [8704, 0, 0, 1]]}),
    );
}

#[test]
fn task_and_mesh_shaders_give_their_known_values() {
    with_each_linking("tiled-meshes").for_each(|frame| check_tasks_and_meshes(&frame));
}

fn check_tasks_and_meshes(frame: &Inspected) {
    let [draw] = frame.work();
    let all = frame.ask("get_post_vs_data", json!({"event_id": draw, "sub_draw": 1}));
    assert_eq!(numbers(&all["triangles"])[12..], [8.0, 10.0, 9.0, 9.0, 10.0, 11.0]);
    let task = frame.ask(
        "debug_mesh",
        json!({"event_id": draw, "stage": "task", "sub_draw": 1, "workgroup": [1], "invocation": [2]}),
    );
    assert_has(
        &task,
        json!({"matches_untouched": true, "calls": [{"arguments": [{"value": 2}, {"value": 1}, {"value": 1}]}]}),
    );
    assert_values(
        &task,
        "outputs",
        json!({"row.index": 3, "row.numbers": [30, 31, 32, 33]}),
    );

    let chosen = json!({"event_id": draw, "sub_draw": 1, "task_workgroup": [1], "workgroup": [1], "invocation": [3]});
    let mesh = frame.ask("debug_mesh", chosen.clone());
    assert_has(&mesh, json!({"matches_untouched": true}));
    assert_values(
        &mesh,
        "inputs",
        json!({"row.index": 3, "gl_LocalInvocationID": [3, 0, 0]}),
    );
    let steps = mesh["steps"].as_array().unwrap();
    assert_has(
        steps.iter().find(|it| it["variable"] == "pixel").unwrap(),
        json!({"line": 19, "value": [12, 28]}),
    );
    assert_has(
        steps.iter().find(|it| it["variable"] == "row.numbers[3]").unwrap(),
        json!({"value": 33}),
    );
    let uv = json!([[30, 1], [31, 1], [32, 1], [33, 1]]);
    assert_values(
        &mesh,
        "outputs",
        json!({"uv": uv, "side": [7, 8], "gl_PrimitiveTriangleIndicesEXT": [[0, 2, 1], [1, 2, 3]]}),
    );
    let unlaunched = json!({"event_id": draw, "sub_draw": 1, "workgroup": [1]});
    assert!(frame.refusal("debug_mesh", unlaunched).contains("did not run"));

    for (stage, old, new) in [
        ("task", "10 * index", "20 * index"),
        ("mesh", "7 + own", "9; turn[own] = mat2(1, 2, 3, 4)"),
    ] {
        let shown = frame.ask(
            "disassemble_shader",
            json!({"event_id": draw, "stage": stage, "target": "source"}),
        );
        let source = shown["disassembly"].as_str().unwrap().replace(old, new);
        let source = source.replace(
            "side[];",
            "side[]; layout(location = 3) perprimitiveEXT out mat2 turn[];",
        );
        frame.ask(
            "add_experiment",
            json!({"kind": "shader", "stage": stage, "source": source}),
        );
    }
    let edited = frame.ask("debug_mesh", chosen);
    assert_values(
        &edited,
        "outputs",
        json!({"uv": [[60, 1], [61, 1], [62, 1], [63, 1]], "side": [9, 9], "turn": ([[[1, 3], [2, 4]]; 2])}),
    );
}

#[test]
fn what_mesh_shaders_output_is_a_mesh() {
    let Some(frame) = Inspected::of("tiled-meshes --frames 1") else {
        return;
    };
    let [draw] = frame.work();
    let mesh = frame.ask("get_post_vs_data", json!({"event_id": draw, "sub_draw": 1}));
    assert_has(&mesh, json!({"total_vertices": 12, "output_topology": "TRIANGLE_LIST"}));
    assert_eq!(each(&mesh["attributes"], "name"), json!(["gl_Position", "color", "uv"]));
    assert_eq!(
        numbers(&mesh["vertices"])[110..],
        [-0.625, -0.125, 0.5, 1.0, 0.0, 1.0, 0.0, 1.0, 33.0, 1.0]
    );
    assert_eq!(numbers(&mesh["triangles"])[12..], [8.0, 10.0, 9.0, 9.0, 10.0, 11.0]);
    let meshlets = &mesh["meshlets"];
    let firsts = |key: &str, width| Vec::from_iter(numbers(&meshlets[key]).into_iter().step_by(width));
    assert_eq!(
        [
            firsts("task_workgroups", 3),
            firsts("workgroups", 3),
            firsts("ranges", 4)
        ],
        [[0.0, 1.0, 1.0], [0.0, 0.0, 1.0], [0.0, 4.0, 8.0]]
    );
    assert_eq!(
        numbers(&meshlets["primitives"])[..8],
        [0.0, 2.0, 1.0, 7.0, 1.0, 2.0, 3.0, 8.0]
    );

    let alone = Inspected::of("unnumbered-primitives --stage mesh --frames 1").unwrap();
    let [draw] = alone.work();
    let mesh = alone.ask("get_post_vs_data", json!({"event_id": draw}));
    assert_has(
        &mesh,
        json!({"total_vertices": 15, "meshlets": {"task_workgroups": null}}),
    );
    assert_eq!(numbers(&mesh["positions"])[56..], [3.0, -1.0, 1.5, 1.0]);
}

#[test]
fn the_prints_of_ray_shaders_are_listed_by_event() {
    let Some(frame) = Inspected::of("ray-relay --frames 1") else {
        return;
    };
    let [first, second] = frame.work();
    let all = frame.ask("list_shader_prints", json!({}));
    assert_has(
        &all["events"],
        json!([{"event_id": first, "message_count": 4, "is_incomplete": false}, {"event_id": second}]),
    );
    let texts = [
        "ray 0 has 314 at t = 1.00",
        "ray 1 has 617 at t = 1.25",
        "ray 2 has 6 at t = -1.00",
        "ray 3 has 5 at t = -1.00",
    ];
    assert_eq!(each(&all["events"][1]["messages"], "text"), json!(texts));
    let one = frame.ask("list_shader_prints", json!({"event_ids": [second], "invocation": [2]}));
    assert_has(
        &one["events"],
        json!([{"messages": [{"invocation": [2, 0, 0], "file": "relay.rgen", "line": 18}]}]),
    );
}

#[test]
fn the_prints_of_edits_are_listed_and_bounded() {
    let frame = Inspected::of("debugged-shaders --frames 1").unwrap();
    let [dispatch, draw, _] = frame.work();
    assert_has(&frame.ask("list_shader_prints", json!({})), json!({"events": []}));
    let edit = |event: &Value, stage: &str, code: &str| {
        let source = format!("#version 460\n#extension GL_EXT_debug_printf : require\n{code}");
        frame.ask(
            "add_experiment",
            json!({"kind": "shader", "event_ids": [event], "stage": stage, "source": source}),
        );
    };
    let flood =
        r#"layout(local_size_x = 64) in; void main() { for (int i = 0; i < 9000; i++) debugPrintfEXT("%d", i); }"#;
    edit(&dispatch, "compute", flood);
    edit(
        &draw,
        "fragment",
        r#"void main() { debugPrintfEXT("at %1.1v2f: %#x", gl_FragCoord.xy, 255); }"#,
    );
    let all = frame.ask("list_shader_prints", json!({"limit": 2}));
    assert_has(
        &all["events"],
        json!([
            {"event_id": dispatch, "message_count": 128 * 9000, "is_incomplete": true, "messages": [{"text": "0"}, {"text": "1"}]},
            {"event_id": draw, "is_incomplete": false, "messages": [{"text": "at 0.5, 0.5: 0xff", "pixel": [0, 0]}, {}]},
        ]),
    );
    let one = frame.ask(
        "list_shader_prints",
        json!({"stage": "compute", "invocation": [70], "filter": "8999"}),
    );
    assert_has(
        &one["events"],
        json!([{"message_count": 9000, "messages": [{"invocation": [70, 0, 0]}]}]),
    );
}
