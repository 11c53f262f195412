//! `vkreel diff` and `vkreel reduce`. The doc comment of the `planted` program gives the expected values.

use crate::support::*;

/// A sandbox with `before.reel` of the plain scene and [`REEL`] of the scene with these options.
fn planted(shared: &str, options: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.capture("", &format!("planted {shared}")).succeeds();
    std::fs::rename(sandbox.path(REEL), sandbox.path("before.reel")).unwrap();
    sandbox.capture("", &format!("planted {shared} {options}")).succeeds();
    sandbox
}

fn differences(sandbox: &Sandbox, options: &str) -> Value {
    sandbox
        .vkreel(&format!("diff before.reel {REEL} --json {options}"))
        .exits(1)
        .json()
}

fn draw_event(sandbox: &Sandbox, frame: u32, label: &str, index: usize) -> Value {
    sandbox.json(&format!("inspect {REEL} find-draws --frame {frame} --filter {label}"))["matches"][index]["event_id"]
        .take()
}

/// Asserts that a change from frame 1 on is listed first, at that draw under that label, and only with the pixels that
/// it changes. Gives its entry.
#[track_caller]
fn only_difference(plant: &str, kind: &str, (label, index): (&str, usize), region: [u32; 4]) -> Value {
    let sandbox = planted("", &format!("--plant {plant} --from 1"));
    let mut diff = differences(&sandbox, "");
    let event = draw_event(&sandbox, 1, label, index);
    let found = diff["differences"].as_array().unwrap().iter();
    let found: Vec<_> = found
        .map(|it| json!([it["kind"], it["frame"], it["event_id"], it["frame_count"]]))
        .collect();
    assert_eq!(
        found,
        [json!([kind, 1, event, 2]), json!(["image", 1, event, 1])],
        "{diff:#}"
    );
    assert_eq!(
        (&diff["identical"], &diff["first_difference"]),
        (&json!(false), &diff["differences"][0])
    );
    assert_eq!(diff["first_output"]["comparison"]["region"], json!(region));
    assert_eq!(diff["first_output"]["inputs_equal"], false);
    diff["first_difference"].take()
}

fn values(difference: &Value) -> Value {
    json!([
        difference["field"],
        difference["before_value"],
        difference["after_value"]
    ])
}

#[test]
fn a_blend_state_is_one_difference_for_all_its_draws() {
    let found = only_difference("blend", "state", ("Dots", 0), [0, 32, 1, 1]);
    assert_eq!(
        (&found["field"], &found["event_count"]),
        (&json!("color_blend.blends[0]"), &json!(12))
    );
    assert_eq!(
        [&found["before_value"]["enabled"], &found["after_value"]["enabled"]],
        [false, true]
    );
}

#[test]
fn a_constant_a_texel_and_a_vertex_are_named_with_their_values() {
    let [red, green, blue, white] = [
        [1.0, 0.0, 0.0, 1.0],
        [0.0, 1.0, 0.0, 1.0],
        [0.0, 0.0, 1.0, 1.0],
        [1.0; 4],
    ];
    let constant = only_difference("constant", "data", ("Dots", 5), [5, 32, 1, 1]);
    assert_eq!(values(&constant), json!(["push_constants.color", green, white]));
    let texel = only_difference("texel", "data", ("Backdrop", 0), [16, 48, 16, 16]);
    assert_eq!(values(&texel), json!(["'backdrop' texel (1, 3)", red, green]));
    let vertex = only_difference("vertex", "data", ("Instances", 0), [48, 0, 8, 8]);
    assert_eq!(values(&vertex), json!(["instances[0].fill", blue, green]));
}

#[test]
fn a_shader_line_is_shown_as_a_patch() {
    let found = only_difference("shader", "shader", ("Badge", 0), [32, 0, 8, 8]);
    let changed: Vec<_> = found["patch"]
        .as_str()
        .unwrap()
        .lines()
        .filter(|it| it.starts_with(['-', '+']))
        .collect();
    assert_eq!(changed, ["-    target = color;", "+    target = color.bgra;"]);
}

#[test]
fn an_inserted_draw_and_a_moved_one_shift_nothing_else() {
    let added = only_difference("draw", "call", ("Dots", 5), [0, 20, 1, 1]);
    assert_eq!((&added["change"], &added["before"]), (&json!("added"), &Value::Null));
    let diff = differences(&planted("", "--plant order"), "--no-replay");
    assert_eq!(
        (
            diff["differences"].as_array().unwrap().len(),
            &diff["first_difference"]["change"]
        ),
        (1, &json!("moved"))
    );
}

#[test]
fn other_ids_other_uploads_and_a_trim_are_no_difference() {
    let sandbox = planted("", "--plant ids");
    assert_eq!(sandbox.json(&format!("diff before.reel {REEL}"))["identical"], true);
    sandbox
        .vkreel(&format!("trim {REEL} --frames 2 -o cut.reel"))
        .succeeds();
    sandbox
        .vkreel("diff before.reel cut.reel")
        .succeeds()
        .prints("Identical over 1 frame")
        .says("frames 2 to 2");
}

