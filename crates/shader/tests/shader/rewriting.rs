//! Rewritten modules must be valid. The end-to-end tests run them.

use vkreel_shader::{Counted, Detail, FragmentCounter, LogBuffer, Module, Selection, Stage};

use crate::{LIT, PLAIN, SOURCES, assert_valid, entry, module, module_in_version, run_tool, to_bytes};

pub const BUFFER: LogBuffer = LogBuffer {
    address: 0x7f12_3456_7000,
    size: 4096,
};
pub const STEPS: Detail = Detail::Steps { byte_limit: 1024 };
pub const COUNTER: FragmentCounter = FragmentCounter {
    address: BUFFER.address,
    width: 4,
    height: 4,
    counted: Counted::FragmentsAfterTests,
};
const EVERY_FIELD: Selection = Selection {
    pixel: Some([1, 2]),
    sample: Some(1),
    primitive: Some(3),
    log_primitive: true,
    vertex_index: Some(4),
    instance_index: Some(5),
    draw_index: Some(6),
    view: Some(1),
    layer: Some(2),
    origin_location: Some(20),
    lacks_draw_index: false,
    global_id: Some([1, 2, 3]),
    is_at_sample: true,
    log_viewport: true,
    lacks_geometry_shaders: false,
    log_hashes: true,
    position_hash: Some(7),
    input_hash: Some(8),
    is_ordered: true,
    invocation: Some(1),
    vertex_tags: None,
    patch_size: 3,
    workgroup: Some([1, 2, 3]),
    has_task_tags: false,
    task_workgroup: Some([1, 2, 3]),
    ray: Some(2),
    shader_number: 9,
};

fn assert_rewrites_are_valid(module: &Module) {
    let entry = entry(module);
    if entry.can_pass_origin(1) {
        assert_valid(&entry.with_origin(20, true));
    }
    if matches!(entry.stage, Stage::Geometry | Stage::TessellationEvaluation) {
        let wanted = [[1, 2, 3, 4]; 3];
        let tagged = Selection {
            vertex_tags: Some(vkreel_shader::VertexTags { location: 20, wanted }),
            ..EVERY_FIELD
        };
        return assert_valid(&entry.instrument(&tagged, STEPS, BUFFER).unwrap().words);
    }
    assert_valid(
        &entry
            .instrument(&Selection::default(), Detail::Outputs, BUFFER)
            .unwrap()
            .words,
    );
    assert_valid(&entry.instrument(&EVERY_FIELD, STEPS, BUFFER).unwrap().words);
    if entry.stage == Stage::Fragment {
        assert_valid(&entry.with_flat_colour([1.0, 0.0, 1.0, 1.0], true).unwrap());
        assert_valid(&entry.with_flat_colour([1.0, 0.0, 1.0, 1.0], false).unwrap());
        for counted in [Counted::FragmentsAfterTests, Counted::SurvivingSamples] {
            let selection = Selection {
                layer: Some(1),
                lacks_geometry_shaders: true,
                ..Selection::default()
            };
            let counter = FragmentCounter { counted, ..COUNTER };
            assert_valid(&entry.with_fragment_counter(&counter, &selection).unwrap());
            assert_valid(&entry.only_for(&selection).unwrap());
        }
        for detail in [Detail::Identity, Detail::Reads { byte_limit: 1024 }] {
            assert_valid(&entry.instrument(&EVERY_FIELD, detail, BUFFER).unwrap().words);
        }
        assert_valid(&entry.stand_in(&EVERY_FIELD, BUFFER.address).unwrap().words);
    }
    assert_valid(&entry.without_clipping().unwrap());
    let storeless = entry.without_stores();
    assert_valid(&storeless);
    assert!(
        !crate::entry(&Module::from_words(&storeless).unwrap())
            .reflect()
            .unwrap()
            .can_store
    );
}

#[test]
fn rewrites_are_valid_in_old_and_new_versions() {
    for source in SOURCES {
        assert_rewrites_are_valid(&module(source));
        assert_rewrites_are_valid(&module_in_version(source, 6));
    }
    assert_rewrites_are_valid(&module_in_version(LIT, 0));
    assert_rewrites_are_valid(&Module::empty_fragment_shader().unwrap());
}

#[test]
fn rewrites_are_valid_after_the_optimiser_has_made_phis() {
    let optimised = run_tool("spirv-opt", &["-O", "-o", "-"], &to_bytes(&module(LIT).to_words()));
    assert_rewrites_are_valid(&Module::parse(&optimised).unwrap());
}

