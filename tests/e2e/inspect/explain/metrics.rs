//! Counters, times and their exports.

use super::*;

#[test]
fn counters_match_the_geometry_at_each_granularity() {
    let frame = Inspected::of("stacked-quads --frames 2").unwrap();
    let measure = |granularity| {
        frame.ask(
            "get_metrics",
            json!({"granularity": granularity, "all_counters": true, "runs": 3}),
        )
    };
    let counted = |metrics: &Value, counter| each(&each(&metrics["entries"], "counters"), counter);
    let draws = measure("draw");
    let passes = measure("pass");
    assert_eq!(
        counted(&draws, "samples_passed"),
        json!([256, 256, 256, 256, 768, 4096, 0, 0])
    );
    assert_eq!(counted(&draws, "input_primitives"), json!([2, 2, 2, 2, 6, 2, 0, 0]));
    assert_eq!(counted(&passes, "input_vertices"), json!([42, 6, 0]));
    assert_eq!(counted(&measure("frame"), "samples_passed"), json!([5888]));
    let [min, median, max] = ["min", "median", "max"].map(|key| passes["frame_time_ms"][key].as_f64().unwrap());
    assert!(0.0 < min && min <= median && median <= max);

    let costliest = frame.ask("get_pass_timing", json!({"top_n": 2, "runs": 1}));
    let costs: Vec<f64> = serde_json::from_value(each(&costliest["passes"], "estimated_cost")).unwrap();
    assert!(costs.len() == 2 && costs[0] >= costs[1], "{costliest}");

    // Four bytes for each of a clear's samples, and for each of the 1792 that are blended.
    let traffic = frame.ask("analyze_bandwidth", json!({}))["breakdown"]["top_render_targets"].take();
    let megabytes = |samples: f64| 4.0 * samples / f64::from(1 << 20);
    assert_has(
        &traffic[1],
        json!({"name": "scene", "estimated_read_mb": megabytes(1792.0), "estimated_write_mb": megabytes(5888.0)}),
    );

    let table = frame.sandbox.path("metrics.CSV");
    let trace = frame.sandbox.path("trace.json");
    frame.ask(
        "export_metrics",
        json!({"path": table, "counters": ["samples_passed"], "runs": 1}),
    );
    let table = std::fs::read_to_string(table).unwrap();
    let rows: Vec<_> = table.lines().collect();
    assert_eq!(
        rows[0],
        "event_id,end_event,name,pass_index,median_ms,min_ms,max_ms,spread_ms,samples_passed,pipeline_name,label,action_count"
    );
    assert!(
        rows.len() == 9 && rows[5].contains(",\"vkCmdDraw(6, 3)\",0,") && rows[5].contains(",768,"),
        "{table}"
    );
    frame.ask("export_metrics", json!({"path": trace, "runs": 1}));
    let trace: Value = serde_json::from_slice(&std::fs::read(trace).unwrap()).unwrap();
    let phases: Vec<String> = serde_json::from_value(each(&trace["traceEvents"], "ph")).unwrap();
    assert_eq!(phases.concat(), "MM B BEBEBEBEBE E B BE E B BEBE E".replace(' ', ""));
}

#[test]
fn the_programs_own_queries_do_not_clash_with_ours() {
    let Some(frame) = Inspected::of("queries --frames 2") else {
        return;
    };
    let metrics = frame.ask(
        "get_metrics",
        json!({"granularity": "frame", "all_counters": true, "runs": 1}),
    );
    let fragments = frame.ask("analyze_overdraw", json!({"after_tests": true}))["total_fragments"].take();
    assert!(
        fragments != 0 && metrics["entries"][0]["counters"]["samples_passed"] == fragments,
        "{metrics}"
    );
}

