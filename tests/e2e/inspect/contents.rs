//! What a replay to an event reads back.

use super::*;

const BLACK: [f64; 4] = [0.0, 0.0, 0.0, 1.0];
const RED: [f64; 4] = [1.0, 0.0, 0.0, 1.0];
const GREEN: [f64; 4] = [0.0, 1.0, 0.0, 1.0];
const BLUE: [f64; 4] = [0.0, 0.0, 1.0, 1.0];

#[test]
fn pixels_and_constants_are_those_after_the_event() {
    let frame = Inspected::of("labelled-meshes").unwrap();
    let [left, middle, right] = frame.work();
    for (draw, colors) in [
        (&right, [RED, GREEN, BLUE]),
        (&left, [RED, BLACK, BLACK]),
        (&middle, [RED, GREEN, BLACK]),
    ] {
        assert_eq!(
            [10, 30, 50].map(|x| frame.pixel(json!({"x": x, "y": 10, "event_id": draw}))),
            colors
        );
    }
    let depth = |x| frame.pixel(json!({"x": x, "y": 10, "event_id": left, "aspect": "depth"}))[0];
    assert!((depth(10) - 0.25).abs() < 1e-4 && depth(30) == 1.0);
    for (draw, x, tint) in [(&middle, 24, [0, 1, 0]), (&right, 44, [0, 0, 1])] {
        assert_has(
            &frame.ask("get_cbuffer_contents", json!({"event_id": draw, "stage": "vertex"}))["variables"],
            json!([
                {"name": "transform", "value": [[1, 0, 0, x], [0, 1, 0, 4], [0, 0, 1, 0.25], [0, 0, 0, 1]]},
                {"name": "paints", "members": [{}, {"members": [{"name": "tint", "value": tint}, {"value": -3}]}]},
            ]),
        );
    }
    frame.ask("set_event", json!({"event_id": middle}));
    assert_has(
        &frame.ask("get_texture_stats", json!({})),
        json!({"texel_count": 4096, "max": {"r": 1, "g": 1, "b": 0}}),
    );
    let region = frame.ask("read_texture_pixels", json!({"x": 19, "y": 19, "w": 2, "h": 1}));
    assert_eq!(numbers(&region["pixels"]), [RED, BLACK].concat());
    let words = frame.ask(
        "get_buffer_data",
        json!({"resource_id": "indices", "offset": 4, "format": "R16_UINT"}),
    );
    assert_eq!(numbers(&words["values"]), [1.0, 2.0, 3.0, 4.0]);

    frame.ask(
        "export_draw_textures",
        json!({"event_id": left, "path": frame.sandbox.path("out")}),
    );
    let picture = image::open(frame.sandbox.path(&format!("out/event-{left}-color0.png")))
        .unwrap()
        .into_rgba8();
    assert_eq!(
        [picture[(10, 10)].0, picture[(30, 10)].0],
        [[255, 0, 0, 255], [0, 0, 0, 255]]
    );
    assert!(frame.sandbox.path(&format!("out/event-{left}-depth.png")).exists());
}

#[test]
fn a_mesh_has_the_vertices_that_its_indices_reach() {
    let frame = Inspected::of("labelled-meshes").unwrap();
    let [draw, _, _] = frame.work();
    let export = |file: &str| {
        frame.ask(
            "export_mesh",
            json!({"event_id": draw, "path": frame.sandbox.path(file)}),
        )
    };
    let mesh = export("mesh.obj");
    assert_eq!(numbers(&mesh["vertex_ids"]), [2.0, 3.0, 4.0, 5.0]);
    assert_eq!(
        numbers(&mesh["positions"]),
        [0, 0, 0, 0, 8, 0, 8, 0, 0, 8, 8, 0].map(f64::from)
    );
    assert_eq!(numbers(&mesh["uvs"]), [0, 0, 0, 1, 1, 0, 1, 1].map(f64::from));
    assert_eq!(numbers(&mesh["normals"]), [0.0, 0.0, 1.0].repeat(4));
    let text = std::fs::read_to_string(frame.sandbox.path("mesh.obj")).unwrap();
    assert!(
        text.starts_with("v 0 0 0\nv 0 8 0\n") && text.ends_with("f 1/1/1 2/2/2 3/3/3\nf 2/2/2 4/4/4 3/3/3\n"),
        "{text}"
    );
    export("mesh.gltf");
    let document: Value = serde_json::from_slice(&std::fs::read(frame.sandbox.path("mesh.gltf")).unwrap()).unwrap();
    assert_has(
        &document["accessors"],
        json!([{"count": 4, "max": [8, 8, 0]}, {"type": "VEC3"}, {"type": "VEC2"}, {"count": 6}]),
    );
}

