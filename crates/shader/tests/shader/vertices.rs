use std::sync::LazyLock;

use proptest::prelude::*;
use vkreel_shader::{LogBuffer, Module, Selection, Stage, VertexChoice};

use crate::{SOURCES, assert_valid, entry, module, module_in_version, to_bytes};

const BUFFER: LogBuffer = LogBuffer {
    address: 0x1_0000_0000,
    size: 1 << 20,
};
const CONTROL: (Stage, &str) = (
    Stage::TessellationControl,
    "#version 450\nlayout(vertices = 4) out;\nvoid main() { barrier(); gl_TessLevelOuter[0] = 1; }",
);
const NESTED: (Stage, &str) = (
    Stage::Geometry,
    "#version 450
    layout(lines) in; layout(points, max_vertices = 2) out;
    struct Part { mat2 turn; double weights[2]; };
    layout(location = 0, stream = 1) out Part parts[2];
    void main() { parts[1].turn = mat2(1); EmitStreamVertex(1); EndStreamPrimitive(1); }",
);

fn choice(stream: u32) -> VertexChoice {
    let selection = Selection {
        instance_index: Some(1),
        draw_index: Some(2),
        view: Some(3),
        ..Selection::default()
    };
    VertexChoice {
        selection,
        tag_location: 20,
        stream,
    }
}

#[test]
fn shaders_that_tag_and_log_vertices_are_valid_in_every_version() {
    let watcher = Module::empty_geometry_shader(true).unwrap();
    assert_valid(&entry(&watcher).with_vertex_log(&choice(0), BUFFER).unwrap().0);
    for source in SOURCES.into_iter().chain([CONTROL, NESTED]) {
        for minor in [0, 3, 6] {
            let (tags, logs) = match source.0 {
                Stage::Vertex | Stage::TessellationEvaluation => (true, true),
                Stage::TessellationControl => (true, false),
                Stage::Geometry => (false, true),
                _ => continue,
            };
            let module = module_in_version(source, minor);
            if tags {
                assert_valid(&entry(&module).with_vertex_tags(&choice(0).selection, 20).unwrap());
            }
            for stream in (0..2).filter(|_| logs) {
                assert_valid(&entry(&module).with_vertex_log(&choice(stream), BUFFER).unwrap().0);
            }
        }
    }
}

static WORDS: LazyLock<Vec<u32>> = LazyLock::new(|| module(NESTED).to_words());

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn damaged_geometry_shaders_and_logs_never_panic(
        changes in prop::collection::vec((0..WORDS.len(), prop_oneof![0..60u32, Just(u32::MAX)]), 1..4),
        log in prop::collection::vec(0..4u32, 0..300),
    ) {
        let mut words = WORDS.clone();
        for (index, word) in changes {
            words[index] = word;
        }
        let Ok(module) = Module::from_words(&words) else { return Ok(()) };
        prop_assert!(module.build_settings().macros.is_empty() && module.unrecorded_macros().is_empty());
        for entry in module.entry_points() {
            if let Ok((_, layout)) = entry.with_vertex_log(&choice(1), BUFFER) {
                let width: usize = layout.outputs.iter().map(|output| output.scalar_count()).sum();
                let runs = layout.decode(&to_bytes(&log)).runs;
                prop_assert!(runs.iter().flat_map(|run| &run.emitted).flatten().all(|row| row.len() == width));
            }
        }
    }
}
