//! What events really use. The doc comments of `gpu-driven` and `bindless-compute` give the expected values.

use super::*;

/// The elements, and so the textures, of the 16 objects that are drawn.
fn drawn_elements() -> Vec<u32> {
    (0..32).step_by(2).map(|object| 7 + 31 * object).collect()
}

/// Each as its name and its usage, sorted.
fn shader_uses(scene: &Inspected, event_id: &Value) -> Vec<String> {
    let usage = scene.ask("get_event_usage", json!({"event_id": event_id}));
    assert_has(&usage, json!({"is_exact": true, "notes": []}));
    let text = |it: &Value| {
        Some(format!(
            "{} {}",
            it["name"].as_str()?,
            it["usage"].as_str()?.strip_prefix("Shader")?
        ))
    };
    let mut uses = Vec::from_iter(
        usage["usages"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["usage"] != "Shader")
            .filter_map(text),
    );
    uses.sort();
    uses.dedup();
    uses
}

/// Of one use of a buffer: each range's offset and size.
fn ranges(usage: &Value) -> Vec<[u64; 2]> {
    let range = |it: &Value| ["byte_offset", "byte_size"].map(|key| it[key].as_u64().unwrap());
    usage["ranges"].as_array().unwrap().iter().map(range).collect()
}

fn listed_elements(bindings: &Value) -> Value {
    each(&bindings["read_only_resources"][0]["bindings"], "element")
}

#[test]
fn a_gpu_driven_frame_uses_what_it_is_known_to_touch() {
    // The second has no room for a set of ours, and the third has a set that ours disturbs.
    for options in ["", "--full-layout true", "--overlay true"] {
        let Some(scene) = Inspected::of(&format!("gpu-driven {options}")) else {
            continue;
        };
        let work = each(
            &scene.ask("search_actions", json!({"flags": ["Drawcall", "Dispatch"]}))["matches"],
            "event_id",
        );
        let (cull, draw) = (&work[0], &work[1]);
        assert_eq!(
            shader_uses(&scene, cull),
            ["draw count Write", "draws Write", "objects Read"]
        );
        let textures = drawn_elements()
            .into_iter()
            .map(|number| format!("texture {number} Read"));
        let mut expected = Vec::from_iter(textures.chain(["materials Read", "objects Read"].map(String::from)));
        expected.sort();
        assert_eq!(shader_uses(&scene, draw), expected);

        let uses_of = |name: &str| scene.ask("get_resource_usage", json!({"resource_id": name}))["usages"].take();
        let draws = uses_of("draws");
        assert_has(
            &draws,
            json!([{"event_id": cull, "usage": "ShaderWrite"}, {"event_id": draw, "usage": "Indirect"}]),
        );
        assert_eq!(ranges(&draws[0]), [[0, 16 * 16]]);
        assert_eq!(
            ranges(&uses_of("materials")[0]),
            Vec::from_iter((0..16).map(|it| [64 * it, 20]))
        );
        assert_eq!(
            [uses_of("spare materials"), uses_of("texture 38")],
            [json!([]), json!([])]
        );

        let bindings = scene.ask("get_shader_bindings", json!({"event_id": draw}));
        assert_eq!(listed_elements(&bindings), json!(drawn_elements()));
        let state = scene.ask("get_draw_call_state", json!({"event_id": draw}));
        assert_eq!(each(&state["textures"], "element"), json!(drawn_elements()));
        let passes = scene.ask("list_passes", json!({}));
        assert_eq!(
            passes["passes"][0]["outputs"],
            json!([scene.id_of("draws"), scene.id_of("draw count")])
        );
    }
}

#[test]
fn buffers_that_share_addresses_are_all_used() {
    let Some(scene) = Inspected::of("device-addresses --alias true") else {
        return;
    };
    let [dispatch] = scene.work();
    assert_eq!(
        shader_uses(&scene, &dispatch),
        ["half Write", "input Read", "output Write", "table Read"]
    );
    let usages = scene.ask("get_event_usage", json!({"event_id": dispatch}))["usages"].take();
    let written = |name: &str| ranges(usages.as_array().unwrap().iter().find(|it| it["name"] == name).unwrap());
    assert_eq!([written("output"), written("half")], [[[0, 4 * 4096]], [[0, 2 * 4096]]]);
}

