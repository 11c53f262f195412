//! What the model of a frame answers.

use super::*;

#[test]
fn actions_lie_under_their_labels_and_passes_take_their_names() {
    let frame = Inspected::of("labelled-meshes").unwrap();
    let draw =
        json!({"name": "vkCmdDrawIndexed(4, 1)", "flags": ["Drawcall", "Indexed"], "outputs": [frame.id_of("canvas")]});
    let scene = json!({"name": "Scene", "children": [{"name": "Left", "children": [draw]}, draw]});
    assert_has(
        &frame.ask("list_actions", json!({"event_type": "draw"}))["actions"],
        json!([scene, draw]),
    );
    let shallow = frame.ask("list_actions", json!({"max_depth": 0, "start": 1, "limit": 1}));
    assert_has(
        &shallow["actions"],
        json!([{"name": "Scene", "children_count": 5, "children": null}]),
    );

    let [left, middle, right] = frame.work();
    assert_eq!(
        each(
            &frame.ask("find_draws", json!({"filter": "scene"}))["matches"],
            "event_id"
        ),
        json!([left, middle])
    );
    assert_eq!(
        each(
            &frame.ask("find_draws", json!({"resource_id": "passing"}))["matches"],
            "event_id"
        ),
        json!([right])
    );
    assert_has(
        &frame.ask("get_action", json!({"event_id": left})),
        json!({"num_indices": 4, "index_offset": 2, "base_vertex": 1, "labels": ["Scene", "Left"], "pass": "Scene"}),
    );
    assert_has(
        &frame.ask("get_event", json!({"event_id": left})),
        json!({"args": {"firstIndex": 2}, "call_stack": []}),
    );
    assert_has(
        &frame.ask("list_passes", json!({"event_id": right})),
        json!({"current_pass": 1, "passes": [
            {"name": "Scene", "draw_count": 2, "clear_count": 1, "total_vertices": 8},
            {"name": "canvas + depth", "draw_count": 1, "clear_count": 0},
            {"kind": "transfer", "inputs": [frame.id_of("canvas")], "outputs": [frame.id_of("canvas.readback")]},
        ]}),
    );
    assert_has(
        &frame.ask("get_frame_overview", json!({})),
        json!({"resolution": [64, 64], "draw_calls": 3, "copies": 1, "render_passes": 2, "textures": {"count": 2}}),
    );
}

#[test]
fn dynamic_state_wins_and_descriptors_are_those_of_the_submit() {
    let frame = Inspected::of("labelled-meshes").unwrap();
    let [left, middle, right] = frame.work();
    assert_has(
        &frame.ask("get_pipeline_state", json!({"event_id": middle})),
        json!({
            "pipeline_name": "surface", "topology": "TRIANGLE_STRIP", "rasterizer": {"cull_mode": "BACK"},
            "vertex_buffers": [{"byte_stride": 20, "byte_size": 120}], "index_buffer": {"byte_stride": 2},
            "viewports": [{"width": 64, "height": 64, "max_depth": 1}], "depth_state": {"depth_function": "LESS_OR_EQUAL"},
            "color_blend": {"blends": [{"enabled": true, "color": {"source": "SRC_ALPHA"}, "write_mask": ["R", "G", "B", "A"]}]},
            "output_targets": [{"name": "canvas", "clear_value": [0, 0, 0, 1]}], "depth_target": {"format": "D16_UNORM"},
            "stencil_target": null, "warnings": [],
        }),
    );
    let attributes = &frame.ask("get_vertex_inputs", json!({"event_id": left}))["vertex_attributes"];
    assert_has(
        attributes,
        json!([{"name": "texcoord", "byte_offset": 16}, {"name": "position"}, {"format": "R8G8B8A8_SNORM"}]),
    );
    for (draw, buffer, offset) in [
        (&right, "passing", 0),
        (&left, "placements", 0),
        (&middle, "placements", 256),
    ] {
        assert_has(
            &frame.ask("get_shader_bindings", json!({"event_id": draw, "stage": "vertex"}))["constant_buffers"],
            json!([{"name": "placement", "resource_id": frame.id_of(buffer), "byte_offset": offset}, {"source": "specialization"}]),
        );
    }
    let differences = &frame.ask("diff_draw_calls", json!({"event_id1": left, "event_id2": middle}))["differences"];
    assert_has(
        differences,
        json!([{"field": "rasterizer.cull", "eid1": "NONE", "eid2": "BACK"}, {"field": "constant_buffers.0.byte_offset", "eid2": 256}]),
    );
    assert_has(
        &frame.ask("analyze_state_changes", json!({}))["change_counts"],
        json!({"rasterizer": 2, "shader": 0, "vertex": 0}),
    );
    let usages = each(
        &frame.ask("get_resource_usage", json!({"resource_id": "canvas"}))["usages"],
        "usage",
    );
    assert_eq!(
        usages,
        json!([
            "Barrier",
            "Clear",
            "ColorTarget",
            "ColorTarget",
            "Barrier",
            "ColorTarget",
            "Barrier",
            "CopySrc"
        ])
    );
}

