//! `diff` and `reduce` where shaders reach their data through addresses, bindless arrays and acceleration structures.
//! The programs' doc comments give the expected values.

use crate::support::*;

/// A sandbox with `before.reel` of a program.
fn with_plain(program: &str) -> Option<Sandbox> {
    let sandbox = Sandbox::new();
    sandbox.capture("", program).unless_unsupported()?;
    std::fs::rename(sandbox.path(REEL), sandbox.path("before.reel")).unwrap();
    Some(sandbox)
}

#[track_caller]
fn diff_with(sandbox: &Sandbox, program: &str, options: &str, status: i32) -> Value {
    sandbox.capture("", program).succeeds();
    sandbox
        .vkreel(&format!("diff before.reel {REEL} --json {options}"))
        .exits(status)
        .json()
}

fn cause(diff: &Value) -> Value {
    ["kind", "field", "before_value", "after_value"]
        .map(|key| diff["first_difference"][key].clone())
        .into()
}

#[test]
fn the_cause_of_each_change_to_a_gpu_driven_scene_is_named() {
    let Some(sandbox) = with_plain("gpu-driven --frames 2") else {
        return;
    };
    let changes = [
        (
            "tint",
            json!([
                "data",
                "Material.tint at 'materials' + 320",
                [1.0, 1.0, 1.0, 1.0],
                [1.0, 1.0, 0.0, 1.0]
            ]),
            "materials",
        ),
        (
            "index",
            json!(["data", "Material.texture_index at 'materials' + 336", 317, 900]),
            "materials",
        ),
        (
            "descriptor",
            json!(["state", "textures[317]", "texture 317", "texture 900"]),
            "texture 317",
        ),
        (
            "pointer",
            json!([
                "data",
                "Objects.objects[].material at 'objects' + 336",
                "'materials' + 320",
                "'materials' + 352"
            ]),
            "objects",
        ),
        (
            "bounds",
            json!(["data", "Objects.objects[].bounds[0] at 'objects' + 320", 16.0, 80.0]),
            "objects",
        ),
    ];
    for (change, expected, input) in changes {
        let diff = diff_with(&sandbox, &format!("gpu-driven --frames 2 --change {change}"), "", 1);
        assert_eq!(cause(&diff), expected, "{diff:#}");
        let output = &diff["first_output"];
        let written = if change == "bounds" { "draws" } else { "canvas" };
        assert_eq!(
            json!([
                output["resource_name"],
                output["inputs_equal"],
                output["differing_inputs"]
            ]),
            json!([written, false, [input]])
        );
        assert_eq!(output["before"]["event_id"], diff["first_difference"]["event_id"]);
    }
}

#[test]
fn other_addresses_and_data_that_nothing_reads_are_no_difference() {
    let Some(sandbox) = with_plain("gpu-driven --frames 2") else {
        return;
    };
    let diff = diff_with(&sandbox, "gpu-driven --frames 2 --shift-addresses true", "", 0);
    assert_eq!(
        (&diff["identical"], &diff["without_effect"]),
        (&json!(true), &json!([]))
    );
    let diff = diff_with(&sandbox, "gpu-driven --frames 2 --change unread", "", 0);
    let fields = diff["without_effect"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["field"].clone());
    assert_eq!(Vec::from_iter(fields), ["'materials' + 360", "textures[348]"]);
}

#[test]
fn without_a_replay_data_behind_addresses_may_be_read() {
    let Some(sandbox) = with_plain("gpu-driven --frames 1") else {
        return;
    };
    let diff = diff_with(&sandbox, "gpu-driven --frames 1 --change index", "--no-replay", 1);
    assert_eq!(cause(&diff), json!(["data", "'materials' + 336", 317, 900]));
}

#[test]
fn instances_geometry_and_records_are_compared() {
    let Some(sandbox) = with_plain("ray-pipeline") else {
        return;
    };
    assert_eq!(diff_with(&sandbox, "ray-pipeline", "", 0)["identical"], true);
    let transform = |left| json!([[16.0, 0.0, 0.0, left], [0.0, 16.0, 0.0, 8.0], [0.0, 0.0, 1.0, 0.0]]);
    let moved = diff_with(&sandbox, "ray-pipeline --ahead 1", "", 1);
    assert_eq!(
        cause(&moved),
        json!([
            "data",
            "'scene' instances[0].transform",
            transform(4.0),
            transform(12.0)
        ])
    );
    let output = &moved["first_output"];
    assert_eq!(
        json!([output["inputs_equal"], output["differing_inputs"]]),
        json!([false, ["scene"]])
    );
    let record = diff_with(&sandbox, "ray-pipeline --hit-value 9", "", 1);
    assert_eq!(
        cause(&record),
        json!(["data", "binding_tables.hit[0].data.words[0]", 1000, 9])
    );

    // These change no output.
    let masked = diff_with(&sandbox, "ray-pipeline --mask 127", "", 1);
    assert_eq!(cause(&masked), json!(["data", "'scene' instances[0].mask", 255, 127]));
    let triangle = |depth| json!([[0.0, 1.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, depth]]);
    let bent = diff_with(&sandbox, "ray-pipeline --bend 0.5", "--frames 2", 1);
    assert_eq!(
        cause(&bent),
        json!([
            "data",
            "'square.compacted' geometries[0].primitives[1]",
            triangle(0.0),
            triangle(0.5)
        ])
    );
    let unseen = diff_with(&sandbox, "ray-pipeline --bend 0.5", "--frames 2 --no-replay", 3);
    assert!(unseen["identical"] == false && unseen["limitations"][0].as_str().unwrap().contains("need a replay"));
}

#[test]
fn a_pixel_of_a_gpu_driven_draw_keeps_one_texture() {
    for (options, targets) in [("", vec!["canvas"]), ("--composite true", vec!["canvas", "scene"])] {
        let Some(sandbox) = with_plain(&format!("gpu-driven {options}")) else {
            continue;
        };
        // Three other objects touch this pixel's corner.
        let reduced = sandbox.json(&format!("reduce before.reel --x 16 --y 16 -o {REEL}"));
        assert_eq!(
            json!([reduced["dispatches"], reduced["keeps_addressed_buffers"]]),
            json!([1, false])
        );
        let textures = sandbox.json(&format!("inspect {REEL} list-textures"));
        let mut names = Vec::from_iter(
            textures["textures"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it["name"].as_str().unwrap()),
        );
        names.retain(|name| !targets.contains(name));
        assert_eq!(names, ["texture 317"]);
        sandbox
            .vkreel(&format!("replay {REEL} --validate --screenshots shots"))
            .succeeds();
        assert_eq!(sandbox.screenshot("shots", 2).get_pixel(16, 16).0, [61, 90, 200]);
    }
}