#[test]
fn each_of_many_draws_has_its_own_use() {
    for options in ["", "--full-layout true"] {
        let Some(scene) = Inspected::of(&format!("gpu-driven --direct 70 {options}")) else {
            continue;
        };
        let draws = each(&scene.ask("find_draws", json!({}))["matches"], "event_id");
        let found = scene.ask("find_draws", json!({"resource_id": "texture 69"}));
        assert_eq!(
            each(&found["matches"], "event_id"),
            json!([draws[2], draws[34], draws[66]])
        );
        assert_eq!(
            shader_uses(&scene, &draws[4]),
            ["materials Read", "objects Read", "texture 131 Read"]
        );
        // It lies off the canvas, so that no fragment runs.
        assert_eq!(shader_uses(&scene, &draws[5]), ["objects Read"]);
    }
}

#[test]
fn elements_are_followed_through_calls_loops_and_branches() {
    let Some(scene) = Inspected::of("bindless-compute") else {
        return;
    };
    let [first, second] = scene.work();
    let expected = [
        "count 0 Read",
        "count 1 ReadWrite",
        "image 0 Write",
        "texture 0 Read",
        "texture 2 Read",
    ];
    assert_eq!(shader_uses(&scene, &first), expected);
    let expected = [
        "count 0 Read",
        "count 1 Read",
        "count 2 ReadWrite",
        "image 1 Write",
        "texture 1 Read",
        "texture 3 Read",
    ];
    assert_eq!(shader_uses(&scene, &second), expected);
    let samplers = scene.ask("get_shader_bindings", json!({}))["samplers"].take();
    assert_has(&samplers, json!([{"is_narrowed": true, "bindings": [{"element": 1}]}]));
    assert_eq!(each(&samplers[0]["bindings"], "element"), json!([1]));
    let possible = scene.ask("get_shader_bindings", json!({"may_use": true}))["samplers"].take();
    assert_eq!(each(&possible[0]["bindings"], "element"), json!([0, 1]));
    let history = scene.ask("pixel_history", json!({"resource_id": "image 1", "x": 0, "y": 0}));
    assert_eq!(
        each(&history["modifications"], "kind"),
        json!(["clear", "storage_write"])
    );
    assert_eq!(history["modifications"][1]["event_id"], second);
    let trace = scene.ask("trace_pixel", json!({"resource_id": "image 1", "x": 0, "y": 0}));
    assert_eq!(
        each(&trace["hops"], "resource_name"),
        json!(["image 1", "texture 1", "texture 3"])
    );
}

#[test]
fn without_a_gpu_an_answer_says_that_it_shows_what_may_be_used() {
    let Some(scene) = Inspected::of("gpu-driven") else {
        return;
    };
    let asked = scene.ask("get_shader_bindings", json!({"may_use": true}));
    let sandbox = scene
        .sandbox
        .env("VK_DRIVER_FILES", "/nonexistent")
        .env("VK_ICD_FILENAMES", "/nonexistent");
    let forced = sandbox.json(&format!("inspect {REEL} get-shader-bindings"));
    for (bindings, cause) in [(asked, "may_use was given"), (forced, "no GPU could replay the frame")] {
        assert_eq!(listed_elements(&bindings), json!(Vec::from_iter(0..1000)));
        let note = bindings["notes"][0].as_str().unwrap();
        assert!(
            bindings["is_exact"] == false && note.contains("what may be used") && note.contains(cause),
            "{note}"
        );
    }
    let is_exact = |name: &str| {
        sandbox.json(&format!("inspect {REEL} get-resource-usage --resource-id {name}"))["is_exact"].take()
    };
    assert_eq!([is_exact("canvas"), is_exact("materials")], [true, false]);
}

#[test]
fn textures_that_no_frame_reads_are_unused_memory() {
    let Some(scene) = Inspected::of("gpu-driven") else {
        return;
    };
    let whole = scene.ask("list_unused_memory", json!({}));
    let textures = (0..1000)
        .filter(|it| !drawn_elements().contains(it))
        .map(|it| format!("texture {it}"));
    let expected = std::collections::BTreeSet::from_iter(textures.chain(["spare materials".to_owned()]));
    let names: std::collections::BTreeSet<String> = serde_json::from_value(each(&whole["objects"], "name")).unwrap();
    assert_eq!(names, expected);
    let one_frame = scene.ask("list_unused_memory", json!({"max_frames": 2}));
    assert_has(&one_frame, json!({"count": 1, "unused_in_frame": {"count": 984}}));
    assert!(one_frame["notes"][0].as_str().unwrap().contains("max_frames"));
}

#[test]
fn use_is_measured_where_a_buffer_needs_more_memory_than_its_size() {
    let Some(scene) = Inspected::within(Sandbox::new().quirks("alignment"), "device-addresses") else {
        return;
    };
    let [dispatch] = scene.work();
    let expected = ["input Read", "output Write", "table Read"];
    assert_eq!(shader_uses(&scene, &dispatch), expected);
}