#[test]
fn a_drivers_own_counters_are_read_one_pass_at_a_time() {
    let sandbox = Sandbox::new().quirks("");
    sandbox.capture("", "stacked-quads --frames 2").succeeds();
    let measure = format!("inspect {REEL} get-metrics --runs 0 --granularity pass --validate --driver-counters");
    assert_eq!(
        sandbox.json(&format!("inspect {REEL} list-driver-counters"))["counters"],
        json!([])
    );
    let refused = sandbox.vkreel(&format!("{measure} Vertices"));
    assert!(
        refused
            .stderr
            .contains("lacks the counters of VK_KHR_performance_query"),
        "{refused}"
    );

    let sandbox = sandbox.quirks("driver-counters");
    let listed = sandbox.json(&format!("inspect {REEL} list-driver-counters"))["counters"].take();
    assert_eq!(each(&listed, "name"), json!(["Vertices", "Triangles", "Clipped"]));
    assert_eq!(each(&listed, "is_measurable"), json!([true, true, false]));
    let counted = each(
        &sandbox.json(&format!("{measure} Triangles,Vertices"))["entries"],
        "driver_counters",
    );
    assert_eq!(each(&counted, "Vertices"), json!([42.0, 6.0, 0.0]));
    assert_eq!(each(&counted, "Triangles"), json!([14.0, 2.0, 0.0]));
    let refused = sandbox.vkreel(&format!("{measure} Clipped"));
    assert!(refused.stderr.contains("cannot count it for one command"), "{refused}");
}

#[test]
fn a_label_on_the_queue_inside_a_pass_hides_no_later_count() {
    Sandbox::new().round_trip("labelled-queue");
    let frame = Inspected::of("labelled-queue --frames 1").unwrap();
    for (granularity, samples) in [("pass", json!([0, 256, 0])), ("frame", json!([256]))] {
        let asked = json!({"granularity": granularity, "counters": ["samples_passed"], "runs": 1});
        let counters = each(&frame.ask("get_metrics", asked)["entries"], "counters");
        assert_eq!(each(&counters, "samples_passed"), samples);
    }
}

#[test]
fn work_is_summed_by_pipeline_and_by_label() {
    let frame = Inspected::of("demo --frames 2 --width 96").unwrap();
    let measure = |granularity| {
        let arguments = json!({"granularity": granularity, "all_counters": true, "runs": 1});
        serde_json::from_value::<Vec<Value>>(frame.ask("get_metrics", arguments)["entries"].take()).unwrap()
    };
    let actions = measure("draw");
    for (granularity, key) in [("pipeline", "pipeline_name"), ("label", "label")] {
        let groups = measure(granularity);
        let median = |entry: &Value| entry["time_ms"]["median"].as_f64().unwrap();
        assert!(groups.is_sorted_by(|one, next| median(one) >= median(next)));
        let counts = groups.iter().map(|it| it["action_count"].as_u64().unwrap());
        assert_eq!(counts.sum::<u64>(), actions.len() as u64);
        for group in groups.iter().filter(|it| it["name"] == it[key]) {
            let members = Vec::from_iter(actions.iter().filter(|it| it[key] == group[key]));
            assert_eq!(group["event_ids"], each(&json!(members), "event_id"));
            for (counter, sum) in group["counters"].as_object().unwrap() {
                let values = members.iter().map(|it| it["counters"][counter].as_u64().unwrap());
                assert_eq!(*sum, values.sum::<u64>(), "{counter} of {group}");
            }
        }
    }
    let dispatch = actions.iter().find(|it| !it["workgroup_size"].is_null()).unwrap();
    assert_has(
        dispatch,
        json!({"pipeline_name": "embers.simulate", "label": "Simulate embers"}),
    );
    let listed = json!([{"event_id": dispatch["event_id"], "pipeline_name": "embers.simulate"}]);
    assert_has(
        &frame.ask("search_actions", json!({"name_pattern": "EMBERS.sim"}))["matches"],
        listed.clone(),
    );
    assert_has(
        &frame.ask("list_actions", json!({"filter": "embers.sim"}))["actions"][0]["children"],
        listed,
    );
}
