//! Shaders that Slang has compiled, in the debugger's later stages. They take the places of the programs' GLSL.

use super::shader_edits::require_slang;
use super::stages::assert_values;
use super::*;

/// One text has the entry points of several stages.
fn replace(frame: &Inspected, draw: &Value, stages: &[&str], source: &str) {
    require_slang(frame);
    for stage in stages {
        let edit =
            json!({"kind": "shader", "event_ids": [draw], "stage": stage, "language": "slang", "source": source});
        frame.ask("add_experiment", edit);
    }
}

#[test]
fn a_ray_is_followed() {
    const SOURCE: &str = r#"
        struct Payload { uint value; float t; };
        struct Attributes { float2 place; };
        [[vk::binding(0)]] RaytracingAccelerationStructure scene;
        [[vk::binding(1)]] RWStructuredBuffer<uint> words;
        [shader("raygeneration")] void cast() {
            uint id = DispatchRaysIndex().x;
            Payload payload = { 0, -1 };
            RayDesc ray = { float3(2 * id + 0.25, 0.5, -1), 0, float3(0, 0, 1), 4 };
            TraceRay(scene, 0, 0xff, 0, 1, 0, ray, payload);
            words[id] = payload.value;
        }
        [shader("intersection")] void meet() { Attributes found = { float2(0.5, 2) }; ReportHit(1.5, 0, found); }
        [shader("anyhit")] void test(inout Payload payload, Attributes found) { payload.value = 4; AcceptHitAndEndSearch(); }
        [shader("closesthit")] void shade(inout Payload payload, Attributes found) { payload.value *= uint(found.place.y); }"#;
    let Some(frame) = Inspected::of("ray-relay --frames 1") else {
        return;
    };
    let [launch, _] = frame.work();
    replace(&frame, &launch, &["rgen", "rint", "rahit", "rchit"], SOURCE);
    let trace = frame.ask("debug_ray", json!({"event_id": launch, "x": 1}));
    let invocations =
        json!([{}, {"caller": 0}, {"caller": 1, "ending": "terminated_ray"}, {"caller": 0, "hit_t": 1.5}]);
    assert_has(&trace, json!({"matches_untouched": true, "invocations": invocations}));
    assert_has(&each(&trace["invocations"][3]["outputs"], "value"), json!([8, -1]));
}

#[test]
fn tasks_and_meshes_are_followed() {
    const SOURCE: &str = r#"
        struct Row { uint index; uint numbers[4]; };
        struct Corner { float4 position : SV_Position; float4 color : COLOR; float2 uv : TEXCOORD; };
        groupshared Row row;
        [shader("amplification")] [numthreads(1, 1, 1)] void launch(uint3 group : SV_GroupID) {
            row.index = 5 + group.x;
            DispatchMesh(2, 1, 1, row);
        }
        [shader("mesh")] [numthreads(3, 1, 1)] [outputtopology("triangle")]
        void build(uint own : SV_GroupIndex, uint3 group : SV_GroupID, in payload Row given,
                   OutputVertices<Corner, 3> corners, OutputIndices<uint3, 1> triangles) {
            SetMeshOutputCounts(3, 1);
            corners[own] = { float4(own & 1, own >> 1, 0.5, 1), float4(1), float2(given.index, group.x) };
            triangles[0] = uint3(0, 2, 1);
        }"#;
    let Some(frame) = Inspected::of("tiled-meshes --frames 1") else {
        return;
    };
    let [draw] = frame.work();
    replace(&frame, &draw, &["task", "mesh"], SOURCE);
    let mesh = frame.ask("get_post_vs_data", json!({"event_id": draw, "sub_draw": 1}));
    assert_eq!(
        numbers(&mesh["vertices"])[110..],
        [0.0, 1.0, 0.5, 1.0, 1.0, 1.0, 1.0, 1.0, 6.0, 1.0]
    );
    assert_eq!(numbers(&mesh["triangles"])[9..], [9.0, 11.0, 10.0]);
    for stage in ["task", "mesh"] {
        let trace = frame.ask("debug_mesh", json!({"event_id": draw, "stage": stage}));
        assert_has(&trace, json!({"matches_untouched": true, "notes": []}));
    }
}

#[test]
fn patches_and_primitives_are_followed() {
    const SOURCE: &str = r#"
        struct Point { float4 position : SV_Position; };
        struct Levels { float outer[4] : SV_TessFactor; float inner[2] : SV_InsideTessFactor; };
        Levels levels(InputPatch<Point, 3> given) { return { { 1, 1, 1, 1 }, { 1, 1 } }; }
        [shader("hull")] [domain("quad")] [partitioning("integer")] [outputtopology("triangle_ccw")]
        [outputcontrolpoints(2)] [patchconstantfunc("levels")]
        Point control(InputPatch<Point, 3> given, uint own : SV_OutputControlPointID) { return given[own + 1]; }
        [shader("domain")] [domain("quad")]
        Point evaluate(Levels levels, float2 place : SV_DomainLocation, const OutputPatch<Point, 2> given) {
            return { given[1].position + float4(place, 0, 0) };
        }
        [shader("geometry")] [maxvertexcount(2)]
        void emit(triangle Point given[3], inout LineStream<Point> line) { line.Append(given[2]); line.Append(given[0]); }"#;
    let frame = Inspected::of("staged-vertices --frames 1").unwrap();
    let [strips, squares, ..] = frame.work::<4>();
    replace(&frame, &strips, &["geometry"], SOURCE);
    replace(&frame, &squares, &["tesc", "tese"], SOURCE);
    let geometry = frame.ask("debug_geometry", json!({"event_id": strips}));
    assert_values(&geometry, "outputs", json!({"Position": [[4, 0, 0, 1], [2, 0, 0, 1]]}));
    let control = frame.ask(
        "debug_tessellation",
        json!({"event_id": squares, "stage": "tesc", "vertex": 1}),
    );
    assert_values(
        &control,
        "outputs",
        json!({"Position": [4, 0, 0, 1], "TessLevelInner": [1, 1]}),
    );
    let evaluated = frame.ask("debug_tessellation", json!({"event_id": squares, "vertex": 3}));
    assert_values(&evaluated, "outputs", json!({"Position": [5, 1, 0, 1]}));
}
