//! The rays and the acceleration structures of the test program `gallery`, whose doc comment has its lanes.

use vkreel_format::{Body, Record};
use vkreel_state::Tracker;
use vulkanalia::vk;

use super::*;

/// Frame 2 alone, so that the structures were built before its keyframe.
fn after_keyframe(options: &str) -> Option<Inspected> {
    require_validation_layer();
    let (sandbox, program) = (Sandbox::new(), format!("gallery {options}"));
    sandbox.reference(&program)?;
    let options = "--frames 2 --env VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation";
    let run = sandbox.capture(options, &program).succeeds();
    assert!(!run.stdout.contains("Validation Error"), "{run}");
    Some(Inspected::open(sandbox))
}

fn first_ray(frame: &Inspected, lane: u32) -> Value {
    frame.ask("explain_ray", json!({"x": lane}))["rays"][0].take()
}

/// Each missed instance with its reason, by instance.
fn reasons(ray: &Value) -> Value {
    let misses = ray["misses"].as_array().unwrap().iter();
    // Each ray is also told of the two inactive instances, which stand in lane 0.
    let misses = misses.filter(|it| ray["origin"][0] == 0.5 || it["reason"] != "inactive");
    Value::Object(
        misses
            .map(|it| (it["instance"].to_string(), it["reason"].clone()))
            .collect(),
    )
}

#[track_caller]
fn assert_every_reason(frame: &Inspected, kind: &str) {
    let ray = first_ray(frame, 0);
    assert_has(
        &ray,
        json!({
            "kind": kind, "name": "scene", "parent": null, "origin": [0.5, 0.25, 0], "direction": [0, 0, 1],
            "t_min": 1, "t_max": 10, "cull_mask": 1, "flags": ["CULL_BACK_FACING_TRIANGLES"],
            "hit": {
                "instance": 0, "name": "square", "geometry": 0, "primitive": 1, "t": 4, "position": [0.5, 0.25, 4],
                "is_front_face": true, "barycentrics": [0.25, 0.375], "is_computed": false,
            },
        }),
    );
    let expected = json!({
        "1": "occluded", "2": "before_t_min", "3": "beyond_t_max", "4": "mask", "5": "culled", "6": "ignored",
        "7": "inactive", "8": "no_intersection", "9": "inactive", "10": "no_intersection",
    });
    assert_eq!(reasons(&ray), expected);
    let of_leaf = |key: &str| {
        ray[key]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["instance"] == 6)
            .unwrap()
            .clone()
    };
    assert_has(
        &of_leaf("misses"),
        json!({"name": "leaf", "geometry": 1, "primitive": 1, "t": 2.5}),
    );
    assert_has(
        &of_leaf("steps"),
        json!({"outcome": "ignored", "geometry": 1, "primitive": 1}),
    );

    let lanes = [
        (
            1,
            json!({"instance": 11, "t": 5, "is_front_face": null}),
            json!({"12": "occluded"}),
        ),
        (
            2,
            json!({"instance": 13, "custom_index": 2}),
            json!({"14": "before_t_min"}),
        ),
        (3, json!(null), json!({})),
        (4, json!({"instance": 15, "geometry": 1}), json!({})),
        (5, json!({"instance": 18}), json!({"16": "culled", "17": "culled"})),
        (
            6,
            json!({"instance": 19, "is_front_face": true}),
            json!({"20": "culled"}),
        ),
        (7, json!(null), json!({"21": "beyond_t_max"})),
    ];
    for (lane, hit, misses) in lanes {
        let ray = first_ray(frame, lane);
        assert_has(
            &ray,
            json!({"hit": hit, "name": if lane == 3 { "nothing" } else { "scene" }}),
        );
        assert_eq!(reasons(&ray), misses, "lane {lane}");
    }
    let shadow = frame.ask("explain_ray", json!({"x": 2}))["rays"][1].take();
    let hit = json!({"instance": 14, "t": 7, "is_front_face": false});
    assert_has(
        &shadow,
        json!({"origin": [64.5, 0.25, 4], "direction": [0, 0, -1], "hit": hit}),
    );
    assert_eq!(reasons(&shadow), json!({"13": "before_t_min"}));
}