/// A sandbox with `before.reel` of a program that is valid, unless the driver lacks what it needs.
fn captured_before(program: &str) -> Option<Sandbox> {
    let sandbox = Sandbox::new();
    sandbox.reference(program)?;
    sandbox.capture("", program).succeeds();
    std::fs::rename(sandbox.path(REEL), sandbox.path("before.reel")).unwrap();
    Some(sandbox)
}

#[test]
fn a_relayed_timestamp_and_the_bytes_under_it_are_no_difference_but_the_word_beside_it_is() {
    let sandbox = captured_before("relayed-timestamp").unwrap();
    for same in ["relayed-timestamp", "relayed-timestamp --stale 7"] {
        sandbox.capture("", same).succeeds();
        assert_eq!(sandbox.json(&format!("diff before.reel {REEL}"))["identical"], true);
    }
    sandbox.capture("", "relayed-timestamp --word 9").succeeds();
    let diff = differences(&sandbox, "");
    assert_eq!(diff["first_difference"]["kind"], "data", "{diff:#}");
    assert_eq!(values(&diff["first_difference"]), json!(["source.words[2]", 2, 9]));
}

#[test]
fn texels_that_the_host_copies_are_data_of_the_draw_that_samples_them() {
    let Some(sandbox) = captured_before("host-uploads") else {
        return;
    };
    sandbox.capture("", "host-uploads --blue true").succeeds();
    let found = differences(&sandbox, "")["first_difference"].take();
    let second_draw = &sandbox.json(&format!("inspect {REEL} find-draws --frame 0"))["matches"][1]["event_id"];
    assert_eq!(
        json!([found["kind"], found["frame"], found["event_id"]]),
        json!(["data", 0, second_draw])
    );
    assert_eq!(
        values(&found),
        json!(["'texture' texel (0, 0)", [0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]])
    );
}

#[test]
fn frames_that_one_side_lacks_are_listed() {
    let sandbox = planted("", "");
    sandbox.capture("", "planted --frames 5").succeeds();
    let found = differences(&sandbox, "--no-replay")["first_difference"].take();
    assert_eq!(
        json!([found["change"], found["frame"], found["frame_count"]]),
        json!(["added", 3, 2])
    );
}

#[test]
fn the_pictures_show_both_sides_and_tolerances_let_outputs_pass() {
    let sandbox = planted("--frames 1", "--plant texel");
    differences(&sandbox, "--images out");
    let pixel = |name: &str, x, y| {
        image::open(sandbox.path(&format!("out/{name}.png")))
            .unwrap()
            .into_rgb8()[(x, y)]
            .0
    };
    assert_eq!(
        [pixel("before", 20, 50), pixel("after", 20, 50)],
        [[255, 0, 0], [0, 255, 0]]
    );
    assert_eq!(
        [pixel("difference", 20, 50), pixel("difference", 0, 0)],
        [[255, 255, 0], [21; 3]]
    );
    // The texel covers a sixteenth of the canvas, and changes red and green by 1.
    let passes = |options| differences(&sandbox, options)["first_output"].is_null();
    assert_eq!(["--pixel-share 1/16", "--pixel-share 6%"].map(passes), [true, false]);
    assert_eq!(
        ["--channel-tolerance 1,1,0,0", "--channel-tolerance 1,0.9,1,1"].map(passes),
        [true, false]
    );
    assert_eq!(["--flip 0.2", "--flip 0.01"].map(passes), [true, false]);
}

#[test]
fn the_image_of_a_late_draw_is_found_in_few_replays() {
    let sandbox = planted("--frames 1 --dots 1000", "--plant vertex");
    let diff = differences(&sandbox, "");
    assert_eq!(
        diff["first_output"]["after"]["event_id"],
        draw_event(&sandbox, 0, "Instances", 0)
    );
    assert!(diff["replays"].as_u64() <= Some(2 * 10 + 3), "{}", diff["replays"]);
}

#[test]
fn two_drivers_part_at_a_draw_whose_target_was_equal_before_it() {
    let sandbox = Sandbox::new().quirks("");
    // The two round a value that is too large for a half-precision target differently.
    sandbox.capture("", "diagnosed-faults --frames 1").succeeds();
    assert_eq!(
        sandbox.json(&format!("diff {REEL} --gpu 0 --gpu test-layer.json"))["identical"],
        true
    );
    let swiftshader = "/usr/lib/chromium/vk_swiftshader_icd.json";
    if !std::path::Path::new(swiftshader).exists() {
        skip_rest("Chromium's SwiftShader is not installed");
    }

    let diff = sandbox
        .vkreel(&format!("diff {REEL} --gpu test-layer.json --gpu {swiftshader} --json"))
        .exits(1)
        .json();
    assert_eq!(
        (&diff["first_difference"]["kind"], &diff["first_output"]["inputs_equal"]),
        (&json!("image"), &json!(true))
    );
    assert_ne!(diff["gpus"]["before"], diff["gpus"]["after"]);
    let place = &diff["first_output"]["before"];
    let comparison = &diff["first_output"]["comparison"];
    let ([x, y], event) = (
        [0, 1].map(|at| &comparison["first_pixel"][at]),
        place["event_id"].as_u64().unwrap(),
    );
    let is_equal_at = |event: u64| {
        let pick = format!(
            "inspect {REEL} pick-pixel --x {x} --y {y} --event-id {event} --resource-id {}",
            place["resource_id"]
        );
        sandbox.json(&pick) == sandbox.json(&format!("{pick} --gpu {swiftshader}"))
    };
    assert_eq!([event - 1, event].map(is_equal_at), [true, false]);
}

