//! Experiments change what they should, combine, and leave no trace.

use vkreel_format::{Body, MemoryWrite, Record, UnseenWrite, is_submit};
use vkreel_schema::Command;
use vkreel_state::Tracker;
use vulkanalia::vk;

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

/// A recording's pass, without the barriers and the copy after it and, on request, without the barriers before it.
fn only_the_pass(record: &Record, keeps_barriers_before: bool) -> Record {
    let Body::Recording(mut recording) = record.body() else {
        unreachable!()
    };
    let mut items: Vec<_> = recording.commands().map(Result::unwrap).collect();
    let mut keeps_all = keeps_barriers_before;
    items.retain(|item| {
        use Command::*;
        keeps_all &= item.entry.command() != CmdDraw;
        keeps_all
            || !matches!(
                item.entry.command(),
                CmdCopyImageToBuffer | CmdPipelineBarrier | CmdPipelineBarrier2
            )
    });
    let mut list = Vec::new();
    items.iter().for_each(|item| item.append_to(&mut list));
    (recording.count, recording.list) = (items.len() as u32, &list);
    Record::new(&record.header(), &Body::Recording(recording))
}

/// The frame submits its draws twice, and in between nothing reads the canvas, but the host may have written it unseen.
fn with_unseen_write_to_canvas(sandbox: Sandbox) -> Inspected {
    let mut records = sandbox.records();
    let submits = |record: &Record| matches!(record.body(), Body::ApiCall(call) if is_submit(call.command()));
    let submit = records.iter().rposition(submits).unwrap();
    let mut state = Tracker::default();
    records[..submit].iter().for_each(|record| state.apply(record).unwrap());
    let canvas = state.objects().find(|it| it.name.as_deref() == Some("canvas")).unwrap();
    let memory = state.image(canvas.id).unwrap().bindings[0].memory;
    let described = state.memory(memory).unwrap();
    if !described.properties.contains(vk::MemoryPropertyFlags::HOST_VISIBLE) {
        skip_rest("the host cannot reach the memory of images");
    }
    let write = UnseenWrite {
        memory,
        is_sole_write: false,
        runs: &MemoryWrite::run(0, described.size as u32),
    };
    let recording = records[..submit]
        .iter()
        .rfind(|it| matches!(it.body(), Body::Recording(_)))
        .unwrap();
    let added = [
        only_the_pass(recording, true),
        records[submit].clone(),
        Record::new(&Default::default(), &Body::UnseenWrite(write)),
        only_the_pass(recording, false),
    ];
    records.splice(submit..submit, added);
    sandbox.save_records("edited.reel", &records);
    let options = InspectOptions {
        worker: Some(vec![VKREEL.into()]),
        replay: GpuOptions::default(),
    };
    let capture = Capture::open(&sandbox.path("edited.reel"), options).unwrap();
    Inspected {
        frame: capture.frame(None).unwrap(),
        sandbox,
    }
}

#[test]
fn a_verdict_has_the_notes_of_the_experiments_behind_it() {
    let frame = with_unseen_write_to_canvas(Sandbox::with_capture("vanishing-draws --frames 1 --faults false"));
    let draws: [Value; 30] = frame.work();
    let notes_at = |draw: usize| frame.ask("explain_draw", json!({"event_id": draws[draw]}))["notes"].take();
    assert_eq!(notes_at(29), json!([]));
    // To see that the second submit covers this draw, vkreel itself skips it.
    assert!(notes_at(0)[0].as_str().unwrap().contains("it left them alone"));
    let of_users_skip = frame.ask("add_experiment", json!({"kind": "skip", "event_ids": [draws[0]]}))["notes"].take();
    assert!(of_users_skip[0].as_str().unwrap().contains("it left them alone"));
    assert_eq!(notes_at(29), of_users_skip);
}