#[test]
fn a_ray_pipeline_gives_the_reason_for_each_kind_of_miss() {
    let Some(frame) = after_keyframe("--by pipeline") else {
        return;
    };
    assert_every_reason(&frame, "pipeline");
    let stages = |ray: &Value| each(&each(&ray["steps"], "shader"), "stage");
    let answer = frame.ask("explain_ray", json!({"x": 2}));
    let [first, shadow] = [0, 1].map(|index| &answer["rays"][index]);
    assert_has(
        first,
        json!({"cast_by": {"name": "gallery.rgen"}, "line": 10, "hit": {"record": 0}}),
    );
    assert_eq!([stages(first), stages(shadow)], [json!(["closest_hit"]), json!([])]);
    // It skips its closest-hit shader.
    let cast_by = json!({"stage": "closest_hit"});
    assert_has(
        shadow,
        json!({"parent": 0, "depth": 1, "cast_by": cast_by, "hit": {"is_computed": true}}),
    );
    assert_eq!(stages(&first_ray(&frame, 3)), json!(["miss"]));
    assert_eq!(
        each(&first_ray(&frame, 4)["steps"], "outcome"),
        json!(["terminated", "ran"])
    );
    let disc = first_ray(&frame, 1);
    let reported = disc["steps"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["outcome"] == "reported");
    assert_has(
        reported.unwrap(),
        json!({"shader": {"stage": "intersection"}, "instance": 11, "t": 5}),
    );
    assert_eq!(disc["hit"]["record"], 1);

    let far = frame.ask("explain_ray", json!({"x": 0, "instance": 19}));
    assert_eq!(reasons(&far["rays"][0]), json!({"19": "no_intersection"}));
    let outside = frame.sandbox.vkreel(&format!("inspect {REEL} explain-ray --x 8 --y 0"));
    outside.exits(2).says("8 x 1 x 1 invocations");
}

#[test]
fn rays_are_explained_on_a_gpu_with_other_addresses() {
    let sandbox = Sandbox::new().quirks("");
    if sandbox.capture("--frames 2", "gallery").unless_unsupported().is_none() {
        return;
    }
    let sandbox = sandbox.quirks("other-addresses");
    sandbox.verify(REEL);
    let answer = sandbox.json(&format!("inspect {REEL} explain-ray --x 2 --y 0 --validate"));
    let hit = |instance| json!({"name": "scene", "hit": {"instance": instance, "name": "square"}});
    assert_has(&answer["rays"], json!([hit(13), hit(14)]));
    assert_eq!(reasons(&answer["rays"][0]), json!({"14": "before_t_min"}));
}

#[test]
fn a_ray_query_gives_the_reason_for_each_kind_of_miss() {
    let Some(frame) = after_keyframe("--by compute") else {
        return;
    };
    assert_every_reason(&frame, "query");
}

#[test]
fn the_queries_of_a_draw_are_explained_for_a_pixel_and_for_a_vertex() {
    let Some(frame) = after_keyframe("--by draw") else {
        return;
    };
    let pixel = frame.ask("explain_ray", json!({"x": 13, "y": 40}));
    assert_has(
        &pixel,
        json!({"stage": "fragment", "rays": [{"hit": {"instance": 18}}]}),
    );
    assert_eq!(reasons(&pixel["rays"][0]), json!({"16": "culled", "17": "culled"}));
    let vertex = frame.ask("explain_ray", json!({"x": 2, "stage": "vertex"}));
    assert_has(
        &vertex["rays"],
        json!([{"hit": {"instance": 13}}, {"hit": {"instance": 14}}]),
    );
}

#[test]
fn a_query_in_a_hit_shader_is_a_child_of_its_ray() {
    let Some(frame) = after_keyframe("--by both") else {
        return;
    };
    let shadow = json!({"kind": "query", "parent": 0, "hit": {"instance": 14, "is_computed": false}});
    assert_has(
        &frame.ask("explain_ray", json!({"x": 2}))["rays"],
        json!([{"kind": "pipeline"}, shadow]),
    );
}

#[track_caller]
fn assert_structures(frame: &Inspected) {
    let listed = &frame.ask("list_acceleration_structures", json!({}))["structures"];
    let names = json!(["square", "leaf.original", "leaf", "disc", "hollow", "scene", "nothing"]);
    assert_eq!(
        [each(listed, "name"), each(listed, "triangle_count")],
        [names, json!([2, 3, 3, 0, 1, 0, 0])]
    );
    let structure = |name: &str| frame.ask("get_acceleration_structure", json!({"resource_id": name}));
    let scene = structure("scene");
    assert_has(&scene, json!({"level": "TOP_LEVEL", "instance_count": 22, "notes": []}));
    assert_has(
        &scene["instances"][5],
        json!({"name": "square", "flag_names": ["TRIANGLE_FLIP_FACING"]}),
    );
    assert_has(&scene["instances"][7], json!({"resource_id": null, "bounds": null}));
    assert_has(&scene["instances"][19], json!({"bounds": [[190, -2, 5], [194, 2, 5]]}));
    let moved =
        |z: f64| json!({"vertex_format": "R16G16_SNORM", "index_type": "UINT32", "bounds": [[-1, -1, z], [1, 1, z]]});
    let corner = json!({"vertex_format": "R16G16B16A16_SFLOAT", "bounds": [[-1, -1, 0], [0, 0, 0]]});
    assert_has(&structure("leaf")["geometries"], json!([corner, moved(0.5)]));
    assert_has(&structure("leaf.original")["geometries"], json!([corner, moved(7.0)]));
    assert_has(
        &structure("disc")["geometries"],
        json!([{"kind": "AABBS", "bounds": [[-1, -1, -1], [1, 1, 1]]}]),
    );
    assert_has(
        &structure("hollow")["geometries"],
        json!([{"inactive_count": 1, "bounds": null}]),
    );
    let square =
        &frame.ask("get_acceleration_geometry", json!({"resource_id": "square"}))["meshes"][0]["geometries"][0];
    assert_eq!(
        numbers(&square["positions"]),
        [-1, -1, 0, -1, 1, 0, 1, -1, 0, 1, 1, 0].map(f64::from)
    );
    assert_eq!(numbers(&square["triangles"]), [0, 1, 2, 2, 1, 3].map(f64::from));
}

