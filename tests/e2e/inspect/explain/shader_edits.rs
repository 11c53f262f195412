//! Every text that vkreel offers for editing gives the same picture, and an edit changes what it should.

use super::*;

/// Of each square of `configured-shaders`.
const COLOR: [u8; 4] = [51, 102, 56, 255];

fn squares(frame: &Inspected) -> [[u8; 4]; 3] {
    [4, 20, 36].map(|x| bytes(&frame.ask("pick_pixel", json!({"x": x, "y": 4, "resource_id": "canvas"}))["rgba"]))
}

fn edited(frame: &Inspected, mut experiment: Value) -> [[u8; 4]; 3] {
    experiment["kind"] = "shader".into();
    frame.ask("add_experiment", experiment);
    let colors = squares(frame);
    frame.ask("remove_experiments", json!({}));
    colors
}

#[test]
fn the_program_is_valid_and_replays() {
    Sandbox::new().round_trip("configured-shaders");
}

#[test]
fn unchanged_text_gives_the_same_picture_in_every_language() {
    let frame = Inspected::of("configured-shaders --frames 1").unwrap();
    let [first, ..] = frame.work::<3>();
    for stage in ["vertex", "fragment"] {
        for (target, language) in [("source", "glsl"), ("glsl", "glsl"), ("hlsl", "hlsl")] {
            let shown = frame.ask(
                "disassemble_shader",
                json!({"event_id": first, "stage": stage, "target": target}),
            );
            assert_has(&shown, json!({"is_editable": true, "edit_notes": []}));
            let text = json!({"stage": stage, "language": language, "source": shown["disassembly"]});
            assert_eq!(edited(&frame, text), [COLOR; 3], "{stage} {target}");
        }
    }
}

#[test]
fn an_edit_keeps_macros_and_includes_and_reaches_only_its_own_module() {
    let frame = Inspected::of("configured-shaders --frames 1").unwrap();
    let [first, ..] = frame.work::<3>();
    let shown = frame.ask(
        "disassemble_shader",
        json!({"event_id": first, "stage": "fragment", "target": "source"}),
    );
    assert_eq!(shown["macros"], json!(["RED=0.2", "WITH_GREEN="]));
    let text = shown["disassembly"].as_str().unwrap();
    let with = |source: &str, everywhere: bool| {
        edited(
            &frame,
            json!({"event_ids": [first], "source": source, "everywhere": everywhere}),
        )
    };
    let greener = [51, 204, 56, 255];
    let in_include = text.replace("return 0.4", "return 0.8");
    assert_eq!(with(&in_include, false), [greener, COLOR, COLOR]);
    assert_eq!(with(&in_include, true), [greener, greener, COLOR]);

    let (main_file, _) = text.split_once("// Included file").unwrap();
    let without_blue = main_file.replace("blue / 255.0", "0");
    assert_eq!(with(&without_blue, false)[0], [51, 102, 0, 255]);
    let own_red = main_file.replace("#ifndef RED", "#if 1");
    assert_eq!(with(&own_red, false)[0], [255, 102, 56, 255]);

    let typo = text.replace("return 0.4", "return missing");
    let line = typo.lines().position(|line| line.contains("missing")).unwrap() + 1;
    let checked = frame.ask(
        "check_shader",
        json!({"source": typo, "stage": "fragment", "event_id": first}),
    );
    assert_eq!(checked["errors"][0]["line"], line);
}

#[test]
fn arrays_of_blocks_list_every_element() {
    let frame = Inspected::of("configured-shaders --frames 1").unwrap();
    let [first, ..] = frame.work::<3>();
    let at = json!({"event_id": first, "stage": "fragment"});
    let bindings = frame.ask("get_shader_bindings", at.clone());
    let parts = &bindings["constant_buffers"][0];
    assert_eq!(parts["array_size"], 3);
    assert_eq!(each(&parts["bindings"], "name"), json!(["part 0", "part 1", "part 2"]));
    let extras = &bindings["read_only_resources"][0]["bindings"];
    assert_eq!(each(extras, "name"), json!(["extra 0", "extra 1"]));
    for (element, amounts) in [[1, 2], [3, 4], [5, 6]].into_iter().enumerate() {
        let mut arguments = at.clone();
        arguments["element"] = element.into();
        let id = &parts["bindings"][element]["resource_id"];
        assert_has(
            &frame.ask("get_cbuffer_contents", arguments),
            json!({"element": element, "resource_id": id, "variables": [{"value": amounts}]}),
        );
    }
    let cut = frame.ask("get_shader_bindings", json!({"event_id": first, "limit": 2}));
    let parts = cut["constant_buffers"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["name"] == "parts");
    assert_has(parts.unwrap(), json!({"is_truncated": true, "bindings": [{}, {}]}));
}

pub(super) fn require_slang(frame: &Inspected) {
    let empty = json!({"stage": "compute", "language": "slang", "source": ""});
    if (frame.frame.call("check_shader", empty)).is_err_and(|it| it.to_string().contains("put slangc on the PATH")) {
        skip_rest("Slang is not installed");
    }
}

#[test]
fn slang_is_compiled_where_its_compiler_is_installed() {
    let frame = Inspected::of("debugged-shaders --frames 1").unwrap();
    let [dispatch, ..] = frame.work::<3>();
    let source = "import sums;\nRWStructuredBuffer<int> results;\n[shader(\"compute\")] [numthreads(4, 1, 1)]\n\
                  void run(uint3 id: SV_DispatchThreadID) {\n    results[id.x] = twice(id.x);\n    \
                  printf(\"%d\", results[id.x]);\n}\n\
                  // Included file: sums.slang\nint twice(int number) { return 2 * number; }\n";
    let wrong = json!({"stage": "compute", "language": "slang", "source": source.replace("2 * number", "2 * numb")});
    require_slang(&frame);
    let checked = frame.ask("check_shader", wrong);
    assert_has(&checked["errors"][0], json!({"line": 9}));
    frame.ask(
        "add_experiment",
        json!({"kind": "shader", "event_ids": [dispatch], "language": "slang", "source": source}),
    );
    let results = frame.ask(
        "get_buffer_data",
        json!({"resource_id": "results", "dtype": "int32", "shape": [4]}),
    );
    assert_eq!(numbers(&results["values"]), [0.0, 2.0, 4.0, 6.0]);
    let prints = frame.ask("list_shader_prints", json!({"invocation": [3]}));
    assert_has(
        &prints["events"][0]["messages"],
        json!([{"text": "6", "file": "shader.slang", "line": 6}]),
    );
    let trace = frame.ask("debug_compute", json!({"event_id": dispatch}));
    assert!(
        each(&trace["source_files"], "name")
            .as_array()
            .unwrap()
            .contains(&json!("sums.slang"))
    );
}