#[test]
fn a_shader_shows_as_assembly_as_glsl_and_as_its_own_source() {
    let frame = Inspected::of("labelled-meshes").unwrap();
    let texts = [
        ("spirv", "OpEntryPoint Vertex"),
        ("glsl", "SCALE = 2.0"),
        ("hlsl", "cbuffer"),
        ("source", "// Places a mesh"),
    ];
    for (target, text) in texts {
        let shown = frame.ask("disassemble_shader", json!({"stage": "vs", "target": target}));
        assert!(shown["disassembly"].as_str().unwrap().contains(text), "{shown}");
    }
    assert_has(
        &frame.ask("get_shader_reflection", json!({"stage": "pixel"}))["outputs"],
        json!([{"name": "target", "location": 0}]),
    );
    let constants = frame.ask("get_cbuffer_contents", json!({"stage": "vertex", "slot": 1}));
    assert_has(&constants["variables"], json!([{"name": "SCALE", "value": 2}]));
}

#[test]
fn secondaries_have_their_own_state_and_their_primarys_targets() {
    let frame = Inspected::of("secondaries").unwrap();
    let expected = [
        ("primary only", [1, 0, 0, 1]),
        ("rectangle", [0, 1, 0, 1]),
        ("rectangle", [0, 0, 1, 1]),
    ];
    for (draw, (pipeline, color)) in frame.work::<3>().into_iter().zip(expected).rev() {
        let state = frame.ask("get_pipeline_state", json!({"event_id": draw}));
        assert_has(
            &state,
            json!({"pipeline_name": pipeline, "output_targets": [{"name": "canvas"}]}),
        );
        let pushed = frame.ask(
            "get_cbuffer_contents",
            json!({"event_id": draw, "stage": "vertex", "filter": "color"}),
        );
        assert_has(
            &pushed,
            json!({"source": "push_constants", "variables": [{"value": color}]}),
        );
    }
}

#[test]
fn suspended_rendering_is_one_pass() {
    let passes = Inspected::of("suspended-rendering")
        .unwrap()
        .ask("analyze_render_passes", json!({}));
    assert_has(
        &passes["passes"],
        json!([{"draw_count": 3, "clear_count": 1, "subpass_count": 1}]),
    );
}

#[test]
fn descriptors_are_followed_through_arrays_templates_pushes_and_inline_blocks() {
    // In the last frame the inputs, which were made in order after the output, are bound as 2, 3, 0 and then 1 or 0.
    for (program, last) in [("descriptor-overflow", 1), ("template-strides", 0)] {
        let frame = Inspected::of(program).unwrap();
        let inputs = each(&frame.ask("list_buffers", json!({}))["buffers"], "resource_id");
        let array = |seeds: [usize; 2]| json!({"bindings": seeds.map(|seed| json!({"resource_id": inputs[1 + seed]}))});
        assert_has(
            &frame.ask("get_shader_bindings", json!({}))["read_only_resources"],
            json!([array([2, 3]), array([0, last])]),
        );
    }
    if let Some(frame) = Inspected::of("push-descriptors") {
        let usages = &frame.ask("get_resource_usage", json!({"resource_id": "output"}))["usages"];
        assert_has(usages, json!([{"usage": "ShaderWrite", "stage": "compute"}]));
    }
    let block = Inspected::of("inline-uniforms")
        .unwrap()
        .ask("get_cbuffer_contents", json!({}));
    assert_has(
        &block,
        json!({"source": "inline_block", "variables": [{"value": [1, 2, 3, 102]}, {"value": [202, 6, 7, 8]}]}),
    );
}

#[test]
fn shaders_are_found_in_libraries_objects_and_every_kind_of_pipeline() {
    let programs = [
        ("junk-library-formats", &["vertex", "fragment"][..]),
        ("inline-shaders", &["vertex", "fragment"]),
        ("shader-objects", &["vertex", "fragment"]),
        ("mesh-shader", &["fragment", "task", "mesh"]),
        ("ray-pipeline", &["ray_generation", "closest_hit", "miss"]),
    ];
    for (frame, stages) in programs
        .into_iter()
        .filter_map(|(program, stages)| Some((Inspected::of(program)?, stages)))
    {
        let first = frame.ask("search_actions", json!({"flags": ["Drawcall", "DispatchRay"]}))["matches"][0].take();
        frame.ask("set_event", json!({"event_id": first["event_id"]}));
        let state = frame.ask("get_pipeline_state", json!({}));
        assert_eq!(state["shaders"].as_object().unwrap().keys().collect::<Vec<_>>(), stages);
        assert_has(&state, json!({"warnings": []}));
        for stage in stages {
            assert_eq!(
                frame.ask("get_shader_reflection", json!({"stage": stage}))["stage"],
                *stage
            );
        }
    }
}

#[test]
fn no_draw_of_a_valid_program_is_warned_of_disturbed_state() {
    for program in [
        "demo",
        "dynamic-blending",
        "first-layer",
        "indirect-draws",
        "labelled-meshes",
        "multiview",
        "push-descriptors",
        "secondaries",
        "shader-objects",
        "stacked-quads",
        "subpasses",
        "suspended-rendering",
        "unstored-subpass",
        "unused-slot",
    ] {
        let Some(frame) = Inspected::of(&format!("{program} --frames 1")) else {
            continue;
        };
        let work = frame.ask("search_actions", json!({"flags": ["Drawcall", "Dispatch"]}));
        let events = each(&work["matches"], "event_id");
        assert_ne!(events, json!([]), "{program}");
        for event in events.as_array().unwrap() {
            let state = frame.ask("get_pipeline_state", json!({"event_id": event}));
            assert_eq!(state["warnings"], json!([]), "event {event} of {program}");
        }
    }
}
