//! Pointers, and buffers that are read by a layout or as tensors.

use super::*;

/// What the pointer of a variable or a step leads to, read with its own type.
#[track_caller]
fn follow(frame: &Inspected, answer: &Value, holder: &Value) -> Value {
    let pointers = answer["pointers"].as_array().unwrap();
    let pointer = pointers
        .iter()
        .find(|it| it["address"] == holder["value"] && it["pointee"] == holder["pointee"])
        .unwrap();
    let layout = &answer["layouts"][pointer["pointee"].as_str().unwrap()];
    frame.ask(
        "get_buffer_data",
        json!({"resource_id": pointer["resource_id"], "offset": pointer["byte_offset"], "layout": layout}),
    )
}

#[test]
fn pointers_are_named_and_followed_from_constants_buffers_and_steps() {
    let frame = Inspected::of("device-addresses --frames 1").unwrap();
    let [dispatch] = frame.work();
    let constants = frame.ask("get_cbuffer_contents", json!({"event_id": dispatch}));
    let table = &constants["variables"][3];
    assert_has(
        table,
        json!({"type": "address", "pointee": "Table", "points_to": "table+0"}),
    );
    let table = follow(&frame, &constants, table);
    assert_has(
        &table["variables"],
        json!([{"name": "source", "pointee": "Words", "points_to": "input+16384"}]),
    );
    let words = follow(&frame, &table, &table["variables"][0]);
    assert_has(
        &words["rows"],
        json!({"byte_offset": 16384, "byte_stride": 4, "total_rows": 4096}),
    );
    let plain = frame.ask(
        "get_buffer_data",
        json!({"resource_id": "input", "offset": 16384, "format": "R32_UINT"}),
    );
    assert_eq!(numbers(&words["columns"][0]["values"]), numbers(&plain["values"]));

    let trace = frame.ask("debug_compute", json!({"event_id": dispatch, "invocation": [5]}));
    let step = |variable: &str| {
        trace["steps"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["variable"] == variable)
            .unwrap()
    };
    assert_has(step("result"), json!({"points_to": "output+0"}));
    assert_has(step("addresses.table.source"), json!({"points_to": "input+16384"}));
    assert_eq!(step("source.words[5]")["value"], words["variables"][5]["value"]);
    assert_eq!(follow(&frame, &trace, step("source"))["variables"], words["variables"]);
}

#[test]
fn a_buffer_is_read_by_a_layout_that_is_written_by_hand() {
    let frame = Inspected::of("pointer-walk --frames 1").unwrap();
    let layout =
        "struct Counts { uint visits, sum; };\nstruct Node { row_major float4x4 numbers; Node* next; Counts counts; };";
    let nodes = frame.ask(
        "get_buffer_data",
        json!({"resource_id": "odd", "layout": layout, "first_row": 1, "limit": 2}),
    );
    assert_has(
        &nodes,
        json!({"offset": 80, "rows": {"byte_stride": 80, "row_count": 2, "total_rows": 32}}),
    );
    assert_eq!(
        each(&nodes["columns"], "name"),
        json!(["numbers", "next", "counts.visits", "counts.sum"])
    );
    assert_has(
        &nodes["columns"][0]["values"],
        json!({"dtype": "float32", "shape": [2, 4, 4]}),
    );
    assert_eq!(numbers(&nodes["columns"][0]["values"])[15..18], [63.0, 80.0, 81.0]);
    assert_eq!(numbers(&nodes["columns"][2]["values"]), [4.0, 6.0]);
    let next = &nodes["variables"][0]["members"][1];
    assert_has(&nodes["variables"][0], json!({"name": "[1]"}));
    assert_has(next, json!({"points_to": "even+160"}));
    assert_eq!(
        follow(&frame, &nodes, next)["variables"][0]["members"][2]["members"][0]["value"],
        5
    );

    let mixed =
        json!({"resource_id": "odd", "layout": "R32_SFLOAT first; uint64_t next @64", "stride": 80, "limit": 1});
    assert_has(
        &frame.ask("get_buffer_data", mixed)["variables"][0]["members"],
        json!([{"value": [16]}, {"points_to": "even+80"}]),
    );
    let refused = frame.frame.call(
        "get_buffer_data",
        json!({"resource_id": "odd", "layout": "float a;\nvec5 b;"}),
    );
    assert!(refused.unwrap_err().to_string().contains("line 2: 'vec5' is not"));
}

#[test]
fn a_buffer_is_read_as_a_tensor() {
    let frame = Inspected::of("pointer-walk --frames 1").unwrap();
    let tensor = |dtype: &str, shape: Value| {
        frame.ask(
            "get_buffer_data",
            json!({"resource_id": "odd", "dtype": dtype, "shape": shape}),
        )["values"]
            .take()
    };
    assert_has(&tensor("float32", json!([-1, 20])), json!({"shape": [32, 20]}));
    // The floats 16 and 17 are 0x41800000 and 0x41880000.
    let halves = tensor("float16", json!([2, 2]));
    assert_has(&halves, json!({"dtype": "float16", "shape": [2, 2]}));
    assert_eq!(numbers(&halves), [0.0, 2.75, 0.0, 2.765625]);
    assert_eq!(numbers(&tensor("bfloat16", json!([4]))), [0.0, 16.0, 0.0, 17.0]);
    assert_eq!(numbers(&tensor("int8", json!([4]))), [0.0, 0.0, -128.0, 65.0]);
    let refused = frame.frame.call(
        "get_buffer_data",
        json!({"resource_id": "odd", "dtype": "int64", "shape": [321]}),
    );
    assert!(
        refused
            .unwrap_err()
            .to_string()
            .contains("takes 2568 bytes, and there are 2560")
    );
}

#[test]
fn what_is_written_through_addresses_is_compared_or_said_to_be_unknown() {
    let frame = Inspected::of("device-addresses --frames 1").unwrap();
    let [dispatch] = frame.work();
    let debug = || frame.ask("debug_compute", json!({"event_id": dispatch}));
    assert_has(&debug(), json!({"matches_untouched": true, "notes": []}));
    let shown = frame.ask("disassemble_shader", json!({"event_id": dispatch, "target": "source"}));
    frame.ask(
        "add_experiment",
        json!({"kind": "shader", "source": shown["disassembly"]}),
    );
    let edited = debug();
    assert_eq!(edited["matches_untouched"], Value::Null);
    assert!(edited["notes"].to_string().contains("not measured under experiments"));
}
