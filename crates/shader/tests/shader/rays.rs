use proptest::prelude::*;
use vkreel_shader::{LogBuffer, Module, RayLog, Selection, Stage};

use crate::{assert_valid, entry, module_in_version, run_tool, to_bytes};

const BUFFER: LogBuffer = LogBuffer {
    address: 0x1_0000_0000,
    size: 1 << 20,
};

/// Its structures come from an array, a parameter and an address, and its queries from an array.
const QUERIES: &str = "
    layout(binding = 0) uniform accelerationStructureEXT scenes[3];
    layout(binding = 1) buffer Data { uvec2 address; int index; float t; };
    void start(rayQueryEXT query, accelerationStructureEXT scene) {
        rayQueryInitializeEXT(query, scene, 0, 0xff, vec3(0), 0, vec3(1), t);
    }
    void castRays() {
        rayQueryEXT alone, several[2];
        start(alone, scenes[index]);
        rayQueryInitializeEXT(several[index], accelerationStructureEXT(address), 0, 1, vec3(0), 0, vec3(1), t);
        while (rayQueryProceedEXT(alone) && rayQueryProceedEXT(several[index])) {
            rayQueryGenerateIntersectionEXT(several[index], t);
            rayQueryConfirmIntersectionEXT(alone);
            if (t > 1) rayQueryTerminateEXT(alone);
        }
        t = rayQueryGetIntersectionTEXT(alone, true);
    }";

/// Each stage with its declarations, and the rest of its `main`.
const STAGES: [(Stage, &str, &str); 14] = [
    (Stage::Vertex, "", ""),
    (Stage::TessellationControl, "layout(vertices = 3) out;", ""),
    (Stage::TessellationEvaluation, "layout(triangles) in;", ""),
    (
        Stage::Geometry,
        "layout(points) in; layout(points, max_vertices = 1) out;",
        "EmitVertex();",
    ),
    (Stage::Fragment, "", "if (t > 2) discard;"),
    (Stage::Compute, "", ""),
    (Stage::Task, "", "EmitMeshTasksEXT(1, 1, 1);"),
    (
        Stage::Mesh,
        "layout(points, max_vertices = 1, max_primitives = 1) out;",
        "",
    ),
    (
        Stage::RayGeneration,
        "layout(location = 0) rayPayloadEXT float payload;",
        "traceRayEXT(scenes[index], 0, 1, 0, 0, 0, vec3(0), 0, vec3(1), t, 0);",
    ),
    (
        Stage::AnyHit,
        "",
        "if (gl_HitTEXT > t) ignoreIntersectionEXT; terminateRayEXT;",
    ),
    (Stage::ClosestHit, "", "index = gl_InstanceID + gl_PrimitiveID;"),
    (Stage::Miss, "", ""),
    (Stage::Intersection, "", "if (reportIntersectionEXT(t, 0)) index = 1;"),
    (Stage::Callable, "", ""),
];

#[test]
fn a_shader_of_any_stage_stays_valid_when_it_logs_rays_whether_optimised_or_not() {
    for (stage, declarations, rest) in STAGES {
        let extensions =
            ["ray_query", "ray_tracing", "mesh_shader"].map(|it| format!("#extension GL_EXT_{it} : enable\n"));
        let extensions = &extensions[..if matches!(stage, Stage::Task | Stage::Mesh) {
            3
        } else {
            2
        }];
        let main = format!("void main() {{ castRays(); {rest} }}");
        let source = format!("#version 460\n{}{declarations}{QUERIES}{main}", extensions.concat());
        let plain = module_in_version((stage, &source), 5);
        let optimised = run_tool("spirv-opt", &["-O", "-o", "-"], &to_bytes(&plain.to_words()));
        for module in [plain, Module::parse(&optimised).unwrap()] {
            assert!(entry(&module).casts_rays());
            let (words, logger) = entry(&module).log_rays(&Selection::default(), BUFFER, 7).unwrap();
            assert_valid(&words);
            assert_eq!(logger.sites.len(), 2 + usize::from(stage == Stage::RayGeneration));
        }
    }
}

#[test]
fn any_bytes_decode_as_a_log_of_rays() {
    proptest!(|(words in prop::collection::vec(prop_oneof![0..14u32, any::<u32>()], 0..200))| {
        let log = RayLog::decode(&to_bytes(&words));
        prop_assert!(log.records.len() <= words.len() / 20);
    });
}