#[test]
fn outputs_of_every_type_take_a_flat_colour() {
    let source = "#version 450
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(location = 0) out uvec2 ids[2];
        layout(location = 2, component = 1) out int label;
        layout(location = 3) out f16vec4 colour;
        void main() { ids[1] = uvec2(1); label = 2; colour = f16vec4(vec4(1)); }";
    assert_rewrites_are_valid(&module((Stage::Fragment, source)));
}

#[test]
fn every_kind_of_store_and_of_look_up_can_be_rewritten() {
    let source = "#version 460
        #extension GL_EXT_buffer_reference : require
        #extension GL_EXT_shader_atomic_float : require
        #extension GL_EXT_shader_atomic_int64 : require
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        #extension GL_ARB_fragment_shader_interlock : require
        layout(early_fragment_tests, pixel_interlock_ordered) in;
        layout(buffer_reference) buffer Far { uint count; };
        layout(binding = 0) buffer Near { uint count; float sum; uint64_t wide; Far far; };
        layout(binding = 1, r32ui) uniform uimage2D marks;
        layout(binding = 2) uniform textureCubeArray skies[2];
        layout(binding = 3) uniform sampler samplers[2];
        layout(binding = 4) uniform sampler2DShadow shadow;
        layout(binding = 5) uniform sampler2DMS samples;
        layout(location = 0) in vec4 at;
        layout(location = 0) out vec4 color;
        void main() {
            beginInvocationInterlockARB();
            far.count = atomicAdd(count, 1) + atomicMax(far.count, 2) + uint(atomicAdd(wide, 1ul));
            imageStore(marks, ivec2(at), uvec4(imageAtomicCompSwap(marks, ivec2(0), 1u, 2u)));
            endInvocationInterlockARB();
            color = texture(samplerCubeArray(skies[count], samplers[count]), at, 1.0) * atomicAdd(sum, 1.0);
            color += textureProj(shadow, at) + textureGradOffset(shadow, at.xyz, at.xy, at.zw, ivec2(1, 2));
            color += texelFetch(samples, ivec2(at), 1);
            gl_FragDepth = at.z;
            gl_SampleMask[0] = 1;
        }";
    let module = module_in_version((Stage::Fragment, source), 5);
    assert!(entry(&module).reflect().unwrap().can_store);
    assert_rewrites_are_valid(&module);
}

#[test]
fn the_distances_of_vertices_and_of_meshes_can_be_taken_away() {
    let vertex = "#version 460
        out float gl_ClipDistance[2];
        void main() { gl_ClipDistance = float[](-2, -2); gl_CullDistance[0] = -2; gl_Position = vec4(3); }";
    let mesh = "#version 460
        #extension GL_EXT_mesh_shader : require
        layout(local_size_x = 1) in;
        layout(points, max_vertices = 1, max_primitives = 1) out;
        void main() { gl_MeshVerticesEXT[0].gl_ClipDistance[0] = -2; gl_MeshPrimitivesEXT[0].gl_CullPrimitiveEXT = true; }";
    for source in [(Stage::Vertex, vertex), (Stage::Mesh, mesh)] {
        let words = entry(&module_in_version(source, 5)).without_clipping().unwrap();
        assert_valid(&words);
        let text = String::from_utf8(run_tool("spirv-dis", &[], &to_bytes(&words))).unwrap();
        let stored = text.lines().filter(|line| line.contains("OpStore"));
        assert!(stored.clone().any(|line| line.ends_with("%float_1")), "{text}");
        assert!(
            !stored
                .clone()
                .any(|line| line.ends_with("%float_n2") || line.ends_with("%true")),
            "{text}"
        );
    }
}

#[test]
fn unused_built_ins_are_not_logged_and_other_stages_are_refused() {
    let vertex = module(PLAIN);
    let instrumented = entry(&vertex)
        .instrument(&Selection::default(), Detail::Outputs, BUFFER)
        .unwrap();
    assert_eq!(
        instrumented
            .outputs
            .iter()
            .map(|output| output.name.as_str())
            .collect::<Vec<_>>(),
        ["gl_Position", "uv"]
    );
    assert!(
        entry(&vertex)
            .with_fragment_counter(&COUNTER, &Selection::default())
            .unwrap_err()
            .to_string()
            .contains("not a vertex shader")
    );
}