#[test]
fn a_mesh_without_a_vertex_buffer_is_exported_as_projected() {
    let frame = Inspected::of("rectangles").unwrap();
    let [red, _] = frame.work();
    let mesh = frame.ask(
        "export_mesh",
        json!({"event_id": red, "path": frame.sandbox.path("red.obj")}),
    );
    assert_has(
        &mesh,
        json!({"is_projected": true, "vertex_count": 6, "triangle_count": 2}),
    );
    // The rectangle spans 8 to 56 and 16 to 48 of 64 pixels.
    assert!(
        numbers(&mesh["positions"])
            .chunks(3)
            .all(|corner| [corner[0].abs(), corner[1].abs()] == [0.75, 0.5])
    );
}

#[test]
fn a_replay_stops_inside_secondaries_and_suspended_passes() {
    for program in ["secondaries", "suspended-rendering", "rerecorded-buffer"] {
        let frame = Inspected::of(program).unwrap();
        // The three squares of the last frame all cover this pixel.
        let colors = frame
            .work::<3>()
            .map(|draw| frame.pixel(json!({"x": 20, "y": 20, "event_id": draw})));
        assert_eq!(colors, [RED, GREEN, BLUE], "{program}");
    }
}

#[test]
fn a_transient_attachment_can_be_read_in_its_subpass() {
    for program in ["subpasses", "subpasses --imageless true"] {
        let frame = Inspected::of(program).unwrap();
        let [first, second] = frame.work();
        assert_has(
            &frame.ask("get_pipeline_state", json!({"event_id": second})),
            json!({"subpass": 1, "output_targets": [{"name": "canvas"}], "input_targets": [{"name": "transient", "load_op": "LOAD"}]}),
        );
        assert_eq!(
            [&first, &second].map(|draw| frame.pixel(json!({"x": 24, "y": 12, "event_id": draw}))),
            [RED, BLUE]
        );
        let usages = each(
            &frame.ask("get_resource_usage", json!({"resource_id": "transient"}))["usages"],
            "usage",
        );
        assert_eq!(usages, json!(["Clear", "ColorTarget", "InputTarget", "Discard"]));
    }
}

#[test]
fn indirect_arguments_are_read_from_the_gpu() {
    let Some(frame) = Inspected::of("indirect-draws") else {
        return;
    };
    let draws = frame.work::<3>();
    let instances = draws.each_ref().map(|draw| {
        each(
            &frame.ask("get_action", json!({"event_id": draw}))["sub_draws"],
            "instance_offset",
        )
    });
    assert_eq!(json!(instances), json!([[0, 1], [2], [3, 4]]));
    let mesh = frame.ask("get_mesh", json!({"event_id": draws[2], "sub_draw": 1}));
    assert_eq!(
        numbers(&mesh["attributes"][0]["values"]),
        [40.0, 2.0, 8.0, 8.0].repeat(6)
    );
    assert_eq!(
        [20, 30].map(|x| frame.pixel(json!({"x": x, "y": 4, "event_id": draws[1]}))),
        [BLUE, BLACK]
    );
}

#[test]
fn each_sample_of_each_aspect_can_be_read() {
    let Some(frame) = Inspected::of("multisampled-depth") else {
        return;
    };
    let [_, last] = frame.work();
    let samples = |image: &str, aspect: &str, scale: f64| {
        let arguments = |sample| json!({"x": 5, "y": 5, "event_id": last, "resource_id": image, "aspect": aspect, "sample": sample});
        [0, 1, 2, 3].map(|sample| (frame.pixel(arguments(sample))[0] * scale).round())
    };
    assert_eq!(samples("multisampled", "color", 255.0), [0.0, 200.0, 200.0, 0.0]);
    assert_eq!(samples("marks", "depth", 100.0), [100.0, 25.0, 25.0, 100.0]);
    assert_eq!(samples("marks", "stencil", 1.0), [0.0, 5.0, 5.0, 0.0]);
    assert_eq!(
        (frame.pixel(json!({"x": 5, "y": 5, "event_id": last}))[0] * 255.0).round(),
        100.0
    );
    assert_eq!(
        frame.ask("get_texture_stats", json!({"resource_id": "marks"}))["texel_count"],
        4 * 4096
    );
}

