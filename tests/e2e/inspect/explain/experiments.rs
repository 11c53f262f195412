//! Experiments change what they should, combine, and leave no trace.

use super::*;

const GLSL: &str = "#version 450\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(0, 0, 0.2, 0); }";
const HLSL: &str = "float4 shade() : SV_Target { return float4(0, 0.4, 0, 0); }";

#[test]
fn experiments_combine_and_undoing_them_gives_back_the_picture() {
    let frame = Inspected::of("stacked-quads --frames 1").unwrap();
    let [first, second, third, fourth, instanced, mirror] = frame.work();
    let picture = || frame.ask("get_texture_data", json!({"resource_id": "canvas"}));
    let canvas =
        |x: u32, y: u32| bytes(&frame.ask("pick_pixel", json!({"x": x, "y": y, "resource_id": "canvas"}))["rgba"]);
    let add = |arguments| frame.ask("add_experiment", arguments)["experiment_id"].take();
    let untouched = picture();
    let png = frame.ask("get_texture_image", json!({"resource_id": "scene"}))["png"].take();

    add(json!({"kind": "skip", "event_ids": [first]}));
    assert_eq!(canvas(42, 44), [48, 0, 0, 255]);
    let glsl = add(json!({"kind": "shader", "event_ids": [second], "source": GLSL}));
    add(json!({"kind": "shader", "event_ids": [third], "source": HLSL, "language": "hlsl", "entry_point": "shade"}));
    assert_eq!(canvas(42, 44), [16, 102, 51, 255]);
    let compared = frame.ask(
        "compare_experiments",
        json!({"resource_id": "canvas", "experiment_ids": [glsl], "runs": 1}),
    );
    assert_has(
        &compared,
        json!({"changed_pixels": 256, "changed_region": {"x": 40, "y": 40, "width": 16, "height": 16}}),
    );
    assert!(compared["time_change_ms"].is_number() && compared["before"] != compared["after"]);
    let history = frame.ask("pixel_history", json!({"x": 10, "y": 12, "resource_id": "scene"}));
    assert_eq!(
        each(&history["modifications"], "event_id").as_array().unwrap()[1..],
        [&second, &third, &fourth].map(Value::clone)
    );
    assert_eq!(
        frame.ask("explain_draw", json!({"event_id": first}))["verdict"],
        "skipped"
    );
    frame.ask("remove_experiments", json!({"experiment_ids": [glsl]}));
    assert_eq!(canvas(42, 44), [32, 102, 0, 255]);

    let spirv = frame.ask("check_shader", json!({"source": GLSL, "stage": "pixel"}))["spirv"].take();
    add(json!({"kind": "shader", "event_ids": [instanced], "spirv": spirv}));
    assert_eq!(canvas(18, 44), [0, 0, 153, 255]);
    add(json!({"kind": "state", "event_ids": [instanced], "state": {"color_blend": {"blends": [{"enabled": false}]}}}));
    assert_eq!(canvas(18, 44), [0, 0, 51, 0]);
    add(json!({"kind": "flat_color", "event_ids": [instanced], "color": [1, 1, 0]}));
    assert_eq!(canvas(18, 44), [255, 255, 0, 255]);
    add(json!({"kind": "wireframe", "event_ids": [instanced]}));
    assert_eq!(canvas(20, 48), [0, 0, 0, 255]);
    add(json!({"kind": "small_textures"}));
    assert_eq!(
        [canvas(60, 60), canvas(4, 60), canvas(60, 4)],
        [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]]
    );
    add(json!({"kind": "texture", "event_ids": [mirror], "binding": 0, "image": png}));
    assert_eq!(canvas(42, 44), [64, 0, 0, 255]);

    assert_eq!(frame.ask("remove_experiments", json!({}))["experiments"], json!([]));
    assert_eq!(picture(), untouched);
}

#[test]
fn an_experiment_that_cannot_work_is_refused_with_its_cause() {
    let frame = Inspected::of("stacked-quads --frames 1").unwrap();
    let [first, .., mirror] = frame.work::<6>();
    let typo = GLSL.replace("color =", "colour =");
    let checked = frame.ask("check_shader", json!({"source": typo, "stage": "fragment"}));
    assert_eq!(
        (&checked["is_valid"], &checked["errors"][0]["line"]),
        (&json!(false), &json!(3))
    );
    let sampling = GLSL
        .replace("void", "layout(binding = 5) uniform sampler2D t; void")
        .replace("vec4(0, 0, 0.2, 0)", "texture(t, vec2(0))");
    for (arguments, cause) in [
        (json!({"kind": "shader", "source": typo}), "line 3"),
        (
            json!({"kind": "shader", "source": sampling, "event_ids": [mirror]}),
            "binding 5",
        ),
        (json!({"kind": "shader", "spirv": "AAAA"}), "not a valid SPIR-V"),
        (
            json!({"kind": "shader", "stage": "compute", "source": GLSL}),
            "none of the chosen events",
        ),
        (
            json!({"kind": "texture", "binding": 0, "image": "AAAA"}),
            "cannot read the image",
        ),
        (
            json!({"kind": "state", "state": {"rasterizer": {"cull": "NONE"}}}),
            "cull_mode",
        ),
        (
            json!({"kind": "state", "state": {"rasterizer": {"cull_mode": "SIDE"}}}),
            "FRONT_AND_BACK",
        ),
        (
            json!({"kind": "state", "state": {"multisample": {"samples": 4}}}),
            "must stay 1",
        ),
        (json!({"kind": "skip", "color": [1, 0, 0]}), "flat_color"),
    ] {
        let refusal = frame.refusal("add_experiment", arguments);
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert_eq!(frame.ask("list_experiments", json!({}))["experiments"], json!([]));

    let mut state = frame.ask("get_pipeline_state", json!({"event_id": first}));
    state["scissors"][0]["width"] = 12.into();
    let file = frame.sandbox.path("state.json");
    let output = frame.sandbox.path("pictures");
    std::fs::write(&file, format!("\u{feff}{state:#}").replace('\n', "\r\n")).unwrap();
    let tried = json!({"kind": "state", "event_ids": [first], "file": file, "output": output, "resource_id": "scene", "runs": 0});
    assert_has(
        &frame.ask("try_experiment", tried),
        json!({"changed_region": {"x": 12, "width": 12}, "changed_pixels": 192}),
    );
    assert!(output.join("difference.png").is_file());
}
