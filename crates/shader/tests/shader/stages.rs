//! The rewrites of task, mesh, tessellation control and ray shaders.

use vkreel_shader::{LogBuffer, Selection};

use super::rewriting::STEPS;
use super::*;

const BUFFER: LogBuffer = LogBuffer {
    address: 1 << 40,
    size: 1 << 20,
};
const PREAMBLE: &str = "#version 460
    #extension GL_KHR_memory_scope_semantics : require
    #extension GL_EXT_debug_printf : require
    #extension GL_EXT_shader_explicit_arithmetic_types : require
";
const MESHES: &str = "#extension GL_EXT_mesh_shader : require
    layout(local_size_x = 2) in;
    struct Payload { uint count; mat2 turns[2]; };
    taskPayloadSharedEXT Payload payload;
";
const RAYS: &str = "#extension GL_EXT_ray_tracing : require
    struct Payload { bool is_hit; f16vec2 place; };
";
const SHADERS: [(Stage, &str, &str); 6] = [
    (
        Stage::Task,
        MESHES,
        "void main() { atomicAdd(payload.count, 1); barrier(); EmitMeshTasksEXT(payload.count, 1, 1); }",
    ),
    (
        Stage::Mesh,
        MESHES,
        "layout(lines, max_vertices = 2, max_primitives = 1) out;
        layout(location = 0) out Block { mat2 turn; double wide[2]; } block[];
        void put(uint16_t at) { block[at].turn[at][1] = payload.turns[at][0][0]; block[at].wide = double[](1, 2); }
        void main() {
            SetMeshOutputsEXT(2, 1);
            put(uint16_t(gl_LocalInvocationIndex));
            gl_MeshPrimitivesEXT[0].gl_CullPrimitiveEXT = payload.count > 1;
            gl_PrimitiveLineIndicesEXT[0] = uvec2(0, 1);
        }",
    ),
    (
        Stage::TessellationControl,
        "layout(vertices = 2) out;",
        "layout(location = 0) in Block { vec2 place; } given[];
        layout(location = 0) patch out vec2 middle;
        void main() { middle = given[1].place; gl_TessLevelOuter[0] = 1; gl_out[gl_InvocationID].gl_Position = vec4(1); }",
    ),
    (
        Stage::AnyHit,
        RAYS,
        "layout(location = 0) rayPayloadInEXT Payload payload;
        void test() { if (payload.is_hit) ignoreIntersectionEXT; }
        void main() { test(); debugPrintfEXT(\"%v2f %d\", payload.place, payload.is_hit); terminateRayEXT; }",
    ),
    (
        Stage::Intersection,
        RAYS,
        "hitAttributeEXT vec3 normal;
        void main() { for (int i = 0; i < 2; i++) { normal = vec3(i); if (reportIntersectionEXT(i, 0)) break; } }",
    ),
    (
        Stage::RayGeneration,
        RAYS,
        "layout(binding = 0) uniform accelerationStructureEXT scene;
        layout(location = 0) rayPayloadEXT Payload payload;
        void main() { while (!payload.is_hit) traceRayEXT(scene, 0, 1, 0, 0, 0, vec3(0), 0, vec3(1), 1, 0); }",
    ),
];

fn assert_rewrites_are_valid(module: &Module) {
    let entry = entry(module);
    let selection = Selection {
        global_id: Some([1, 0, 0]),
        draw_index: Some(1),
        has_task_tags: entry.stage == Stage::Mesh,
        patch_size: 3,
        ..Selection::default()
    };
    let logging = entry.instrument(&selection, STEPS, BUFFER).unwrap();
    assert_eq!(logging.left_out, [""; 0]);
    assert_valid(&logging.words);
    assert_valid(&entry.with_print_log(&Selection::default(), BUFFER).unwrap().0);
    match entry.stage {
        Stage::Task => assert_valid(&entry.with_task_tag(&selection).unwrap()),
        Stage::Mesh => assert_valid(&entry.with_mesh_log(&selection, BUFFER).unwrap().0),
        _ => {}
    }
}

#[test]
fn the_translation_of_a_hit_shader_can_be_edited() {
    let source = "#version 460\n#extension GL_EXT_ray_tracing : require\n\
                  layout(location = 0) rayPayloadInEXT int payload;\nvoid main() { payload = gl_GeometryIndexEXT; }";
    let module = module_in_version((Stage::ClosestHit, source), 5);
    let translation = entry(&module).translate(Language::Glsl).unwrap();
    assert_eq!(entry(&module).why_not_editable(&translation, Language::Glsl), None);
}

#[test]
fn rewrites_are_valid_in_both_memory_models_and_after_the_optimiser() {
    for (stage, declarations, code) in SHADERS {
        let [plain, newer] = ["", "#pragma use_vulkan_memory_model\n"]
            .map(|model| module_in_version((stage, &format!("{PREAMBLE}{model}{declarations}{code}")), 5));
        assert_rewrites_are_valid(&plain);
        assert_rewrites_are_valid(&newer);
        let optimised = run_tool("spirv-opt", &["-O", "-o", "-"], &to_bytes(&plain.to_words()));
        assert_rewrites_are_valid(&Module::parse(&optimised).unwrap());
    }
}

/// As Slang writes it for SPIR-V 1.3: its entry point lists only inputs and outputs.
fn with_short_interface(module: &Module) -> Module {
    const ENTRY_POINT: u32 = 15;
    const VARIABLE: u32 = 59;
    let words = module.to_words();
    let (header, mut rest) = words.split_at(5);
    let instructions = Vec::from_iter(std::iter::from_fn(|| rest.split_off(..(rest.first()? >> 16) as usize)));
    let unlisted =
        |id| (instructions.iter()).any(|it| it[0] & 0xffff == VARIABLE && it[2] == id && ![1, 3].contains(&it[3]));
    let mut short = header.to_vec();
    short[1] = 0x0001_0300;
    for instruction in &instructions {
        let mut own = instruction.to_vec();
        if own[0] & 0xffff == ENTRY_POINT {
            let interface = own.split_off(5);
            own.extend(interface.into_iter().filter(|id| !unlisted(*id)));
            own[0] = (own.len() as u32) << 16 | ENTRY_POINT;
        }
        short.extend(own);
    }
    Module::parse(&to_bytes(&short)).unwrap()
}

#[test]
fn payloads_are_found_where_the_entry_point_does_not_list_them() {
    for (stage, declarations, code) in SHADERS {
        let whole = module_in_version((stage, &format!("{PREAMBLE}{declarations}{code}")), 5);
        let [expected, found] = [&whole, &with_short_interface(&whole)].map(|module| {
            let logging = entry(module).instrument(&Selection::default(), STEPS, BUFFER).unwrap();
            [logging.inputs, logging.outputs]
        });
        assert_eq!(found, expected, "{stage}");
    }
}
