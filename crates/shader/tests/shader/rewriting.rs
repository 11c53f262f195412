//! Rewritten modules must be valid. The end-to-end tests run them.

use vkreel_shader::{Detail, FragmentCounter, LogBuffer, Module, Selection, Stage};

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
    after_tests: true,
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
    global_id: Some([1, 2, 3]),
};

fn assert_rewrites_are_valid(module: &Module) {
    let entry = entry(module);
    assert_valid(
        &entry
            .instrument(&Selection::default(), Detail::Outputs, BUFFER)
            .unwrap()
            .words,
    );
    let detail = if matches!(entry.stage, Stage::Geometry | Stage::TessellationEvaluation) {
        Detail::Outputs
    } else {
        STEPS
    };
    assert_valid(&entry.instrument(&EVERY_FIELD, detail, BUFFER).unwrap().words);
    if entry.stage == Stage::Fragment {
        assert_valid(&entry.with_flat_colour([1.0, 0.0, 1.0, 1.0], true).unwrap());
        assert_valid(&entry.with_flat_colour([1.0, 0.0, 1.0, 1.0], false).unwrap());
        assert_valid(&entry.with_fragment_counter(&COUNTER).unwrap());
    }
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
            .with_fragment_counter(&COUNTER)
            .unwrap_err()
            .to_string()
            .contains("not a vertex shader")
    );
}