#[test]
fn every_family_of_formats_decodes() {
    let frame = Inspected::of("texel-formats").unwrap();
    let expected = [
        ("R8_UNORM", [0.2, 0.0, 0.0, 1.0]),
        ("R8G8_SNORM", [-1.0, 1.0, 0.0, 1.0]),
        ("B8G8R8A8_SRGB", [1.0, 0.2159, 0.0, 0.2]),
        ("R16G16_SINT", [-2.0, 7.0, 0.0, 1.0]),
        ("R32_UINT", [4_294_967_294.0, 0.0, 0.0, 1.0]),
        ("R5G6B5_UNORM_PACK16", [1.0, 0.0, 1.0, 1.0]),
        ("A2B10G10R10_UNORM_PACK32", [1.0, 0.0, 0.0, 0.3333]),
        ("B10G11R11_UFLOAT_PACK32", [1.0, 2.0, 0.5, 1.0]),
        ("E5B9G9R9_UFLOAT_PACK32", [1.0, 0.5, 0.25, 1.0]),
        ("D16_UNORM", [0.2, 0.0, 0.0, 1.0]),
        ("D32_SFLOAT", [0.75, 0.0, 0.0, 1.0]),
        ("S8_UINT", [200.0, 0.0, 0.0, 1.0]),
        ("BC1_RGB_UNORM_BLOCK", GREEN),
        ("BC3_UNORM_BLOCK", [0.0, 0.0, 1.0, 0.2]),
        ("BC5_UNORM_BLOCK", [0.2, 1.0, 0.0, 1.0]),
        ("BC6H_UFLOAT_BLOCK", [65504.0, 0.0, 0.0, 1.0]),
        (
            "ETC2_R8G8B8_UNORM_BLOCK",
            [138.0 / 255.0, 70.0 / 255.0, 2.0 / 255.0, 1.0],
        ),
        ("ASTC_4X4_UNORM_BLOCK", [0.2, 1.0, 0.0, 1.0]),
    ];
    let made = each(&frame.ask("list_textures", json!({}))["textures"], "name");
    let made: Vec<_> = expected
        .iter()
        .filter(|(name, _)| made.as_array().unwrap().contains(&json!(name)))
        .collect();
    assert!(made.len() >= 12, "{made:?}");
    for (name, expected) in made {
        let actual = frame.pixel(json!({"x": 5, "y": 6, "resource_id": name}));
        assert!(
            actual
                .iter()
                .zip(expected)
                .all(|(actual, expected)| (actual - expected).abs() < 1e-3),
            "{name}: {actual:?}"
        );
    }
    let odd = json!({"resource_id": "R16G16B16A16_SFLOAT", "x": 0, "y": 6});
    assert_has(
        &frame.ask("pick_pixel", odd.clone())["rgba"],
        json!({"r": -2, "g": "NaN", "b": "Infinity", "a": 20}),
    );
    assert_has(
        &frame.ask("sample_pixel_region", odd)["anomalies"],
        json!({"nan_count": 16, "inf_count": 16, "negative_count": 16, "anomaly_total": 16, "anomaly_rate": 1}),
    );

    assert_eq!(
        frame.pixel(json!({"x": 3, "y": 3, "resource_id": "cube", "mip": 1, "layer": 4}))[0],
        14.0
    );
    let slices = &frame.ask("get_texture_stats", json!({"resource_id": "volume"}))["per_slice_stats"];
    assert_has(
        slices,
        json!([0, 1, 2, 3].map(|slice| json!({"slice": slice, "mean": {"r": slice}}))),
    );
    frame.ask(
        "save_texture",
        json!({"resource_id": "cube", "path": frame.sandbox.path("cube.dds")}),
    );
    let texels: Vec<u8> = (0..6)
        .flat_map(|layer| [vec![layer; 64], vec![10 + layer; 16]].concat())
        .collect();
    assert!(
        std::fs::read(frame.sandbox.path("cube.dds"))
            .unwrap()
            .ends_with(&texels)
    );
    for extension in ["png", "jpg", "bmp", "tga", "hdr", "exr"] {
        let path = frame.sandbox.path(&format!("magenta.{extension}"));
        frame.ask(
            "save_texture",
            json!({"resource_id": "R5G6B5_UNORM_PACK16", "path": path}),
        );
        let [red, green, blue] = image::open(path).unwrap().into_rgb8()[(7, 7)].0;
        assert!(red > 250 && green < 5 && blue > 250, "{extension}");
    }
}
