//! Descriptors in heaps, and those that are copied. Debian 12's lavapipe lacks both.

use super::*;

/// The bindings at each draw or dispatch of frame 2, in the whole capture and in that frame alone.
fn bindings_whole_and_trimmed<const COUNT: usize>(frame: &Inspected) -> [[Value; COUNT]; 2] {
    let (sandbox, work) = (&frame.sandbox, frame.work::<COUNT>());
    sandbox
        .vkreel(&format!("trim {REEL} --frames 2 -o cut.reel"))
        .succeeds();
    let at =
        |file: &str, event: &Value| sandbox.json(&format!("inspect {file} get-shader-bindings --event-id {event}"));
    [REEL, "cut.reel"].map(|file| work.each_ref().map(|event| at(file, event)))
}

fn assert_mapped_descriptors(program: &str) {
    let Some(frame) = Inspected::of(program) else {
        return;
    };
    for [dispatch, first, second] in bindings_whole_and_trimmed(&frame) {
        let one = |name| json!([{"bindings": [{"name": name}]}]);
        assert_has(
            &dispatch,
            json!({"read_only_resources": one("input"), "read_write_resources": one("output"), "is_exact": true}),
        );
        assert_has(&first["read_only_resources"], one("green"));
        assert_has(&second["read_only_resources"], one("red"));
        assert_has(
            &second["heaps"],
            json!([{"resource_id": frame.id_of("resources")}, {"resource_id": frame.id_of("samplers")}]),
        );
        let sampler = &second["read_only_resources"][0]["bindings"][0]["sampler_id"];
        let made = frame.ask("get_resource", json!({"resource_id": sampler})).to_string();
        assert!(made.contains("NEAREST") && !made.contains("LINEAR"), "{made}");
    }
    let [.., second] = frame.work::<3>();
    let earlier = frame.sandbox.json(&format!(
        "inspect {REEL} get-draw-call-state --frame 1 --event-id {second}"
    ));
    assert_has(&earlier["textures"], json!([{"resource_name": "blue"}]));
    let pushed = frame.ask("get_cbuffer_contents", json!({"event_id": second, "stage": "vertex"}));
    assert_has(
        &pushed["variables"][0],
        json!({"name": "bounds", "value": [12, 32, 16, 16]}),
    );
    let history = frame.ask("pixel_history", json!({"x": 16, "y": 35}));
    assert_has(
        &history["modifications"][1],
        json!({"event_id": second, "shader_output": {"r": 1, "g": 0}}),
    );
}

#[test]
fn draws_show_the_descriptors_that_they_map_to_heaps() {
    assert_mapped_descriptors("descriptor-heap");
}

#[test]
fn descriptors_are_followed_into_a_heap_in_device_memory() {
    assert_mapped_descriptors("descriptor-heap --staged true");
}

#[test]
fn a_shader_that_indexes_a_heap_may_use_all_of_it() {
    let Some(frame) = Inspected::of("descriptor-heap-indexed") else {
        return;
    };
    for [bindings] in bindings_whole_and_trimmed(&frame) {
        let descriptors = json!([{"name": "input", "element": 0}, {"name": "output"}]);
        assert_has(
            &bindings,
            json!({"heaps": [{"descriptors": descriptors}], "is_exact": false}),
        );
    }
    let users = frame.ask("get_resource_usage", json!({"resource_id": "output"}));
    assert_has(
        &users,
        json!({"usages": [{"usage": "ShaderReadWrite"}], "is_exact": false}),
    );
}

#[test]
fn mutable_descriptors_are_followed_through_copies() {
    let Some(frame) = Inspected::of("descriptor-buffer-copied") else {
        return;
    };
    for dispatches in bindings_whole_and_trimmed::<2>(&frame) {
        for (bindings, [from, to]) in dispatches.iter().zip([["input", "middle"], ["middle", "output"]]) {
            let elements = json!([{"element": 1, "name": from}, {"element": 2, "name": to}]);
            assert_has(&bindings["read_write_resources"], json!([{"bindings": elements}]));
        }
    }
}

#[test]
fn a_binding_whose_offset_was_never_asked_for_is_said_to_be_unknown() {
    let Some(frame) = Inspected::of("descriptor-buffer") else {
        return;
    };
    let (sandbox, asking) = (
        &frame.sandbox,
        vkreel_schema::Command::GetDescriptorSetLayoutBindingOffsetEXT,
    );
    let mut records = sandbox.records();
    records.retain(|it| !matches!(it.body(), vkreel_format::Body::ApiCall(call) if call.command() == asking));
    sandbox.save_records("edited.reel", &records);
    let usage = sandbox.json("inspect edited.reel get-event-usage");
    assert!(
        each(&usage["usages"], "name")
            .as_array()
            .unwrap()
            .contains(&json!("input"))
    );
    let note = usage["notes"][0].as_str().unwrap();
    assert!(
        usage["is_exact"] == false && note.contains("(set 0, binding 1) are not known"),
        "{usage:#}"
    );
}

#[test]
fn a_frame_with_descriptor_buffers_is_reduced_to_the_buffers_that_it_uses() {
    let Some(frame) = Inspected::of("descriptor-buffer-copied") else {
        return;
    };
    let [first, _] = frame.work();
    let reduced = frame
        .sandbox
        .json(&format!("reduce {REEL} --event-id {first} -o reduced.reel"));
    assert_has(&reduced, json!({"dispatches": 1, "keeps_addressed_buffers": false}));
    let is_blank = |file: &str, name: &str| {
        let query = format!("inspect {file} get-buffer-data --resource-id {name} --format R32_UINT");
        numbers(&frame.sandbox.json(&query)["values"])
            .iter()
            .all(|word| *word == 0.0)
    };
    let blanks = [(REEL, "output"), ("reduced.reel", "output"), ("reduced.reel", "input")];
    assert_eq!(blanks.map(|(file, name)| is_blank(file, name)), [false, true, false]);
}

#[test]
fn answers_say_where_a_shader_may_have_written_descriptors() {
    let says = |frame: &Inspected, arguments: Value, text: &str| {
        for query in ["get_shader_bindings", "get_event_usage"] {
            let answer = frame.ask(query, arguments.clone());
            assert!(
                answer["is_exact"] == false && answer["notes"].to_string().contains(text),
                "{answer:#}"
            );
        }
    };
    let Some(frame) = Inspected::of("descriptor-buffer-copied --by-shader true") else {
        return;
    };
    let [copy, ..] = frame.work::<4>();
    says(
        &frame,
        json!({}),
        &format!("a shader of event {copy} writes to 'descriptors'"),
    );
    says(
        &frame,
        json!({}),
        "Neither the host nor a copy has written a descriptor",
    );
    says(
        &frame,
        json!({"may_use": true}),
        "A shader may write descriptors through an address",
    );
    let frame = Inspected::of("descriptor-buffer-copied --storage true").unwrap();
    says(&frame, json!({}), "'descriptors' is also a storage buffer");
}
