//! Each planted fault is found at its event, and the same program without it has no finding.

use super::*;

/// With the reason that a pixel's history gives.
const VERDICTS: [(&str, Option<&str>); 14] = [
    ("no_vertices", None),
    ("rasterizer_discard", None),
    ("off_screen", None),
    ("degenerate", None),
    ("culled", Some("backface_culled")),
    ("scissor", Some("scissor_clipped")),
    ("sample_mask", Some("sample_masked")),
    ("discard", Some("shader_discarded")),
    ("stencil", Some("stencil_test_failed")),
    ("depth", Some("depth_test_failed")),
    ("write_mask", None),
    ("blending", None),
    ("unchanged", None),
    ("overdrawn", None),
];

#[test]
fn each_vanished_draw_gets_its_verdict() {
    let frame = Inspected::of("vanishing-draws --frames 1").unwrap();
    let draws: [Value; 15] = frame.work();
    for (cell, ((verdict, reason), draw)) in VERDICTS.into_iter().zip(&draws).enumerate() {
        let explained = frame.ask("explain_draw", json!({"event_id": draw}));
        assert_eq!(explained["verdict"], verdict, "{explained}");
        match verdict {
            "off_screen" => assert_eq!(explained["summary"], "Its vertices lie right of the view."),
            "culled" => assert_has(&explained, json!({"state": {"rasterizer": {"cull_mode": "FRONT"}}})),
            "depth" => assert_eq!(each(&explained["stages"], "count"), json!([64, 64, 64, 64, 64, 64, 0])),
            "overdrawn" => assert_has(&explained, json!({"covered_by": draws[14], "changed_pixels": 64})),
            _ => {}
        }
        if let Some(reason) = reason {
            let history = frame.ask("pixel_history", json!({"x": cell % 8 * 8 + 1, "y": cell / 8 * 8 + 2}));
            let rejected =
                json!({"event_id": draw, "passed": false, "failure_reasons": [reason], "pixel_changed": false});
            assert_has(&history["modifications"], json!([{"kind": "clear"}, rejected]));
        }
    }
}

#[test]
fn a_blended_draw_that_writes_no_depth_has_one_fragment_pass_and_one_fail() {
    let frame = Inspected::of("vanishing-draws --frames 1").unwrap();
    let draw = &frame.work::<15>()[7];
    // Two triangles cover the canvas, the second behind all.
    let source = "#version 450
        layout(location = 0) out vec4 color;
        layout(location = 1) out vec2 uv;
        void main() {
            color = vec4(1, 0, 0, 0.75);
            uv = vec2(gl_VertexIndex % 3 & 1, gl_VertexIndex % 3 >> 1);
            gl_Position = vec4(uv * 4 - 1, gl_VertexIndex < 3 ? 0 : 0.875, 1);
        }";
    let edit = json!({"kind": "shader", "stage": "vertex", "event_ids": [draw], "source": source});
    frame.ask("add_experiment", edit);
    let history = frame.ask("pixel_history", json!({"x": 57, "y": 2}));
    assert_eq!(
        each(&history["modifications"], "failure_reasons"),
        json!([[], [], ["depth_test_failed"]])
    );
}

#[test]
fn the_same_draws_without_faults_are_visible() {
    let frame = Inspected::of("vanishing-draws --frames 1 --faults false").unwrap();
    for draw in frame.work::<15>() {
        let visible = json!({"verdict": "visible", "changed_pixels": 64, "fix": null});
        assert_has(&frame.ask("explain_draw", json!({"event_id": draw})), visible);
    }
}

#[test]
fn the_report_has_each_planted_fault_at_its_event_and_no_other() {
    let frame = Inspected::of("diagnosed-faults --frames 1").unwrap();
    let report = frame.ask("report", json!({"runs": 1}));
    let codes = [
        ("high", "nan_output"),
        ("high", "overdraw"),
        ("medium", "infinite_output"),
        ("medium", "buffer_too_small"),
        ("medium", "half_coordinates"),
        ("medium", "needless_store"),
        ("medium", "late_clear"),
        ("low", "negative_output"),
    ];
    let expected = codes.into_iter().flat_map(|(severity, code)| {
        frame
            .labelled(code)
            .into_iter()
            .map(move |event| json!({"severity": severity, "code": code, "event_id": event}))
    });
    assert_has(&report["findings"], expected.collect());

    let [draw, dispatch] = frame.labelled("nan_output").try_into().unwrap();
    let found = frame.ask("diagnose_negative_values", json!({"event_id": draw}));
    let target = json!({"name": "nan", "nan_count": 64, "first_introduced_at": {"event_id": draw}});
    assert_has(
        &found,
        json!({"affected_targets": [target], "findings": [{"code": "nan_output"}]}),
    );
    let stored = frame.ask("pixel_history", json!({"x": 1, "y": 1, "resource_id": "stored"}));
    let writes = json!([
        {"kind": "clear", "post_value": {"r": 0}},
        {"kind": "storage_write", "pre_value": {"r": 0}, "post_value": {"r": 2}},
        {"kind": "storage_write", "event_id": dispatch, "pre_value": {"r": 2}, "post_value": {"r": "NaN"}},
    ]);
    assert_has(&stored["modifications"], writes);
}

#[test]
fn the_same_frame_without_faults_has_no_finding() {
    let frame = Inspected::of("diagnosed-faults --frames 1 --faults false").unwrap();
    assert_has(
        &frame.ask("report", json!({"runs": 0})),
        json!({"findings": [], "notes": [], "average_overdraw": 3}),
    );
}