#[test]
fn wrong_requests_and_failed_replays_are_never_called_identical() {
    let sandbox = Sandbox::with_capture("planted --frames 1");
    sandbox.vkreel(&format!("diff {REEL}")).exits(2).says("second capture");
    sandbox
        .vkreel(&format!("diff {REEL} {REEL} --frames 7"))
        .exits(2)
        .says("no frame 7");
    sandbox
        .vkreel(&format!("diff {REEL} {REEL} --pixel-share 2"))
        .exits(2)
        .says("0 to 1");
    sandbox
        .vkreel(&format!("diff {REEL} missing.reel"))
        .exits(3)
        .says("missing.reel");
    let crashed = sandbox
        .quirks("crash=vkQueueSubmit:1")
        .vkreel(&format!("diff {REEL} {REEL} --json"))
        .exits(3)
        .says("crashed");
    assert_eq!(crashed.json()["identical"], false);
}

/// Reduces [`REEL`], and asserts that the result replays with no validation error.
fn reduce(sandbox: &Sandbox, options: &str) -> Value {
    let reduced = sandbox.json(&format!("reduce {REEL} -o small.reel {options}"));
    assert_eq!(
        sandbox.json("replay small.reel --validate --screenshots small")["validation_errors"],
        0
    );
    reduced
}

#[test]
fn a_blended_pixel_keeps_its_two_draws_of_a_thousand() {
    let sandbox = Sandbox::with_capture("planted --frames 2 --dots 1000 --plant blend");
    for frame in [0, 1] {
        let reduced = reduce(&sandbox, &format!("--frame {frame} --x 7 --y 40"));
        let draws = [
            draw_event(&sandbox, frame, "Backdrop", 0),
            draw_event(&sandbox, frame, "Dots", 8 * 64 + 7),
        ];
        assert_eq!(
            (&reduced["kept_event_ids"], &reduced["value"]),
            (&json!(draws), &json!([1.0, 1.0, 0.0, 1.0]))
        );
        let picture = sandbox.screenshot("small", frame);
        assert_eq!([picture[(7, 40)].0, picture[(8, 40)].0], [[255, 255, 0], [255, 0, 0]]);
    }
    assert!(sandbox.json("inspect small.reel open-capture")["total_events"].as_u64() < Some(50));
}

#[test]
fn an_event_keeps_the_pixels_that_it_changes() {
    let sandbox = Sandbox::with_capture("planted");
    let badge = draw_event(&sandbox, 2, "Badge", 0);
    let reduced = reduce(&sandbox, &format!("--event-id {badge}"));
    assert_eq!(reduced["kept_event_ids"], json!([badge]));
    assert_eq!(
        sandbox.json("inspect small.reel find-draws")["matches"][0]["event_id"],
        reduced["event_id"]
    );
    assert_eq!(sandbox.screenshot("small", 2)[(32, 0)].0, [0, 0, 255]);
    sandbox
        .vkreel(&format!("reduce {REEL} -o no.reel --x 64 --y 0"))
        .exits(2)
        .says("0 to 63");
    sandbox
        .vkreel(&format!("reduce {REEL} -o no.reel --event-id 1"))
        .exits(2)
        .says("or a pixel");
    assert!(!sandbox.path("no.reel").exists());
}

#[test]
fn pixels_survive_secondaries_subpasses_and_earlier_recordings() {
    for program in [
        "secondaries",
        "subpasses",
        "suspended-rendering",
        "indirect-draws",
        "rerecorded-buffer",
    ] {
        let sandbox = Sandbox::new();
        if sandbox.reference(program).is_some() {
            sandbox.capture("--screenshots live", program).succeeds();
            let live = sandbox.screenshot("live", 1);
            let (x, y, colour) = live
                .enumerate_pixels()
                .filter(|(.., colour)| colour.0 != [0; 3])
                .last()
                .unwrap();
            reduce(&sandbox, &format!("--frame 1 --x {x} --y {y}"));
            assert_eq!(sandbox.screenshot("small", 1)[(x, y)], *colour, "{program}");
        }
    }
}

#[test]
fn a_pixel_of_the_background_still_has_a_picture() {
    let sandbox = Sandbox::with_capture("labelled-meshes");
    assert_eq!(reduce(&sandbox, "--x 0 --y 63")["draws"], 1);
    let picture = sandbox.screenshot("small", 2);
    assert_eq!(
        [picture[(0, 63)].0, picture[(4, 4)].0, picture[(44, 4)].0],
        [[0; 3], [0; 3], [0, 0, 255]]
    );
}
