//! Which layers, subpasses and colour slots an event reaches. The programs' doc comments give the values.

use vkreel_format::Body;

use super::*;

const BLACK: [u8; 4] = [0, 0, 0, 255];
const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const WHITE: [u8; 4] = [255; 4];

/// The last frame of a program that is valid, and whose capture verifies.
fn valid(program: &str) -> Option<Inspected> {
    Inspected::within(Sandbox::new().round_trip(program)?, program)
}

/// At a pixel that the first frame's square covers.
#[track_caller]
fn history(frame: &Inspected, image: &str, layer: u32) -> Value {
    let place = json!({"x": 10, "y": 12, "resource_id": image, "layer": layer});
    let mut history = frame.ask("pixel_history", place);
    assert_eq!(history["notes"], json!([]));
    history["modifications"].take()
}

/// The kind and the command of each modification.
fn events(history: &Value) -> Vec<String> {
    let describe = |it: &Value| {
        let [kind, name] = ["kind", "name"].map(|key| it[key].as_str().unwrap());
        format!("{kind} {}", name.split('(').next().unwrap())
    };
    history.as_array().unwrap().iter().map(describe).collect()
}

fn colors(history: &Value, first: usize, key: &str) -> Vec<[u8; 4]> {
    Vec::from_iter(history.as_array().unwrap()[first..].iter().map(|it| bytes(&it[key])))
}

#[test]
fn a_layer_has_only_its_own_writes_and_every_discard_but_the_first() {
    const DISCARD: &str = "discard vkCmdPipelineBarrier2";
    const CLEAR: &str = "clear vkCmdClearColorImage";
    let frame = valid("first-layer --frames 1").unwrap();
    let [first, second] = [0, 1].map(|layer| history(&frame, "canvas", layer));
    assert_eq!(events(&second), [CLEAR, DISCARD, CLEAR]);
    assert_eq!(colors(&second, 0, "post_value"), [WHITE, WHITE, RED]);
    assert_eq!(
        events(&first)[3..],
        [
            "clear vkCmdBeginRendering",
            "draw vkCmdDraw",
            "draw vkCmdDraw",
            "clear vkCmdClearAttachments"
        ]
    );
    assert_eq!(colors(&first, 2, "post_value"), [RED, BLACK, GREEN, WHITE, BLUE]);

    let later = history(&Inspected::of("first-layer --frames 2").unwrap(), "canvas", 1);
    assert_eq!(events(&later), [DISCARD, CLEAR, DISCARD, CLEAR]);
    assert_eq!(bytes(&later[0]["pre_value"]), RED);
}

#[test]
fn an_attachment_that_is_not_stored_is_discarded_after_its_last_subpass() {
    for (program, image, discard) in [
        ("unstored-subpass", "scratch", "discard vkCmdNextSubpass"),
        ("subpasses", "transient", "discard vkCmdEndRenderPass"),
    ] {
        let frame = valid(&format!("{program} --frames 1")).unwrap();
        let unstored = history(&frame, image, 0);
        assert_eq!(
            events(&unstored),
            ["clear vkCmdBeginRenderPass", "draw vkCmdDraw", discard]
        );
        assert_eq!(colors(&unstored, 1, "pre_value"), [BLACK, RED]);
        assert_eq!(
            events(&history(&frame, "canvas", 0)),
            ["clear vkCmdNextSubpass", "draw vkCmdDraw"]
        );
    }
}

#[test]
fn a_copy_by_the_host_is_in_the_history() {
    let Some(frame) = valid("host-uploads --frames 2") else {
        return;
    };
    let texel = json!({"x": 0, "y": 0, "resource_id": "texture"});
    let copies = frame.ask("pixel_history", texel.clone())["modifications"].take();
    assert_eq!(events(&copies), ["copy vkCopyMemoryToImageEXT"; 2]);
    assert_eq!(colors(&copies, 0, "pre_value"), [GREEN, RED]);
    assert_eq!(colors(&copies, 0, "post_value"), [RED, GREEN]);

    // The image is made in this frame, and the host gives it its first layout.
    let first = Inspected::of("host-uploads --frames 1").unwrap();
    let copies = first.ask("pixel_history", texel)["modifications"].take();
    assert_eq!(colors(&copies, 0, "post_value"), [RED, GREEN]);
    assert_has(&copies[0], json!({"pre_value": {"r": null}, "pixel_changed": true}));
}

#[test]
fn outputs_follow_their_mapped_locations() {
    let Some(frame) = valid("swapped-locations --frames 1") else {
        return;
    };
    let [canvas, numbers] = ["canvas", "numbers"].map(|image| history(&frame, image, 0));
    assert_eq!(colors(&canvas, 0, "post_value"), [BLACK, RED, BLUE]);
    assert_eq!(colors(&canvas, 1, "shader_output"), [RED, BLUE]);
    let written = |r, b| {
        let value = json!({"r": r, "g": 0, "b": b, "a": 4});
        json!({"passed": true, "shader_output": value, "post_value": value})
    };
    assert_has(&numbers, json!([{"kind": "clear"}, written(1, 0), written(0, 3)]));

    for (draw, color) in frame.work::<2>().into_iter().zip([RED, BLUE]) {
        let state = frame.ask("get_pipeline_state", json!({"event_id": draw}));
        assert_has(&state, json!({"attachment_locations": [1, 0], "warnings": []}));
        let debugged = frame.ask("debug_shader_at_pixel", json!({"x": 10, "y": 12, "event_id": draw}));
        assert_eq!(
            [&debugged["output_rgba"], &debugged["current_pixel_rgba"]].map(bytes),
            [color; 2]
        );
        assert_eq!(debugged["matches_untouched"], true);
    }
    assert_has(
        &frame.ask("report", json!({"runs": 1})),
        json!({"findings": [], "notes": []}),
    );
}

#[test]
fn without_slot_0_every_picture_is_of_the_first_slot_in_use() {
    const PROGRAM: &str = "unused-slot --frames 1";
    let frame = valid(PROGRAM).unwrap();
    let (sandbox, canvas) = (&frame.sandbox, frame.id_of("canvas"));
    assert_has(
        &frame.ask("pick_pixel", json!({"x": 10, "y": 12})),
        json!({"resource_id": canvas, "rgba": {"r": 0, "g": 1}}),
    );

    sandbox.capture("--checksums --screenshots live", PROGRAM).succeeds();
    let probed = sandbox.records().into_iter().filter_map(|record| match record.body() {
        Body::ImageProbe(probe) => Some(probe.image),
        _ => None,
    });
    assert_eq!(json!(Vec::from_iter(probed)), json!([canvas]));
    sandbox
        .vkreel(&format!("replay {REEL} --verify --screenshots replayed"))
        .succeeds();
    let expected = image::RgbImage::from_fn(64, 64, |x, y| match (x, y) {
        (4..20, 8..24) => [0, 255, 0].into(),
        _ => [0; 3].into(),
    });
    for folder in ["live", "replayed"] {
        assert!(sandbox.screenshot(folder, 0) == expected, "{folder}");
    }
}