#[test]
fn structures_keep_their_inputs_in_a_whole_run_and_after_every_kind_of_keyframe() {
    let Some(frame) = Inspected::of("gallery") else { return };
    assert_structures(&frame);
    for options in ["--frames 2", "--checksums --last 1", "--checksums --keyframe-every 2"] {
        let sandbox = Sandbox::new();
        sandbox.capture(options, "gallery").succeeds();
        sandbox.verify(&format!("{REEL} --frames 2"));
        assert_structures(&Inspected::open(sandbox));
    }
    // Instances behind pointers are followed by a replay, and so by a trim. The second one starts at a keyframe.
    let sandbox = Sandbox::new();
    sandbox.capture("--checksums", "gallery --pointers true").succeeds();
    for frames in ["1-2", "2"] {
        sandbox
            .vkreel(&format!("trim {REEL} --frames {frames} -o {REEL}"))
            .succeeds();
    }
    sandbox.verify(REEL);
    assert_structures(&Inspected::open(sandbox));
}

#[test]
fn an_instance_may_name_its_structure_by_the_address_of_its_buffer() {
    let Some(frame) = Inspected::of("gallery --by-buffer true --frames 1") else {
        return;
    };
    assert_structures(&frame);
    let builds = frame.ask("get_resource_usage", json!({"resource_id": "scene"}))["usages"].take();
    let build = frame.ask("get_acceleration_builds", json!({"event_id": builds[0]["event_id"]}));
    assert_eq!(build["builds"][0]["geometries"][0]["instances"][6]["name"], "leaf");
}

fn keep_records(sandbox: &Sandbox, file: &str, mut is_kept: impl FnMut(&Record, &Tracker) -> bool) {
    let (mut records, mut state) = (sandbox.records(), Tracker::default());
    records.retain(|record| {
        state.apply(record).unwrap();
        is_kept(record, &state)
    });
    sandbox.save_records(file, &records);
}

#[test]
fn a_keyframe_needs_either_the_inputs_of_its_structures_or_their_bytes() {
    let Some(Inspected { sandbox, .. }) = after_keyframe("") else {
        return;
    };
    let storage = vk::BufferUsageFlags::ACCELERATION_STRUCTURE_STORAGE_KHR;
    keep_records(
        &sandbox,
        "inputs.reel",
        |record, state| !matches!(record.body(), Body::BufferContents(it) if state.buffer(it.buffer).unwrap().usage.contains(storage)),
    );
    sandbox.verify("inputs.reel");

    keep_records(&sandbox, "bytes.reel", |record, _| {
        !matches!(record.body(), Body::KeptStructure(_))
    });
    sandbox.verify("bytes.reel");
    let answer = sandbox.json("inspect bytes.reel explain-ray --x 0 --y 0");
    assert_has(
        &answer["rays"],
        json!([{"hit": {"instance": 0, "t": 4, "name": null}, "misses": []}]),
    );
    assert!(
        answer["notes"][0].as_str().unwrap().contains("only the driver's bytes"),
        "{answer}"
    );
}

#[test]
fn a_structure_can_be_picked_and_saved_as_gltf() {
    let Some(frame) = Inspected::of("gallery") else { return };
    let line = json!({"resource_id": "scene", "origin": [193.5, 0, 9], "direction": [0, 0, -2]});
    let picked = json!({"instance": 19, "name": "square", "primitive": 0, "t": 2, "position": [193.5, 0, 5]});
    assert_has(&frame.ask("pick_acceleration_structure", line)["picked"], picked);

    let export = format!("inspect {REEL} export-acceleration-structure --resource-id scene --path scene.gltf");
    assert_has(&frame.sandbox.json(&export), json!({"node_count": 20, "mesh_count": 3}));
    let file: Value = serde_json::from_slice(&std::fs::read(frame.sandbox.path("scene.gltf")).unwrap()).unwrap();
    assert_eq!(each(&file["meshes"], "name"), json!(["square", "leaf", "disc"]));
    let matrix = json!([-2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 192, 0, 5, 1]);
    assert_has(
        &file["nodes"][17],
        json!({"name": "instance 19", "mesh": 0, "matrix": matrix}),
    );
    let accessor = |index: &Value| &file["accessors"][index.as_u64().unwrap() as usize];
    let cube = &file["meshes"][2]["primitives"][0];
    assert_has(
        accessor(&cube["attributes"]["POSITION"]),
        json!({"count": 8, "min": [-1, -1, -1], "max": [1, 1, 1]}),
    );
    assert_eq!(accessor(&cube["indices"])["count"], 36);
}
